"""History: each motor's verdicts and indicators over time, and a search of all motors."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.workspace.folder import Workspace
from acquisition.workspace.listing import diagnoses_among, signal_of
from analysis.display.captions import mark_of_all
from analysis.display.cases import motor_of
from analysis.display.evidence import charts_for
from analysis.display.start_overlay import Overlay, overlay, to_overlay
from analysis.display.trends import (
    START_INDICATORS,
    change_between,
    groups_of,
    has_starts,
    indicators_of,
    most_changed,
    trend_chart,
    trend_table,
)
from analysis.figures import when
from analysis.verdicts.history import Case
from analysis.verdicts.judging import Judge
from analysis.verdicts.trends import Trend, no_trend, trend_of
from gui.bench import Bench
from gui.messages import counted
from gui.pages.page import Page
from gui.panels.case_review import CaseReview
from gui.panels.reporting import ask_diagnosis_report
from gui.panels.verdict_amending import SELECT_FIRST, VerdictAmending
from gui.panels.verdict_search import VerdictSearch
from gui.panels.viewer.window import view_take
from gui.parts.basics import Text, allow, button, card, choice, fill, fill_texts, row, select
from gui.parts.dialogs import FormDialog
from gui.parts.job_bar import JobBar
from gui.parts.table_view import TableView
from gui.plots.figure import FigureView

_OVERLAY = "overlay"


def _reopened(workspace: Workspace, ids: list[str], progress: Progress = SILENT) -> list[Case]:
    """The oldest first."""
    judge, rows = Judge(workspace, charts_for), diagnoses_among(workspace, ids)
    return [judge.reopen(one) for one in progress.each(rows, len(rows), "Reading the verdicts")]


class HistoryPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "History")
        self.trend = no_trend()
        self.motor = choice(name="Motor")
        self.motor.setMinimumContentsLength(18)
        self.indicator = choice(name="Indicator")
        self.indicator.setMinimumContentsLength(20)
        self.group = choice(name="Supply frequency or kind of start")
        self.group.setMinimumContentsLength(16)
        self.overlay_bar = JobBar(passing=True)
        self.table, self.figure, self.bar = TableView(), FigureView(), JobBar(passing=True)
        self.table.setMinimumHeight(130)
        self.table.cells.wraps_headings = True
        self.figure.setMinimumHeight(150)
        self.change, self.remark = Text(), Text(role="muted")
        self.open_button = button("Show verdict…", self._open)
        self.report_button = button("Report…", self._report)
        choices = row(Text("Indicator"), self.indicator, self.group, (self.remark, 1))
        self._plot = card("", choices, (self.figure, 1), self.overlay_bar)
        self.practice = QCheckBox()
        self.practice.toggled.connect(self._fetch)
        self.signal_button = button("View signal…", self._view_signal)
        self.search, self.amending = VerdictSearch(self, bench), VerdictAmending(self, bench)
        self._arrange()
        self.search.changed.connect(self._show_mode)
        self.search.table.selectionModel().selectionChanged.connect(self._offer_actions)
        self.search.table.activated.connect(self._open)
        self.motor.activated.connect(self.search.leave)
        self.motor.currentIndexChanged.connect(self._fetch)
        self.indicator.currentIndexChanged.connect(self._offer_groups)
        self.group.currentIndexChanged.connect(self._draw)
        self.table.selectionModel().selectionChanged.connect(self._compare)
        self.table.activated.connect(self._open)
        bench.history_changed.connect(self._follow_history)
        bench.occasion_changed.connect(self._follow)
        self._show(self.trend)

    def _arrange(self) -> None:
        search, amending = self.search, self.amending
        actions = (amending.move_button, amending.strike_button, amending.undo_button)
        self.arrange(
            row((search.field, 1), search.everything, self.signal_button, *actions),
            self.bar,
            search.bar,
            amending.banner,
            (search.table, 5),
            (self.table, 2),
            self.change,
            (self._plot, 3),
            tools=(self.practice, Text("Motor"), self.motor, self.open_button, self.report_button),
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.amending.banner.say("")
        self.search.refresh()
        self._follow()

    def _follow_history(self) -> None:
        if self.isVisible():
            self._list_motors()
            self._fetch()
            self.search.refresh()

    def _follow(self) -> None:
        self.motor.clear()
        self._list_motors()
        self._fetch()

    def _list_motors(self) -> None:
        names = dict.fromkeys([self.bench.occasion.motor, *self.bench.motor_names])
        fill_texts(self.motor, names)

    def _fetch(self) -> None:
        if self.isVisible() and self.motor.count():
            work = partial(trend_of, practice=self.practice.isChecked())
            job = self.bench.lanes.views.start(work, self.bench.workspace, self.motor.currentData())
            self.bar.watch(job, "Reading the history", self._show)

    def _show(self, trend: Trend) -> None:
        self.trend = trend
        self.figure.caption = mark_of_all(entry.line.origin for entry in trend.entries)
        self.practice.setText(f"Show the {trend.kept_apart} simulated instead")
        indicators = [(one.title, name) for name, one in indicators_of(trend).items()]
        if has_starts(trend):
            indicators.append(("Starts, overlaid", _OVERLAY))
        fill(self.indicator, indicators)
        with QSignalBlocker(self.indicator):
            select(self.indicator, most_changed(trend))
        self.table.show_table(trend_table(trend))
        self.table.selectRow(0)
        self._show_mode()
        with QSignalBlocker(self.group):
            self.group.clear()
        self._offer_groups()
        self._compare()

    def _show_mode(self) -> None:
        """What a search has found takes the place of the one motor's table and chart."""
        is_search = self.search.is_active
        self.search.table.setVisible(is_search)
        for part in (self.table, self.change, self._plot):
            part.setVisible(not is_search)
        has_practice = bool(self.trend.kept_apart) or self.practice.isChecked()
        self.practice.setVisible(has_practice and not is_search)
        if is_search:
            found = counted(len(self.search.found), "verdict")
            self.hint.setText(f"{found} among all motors, newest first.")
        elif self.trend.entries:
            self.hint.setText("Newest first.")
        else:
            self.hint.setText("No verdicts for this motor yet. Diagnose it first.")
        self._offer_actions()

    def _selected_ids(self) -> list[str]:
        if self.search.is_active:
            return [one.id for one in self.search.selected()]
        return [self.trend.entries[place].line.id for place in self.table.selected_rows()]

    def _offer_actions(self) -> None:
        ids, found = self._selected_ids(), self.search.selected()
        for control in (self.open_button, self.report_button):
            allow(control, "" if ids else SELECT_FIRST)
        self.report_button.setText(f"Report on {len(ids)}…" if len(ids) > 1 else "Report…")
        allow(self.signal_button, self._why_no_signal(ids[0]) if ids else SELECT_FIRST)
        self.amending.offer(ids, are_struck=bool(found) and all(one.struck for one in found))

    def _why_no_signal(self, diagnosis_id: str) -> str:
        try:
            signal_of(self.bench.workspace, diagnosis_id)
        except BenchError as error:
            return str(error)
        return ""

    def _offer_groups(self) -> None:
        name = self.indicator.currentData()
        groups = [] if name == _OVERLAY else list(groups_of(self.trend, name))
        fill_texts(self.group, groups)
        self.group.setVisible(len(groups) > 1)
        self._draw()

    def _draw(self) -> None:
        name = self.indicator.currentData()
        self.overlay_bar.cancel()
        if name == _OVERLAY:
            return self._fetch_overlay()
        self.figure.show_figure(trend_chart(self.trend, name, self.group.currentText()))
        has_baseline = any(entry.baseline for entry in self.trend.entries)
        how = "No baseline yet: record this motor as healthy, or confirm a healthy verdict."
        self.remark.setText("" if has_baseline or name in START_INDICATORS else how)

    def _fetch_overlay(self) -> None:
        self.figure.show_figure(None)
        self.remark.setText("")
        entries = to_overlay(self.trend, self.table.selected_rows())
        job = self.bench.lanes.views.start(overlay, self.bench.workspace, entries)
        self.overlay_bar.watch(job, "Reading the starts", self._show_overlay)

    def _show_overlay(self, drawn: Overlay) -> None:
        self.figure.show_figure(drawn.chart)
        self.remark.setText(drawn.remark)

    def _compare(self) -> None:
        places = self.table.selected_rows()
        self._offer_actions()
        hint = "Select two verdicts (Ctrl+click) for a comparison and a before-and-after report."
        chosen = [self.trend.entries[place] for place in places]
        self.change.setText(change_between(chosen[-1], chosen[0]) if len(chosen) > 1 else hint)
        if self.indicator.currentData() == _OVERLAY:
            self._draw()

    def _open(self) -> None:
        for one in self._selected_ids()[:1]:
            judge = Judge(self.bench.workspace, charts_for)
            job = self.bench.lanes.views.start(judge.reopen_id, one)
            self.bar.watch(job, "Reading the verdict", self._show_case)

    def _report(self) -> None:
        if ids := self._selected_ids():
            job = self.bench.lanes.views.start(_reopened, self.bench.workspace, ids)
            ask = partial(ask_diagnosis_report, self.bench, self.bar)
            self.bar.watch(job, "Reading the verdicts", ask)

    def _view_signal(self) -> None:
        for one in self._selected_ids()[:1]:
            try:
                view_take(self, self.bench, signal_of(self.bench.workspace, one))
            except BenchError as error:
                self.bar.banner.fail(str(error))

    def _show_case(self, case: Case) -> None:
        review = CaseReview(self.bench)
        review.show_cases([case])
        dialog = FormDialog(self, f"Verdict of {when(case.at)}")
        motor = motor_of(case)
        facts = {"Motor": motor.name, "serial number": motor.serial, "job": case.occasion.job}
        about = Text(", ".join(f"{name} {text}" for name, text in facts.items() if text), "heading")
        dialog.resize(self.size())
        dialog.open_with(None, about, review.bar, (review, 1))

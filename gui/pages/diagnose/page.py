"""Diagnose: one button and a verdict."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from acquisition.signals.measurement import Measurement
from acquisition.system.errors import BenchError
from acquisition.transfer.other_workspace import workspace_among
from analysis.display.evidence import charts_for
from analysis.verdicts.capture import Capture, analysis_seconds
from analysis.verdicts.history import Case
from analysis.verdicts.judging import Judge, JudgedFiles
from analysis.verdicts.rolled_leads import RolledLeads, calls_for_rolling
from analysis.verdicts.start_capture import judge_start
from analysis.verdicts.verdict import Verdict
from gui.bench import NOT_CONNECTED, Bench
from gui.pages.diagnose.batch import BatchView
from gui.pages.diagnose.limits import ask_limits
from gui.pages.diagnose.monitoring import Timeline
from gui.pages.diagnose.rolled_leads import RolledLeadsDialog
from gui.pages.page import Page
from gui.panels.case_review import CaseReview
from gui.panels.file_dialog import FilesDialog
from gui.panels.letterhead import LetterheadDialog
from gui.panels.reporting import ask_diagnosis_report
from gui.panels.start_button import StartButton
from gui.parts.basics import Text, allow, button, panel, row, shortcut
from gui.parts.dialogs import files_to_open
from gui.parts.file_kinds import KINDS
from gui.parts.questions import Action, Question, losses_in


class DiagnosePage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Diagnose")
        self._capture: Capture | None = None
        self._judge = Judge(bench.workspace, charts_for)
        self._motor_name = bench.occasion.motor
        self.physics_only = QCheckBox("Physics alone")
        self.physics_only.setToolTip("Leave the trained model out, as for a motor of another type.")
        self.physics_only.toggled.connect(self._use_physics_only)
        self.diagnose_button = button("Diagnose (F5)", self._ask_to_start, "big")
        self.cancel_button = button("Cancel (Esc)", self._idle)
        self.start_button = StartButton(bench)
        self.start_button.armed.connect(self._armed)
        self.start_button.captured.connect(self._judge_start)
        self.start_button.dropped.connect(self._start_dropped)
        self.files_button = button(
            "From files…", lambda: self.ask_files(files_to_open(self, "Diagnose files", KINDS))
        )
        self.monitor_button = button("Monitor (F6)", self._toggle_monitor)
        self.limits_button = button("Speed and limits…", lambda: ask_limits(self, bench))
        shortcut(self.cancel_button, "Esc", self._idle)
        shortcut(self, "F6", self.monitor_button.click)
        self.view, self.timeline = CaseReview(bench), Timeline(bench)
        self.bar = self.view.bar
        self.start_button.progressed.connect(self.view.show_message)
        self.roll_button = button("Rolled-leads test…", self._roll_leads, "primary")
        self.view.actions_row.insertWidget(0, self.roll_button)
        self.view.case_changed.connect(self._offer_rolling)
        self.job = QLineEdit(bench.occasion.job, placeholderText="Job number", maxLength=60)
        self.job.setAccessibleName("Job number")
        self.job.setToolTip(
            "It is kept with this motor's next verdicts, and printed on their reports."
        )
        self.job.setMinimumWidth(100)
        self.job.setMaximumWidth(180)
        self.job.textChanged.connect(lambda text: bench.set_occasion(job=text.strip()))
        self.job.textEdited.connect(self._warn_of_late_job)
        self.letterhead_button = button(
            "Letterhead…", lambda: LetterheadDialog(self, bench.workspace)
        )
        self.letterhead_button.setToolTip("The lab's name and logo, for reports.")
        self.batch = BatchView()
        self.batch.opened.connect(self._open_from_batch)
        self.batch.report_button.clicked.connect(
            lambda: ask_diagnosis_report(bench, self.bar, self.view.cases)
        )
        self.batch_button = button("Back to the table", lambda: self._show_batch(True))
        self._among_files = panel(row((self.view.which, 1), self.batch_button))
        others = (
            self.start_button,
            self.monitor_button,
            self.files_button,
            Text("Job", "muted", wrap=False),
            (self.job, 9),
            None,
            self.physics_only,
            self.limits_button,
            self.letterhead_button,
        )
        self.arrange(
            row(self.diagnose_button, self.cancel_button, *others),
            self._among_files,
            (self.view, 1),
            (self.batch, 1),
            self.timeline,
            self.bar,
        )
        self.timeline.confirmed.connect(lambda case: self.view.show_cases([case]))
        self.timeline.doubted.connect(lambda why: self._clear("Checking…", why))
        self.timeline.stopped.connect(self._monitor_stopped)
        self.bar.busy_changed.connect(self._job_ended)
        bench.ticked.connect(self._poll)
        for changed in (bench.source_changed, bench.model_changed, bench.dataset_changed):
            changed.connect(self._show_state)
        bench.state_changed.connect(self._outdate)
        bench.occasion_changed.connect(self._follow_occasion)
        self.timeline.hide()
        self._idle()

    @property
    def verdict(self) -> Verdict | None:
        return self.view.case.verdict if self.view.case else None

    def ask_files(self, paths: list[Path]) -> None:
        if other := workspace_among(paths):
            return self.bench.merge_wanted.emit(other)
        if not paths:
            return
        if self.timeline.watch or self.start_button.capture:
            why_not = "Files cannot be diagnosed while monitoring, or while a start is captured."
            return self.bar.banner.say(why_not, "warn")
        bench = self.bench
        dialog = FilesDialog(self, bench, paths, "Diagnose", labelled=False)

        def start() -> None:
            self._clear("Diagnosing…")
            occasion, self.view.read_as = dialog.occasion(), dialog.options()
            job = bench.lanes.verdicts.start(self._judge.files, paths, self.view.read_as, occasion)
            self.bar.watch(job, "Diagnosing", self._show_files)

        dialog.ask(start)

    def _clear(self, headline: str, detail: str = "", advice: str = "") -> None:
        self.bar.cancel()
        self._capture = None
        self.view.show_cases([])
        self._show_batch(False)
        self.bar.banner.say("")
        self.view.show_message(headline, detail, advice)
        self._show_state()

    def _idle(self) -> None:
        advice = (
            "Check the motor and load in the side bar, run the motor steadily and press Diagnose. "
            "Signal that is already in the buffer counts, so the verdict is often immediate. "
            "To check the rotor of a motor with no load, capture a start."
        )
        self._clear("No verdict yet", advice=advice)

    def _armed(self) -> None:
        self._clear("Armed")
        self.timeline.hide()

    def _judge_start(self, signal: Measurement) -> None:
        self._clear("Diagnosing…")
        occasion = self.bench.occasion_now()
        job = self.bench.lanes.verdicts.start(judge_start, self._judge, signal, occasion)
        self.bar.watch(job, "Diagnosing", lambda case: self._show_kept([case]))

    def _start_dropped(self, why: str) -> None:
        self._idle()
        self.bar.banner.fail(why)

    def _job_ended(self) -> None:
        if self.start_button.capture:
            return
        if not self.bar.busy and not self.verdict and not self._capture and not self.timeline.watch:
            self.view.show_message("No verdict yet")

    def _ask_to_start(self) -> None:
        """A motor that was typed but not saved would leave its verdict with the last one."""
        if not any(losses_in(self.window(), "motor")):
            return self._start()
        line = (
            "What you typed for the motor on the Set up page is not saved. "
            f"The verdict would go to '{self.bench.occasion.motor}' as it was last saved."
        )
        answers: dict[str, Action] = {
            "Diagnose anyway": self._start,
            "Show Set up": partial(self.bench.page_wanted.emit, "Set up"),
        }
        Question(self, "Diagnose without saving the motor?", [line], answers, "Show Set up").open()

    def _start(self) -> None:
        if self.bench.stream:
            self._clear("Measuring…")
            self.timeline.hide()
            card = None if self.bench.occasion.physics_only else self.bench.card
            self._capture = Capture(self.bench.stream, analysis_seconds(card))
            self._poll()
            self._show_state()

    def _poll(self) -> None:
        if not (capture := self._capture):
            return
        try:
            signal = capture.poll()
        except BenchError as error:
            self._idle()
            return self.bar.banner.fail(str(error))
        if signal is None:
            detail = f"It takes {capture.seconds:.0f} s of steady running, with no change."
            return self.view.show_message(f"Measuring… {math.ceil(capture.remaining_s)} s", detail)
        self._clear("Diagnosing…")
        job = self.bench.lanes.verdicts.start(
            self._judge.signal_and_keep, signal, self.bench.occasion_now()
        )
        self.bar.watch(job, "Diagnosing", lambda case: self._show_kept([case]))

    def _offer_rolling(self) -> None:
        self.roll_button.setVisible(self.verdict is not None and calls_for_rolling(self.verdict))

    def _roll_leads(self) -> None:
        RolledLeadsDialog(self, self.bench, self._judge_rolled)

    def _judge_rolled(self, test: RolledLeads) -> None:
        self._clear("Diagnosing…")
        job = self.bench.lanes.verdicts.start(test.case, self._judge)
        self.bar.watch(job, "Diagnosing", lambda case: self._show_kept([case]))

    def _toggle_monitor(self) -> None:
        if self.timeline.watch:
            return self.timeline.watch.stop()
        self.timeline.start()
        self.timeline.show()
        self._clear("Monitoring…", "The state shows once three verdicts in a row agree.")

    def _monitor_stopped(self, why: str) -> None:
        self._idle()
        self.bar.banner.fail(why)

    def _show_files(self, judged: JudgedFiles) -> None:
        self._show_kept(judged.cases)
        if judged.notes and not any(case.not_saved for case in judged.cases):
            self.bar.banner.say(" ".join(judged.notes), "warn")

    def _show_kept(self, cases: list[Case]) -> None:
        self.view.show_cases(cases)
        self.batch.show_cases(cases)
        self._show_batch(len(cases) > 1)
        self.bench.reload_dataset()  # The verdict may have named a new motor.
        self.bench.history_changed.emit()
        self._show_state()

    def _show_batch(self, is_shown: bool) -> None:
        """The table of many files, or else one verdict."""
        self.batch.setVisible(is_shown)
        self.view.setVisible(not is_shown)
        self._among_files.setVisible(not is_shown and bool(self.verdict and self.verdict.file))
        self.batch_button.setVisible(len(self.view.cases) > 1)

    def _open_from_batch(self, place: int) -> None:
        self.view.which.setCurrentIndex(place)
        self._show_batch(False)

    def _use_physics_only(self, is_on: bool) -> None:
        self.bench.set_occasion(physics_only=is_on)
        self._show_state()

    def _follow_occasion(self) -> None:
        """Neither the job number nor the verdict of the last motor stays beside the next one."""
        occasion, case = self.bench.occasion, self.view.case
        if self.job.text().strip() != occasion.job:
            self.job.setText(occasion.job)
        has_changed, self._motor_name = occasion.motor != self._motor_name, occasion.motor
        kept = case.diagnosis if case else None  # No other verdict could be shown again.
        if (
            has_changed
            and kept
            and kept.motor_id != self.bench.motor.id
            and not self.timeline.watch
        ):
            self._idle()

    def _warn_of_late_job(self) -> None:
        if self.view.case and not self.timeline.watch:
            self.bar.banner.say(
                "The job number goes on the next verdict. Diagnose again to have it on the report.",
                "warn",
            )

    def _outdate(self) -> None:
        if self.verdict and not self.verdict.file and not self.timeline.watch:
            self.bar.banner.say(
                "The bench has changed since this verdict. Press Diagnose for a new one.", "warn"
            )

    def _show_state(self) -> None:
        bench, watching = self.bench, self.timeline.watch is not None
        no_source = "" if bench.header else NOT_CONNECTED
        monitoring = "Stop monitoring first." if watching else ""
        capturing = "A start is being captured." if self.start_button.capture else ""
        allow(self.diagnose_button, no_source or monitoring or capturing)
        self.start_button.allow(no_source or ("Monitor keeps every start." if watching else ""))
        allow(self.monitor_button, "" if watching else no_source or capturing)
        allow(self.files_button, monitoring or capturing)
        allow(self.roll_button, monitoring)
        self.monitor_button.setText("Stop monitoring (F6)" if watching else "Monitor (F6)")
        self.physics_only.setVisible(bool(bench.card or bench.model_error))
        allow(self.physics_only, monitoring)
        self.letterhead_button.setVisible(not (self._capture or watching or capturing))
        self.cancel_button.setVisible(self._capture is not None)
        self.hint.setText(no_source or bench.model_error or self._about_model())

    def _about_model(self) -> str:
        card = self.bench.card
        if card is None:
            return "No model is trained yet, so verdicts come from physics alone."
        if self.bench.occasion.physics_only:
            return "The model is left out, so verdicts come from physics alone."
        stale = (
            " The dataset has changed since it was trained." if self.bench.model_is_stale else ""
        )
        return f"The model knows {len(card.evaluation.labels)} labels.{stale}"

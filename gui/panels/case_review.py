"""Verdicts on show, with what can be done with them: confirm, correct and report."""

from pathlib import Path

from PySide6.QtCore import Signal

from acquisition.files.options import ReadOptions
from acquisition.system.errors import BenchError
from acquisition.workspace.fault_modes import fault_modes
from analysis.display.cases import file_name
from analysis.verdicts.history import Case, confirm
from analysis.verdicts.judging import CaseWithoutSignal
from gui.bench import Bench
from gui.panels.case_view import CaseView
from gui.panels.reporting import ask_diagnosis_report
from gui.panels.viewer.window import view_file, view_take
from gui.parts.basics import Text, allow, button, choice, fill, form, shortcut, typed_choice
from gui.parts.dialogs import FormDialog
from gui.parts.job_bar import JobBar


class CaseReview(CaseView):
    """Its owner places `bar`, and `which` if it may show several files' verdicts."""

    case_changed = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.cases: list[Case] = []
        self.read_as = ReadOptions()
        """How the files behind the cases were read."""
        self.bar, self.which = JobBar(), choice(name="File")
        self.which.currentIndexChanged.connect(self._show)
        self.correct_button = button("That is correct", self._correct)
        self.correct_button.setToolTip("The verdict is right: add its signal to the dataset.")
        self.wrong_button = button("Actually it was…", self._ask_label)
        self.report_button = button("Report…", self._report)
        self.signal_button = button("View signal", self._view_signal)
        shortcut(self.report_button, "Ctrl+P", self._report)
        for one in (self.correct_button, self.wrong_button, self.signal_button, self.report_button):
            self.actions_row.addWidget(one)

    @property
    def case(self) -> Case | None:
        return self.cases[max(0, self.which.currentIndex())] if self.cases else None

    def show_cases(self, cases: list[Case]) -> None:
        self.cases = cases
        names = [f"{file_name(case)}: {case.verdict.headline}" for case in cases]
        fill(self.which, [(name, None) for name in names])
        self.which.setCurrentIndex(0)
        self._show()

    def _show(self) -> None:
        case = self.case
        if case:
            self.show_case(case)
        usable = bool(case and case.diagnosis and case.verdict.was_judged)
        if isinstance(case, CaseWithoutSignal):
            self.bar.banner.say(case.why, "warn")
            usable = False
        named = bool(case and case.verdict.label and case.verdict.status == "diagnosed")
        self.report_button.setVisible(case is not None)
        self.signal_button.setVisible(case is not None)
        allow(self.signal_button, self._why_no_signal())
        self.correct_button.setVisible(usable and named)
        self.wrong_button.setVisible(usable)
        self.wrong_button.setText("Actually it was…" if named else "It turned out to be…")
        self.case_changed.emit()

    def _correct(self) -> None:
        if self.case and self.case.verdict.label:
            self._confirm(self.case, self.case.verdict.label)

    def _ask_label(self) -> None:
        """About the case that is on show now. Monitor may show others before the answer comes."""
        case = self.case
        if case is None:
            return
        offers = fault_modes(self._bench.label_counts)
        label = typed_choice("Pick a fault mode or type a new one", offers)
        FormDialog(self, "What it really was", "Add to the dataset").open_with(
            lambda: self._confirm(case, label.currentText().strip()),
            Text("The signal joins the dataset under this label. Say so only once you know."),
            form(("It was", label)),
        )

    def _confirm(self, case: Case, label: str) -> None:
        if not label:
            raise BenchError("Pick or type what it really was.")
        confirmed = confirm(self._bench.workspace, case, label)
        if case is self.case:
            self.cases[self.which.currentIndex()] = confirmed
        self._bench.reload_dataset()
        self._bench.history_changed.emit()
        self._show()
        again = ""
        if case.verdict.span_s is None:
            again = " It holds only a start, and training needs steady running."
        elif self._bench.label_counts.get(label) == 1:
            again = " Training needs a second, separate take of it."
        self.bar.banner.say(
            f"Added to the dataset as '{label}'; the Dataset page can take it out.{again}", "good"
        )

    def _report(self) -> None:
        if self.case:
            ask_diagnosis_report(self._bench, self.bar, [self.case])

    def _file(self) -> Path | None:
        """The file that holds just the signal of a verdict that was not kept."""
        case = self.case
        if case and not case.diagnosis and case.verdict.file and Path(case.verdict.file).is_file():
            return Path(case.verdict.file)
        return None

    def _why_no_signal(self) -> str:
        case = self.case
        if isinstance(case, CaseWithoutSignal):
            return case.why
        if case is None or case.diagnosis or self._file():
            return ""
        return f"The signal behind this verdict was not kept. {case.not_saved}".strip()

    def _view_signal(self) -> None:
        bench, case = self._bench, self.case
        if case and case.diagnosis:
            view_take(self, bench, bench.workspace.recording(case.diagnosis.recording))
        elif path := self._file():
            view_file(self, bench, path, self.read_as)

"""Set up: connect a source and see that it is wired correctly."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from acquisition.quality.problems import OF_VOLTAGES
from analysis.display.phasors import arrows_of
from gui.bench import Bench
from gui.pages.page import Page
from gui.pages.setup.motor_form import MotorForm
from gui.pages.setup.source_panel import SourcePanel
from gui.parts.basics import Banner, Text, button, card, column, panel, row
from gui.plots.phasors import PhasorDiagram

_PHASORS_S = 0.5
"""Our choice: long enough to hold the arrows still, short enough to follow a swapped lead."""
_PAIRING = "Each voltage (V) belongs in the sector of its own colour, ahead of its current (I)."


class SetupPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Set up")
        self.source = SourcePanel(bench)
        self._no_signal = Text("The currents appear here once a source is connected.", "muted")
        self._no_signal.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._trace_layout = column((self._no_signal, 1))
        self.trace: QWidget | None = None
        self.motor = MotorForm(bench)
        left = column(
            card("Source", self.source), card("Motor under test", self.motor), None, spacing=8
        )
        self.check = Banner()
        self.flip_button = button("", self._flip, "primary")
        self.rewire_button = button("Correct the voltage leads", self._rewire, "primary")
        self.phasors = PhasorDiagram()
        self._pairing = panel(column((self.phasors, 1), Text(_PAIRING, "muted")))
        remedies = row(self.flip_button, self.rewire_button, None)
        right = card(
            "Signal check", self.check, remedies, (self._pairing, 1), (self._trace_layout, 1)
        )
        bench.checked.connect(self._show_check)
        self.arrange((row((left, 3), (right, 2), spacing=12), 1))
        bench.source_changed.connect(self._show_source)
        bench.ticked.connect(self._draw_phasors)
        self._show_source()

    def _show_source(self) -> None:
        self.hint.setText(
            "Check the signal and name the motor, then go on to Diagnose or Record."
            if self.bench.header
            else "Choose where the current comes from, then press Connect."
        )
        whole = self.bench.whole_header
        self._pairing.setVisible(bool(whole and whole.rows_of("voltage")))
        self.phasors.caption = whole.provenance.mark if whole else ""
        self.phasors.show_arrows([])
        self._show_check()
        if whole and self.trace is None:
            self.trace = _trace_of(self.bench)
            self._trace_layout.addWidget(self.trace, 1)
        if self.trace:
            self.trace.setVisible(whole is not None)
        self._no_signal.setVisible(whole is None)

    def _reversed_phase(self) -> str | None:
        problems = self.bench.check.problems if self.bench.check else []
        return next((one.phase for one in problems if one.code == "reversed-sensor"), None)

    def _flip(self) -> None:
        if phase := self._reversed_phase():
            self.source.flip(phase)

    def _rewire(self) -> None:
        if self.bench.check and self.bench.check.correction:
            self.source.rewire(self.bench.check.correction)

    def _show_check(self) -> None:
        check, stream = self.bench.check, self.bench.stream
        self.flip_button.setVisible(self._reversed_phase() is not None)
        self.flip_button.setText(f"Flip phase {self._reversed_phase()}")
        self.rewire_button.setVisible(bool(check and check.correction))
        if not check or not stream:
            self.check.say("Checking…" if self.bench.header else "The check starts once connected.")
        elif check.problems and all(one.code in OF_VOLTAGES for one in check.problems):
            messages = [problem.message for problem in check.problems]
            self.check.say("\n".join([*messages, "The currents are good."]), "warn")
        elif check.problems:
            self.check.fail("\n".join(problem.message for problem in check.problems))
        else:
            rotation = [f"Rotation {check.rotation}."] if check.rotation else []
            earlier = [f"Earlier: {stream.notice}"] if stream.notice else []
            self.check.say(
                " ".join(["The signal is good.", *rotation, *check.notes, *earlier]), "good"
            )

    def _draw_phasors(self) -> None:
        if self._pairing.isVisible() and (whole := self.bench.latest_whole(_PHASORS_S)):
            self.phasors.show_arrows(arrows_of(whole))


def _trace_of(bench: Bench) -> QWidget:
    """The first page would take a third longer if it waited for pyqtgraph."""
    from gui.panels.live_trace import LiveTrace
    from gui.plots.signals import phase_key

    plot = LiveTrace(bench, cycles=3)
    plot.setMinimumHeight(170)
    return panel(column((plot, 1), phase_key()))

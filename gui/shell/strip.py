"""The strip that is always visible, with the alarm and the simulator's controls beneath it."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame

from acquisition.quality.problems import OF_VOLTAGES
from acquisition.signals.channels import PHASES
from acquisition.sources.simulator import FAULTS, fault_label
from gui.bench import MOST_SIMULATED_LOAD, Bench
from gui.parts.basics import MARKS, Text, Tone, choice, number, row, select, tip
from gui.theme import PHASE_COLOURS


class StatusStrip(QFrame):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._bench = bench
        self.badge = Text(role="badge", wrap=False)
        self.state = Text(role="badge", wrap=False)
        self.monitoring = Text("MONITORING", "badge", wrap=False)
        self.monitoring.set_tone("info")
        self.monitoring.hide()
        bench.monitoring_changed.connect(self.monitoring.setVisible)
        self.rate, self.supply = (Text(role="reading", wrap=False) for _ in range(2))
        self.supply.setMinimumWidth(160)
        self.currents = {phase: Text(role="reading", wrap=False) for phase in PHASES}
        for phase, text in self.currents.items():
            text.setStyleSheet(f"border-left: 5px solid {PHASE_COLOURS[phase]}; padding-left: 2px")
            text.setMinimumWidth(100)
            text.setToolTip(f"RMS current of phase {phase}")
        layout = row(
            self.badge,
            self.rate,
            *self.currents.values(),
            self.supply,
            None,
            self.monitoring,
            self.state,
            spacing=14,
        )
        layout.setContentsMargins(16, 7, 16, 7)
        self.setLayout(layout)
        bench.source_changed.connect(self._show_source)
        bench.checked.connect(self._show_readings)
        self._show_source()

    def _show_source(self) -> None:
        header = self._bench.header
        text, tone = self._badge()
        self.badge.setText(text)
        self.badge.set_tone(tone)
        self.badge.setToolTip(tip(header.provenance.device if header else ""))
        self.rate.setText(f"{header.rate_hz:g} S/s" if header else "– S/s")
        self.supply.setText("Supply – Hz")
        for phase, reading in self.currents.items():
            reading.setText(f"{phase}  –")
        self._show_check()

    def _badge(self) -> tuple[str, Tone]:
        header = self._bench.header
        if header is None:
            return "Connecting…" if self._bench.stream else "Not connected", "info"
        if header.provenance.mark:
            return header.provenance.mark, "warn"
        return "● LIVE", "good"

    def _show_readings(self) -> None:
        self._show_check()
        if not (signal := self._bench.latest(1.0)):
            return
        for phase, rms in zip(signal.phases, signal.rms(), strict=True):
            self.currents[phase].setText(f"{phase}  {rms:#.3g} {signal.unit}")
        check = self._bench.check
        now_hz = check.segments[-1].supply_hz if check and check.segments else None
        self.supply.setText(f"Supply {now_hz:.2f} Hz" if now_hz else "Supply – Hz")

    def _show_check(self) -> None:
        check, error = self._bench.check, self._bench.source_error
        problem = check.problems[0] if check and check.problems else None
        self.state.setVisible(bool(check or error))
        tone: Tone = "good"
        text = "Signal good"
        if problem:
            tone, text = "warn" if problem.code in OF_VOLTAGES else "bad", problem.title
        elif error:
            tone, text = "bad", "No connection"
        self.state.set_tone(tone)
        self.state.setText(MARKS[tone] + text)
        self.state.setToolTip(tip(problem.message if problem else error))


class SimulatorBar(QFrame):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.setObjectName("simulator")
        self._bench = bench
        self.fault = choice([(fault_label(fault), fault) for fault in FAULTS], "Simulated fault")
        self.severity = number(0, 100, 0, "%")
        self.load = number(0, 100 * MOST_SIMULATED_LOAD, 0, "%")
        self.fault.currentIndexChanged.connect(self._apply)
        for field in (self.severity, self.load):
            field.setSingleStep(5)
            field.setKeyboardTracking(False)
            field.valueChanged.connect(self._apply)
        layout = row(
            Text("Simulated motor:", "reading", wrap=False),
            *(Text("Fault"), self.fault, Text("Severity"), self.severity, Text("Load"), self.load),
            None,
        )
        layout.setContentsMargins(16, 4, 16, 4)
        self.setLayout(layout)
        bench.source_changed.connect(self._show)
        bench.state_changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        motor = self._bench.simulated
        self.setVisible(motor is not None)
        if motor:
            with (
                QSignalBlocker(self.fault),
                QSignalBlocker(self.severity),
                QSignalBlocker(self.load),
            ):
                select(self.fault, motor.state.fault)
                self.severity.setValue(100 * motor.state.severity)
                self.load.setValue(100 * motor.state.load)

    def _apply(self) -> None:
        severity, load = self.severity.value() / 100, self.load.value() / 100
        self._bench.simulate(fault=self.fault.currentData(), severity=severity, load=load)

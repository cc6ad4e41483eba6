"""The strip that is always visible, and the simulator's controls beneath it."""

from PySide6.QtWidgets import QFrame

from acquisition.signal import PHASES
from acquisition.sources.simulator import FAULTS, SimulatedMotor, fault_label
from acquisition.supply import supply_hz
from gui.bench import Bench
from gui.parts.basics import Text, Tone, choice, number, row, select, tip
from gui.theme import PHASE_COLOURS

_BADGES: dict[str, tuple[str, Tone]] = {
    "ni": ("● LIVE", "good"),
    "ni-simulated": ("SIMULATED in NI MAX", "warn"),
    "simulated": ("SIMULATED", "warn"),
    "replay": ("REPLAY", "warn"),
}


class StatusStrip(QFrame):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._bench = bench
        self.badge = Text(role="badge", wrap=False)
        self.rate, self.supply = (Text(role="reading", wrap=False) for _ in range(2))
        self.currents = {phase: Text(role="reading", wrap=False) for phase in PHASES}
        for phase, text in self.currents.items():
            text.setStyleSheet(f"border-left: 5px solid {PHASE_COLOURS[phase]}; padding-left: 2px")
            text.setFixedWidth(112)
            text.setToolTip(f"RMS current of phase {phase}")
        layout = row(self.badge, self.rate, *self.currents.values(), self.supply, None, spacing=14)
        layout.setContentsMargins(16, 7, 16, 7)
        self.setLayout(layout)
        self._ticks = 0
        bench.source_changed.connect(self._show_source)
        bench.ticked.connect(self._show_readings)
        self._show_source()

    def _show_source(self) -> None:
        header = self._bench.header
        idle = "Connecting…" if self._bench.stream else "Not connected"
        text, tone = _BADGES[header.origin] if header else (idle, "info")
        self.badge.setText(text)
        self.badge.set_tone(tone)
        self.badge.setToolTip(tip(header.device if header else ""))
        self.rate.setText(f"{header.rate_hz:g} S/s" if header else "– S/s")
        self.supply.setText("Supply – Hz")
        for phase, reading in self.currents.items():
            reading.setText(f"{phase}  –")

    def _show_readings(self) -> None:
        self._ticks += 1
        if self._ticks % 4 or not (signal := self._bench.latest(1.0)):
            return
        for phase, rms in zip(signal.phases, signal.rms(), strict=True):
            self.currents[phase].setText(f"{phase}  {rms:#.3g} {signal.unit}")
        frequency_hz = supply_hz(signal.samples, signal.rate_hz)
        self.supply.setText(f"Supply {frequency_hz:.2f} Hz" if frequency_hz else "Supply – Hz")


class SimulatorBar(QFrame):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.setObjectName("simulator")
        self._bench = bench
        state = bench.preferences.simulation
        self.fault = choice([(fault_label(fault), fault) for fault in FAULTS], "Simulated fault")
        select(self.fault, state.fault)
        self.severity = number(0, 100, 100 * state.severity, "%")
        self.load = number(0, 125, 100 * state.load, "%")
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
        self.hide()

    def _show(self) -> None:
        stream = self._bench.stream
        self.setVisible(stream is not None and isinstance(stream.source, SimulatedMotor))

    def _apply(self) -> None:
        values = {
            "fault": self.fault.currentData(),
            "severity": self.severity.value() / 100,
            "load": self.load.value() / 100,
        }
        self._bench.simulate(self._bench.preferences.simulation.model_copy(update=values))

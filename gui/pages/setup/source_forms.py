"""The sources that the window offers, each with the form that connects it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QLineEdit

from acquisition.files.options import ReadOptions, split_channels
from acquisition.sources.makes import MAKES
from acquisition.sources.replay import ReplaySource
from acquisition.sources.simulation import BASE_HZ, HIGHEST_HZ, LOWEST_HZ, MOST_SUPPLY_UNBALANCE
from acquisition.sources.simulator import SimulatedMotor
from acquisition.system.errors import BenchError
from gui.bench import NOT_CONNECTED, Bench
from gui.pages.setup.daq_form import DaqForm, device_title
from gui.pages.setup.source_form import SourceForm
from gui.parts.basics import Text, allow, button, choice, column, form, number, row, select
from gui.parts.dialogs import file_to_open
from gui.parts.file_kinds import KINDS
from gui.parts.job_bar import JobBar

_DRIVE = 0.0
"""In place of a mains frequency."""


class SourceKind(NamedTuple):
    title: str
    form: Callable[[Bench], SourceForm]


def source_kinds() -> dict[str, SourceKind]:
    """By the key that the settings remember. The first is the default."""
    return {
        **{make: SourceKind(device_title(make), partial(DaqForm, make=make)) for make in MAKES},
        "simulator": SourceKind("Simulated motor", SimulatorForm),
        "replay": SourceKind("Replay a file", ReplayForm),
    }


class SimulatorForm(SourceForm):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        state = bench.preferences.simulation
        self.supply = choice([("60 Hz", 60.0), ("50 Hz", 50.0), ("Drive", _DRIVE)], "Supply")
        select(self.supply, _DRIVE if state.drive else state.supply_hz)
        self.drive_hz = number(
            LOWEST_HZ, HIGHEST_HZ, state.supply_hz if state.drive else BASE_HZ, "Hz"
        )
        self.drive_hz.setAccessibleName("Drive frequency")
        self.drive_hz.setKeyboardTracking(False)
        self.jammed = QCheckBox("Shaft jammed")
        self.jammed.setChecked(state.jammed)
        self.switch_button = button("Switch off", self._switch)
        self.motor = number(1, 99, state.motor)
        most = 100 * MOST_SUPPLY_UNBALANCE
        self.unbalance = number(0, most, 100 * state.supply_unbalance, "%", 1)
        self.voltages = QCheckBox("Voltages")
        self.voltages.setChecked(state.voltages)
        self.tachometer = QCheckBox("Speed")
        self.tachometer.setChecked(state.tachometer)
        about = Text(
            "A four-pole motor to practise on. Once it is connected, switch its fault and load in "
            "the bar at the top. Simulated data says nothing about real motors.",
            "muted",
        )
        fields = form(
            (
                "Supply",
                row(
                    (self.supply, 1),
                    (self.drive_hz, 1),
                    Text("Unbalance", wrap=False),
                    (self.unbalance, 1),
                ),
            ),
            ("Motor number", row((self.motor, 1), self.jammed, self.switch_button)),
            ("Also measure", row(self.voltages, self.tachometer, None)),
        )
        self.setLayout(column(about, fields))
        self.supply.currentIndexChanged.connect(self._show_state)
        self.drive_hz.valueChanged.connect(self._ramp)
        self.jammed.toggled.connect(lambda is_jammed: bench.simulate(jammed=is_jammed))
        bench.source_changed.connect(self._show_state)
        bench.checked.connect(self._show_state)
        self._show_state()

    def connect_source(self, bar: JobBar) -> None:
        saved = self.bench.preferences
        values = {
            "supply_hz": self.supply.currentData() or self.drive_hz.value(),
            "drive": self.supply.currentData() == _DRIVE,
            "jammed": self.jammed.isChecked(),
            "motor": round(self.motor.value()),
            "supply_unbalance": self.unbalance.value() / 100,
            "voltages": self.voltages.isChecked(),
            "tachometer": self.tachometer.isChecked(),
        }
        saved.simulation = saved.simulation.model_copy(update=values)
        self.bench.connect_source(SimulatedMotor(saved.simulation))

    def _switch(self) -> None:
        if motor := self.bench.simulated:
            motor.is_on = not motor.is_on
        self._show_state()

    def _ramp(self, supply_hz: float) -> None:
        if self.bench.simulated and self.bench.simulated.state.drive:
            self.bench.simulate(supply_hz=supply_hz)

    def _show_state(self) -> None:
        motor = self.bench.simulated
        self.drive_hz.setVisible(self.supply.currentData() == _DRIVE)
        self.switch_button.setText("Switch on" if motor and not motor.is_on else "Switch off")
        allow(self.switch_button, "" if motor else NOT_CONNECTED)


class ReplayForm(SourceForm):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        saved = bench.preferences
        self.file = QLineEdit(saved.replay_file, placeholderText="A recording to play in real time")
        self.rate = number(0, 1e9, saved.replay_rate_hz, "S/s", 1, "As the file says")
        self.rate.setAccessibleName("Sample rate")
        self.scale = number(1e-6, 1e6, saved.replay_scale, "A per unit", 6)
        self.scale.setAccessibleName("Scale")
        self.channels = QLineEdit(saved.replay_channels)
        self.channels.setPlaceholderText("Only if the file has more columns than phases")
        self.part = QLineEdit(saved.replay_part)
        self.part.setPlaceholderText("Only if the file has several sheets or groups")
        fields = form(
            ("File", row((self.file, 1), button("Browse…", self._browse))),
            ("Sample rate", row((self.rate, 1), Text("Scale", wrap=False), (self.scale, 1))),
            ("Phase columns", self.channels),
            ("Part", self.part),
        )
        self.setLayout(column(fields))

    def connect_source(self, bar: JobBar) -> None:
        from acquisition.files.to_window import Handed, hand_over, handover_folder

        bench, saved = self.bench, self.bench.preferences
        if not self.file.text().strip():
            raise BenchError("No file is chosen. Press Browse and pick one.")
        saved.replay_file = self.file.text().strip()
        saved.replay_channels = self.channels.text()
        saved.replay_rate_hz = self.rate.value()
        saved.replay_part = self.part.text().strip()
        saved.replay_scale = self.scale.value()
        path = Path(saved.replay_file)
        channels = split_channels(saved.replay_channels)
        options = ReadOptions(
            saved.replay_rate_hz or None, channels, part=saved.replay_part, scale=saved.replay_scale
        )

        def replay(handed: Handed) -> None:
            bench.connect_source(ReplaySource(handed.signal(), path.name))

        bench.disconnect_source()
        folder = handover_folder()
        job = bench.lanes.views.start(hand_over, path, options, Path(folder.name))
        bar.watch(job, "Reading the file", replay)
        job.ended.connect(partial(folder.cleanup))  # A bare method would not keep the folder alive.

    def _browse(self) -> None:
        if path := file_to_open(self, "Replay a file", KINDS):
            self.file.setText(str(path))

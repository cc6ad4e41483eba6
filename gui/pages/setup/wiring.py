"""How each phase, and any voltage or speed, is wired to a DAQ device."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from acquisition.signals.channels import PHASES
from acquisition.sources.daq import DaqSettings, Device
from acquisition.sources.inputs import PhaseInput
from acquisition.system.errors import BenchError
from gui.pages.setup.input_rows import PhaseRow, table
from gui.pages.setup.optional_inputs import OptionalInputs
from gui.parts.basics import Foldout, column, panel


class Wiring(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows = {phase: PhaseRow(phase) for phase in PHASES}
        self.optional = OptionalInputs(list(self.rows.values()))
        self.optional_fold = Foldout("Voltages, speed and delays", self.optional)
        titles = ("Phase", "Channel", "Range", "Terminals", "Sensor ratio", "Flip")
        grid = table(titles, [(one.used, *one.fields) for one in self.rows.values()])
        self.setLayout(column(panel(grid), self.optional_fold))
        edits = [edit for one in self.rows.values() for edit in one.edits]
        for edit in (*edits, *self.optional.edits):
            edit.connect(self.edited)

    def offer(self, device: Device, found: Sequence[Device], saved: DaqSettings | None) -> None:
        """What `device` and its neighbours among `found` can do. `saved` is its last wiring."""
        for phase, one in self.rows.items():
            one.offer(device)
            if saved and saved.inputs:
                one.restore(next((each for each in saved.inputs if each.phase == phase), None))
        self.optional.offer(device, found, saved)

    def currents(self) -> tuple[PhaseInput, ...]:
        inputs = tuple(one.value() for one in self.rows.values() if one.used.isChecked())
        if not inputs:
            raise BenchError("No phase is switched on. Tick at least one.")
        return inputs

"""The fields that say what is wired to one channel of a DAQ."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from acquisition.signals.channels import PHASES
from acquisition.sources.daq import Device
from acquisition.sources.inputs import LONGEST_DELAY_US, Input, PhaseInput, VoltageInput
from gui.parts.basics import Text, choice, fill, number, select

_TERMINALS = {"DIFF": "Differential", "PSEUDO_DIFF": "Pseudo-diff."}


class InputRow:
    """Its owner lays the fields out."""

    def __init__(self, label: str, name: str) -> None:
        self.used = QCheckBox(label)
        self.channel = choice(name=f"{name} channel")
        self.channel.setMinimumContentsLength(4)
        self.range = choice(name=f"{name} range")
        self.range.setMinimumContentsLength(6)
        self.terminal = choice(name=f"{name} terminal mode")
        self.ratio = number(0.0001, 100_000, 1, decimals=4)
        self.ratio.setMaximumWidth(126)
        self.ratio.setAccessibleName(f"{name} ratio")
        self.inverted = QCheckBox()
        self.inverted.setAccessibleName(f"Flip {name[0].lower()}{name[1:]}")
        self.delay = number(-LONGEST_DELAY_US, LONGEST_DELAY_US, 0, "µs")
        self.delay.setAccessibleName(f"{name} delay")
        self.fields = (self.channel, self.range, self.terminal, self.ratio, self.inverted)
        for field in (*self.fields, self.delay):
            field.setEnabled(False)
            self.used.toggled.connect(field.setEnabled)
        self.edits = [self.used.clicked, self.inverted.clicked]
        self.edits += [self.ratio.valueChanged, self.delay.valueChanged]
        self.edits += [box.activated for box in (self.channel, self.range, self.terminal)]
        self._device: Device | None = None
        self.channel.currentIndexChanged.connect(self._offer_terminals)
        self.terminal.currentIndexChanged.connect(self._offer_ranges)

    def offer_channel(self, device: Device, place: int) -> None:
        """What this device can do, with its channel at `place` or else its last."""
        self._device = device
        fill(self.channel, [(name.rpartition("/")[2], name) for name in device.channels])
        self.channel.setCurrentIndex(min(place, len(device.channels) - 1))
        self._offer_terminals()

    def _offer_terminals(self) -> None:
        modes: tuple[str, ...] = ()
        if self._device and self._device.unit == "V":
            modes = self._device.terminals_of(self.channel.currentData() or "")
        fill(self.terminal, [(_TERMINALS.get(m, m), m) for m in modes] or [("Default", "DEFAULT")])
        self._offer_ranges()

    def _offer_ranges(self) -> None:
        if device := self._device:
            peaks = reversed(device.ranges_in(self.terminal.currentData()))
            ranges = [(f"±{peak:g} {device.unit}", peak) for peak in peaks]
            fill(self.range, ranges or [("Widest", None)])

    def restore(self, saved: Input | None) -> None:
        self.used.setChecked(saved is not None)
        self.delay.setValue(saved.delay_us if saved else 0)
        if saved:
            select(self.channel, saved.channel)
            select(self.terminal, saved.terminal)
            select(self.range, saved.range)
        if isinstance(saved, PhaseInput | VoltageInput):
            self.ratio.setValue(saved.ratio or self._ratio_unless_given())
            self.inverted.setChecked(saved.inverted)

    def _ratio_unless_given(self) -> float:
        return 1

    def wiring(self) -> dict[str, object]:
        """The fields of an `Input`."""
        return {
            "channel": self.channel.currentData(),
            "range": self.range.currentData(),
            "terminal": self.terminal.currentData(),
            "delay_us": self.delay.value(),
        }

    def sensor(self, phase: str) -> dict[str, object]:
        """The fields of a current's or a voltage's input."""
        ratio = self.ratio.value() or None
        own = {"phase": phase, "ratio": ratio, "inverted": self.inverted.isChecked()}
        return self.wiring() | own


class PhaseRow(InputRow):
    def __init__(self, phase: str) -> None:
        super().__init__(phase, f"Phase {phase}")
        self.phase = phase
        self.ratio.setMinimum(0)
        self.ratio.setSpecialValueText("Not known")
        self.ratio.setToolTip("Without it, a voltage card records volts and cannot check the load.")
        self._unit = ""

    def offer(self, device: Device) -> None:
        self.offer_channel(device, PHASES.index(self.phase))
        self.used.setChecked(PHASES.index(self.phase) < len(device.channels))
        self.ratio.setSuffix(f" A/{device.unit}")
        if device.unit != self._unit:
            self._unit = device.unit
            self.ratio.setValue(self._ratio_unless_given())

    def _ratio_unless_given(self) -> float:
        """Only a current module measures amperes by itself. 0 is not known."""
        return 1 if self._unit == "A" else 0

    def value(self) -> PhaseInput:
        return PhaseInput.model_validate(self.sensor(self.phase))


def table(titles: Sequence[str], lines: Iterable[Sequence[QWidget]]) -> QGridLayout:
    grid = QGridLayout()
    for place, title in enumerate(titles):
        grid.addWidget(Text(title, "muted", wrap=False), 0, place)
    for line, fields in enumerate(lines, 1):
        for place, field in enumerate(fields):
            grid.addWidget(field, line, place)
    return grid

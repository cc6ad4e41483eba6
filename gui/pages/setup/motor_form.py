"""The motor under test: its name, nameplate and bearings."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from acquisition.system.errors import BenchError
from acquisition.workspace.listing import holdings_of
from acquisition.workspace.motors import check_nameplate, motor_named, save_motor
from acquisition.workspace.names import name_key
from acquisition.workspace.records import Motor
from analysis.physics.bearings import bearings_in
from gui.bench import Bench
from gui.messages import counted
from gui.parts.basics import (
    Banner,
    Text,
    button,
    choice,
    column,
    number,
    row,
    select,
)
from gui.parts.questions import Holder, Question, ask_first

_UNKNOWN = "Not known"


class MotorForm(QWidget, Holder):
    subject = "motor"

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._shown = bench, Motor()
        self._untouched = Motor()
        """The form as it was filled in. Its fields round what is stored."""
        self._followed = ""
        self.name = QLineEdit(maxLength=80, placeholderText="Such as its asset number")
        self.rpm = number(0, 30_000, 0, "rpm", unset=_UNKNOWN)
        self.hz = choice([(_UNKNOWN, 0.0), ("50 Hz", 50.0), ("60 Hz", 60.0)], "Rated frequency")
        self.poles = choice(
            [("From the speed", 0), *((str(n), n) for n in range(2, 14, 2))], "Poles"
        )
        self.kw = number(0, 50_000, 0, "kW", 2, _UNKNOWN)
        self.amps = number(0, 10_000, 0, "A", 1, _UNKNOWN)
        self.volts = number(0, 15_000, 0, "V", unset=_UNKNOWN)
        self.bearings = QLineEdit(placeholderText="Such as 6205, 6203")
        self.bearings.setToolTip("Numbers, balls/ball mm/pitch mm, or BPFO=3.585 BPFI=5.415")
        self.serial, self.owner = QLineEdit(maxLength=80), QLineEdit(maxLength=120)
        self.ohms = number(0, 10_000, 0, "Ω", 4, _UNKNOWN)
        self.ohms.setToolTip("Of one phase: half of what is measured between two terminals.")
        self.ohms.setAccessibleName("Stator resistance")
        self.save_button = button("Save motor", self._save)
        self.add_button = button("Add another motor", self.ask_to_add)
        self.banner = Banner()
        resistance = (Text("Stator resistance", wrap=False), self.ohms)
        last_row = row(*resistance, None, self.save_button, self.add_button)
        self.setLayout(column(self._grid(), last_row, self.banner))
        for field in self.findChildren(QLineEdit):  # A number field has one inside.
            field.returnPressed.connect(self._save)
        bench.occasion_changed.connect(self._follow)
        bench.dataset_changed.connect(self._follow)
        self._follow()

    def at_stake(self) -> str:
        if self._typed() == self._untouched:
            return ""
        name = self._typed().name
        whose = f"'{name}'" if name else "the motor"
        return f"What you typed for {whose} on the Set up page is not saved, and would be lost."

    def ask_to_add(self) -> None:
        """Empty the form for the next motor."""
        ask_first(self, "Add another motor?", [self.at_stake()], "Discard and add", self._add)

    def _grid(self) -> QGridLayout:
        """Three fields to a line. Where there are two, the first is as wide as two."""
        lines: list[dict[str, QWidget]] = [
            {"Name": self.name, "Serial no.": self.serial},
            {"Owner": self.owner, "Bearings": self.bearings},
            {"Rated speed": self.rpm, "Frequency": self.hz, "Poles": self.poles},
            {"Power": self.kw, "Current": self.amps, "Voltage": self.volts},
        ]
        grid = QGridLayout()
        for line, fields in enumerate(lines):
            places = (0, 2, 4, 6) if len(fields) == 3 else (0, 4, 6)
            for (title, field), (left, right) in zip(fields.items(), pairwise(places), strict=True):
                field.setAccessibleName(title)
                grid.addWidget(Text(title, wrap=False), line, left)
                grid.addWidget(field, line, left + 1, 1, right - left - 1)
                grid.setColumnStretch(left + 1, 1)
        return grid

    def _follow(self) -> None:
        """Typed work gives way only to another motor, which the side bar has asked about."""
        motor = self._bench.motor
        is_same = bool(motor.id) and motor.id == self._shown.id
        is_another = motor.name != self._followed and not is_same
        self._followed = motor.name
        if is_another or (is_same and motor != self._shown and not self.at_stake()):
            self._show(motor)

    def _add(self) -> None:
        self._show(Motor())
        self.banner.say("Name the new motor, then press Enter or Save motor. The rest is optional.")
        self.name.setFocus()

    def _show(self, motor: Motor) -> None:
        self._shown = motor
        self.banner.say("")
        self.name.setText(motor.name)
        self.name.setCursorPosition(0)
        self.bearings.setText(motor.bearings)
        self.serial.setText(motor.serial)
        self.owner.setText(motor.owner)
        self.owner.setCursorPosition(0)
        _select_or_add(self.hz, float(motor.rated_hz), f"{motor.rated_hz:g} Hz")
        _select_or_add(self.poles, motor.poles, str(motor.poles))
        self.rpm.setValue(motor.rated_rpm)
        self.kw.setValue(motor.rated_kw)
        self.amps.setValue(motor.rated_amps)
        self.volts.setValue(motor.rated_volts)
        self.ohms.setValue(motor.stator_ohms)
        self._untouched = self._typed()

    def _typed(self) -> Motor:
        """It has no id."""
        return Motor(
            name=self.name.text().strip(),
            poles=self.poles.currentData(),
            rated_rpm=self.rpm.value(),
            rated_hz=self.hz.currentData(),
            rated_kw=self.kw.value(),
            rated_amps=self.amps.value(),
            rated_volts=self.volts.value(),
            bearings=self.bearings.text().strip(),
            stator_ohms=self.ohms.value(),
            serial=self.serial.text().strip(),
            owner=self.owner.text().strip(),
        )

    def _edited(self, old: Motor) -> Motor:
        """`old` with the fields that were changed here, and no others."""
        before = vars(self._untouched)
        changed = {key: value for key, value in vars(self._typed()).items() if value != before[key]}
        return replace(old, **changed)

    def _save(self) -> None:
        workspace, typed = self._bench.workspace, self._typed()
        # A first take may have given the motor its id since it was shown.
        stored = self._bench.motor if self._shown.id else motor_named(workspace, self._shown.name)
        try:
            bearings_in(typed.bearings)
            check_nameplate(typed)
        except BenchError as error:
            return self.banner.fail(str(error))
        is_free = bool(typed.name) and not motor_named(workspace, typed.name).id
        if stored.id and is_free and name_key(typed.name) != name_key(stored.name):
            self._save_under_new_name(stored, typed)
        else:
            self._store(self._edited(stored))

    def _save_under_new_name(self, old: Motor, typed: Motor) -> None:
        """A new motor leaves the old one as it is, so that needs no question of its own."""
        serial = "" if typed.serial == old.serial else typed.serial
        add = partial(self._store, replace(typed, serial=serial))
        rename = partial(self._store, self._edited(old))
        held = holdings_of(self._bench.workspace, old)
        if held.takes or held.verdicts:
            counts = {"take": held.takes, "verdict": held.verdicts}
            theirs = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
            lines = [
                f"New motor: '{typed.name}' starts with the nameplate in the form and no history. "
                f"'{old.name}' keeps its {theirs}.",
                f"Rename: it is the same motor, and the new name goes on its {theirs}.",
            ]
            question = f"Is '{typed.name}' a new motor, or a new name for '{old.name}'?"
            answers = {"New motor": add, "Rename": rename}
            Question(self, question, lines, answers, default="New motor").open()
        elif old == Motor(id=old.id, name=old.name):
            rename()
        else:
            add()

    def _store(self, motor: Motor) -> None:
        try:
            motor = save_motor(self._bench.workspace, motor)
        except BenchError as error:
            return self.banner.fail(str(error))
        self._show(motor)
        self._bench.set_occasion(motor=motor.name)
        self._bench.reload_dataset()
        self.banner.say(f"Saved. New takes and verdicts belong to '{motor.name}'.", "good")


def _select_or_add(box: QComboBox, value: float, text: str) -> None:
    """The command line and a merge can give a nameplate that the list does not offer."""
    if box.findData(value) < 0:
        box.addItem(text, value)
    select(box, value)

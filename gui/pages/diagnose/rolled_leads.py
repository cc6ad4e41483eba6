"""The rolled-leads test, one step at a time."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QWidget

from acquisition.system.errors import BenchError
from analysis.verdicts.capture import Capture
from analysis.verdicts.rolled_leads import (
    MEASURED_S,
    Position,
    RolledLeads,
    position_in,
    position_of,
)
from gui.bench import Bench
from gui.panels.file_dialog import FilesDialog
from gui.parts.basics import Text, allow, button, row
from gui.parts.dialogs import FormDialog, file_to_open
from gui.parts.file_kinds import KINDS
from gui.parts.job_bar import JobBar
from gui.parts.questions import Holder, ask_first


class _Step(NamedTuple):
    title: str
    instructions: str
    confirmation: str = ""


_MAKE_SAFE = "1. Switch off, lock out, and prove the terminals dead.\n"
_RUN_AGAIN = (
    "3. Leave each sensor on its own supply lead, so that it moves with it.\n"
    "4. Close the terminal box, and run the motor at the same load."
)
_STEPS = (
    _Step(
        "Step 1 of 3: measure the motor as it is",
        "This test tells whether the unbalance is the motor's, or the supply's or the sensors'.\n\n"
        "Run the motor at a steady load that you can set again.",
    ),
    _Step(
        "Step 2 of 3: move the leads on by one",
        f"{_MAKE_SAFE}2. At the motor, move all three supply leads on by one terminal: U to V, "
        f"V to W, W to U.\n{_RUN_AGAIN}",
        "All three leads moved on, each with its sensor, and the shaft turns the same way",
    ),
    _Step(
        "Step 3 of 3: move them back (advised)",
        "This shows whether the supply held still. A change in it can pass for a short.\n\n"
        f"{_MAKE_SAFE}2. Put all three supply leads back on their first terminals.\n{_RUN_AGAIN}",
        "All three leads are back where they were, each with its sensor",
    ),
)


class RolledLeadsDialog(FormDialog, Holder):
    """`judge` gets the test once it is finished."""

    def __init__(self, parent: QWidget, bench: Bench, judge: Callable[[RolledLeads], None]) -> None:
        super().__init__(parent, "Rolled-leads test", "Give the result now")
        self.setMinimumSize(680, 340)
        self._bench, self.test = bench, RolledLeads()
        self._capture: Capture | None = None
        self.step, self.instructions, self.status = Text(role="lead"), Text(), Text(role="muted")
        self.moved, self.bar = QCheckBox(), JobBar(passing=True)
        self.measure_button = button("Measure", self._measure, "primary")
        self.file_button = button("From a file…", self._ask_file)
        self.confirm_button.setProperty("role", "")
        self.moved.toggled.connect(self._show)
        self.bar.busy_changed.connect(self._show)
        bench.checked.connect(self._notice)
        bench.source_changed.connect(self._notice)
        bench.ticked.connect(self._poll)
        self.finished.connect(self._stop)
        buttons = row(self.measure_button, self.file_button, (self.status, 1))
        parts = (self.step, self.instructions, None, self.moved, buttons, self.bar)
        self.open_with(partial(judge, self.test), *parts)
        self.measure_button.setDefault(True)
        self.cancel_button.clicked.disconnect()  # Measurements cost more than typing, so it asks.
        self.cancel_button.clicked.connect(self.reject)
        self._show()

    def at_stake(self) -> str:
        if self.test.positions and self.isVisible():
            return "The measurements of the rolled-leads test would be lost."
        return ""

    def reject(self) -> None:
        ask_first(self, "Leave the test?", [self.at_stake()], "Leave", self._drop)

    def _notice(self) -> None:
        self.test.notice(self._bench.check)
        self._show()

    def _why_not_live(self) -> str:
        header = self._bench.header
        if header is None or header.provenance.kind != "measured":
            return "No real motor is connected, so this takes files."
        return self.test.why_not_live

    def _measure(self) -> None:
        if stream := self._bench.stream:
            self.bar.banner.say("")
            self._capture = Capture(stream, MEASURED_S)
            self._poll()

    def _poll(self) -> None:
        if self._capture is None:
            return
        try:
            if signal := self._capture.poll():
                self._capture = None
                self._take(position_of, signal, self._bench.occasion_now())
        except BenchError as error:
            self._capture = None
            self.bar.banner.fail(str(error))
        self._show()

    def _ask_file(self) -> None:
        if path := file_to_open(self, self.step.text(), KINDS):
            dialog = FilesDialog(self, self._bench, [path], "Use", labelled=False)
            dialog.ask(lambda: self._take(position_in, path, dialog.options(), dialog.occasion()))

    def _take(self, work: Callable[..., Position], *arguments: object) -> None:
        self.bar.watch(self._bench.lanes.verdicts.start(work, *arguments), "Checking", self._add)

    def _add(self, position: Position) -> None:
        try:
            self.test.add(position, is_move_confirmed=self.moved.isChecked())
        except BenchError as error:
            return self.bar.banner.fail(str(error))
        if self.test.is_complete:
            return self._confirm()
        self.bar.banner.say(f"Measured: negative sequence {abs(position.ratio):.1%}.")
        self.moved.setChecked(False)

    def _stop(self) -> None:
        self._capture = None
        self.bar.cancel()

    def _show(self) -> None:
        if self.test.is_complete:
            return
        step = _STEPS[len(self.test.positions)]
        self.step.setText(step.title)
        self.instructions.setText(step.instructions)
        self.moved.setText(step.confirmation)
        self.moved.setVisible(bool(step.confirmation))
        busy = ""
        if self._capture:
            busy = f"Measuring… {math.ceil(self._capture.remaining_s)} s"
        elif self.bar.busy:
            busy = "The measurement is being checked."
        why_not = busy
        if step.confirmation and not self.moved.isChecked():
            why_not = "Tick the box once that is done."
        self.moved.setEnabled(not busy)
        allow(self.file_button, why_not)
        allow(self.measure_button, why_not or self._why_not_live())
        allow(self.confirm_button, busy)
        self.confirm_button.setVisible(self.test.can_be_judged)
        self.status.setText(why_not or self._why_not_live())

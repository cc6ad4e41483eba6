"""Buttons that move verdicts to another motor, strike them out, and undo either."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from acquisition.system.errors import BenchError
from acquisition.workspace.amending import move_verdicts, strike_verdicts
from acquisition.workspace.changes import Change
from gui.bench import Bench
from gui.messages import counted
from gui.parts.basics import Banner, Text, allow, button, form, typed_choice
from gui.parts.dialogs import FormDialog

SELECT_FIRST = "Select a verdict first."


class VerdictAmending(QObject):
    """Its owner lays out the three buttons and `banner`."""

    def __init__(self, parent: QWidget, bench: Bench) -> None:
        super().__init__(parent)
        self._owner, self._bench = parent, bench
        self._ids: list[str] = []
        self._are_struck = False
        self._undo: list[list[Change]] = []
        self.banner = Banner()
        self.move_button = button("Move…", self._ask_where)
        self.strike_button = button("Strike out", partial(self._reporting, self._strike))
        self.undo_button = button("Undo", partial(self._reporting, self._undo_last))
        bench.merged.connect(self._forget_undo)
        self._offer_undo()

    def offer(self, ids: list[str], *, are_struck: bool) -> None:
        """The verdicts that the buttons act on."""
        self._ids, self._are_struck = ids, are_struck
        self.strike_button.setText("Put back" if are_struck else "Strike out")
        for control in (self.move_button, self.strike_button):
            allow(control, "" if ids else SELECT_FIRST)

    def _ask_where(self) -> None:
        ids, motor = self._ids, typed_choice("Motor", self._bench.motor_names)
        verdicts = counted(len(ids), "verdict")

        def move() -> None:
            self._undo.append(move_verdicts(self._bench.workspace, ids, motor.currentText()))
            self._announce(f"Moved {verdicts} to '{motor.currentText().strip()}'.")

        caveat = (
            "The signal moves too. The verdict is not judged again: it keeps the nameplate, "
            "limits and baseline that it was given with, and says so."
        )
        dialog = FormDialog(self._owner, f"Move {verdicts} to another motor", "Move")
        dialog.open_with(move, form(("Motor", motor)), Text(caveat, "muted"))

    def _strike(self) -> None:
        verdicts, struck = counted(len(self._ids), "verdict"), not self._are_struck
        self._undo.append(strike_verdicts(self._bench.workspace, self._ids, struck=struck))
        if struck:
            self._announce(f"Struck out {verdicts}. 'All motors' still lists what is struck out.")
        else:
            self._announce(f"Put back {verdicts}.")

    def _undo_last(self) -> None:
        self._bench.workspace.catalogue.commit(self._undo[-1])
        self._undo.pop()
        self._announce("Undone.")

    def _forget_undo(self) -> None:
        """Undoing what was done before a merge would overwrite what the other copy said."""
        self._undo.clear()
        self._offer_undo()

    def _reporting(self, action: Callable[[], None]) -> None:
        try:
            action()
        except BenchError as error:
            self.banner.fail(str(error))

    def _announce(self, text: str) -> None:
        self.banner.say(text)
        self._offer_undo()
        self._bench.reload_dataset()
        self._bench.history_changed.emit()

    def _offer_undo(self) -> None:
        allow(self.undo_button, "" if self._undo else "Nothing has been moved or struck out.")

"""Questions and file choosers."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QWidget,
)

from acquisition.system.errors import BenchError
from gui.messages import message_of
from gui.parts.basics import Banner, Part, button, column, row
from gui.parts.questions import ask_first

_SAVED_IN = "savedIn"
"""The window's property that holds the folder of the last file saved from it."""


class FormDialog(QDialog):
    """Opens without blocking. Without `confirm` it has only a Close button.

    Cancel drops what was typed. Esc and the window's cross are easily hit, so they ask first.
    """

    def __init__(self, parent: QWidget, title: str, confirm: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(480)
        self.banner = Banner()
        self.confirm_button = button(confirm, self._confirm, "primary")
        self.cancel_button = button("Cancel" if confirm else "Close", self._drop)
        self._at_first: list[str] = []
        self._action: Callable[[], object] | None = None
        self.finished.connect(self.deleteLater)

    def open_with(self, action: Callable[[], object] | None, *parts: Part) -> None:
        """If `action` raises a `BenchError`, the dialog shows it and stays open."""
        self._action = action
        buttons = row(None, *([self.confirm_button] if action else []), self.cancel_button)
        layout = column(*parts, self.banner, buttons, spacing=10)
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        # A minimum that is set overrides the layout's own, even where it is the smaller.
        self.setMinimumWidth(max(self.minimumWidth(), layout.minimumSize().width()))
        for other in self.findChildren(QPushButton):
            other.setAutoDefault(False)
        self.confirm_button.setDefault(True)
        self._at_first = self._entries()
        self.open()

    def reject(self) -> None:
        is_changed = self._action is not None and self._entries() != self._at_first
        loss = f"What you entered in '{self.windowTitle()}' would be lost." if is_changed else ""
        ask_first(self, "Discard your changes?", [loss], "Discard", self._drop)

    def _drop(self) -> None:
        self.done(QDialog.DialogCode.Rejected)

    def _entries(self) -> list[str]:
        """A number field has a line edit inside."""
        typed = [field.text() for field in self.findChildren(QLineEdit)]
        return typed + [box.currentText() for box in self.findChildren(QComboBox)]

    def _confirm(self) -> None:
        try:
            if self._action:
                self._action()
        except BenchError as error:
            self.banner.fail(message_of(error))
        else:
            self.accept()


def show_file(path: Path) -> None:
    """Open a file or folder in the system's own viewer."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def tell(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "MotorBench", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.finished.connect(box.deleteLater)
    box.open()
    return box


def files_to_open(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", kinds)[0]]


def file_to_open(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", kinds)
    return Path(name) if name else None


def file_to_save(parent: QWidget, name: str, kinds: str) -> Path | None:
    """`name` is ours, never a user's text. The kind's ending is added where it is missing.

    It offers the folder that this window last saved in.
    """
    folder = Path(parent.window().property(_SAVED_IN) or Path.home())
    chosen, kind = QFileDialog.getSaveFileName(parent, "Save as", str(folder / name), kinds)
    if not chosen:
        return None
    parent.window().setProperty(_SAVED_IN, str(Path(chosen).parent))
    ending = re.findall(r"\*(\.\w+)", kind or kinds)[0]
    return Path(
        chosen
        if Path(chosen).suffix.lower() in re.findall(r"\*(\.\w+)", kinds)
        else chosen + ending
    )


def folder_to_use(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]

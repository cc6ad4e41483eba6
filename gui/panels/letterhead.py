"""Setting the lab's name and logo."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPainter, QPixmap
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from analysis.verdicts.letterhead import LOGO_BOX, Letterhead, letterhead_of, save_letterhead
from gui.parts.basics import Text, button, form, row
from gui.parts.dialogs import FormDialog, file_to_open

_PICTURES = "Pictures (*.png *.jpg *.jpeg *.bmp *.svg)"
_SHARPNESS = 3
"""Stored pixels to each of the page's, which prints at about 300 dpi."""


class LetterheadDialog(FormDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Letterhead", "Save")
        self._workspace, stored = workspace, letterhead_of(workspace)
        self.name, self.picture = QLineEdit(stored.name, maxLength=120), QLabel()
        self.picture.setMinimumSize(*LOGO_BOX)
        self.choose_button = button("Choose…", self._choose)
        self.remove_button = button("Remove", lambda: self._use(b""))
        logo = row((self.picture, 1), self.choose_button, self.remove_button)
        self.open_with(
            self._save,
            Text("These head every certificate that is made from this workspace."),
            form(("Lab's name", self.name), ("Logo", logo)),
        )
        self._use(stored.logo)

    def _choose(self) -> None:
        if path := file_to_open(self, "The lab's logo", _PICTURES):
            try:
                self._use(_logo_in(path))
            except BenchError as error:
                self.banner.fail(str(error))

    def _use(self, logo: bytes) -> None:
        self._logo = logo
        self.banner.say("")
        self.remove_button.setVisible(bool(logo))
        if logo:
            self.picture.setPixmap(_on_paper(logo))
        else:
            self.picture.setText("None")

    def _save(self) -> None:
        save_letterhead(self._workspace, Letterhead(self.name.text(), self._logo))


def _on_paper(logo: bytes) -> QPixmap:
    """Black letters on a clear ground would vanish in the dark theme."""
    image = QImage.fromData(logo)
    paper = QPixmap(image.size())
    paper.fill(Qt.GlobalColor.white)
    with QPainter(paper) as painter:
        painter.drawImage(0, 0, image)
    paper.setDevicePixelRatio(_SHARPNESS)
    return paper


def _logo_in(path: Path) -> bytes:
    """As a PNG of the size that a report needs."""
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    image = reader.read()
    if image.isNull():
        raise BenchError(
            f"Cannot read '{path.name}' as a picture: {reader.errorString()}. Choose a PNG or JPEG."
        )
    fitted = image.scaled(
        QSize(*LOGO_BOX) * _SHARPNESS,
        Qt.AspectRatioMode.KeepAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(fitted)
    return bytes(buffer.data().data())

"""Help: the manual, offline, the log, the support file and the version."""

import platform
from importlib.metadata import version
from typing import Any

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QImage, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QMenu, QTextBrowser, QWidget

import resources
from acquisition.sources.daq import DaqSource
from acquisition.sources.remote import THIS_PC
from acquisition.sources.support import save_support_file
from acquisition.system.log import log_path
from gui.bench import Bench
from gui.parts.basics import Text, button, row
from gui.parts.dialogs import FormDialog, file_to_save, show_file
from gui.parts.job_bar import JobBar

_PICTURE_WIDTH, _PARAGRAPH_GAP = 860, 8


class ManualView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.document().setDocumentMargin(16)
        self.sourceChanged.connect(self._part_paragraphs)

    def _part_paragraphs(self) -> None:
        """Qt sets Markdown without any space between them."""
        spaced = QTextBlockFormat()
        spaced.setBottomMargin(_PARAGRAPH_GAP)
        everything = QTextCursor(self.document())
        everything.select(QTextCursor.SelectionType.Document)
        everything.mergeBlockFormat(spaced)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures are fitted to the page."""
        content = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return content
        ratio = self.devicePixelRatioF()
        image = QImage.fromData(content).scaledToWidth(
            round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image


class HelpMenu(QMenu):
    def __init__(self, window: QWidget, bench: Bench) -> None:
        super().__init__("&Help", window)
        self._window, self._bench = window, bench
        guide = self.addAction("Technician's guide", lambda: self._open("guide.md"))
        guide.setShortcut("F1")
        window.addAction(guide)
        self.addAction("Wiring and NI set-up", lambda: self._open("wiring.md"))
        self.addAction("Open the error log", lambda: show_file(log_path()))
        self.addAction("Save a support file…", self._save_support_file)
        self.addAction("About MotorBench", self._about)

    def _save_support_file(self) -> None:
        path = file_to_save(self._window, "motorbench-support.txt", "Text (*.txt)")
        if not path:
            return
        saved, stream = self._bench.preferences.daq, self._bench.stream
        server = saved.server if saved else THIS_PC
        in_use = stream is not None and isinstance(stream.source, DaqSource)
        job = self._bench.lanes.views.start(save_support_file, path, server, in_use)
        bar, dialog = JobBar(passing=True), FormDialog(self._window, "Support file")
        bar.watch(job, "Testing the devices", lambda _: bar.banner.say(f"Saved {path}.", "good"))
        dialog.finished.connect(lambda: job.cancel())
        contents = Text(
            "It holds versions, the devices' self-test and the error log, and no recordings. "
            "The log may name your files and folders."
        )
        dialog.open_with(None, contents, bar)

    def _about(self) -> None:
        facts = Text(
            f"Python {platform.python_version()}, Qt {qVersion()}\n{platform.platform()}\n"
            f"Error log: {log_path()}"
        )
        facts.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        name = Text(f"MotorBench {version('motorbench')}", "title")
        FormDialog(self._window, "About MotorBench").open_with(None, name, facts)

    def _open(self, name: str) -> None:
        view = ManualView()
        view.setSource(QUrl.fromLocalFile(resources.manual() / name))
        back = button("Back", view.backward)
        back.setVisible(False)
        view.backwardAvailable.connect(back.setVisible)
        dialog = FormDialog(self._window, f"MotorBench {version('motorbench')}: manual")
        dialog.resize(_PICTURE_WIDTH + 100, self._window.height() - 20)
        dialog.open_with(None, row(back, None), (view, 1))

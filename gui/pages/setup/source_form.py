"""What the form of every source provides."""

from PySide6.QtWidgets import QWidget

from acquisition.sources.base import Source
from gui.bench import Bench
from gui.parts.job_bar import JobBar


class SourceForm(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench = bench

    def connect_source(self, bar: JobBar) -> None:
        """Connect the bench as the form says, or raise `BenchError`. `bar` shows slow work."""
        raise NotImplementedError

    def adopt(self, source: Source) -> None:
        """A source was changed outside the form. If it is this form's, show and remember it."""

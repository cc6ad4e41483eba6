"""What all pages have in common."""

from PySide6.QtWidgets import QWidget

from gui.bench import Bench
from gui.parts.basics import Part, Text, column, row


class Page(QWidget):
    """A title, a line that says what to do next, and the page's own parts."""

    def __init__(self, bench: Bench, title: str) -> None:
        super().__init__()
        self.setObjectName("page")
        self.bench = bench
        self.hint = Text(role="muted")
        self._title = Text(title, "title", wrap=False)

    def arrange(self, *parts: Part, tools: tuple[Part, ...] = ()) -> None:
        top = row(self._title, (self.hint, 1), *tools, spacing=12)
        layout = column(top, *parts, spacing=10)
        layout.setContentsMargins(16, 10, 16, 12)
        self.setLayout(layout)

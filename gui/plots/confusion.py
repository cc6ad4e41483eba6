"""The confusion matrix, as a shaded table that stays legible with many fault modes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView

from acquisition.workspace.folder import Workspace
from analysis.display.captions import mark_of_scores
from analysis.display.tables import confusion_table
from analysis.learning.scores import Evaluation
from gui import theme
from gui.parts.table_view import DISPLAY, Index, TableView, TextModel
from gui.plots.drawings import captioned
from gui.plots.saving import ask_to_save

_MOST_IN_LARGE_CELLS = 7
"""Our choice: more labels would not fit a laptop's screen."""
_NAMES_SHARE = 0.35
"""Of a saved matrix's width, for the labels."""


def _shade(counts: Sequence[int], true: int, given: int) -> QColor:
    """`counts` are one row's."""
    colour = QColor(theme.colours["accent" if true == given else "bad"])
    colour.setAlphaF(0.15 + 0.35 * counts[given] / sum(counts))
    return colour


@dataclass(frozen=True)
class _Matrix:
    scores: Evaluation
    mark: str

    def rows(self) -> Iterator[Sequence[str]]:
        return captioned(self._counts(), self.mark)

    def _counts(self) -> Iterator[Sequence[str]]:
        yield ["Really", *(f"Taken for {label} (recordings)" for label in self.scores.labels)]
        for label, counts in zip(self.scores.labels, self.scores.confusion, strict=True):
            yield [label, *map(str, counts)]

    def paint(self, painter: QPainter, size: QSize) -> None:
        table, confusion = confusion_table(self.scores), self.scores.confusion
        left, high = _NAMES_SHARE * size.width(), size.height() / (len(confusion) + 2)
        wide = (size.width() - left - 8) / len(confusion)
        font = painter.font()
        font.setPixelSize(max(4, round(min(13, 0.8 * high, 0.45 * wide))))
        painter.setFont(font)
        painter.setPen(QColor(theme.colours["text"]))
        title = f"{table.title} ({self.mark})" if self.mark else table.title
        painter.drawText(QRectF(0, 0, size.width(), high), Qt.AlignmentFlag.AlignCenter, title)
        for true, (name, *cells) in enumerate([table.header, *table.rows], -1):
            top = (true + 2) * high
            name = painter.fontMetrics().elidedText(
                name, Qt.TextElideMode.ElideMiddle, round(left - 8)
            )
            painter.drawText(QRectF(8, top, left, high), Qt.AlignmentFlag.AlignVCenter, name)
            for given, text in enumerate(cells):
                cell = QRectF(left + given * wide, top, wide, high)
                if true >= 0 and confusion[true][given]:
                    painter.fillRect(cell, _shade(confusion[true], true, given))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)


class _Shaded(TextModel):
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        cells = self.table.rows[index.row()]
        if index.column() == 0:
            return super().data(index, role)
        count = int(cells[index.column()])
        if role == DISPLAY:
            return str(count) if count else "·"
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Qt.ItemDataRole.BackgroundRole and count:
            return _shade([int(cell) for cell in cells[1:]], index.row(), index.column() - 1)
        if role == Qt.ItemDataRole.ToolTipRole and count:
            return "Click to list these recordings."
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole and section:
            return Qt.AlignmentFlag.AlignCenter
        return super().headerData(section, orientation, role)


class ConfusionView(TableView):
    chosen = Signal(object, str, str)
    """The evaluation, then the true label and the given one of a cell that has recordings."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_Shaded())
        self._workspace = workspace
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setAlternatingRowColors(False)
        self.setShowGrid(True)
        self.horizontalHeader().setStretchLastSection(False)
        self.addAction("Save figure…", self.ask_to_save)
        self._scores: Evaluation | None = None
        self.clicked.connect(self._choose)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def ask_to_save(self) -> None:
        drawing = None
        if self._scores and self.cells.table.rows:
            drawing = _Matrix(self._scores, mark_of_scores(self._workspace, self._scores))
        ask_to_save(self, {"Confusion matrix": drawing})

    def _choose(self, index: Index) -> None:
        scores, true, given = self._scores, index.row(), index.column() - 1
        if scores and given >= 0 and scores.confusion[true][given]:
            self.chosen.emit(scores, scores.labels[true], scores.labels[given])

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self._scores = evaluation
        self.show_table(confusion_table(evaluation))
        few = len(evaluation.labels) <= _MOST_IN_LARGE_CELLS
        self.verticalHeader().setDefaultSectionSize(40 if few else 24)
        for place in range(len(evaluation.labels)):
            self.setColumnWidth(place + 1, 60 if few else 40)

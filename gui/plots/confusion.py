"""The confusion matrix, as a shaded table that stays legible with many fault modes."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView

from analysis.display.tables import confusion_table
from analysis.learning.scores import Evaluation
from gui import theme
from gui.parts.table_view import DISPLAY, Index, TableView, TextModel
from gui.plots.plot import save_picture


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
            colour = QColor(theme.colours["accent" if index.column() - 1 == index.row() else "bad"])
            colour.setAlphaF(0.15 + 0.35 * count / sum(map(int, cells[1:])))
            return colour
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole and section:
            return Qt.AlignmentFlag.AlignCenter
        return super().headerData(section, orientation, role)


class ConfusionView(TableView):
    def __init__(self) -> None:
        super().__init__(_Shaded())
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setAlternatingRowColors(False)
        self.setShowGrid(True)
        self.horizontalHeader().setStretchLastSection(False)
        self.addAction("Save picture…", lambda: save_picture(self))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.show_table(confusion_table(evaluation))
        few = len(evaluation.labels) <= 7
        self.verticalHeader().setDefaultSectionSize(40 if few else 24)
        for place in range(len(evaluation.labels)):
            self.setColumnWidth(place + 1, 60 if few else 40)

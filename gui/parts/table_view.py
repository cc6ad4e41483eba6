"""A read-only table that can be saved as CSV."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from analysis.figures import Table
from gui import theme
from gui.parts.basics import tip
from gui.parts.dialogs import file_to_save

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
DISPLAY = Qt.ItemDataRole.DisplayRole
_ROWS_MEASURED = 40
"""Our choice: more than a screen shows."""
_CELL_MARGINS, _WIDEST_COLUMN = 16, 300


class TextModel(QAbstractTableModel):
    """Cells of plain text. Only those on screen are ever asked for."""

    def __init__(self) -> None:
        super().__init__()
        self.table = Table("", [], [])
        self.wraps_headings = False
        """For many narrow columns under long headings."""

    def show(self, table: Table) -> None:
        self.beginResetModel()
        self.table = table
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.header)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.table.rows[index.row()][index.column()]
        return tip(self.data(index)) if role == Qt.ItemDataRole.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == DISPLAY and orientation == Qt.Orientation.Horizontal:
            heading = self.table.header[section]
            return _on_two_lines(heading) if self.wraps_headings else heading
        return None


def _on_two_lines(heading: str) -> str:
    """Broken where that leaves it narrowest."""
    ways = [
        f"{heading[:at]}\n{heading[at + 1 :]}" for at, sign in enumerate(heading) if sign == " "
    ]
    return min(ways, key=lambda way: max(map(len, way.split("\n"))), default=heading)


class TableView(QTableView):
    def __init__(self, cells: TextModel | None = None) -> None:
        super().__init__()
        self.cells = cells or TextModel()
        self.when_empty = "Nothing here yet."
        self.setModel(self.cells)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(26)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        # Or each repaint of the header would ask every row whether it is selected.
        header.setSelectionModel(QItemSelectionModel(self.cells, self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("Save as CSV…", self.save_csv)

    def show_table(self, table: Table) -> None:
        self.cells.show(table)
        self.setAccessibleName(table.title)
        # Sized from the first rows: asking Qt would call `data` for every role of every cell.
        metrics = self.fontMetrics()
        sample = [table.rows[place] for place in range(min(_ROWS_MEASURED, len(table.rows)))]
        for place in range(len(table.header)):
            widest = max((metrics.horizontalAdvance(row[place]) for row in sample), default=0)
            needed = self.horizontalHeader().sectionSizeHint(place)
            self.setColumnWidth(place, max(needed, min(widest + _CELL_MARGINS, _WIDEST_COLUMN)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cells.table.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours["muted"]))
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self.when_empty
                )

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = [selection.at(place) for place in range(selection.count())]
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def save_csv(self) -> None:
        if path := file_to_save(self, "table.csv", "CSV (*.csv)"):
            self.cells.table.save_csv(path)

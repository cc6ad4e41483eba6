"""A search of all motors' verdicts, answered as it is typed."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit

from acquisition.workspace.listing import FiledVerdict
from analysis.display.found_verdicts import found_table
from analysis.verdicts.searching import HistoryIndex, history_index
from gui.bench import Bench
from gui.parts.job_bar import JobBar
from gui.parts.table_view import TableView


class VerdictSearch(QObject):
    """Its owner lays out `field`, `everything`, `bar` and `table`."""

    changed = Signal()

    def __init__(self, parent: QObject, bench: Bench) -> None:
        super().__init__(parent)
        self._bench = bench
        self._index: HistoryIndex | None = None
        self.found: list[FiledVerdict] = []
        self.field = QLineEdit(clearButtonEnabled=True)
        self.field.setAccessibleName("Search all motors")
        self.field.setPlaceholderText(
            "Search all motors: name, serial number, owner, job, outcome or date (YYYY-MM-DD)"
        )
        self.everything = QCheckBox("All motors")
        self.table, self.bar = TableView(), JobBar(passing=True)
        self.field.textChanged.connect(self._find)
        self.everything.toggled.connect(self._find)

    @property
    def is_active(self) -> bool:
        return self.everything.isChecked() or bool(self.field.text().strip())

    def selected(self) -> list[FiledVerdict]:
        return [self.found[place] for place in self.table.selected_rows()]

    def leave(self) -> None:
        self.everything.setChecked(False)
        self.field.clear()

    def refresh(self) -> None:
        """The history has changed. It is read again once it is searched."""
        self._index = None
        self.bar.cancel()
        if self.is_active:
            self._read()

    def _read(self) -> None:
        self.table.when_empty = ""
        job = self._bench.lanes.views.start(history_index, self._bench.workspace)
        self.bar.watch(job, "Reading the history", self._take)

    def _take(self, index: HistoryIndex) -> None:
        """The selection stays on its verdict, or the next click would act on another."""
        selected = {one.id for one in self.selected()}
        self._index = index
        self.table.when_empty = "No verdict matches."
        self._find()
        if selected:
            self.table.clearSelection()
            places = [place for place, one in enumerate(self.found) if one.id in selected]
            if places:
                self.table.selectRow(places[0])

    def _find(self) -> None:
        self.found = []
        if self.is_active and self._index:
            self.found = self._index.find(self.field.text())
        elif self.is_active and not self.bar.busy:
            self._read()
        self.table.show_table(found_table(self.found))
        self.table.selectRow(0)
        self.changed.emit()

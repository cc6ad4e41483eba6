"""The table of recordings. The catalogue sorts and filters it, and only visible rows are read."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt

from acquisition.signals.provenance import Provenance
from acquisition.workspace.folder import Workspace
from acquisition.workspace.listing import Listing, Selection
from acquisition.workspace.records import Recording
from analysis.display.rows import RowsOnDemand
from analysis.figures import Table, when
from gui.parts.table_view import TableView

_COLUMNS: dict[str, tuple[str, Callable[[Recording], str]]] = {
    "Label": ("label", lambda take: take.label or "(none)"),
    "Motor": ("motor", lambda take: take.motor),
    "Load": ("load", lambda take: take.load),
    "Length": ("seconds", lambda take: f"{take.seconds:.1f} s"),
    "Rate": ("rate", lambda take: f"{take.rate_hz:g} S/s"),
    "Added": ("started", lambda take: when(take.started)),
    "Source": (
        "origin",
        lambda take: Provenance.of_origin(take.origin).mark or take.origin.upper(),
    ),
    "Name": ("name", lambda take: take.name),
}


def _row(take: Recording, looks_like: dict[str, str]) -> list[str]:
    states = {
        "excluded": take.state == "excluded",
        "interrupted": take.interrupted,
        "trimmed": take.trim_start_s or take.trim_end_s,
    }
    remarks = [state for state, holds in states.items() if holds]
    remarks += filter(None, (looks_like.get(take.id), take.note))
    return [*(text(take) for _, text in _COLUMNS.values()), "; ".join(remarks)]


class RecordingTable(TableView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._selection, self._looks_like = Selection(), dict[str, str]()
        self.listing = Listing(workspace, Selection(states=()))
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(
            lambda: self.show_selection(self._selection, self._looks_like)
        )

    def selected_ids(self) -> list[str]:
        return [self.listing.ids[place] for place in self.selected_rows()]

    def show_selection(self, selection: Selection, looks_like: dict[str, str]) -> None:
        """The current row stays current, or else its place does."""
        self._selection, self._looks_like = selection, looks_like
        header, orders = self.horizontalHeader(), [order for order, _ in _COLUMNS.values()]
        if 0 <= header.sortIndicatorSection() < len(orders):
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            selection = replace(
                selection, order=orders[header.sortIndicatorSection()], descending=descending
            )
        place, scrolled = max(0, self.currentIndex().row()), self.verticalScrollBar().value()
        current = self.listing.ids[place : place + 1]
        listing = self.listing = Listing(self._workspace, selection)
        rows = RowsOnDemand(len(listing), lambda place: _row(listing[place], looks_like))
        self.show_table(Table("Recordings", [*_COLUMNS, "Remarks"], rows))
        if ids := self.listing.ids:
            self.verticalScrollBar().setValue(scrolled)
            self.selectRow(
                ids.index(current[0]) if current and current[0] in ids else min(place, len(ids) - 1)
            )

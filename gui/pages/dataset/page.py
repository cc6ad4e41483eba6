"""Dataset: the recordings, with a preview."""

from analysis.tables import recordings_table
from gui.bench import Bench
from gui.pages.dataset.preview import Preview
from gui.pages.page import Page
from gui.parts.basics import card
from gui.parts.table_view import TableView


class DatasetPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Dataset")
        self.table, self.preview = TableView(), Preview(bench)
        self.arrange((self.table, 1), (card("", (self.preview, 1)), 1))
        self.table.selectionModel().selectionChanged.connect(self._preview)
        bench.dataset_changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        self._recordings = self.bench.workspace.recordings()
        self.table.show_table(recordings_table(self._recordings))
        self.hint.setText(
            "Select a take to see it." if self._recordings else "Record a take first."
        )

    def _preview(self) -> None:
        for place in self.table.selected_rows()[:1]:
            self.preview.show_recording(self._recordings[place])

"""Dataset: the recordings, with a preview."""

from analysis.tables import recordings_table
from analysis.views import recording_overview
from gui.bench import Bench
from gui.pages.page import Page
from gui.parts.basics import card
from gui.parts.job_bar import JobBar
from gui.parts.table_view import TableView
from gui.plots.signals import OverviewTabs


class DatasetPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Dataset")
        self.table, self.preview, self.bar = TableView(), OverviewTabs(), JobBar()
        self.arrange((self.table, 1), (card("", (self.preview, 1), self.bar), 1))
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
            arguments = (self.bench.workspace, self._recordings[place])
            job = self.bench.lanes.views.start(recording_overview, *arguments)
            self.bar.watch(job, "Reading", self.preview.show_overview)

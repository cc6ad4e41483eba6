"""The Dataset page's Import and Export."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from acquisition.transfer.choices import EXPORT_FORMATS, ExportFormat
from acquisition.transfer.exporting import export_dataset
from acquisition.transfer.importing import Imported, import_files
from acquisition.transfer.other_workspace import workspace_among
from analysis.learning.dataset import export_features
from analysis.methods.recipe import Options
from gui.bench import Bench
from gui.panels.file_dialog import FilesDialog
from gui.parts.basics import allow, button, row
from gui.parts.dialogs import file_to_save, files_to_open, folder_to_use
from gui.parts.file_kinds import KINDS
from gui.parts.job_bar import JobBar

_FEATURES = {"Auto": "auto", "Envelope": "envelope-svc", "HHT": "hht-all"}


class Transfer(QWidget):
    def __init__(self, bench: Bench, bar: JobBar) -> None:
        super().__init__()
        self._bench, self._bar = bench, bar
        self.import_button, self.export_button = button("Import"), button("Export")
        self.import_menu, self.export_menu = QMenu(self), QMenu(self)
        self.import_menu.addAction(
            "Files, a zip or a manifest…",
            lambda: self.ask_import(files_to_open(self, "Import", KINDS)),
        )
        self.import_menu.addAction("A folder…", self._import_folder)
        for kind in EXPORT_FORMATS:
            self.export_menu.addAction(
                f"Recordings as {kind.upper()}…", partial(self._export, kind)
            )
        for name, method in _FEATURES.items():
            self.export_menu.addAction(
                f"{name} features as CSV…", partial(self._export_features, method)
            )
        self.import_button.setMenu(self.import_menu)
        self.export_button.setMenu(self.export_menu)
        self.setLayout(row(self.import_button, self.export_button))
        bench.dataset_changed.connect(self._allow)
        bar.busy_changed.connect(self._allow)
        self._allow()

    def ask_import(self, paths: list[Path]) -> None:
        if not paths:
            return
        if other := workspace_among(paths):
            return self._bench.merge_wanted.emit(other)
        dialog = FilesDialog(self, self._bench, paths, "Import", labelled=True)

        def start() -> None:
            self._bar.require_idle()
            tags, label_from = dialog.labelling()
            arguments = (self._bench.workspace.folder, paths, tags, dialog.options(), label_from)
            self._bar.watch(
                self._bench.lanes.long.start(import_files, *arguments), "Importing", self._imported
            )

        dialog.ask(start)

    def _imported(self, result: Imported) -> None:
        self._bar.banner.say("\n".join(result.in_words()), "warn" if result.notes else "good")

    def _import_folder(self) -> None:
        if folder := folder_to_use(self, "Import a folder"):
            self.ask_import([folder])

    def _export(self, kind: ExportFormat) -> None:
        if folder := folder_to_use(self, "Export to a new or empty folder"):
            job = self._bench.lanes.long.start(export_dataset, self._bench.workspace, folder, kind)
            self._bar.watch(job, "Exporting", self._exported)

    def _export_features(self, method: str) -> None:
        if path := file_to_save(self, "features.csv", "CSV (*.csv)"):
            job = self._bench.lanes.long.start(
                partial(export_features, overwrite=True),
                self._bench.workspace,
                Options(method=method),
                path,
            )
            self._bar.watch(job, "Exporting", self._exported)

    def _exported(self, path: Path) -> None:
        self._bar.banner.say(f"Wrote {path}.", "good")

    def _allow(self) -> None:
        busy = "Wait for the work in progress to end." if self._bar.busy else ""
        allow(self.import_button, busy)
        allow(self.export_button, busy if self._bench.label_counts else "The dataset is empty.")

"""Dataset: find, inspect and correct recordings. Only emptying the bin touches their files."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit

from acquisition.workspace.changes import Change
from acquisition.workspace.listing import Selection, emptied_among
from acquisition.workspace.records import Recording, State
from acquisition.workspace.restoring import restore_from_bin
from gui.bench import Bench
from gui.messages import counted
from gui.pages.dataset.editors import ask_tags, ask_trim
from gui.pages.dataset.emptying import ask_to_empty
from gui.pages.dataset.preview import RecordingPreview
from gui.pages.dataset.table import RecordingTable
from gui.pages.dataset.transfer import Transfer
from gui.pages.page import Page
from gui.panels.kinds import ask_kinds
from gui.panels.viewer.window import view_take
from gui.parts.basics import Banner, allow, button, card, choice, row, shortcut
from gui.parts.job_bar import JobBar

QUICK_EDIT = 200
"""Edits of more recordings than this run in the background."""
_VIEWS: dict[str, tuple[tuple[State, ...], str]] = {
    "Recordings": (("dataset", "excluded"), "No recordings yet. Record some, or drop files here."),
    "Suspect labels": (("dataset",), "No label is suspect. Training checks them."),
    "Verdict signals": (("evidence",), "The signal behind each verdict and alarm is kept here."),
    "Bin": (("bin",), "The bin is empty."),
}


class DatasetPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Dataset")
        self._undo: list[list[Change]] = []
        self._looks_like: dict[str, str] = {}
        self.view = choice([(name, name) for name in _VIEWS], "Show")
        self.filter = QLineEdit(
            placeholderText="Filter: label, motor, load…", clearButtonEnabled=True
        )
        self.table, self.preview = RecordingTable(bench.workspace), RecordingPreview(bench)
        self.stale, self.bar = Banner(), JobBar()
        self.view_button = button("View", self._view)
        self.relabel_button = button("Relabel…", self._relabel)
        self.trim_button = button("Trim…", self._trim)
        self.exclude_button = button("Exclude", self._toggle_use)
        self.delete_button = button(
            "Delete", lambda: self._edit({"state": "bin"}, "Moved to the bin")
        )
        self.kinds_button = button("Fault modes…", lambda: ask_kinds(self, bench))
        self.empty_button = button("Empty the bin…", lambda: ask_to_empty(self, bench, self.bar))
        self.undo_button = button("Undo", self._take_back)
        keys = {
            "F3": self.view_button,
            "F2": self.relabel_button,
            "Ctrl+T": self.trim_button,
            "Ctrl+E": self.exclude_button,
        }
        keys |= {"Del": self.delete_button, "Ctrl+Z": self.undo_button}
        for key, one in keys.items():
            shortcut(self, key, one.click)
        shortcut(self, "Ctrl+F", self.filter.setFocus)
        self.table.setMinimumHeight(130)
        self.transfer = Transfer(bench, self.bar)
        tools = row(self.view, (self.filter, 1), *keys.values())
        tools.insertWidget(tools.indexOf(self.delete_button), self.empty_button)
        self.arrange(
            tools,
            self.stale,
            self.bar,
            (self.table, 1),
            (card("", (self.preview, 1)), 1),
            tools=(self.kinds_button, self.transfer),
        )
        self.view.currentIndexChanged.connect(self._list)
        self.filter.textChanged.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.table.doubleClicked.connect(self._view)
        self.preview.bar.busy_changed.connect(self._allow)
        bench.dataset_changed.connect(self._list)
        bench.merged.connect(self._forget_undo)
        bench.lanes.long.settled.connect(self._prune_undo)
        bench.model_changed.connect(self._note_suspects)
        self._note_suspects()

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def _note_suspects(self) -> None:
        self._looks_like = self.bench.card.evaluation.suspicions() if self.bench.card else {}
        self._list()

    def _list(self) -> None:
        if not self.isVisible():
            return
        bench, name = self.bench, self.view.currentData()
        states, when_empty = _VIEWS[name]
        among = list(self._looks_like) if name == "Suspect labels" else None
        self.table.show_selection(Selection(states, self.filter.text(), among), self._looks_like)
        counts, shown = bench.label_counts, len(self.table.listing)
        when_empty = "Nothing matches the filter." if self.filter.text() else when_empty
        in_use = f"{counted(sum(counts.values()), 'take')} of {counted(len(counts), 'label')}"
        self.hint.setText(f"{shown} shown. In use: {in_use}.")
        self.table.when_empty = when_empty
        stale = "The dataset has changed since the active model was trained. Train again."
        self.stale.say(stale if bench.model_is_stale else "", "warn")
        self._show_selection()

    def _first(self) -> Recording | None:
        places = self.table.selected_rows()
        return self.table.listing[places[0]] if places else None

    def _show_selection(self) -> None:
        self.preview.show_recording(self._first())
        self._allow()

    def _allow(self) -> None:
        first, count = self._first(), len(self.table.selected_rows())
        none = "" if first else "Select a recording first."
        state = first.state if first else "dataset"
        names = {"dataset": "Exclude", "bin": "Restore"}
        self.exclude_button.setText(names.get(state, "Use in training"))
        allow(self.view_button, none)
        allow(self.relabel_button, none)
        allow(self.exclude_button, none)
        allow(self.delete_button, "It is in the bin already." if state == "bin" else none)
        is_bin = self.view.currentData() == "Bin"
        self.delete_button.setVisible(not is_bin)
        self.empty_button.setVisible(is_bin)
        has_any = len(self.table.listing) or self.filter.text()
        allow(self.empty_button, "" if has_any else "The bin is empty.")
        allow(
            self.trim_button,
            "" if count == 1 and self.preview.overview else "Select one recording first.",
        )
        allow(self.kinds_button, "" if self.bench.label_counts else "The dataset is empty.")
        allow(self.undo_button, "" if self._undo else "There is nothing to undo.")

    def _view(self) -> None:
        if first := self._first():
            view_take(self, self.bench, first)

    def _relabel(self) -> None:
        if first := self._first():
            apply = partial(self._edit, done="Relabelled")
            ask_tags(self, self.bench, first, len(self.table.selected_rows()), apply)

    def _trim(self) -> None:
        if (first := self._first()) and self.preview.overview:
            plots = self.preview.tabs.twin()
            ask_trim(self, first, self.preview.overview, plots, partial(self._edit, done="Trimmed"))

    def _toggle_use(self) -> None:
        first = self._first()
        if first is None:
            return
        if first.state == "bin":
            self._change(partial(restore_from_bin, self.bench.workspace), "Restored")
        elif first.toggled_state == "excluded":
            self._edit({"state": "excluded"}, "Excluded from training")
        else:
            self._edit({"state": "dataset"}, "Now used in training")

    def _edit(self, values: dict[str, Any], done: str) -> None:
        self._change(partial(self.bench.workspace.edit, **values), done)

    def _change(self, change: Callable[[list[str]], list[Change]], done: str) -> None:
        """`change` gets the selected recordings' ids, and gives what undoes it."""
        ids = self.table.selected_ids()

        def changed(undo: list[Change]) -> None:
            self._undo.append(undo)
            self._report(f"{done}: {counted(len(undo), 'recording')}.")

        self._run(partial(change, ids), len(ids), changed)

    def _forget_undo(self) -> None:
        """Undoing an edit from before a merge would overwrite what the other copy said."""
        self._undo.clear()
        self._allow()

    def _prune_undo(self) -> None:
        """What has been emptied from the bin cannot come back."""
        if self._undo:
            ids = [change.id for step in self._undo for change in step]
            gone = emptied_among(self.bench.workspace, ids)
            steps = ([one for one in step if one.id not in gone] for step in self._undo)
            self._undo = [step for step in steps if step]
            self._allow()

    def _take_back(self) -> None:
        self._prune_undo()
        if not self._undo:
            return

        def undone(_: object) -> None:
            self._undo.pop()
            self._report("Undone.")

        self._run(
            partial(self.bench.workspace.catalogue.commit, self._undo[-1]),
            len(self._undo[-1]),
            undone,
        )

    def _run(self, work: "partial[Any]", count: int, then: Callable[[Any], None]) -> None:
        self.bar.require_idle()
        if count <= QUICK_EDIT:
            then(work())
        else:
            self.bar.watch(self.bench.lanes.views.start(work), "Saving", then)

    def _report(self, text: str) -> None:
        self.bar.banner.say(text, "good")
        self.bench.reload_dataset()

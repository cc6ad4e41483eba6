"""Train: one button, then how good the model is."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabWidget

from analysis.display.tables import class_table, left_out_table
from analysis.figures import Table
from analysis.learning.cards import Card
from analysis.learning.scores import LeftOut, left_out_lines
from analysis.learning.training import Training, train
from analysis.methods.lookup import compile_kernels
from gui.bench import Bench
from gui.messages import counted
from gui.pages.page import Page
from gui.pages.train.cell import CellDialog
from gui.pages.train.models_tab import ModelsTab
from gui.pages.train.studies import MethodOptions, StudyTab, study_tabs
from gui.parts.basics import Banner, Foldout, Text, allow, button, card, column, row, shortcut
from gui.parts.job_bar import JobBar
from gui.parts.table_view import TableView
from gui.plots.confusion import ConfusionView

_MOST_NAMED = 2


class TrainPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Train")
        self.train_button = button("Train (F7)", self._train, "big")
        shortcut(self, "F7", self.train_button.click)
        self.bar = JobBar()
        self.summary, self.advice = Text(role="lead"), Text()
        self.confusion, self.classes = ConfusionView(bench.workspace), TableView()
        self.confusion.when_empty = self.classes.when_empty = (
            "The scores appear here after training."
        )
        self.confusion.chosen.connect(partial(CellDialog, self, bench))
        self.confusion.setMinimumHeight(160)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.confusion, "Confusion matrix")
        self.tabs.addTab(self.classes, "Each label")
        self.models = ModelsTab(bench)
        self.tabs.addTab(self.models, "Saved models")
        self.left_out = TableView()
        self.tabs.addTab(self.left_out, "Left out")
        self.stale, self.left_out_note = Banner(), Banner()
        self._unused: Card | None = None
        """The model just trained, while the page shows it in place of the one in use."""
        top = row(
            column(self.train_button, None), (column(self.summary, self.advice), 1), spacing=18
        )
        self.options = MethodOptions()
        self.details = Foldout(
            "Details for specialists: other methods, and the papers' studies", self.options
        )
        self.details.toggle.toggled.connect(self._show_details)
        self.studies: dict[str, StudyTab] = {}
        notes = (self.stale, self.left_out_note, self.bar)
        self.arrange(card("", top, *notes, self.details), (card("", self.tabs), 1))
        self.bar.busy_changed.connect(self._show_state)
        bench.dataset_changed.connect(self._show_state)
        bench.model_changed.connect(self._show_model)
        self.models.activated.connect(self._forget_training)
        self._show_model()

    def hideEvent(self, event: QHideEvent) -> None:
        self._forget_training()

    def _forget_training(self) -> None:
        self.bar.banner.say("")
        if self._unused:
            self._unused = None
            self.models.propose("")
            self._show_model()

    def _train(self) -> None:
        self._forget_training()
        work = partial(train, hold_out=self.options.hold_out())
        job = self.bench.lanes.long.start(work, self.bench.workspace, self.options.options())
        self.bar.watch(job, "Training", self._trained)

    def _trained(self, training: Training) -> None:
        if training.activated:
            self.bar.banner.say("Trained. The new model is in use: go on to Diagnose.", "good")
            return
        self._unused = training.card
        self.models.propose(training.card.id)
        self.bar.banner.say(
            f"The new model is saved, but not in use. {training.why} To use it all the same, "
            "press 'Use this model' under Saved models.",
            "warn",
        )
        self._show_model()

    def _show_details(self, shown: bool) -> None:
        if not self.studies:
            self.bench.lanes.compiling.start(compile_kernels)
            self.studies = study_tabs(self.bench, self.options)
            for name, tab in self.studies.items():
                self.tabs.addTab(tab, name)
        for tab in self.studies.values():
            self.tabs.setTabVisible(self.tabs.indexOf(tab), shown)

    def _show_state(self) -> None:
        counts = self.bench.label_counts
        why_not = (
            "Record at least two labels first, such as healthy and one fault."
            if len(counts) < 2
            else ""
        )
        allow(self.train_button, "Training is under way." if self.bar.busy else why_not)
        stale = "The dataset has changed since this model was trained. Train again."
        is_settled = not self.bar.busy and self._unused is None
        self.stale.say(stale if self.bench.model_is_stale and is_settled else "", "warn")
        takes, labels = counted(sum(counts.values()), "take"), counted(len(counts), "label")
        self.hint.setText(why_not or f"{takes} of {labels}.")

    def _show_model(self) -> None:
        model = self._unused or self.bench.card
        if model:
            self._show_scores(model)
        else:
            self.summary.setText(self.bench.model_error or "No model yet.")
            self.advice.setText("Press Train. It needs no settings.")
            for table in (self.confusion, self.classes):
                table.show_table(Table("", [], []))
        self._show_left_out(model.evaluation.left_out if model else [])
        self._show_state()

    def _show_scores(self, model: Card) -> None:
        scores = model.evaluation
        whose = "New model, not in use:\n" if self._unused else ""
        self.summary.setText(whose + "\n".join(scores.headline()))
        lines = [" ".join(scores.details())]
        if scores.another_day:
            lines.append(scores.another_day.in_words())
        self.advice.setText("\n".join([*lines, *model.remarks, *scores.advice]))
        self.confusion.show_evaluation(scores)
        self.classes.show_table(class_table(scores))

    def _show_left_out(self, left_out: Sequence[LeftOut]) -> None:
        self.left_out.show_table(left_out_table(left_out))
        self.tabs.setTabVisible(self.tabs.indexOf(self.left_out), bool(left_out))
        if len(left_out) > _MOST_NAMED:
            note = f"{len(left_out)} takes were left out. The tab 'Left out' says which, and why."
        else:
            note = "\n".join(left_out_lines(left_out))
        self.left_out_note.say(note, "warn")

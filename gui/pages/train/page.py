"""Train: one button, then how good the model is."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabWidget

from analysis.display.tables import class_table
from analysis.learning.training import train
from analysis.methods.lookup import compile_kernels
from gui.bench import Bench
from gui.pages.page import Page
from gui.pages.train.models_tab import ModelsTab
from gui.pages.train.studies import MethodOptions, StudyTab, study_tabs
from gui.parts.basics import Banner, Foldout, Text, allow, button, card, column, row, shortcut
from gui.parts.job_bar import JobBar
from gui.parts.table_view import TableView
from gui.plots.confusion import ConfusionView


class TrainPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Train")
        self.train_button = button("Train (F7)", self._train, "big")
        shortcut(self, "F7", self.train_button.click)
        self.bar = JobBar()
        self.summary, self.advice = Text(role="lead"), Text()
        self.confusion, self.classes = ConfusionView(), TableView()
        self.confusion.when_empty = self.classes.when_empty = (
            "The scores appear here after training."
        )
        self.confusion.setMinimumHeight(160)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.confusion, "Confusion matrix")
        self.tabs.addTab(self.classes, "Each fault mode")
        self.models = ModelsTab(bench)
        self.tabs.addTab(self.models, "Saved models")
        self.stale = Banner()
        top = row(
            column(self.train_button, None), (column(self.summary, self.advice), 1), spacing=18
        )
        self.options = MethodOptions()
        self.details = Foldout(
            "Details for specialists: other methods, and the papers' studies", self.options
        )
        self.details.toggle.toggled.connect(self._show_details)
        self.studies: dict[str, StudyTab] = {}
        self.arrange(card("", top, self.stale, self.bar, self.details), (card("", self.tabs), 1))
        self.bar.busy_changed.connect(self._show_state)
        bench.dataset_changed.connect(self._show_state)
        bench.model_changed.connect(self._show_model)
        self._show_model()

    def hideEvent(self, event: QHideEvent) -> None:
        self.bar.banner.say("")

    def _train(self) -> None:
        job = self.bench.lanes.long.start(train, self.bench.workspace, self.options.options())
        self.bar.watch(
            job,
            "Starting",
            lambda _: self.bar.banner.say(
                "Trained. The new model is in use: go on to Diagnose.", "good"
            ),
        )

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
        why_not = "Record at least two fault modes first." if len(counts) < 2 else ""
        allow(self.train_button, "Training is under way." if self.bar.busy else why_not)
        stale = "The dataset has changed since this model was trained. Train again."
        self.stale.say(stale if self.bench.model_is_stale and not self.bar.busy else "", "warn")
        self.hint.setText(why_not or f"{sum(counts.values())} takes of {len(counts)} fault modes.")

    def _show_model(self) -> None:
        model = self.bench.card
        lines = (
            model.evaluation.in_words() if model else [self.bench.model_error or "No model yet."]
        )
        self.summary.setText(lines[0])
        advice = (
            [*model.remarks, *model.evaluation.advice]
            if model
            else ["Press Train. It needs no settings."]
        )
        self.advice.setText("\n".join(filter(None, [" ".join(lines[1:]), *advice])))
        if model:
            self.confusion.show_evaluation(model.evaluation)
            self.classes.show_table(class_table(model.evaluation))
        self._show_state()

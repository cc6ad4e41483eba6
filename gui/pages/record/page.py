"""Record: a guided campaign, or a quick single take."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QStackedWidget, QTabWidget

from acquisition.live.recorder import LONGEST_TAKE_S
from acquisition.workspace import fault_modes
from acquisition.workspace.campaign import Campaign, Step
from acquisition.workspace.records import Tags
from analysis.figures import Table
from gui.bench import Bench
from gui.pages.page import Page
from gui.pages.record.plan_form import PlanForm
from gui.pages.record.take_panel import TakePanel
from gui.parts.basics import (
    Text,
    button,
    card,
    column,
    fill_texts,
    form,
    number,
    panel,
    row,
    typed_choice,
)
from gui.parts.table_view import TableView


class RecordPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Record")
        self.campaign = Campaign.of(bench.workspace)
        self._step: Step | None = None
        self.take, self.plan = TakePanel(bench), PlanForm(bench)
        self.grid, self.tally = TableView(), Text(role="heading")
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.grid.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.change_button = button("Change the plan", self._change_plan)
        self.new_button = button("New campaign", self._new_campaign)
        self.train_button = button(
            "Go on to Train", lambda: bench.page_wanted.emit("Train"), "primary"
        )
        self.repeat = QCheckBox("Record each cell's takes without asking")
        self.repeat.setToolTip(
            "Good takes are kept by themselves. It stops to ask about any other."
        )
        about_grid = Text("Click a cell to record that one next.", "muted")
        buttons = row(self.train_button, self.change_button, self.new_button, None)
        self._stages = QStackedWidget()
        self._stages.addWidget(panel(column(self.plan), (0, 8)))
        self._stages.addWidget(
            panel(column(self.tally, (self.grid, 1), about_grid, self.repeat, buttons), (0, 8))
        )
        self._stages.setCurrentIndex(self.campaign is not None)

        self.label = typed_choice("Pick a fault mode or type a new one")
        self.about = Text(role="muted")
        self.seconds = number(1, LONGEST_TAKE_S, bench.preferences.take_s, "s")
        self.takes = number(1, 100, 1, "in a row")
        fields = form(("Label", self.label), ("Length", self.seconds), ("Takes", self.takes))
        single = column(fields, self.about, None)
        self.tabs = QTabWidget()
        self.tabs.addTab(self._stages, "Guided campaign")
        self.tabs.addTab(panel(single, (0, 8)), "Single take")
        self.arrange((row((card("", self.tabs), 9), (card("", self.take), 11), spacing=12), 1))

        for changed in (
            self.tabs.currentChanged,
            self.label.currentTextChanged,
            self.seconds.valueChanged,
            self.takes.valueChanged,
            self.repeat.toggled,
        ):
            changed.connect(self._offer)
        self.plan.planned.connect(self._start)
        self.grid.clicked.connect(self._pick)
        self.grid.activated.connect(self._pick)
        self.take.starting.connect(self._set_bench)
        self.take.busy_changed.connect(lambda: self.tabs.setEnabled(not self.take.busy))
        bench.dataset_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        fill_texts(self.label, fault_modes.fault_modes(self.bench.label_counts))
        self._offer()

    def _start(self, plan: Campaign) -> None:
        self.campaign = plan.model_copy(update={"id": self.campaign.id}) if self.campaign else plan
        self.campaign.save(self.bench.workspace)
        self._stages.setCurrentIndex(1)
        self._offer()
        self.take.record_button.setFocus()

    def _change_plan(self) -> None:
        self.plan.show_plan(self.campaign)
        self._stages.setCurrentIndex(0)
        self._offer()

    def _new_campaign(self) -> None:
        self._change_plan()
        self.campaign = None

    def _pick(self, cell: QModelIndex) -> None:
        if self.campaign and cell.column():
            self._step = self.campaign.grid()[cell.row()][cell.column() - 1]
            self._offer()

    def _offer(self) -> None:
        if self.tabs.currentIndex() == 1:
            self._offer_single()
        elif self.campaign and self._stages.currentIndex():
            self._offer_step(self.campaign)
        else:
            self.hint.setText("Plan the takes once; MotorBench then leads you through them.")
            self.take.offer(None, 0, "Tick what you can fit, then press Start the campaign.")

    def _offer_single(self) -> None:
        label = self.label.currentText().strip()
        self.hint.setText("The take belongs to the motor and load in the side bar.")
        self.about.setText(fault_modes.description(label))
        self.bench.preferences.take_s = self.seconds.value()
        instruction = fault_modes.instruction(label) if label else "Pick or type a fault mode."
        tags = Tags(label=label) if label else None
        self.take.offer(tags, self.seconds.value(), instruction, round(self.takes.value()))

    def _offer_step(self, plan: Campaign) -> None:
        done = plan.done(self.bench.workspace)
        if not self.take.busy:
            self._step = plan.next_step(done, self._step)

        def cell(step: Step) -> str:
            mark = "✓ " if done[step] >= plan.takes else "▶ " if step == self._step else ""
            return f"{mark}{done[step]} of {plan.takes}"

        rows = [[steps[0].title, *map(cell, steps)] for steps in plan.grid()]
        self.grid.show_table(Table("Campaign", ["Label", *plan.loads], rows))
        made = sum(min(count, plan.takes) for count in done.values())
        self.tally.setText(f"{made} of {len(done) * plan.takes} takes done")
        self.train_button.setVisible(self._step is None)
        self.hint.setText("You can stop at any time: the plan is saved with the workspace.")
        if self._step is None:
            return self.take.offer(None, 0, "The campaign is complete. Go on to Train.")
        instruction = self._step.instruction(done[self._step])
        takes = plan.takes - done[self._step] if self.repeat.isChecked() else 1
        self.take.offer(plan.tags(self._step), plan.seconds, instruction, takes)

    def _set_bench(self) -> None:
        """The take belongs to the plan's load. A simulated motor does as the instruction says."""
        if self.tabs.currentIndex() == 0 and self._step:
            self.bench.follow_instruction(*self._step)

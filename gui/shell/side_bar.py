"""The steps in order, and what is on the bench."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QMenu, QSizePolicy

from acquisition.workspace.loads import USUAL_LOADS, tidy_load
from gui import theme
from gui.bench import Bench
from gui.parts.basics import (
    Text,
    button,
    choice,
    column,
    fill_texts,
    panel,
    row,
    scrolling,
    select,
    tip,
    typed_choice,
)
from gui.parts.questions import ask_first, losses_in

WIDTH = 184
_STEP_HEIGHT = 38
_LIST_MARGIN, _WIDEST_LIST = 48, 900
_NAME_ROOM = WIDTH - 52
"""Pixels of the closed motor box that its margins and arrow leave for the name."""


class SideBar(QFrame):
    def __init__(self, bench: Bench, names: Iterable[str], menus: list[QMenu]) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setFixedWidth(WIDTH)
        self._bench, self._names = bench, list(names)
        self._visited: set[str] = set()
        self.steps = self._step_list()
        self.motor = choice(name="Motor on the bench")
        self.motor.currentIndexChanged.connect(self._choose_motor)
        self.new_motor_button = button("+ New motor", role="fold")
        self.new_motor_button.setToolTip("Ctrl+N")
        self.about_motor = Text(role="muted")
        self.about_motor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.load = typed_choice("Not stated", USUAL_LOADS)
        self.load.setAccessibleName("Load")
        self.load.currentTextChanged.connect(lambda text: bench.set_occasion(load=tidy_load(text)))
        self.operator = QLineEdit(
            bench.occasion.operator, placeholderText="Your name", maxLength=80
        )
        self.operator.textChanged.connect(lambda text: bench.set_occasion(operator=text.strip()))
        heading = row(Text("Motor", "muted"), None, self.new_motor_button)
        fields = [
            column(heading, self.motor, self.about_motor, spacing=1),
            column(Text("Load", "muted"), self.load, spacing=1),
            column(Text("Operator", "muted"), self.operator, spacing=1),
        ]
        where, folder = Text(role="muted", wrap=False), bench.workspace.folder
        where.setText(
            where.fontMetrics().elidedText(folder.name, Qt.TextElideMode.ElideMiddle, WIDTH - 40)
        )
        where.setToolTip(tip(f"Workspace: {folder}"))
        openers = [button(menu.title()) for menu in menus]
        for opener, menu in zip(openers, menus, strict=True):
            opener.setMenu(menu)
        top = column(Text("MotorBench", "title"), where, spacing=0)
        content = column(top, self.steps, None, *fields, None, *openers, spacing=6)
        self.setLayout(row(scrolling(panel(content, (10, 10), "inside"))))
        for changed in (bench.source_changed, bench.dataset_changed, bench.model_changed):
            changed.connect(self._tick_steps)
        bench.dataset_changed.connect(self._list_motors)
        bench.occasion_changed.connect(self._list_motors)
        self.steps.currentRowChanged.connect(self._tick_steps)
        self._list_motors()

    def _step_list(self) -> QListWidget:
        steps = QListWidget()
        steps.setObjectName("steps")
        steps.setAccessibleName("Steps")
        steps.setIconSize(QSize(22, 22))
        steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        steps.setFixedHeight(_STEP_HEIGHT * len(self._names) + 4)
        for number, name in enumerate(self._names, 1):
            item = QListWidgetItem(theme.icon(name.lower().replace(" ", "")), name, steps)
            item.setToolTip(f"Ctrl+{number}")
            item.setSizeHint(QSize(100, _STEP_HEIGHT))
        return steps

    def _choose_motor(self) -> None:
        name, window = self.motor.currentData(), self.window()
        choose = partial(self._bench.set_occasion, motor=name)
        losses = losses_in(window, "motor")
        ask_first(window, f"Change to '{name}'?", losses, "Change anyway", choose)
        self._list_motors()  # Until the answer comes, it shows the motor that is still in force.

    def _list_motors(self) -> None:
        occasion = self._bench.occasion
        names = list(dict.fromkeys([*self._bench.motor_names, occasion.motor]))
        self.motor.blockSignals(True)
        if names != [self.motor.itemData(place) for place in range(self.motor.count())]:
            fill_texts(self.motor, names)
            widest = max(map(self.motor.fontMetrics().horizontalAdvance, names))
            self.motor.view().setMinimumWidth(min(widest + _LIST_MARGIN, _WIDEST_LIST))
        select(self.motor, occasion.motor)
        self.motor.blockSignals(False)
        self.motor.setToolTip(tip(f"{occasion.motor}. Add or describe motors on the Set up page."))
        self._describe_motor()
        if tidy_load(self.load.currentText()) != occasion.load:
            self.load.setCurrentText(occasion.load)

    def _describe_motor(self) -> None:
        """Under the box: the whole name where the box cuts it, and the serial number."""
        name, serial = self._bench.occasion.motor, self._bench.motor.serial
        lines = []
        if self.motor.fontMetrics().horizontalAdvance(name) > _NAME_ROOM:
            lines.append(name)
        if serial:
            lines.append(f"Serial no. {serial}")
        self.about_motor.setText("\n".join(lines))
        self.about_motor.setVisible(bool(lines))

    def _tick_steps(self) -> None:
        bench, counts = self._bench, self._bench.label_counts
        self._visited.add(self._names[self.steps.currentRow()])
        done = {
            "Set up": bench.header is not None,
            "Live": bench.header is not None and "Live" in self._visited,
            "Record": len(counts) > 1,
            "Dataset": len(counts) > 1 and min(counts.values()) > 1,
            "Train": bench.card is not None and not bench.model_is_stale,
        }
        for place, name in enumerate(self._names):
            self.steps.item(place).setText(f"{name}  ✓" if done.get(name) else name)

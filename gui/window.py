"""The main window: the steps at the side, the strip on top and one page at a time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMainWindow, QStackedWidget

from acquisition.errors import BenchError
from analysis.demo import fill_demo, is_demo
from analysis.diagnosis import warm_up
from gui import theme
from gui.bench import Bench
from gui.pages.dataset.page import DatasetPage
from gui.pages.diagnose.page import DiagnosePage
from gui.pages.live import LivePage
from gui.pages.page import Page
from gui.pages.record.page import RecordPage
from gui.pages.setup.page import SetupPage
from gui.pages.train.page import TrainPage
from gui.parts.basics import Text, column, panel, row, scrolling, shortcut, tip
from gui.parts.dialogs import tell
from gui.parts.job_bar import JobBar
from gui.parts.strip import SimulatorBar, StatusStrip

PAGES: dict[str, Callable[[Bench], Page]] = {
    "Set up": SetupPage,
    "Live": LivePage,
    "Record": RecordPage,
    "Dataset": DatasetPage,
    "Train": TrainPage,
    "Diagnose": DiagnosePage,
}


class Window(QMainWindow):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench = bench
        self.setWindowTitle(f"{bench.workspace.folder.name} – MotorBench")
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self.steps = QListWidget()
        self.steps.setObjectName("steps")
        self.steps.setIconSize(QSize(22, 22))
        self.steps.setAccessibleName("Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for number, name in enumerate(PAGES, 1):
            item = QListWidgetItem(theme.icon(name.lower().replace(" ", "")), name, self.steps)
            item.setToolTip(f"Ctrl+{number}")
            self._stack.addWidget(scrolling())
            shortcut(self, f"Ctrl+{number}", partial(self.go_to, name))
        shortcut(self, "F5", lambda: self.go_to("Diagnose").diagnose_button.click())
        self.strip, self.simulator, self.bar = StatusStrip(bench), SimulatorBar(bench), JobBar()
        self._arrange()
        self.steps.currentRowChanged.connect(self._show_page)
        bench.page_wanted.connect(self.go_to)
        for changed in (bench.source_changed, bench.dataset_changed, bench.model_changed):
            changed.connect(self._tick_steps)
        self._tick_steps()
        self.resize(1280, 700)
        self.restoreGeometry(QByteArray.fromBase64(bench.preferences.geometry.encode()))
        self.steps.setCurrentRow(bench.preferences.page % len(PAGES))
        QTimer.singleShot(0, self, self._resume)

    def page(self, name: str) -> Any:
        """Pages are built when first needed, so that the window opens quickly."""
        if name not in self._pages:
            self._pages[name] = PAGES[name](self.bench)
            holder: Any = self._stack.widget(list(PAGES).index(name))
            holder.setWidget(self._pages[name])
        return self._pages[name]

    def go_to(self, name: str) -> Any:
        self.steps.setCurrentRow(list(PAGES).index(name))
        return self.page(name)

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences = self.bench.preferences
        preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        preferences.page = self.steps.currentRow()
        self.bench.close()
        with suppress(BenchError):  # Unsaved window settings are no reason to stay open.
            preferences.save()

    def _arrange(self) -> None:
        folder = self.bench.workspace.folder
        where = Text(role="muted", wrap=False)
        where.setText(
            where.fontMetrics().elidedText(folder.name, Qt.TextElideMode.ElideMiddle, 140)
        )
        where.setToolTip(tip(f"Workspace: {folder}"))
        side = panel(column(Text("MotorBench", "title"), where, (self.steps, 1)), (10, 10), "side")
        side.setFixedWidth(168)
        body = column(
            self.strip,
            self.simulator,
            panel(column(self.bar), (16, 0)),
            (self._stack, 1),
            spacing=0,
        )
        self.setCentralWidget(panel(row(side, (body, 1), spacing=0)))

    def _show_page(self, place: int) -> None:
        self.page(list(PAGES)[place])
        self._stack.setCurrentIndex(place)
        self._tick_steps()

    def _tick_steps(self) -> None:
        bench, counts = self.bench, self.bench.label_counts
        done = {
            "Set up": bench.header is not None,
            "Live": bench.header is not None and "Live" in self._pages,
            "Record": len(counts) > 1,
            "Dataset": len(counts) > 1 and min(counts.values()) > 1,
            "Train": bench.card is not None,
        }
        for place, name in enumerate(PAGES):
            self.steps.item(place).setText(f"{name}  ✓" if done.get(name) else name)

    def _resume(self) -> None:
        bench = self.bench
        notices = [bench.preferences.notice, *bench.workspace.notices]
        bench.preferences.notice = ""
        if any(notices):
            tell(self, "\n\n".join(filter(None, notices)))
        if bench.preferences.connected:
            self.page("Set up").source.connect_source()
        if is_demo(bench.workspace) and not bench.card:
            job = bench.lanes.long.start(fill_demo, bench.workspace)
            self.bar.watch(job, "Preparing the demo", lambda _: self._demo_ready())
        bench.model_changed.connect(self._warm_up)
        self._warm_up()

    def _demo_ready(self) -> None:
        self.bench.reload_dataset()
        self.bench.reload_model()

    def _warm_up(self) -> None:
        self.bench.lanes.verdicts.start(warm_up, self.bench.workspace)

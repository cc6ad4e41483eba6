"""The main window: the steps at the side, the strip on top and one page at a time."""

from contextlib import suppress
from functools import partial
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QByteArray, QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from acquisition.system.errors import BenchError
from acquisition.system.jobs.worker import call_named, preload
from acquisition.workspace.demo import is_demo
from gui import theme
from gui.bench import Bench
from gui.pages.page import Page
from gui.panels.kinds import KindQuestion
from gui.parts.basics import column, panel, row, scrolling, shortcut
from gui.parts.dialogs import dropped_paths, show_file, tell
from gui.parts.job_bar import JobBar
from gui.parts.questions import ask_first, losses_in
from gui.shell.alarm import AlarmBar, WarningBar
from gui.shell.help import HelpMenu
from gui.shell.side_bar import SideBar
from gui.shell.strip import SimulatorBar, StatusStrip
from gui.shell.theme_menu import ThemeMenu
from gui.shell.upkeep import Upkeep

PAGES = {
    "Set up": "gui.pages.setup.page:SetupPage",
    "Live": "gui.pages.live:LivePage",
    "Record": "gui.pages.record.page:RecordPage",
    "Dataset": "gui.pages.dataset.page:DatasetPage",
    "Train": "gui.pages.train.page:TrainPage",
    "Diagnose": "gui.pages.diagnose.page:DiagnosePage",
    "History": "gui.pages.history:HistoryPage",
}
"""By name, because importing them and pyqtgraph would double the wait for the window."""
_WARM_UP = "analysis.display.warming:warm_up"
_BETWEEN_PAGES_MS = 150
"""Our choice: time to answer the user between the building of two pages."""
_TITLE_BAR = QSize(0, 32)
"""Our choice: room for the system's frame, whose size is unknown until the window shows."""


class Window(QMainWindow):
    ready = Signal()
    """Every page is built."""

    def __init__(self, bench: Bench, menu: QMenu | None = None) -> None:
        super().__init__()
        self.bench = bench
        if not bench.preferences.passing:  # The demo keeps the theme in force.
            theme.choose(bench.preferences.theme)
        self.setWindowTitle(f"{bench.workspace.folder.name} – MotorBench")
        self.setAcceptDrops(True)
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        for number, name in enumerate(PAGES, 1):
            self._stack.addWidget(scrolling())
            shortcut(self, f"Ctrl+{number}", partial(self.go_to, name))
        shortcut(self, "F5", lambda: self.go_to("Diagnose").diagnose_button.click())
        self.menu = menu or QMenu("&Workspace")
        self.upkeep = Upkeep(bench)
        self.menu.addSeparator()
        self.menu.addAction("View a file…", self._view_file)
        self.menu.addAction("Check this workspace", self.upkeep.check)
        self.menu.addAction("Back up…", self.upkeep.ask_backup)
        self.menu.addAction("Merge another workspace…", self.upkeep.choose_other)
        self.menu.addAction("Show its folder", lambda: show_file(bench.workspace.folder))
        self.themes = ThemeMenu(self, bench.preferences)
        self.menu.addSeparator()
        self.menu.addMenu(self.themes)
        self.help = HelpMenu(self, bench)
        self.side = SideBar(bench, PAGES, [self.menu, self.help])
        self.steps = self.side.steps
        self.side.new_motor_button.clicked.connect(lambda: self.go_to("Set up").motor.ask_to_add())
        shortcut(self, "Ctrl+N", self.side.new_motor_button.click)
        self.strip, self.simulator = StatusStrip(bench), SimulatorBar(bench)
        self.alarm, self.bar = AlarmBar(bench), JobBar(passing=True)
        self.warning, self.question = WarningBar(bench), KindQuestion(bench)
        bars = (self.alarm, self.warning, self.simulator, self.question)
        above = (self.strip, *bars, panel(column(self.bar, self.upkeep, spacing=0), (16, 0)))
        self.setCentralWidget(
            panel(row(self.side, (column(*above, (self._stack, 1), spacing=0), 1), spacing=0))
        )
        bench.page_wanted.connect(self.go_to)
        self.resize((self.screen().availableSize() - _TITLE_BAR).boundedTo(QSize(1366, 760)))
        self.restoreGeometry(QByteArray.fromBase64(bench.preferences.geometry.encode()))
        self.steps.setCurrentRow(bench.preferences.page % len(PAGES))
        self.steps.currentRowChanged.connect(self._show_page)
        self._start_up = [self._resume, lambda: self._show_page(self.steps.currentRow())]

    def page(self, name: str) -> Any:
        """Pages are built when first needed, so that the window opens quickly."""
        if name not in self._pages:
            self._pages[name] = resolve_name(PAGES[name])(self.bench)
            holder: Any = self._stack.widget(list(PAGES).index(name))
            holder.setWidget(self._pages[name])
        return self._pages[name]

    def go_to(self, name: str) -> Any:
        self.steps.setCurrentRow(list(PAGES).index(name))
        self._show_page(self.steps.currentRow())
        return self.page(name)

    def remember(self) -> None:
        preferences = self.bench.preferences
        preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        preferences.page = self.steps.currentRow()
        with suppress(BenchError):  # Unsaved window settings are no reason to stay open.
            preferences.save()

    def losses(self) -> list[str]:
        """What closing it now would cost."""
        return [loss for loss in (self.bench.take.at_stake(), *losses_in(self)) if loss]

    def hand_over(self) -> None:
        """Another workspace takes over, and with it the right to save the settings."""
        self.remember()
        self.bench.preferences.passing = True

    def paintEvent(self, event: QPaintEvent) -> None:
        """First the frame is painted, then the page, and only then does other work start."""
        super().paintEvent(event)
        if self._start_up:
            QTimer.singleShot(0, self, self._start_up.pop())
            QTimer.singleShot(0, self, self.update)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        """Files dropped on the Diagnose page are diagnosed; anywhere else they are imported."""
        paths = dropped_paths(event.mimeData())
        if self.page("Diagnose").isVisible():
            self.page("Diagnose").ask_files(paths)
        else:
            self.go_to("Dataset").transfer.ask_import(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Only a person is asked: neither `close()` nor the end of the system's session waits."""
        app: Any = QGuiApplication.instance()
        if event.spontaneous() and not app.isSavingSession() and (losses := self.losses()):
            event.ignore()
            ask_first(self, "Close MotorBench?", losses, "Close anyway", self.close)
            return
        self.bench.close()
        self.remember()

    def _view_file(self) -> None:
        from gui.panels.file_dialog import ask_file_to_view

        ask_file_to_view(self, self.bench)

    def _show_page(self, place: int) -> None:
        self.page(list(PAGES)[place])
        self._stack.setCurrentIndex(place)
        self.upkeep.banner.say("")

    def _resume(self) -> None:
        bench = self.bench
        if not self.isVisible():
            return
        notices = [bench.preferences.notice, *bench.workspace.notices]
        if any(notices):
            tell(self, "\n\n".join(filter(None, notices)))
        if bench.preferences.connected:
            self.page("Set up").source.connect_source()
        if is_demo(bench.workspace) and not bench.card:
            self._fill_demo()
        bench.model_changed.connect(self._warm_up)
        self._warm_up()
        bench.lanes.views.start(
            preload, "analysis.display.import_preview", "analysis.verdicts.trends", "nptdms"
        )
        self._build_a_page()

    def _build_a_page(self, name: str = "") -> None:
        """One at a time while the window is young, so that no later click has to wait for one."""
        if name:
            self.page(name)
        if waiting := [other for other in PAGES if other not in self._pages]:
            QTimer.singleShot(_BETWEEN_PAGES_MS, self, partial(self._build_a_page, waiting[0]))
        else:
            self.ready.emit()

    def _fill_demo(self) -> None:
        from analysis.demo import fill_demo

        job = self.bench.lanes.long.start(fill_demo, self.bench.workspace)
        self.bar.watch(job, "Preparing the demo", lambda _: None)

    def _warm_up(self) -> None:
        self.bench.lanes.verdicts.start(call_named, _WARM_UP, self.bench.workspace)

"""Starting the application, and moving from one workspace to another."""

import gc
import sys
from functools import partial
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QWidget

from acquisition.system.errors import BenchError
from acquisition.system.log import log_unexpected
from acquisition.workspace.demo import TAKE_S, mark_as_demo
from acquisition.workspace.folder import Workspace
from gui import theme
from gui.bench import Bench
from gui.collecting import Collector
from gui.jobs import Lanes
from gui.messages import message_of
from gui.parts.dialogs import FormDialog, folder_to_use, tell
from gui.parts.questions import Action, Question, ask_first
from gui.preferences import Preferences
from gui.shell.new_folder import ask_new_folder
from gui.shell.restoring import ask_restore
from gui.shell.welcome import Welcome
from gui.window import PAGES, Window


class Desk:
    """Holds the one window that is open: the welcome, or that of a workspace."""

    def __init__(self, lanes: Lanes) -> None:
        self._lanes = lanes
        self.window: Any = None

    def start(self) -> None:
        preferences, trouble = Preferences.load(), ""
        if preferences.workspace:
            try:
                return self._show_bench(Workspace(Path(preferences.workspace)), preferences)
            except BenchError as error:
                trouble = f"The last workspace did not open. {error}"
        self._show(Welcome(self.open_demo, self.ask_new, self.ask_existing, self.ask_restore))
        self.window.banner.say(trouble or preferences.notice, "warn")

    def open_demo(self, folder: Path | None = None) -> None:
        workspace = Workspace(folder or user_data_path("MotorBench", False) / "Demo", create=True)
        mark_as_demo(workspace)
        page = list(PAGES).index("Diagnose")
        preferences = Preferences(
            source="simulator", connected=True, page=page, take_s=TAKE_S, passing=True
        )
        self._show_bench(workspace, preferences)

    def ask_existing(self) -> None:
        if folder := folder_to_use(self.window, "Open a workspace"):
            self.open(folder)

    def ask_new(self) -> None:
        dialog = FormDialog(self.window, "New workspace", "Create")
        about = "Choose a new or empty folder. Back it up as you would any lab record."
        ask_new_folder(dialog, about, "MotorBench", partial(self.open, create=True))

    def ask_restore(self) -> None:
        if isinstance(self.window, Window):
            ask_restore(self.window.upkeep, self._lanes.long, self._offer_restored)
        else:
            ask_restore(self.window.bar, self._lanes.long, self.open)

    def open(self, folder: Path, *, create: bool = False) -> None:
        workspace = Workspace(folder, create=create)
        if isinstance(self.window, Window):
            self.window.hand_over()
        preferences = Preferences.load()
        preferences.workspace = str(workspace.folder)
        preferences.page = 0 if create else preferences.page
        self._show_bench(workspace, preferences)
        self.window.remember()

    def close(self) -> None:
        if self.window:
            self.window.close()

    def _offer_restored(self, folder: Path) -> None:
        lines = [f"The backup is restored to {folder}."]
        answers = {"Open it": partial(self._leave_for, partial(self.open, folder))}
        Question(self.window, "Open the restored workspace?", lines, answers, "Open it").open()

    def _leave_for(self, other: Action) -> None:
        ask_first(self.window, "Leave this workspace?", self.window.losses(), "Leave anyway", other)

    def _show_bench(self, workspace: Workspace, preferences: Preferences) -> None:
        menu = QMenu("&Workspace")
        menu.addAction("New workspace…", partial(self._leave_for, self.ask_new))
        menu.addAction("Open a workspace…", partial(self._leave_for, self.ask_existing))
        menu.addAction("Open the demo", partial(self._leave_for, self.open_demo))
        menu.addAction("Restore a backup…", self.ask_restore)
        first = not isinstance(self.window, Window)
        self._show(Window(Bench(workspace, preferences, self._lanes), menu))
        if first:  # Or each full collection would walk all that was imported, and stall a frame.
            self.window.ready.connect(gc.freeze)

    def _show(self, window: QWidget) -> None:
        # The new window comes first, or Qt would quit. It takes the device once the old is shut.
        old, self.window = self.window, window
        window.show()
        if old:
            old.close()
            old.deleteLater()


def run_window(folder: Path | None = None, *, demo: bool = False) -> int:
    app = QApplication(["motorbench"])
    theme.follow_system(app)
    app.setWindowIcon(theme.icon("live"))
    sys.excepthook = show_error
    lanes, collector = Lanes(), Collector()
    collector.take_over()
    try:
        desk = Desk(lanes)
        app.aboutToQuit.connect(desk.close)  # A session that ends closes no window by itself.
        if demo:
            desk.open_demo(folder)
        else:
            desk.start()
        return app.exec()
    finally:
        lanes.close()
        collector.hand_back()
        sys.excepthook = sys.__excepthook__


def show_error(kind: Any, error: BaseException, trace: Any) -> None:
    """Whatever a button's action or a job raises ends here."""
    text = message_of(error) if isinstance(error, BenchError) else log_unexpected(error)
    # A fault in a timer comes again and again; one dialog is enough.
    if not any(
        isinstance(w, QMessageBox) and w.isVisible() for w in QApplication.topLevelWidgets()
    ):
        windows = [w for w in QApplication.topLevelWidgets() if w.isVisible() and not w.parent()]
        tell(QApplication.activeWindow() or next(iter(windows), None), text)

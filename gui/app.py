"""Starting the application."""

import sys
from pathlib import Path
from typing import Any

from platformdirs import user_data_path, user_documents_path
from PySide6.QtWidgets import QApplication

from acquisition.errors import BenchError
from acquisition.workspace.folder import Workspace
from analysis.demo import mark_as_demo
from gui import theme
from gui.bench import Bench
from gui.jobs import Lanes
from gui.parts.dialogs import tell
from gui.preferences import Preferences
from gui.window import PAGES, Window


def demo_bench(folder: Path | None, lanes: Lanes) -> Bench:
    workspace = Workspace(folder or user_data_path("MotorBench", False) / "Demo", create=True)
    mark_as_demo(workspace)
    page = list(PAGES).index("Diagnose")
    return Bench(
        workspace,
        Preferences(source="simulator", connected=True, page=page, take_s=6, passing=True),
        lanes,
    )


def run_window(folder: Path | None = None, *, demo: bool = False) -> int:
    app = QApplication(["motorbench"])
    theme.follow_system(app)
    app.setWindowIcon(theme.icon("live"))
    sys.excepthook = _show_error
    lanes = Lanes()
    try:
        if demo:
            bench = demo_bench(folder, lanes)
        else:
            preferences = Preferences.load()
            folder = Path(preferences.workspace or user_documents_path() / "MotorBench")
            bench = Bench(Workspace(folder, create=True), preferences, lanes)
        window = Window(bench)
        window.show()
        return app.exec()
    finally:
        lanes.close()
        sys.excepthook = sys.__excepthook__


def _show_error(kind: Any, error: BaseException, trace: Any) -> None:
    if not isinstance(error, BenchError):
        sys.__excepthook__(kind, error, trace)
    tell(QApplication.activeWindow(), str(error))

"""Start-up beside a bare PySide6 and pyqtgraph window, and the first Diagnose beside later ones."""

import os
import statistics
import sys

from acquisition.workspace.folder import Workspace
from analysis.demo import fill_demo
from tests.benchmarks.measuring import (
    application,
    command,
    compile_sources,
    scratch,
    seconds,
    show,
    side_by_side,
    spin,
    timed_process,
    window_on,
)

# Both leave at their window's first paint.
UNTIL_PAINTED = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

class Leave(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False

def show(window, real=QWidget.show):
    if window.isWindow():
        window.installEventFilter(Leave(window))
    real(window)

QWidget.show = show
"""
BARE = """
import pyqtgraph as pg
app = pg.mkQApp()
window = pg.PlotWidget()
window.plot([1, 3, 2])
window.show()
window.viewport().installEventFilter(Leave(window))
app.exec()
"""
OURS = "import main; main.run()"
WITH_PAGE = """
QWidget.show = show.__defaults__[0]
from PySide6.QtWidgets import QScrollArea

def set_widget(holder, page, real=QScrollArea.setWidget):
    if page.objectName() == "page":
        page.installEventFilter(Leave(page))
    real(holder, page)

QScrollArea.setWidget = set_widget
import main; main.run()
"""


def run():
    compile_sources()
    application()
    with scratch() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = str(folder)
        from acquisition.workspace.demo import mark_as_demo
        from gui.preferences import Preferences

        mark_as_demo(workspace := Workspace(folder / "bench", create=True))
        fill_demo(workspace)

        def window(code, *arguments, **preferences):
            def start():
                Preferences(**preferences).save()
                timed_process([sys.executable, "-c", UNTIL_PAINTED + code, *arguments])

            return start

        starts = {
            "Bare window": window(BARE),
            "Welcome": window(OURS),
            "Last workspace": window(
                OURS, workspace=str(workspace.folder), source="simulator", connected=True
            ),
            "The same, with its Set up page filled in": window(
                WITH_PAGE, workspace=str(workspace.folder), source="simulator"
            ),
            "The same, on the NI form": window(WITH_PAGE, workspace=str(workspace.folder)),
            "demo": window(OURS, "demo", workspace.folder),
            "--help": lambda: command("--help"),
        }
        times = side_by_side(*starts.values(), repeats=7)
        rows = [
            [name, f"{own:.2f}", f"{own / times[0]:.2f}"]
            for name, own in zip(starts, times, strict=True)
        ]
        show("Start-up, until painted", ["", "Seconds", "Times the bare window"], rows)

        with window_on(workspace, source="simulator", connected=True, page=5) as opened:
            spin(10)
            page, times = opened.page("Diagnose"), []
            for _ in range(6):
                times.append(
                    seconds(lambda: (page.diagnose_button.click(), spin(lambda: page.verdict)))
                )
                spin(0.5)
        row = [f"{1000 * times[0]:.0f}", f"{1000 * statistics.median(times[1:]):.0f}"]
        show(
            "Diagnose, from the click to the verdict (ms)",
            ["First, 10 s after start", "Later"],
            [row],
        )

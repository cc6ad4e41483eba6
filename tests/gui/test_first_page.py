"""The first page does not wait for what only later pages and the workers need."""

import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt

from acquisition.sources.daq import DaqSettings
from acquisition.system.jobs.worker import call_named
from gui import window
from gui.theme import PHASE_COLOURS
from tests.support.daq_stand_in import MODULE
from tests.support.driving import pixels_of

LATER = {
    "acquisition.files.reading",
    "acquisition.transfer.importing",
    "analysis.learning.fitting",
    "analysis.physics.observation",
    "analysis.verdicts",
    "gui.panels.viewer",
    "nidaqmx",
    "pyqtgraph",
    "scipy",
}


UNTIL_THE_PAGE_IS_BUILT = """
import builtins, os, sys
import main
from gui.imports import load_qt_without_import_hook
load_qt_without_import_hook()
from pathlib import Path
from PySide6.QtWidgets import QApplication
from gui.app import Bench, Lanes, Preferences, Window, Workspace
app = QApplication([])
window = Window(Bench(Workspace(Path(sys.argv[1]), create=True), Preferences(), Lanes()))
window.page("Set up")
print(builtins.__import__.__name__, *sys.modules, flush=True)
os._exit(0)
"""


def test_set_up_is_built_without_plots_readers_training_or_verdicts(tmp_path):
    importer, *modules = subprocess.check_output(
        [sys.executable, "-c", UNTIL_THE_PAGE_IS_BUILT, tmp_path / "bench"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        text=True,
    ).split()
    assert not LATER & set(modules)
    assert importer != "__feature_import__"


def test_set_up_draws_the_currents_only_while_a_source_is_connected(open_window, demo):
    user = open_window(demo, source="simulator")
    page = user.go("Set up")
    assert list(page.source.forms) == ["simulator"]
    user.click(page.source.connect_button)
    user.wait(lambda: page.trace and pixels_of(page.trace, PHASE_COLOURS["B"]) > 200)
    user.click(page.source.disconnect_button)
    assert not page.trace.isVisible()


def test_the_job_that_warms_the_worker_up_judges_with_the_model_and_keeps_nothing(demo):
    [pipeline] = demo.folder.glob("models/*/pipeline.npz")
    pipeline.unlink()
    call_named(window._WARM_UP, demo)
    assert pipeline.exists()
    assert not demo.recordings("evidence")


def test_tab_reaches_the_wiring_between_search_and_connect(open_window, workspace, daq):
    user = open_window(workspace, daq=DaqSettings(device=MODULE, remote=daq.address))
    source = user.go("Set up").source
    form = source.forms["ni"]
    user.wait(lambda: form.device.count() and form.wiring.isVisible())
    source.kinds["ni"].setFocus()
    reached = []
    while source.connect_button not in reached:
        user.press(Qt.Key.Key_Tab)
        assert user.window.focusWidget() not in reached
        reached.append(user.window.focusWidget())
    a, c = form.wiring.rows["A"], form.wiring.rows["C"]
    wanted = [form.search_button, a.channel, a.ratio, c.ratio, form.more.toggle]
    assert [one for one in reached if one in wanted] == wanted

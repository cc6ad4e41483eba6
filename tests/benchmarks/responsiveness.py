"""The window with 40 and with 4,000 recordings: how long each action holds its thread."""

import statistics
import time
from itertools import pairwise

from acquisition.sources.simulator import Simulation
from acquisition.workspace.folder import Workspace
from tests.benchmarks.measuring import (
    application,
    fill_simulated,
    scratch,
    seconds,
    show,
    spin,
    window_on,
)

FRAME_MS = 1000 / 30


def longest_stall_ms(action, until):
    """The longest time in which a 2 ms timer could not fire, from the action until it is over."""
    from PySide6.QtCore import Qt, QTimer

    beats, timer = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    action()
    spin(until)
    spin(0.3)
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def painted_ms(window, action, before):
    times = []
    for _ in range(9):
        before()
        spin(0.15)
        times.append(seconds(lambda: (action(), window.repaint())))
    return 1000 * statistics.median(times)


def measure(window):
    from gui.window import PAGES

    spin(6)
    dataset, train, diagnose = (window.page(name) for name in ("Dataset", "Train", "Diagnose"))
    times = {
        "Open Dataset": painted_ms(
            window, lambda: window.go_to("Dataset"), lambda: window.go_to("Train")
        ),
        "Filter": painted_ms(window, lambda: dataset.filter.setText("a"), dataset.filter.clear),
    }

    def idle():
        return not dataset.bar.busy

    def on(name, button):
        return lambda: (window.go_to(name), button.click())

    actions = {
        "Sort": (
            lambda: dataset.table.horizontalHeader().setSortIndicator(
                0, dataset.table.horizontalHeader().sortIndicatorOrder()
            ),
            0.2,
        ),
        "Select all": (dataset.table.selectAll, 0.2),
        "Exclude all": (dataset.exclude_button.click, idle),
        "Undo": (dataset.undo_button.click, idle),
        "Train": (on("Train", train.train_button), lambda: not train.bar.busy),
        "Saved models": (lambda: train.tabs.setCurrentWidget(train.models), 0.2),
        "Details": (train.details.toggle.click, 0.5),
        "Diagnose": (on("Diagnose", diagnose.diagnose_button), lambda: diagnose.verdict),
        "Confirm": (diagnose.view.correct_button.click, 0.2),
        "Monitor": (diagnose.monitor_button.click, 3),
        **{f"Go to {name}": (lambda name=name: window.go_to(name), 0.7) for name in PAGES},
    }
    return times, {name: longest_stall_ms(*own) for name, own in actions.items()}


def run():
    application()
    results = []
    for count in (40, 4000):
        with scratch() as folder:
            fill_simulated(workspace := Workspace(folder, create=True), count, 3)
            with window_on(
                workspace, source="simulator", connected=True, simulation=Simulation()
            ) as window:
                results.append(measure(window))
    (few, few_stalls), (many, many_stalls) = results
    rows = [
        [name, f"{few[name]:.1f}", f"{many[name]:.1f}", f"{many[name] / few[name]:.1f}"]
        for name in few
    ]
    show(
        "The Dataset page, until painted (ms)", ["Action", "40 recordings", "4,000", "Ratio"], rows
    )
    rows = [[name, f"{few_stalls[name]:.0f}", f"{many_stalls[name]:.0f}"] for name in few_stalls]
    show(
        f"Longest stall (ms; three frames are {3 * FRAME_MS:.0f})",
        ["Action", "40 recordings", "4,000"],
        rows,
    )

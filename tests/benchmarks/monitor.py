"""Monitor mode on the simulator: how soon it alarms, and that it does not without cause."""

from acquisition.sources.simulator import FAULTS
from acquisition.workspace.folder import Workspace
from analysis.demo import fill_demo
from analysis.verdicts.monitor import Monitor
from tests.benchmarks.measuring import scratch, show
from tests.support.hand_fed import LENGTH_S, HandFed, watch


def run():
    rows = []
    with scratch() as folder:
        fill_demo(workspace := Workspace(folder, create=True))
        for fault in FAULTS:
            stream = HandFed()
            monitor = Monitor(stream, stream.ring, LENGTH_S)
            watch(monitor, workspace, 20)
            stream.feed(0, fault=fault)
            began_s = monitor.now_s
            alarmed = watch(monitor, workspace, 3600)
            lengths = (monitor.now_s - began_s) / LENGTH_S
            rows.append(
                [fault, f"after {lengths:.1f} analysis lengths" if alarmed else "none in an hour"]
            )
    show("Monitor mode", ["Switched to", "Alarm"], rows)

"""Regenerates the manual's pictures from the real window: python -m tests.support.pictures

Give a folder and `dark` or `empty` to look over the other states of each page instead.
"""

import sys
from dataclasses import replace
from pathlib import Path

from acquisition.signals.provenance import Provenance
from acquisition.sources.daq import DaqSettings
from acquisition.sources.inputs import VoltageInput
from acquisition.sources.simulator import Simulation
from acquisition.workspace.campaign import Campaign
from acquisition.workspace.folder import Workspace
from acquisition.workspace.motors import save_motor
from acquisition.workspace.records import Motor, Occasion
from analysis.demo import fill_demo
from analysis.display.evidence import charts_for
from analysis.verdicts.judging import Judge
from gui import theme
from gui.pages.diagnose.rolled_leads import RolledLeadsDialog
from gui.window import PAGES
from tests.benchmarks.measuring import application, scratch, spin, window_on
from tests.support.daq_stand_in import MAINS, MODULE, DaqStandIn, mains
from tests.support.machine import SIZES, run


def save(widget, path):
    """Without the keyboard's focus ring, which would pass for a choice."""
    if focused := widget.focusWidget():
        focused.clearFocus()
    widget.grab().save(str(path))


def diagnose(window, fault):
    window.bench.simulate(fault=fault)
    page = window.go_to("Diagnose")
    page.diagnose_button.click()
    spin(lambda: page.verdict)
    return page


def fill(window):
    """A morning's work: a few takes, a broken bar found, and the repair checked."""
    spin(lambda: window.bench.header)
    take = window.go_to("Record").take
    for count in range(5):
        take.record_button.click()
        spin(lambda: take.session.take and not take.bar.busy)
        if count < 4:
            take.keep_button.click()
    take.keep_button.click()
    window.go_to("Train").train_button.click()
    spin(lambda: not window.page("Train").bar.busy)
    window.bench.simulate(load=0.5)
    for fault, severity in (
        ("healthy", 0),
        ("broken-bar", 0.15),
        ("broken-bar", 0.4),
        ("healthy", 0),
        ("broken-bar", 0.7),
    ):
        window.bench.simulate(severity=severity)
        diagnose(window, fault)


def on_the_stand_in(workspace, out):
    """Two voltage leads are swapped. Then the second step of the rolled-leads test."""
    daq = DaqStandIn()
    daq.add_modules()
    daq.speed = 4
    daq.signals[MAINS] = lambda channel, time_s: mains((0, 2, 1)[channel], time_s)
    voltages = [
        VoltageInput(phase=phase, channel=f"{MAINS}/ai{at}") for at, phase in enumerate("ABC")
    ]
    settings = DaqSettings(device=MODULE, voltages=voltages, remote=daq.address)
    try:
        with window_on(workspace, daq=settings, connected=True) as window:
            window.resize(1366, 760)
            spin(
                lambda: (
                    window.bench.check and window.page("Set up").source.forms["ni"].device.count()
                )
            )
            spin(2)
            save(window, out / "set-up-voltages.png")
            dialog = RolledLeadsDialog(window, window.bench, print)
            dialog.measure_button.click()
            spin(dialog.moved.isVisible)
            dialog.bar.banner.say("")
            spin(0.5)
            save(dialog, out / "rolled-leads.png")
    finally:
        daq.stop()


def a_start(workspace, out):
    """One broken bar, with no load, on the two-axis model."""
    made = run(SIZES["7.5 kW"]._replace(inertia=0.6), 0, 3, on_s=0.3, bars=1).measurement
    signal = replace(made.currents(), provenance=Provenance.of_origin("simulated"))
    case = Judge(workspace, charts_for).signal(signal, Occasion(physics_only=True))
    with window_on(workspace) as window:
        window.resize(1366, 800)
        window.go_to("Diagnose").view.show_cases([case])
        spin(0.5)
        save(window, out / "start.png")


def main(out, moods):
    theme.apply(application(), "dark" in moods)
    full = "empty" not in moods
    with scratch() as folder:
        workspace = Workspace(folder / "Bench 1", create=True)
        if full:
            fill_demo(workspace)
            save_motor(
                workspace,
                Motor(name="Pump 7", rated_rpm=1721, rated_hz=60, rated_kw=1.1, bearings="6205"),
            )
            modes = ["healthy", "bearing damage", "broken bar", "stator short", "misalignment"]
            Campaign(modes=modes, loads=["50%", "100%"], takes=2, seconds=6).save(workspace)
        bench = {
            "source": "simulator",
            "connected": True,
            "motors": {str(workspace.folder): "Pump 7"},
        }
        with window_on(
            workspace, simulation=Simulation(speed=8, seed=1), **bench if full else {}
        ) as window:
            if full:
                fill(window)
            for name in PAGES:
                window.go_to(name)
                spin(2 if name in ("Set up", "Live", "Dataset", "History") else 0.5)
                save(window, out / f"{name.lower().replace(' ', '-')}.png")
        if full:
            on_the_stand_in(workspace, out)
            a_start(workspace, out)


if __name__ == "__main__":
    default = Path(__file__).parents[2] / "docs" / "pictures"
    main(Path(sys.argv[1]) if sys.argv[1:] else default, sys.argv[2:])

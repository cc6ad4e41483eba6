"""The checks alone, with no model and no nameplate, on every measured take."""

import csv
from collections import Counter, defaultdict

import resources
from acquisition.files.options import ReadOptions
from acquisition.files.reading import read_signal
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Occasion
from analysis.verdicts.diagnosis import diagnose
from tests.benchmarks.measuring import DATA, scratch, show
from tests.support.signals import read_row

OUTCOMES = ("fault", "watch", "not-checked", "pass")
VERDICTS = ("fault", "watch", "inconclusive", "pass")
TACHOMETER_SLIP = {"ccs0": 4.01, "ccs40": 0.55, "ccs80": 2.21, "ccs120": 4.46, "ccs160": 0.61}


def takes(name):
    with (DATA / name / "manifest.csv").open() as manifest:
        return [(row, read_row(DATA / name, row)) for row in csv.DictReader(manifest)]


def rotor_rows(workspace, name, occasion, title=None):
    counts = defaultdict(Counter)
    for row, signal in takes(name):
        rotor = "broken" if "broken" in row["label"] else "sound"
        load = ", no load" if row.get("load") == "0%" or name.startswith("stator") else ""
        check = diagnose(workspace, signal, occasion).check("broken-bar")
        counts[rotor + load][check.outcome] += 1
    return [[title or name, key, *(counts[key][one] for one in OUTCOMES)] for key in sorted(counts)]


def bearing_rows(workspace):
    """The rigs' bearings are not known, so each take is tried with every size in the catalogue."""
    rows = []
    for name in ("four-motors", "broken-bar", "voltage-and-speed"):
        sound = [signal for row, signal in takes(name) if "bearing" not in row["label"]]
        counts = Counter(
            diagnose(workspace, signal, Occasion(poles=4, bearings=number)).check("bearing").outcome
            for number in resources.catalogue("bearings")
            for signal in sound
        )
        rows.append([name, *(counts[one] for one in OUTCOMES[:3])])
    return rows


def start_rows(workspace):
    rows = []
    for name in ("healthy", "one-bar", "two-bars"):
        signal = read_signal(DATA / "starts" / f"{name}.csv", ReadOptions(5000))
        check = diagnose(workspace, signal).check("broken-bar")
        rows.append([name, check.outcome, f"{check.value:.0f}"])
    return rows


def verdict_rows(workspace):
    """The whole verdict, which is what a certificate shows."""
    counts = defaultdict(Counter)
    for name in ("four-motors", "broken-bar", "voltage-and-speed", "nine-faults", "stator-short"):
        for row, signal in takes(name):
            label = "healthy" if row["label"] == "healthy" else "faulty"
            if name == "four-motors":
                label = row["label"]
            counts[name, label][diagnose(workspace, signal).outcome] += 1
    return [[*key, *(counts[key][one] for one in VERDICTS)] for key in counts]


def run():
    if not DATA.is_dir():
        return print("Skipped: physics needs the measured data in ../shared/data.")
    with scratch() as folder:
        workspace = Workspace(folder, create=True)
        rows = rotor_rows(workspace, "four-motors", Occasion())
        rows += rotor_rows(workspace, "four-motors", Occasion(rpm=1390), "the same, --rpm 1390")
        for name in ("broken-bar", "voltage-and-speed", "nine-faults", "stator-short-raw"):
            rows += rotor_rows(workspace, name, Occasion())
        show("The rotor check", ["Set", "Rotor", *OUTCOMES], rows)
        show("The whole verdict", ["Set", "Motor", *VERDICTS], verdict_rows(workspace))
        show("Measured starts", ["Start", "Rotor check", "Line (dB)"], start_rows(workspace))
        rows = []
        for row, signal in takes("voltage-and-speed"):
            slip = diagnose(workspace, signal.currents()).readings.slip
            name = row["file"].removesuffix(".csv")
            rows.append([name, TACHOMETER_SLIP[name], f"{100 * slip:.2f}"])
        show("Slip (%)", ["File", "Tachometer", "From the currents"], rows)
        show("The bearing check, sound bearings", ["Set", *OUTCOMES[:3]], bearing_rows(workspace))

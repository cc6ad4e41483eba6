"""Importing CSV files beside pandas and npTDMS, each in a new process, and a long take's memory."""

import os
import shutil
import sys
from functools import partial

import numpy as np
import polars as pl
from nptdms import ChannelObject, TdmsWriter

from tests.benchmarks.measuring import (
    command,
    compile_sources,
    scratch,
    show,
    simulated_takes,
    timed_process,
)
from tests.support.signals import motor

PEER = """
import sys, pathlib, pandas, nptdms
source, target = map(pathlib.Path, sys.argv[1:])
target.mkdir()
for number, path in enumerate(sorted(source.rglob("*.csv"))):
    table = pandas.read_csv(path)
    with nptdms.TdmsWriter(target / f"{number}.tdms") as writer:
        writer.write_segment([nptdms.ChannelObject("g", x, table[x].to_numpy()) for x in table])
"""
COPY = """
import os, pathlib, shutil, sys
source, target = map(pathlib.Path, sys.argv[1:])
target.mkdir()
with open(shutil.copy(source, target), "rb+") as copy:
    os.fsync(copy.fileno())
"""


def write(path, signal):
    path.parent.mkdir(parents=True, exist_ok=True)
    pl.DataFrame(signal.samples.T, ["Ia", "Ib", "Ic"]).write_csv(path, float_precision=6)


def run():
    compile_sources()
    beside_pandas()
    long_recordings()


def _flush():
    """Or a run pays for putting on the disk what was written before it."""
    getattr(os, "sync", int)()


def write_long(folder, minutes):
    """At 25 kHz: a TDMS file written every 10 s, and a CSV file with a time column."""
    folder.mkdir()
    piece = motor(seconds=10, rate_hz=25_000)
    rows, timing = dict(zip(["Ia", "Ib", "Ic"], piece.samples, strict=True)), {"wf_increment": 4e-5}
    with TdmsWriter(folder / "a.tdms") as tdms, (folder / "a.csv").open("wb") as csv:
        for number in range(6 * minutes):
            tdms.write_segment([ChannelObject("g", *row, timing) for row in rows.items()])
            time_s = 10 * number + np.arange(piece.length) / piece.rate_hz
            table = pl.DataFrame({"Time (s)": time_s} | rows)
            table.write_csv(csv, include_header=number == 0, float_precision=5)


def long_recordings(lengths_min=(6, 60)):
    """Beside a plain copy of the TDMS file, which shows how the disk itself takes the length."""
    results = {}
    for minutes in lengths_min:
        with scratch() as folder:
            write_long(folder / "in", minutes)
            tdms, csv, out = folder / "in" / "a.tdms", folder / "in" / "a.csv", folder / "out"
            jobs = {
                "Import TDMS": partial(command, "import", out, tdms, "--label", "healthy"),
                "Import CSV": partial(command, "import", out, csv, "--label", "healthy"),
                "Copy the TDMS file": partial(
                    timed_process, [sys.executable, "-c", COPY, tdms, out]
                ),
            }
            for name, job in jobs.items():
                results.setdefault(name, []).append(_median_of_three(job, out))
    rows = [
        [name, *(f"{s:.2f} ({mb:.0f})" for s, mb in own), f"{own[-1][0] / own[0][0]:.1f}"]
        for name, own in results.items()
    ]
    header = ["Job", *(f"{minutes} min" for minutes in lengths_min), "Ratio"]
    show("Three phases at 25 kHz, median of three: seconds (peak MB)", header, rows)


def _median_of_three(job, made):
    results = []
    for _ in range(3):
        _flush()
        results.append(job())
        shutil.rmtree(made)
    return sorted(results)[1]


def beside_pandas():
    with scratch() as folder:
        for number, (fault, signal) in enumerate(simulated_takes(400, 100)):
            for batch in ("400 files of 100 s", "40 files of 100 s")[: 1 + (number % 10 == 0)]:
                write(folder / batch / fault / f"{number}.csv", signal)
        for batch, length_s in (("One file of 6 min", 360), ("One file of 1 h", 3600)):
            write(folder / batch / "healthy" / "long.csv", motor(seconds=length_s))
        rows = []
        for batch in sorted(folder.iterdir()):
            rounds = []
            for _ in range(3):
                for made in ("ours", "peer"):
                    shutil.rmtree(folder / made, ignore_errors=True)
                _flush()
                ours = command("import", folder / "ours", batch, "--rate", 1000)
                rounds.append(
                    (ours, timed_process([sys.executable, "-c", PEER, batch, folder / "peer"]))
                )
            ours, peer = (sorted(own)[1] for own in zip(*rounds, strict=True))
            rows.append(
                [
                    batch.name,
                    f"{ours[0]:.2f}",
                    f"{peer[0]:.2f}",
                    f"{peer[0] / ours[0]:.1f}",
                    f"{ours[1]:.0f}",
                ]
            )
    show(
        "Import, median of three",
        ["Input", "Ours (s)", "pandas and npTDMS (s)", "Times faster", "Our peak (MB)"],
        rows,
    )

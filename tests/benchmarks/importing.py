"""Importing CSV files beside pandas and npTDMS, each in a new process."""

import os
import shutil
import sys

import polars as pl

from tests.benchmarks.measuring import command, scratch, show, simulated_takes, timed_process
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


def write(path, signal):
    path.parent.mkdir(parents=True, exist_ok=True)
    pl.DataFrame(signal.samples.T, ["Ia", "Ib", "Ic"]).write_csv(path, float_precision=6)


def run():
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
                getattr(os, "sync", int)()  # Or one pays for flushing what the other wrote.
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

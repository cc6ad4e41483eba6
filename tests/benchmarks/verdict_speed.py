"""Physical findings beside statorscope, a whole diagnosis, and training Auto beside HHT."""

import shutil

import statorscope

from acquisition.workspace.folder import Workspace
from analysis.learning.training import train
from analysis.methods.lookup import compile_kernels
from analysis.methods.recipe import Options
from analysis.verdicts.diagnosis import diagnose
from tests.benchmarks.measuring import fill_simulated, scratch, seconds, show, side_by_side
from tests.support.signals import motor


def run():
    signal = motor("broken-bar", 30, seed=99)
    with scratch() as folder:
        workspace = Workspace(folder, create=True)
        peer_input = (
            statorscope.Recording(signal.samples[0], 1000.0),
            statorscope.Motor(2, line_hz=60.0),
        )
        ours, peer = side_by_side(
            lambda: diagnose(workspace, signal), lambda: statorscope.diagnose(*peer_input)
        )
        rows = [
            ["Physical findings, three phases of 30 s", f"{1000 * ours:.1f} ms"],
            ["statorscope, one phase", f"{1000 * peer:.0f} ms ({peer / ours:.0f} times as long)"],
        ]
        fill_simulated(workspace, 400, 30)
        compile_kernels()
        for method in ("hht-fcbf-pso", "auto"):
            shutil.rmtree(folder / "cache", ignore_errors=True)
            took = seconds(lambda method=method: train(workspace, Options(method=method)))
            rows.append([f"Training {method} on 400 takes of 30 s", f"{took:.1f} s"])
        [whole] = side_by_side(lambda: diagnose(workspace, signal), repeats=11)
        rows.append(
            [
                "Whole diagnosis of 30 s, with that model",
                f"{1000 * whole:.1f} ms ({30 / whole:.0f} times real time)",
            ]
        )
    show("Verdicts", ["Job", "Time"], rows)

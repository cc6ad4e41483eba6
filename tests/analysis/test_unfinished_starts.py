"""A start outlives the program that was capturing it, and otherwise leaves nothing behind."""

import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

import main
from acquisition.sources.base import Block
from acquisition.workspace import takes
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Motor
from analysis.verdicts.start_capture import StartCapture
from tests.support.hand_fed import HandFed


def capturing(workspace):
    stream = HandFed()
    stream.source.cue_start()
    return StartCapture(stream, Motor(name="Pump 7"), workspace=workspace)


def after(capture, seconds):
    """The start, if it was over in that time."""
    for _ in range(round(10 * seconds)):
        capture.stream.feed(0.1)
        if signal := capture.poll():
            return signal
    return None


def test_what_is_recovered_is_the_start_so_far_with_its_gaps(workspace, tmp_path):
    capture = capturing(workspace)
    after(capture, 5)
    capture.stream.ring.write(Block(capture.stream.source.read().samples, after_gap=True))
    after(capture, 1)
    as_left = Workspace(shutil.copytree(workspace.folder, tmp_path / "as left"))
    whole = capture.finish()
    [take] = as_left.recordings("evidence")
    recovered = as_left.load(take)
    assert (take.name, take.motor, take.interrupted) == ("A start", "Pump 7", True)
    assert "Verdict signals" in as_left.notices[0]
    assert whole.seconds - recovered.seconds < 0.5
    first = recovered.provenance.first_sample
    streamed = capture.stream.ring.recent(10).cut(first, first + recovered.length)
    assert recovered.gaps == streamed.gaps != ()
    np.testing.assert_array_equal(recovered.samples, streamed.samples)


@pytest.mark.parametrize("seconds", [4, 20])
def test_a_start_that_is_handed_over_leaves_no_file(workspace, seconds):
    capture = capturing(workspace)
    assert after(capture, seconds) or capture.finish()
    assert list(workspace.takes.folder.iterdir()) == []


def test_neither_this_pc_nor_another_adopts_a_start_under_way(workspace, tmp_path, monkeypatch):
    capture = capturing(workspace)
    after(capture, 4)
    assert Workspace(workspace.folder).recordings("evidence") == []
    synced = shutil.copytree(workspace.folder, tmp_path / "synced")
    assert capture.finish()
    monkeypatch.setattr(takes, "_THIS_PC", "pc-other")
    assert Workspace(synced).recordings("evidence") == []


def test_a_start_is_captured_even_where_it_cannot_be_written_down(workspace):
    capture = capturing(workspace)
    shutil.rmtree(workspace.folder)
    assert after(capture, 20).seconds > 11


def test_a_killed_command_leaves_its_start(workspace):
    command = ["record", workspace.folder, "--source", "sim:healthy,speed=4", "--label", "healthy"]
    arguments = [sys.executable, main.__file__, *command, "--start", "--seconds", "45"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as program:
        assert any(line.startswith("Up to speed") for line in program.stderr)
        time.sleep(0.2)
        program.kill()
    reopened = Workspace(workspace.folder)
    [take] = reopened.recordings("evidence")
    assert reopened.load(take).samples.max() > 20  # The inrush.

"""Capturing one start with no window: to record it, or only to judge it."""

import time
from collections.abc import Callable
from pathlib import Path

from acquisition.live.recorder import check_take
from acquisition.live.stream import Stream
from acquisition.signals.measurement import Measurement
from acquisition.sources.base import BLOCK_S, Source
from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from acquisition.workspace.motors import motor_for
from acquisition.workspace.records import Motor, Occasion, Recording, Tags
from analysis.verdicts.history import Case
from analysis.verdicts.judging import Judge
from analysis.verdicts.start_capture import (
    LONGEST_RUNNING_S,
    RUNNING_S,
    Phase,
    StartCapture,
    judge_start,
)

PATIENCE_S = {Phase.ARMED: 300.0, Phase.ALREADY_RUNNING: 20.0}
"""Our choice: time to walk to the switch, and to reach for it. Nobody may be there to cancel."""

Tell = Callable[[str], None]


def record_start(
    folder: Path, source: Source, tags: Tags, running_s: float | None, tell: Tell
) -> tuple[Recording, Case]:
    """The take joins the dataset, and its verdict the history. `tell` gets each instruction."""
    running_s = RUNNING_S if running_s is None else running_s
    if not 0 < running_s <= LONGEST_RUNNING_S:
        raise BenchError(
            f"After a start, more than 0 and at most {LONGEST_RUNNING_S:g} s of running are kept."
        )
    check_take(tags, running_s)
    occasion = Occasion(tags.motor, tags.load, tags.operator)
    source.cue_start()
    with Stream(source) as stream:
        stream.wait_until_open()
        workspace = Workspace(folder, create=True)
        signal = _wait(stream, workspace, motor_for(workspace, occasion), running_s, tell)
        take = workspace.add(signal, stream.completed(tags))
    return take, judge_start(Judge(workspace), signal, occasion)


def diagnose_start(judge: Judge, source: Source, occasion: Occasion, tell: Tell) -> Case:
    motor = motor_for(judge.workspace, occasion)
    source.cue_start()
    with Stream(source) as stream:
        stream.wait_until_open()
        signal = _wait(stream, judge.workspace, motor, RUNNING_S, tell)
    return judge_start(judge, signal, occasion)


def _wait(
    stream: Stream, workspace: Workspace, motor: Motor, running_s: float, tell: Tell
) -> Measurement:
    capture = StartCapture(stream, motor, running_s, since_s=0, workspace=workspace)
    told, told_s = None, 0.0
    while (signal := capture.awaited()) is None:
        if capture.phase is not told:
            told, told_s = capture.phase, capture.now_s
            tell(f"{capture.headline}. {capture.advice}")
        if told in PATIENCE_S and capture.now_s - told_s > PATIENCE_S[told]:
            raise BenchError(
                f"No start came in {PATIENCE_S[told]:g} s. Run the command with the motor "
                "at rest, and then switch on."
            )
        time.sleep(BLOCK_S / 2)
    return signal

"""One take: wait for steady running, record, then keep, trim or redo."""

import math
import time
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from acquisition.live.recorder import Recorder, check_take
from acquisition.live.stream import Stream
from acquisition.quality.problems import Problem
from acquisition.sources.base import BLOCK_S, Source
from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.workspace.folder import Workspace
from acquisition.workspace.loads import tidy_load
from acquisition.workspace.names import name_key
from acquisition.workspace.records import Occasion, Recording, Tags

TAKE_S = 30.0
"""By default."""
SETTLED_S = 1.5
"""Steady running before a take begins. Our choice: a start or a change of load has died away."""
PATIENCE_S = 10.0
"""How long a command waits for that, since nobody is there to say "record anyway"."""


class Stage(Enum):
    IDLE = auto()
    WAITING = auto()
    RECORDING = auto()
    REVIEW = auto()


@dataclass
class Series:
    """Like takes that follow one another by themselves."""

    takes: int = 1
    kept: int = 0

    @property
    def is_repeating(self) -> bool:
        return self.takes > 1

    @property
    def place(self) -> str:
        """To follow a verb; empty for a take on its own."""
        return f" take {self.kept + 1} of {self.takes}" if self.is_repeating else ""

    def goes_on_after(self, kept: Recording, now: Occasion) -> bool:
        """Count a take. One that was cut short ends the series, as does another motor or load."""
        self.kept += 1
        is_same_motor = name_key(kept.motor) == name_key(now.motor)
        is_same_load = name_key(kept.load) == name_key(tidy_load(now.load))
        return self.kept < self.takes and is_same_motor and is_same_load and not kept.interrupted


class TakeSession:
    """For one thread, which polls it.

    A whole take is in the dataset from the moment it ends. One that was cut short is excluded
    until `keep` is called. `discard` moves either to the bin.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.tags = Tags()
        """Of the next take. They can change until it begins."""
        self.hindrance: Problem | None = None
        """What the wait is for, where the signal check can say."""
        self.recorder: Recorder | None = None
        self.take: Recording | None = None
        """The take under review."""
        self._workspace = workspace
        self._awaited: Stream | None = None
        self._seconds, self._deadline = 0.0, math.inf

    @property
    def stage(self) -> Stage:
        if self._awaited:
            return Stage.WAITING
        if self.recorder:
            return Stage.RECORDING
        return Stage.REVIEW if self.take else Stage.IDLE

    def arm(self, stream: Stream, tags: Tags, seconds: float, patience_s: float = math.inf) -> None:
        """Record once the motor runs steadily, or after `patience_s` however it runs."""
        check_take(tags, seconds)
        self.tags, self._seconds, self._awaited = tags, seconds, stream
        self.hindrance, self.take = None, None
        self._deadline = time.monotonic() + patience_s

    def at_stake(self) -> str:
        """What stopping the source now would cost; empty if nothing."""
        if self._awaited:
            return f"The take of '{self.tags.label}' is waiting to begin, and would not be made."
        if self.recorder and not self.recorder.done.is_set():
            return (
                f"A take of {self.recorder.seconds:g} s is being recorded, and would be cut short. "
                "The part so far stays on the Dataset page, excluded from training."
            )
        return ""

    def begin_if_ready(self) -> None:
        if self._awaited and self._is_ready(self._awaited):
            self.record_now()

    def record_now(self) -> None:
        stream, self._awaited, self.hindrance = self._awaited, None, None
        if stream:
            self.recorder = stream.record(self._workspace, self.tags, self._seconds)

    def review(self, take: Recording) -> None:
        """Take up the review of a whole take that was made in another way."""
        self.take = take

    def stop_waiting(self) -> None:
        self._awaited, self.hindrance = None, None

    def stop(self) -> None:
        """What has been recorded comes up for review, marked as interrupted."""
        self.stop_waiting()
        if self.recorder:
            self.recorder.finish()

    def poll(self) -> Recorder | None:
        """Move on if it is time to. Gives the recorder, once, when its take has ended."""
        self.begin_if_ready()
        ended = self.recorder
        if ended is None or not ended.done.is_set():
            return None
        self.recorder, self.take = None, ended.recording
        if self.take and self.take.interrupted:
            try:
                self._workspace.edit([self.take.id], state="excluded")
            except BenchError as error:
                ended.error = BenchError(
                    f"{ended.error or error} The take could not be excluded from training."
                )
        return ended

    def close(self) -> None:
        """End whatever is under way, with nobody left to review it."""
        self.stop()
        self.poll()

    def keep(self, trim_s: tuple[float, float] | None = None) -> Recording | None:
        """End the review. Gives the take as it is kept: whole, or from start to end of `trim_s`."""
        kept = self.take
        values: dict[str, object] = {}
        if kept and kept.interrupted:
            values["state"] = self.tags.state
        if trim_s:
            values |= {"trim_start_s": trim_s[0], "trim_end_s": trim_s[1]}
        if kept and values:
            self._workspace.edit([kept.id], **values)
            kept = self._workspace.recording(kept.id)
        self.take = None
        return kept

    def discard(self) -> None:
        if self.take:
            self._workspace.edit([self.take.id], state="bin")
        self.take = None

    def _is_ready(self, stream: Stream) -> bool:
        """A replay is taken from its beginning, whatever is in it."""
        if not stream.running:
            self.stop_waiting()
            raise stream.why_ended()
        if stream.source.replayed or time.monotonic() >= self._deadline:
            return True
        watcher = stream.watch()
        if watcher is None:
            return False
        blocking = watcher.check.blocking if watcher.check else []
        self.hindrance = blocking[0] if blocking else None
        return watcher.steady_s >= SETTLED_S


def record_take(
    folder: Path,
    source: Source,
    tags: Tags,
    seconds: float,
    progress: Progress = SILENT,
    patience_s: float = PATIENCE_S,
) -> Recording:
    """Record one take unattended. The workspace is created only once the source has opened."""
    check_take(tags, seconds)
    with Stream(source) as stream:
        stream.wait_until_open()
        session = TakeSession(Workspace(folder, create=True))
        session.arm(stream, tags, seconds, patience_s)
        while True:
            session.begin_if_ready()
            if session.recorder:
                return session.recorder.wait(progress)
            progress(0, "Waiting for the motor to run steadily")
            time.sleep(BLOCK_S / 2)

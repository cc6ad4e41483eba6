"""Streaming one take to disk."""

import threading
from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np

from acquisition.signals.arrays import Floats
from acquisition.signals.measurement import Measurement, Overload
from acquisition.sources.base import BLOCK_S, Block
from acquisition.system.disk import disk_errors
from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Recording, Tags, new_id
from acquisition.workspace.take_file import TakeWriter

SYNC_EVERY_S = 0.5
"""The most that a power cut costs. Our choice: a slow disk still keeps up."""
LONGEST_TAKE_S = 4 * 3600.0
"""Our choice: a larger number is a slip of the keyboard."""


def check_take(tags: Tags, seconds: float) -> None:
    if not 0 < seconds <= LONGEST_TAKE_S:
        raise BenchError(f"A take lasts more than 0 and at most {LONGEST_TAKE_S:g} seconds.")
    if not tags.label.strip():
        raise BenchError("The take has no label. Name its fault mode, such as 'healthy'.")


class Recorder:
    """Fed by the reader thread, so that nothing the window does can cost a sample.

    Once `done` is set, `recording` is what was kept and `error` is why it fell short.
    """

    def __init__(self, workspace: Workspace, tags: Tags, seconds: float) -> None:
        check_take(tags, seconds)
        self.seconds = seconds
        self.recorded_s = 0.0
        self.done = threading.Event()
        self.recording: Recording | None = None
        self.error: BenchError | None = None
        self._workspace, self._tags, self._id = workspace, tags, new_id()
        self._open = ExitStack()
        self._writer: TakeWriter | None = None
        self._pending: list[Floats] = []
        self._count = self._synced = 0
        self._gaps: list[int] = []
        self._overloads: list[Overload] = []
        self._lock = threading.RLock()

    def write(self, header: Measurement, block: Block) -> None:
        """`header` describes a signal that begins with this block."""
        with self._lock:
            if self.done.is_set():
                return
            if not self._count:
                self._header = header
            wanted = max(1, round(self.seconds * header.rate_hz))
            if block.after_gap and self._count:
                self._gaps.append(self._count)
            block.log_overloads(self._overloads, self._count)
            self._pending.append(block.samples[:, : wanted - self._count])
            self._count += self._pending[-1].shape[1]
            self.recorded_s = self._count / header.rate_hz
            if self._count == wanted:
                self.finish(whole=True)
            elif self._count - self._synced >= SYNC_EVERY_S * header.rate_hz:
                try:
                    self._sync()
                except BenchError as error:
                    self.finish(error)

    def finish(self, error: BenchError | None = None, *, whole: bool = False) -> None:
        """End the take and keep what there is. Any thread may call it, more than once."""
        with self._lock:
            if self.done.is_set():
                return
            self.error = error
            try:
                try:
                    if self._pending:
                        self._sync(whole)
                finally:
                    self._catalogue(whole)
            except BenchError as failure:
                self.error = error or failure
            finally:
                self.done.set()

    def wait(self, progress: Progress = SILENT) -> Recording:
        """Block until the take ends. Raises if it fell short, saying what was kept."""
        while not self.done.wait(BLOCK_S):
            progress(self.recorded_s / self.seconds, "Recording")
        if self.error or not self.recording:
            raise BenchError(self.outcome())
        return self.recording

    def outcome(self) -> str:
        """Why an ended take fell short, and what became of it."""
        if self.recording:
            kept = f"The first {self.recording.seconds:.1f} s are kept, marked as interrupted."
        elif self._synced:
            kept = "What reached the disk is recovered when the workspace can next be opened."
        else:
            kept = "Nothing was recorded."
        return f"{self.error or 'The take was stopped.'} {kept}"

    def _sync(self, whole: bool = False) -> None:
        samples, self._pending = np.concatenate(self._pending, axis=1), []
        with disk_errors("write the take"):
            if self._writer is None:
                self._open.enter_context(self._workspace.takes.claim(self._id))
                self._writer = TakeWriter(
                    self._workspace.path_of(self._id), self._header, self._tags
                )
            gaps, overloads = tuple(self._gaps), tuple(self._overloads)
            part = replace(self._header, samples=samples, gaps=gaps, overloads=overloads)
            self._writer.append(part, whole=whole)
        self._synced = self._count

    def _catalogue(self, whole: bool) -> None:
        with self._open:
            if self._writer:
                with suppress(OSError):  # A full disk: what was synced is still there.
                    self._writer.close()
                if self._synced == self._count:
                    row = replace(self._writer.row(), interrupted=not whole)
                    [self.recording] = self._workspace.enter([row])
                else:  # A write failed, so only the file knows how far it got.
                    self.recording = self._workspace.adopt(self._id)

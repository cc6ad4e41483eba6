"""The one bridge to background work.

Jobs run in worker processes, not threads: Python code on another thread would take the
interpreter lock from the window, which then stutters. Progress and Cancel pass through shared
memory that a timer polls, so no Qt object is touched from another thread.
"""

import itertools
import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.process import BaseProcess
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from acquisition.system.errors import BenchError, Cancelled
from acquisition.system.jobs.worker import CUT_OFF, Slot, run_job, worker_pool
from gui.messages import message_of

_SLOTS = 256
"""Our choice: far more jobs than a lane ever has waiting."""
_GRACE_S = 3
"""Our choice: many times what a verdict takes, and short enough not to look like a hang."""


class Job(QObject):
    progressed = Signal(float, str)
    succeeded = Signal(object)
    failed = Signal(str)
    ended = Signal()
    """After either of the other two, or at once when cancelled."""

    def __init__(self, future: Future[Any], slot: Slot) -> None:
        super().__init__()
        self.future, self.slot = future, slot
        self.running = True

    def cancel(self) -> None:
        """Stop it, and drop its result should it still arrive."""
        if self.running:
            self.running, self.slot.cancelled = False, True
            self.future.cancel()
            self.ended.emit()

    def poll(self) -> None:
        if not self.running:
            return
        if not self.future.done():
            self.progressed.emit(self.slot.share, self.slot.text)
            return
        self.running = False
        error = self.future.exception()
        try:
            if error is None:
                self.succeeded.emit(self.future.result())
            elif isinstance(error, BenchError):
                self.failed.emit(message_of(error))
            elif isinstance(error, BrokenProcessPool):
                self.failed.emit(CUT_OFF)
            elif not isinstance(error, Cancelled):
                sys.excepthook(type(error), error, error.__traceback__)
        finally:
            self.ended.emit()


class Lane(QObject):
    """One worker process, started when first needed, that takes jobs in turn."""

    settled = Signal()
    """A job has really stopped. Even a cancelled one may have got as far as its last step."""

    def __init__(self) -> None:
        super().__init__()
        self._slots: Any = multiprocessing.RawArray(Slot, _SLOTS)
        self._numbers = itertools.cycle(range(_SLOTS))
        self._pool: ProcessPoolExecutor | None = None
        self._workers: set[BaseProcess] = set()
        self._jobs: list[Job] = []
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def start(self, work: Callable[..., object], *arguments: object) -> Job:
        """Run `work(*arguments)`, with `progress=` if it takes one."""
        number = next(self._numbers)
        slot = self._slots[number]
        slot.cancelled, slot.share, slot.text = False, 0.0, ""
        try:
            future = self._submit(number, work, arguments)
        except BrokenProcessPool:
            self._pool = None
            future = self._submit(number, work, arguments)
        self._jobs.append(Job(future, slot))
        self._timer.start()
        return self._jobs[-1]

    def cancel_all(self) -> None:
        for job in self._jobs:
            job.cancel()

    def abandon_all(self) -> None:
        """Let the jobs run to their end, with nobody left to tell."""
        for job in self._jobs:
            job.running = False

    def finish(self) -> None:
        wait([job.future for job in self._jobs], timeout=_GRACE_S)

    def close(self) -> None:
        """End the worker at once. Every write to a workspace is safe against that."""
        self.cancel_all()
        self._timer.stop()
        self._jobs.clear()
        if self._pool:
            for process in self._workers:
                process.kill()
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _submit(
        self, number: int, work: Callable[..., object], arguments: tuple[object, ...]
    ) -> Future[object]:
        if self._pool:
            return self._pool.submit(run_job, number, work, arguments)
        # A pool cannot be told to kill its worker, which it starts with its first job.
        others = set(multiprocessing.active_children())
        self._pool = worker_pool(self._slots)
        future = self._pool.submit(run_job, number, work, arguments)
        self._workers = set(multiprocessing.active_children()) - others
        return future

    def _poll(self) -> None:
        for job in list(self._jobs):
            if job.future.done() and job in self._jobs:
                self._jobs.remove(job)
                job.poll()
                self.settled.emit()
            else:
                job.poll()
        if not self._jobs:
            self._timer.stop()


class Lanes:
    """Separate lanes, so that a verdict never waits for training."""

    def __init__(self) -> None:
        self.all = (Lane(), Lane(), Lane(), Lane())
        self.verdicts, self.views, self.long, self.compiling = self.all

    def close(self) -> None:
        self.verdicts.finish()  # A verdict's signal may still be on its way to the disk.
        for lane in self.all:
            lane.close()

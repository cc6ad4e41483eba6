"""The thread that owns a source and feeds the ring buffer and the recorder."""

import threading
from dataclasses import replace
from datetime import date
from types import TracebackType
from typing import Self

import numpy as np

from acquisition.live.recorder import Recorder
from acquisition.live.ring import RingBuffer
from acquisition.live.watcher import Watcher
from acquisition.signals.resampling import Decimator
from acquisition.sources.base import Block, Source
from acquisition.system.awake import Awake
from acquisition.system.errors import BenchError
from acquisition.system.log import log_unexpected
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Tags, new_id

BUFFER_S = 120.0
"""Our choice: it holds the longest start with the running after it, and what led to an alarm."""
VIEW_RATE_HZ = 2000.0
"""Plots of a faster source are drawn from a copy at this rate."""
_STOP_WAIT_S = 5.0
"""Our choice. A remote chassis can hang for longer, and must not hold up the window."""


class Stream:
    """Reads until it is stopped or the source fails; `error` then says why."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.ring: RingBuffer | None = None
        """None until the source has opened."""
        self.view: RingBuffer | None = None
        """The same signal at no more than `VIEW_RATE_HZ`."""
        self.error: BenchError | None = None
        self.notice = ""
        """The last trouble that the source recovered from."""
        self._id = new_id()
        self._replayed_digest = ""
        self._watcher: Watcher | None = None
        self._recorder: Recorder | None = None
        self._awake = Awake()
        self._stop = threading.Event()
        self._opened = threading.Event()
        self._thread = threading.Thread(target=self._run, name="reader", daemon=True)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def why_ended(self) -> BenchError:
        """For whoever still waits for its signal."""
        return self.error or BenchError("The source was disconnected. Connect it again.")

    def start(self) -> None:
        self._thread.start()

    def wait_until_open(self) -> RingBuffer:
        self._opened.wait()
        if self.ring is None:
            raise self.error or BenchError("The source stopped before it opened.")
        return self.ring

    @property
    def run(self) -> str:
        """Names the signal that a verdict made now could share with another.

        That of a replay is the file's digest, which is the run of the file when it is imported.
        """
        if self.source.replayed:
            self._replayed_digest = self._replayed_digest or self.source.replayed.digest()
            return self._replayed_digest
        return f"{self._id} from {self._watcher.steady_from if self._watcher else 0}"

    def forget(self) -> None:
        """Keep the signal so far out of the plots and of any verdict to come."""
        for ring in filter(None, (self.ring, self.view)):
            ring.forget()

    def watch(self) -> Watcher | None:
        """The signal check, brought up to date. For one thread only."""
        if self.ring:
            self._watcher = self._watcher or Watcher(self.ring)
            self._watcher.update()
        return self._watcher

    def completed(self, tags: Tags) -> Tags:
        """With the batch and run of a take that is made now, unless they are given."""
        if self.source.replayed:
            # Takes of one file are one run, so that a model is never tested on its own training.
            tags = replace(tags, run=tags.run or self.run)
        return replace(tags, batch=tags.batch or date.today().isoformat())

    def record(self, workspace: Workspace, tags: Tags, seconds: float) -> Recorder:
        """Start a take with the next block. That of a replayed file ends with the file."""
        if self._recorder and not self._recorder.done.is_set():
            raise BenchError("A take is already being recorded. Stop it first.")
        if replayed := self.source.replayed:
            seconds = min(seconds, replayed.seconds)
        self._recorder = recorder = Recorder(workspace, self.completed(tags), seconds)
        if self.error:
            recorder.finish(self.error)
        return recorder

    def stop(self) -> None:
        """Close the source. A running take is kept, marked as interrupted."""
        self._stop.set()
        self._thread.join(_STOP_WAIT_S)
        if self._recorder:
            self._recorder.finish()

    def __enter__(self) -> Self:
        """For a command, which nobody sits beside: the PC stays awake until the block ends."""
        self._awake.hold(self)
        self.start()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.stop()
        self._awake.release()

    def _run(self) -> None:
        try:
            self._pump()
        except BenchError as error:
            self.error = error
        except Exception as error:
            self.error = BenchError(log_unexpected(error))
        finally:
            if self._recorder:
                self._recorder.finish(self.error)
            self._opened.set()
            self.source.close()

    def _pump(self) -> None:
        header = self.source.open()
        slower: Decimator | None = None
        view = ring = RingBuffer(header, BUFFER_S)
        if header.rate_hz > VIEW_RATE_HZ:
            slower = Decimator(header.rate_hz, VIEW_RATE_HZ, np.zeros(len(header.channels)))
            # Its samples are others, so it is a stream of its own.
            own = replace(header.provenance, stream="", first_sample=0)
            view = RingBuffer(replace(header, rate_hz=VIEW_RATE_HZ, provenance=own), BUFFER_S)
        self.view, self.ring = view, ring
        self._opened.set()
        recorder = None
        while not self._stop.is_set():
            if recorder is not self._recorder:
                recorder = self._recorder
                self.source.cue()
            block = self.source.read()
            self.notice = block.notice or self.notice
            header = ring.write(block)
            if recorder:
                recorder.write(header, block)
            if slower:
                view.write(Block(slower.push(block.samples), block.after_gap))

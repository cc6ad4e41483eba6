"""The most recent signal of a stream."""

import threading
from dataclasses import replace

import numpy as np

from acquisition.signal import Overload, Signal
from acquisition.sources.base import Block


class RingBuffer:
    """One thread writes; any thread takes copies."""

    def __init__(self, header: Signal, seconds: float) -> None:
        self.header = header
        self.written = 0
        """Samples since the stream began."""
        self._samples = np.zeros((len(header.channels), round(seconds * header.rate_hz)))
        self._unbroken_from = 0
        self._skip_block = False
        self._overloads: list[Overload] = []
        self._lock = threading.Lock()

    def write(self, block: Block) -> None:
        with self._lock:
            end = self.written + block.samples.shape[1]
            if block.after_gap:
                self._unbroken_from = self.written
            if self._skip_block:
                self._unbroken_from, self._skip_block = end, False
            self._samples[:, np.arange(self.written, end) % self._samples.shape[1]] = block.samples
            block.log_overloads(self._overloads, self.written)
            del self._overloads[:-1000]
            self.written = end

    def forget(self) -> None:
        """The motor or its state has changed: what came before is no longer handed out."""
        with self._lock:
            # The block that is under way began before the change.
            self._unbroken_from, self._skip_block = self.written, True

    def latest(self, seconds: float) -> Signal:
        """Up to `seconds` of the newest signal, never across a gap or a `forget`."""
        with self._lock:
            capacity = self._samples.shape[1]
            wanted = round(seconds * self.header.rate_hz)
            count = min(wanted, capacity, self.written - self._unbroken_from)
            start = (self.written - count) % capacity
            head = self._samples[:, start : start + count]
            samples = np.concatenate([head, self._samples[:, : count - head.shape[1]]], axis=1)
            marks = replace(self.header, overloads=tuple(self._overloads))
            return replace(marks.cut(self.written - count, self.written), samples=samples)

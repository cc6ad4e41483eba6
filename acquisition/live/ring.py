"""The most recent signal of a stream."""

import threading
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from acquisition.signals.measurement import Measurement, Overload
from acquisition.sources.base import Block
from acquisition.workspace.records import new_id

_MOST_MARKS = 1000
"""Gaps, jumps and overloads that are remembered, of each. Our choice, to bound the memory."""


class _Jump(NamedTuple):
    """From this place in the buffer on, the samples are those from `first_sample` of the stream."""

    place: int
    first_sample: int


class RingBuffer:
    """One thread writes; any thread takes copies. Places count samples since the stream began.

    A copy's provenance says which samples of which stream it holds. For a replay that is the
    file's own stream, so that the same samples have the same place in every loop.
    """

    def __init__(self, header: Measurement, seconds: float) -> None:
        named = replace(header.provenance, stream=header.provenance.stream or new_id())
        self.header = replace(header, provenance=named)
        self.written = 0
        self.unbroken_from = 0
        """The last gap or `forget`."""
        self.forgotten_at = 0
        self._samples = np.zeros((len(header.channels), round(seconds * header.rate_hz)))
        self._skip_block = False
        self._gaps: deque[int] = deque(maxlen=_MOST_MARKS)
        self._jumps = deque([_Jump(0, named.first_sample)], maxlen=_MOST_MARKS)
        self._overloads: list[Overload] = []
        self._lock = threading.Lock()

    def write(self, block: Block) -> Measurement:
        """Gives the description of a signal that begins with this block."""
        with self._lock:
            if block.first_sample not in (None, self._first_sample(self.written)):
                self._jumps.append(_Jump(self.written, block.first_sample or 0))
            header = self._header_at(self.written)
            end = self.written + block.samples.shape[1]
            if block.after_gap:
                self.unbroken_from = self.written
                self._gaps.append(self.written)
            if self._skip_block:
                self.unbroken_from, self._skip_block = end, False
            self._samples[:, np.arange(self.written, end) % self._samples.shape[1]] = block.samples
            block.log_overloads(self._overloads, self.written)
            del self._overloads[:-_MOST_MARKS]
            self.written = end
        return header

    def forget(self) -> None:
        """The motor or its state has changed: `latest` no longer reaches back past now."""
        with self._lock:
            # The block that is under way began before the change.
            self.unbroken_from = self.forgotten_at = self.written
            self._skip_block = True

    def latest(self, seconds: float, end: int | None = None) -> Measurement:
        """Up to `seconds` of signal before `end` or now, never across a gap or a `forget`."""
        with self._lock:
            end = self.written if end is None else end
            return self._copy(
                max(end - round(seconds * self.header.rate_hz), self.unbroken_from), end
            )

    def recent(self, seconds: float) -> Measurement:
        """The newest signal whatever happened in it, with its gaps marked."""
        with self._lock:
            return self._copy(self.written - round(seconds * self.header.rate_hz), self.written)

    @property
    def written_s(self) -> float:
        return self.written / self.header.rate_hz

    def between(self, start_s: float, end_s: float) -> Measurement:
        """What it still holds of those times since the stream began, with its gaps marked."""
        with self._lock:
            rate_hz = self.header.rate_hz
            return self._copy(round(start_s * rate_hz), min(round(end_s * rate_hz), self.written))

    def _copy(self, start: int, end: int) -> Measurement:
        capacity = self._samples.shape[1]
        start = min(max(start, self.written - capacity, 0), end)
        head = self._samples[:, start % capacity : start % capacity + end - start]
        samples = np.concatenate([head, self._samples[:, : end - start - head.shape[1]]], axis=1)
        marks = replace(self.header, gaps=tuple(self._gaps), overloads=tuple(self._overloads))
        provenance = self._header_at(start).provenance
        return replace(marks.cut(start, end), samples=samples, provenance=provenance)

    def _first_sample(self, place: int) -> int:
        jump = next((one for one in reversed(self._jumps) if one.place <= place), self._jumps[0])
        return jump.first_sample + place - jump.place

    def _header_at(self, place: int) -> Measurement:
        provenance = replace(self.header.provenance, first_sample=self._first_sample(place))
        return replace(self.header, provenance=provenance)

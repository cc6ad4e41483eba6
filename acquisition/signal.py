"""Sampled current, with what is known about how it was measured."""

import hashlib
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Complexes = NDArray[np.complex128]
Indices = NDArray[np.intp]
Origin = Literal["ni", "ni-simulated", "simulated", "replay", "file"]

PHASES = ("A", "B", "C")
DEFAULT_RATE_HZ = 1000.0
LARGEST_SAMPLE = 1e100


def is_simulated(origin: str) -> bool:
    """Whether a signal of this origin is no measurement of a real motor."""
    return origin in ("simulated", "ni-simulated")


class Overload(NamedTuple):
    """Samples during which an input stood at the end of its range, before any filter hid it."""

    channel: int
    start: int
    end: int


class Digest:
    """A signal's fingerprint, which does not depend on the pieces that it is fed in."""

    def __init__(self, rate_hz: float, channels: int) -> None:
        self._hashes = [hashlib.sha256(f"{rate_hz:.6g}".encode()) for _ in range(channels)]

    def add(self, samples: Floats) -> "Digest":
        for running, channel in zip(self._hashes, samples, strict=True):
            running.update(np.ascontiguousarray(channel).data)
        return self

    def text(self) -> str:
        return hashlib.sha256(b"".join(one.digest() for one in self._hashes)).hexdigest()[:32]


@dataclass(frozen=True, eq=False)
class Signal:
    """`samples` is (channels, time). A gap at n means that signal is missing before sample n."""

    samples: Floats
    rate_hz: float
    channels: tuple[str, ...] = PHASES
    unit: str = "A"
    origin: Origin = "file"
    device: str = ""
    ratios: tuple[float, ...] = ()
    """Sensor ratio already applied to each channel; negative where the polarity was flipped."""
    full_scale: float = 0.0
    """The largest value that the inputs could have measured; 0 where it is not known."""
    gaps: tuple[int, ...] = ()
    overloads: tuple[Overload, ...] = ()
    notes: tuple[str, ...] = ()
    """What a reader had to do to the file, for the user to see."""

    @property
    def length(self) -> int:
        return int(self.samples.shape[1])

    @property
    def seconds(self) -> float:
        return self.length / self.rate_hz

    @property
    def phases(self) -> tuple[str, ...]:
        """The letters that name the channels, as in "A" or "C (V)"; else A, B, C in order."""
        letters = tuple(name.partition(" (")[0] for name in self.channels)
        are_letters = set(letters) <= set(PHASES) and list(letters) == sorted(set(letters))
        return letters if are_letters else PHASES[: len(self.channels)]

    def rms(self) -> Floats:
        return np.asarray(np.sqrt(np.mean(np.square(self.samples), axis=1)))

    def first_non_number(self) -> int | None:
        """The first sample, counted from 1, that is NaN, infinite, or too large to be squared."""
        if not self.length or (
            self.samples.min() > -LARGEST_SAMPLE and self.samples.max() < LARGEST_SAMPLE
        ):
            return None
        return int((np.abs(self.samples) < LARGEST_SAMPLE).all(axis=0).argmin()) + 1

    def digest(self) -> str:
        """Equal for equal samples at an equal rate."""
        return Digest(self.rate_hz, len(self.samples)).add(self.samples).text()

    def cut(self, start: int, end: int) -> "Signal":
        """Samples `start` to `end`, without copying."""
        gaps = tuple(gap - start for gap in self.gaps if start < gap < end)
        overloads = tuple(
            Overload(channel, max(first, start) - start, min(last, end) - start)
            for channel, first, last in self.overloads
            if first < end and last > start
        )
        return replace(self, samples=self.samples[:, start:end], gaps=gaps, overloads=overloads)

    def between(self, start_s: float, end_s: float | None) -> "Signal":
        end = self.length if end_s is None else round(end_s * self.rate_hz)
        return self.cut(round(start_s * self.rate_hz), end)

    def first_channels(self, count: int) -> "Signal":
        return replace(
            self,
            samples=self.samples[:count],
            channels=self.channels[:count],
            ratios=self.ratios[:count],
            overloads=tuple(one for one in self.overloads if one.channel < count),
        )

    def spans(self) -> list[tuple[int, int]]:
        """Start and end sample of each piece between gaps."""
        return list(pairwise([0, *self.gaps, self.length]))

    def longest_piece(self) -> "Signal":
        """The longest part without a gap."""
        return self.cut(*max(self.spans(), key=lambda span: span[1] - span[0]))

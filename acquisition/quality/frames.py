"""A signal cut into short, half-overlapping frames, and its phasors near one frequency."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from acquisition.quality.runs import Flags
from acquisition.signals.arrays import Complexes, Floats
from acquisition.signals.levels import variance
from acquisition.signals.spooling import walk
from acquisition.signals.supply import phasors

FRAME_S = 0.1
"""Our choice: short enough to place a step to a tenth of a second."""
FRAME_CYCLES = 4
"""A frame holds at least these, which puts a wave's mirror image 60 dB down in a Hann window."""
LINE_SHARE = 0.4
"""In motor current the supply line holds more than this share of the power. Our choice: a
drive's ripple leaves it more, and white noise gives a frame's line under a tenth."""

_ROUNDING = 1e-9  # Of a constant's size: its rounding errors are no line.
_CHUNK = 50_000  # Samples of frames at a time, so that they stay in the cache.


@dataclass(frozen=True, eq=False)
class Frames:
    """Frame n covers samples n * hop to (n + 2) * hop."""

    carrier_hz: float
    rate_hz: float
    hop: int
    lines: Complexes
    """(phases, frames): peak amplitude and angle at the carrier."""
    power: Floats
    """(phases, frames): the variance."""

    @property
    def count(self) -> int:
        return int(self.lines.shape[1])

    @property
    def reach_hz(self) -> float:
        """How far from the carrier a frequency can be told: half a turn from frame to frame."""
        return self.rate_hz / (2 * self.hop)

    @property
    def strongest(self) -> int:
        """The phase with the largest line."""
        return int(np.square(np.abs(self.lines)).sum(axis=1).argmax())

    def have_line(self, share: float = LINE_SHARE) -> Flags:
        """Whether the line holds that share of each frame's power, in the strongest phase."""
        row = self.strongest
        return np.asarray(np.abs(self.lines[row]) ** 2 / 2 > share * self.power[row])

    def frequencies_hz(self, have_line: Flags) -> Floats:
        """Each frame's, from how far its phasors have turned since the last and by the next."""
        turns = (self.lines[:, 1:] * self.lines[:, :-1].conj()).sum(axis=0)
        turns *= np.exp(-2j * np.pi * self.carrier_hz * self.hop / self.rate_hz)
        turns[~(have_line[1:] & have_line[:-1])] = 0
        both_sides = np.zeros(self.count, dtype=complex)
        both_sides[1:] += turns
        both_sides[:-1] += turns
        return np.asarray(self.carrier_hz + np.angle(both_sides) / np.pi * self.reach_hz)


def frame_seconds(frequency_hz: float) -> float:
    return max(FRAME_S, FRAME_CYCLES / frequency_hz)


def frames_at(samples: Floats, rate_hz: float, carrier_hz: float) -> Frames:
    """Of `samples`, (phases, time). A signal that is shorter than a frame makes one."""
    hop = min(round(frame_seconds(carrier_hz) * rate_hz / 2), samples.shape[1] // 2)
    frames = sliding_window_view(samples, 2 * hop, axis=1)[:, ::hop]
    lines, power = [], []
    for chunk in chunks_of(frames, _CHUNK // hop):
        lines.append(phasors(chunk, rate_hz, carrier_hz))
        power.append(variance(chunk) + (_ROUNDING * chunk[:, :, 0]) ** 2)
    return Frames(carrier_hz, rate_hz, hop, np.hstack(lines), np.hstack(power))


def chunks_of(frames: Floats, count: int) -> Iterator[Floats]:
    """(phases, frames, time), about `count` frames at a time. Each is released after its use."""
    return (frames[:, span] for span in walk(frames[:, :, 0], size=max(1, count)))

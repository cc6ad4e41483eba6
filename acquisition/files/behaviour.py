"""What a column's values say that it is. No rate is known yet, so time is counted in samples."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from acquisition.signals.arrays import Complexes, Floats
from acquisition.signals.piecewise import part_of, spread, taken
from acquisition.signals.supply import hann

_PIECE = 512
"""Samples that are looked at together. Our choice: half a second at the usual rate, over which a
drive's ramp hardly moves the supply."""
_COARSER = 8
"""From one stride to the next, for a signal so fast that a piece holds too few cycles."""
_PLACES = 12
"""Our choice: so many pieces, evenly spread, find a motor that runs for a tenth of the file."""
_FEWEST_SAMPLES = 32
"""Our choice: in fewer, noise may pass for a line."""
_FEWEST_CYCLES, CLEAR_CYCLES = 2, 4
"""In a whole file, and in a piece of one. With fewer than four, a line touches its mirror image."""
_LOBE_BINS = 2
"""Either way. The main lobe of a Hann window."""
_LINE_SHARE = 0.6
"""Of a wave's power. Our choice: a six-step drive's current has over 0.9, and noise under 0.3."""
_LOUD = 0.25
"""Of the whole column's variance. Our choice: a piece with less shows only the ripple on a wave."""
_MOST_STATES = 3
"""Our choice: a flag or a mode takes so many values, and the coarsest converter's wave more."""
_SPREAD_SAMPLES = 4999
"""Odd, which keeps the stride from being a whole number of cycles."""
_RIPPLE = 0.1
"""RMS over mean. Our choice: a DC link, a speed or a torque ripples by less."""


class Line(NamedTuple):
    """The strongest line of a column, where it is loudest."""

    piece: slice
    cycles: int
    """In that piece."""


class Behaviour:
    def __init__(self, values: Floats) -> None:
        self._values = values
        some = spread(self._values, _SPREAD_SAMPLES)
        self._spread = some[np.isfinite(some)]
        self.mean = float(self._spread.mean()) if len(self._spread) else 0.0
        self.rms = float(self._spread.std()) if len(self._spread) else 0.0

    @cached_property
    def states(self) -> int:
        """How many different values it takes."""
        return variety(np.concatenate([self._spread, _finite(self._values[:_PIECE])]))

    @property
    def is_level(self) -> bool:
        """Whether it keeps far from zero. So does a wave from a sensor with an offset."""
        return self.rms < _RIPPLE * abs(self.mean)

    @cached_property
    def line(self) -> Line | None:
        """None unless it is a wave."""
        length, stride = len(self._values), 1
        if length < _FEWEST_SAMPLES or self.states <= _MOST_STATES:
            return None
        while True:
            piece = self._loudest_piece(stride)
            is_loud = _finite(part_of(self._values, piece)).var() > _LOUD * self.rms**2
            cycles = self.cycles_in(piece) if is_loud else 0
            is_whole = stride * _PIECE >= length
            if cycles >= (_FEWEST_CYCLES if is_whole else CLEAR_CYCLES):
                return Line(piece, cycles)
            if is_whole:
                return None
            stride = min(stride * _COARSER, -(-length // _PIECE))

    def cycles_in(self, piece: slice) -> int:
        """Of its one strong line; 0 if it has none there."""
        power = np.abs(self.spectrum_of(piece)) ** 2
        peak = int(power.argmax())
        near = power[max(0, peak - _LOBE_BINS) : peak + _LOBE_BINS + 1].sum()
        return peak if near > _LINE_SHARE * power.sum() else 0

    def spectrum_of(self, piece: slice) -> Complexes:
        part = _finite(part_of(self._values, piece))
        window = hann(len(part))
        return np.fft.rfft((part - part @ window / window.sum()) * window)

    def _loudest_piece(self, stride: int) -> slice:
        span = min(stride * _PIECE, len(self._values))
        places = min(_PLACES, 2 * len(self._values) // span - 1)
        starts = np.linspace(0, len(self._values) - span, places, dtype=np.intp)
        pieces = _finite(taken(self._values, starts[:, None] + np.arange(0, span, stride)))
        start = int(starts[pieces.var(axis=1).argmax()])
        return slice(start, start + span, stride)


def variety(values: Floats) -> int:
    """How many different ones there are. `np.unique` would load a module that slows the start."""
    numbers = np.sort(values[~np.isnan(values)])
    changes = int(np.count_nonzero(numbers[1:] != numbers[:-1]))
    return changes + min(1, len(numbers)) + min(1, len(values) - len(numbers))


def _finite(values: Floats) -> Floats:
    """With their mean in place of any that is no number."""
    are_numbers = np.isfinite(values)
    if are_numbers.all():
        return values
    return np.where(are_numbers, values, values[are_numbers].mean() if are_numbers.any() else 0.0)

"""Levels, peaks and pieces, as every spectrum of a steady stretch has them."""

import math

import numpy as np

from acquisition.signals.arrays import Floats
from acquisition.signals.measurement import Currents

SEGMENT_S = 40.0
"""Longer stretches are averaged in pieces, since the grid wanders off any one frequency."""
LOWEST_DB = -120.0
_TINY = 1e-300
"""Keeps a logarithm finite."""
_LOWEST = 10 ** (LOWEST_DB / 10)


def level_db(power: float) -> float:
    return 10 * math.log10(max(power, _LOWEST))


def levels_db(power: Floats) -> Floats:
    return np.asarray(10 * np.log10(np.maximum(power, _LOWEST)))


def refined(power: Floats, at: int, step_hz: float) -> tuple[float, float]:
    """The top of the parabola through a peak and its neighbours."""
    left, middle, right = power[at - 1 : at + 2].tolist()
    left, middle, right = math.log(left + _TINY), math.log(middle + _TINY), math.log(right + _TINY)
    is_top = middle >= max(left, right) and 2 * middle > left + right
    shift = 0.5 * (left - right) / (left - 2 * middle + right) if is_top else 0.0
    return float((at + shift) * step_hz), math.exp(middle - 0.25 * (left - right) * shift)


def pieces(signal: Currents) -> list[Floats]:
    """Equal pieces of at most `SEGMENT_S`."""
    count = int(np.ceil(signal.seconds / SEGMENT_S))
    length = signal.length // count
    return [signal.samples[:, i * length : (i + 1) * length] for i in range(count)]

"""The size of a signal of any length."""

import numpy as np

from acquisition.signals.arrays import Floats
from acquisition.signals.piecewise import deviation
from acquisition.signals.spooling import PIECE

AT_ONCE = 2 * PIECE
"""Samples of a channel that are summed in one go. Our choice: over five minutes at 1 kHz."""


def variance(samples: Floats) -> Floats:
    """Along the last axis, in half the time of `np.var`."""
    count = samples.shape[-1]
    centred = samples - np.vecdot(samples, np.full(count, 1 / count))[..., None]
    return np.asarray(np.vecdot(centred, centred) / count)


def alternating_rms(samples: Floats) -> Floats:
    """The RMS of each of (channels, time), without its offset."""
    if samples.shape[1] <= AT_ONCE:
        return np.sqrt(variance(samples))
    return np.array([deviation(row) for row in samples])

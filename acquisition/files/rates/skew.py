"""Channels that one converter samples in turn, brought to the same moments.

At 50 Hz, a skew of 100 µs turns a phase by 1.8 degrees, which passes for an unbalance of 1%.
"""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from acquisition.signals.arrays import Floats
from acquisition.signals.spooling import USUAL_COLUMNS, filled, walk

_NEIGHBOURS = 8
"""Samples that a polynomial passes through. Our choice: at a relay's four samples a cycle it
leaves 3% of a small skew, and from eight on a negligible part."""
_AT_ONCE = 1 << 14
"""Samples. Our choice: with their neighbours they fit the processor's cache."""


def without_skew(values: Floats, times: Floats, skew: float) -> Floats:
    """The values at `times`, of a channel that was sampled `skew` later, in the same unit.

    Those that lie over a step before its first sample are NaN.
    """
    if not skew or len(values) < _NEIGHBOURS:
        return values
    return filled(_pieces(values, times, skew), len(values), among=USUAL_COLUMNS)


def _pieces(values: Floats, times: Floats, skew: float) -> Iterator[Floats]:
    steps = np.diff(times[:_AT_ONCE])
    steps = steps[steps > 0]
    lag = int(min(skew / np.median(steps), len(values))) if len(steps) else 0
    for span in walk(values, times, size=_AT_ONCE):
        places = np.arange(span.start, span.stop) - lag
        first = np.clip(places - _NEIGHBOURS // 2, 0, len(values) - _NEIGHBOURS)
        near = first + np.arange(_NEIGHBOURS)[:, None]
        piece = _at_zero(times[near] - times[span] + skew, values[near])
        # Beside an empty cell or a repeated time, a sample is left as it is.
        piece = np.where(np.isfinite(piece), piece, values[places.clip(0)])
        piece[places < 0] = np.nan
        yield piece


def _at_zero(knots: Floats, values: Floats) -> Floats:
    """Lagrange's polynomial through each column of (neighbours, samples)."""
    terms = values.copy()
    with np.errstate(all="ignore"):
        for own, other in permutations(range(len(knots)), 2):
            terms[own] *= knots[other] / (knots[other] - knots[own])
        return np.asarray(terms.sum(axis=0))

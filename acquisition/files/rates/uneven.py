"""Samples taken at uneven times, as by a variable-step solver or a polling loop."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from acquisition.signals.arrays import Flags, Floats, Indices
from acquisition.signals.piecewise import (
    differences,
    not_finite,
    places_of,
    spread,
    taken,
)
from acquisition.signals.spooling import Spool, filled, pieces, release, stacked, walk

_FEWEST_SAMPLES = 32
"""Our choice: fewer hold no wave to interpolate."""
_MOST_REPEATS = 0.25
"""Share of steps that are zero. Our choice: a solver repeats a time at each switching, but more
are a clock too slow to place the samples."""
_PAUSE = 3.0
"""Times a long step. Our choice: at the usual 20 samples a cycle, a spline bridges no more."""
_LONG, _LONGEST = 0.9, 0.995
"""Quantiles of the steps. Our choices: a long one, and one that only rare pauses exceed."""
_CLOSEST = 0.25
"""Of the new step. Our choice: through closer samples, noise makes a spline swing."""
_CLEARLY_SMOOTHER = 0.5
"""In power. Our choice: noise alone is up to a quarter smoother when taken as evenly spaced."""
_LOOKED_AT = 20_000
"""Samples. Our choice, for speed."""
_STEPS_FOR_QUANTILES = 1 << 20
"""Our choice: so many evenly spread steps stand for all, and take 8 MB."""
_KNOTS_AT_ONCE = 1 << 16
"""Our choice: a spline through so many takes about 20 MB."""
_REACH = 64
"""Knots. A knot's effect on a cubic spline at least halves with each further one, so beyond so
many it is lost in double precision."""


class Evened(NamedTuple):
    samples: Floats
    gaps: tuple[int, ...]


def places_the_samples(times: Floats, wave: Floats) -> bool:
    """Whether they are when the samples were taken, and not only when a computer received them."""
    if len(times) < _FEWEST_SAMPLES or not_finite(wave) is not None:
        return False
    repeats = sum(np.count_nonzero(steps == 0) for steps in differences(times))
    runs_back = any(steps.min() < 0 for steps in differences(times))
    if runs_back or repeats > _MOST_REPEATS * (len(times) - 1):
        return False
    times, wave = times[:_LOOKED_AT], wave[:_LOOKED_AT]
    as_even = _roughness(np.arange(len(wave), dtype=np.float64), wave)
    return as_even >= _CLEARLY_SMOOTHER * _roughness(times, wave)


def mean_rate(times: Floats) -> float:
    """Samples for each unit of time outside the pauses, to three digits."""
    pauses = _pauses(times)
    paused = (taken(times, pauses + 1) - taken(times, pauses)).sum()
    return float(f"{(len(times) - 1 - len(pauses)) / (times[-1] - times[0] - paused):.3g}")


def rough_rate(time_s: Floats) -> float | None:
    """In Hz, to one digit, for a log too short to hold a wave, which can only be listed."""
    if len(time_s) >= _FEWEST_SAMPLES:
        return None
    step_s = float(np.median(np.diff(time_s)))
    if step_s <= 0:
        return None
    return float(f"{1 / step_s:.1g}")


def evened(samples: Floats, time_s: Floats, rate_hz: float, gaps: tuple[int, ...]) -> Evened:
    """(channels, time) at `rate_hz`. Each stretch between pauses and `gaps` is done by itself."""
    starts = sorted({0, *gaps, *(_pauses(time_s) + 1).tolist(), len(time_s)})
    rows = [Spool(among=len(samples)) for _ in samples]
    ends = []
    for start, end in pairwise(starts):
        for piece in _interpolated(samples[:, start:end], time_s[start:end], rate_hz):
            for row, values in zip(rows, piece, strict=True):
                row.append(values)
        ends.append(rows[0].length)
    return Evened(stacked([row.array() for row in rows]), tuple(ends[:-1]))


def _pauses(times: Floats) -> Indices:
    """The samples that one follows.

    A solver's steps may span decades, but they grow by degrees, and a pause stands alone.
    """
    padded = filled(chain([np.zeros(1)], differences(times), [np.zeros(1)]), len(times) + 1)
    before, steps, after = padded[:-2], padded[1:-1], padded[2:]
    long, longest = np.quantile(spread(steps, _STEPS_FOR_QUANTILES), [_LONG, _LONGEST])
    return places_of(
        steps[span] > _PAUSE * np.clip(np.maximum(before[span], after[span]), long, longest)
        for span in walk(steps)
    )


def _interpolated(samples: Floats, time_s: Floats, rate_hz: float) -> Iterator[Floats]:
    """Pieces of (channels, time) at `rate_hz`, from the first sample on."""
    from scipy.interpolate import make_interp_spline

    knots, made = places_of(_are_knots(time_s, rate_hz)), 0
    for span in walk(knots, size=_KNOTS_AT_ONCE):
        near = knots[max(0, span.start - _REACH) : span.stop + _REACH]
        places = (time_s[near] - time_s[0]) * rate_hz
        degree = min(3, len(near) - 1)
        spline = make_interp_spline(places, samples[:, near], degree, axis=1, check_finite=False)
        last = int((time_s[knots[span.stop - 1]] - time_s[0]) * rate_hz)
        yield np.asarray(spline(np.arange(made, last + 1)))
        made = last + 1
        release(samples, time_s)


def _are_knots(time_s: Floats, rate_hz: float) -> Iterator[Flags]:
    """Piece by piece, whether a spline is laid through each: of a crowd, only through the first."""
    latest = -1.0  # The place of the last sample that was the first in its slot.
    for piece in pieces(time_s):
        places = (piece - time_s[0]) * rate_hz
        are_first = np.diff(np.floor(np.r_[latest, places] / _CLOSEST)) > 0
        firsts = np.r_[latest, places[are_first]]
        latest = firsts[-1]
        are_first[are_first.copy()] = np.diff(firsts) >= _CLOSEST / 2
        yield are_first


def _roughness(times: Floats, wave: Floats) -> float:
    """The usual squared distance of a sample from a sine through its neighbours."""
    before, after = np.diff(times)[:-1], np.diff(times)[1:]
    spans = np.maximum(before + after, np.finfo(float).tiny)
    off_line = wave[1:-1] - (after * wave[:-2] + before * wave[2:]) / spans
    bend = before * after * (wave[1:-1] - wave.mean())
    usual = spans <= np.quantile(spans, _LONG)
    share = off_line[usual] @ bend[usual] / (float(bend[usual] @ bend[usual]) or 1.0)
    return float(np.quantile((off_line - share * bend) ** 2, _LONG))

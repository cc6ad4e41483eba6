"""Changing the sample rate without aliasing."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from acquisition.signals.arrays import Floats
from acquisition.signals.measurement import Measurement
from acquisition.signals.spooling import PIECE, allocate, release
from acquisition.system.errors import BenchError

_HALF_WIDTH, _CUTOFF, _BETA = 33, 0.47, 10.2
"""Of the Kaiser-windowed sinc for streams, in output samples. Our choice: it is flat to 0.42 of the
rate, and 100 dB down from 0.52."""
_FRACTIONS = 256
"""Of an input sample, for which its taps are worked out. Our choice: a straight line between two
such sets errs by less than the filter lets through."""
_LARGEST_DENOMINATOR = 2000
"""Of the ratio of two rates. Our choice: it keeps the filter short, and the result states the rate
that it really has."""
_POLYPHASE_REACH, _POLYPHASE_BETA = 10, 8.0
"""Of the Kaiser-windowed sinc for whole signals, in samples at the lower rate. Stored models'
features rest on it: it is that of SciPy's `resample_poly`, which takes long to import."""
MOST_UPSAMPLING = 100
"""Our choice: a hundredth of the usual 1 kHz holds no supply frequency, and more fills memory."""

M = TypeVar("M", bound=Measurement)


def resample(signal: M, rate_hz: float) -> M:
    """A signal without gaps at `rate_hz`, through a polyphase anti-alias filter.

    Raises `BenchError` if its own rate is far too low for that.
    """
    if rate_hz > MOST_UPSAMPLING * signal.rate_hz:
        raise BenchError(
            f"A signal sampled at {signal.rate_hz:g} Hz is too slow to be brought to "
            f"{rate_hz:g} Hz. Check its sample rate."
        )
    if rate_hz == signal.rate_hz:
        return signal
    if signal.length < 2 or signal.length * rate_hz <= signal.rate_hz:
        return _levelled(signal, rate_hz)
    ratio = Fraction(rate_hz / signal.rate_hz).limit_denominator(
        max(_LARGEST_DENOMINATOR, round(signal.rate_hz / rate_hz))
    )
    if ratio == 1:
        return signal
    samples = _polyphase(signal.samples, ratio.numerator, ratio.denominator)
    return replace(signal, samples=samples, rate_hz=signal.rate_hz * float(ratio))


def _polyphase(samples: Floats, up: int, down: int) -> Floats:
    """(channels, time) at `up` / `down` times the rate, a piece at a time."""
    half = _POLYPHASE_REACH * max(up, down)
    taps = np.sinc(np.arange(-half, half + 1) / max(up, down))
    taps *= np.kaiser(len(taps), _POLYPHASE_BETA)
    width = math.ceil(len(taps) / up)
    taps = np.pad(taps * (up / taps.sum()), (0, width * up - len(taps)))
    # Row i is for an output whose filter ends i / up after an input sample.
    bank = np.ascontiguousarray(taps.reshape(width, up).T[:, ::-1])

    length = math.ceil(samples.shape[1] * up / down)
    result = allocate(len(samples), length)
    count = min(length, math.ceil(max(length, samples.shape[1]) / max(PIECE, 4 * width)))
    for start, end in pairwise(length * number // count for number in range(count + 1)):
        first, last = ((at * down + half) // up for at in (start, end - 1))
        windows = sliding_window_view(_extended(samples, first + 1 - width, last + 1), width, 1)
        for at in range(start, min(end, start + up)):
            newest, row = divmod(at * down + half, up)
            outputs = result[:, at:end:up]
            own = windows[:, newest - first :: down][:, : outputs.shape[1]]
            np.vecdot(own, bank[row], out=outputs)
        release(samples, result)
    return result


def _extended(samples: Floats, start: int, end: int) -> Floats:
    """Those samples. Beyond its ends the signal goes on as its point reflection, without a kink."""
    missing = (max(0, -start), max(0, end - samples.shape[1]))
    inside = np.ascontiguousarray(samples[:, max(0, start) : end])
    return np.pad(inside, ((0, 0), missing), "reflect", reflect_type="odd")


def _levelled(signal: M, rate_hz: float) -> M:
    """The mean is all that one sample, given or wanted, can hold.

    The filter would grow with the ratio of the rates, however short the signal is.
    """
    if not signal.length:
        return replace(signal, rate_hz=rate_hz)
    length = max(1, math.ceil(signal.seconds * rate_hz))
    samples = np.repeat(signal.samples.mean(axis=1, keepdims=True), length, axis=1)
    return replace(signal, samples=samples, rate_hz=rate_hz)


class Decimator:
    """Low-pass filters a stream, block by block, down to exactly `to_hz`.

    The ratio need not be whole. `delays_s` says how late each channel is sampled; the output
    channels are simultaneous. Output begins once the filter is full, so it has no start-up ripple.
    """

    def __init__(self, from_hz: float, to_hz: float, delays_s: Floats) -> None:
        self._step = from_hz / to_hz
        reach = int(np.ceil(_HALF_WIDTH * self._step))
        # Row i holds the taps for an output that falls i / _FRACTIONS after an input sample.
        offsets = np.arange(-reach, reach + 1) - np.linspace(0, 1, _FRACTIONS + 1)[:, None]
        taper = np.i0(_BETA * np.sqrt(1 - (offsets / (reach + 1)) ** 2))
        taps = np.sinc(2 * _CUTOFF * offsets / self._step) * taper
        self._taps = taps / taps.sum(axis=1, keepdims=True)
        self._shifts = (delays_s.max() - delays_s) * from_hz
        self._held = np.empty((len(delays_s), 0))
        self._dropped = self._made = 0

    def push(self, samples: Floats) -> Floats:
        held = np.concatenate([self._held, samples], axis=1)
        width = self._taps.shape[1]
        last_start = self._dropped + held.shape[1] - width - self._shifts.max()
        count = max(0, int(np.floor(last_start / self._step)) + 1 - self._made)
        starts = (self._made + np.arange(count)) * self._step - self._dropped
        out = np.empty((len(held), count))
        for channel, shift in enumerate(self._shifts if count else ()):
            whole, fraction = np.divmod(starts + shift, 1)
            row, blend = np.divmod(fraction * _FRACTIONS, 1)
            windows = sliding_window_view(held[channel], width)[whole.astype(np.intp)]
            low, high = (np.vecdot(windows, self._taps[row.astype(np.intp) + i]) for i in (0, 1))
            out[channel] = low + blend * (high - low)
        self._made += count
        spent = int(self._made * self._step) - self._dropped
        self._held, self._dropped = held[:, spent:], self._dropped + spent
        return out

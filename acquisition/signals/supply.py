"""The supply component of motor current: its frequency, phasors and sequence components."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from acquisition.signals.arrays import Complexes, Floats
from acquisition.signals.channels import PHASES
from acquisition.signals.spooling import pieces

Number = TypeVar("Number", np.float64, np.complex128)

LOWEST_SUPPLY_HZ = 4.0
"""Our choice: under the slowest drive that is judged, and above a sensor's drift."""
_LONG_S, _LONG_SAMPLES, _PIECE_S = 60.0, 1 << 20, 4.0
"""Our choice: a signal over either length is averaged in pieces of the third."""
_TURN = np.exp(2j * np.pi / 3)


@lru_cache(maxsize=16)
def hann(length: int) -> Floats:
    """A Hann window without zero ends. It is shared: do not write to it."""
    return np.hanning(length + 2)[1:-1]


@lru_cache(maxsize=256)
def fast_length(length: int) -> int:
    """The largest length up to `length` that has no prime factor above 5, for quick FFTs."""
    odd = (3**a * 5**b for a in range(5) for b in range(5))
    return int(max(k << ((length // k).bit_length() - 1) for k in odd if k <= length))


def supply_hz(samples: Floats, rate_hz: float) -> float | None:
    """Frequency of the strongest line in (channels, time), or None where there is none."""
    if samples.shape[1] < 16:
        return None
    # A long signal is averaged in pieces, which is quicker and needs no memory to speak of.
    is_long = samples.shape[1] > min(_LONG_S * rate_hz, max(_LONG_SAMPLES, _PIECE_S * rate_hz))
    length = fast_length(max(16, round(_PIECE_S * rate_hz)) if is_long else samples.shape[1])
    power = np.zeros(length // 2 + 1)
    for part in pieces(samples[:, : samples.shape[1] // length * length], length):
        spectrum = np.fft.rfft((part - part.mean(axis=1, keepdims=True)) * hann(length))
        power += (spectrum.real**2 + spectrum.imag**2).sum(axis=0)
    first = max(2, int(LOWEST_SUPPLY_HZ * length / rate_hz))
    if first >= len(power) - 1:
        return None
    peak = first + int(np.argmax(power[first:-1]))
    if not power[peak] > 0:
        return None
    left, centre, right = np.sqrt(power[peak - 1 : peak + 2])
    # Exact for one tone under a Hann window.
    offset = 2 * (right - left) / (left + 2 * centre + right)
    return float((peak + offset) * rate_hz / length)


def turning(length: int, cycles_a_sample: float) -> Complexes:
    """exp(2 pi j f n) for n = 0, 1, ..., from two short tables: a product is cheaper than exp."""
    fine = np.exp(2j * np.pi * cycles_a_sample * np.arange(128))
    coarse = np.exp(2j * np.pi * cycles_a_sample * np.arange(0, length, 128))
    return np.outer(coarse, fine).ravel()[:length]


def phasors(samples: Floats, rate_hz: float, frequency_hz: float) -> Complexes:
    """Peak amplitude and angle at one frequency, along the last axis."""
    window = hann(samples.shape[-1])
    backwards = turning(len(window), -frequency_hz / rate_hz) * window
    backwards -= window * (backwards.sum() / window.sum())  # Blind to a sensor's offset.
    # On frames that overlap, a matrix product takes twice as long as these.
    in_phase = np.vecdot(samples, backwards.real.copy())
    in_quadrature = np.vecdot(samples, backwards.imag.copy())
    return np.asarray((in_phase + 1j * in_quadrature) * (2 / window.sum()))


def sequence_components(three: Complexes) -> tuple[Complexes, Complexes]:
    """Positive and negative sequence of phasors (3, ...), taking the rotation as A-B-C."""
    a, b, c = three
    return (a + _TURN * b + _TURN**2 * c) / 3, (a + _TURN**2 * b + _TURN * c) / 3


def space_vector(three: Floats) -> Complexes:
    """Of samples (3, ...). Its size is a balanced phase's peak."""
    a, b, c = three
    return np.asarray((a + _TURN * b + _TURN**2 * c) * (2 / 3))


def is_reversed_rotation(three: Complexes) -> bool:
    """Whether the phases of phasors (3, ...) follow each other as A-C-B, which is no fault."""
    positive, negative = sequence_components(three)
    return bool(np.abs(negative).sum() > np.abs(positive).sum())


def with_and_against(three: Complexes) -> tuple[Complexes, Complexes]:
    """The sequence that turns with the motor and the one against it, whatever the rotation."""
    return sequence_components(three[[0, 2, 1]] if is_reversed_rotation(three) else three)


def all_three(rows: NDArray[Number], phases: Sequence[str]) -> NDArray[Number]:
    """(3, ...), of samples or phasors of two or three `phases`. A missing one balances them."""
    three: NDArray[Number] = np.repeat(-rows.sum(axis=0, keepdims=True), len(PHASES), axis=0)
    three[[PHASES.index(phase) for phase in phases]] = rows
    return three

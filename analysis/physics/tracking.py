"""Spectra that follow the supply's own phase, so that its wander and ramps blur no line.

Every line of interest lies at some multiple of the supply frequency, its order, plus a multiple of
the slip frequency. Turning the current back by that order times the supply's angle leaves only the
part that moves with the slip frequency, which stays put at constant torque.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

from acquisition.signals.arrays import Complexes, Floats, Indices
from acquisition.signals.measurement import Currents
from acquisition.signals.supply import fast_length, hann, phasors, supply_hz, turning
from analysis.physics.lines import level_db, pieces, refined

STEPS_A_BIN = 4
"""Steps of a band in 1 / seconds. With four, a peak between steps reads at most 0.1 dB low."""
TERMS_A_SECOND, LEAST_TERMS = 0.5, 3
"""Of the polynomial that follows the supply. It tracks changes slower than about 0.16 Hz, where
the grid's wander lies, and leaves the sidebands of any slip over 0.25% at 50 Hz."""
LOBE_BINS = 2.0
"""Half the width of a line under a Hann window, in 1 / seconds."""
CLEAR_DB = 12.0
"""Noise stands this far above its mean once in ten million bins."""
FAINTEST = 1e-10
"""-100 dB, under any sensor's noise. In a computed signal only rounding lies below it."""
INNER_WEIGHT = 0.05
"""Under this weight of the window, the ends of a piece say little about the supply."""
HANN_BANDWIDTH = 1.5
"""A Hann window's noise bandwidth, in bins."""
FLOOR_BINS, FLOOR_SHARE = 16, 0.08
"""The noise is the median over this many bins, or this share of the supply frequency if more."""
_SKIRT = np.arange(-STEPS_A_BIN - 1, STEPS_A_BIN + 2)
"""A line is the highest point within these steps, which reach a little over a bin either way."""


@dataclass(frozen=True)
class Peak:
    offset_hz: float
    """From the middle of its band."""
    level_db: float
    """Against the supply line."""
    prominence_db: float
    """Above the noise around it."""


@dataclass(frozen=True, eq=False)
class Band:
    """Power around one order of the supply. A line as large as the supply's reads 1."""

    power: Floats
    step_hz: float
    floor_hz: float
    """The width over which the noise is judged."""

    @property
    def reach_hz(self) -> float:
        """From its middle to either end."""
        return len(self.power) // 2 * self.step_hz

    @property
    def offsets_hz(self) -> Floats:
        return np.asarray((np.arange(len(self.power)) - len(self.power) // 2) * self.step_hz)

    @cached_property
    def floor(self) -> Floats:
        """The mean power of the noise around each step."""
        width = min(round(self.floor_hz / self.step_hz), len(self.power))
        starts = np.arange(0, len(self.power) - width + 1, max(1, width // 2))
        around = self.power[starts[:, None] + np.arange(0, width, STEPS_A_BIN // 2)]
        medians = np.sort(around)[:, around.shape[1] // 2] / np.log(2) + FAINTEST
        return np.asarray(np.interp(np.arange(len(self.power)), starts + width / 2, medians))

    def place(self, offset_hz: float) -> int:
        """The nearest step that has a neighbour on each side."""
        step = round(offset_hz / self.step_hz) + len(self.power) // 2
        return min(max(step, 1), len(self.power) - 2)

    def power_at(self, offsets_hz: Floats) -> Floats:
        """At the nearest steps, or at the band's ends."""
        steps = np.rint(offsets_hz / self.step_hz).astype(np.intp) + len(self.power) // 2
        return self.power.take(steps, mode="clip")

    def peak(self, offset_hz: float, within_hz: float = 0.0) -> Peak:
        """The highest point within reach."""
        near = self._steps(offset_hz - within_hz, offset_hz + within_hz)
        return self._peak_at(near.start + int(self.power[near].argmax()))

    def smeared(self, offset_hz: float, within_hz: float) -> Peak:
        """A line that moved about within reach: its top, with the level of all its power."""
        top = self.peak(offset_hz, within_hz)
        if top.prominence_db <= CLEAR_DB:
            return top
        near = self._steps(offset_hz - within_hz, offset_hz + within_hz)
        above_noise = (self.power[near] - self.floor[near]).sum()
        whole_db = level_db(above_noise / (STEPS_A_BIN * HANN_BANDWIDTH))
        return replace(top, level_db=max(top.level_db, whole_db))

    def peaks(self, low_hz: float, high_hz: float, prominence_db: float) -> list[Peak]:
        """Every line between two offsets that stands out so far and is no other line's skirt."""
        inside = self._steps(low_hz, high_hz)
        least = self.floor[inside] * 10 ** (prominence_db / 10)
        places = inside.start + (self.power[inside] >= least).nonzero()[0]
        if not len(places):
            return []
        near = self.power.take(_SKIRT[:, None] + places, mode="clip")
        tops = places[self.power[places] >= near.max(axis=0)]
        return [self._peak_at(place) for place in tops.tolist()]

    def _steps(self, low_hz: float, high_hz: float) -> slice:
        return slice(self.place(low_hz), self.place(high_hz) + 1)

    def _peak_at(self, place: int) -> Peak:
        from_start_hz, power = refined(self.power, place, self.step_hz)
        offset_hz = from_start_hz - self.reach_hz
        return Peak(offset_hz, level_db(power), level_db(power / self.floor.item(place)))


class Tracked:
    """One stretch of running, in pieces whose power is averaged."""

    def __init__(self, signal: Currents) -> None:
        self._pieces = [_Piece(samples, signal.rate_hz) for samples in pieces(signal)]
        self._bands: dict[tuple[float, float], Band] = {}
        self.seconds: float = self._pieces[0].seconds
        """Of one piece, which sets the resolution."""
        self.supply_hz = float(np.mean([piece.supply_hz for piece in self._pieces]))
        self.top_hz = signal.rate_hz / 2
        self.swing = max(piece.swing_hz / piece.supply_hz for piece in self._pieces)
        """How far the supply frequency strays from its mean within a piece, as a share."""
        lowest, highest = (end([piece.sizes for piece in self._pieces]) for end in (np.min, np.max))
        self.size_change: float = float(highest / max(lowest, 1e-300) - 1)
        """From the smallest current to the largest, as a share."""

    @property
    def lobe_hz(self) -> float:
        """Two lines nearer than this are not told apart."""
        return LOBE_BINS / self.seconds

    @property
    def nearest_hz(self) -> float:
        """A line nearer to the supply than this is partly taken out with it."""
        return (_terms(self.seconds) / np.pi + 0.75 * LOBE_BINS) / self.seconds

    def around(self, order: float, reach_hz: float) -> Band:
        """A negative order turns against the supply. The supply line itself is taken out."""
        if (order, reach_hz) not in self._bands:
            first, *others = (piece.power(order, reach_hz) for piece in self._pieces)
            power = sum(others, first) / len(self._pieces)
            floor_hz = max(FLOOR_BINS / self.seconds, FLOOR_SHARE * self.supply_hz)
            self._bands[order, reach_hz] = Band(power, 1 / (STEPS_A_BIN * self.seconds), floor_hz)
        return self._bands[order, reach_hz]


def seconds_to_show(offset_hz: float) -> float:
    """How long a record must be for a line this near the supply; infinite if it is too near."""
    room_hz = offset_hz - TERMS_A_SECOND / np.pi
    return float((LEAST_TERMS / np.pi + 0.75 * LOBE_BINS) / room_hz) if room_hz > 0 else np.inf


def _terms(seconds: float) -> int:
    return LEAST_TERMS + int(TERMS_A_SECOND * seconds)


class _Piece:
    def __init__(self, samples: Floats, rate_hz: float) -> None:
        samples = samples[:, : fast_length(samples.shape[1])]
        self.seconds: float = samples.shape[1] / rate_hz
        rough_hz = supply_hz(samples, rate_hz) or rate_hz / 20
        self._scale = 1 / samples.shape[1]
        self._spectrum = np.fft.fft(_combined(samples, rate_hz, rough_hz))
        self._follow(round(rough_hz * self.seconds))

    def power(self, order: float, reach_hz: float) -> Floats:
        steps = round(reach_hz * self.seconds * STEPS_A_BIN)
        half = int(reach_hz * self.seconds + abs(order) * self.swing_hz * self.seconds) + 8
        centre = round(order * self.supply_hz * self.seconds)
        baseband = self._baseband(centre, half)
        time = _times(len(baseband))
        angle = order * np.interp(time, self._time, self._angle) - np.pi * centre * time
        power = _fine_power(baseband / np.sqrt(self._supply_power), angle)
        return np.concatenate([power[len(power) - steps :], power[: steps + 1]], dtype=np.float64)

    def _baseband(self, centre: int, half: int) -> Complexes:
        """The bins around `centre`, as a slow signal that is still under the window."""
        size = fast_length(round(2.2 * half) + 8)
        bins = centre + _bins(size)
        taken = self._spectrum.take(bins, mode="wrap")
        taken[np.abs(bins) >= len(self._spectrum) // 2] = 0
        return np.fft.ifft(taken, norm="forward")

    def _follow(self, centre: int) -> None:
        """Find the supply's angle, and take its line out of the spectrum."""
        baseband = self._baseband(centre, max(4, round(0.5 * centre)))
        size, self._time = len(baseband), _times(len(baseband))
        window = np.cos(np.pi / 2 * self._time) ** 2
        basis = np.asarray(legendre.legvander(self._time, _terms(self.seconds) - 1), np.float64)
        fit = _least_squares(basis, window)
        lead = basis @ (fit @ np.unwrap(np.angle(baseband)))
        turn = np.exp(1j * lead)
        supply = window * turn * (basis @ (fit @ (baseband / turn / np.maximum(window, 1e-3))))
        bins = centre + _bins(size)
        self._spectrum[bins % len(self._spectrum)] -= np.fft.fft(supply) / size
        self._supply_power = float(np.abs(supply).mean()) ** 2 + 1e-300
        self._angle = lead + np.pi * centre * self._time
        turns = np.gradient(self._angle, self._time) / np.pi
        mean = float(np.average(turns, weights=window))
        self.supply_hz = max(mean, 1.0) / self.seconds
        inner = window > INNER_WEIGHT
        self.swing_hz = float(np.abs(turns - mean)[inner].max()) / self.seconds
        sizes = np.abs(supply[inner]) / window[inner] * self._scale
        self.sizes = (float(sizes.min()), float(sizes.max()))


def _fine_power(signal: Complexes, angle: Floats) -> NDArray[np.float32]:
    """The power spectrum of a signal that is turned back by `angle`, with `STEPS_A_BIN` steps.

    Each step within a bin has its own transform, in single precision, so that NumPy does all four
    in the time of one. That rounds at -130 dB of the strongest line, and the supply's is not there.
    """
    back = angle.astype(np.float32)
    turned = signal.astype(np.complex64) * (np.cos(back) - 1j * np.sin(back))
    spectra = np.fft.fft(turned * _part_turns(len(signal)), norm="forward")
    return np.asarray((spectra.real**2 + spectra.imag**2).T.ravel())


@lru_cache(maxsize=64)
def _part_turns(size: int) -> NDArray[np.complex64]:
    """(steps, time): what moves a spectrum down by each step of a bin. It is shared."""
    steps = range(STEPS_A_BIN)
    return np.array([turning(size, -step / STEPS_A_BIN / size) for step in steps], np.complex64)


def _bins(size: int) -> Indices:
    """In the order of a transform: from zero up, then the negative ones."""
    bins = np.arange(size)
    bins[(size + 1) // 2 :] -= size
    return bins


def _times(count: int) -> Floats:
    """From -1 at the start of a piece to 1 at its end."""
    return np.arange(count) * (2 / count) - 1


def _least_squares(basis: Floats, weights: Floats) -> Floats:
    """The matrix that gives the basis's coefficients for a series."""
    weighted = basis.T * weights
    return np.asarray(np.linalg.solve(weighted @ basis + 1e-9 * np.eye(basis.shape[1]), weighted))


def _combined(samples: Floats, rate_hz: float, frequency_hz: float) -> Complexes:
    """The phases as one windowed signal, in which what turns with the supply adds up."""
    weights = phasors(samples[:, : round(8 * rate_hz / frequency_hz)], rate_hz, frequency_hz).conj()
    weights /= max(float(np.abs(weights).sum()), 1e-300)
    combined = weights.real @ samples + 1j * (weights.imag @ samples)
    window = hann(len(combined))
    return np.asarray((combined - combined @ window / window.sum()) * window)

"""What voltages and currents together show at a motor's terminals."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import BaseModel, ConfigDict

from acquisition.signals.arrays import Complexes, Floats
from acquisition.signals.measurement import Currents
from acquisition.signals.supply import (
    hann,
    is_reversed_rotation,
    phasors,
    sequence_components,
    space_vector,
)
from analysis.physics.slip import USABLE_BAND

FRAME_CYCLES = 10
"""Of the frames in which phasors are taken, as in power-quality meters."""
FIXED_SWING = 0.008
"""Of the frequency. A frame then reads the fundamental at most 0.5% low."""
HIGHEST_HARMONIC = 25
TAPER = 0.2
"""The share at each end of a stretch that is faded out for the flux, and gives no torque."""
TORQUE_S = 10.0
"""Of the middle of a longer stretch: the torque of steady running needs no more."""


class Sequences(BaseModel):
    """Peak phasors of the fundamental, with the positive-sequence voltage as the real axis."""

    model_config = ConfigDict(frozen=True)

    volts: float
    amps: complex
    negative_volts: complex
    negative_amps: complex
    zero_volts: complex
    zero_amps: complex
    """A three-wire motor draws none, so it is the current sensors' mismatch."""


def distortion_of(samples: Floats, rate_hz: float, supply_hz: float) -> float | None:
    """The harmonics of (phases, time) over the fundamental. None if the seventh is out of band."""
    orders = np.arange(1, _highest_harmonic(rate_hz, supply_hz) + 1)
    if len(orders) < 7:
        return None
    length = min(round(FRAME_CYCLES * rate_hz / supply_hz), samples.shape[1])
    frames = sliding_window_view(samples, length, axis=1)[:, ::length]
    angles = np.outer(np.arange(length), 2 * np.pi * orders * supply_hz / rate_hz)
    kernels = hann(length)[:, None] * np.hstack([np.cos(angles), np.sin(angles)])
    powers = ((frames @ kernels) ** 2).reshape(-1, len(orders)).sum(axis=0)
    return float(np.sqrt(powers[1:].sum() / powers[0]))


def _highest_harmonic(rate_hz: float, supply_hz: float) -> int:
    return min(HIGHEST_HARMONIC, int(USABLE_BAND * rate_hz / 2 / supply_hz))


class Terminals:
    """`voltages` is (3, time), of the equivalent star, in the currents' phase order."""

    def __init__(
        self, currents: Currents, voltages: Floats, supply_hz: float, swing: float = 0.0
    ) -> None:
        self.rate_hz, self.supply_hz = currents.rate_hz, supply_hz
        self.is_fixed = swing < FIXED_SWING
        """Whether the frequency holds still. If not, phasors are right only in their ratios."""
        self._length = min(round(FRAME_CYCLES * self.rate_hz / supply_hz), currents.length)
        self._hop = max(1, self._length // 2)
        is_reversed = is_reversed_rotation(self._phasors(voltages, 1))
        order = [0, 2, 1] if is_reversed else slice(None)
        self.phases = "ACB" if is_reversed else "ABC"
        """In the order in which they follow each other."""
        self._voltages, self._currents = voltages[order], currents.samples[order]
        self._voltage_lines = self._phasors(self._voltages, 1)
        positive = sequence_components(self._voltage_lines)[0]
        self._turn = np.exp(1j * np.angle(positive))

    @cached_property
    def sequences(self) -> Sequences:
        volts = (self._voltage_lines / self._turn).mean(axis=1)
        amps = (self._phasors(self._currents, 1) / self._turn).mean(axis=1)
        positive_volts, negative_volts = sequence_components(volts)
        positive_amps, negative_amps = sequence_components(amps)
        return Sequences(
            volts=float(positive_volts.real),
            amps=complex(positive_amps),
            negative_volts=complex(negative_volts),
            negative_amps=complex(negative_amps),
            zero_volts=complex(volts.mean()),
            zero_amps=complex(amps.mean()),
        )

    @property
    def line_volts(self) -> float:
        """The mean RMS between lines, of the fundamental, by which a drive is judged too."""
        lines = self._voltage_lines - np.roll(self._voltage_lines, 1, axis=0)
        return float(np.abs(lines).mean() / np.sqrt(2))

    @property
    def voltage_unbalance(self) -> float:
        return abs(self.sequences.negative_volts) / self.sequences.volts

    @cached_property
    def power_w(self) -> float:
        return float((self._alternating(self._voltages) * self._currents).sum(axis=0) @ self._mean)

    @property
    def reactive_var(self) -> float:
        """Of the fundamental's positive sequence."""
        return -1.5 * self.sequences.volts * self.sequences.amps.imag

    @property
    def power_factor(self) -> float:
        """Real power over the sum of each phase's RMS volts times RMS amperes."""
        volts, amps = (
            np.sqrt(self._alternating(one) ** 2 @ self._mean)
            for one in (self._voltages, self._currents)
        )
        return self.power_w / float(volts @ amps)

    @property
    def highest_harmonic(self) -> int:
        return _highest_harmonic(self.rate_hz, self.supply_hz)

    @cached_property
    def distortion(self) -> float | None:
        """Harmonics between lines, over the fundamental. None if the seventh cannot be seen."""
        if not self.is_fixed:
            return None
        lines = self._voltages - np.roll(self._voltages, 1, axis=0)
        return distortion_of(lines, self.rate_hz, self.supply_hz)

    def harmonic(self, order: int) -> tuple[complex, complex]:
        """Peak volts and amperes of a harmonic. A negative order turns against the supply."""
        sequence, turn = int(order < 0), self._turn ** abs(order)
        volts, amps = (
            complex((sequence_components(self._phasors(one, abs(order)))[sequence] / turn).mean())
            for one in (self._voltages, self._currents)
        )
        return volts, amps

    def torque_a_pole_pair(self, stator_ohms: float) -> Floats:
        """In Nm, in the air gap, over the middle of the stretch: 1.5 (flux x current)."""
        spare = max(0, self._currents.shape[1] - round(TORQUE_S * self.rate_hz)) // 2
        middle = slice(spare, self._currents.shape[1] - spare)
        current = space_vector(self._alternating(self._currents)[:, middle])
        drive = space_vector(self._voltages[:, middle]) - stator_ohms * current
        edge = int(TAPER * len(drive))
        fade = np.sin(np.pi / 2 * np.arange(edge) / edge) ** 2
        drive[:edge] *= fade
        drive[len(drive) - edge :] *= fade[::-1]
        hertz = np.fft.fftfreq(len(drive), 1 / self.rate_hz)
        # A probe's offset and drift would grow without bound in the integral.
        hertz[np.abs(hertz) < self.supply_hz / 4] = np.inf
        flux = np.fft.ifft(np.fft.fft(drive) / (2 * np.pi * hertz)) / 1j
        torque = 1.5 * (flux.conj() * current).imag
        return np.asarray(torque[edge : len(torque) - edge])

    def wave(self, order: int, amps: complex) -> Floats:
        """(3, time), for A, B and C: a harmonic as `harmonic` gives it, following the supply."""
        steps = np.arange(len(self._turn)) * self._hop
        pace = 2 * np.pi * self.supply_hz / self.rate_hz
        lead = np.unwrap(np.angle(self._turn * np.exp(-1j * pace * steps)))
        samples = np.arange(self._currents.shape[1])
        angle = pace * samples + np.interp(samples, steps + self._length / 2, lead)
        places = np.array([self.phases.index(phase) for phase in "ABC"])
        turns = np.exp(-2j * np.pi / 3 * np.sign(order) * places)
        turning, waves = np.exp(1j * abs(order) * angle), np.empty((3, len(angle)))
        for wave, phasor in zip(waves, amps * turns, strict=True):  # In turn, to hold little.
            wave[:] = (phasor * turning).real
        return waves

    @cached_property
    def _mean(self) -> Floats:
        """Weights for a mean that a broken cycle at the ends does not move."""
        window = hann(self._currents.shape[1])
        return np.asarray(window / window.sum())

    def _alternating(self, samples: Floats) -> Floats:
        """Without the sensors' offsets, and without what the three phases have in common."""
        own = samples - samples.mean(axis=0)
        return np.asarray(own - (own @ self._mean)[:, None])

    def _phasors(self, samples: Floats, order: int) -> Complexes:
        frames = sliding_window_view(samples, self._length, axis=1)[:, :: self._hop]
        return phasors(frames, self.rate_hz, order * self.supply_hz)

"""The whole spectrum of a steady stretch and its wave shape, relative to its supply line."""

from dataclasses import dataclass

import numpy as np

from acquisition.signals.arrays import Complexes, Floats
from acquisition.signals.measurement import Currents
from acquisition.signals.supply import (
    all_three,
    fast_length,
    hann,
    phasors,
    supply_hz,
    turning,
    with_and_against,
)
from analysis.physics.lines import pieces

PADDING = 2
"""Steps in a bin. Our choice: with two, a parabola through three of them finds a line's top."""


@dataclass(frozen=True, eq=False)
class _Piece:
    samples: Floats
    supply_hz: float
    supply: Complexes
    """Each phase's phasor."""


class Spectrum:
    """A line as large as the supply's reads 1. The supply line itself is taken out."""

    def __init__(self, signal: Currents) -> None:
        self._rate_hz, self._phases = signal.rate_hz, signal.phases
        self._pieces = [_piece_of(samples, signal.rate_hz) for samples in pieces(signal)]
        window = hann(self._pieces[0].samples.shape[1])
        size = fast_length(round(1.05 * PADDING * len(window)))
        found_hz = [piece.supply_hz for piece in self._pieces]
        self.supply_hz = float(np.median(found_hz))
        self.seconds = len(window) / signal.rate_hz
        """The length of one piece, which sets the resolution."""
        self.step_hz = signal.rate_hz / size
        centre = round(self.supply_hz / self.step_hz)
        self.first_hz = self.supply_hz - centre * self.step_hz
        """Within half a step of zero, so that the supply falls exactly on a step."""
        room = size // 2 - int(max(found_hz) / self.step_hz) - 2
        offsets = np.arange(max(min(int(self.supply_hz / self.step_hz), room), 3))
        self.power = np.zeros(size // 2)
        """Of the phases combined, from `first_hz` on."""
        self.modulation = np.zeros(len(offsets))
        """The envelope's spectrum, from 0 to the supply frequency."""
        for piece in self._pieces:
            # Shifted so that the supply falls on one step in every piece, and its sidebands pair.
            shift = turning(len(window), centre / size - piece.supply_hz / signal.rate_hz)
            spectrum = np.fft.fft(self._residual(piece) * shift * window, size) * (2 / window.sum())
            forward = spectrum[: size // 2]
            self.power += (forward.real**2 + forward.imag**2) / len(found_hz)
            envelope = spectrum[centre + offsets] + spectrum[centre - offsets].conj()
            self.modulation += np.abs(envelope) ** 2 / len(found_hz)

    def negative_sequence(self) -> complex:
        """I2 / I1 in the motor's own rotation. NaN for one phase; two are balanced by a third."""
        given = np.array([piece.supply for piece in self._pieces]).T
        if len(given) < 2:
            return complex(np.nan, np.nan)
        forward, backward = with_and_against(all_three(given, self._phases))
        return complex(np.vdot(forward, backward) / (np.vdot(forward, forward) + 1e-300))

    def harmonic(self, order: int) -> Complexes:
        """Each phase's harmonic against its own fundamental, in size and angle."""
        ratios = [
            phasors(piece.samples, self._rate_hz, order * piece.supply_hz)
            * np.exp(-1j * order * np.angle(piece.supply))
            / np.maximum(np.abs(piece.supply), 1e-300)
            for piece in self._pieces
        ]
        return np.asarray(np.mean(ratios, axis=0))

    def _residual(self, piece: _Piece) -> Complexes:
        """The phases combined, without their supply line.

        Each phase is weighted by its own phasor. What turns with the supply then adds up, while
        noise does not, whatever the rotation and however many phases there are.
        """
        lines = piece.supply
        weights = lines.conj() / max(float(np.sum(np.abs(lines) ** 2)), 1e-300)
        combined = weights.real @ piece.samples + 1j * (weights.imag @ piece.samples)
        supply = turning(len(combined), piece.supply_hz / self._rate_hz)
        combined -= weights @ lines / 2 * supply + weights @ lines.conj() / 2 * supply.conj()
        window = hann(len(combined))
        return np.asarray(combined - combined @ window / window.sum())


def _piece_of(samples: Floats, rate_hz: float) -> _Piece:
    frequency_hz = supply_hz(samples, rate_hz) or rate_hz / 20
    return _Piece(samples, frequency_hz, phasors(samples, rate_hz, frequency_hz))

"""The broken-bar line, (1 - 2s) f, followed through a direct start.

It falls to zero at half speed and rises again. Only the rising arm is judged, since a sound motor
has a lobe of its own in the first half. The slip comes from the current: with no load, the heat
still to be made in the rotor is proportional to the slip squared.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from acquisition.quality.inrush import Inrush
from acquisition.signals.arrays import Complexes, Floats
from acquisition.signals.measurement import Currents
from acquisition.signals.resampling import resample
from acquisition.signals.supply import hann
from analysis.physics.lines import levels_db

SAMPLES_A_CYCLE = 20
LEAST_FRAME_CYCLES, STEPS_A_FRAME = 7, 24
"""A shorter frame does not part the line from the supply. A slow start gets longer ones."""
SUPPLY_TERMS = 4
"""The supply line is taken out of each frame as a cubic, since it falls as the motor speeds up."""
ORDER_STEP = 0.02
ORDERS = np.arange(ORDER_STEP, 2.5, ORDER_STEP)
"""Multiples of the supply frequency."""
JUDGED = np.arange(0.28, 0.69, ORDER_STEP)
"""Up to the supply line's skirt."""
NOISE_FROM = 1.4
"""Above this order, most of the spectrum is noise."""
EXPONENTS = np.arange(0.4, 0.9, 0.025)
"""Slip is the share of heat to come, to this power: 0.5, or more with deep bars or a load."""
_SUPPLY_REACH = 0.2


@dataclass(frozen=True, eq=False)
class RunUp:
    """Levels are in dB against the locked-rotor current. Times are from switching on."""

    level_db: float
    noise_db: float
    rotor_share: float
    """About the rotor's share of the impedance where the line is judged, which scales the line."""
    times_s: Floats
    frequencies_hz: Floats
    spectrogram_db: Floats
    """(times, frequencies), without the supply line."""
    path_s: Floats
    path_hz: Floats
    """Where the line was judged."""


def follow(signal: Currents, inrush: Inrush) -> RunUp:
    """`inrush` is a direct start in `signal` that came up to speed."""
    hertz, cycles = inrush.supply_hz, len(inrush.envelope)
    # The line sweeps two orders in the run-up. This frame is as sharp in time as in frequency.
    frame_cycles = max(LEAST_FRAME_CYCLES, round(math.sqrt(cycles / 2)))
    part = signal.between(inrush.on_s, inrush.end_s + frame_cycles / hertz)
    part = part.cut(*part.spans()[0])
    samples = resample(part, SAMPLES_A_CYCLE * hertz).samples
    length = frame_cycles * SAMPLES_A_CYCLE
    hop = length // STEPS_A_FRAME
    lines = sliding_window_view(samples, length, axis=1)[:, ::hop] @ _kernels(length)
    frames_db = levels_db((np.abs(lines) ** 2).mean(axis=0) / (2 * inrush.locked_rms**2))
    centres = (hop * np.arange(len(frames_db)) + length / 2) / SAMPLES_A_CYCLE
    columns = np.rint(JUDGED / ORDER_STEP).astype(np.intp) - 1
    paths = [_path(inrush, exponent) for exponent in EXPONENTS]
    rows = [centres.searchsorted(path).clip(0, len(centres) - 1) for path in paths]
    # The line lasts over the whole path. What is left of the switching on dies away along it,
    # and the shaft's line only crosses it.
    lasting_db = [min(map(np.mean, np.array_split(frames_db[own, columns], 3))) for own in rows]
    best = int(np.argmax(lasting_db))
    on_path = np.interp(paths[best], np.arange(cycles) + 0.5, inrush.envelope).mean()
    return RunUp(
        rotor_share=math.sqrt(max(1 - (on_path / inrush.locked_rms) ** 2, 0)),
        level_db=float(lasting_db[best]),
        noise_db=float(np.median(frames_db[rows[best]][:, ORDERS > NOISE_FROM])),
        times_s=centres / hertz,
        frequencies_hz=ORDERS * hertz,
        spectrogram_db=frames_db,
        path_s=paths[best] / hertz,
        path_hz=JUDGED * hertz,
    )


def _path(inrush: Inrush, exponent: float) -> Floats:
    """When, in cycles, the line passes each judged order."""
    heat = np.r_[0, np.cumsum(np.maximum(inrush.envelope**2 - inrush.running**2, 0))]
    slips = (1 - JUDGED) / 2
    return np.asarray(np.interp(1 - slips ** (1 / exponent), heat / heat[-1], np.arange(len(heat))))


def _kernels(length: int) -> Complexes:
    """(samples, orders): each gives a line's amplitude, blind to the supply line and an offset."""
    window, time = hann(length), np.linspace(-1, 1, length)
    angle = 2 * np.pi * np.arange(length) / SAMPLES_A_CYCLE
    supply = [
        time**power * wave(angle) for power in range(SUPPLY_TERMS) for wave in (np.cos, np.sin)
    ]
    known = np.array([*supply, np.ones(length)]).T
    waves = np.exp(1j * np.outer(angle, ORDERS))
    weighted = known.T * window
    rest = waves - known @ np.linalg.solve(weighted @ known, weighted @ waves)
    kernels = window[:, None] * rest.conj()
    gains = np.abs((kernels * waves).sum(axis=0))
    # Beside the supply nothing is left of a line, and restoring it would only show noise.
    gains[np.abs(ORDERS - 1) < _SUPPLY_REACH] = window.sum()
    return np.asarray(2 * kernels / gains)

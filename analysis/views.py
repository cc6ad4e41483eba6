"""A signal reduced to the few thousand points that a plot can show."""

from dataclasses import dataclass

import numpy as np

from acquisition.resampling import resample
from acquisition.signal import DEFAULT_RATE_HZ, Floats, Signal
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Recording
from analysis.envelope import analytic
from analysis.spectrum import amplitude_spectrum, decibels

POINTS = 3000
SPECTRUM_S = 120.0


@dataclass(frozen=True)
class Curves:
    x: Floats
    y: Floats
    """(curves, points)"""


@dataclass(frozen=True)
class Overview:
    phases: tuple[str, ...]
    unit: str
    seconds: float
    waveform: Curves
    envelope: Curves
    spectrum: Curves


def thinned(x: Floats, y: Floats, points: int = POINTS) -> Curves:
    """The lowest and highest value of each small stretch, so that no peak is lost."""
    step = -(-2 * len(x) // points)
    if step <= 2:
        return Curves(x, y)
    starts = np.arange(0, len(x), step)
    ends = [extreme.reduceat(y, starts, axis=1) for extreme in (np.minimum, np.maximum)]
    return Curves(np.repeat(x[starts], 2), np.stack(ends, axis=-1).reshape(len(y), -1))


def spectrum_of(signal: Signal, points: int = 4 * POINTS) -> Curves:
    """In dB below the strongest line."""
    frequencies, amplitudes = amplitude_spectrum(signal.samples, signal.rate_hz)
    return thinned(frequencies, decibels(amplitudes, float(amplitudes.max())), points)


def overview(signal: Signal) -> Overview:
    time_s = np.arange(signal.length) / signal.rate_hz
    x, y = [], []
    for start, end in signal.spans():
        piece = signal.cut(start, end)
        if piece.rate_hz > 4 * DEFAULT_RATE_HZ and piece.seconds > 1:
            piece = resample(piece, 2 * DEFAULT_RATE_HZ)
        x.append(start / signal.rate_hz + np.arange(piece.length) / piece.rate_hz)
        y.append(np.abs(analytic(piece.samples, piece.rate_hz)))
    return Overview(
        signal.phases,
        signal.unit,
        signal.seconds,
        thinned(time_s, signal.samples),
        thinned(np.concatenate(x), np.hstack(y)),
        spectrum_of(signal.longest_piece().cut(0, round(SPECTRUM_S * signal.rate_hz))),
    )


def recording_overview(workspace: Workspace, recording: Recording) -> Overview:
    """The whole take, whatever its trim."""
    return overview(workspace.load(recording, trimmed=False))

"""A line that is there for only part of a segment."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from acquisition.signals.measurement import Currents
from acquisition.signals.supply import phasors
from analysis.physics.lines import levels_db

HOPS_A_FRAME, LEAST_FRAME_S = 4, 1.0
FRAME_BEATS = 9.0
"""A frame holds this many beats of the line with the supply, which keeps the supply's skirt out."""
LEAST_ON, LEAST_OFF = 6, 4
"""Frames. Each is more than one whole frame's worth of independent signal."""
ON_DB, OFF_DB = 6.0, 15.0
"""The line is on within the first of its top, and off beyond the second."""
UNBROKEN = 0.9
"""Two lines that beat also come and go, but not just once."""


@dataclass(frozen=True)
class Spell:
    start_s: float
    end_s: float
    level_db: float


def spell_of(signal: Currents, supply_hz: float, offset_hz: float) -> Spell | None:
    """When the line was there and its level then, if that was only part of the time."""
    hop = round(max(FRAME_BEATS / abs(offset_hz), LEAST_FRAME_S) * signal.rate_hz / HOPS_A_FRAME)
    if signal.length < (LEAST_ON + LEAST_OFF + 2) * hop:
        return None
    frames = sliding_window_view(signal.samples, HOPS_A_FRAME * hop, axis=1)[:, ::hop]
    line = np.abs(phasors(frames, signal.rate_hz, supply_hz + offset_hz)) ** 2
    supply = np.abs(phasors(frames, signal.rate_hz, supply_hz)) ** 2
    frames_db = levels_db(line.sum(axis=0) / supply.sum(axis=0))
    top_db = float(np.sort(frames_db)[-3])
    on = np.flatnonzero(frames_db > top_db - ON_DB)
    first, last = int(on[0]), int(on[-1])
    off_db = np.r_[frames_db[: max(0, first - 1)], frames_db[last + 2 :]]
    if len(off_db) < LEAST_OFF or np.median(off_db) > top_db - OFF_DB:
        return None
    if len(on) < max(LEAST_ON, UNBROKEN * (last - first + 1)):
        return None
    # A frame is on once its middle is.
    hop_s = hop / signal.rate_hz
    start_s = 0.0 if first == 0 else (first + HOPS_A_FRAME / 2 - 0.5) * hop_s
    end_s = (
        signal.seconds if last == len(frames_db) - 1 else (last + HOPS_A_FRAME / 2 + 0.5) * hop_s
    )
    return Spell(start_s, end_s, top_db)

"""Slip without a tachometer, from the pair of lines at the supply plus and minus shaft speed."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from acquisition.workspace.records import Motor
from analysis.physics.lines import Lines, level_db

LEAST_SLIP, MOST_SLIP = 0.001, 0.08
PAIR_PROMINENCE_DB = 9.0
"""Both lines stand this far above the noise, which noise alone does once in millions of places."""
PAIR_MISMATCH_DB = 15.0
"""Two lines further apart in level than this do not come from one modulation."""


@dataclass(frozen=True)
class Speed:
    slip: float
    slip_error: float
    pole_pairs: int
    rotation_hz: float
    source: Literal["rotation lines", "typed speed"]

    @property
    def rpm(self) -> float:
        return 60 * self.rotation_hz

    def in_words(self) -> str:
        error_rpm = self.rpm / (1 - self.slip) * self.slip_error
        speed = f"{self.rpm:.0f} ± {max(1, error_rpm):.0f} rpm"
        return f"{speed}, slip {self.slip:.2%}, from the {self.source}"


def typed_speed(rpm: float, supply_hz: float, motor: Motor) -> Speed:
    pole_pairs = motor.pole_pairs or max(1, int(60 * supply_hz / rpm))
    synchronous_rpm = 60 * supply_hz / pole_pairs
    return Speed(
        1 - rpm / synchronous_rpm, 3 / synchronous_rpm, pole_pairs, rpm / 60, "typed speed"
    )


def estimated_speed(lines: Lines, motor: Motor) -> Speed | None:
    """The nameplate narrows the search. Without one, 2 to 8 poles are tried."""
    supply_hz = lines.supply_hz
    # On a drive the slip frequency stays while the supply falls, so the slip itself grows.
    most = min(
        0.3, (2 * motor.rated_slip if motor.rated_slip else MOST_SLIP) * max(1, 50 / supply_hz)
    )
    pairs = [
        pair
        for pole_pairs in ([motor.pole_pairs] if motor.pole_pairs else (1, 2, 3, 4))
        if (pair := _best_pair(lines, pole_pairs, most))
    ]
    if not pairs:
        return None
    _, speed = max(pairs, key=lambda pair: pair[0])
    # The second harmonic of a four-pole shaft looks like a two-pole one at the same slip.
    for _, other in pairs:
        same_slip = abs(other.slip - speed.slip) < 2 * (other.slip_error + speed.slip_error)
        if speed.pole_pairs == 1 < other.pole_pairs and same_slip:
            return other
    return speed


def _best_pair(lines: Lines, pole_pairs: int, most_slip: float) -> tuple[float, Speed] | None:
    supply_hz, synchronous_hz = lines.supply_hz, lines.supply_hz / pole_pairs
    # A two-pole motor's lines lie beside 0 and twice the supply, which must be kept out.
    least = max(LEAST_SLIP, 2.5 / lines.seconds / supply_hz if pole_pairs == 1 else 0)
    tried = np.arange(
        synchronous_hz * (1 - most_slip), synchronous_hz * (1 - least), lines.step_hz / 2
    )
    if not len(tried) or not lines.holds(supply_hz + synchronous_hz):
        return None
    places = lines.place(supply_hz + np.array([-tried, tried]))
    weaker_db = level_db(lines.power[places] / lines.floor[places]).min(axis=0)
    weaker_db[np.ptp(level_db(lines.power[places]), axis=0) > PAIR_MISMATCH_DB] = 0
    best = int(weaker_db.argmax())
    if weaker_db[best] < PAIR_PROMINENCE_DB:
        return None
    (low_hz, low), (high_hz, high) = (
        lines.peak(supply_hz + sign * tried[best], 2 * lines.step_hz) for sign in (-1, 1)
    )
    rotation_hz = (low * (supply_hz - low_hz) + high * (high_hz - supply_hz)) / (low + high)
    error_hz = (0.03 + 10 ** (-weaker_db[best] / 20) / 2) / lines.seconds
    slip = max(1 - rotation_hz / synchronous_hz, LEAST_SLIP)
    speed = Speed(slip, error_hz / synchronous_hz, pole_pairs, rotation_hz, "rotation lines")
    return float(weaker_db[best]), speed

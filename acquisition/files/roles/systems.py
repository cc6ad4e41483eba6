"""Whether waves at one frequency are the phases of one supply, whichever way their sensors face."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

_ANGLE_DEG = 20.0
"""From a multiple of 60. Our choice: a negative sequence of 20% moves a pair's angle so far."""
_IN_STEP_DEG = 3.0
"""Our choice: two sensors on one wire differ by less."""
_SIZES = 3.0
"""The largest over the smallest. Our choice: a 40% short gives under 2, a voltage over 5."""
_BALANCED_DEG, _BALANCED_SIZES = 6.0, 1.25
"""Our choices: a negative sequence of 6% moves a pair's angle so far, and with sensors that are
5% off, its sizes. Another machine's current seldom comes so near by chance."""
_SUM = 0.2
"""Of the mean size. Three wires' currents sum to nothing; this allows for the sensors' errors."""


def are_phases(phasors: Sequence[complex]) -> bool:
    """Two or three of a like size, 120 degrees apart; or, however unbalanced, with no sum."""
    if not are_sized_alike(phasors):
        return False
    angles = _angles_deg(phasors)
    if all(abs(angle - 60) <= _ANGLE_DEG for angle in angles):
        return True
    return len(phasors) == 3 and min(angles) > _ANGLE_DEG and _have_no_sum(phasors)


def are_balanced(phasors: Sequence[complex]) -> bool:
    """As nearly as a sound motor's phases are."""
    are_apart = all(abs(angle - 60) <= _BALANCED_DEG for angle in _angles_deg(phasors))
    return are_apart and are_sized_alike(phasors, _BALANCED_SIZES)


def are_sized_alike(phasors: Sequence[complex], within: float = _SIZES) -> bool:
    sizes = [abs(phasor) for phasor in phasors]
    return max(sizes) <= within * min(sizes)


def are_in_step(one: complex, other: complex) -> bool:
    return _angle_deg(one, other) <= _IN_STEP_DEG


def may_be_miswired(phasors: Sequence[complex]) -> bool:
    """As with two sensors on one wire, an open phase, or a sensor of another ratio."""
    angles = _angles_deg(phasors)
    return all(min(angle, abs(angle - 60)) <= _ANGLE_DEG for angle in angles)


def _angles_deg(phasors: Sequence[complex]) -> list[float]:
    return [_angle_deg(one, other) for one, other in combinations(phasors, 2)]


def _angle_deg(one: complex, other: complex) -> float:
    """From 0 to 90, since a reversed sensor turns a phase by 180 degrees."""
    angle = abs(float(np.angle(one * other.conjugate(), deg=True)))
    return min(angle, 180 - angle)


def _have_no_sum(three: Sequence[complex]) -> bool:
    a, b, c = three
    least = min(abs(a + one * b + other * c) for one, other in product((1, -1), repeat=2))
    return bool(least < _SUM * np.abs(three).mean())

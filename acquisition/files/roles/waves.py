"""Which columns are waves at one frequency, and which of those could be one supply's phases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from acquisition.files.behaviour import CLEAR_CYCLES
from acquisition.files.roles.systems import are_phases
from acquisition.files.sheet import Column
from acquisition.signals.channels import PHASES
from acquisition.signals.supply import LOWEST_SUPPLY_HZ

HIGHEST_SUPPLY_HZ = 600.0
"""General-purpose drives stop at 590 Hz, since export controls begin at 600."""
_MOST_COMPARED = 12
"""Waves at one frequency. Our choice: among more there is surely more than one system."""


@dataclass(frozen=True)
class Waves:
    """Columns that are waves at one frequency."""

    phasors: dict[Column, complex]
    """In the file's order, each in its column's own unit."""
    cycles_a_sample: float

    @cached_property
    def systems(self) -> list[list[Column]]:
        """Each three of one unit that could be a supply's phases."""
        threes = self._phases(len(PHASES))
        return [three for three in threes if len({column.unit for column in three} - {""}) <= 1]

    @cached_property
    def pairs(self) -> list[list[Column]]:
        """Each two that could be the phases of a bench with two sensors."""
        return self._phases(2)

    def is_near(self, other: "Waves") -> bool:
        """Whether they may have one supply, though they were not seen to run at one time."""
        return abs(self.cycles_a_sample / other.cycles_a_sample - 1) <= 1 / CLEAR_CYCLES

    def _phases(self, count: int) -> list[list[Column]]:
        return [
            list(some)
            for some in combinations(list(self.phasors)[:_MOST_COMPARED], count)
            if are_phases([self.phasors[column] for column in some])
        ]


def waves_among(columns: Sequence[Column]) -> list[Waves]:
    """The waves, by frequency. They are compared over one piece, in case the frequency moves."""
    left = {column: column.behaviour.line for column in columns if column.behaviour.line}
    found = []
    while left:
        piece, cycles = next(iter(left.values()))
        alike = [column for column in left if _is_near(column.behaviour.cycles_in(piece), cycles)]
        phasors = {one: complex(one.behaviour.spectrum_of(piece)[cycles]) for one in alike}
        found.append(Waves(phasors, cycles / (piece.stop - piece.start)))
        left = {column: line for column, line in left.items() if column not in phasors}
    return found


def cycles_a_sample(columns: Sequence[Column]) -> float | None:
    """The first wave's frequency over the sample rate, to within a quarter. None if none is one."""
    for column in columns:
        if line := column.behaviour.line:
            return line.cycles / float(line.piece.stop - line.piece.start)
    return None


def is_a_supply(frequency_hz: float) -> bool:
    return LOWEST_SUPPLY_HZ <= frequency_hz <= HIGHEST_SUPPLY_HZ


def _is_near(cycles: int, other: int) -> bool:
    """A line between two bins may show in either."""
    return cycles > 0 and abs(cycles - other) <= 1

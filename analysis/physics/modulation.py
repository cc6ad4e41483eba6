"""The pairs of lines on both sides of the supply, and the families that they form.

Whatever varies the torque puts a pair at the supply plus and minus its own frequency. A belt or a
reciprocating load does so at many multiples of one frequency. So does a broken bar, but its
multiples die away quickly.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from acquisition.signals.arrays import Floats
from analysis.physics.tracking import Band, Peak, Tracked

REACH, WIDE_REACH = 1.05, 6.0
"""Of the supply frequency: for the shaft's lines of a two-pole motor, and for its bearings'."""
LINE_DB = 9.0
"""Noise stands this far above its mean once in 3,000 bins, so on both sides at once hardly ever."""
MEMBER_DB = 6.0
"""Enough on both sides for a multiple, since its place is known beforehand."""
MULTIPLES = 10
LEAST_LOAD_MEMBERS, LOAD_SPREAD_DB = 3, 20.0
"""A load's family has this many members, with one beyond the second this near the first."""
LONG_MEMBERS = 5
"""So many make a load's family however they fall."""
SECOND_FALLS_DB, LATER_FALL_DB = 10.0, 14.0
"""Each further pair of a rotor comes from the speed ripple of the one before, so it is far weaker.
On three measured rigs the second lies 14 dB or more under the first, and later ones 15 dB."""
FALLING_MEMBERS = 4
OVERTONE_DB = 3.0


@dataclass(frozen=True)
class Pair:
    offset_hz: float
    lower: Peak
    upper: Peak

    @property
    def level_db(self) -> float:
        return max(self.lower.level_db, self.upper.level_db)

    @property
    def weaker_db(self) -> float:
        return min(self.lower.level_db, self.upper.level_db)

    @property
    def prominence_db(self) -> float:
        """Of the line that stands out less."""
        return min(self.lower.prominence_db, self.upper.prominence_db)


@dataclass(frozen=True)
class Family:
    base_hz: float
    members: dict[int, Pair]
    """By multiple of the base."""

    @cached_property
    def is_load(self) -> bool:
        """Whether it is long or even enough to be a belt's or a load's."""
        is_even = len(self.members) >= LEAST_LOAD_MEMBERS and self._fall_db(3) < LOAD_SPREAD_DB
        return is_even or len(self.members) >= LONG_MEMBERS

    @property
    def dies_away(self) -> bool:
        """Whether its members fall as a rotor's do."""
        return self._fall_db(2) >= SECOND_FALLS_DB and self._fall_db(3) >= LATER_FALL_DB

    def without(self, offsets_hz: Floats, near_hz: float) -> "Family":
        """Its first member, and the others that lie at none of those offsets."""
        kept = {
            multiple: pair
            for multiple, pair in self.members.items()
            if multiple == 1 or np.abs(offsets_hz - pair.offset_hz).min() > near_hz
        }
        return Family(self.base_hz, kept)

    def is_overtone(self, multiple: int) -> bool:
        """Whether the members just before it are about as strong, which makes it one of a row."""
        before = [self.members[k] for k in (multiple - 1, multiple - 2) if k in self.members]
        return any(
            pair.weaker_db > self.members[multiple].weaker_db - OVERTONE_DB for pair in before
        )

    def _fall_db(self, first: int) -> float:
        """From the first member to the strongest from this multiple on."""
        later_db = [
            pair.level_db
            for multiple, pair in self.members.items()
            if first <= multiple <= FALLING_MEMBERS
        ]
        return self.members[1].level_db - max(later_db, default=-np.inf)


class Modulation:
    def __init__(self, tracked: Tracked) -> None:
        self._tracked = tracked
        self.band: Band = tracked.around(1, REACH * tracked.supply_hz)
        self.near_hz = 0.5 / tracked.seconds
        """Peaks this close together are at one frequency."""

    @cached_property
    def wide(self) -> Band:
        return self._tracked.around(1, WIDE_REACH * self._tracked.supply_hz)

    @cached_property
    def pairs(self) -> list[Pair]:
        """By rising offset."""
        return self._pairs_in(self.band, LINE_DB)

    @cached_property
    def wide_pairs(self) -> list[Pair]:
        return self._pairs_in(self.wide, LINE_DB)

    @cached_property
    def families(self) -> list[Family]:
        """One for each pair that has a multiple."""
        faint = self._pairs_in(self.band, MEMBER_DB)
        families = [self._family_of(first, faint) for first in self.pairs]
        return [family for family in families if len(family.members) > 1]

    def pair_at(self, offset_hz: float) -> Pair:
        """Whatever lies there, lines or noise."""
        band = self.band if offset_hz < REACH * self._tracked.supply_hz else self.wide
        return Pair(
            offset_hz, band.peak(-offset_hz, self.near_hz), band.peak(offset_hz, self.near_hz)
        )

    def load_family_at(self, offset_hz: float, error_hz: float = 0.0) -> Family | None:
        """The belt's or load's family that has a line there, on either side."""
        for family in self.families:
            multiple = round(abs(offset_hz) / family.base_hz)
            # The base is known less well beyond the members from which it was found.
            within_hz = self.near_hz * max(1.0, multiple / (2 * max(family.members)))
            is_member = abs(abs(offset_hz) - multiple * family.base_hz) < within_hz + error_hz
            if family.is_load and multiple > 0 and is_member:
                return family
        return None

    def _pairs_in(self, band: Band, prominence_db: float) -> list[Pair]:
        first_hz, last_hz = self._tracked.nearest_hz, band.reach_hz
        lowers = band.peaks(-last_hz, -first_hz, prominence_db)
        uppers = band.peaks(first_hz, last_hz, prominence_db)
        offsets = np.array([upper.offset_hz for upper in uppers])
        pairs = []
        for lower in reversed(lowers if uppers else []):
            upper = uppers[int(np.abs(offsets + lower.offset_hz).argmin())]
            if abs(upper.offset_hz + lower.offset_hz) < self.near_hz:
                pairs.append(Pair((upper.offset_hz - lower.offset_hz) / 2, lower, upper))
        return pairs

    def _family_of(self, first: Pair, candidates: list[Pair]) -> Family:
        """It ends where three multiples in a row are missing."""
        offsets = np.array([pair.offset_hz for pair in candidates])
        members, base_hz = {1: first}, first.offset_hz
        for multiple in range(2, MULTIPLES + 1):
            if multiple - max(members) > 3:
                break
            misses = np.abs(offsets - multiple * base_hz)
            if misses.min() < self.near_hz:
                members[multiple] = candidates[int(misses.argmin())]
                base_hz = sum(pair.offset_hz for pair in members.values()) / sum(members)
        return Family(base_hz, members)

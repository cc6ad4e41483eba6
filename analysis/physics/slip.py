"""Slip without a tachometer, from all the lines that depend on it.

With f the supply frequency, s the slip, p the pole pairs and backward lines negative, they are
f ± (1 - s) f / p from the shaft, (1 ± 2s) f from the cage, and those beside the fifth and seventh
harmonics. Every slip is scored by the lines that it would explain, and the runners-up are kept.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from acquisition.signals.arrays import Floats
from acquisition.system.errors import BenchError
from acquisition.workspace.records import Motor
from analysis.physics.lines import level_db, levels_db
from analysis.physics.modulation import Modulation
from analysis.physics.tracking import Peak, Tracked

LEAST_SLIP, MOST_SLIP = 0.001, 0.12
"""Small motors slip by 8% and more at their rating, and may be tested above it."""
MOST_TYPED_SLIP = 0.15
MAINS_HZ, MOST_DRIVE_SLIP = 50.0, 0.35
"""Below the mains frequency the slip frequency stays, so the slip itself grows, up to this."""
MOST_POLE_PAIRS = 24
TACHOMETER_RPM, TACHOMETER_SHARE = 2.0, 0.001
"""What a hand tachometer and the supply's wander leave open, added together."""

HARMONIC_LINES = {-5: (2, 4, 6), 7: (-2, -4, -6, -8)}
"""For each order, the multiples of the slip frequency at which the cage puts lines beside it."""
USABLE_BAND = 0.9
"""Of half the sample rate."""
NOISE_DB, MOST_DB = 6.0, 14.0
"""A line scores its prominence less what noise often reaches, capped so that none decides."""
PAIR_MISMATCH_DB = 15.0
"""Two lines further apart in level than this do not come from one modulation."""
CHOICE_DB = 6.0
"""Any of several lines could have fitted a peak, which makes a fit four times as likely."""
SECOND_LINE_DB = 2.0
FIT_BINS, SLIP_WANDER = 0.75, 0.005
"""A peak fits within this many bins, and this share of its offset for a load that drifts."""
PLACING_BINS = 0.2
"""How well a line 10 dB above the noise is placed."""
POLE_DOUBT_DB = {1: 1.0, 2: 0.0, 3: 2.0, 4: 4.0, 5: 6.0, 6: 6.0}
"""By pole pairs, where no nameplate says. Four poles are the commonest, and many are rare."""
SLOW_POLE_PAIRS = 3
"""The shaft lines of so many poles lie among a belt's. Unless a nameplate names the poles, they
count only if no other pair is stronger."""
TYPED_DB = 12.0
"""A typed speed counts as one clear line: it may be the nameplate's and not the shaft's."""
MEASURED_DB = 40.0
"""A speed channel outweighs the shaft's pair, and yields to that with the cage's lines."""
ROTORS_PAIR_HZ = 7.0
"""On a slow drive the shaft's pair lies under this, where a small motor's rotor has its own."""
SETTLED_DB = 8.0
"""The score of two lines that each stand 10 dB above the noise, which noise does not give."""
CALM_PAIRS, CROWDING_DB, CROWDED_DB = 3, 2.0, 20.0
"""Among many lines some fit by chance, so each pair beyond a few asks for more, up to a cap."""
CAGE_ALONE_DB = 24.0
"""Without the shaft's pair: three clear lines. Chance gave this once in 150 measured stretches."""
EXPLAINED_SHARE, TWO_LINES_S = 0.6, 2.0
"""Two clear lines do if they are most of what lies beside the harmonics. In a shorter record than
this they are so wide that a belt's lines fit as well."""
OPEN_SHARE = 0.7
"""A slip that scores this share of the best one's is not ruled out."""
MOST_CANDIDATES = 4


@dataclass(frozen=True)
class Speed:
    slip_hz: float
    error_hz: float
    supply_hz: float
    pole_pairs: int
    """0 where the slip shows but the shaft's own lines do not."""
    support_db: float
    """The score of its lines, leaving out the pair at (1 ± 2s) f, which a load can imitate."""
    is_typed: bool = False
    """Whether it agrees with a speed that was typed or measured."""
    is_doubtful: bool = False
    """Whether it rests on a pair that is a shaft's only if that turns slowly, which nothing
    else says. A rotor at a high slip, or a belt, makes just such a pair."""
    is_measured: bool = False
    """Whether it rests on a speed channel alone, which is the shaft's and no nameplate's."""

    @property
    def slip(self) -> float:
        return self.slip_hz / self.supply_hz

    @property
    def rotation_hz(self) -> float | None:
        return (self.supply_hz - self.slip_hz) / self.pole_pairs if self.pole_pairs else None

    @property
    def rpm(self) -> float | None:
        return 60 * self.rotation_hz if self.rotation_hz else None

    @property
    def is_seen(self) -> bool:
        """Whether the signal itself shows it."""
        return self.support_db > 0

    def in_words(self) -> str:
        given = "the speed channel" if self.is_measured else "the typed speed"
        source = "the current's lines" if self.is_seen else given
        if self.rpm is None:
            return f"Slip {self.slip:.2%}, from {source}; the poles are not known"
        error_rpm = max(1.0, 60 * self.error_hz / self.pole_pairs)
        return f"{self.rpm:.0f} ± {error_rpm:.0f} rpm, slip {self.slip:.2%}, from {source}"


def most_slip(supply_hz: float, motor: Motor, usual: float = MOST_SLIP) -> float:
    at_mains = max(usual, 2 * motor.rated_slip)
    return min(at_mains * max(1.0, MAINS_HZ / supply_hz), MOST_DRIVE_SLIP)


def typed_speed(rpm: float, supply_hz: float, motor: Motor) -> Speed:
    """Refuses a speed that no induction motor has on this supply."""
    pole_pairs = motor.pole_pairs or max(1, int(60 * supply_hz / rpm))
    slip = 1 - rpm * pole_pairs / (60 * supply_hz)
    if not 0 < slip <= most_slip(supply_hz, motor, MOST_TYPED_SLIP) or pole_pairs > MOST_POLE_PAIRS:
        raise BenchError(
            f"The typed speed of {rpm:g} rpm does not fit a supply of {supply_hz:.2f} Hz: with "
            f"{2 * pole_pairs} poles it means a slip of {slip:.1%}. Type the speed that was "
            "measured at the shaft, check the poles, or leave the speed out."
        )
    error_hz = (TACHOMETER_RPM + TACHOMETER_SHARE * rpm) * pole_pairs / 60
    return Speed(slip * supply_hz, error_hz, supply_hz, pole_pairs, 0.0, is_typed=True)


def open_speeds(
    tracked: Tracked, modulation: Modulation, motor: Motor, typed: Speed | None = None
) -> list[Speed]:
    """Every speed that the evidence leaves open, the likeliest first. Empty if none shows."""
    return _Search(tracked, modulation, motor, typed).speeds()


class _Search:
    """Each score is an array over the slip frequencies that are tried."""

    def __init__(
        self, tracked: Tracked, modulation: Modulation, motor: Motor, typed: Speed | None
    ) -> None:
        self._tracked, self._modulation, self._typed = tracked, modulation, typed
        self._most_hz = most_slip(tracked.supply_hz, motor) * tracked.supply_hz
        # Fine enough for the line that moves fastest, at eight times the slip frequency.
        self._step_hz = 1 / (32 * tracked.seconds)
        self._least_hz = LEAST_SLIP * tracked.supply_hz
        self._slips_hz = np.arange(self._least_hz, self._most_hz, self._step_hz)
        self._given_pairs = motor.pole_pairs or (typed.pole_pairs if typed else 0)
        self._typed_db = MEASURED_DB if typed and typed.is_measured else TYPED_DB

    def speeds(self) -> list[Speed]:
        if not len(self._slips_hz):
            return self._with_typed([], 0.0)
        doubts = {self._given_pairs: 0.0} if self._given_pairs else POLE_DOUBT_DB
        shafts = np.array(
            [np.maximum(self._shaft(pairs) - doubt, 0) for pairs, doubt in doubts.items()]
        )
        shaft, (cage, cage_total) = shafts.max(axis=0), self._cage()
        support = shaft + cage
        crowd = max(0, len(self._modulation.pairs) - CALM_PAIRS)
        needed_db = min(SETTLED_DB + CROWDING_DB * crowd, CROWDED_DB)
        is_settled = support >= np.where(shaft >= SETTLED_DB, needed_db, CAGE_ALONE_DB)
        if self._tracked.seconds >= TWO_LINES_S:
            is_settled |= (support >= CROWDED_DB) & (cage >= EXPLAINED_SHARE * cage_total)
        total = np.where(is_settled, support + self._sidebands(cage >= SETTLED_DB), 0)
        if self._typed:
            near = np.abs(self._slips_hz - self._typed.slip_hz) <= self._typed.error_hz
            total[near & (total > 0)] += self._typed_db
        speeds = []
        for at in self._best_places(total):
            pole_pairs = list(doubts)[int(shafts[:, at].argmax())] if shaft[at] >= 1 else 0
            speeds.append(self._speed(at, pole_pairs, float(support[at]), float(cage[at])))
        return self._with_typed(speeds, float(total.max()))

    def _speed(self, at: int, pole_pairs: int, support_db: float, cage_db: float) -> Speed:
        slip_hz, typed = float(self._slips_hz[at]), self._typed
        # The line that moves fastest with the slip sets the error.
        multiple = 2.0 if cage_db >= SETTLED_DB else 1 / (pole_pairs or 1)
        error_hz = PLACING_BINS / self._tracked.seconds / multiple + self._step_hz
        is_typed = typed is not None and abs(typed.slip_hz - slip_hz) <= typed.error_hz + error_hz
        if typed and is_typed:
            pole_pairs = typed.pole_pairs
        reach_hz = ROTORS_PAIR_HZ if self._given_pairs else 2 * self._most_hz
        is_slow = self._tracked.supply_hz - slip_hz < reach_hz * pole_pairs
        is_doubtful = is_slow and cage_db < CAGE_ALONE_DB and not is_typed
        is_doubtful = is_doubtful and not self._has_both_pairs(slip_hz, pole_pairs)
        return Speed(
            slip_hz,
            error_hz,
            self._tracked.supply_hz,
            pole_pairs or self._given_pairs,
            support_db,
            is_typed,
            is_doubtful,
        )

    def _has_both_pairs(self, slip_hz: float, pole_pairs: int) -> bool:
        """Whether the cage's pair is there beside the shaft's, and no multiple joins them."""
        near_hz = self._modulation.near_hz
        low, high = sorted((2 * slip_hz, (self._tracked.supply_hz - slip_hz) / pole_pairs))
        is_there = any(abs(one.offset_hz - 2 * slip_hz) < near_hz for one in self._modulation.pairs)
        return is_there and abs(high - low * round(high / low)) > self._tracked.lobe_hz

    def _with_typed(self, speeds: list[Speed], best_db: float) -> list[Speed]:
        typed = self._typed
        if typed is None or any(speed.is_typed for speed in speeds):
            return speeds
        speeds = [speed for speed in speeds if not speed.is_doubtful]
        if best_db <= self._typed_db or not speeds:
            return [typed, *speeds]
        return [*speeds, typed] if OPEN_SHARE * best_db <= self._typed_db else speeds

    def _best_places(self, total: Floats) -> Iterator[int]:
        """One for each run of slips that scores well enough."""
        left, least = total.copy(), max(OPEN_SHARE * total.max(), SETTLED_DB)
        for _ in range(MOST_CANDIDATES):
            at = int(left.argmax())
            if left[at] < least:
                return
            yield at
            outside = np.flatnonzero(left < least / 2)
            low = outside[outside < at].max(initial=0)
            left[low : outside[outside > at].min(initial=len(left))] = 0

    def _fit(self, peaks: Iterable[Peak], multiple: float) -> Floats:
        """The score of a line at this multiple of the slip frequency, given the peaks there are."""
        scores = np.zeros(len(self._slips_hz))
        for peak in peaks:
            width_hz = FIT_BINS / self._tracked.seconds + SLIP_WANDER * abs(peak.offset_hz)
            slip_hz, within_hz = peak.offset_hz / multiple, width_hz / abs(multiple)
            near = slice(self._place(slip_hz - within_hz), self._place(slip_hz + within_hz))
            if near.start < near.stop:
                worth = min(peak.prominence_db - NOISE_DB, MOST_DB)
                own = worth - worth / within_hz**2 * (self._slips_hz[near] - slip_hz) ** 2
                np.maximum(scores[near], own, out=scores[near])
        return scores

    def _place(self, slip_hz: float) -> int:
        """Of the first slip that is tried from there on."""
        place = math.ceil((slip_hz - self._least_hz) / self._step_hz)
        return min(max(place, 0), len(self._slips_hz))

    def _by_rarity(self, peaks: list[Peak], range_hz: float) -> list[Peak]:
        """A peak counts only as far as one so strong is unlikely to fit a place by chance."""
        counted = []
        for rank, peak in enumerate(sorted(peaks, key=_level, reverse=True), 1):
            chance = rank * 2 * FIT_BINS / self._tracked.seconds / range_hz
            rarity_db = NOISE_DB - 10 * math.log10(chance) - CHOICE_DB
            counted.append(replace(peak, prominence_db=min(peak.prominence_db, rarity_db)))
        return counted

    def _shaft(self, pole_pairs: int) -> Floats:
        """The pair of rotation lines. Each counts only as far as the other shows."""
        tracked, share = self._tracked, 1 / pole_pairs
        scores = np.zeros(len(self._slips_hz))
        if (1 + share) * tracked.supply_hz > USABLE_BAND * tracked.top_hz:
            return scores
        reach_hz = share * self._most_hz + 4 * tracked.lobe_hz
        bands, fit = {}, np.full(len(scores), np.inf)
        for side in (-1, 1):
            bands[side] = tracked.around(1 + side * share, reach_hz)
            peaks = bands[side].peaks(-reach_hz, reach_hz, NOISE_DB)
            fit = np.minimum(fit, self._fit(peaks, -side * share))
            if not fit.any():
                return scores
        fitting = np.flatnonzero(fit)
        slips_hz = self._slips_hz[fitting]
        lower_db, upper_db = (
            levels_db(band.power_at(-side * share * slips_hz)) for side, band in bands.items()
        )
        mistaken = np.abs(upper_db - lower_db) > PAIR_MISMATCH_DB
        mistaken |= self._is_no_shaft(pole_pairs, slips_hz, np.minimum(lower_db, upper_db))
        scores[fitting] = np.where(mistaken, 0, 2 * fit[fitting])
        return scores

    def _is_no_shaft(self, pole_pairs: int, slips_hz: Floats, own_db: Floats) -> NDArray[np.bool_]:
        """Where a pair of that level, at the shaft's frequency, has a likelier cause."""
        tracked = self._tracked
        rotation_hz = (tracked.supply_hz - slips_hz) / pole_pairs
        other = np.abs(rotation_hz - 2 * slips_hz) < tracked.lobe_hz
        if pole_pairs == 1:  # Its lines lie beside a sensor's offset and the second harmonic.
            other |= slips_hz < tracked.lobe_hz
        is_slow = pole_pairs >= SLOW_POLE_PAIRS and not self._given_pairs
        for family in self._modulation.families:
            for multiple, pair in family.members.items():
                is_loads_first = multiple == 1 and family.is_load and is_slow
                if is_loads_first or family.is_overtone(multiple):
                    other |= np.abs(rotation_hz - pair.offset_hz) < tracked.lobe_hz / 2
        least_db = own_db.min()
        for pair in self._modulation.pairs if is_slow else ():
            if pair.weaker_db <= least_db:
                continue
            is_own = _miss(pair.offset_hz, rotation_hz) < tracked.lobe_hz / 2
            if not self._modulation.load_family_at(pair.offset_hz):
                is_own |= _miss(pair.offset_hz, 2 * slips_hz) < tracked.lobe_hz / 2
            other |= (pair.weaker_db > own_db) & ~is_own
        return other

    def _cage(self) -> tuple[Floats, float]:
        """The score of the lines beside the harmonics, and what all the peaks there are worth.

        One line alone may be anything, so it scores nothing.
        """
        total = 0.0
        tracked, scores = self._tracked, []
        for order, multiples in HARMONIC_LINES.items():
            reach_hz = max(map(abs, multiples)) * self._most_hz
            peaks = self._by_rarity(
                cage_peaks(tracked, self._modulation, order, reach_hz), reach_hz
            )
            total += sum(min(max(one.prominence_db - NOISE_DB, 0), MOST_DB) for one in peaks)
            scores += [self._fit(peaks, multiple) for multiple in multiples]
        lines = np.count_nonzero(np.array(scores) >= SECOND_LINE_DB, axis=0)
        return np.where(lines >= 2, np.sum(scores, axis=0), 0), total

    def _sidebands(self, is_confirmed: NDArray[np.bool_]) -> Floats:
        """The cage's pair. Where a load has one, it counts only with the cage's other lines."""
        scores = np.zeros(len(self._slips_hz))
        for pair in self._modulation.pairs:
            weaker = replace(min(pair.lower, pair.upper, key=_prominence), offset_hz=pair.offset_hz)
            fit = 2 * self._fit([weaker], 2)
            if self._modulation.load_family_at(pair.offset_hz):
                fit *= is_confirmed
            scores = np.maximum(scores, fit)
        return scores


def cage_peaks(tracked: Tracked, modulation: Modulation, order: int, reach_hz: float) -> list[Peak]:
    """The lines on the cage's side of a harmonic that no modulation of the current explains."""
    if abs(order) * tracked.supply_hz > USABLE_BAND * tracked.top_hz:
        return []
    band, side = tracked.around(order, reach_hz), -np.sign(order)
    harmonic_db = band.peak(0, tracked.lobe_hz / 2).level_db
    peaks = []
    low_hz, high_hz = sorted((side * tracked.lobe_hz, side * reach_hz))
    for peak in band.peaks(low_hz, high_hz, NOISE_DB):
        mirror_db = level_db(band.power[band.place(-peak.offset_hz)])
        if min(peak.prominence_db, peak.level_db - mirror_db) <= NOISE_DB:
            continue
        carried_db = harmonic_db + modulation.pair_at(abs(peak.offset_hz)).level_db
        prominence_db = min(peak.prominence_db, peak.level_db - max(mirror_db, carried_db))
        if prominence_db > NOISE_DB:
            peaks.append(replace(peak, prominence_db=prominence_db))
    return peaks


def _level(peak: Peak) -> float:
    return peak.level_db


def _prominence(peak: Peak) -> float:
    return peak.prominence_db


def _miss(offset_hz: float, bases_hz: Floats) -> Floats:
    """How far an offset lies from each base or its double, whichever is nearer."""
    return np.minimum(np.abs(offset_hz - bases_hz), np.abs(offset_hz - 2 * bases_hz))

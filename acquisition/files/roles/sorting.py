"""A sheet's columns, sorted into the time, counts, voltages and other signals."""

from dataclasses import dataclass, replace

import numpy as np

from acquisition.files.behaviour import variety
from acquisition.files.roles import names
from acquisition.files.roles.units import (
    SECONDS,
    UNITS,
    base_unit,
    rpm_per_unit,
    with_units,
)
from acquisition.files.roles.waves import cycles_a_sample, is_a_supply
from acquisition.files.sheet import Column, Sheet
from acquisition.signals.arrays import Floats
from acquisition.signals.piecewise import not_finite, spread, without

_LOOKED_AT = 5000
"""Values. Our choice, for speed: so many show how a column behaves."""
_FEWEST_STEPS = 16
"""Our choice: over fewer steps, any wave may happen to rise throughout."""
_FEWEST_MOVES = 3
"""Our choice: a flag that is switched once or twice is no ramp."""
_ONE_WAY = 0.97
"""Share of a ramp's moves. Our choice: it allows for a few wraps and misplaced rows."""
_EVEN = 0.01
"""Share of a ramp's whole rise. Our choice: rounded times stray less from a straight line."""


@dataclass(frozen=True)
class Sorted:
    """A sheet's columns, with their units."""

    time: Column | None
    signals: list[Column]
    """All but times and counts."""
    voltages: list[Column]
    """Those of the signals that say that they are voltages."""
    measured: list[Column]
    """The signals, and the ramps: a speed may only ever rise."""

    def without(self, taken: list[Column]) -> "Sorted":
        """For finding the currents among the rest."""
        return replace(self, signals=[column for column in self.signals if column not in taken])

    @property
    def others(self) -> list[Column]:
        return [column for column in self.signals if column not in self.voltages]


def sort_columns(sheet: Sheet) -> Sorted:
    if sheet.own:
        rows = sheet.own.rows_of("voltage")
        voltages = [sheet.columns[row] for row in rows]
        return Sorted(None, sheet.columns, voltages, sheet.columns)
    columns = with_units(sheet.columns)
    times = [column for column in columns if _is_time(column)]
    rest = [column for column in columns if column not in times and not _is_index(column)]
    ramps = [column for column in rest if _is_ramp(column)]
    # Where date and time stand apart, the one that changes most is the time.
    time = max(times, key=_variety, default=None) or _unnamed_time(ramps, rest)
    signals = [column for column in rest if column not in ramps]
    titles = [column.name for column in signals]
    voltages = [column for column in signals if _is_voltage(column, titles, sheet.name)]
    return Sorted(time, signals, voltages, [column for column in rest if column is not time])


def _is_voltage(column: Column, titles: list[str], part: str) -> bool:
    if base_unit(column) == "A" or names.CURRENT.search(column.name) or rpm_per_unit(column):
        return False
    if column.unit == "kv":  # No current probe puts out kilovolts.
        return True
    return names.says_voltage(column.name, titles) or bool(names.VOLTAGES_PART.fullmatch(part))


def _variety(column: Column) -> int:
    return variety(column.values[:_LOOKED_AT])


def _is_time(column: Column) -> bool:
    if column.is_clock:
        return True
    if rpm_per_unit(column):
        return False
    if names.TIME.search(column.name) and not names.CURRENT.search(column.name):
        # "Real-time signal" is no time. One that wraps round or stands still is, though a poor one.
        return _counts(column) or not _is_a_signal(column)
    is_hinted = column.unit in SECONDS or column.name.lower() in ("t", "x")
    return is_hinted and column.unit != "sequence" and _counts(column)


def _is_a_signal(column: Column) -> bool:
    """Whether it is a wave that falls as often as it rises, which no clock does."""
    steps = np.diff(column.values[:_LOOKED_AT])
    falls = np.count_nonzero(steps < 0)
    return bool(falls > np.count_nonzero(steps > 0) / 2) and column.behaviour.line is not None


def _unnamed_time(ramps: list[Column], columns: list[Column]) -> Column | None:
    """One that rises, in other steps than an index, and either evenly or in the first place.

    A shaft's angle and an energy rise so too. Of several, the time is the only one that gives a
    supply's frequency. Its unit is not known, so its rate is only inferred.
    """
    counts = [ramp for ramp in ramps if _steps_by_one(ramp)]
    first = next((column for column in columns if column not in counts), None)
    steps: dict[float, Column] = {}
    for ramp in ramps:
        values = without(ramp.values, not_finite(ramp.values))
        if ramp in counts or _has_another_unit(ramp) or values[-1] <= values[0]:
            continue
        if ramp is first or (_is_straight(values) and not names.FOREIGN.search(ramp.name)):
            step = (values[-1] - values[0]) / (len(values) - 1)
            steps.setdefault(float(f"{step:.3g}"), ramp)
    if len(steps) > 1:
        cycles = cycles_a_sample(columns) or 0.0
        steps = {step: ramp for step, ramp in steps.items() if is_a_supply(cycles / step)}
    return steps.popitem()[1] if len(steps) == 1 else None


def _has_another_unit(column: Column) -> bool:
    is_foreign = names.FOREIGN_UNIT.fullmatch(column.unit) or rpm_per_unit(column)
    return bool(is_foreign) or column.unit in UNITS


def _steps_by_one(ramp: Column) -> bool:
    steps = np.diff(ramp.values[:_LOOKED_AT])
    return bool(np.count_nonzero(np.abs(steps) == 1) > _ONE_WAY * len(steps))


def _is_straight(values: Floats) -> bool:
    some = spread(values, _LOOKED_AT)
    line = np.linspace(some[0], some[-1], len(some))
    return bool(np.abs(some - line).max() <= _EVEN * (some[-1] - some[0]))


def _is_index(column: Column) -> bool:
    if column.unit == "sequence":
        return True
    if rpm_per_unit(column):
        return False
    return bool(names.INDEX.fullmatch(column.name)) and _counts(column)


def _counts(column: Column) -> bool:
    """Tells a time called T from phase T, and an index called N from the neutral."""
    if len(column.values) > _FEWEST_STEPS:
        return _is_ramp(column)
    return not (np.diff(column.values) < 0).any()


def _is_ramp(column: Column) -> bool:
    """Whether it only ever counts up, or down, as no current does."""
    values = without(column.values, column.missing)
    # A fast-sampled wave rises for a long way, so the whole column is looked at as well. An odd
    # divisor keeps the stride from being a whole number of cycles.
    for part in (values[:_LOOKED_AT], spread(values, _LOOKED_AT - 1)):
        steps = np.diff(part)
        moves = steps[steps != 0]
        if len(steps) < _FEWEST_STEPS or len(moves) < _FEWEST_MOVES:
            return False
        rises, falls = np.count_nonzero(moves > 0), np.count_nonzero(moves < 0)
        if max(rises, falls) <= _ONE_WAY * len(moves):
            return False
    return True

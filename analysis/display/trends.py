"""A motor's history and the monitor's timeline, as tables and charts."""

from dataclasses import dataclass, replace

import numpy as np

from acquisition.signals.arrays import Floats
from acquisition.signals.provenance import Provenance
from analysis.acceptance.baselines import is_like
from analysis.display.captions import source_of
from analysis.display.rows import RowsOnDemand
from analysis.display.starts import MANNERS
from analysis.figures import Chart, Series, Table, when
from analysis.physics.readings import Readings
from analysis.verdicts.monitor import Monitor
from analysis.verdicts.trends import START_FIGURES, Entry, KeptStart, Trend

DB_A_POINT = 4.0
"""When choosing which indicator moved most, a percentage point counts as this many dB."""
DATES_SHOWN = 5
MOST_MARKED = 1000
"""Longer trends are plain lines. Our choice: about one symbol for each pixel of the chart."""
MINUTES_FROM_S = 600.0
"""Our choice: from here on, the timeline's seconds would have four digits before long."""


@dataclass(frozen=True)
class Indicator:
    title: str
    unit: str
    factor: float
    least_height: float
    """Of its chart, so that scatter of no consequence does not look like a trend."""
    shows_a_fault: bool = True
    """Otherwise it follows the load or the supply."""
    decimals: int = 1

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})"

    def worded(self, value: float) -> str:
        """`value` is in its unit, or NaN."""
        return "–" if np.isnan(value) else f"{value:.{self.decimals}f}"


INDICATORS = {
    "unbalance": Indicator("Negative sequence", "%", 100, 3),
    "sideband_db": Indicator("Rotor sideband", "dB", 1, 12),
    "rotation_db": Indicator("Rotation lines", "dB", 1, 12),
    "slip": Indicator("Slip", "%", 100, 3, shows_a_fault=False),
    "own_unbalance": Indicator("Motor's own unbalance", "%", 100, 3),
    "power_w": Indicator("Power", "kW", 0.001, 0.2, shows_a_fault=False, decimals=2),
    "volts": Indicator("Supply", "V", 1, 20, shows_a_fault=False, decimals=0),
    "voltage_unbalance": Indicator("Supply unbalance", "%", 100, 1, shows_a_fault=False),
    "voltage_distortion": Indicator("Supply distortion", "%", 100, 3, shows_a_fault=False),
}
"""By the name of the reading."""
START_INDICATORS = {
    "run_up_s": Indicator("Run-up time", "s", 1, 0.2, shows_a_fault=False, decimals=2),
    "peak_a": Indicator("Peak current", "A", 1, 2, shows_a_fault=False),
    "locked_rotor_a": Indicator("Locked-rotor current", "A", 1, 2, shows_a_fault=False),
    "start_unbalance": Indicator("Unbalance in the start", "%", 100, 3),
    "start_rotor_db": Indicator("Rotor line in the start", "dB", 1, 12),
}
"""By the names of `START_FIGURES`."""
_EVERY = INDICATORS | START_INDICATORS
_OF_CURRENTS = ("unbalance", "sideband_db", "rotation_db", "slip")


def indicators_for(*readings: Readings | None) -> dict[str, Indicator]:
    """Those of the currents, and the others where one of these has them."""
    return {
        name: one
        for name, one in INDICATORS.items()
        if name in _OF_CURRENTS or any(np.isfinite(reading(own, name)) for own in readings)
    }


def indicators_of(trend: Trend) -> dict[str, Indicator]:
    """The same for a motor's history, with its starts'. One of starts alone has only theirs."""
    known = {name for name in _EVERY if np.isfinite(trend.measured[name]).any()}
    if not known or any(entry.supply_group for entry in trend.entries):
        known.update(_OF_CURRENTS)
    return {name: one for name, one in _EVERY.items() if name in known}


def groups_of(trend: Trend, name: str) -> dict[str, Floats]:
    """An indicator's values in its unit, apart for each supply frequency or kind of start.

    Each is (entries,), with NaN outside the group. The newest value's group comes first.
    """
    values = trend.measured[name] * _EVERY[name].factor
    if name in START_INDICATORS:
        groups = np.array([entry.start_group for entry in trend.entries])
    else:
        groups = np.array([entry.supply_group for entry in trend.entries])
    found = dict.fromkeys(groups[np.isfinite(values)].tolist())
    return {group: np.where(groups == group, values, np.nan) for group in found}


def has_starts(trend: Trend) -> bool:
    return any(entry.start for entry in trend.entries)


def reading(readings: Readings | None, name: str) -> float:
    """In the indicator's unit; NaN where it was not measured."""
    value = getattr(readings, name, None)
    return np.nan if value is None else float(value * INDICATORS[name].factor)


def shown(readings: Readings | None, name: str) -> str:
    return INDICATORS[name].worded(reading(readings, name))


class _TrendWording:
    def __init__(self, trend: Trend) -> None:
        self._trend, self._columns = trend, indicators_of(trend)
        self._has_starts = has_starts(trend)
        self._has_supplies = len({entry.supply_group for entry in trend.entries} - {""}) > 1

    @property
    def header(self) -> list[str]:
        header = ["No.", "When", "Source", "Load", "Outcome", "Verdict", "Really was"]
        if self._has_supplies:
            header.append("Frequency")
        if self._has_starts:
            header.append("Start")
        return [*header, *(one.heading for one in self._columns.values()), "Operator"]

    def row(self, place: int) -> list[str]:
        entry = self._trend.entries[place]
        line = entry.line
        cells = [
            str(entry.number),
            when(line.at),
            source_of(line.origin),
            line.load,
            str(line.outcome).capitalize(),
            line.headline,
            line.correction,
        ]
        if self._has_supplies:
            cells.append(entry.supply_group or "–")
        if self._has_starts:
            cells.append(MANNERS[entry.start.figures.manner] if entry.start else "–")
        return [*cells, *(self._value(place, name) for name in self._columns), line.operator]

    def _value(self, place: int, name: str) -> str:
        indicator, start = self._columns[name], self._trend.entries[place].start
        value = self._trend.measured[name][place] * indicator.factor
        own = _in_unit_of(start, indicator)
        if own.unit == indicator.unit or np.isnan(value):
            return indicator.worded(value)
        return f"{own.worded(value)} {own.unit}"


def _in_unit_of(start: KeptStart | None, indicator: Indicator) -> Indicator:
    """Sensors without a ratio give no amperes."""
    if start and indicator.unit == "A" and start.unit != "A":
        return replace(indicator, unit=start.unit, least_height=0, decimals=3)
    return indicator


def trend_table(trend: Trend) -> Table:
    wording = _TrendWording(trend)
    return Table("Past verdicts", wording.header, RowsOnDemand(len(trend.entries), wording.row))


def trend_chart(trend: Trend, name: str, group: str = "") -> Chart:
    """Of one of the indicator's groups: by default that of its newest value."""
    entries, indicator, groups = trend.entries, _EVERY[name], groups_of(trend, name)
    group = group or next(iter(groups), "")
    measured = groups.get(group, np.full(len(entries), np.nan))
    numbers, series = np.array([one.number for one in entries], dtype=float), []
    origins = [one.line.origin for one in entries]
    mark_of = {origin: Provenance.of_origin(origin).mark for origin in dict.fromkeys(origins)}
    marks = np.array([mark_of[origin] for origin in origins])
    for mark in dict.fromkeys(mark_of.values()):
        own = np.isfinite(measured) & (marks == mark)
        if own.any():
            series.append(Series(mark or "Measured", numbers[own], measured[own]))
    if name in START_INDICATORS:
        start = next((one.start for one in entries if one.start_group == group), None)
        indicator = _in_unit_of(start, indicator)
    else:
        healthy = trend.healthy[name] * indicator.factor
        is_like_supply = np.array([group in ("", one.supply_group) for one in entries], dtype=bool)
        known = np.isfinite(healthy) & is_like_supply
        if known.any():
            series.append(Series("Healthy, at a like load", numbers[known], healthy[known]))
    dated = entries[:: 1 + len(entries) // DATES_SHOWN]
    return Chart(
        "",
        "Verdict number and date",
        indicator.heading,
        series,
        "points" if len(entries) <= MOST_MARKED else "curves",
        x_ticks=[(float(one.number), f"{one.number}: {one.line.at[:10]}") for one in dated],
        least_height=indicator.least_height,
    )


def most_changed(trend: Trend) -> str:
    """The fault indicator that has moved furthest within its newest group, else any with values."""
    indicators = indicators_of(trend)

    def rank(name: str) -> tuple[bool, bool, float]:
        groups, indicator = groups_of(trend, name), indicators[name]
        if not groups or not indicator.shows_a_fault:
            return bool(groups), False, 0.0
        values = next(iter(groups.values()))
        weight = DB_A_POINT if indicator.unit == "%" else 1.0
        return True, True, weight * float(np.nanmax(values) - np.nanmin(values))

    return max(indicators, key=rank)


def change_between(before: Entry, after: Entry) -> str:
    """Two entries side by side, such as before and after a repair."""
    steps, cautions = [], []
    then, now = before.readings, after.readings
    if then or now:
        for name, one in indicators_for(then, now).items():
            steps.append(_step(one, reading(then, name), reading(now, name)))
    if then and now and not is_like(before.line.load, then, after.line.load, now):
        cautions.append("The loads or frequencies differ, so the levels are not comparable.")
    if before.start and after.start:
        if before.start_group == after.start_group:
            steps += _start_steps(before.start, after.start)
        else:
            cautions.append("The starts are of unlike kinds, so they are not compared.")
    text = f"{before.line.headline} → {after.line.headline}"
    if steps:
        text += f": {'; '.join(steps)}"
    return " ".join([f"{text}.", *cautions])


def _start_steps(before: KeptStart, after: KeptStart) -> list[str]:
    steps = []
    for name, indicator in START_INDICATORS.items():
        values = [getattr(one.figures, START_FIGURES[name]) for one in (before, after)]
        if values != [None, None]:
            scaled = np.array(values, dtype=float) * indicator.factor
            steps.append(_step(_in_unit_of(after, indicator), *scaled))
    return steps


def _step(indicator: Indicator, before: float, after: float) -> str:
    change = f"{indicator.worded(before)} → {indicator.worded(after)}"
    return f"{indicator.title.lower()} {change} {indicator.unit}"


def timeline_chart(monitor: Monitor) -> Chart:
    """Every verdict, steadied or not, with a row for each state."""
    states = list(dict.fromkeys(point.state for point in monitor.timeline))
    unit, unit_s = ("s", 1) if monitor.now_s < MINUTES_FROM_S else ("min", 60)
    times = np.array([point.at_s / unit_s for point in monitor.timeline])
    rows = np.array([states.index(point.state) for point in monitor.timeline], dtype=float)
    ticks = [(float(place), state) for place, state in enumerate(states)]
    series = [Series("", times, rows)]
    return Chart("", f"Time since the start ({unit})", "", series, "scatter", y_ticks=ticks)

"""Which of a file's sheets, groups or arrays are read, and which belong together."""

from dataclasses import replace

import numpy as np

from acquisition.files.options import ReadOptions, other_way_round
from acquisition.files.roles.currents import says_current
from acquisition.files.roles.names import says_voltage
from acquisition.files.roles.sorting import Sorted, sort_columns
from acquisition.files.roles.units import rpm_per_unit
from acquisition.files.sheet import Column, Sheet, Vector, aligned, find_column, listed, padded
from acquisition.signals.piecewise import are_equal
from acquisition.system.errors import BenchError
from acquisition.workspace.names import name_key

_LISTED_PARTS = 8


def chosen_sheets(sheets: list[Sheet], options: ReadOptions, title: str) -> list[Sheet]:
    """Those that `options` leave. Channels of several groups are put together in one."""
    chosen = _named_parts(sheets, options.part, title) if options.part else sheets
    if len(chosen) > 1 and options.channels:
        chosen = _with_channels(chosen, options.channels)
    elif len(chosen) > 1:
        chosen = _without_companions(chosen)
    if len(chosen) == 1 and len(sheets) > 1:
        return [_with_companions(chosen[0], sheets, options, title)]
    return chosen


def _named_parts(sheets: list[Sheet], part: str, title: str) -> list[Sheet]:
    """Those of that very name, or else those whose name holds it."""
    pieces = [piece for sheet in sheets for piece in sheet.pieces]
    exact = [sheet for sheet in (*sheets, *pieces) if name_key(sheet.name) == name_key(part)]
    found = exact or [sheet for sheet in sheets if part.casefold() in sheet.name.casefold()]
    if not found:
        raise BenchError(f"{title} has no part '{part}'. It has: {part_names(sheets)}.")
    return found


def _with_channels(sheets: list[Sheet], channels: tuple[str, ...]) -> list[Sheet]:
    """Those that have them all; else one made of them, if each is in one place and at one rate."""
    holders = [_holders(sheets, wanted) for wanted in channels]
    whole = [sheet for sheet in sheets if all(sheet in own for own in holders)]
    if whole:
        return whole
    rates = {sheet.rate_hz for own in holders for sheet in own}
    if len(rates) != 1 or any(len(own) != 1 for own in holders):
        return sheets
    vectors = [
        Vector(wanted, column.values, _unit_in(sheet, column))
        for wanted, own in zip(channels, holders, strict=True)
        for sheet, column in own.items()
    ]
    sources = [sheet for own in holders for sheet in own]
    rate_hz = rates.pop()
    if rate_hz is None:
        return [Sheet(padded([*vectors, *_common_clock(sources)]))]
    joined = aligned(vectors, [sheet.start_s for sheet in sources], rate_hz)
    gaps = {sheet.gaps for sheet in sources}
    if len(gaps) > 1 or (joined.notes and any(gaps)):
        return sheets
    is_sure = all(sheet.rate_is_sure for sheet in sources)
    return [replace(joined, rate_is_sure=is_sure, gaps=gaps.pop())]


def _common_clock(sheets: list[Sheet]) -> list[Vector]:
    """The time axis that they all have, if there is one."""
    clocks = [column for sheet in sheets for column in sheet.columns if column.is_clock]
    if len(clocks) == len(sheets) and all(are_equal(c.values, clocks[0].values) for c in clocks):
        return [Vector(clocks[0].name, clocks[0].values, "s", is_clock=True)]
    return []


def _holders(sheets: list[Sheet], wanted: str) -> dict[Sheet, Column]:
    found = {sheet: find_column(sheet, sheet.columns, wanted) for sheet in sheets}
    return {sheet: column for sheet, column in found.items() if column}


def _unit_in(sheet: Sheet, column: Column) -> str:
    """Its unit, which it must take along where only its sheet's name says that it is a voltage."""
    is_voltage = any(one.values is column.values for one in _sorted(sheet).voltages)
    is_said = says_voltage(column.name, []) or column.unit
    return "V" if is_voltage and not is_said else column.unit


def _without_companions(sheets: list[Sheet]) -> list[Sheet]:
    """Beside Iabc, an array Vabc or a group with the speed is no further recording."""
    companions = [sheet for sheet in sheets if _holds_no_current(sheet)]
    if len(companions) in (0, len(sheets)):
        return sheets
    note = f"These hold no current: {part_names(companions)}."
    return [replace(s, notes=[*s.notes, note]) for s in sheets if s not in companions]


def _with_companions(sheet: Sheet, sheets: list[Sheet], options: ReadOptions, title: str) -> Sheet:
    """With the voltages and speed that lie in the file's other parts."""
    added = []
    for wanted in (*options.voltages, options.speed):
        spellings = (wanted, other_way_round(wanted))
        if not wanted or any(find_column(sheet, sheet.columns, one) for one in spellings):
            continue
        name = wanted.removeprefix("-")
        holders = _holders(sheets, name)
        if len(holders) != 1:
            continue
        [(holder, column)] = holders.items()
        if not _are_in_step(sheet, holder):
            raise BenchError(
                f"{title}: '{name}' differs from the currents in rate or length, or in its start."
            )
        added.append(replace(column, name=name, unit=_unit_in(holder, column)))
    sheet = replace(sheet, columns=[*sheet.columns, *added])
    if options.part:
        return sheet
    return replace(sheet, columns=[*sheet.columns, *_evident_companions(sheet, sheets)])


def _evident_companions(sheet: Sheet, sheets: list[Sheet]) -> list[Column]:
    """Only where one part holds currents is it sure that the others belong to it."""
    companions = [other for other in sheets if _holds_no_current(other)]
    if len(companions) != len(sheets) - 1:
        return []
    added = []
    for other in companions:
        if not _are_in_step(sheet, other):
            continue
        columns = _sorted(other)
        for column in columns.measured:
            if any(are_equal(column.values, own.values) for own in sheet.columns):
                continue
            if rpm_per_unit(column) or says_voltage(column.name, []):
                added.append(column)
            elif column in columns.voltages:
                added.append(replace(column, name=f"Voltage {column.name}"))
    return added


def _are_in_step(one: Sheet, other: Sheet) -> bool:
    is_dated = one.start_s is not None and other.start_s is not None
    if is_dated and round(((one.start_s or 0) - (other.start_s or 0)) * (one.rate_hz or 0)):
        return False
    return (one.rate_hz, one.length) == (other.rate_hz, other.length)


def _holds_no_current(sheet: Sheet) -> bool:
    columns = _sorted(sheet)
    speeds = [column for column in columns.measured if rpm_per_unit(column)]
    return all(map(_is_a_level, columns.without(speeds).others))


def _is_a_level(column: Column) -> bool:
    """As a DC link or a torque is. A stopped motor's current is not: it lies about zero."""
    behaviour = column.behaviour
    return behaviour.is_level and behaviour.line is None and not says_current(column)


def _sorted(sheet: Sheet) -> Sorted:
    with np.errstate(all="ignore"):
        return sort_columns(sheet)


def part_names(sheets: list[Sheet]) -> str:
    return listed([_part_name(sheet) for sheet in sheets], _LISTED_PARTS)


def _part_name(sheet: Sheet) -> str:
    return f"'{sheet.name}' ({sheet.rate_hz:g} Hz)" if sheet.rate_hz else f"'{sheet.name}'"

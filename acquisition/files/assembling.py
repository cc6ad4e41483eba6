"""From columns whose roles are settled to a measurement: its rows, rate, units and notes."""

from dataclasses import replace

import numpy as np

from acquisition.files.options import ReadOptions
from acquisition.files.rates.settling import settled_rate
from acquisition.files.rates.uneven import evened
from acquisition.files.roles import names
from acquisition.files.roles.companions import (
    Companion,
    first_unusable,
)
from acquisition.files.roles.sorting import Sorted
from acquisition.files.roles.units import HIGHEST_PROBE_V, UNITS, Unit
from acquisition.files.rows import check_empty_rows, complete_rows, row_number, trimming_notes
from acquisition.files.sheet import LISTED_COLUMNS, Column, Sheet, column_names, listed
from acquisition.signals.arrays import Floats
from acquisition.signals.channels import Channel, Role
from acquisition.signals.measurement import Measurement
from acquisition.signals.piecewise import deviation, not_finite
from acquisition.signals.provenance import Provenance
from acquisition.signals.spooling import stacked, stacked_in_place
from acquisition.system.errors import BenchError, Field


def of_own_take(
    take: Measurement,
    sheet: Sheet,
    currents: list[tuple[str, Column]],
    companions: list[Companion],
    scale: float,
    title: str,
) -> Measurement:
    """All that the take says about itself holds, and a variant of it stays related to it."""
    rows, channels, factors = [], [], []
    for phase, column in currents:
        row = sheet.columns.index(column)
        _check_role(take.channels[row], "current", column, title)
        rows.append(row)
        channels.append(_scaled(replace(take.channels[row], phase=phase), scale))
        factors.append(scale)
    for column, wanted, factor in companions:
        row = sheet.columns.index(column)
        _check_role(take.channels[row], wanted.role, column, title)
        rows.append(row)
        channel = _scaled(replace(take.channels[row], phase=wanted.phase), factor)
        if channel != take.channels[row]:  # Its name must still lead back to its column.
            channel = replace(channel, name=wanted.name or column.name)
        channels.append(channel)
        factors.append(factor)
    if rows == list(range(len(take.channels))) and set(factors) == {1}:
        return replace(take, channels=tuple(channels))
    variant = take.with_stream().rows(rows)
    samples = stacked(list(variant.samples), factors)
    return replace(variant, samples=samples, channels=tuple(channels))


def _check_role(recorded: Channel, role: Role, column: Column, title: str) -> None:
    if recorded.role != role:
        raise BenchError(
            f"{title}: '{column.name}' was recorded as a {recorded.role}, and is no {role}."
        )


def of_columns(
    sheet: Sheet,
    columns: Sorted,
    by_phase: list[tuple[str, Column]],
    voltages: list[Companion],
    speed: list[Companion],
    options: ReadOptions,
    title: str,
) -> Measurement:
    currents = [column for _, column in by_phase]
    time = columns.time
    untimed = not_finite(time.values) if time else None
    if time and untimed is not None:
        time = replace(time, missing=untimed)
    asked = _asked_for(voltages, speed, options)
    needed = [*currents, *asked]
    kept = complete_rows(sheet, [*needed, time] if time else needed, title)
    witnesses = currents or [one.column for one in voltages] or columns.signals
    rate = settled_rate(
        sheet,
        time.cut(kept.start, kept.stop) if time else None,
        [column.cut(kept.start, kept.stop) for column in witnesses],
        options.rate_hz,
        title,
    )
    companions, left_out = _whole_companions(sheet, [voltages, speed], asked, kept, title)
    channels, factors = [], []
    for phase, column in by_phase:
        unit = _unit_of(column, columns)
        channels.append(
            _scaled(Channel("current", phase, unit.base, name=column.name), options.scale)
        )
        factors.append(unit.factor * options.scale)
    channels += [one.channel for one in companions]
    factors += [one.factor for one in companions]
    used = [*currents, *(one.column for one in companions)]
    samples = stacked_in_place([column.values[kept] for column in used], factors)
    _check_no_supply(channels, samples, title)

    notes = [
        *_column_notes(columns, used, channels, options),
        *left_out,
        *trimming_notes(kept, sheet.length),
    ]
    notes += rate.notes
    pauses = [gap - kept.start for gap in sheet.gaps if kept.start < gap < kept.stop]
    if currents and time is None and isinstance(sheet.rows, np.ndarray):
        notes += check_empty_rows(samples[: len(currents)], sheet.rows[kept], pauses, title)
    gaps = tuple(sorted({*rate.gaps, *pauses}))
    if rate.uneven_s is not None:
        samples, gaps = evened(samples, rate.uneven_s, rate.rate_hz, gaps)
    provenance = Provenance(first_sample=kept.start)
    signal = Measurement(samples, rate.rate_hz, tuple(channels), provenance, gaps, (), tuple(notes))
    if companions:  # It is related to a take that holds these currents alone.
        return replace(signal, provenance=replace(provenance, stream=signal.currents().digest()))
    return signal


def _whole_companions(
    sheet: Sheet, groups: list[list[Companion]], asked: list[Column], kept: slice, title: str
) -> tuple[list[Companion], list[str]]:
    """Those that have a number in every row, and notes on the others."""
    companions, left_out = [], []
    for group in groups:
        flawed = _first_flaw(sheet, group, kept)
        if flawed and group[0].column in asked:
            raise BenchError(f"{title}, {flawed}. Repair the row, or cut the file there.")
        if flawed:  # The currents are no worse for it.
            left_out.append(f"No {group[0].channel.role} is used. In {flawed}.")
        else:
            companions += group
    return companions, left_out


def _asked_for(
    voltages: list[Companion], speed: list[Companion], options: ReadOptions
) -> list[Column]:
    asked = []
    if options.asks_for_voltages:
        asked += [one.column for one in voltages]
    if options.asks_for_speed:
        asked += [one.column for one in speed]
    return asked


def _first_flaw(sheet: Sheet, group: list[Companion], kept: slice) -> str:
    """Where one of them has no number, in words; empty if they are whole."""
    for one in group:
        place = first_unusable(one.column.values[kept])
        if place is not None:
            row = row_number(sheet, kept.start + place)
            return f"row {row}: the cell in column '{one.column.name}' is empty or not a number"
    return ""


def _check_no_supply(channels: list[Channel], samples: Floats, title: str) -> None:
    """Volts may be a current probe's output, but not at the level of a motor's supply."""
    if not all(channel.phase for channel in channels if channel.role == "current"):
        return  # They are only listed.
    for channel, values in zip(channels, samples, strict=True):
        in_volts = channel.role == "current" and channel.unit == "V"
        is_unnamed = not names.CURRENT.search(channel.name)
        if in_volts and is_unnamed and deviation(values) > HIGHEST_PROBE_V:
            raise BenchError(
                f"{title}: column '{channel.name}' holds {values.std():.0f} V, which is a voltage "
                "and no current probe's output. Name the currents ",
                Field.CHANNELS,
                ", or if it does stand for a current, give the amperes for each unit ",
                Field.SCALE,
                ".",
            )


def _unit_of(column: Column, columns: Sorted) -> Unit:
    unstated = "V" if column in columns.voltages else "A"
    return UNITS.get(column.unit, Unit(column.unit or unstated, 1.0))


def _column_notes(
    columns: Sorted, used: list[Column], channels: list[Channel], options: ReadOptions
) -> list[str]:
    notes = []
    unused = [column for column in columns.signals if column not in used]
    if unused and not options.channels:
        notes.append(f"Not used as phases: {column_names(unused)}.")
    voltages = [channel.name for channel in channels if channel.role == "voltage"]
    if voltages:
        notes.append(f"Kept as voltages: {', '.join(voltages)}.")
    notes += [f"Kept as the speed: {one.name}." for one in channels if one.role == "speed"]
    probes = [one.name for one in channels if one.role == "current" and one.unit == "V"]
    doubtful = [column for column in columns.voltages if column.name in probes]
    if doubtful and not options.channels:
        notes.append(f"Listed with the rest, but named as voltage: {column_names(doubtful)}.")
    elif probes:
        notes.append(
            f"In volts, and read as a current probe's output: {listed(probes, LISTED_COLUMNS)}. "
            "For amperes, give the probe's ratio as the scale."
        )
    return notes


def _scaled(channel: Channel, scale: float) -> Channel:
    """What a channel is once its samples have been multiplied by `scale`."""
    if scale == 1:
        return channel
    ratio, full_scale = (channel.ratio or 1.0) * scale, channel.full_scale * abs(scale)
    unit = "A" if channel.role == "current" else channel.unit
    return replace(channel, unit=unit, ratio=ratio, full_scale=full_scale)

"""COMTRADE records, as relays and power analysers write them: a .cfg with its .dat, or a .cff."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

import comtrade
import numpy as np

from acquisition.files.decoding import decoded
from acquisition.files.formats.comtrade_pairs import configuration_of, data_of
from acquisition.files.formats.comtrade_rows import Data, Rows
from acquisition.files.limits import check_size
from acquisition.files.rates.skew import without_skew
from acquisition.files.roles.phases import named_lines, named_phases
from acquisition.files.sheet import LISTED_COLUMNS, Column, Sheet, listed
from acquisition.signals.arrays import Floats
from acquisition.signals.piecewise import differences, not_finite, places_of
from acquisition.signals.spooling import Spool
from acquisition.system.errors import BenchError

_SECTION = re.compile(rb"--- *file type: *(?P<kind>[a-z]+)[^\n]*---[ \r]*\n", re.IGNORECASE)
_SKEWS_UNIT_S = 1e-6


class _Halves(NamedTuple):
    configuration: bytes
    data: IO[bytes]


class _Stretch(NamedTuple):
    rate_hz: float
    start: int
    stop: int


def read(path: Path, encoding: str = "") -> list[Sheet]:
    """A sheet of the analog channels for each of the record's rates, in primary values."""
    opened = _of_single_file if path.suffix.lower() == ".cff" else _of_pair
    with opened(path) as halves:
        settings = comtrade.Cfg(ignore_warnings=True)
        settings.read(decoded(halves.configuration, path.name, encoding))
        channels, data = settings.analog_channels, Data(halves.data, settings)
        check_size(path, values=data.stated * (settings.analog_count + settings.status_count))
        clock, *spools = [Spool(among=1 + len(channels)) for _ in range(1 + len(channels))]
        for rows in data.batches():
            clock.append(_clock_of(rows, settings))
            for spool, channel, counts in zip(spools, channels, rows.counts, strict=True):
                spool.append((channel.a * counts + channel.b) * _ratio(channel))
    if not channels or not clock.length:
        return []
    columns = [
        Column(_name(channel), spool.array(), channel.uu)
        for channel, spool in zip(channels, spools, strict=True)
    ]
    whole = Sheet(columns, notes=_notes(channels, data.stated, data.held))
    if settings.timestamp_critical:
        return [_by_stamps(whole, settings, clock.array())]
    return list(_by_rate(whole, settings, clock.array()))


@contextmanager
def _of_pair(path: Path) -> Iterator[_Halves]:
    cfg, dat = configuration_of(path), data_of(path)
    if cfg is None:
        raise BenchError(f"{path.name} holds settings, but not those of a COMTRADE record.")
    if dat is None:
        raise BenchError(
            f"{path.name} only describes a COMTRADE record. Put {path.stem}.dat beside it."
        )
    for half in (cfg, dat):
        check_size(half, half.stat().st_size)
    with dat.open("rb") as data:
        yield _Halves(cfg.read_bytes(), data)


@contextmanager
def _of_single_file(path: Path) -> Iterator[_Halves]:
    configuration, section = [], b""
    with path.open("rb") as file:
        for line in file:
            if heading := _SECTION.search(line):
                section = heading["kind"].upper()
            elif section == b"CFG":
                configuration.append(line)
            if section == b"DAT" and configuration:
                yield _Halves(b"".join(configuration), file)
                return
    raise ValueError("it lacks a CFG or a DAT section")


def _clock_of(rows: Rows, settings: Any) -> Floats:
    """Seconds in a record that states no rates, and otherwise the samples' numbers."""
    if not settings.timestamp_critical:
        return rows.numbers
    times_s: Floats = rows.stamps * settings.time_base * settings.timemult
    unstamped, rate_hz = np.isnan(times_s), settings.sample_rates[0][0]
    if rate_hz:
        times_s[unstamped] = (rows.numbers[unstamped] - 1) / rate_hz
    elif unstamped.any():
        raise ValueError("it has neither a rate nor a time for each sample")
    return times_s


def _ratio(channel: Any) -> float:
    """What turns its values into those on the primary side of its transformer."""
    if channel.pors.upper() == "S" and channel.primary > 0 and channel.secondary > 0:
        return float(channel.primary / channel.secondary)
    return 1.0


def _name(channel: Any) -> str:
    """With the phase that the record states, unless the name says it."""
    name: str = channel.name or str(channel.n)
    if not channel.uu or named_phases([name]) or named_lines(name):
        return name
    phase = f"phase {channel.ph}"
    return f"{name} ({phase})" if named_phases([phase]) or named_lines(phase) else name


def _notes(channels: list[Any], stated: int, held: int) -> list[str]:
    notes = []
    if held < stated:
        notes.append("The file ends early; what it holds is used.")
    if held > stated:
        notes.append(f"Of its {held} samples, the {stated} that its settings state are used.")
    if scaled := [f"{one.name} ×{_ratio(one):g}" for one in channels if _ratio(one) != 1]:
        notes.append(f"Turned into primary values: {listed(scaled, LISTED_COLUMNS)}.")
    if skew_s := max(_skews_s(channels)):
        notes.append(
            f"Its channels were sampled up to {skew_s / _SKEWS_UNIT_S:g} µs apart, "
            "which was corrected."
        )
    return notes


def _skews_s(channels: list[Any]) -> list[float]:
    """How long after the earliest channel each one is sampled."""
    earliest = min(channel.skew for channel in channels)
    return [(channel.skew - earliest) * _SKEWS_UNIT_S for channel in channels]


def _simultaneous(sheet: Sheet, settings: Any, clock: Floats, ticks_a_second: float) -> Sheet:
    """Without the channels' skews, and with what is missing marked."""
    columns = []
    for column, skew_s in zip(sheet.columns, _skews_s(settings.analog_channels), strict=True):
        values = without_skew(column.values, clock, skew_s * ticks_a_second)
        columns.append(replace(column, values=values, missing=not_finite(values)))
    return replace(sheet, columns=columns)


def _by_stamps(whole: Sheet, settings: Any, times_s: Floats) -> Sheet:
    sheet = _simultaneous(whole, settings, times_s, 1.0)
    return replace(sheet, columns=[*sheet.columns, Column("Time", times_s, "s", is_clock=True)])


def _by_rate(whole: Sheet, settings: Any, numbers: Floats) -> Iterator[Sheet]:
    stretches = _stretches(settings.sample_rates, len(numbers))
    for rate_hz, start, stop in stretches:
        own = numbers[start:stop]
        lost = places_of(steps > 1 for steps in differences(own)) + 1
        yield replace(
            _simultaneous(whole.cut(start, stop), settings, own, rate_hz),
            name=f"samples {start + 1} to {stop}" if len(stretches) > 1 else "",
            rate_hz=rate_hz,
            rate_is_sure=True,
            gaps=tuple(lost.tolist()),
        )


def _stretches(rates: list[tuple[float, int]], held: int) -> list[_Stretch]:
    """From each rate and the number of its last sample."""
    stretches: list[_Stretch] = []
    for rate_hz, last in rates:
        start = stretches[-1].stop if stretches else 0
        if stretches and stretches[-1].rate_hz == rate_hz:
            start = stretches.pop().start
        if start < min(last, held):
            stretches.append(_Stretch(rate_hz, start, min(last, held)))
    return stretches

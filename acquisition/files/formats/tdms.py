"""NI's TDMS files, and MotorBench's own takes among them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from nptdms import TdmsFile, log
from numpy.typing import NDArray

from acquisition.files.formats.tdms_writes import joined_writes
from acquisition.files.limits import check_size
from acquisition.files.rates.timing import rate_of_step
from acquisition.files.roles.phases import column_name
from acquisition.files.sheet import Column, Sheet, Vector, aligned, clock_column, padded
from acquisition.signals.channels import Channel
from acquisition.signals.measurement import Measurement
from acquisition.signals.piecewise import differences
from acquisition.signals.spooling import filled, is_long
from acquisition.workspace.records import Tags
from acquisition.workspace.take_file import read_take, write_take
from acquisition.workspace.tdms_values import TdmsStream

_NO_TIMING = 1
"""The step that LabVIEW writes for data that has no timing."""
_NO_DATE = np.datetime64("1904-01-01")
"""LabVIEW's zero, from which it counts."""
_STAMPS_AGREE = 0.01
"""Share of a step. Our choice: stamps further off tell when rows were written, not sampled."""


class _Trace(NamedTuple):
    vector: Vector
    start_s: float | None


def read(path: Path) -> list[Sheet]:
    """A sheet for each group, and for each rate within a group."""
    log.log_manager.set_level("ERROR")
    with TdmsStream(path) as stream, TdmsFile.open(stream) as file:
        check_size(path, values=_values_in(file))
        if "motorbench_format" in file.properties:
            return [_own_sheet(path)]
        notes = []
        if file.file_status.incomplete_final_segment:
            notes.append(
                "The file ends in mid-segment; it was trimmed to what all its channels hold."
            )
        sheets = [sheet for group in file.groups() for sheet in _group_sheets(group, stream)]
    return [replace(sheet, notes=[*notes, *sheet.notes]) for sheet in joined_writes(sheets)]


def write(path: Path, signal: Measurement, tags: Tags) -> None:
    write_take(path, signal, tags)


def count_values(stream: IO[bytes]) -> int:
    log.log_manager.set_level("ERROR")
    return _values_in(TdmsFile.read_metadata(stream))


def _values_in(file: TdmsFile) -> int:
    return sum(len(channel) for group in file.groups() for channel in group.channels())


def _own_sheet(path: Path) -> Sheet:
    signal, root = read_take(path)
    columns = [
        Column(_own_name(channel), values, channel.unit.lower())
        for channel, values in zip(signal.channels, signal.samples, strict=True)
    ]
    notes = []
    if not root.get("whole"):
        notes.append("The recording was cut short; what all its channels hold is used.")
    label = root.get("label", "")
    return Sheet(columns, rate_hz=signal.rate_hz, notes=notes, own=signal, label=label)


def _own_name(channel: Channel) -> str:
    if channel.role == "current":
        return channel.phase
    return channel.name or column_name(channel)


def _group_sheets(group: Any, stream: TdmsStream) -> Iterator[Sheet]:
    by_rate: dict[float | None, list[_Trace]] = defaultdict(list)
    clocks = []
    for channel, values in zip(group.channels(), _values_of(group, stream), strict=True):
        stated = {name.lower(): value for name, value in channel.properties.items()}
        if len(values) and values.dtype.kind == "M":
            clocks.append(clock_column("Time", values))
        elif len(values) and values.dtype.kind in "iufb":
            unit = stated.get("unit_string") or stated.get("ni_unitdescription") or ""
            vector = Vector(channel.name, values, str(unit))
            by_rate[_rate_of(stated)].append(_Trace(vector, _start_of(stated)))
    for rate_hz, traces in by_rate.items():
        name = group.name if len(by_rate) == 1 else f"{group.name} at {rate_hz or 'no stated'} Hz"
        if rate_hz is None:
            yield _untimed_sheet(name, traces, clocks, _places(group))
        else:
            yield from _waveform_sheets(name, traces, rate_hz, clocks)


def _values_of(group: Any, stream: TdmsStream) -> Iterator[NDArray[Any]]:
    """Of each channel. Long ones of numbers share a scratch file, and so may need no second copy.

    Text is never used, so a long channel of it is not read.
    """
    channels = group.channels()
    long = [one for one in channels if is_long(len(one) * len(group) * np.dtype(float).itemsize)]
    numbers = [one for one in long if one.dtype.kind in "iufb"]
    parts = chain.from_iterable(stream.values_of(one, len(one)) for one in numbers)
    left = filled(parts, sum(map(len, numbers)))
    for channel in channels:
        length = len(channel)
        if channel not in long:
            yield np.asarray(channel[:])
        elif channel in numbers:
            yield left[:length]
            left = left[length:]
        elif channel.dtype.kind == "M":
            stamps = stream.values_of(channel, length)
            yield filled(stamps, length, dtype=channel.dtype, among=len(group))
        else:
            yield np.empty(0)


def _places(group: Any) -> list[int]:
    """Those of the stamps among the channels that are read."""
    kinds = [channel.dtype.kind for channel in group.channels() if len(channel)]
    return [place for place, kind in enumerate(k for k in kinds if k in "iufbM") if kind == "M"]


def _untimed_sheet(
    name: str, traces: list[_Trace], clocks: list[Column], places: list[int]
) -> Sheet:
    """The stamps keep their places, since columns can be asked for by number."""
    vectors = [trace.vector for trace in traces]
    for place, clock in zip(places, clocks, strict=True):
        vectors.insert(place, Vector(clock.name, clock.values, clock.unit, is_clock=True))
    return Sheet(padded(vectors), name)


def _waveform_sheets(
    name: str, traces: list[_Trace], rate_hz: float, clocks: list[Column]
) -> Iterator[Sheet]:
    """One, unless some channels were recorded at another time than the rest."""
    sets: list[list[_Trace]] = []
    for trace in traces:
        own = next((one for one in sets if _overlap(one[0], trace, rate_hz)), None)
        if own is None:
            sets.append([trace])
        else:
            own.append(trace)
    for own in sets:
        sheet = aligned([one.vector for one in own], [one.start_s for one in own], rate_hz)
        stamps = [clock for clock in clocks if _stamps_each_sample(clock, sheet.length, rate_hz)]
        yield replace(
            sheet,
            columns=[*sheet.columns, *stamps[:1]],
            name=name if len(sets) == 1 else f"{name}, {own[0].vector.name}",
            rate_is_sure=True,
        )


def _overlap(one: _Trace, other: _Trace, rate_hz: float) -> bool:
    """Whether they share most of their time, as far as is known."""
    if one.start_s is None or other.start_s is None:
        return True
    earlier = one if one.start_s <= other.start_s else other
    return abs(one.start_s - other.start_s) * rate_hz < len(earlier.vector.values) / 2


def _stamps_each_sample(clock: Column, length: int, rate_hz: float) -> bool:
    if len(clock.values) != length or length < 2:
        return False
    step_s = np.median([np.median(steps) for steps in differences(clock.values)])
    return bool(abs(step_s * rate_hz - 1) < _STAMPS_AGREE)


def _rate_of(stated: dict[str, Any]) -> float | None:
    step_s = stated.get("wf_increment")
    if not step_s or step_s == _NO_TIMING:
        return None
    return rate_of_step(float(step_s))


def _start_of(stated: dict[str, Any]) -> float | None:
    """In seconds since LabVIEW's zero. None where no date was recorded."""
    start = stated.get("wf_start_time")
    if not isinstance(start, np.datetime64) or start == _NO_DATE:
        return None
    since_zero_s = float((start - _NO_DATE) / np.timedelta64(1, "s"))
    return since_zero_s + float(stated.get("wf_start_offset", 0))

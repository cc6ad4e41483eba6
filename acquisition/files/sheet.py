"""What every format is read into, before anything is taken for a phase."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acquisition.files.behaviour import Behaviour
from acquisition.signals.arrays import Floats
from acquisition.signals.measurement import Measurement
from acquisition.signals.piecewise import first_true, flags, not_finite, scaled
from acquisition.signals.spooling import Spool, filled, pieces
from acquisition.workspace.names import name_key

LISTED_COLUMNS = 24


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats
    unit: str = ""
    missing: NDArray[np.bool_] | None = None
    """Cells that are empty or hold no number, and read NaN. One that says NaN is not missing."""
    is_clock: bool = False
    """Its values are times in seconds beyond doubt: clock stamps, or a format's own time axis."""

    @cached_property
    def behaviour(self) -> Behaviour:
        return Behaviour(self.values)

    def cut(self, start: int, stop: int) -> "Column":
        """Itself if that is all of it, so that its behaviour is worked out once."""
        if start == 0 and stop >= len(self.values):
            return self
        missing = None if self.missing is None else self.missing[start:stop]
        return replace(self, values=self.values[start:stop], missing=missing)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns of equal length: a text file, a worksheet, a TDMS group or a MATLAB array."""

    columns: list[Column]
    name: str = ""
    rate_hz: float | None = None
    """As the file states it, apart from any time column."""
    rows: Sequence[int] | NDArray[np.intp] | None = None
    """Each sample's row as a person counts it, where that is not its place from 1."""
    notes: list[str] = field(default_factory=list)
    own: Measurement | None = None
    """The whole signal, where the file is one of MotorBench's own recordings."""
    label: str = ""
    rate_is_sure: bool = False
    """The format records `rate_hz` exactly. Otherwise it was inferred, and yields to the user."""
    gaps: tuple[int, ...] = ()
    """The first sample after each pause that the format records."""
    start_s: float | None = None
    """When its first sample was taken, on a clock that all the file's sheets share."""
    pieces: tuple["Sheet", ...] = ()
    """What else can be asked for by name: the groups that it was joined from, or itself."""

    @property
    def length(self) -> int:
        return len(self.columns[0].values)

    def cut(self, start: int, stop: int) -> "Sheet":
        """Only its columns change."""
        return replace(self, columns=[column.cut(start, stop) for column in self.columns])


class Vector(NamedTuple):
    """Numbers of any type and length, as a format's library gives them."""

    name: str
    values: NDArray[np.generic]
    unit: str = ""
    is_clock: bool = False


def padded(vectors: Sequence[Vector]) -> list[Column]:
    """Columns as long as the longest vector. What the others lack is marked as missing."""
    length = max(len(vector.values) for vector in vectors)
    columns = []
    for name, values, unit, is_clock in vectors:
        missing = None
        if len(values) < length:
            missing = flags(length, slice(len(values), None), len(vectors))
            lacking = np.broadcast_to(np.nan, length - len(values))
            full = filled([values, lacking], length, among=len(vectors))
        else:  # A view, since a column is known by the identity of its values.
            full = scaled(values, among=len(vectors))[:]
        columns.append(Column(name, full, unit, missing, is_clock))
    return columns


class GrowingColumn:
    """A column that is read a batch of rows at a time, as one `among` so many."""

    def __init__(self, first: Column, among: int) -> None:
        self._first = replace(first, values=np.empty(0), missing=None)
        self._values, self._missing = Spool(among), Spool(among)

    def append(self, batch: Column) -> None:
        if batch.missing is not None:
            self._mark_as_present()
            self._missing.append(batch.missing)
        self._values.append(batch.values)

    def column(self) -> Column:
        missing = None
        if self._missing.length:
            self._mark_as_present()
            missing = self._missing.array()
        return replace(self._first, values=self._values.array(), missing=missing)

    def _mark_as_present(self) -> None:
        self._missing.append(np.broadcast_to(False, self._values.length - self._missing.length))


def aligned(vectors: Sequence[Vector], starts_s: Sequence[float | None], rate_hz: float) -> Sheet:
    """From the moment at which the last of them starts, to the nearest sample."""
    latest_s = max((start_s for start_s in starts_s if start_s is not None), default=None)
    early = [
        0 if start_s is None or latest_s is None else round((latest_s - start_s) * rate_hz)
        for start_s in starts_s
    ]
    notes = []
    if any(early):
        notes.append(
            f"The channels start up to {1000 * max(early) / rate_hz:g} ms apart; "
            "they were aligned by their start times."
        )
    cut = [
        vector._replace(values=vector.values[samples:])
        for vector, samples in zip(vectors, early, strict=True)
    ]
    return Sheet(padded(cut), rate_hz=rate_hz, notes=notes, start_s=latest_s)


def clock_column(name: str, stamps: NDArray[Any]) -> Column:
    """From NumPy's dates or durations: the seconds since the first."""
    place = first_true(~np.isnat(piece) for piece in pieces(stamps)) or 0
    first = stamps[place : place + 1]
    seconds = filled(
        ((one - first) / np.timedelta64(1, "s") for one in pieces(stamps)), len(stamps)
    )
    return Column(name, seconds, "s", not_finite(seconds), is_clock=True)


def find_column(sheet: Sheet, columns: list[Column], wanted: str) -> Column | None:
    """By name, with or without its unit or group, or else by its number in the file."""
    key = name_key(wanted).removeprefix(f"{name_key(sheet.name)}/")
    whole = [column for column in columns if name_key(column.name) == key]
    bare = [c for c in columns if name_key(c.name.split("(")[0].split("[")[0]) == key]
    exact = [column for column in whole if column.name == wanted]
    if whole or bare:
        return (exact or whole or bare)[0]
    if key.isdecimal() and 0 < int(key) <= len(sheet.columns):
        return next((c for c in columns if c.values is sheet.columns[int(key) - 1].values), None)
    return None


def column_names(columns: Sequence[Column]) -> str:
    return listed([column.name for column in columns], LISTED_COLUMNS)


def listed(names: Sequence[str], most: int) -> str:
    """For a message: "a, b and 3 more"."""
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return ", ".join(names)

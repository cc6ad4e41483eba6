"""From a tree of named arrays, as MATLAB, NumPy and HDF5 files hold, to sheets."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from acquisition.files.rates.names import RATE_VARIABLE, STEP_VARIABLE
from acquisition.files.rates.timing import rate_of_step
from acquisition.files.roles.names import TIME
from acquisition.files.sheet import Column, Sheet, clock_column
from acquisition.signals.arrays import Floats
from acquisition.signals.piecewise import are_equal, scaled
from acquisition.signals.spooling import USUAL_COLUMNS

_SHORTEST_ARRAY = 16
"""Our choice: anything shorter is a list of settings, and no signal."""
_SAME_RATE = 1e-4
"""As a share. Our choice: a step typed to five digits agrees with its rate."""


@dataclass(frozen=True, eq=False)
class Array:
    """A scalar, a vector or a matrix, whose samples run along its longer side."""

    values: NDArray[Any]
    unit: str = ""
    rate_hz: float | None = None
    """As stated on the array itself."""
    times_s: Floats | None = None
    """The format's own time axis."""


Tree: TypeAlias = dict[str, "Array | Tree"]


@dataclass
class _InStep:
    """Arrays of one length, rate and time axis."""

    first: Array
    vectors: list[Column] = field(default_factory=list)
    matrices: dict[str, list[Column]] = field(default_factory=dict)


def sheets_of(tree: Tree) -> list[Sheet]:
    """Vectors that are in step stand together, and beside any matrix that is in step with them."""
    return list(_branch_sheets(tree, "", None, []))


def node_of(values: NDArray[Any], unit: str = "", rate_hz: float | None = None) -> "Array | Tree":
    """An array of records is a branch with an array for each field."""
    if values.dtype.names:
        return {name: node_of(values[name], unit, rate_hz) for name in values.dtype.names}
    return Array(np.squeeze(values), unit, rate_hz)


def channels_of(matrix: NDArray[Any]) -> NDArray[Any]:
    """A view of it as (channels, time)."""
    return matrix.T if matrix.shape[0] > matrix.shape[1] else matrix


def names_a_rate(name: str) -> bool:
    return bool(RATE_VARIABLE.fullmatch(name) or STEP_VARIABLE.fullmatch(name))


def stated_rates(arrays: Mapping[str, Array]) -> dict[str, float]:
    """In Hz, from each scalar that is named as a rate or a step."""
    rates = {}
    for name, array in arrays.items():
        if array.values.ndim or array.values.dtype.kind not in "iuf":
            continue
        number = float(array.values)
        if names_a_rate(name) and 0 < number < math.inf:
            rates[name] = number if RATE_VARIABLE.fullmatch(name) else rate_of_step(number)
    return rates


def agreed_rate(rates: Mapping[str, float]) -> float | None:
    """None where they differ: a solver's step or the supply's frequency may have such a name."""
    if not rates or max(rates.values()) > (1 + _SAME_RATE) * min(rates.values()):
        return None
    exact = [rate for name, rate in rates.items() if RATE_VARIABLE.fullmatch(name)]
    return (exact or list(rates.values()))[0]


def _branch_sheets(
    tree: Tree, prefix: str, rate_hz: float | None, times: list[Column]
) -> Iterator[Sheet]:
    """A rate or a vector of times holds for the branches inside as well, unless they have one."""
    arrays = {name: node for name, node in tree.items() if isinstance(node, Array)}
    if rates := stated_rates(arrays):
        rate_hz, times = agreed_rate(rates), []
    sets = _sets_in_step(arrays)
    for one in sets:
        yield from _set_sheets(one, prefix, rate_hz, times, is_alone=len(sets) == 1)
    times = [column for one in sets for column in one.vectors if _tells_time(column)] or times
    for name, node in tree.items():
        if not isinstance(node, Array):
            yield from _branch_sheets(node, f"{prefix}{name}/", rate_hz, times)


def _sets_in_step(arrays: Mapping[str, Array]) -> list[_InStep]:
    sets: list[_InStep] = []
    for name, array in arrays.items():
        if not is_sampled(array.values):
            continue
        own = next((one for one in sets if _are_in_step(one.first, array)), None)
        if own is None:
            own = _InStep(array)
            sets.append(own)
        values = array.values
        if values.ndim == 1:
            own.vectors.append(_column(name, values, array.unit))
        else:
            rows = channels_of(values)
            own.matrices[name] = [
                _column(str(number), row, array.unit) for number, row in enumerate(rows, 1)
            ]
    return sets


def is_sampled(values: NDArray[Any]) -> bool:
    is_long = values.ndim in (1, 2) and values.size and max(values.shape) >= _SHORTEST_ARRAY
    return bool(is_long) and values.dtype.kind in "iufmM"


def _are_in_step(one: Array, other: Array) -> bool:
    if (max(one.values.shape), one.rate_hz) != (max(other.values.shape), other.rate_hz):
        return False
    if one.times_s is None or other.times_s is None or one.times_s is other.times_s:
        return one.times_s is other.times_s
    return are_equal(one.times_s, other.times_s)


def _column(name: str, values: NDArray[Any], unit: str) -> Column:
    if values.dtype.kind in "mM":
        return clock_column(name, values)
    return Column(name, scaled(values, among=USUAL_COLUMNS), unit)


def _tells_time(column: Column) -> bool:
    return column.is_clock or column.name.lower() == "t" or bool(TIME.search(column.name))


def _set_sheets(
    one: _InStep, prefix: str, rate_hz: float | None, times: list[Column], *, is_alone: bool
) -> Iterator[Sheet]:
    beside = [*one.vectors, *_times_for(one, times)]
    sheet = Sheet(beside, prefix.rstrip("/"), one.first.rate_hz or rate_hz)
    if one.first.times_s is not None:
        sheet = replace(sheet, rate_hz=None)
    for name, rows in one.matrices.items():
        own = replace(sheet, columns=[*rows, *beside], name=prefix + name)
        yield _as_numbered_take(own) if is_alone and len(one.matrices) == 1 else own
    if not one.matrices:
        yield sheet if is_alone else replace(sheet, name=prefix + one.vectors[0].name)


def _as_numbered_take(sheet: Sheet) -> Sheet:
    """healthy/2/data is take 2 of healthy. It also answers to that, and to healthy/data/2."""
    places = sheet.name.split("/")
    if len(places) < 3 or not places[-2].isdecimal() or places[-1].isdecimal():
        return sheet
    *outer, number, name = places
    by_field = replace(sheet, name="/".join([*outer, name, number]))
    return replace(sheet, name="/".join([*outer, number]), pieces=(sheet, by_field))


def _times_for(one: _InStep, outer: list[Column]) -> list[Column]:
    if one.first.times_s is not None:
        return [Column("Time", one.first.times_s, "s", is_clock=True)]
    if one.first.rate_hz or any(map(_tells_time, one.vectors)):
        return []
    return [column for column in outer if len(column.values) == max(one.first.values.shape)]

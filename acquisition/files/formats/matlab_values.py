"""MATLAB's structs, cells, tables and objects, as the libraries give them, as a tree of arrays."""

from dataclasses import replace
from typing import Any

import numpy as np

from acquisition.files.formats.trees import Array, Tree, agreed_rate, is_sampled, stated_rates
from acquisition.files.roles.units import SECONDS
from acquisition.files.sheet import clock_column
from acquisition.signals.arrays import Floats

_SECONDS = SECONDS | {
    "": 1.0,
    "seconds": 1.0,
    "milliseconds": 1e-3,
    "microseconds": 1e-6,
    "nanoseconds": 1e-9,
    "minutes": 60.0,
    "hours": 3600.0,
    "days": 86400.0,
}
_SIMULINK = "Simulink."

_Fields = dict[str, Any]


def tree_of(variables: _Fields) -> Tree:
    return {name: _node(value) for name, value in variables.items()}


def _node(value: Any) -> Array | Tree:
    """An empty branch for whatever holds no numbers."""
    if type(value).__name__ == "DataFrame":  # By name, since pandas is slow to load.
        return _table(value)
    if isinstance(value, list):
        value = {str(number): item for number, item in enumerate(value, 1)}
    if isinstance(value, dict):
        return tree_of(value)
    if isinstance(value, int | float | np.number):
        return Array(np.asarray(value))
    if hasattr(value, "classname") and hasattr(value, "properties"):
        return _object(value.classname, _fields(value))
    if not isinstance(value, np.ndarray):
        return {}
    if not value.dtype.names and value.dtype.kind != "O":
        return Array(np.squeeze(value))
    items = _items(value)
    nodes = [_struct(_fields(item)) if value.dtype.names else _node(item) for item in items]
    if len(nodes) == 1:
        return nodes[0]
    if value.dtype.names and (channels := _channels([_fields(item) for item in items])):
        return channels
    return {str(number): node for number, node in enumerate(nodes, 1)}


def _items(value: Any) -> list[Any]:
    """The members of a struct array or a cell, in MATLAB's order."""
    return list(np.ravel(value, order="F")) if isinstance(value, np.ndarray) else []


def _fields(value: Any) -> _Fields:
    """Those of an object or of one struct. Empty for anything else."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.flat[0]
    if isinstance(value, np.void):
        return {name: value[name] for name in value.dtype.names or ()}
    properties = getattr(value, "properties", None)
    return properties if isinstance(properties, dict) else {}


def _text(value: Any) -> str:
    items = _items(value)
    return str(items[0]).strip() if len(items) == 1 and isinstance(items[0], str) else ""


def _numbers(value: Any) -> Floats:
    """Flat, and empty for anything else."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        return np.ravel(value).astype(np.float64, copy=False)
    return np.empty(0)


def _timed(values: Any, times_s: Floats, unit: str = "") -> Array | Tree:
    node = _node(values)
    if not isinstance(node, Array):
        return node
    fits = len(times_s) == max(node.values.shape, default=-1)
    return replace(node, unit=unit, times_s=times_s if fits else None)


def _add(tree: Tree, name: str, node: Array | Tree) -> None:
    """Signals may have no name, or share one."""
    number = len(tree) + 1
    if name in tree:
        name = f"{name} ({number})"
    tree[name or str(number)] = node


def _channels(members: list[_Fields]) -> Tree:
    """A struct array with one vector in each member, beside any times that they all share."""
    if not members:
        return {}
    sampled = [key for key, value in members[0].items() if is_sampled(_numbers(value))]
    shared = [
        key for key in sampled if all(np.array_equal(one[key], members[0][key]) for one in members)
    ]
    own = [key for key in sampled if key not in shared]
    if len(own) != 1 or any(np.squeeze(member[own[0]]).ndim != 1 for member in members):
        return {}
    tree: Tree = {}
    for member in members:
        arrays = {key: node for key, node in tree_of(member).items() if isinstance(node, Array)}
        texts = {key.lower(): _text(value) for key, value in member.items()}
        unit = texts.get("unit") or texts.get("units", "")
        rate_hz = agreed_rate(stated_rates(arrays))
        _add(tree, texts.get("name", ""), Array(_numbers(member[own[0]]), unit, rate_hz))
    for key in shared:
        _add(tree, key, Array(_numbers(members[0][key]), rate_hz=rate_hz))
    return {own[0]: tree}


def _struct(fields: _Fields) -> Array | Tree:
    signals = [_fields(one) for one in _items(fields.get("signals"))]
    if signals and all("values" in signal for signal in signals):
        return _structure_with_time(signals, _numbers(fields.get("time")))
    axes, traces = ([_fields(one) for one in _items(fields.get(name))] for name in "XY")
    if axes and traces and all("Data" in one for one in (*axes, *traces)):
        return _dspace_capture(axes, traces)
    return tree_of(fields)


def _structure_with_time(signals: list[_Fields], times_s: Floats) -> Array | Tree:
    """Simulink's. One signal goes by its variable's name, so that Ia, Ib and Ic come together."""
    if len(signals) == 1:
        return _timed(signals[0]["values"], times_s)
    tree: Tree = {}
    for signal in signals:
        name = _text(signal.get("label")) or _text(signal.get("title"))
        name = name.strip("<>") or _text(signal.get("blockName")).rpartition("/")[2]
        _add(tree, name, _timed(signal["values"], times_s))
    return tree


def _dspace_capture(axes: list[_Fields], traces: list[_Fields]) -> Tree:
    """Each trace names the time axis of its raster, counted from 1."""
    times_s = {
        number: _numbers(axis["Data"]) * _SECONDS[_text(axis.get("Unit"))]
        for number, axis in enumerate(axes, 1)
        if _text(axis.get("Unit")) in _SECONDS
    }
    names = [_text(trace.get("Name")) for trace in traces]
    tree: Tree = {}
    for trace, name in zip(traces, names, strict=True):
        if names.count(name) > 1:  # It is a port's, such as Out1, so the block's tells more.
            name = f"{_text(trace.get('Path')).rpartition('/')[2]} {name}".strip()
        axis = int(next(iter(_numbers(trace.get("XIndex"))), 1))
        own_s = times_s.get(axis, np.empty(0))
        _add(tree, name, _timed(trace["Data"], own_s, _text(trace.get("Unit"))))
    return tree


def _table(table: Any) -> Tree:
    times_s = None
    if table.index.dtype.kind in "mM" and len(table):
        times_s = clock_column("Time", table.index.values).values
    units = table.attrs.get("VariableUnits") or table.attrs.get("varUnits") or []
    if len(units) != table.shape[1]:
        units = _units_of_split_variables(list(table.columns), units)
    tree: Tree = {}
    for (name, column), unit in zip(table.items(), units, strict=True):
        if column.dtype.kind in "iufmM":
            tree[str(name)] = Array(np.asarray(column.values), unit, times_s=times_s)
    return tree


def _units_of_split_variables(names: list[str], units: list[str]) -> list[str]:
    """A variable with several columns has one unit, and its columns end in _1, _2 and so on."""
    stems = [name.rstrip("0123456789").removesuffix("_") if "_" in name else name for name in names]
    variables = list(dict.fromkeys(stems))
    if len(variables) != len(units):
        return [""] * len(names)
    return [units[variables.index(stem)] for stem in stems]


def _object(classname: str, fields: _Fields) -> Array | Tree:
    if "TimeInfo" in fields:
        return _time_series(fields)
    if not classname.startswith(_SIMULINK):
        return {}
    if "Values" in fields:  # A logged signal.
        return _node(fields["Values"])
    if "Elements" in fields:  # What a Dataset stores.
        tree: Tree = {}
        for element in _items(fields["Elements"]):
            _add(tree, _text(_fields(element).get("Name")), _node(element))
        return tree
    return _node(fields.get("Storage_", fields.get("Data")))  # A Dataset, or a run's output.


def _time_series(fields: _Fields) -> Array | Tree:
    """Even times are kept as only their start and their step."""
    info = _fields(fields["TimeInfo"])
    data: Any = fields.get("Data_", fields.get("Data"))
    times = _numbers(info.get("Time_"))
    if not len(times):
        times = _numbers(fields.get("Time_"))
    start, step = _numbers(info.get("Start_")), _numbers(info.get("Increment_"))
    if not len(times) and len(start) == len(step) == 1:
        times = start[0] + step[0] * np.arange(max(np.shape(data), default=0))
    unit_s = _SECONDS.get(_text(info.get("Units")))
    # A series that was given no times counts its samples as seconds.
    if unit_s is None or np.array_equal(times * unit_s, np.arange(len(times))):
        times, unit_s = np.empty(0), 1.0
    units = _fields(fields.get("DataInfo")).get("Units")
    return _timed(data, times * unit_s, _text(units) or _text(_fields(units).get("Name")))

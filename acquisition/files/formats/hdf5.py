"""HDF5 files: datasets in groups, with the units, rates and names that their attributes state."""

from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np
from numpy.typing import NDArray

from acquisition.files.formats.trees import (
    Array,
    Tree,
    agreed_rate,
    channels_of,
    names_a_rate,
    node_of,
    sheets_of,
    stated_rates,
)
from acquisition.files.limits import MOST_COLUMNS, check_size, values_in
from acquisition.files.sheet import Sheet
from acquisition.signals.spooling import USUAL_COLUMNS, allocate, is_long, pieces, walk
from acquisition.system.errors import BenchError

_UNITS = ("unit", "units", "unit_string")
_FILLS = ("_FillValue", "missing_value")
_COLUMN_NAMES = ("columns", "column_names", "channels", "channel_names", "names", "labels")


def read(path: Path) -> list[Sheet]:
    check_file(path)
    with h5py.File(path, "r") as file:
        tree: Tree = dict(_rate_attributes(file))
        branches = {"": tree}
        for place, item in _items(file).items():
            parent, _, name = place.rpartition("/")
            if isinstance(item, h5py.Group):
                branches[place] = dict(_rate_attributes(item))
                branches[parent][name] = branches[place]
            elif isinstance(item, h5py.Dataset) and item.size and item.dtype.kind in "iufV":
                branches[parent][name] = _node(item)
    return sheets_of(tree)


def count_values(stream: IO[bytes]) -> int:
    with h5py.File(stream, "r") as file:
        return _values_in(file)


def check_file(path: Path) -> None:
    """Refuse one that is too large, or that would have other files read in its place."""
    with h5py.File(path, "r") as file:
        link = file.visititems_links(_name_if_external)
        outside = link or next(filter(_is_stored_outside, _datasets(file)), None)
        if outside is not None:
            raise BenchError(
                f"{path.name} refers to other files for '{link or outside.name}', and they are "
                "never opened. Save it with all its data inside."
            )
        check_size(path, values=_values_in(file))


def _name_if_external(name: str, link: Any) -> str | None:
    return name if isinstance(link, h5py.ExternalLink) else None


def _is_stored_outside(dataset: Any) -> bool:
    return bool(dataset.external or dataset.is_virtual)


def _items(file: Any) -> dict[str, Any]:
    """Each group before its members, and each item once. No link is followed."""
    items: dict[str, Any] = {}
    file.visititems(items.__setitem__)
    return items


def _datasets(file: Any) -> list[Any]:
    return [item for item in _items(file).values() if isinstance(item, h5py.Dataset)]


def _values_in(file: Any) -> int:
    return sum(values_in(dataset.size or 0, dataset.dtype) for dataset in _datasets(file))


def _rate_attributes(item: Any) -> dict[str, Array]:
    return {name: Array(np.squeeze(item.attrs[name])) for name in item.attrs if names_a_rate(name)}


def _node(dataset: Any) -> Array | Tree:
    values = _unpacked(dataset)
    rate_hz = agreed_rate(stated_rates(_rate_attributes(dataset)))
    units, names = _texts(dataset, _UNITS), _texts(dataset, _COLUMN_NAMES)
    if dataset.name.endswith("_values"):  # As pandas stores a table.
        names = _as_texts(dataset.file.get(dataset.name.removesuffix("values") + "items", ()))
    common_unit = units[0] if len(units) == 1 else ""
    if values.ndim != 2:
        return node_of(values, common_unit, rate_hz)
    rows = channels_of(values)
    if len(set(names)) != len(rows) and len(units) != len(rows):
        return node_of(values, common_unit, rate_hz)
    if len(set(names)) != len(rows):
        names = [str(number) for number in range(1, len(rows) + 1)]
    if len(units) != len(rows):
        units = [common_unit] * len(rows)
    columns = zip(names, rows, units, strict=False)
    return {name: node_of(row, unit, rate_hz) for name, row, unit in columns}


def _unpacked(dataset: Any) -> NDArray[Any]:
    """As netCDF's attributes say: counts become what they stand for, and a missing value NaN."""
    attributes, values = dataset.attrs, values_of(dataset)
    fills = [fill for name in _FILLS if name in attributes for fill in np.ravel(attributes[name])]
    if dataset.dtype.kind == "V" or not (fills or "scale_factor" in attributes):
        return values
    scale = np.asarray(attributes.get("scale_factor", 1), dtype=np.float64)
    offset = np.asarray(attributes.get("add_offset", 0))

    def unpacked(counts: NDArray[Any]) -> NDArray[Any]:
        return np.where(np.isin(counts, fills), np.nan, counts * scale + offset)

    if not is_a_long_signal(dataset) or scale.size > 1 or offset.size > 1:
        return unpacked(values)
    for piece in pieces(values.T if len(values) == max(values.shape) else values):
        piece[...] = unpacked(piece)
    return values


def is_a_long_signal(dataset: Any) -> bool:
    if dataset.ndim not in (1, 2) or dataset.dtype.hasobject or not dataset.size:
        return False
    size = values_in(dataset.size, dataset.dtype) * np.dtype(float).itemsize
    return is_long(size * USUAL_COLUMNS) and dataset.size // max(dataset.shape) <= MOST_COLUMNS


def values_of(dataset: Any) -> NDArray[Any]:
    """A long signal is read a piece at a time, and each of its channels lies in one run."""
    if not is_a_long_signal(dataset):
        return np.asarray(dataset[()])
    dtype = dataset.dtype if dataset.dtype.kind == "V" else np.float64
    values = allocate(*sorted(dataset.shape), dtype=dtype, among=USUAL_COLUMNS)
    runs_down = len(dataset) == max(dataset.shape)
    for span in walk(values):
        values[..., span] = dataset[span].T if runs_down else dataset[:, span]
    return values.T if runs_down else values


def _texts(item: Any, keys: tuple[str, ...]) -> list[str]:
    """Those of the first attribute that has one of these names, in any letter case."""
    for name in item.attrs:
        if name.lower() in keys:
            return _as_texts(item.attrs[name])
    return []


def _as_texts(values: Any) -> list[str]:
    texts = []
    for value in np.ravel(values):
        if isinstance(value, bytes):
            texts.append(value.decode(errors="replace"))
        elif isinstance(value, str):
            texts.append(str(value))
    return texts

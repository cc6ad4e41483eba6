"""One way in for every file: import, diagnose and replay all read through here."""

from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np

from acquisition.errors import BenchError
from acquisition.quality.check import flipped
from acquisition.signal import Signal
from acquisition.workspace.take_file import read_take


@dataclass(frozen=True)
class ReadOptions:
    """What the user adds where a file is silent or ambiguous."""

    rate_hz: float | None = None
    channels: tuple[str, ...] = ()
    flip: tuple[str, ...] = ()
    """Phases whose sensors were reversed."""


def split_channels(text: str | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in (text or "").replace(";", ",").split(",") if name.strip())


def read_signal(path: Path, options: ReadOptions) -> Signal:
    return reduce(flipped, options.flip, _read(path, options))


def _read(path: Path, options: ReadOptions) -> Signal:
    if not path.is_file():
        raise BenchError(f"There is no file {path}. Check the path.")
    if path.suffix.lower() == ".tdms":
        return read_take(path)[0]
    import polars as pl

    try:
        table = pl.read_csv(path, has_header=False, infer_schema=False)
        numbers = table.select(pl.all().str.strip_chars().cast(pl.Float64, strict=False))
    except (pl.exceptions.PolarsError, OSError) as error:
        raise BenchError(f"{path.name} is not a readable CSV file. Check the file.") from error
    headed = all(cell is None for cell in numbers.row(0))
    names = (
        [str(x).strip() for x in table.row(0)] if headed else [*map(str, range(1, table.width + 1))]
    )
    columns = dict(zip(names, numbers.to_numpy()[headed:].T, strict=True))
    rate_hz = options.rate_hz
    for name in [name for name in names if name.lower().startswith("time")]:
        steps = np.diff(columns.pop(name))
        rate_hz = 1 / steps.mean() if len(steps) and (steps > 0).all() else rate_hz
    chosen = options.channels or tuple(columns)
    if not 0 < len(chosen) <= 3 or not set(chosen) <= set(columns):
        raise BenchError(f"{path.name} has the columns {', '.join(columns)}. Pick with --channels.")
    if not rate_hz or not rate_hz > 0:
        raise BenchError(f"{path.name} does not state its sample rate. Give it with --rate.")
    signal = Signal(np.stack([columns[name] for name in chosen]), float(rate_hz))
    if not signal.length or any(
        numbers[i].is_null()[headed:].any()
        for i, n in zip(numbers.columns, names, strict=True)
        if n in chosen
    ):
        raise BenchError(f"{path.name} has cells that are not numbers. Repair the file.")
    return replace(signal, channels=chosen)

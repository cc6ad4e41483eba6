"""How much is read at most. Our choices: far beyond a lab's data, yet a bomb ends in a message."""

from pathlib import Path
from typing import Any

import numpy as np

from acquisition.system.errors import BenchError

LARGEST_FILE_GB = 8
"""For a file, and for what a workbook or one member of a zip unpacks to."""
MOST_VALUES = 500_000_000
"""In one file: 100 minutes of three phases at 25 kHz."""
LARGEST_WHOLE_TEXT_GB = 1
"""For text that cannot be read a batch at a time, which takes up to 8 times its size in memory."""
MOST_FILES = 100_000
LARGEST_ZIP_GB = 50
MOST_COLUMNS = 256
"""More than any bench has channels, so a wider table has its samples along its rows."""
MOST_CELLS = 30_000_000
"""In one worksheet, counting the empty ones between, since the reader holds them all."""


class OverLimit(BenchError):
    """The input may be sound, but it is more than is read."""


def check_size(path: Path, size: int = 0, values: int = 0) -> None:
    """`size` is in bytes."""
    if size > LARGEST_FILE_GB * 1e9 or values > MOST_VALUES:
        raise OverLimit(
            f"{path.name} is over the limit of {LARGEST_FILE_GB} GB and {MOST_VALUES:,} values "
            "for one file. Split it, or export it at a lower rate."
        )


def check_whole_text(path: Path) -> None:
    if path.stat().st_size > LARGEST_WHOLE_TEXT_GB * 1e9:
        raise OverLimit(
            f"{path.name} is over {LARGEST_WHOLE_TEXT_GB} GB, the limit for text that is not a "
            "plain table, such as UTF-16, LVM of several segments or a serial monitor's log. "
            "Split it, or save it as TDMS or as CSV in UTF-8."
        )


def values_in(items: int, dtype: np.dtype[Any]) -> int:
    """A record counts for each of its fields, and a long text for the memory that it takes."""
    return items * max(1, len(dtype.names or ()), dtype.itemsize // np.dtype(float).itemsize)


def check_count(files: int) -> None:
    if files > MOST_FILES:
        raise OverLimit(f"That is over {MOST_FILES:,} files. Take them in several batches.")


def too_many_columns(name: str) -> OverLimit:
    return OverLimit(
        f"{name} has over {MOST_COLUMNS} columns, and no more are read. "
        "If its samples run along the rows, transpose it."
    )

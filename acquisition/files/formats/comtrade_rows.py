"""The rows of a COMTRADE record's data, a batch at a time.

The library reads only a whole record, and fills what a cut one lacks with zeros.
"""

import math
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import comtrade
import numpy as np

from acquisition.signals.arrays import Floats

_BATCH_BYTES = 1 << 21
"""Our choice: enough to make the cost of a step negligible."""
_NO_STAMP = 0xFFFFFFFF
_NO_VALUE = {"ASCII": 99_999, "BINARY": -(2**15), "BINARY32": -(2**31), "FLOAT32": math.nan}
"""The marks of a missing value, as in the library. Before 1999 there were none in text, and the
one in binary was -1, through which every wave passes."""
_VALUE_TYPES = {"BINARY": "<i2", "BINARY32": "<i4", "FLOAT32": "<f4"}
_FLAGS_A_WORD = 16
_EMPTY_CELL = re.compile(rb",(?![^,])")


class Rows(NamedTuple):
    numbers: Floats
    stamps: Floats
    counts: Floats
    """(analog channels, rows). Here and among the stamps, what is missing is NaN."""


class Data:
    """The rows that follow in a stream, as far as the `settings` state them."""

    def __init__(self, stream: IO[bytes], settings: Any) -> None:
        self._stream, self._settings = stream, settings
        self._kind = settings.ft.upper()
        if self._kind not in _NO_VALUE:
            raise ValueError(f"its data is of the unknown type '{settings.ft}'")
        self.stated: int = settings.sample_rates[-1][1]
        self.held = 0
        """The whole rows that have been passed, those beyond the stated ones included."""

    def batches(self) -> Iterator[Rows]:
        is_old = self._settings.rev_year == comtrade.REV_1991
        for rows in self._of_text() if self._kind == "ASCII" else self._of_binary():
            rows.stamps[rows.stamps == _NO_STAMP] = np.nan
            if not is_old or self._kind == "BINARY32":
                rows.counts[rows.counts == _NO_VALUE[self._kind]] = np.nan
            yield rows

    def _wanted_of(self, count: int) -> int:
        """How many of the next rows are among the stated ones."""
        wanted = max(0, min(count, self.stated - self.held))
        self.held += count
        return wanted

    def _of_binary(self) -> Iterator[Rows]:
        layout = np.dtype(
            [
                ("numbers", "<u4"),
                ("stamps", "<u4"),
                ("counts", _VALUE_TYPES[self._kind], (self._settings.analog_count,)),
                ("flags", "<u2", (math.ceil(self._settings.status_count / _FLAGS_A_WORD),)),
            ]
        )
        batch_bytes = math.ceil(_BATCH_BYTES / layout.itemsize) * layout.itemsize
        while content := self._stream.read(batch_bytes):
            if wanted := self._wanted_of(len(content) // layout.itemsize):
                table = np.frombuffer(content, layout, wanted)
                yield Rows(*(table[field].T.astype(float, order="C") for field in Rows._fields))

    def _of_text(self) -> Iterator[Rows]:
        while content := self._stream.read(_BATCH_BYTES) + self._stream.readline():
            content = content.translate(None, b" \t\x1a")  # A padded cell may be an empty one.
            lines = content.split()
            if lines and not content.endswith((b"\n", b"\r")) and self._ends_in_mid_row(lines):
                lines.pop()
            if wanted := self._wanted_of(len(lines)):
                table = _numbers(lines[:wanted], 2 + self._settings.analog_count)
                yield Rows(table[0], table[1], table[2:])

    def _ends_in_mid_row(self, last_lines: list[bytes]) -> bool:
        """Of a file without a final line ending."""
        rows = self.held + len(last_lines)
        commas = 1 + self._settings.analog_count + self._settings.status_count
        return rows < self.stated or (rows == self.stated and last_lines[-1].count(b",") < commas)


def _numbers(lines: list[bytes], width: int) -> Floats:
    """(`width`, lines), from the first cells of each."""
    filled = [
        _EMPTY_CELL.sub(b",nan", line) if b",," in line or line.endswith(b",") else line
        for line in lines
    ]
    table = np.loadtxt(filled, delimiter=",", usecols=range(width), ndmin=2, comments=None)
    return np.ascontiguousarray(table.T)

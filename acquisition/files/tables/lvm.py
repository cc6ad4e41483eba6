"""What LabVIEW's LVM adds to a table: segments, each under a header of its own."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from acquisition.files.sheet import Column, Sheet

OPENING = "LabVIEW Measurement"
HEADINGS = "X_Value"
_HEADER = re.compile(
    r"(?ms)^(Notes|Channels)\b.*?^(X_Value|\*\*\*End_of_Header(?![^\n]*\nX_Value))[^\n]*"
)
_STEP_ROUNDING_S = 5e-7
"""LabVIEW writes the step with six decimals."""
_DAY_S = 86_400
_LOOKED_AT = 5000
"""Times. Our choice, for speed: so many show their step."""


class _Segment(NamedTuple):
    first_sample: int
    start_s: float
    """After the first segment's start, or always 0."""
    clock_s: float
    step_s: float


def without_headers(body: str) -> str:
    """Every row keeps its number."""
    return _HEADER.sub(lambda header: "\n" * header[0].count("\n"), body)


def has_a_header(lines: bytes) -> bool:
    """Or either end of one."""
    return b"Channels" in lines or b"End_of_Header" in lines


def without_counts(sheet: Sheet) -> Sheet:
    """Without times that only count."""
    columns = [column for column in sheet.columns if not _only_counts(column)]
    return replace(sheet, columns=columns or sheet.columns)


def with_timing(sheet: Sheet, text: str, separator: str) -> Sheet:
    """With the pauses between the segments of `text`, and without times that only count."""
    sheet = without_counts(sheet)
    segments = _segments(text, separator, sheet)
    gaps = tuple(
        later.first_sample
        for earlier, later in pairwise(segments)
        if earlier.first_sample < later.first_sample < sheet.length and _pauses(earlier, later)
    )
    if not gaps:
        return sheet
    # Listed, the rows are only numbers: those between them are headers, and no lost samples.
    return replace(sheet, gaps=gaps, rows=np.asarray(sheet.rows).tolist())


def _only_counts(column: Column) -> bool:
    """LabVIEW gives a step of 1 to values that came with no timing."""
    is_time = column.name == HEADINGS and len(column.values) > 1
    return is_time and bool(np.median(np.diff(column.values[:_LOOKED_AT])) == 1)


def _segments(text: str, separator: str, sheet: Sheet) -> list[_Segment]:
    rows = np.asarray(sheet.rows)
    segments = []
    row, place = 1, 0
    for header in _HEADER.finditer(text):
        row, place = row + text.count("\n", place, header.end()), header.end()
        lines = (line.split(separator) for line in header[0].splitlines())
        stated = {cells[0]: cells[1] for cells in lines if len(cells) > 1}
        start_s, clock_s, step_s = (_seconds(stated.get(k, "")) for k in ("X0", "Time", "Delta_X"))
        segments.append(_Segment(int(rows.searchsorted(row, "right")), start_s, clock_s, step_s))
    return segments


def _seconds(cell: str) -> float:
    """From a number or a time of day; 0 from anything else."""
    try:
        parts = [float(part) for part in cell.replace(",", ".").split(":")]
    except ValueError:
        return 0.0
    return float(np.polyval(parts, 60))


def _pauses(earlier: _Segment, later: _Segment) -> bool:
    apart_s = later.start_s - earlier.start_s or (later.clock_s - earlier.clock_s) % _DAY_S
    if not apart_s or earlier.step_s in (0, 1):
        return False
    samples = later.first_sample - earlier.first_sample
    allowed_s = earlier.step_s / 2 + samples * _STEP_ROUNDING_S
    return abs(apart_s - samples * earlier.step_s) > allowed_s

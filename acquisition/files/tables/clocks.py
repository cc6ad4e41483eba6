"""Clock stamps and elapsed times, as seconds."""

import numpy as np
import polars as pl

from acquisition.files.tables.layout import SAMPLE_LINES
from acquisition.files.tables.values import CLOCK
from acquisition.signals.arrays import Floats

_HOUR_S = 3600
_HALF_DAY_S = 12 * _HOUR_S
_STAMP = r"(?:(\d+):)?(\d+):(\d\d?(?:[.,:]\d+)?)"
_DATE_ALONE = r"^\d+[-/.]\d+[-/.]\d+$"
_SECONDS_ALONE = r"^\d\d?([.,]\d+)?$"
_FEWEST_LATE_STAMPS = 5
"""Our choice: fewer at a column's end may be a footer that tells when the log was closed."""


def is_a_clock(cells: pl.Series) -> bool:
    """An elapsed time may show its minutes only once it has some: 59.9, then 1:00.0."""
    first = next((cell for cell in cells.head(SAMPLE_LINES) if cell), "")
    late_stamps = cells.tail(SAMPLE_LINES).str.contains(CLOCK.pattern).sum()
    return bool(CLOCK.search(first)) or late_stamps >= _FEWEST_LATE_STAMPS


def clock_seconds(cells: pl.Series) -> pl.Series:
    """Only the time within half a day counts, so dates, AM and PM may be spelled in any way."""
    cells = cells.str.replace(_DATE_ALONE, "0:00:00").str.replace(_SECONDS_ALONE, "0:${0}")
    cells = cells.str.replace(r"/\d{4}:", " ")  # A year that a colon joins to the hour.
    parts = cells.str.extract_groups(_STAMP).struct.unnest()
    hours, minutes = (parts.to_series(place).cast(pl.Float64) for place in (0, 1))
    seconds = parts.to_series(2).str.replace("[,:]", ".").cast(pl.Float64)
    turn_s = _HOUR_S if hours.is_null().all() else _HALF_DAY_S
    of_turn = (hours.fill_null(0) % 12) * _HOUR_S + minutes * 60 + seconds
    wraps = (of_turn.forward_fill().diff() < -turn_s / 2).fill_null(False).cum_sum()
    return of_turn + wraps * turn_s


def running_on(earlier_s: Floats, later_s: Floats) -> Floats:
    """The `clock_seconds` of a later batch of rows, with the turns that the earlier had made.

    A turn is one hour or twelve, so whole hours are added to a clock that seems to have gone back.
    """
    before, after = earlier_s[~np.isnan(earlier_s)], later_s[~np.isnan(later_s)]
    if not len(before) or not len(after):
        return later_s
    return later_s + _HOUR_S * max(0, round(float(before[-1] - after[0]) / _HOUR_S))

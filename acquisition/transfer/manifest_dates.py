"""A manifest's dates as people spell them, in the form in which a take stores its start."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Literal
from unicodedata import normalize

from acquisition.system.errors import BenchError

Order = Literal["day first", "month first", ""]

_CLOCK = re.compile(
    r"t?(?P<hour>\d\d?)(?=:|\s*[ap]\.?m)(:(?P<minute>\d\d)(:(?P<second>\d\d)([.,]\d+)?)?)?"
    r"\s*((?P<half>[ap])\.?m\.?|uhr)?\s*(?P<zone>z|utc|gmt|[-+]\d\d:?\d\d)?$"
)
_MONTHS = (
    *("jan|jän|ene|gen", "feb|f[eé]v", "mar|mär|mrz", "apr|avr|abr", "may|mai|mag", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "sep|set", "o[ck]t|ott|out", "nov", "d[eé][cz]|dic"),
)
"""How their names begin in English, German, French, Spanish, Italian and Portuguese."""
_YEAR_DIGITS = 4
_CENTURY = 2000
_EARLIEST_YEAR = 1970
"""Windows has no local time before it, and an earlier year is a slip."""


def order_of(cells: Iterable[str]) -> Order:
    """The one that dates such as 25/03/2026 show beyond doubt; empty for none, or both."""
    orders: set[Order] = set()
    for date in map(_date_part, cells):
        numbers = re.findall(r"\d+", date)
        if len(numbers) != 3 or len(numbers[0]) == _YEAR_DIGITS:
            continue
        if int(numbers[0][:_YEAR_DIGITS]) > len(_MONTHS):
            orders.add("day first")
        if int(numbers[1][:_YEAR_DIGITS]) > len(_MONTHS):
            orders.add("month first")
    return orders.pop() if len(orders) == 1 else ""


def stored_start(cell: str, order: Order) -> str:
    """Such as 2026-03-25T14:30:00+01:00. A time without a zone is this computer's."""
    try:
        moment = _moment(cell, order)
        if moment.tzinfo and moment.isoformat(timespec="seconds") == cell:
            return cell  # An export's, which keeps the zone that it was recorded in.
        return moment.astimezone().isoformat(timespec="seconds")
    except (ValueError, OverflowError, OSError):
        raise BenchError(
            f"'{cell}' under 'started' is no date. Write it as 2026-03-25 14:30, or rename that "
            "column."
        ) from None


def _moment(cell: str, order: Order) -> datetime:
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        year, month, day = _day(_date_part(cell), order or order_of([cell]), cell)
    if year < 100:
        year += _CENTURY
    if year < _EARLIEST_YEAR:
        raise ValueError(year)
    return datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{_time_part(cell)}")


def _plain(cell: str) -> str:
    return normalize("NFKC", cell).lower().strip()


def _date_part(cell: str) -> str:
    return _CLOCK.sub("", _plain(cell))


def _time_part(cell: str) -> str:
    """In ISO's form."""
    clock = _CLOCK.search(_plain(cell))
    if not clock:
        return "00:00"
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + {"a": 0, "p": 12}[clock["half"]]
    zone = re.sub("[a-z]+", "Z", clock["zone"] or "")
    return f"{hour:02}:{clock['minute'] or '00'}:{clock['second'] or '00'}{zone}"


def _day(date: str, order: Order, cell: str) -> tuple[int, int, int]:
    """The year, month and day. Raises `ValueError` if it has not all three."""
    numbers = re.findall(r"\d+", date)
    is_year_first = bool(numbers) and len(numbers[0]) == _YEAR_DIGITS
    if len(numbers) == 2:
        day, year = map(int, reversed(numbers) if is_year_first else numbers)
        return year, _named_month(date), day
    first, second, third = map(int, numbers)
    if is_year_first:
        return first, second, third
    if order == "month first":
        return third, first, second
    # Those who put the month first do not write points.
    if order == "day first" or first == second or re.search(r"\d\. ?\d+\.", date):
        return third, second, first
    raise BenchError(
        f"'{cell}' may have the day or the month first. Put the year first, as in 2026-03-25."
    )


def _named_month(date: str) -> int:
    """The last one: a weekday such as mardi comes before it."""
    for word in reversed(re.findall(r"[^\W\d_]+", date)):
        for number, beginnings in enumerate(_MONTHS, 1):
            if re.match(beginnings, word):
                return number
    raise ValueError(date)

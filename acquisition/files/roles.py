"""What each column is: time, an index, a phase current or something else."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acquisition.files.sheet import Column

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0}
SCALES = {
    "a": ("A", 1.0),
    "ma": ("A", 1e-3),
    "ka": ("A", 1e3),
    "v": ("V", 1.0),
    "mv": ("V", 1e-3),
    "fs": ("FS", 1.0),
}

_WORDS = {
    "amp(ere)?s?": "a",
    "volts?": "v",
    "sec(ond)?s?|sekunden?": "s",
    "milli": "m",
    "micro|µ|μ": "u",
    "kilo": "k",
}
_TIME = re.compile(r"time|zeit|temps|tiempo|시간|^x[_ -]?(value|axis)|^sec(ond)?s?$", re.IGNORECASE)
_INDEX = re.compile(
    r"(index|idx|n|no|nr|num(ber)?|#|id|row|count(er)?|sequence|"
    r"samples?([ _]?(no|number|#|index))?|unnamed.*)\.?",
    re.IGNORECASE,
)
_CURRENT = re.compile(
    r"^i([ _-]?(s?l?[ _-]?[abcuvwrst123]))?($|[\W_])|curr|strom|courant|corri?ente|전류",
    re.IGNORECASE,
)
_FOREIGN = re.compile(
    r"temp|speed|rpm|torque|load|label|class|fault|status|vib|accel|power|freq|batch|run\b|trial|motor|flag|date|year",
    re.IGNORECASE,
)
_ORDERS = ("abc", "uvw", "rst", "123", "012")


def with_units(columns: Sequence[Column]) -> list[Column]:
    """Each column's unit in a standard spelling, from its unit row or its name."""
    endings = [
        re.search(
            r"(?:[(\[]\s*([^()\[\]]+?)\s*[)\]]|(?:[_/ ]|\bin )([mkμun]?[AVs]|sec))$",
            c.name,
            re.IGNORECASE,
        )
        for c in columns
    ]
    letters = {
        match[0].strip("([]) _/").lower()
        for c in columns
        if (match := re.search(r"[\W_][a-z][)\]]?$", c.name, re.IGNORECASE))
    }
    # In "Phase (A)", "Phase (B)" the letters name phases, not units.
    are_phases = any(set(order[:2]) <= letters for order in ("ab", "uv", "rs"))
    named = []
    for column, ending in zip(columns, endings, strict=True):
        unit = column.unit.strip("()[] ") or ((ending[1] or ending[2]) if ending else "")
        unit = (
            ""
            if are_phases and not column.unit and len(unit) == 1 and not _TIME.search(column.name)
            else unit.lower()
        )
        for word, short in _WORDS.items():
            unit = re.sub(word, short, unit)
        named.append(replace(column, unit=unit))
    return named


def is_ramp(column: Column) -> bool:
    """Whether it only ever counts up, or down, as no current does."""
    values = column.values if column.missing is None else column.values[~column.missing]
    # A fast-sampled wave rises for a long way, so the whole column is looked at as well.
    for part in (values[:5000], values[:: 1 + len(values) // 4999]):
        steps = np.diff(part)
        moves = steps[steps != 0]
        if len(steps) < 16 or len(moves) < 3 or max(np.mean(moves > 0), np.mean(moves < 0)) <= 0.97:
            return False
    return True


def _counts(column: Column) -> bool:
    """Tells a time called T from phase T, and an index called N from the neutral."""
    return is_ramp(column) if len(column.values) > 16 else not (np.diff(column.values) < 0).any()


def is_time(column: Column) -> bool:
    if column.is_clock or (_TIME.search(column.name) and not _CURRENT.search(column.name)):
        return True
    hinted = column.unit in SECONDS or column.name.lower() in ("t", "x")
    return hinted and column.unit != "sequence" and _counts(column)


def is_index(column: Column) -> bool:
    return column.unit == "sequence" or (bool(_INDEX.fullmatch(column.name)) and _counts(column))


def likely_phases(candidates: list[Column]) -> list[Column]:
    """Those that say they are currents; else all, less what is plainly something else."""
    in_amperes = [column for column in candidates if SCALES.get(column.unit, ("",))[0] == "A"]
    if currents := in_amperes or [column for column in candidates if _CURRENT.search(column.name)]:
        return currents
    fitting = [
        c for c in candidates if not _FOREIGN.search(c.name) and (not c.unit or c.unit in SCALES)
    ]
    if len(fitting) > 3:
        fitting = [
            column for column in fitting if np.nanmax(column.values) > np.nanmin(column.values)
        ]
    return fitting if len(fitting) == 3 else candidates


def are_plain(columns: list[Column]) -> bool:
    """Whether they may be taken for phases without asking."""
    foreign = [
        c
        for c in columns
        if not _CURRENT.search(c.name) and (_FOREIGN.search(c.name) or c.unit not in ("", *SCALES))
    ]
    return len(columns) <= 3 and (len(columns) == 1 or not foreign)


def in_phase_order(columns: list[Column]) -> list[Column]:
    """Ib, Ia, Ic as Ia, Ib, Ic: where names differ in one letter or digit that orders them."""
    names = [re.sub(r"\s*[(\[]\w{2,}[)\]]$", "", column.name.lower()) for column in columns]
    if len(set(map(len, names))) == 1:
        differing = [
            "".join(letters) for letters in zip(*names, strict=True) if len(set(letters)) > 1
        ]
        for order in _ORDERS if len(differing) == 1 else ():
            if set(differing[0]) <= set(order):
                return [
                    c
                    for _, c in sorted(
                        zip(differing[0], columns, strict=True), key=lambda pair: pair[0]
                    )
                ]
    return columns

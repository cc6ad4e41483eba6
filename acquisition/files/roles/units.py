"""Each column's unit, from a row of units or from the end of its name."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from acquisition.files.roles import names
from acquisition.files.roles.phases import LETTER_ORDERS
from acquisition.files.sheet import Column


class Unit(NamedTuple):
    base: str
    factor: float


SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0}
UNITS = {
    "a": Unit("A", 1.0),
    "ma": Unit("A", 1e-3),
    "ua": Unit("A", 1e-6),
    "ka": Unit("A", 1e3),
    "v": Unit("V", 1.0),
    "mv": Unit("V", 1e-3),
    "kv": Unit("V", 1e3),
    "fs": Unit("FS", 1.0),
}

HIGHEST_PROBE_V = 20.0
"""RMS. Our choice: twice the 10 V range of a DAQ's input, and far below any motor's supply."""

_RPM_PER_UNIT = {
    r"rpm|(1|r|u|rev|tr)/min|min\^?-1": 1.0,
    r"rad(/|_|_per_)s(ec)?": 60 / math.tau,
}
_WORDS = {
    "amp(ere)?s?": "a",
    "volts?": "v",
    "sec(ond)?s?|sekunden?": "s",
    "milli[ -]?": "m",
    "(micro|µ|μ)[ -]?": "u",
    "kilo[ -]?": "k",
    "^м(?=.$)": "m",
    "\N{CYRILLIC SMALL LETTER A}$": "a",
    "в$": "v",
    "\N{CYRILLIC SMALL LETTER ES}(ек)?$|秒": "s",
}
_ENDING = re.compile(
    r"(?:[(\[]\s*(?P<bracketed>[^()\[\]]+?)\s*[)\]]|(?:[_/ ]|\bin )(?P<bare>[mkμun]?[AVs]|sec))$",
    re.IGNORECASE,
)
_INNER = re.compile(r"(?<=[\W_])([mk][AV]|m[av])(?=[\W_])")
"""As in current_mA_1. Without a prefix, a letter in a name may as well be a phase."""
_ARDUINO_CLOCKS = {"millis": "ms", "micros": "us"}
_LAST_LETTER = re.compile(r"(?P<stem>.*[\W_])(?P<letter>[a-z])[)\]]?")


def with_units(columns: Sequence[Column]) -> list[Column]:
    """Each column's unit in a standard spelling: lower case, as in `UNITS` and `SECONDS`."""
    titles = [column.name for column in columns]
    letters_are_phases = _end_in_phases(titles)
    described = []
    for column in columns:
        unit = column.unit.strip("()[]- ") or _unit_in(column.name, titles, letters_are_phases)
        unit = _spelled(unit)
        described.append(column if unit == column.unit else replace(column, unit=unit))
    return described


def base_unit(column: Column) -> str:
    """A, V or FS; empty for any other unit and for none."""
    return UNITS[column.unit].base if column.unit in UNITS else ""


def to_base_unit(column: Column) -> float:
    """The factor that takes its values there, such as 0.001 from mA; 1 for any other unit."""
    return UNITS[column.unit].factor if column.unit in UNITS else 1.0


def rpm_per_unit(column: Column) -> float | None:
    """None unless its unit, or the end of its name, is that of a speed."""
    for unit, factor in _RPM_PER_UNIT.items():
        ending = re.compile(rf"(?<![a-z0-9])({unit})[)\]]?$")
        if ending.search(column.unit) or ending.search(column.name.lower()):
            return factor
    return None


def bare_name(column: Column) -> str:
    """Its name without its unit."""
    ending = _ENDING.search(column.name)
    if ending and _spelled(ending["bracketed"] or ending["bare"]) == column.unit:
        return column.name[: ending.start()].strip()
    return column.name


@lru_cache
def _spelled(unit: str) -> str:
    unit = unit.lower()
    for word, short in _WORDS.items():
        unit = re.sub(word, short, unit)
    return unit


def _unit_in(name: str, titles: list[str], letters_are_phases: bool) -> str:
    ending = _ENDING.search(name)
    if not ending:
        inner = _INNER.search(name)
        return inner[0] if inner else _ARDUINO_CLOCKS.get(name.lower().rstrip("()"), "")
    unit: str = ending["bracketed"] or ending["bare"]
    if names.TIME.search(name):
        return unit
    if len(unit) == 1 and letters_are_phases:
        return ""
    # V_a, "Voltage (A)" and "Motor Ua" are voltages of phase A; "U1 (A)" is in amperes.
    is_phase = ending["bare"] or names.VOLTAGE_WORD.search(name)
    if is_phase and unit.lower() in ("a", "s", "ua") and names.says_voltage(name, titles):
        return ""
    return unit


def _end_in_phases(titles: list[str]) -> bool:
    """As "Phase (A)" beside "Phase (B)" do, or I_V beside I_W, though A and V could be units."""
    ends = [end for end in map(_LAST_LETTER.fullmatch, map(str.lower, titles)) if end]
    for one, other in combinations(ends, 2):
        pair = {one["letter"], other["letter"]}
        for order in LETTER_ORDERS:
            are_alike = one["stem"] == other["stem"] and len(pair) == 2
            if pair == set(order[:2]) or (are_alike and pair <= set(order)):
                return True
    return False

"""Which columns are named as one another's like."""

import re

from acquisition.files.roles.phases import LETTER_ORDERS, differing_marks, named_phases, phase_order
from acquisition.files.roles.units import bare_name
from acquisition.files.sheet import Column


def have_phases(columns: list[Column]) -> bool:
    """Whether each name says which phase it is."""
    return bool(named_phases([bare_name(column) for column in columns]))


def in_phase_order(columns: list[Column]) -> list[Column]:
    """Ib, Ia, Ic as Ia, Ib, Ic."""
    return [columns[place] for place in phase_order([bare_name(column) for column in columns])]


def are_numbered(columns: list[Column]) -> bool:
    """Whether their names are alike but for a number, as those of an instrument's channels are."""
    return len({re.sub(r"\d+", "0", bare_name(column)) for column in columns}) == 1


def share_a_stem(columns: list[Column]) -> bool:
    """As LabVIEW's Untitled, Untitled 1 and Untitled 2 do."""
    return len({re.sub(r"[\W_\d]+$", "", bare_name(column)) for column in columns}) == 1


def are_siblings(columns: list[Column]) -> bool:
    """Whether their names differ only in a phase or a number."""
    if have_phases(columns):
        return True
    if len({column.unit for column in columns}) != 1:
        return False
    bare = [bare_name(column).lower() for column in columns]
    return are_numbered(columns) or bool(differing_marks(bare, LETTER_ORDERS))


def siblings_of(chosen: list[Column], others: list[Column]) -> list[Column]:
    return [one for one in others if one not in chosen and are_siblings([chosen[0], one])]

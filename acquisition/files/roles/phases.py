"""Which phase a name stands for, and what a channel is called in a file that we write."""

import re
from collections.abc import Sequence

from acquisition.signals.channels import PHASES, Channel

LETTER_ORDERS = ("abc", "uvw", "rst")
ORDERS = (*LETTER_ORDERS, "123")
"""The usual ways to mark phases A, B and C."""
MARK = f"[{''.join(ORDERS)}]"
"""A pattern for any one of those marks."""

_CHANNEL_ORDERS = (*ORDERS, "012")
_MARKED = re.compile(
    r"(?:(?<![a-z0-9])(?P<stem>[iuv][ _-]?s?l?|l|ph|phase|current|strom|courant|corri?ente|"
    rf"volt(?:age)?|spannung)[ _.(\[-]*|^)(?P<mark>{MARK})(?:-?n|(?<=[iuv][abc])s)?(?![a-z0-9])",
    re.IGNORECASE,
)
_BETWEEN_LINES = re.compile(
    rf"(?:^[uv]|[\W_])l?(?P<first>{MARK})[ _-]?l?(?P<second>{MARK})(?![a-z0-9])", re.IGNORECASE
)
_UNIT_OF_SEVERAL_LETTERS = re.compile(r"\s*[(\[]\w{2,}[)\]]$")


def named_phases(names: Sequence[str]) -> tuple[str, ...]:
    """Each name's phase, as in Ib, L2, V or "Current S". Empty unless all are beyond doubt."""
    marks = [_mark(name, is_alone=len(names) == 1) for name in names]
    if all(marks) and len(set(marks)) == len(marks):
        for order in ORDERS:
            if set(marks) <= set(order):
                return tuple(PHASES[order.index(mark)] for mark in marks)
    return ()


def phases_as_listed(names: Sequence[str]) -> tuple[str, ...]:
    """For currents listed in phase order: Ib, Ic are B and C, but Ic, Ib are A and B."""
    phases = named_phases(names)
    if phases and list(phases) == sorted(phases):
        return phases
    if len(names) > len(PHASES):
        return ("",) * len(names)
    return PHASES[: len(names)]


def named_lines(name: str) -> str:
    """AB for Vab, U12 or "Voltage L1-L2". Empty for a name that is not between two lines."""
    match = _BETWEEN_LINES.search(name)
    if not match:
        return ""
    return "".join(named_phases([f"L{match['first']}", f"L{match['second']}"]))


def phase_order(names: Sequence[str]) -> list[int]:
    """The names' places in phase order, where their phases or one differing mark give one."""
    bare = [_UNIT_OF_SEVERAL_LETTERS.sub("", name.lower()) for name in names]
    keys = named_phases(names) or differing_marks(bare, _CHANNEL_ORDERS)
    if not keys:
        return list(range(len(names)))
    return sorted(range(len(names)), key=keys.__getitem__)


def differing_marks(names: Sequence[str], orders: Sequence[str]) -> tuple[str, ...]:
    """Of names that are alike but for one mark of one of the `orders`, as CH2 and CH1 are."""
    if len(set(map(len, names))) != 1:
        return ()
    differing = [marks for marks in zip(*names, strict=True) if len(set(marks)) > 1]
    if len(differing) == 1 and any(set(differing[0]) <= set(order) for order in orders):
        return differing[0]
    return ()


def column_name(channel: Channel) -> str:
    """A, Va or Vab: a name from which the channel's role and phase are read again."""
    if channel.role == "current":
        return channel.phase
    if channel.role == "voltage":
        return f"V{channel.phase.lower()}"
    return channel.role.capitalize()


def _mark(name: str, *, is_alone: bool) -> str:
    """The last mark in a name that surely stands for a phase."""
    for match in reversed(list(_MARKED.finditer(name))):
        mark, stem = match["mark"].lower(), (match["stem"] or "").lower()
        if stem.endswith(("l", "ph", "phase")) or mark in ORDERS[0]:
            return mark
        # Alone, Is is the stator's current. And Current_1 may be counted from 0.
        if not is_alone and (mark.isalpha() or stem in ("i", "u", "v")):
            return mark
    return ""

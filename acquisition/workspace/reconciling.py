"""What is left to settle once the transactions of two copies stand together."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from acquisition.workspace.catalogue import Catalogue
from acquisition.workspace.changes import Change, Transaction
from acquisition.workspace.names import Spellings, name_key
from acquisition.workspace.records import Diagnosis, Motor, Recording

_UNREMARKABLE = {
    "asked",
    "emptied",
    "merged_into",
    "moved_from",
    "trim_end_s",
    "samples",
    "digest",
    "header",
    "size",
    "interrupted",
}
"""Values that follow from others, or from a file."""
_NAMES = {"motor_id": "motor", "trim_start_s": "trim", "state": "place"}


class Cell(NamedTuple):
    table: str
    id: str
    name: str


class Written(NamedTuple):
    stamp: str
    value: Any


class Clash(NamedTuple):
    cell: Cell
    kept: Any
    dropped: Any


def clashes(ours: Sequence[Transaction], theirs: Sequence[Transaction]) -> list[Clash]:
    """Values that each copy set, differently, without having seen the other's."""
    our_stamps, their_stamps = ({one.stamp for one in side} for side in (ours, theirs))
    our_edits, found = _last_edits(ours), []
    for cell, their in _last_edits(theirs).items():
        our = our_edits.get(cell)
        if our is None or our.value == their.value or cell.name in _UNREMARKABLE:
            continue
        if our.stamp not in their_stamps and their.stamp not in our_stamps:
            earlier, later = sorted((our, their))
            found.append(Clash(cell, later.value, earlier.value))
    return found


def _last_edits(transactions: Sequence[Transaction]) -> dict[Cell, Written]:
    edits = {}
    for stamp, changes in sorted(transactions, key=lambda transaction: transaction.stamp):
        for table, one, values in changes:
            if "id" in values:  # It makes a row, and is no edit.
                continue
            if "trim_start_s" in values:
                trim_s = (values["trim_start_s"], values.get("trim_end_s"))
                values = values | {"trim_start_s": trim_s}
            for name, value in values.items():
                edits[Cell(table, one, name)] = Written(stamp, value)
    return edits


def in_words(catalogue: Catalogue, clash: Clash) -> str:
    cell, kept, dropped = clash
    if cell.name == "motor_id":
        kept, dropped = (_title(catalogue, "Motor", one) for one in (kept, dropped))
    if cell.name == "limit_set":
        kept, dropped = (_title(catalogue, "LimitSet", one) for one in (kept, dropped))
    return (
        f"{cell.table} '{_title(catalogue, cell.table, cell.id)}', "
        f"{_NAMES.get(cell.name, cell.name)}: "
        f"the later '{_shown(kept)}' is kept, not '{_shown(dropped)}'."
    )


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"{value[0]:g} s to " + ("the end" if value[1] is None else f"{value[1]:g} s")
    return str(value)


def _title(catalogue: Catalogue, table: str, one: str) -> str:
    if table == "Recording":
        return next((take.title for take in catalogue.select(Recording, "id = ?", [one])), one)
    if table in ("Motor", "Label", "LimitSet"):
        names = catalogue.query(f"SELECT name FROM {table} WHERE id = ?", [one])
        return next((name for (name,) in names), one)
    return one


class Settled(NamedTuple):
    changes: list[Change]
    conflicts: list[str]


def settled(catalogue: Catalogue) -> Settled:
    """One motor for each name and one spelling for each label. Every copy settles alike."""
    changes, conflicts = _one_motor_a_name(catalogue)
    spellings = Spellings()
    for take in catalogue.select(Recording, "state IN ('dataset', 'excluded')"):
        if spellings.of(take.label) != take.label:
            changes.append(Change("Recording", take.id, {"label": spellings.of(take.label)}))
    return Settled(changes, conflicts)


def _one_motor_a_name(catalogue: Catalogue) -> Settled:
    """The first to be made stays, and takes what the others' nameplates add to its own."""
    motors = catalogue.select(Motor)
    first: dict[str, dict[str, Any]] = {}
    successors = {motor.id: motor.merged_into for motor in motors if motor.merged_into}
    changes, conflicts = [], []
    for motor in (motor for motor in motors if not motor.merged_into):
        kept = first.setdefault(name_key(motor.name), dict(vars(motor)))
        if kept["id"] == motor.id:
            continue
        successors[motor.id] = kept["id"]
        changes.append(Change("Motor", motor.id, {"merged_into": kept["id"]}))
        for name, value in vars(motor).items():
            if value and not kept[name]:
                kept[name] = value
                changes.append(Change("Motor", kept["id"], {name: value}))
            elif value and value != kept[name] and name not in ("id", "name"):
                conflicts.append(
                    f"Motor '{kept['name']}', {name}: '{kept[name]}' is kept, not '{value}'."
                )
    return Settled([*changes, *_handed_down(catalogue, successors)], conflicts)


def _handed_down(catalogue: Catalogue, successors: dict[str, str]) -> list[Change]:
    """The takes and verdicts of each merged motor go to the one that it turned out to be."""
    changes = []
    for one in successors:
        heir = _heir(one, successors)
        for kind in (Recording, Diagnosis):
            sql = f"SELECT id FROM {kind.__name__} WHERE motor_id = ?"
            rows = [row for (row,) in catalogue.query(sql, [one])]
            if rows and heir in successors:  # One copy dropped the name; the other still used it.
                changes.append(Change("Motor", heir, {"merged_into": ""}))
            changes += [Change(kind.__name__, row, {"motor_id": heir}) for row in rows]
    return changes


def _heir(motor: str, successors: dict[str, str]) -> str:
    passed = set()
    while motor in successors and motor not in passed:
        passed.add(motor)
        motor = successors[motor]
    return motor

"""Lists of recordings and verdicts that stay quick however many there are."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Diagnosis, Motor, Recording, Setting, State
from acquisition.workspace.search import Search, search_for

_PAGE = 64
_TAGS = " || char(10) || ".join(("label", "motor", "load", "batch", "operator", "note"))
_STILL_THERE = "NOT (emptied AND state = 'bin')"
_AMONG = "IN (SELECT value FROM json_each(?))"
ORDERS = {
    "added": "created",
    "started": "started",
    "label": "label COLLATE NOCASE",
    "motor": "motor COLLATE NOCASE",
    "load": "CAST(load AS REAL)",
    "seconds": "coalesce(trim_end_s, samples / rate_hz) - trim_start_s",
    "rate": "rate_hz",
    "name": "name COLLATE NOCASE",
    "origin": "origin",
}


@dataclass(frozen=True)
class Selection:
    states: tuple[State, ...] = ("dataset", "excluded")
    words: str = ""
    """A filter, as `search_for` reads it."""
    among: Sequence[str] | None = None
    order: str = "added"
    descending: bool = False


class Listing:
    """Holds the ids; rows are read a page at a time, when they are looked at."""

    def __init__(self, workspace: Workspace, selection: Selection) -> None:
        self._catalogue = workspace.catalogue
        self._rows: dict[str, Recording] = {}
        self.ids = _ids(workspace, selection)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, place: int) -> Recording:
        if self.ids[place] not in self._rows:
            page = json.dumps(self.ids[place - place % _PAGE :][:_PAGE])
            found = self._catalogue.select(Recording, f"id {_AMONG}", [page])
            self._rows |= {row.id: row for row in found}
        return self._rows[self.ids[place]]


class Holdings(NamedTuple):
    """How many of each belong to a motor. Binned takes count; its verdicts' own signals do not."""

    takes: int
    verdicts: int


class VerdictLine(NamedTuple):
    """A stored verdict without its bulk."""

    id: str
    at: str
    load: str
    operator: str
    correction: str
    outcome: str | None
    """None in format 1, which stored neither outcome nor headline."""
    headline: str
    origin: str
    readings: str | None
    """As JSON."""


class FiledVerdict(NamedTuple):
    """A stored verdict as it is searched for, with its motor's present name, serial and owner."""

    id: str
    at: str
    motor: str
    serial: str
    owner: str
    job: str
    struck: bool
    outcome: str | None
    """None in format 1, as in `VerdictLine`."""
    headline: str
    origin: str


def holdings_of(workspace: Workspace, motor: Motor) -> Holdings:
    if not motor.id:
        return Holdings(0, 0)
    sql = (
        "SELECT count(*) FROM Recording WHERE motor_id = ? AND (state != 'evidence' "
        "OR id NOT IN (SELECT recording FROM Diagnosis WHERE motor_id = ?))"
    )
    [(takes,)] = workspace.catalogue.query(sql, [motor.id, motor.id])
    sql = "SELECT count(*) FROM Diagnosis WHERE motor_id = ?"
    [(verdicts,)] = workspace.catalogue.query(sql, [motor.id])
    return Holdings(takes, verdicts)


def verdict_lines(workspace: Workspace, motor: Motor) -> list[VerdictLine]:
    """Those of that motor that are not struck out, the oldest first."""
    if not motor.id:
        return []
    parts = ("outcome", "headline", "origin", "readings")
    extracts = ", ".join(f"json_extract(verdict, '$.{part}')" for part in parts)
    sql = (
        f"SELECT id, at, load, operator, correction, {extracts} FROM Diagnosis "
        "WHERE motor_id = ? AND NOT struck ORDER BY created, rowid"
    )
    return [VerdictLine(*row) for row in workspace.catalogue.query(sql, [motor.id])]


def filed_verdicts(workspace: Workspace, motor: Motor | None = None) -> list[FiledVerdict]:
    """Of all motors or of one, the newest first."""
    parts = ("outcome", "headline", "origin")
    extracts = ", ".join(f"json_extract(verdict, '$.{part}')" for part in parts)
    where, values = ("motor_id = ?", [motor.id]) if motor else ("1", [])
    sql = (
        "SELECT Diagnosis.id, at, motor, coalesce(serial, ''), coalesce(owner, ''), job, struck, "
        f"{extracts} FROM Diagnosis LEFT JOIN Motor ON Motor.id = motor_id WHERE {where} "
        "ORDER BY Diagnosis.created DESC, Diagnosis.rowid DESC"
    )
    return [FiledVerdict(*row) for row in workspace.catalogue.query(sql, values)]


def diagnoses_with_starts(workspace: Workspace, motor: Motor) -> list[Diagnosis]:
    where = "motor_id = ? AND json_array_length(verdict, '$.starts')"
    return workspace.catalogue.select(Diagnosis, where, [motor.id]) if motor.id else []


def signal_of(workspace: Workspace, diagnosis_id: str) -> Recording:
    """The take that a verdict was made from."""
    where = f"id = (SELECT recording FROM Diagnosis WHERE id = ?) AND {_STILL_THERE}"
    found = workspace.catalogue.select(Recording, where, [diagnosis_id])
    if not found:
        raise BenchError("The signal behind this verdict is no longer in the workspace.")
    return found[0]


def diagnoses_among(workspace: Workspace, ids: Sequence[str]) -> list[Diagnosis]:
    return workspace.catalogue.select(Diagnosis, f"id {_AMONG}", [json.dumps(list(ids))])


def emptied_among(workspace: Workspace, ids: Sequence[str]) -> set[str]:
    sql = f"SELECT id FROM Recording WHERE id {_AMONG} AND NOT {_STILL_THERE}"
    return {one for (one,) in workspace.catalogue.query(sql, [json.dumps(list(ids))])}


def takes_still_there(workspace: Workspace) -> list[Recording]:
    """All but those that were emptied from the bin."""
    return workspace.catalogue.select(Recording, _STILL_THERE)


def verdict_count(workspace: Workspace) -> int:
    [(count,)] = workspace.catalogue.query("SELECT count(*) FROM Diagnosis")
    return int(count)


def settings_under(workspace: Workspace, heading: str) -> list[Setting]:
    """Those whose key is `heading`, a blank and more."""
    return workspace.catalogue.select(Setting, "id GLOB ?", [f"{heading} *"])


def _ids(workspace: Workspace, selection: Selection) -> list[str]:
    search = _search(workspace, selection)
    limits = {"state": selection.states, "id": selection.among, "label": search.labels}
    given = {column: among for column, among in limits.items() if among is not None}
    where = " AND ".join(f"{column} {_AMONG}" for column in given)
    where += f" AND {_STILL_THERE}"
    values = [json.dumps(among) for among in given.values()]
    direction = "DESC" if selection.descending else "ASC"
    order = f"{ORDERS[selection.order]} {direction}, created, rowid"
    rest = f"FROM Recording WHERE {where} ORDER BY {order}"
    if not search.phrases and not search.stamps:
        return [one for (one,) in workspace.catalogue.query(f"SELECT id {rest}", values)]
    sql = f"SELECT id, started, name, {_TAGS} {rest}"
    return list(search.among(workspace.catalogue.query(sql, values)))


def _search(workspace: Workspace, selection: Selection) -> Search:
    """Labels of the bin count too, or deleting a label's takes would bring up its neighbours."""
    if not selection.words.strip():
        return Search(None, [], [])
    rows = workspace.catalogue.query(
        f"SELECT DISTINCT label, motor, load FROM Recording WHERE {_STILL_THERE}"
    )
    labels = {label for label, _, _ in rows if label}
    others = {name for _, motor, load in rows for name in (motor, load)}
    return search_for(selection.words, sorted(labels), others)

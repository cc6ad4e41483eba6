"""A filtered, sorted list of recordings that costs the same however many there are."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Recording, State

_PAGE = 64
_SEARCHED = " || ' ' || ".join(
    ("label", "motor", "load", "name", "batch", "operator", "note", "started", "id")
)
ORDERS = {
    "added": "rowid",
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
    """Each must occur somewhere in a recording's tags."""
    among: Sequence[str] | None = None
    order: str = "added"
    descending: bool = False


class Listing:
    """Holds the ids; rows are read a page at a time, when they are looked at."""

    def __init__(self, workspace: Workspace, selection: Selection) -> None:
        self._catalogue = workspace.catalogue
        self._rows: dict[str, Recording] = {}
        words = selection.words.lower().split()
        where = [
            "state IN (SELECT value FROM json_each(?))",
            *[f"instr(lower({_SEARCHED}), ?)"] * len(words),
        ]
        values = [json.dumps(selection.states), *words]
        if selection.among is not None:
            where.append("id IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(selection.among))
        order = f"{ORDERS[selection.order]} {'DESC' if selection.descending else ''}, rowid"
        sql = f"SELECT id FROM Recording WHERE {' AND '.join(where)} ORDER BY {order}"
        self.ids: list[str] = [one for (one,) in self._catalogue.query(sql, values)]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, place: int) -> Recording:
        if self.ids[place] not in self._rows:
            page = json.dumps(self.ids[place - place % _PAGE :][:_PAGE])
            found = self._catalogue.select(
                Recording, "id IN (SELECT value FROM json_each(?))", [page]
            )
            self._rows |= {row.id: row for row in found}
        return self._rows[self.ids[place]]

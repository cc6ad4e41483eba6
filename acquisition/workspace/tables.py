"""The workspace's present state, as SQLite tables in memory and as a sealed file.

Transactions may be applied in any order and more than once, with the same result: of two makings
of a row the earlier holds, and of two edits of a value the later. That is what lets copies merge.
"""

import json
import re
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, Self, get_args

from acquisition.workspace.changes import Change, Transaction
from acquisition.workspace.records import Row

SCHEMA_VERSION = 4
"""A catalogue of any other version is built again from the journal. No one flipped bit gives 1."""
COLUMNS = {kind.__name__: [one.name for one in fields(kind)] for kind in get_args(Row)}
SAFE_ID = re.compile(r"\w[\w -]*")
"""Ids become file names."""
_OF_A_MOTOR = ("Recording", "Diagnosis")
_VERSION, _SEAL = slice(60, 64), slice(68, 72)
"""In SQLite's file header: the user version, and the application id, which holds our checksum."""


@dataclass
class Place:
    """How much of which journal the tables hold."""

    size: int = 0
    modified_ns: int = 0
    crc: int = 0
    tail: str = ""
    """Its last bytes, which end in a checksum."""
    damaged_lines: list[int] = field(default_factory=list)
    """Those whose changes are lost."""
    copies: dict[str, int] = field(default_factory=dict)
    """The sizes at which a sync tool's copies of the journal were taken in, by name."""


def schema_of(content: bytes) -> int:
    """The version that a catalogue file states."""
    return int.from_bytes(content[_VERSION], "big")


def _checksum(content: bytes) -> bytes:
    view = memoryview(content)
    return zlib.crc32(view[_SEAL.stop :], zlib.crc32(view[: _SEAL.start])).to_bytes(4, "big")


class Tables:
    """For one thread at a time."""

    def __init__(self, content: bytes = b"") -> None:
        self._db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        if content:
            self._db.deserialize(content)
        else:
            self._db.executescript(_schema())
        self.place = Place(**json.loads(self.query("SELECT place FROM Journal")[0][0]))

    def __del__(self) -> None:
        self._db.close()

    @classmethod
    def unsealed(cls, content: bytes) -> Self | None:
        """None if a single bit of the file has changed, or it is of another version."""
        is_sound = content[_SEAL] == _checksum(content) and schema_of(content) == SCHEMA_VERSION
        return cls(content) if is_sound else None

    def sealed(self) -> bytes:
        """Any SQLite program can read it."""
        self._db.execute("UPDATE Journal SET place = ?", [json.dumps(vars(self.place))])
        content = self._db.serialize()
        return b"".join([content[: _SEAL.start], _checksum(content), content[_SEAL.stop :]])

    @property
    def size(self) -> int:
        """Of the sealed file, in bytes."""
        sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        [(size,)] = self.query(sql)
        return int(size)

    @property
    def latest(self) -> str:
        """The latest stamp."""
        return str(self.query("SELECT latest FROM Journal")[0][0])

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return self._db.execute(sql, values).fetchall()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        try:
            self._db.execute("BEGIN")
            yield
            self._db.commit()
        finally:
            self._db.rollback()

    def apply(self, transactions: Iterable[Transaction]) -> bool:
        """True if any of it was new."""
        before, latest = self._db.total_changes, ""
        for stamp, changes in transactions:
            latest = max(latest, stamp)
            for table, one, given in changes:
                values = {name: given[name] for name in COLUMNS.get(table, ()) if name in given}
                if values and SAFE_ID.fullmatch(one):
                    step = self._make if "id" in values else self._edit
                    step(table, one, values, stamp)
        is_new = self._db.total_changes > before
        self._db.execute("UPDATE Journal SET latest = max(latest, ?)", [latest])
        return is_new

    def transactions(self) -> list[Transaction]:
        """The fewest that give this state, under the stamps that gave it."""
        changes = defaultdict(list)
        for table, names in COLUMNS.items():
            for stamp, *row in self.query(f"SELECT created, {', '.join(names)} FROM {table}"):
                values = dict(zip(names, row, strict=True))
                changes[stamp].append(Change(table, values["id"], values))
        for table, one, name, stamp, value in self.query("SELECT * FROM Edit"):
            changes[stamp].append(Change(table, one, {name: value}))
        return [Transaction(stamp, changes[stamp]) for stamp in sorted(changes)]

    def _make(self, table: str, one: str, values: dict[str, Any], stamp: str) -> None:
        if self.query(f"SELECT 1 FROM {table} WHERE id = ? AND created <= ?", [one, stamp]):
            return
        edits = self.query("SELECT name, value FROM Edit WHERE kind = ? AND id = ?", [table, one])
        values = values | dict(edits) | {"id": one, "created": stamp}
        marks = ", ".join("?" * len(values))
        sql = f"INSERT OR REPLACE INTO {table} ({', '.join(values)}) VALUES ({marks})"
        self._db.execute(sql, list(values.values()))

    def _edit(self, table: str, one: str, values: dict[str, Any], stamp: str) -> None:
        """An edit is kept even if its row has yet to come."""
        sql = (
            "INSERT INTO Edit VALUES (?, ?, ?, ?, ?) ON CONFLICT (kind, id, name) DO UPDATE "
            "SET stamp = excluded.stamp, value = excluded.value WHERE excluded.stamp > stamp "
            "OR (excluded.stamp = stamp AND excluded.value IS NOT value)"
        )
        for name, value in values.items():
            if self._db.execute(sql, [table, one, name, stamp, value]).rowcount:
                self._db.execute(f"UPDATE {table} SET {name} = ? WHERE id = ?", [value, one])


def _schema() -> str:
    """A take's or a verdict's `motor` always follows the name of the motor that has its id."""
    script = [
        "CREATE TABLE Journal AS SELECT '{}' AS place, '' AS latest",
        "CREATE TABLE Edit (kind, id, name, stamp, value, PRIMARY KEY (kind, id, name))",
        f"PRAGMA user_version = {SCHEMA_VERSION}",
    ]
    for kind in get_args(Row):
        columns = [
            one.name if one.default in (MISSING, None) else f"{one.name} DEFAULT {one.default!r}"
            for one in fields(kind)
        ]
        script.append(
            f"CREATE TABLE {kind.__name__} ({', '.join(columns)}, created, PRIMARY KEY (id))"
        )
    name = "(SELECT name FROM Motor WHERE id = new.motor_id)"
    without_a_motor = {"INSERT": "motor", "UPDATE OF motor_id": "''"}
    for table in _OF_A_MOTOR:
        script.append(f"CREATE INDEX {table}_motor ON {table} (motor_id)")
        for number, (event, otherwise) in enumerate(without_a_motor.items()):
            script.append(
                f"CREATE TRIGGER {table}_named_{number} AFTER {event} ON {table} BEGIN UPDATE "
                f"{table} SET motor = coalesce({name}, {otherwise}) WHERE id = new.id; END"
            )
        for number, event in enumerate(("INSERT", "UPDATE OF name")):
            script.append(
                f"CREATE TRIGGER {table}_renamed_{number} AFTER {event} ON Motor BEGIN UPDATE "
                f"{table} SET motor = new.name WHERE motor_id = new.id; END"
            )
    return ";".join(script)

"""A workspace: one folder that holds recordings, catalogue and models, and can be copied."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from acquisition.quality.segments import SHORTEST_S
from acquisition.signals.measurement import Measurement
from acquisition.signals.provenance import Provenance
from acquisition.system.disk import copy_whole, disk_errors, move, write_whole
from acquisition.system.errors import BenchError
from acquisition.workspace.catalogue import Catalogue
from acquisition.workspace.changes import Change, put
from acquisition.workspace.records import Diagnosis, Motor, Recording, Setting, State, Tags, new_id
from acquisition.workspace.recovery import recover
from acquisition.workspace.register import Register
from acquisition.workspace.take_file import described_by_itself, whole_take, write_take
from acquisition.workspace.takes import Takes

FORMAT_VERSION = 2
MARKER = "workspace.json"


class Edit(NamedTuple):
    changes: list[Change]
    undo: list[Change]


class Workspace:
    """Holds no file open, so it can be handed to another thread or process."""

    def __init__(self, folder: Path, *, create: bool = False, untouched: bool = False) -> None:
        """With `untouched` it is only read: neither migrated nor repaired, except in memory."""
        self.folder = folder.expanduser().resolve()
        self.takes = Takes(self.folder)
        if create and not (self.folder / MARKER).exists():
            with disk_errors(f"create the workspace {self.folder}"):
                self.takes.folder.mkdir(parents=True, exist_ok=True)
            self._mark()
        if self._format() < FORMAT_VERSION and not untouched:
            # First, to keep the old program out. The journal is migrated whenever it is found old.
            with suppress(BenchError):
                self._mark()
        is_old = self._format() < FORMAT_VERSION
        self.catalogue = Catalogue(self.folder, untouched=untouched or is_old)
        recovered = [] if untouched else recover(self)
        self.notices = [
            *self.catalogue.repairs(),
            *recovered,
            *filter(None, [self.catalogue.damage()]),
        ]
        """What was repaired, recovered or found damaged on opening."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Workspace) and other.folder == self.folder

    def __hash__(self) -> int:
        return hash(self.folder)

    def path_of(self, recording_id: str) -> Path:
        return self.takes.path_of(recording_id)

    def recordings(self, *states: State) -> list[Recording]:
        """Those in the dataset, or those in any of `states`."""
        states = states or ("dataset",)
        marks = ", ".join("?" * len(states))
        return self.catalogue.select(
            Recording, f"state IN ({marks}) AND (state != 'bin' OR NOT emptied)", states
        )

    def of_the_dataset(self, columns: Sequence[str]) -> list[Any]:
        """Only these fields of each of its recordings, which is quicker for thousands."""
        sql = f"SELECT {', '.join(columns)} FROM Recording WHERE state = 'dataset'"
        return self.catalogue.query(sql)

    def recording(self, recording_id: str) -> Recording:
        return self.catalogue.select(Recording, "id = ?", [recording_id])[0]

    def recordings_among(self, ids: Sequence[str]) -> list[Recording]:
        """Those that are here, in whatever state."""
        where = "id IN (SELECT value FROM json_each(?))"
        return self.catalogue.select(Recording, where, [json.dumps(list(ids))])

    def recordings_of(self, motor: Motor) -> list[Recording]:
        """That motor's takes in the dataset."""
        return self.catalogue.select(Recording, "motor_id = ? AND state = 'dataset'", [motor.id])

    def recording_with(self, digest: str) -> Recording | None:
        """The first, outside the bin, that holds this very signal."""
        found = self.catalogue.select(Recording, "digest = ? AND state != 'bin'", [digest])
        return found[0] if found else None

    def add_diagnosis(self, row: Diagnosis, signal: Measurement, tags: Tags) -> Diagnosis:
        """Together with its signal, which is stored unless the workspace has it already."""
        stored = self.recording_with(signal.digest())
        with self.staging() as stage:
            take, new = stored, []
            if take is None:
                take = write_take(stage / f"{new_id()}.tdms", signal, tags)
                new = [take]
            elif not self.takes.find(take.id).exists():
                self.mend(take, signal)
            with self.catalogue.locked():
                register = Register(self.catalogue)
                new = [replace(one, **register.tags(vars(one))) for one in new]
                row = replace(
                    row, recording=take.id, **register.tags({"motor": row.motor, "load": row.load})
                )
                self.catalogue.commit([*register.changes, *map(put, new), put(row)])
        return row

    def label_counts(self) -> dict[str, int]:
        sql = "SELECT label, count(*) FROM Recording WHERE state = 'dataset' GROUP BY label"
        return dict(self.catalogue.query(sql))

    def load(self, recording: Recording, *, trimmed: bool = True) -> Measurement:
        """Raises `BenchError` if its file is missing or has changed."""
        signal = whole_take(recording, self.takes.find(recording.id))
        return signal.between(recording.trim_start_s, recording.trim_end_s) if trimmed else signal

    def add(self, signal: Measurement, tags: Tags) -> Recording:
        """Store a signal that is already in memory."""
        with self.staging() as stage:
            return self.enter([write_take(stage / f"{new_id()}.tdms", signal, tags)])[0]

    def enter(self, recordings: Sequence[Recording]) -> list[Recording]:
        """Catalogue takes whose files are in place, or in a stage."""
        with self.catalogue.locked():
            register = Register(self.catalogue)
            entered = [replace(take, **register.tags(vars(take))) for take in recordings]
            self.catalogue.commit([*register.changes, *map(put, entered)])
        return entered

    def adopt(self, recording_id: str) -> Recording:
        """Catalogue a take from what its file says about itself."""
        return self.enter([described_by_itself(self.path_of(recording_id))])[0]

    def mend(self, take: Recording, original: Measurement) -> None:
        """Write a lost or damaged file again, from the same samples."""
        currents = original.currents()
        channels = [
            replace(channel, phase=phase, unit=take.unit)
            for channel, phase in zip(currents.channels, take.phase_letters, strict=True)
        ]
        provenance = replace(
            Provenance.of_origin(take.origin), stream=take.stream, first_sample=take.first_sample
        )
        signal = replace(
            original,
            channels=(*channels, *original.channels[len(channels) :]),
            provenance=provenance,
        )
        with self.staging() as stage:
            row = write_take(draft := stage / "draft", signal, take)
            self._set_aside(take)
            self.catalogue.commit(
                [Change("Recording", take.id, {"header": row.header, "emptied": False})]
            )
            move(draft, self.path_of(take.id))

    def mend_from_copies(self, take: Recording) -> Path | None:
        """The sync tool's copy from which a damaged file was restored, if there is a sound one."""
        for copy in self.takes.copies_of(take.id):
            with suppress(BenchError, OSError):
                self.mend_from(take, copy)
                return copy
        return None

    def mend_from(self, take: Recording, copy: Path) -> None:
        """Put a copy in place of a damaged file. Raises `BenchError` unless the copy is sound."""
        whole_take(take, copy)
        self._set_aside(take)
        copy_whole(copy, self.path_of(take.id))

    def _set_aside(self, take: Recording) -> None:
        if (path := self.path_of(take.id)).exists():
            (self.folder / "damaged").mkdir(exist_ok=True)
            path.replace(self.folder / "damaged" / f"{new_id()}-{path.name}")

    def edit(self, ids: Sequence[str], **values: Any) -> list[Change]:
        """Change tags or trims, never the recordings' files. Gives the changes that undo it."""
        with self.catalogue.locked():
            edit = self.planned_edit(ids, **values)
            self.catalogue.commit(edit.changes)
        return edit.undo

    def planned_edit(self, ids: Sequence[str], **values: Any) -> Edit:
        """An edit that has been checked, to be committed together with other changes."""
        register = Register(self.catalogue, ignoring=ids)
        values |= register.tags(values)
        rows = [row for row in self.recordings_among(ids) if not row.emptied or row.state != "bin"]
        for row in rows:
            _check_edit(replace(row, **values))
        return Edit(
            [*register.changes, *(Change("Recording", row.id, values) for row in rows)],
            [
                Change("Recording", row.id, {key: getattr(row, key) for key in values})
                for row in rows
            ],
        )

    def setting(self, key: str) -> str:
        found = self.catalogue.select(Setting, "id = ?", [key])
        return found[0].value if found else ""

    def set_setting(self, key: str, value: str) -> None:
        self.catalogue.commit([put(Setting(id=key, value=value))])

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder for takes that must arrive all together or not at all.

        Those that have been entered in the catalogue by the end are moved in; the rest go.
        """
        with disk_errors(f"write to the workspace {self.folder}"), self.takes.staging() as stage:
            try:
                yield stage
            finally:
                with suppress(OSError, BenchError):  # The next opening finishes it.
                    self.takes.clear(stage, self.catalogue)

    def _mark(self) -> None:
        write_whole(self.folder / MARKER, json.dumps({"format": FORMAT_VERSION}).encode())

    def _format(self) -> int:
        marker = self.folder / MARKER
        if not marker.is_file():
            raise BenchError(
                f"There is no workspace at {self.folder}. "
                "Check the path, or record or import something to create one."
            )
        try:
            return format_in(marker.read_bytes(), str(self.folder))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise BenchError(
                f"{marker} cannot be read. Restore it from a backup, or write "
                f'{{"format": {FORMAT_VERSION}}} into it. The recordings are not affected.'
            ) from error


def format_in(marker: bytes, holder: str) -> int:
    """The format that a marker file states. A newer one is refused, with the name of its holder."""
    version = int(json.loads(marker)["format"])
    if version > FORMAT_VERSION:
        raise BenchError(
            f"{holder} was saved by a newer MotorBench (format {version}). "
            "Update MotorBench to open it. Nothing was changed."
        )
    return version


def _check_edit(edited: Recording) -> None:
    if edited.state == "dataset" and not edited.label:
        raise BenchError(f"{edited.title} has no label. Give it one before it joins the dataset.")
    whole_s = edited.samples / edited.rate_hz
    inside = edited.trim_start_s >= 0 and (edited.trim_end_s or 0) <= whole_s + 1e-9
    if not inside or edited.seconds < min(whole_s, SHORTEST_S) - 1e-9:
        raise BenchError(f"A trim must lie within the take and keep at least {SHORTEST_S:g} s.")

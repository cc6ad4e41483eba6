"""A workspace: one folder that holds recordings, catalogue and models, and can be copied."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from acquisition.disk import disk_errors, write_whole
from acquisition.errors import BenchError
from acquisition.quality.steady import SHORTEST_S
from acquisition.signal import Signal
from acquisition.workspace.catalogue import Catalogue, Change, put
from acquisition.workspace.records import Recording, Setting, State, Tags, new_id
from acquisition.workspace.take_file import describe, read_take, tags_in, write_take

FORMAT_VERSION = 1
_STAGE = "incoming-"
MARKER = "workspace.json"


class Workspace:
    """Holds nothing open, so it can be handed to another thread or process."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder.expanduser().resolve()
        self.catalogue = Catalogue(self.folder)
        self.notices: list[str] = []
        """What was repaired or recovered on opening."""
        if create and not (self.folder / MARKER).exists():
            with disk_errors(f"create the workspace {self.folder}"):
                (self.folder / "recordings").mkdir(parents=True, exist_ok=True)
            write_whole(self.folder / MARKER, json.dumps({"format": FORMAT_VERSION}).encode())
        self._check_format()
        if self.catalogue.open():
            self.notices.append("The catalogue was damaged and has been rebuilt from the journal.")
        self._recover()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Workspace) and other.folder == self.folder

    def __hash__(self) -> int:
        return hash(self.folder)

    def path_of(self, recording_id: str) -> Path:
        return self.folder / "recordings" / f"{recording_id}.tdms"

    def recordings(self, *states: State) -> list[Recording]:
        """Those in the dataset, or those in any of `states`."""
        states = states or ("dataset",)
        marks = ", ".join("?" * len(states))
        return self.catalogue.select(Recording, f"state IN ({marks})", states)

    def recording(self, recording_id: str) -> Recording:
        return self.catalogue.select(Recording, "id = ?", [recording_id])[0]

    def label_counts(self) -> dict[str, int]:
        sql = "SELECT label, count(*) FROM Recording WHERE state = 'dataset' GROUP BY label"
        return dict(self.catalogue.query(sql))

    def load(self, recording: Recording, *, trimmed: bool = True) -> Signal:
        signal, _ = read_take(self.path_of(recording.id))
        if signal.digest() != recording.digest:
            raise BenchError(
                f"The recording {recording.title} has changed on disk since it was made. "
                "Restore it from a backup, or exclude it from the dataset."
            )
        return signal.between(recording.trim_start_s, recording.trim_end_s) if trimmed else signal

    def add(self, signal: Signal, tags: Tags) -> Recording:
        """Store a signal that is already in memory."""
        one = new_id()
        with disk_errors("save the recording"), self.claim(one):
            return self.enter([write_take(self.path_of(one), signal, tags)])[0]

    def enter(self, recordings: Sequence[Recording]) -> list[Recording]:
        """Catalogue takes whose files are in place."""
        labels = self._spelled([recording.label for recording in recordings])
        entered = [replace(r, label=label) for r, label in zip(recordings, labels, strict=True)]
        self.catalogue.commit([put(recording) for recording in entered])
        return entered

    def adopt(self, recording_id: str) -> Recording:
        """Catalogue a take from what its file says about itself."""
        signal, root = read_take(self.path_of(recording_id))
        if not signal.length:
            raise BenchError(f"The recording {recording_id} holds no samples.")
        cut_short = not root.get("whole")
        row = describe(recording_id, signal, tags_in(root), root.get("started", ""), cut_short)
        return self.enter([row])[0]

    def edit(self, ids: Sequence[str], **values: Any) -> list[Change]:
        """Change tags or trims, never the recordings' files. Gives the changes that undo it."""
        if "label" in values:
            values["label"] = self._spelled([values["label"]], ignoring=ids)[0]
        rows = self.catalogue.select(
            Recording, "id IN (SELECT value FROM json_each(?))", [json.dumps(ids)]
        )
        for row in rows:
            _check_edit(replace(row, **values))
        self.catalogue.commit([Change("Recording", row.id, values) for row in rows])
        return [
            Change("Recording", row.id, {key: getattr(row, key) for key in values}) for row in rows
        ]

    def setting(self, key: str) -> str:
        found = self.catalogue.select(Setting, "id = ?", [key])
        return found[0].value if found else ""

    def set_setting(self, key: str, value: str) -> None:
        self.catalogue.commit([put(Setting(id=key, value=value))])

    @contextmanager
    def claim(self, name: str) -> Iterator[None]:
        """Tell other programs that a take is being written. Raises OSError if it already is."""
        path = self.folder / "recordings" / f"{name}.lock"
        self.folder.stat()  # The lock would make a vanished folder anew.
        with FileLock(path, timeout=0, thread_local=False):
            yield
        with suppress(OSError):
            path.unlink()

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder for takes that must arrive all together or not at all.

        Those that have been entered in the catalogue by the end are moved in; the rest go.
        """
        stage = self.folder / "recordings" / f"{_STAGE}{new_id()}"
        with disk_errors(f"write to the workspace {self.folder}"), self.claim(stage.name):
            stage.mkdir()
            try:
                yield stage
            finally:
                self._clear_stage(stage)

    def _clear_stage(self, stage: Path) -> None:
        known = self._known_ids()
        for path in stage.iterdir():
            if path.stem in known:
                path.rename(self.path_of(path.stem))
            else:
                path.unlink()
        stage.rmdir()

    def _known_ids(self) -> set[str]:
        return {one for (one,) in self.catalogue.query("SELECT id FROM Recording")}

    def _spelled(self, labels: Sequence[str], ignoring: Sequence[str] = ()) -> list[str]:
        """Labels that differ only in case or spacing are one label, spelled as it first was."""
        sql = (
            "SELECT DISTINCT label FROM Recording WHERE state = 'dataset' "
            "AND id NOT IN (SELECT value FROM json_each(?))"
        )
        known = {x.casefold(): x for (x,) in self.catalogue.query(sql, [json.dumps(ignoring)])}
        tidy = [" ".join(label.split()) for label in labels]
        return [known.setdefault(label.casefold(), label) for label in tidy]

    def _check_format(self) -> None:
        marker = self.folder / MARKER
        if not marker.is_file():
            raise BenchError(
                f"There is no workspace at {self.folder}. "
                "Check the path, or record or import something to create one."
            )
        try:
            version = int(json.loads(marker.read_bytes())["format"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise BenchError(
                f"{marker} cannot be read. Restore it from a backup, or write "
                f'{{"format": {FORMAT_VERSION}}} into it. The recordings are not affected.'
            ) from error
        if version > FORMAT_VERSION:
            raise BenchError(
                f"{self.folder} was saved by a newer MotorBench (format {version}). "
                "Update MotorBench to open it. Nothing was changed."
            )

    def _recover(self) -> None:
        """Catalogue the takes whose program died before it could."""
        for stage in (self.folder / "recordings").glob(f"{_STAGE}*/"):
            with suppress(OSError), self.claim(stage.name):
                self._clear_stage(stage)
        known = self._known_ids()
        on_disk = {path.stem for path in (self.folder / "recordings").glob("*.tdms")}
        for one in sorted(on_disk - known):
            try:
                with self.claim(one):
                    begun = self.path_of(one).stat().st_size  # Or killed before its first write.
                    if begun and not self.catalogue.select(Recording, "id = ?", [one]):
                        take = self.adopt(one)
                        how = "an interrupted" if take.interrupted else "a"
                        self.notices.append(
                            f"Recovered {how} take of {take.seconds:.1f} s labelled '{take.label}'."
                        )
            except OSError:
                continue  # Another program is still recording it, or the folder is read-only.
            except BenchError:
                self.notices.append(f"recordings/{one}.tdms could not be recovered; it is left.")


def _check_edit(edited: Recording) -> None:
    if edited.state == "dataset" and not edited.label:
        raise BenchError(f"{edited.title} has no label. Give it one before it joins the dataset.")
    whole_s = edited.samples / edited.rate_hz
    inside = edited.trim_start_s >= 0 and (edited.trim_end_s or 0) <= whole_s + 1e-9
    if not inside or edited.seconds < min(whole_s, SHORTEST_S) - 1e-9:
        raise BenchError(f"A trim must lie within the take and keep at least {SHORTEST_S:g} s.")

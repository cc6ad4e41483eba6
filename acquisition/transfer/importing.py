"""Bringing files into a workspace: all of them, or none."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_args

from acquisition.files.formats import load_libraries
from acquisition.files.options import ReadOptions
from acquisition.files.sheet import listed
from acquisition.signals.measurement import Measurement
from acquisition.system.disk import disk_errors
from acquisition.system.errors import BenchError, Field
from acquisition.system.jobs.parallel import on_all_cores
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.transfer.choices import LabelFrom
from acquisition.transfer.described import catalogue_values, described
from acquisition.transfer.filling import sync
from acquisition.transfer.finding import Found, Read, label_in, read_found, searched
from acquisition.transfer.manifest import TAGS
from acquisition.transfer.merging import merge
from acquisition.transfer.other_workspace import folder_of, workspace_among
from acquisition.workspace.catalogue import Catalogue
from acquisition.workspace.folder import MARKER, Workspace
from acquisition.workspace.names import name_key
from acquisition.workspace.records import Recording, State, Tags, new_id
from acquisition.workspace.take_file import read_take, write_take
from acquisition.workspace.takes import Takes

LISTED_LABELS = 8


class _Staged(NamedTuple):
    take: Recording
    notes: tuple[str, ...]
    currents_digest: str
    """Without any voltages and speed, as format 1 stored the same file."""


@dataclass
class Imported:
    added: list[Recording] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    summary: str = ""
    """That of a merge."""

    def in_words(self) -> list[str]:
        if self.summary:
            return [self.summary, *self.notes]
        counts = Counter(take.label for take in self.added)
        lines = [
            "Imported 1 recording"
            if len(self.added) == 1
            else f"Imported {len(self.added)} recordings"
        ]
        if counts:
            labels = [f"{count} '{label}'" for label, count in counts.most_common()]
            lines[0] += f": {listed(labels, LISTED_LABELS)}"
        lines[0] += "."
        if len(self.duplicates) == 1:
            lines.append("1 was in the workspace already, and was not added again.")
        elif self.duplicates:
            lines.append(
                f"{len(self.duplicates)} were in the workspace already, and were not added again."
            )
        return lines + self.notes


def import_files(
    folder: Path,
    paths: Sequence[Path],
    tags: Tags,
    options: ReadOptions,
    label_from: LabelFrom = "folder",
    progress: Progress = SILENT,
) -> Imported:
    """`tags` fill in what a manifest leaves out; its label, if it has one, holds for all.

    A workspace or a backup among `paths` is merged.
    """
    if other := workspace_among(paths):
        return _merged(folder, other, progress)
    with searched(paths, options) as search, _staging(folder.expanduser()) as stage:
        load_libraries(path.suffix for found in search.found for path in found.paths)
        work = partial(_stage, stage, tags, label_from)
        with closing(on_all_cores(work, search.found)) as staged:
            arriving = progress.each(staged, len(search.found), "Importing")
            results = [_on_the_disk(stage, result) for result in arriving]
        takes = _all_or_none(results)
        progress(1, "Saving")
        workspace = Workspace(folder, create=True)
        result = _enter(workspace, stage, takes)
    result.notes[:0] = [*workspace.notices, *search.skipped_notes()]
    return result


def _merged(folder: Path, path: Path, progress: Progress) -> Imported:
    with folder_of(path) as other:
        Workspace(other, untouched=True)  # One that cannot be opened must make no new workspace.
        workspace = Workspace(folder, create=True)
        merged = merge(workspace, other, progress)
    summary, *notes = merged.in_words()
    added = [take for take in merged.added if take.state == "dataset"]
    return Imported(added, notes=[*workspace.notices, *notes], summary=summary)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A stage, in a folder that becomes a workspace only once every file has been read.

    If that fails, only the folders that were made here go, and only if they are still empty.
    """
    if (folder / MARKER).exists():
        Workspace(folder, untouched=True)  # One of a newer format is refused before it is touched.
    takes = Takes(folder)
    made = [path for path in (takes.folder, *takes.folder.parents) if not path.exists()]
    try:
        with disk_errors(f"write to the workspace {folder}"):
            takes.folder.mkdir(parents=True, exist_ok=True)
            with takes.staging() as stage:
                try:
                    yield stage
                finally:
                    _clear(takes, stage, folder)
    finally:
        if not (folder / MARKER).exists():
            for path in made:
                with suppress(OSError):
                    path.rmdir()


def _clear(takes: Takes, stage: Path, folder: Path) -> None:
    with suppress(OSError, BenchError):  # The next opening finishes it.
        if (folder / MARKER).exists():
            takes.clear(stage, Catalogue(folder.resolve()))
        else:
            shutil.rmtree(stage)


def tags_for(found: Found, read: Read, given: Tags, label_from: LabelFrom) -> Tags:
    cells: dict[str, Any] = {tag: found.cells[tag] for tag in TAGS if tag in found.cells}
    cells["label"] = (
        given.label or cells.get("label") or _label_by_name(found, read, label_from) or read.label
    )
    return replace(replace(given, name=read.name), **cells)


def _label_by_name(found: Found, read: Read, label_from: LabelFrom) -> str:
    if label_from == "file":
        return label_in(read.part or read.path.stem)
    if not found.folder and "/" in read.part:
        # Of a struct of takes, the innermost name is the take and the one around it the label.
        return read.part.split("/")[-2]
    return found.folder


def _stage(
    stage: Path, given: Tags, label_from: LabelFrom, found: Found
) -> list[_Staged] | BenchError:
    """Write a file's takes to the stage, or else say what is wrong with it."""
    try:
        reads = read_found(found)
    except BenchError as error:
        return error
    try:
        takes = [
            (_checked(read, found), tags_for(found, read, given, label_from)) for read in reads
        ]
        if not all(tags.label.strip() for _, tags in takes):
            raise BenchError(
                f"{reads[0].path.name} has no label. Give one ",
                Field.LABEL,
                ", or put it in a folder named for its fault mode.",
            )
        values = catalogue_values(found.cells, reads[0].signal.seconds, reads[0].name)
    except BenchError as error:
        return found.placed(error)
    with disk_errors("save the imported recordings"):
        return [
            _Staged(
                replace(write_take(stage / f"{new_id()}.tdms", signal, tags, sync=False), **values),
                signal.notes,
                signal.currents().digest() if _has_companions(signal) else "",
            )
            for signal, tags in takes
        ]


def _on_the_disk(stage: Path, result: list[_Staged] | BenchError) -> list[_Staged] | BenchError:
    """The disk is waited for here, so that the other threads go on reading meanwhile."""
    if isinstance(result, BenchError):
        return result
    with disk_errors("save the imported recordings"):
        for staged in result:
            sync(stage / f"{staged.take.id}.tdms")
    return result


def _has_companions(signal: Measurement) -> bool:
    return bool(signal.rows_of("voltage") or signal.rows_of("speed"))


def _checked(read: Read, found: Found) -> Measurement:
    signal = read.signal
    if sample := signal.first_non_number():
        raise BenchError(
            f"{read.name}: sample {sample} is not a finite number. Repair it, or cut it off."
        )
    return described(signal, found.cells, found.options.scale)


def _all_or_none(results: list[list[_Staged] | BenchError]) -> list[_Staged]:
    """The takes of every file, or an error that names each bad one."""
    takes: list[_Staged] = []
    complaints: list[str | Field] = []
    for result in results:
        if isinstance(result, BenchError):
            complaints += ["\n", *result.parts]
        else:
            takes += result
    if complaints:
        raise BenchError("Nothing was imported.", *complaints)
    return takes


def _enter(workspace: Workspace, stage: Path, staged: list[_Staged]) -> Imported:
    result = Imported()
    _mend_lost_files(workspace, stage, staged, result)
    with workspace.catalogue.locked():
        known = {take.digest: take.label for take in workspace.recordings("dataset", "excluded")}
        new = []
        for take, notes, currents_digest in staged:
            label = known.get(take.digest, known.get(currents_digest))
            if label is None:
                known[take.digest] = take.label
                new.append(take)
                result.notes += [f"{take.name}: {note}" for note in notes]
                continue
            result.duplicates.append(take.name)
            if take.digest not in known:
                result.notes.append(
                    f"{take.name} is there with its currents alone. For its voltages or speed, "
                    "delete that take and import the file again."
                )
            if name_key(label) != name_key(take.label):
                result.notes.append(
                    f"{take.name} is the same signal as one labelled '{label}', "
                    "which keeps its label."
                )
        if not all((stage / f"{take.id}.tdms").exists() for take in new):
            raise BenchError("Another program removed files of this import. Nothing was imported.")
        result.added = workspace.enter(new)
    return result


def _mend_lost_files(
    workspace: Workspace, stage: Path, staged: list[_Staged], result: Imported
) -> None:
    """The original of a take whose file is lost or damaged restores it, with its label and trim."""
    originals = {
        digest: one.take for one in staged for digest in (one.take.digest, one.currents_digest)
    }
    for take in workspace.recordings(*get_args(State)):
        if take.digest not in originals:
            continue
        try:
            workspace.load(take)
        except BenchError:
            signal, _ = read_take(stage / f"{originals[take.digest].id}.tdms")
            workspace.mend(take, signal if signal.digest() == take.digest else signal.currents())
            result.notes.append(f"The lost or damaged file of {take.title} has been restored.")

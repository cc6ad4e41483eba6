"""A whole workspace in one zip file, and back."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo, is_zipfile

from acquisition.files.archives import CHUNK, check_members, chunks_of, end_of_zip, open_zip
from acquisition.files.failures import damage_errors
from acquisition.files.memory import is_lack_of_memory
from acquisition.system.disk import disk_errors, move
from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.transfer.filling import UNFINISHED, check_space, filling, sync
from acquisition.workspace.folder import MARKER, Workspace, format_in
from acquisition.workspace.journal import JOURNAL
from acquisition.workspace.listing import takes_still_there
from acquisition.workspace.records import Recording
from acquisition.workspace.store import CATALOGUE
from acquisition.workspace.tables import SAFE_ID
from acquisition.workspace.takes import MODELS

ENDING = ".mbbackup"
_SIGN = b"MotorBench backup, files: "
"""Begins the zip's comment. The count shows a member that a damaged directory hides."""
_CARD, _WAITING_CARD = "card.json", "card.waiting"
_MODEL_FILE = re.compile(r"card\.(json|waiting)|pipeline\.(npz|skops|next-[0-9a-f]+)")
"""A model that is being saved or refitted has a file under a waiting name."""
_ID = SAFE_ID.pattern
_IN_A_BACKUP = re.compile(
    rf"{re.escape(MARKER)}|{re.escape(JOURNAL)}|recordings/{_ID}\.tdms"
    rf"|models/{_ID}/({_MODEL_FILE.pattern})"
)
_IN_A_FOLDER = re.compile(
    rf"{_IN_A_BACKUP.pattern}|{re.escape(CATALOGUE)}|recordings/{_ID}/{_ID}\.tdms"
    r"|journal[^/:]*\.jsonl"
)
"""A zipped folder may also hold an import's staged takes and a sync tool's copy of the journal."""
_WRAPPED_MARKER = re.compile(rf"([^/]+/)?{re.escape(MARKER)}")
_LARGEST_MARKER = 1 << 16
"""Bytes. Our choice: it holds a few numbers."""
_FOLDER_LITTER = (UNFINISHED, ".DS_Store", "desktop.ini", "Thumbs.db")
"""What an empty folder may hold."""
_BAD_BACKUP = "Use another backup, or copy this one again from where it was made."


class Backup(NamedTuple):
    path: Path
    takes: int
    """How many sound ones it holds."""
    notes: list[str]
    """What is missing or damaged of takes, models and journal, in words for the user."""


def back_up(workspace: Workspace, path: Path, progress: Progress = SILENT) -> Backup:
    """Write the journal, takes and models to one file. Gives its path, with notes to be shown.

    A `path` with no ending gets `ENDING`. An earlier backup there is replaced only by a whole one:
    where something is missing or damaged, the earlier one is kept and this one gets a number.
    """
    path = _backup_path(workspace, path)
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.part")
    with disk_errors(f"write the backup {path}"):
        _check_replaceable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            backup = _write(workspace, draft, progress)
            sync(draft)
            _check_replaceable(path)
            if backup.notes and path.exists():
                backup.notes.append(f"The earlier {path.name} is kept: it may hold what is lost.")
                path = _numbered(path)
            move(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    return backup._replace(path=path)


def restore(path: Path, folder: Path, progress: Progress = SILENT) -> Path:
    """Make a new or empty `folder` the workspace in a backup or a zipped workspace. Gives it."""
    if not path.is_file():
        raise BenchError(f"There is no file {path}. Check the path.")
    folder = folder.expanduser().resolve()
    with damage_errors(path, _BAD_BACKUP), _opened(path) as archive:
        members = _members(path, archive)
        _check_format(path, archive, members[MARKER])
        with disk_errors(f"restore to {folder}"), filling(folder, MARKER) as stage:
            if any(one.name not in _FOLDER_LITTER for one in folder.iterdir()):
                raise BenchError(
                    f"{folder} is not empty. Restore into a new or empty folder, "
                    "or import the backup to merge it into a workspace."
                )
            size = sum(member.file_size for member in members.values())
            check_space(folder, size, f"restore {path.name}")
            (stage / "recordings").mkdir()
            marker_last = sorted(members, key=MARKER.__eq__)
            for name in progress.each(marker_last, len(members), "Restoring"):
                _extract(path, archive, members[name], stage / name)
    return folder


def is_backup(path: Path) -> bool:
    """Whether it is for `restore` and `unpacked`: a backup, even damaged, or a zipped workspace."""
    if not path.is_file():
        return False
    if path.suffix.lower() == ENDING or _is_signed(path):
        return True
    if not is_zipfile(path):  # That is no damage, and must not be logged as such.
        return False
    with suppress(BenchError), damage_errors(path), open_zip(path) as archive:
        return _wrapping_folder(archive) is not None
    return False


@contextmanager
def unpacked(path: Path, progress: Progress = SILENT) -> Iterator[Path]:
    """A restored copy, for as long as the block runs."""
    with disk_errors(f"unpack {path.name}"):
        passing = tempfile.TemporaryDirectory(prefix="motorbench-", ignore_cleanup_errors=True)
    with passing as name:
        yield restore(path, Path(name) / path.name, progress)


def _backup_path(workspace: Workspace, path: Path) -> Path:
    path = path.expanduser()
    if path.is_dir():
        return path / f"{workspace.folder.name}{ENDING}"
    return path if path.suffix else path.with_suffix(ENDING)


def _check_replaceable(path: Path) -> None:
    if path.exists() and not _is_signed(path):
        raise BenchError(f"{path} is there already and is no backup. Choose another name.")


def _is_signed(path: Path) -> bool:
    try:
        return end_of_zip(path).comment.startswith(_SIGN)
    except (OSError, BadZipFile):
        return False


def _numbered(path: Path) -> Path:
    others = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(other for other in others if not other.exists())


def _write(workspace: Workspace, draft: Path, progress: Progress) -> Backup:
    """The journal is read first: a take's file is whole before the journal lists it."""
    journal = workspace.catalogue.journal_bytes()
    takes = takes_still_there(workspace)
    notes = []
    # Stored: measured samples hardly shrink, and deflating them takes many times as long.
    with ZipFile(draft, "x") as archive:
        archive.writestr(MARKER, (workspace.folder / MARKER).read_bytes())
        archive.writestr(JOURNAL, journal)
        for take in progress.each(takes, len(takes), "Backing up"):
            notes += _add_take(archive, workspace, take)
        sound = len(takes) - len(notes)
        for model in sorted((workspace.folder / MODELS).glob("*/")):
            notes += _add_model(archive, model)
        archive.comment = _SIGN + str(len(archive.infolist())).encode()
    if damage := workspace.catalogue.damage():
        notes.append(damage)
    return Backup(draft, sound, notes)


def _add_take(archive: ZipFile, workspace: Workspace, take: Recording) -> list[str]:
    """Gives a note if it is not sound. What is left of a damaged one is still worth keeping."""
    path = workspace.takes.find(take.id)
    name = f"recordings/{path.name}"
    if not path.exists():
        return [f"The backup lacks {take.title}: its file {name} is missing."]
    if _add_file(archive, path, name):
        try:
            workspace.load(take, trimmed=False)
            return []
        except (BenchError, MemoryError) as error:
            if is_lack_of_memory(error):
                return [f"{take.title} is in the backup, but there was no memory to check it."]
    return [f"The file {name} of {take.title} is damaged. The backup holds what could be read."]


def _add_model(archive: ZipFile, folder: Path) -> list[str]:
    """Gives a note for each file that it lacks. Its content is checked when the model is opened."""
    files = {path.name for path in folder.glob("*") if _MODEL_FILE.fullmatch(path.name)}
    if not files or not SAFE_ID.fullmatch(folder.name):
        return []
    notes = []
    if _WAITING_CARD not in files:
        if files == {_CARD}:
            notes.append(f"The model's file models/{folder.name}/pipeline.* is missing.")
        files.add(_CARD)
    for file in sorted(files):
        name = f"models/{folder.name}/{file}"
        if not _add_file(archive, folder / file, name):
            notes.append(f"The model's file {name} is missing or cannot be read.")
    return notes


def _add_file(archive: ZipFile, path: Path, name: str) -> bool:
    """False if it cannot be read to its end. A failure to write is raised."""
    try:
        member = ZipInfo.from_file(path, name, strict_timestamps=False)
        source = path.open("rb")
    except OSError:
        return False
    with source, archive.open(member, "w", force_zip64=True) as target:
        while True:
            try:
                chunk = source.read(CHUNK)
            except OSError:
                return False
            if not chunk:
                return True
            target.write(chunk)


def _opened(path: Path) -> ZipFile:
    """A backup is under no limit, so that whatever was backed up can be restored."""
    return ZipFile(path) if _is_signed(path) else open_zip(path)


def _members(path: Path, archive: ZipFile) -> dict[str, ZipInfo]:
    """What is to be restored, by its place in the workspace."""
    if archive.comment.startswith(_SIGN):
        return _backup_members(path, archive)
    wrapping = _wrapping_folder(archive)
    if wrapping is None:
        raise BenchError(f"{path.name} is no backup: it holds no workspace.")
    members = {
        name.removeprefix(wrapping): member
        for name, member in _by_name(archive).items()
        if name.startswith(wrapping) and _IN_A_FOLDER.fullmatch(name.removeprefix(wrapping))
    }
    check_members(path, list(members.values()))
    return members


def _backup_members(path: Path, archive: ZipFile) -> dict[str, ZipInfo]:
    members = _by_name(archive)
    for name in members:
        if not _IN_A_BACKUP.fullmatch(name):
            raise BadZipFile(f"{name} belongs in no backup")
    if archive.comment != _SIGN + str(len(members)).encode() or {MARKER, JOURNAL} - set(members):
        raise BadZipFile("it does not list the files that it was made with")
    if sum(member.file_size for member in members.values()) > path.stat().st_size:
        raise BadZipFile("it states more than it holds")
    return members


def _by_name(archive: ZipFile) -> dict[str, ZipInfo]:
    """Some Windows tools write backslashes."""
    return {member.filename.replace("\\", "/"): member for member in archive.infolist()}


def _wrapping_folder(archive: ZipFile) -> str | None:
    """What stands before the names of the zip's one workspace; None if there is not just one."""
    markers = [name for name in _by_name(archive) if _WRAPPED_MARKER.fullmatch(name)]
    if MARKER in markers:
        return ""
    return markers[0].removesuffix(MARKER) if len(markers) == 1 else None


def _check_format(path: Path, archive: ZipFile, marker: ZipInfo) -> None:
    if marker.file_size > _LARGEST_MARKER:
        raise BadZipFile(f"its {MARKER} is not MotorBench's")
    format_in(b"".join(chunks_of(archive, marker)), path.name)


def _extract(path: Path, archive: ZipFile, member: ZipInfo, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as file:
        file.writelines(_content(path, archive, member))
    sync(target)


def _content(path: Path, archive: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    """A failure to read is the backup's, and not that of the disk which is written to."""
    with damage_errors(path, _BAD_BACKUP):
        yield from chunks_of(archive, member)

"""What opening a workspace puts right after a crash, a copy or a sync."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from acquisition.system.disk import copy_whole
from acquisition.system.errors import BenchError
from acquisition.workspace import journal, migrations
from acquisition.workspace.catalogue import Catalogue
from acquisition.workspace.changes import Change, Transaction
from acquisition.workspace.reconciling import clashes, in_words, settled
from acquisition.workspace.records import Recording
from acquisition.workspace.tables import SAFE_ID
from acquisition.workspace.take_file import NoSamples, continuation, read_take
from acquisition.workspace.takes import OWN_ID

if TYPE_CHECKING:
    from acquisition.workspace.folder import Workspace

HEADER_BYTES = 4096
"""A take's file of no more than this was cut off before its first samples."""


def recover(workspace: "Workspace") -> list[str]:
    """Gives what the user should know. What cannot be written now is tried again next time."""
    notices: list[str] = []
    for step in (_journal_copies, _stages, _unlisted_takes, _finished_elsewhere):
        with suppress(OSError, BenchError):
            for notice in step(workspace):
                notices.append(notice)
    return notices


def unlisted_files(workspace: "Workspace") -> dict[str, Path]:
    """By the id that each would have. A conflict copy counts only where its original is missing."""
    known = {one for (one,) in workspace.catalogue.query("SELECT id FROM Recording")}
    found: dict[str, Path] = {}
    for path in sorted(workspace.takes.folder.glob("*.tdms"), key=lambda path: len(path.name)):
        if path.stem not in known:
            own = OWN_ID.match(path.stem)
            found.setdefault(own[0] if own else path.stem, path)
    return {one: path for one, path in found.items() if one not in known and SAFE_ID.fullmatch(one)}


def transactions_in(path: Path) -> list[Transaction]:
    content = path.read_bytes()
    scan = journal.scanned(content)
    if not scan.good and migrations.is_format_1(content):
        scan = migrations.converted(content, path.parent)
    return scan.transactions


def _journal_copies(workspace: "Workspace") -> Iterator[str]:
    """A sync tool keeps the losing side of a conflict under another name, with its edits."""
    catalogue = workspace.catalogue
    for copy in sorted(workspace.folder.glob("journal?*jsonl")):
        if copy.name == journal.JOURNAL or catalogue.has_taken_in(copy):
            continue
        size, theirs, ours = copy.stat().st_size, transactions_in(copy), catalogue.transactions()
        if {one.stamp for one in theirs} - {one.stamp for one in ours}:
            conflicts = _absorbed(catalogue, theirs)
            yield f"The edits in {copy.name}, a sync tool's conflict copy, were merged."
            yield from (in_words(catalogue, clash) for clash in clashes(ours, theirs))
            yield from conflicts
        catalogue.note_taken_in(copy, size)


def _absorbed(catalogue: Catalogue, theirs: list[Transaction]) -> list[str]:
    """Gives the conflicts that were settled."""
    conflicts: list[str] = []

    def settle() -> list[Change]:
        result = settled(catalogue)
        conflicts.extend(result.conflicts)
        return result.changes

    catalogue.absorb(theirs, settle)
    return conflicts


def _stages(workspace: "Workspace") -> list[str]:
    """Those that a dead program left. They need no notice."""
    for stage in workspace.takes.left_stages():
        with suppress(OSError), workspace.takes.claim(stage.name):
            workspace.takes.clear(stage, workspace.catalogue)
    return []


def _unlisted_takes(workspace: "Workspace") -> Iterator[str]:
    """Those whose program died before it could list them."""
    for one, path in sorted(unlisted_files(workspace).items()):
        try:
            with workspace.takes.claim(one):
                if take := _adopted(workspace, one, path):
                    yield _recovered(take)
        except OSError:
            continue  # Another program is still recording it, or the folder is read-only.
        except NoSamples:
            continue
        except BenchError:
            if path.stat().st_size > HEADER_BYTES:
                yield f"recordings/{path.name} could not be recovered; it is left."


def _recovered(take: Recording) -> str:
    how = "an interrupted" if take.interrupted else "a"
    recovered = f"Recovered {how} take of {take.seconds:.1f} s"
    if take.state == "evidence":
        return f"{recovered}, '{take.title}'. It is under Verdict signals on the Dataset page."
    return f"{recovered} labelled '{take.label}'."


def _adopted(workspace: "Workspace", one: str, path: Path) -> Recording | None:
    if workspace.recordings_among([one]):
        return None
    if not OWN_ID.fullmatch(path.stem):
        digest = read_take(path)[0].digest()
        if workspace.catalogue.query("SELECT 1 FROM Recording WHERE digest = ?", [digest]):
            return None
    if path.stem != one:
        copy_whole(path, workspace.path_of(one))
    return workspace.adopt(one)


def _finished_elsewhere(workspace: "Workspace") -> Iterator[str]:
    """A copy made during a take holds only its start, until the finished file is synced."""
    for take in workspace.catalogue.select(Recording, "interrupted AND NOT emptied"):
        own = workspace.path_of(take.id)
        for path in [*workspace.takes.copies_of(take.id), own]:
            if not path.exists() or path.stat().st_size <= take.size:
                continue
            if values := continuation(take, path):
                if path != own:
                    copy_whole(path, own)
                workspace.catalogue.commit([Change("Recording", take.id, values)])
                if values["samples"] > take.samples:
                    yield f"The rest of the interrupted {take.title} has arrived."
                break

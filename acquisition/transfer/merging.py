"""Merging another workspace into this one. The other is only read."""

import filecmp
import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from acquisition.system.disk import copy_whole
from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.workspace.changes import Change, put
from acquisition.workspace.folder import Workspace
from acquisition.workspace.listing import verdict_count
from acquisition.workspace.names import name_key
from acquisition.workspace.reconciling import Clash, clashes, in_words, settled
from acquisition.workspace.records import Recording, Setting
from acquisition.workspace.recovery import unlisted_files
from acquisition.workspace.register import Register
from acquisition.workspace.take_file import continuation, described_by_itself, whole_take
from acquisition.workspace.takes import MODELS, OWN_ID, TOGETHER

_SETTINGS = {
    "limits": "The limits are",
    "active model": "The model in use is",
    "campaign": "The campaign is",
    "lab-name": "The lab's name is",
    "lab-logo": "The lab's logo is",
}


@dataclass
class Merged:
    added: list[Recording] = field(default_factory=list)
    """In whatever state."""
    verdicts: int = 0
    models: int = 0
    changed: int = 0
    """Recordings that were here, and that the other had edited."""
    conflicts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def in_words(self) -> list[str]:
        counts = {
            "Recordings added": len(self.added),
            "recordings changed": self.changed,
            "verdicts added": self.verdicts,
            "models added": self.models,
            "conflicts": len(self.conflicts),
        }
        summary = "; ".join(f"{name}: {count}" for name, count in counts.items())
        return [f"Merged. {summary}.", *(f"Conflict: {one}" for one in self.conflicts), *self.notes]


def merge(workspace: Workspace, other_folder: Path, progress: Progress = SILENT) -> Merged:
    """All of it or none. Either way round, the dataset comes out the same."""
    other = Workspace(other_folder, untouched=True)
    if other == workspace:
        raise BenchError(f"{other.folder} is this very workspace. Name the other copy.")
    with workspace.staging() as stage:
        return _Merge(workspace, other, stage).run(progress)


class _Merge:
    def __init__(self, workspace: Workspace, other: Workspace, stage: Path) -> None:
        self._ours, self._other, self._stage = workspace, other, stage
        self._result = Merged()
        self._unlisted: list[Recording] = []
        self._their_takes = {take.id: take for take in other.catalogue.select(Recording)}
        self._before: dict[str, Recording] = {}
        """Our takes, as `_settings` has our settings, before the other's edits came in."""
        self._settings: dict[str, str] = {}
        self._clashes: list[Clash] = []
        self._is_unrelated = False
        """The two have no common past."""

    def run(self, progress: Progress) -> Merged:
        catalogue, result = self._ours.catalogue, self._result
        theirs = self._other.catalogue.transactions()
        if damage := self._other.catalogue.damage():
            result.notes.append(f"In the other workspace: {damage}")
        (self._stage / TOGETHER).touch()
        takes = self._their_takes.values()
        for take in progress.each(takes, len(takes), "Copying recordings"):
            self._stage_take(take)
        self._stage_unlisted()
        self._stage_models()
        progress(1, "Saving")
        with catalogue.locked():
            ours = catalogue.transactions()
            self._before = {take.id: take for take in catalogue.select(Recording)}
            self._settings = {key: self._ours.setting(key) for key in (*_SETTINGS, "demo")}
            self._clashes = clashes(ours, theirs)
            our_stamps = {one.stamp for one in ours}
            self._is_unrelated = bool(ours) and our_stamps.isdisjoint(one.stamp for one in theirs)
            verdicts = verdict_count(self._ours)
            catalogue.absorb(theirs, self._settle)
            result.verdicts = verdict_count(self._ours) - verdicts
            after = [take for take in catalogue.select(Recording) if not take.emptied]
        result.added = [take for take in after if take.id not in self._before]
        result.changed = sum(take != self._before.get(take.id, take) for take in after)
        return result

    def _stage_take(self, take: Recording) -> None:
        """Where we lack its file, or have only the start of it. A damaged one is mended."""
        ours, theirs = self._ours.takes.find(take.id), self._other.takes.find(take.id)
        if not theirs.exists() and (ours.exists() or take.emptied):
            return
        if ours.exists() and theirs.stat().st_size <= ours.stat().st_size:
            if not filecmp.cmp(ours, theirs, shallow=False):
                self._mend(take.id, theirs)
            return
        try:
            whole_take(take, theirs)
        except BenchError as error:
            self._result.notes.append(f"In the other workspace: {error}")
            return
        own = self._ours.recordings_among([take.id])
        if not ours.exists() or not own or continuation(own[0], theirs):
            copy_whole(theirs, self._stage / f"{take.id}.tdms")

    def _mend(self, take_id: str, theirs: Path) -> None:
        """If ours is the damaged one. A repair stands even if the merge then fails."""
        for take in self._ours.recordings_among([take_id]):
            try:
                self._ours.load(take, trimmed=False)
            except BenchError:
                with suppress(BenchError):  # Theirs is no better, and `verify` names ours.
                    self._ours.mend_from(take, theirs)
                    self._result.notes.append(f"The damaged file of {take.title} was restored.")

    def _stage_unlisted(self) -> None:
        """Takes whose program died before it could list them."""
        for one, path in unlisted_files(self._other).items():
            if not self._ours.recordings_among([one]) and path.stem == one:
                copy_whole(path, staged := self._stage / path.name)
                try:
                    self._unlisted.append(described_by_itself(staged))
                except BenchError:
                    staged.unlink()

    def _stage_models(self) -> None:
        """Whole folders: one that was cut off has files under passing names."""
        for folder in (self._other.folder / MODELS).glob("*/"):
            is_new = not (self._ours.folder / MODELS / folder.name).exists()
            if is_new and OWN_ID.fullmatch(folder.name):
                (target := self._stage / MODELS / folder.name).mkdir(parents=True)
                for path in filter(Path.is_file, folder.iterdir()):
                    copy_whole(path, target / path.name)
                self._result.models += 1

    def _settle(self) -> list[Change]:
        """Called once the other's transactions are in the tables, before anything is written."""
        catalogue, result = self._ours.catalogue, self._result
        changes, conflicts = settled(catalogue)
        result.conflicts = [*(in_words(catalogue, clash) for clash in self._clashes), *conflicts]
        register = Register(catalogue)
        adopted = [replace(take, **register.tags(vars(take))) for take in self._unlisted]
        changes += [*register.changes, *map(put, adopted)]
        changes += [*self._follow_files(), *self._one_of_each_signal(), *self._our_settings()]
        is_staged = any(self._stage.glob("*.tdms")) or result.models
        if is_staged or result.conflicts:
            receipt = self._ours.takes.receipt(self._stage)
            changes.append(put(Setting(id=receipt, value=json.dumps(result.conflicts))))
        return changes

    def _follow_files(self) -> list[Change]:
        """A merge removes no file: what only the other emptied stays in our bin."""
        changes = []
        takes = self._ours.catalogue.select(Recording)
        for take in (one for one in takes if one.emptied or one.interrupted):
            staged, own = self._stage / f"{take.id}.tdms", self._ours.path_of(take.id)
            if take.emptied and (own.exists() or (staged.exists() and take.state != "bin")):
                changes.append(Change("Recording", take.id, {"emptied": False}))
            path = staged if staged.exists() else own
            if take.interrupted and path.exists() and (values := continuation(take, path)):
                changes.append(Change("Recording", take.id, values))
        return changes

    def _one_of_each_signal(self) -> list[Change]:
        """A file that was imported on both sides is one take. The later import goes to the bin."""
        theirs = self._their_takes
        first: dict[str, Recording] = {}
        changes = []
        for take in self._ours.recordings("dataset", "excluded"):
            if (take.id in theirs) == (take.id in self._before):
                continue
            earlier = first.setdefault(take.digest, take)
            if (earlier.id in theirs) != (take.id in theirs):
                changes.append(Change("Recording", take.id, {"state": "bin"}))
                if name_key(earlier.label) != name_key(take.label):
                    self._result.conflicts.append(
                        f"Recording '{take.title}' was added on both sides. It is kept as "
                        f"'{earlier.label}'; the one labelled '{take.label}' is in the bin."
                    )
        return changes

    def _our_settings(self) -> list[Change]:
        """Another bench's limits or model are not taken over. A copy's are, and that is said."""
        changes = []
        for key, value in self._settings.items():
            if self._ours.setting(key) == value:
                continue
            if self._is_unrelated or key not in _SETTINGS:
                changes.append(put(Setting(id=key, value=value)))
            else:
                self._result.notes.append(f"{_SETTINGS[key]} now the other workspace's.")
        return changes

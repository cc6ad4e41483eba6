"""The folder of recordings' files: claims on them, and stages through which they come and go."""

import hashlib
import platform
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from acquisition.system.disk import move
from acquisition.workspace.catalogue import Catalogue
from acquisition.workspace.records import new_id

OWN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{10}")
MODELS, TOGETHER = "models", "together"
"""In a stage: a folder of models, and a file whose presence makes all wait for `Takes.receipt`."""
UNFINISHED = ".unfinished"
"""In a stage, the ending of a take that is to be recovered if it is left there."""
_STAGE = "incoming-"
_THIS_PC = f"pc{hashlib.sha256(platform.node().encode(errors='replace')).hexdigest()[:6]}"


class Takes:
    def __init__(self, workspace_folder: Path) -> None:
        self.folder = workspace_folder / "recordings"

    def path_of(self, recording_id: str) -> Path:
        return self.folder / f"{recording_id}.tdms"

    def find(self, recording_id: str) -> Path:
        """Its file, which may still be in the stage that it came through."""
        path = self.path_of(recording_id)
        return path if path.exists() else next(self.folder.glob(f"{_STAGE}*/{path.name}"), path)

    def copies_of(self, recording_id: str) -> list[Path]:
        """A sync tool's conflict copies, such as `ID (1).tdms`, the largest first."""
        copies = [path for path in self.folder.glob(f"{recording_id}?*") if path.suffix == ".tdms"]
        copies = [path for path in copies if path.stem != recording_id]
        return sorted(copies, key=lambda path: -path.stat().st_size)

    @contextmanager
    def claim(self, name: str) -> Iterator[None]:
        """Tell other programs that a take is being written. Raises OSError if it already is."""
        path = self.folder / f"{name}.lock"
        self.folder.mkdir(exist_ok=True)  # Without its parents: the workspace may have vanished.
        lock = FileLock(path, timeout=0, thread_local=False)
        lock.acquire()
        try:
            yield
        finally:
            lock.release()
            with suppress(OSError):
                path.unlink()

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A claimed folder for files that must come, or go, all together or not at all."""
        stage = self.folder / f"{_STAGE}{_THIS_PC}-{new_id()}"
        with self.claim(stage.name):
            stage.mkdir()
            yield stage

    def left_stages(self) -> list[Path]:
        return list(self.folder.glob(f"{_STAGE}*/"))

    @staticmethod
    def receipt(stage: Path) -> str:
        """The setting whose commit lets a stage that waits for it go ahead."""
        return f"merged {stage.name}"

    def clear(self, stage: Path, catalogue: Catalogue) -> None:
        """Move in the files that the catalogue lists and unfinished takes, and remove the rest.

        A stage of another PC may be a running import seen through a sync tool, so nothing of it is
        removed.
        """
        is_due = not (stage / TOGETHER).exists() or bool(
            catalogue.query("SELECT 1 FROM Setting WHERE id = ?", [self.receipt(stage)])
        )
        if is_due:
            self._move_in(stage, catalogue)
        if _THIS_PC in stage.name or not stage.name.startswith(f"{_STAGE}pc"):
            for path in stage.glob(f"*{UNFINISHED}"):
                move(path, self.path_of(path.stem))
            for path in [*stage.glob("*.tdms"), *stage.glob(f"{MODELS}/*/*")]:
                path.unlink()  # Before the file that keeps them waiting.
            shutil.rmtree(stage)

    def _move_in(self, stage: Path, catalogue: Catalogue) -> None:
        listed = {one for (one,) in catalogue.query("SELECT id FROM Recording WHERE NOT emptied")}
        for path in stage.glob("*.tdms"):
            if path.stem in listed:
                move(path, self.path_of(path.stem))
        for model in (stage / MODELS).glob("*/"):
            (self.folder.parent / MODELS).mkdir(exist_ok=True)
            if not (target := self.folder.parent / MODELS / model.name).exists():
                model.rename(target)

"""A signal on its way to being stored, kept on the disk in case the program dies first."""

from contextlib import ExitStack, suppress
from dataclasses import replace

from acquisition.signals.measurement import Measurement
from acquisition.system.disk import disk_errors
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Tags, new_id
from acquisition.workspace.take_file import TakeWriter
from acquisition.workspace.takes import UNFINISHED


class UnfinishedTake:
    """Unless it is dropped, a later opening of the workspace finds it as an interrupted take.

    It lies in a stage, so that another PC that sees it through a sync tool leaves it alone.
    """

    def __init__(self, workspace: Workspace, header: Measurement, tags: Tags) -> None:
        with ExitStack() as held:
            stage = held.enter_context(workspace.staging())
            self._path = stage / f"{new_id()}{UNFINISHED}"
            self._writer = TakeWriter(self._path, header, tags)
            held.callback(self._writer.close)
            self._held = held.pop_all()
        self._length = 0

    def grow_to(self, so_far: Measurement) -> None:
        """`so_far` always begins with the same sample. What is new in it is put on the disk."""
        if so_far.length > self._length:
            new = replace(so_far, samples=so_far.samples[:, self._length :])
            with disk_errors("write the take"):
                self._writer.append(new, whole=False)
            self._length = so_far.length

    def drop(self) -> None:
        with suppress(OSError):
            self._writer.close()
        with suppress(OSError):  # A file that cannot be removed comes back as one take too many.
            self._path.unlink()
        self._held.close()

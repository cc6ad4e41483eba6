"""Taking recordings back out of the bin."""

from collections.abc import Sequence

from acquisition.workspace.changes import Change
from acquisition.workspace.folder import Workspace


def restore_from_bin(workspace: Workspace, ids: Sequence[str]) -> list[Change]:
    """Each goes to its own `toggled_state`, all or none. Gives the changes that undo it."""
    with workspace.catalogue.locked():
        takes = [take for take in workspace.recordings_among(ids) if take.state == "bin"]
        edits = [
            workspace.planned_edit(
                [take.id for take in takes if take.toggled_state == state], state=state
            )
            for state in dict.fromkeys(take.toggled_state for take in takes)
        ]
        workspace.catalogue.commit([change for edit in edits for change in edit.changes])
    return [change for edit in edits for change in edit.undo]

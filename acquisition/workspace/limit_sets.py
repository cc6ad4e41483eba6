"""Named sets of limits as the workspace keeps them. What they hold is the analysis's concern."""

from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import LimitSet, Motor

_DELETED = "deleted-limits "
"""With a set's id, the id of the setting that marks it. The journal removes no row."""


def limit_set_of(workspace: Workspace, motor: Motor) -> LimitSet | None:
    found = workspace.catalogue.select(LimitSet, "id = ?", [motor.limit_set])
    return found[0] if found else None


def limit_sets(workspace: Workspace) -> list[LimitSet]:
    """A deleted set is back if a merge has brought a motor that uses it."""
    where = (
        "? || id NOT IN (SELECT id FROM Setting) "
        "OR id IN (SELECT limit_set FROM Motor WHERE merged_into = '')"
    )
    sets = workspace.catalogue.select(LimitSet, where, [_DELETED])
    return sorted(sets, key=lambda one: one.name.casefold())


def motors_without_their_set(workspace: Workspace) -> list[Motor]:
    where = "limit_set != '' AND merged_into = '' AND limit_set NOT IN (SELECT id FROM LimitSet)"
    return workspace.catalogue.select(Motor, where)


def delete_limit_set(workspace: Workspace, set_id: str) -> None:
    """Refused while a motor uses it. Past verdicts hold the limits that they were given with."""
    with workspace.catalogue.locked():
        users = workspace.catalogue.select(Motor, "limit_set = ? AND merged_into = ''", [set_id])
        if users:
            names = ", ".join(sorted(f"'{motor.name}'" for motor in users))
            raise BenchError(f"These limits are used by {names}. Give each other limits first.")
        workspace.set_setting(_DELETED + set_id, "deleted")

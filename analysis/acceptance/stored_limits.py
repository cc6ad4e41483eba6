"""A workspace's limits, and the named sets that its motors can be given instead."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import ValidationError

from acquisition.system.errors import BenchError
from acquisition.workspace.changes import Change, put
from acquisition.workspace.folder import Workspace
from acquisition.workspace.limit_sets import limit_set_of, limit_sets, motors_without_their_set
from acquisition.workspace.names import name_key, tidy
from acquisition.workspace.records import NO_MOTOR, LimitSet, Motor, Setting, new_id
from acquisition.workspace.register import Register
from analysis.physics.limits import Limits

_SETTING = "limits"
_WHERE = "under 'Speed and limits' on the Diagnose page"


def limits_of(workspace: Workspace, motor: Motor = NO_MOTOR) -> Limits:
    """The motor's set if it has one, else the workspace's.

    Stored limits that cannot be used are an error: any others might be looser.
    """
    if not motor.limit_set:
        return _read(workspace.setting(_SETTING) or "{}", "This workspace's limits")
    found = limit_set_of(workspace, motor)
    if found is None:
        raise BenchError(f"The limits of '{motor.name}' are missing. Choose others {_WHERE}.")
    return _read(found.limits, f"The limits '{found.name}'")


def damaged_limits(workspace: Workspace) -> list[str]:
    """Why the workspace's limits, a named set or a motor's cannot be used, each cause once."""
    users = [NO_MOTOR, *(Motor(limit_set=one.id) for one in limit_sets(workspace))]
    users += motors_without_their_set(workspace)
    causes = []
    for motor in users:
        try:
            limits_of(workspace, motor)
        except BenchError as error:
            causes.append(str(error))
    return causes


def limit_set_id(workspace: Workspace, name: str) -> str:
    """For `Motor.limit_set`. No name stands for the workspace's limits."""
    if not name_key(name):
        return ""
    sets = limit_sets(workspace)
    found = [one for one in sets if name_key(one.name) == name_key(name)]
    if len(found) > 1:
        raise BenchError(f"Several sets of limits are called '{name}'. Rename one {_WHERE}.")
    if not found:
        known = ", ".join(f"'{one.name}'" for one in sets) or "none"
        raise BenchError(
            f"There are no limits called '{name}'; this workspace has {known}. Make them {_WHERE}."
        )
    return found[0].id


def save_limits(workspace: Workspace, values: Mapping[str, object], motor_name: str = "") -> None:
    """The workspace's, which that motor then follows. Values not given become the defaults."""
    setting = Setting(id=_SETTING, value=_checked(values))
    with workspace.catalogue.locked():
        changes = [put(setting)]
        if motor := Register(workspace.catalogue).known_motor(motor_name):
            changes.append(Change("Motor", motor.id, {"limit_set": ""}))
        workspace.catalogue.commit(changes)


def save_limit_set(
    workspace: Workspace, name: str, values: Mapping[str, object], motor_name: str, set_id: str = ""
) -> LimitSet:
    """Add a set, or change the one with `set_id` for all its motors, and give it to that motor."""
    saved = LimitSet(id=set_id, name=tidy(name), limits=_checked(values))
    if not name_key(name):
        raise BenchError("These limits have no name. Give them one.")
    with workspace.catalogue.locked():
        namesakes = [
            one.id for one in limit_sets(workspace) if name_key(one.name) == name_key(name)
        ]
        if namesakes and set_id not in namesakes:
            raise BenchError(f"There are limits called '{saved.name}' already. Give another name.")
        register = Register(workspace.catalogue)
        motor = register.motor(motor_name)
        if not motor.id:
            raise BenchError("Name the motor that these limits are for.")
        saved = replace(saved, id=set_id or new_id())
        given = Change("Motor", motor.id, {"limit_set": saved.id})
        workspace.catalogue.commit([*register.changes, put(saved), given])
    return saved


def _read(stored: str, whose: str) -> Limits:
    try:
        return Limits.model_validate_json(stored)
    except ValidationError as error:
        raise BenchError(
            f"{whose} cannot be used ({_cause(error)}). Set them again {_WHERE}."
        ) from error


def _checked(values: Mapping[str, object]) -> str:
    """As JSON."""
    try:
        return Limits.model_validate(values).model_dump_json()
    except ValidationError as error:
        raise BenchError(f"These limits cannot be used ({_cause(error)}).") from error


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])

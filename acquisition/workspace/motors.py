"""A workspace's motors and their nameplates."""

from dataclasses import replace

from acquisition.errors import BenchError
from acquisition.workspace.catalogue import Change, put
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Motor, new_id


def motors_in(workspace: Workspace) -> list[Motor]:
    """Those with a nameplate, and those that recordings or verdicts only name."""
    sql = "SELECT motor FROM Recording UNION SELECT motor FROM Diagnosis"
    named = {name: Motor(name=name) for (name,) in workspace.catalogue.query(sql) if name}
    described = {motor.name: motor for motor in workspace.catalogue.select(Motor)}
    return sorted((named | described).values(), key=lambda motor: motor.name.casefold())


def motor_named(workspace: Workspace, name: str) -> Motor:
    return next(iter(workspace.catalogue.select(Motor, "name = ?", [name])), Motor(name=name))


def save_motor(workspace: Workspace, motor: Motor, old_name: str = "") -> Motor:
    """Add a motor, or change the one called `old_name`, whose takes and verdicts follow."""
    _check_motor(motor)
    if motor.name != old_name and motor.name in [other.name for other in motors_in(workspace)]:
        raise BenchError(f"There is a motor called '{motor.name}' already. Give another name.")
    motor = replace(motor, id=motor.id or new_id())
    changes = [put(motor)]
    for table in ("Recording", "Diagnosis") if old_name and old_name != motor.name else ():
        own = workspace.catalogue.query(f"SELECT id FROM {table} WHERE motor = ?", [old_name])
        changes += [Change(table, one, {"motor": motor.name}) for (one,) in own]
    workspace.catalogue.commit(changes)
    return motor


def _check_motor(motor: Motor) -> None:
    if not motor.name:
        raise BenchError("The motor has no name. Give it one.")
    if motor.rated_rpm and not motor.rated_hz:
        raise BenchError("A rated speed needs its frequency. Choose 50 or 60 Hz.")
    if motor.rated_rpm and not 0 < motor.rated_slip < 0.2:
        raise BenchError(
            f"{motor.rated_rpm:g} rpm does not fit an induction motor with this frequency and "
            "these poles. Copy the full-load speed from the nameplate, such as 1745."
        )

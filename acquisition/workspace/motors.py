"""A workspace's motors and their nameplates."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from acquisition.system.errors import BenchError
from acquisition.workspace.changes import put
from acquisition.workspace.folder import Workspace
from acquisition.workspace.names import tidy
from acquisition.workspace.records import Motor, Occasion, new_id
from acquisition.workspace.register import Register

MOST_RATED_SLIP = 0.2
"""Even high-slip motors, NEMA design D, are rated at 13% or less."""


def motors_in(workspace: Workspace) -> list[Motor]:
    return sorted(
        workspace.catalogue.select(Motor, "merged_into = ''"),
        key=lambda motor: motor.name.casefold(),
    )


def motor_named(workspace: Workspace, name: str) -> Motor:
    """A motor that the workspace does not know yet has no id."""
    return Register(workspace.catalogue).known_motor(name) or Motor(name=tidy(name))


def known_motor(workspace: Workspace, name: str) -> Motor:
    """Raises `BenchError` if the workspace has none of that name."""
    motor = motor_named(workspace, name)
    if not motor.id:
        raise BenchError(f"There is no motor called '{motor.name}' in this workspace.")
    return motor


def motor_for(workspace: Workspace, occasion: Occasion) -> Motor:
    """The occasion's motor, with the poles and bearings that were given for this one test."""
    motor = motor_named(workspace, occasion.motor)
    motor = replace(
        motor,
        poles=occasion.poles or motor.poles,
        bearings=occasion.bearings or motor.bearings,
    )
    if occasion.poles:
        check_nameplate(motor)
    return motor


def save_motor(workspace: Workspace, motor: Motor) -> Motor:
    """Add a motor that has no id, or change the one that has, whose takes and verdicts follow."""
    motor = replace(motor, name=tidy(motor.name))
    if not motor.name:
        raise BenchError("The motor has no name. Give it one.")
    check_nameplate(motor)
    with workspace.catalogue.locked():
        namesake = Register(workspace.catalogue).known_motor(motor.name)
        if namesake and namesake.id != motor.id:
            raise BenchError(
                f"There is a motor called '{namesake.name}' already. Give another name."
            )
        motor = replace(motor, id=motor.id or new_id())
        workspace.catalogue.commit([put(motor)])
    return motor


def check_nameplate(motor: Motor) -> None:
    numbers = [value for value in vars(motor).values() if isinstance(value, int | float)]
    if not all(math.isfinite(value) and value >= 0 for value in numbers):
        raise BenchError("A nameplate's values are numbers above zero, or 0 for not known.")
    if motor.poles % 2:
        raise BenchError(
            f"A motor cannot have {motor.poles} poles: they come in pairs. Give 2, 4, 6 or more."
        )
    if motor.rated_rpm and not motor.rated_hz:
        raise BenchError("A rated speed needs its frequency. Choose 50 or 60 Hz.")
    if motor.rated_rpm and not 0 < motor.rated_slip < MOST_RATED_SLIP:
        raise BenchError(
            f"{motor.rated_rpm:g} rpm does not fit an induction motor with this frequency and "
            "these poles. Copy the full-load speed from the nameplate, such as 1745."
        )


def describe_motor(workspace: Workspace, name: str, values: Mapping[str, Any]) -> Motor:
    """Set some of a motor's values and leave the others. A new one is added, but not renamed."""
    motor = known_motor(workspace, name) if "name" in values else motor_named(workspace, name)
    return save_motor(workspace, replace(motor, **values))


def nameplate_in_words(motor: Motor) -> str:
    """Only what is known."""
    values = {
        "kW": motor.rated_kw,
        "V": motor.rated_volts,
        "A": motor.rated_amps,
        "Hz": motor.rated_hz,
        "rpm": motor.rated_rpm,
        "poles": motor.poles,
        "Ω a phase": motor.stator_ohms,
    }
    known = [f"{value:g} {unit}" for unit, value in values.items() if value]
    if motor.bearings:
        known.append(f"bearings {motor.bearings}")
    return ", ".join(known)

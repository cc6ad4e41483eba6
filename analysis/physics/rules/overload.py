"""The current against the nameplate's."""

from functools import partial

from acquisition.signals.levels import alternating_rms
from acquisition.signals.measurement import Currents
from acquisition.workspace.records import Motor
from analysis.physics.checks import Check, severity_of
from analysis.physics.limits import Limits
from analysis.physics.observation import Observation
from analysis.physics.rules.reference import Reference

LEAST_SHARE = 0.15
"""Of the rated current. Our choice: even an idle motor draws a fifth, and a sensor ratio that is
ten times too small reads no more than this in an overload of 150%."""

_ACTION = (
    "Take load off now. If it stays, check the connection (star or delta), the supply voltage, "
    "the sensor ratio and the nameplate's current."
)


def overload(seen: Observation, reference: Reference) -> Check:
    return overload_check(seen.signal, seen.motor, reference.limits)


def overload_check(signal: Currents, motor: Motor, limits: Limits) -> Check:
    """By the highest phase, since that winding is the hottest."""
    check = partial(Check, code="overload", unit="A")
    if signal.unit != "A":
        return check(outcome="not-checked", why="It needs amperes. Give the sensors' ratio.")
    amperes = float(alternating_rms(signal.samples).max())
    if not motor.rated_amps:
        return check(outcome="not-checked", value=amperes, why="It needs the nameplate's current.")
    share = amperes / motor.rated_amps
    check = partial(
        check,
        value=amperes,
        limit=limits.overload[0] * motor.rated_amps,
        why=f"{amperes:.3g} A is {share:.0%} of the rated {motor.rated_amps:g} A.",
    )
    if share < LEAST_SHARE:
        why = f"{amperes:.3g} A is less than an idle motor of {motor.rated_amps:g} A draws."
        return check(outcome="not-checked", why=f"{why} Check the sensor ratio and the nameplate.")
    if severity := severity_of(share, limits.overload):
        return check(outcome="fault", severity=severity, action=_ACTION)
    if share >= limits.overload_note:
        return check(outcome="watch", action="Do not run it at this load for long.")
    return check(outcome="pass")

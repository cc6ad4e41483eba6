"""The broken-bar line, (1 - 2s) f. It passes only if it would at every slip that is left open."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from analysis.physics.checks import Check, Severity, severity_of
from analysis.physics.explanations import is_explained
from analysis.physics.intermittence import spell_of
from analysis.physics.lines import level_db
from analysis.physics.observation import Observation
from analysis.physics.rules.reference import Reference
from analysis.physics.slip import CAGE_ALONE_DB, CALM_PAIRS, MAINS_HZ, Speed, most_slip
from analysis.physics.tracking import CLEAR_DB, Peak, seconds_to_show

USUAL_RATED_SLIP = 0.03
"""Without a nameplate: that of a common four-pole motor of a few kW."""
MOST_ALLOWANCE_DB = 6.0
"""Sidebands fall with the load: one bar measures 9 dB less at a quarter load than at full load."""
LIGHT_LOAD_SLIP = 0.005
"""Below this slip at mains frequency, the rotor carries too little current to show a fault."""
LOADED_CURRENT, IDLE_CURRENT, LOADED_POWER_FACTOR = 0.8, 0.5, 0.65
"""Our choice: no idle motor draws so much or has such a factor, and none at full slip so little."""
LOADED_SLIP_SHARE = 0.35
"""Of the rated slip frequency: the least that a motor which is so loaded has."""
MOST_SPELL_SWING_HZ = 0.1
"""A supply that strays further moves the line out of the frames in which its spell is timed."""
NOISE_MARGIN_DB = 6.0
"""Noise this far under the limit cannot hide a line that is at the limit."""

_ACTIONS: dict[Severity, str] = {
    "minor": "This suggests a crack or a resistive joint. Retest sooner, at full load.",
    "serious": "Confirm at another load, where true sidebands follow the slip, then plan a repair.",
    "severe": "This suggests several bars or the end ring. Confirm at another load; repair soon.",
}
_TREND_IT = "At the next test, use the same load and see whether the rotor sideband has grown."
_TOO_LIGHT = "There is too little load. Retest at half load or more."
_STEADY_THE_SUPPLY = "It comes from the supply or a hunting drive. Test again on a steady supply."
_GIVE_THE_POLES = "Type the measured speed, or give the poles, and diagnose again."
_CHANGE_THE_LOAD = (
    "Test again at another load: a rotor's sidebands follow the slip, a load's do not."
)


def broken_bar(seen: Observation, reference: Reference) -> Check:
    best, *others = [_at(speed, seen, reference) for speed in seen.speeds] or [
        _without_speed(seen, reference)
    ]
    if best.outcome == "fault":
        return best
    for check in (best, *others):
        if check.outcome == "watch":
            return check
    for speed, other in zip(seen.speeds[1:], others, strict=True):
        if other.outcome == "fault":
            why = f"{other.why} That is if the slip is {speed.slip:.1%}, which is not ruled out."
            changes = {"outcome": "watch", "severity": None, "why": why, "action": _CHANGE_THE_LOAD}
            return other.model_copy(update=changes)
    if odd := _unexplained(seen, reference):
        return odd
    return next((check for check in (best, *others) if check.outcome == "not-checked"), best)


def _check(reference: Reference, allowance_db: float = 0.0) -> "partial[Check]":
    limit_db = reference.limits.sideband_db[0] - allowance_db
    return partial(Check, code="broken-bar", limit=limit_db, unit="dB")


def _without_speed(seen: Observation, reference: Reference) -> Check:
    """A motor that is plainly loaded passes if no slip that it could have would show a line."""
    check = _check(reference, MOST_ALLOWANCE_DB)
    band, limit_db = seen.modulation.band, reference.limits.sideband_db[0] - MOST_ALLOWANCE_DB
    least_hz = 2 * LOADED_SLIP_SHARE * seen.motor.rated_slip * seen.motor.rated_hz
    reach_hz = 2 * most_slip(seen.supply_hz, seen.motor) * seen.supply_hz
    top = band.peak(-(reach_hz + least_hz) / 2, (reach_hz - least_hz) / 2)
    is_shown = _is_loaded(seen) and least_hz >= seen.tracked.nearest_hz
    if is_shown and top.level_db < limit_db:
        why = f"It is loaded, and no sideband at any slip is over {top.level_db:.0f} dB."
        return check(outcome="pass", value=top.level_db, why=why)
    why = "The speed could not be found. Type it in, or record for longer under load."
    return _check(reference)(outcome="not-checked", why=why)


def _current_share(seen: Observation) -> float | None:
    """Of the nameplate's."""
    rated = seen.motor.rated_amps
    return seen.readings.rms / rated if rated and seen.signal.unit == "A" else None


def _is_loaded(seen: Observation) -> bool:
    if seen.terminals:
        return seen.terminals.power_factor >= LOADED_POWER_FACTOR
    return (_current_share(seen) or 0) >= LOADED_CURRENT


class _OtherCause(NamedTuple):
    why: str
    """The end of a sentence."""
    action: str


def _other_cause(speed: Speed, seen: Observation, line: Peak) -> _OtherCause | None:
    """What else may have put that line there."""
    if seen.is_the_supplys(line):
        return _OtherCause(", but the voltage has it too.", _STEADY_THE_SUPPLY)
    if speed.is_doubtful:
        return _OtherCause(f", if the motor has {2 * speed.pole_pairs} poles.", _GIVE_THE_POLES)
    if _may_be_the_loads(seen, speed, line):
        return _OtherCause(", but a belt or the load has a line there too.", _CHANGE_THE_LOAD)
    return None


def _too_short(speed: Speed) -> str:
    needed_s = seconds_to_show(2 * speed.slip_hz)
    if math.isinf(needed_s):
        return _TOO_LIGHT
    return f"The record is too short. At this slip it takes {math.ceil(needed_s)} s."


def _at(speed: Speed, seen: Observation, reference: Reference) -> Check:
    """The check, were this the true speed."""
    limits, allowance_db = reference.limits, _allowance_db(speed, seen)
    check = _check(reference, allowance_db)
    is_light = speed.slip_hz < LIGHT_LOAD_SLIP * min(seen.supply_hz, MAINS_HZ)
    if not seen.resolves_rotor(speed):
        return check(outcome="not-checked", why=_TOO_LIGHT if is_light else _too_short(speed))
    line = seen.sideband(speed)
    is_fixed = seen.tracked.swing * seen.supply_hz < MOST_SPELL_SWING_HZ
    spell = spell_of(seen.signal, seen.supply_hz, line.offset_hz) if is_fixed else None
    value_db = spell.level_db if spell else line.level_db
    check = partial(check, value=value_db)
    why = f"Rotor sideband {value_db:.0f} dB at {seen.supply_hz + line.offset_hz:.1f} Hz"
    if allowance_db >= 1:
        why += f", against a limit lowered by {allowance_db:.0f} dB for light load"
    severity = severity_of(value_db + allowance_db, limits.sideband_db)
    if severity and (spell or _is_line(seen, line)):
        if other := _other_cause(speed, seen, line):
            return check(outcome="watch", why=why + other.why, action=other.action)
        return check(
            outcome="fault",
            why=f"{why}, and it fits the slip.",
            severity=severity,
            action=_ACTIONS[severity],
            span_s=(spell.start_s, spell.end_s) if spell else None,
        )
    if is_light:
        return check(outcome="not-checked", why=_TOO_LIGHT)
    band = seen.modulation.band
    noise_db = level_db(band.floor[band.place(line.offset_hz)])
    if severity or noise_db + NOISE_MARGIN_DB + allowance_db > limits.sideband_db[0]:
        return check(
            outcome="not-checked", why="Noise or another line would hide it. Record for longer."
        )
    if not (speed.is_seen or speed.is_measured) and (doubt := _doubt_about_typed(speed, seen)):
        return check(outcome="not-checked", why=doubt)
    if _may_be_idle(speed, seen):
        why = "The speed cannot be told from no load. Record for longer, or at more load."
        return check(outcome="not-checked", why=why)
    upper = seen.sideband(speed, +1)
    if upper.level_db + allowance_db >= limits.sideband_db[1] and _is_line(seen, upper):
        why += f", but the upper one is {upper.level_db:.0f} dB."
        return check(outcome="watch", why=why, action=_CHANGE_THE_LOAD)
    is_moderate = value_db + allowance_db >= limits.sideband_note_db and _is_line(seen, line)
    remark, action = (": moderate, so trend it.", _TREND_IT) if is_moderate else (".", "")
    return check(outcome="pass", why=why + remark, action=action)


def _may_be_idle(speed: Speed, seen: Observation) -> bool:
    """Whether the current belies the slip, or a broken rotor's lines may blend with the shaft's."""
    share, rated_hz = _current_share(seen), seen.motor.rated_slip * seen.motor.rated_hz
    if share and share < IDLE_CURRENT and not speed.is_typed and 0 < rated_hz < speed.slip_hz:
        return True
    is_faint = not speed.is_typed and speed.support_db < CAGE_ALONE_DB
    return is_faint and speed.slip_hz < speed.pole_pairs * seen.tracked.lobe_hz


def _doubt_about_typed(speed: Speed, seen: Observation) -> str:
    """A typed speed that the signal does not confirm leaves a lighter load open."""
    if abs((speed.rpm or 0) - seen.motor.rated_rpm) < 1:
        return (
            "The typed speed is the nameplate's, so the load is not known. Type the measured one."
        )
    needed_s = seconds_to_show(2 * LIGHT_LOAD_SLIP * max(seen.supply_hz, MAINS_HZ))
    if seen.signal.seconds < needed_s:
        return f"The current does not confirm the typed speed. Record for {math.ceil(needed_s)} s."
    return ""


def _allowance_db(speed: Speed, seen: Observation) -> float:
    """By slip frequency, which follows the torque whatever the supply frequency is."""
    motor = seen.motor
    rated_hz = motor.rated_slip * motor.rated_hz or USUAL_RATED_SLIP * max(seen.supply_hz, MAINS_HZ)
    return min(max(10 * math.log10(rated_hz / speed.slip_hz), 0.0), MOST_ALLOWANCE_DB)


def _is_line(seen: Observation, line: Peak) -> bool:
    """Whether it stands out of the noise and is more than the skirt of a stronger one beside it."""
    top = seen.modulation.band.peak(line.offset_hz, seen.tracked.lobe_hz / 2)
    is_own = abs(top.offset_hz - line.offset_hz) < seen.tracked.lobe_hz / 8
    return is_own and line.prominence_db >= CLEAR_DB


def _may_be_the_loads(seen: Observation, speed: Speed, line: Peak) -> bool:
    family = seen.modulation.load_family_at(line.offset_hz, 2 * speed.error_hz)
    # A typed speed may be the nameplate's, and hit any line of a crowd.
    if not (speed.is_seen or speed.is_measured):
        return family is not None or len(seen.modulation.pairs) > CALM_PAIRS + 1
    if family is None:
        return False
    if speed.rotation_hz:  # The shaft's lines, and their own sidebands, may fall in with it.
        shafts_hz = speed.rotation_hz + 2 * speed.slip_hz * np.arange(-1, 2)
        family = family.without(shafts_hz, seen.tracked.lobe_hz / 2)
    return round(abs(line.offset_hz) / family.base_hz) > 1 or not family.dies_away


def _unexplained(seen: Observation, reference: Reference) -> Check | None:
    """A line that would be a broken bar at some slip, and has no other known cause."""
    tracked, limit_db = seen.tracked, reference.limits.sideband_db[0]
    reach_hz = 2 * most_slip(seen.supply_hz, seen.motor) * seen.supply_hz
    lines = seen.modulation.band.peaks(-reach_hz, -tracked.nearest_hz, CLEAR_DB)
    speed = seen.speed
    is_settled = speed is not None and (speed.is_seen or speed.is_measured)
    is_doubtful = speed is not None and speed.is_doubtful
    for line in sorted(lines, key=lambda line: -line.level_db):
        if line.level_db < limit_db:
            break
        # Without the true slip, a rotor's own family could pass for a load's.
        family = seen.modulation.load_family_at(line.offset_hz)
        is_loads = family is not None and not family.dies_away
        if is_loads or (is_settled and not is_doubtful and is_explained(seen, -line.offset_hz)):
            continue
        is_usual = reference.is_usual_here(seen.modulation.pair_at(-line.offset_hz))
        if is_usual or seen.is_the_supplys(line):
            continue
        watch = partial(_check(reference), outcome="watch", value=line.level_db)
        found = f"Sidebands of {line.level_db:.0f} dB at ±{-line.offset_hz:.1f} Hz"
        if is_doubtful:
            why = f"{found} may be a broken bar's, a belt's, or the shaft's of a slow motor."
            return watch(why=why, action=_GIVE_THE_POLES)
        fit = "do not fit the slip" if speed else "could not be checked against the slip"
        causes = "A broken bar, an oscillating load or a hunting drive makes such lines."
        return watch(why=f"{found} {fit}. {causes}", action=_CHANGE_THE_LOAD)
    return None

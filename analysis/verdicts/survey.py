"""The physical checks over a whole measurement, and what they left unjudged."""

from dataclasses import dataclass, replace
from functools import partial

from acquisition.quality.check import SignalCheck
from acquisition.quality.inrush import Inrush
from acquisition.quality.segments import Segment
from acquisition.signals.measurement import Measurement
from acquisition.signals.spooling import release
from acquisition.system.errors import BenchError
from acquisition.workspace.kinds import OF_THE_SUPPLY
from acquisition.workspace.records import Motor, Occasion
from analysis.acceptance.baselines import Baseline, HealthyTakes
from analysis.physics.checks import Check, gravest_of_each
from analysis.physics.examination import examine, none_checked
from analysis.physics.limits import Limits
from analysis.physics.observation import Observation
from analysis.physics.readings import Readings
from analysis.physics.rules.reference import Reference
from analysis.physics.rules.start import failed_start, rotor_in_start, with_start
from analysis.physics.rules.stator import unbalance_check
from analysis.physics.slip import Speed, typed_speed
from analysis.physics.starts import SeenStart, Start
from analysis.verdicts.verdict import Finding

LONGEST_STEP_S = 1.5
"""A change of load or speed that is over within this is only the step between two judged parts.
Our choice: as long as a take waits for such a change to die away."""
SAME_FAULT_S = 1.0
"""A fault that is back within this has carried on over a step. Our choice: it only joins rows."""


@dataclass(frozen=True)
class Examined:
    """What is kept of an `Observation`, whose samples and spectra would add up."""

    readings: Readings
    speed: Speed | None
    typed: Speed | None
    measured: Speed | None
    speed_problem: str
    has_voltages: bool
    is_sharp: bool
    checks: list[Check]
    """With times in the whole measurement."""
    baseline: Baseline | None


class Survey:
    def __init__(
        self,
        signal: Measurement,
        check: SignalCheck,
        occasion: Occasion,
        motor: Motor,
        limits: Limits,
        healthy: HealthyTakes,
    ) -> None:
        self._signal, self._load, self._motor = signal, occasion.load, motor
        self._limits, self._healthy = limits, healthy
        typed = _typed_for(check.steady, occasion.rpm, motor)
        self.examined: dict[Segment, Examined] = {}
        """By stretch, in order of time."""
        self.parts: list[Segment] = []
        """The segments that those stretches are of."""
        self.unjudged: list[Segment] = []
        others = []
        for segment in (one for one in check.segments if one.kind in ("steady", "ramp")):
            if not self._add_segment(segment, typed.get(segment)):
                others.append(segment)
        self._least_unbalance = min(
            (part.readings.unbalance or 0 for part in self.examined.values()), default=None
        )
        self.starts: list[Start] = []
        self._in_starts: list[Check] = []
        self._add_starts(check.starts)
        self._rotor_in_starts = gravest_of_each(
            one for one in self._in_starts if one.code == "broken-bar"
        )
        self._every = [
            self._in_view_of_starts(one) for part in self.examined.values() for one in part.checks
        ]
        self._every += self._in_starts
        self._every += [one for segment in others if (one := self._passing_unbalance(segment))]

    def gravest_stretch(self, segment: Segment) -> Segment:
        """That of its examined stretches which shows the most. The first wins a tie."""

        def raised(stretch: Segment) -> list[tuple[int, int]]:
            checks = self.examined[stretch].checks
            gravities = (one.gravity for one in checks if one.outcome in ("watch", "fault"))
            return sorted(gravities, reverse=True)

        stretches = segment.stretches(self._signal.rate_hz)
        return max((one for one in stretches if one in self.examined), key=raised)

    def checks(self, main: Segment | None) -> list[Check]:
        """The gravest of each code. Where they are alike, that of the `main` stretch."""
        if main is None:
            open_checks = none_checked("It needs steady running.")
            return gravest_of_each([*self._in_starts, *open_checks, *self._every])
        first = map(self._in_view_of_starts, self.examined[main].checks)
        return gravest_of_each([*first, *self._every])

    def findings(self) -> list[Finding]:
        """The motor's first, then by gravity. A fault that carries on over a step stays one."""
        findings: list[Finding] = []
        faults = [finding_of(check) for check in self._every if check.severity and check.span_s]
        for fault in sorted(faults, key=lambda one: one.start_s):
            findings = _with(findings, fault)
        return sorted(findings, key=lambda one: (one.code in OF_THE_SUPPLY, -one.rank))

    def _add_segment(self, segment: Segment, rpm: float | None) -> bool:
        """Whether all of it could be judged."""
        stretches = segment.stretches(self._signal.rate_hz)
        left: list[Segment] = []
        for stretch in stretches:
            is_steady = stretch.kind == "steady"
            part = self._examine(stretch, rpm) if is_steady or stretch.is_slow_ramp else None
            if part and (is_steady or part.is_sharp):
                self.examined[stretch] = part
            elif left and left[-1].end_s == stretch.start_s:
                left[-1] = replace(left[-1], end_s=stretch.end_s)
            else:
                left.append(stretch)
        if any(stretch in self.examined for stretch in stretches):
            self.parts.append(segment)
        self.unjudged += [one for one in left if one.seconds > LONGEST_STEP_S]
        return not left

    def _examine(self, segment: Segment, rpm: float | None) -> Examined:
        seen = Observation.of(self._signal, segment, self._motor, rpm)
        baseline = self._healthy.baseline(self._load, seen.readings)
        reference = Reference(
            self._limits,
            baseline.readings if baseline else None,
            self._healthy.sequences(seen.readings),
            partial(self._healthy.have, seen.readings),
        )
        checks = [_timed(one, segment) for one in examine(seen, reference)]
        release(self._signal.samples)
        return Examined(
            readings=seen.readings,
            speed=seen.speed,
            typed=seen.typed,
            measured=seen.measured,
            speed_problem=seen.speed_problem,
            has_voltages=seen.terminals is not None,
            is_sharp=seen.is_sharp,
            checks=checks,
            baseline=baseline,
        )

    def _add_starts(self, inrushes: list[Inrush]) -> None:
        """Voltages count only where steady running has shown that their leads are right."""
        parts = self.examined.values()
        has_voltages = any(part.has_voltages for part in parts)
        pole_pairs = next((part.speed.pole_pairs for part in parts if part.speed), 0)
        for inrush in inrushes:
            seen = SeenStart(
                self._signal, inrush, self._motor, pole_pairs, uses_voltages=has_voltages
            )
            self._in_starts += self._start_checks(seen)
            self.starts.append(seen.start)
            release(self._signal.samples)

    def _start_checks(self, start: SeenStart) -> list[Check]:
        span = Segment("start", start.inrush.on_s, start.inrush.end_s)
        return [
            _timed(one, span) for one in (rotor_in_start(start, self._limits), failed_start(start))
        ]

    def _in_view_of_starts(self, check: Check) -> Check:
        rotors = self._rotor_in_starts
        return with_start(check, rotors[0]) if rotors and check.code == "broken-bar" else check

    def _passing_unbalance(self, segment: Segment) -> Check | None:
        """A short that comes and goes can be over before the current settles."""
        check = unbalance_check(segment.unbalance, None, self._limits, self._least_unbalance)
        if segment.unbalance is None or check.outcome == "pass":
            return None
        why = (
            f"Negative sequence {segment.unbalance:.1%} while the current changed, from "
            f"{segment.start_s:.1f} to {segment.end_s:.1f} s. A short may come and go."
        )
        changes = {"outcome": "watch", "severity": None, "why": why}
        return _timed(check.model_copy(update=changes), segment)


def _typed_for(
    segments: list[Segment], rpm: float | None, motor: Motor
) -> dict[Segment, float | None]:
    """A typed speed holds for the segments whose supply it fits, and must fit one."""
    typed: dict[Segment, float | None] = dict.fromkeys(segments)
    if not rpm:
        return typed
    refusals = []
    for segment in segments:
        try:
            typed_speed(rpm, segment.supply_hz or 0, motor)
            typed[segment] = rpm
        except BenchError as refusal:
            refusals.append(refusal)
    if refusals and len(refusals) == len(segments):
        raise refusals[0]
    return typed


def _timed(check: Check, segment: Segment) -> Check:
    start_s, end_s = check.span_s or (0.0, segment.seconds)
    span_s = (round(segment.start_s + start_s, 2), round(segment.start_s + end_s, 2))
    return check.model_copy(update={"span_s": span_s})


def finding_of(check: Check) -> Finding:
    start_s, end_s = check.span_s or (0, 0)
    values = check.model_dump(include={"code", "severity", "phase", "action"})
    return Finding(**values, start_s=start_s, end_s=end_s, evidence=check.why)


def _with(findings: list[Finding], new: Finding) -> list[Finding]:
    """`new` begins no earlier than any of `findings`."""
    for place, earlier in enumerate(findings):
        if earlier.title == new.title and new.start_s - earlier.end_s < SAME_FAULT_S:
            graver = new if new.rank > earlier.rank else earlier
            span = {"start_s": earlier.start_s, "end_s": max(earlier.end_s, new.end_s)}
            joined = graver.model_copy(update=span)
            return [*findings[:place], joined, *findings[place + 1 :]]
    return [*findings, new]

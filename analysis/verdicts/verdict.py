"""The answer to a diagnosis. It holds all that its report says, so that never changes."""

from typing import Literal

from pydantic import BaseModel

from acquisition.signals.provenance import Provenance
from acquisition.workspace.kinds import Code, Kind
from acquisition.workspace.records import Motor
from analysis.physics.checks import SEVERITIES, Check, Severity, title_of
from analysis.physics.limits import Limits
from analysis.physics.readings import Readings
from analysis.physics.starts import Start

Outcome = Literal["pass", "inconclusive", "watch", "fault"]
Status = Literal["diagnosed", "unfamiliar", "cannot-assess"]
Tone = Literal["good", "none", "warn", "bad"]

TONES: dict[Outcome, Tone] = {
    "pass": "good",
    "inconclusive": "none",
    "watch": "warn",
    "fault": "bad",
}
SAME_START_S = 0.02
"""Times of switching on within this are one start's: a check's times are rounded to 0.01 s."""


class Finding(BaseModel):
    """A check whose outcome is `fault`, for one unbroken time."""

    code: Code
    severity: Severity
    phase: str | None = None
    start_s: float
    end_s: float
    evidence: str
    action: str

    @property
    def rank(self) -> int:
        return SEVERITIES.index(self.severity)

    @property
    def title(self) -> str:
        return title_of(self.code, self.phase)


class Verdict(BaseModel):
    file: str | None = None
    outcome: Outcome = "inconclusive"
    headline: str = ""
    """The gravest thing known, with its scope."""
    certainty: str = ""
    """The line under the headline."""
    status: Status
    basis: Literal["model", "physics"]
    label: str | None = None
    kind: Kind | None = None
    """The label's, at the time; None if it was open."""
    phase_map: dict[str, str] = {}
    """From a phase as the label means it to the channel that it is here, where they differ."""
    confidence: float | None = None
    checks: list[Check] = []
    findings: list[Finding] = []
    """The gravest first."""
    problems: list[str] = []
    """The signal check's codes for what ruled out an assessment."""
    reasons: list[str] = []
    action: str = ""
    notes: list[str] = []
    blind_spots: list[str] = []
    """The faults that physics could not have seen in this recording."""
    unjudged_s: list[tuple[float, float]] = []
    """Parts in which current flowed and nothing could be checked. They rule out `pass`."""
    disagreement: bool = False
    """Physics contradicts the model."""
    span_s: tuple[float, float] | None = None
    """The segment that label and readings are for."""
    speed: str = ""
    rpm: float | None = None
    """As typed, if it was."""
    readings: Readings | None = None
    starts: list[Start] = []
    current_unit: str = "A"
    """Of the currents in `readings` and `starts`: the sensors' own if no ratio was given."""
    baseline: Readings | None = None
    baseline_takes: list[str] = []
    limits: Limits | None = None
    nameplate: Motor | None = None
    origin: str = "file"
    model: str | None = None
    model_summary: str = ""
    """Its method and held-out score at the time."""
    is_practice_model: bool = False
    """It knows only simulated motors and this may be a real one, so its label decides nothing."""

    @property
    def tone(self) -> Tone:
        return TONES[self.outcome]

    @property
    def provenance(self) -> Provenance:
        return Provenance.of_origin(self.origin)

    def check(self, code: Code) -> Check | None:
        return next((check for check in self.checks if check.code == code), None)

    def start_behind(self, check: Check) -> Start | None:
        """The start that decided this check, if one did."""
        if check.span_s is None or check.outcome == "not-checked":
            return None
        from_s = check.span_s[0]
        return next((one for one in self.starts if abs(one.on_s - from_s) < SAME_START_S), None)

    @property
    def main_start(self) -> Start | None:
        """The one that is charted and trended: that behind the gravest check, or the first."""
        for check in sorted(self.checks, key=lambda check: check.gravity, reverse=True):
            if start := self.start_behind(check):
                return start
        return self.starts[0] if self.starts else None

    @property
    def was_judged(self) -> bool:
        """Whether it rests on steady running or on a start."""
        return self.span_s is not None or bool(self.starts)

    def sections(self) -> dict[str, list[str]]:
        """The prose that follows the table of checks, under its headings."""
        in_table = {check.why for check in self.checks}
        found = [
            f"{one.title}, {one.severity}, from {one.start_s:.1f} to {one.end_s:.1f} s"
            + ("" if one.evidence in (*in_table, *self.reasons) else f": {one.evidence}")
            for one in self.findings
        ]
        parts = {
            "Next action": [self.action] if self.action else [],
            "Why": [reason for reason in self.reasons if reason not in in_table],
            "Physical findings": found,
            "Notes": self.notes,
            "Not ruled out by this test": [] if self.checks else self.blind_spots,
        }
        return {heading: lines for heading, lines in parts.items() if lines}

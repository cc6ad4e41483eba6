"""A physical finding, and the limits that grade it."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from acquisition.workspace.folder import Workspace

Code = Literal["stator-short", "broken-bar", "eccentricity", "bearing"]
Severity = Literal["minor", "serious", "severe"]


class Limits(BaseModel):
    """Customary limits. Vendors differ by some dB, so each workspace may set its own."""

    unbalance_note: float = 0.05
    unbalance: tuple[float, float, float] = (0.08, 0.13, 0.2)
    """Negative over positive sequence from which a short is minor, serious and severe."""
    sideband_note_db: float = -54.0
    sideband_db: tuple[float, float, float] = (-48.0, -42.0, -36.0)
    rotation_rise_db: tuple[float, float, float] = (10.0, 16.0, 22.0)
    """Above the motor's own healthy baseline."""

    @classmethod
    def of(cls, workspace: Workspace) -> "Limits":
        try:
            return cls.model_validate_json(workspace.setting("limits"))
        except ValidationError:
            return cls()

    def save(self, workspace: Workspace) -> None:
        workspace.set_setting("limits", self.model_dump_json())


class Finding(BaseModel):
    code: Code
    severity: Severity
    phase: str | None = None
    start_s: float
    end_s: float
    evidence: str
    action: str

    @property
    def rank(self) -> int:
        return _SEVERITIES.index(self.severity)

    @property
    def title(self) -> str:
        return _TITLES[self.code] + (f" in phase {self.phase}" if self.phase else "")


_TITLES = {
    "stator-short": "Stator short",
    "broken-bar": "Broken rotor bar",
    "eccentricity": "Misalignment or eccentricity",
    "bearing": "Bearing damage",
}
_SEVERITIES: tuple[Severity, ...] = ("minor", "serious", "severe")


def severity_of(value: float, limits: tuple[float, float, float]) -> Severity | None:
    reached = [name for name, limit in zip(_SEVERITIES, limits, strict=True) if value >= limit]
    return reached[-1] if reached else None

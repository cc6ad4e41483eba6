"""The answer to a diagnosis."""

from typing import Literal

from pydantic import BaseModel

from analysis.learning.scores import Status


class Verdict(BaseModel):
    file: str | None = None
    status: Status
    basis: Literal["model", "physics"]
    label: str | None = None
    confidence: float | None = None
    reasons: list[str] = []
    notes: list[str] = []
    model: str | None = None

    @property
    def headline(self) -> str:
        return self.label or "Cannot assess"

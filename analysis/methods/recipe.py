"""The methods by name, and everything that fixes how one is applied."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from acquisition.errors import BenchError
from acquisition.signal import DEFAULT_RATE_HZ
from acquisition.workspace.records import Recording

Family = Literal["envelope"]

METHODS = {
    "auto": "Auto",
    "envelope-svc": "Envelope, support vectors",
}


class Options(BaseModel):
    """What the user chooses."""

    model_config = ConfigDict(frozen=True)

    method: str = "auto"
    seed: int = 0


class Recipe(Options):
    """The user's options, with the rate and phases that the dataset allows."""

    rate_hz: float = DEFAULT_RATE_HZ
    phases: int = 3

    @property
    def family(self) -> Family:
        """Methods of one family share their features."""
        return "envelope"

    @property
    def feature_key(self) -> str:
        return f"{self.family} {self.rate_hz:g} {self.phases}"


def recipe_for(options: Options, recordings: Sequence[Recording]) -> Recipe:
    method = options.method.lower()
    if method not in METHODS:
        raise BenchError(f"There is no method '{method}'. Choose one of: {', '.join(METHODS)}.")
    return Recipe(
        **options.model_copy(update={"method": method}).model_dump(),
        rate_hz=min(DEFAULT_RATE_HZ, *(recording.rate_hz for recording in recordings)),
        phases=min(recording.phases for recording in recordings),
    )

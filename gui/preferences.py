"""What the window remembers on this PC between starts."""

from pathlib import Path
from typing import Literal

from platformdirs import user_config_path
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from acquisition.sources.daq import DaqSettings
from acquisition.sources.simulation import Simulation
from acquisition.system.disk import disk_errors, write_whole
from acquisition.workspace.records import new_id

Theme = Literal["system", "light", "dark"]


class Preferences(BaseModel):
    workspace: str = ""
    geometry: str = ""
    page: int = 0
    theme: Theme = "system"
    source: str = ""
    """The key of a source's form; empty for the first."""
    connected: bool = False
    daq: DaqSettings | None = Field(default=None, validation_alias=AliasChoices("daq", "ni"))
    """The last wiring. Older settings have it under the name of their one make."""
    profiles: dict[str, DaqSettings] = {}
    simulation: Simulation = Simulation()
    replay_file: str = ""
    replay_rate_hz: float = 0.0
    replay_channels: str = ""
    replay_part: str = ""
    replay_scale: float = 1.0
    file_rate_hz: float = 0.0
    """The last sample rate that was typed for files; 0 for none."""
    take_s: float = 30.0
    operator: str = ""
    motor_load: str = ""
    motor_load_in: str = ""
    """The workspace whose motor has that load."""
    motors: dict[str, str] = {}
    """The motor on the bench, for each workspace."""

    notice: str = Field(default="", exclude=True)
    passing: bool = Field(default=False, exclude=True)
    """The demo's settings must not replace those of the real bench."""

    @classmethod
    def load(cls) -> "Preferences":
        path = _path()
        try:
            return cls.model_validate_json(path.read_bytes())
        except OSError:
            return cls()
        except ValidationError:
            kept = path.with_name(f"settings-damaged-{new_id()}.json")
            with disk_errors("set the damaged settings aside"):
                path.rename(kept)
            return cls(notice=f"The saved settings were damaged, so defaults are in use ({kept}).")

    def save(self) -> None:
        if not self.passing:
            with disk_errors("save the settings"):
                _path().parent.mkdir(parents=True, exist_ok=True)
            write_whole(_path(), self.model_dump_json(indent=1).encode())


def _path() -> Path:
    return user_config_path("MotorBench", appauthor=False) / "settings.json"

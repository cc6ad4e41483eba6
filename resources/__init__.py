"""Icons, theme, templates and catalogues that ship with MotorBench."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def text(name: str) -> str:
    """The content of a shipped text file."""
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


@cache
def catalogue(name: str) -> dict[str, Any]:
    """A shipped TOML catalogue, by file name without its ending."""
    return tomllib.loads(text(f"{name}.toml"))

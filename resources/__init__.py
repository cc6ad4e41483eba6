"""Icons, theme, templates and catalogues that ship with MotorBench."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any


def text(name: str) -> str:
    """The content of a shipped text file."""
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


@cache
def catalogue(name: str) -> dict[str, Any]:
    """A shipped TOML catalogue, by file name without its ending."""
    return tomllib.loads(text(f"{name}.toml"))


def icon_svg(name: str) -> str:
    """A line icon, in a blue that reads on light and on dark."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path fill="none" '
        f'stroke="{catalogue("theme")["series"][0]}" stroke-width="1.9" stroke-linecap="round" '
        f'stroke-linejoin="round" d="{catalogue("icons")[name]}"/></svg>'
    )


def manual() -> Path:
    """The folder of the manual: inside an installed package, or docs/ in a checkout."""
    here = Path(__file__).parent
    return here / "docs" if (here / "docs").is_dir() else here.parent / "docs"

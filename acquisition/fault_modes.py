"""The fault modes on offer: those that ship, and the user's own."""

import re
from collections.abc import Iterable

import resources


def fault_modes(own: Iterable[str]) -> list[str]:
    """Shipped modes first. A mode keeps the spelling that the dataset gives it."""
    shipped = resources.catalogue("fault_modes")
    return list({name.casefold(): name for name in (*shipped, *own)}.values())


def description(label: str) -> str:
    return str(resources.catalogue("fault_modes").get(label.casefold(), {}).get("description", ""))


def instruction(label: str, load: str = "") -> str:
    fit = resources.catalogue("fault_modes").get(label.casefold(), {}).get("fit")
    steps = [fit or f"Set the motor up for '{label}'", *([f"set {load} load"] if load else [])]
    return ", ".join([*steps, "start the motor and press Record."])


def kind_of(label: str) -> str | None:
    """`healthy`, or the finding code that a label's words name, or None for any other label."""
    words = re.sub(r"[\W_]+", " ", label.casefold()).strip()
    for mode in resources.catalogue("fault_modes").values():
        if re.search(mode["words"], words):
            return str(mode["code"])
    return None

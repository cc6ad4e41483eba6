"""Giving a model the phases that it was trained on, in the rotation that they had."""

from dataclasses import replace

from acquisition.quality.check import SignalCheck
from acquisition.signals.channels import PHASES
from acquisition.signals.measurement import Currents
from acquisition.signals.supply import all_three, is_reversed_rotation, phasors
from acquisition.system.errors import BenchError
from analysis.methods.recipe import Recipe

EXCHANGED = {"B": "C", "C": "B"}
"""Turns either rotation into the other."""
_ROTATION_CYCLES = 20
"""Our choice: enough for a clean phasor, and too few for the supply to wander."""

WITHOUT_MODEL = "or diagnose by physics alone with --no-model."


def rotation_of(signal: Currents, check: SignalCheck) -> str | None:
    """A-B-C or A-C-B. Two phases tell it too, provided that neither sensor is reversed."""
    steady = check.longest
    if len(signal.phases) != 2 or steady is None or not steady.supply_hz:
        return check.rotation
    end_s = min(steady.end_s, steady.start_s + _ROTATION_CYCLES / steady.supply_hz)
    three = all_three(signal.between(steady.start_s, end_s).samples, signal.phases)
    if is_reversed_rotation(phasors(three, signal.rate_hz, steady.supply_hz)):
        return "A-C-B"
    return "A-B-C"


def phase_map(recipe: Recipe, rotation: str | None) -> dict[str, str]:
    """From a phase of the training bench to the channel that plays its part in such a signal.

    It holds only those that differ.
    """
    if rotation and recipe.rotation and rotation != recipe.rotation:
        return dict(EXCHANGED)
    return {}


def phase_rows(signal: Currents, recipe: Recipe) -> list[int]:
    """The signal's rows that hold the recipe's phases. Raises `BenchError` if it lacks one."""
    if len(signal.phases) < recipe.phases:
        raise BenchError(
            f"The model needs {recipe.phases} phases and this signal has {len(signal.phases)}. "
            f"Measure all the phases, train on recordings with as few, {WITHOUT_MODEL}"
        )
    letters = recipe.phase_letters or signal.phases[: recipe.phases]
    if missing := [phase for phase in letters if phase not in signal.phases]:
        raise BenchError(
            f"The model needs phase {' and '.join(missing)}, and this signal has only "
            f"{' and '.join(signal.phases)}. Measure the phases that it was trained on, "
            f"{WITHOUT_MODEL}"
        )
    return [signal.phases.index(phase) for phase in letters]


def as_in_training(signal: Currents, recipe: Recipe, rotation: str | None) -> Currents:
    """The recipe's phases in the recipe's rotation. `rotation` is the signal's own."""
    rows = phase_rows(signal, recipe)
    chosen = signal if rows == list(range(len(signal.phases))) else signal.rows(rows)
    if channels := phase_map(recipe, rotation):
        sources = [PHASES.index(channels.get(phase, phase)) for phase in chosen.phases]
        return replace(chosen, samples=all_three(signal.samples, signal.phases)[sources])
    return chosen

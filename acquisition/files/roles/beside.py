"""The voltages and the speed that their names or units give away."""

from acquisition.files.roles import names
from acquisition.files.roles.phases import named_lines
from acquisition.files.roles.siblings import are_numbered, have_phases, in_phase_order
from acquisition.files.roles.sorting import Sorted
from acquisition.files.roles.units import bare_name, base_unit, rpm_per_unit
from acquisition.files.sheet import Column
from acquisition.signals.channels import LINES, PHASES


def evident_speed(columns: Sorted, *, is_scaled: bool) -> Column | None:
    """The only one in a speed's unit. Once its scale is given, the name alone will do."""
    possible = [c for c in columns.measured if not names.NOT_THE_SHAFTS.search(c.name)]
    speeds = [column for column in possible if rpm_per_unit(column)]
    if is_scaled and not speeds:
        speeds = [column for column in possible if names.SPEED.search(column.name)]
    return speeds[0] if len(speeds) == 1 else None


def voltages_beside(
    currents: list[Column], columns: Sorted, *, are_lines: bool
) -> dict[str, Column]:
    """Three voltages to neutral, or two or three between lines, such as AB or CB; or none.

    With `are_lines`, those whose names do not tell are between lines.
    """
    left = [column for column in columns.signals if column not in currents]
    voltages = [c for c in left if c in columns.voltages and (not c.unit or base_unit(c) == "V")]
    if not voltages and all(map(_is_in_amperes, currents)):
        voltages = [column for column in left if _is_in_bare_volts(column)]
    between = [column for column in voltages if named_lines(bare_name(column))]
    to_neutral = [column for column in voltages if column not in between]
    marked = [column for column in to_neutral if have_phases([column])]
    by_lines = {named_lines(bare_name(column)): column for column in between}
    pairs = {frozenset(lines) for lines in by_lines}
    are_lines_named = len(between) == len(pairs) > 1
    if are_lines and are_lines_named:
        return by_lines
    phases, counts = (LINES, (2, 3)) if are_lines else (PHASES, (3,))
    for some in (marked, to_neutral):
        if len(some) in counts and (have_phases(some) or are_numbered(some)):
            return dict(zip(phases, in_phase_order(some), strict=False))
    return by_lines if are_lines_named else {}


def _is_in_amperes(column: Column) -> bool:
    return base_unit(column) == "A" or (not column.unit and bool(names.CURRENT.search(column.name)))


def _is_in_bare_volts(column: Column) -> bool:
    is_named = names.CURRENT.search(column.name) or names.FOREIGN.search(column.name)
    return base_unit(column) == "V" and not is_named

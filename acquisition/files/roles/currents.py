"""Which columns are the phase currents.

1. The values say which columns are waves, and which of those are one system.
2. Names and units say which system is the current.
3. A column that is no wave is a phase only as the sibling of one, so that a dead phase is
   reported and not passed over.
4. What was chosen may be another machine's, so it stands only where nothing rivals it.

A step that is left in doubt gives no columns, and the user is asked.
"""

from itertools import combinations, permutations
from typing import NamedTuple

from acquisition.files.roles import names
from acquisition.files.roles.siblings import (
    are_siblings,
    have_phases,
    in_phase_order,
    share_a_stem,
    siblings_of,
)
from acquisition.files.roles.sorting import Sorted
from acquisition.files.roles.systems import (
    are_balanced,
    are_in_step,
    are_phases,
    are_sized_alike,
    may_be_miswired,
)
from acquisition.files.roles.units import HIGHEST_PROBE_V, UNITS, bare_name, base_unit, to_base_unit
from acquisition.files.roles.waves import Waves, waves_among
from acquisition.files.sheet import Column
from acquisition.signals.channels import PHASES

_FLAG_STATES = 2
_CONVERTERS_STEP = 0.01
"""Of a wave's RMS. Our choice: a dead channel may flicker by so much between two values."""
_REACH = 2.0
"""Times a wave's RMS: a little beyond its peak."""


class Choice(NamedTuple):
    columns: list[Column]
    """If it is sure, the currents in phase order. Otherwise all that could be."""
    is_sure: bool


def choose_currents(columns: Sorted) -> Choice:
    possible = [c for c in columns.others if says_current(c) or not _says_foreign(c)]
    groups = _without_ripple(waves_among(possible))
    choice = _by_waves(possible, groups, columns) if groups else _by_names_alone(possible, columns)
    if not choice.is_sure:
        return choice
    return Choice(in_phase_order([c for c in columns.signals if c in choice.columns]), True)


def says_current(column: Column) -> bool:
    return base_unit(column) == "A" or bool(names.CURRENT.search(column.name))


def _says_foreign(column: Column) -> bool:
    if column.unit in UNITS:
        return False
    return bool(names.FOREIGN_UNIT.fullmatch(column.unit) or names.FOREIGN.search(column.name))


def _without_ripple(groups: list[Waves]) -> list[Waves]:
    """Less the ripple on a DC link or a speed, unless nothing else could be a current."""
    kept = [
        group
        for group in groups
        if group.systems or not all(column.behaviour.is_level for column in group.phasors)
    ]
    return kept or groups


def _by_waves(possible: list[Column], groups: list[Waves], columns: Sorted) -> Choice:
    waves = [column for column in possible if any(column in group.phasors for group in groups)]
    still = [column for column in possible if column not in waves]
    said = _without_raw_copies([column for column in waves if says_current(column)], groups)
    chosen = _among_said(said, groups) if said else _among_unsaid(groups, still, columns)
    if not chosen:
        return Choice(said if len(said) >= len(PHASES) else possible, False)
    whole = _with_dead_phases(chosen, still)
    if whole.is_sure and _are_rivalled(chosen, groups, still):
        return Choice(possible, False)
    return Choice([column for column in possible if column in whole.columns], whole.is_sure)


def _without_raw_copies(said: list[Column], groups: list[Waves]) -> list[Column]:
    """A sensor's output may stand beside the same wave in amperes."""
    copies = [
        column
        for group in groups
        for column, other in permutations(group.phasors, 2)
        if _may_be_raw(column, other) and are_in_step(group.phasors[column], group.phasors[other])
    ]
    return [column for column in said if column not in copies]


def _may_be_raw(column: Column, worked_out: Column) -> bool:
    """A plain Ia that is in step with "Fan current (A)" is no copy of it."""
    if base_unit(worked_out) != "A" or base_unit(column) == "A":
        return False
    return bool(column.unit) or _says_only_current(worked_out) or not _says_only_current(column)


def _among_said(said: list[Column], groups: list[Waves]) -> list[Column]:
    """Of the waves that say that they are currents."""
    if plain := _plain_phases(said):
        return plain
    if len(said) > len(PHASES):
        own = [one for group in groups for one in group.systems if set(one) <= set(said)]
        if len(own) != 1 or _hold_two_sets(said):
            return []
        said = own[0]
    return said if len(said) == 1 or are_siblings(said) or _fit(said, groups) else []


def _plain_phases(said: list[Column]) -> list[Column]:
    """Ia, Ib and Ic from beside such as In or Ib_raw."""
    plain = [column for column in said if names.PHASE_CURRENT.fullmatch(bare_name(column))]
    is_the_only_set = len(plain) == len(PHASES) and not _hold_two_sets(said)
    return plain if is_the_only_set and have_phases(plain) else []


def _hold_two_sets(columns: list[Column]) -> bool:
    return len(columns) >= 2 * len(PHASES)


def _among_unsaid(groups: list[Waves], still: list[Column], columns: Sorted) -> list[Column]:
    """No wave says that it is a current, so any further one leaves doubt: it may be the current,
    and these its voltages."""
    if any(says_current(column) and not column.behaviour.is_level for column in still):
        return []  # The currents may be those, with the motor switched off.
    every = [column for group in groups for column in group.phasors]
    if have_phases(every):
        return every
    main = _main_group(groups)
    if main is None or len(main.phasors) > len(PHASES):
        return []
    waves = list(main.phasors)
    if len(waves) == 1:
        return [] if columns.voltages else waves
    return waves if _are_one_set(main, columns.signals) else []


def _main_group(groups: list[Waves]) -> Waves | None:
    """The only one; or the only three-phase system, if the rest are at frequencies far from it."""
    if len(groups) == 1:
        return groups[0]
    with_systems = [group for group in groups if group.systems]
    if len(with_systems) != 1:
        return None
    main = with_systems[0]
    return None if any(other.is_near(main) for other in groups if other is not main) else main


def _are_one_set(group: Waves, signals: list[Column]) -> bool:
    """Three like channels are the phases even with a grave fault, or a mistake in the wiring."""
    waves, phasors = list(group.phasors), list(group.phasors.values())
    if not are_siblings(waves):
        return len(waves) in (len(PHASES), len(signals)) and _fit(waves, [group])
    if len(waves) + len(siblings_of(waves, signals)) == len(PHASES):
        return are_sized_alike(phasors) or may_be_miswired(phasors)
    is_one_wire = len(signals) == 2 and are_sized_alike(phasors) and are_in_step(*phasors)
    return is_one_wire or are_phases(phasors)


def _fit(unlike: list[Column], groups: list[Waves]) -> bool:
    """Whether two or three waves that are no siblings are phases all the same.

    Three seldom fit by chance. But one stranger often fits beside a wave, or beside two siblings,
    so it must fit closely, and never does beside a name that states its phase.
    """
    group = next((one for one in groups if set(unlike) <= set(one.phasors)), None)
    if group is None:
        return False
    phasors = [group.phasors[column] * to_base_unit(column) for column in unlike]
    has_siblings = any(are_siblings(list(pair)) for pair in combinations(unlike, 2))
    if share_a_stem(unlike) or (len(unlike) == len(PHASES) and not has_siblings):
        return are_phases(phasors)
    return are_balanced(phasors) and not any(have_phases([column]) for column in unlike)


def _are_rivalled(chosen: list[Column], groups: list[Waves], still: list[Column]) -> bool:
    """Whether other columns could as well be the motor's currents as these waves."""
    is_a_system = len(chosen) == len(PHASES)
    if not is_a_system and _are_beside_another_set(chosen, groups):
        return True
    if all(map(_says_only_current, chosen)):
        return False
    siblings = siblings_of(chosen, still)
    if any(_may_be_switched_off(column) for column in still if column not in siblings):
        return True
    others = [column for group in groups for column in group.phasors if column not in chosen]
    if is_a_system:  # Beside three currents, a further wave is mostly a voltage or a vibration.
        others = [column for column in others if _is_plain(column) and have_phases([column])]
    return any(map(_may_be_a_current, others))


def _are_beside_another_set(few: list[Column], groups: list[Waves]) -> bool:
    """Such as a fan's current beside L1 and L2. But Ia beside a set in volts is what it says."""
    sets = [system for group in groups for system in group.systems]
    for group in groups:
        sets += [
            pair
            for pair in group.pairs
            if not any(column in few or says_current(column) for column in pair)
        ]
    are_in_volts = all(base_unit(column) == "V" for some in sets for column in some)
    return bool(sets) and not (are_in_volts and have_phases(few))


def _is_plain(column: Column) -> bool:
    return bool(names.PLAIN.fullmatch(bare_name(column)))


def _says_only_current(column: Column) -> bool:
    return says_current(column) and _is_plain(column)


def _may_be_switched_off(column: Column) -> bool:
    """Whether a column that is no wave is named as a phase of the motor."""
    is_named = _is_plain(column) and (have_phases([column]) or says_current(column))
    return is_named and not column.behaviour.is_level


def _may_be_a_current(wave: Column) -> bool:
    """Not the supply's voltage. One that says "current" is left over only as a raw copy."""
    is_supply = base_unit(wave) == "V" and wave.behaviour.rms * to_base_unit(wave) > HIGHEST_PROBE_V
    return not is_supply and not says_current(wave)


def _with_dead_phases(chosen: list[Column], still: list[Column]) -> Choice:
    if len(chosen) == len(PHASES):
        return Choice(chosen, True)
    siblings = siblings_of(chosen, still)
    whole = [*chosen, *siblings]
    if have_phases(whole):
        return Choice(whole, True)
    dead = [column for column in siblings if _may_be_dead(column, chosen[0])]
    if not dead:
        return Choice(chosen, True)
    return Choice(whole, len(whole) <= len(PHASES) and dead == siblings)


def _may_be_dead(column: Column, sibling: Column) -> bool:
    """A sensor without current rests where its siblings swing, at zero or at a rail.

    Only a column with no name at all is taken for a flag or a speed on its values alone.
    """
    own, live = column.behaviour, sibling.behaviour
    if not column.name.isdigit() or own.states < _FLAG_STATES:
        return True
    is_flag = own.states == _FLAG_STATES and own.rms > _CONVERTERS_STEP * live.rms
    return not is_flag and abs(own.mean - live.mean) < _REACH * live.rms


def _by_names_alone(possible: list[Column], columns: Sorted) -> Choice:
    """Nothing is a wave: the motor stands, or the file is very short. The signal check says so."""
    said = [column for column in possible if says_current(column)]
    if said:
        likely = _plain_phases(said) or said
        return Choice(likely, len(likely) <= len(PHASES))
    likely = possible
    if len(possible) > len(PHASES):
        likely = [column for column in possible if column.behaviour.states > 1]
    has_foreign = len(possible) < len(columns.others)
    if not likely or (has_foreign and len(likely) != len(PHASES)):
        return Choice(columns.signals, len(columns.signals) == 1)
    is_sure = not columns.voltages or (len(likely) > 1 and are_siblings(likely))
    return Choice(likely, is_sure and len(likely) <= len(PHASES))

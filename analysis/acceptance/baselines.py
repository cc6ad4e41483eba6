"""A motor's healthy baseline, and the lines that a bench's healthy takes have."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from acquisition.quality.check import check_signal
from acquisition.signals.measurement import Measurement
from acquisition.signals.provenance import is_simulated
from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from acquisition.workspace.labels import Kinds
from acquisition.workspace.names import name_key
from acquisition.workspace.records import NO_MOTOR, Motor, Recording
from analysis.physics.modulation import Pair
from analysis.physics.observation import Observation
from analysis.physics.readings import Readings
from analysis.physics.terminals import Sequences

BASELINE_TAKES = 3
"""The first so many, so that a slow decline confirmed as healthy does not drag it along."""
SEQUENCE_TAKES = 8
"""More, since the supply's changes between them show how the motor answers its unbalance."""
LIKE_SLIP, LIKE_SUPPLY = 0.25, 0.05
"""Our choice: about one step of 25% in load, and more than any grid wanders."""
LIKE_POWER = 0.2
"""A little less than for the slip, since the losses do not change with the load."""
BENCH_TAKES = 12
"""Healthy takes, spread over the dataset, in which the bench's own lines are looked for."""
LIKE_OFFSET, LIKE_LEVEL_DB = 0.03, 6.0
"""A line of the bench moves this much with the load, and may be this much stronger."""


@dataclass(frozen=True)
class Baseline:
    readings: Readings
    takes: list[str]
    """The ids of the recordings whose median it is."""


def is_like(load: str, readings: Readings, other_load: str, other: Readings) -> bool:
    """At a like frequency, and at a like load: by power or slip where known, else by name."""
    if readings.simulated != other.simulated:
        return False
    if abs(other.supply_hz / readings.supply_hz - 1) > LIKE_SUPPLY:
        return False
    if readings.power_w and other.power_w:
        return abs(other.power_w / readings.power_w - 1) < LIKE_POWER
    if readings.slip and other.slip:
        return abs(other.slip / readings.slip - 1) < LIKE_SLIP
    return name_key(load) == name_key(other_load)


class HealthyTakes:
    """They are read only when asked for. Practice takes and real ones are kept apart.

    A signal is no evidence of its own health, so takes with the samples of `besides` are left out.
    """

    def __init__(
        self, workspace: Workspace, motor: Motor, besides: Measurement | None = None
    ) -> None:
        self._workspace, self._motor, self._besides = workspace, motor, besides

    def baseline(self, load: str, now: Readings) -> Baseline | None:
        """The median of this motor's first healthy takes that are like the present state."""
        like = dict(islice(self._like(load, now), BASELINE_TAKES))
        if not like:
            return None
        values = [readings.model_dump() for readings in like.values()]
        medians = {
            key: statistics.median_low(known)
            for key in Readings.model_fields
            if (known := [one[key] for one in values if one[key] is not None])
        }
        return Baseline(Readings.model_validate(medians), list(like))

    def first(self, simulated: bool) -> list[Recording]:
        """This motor's first healthy take at each load."""
        takes = self._healthy(self._own, Readings(supply_hz=0, rms=0, simulated=simulated))
        return list({name_key(take.load): take for take in reversed(takes)}.values())

    def sequences(self, now: Readings) -> list[Sequences]:
        """Of this motor's first healthy takes with voltages, at a like frequency and voltage.

        Its own asymmetry hardly depends on the load, so any load will do.
        """
        if now.volts is None:
            return []
        summaries = (
            _summary(self._workspace, take, self._motor) for take in self._healthy(self._own, now)
        )
        like = (
            then.sequences
            for then in summaries
            if then and then.sequences and _is_like_supply(now, then.readings)
        )
        return list(islice(like, SEQUENCE_TAKES))

    def have(self, now: Readings, pair: Pair) -> bool:
        """Whether healthy takes of this bench, of any motor, have that pair about as strong."""
        takes = _spread(self._healthy(self._workspace.recordings(), now), BENCH_TAKES)
        for take in takes:
            then = _summary(self._workspace, take, NO_MOTOR)
            if then is None or abs(then.readings.supply_hz / now.supply_hz - 1) > LIKE_SUPPLY:
                continue
            for other in then.pairs:
                is_there = abs(other.offset_hz / pair.offset_hz - 1) < LIKE_OFFSET
                if is_there and pair.level_db < other.level_db + LIKE_LEVEL_DB:
                    return True
        return False

    @cached_property
    def _own_digest(self) -> str:
        return self._besides.digest() if self._besides else ""

    def _like(self, load: str, now: Readings) -> Iterator[tuple[str, Readings]]:
        takes = self._healthy(self._own, now)
        for take in sorted(takes, key=lambda take: name_key(take.load) != name_key(load)):
            then = _summary(self._workspace, take, self._motor)
            if then and is_like(load, now, take.load, then.readings):
                yield take.id, then.readings

    def _healthy(self, takes: Sequence[Recording], now: Readings) -> list[Recording]:
        return [
            take
            for take in takes
            if self._kinds.of(take.label) == "healthy"
            and is_simulated(take.origin) == now.simulated
            and take.digest != self._own_digest
        ]

    @cached_property
    def _own(self) -> list[Recording]:
        return self._workspace.recordings_of(self._motor) if self._motor.id else []

    @cached_property
    def _kinds(self) -> Kinds:
        return Kinds(self._workspace)


@dataclass(frozen=True)
class _Summary:
    readings: Readings
    pairs: list[Pair]
    sequences: Sequences | None


def _is_like_supply(now: Readings, then: Readings) -> bool:
    changes = (then.supply_hz / now.supply_hz, (then.volts or 0) / (now.volts or 1))
    return all(abs(change - 1) <= LIKE_SUPPLY for change in changes)


def _spread(takes: list[Recording], most: int) -> list[Recording]:
    return takes[:: 1 + (len(takes) - 1) // most] if takes else []


def readings_of(workspace: Workspace, take: Recording, motor: Motor) -> Readings | None:
    """Of its longest steady part; None if it has none, or is damaged."""
    summary = _summary(workspace, take, motor)
    return summary.readings if summary else None


def _summary(workspace: Workspace, take: Recording, motor: Motor) -> _Summary | None:
    try:
        return _measured(workspace, take, motor)
    except BenchError:  # A damaged take must not stand in the way of a verdict.
        return None


@lru_cache(maxsize=1024)
def _measured(workspace: Workspace, take: Recording, motor: Motor) -> _Summary | None:
    signal = workspace.load(take)
    check = check_signal(signal)
    if check.blocking or not check.longest:
        return None
    seen = Observation.of(signal, check.longest, motor)
    sequences = seen.terminals.sequences if seen.terminals else None
    return _Summary(seen.readings, seen.modulation.wide_pairs, sequences)

"""Which sample rate holds: one that the file records, the user's, or one that is inferred."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from acquisition.files.rates.timing import Timing, timing_of
from acquisition.files.rates.uneven import mean_rate, places_the_samples, rough_rate
from acquisition.files.roles.units import SECONDS, base_unit
from acquisition.files.roles.waves import cycles_a_sample, is_a_supply
from acquisition.files.sheet import Column, Sheet
from acquisition.signals.arrays import Floats
from acquisition.signals.channels import PHASES
from acquisition.signals.piecewise import scaled
from acquisition.signals.supply import LOWEST_SUPPLY_HZ, supply_hz
from acquisition.system.errors import BenchError, Field

SLOWEST_UNSTATED_HZ = 100.0
"""Times without a unit are seconds if that gives more than this. Otherwise they could be ms.

Our choice: no slower rate shows a 50 Hz supply, and read as ms it covers up to 100 kHz.
"""
_SAME_RATE = 1e-6
"""As a share. Our choice: a rate typed to seven digits is the file's own."""
_STATED_AGREES = 1e-4
"""As a share. Our choice: a stated rate so near that of the times is the same, but not rounded."""
_FASTEST_HZ = 1e12
"""Our choice: faster than any oscilloscope."""
_MAINS_HZ, _MAINS_STRAYS = (50.0, 60.0), 0.02
"""Our choice of share: a grid strays by less, and chance seldom comes so near."""
_ROUGH = 1.25
"""The factor within which `cycles_a_sample` is right."""
_LVM_TIME = "X_Value"
"""It is in seconds, though the file does not say so."""
_MOST_ADDED = 10
"""Our choice: resampling to more than so many times the samples only fills memory."""


@dataclass(frozen=True)
class Rate:
    rate_hz: float
    gaps: tuple[int, ...]
    notes: tuple[str, ...]
    uneven_s: Floats | None = None
    """Each sample's time, where the samples have yet to be brought to `rate_hz`."""


@dataclass(frozen=True)
class _Evidence:
    """What the file itself tells."""

    rate_hz: float | None
    is_sure: bool = False
    """It wins over the user's."""
    is_doubtful: bool = True
    """It could be far off, so the wave must bear it out."""
    tolerance: float = _SAME_RATE
    gaps: tuple[int, ...] = ()
    lack: str = "states no sample rate"
    notes: tuple[str, ...] = ()
    uneven_s: Floats | None = None


@dataclass(frozen=True)
class _Wave:
    """The currents, as witnesses to a rate."""

    columns: list[Column]

    @cached_property
    def cycles(self) -> float | None:
        return cycles_a_sample(self.columns)

    def rules_out(self, rate_hz: float) -> bool:
        if self.cycles is None:
            return False
        wave_hz = self.cycles * rate_hz
        if is_a_supply(wave_hz * _ROUGH) or is_a_supply(wave_hz / _ROUGH):
            return False
        # An oscilloscope's trace or two, in volts, may be of something faster than any motor.
        are_traces = all(base_unit(column) == "V" for column in self.columns)
        return not (are_traces and len(self.columns) < len(PHASES) and wave_hz > LOWEST_SUPPLY_HZ)

    def is_mains_at(self, rate_hz: float) -> bool:
        if self.cycles is None:
            return False
        wave_hz = supply_hz(self.columns[0].values[None], rate_hz) or 0.0
        return any(abs(wave_hz / mains_hz - 1) <= _MAINS_STRAYS for mains_hz in _MAINS_HZ)


def settled_rate(
    sheet: Sheet, time: Column | None, signals: list[Column], given_hz: float | None, title: str
) -> Rate:
    """`time` and `signals` are cut to the same rows. The gaps are those that the times show."""
    wave = _Wave(signals)
    is_sure = sheet.rate_is_sure and sheet.rate_hz is not None
    own = _Evidence(sheet.rate_hz, is_sure, is_doubtful=not is_sure)
    if time and len(time.values) > 1:
        own = _with_times(own, time, wave, given_hz, title)
    if given_hz is not None:
        own = _with_given(own, float(given_hz))
    if own.rate_hz is None:
        raise BenchError(f"{title} {own.lack}. Give the rate in Hz ", Field.RATE, ".")
    if not 0 < own.rate_hz <= _FASTEST_HZ:
        raise BenchError(f"{title} states an impossible sample rate, so it is probably damaged.")
    if own.is_doubtful and wave.rules_out(own.rate_hz):
        raise BenchError(
            f"{title} seems to be sampled at {own.rate_hz:g} Hz, but its wave would then be at "
            f"about {(wave.cycles or 0) * own.rate_hz:.2g} Hz, which is no motor's supply. "
            "Give the rate in Hz ",
            Field.RATE,
            ".",
        )
    return Rate(own.rate_hz, own.gaps, own.notes, own.uneven_s)


def _with_given(own: _Evidence, given_hz: float) -> _Evidence:
    given = replace(own, rate_hz=given_hz, is_doubtful=False)
    if own.rate_hz is None or abs(given_hz - own.rate_hz) <= own.tolerance * own.rate_hz:
        return given
    if own.is_sure:
        note = f"The file's own rate, {own.rate_hz:g} Hz, is used rather than {given_hz:g} Hz."
        return replace(own, notes=(*own.notes, note))
    note = f"The given {given_hz:g} Hz is used, though the file suggests {own.rate_hz:g} Hz."
    return replace(given, notes=(*own.notes, note))


def _with_times(
    stated: _Evidence, time: Column, wave: _Wave, given_hz: float | None, title: str
) -> _Evidence:
    unit_s = 1.0 if time.is_clock else SECONDS.get(time.unit)
    timing = timing_of(scaled(time.values, unit_s or 1.0))
    if timing is None:
        if time.values[-1] < time.values[0]:
            raise BenchError(f"The times in {title} run backwards. Sort its rows by time.")
        return _with_uneven_times(stated, time, unit_s, wave, given_hz)
    stated = replace(stated, gaps=timing.gaps)
    timed = _Evidence(timing.rate_hz, tolerance=max(timing.tolerance, _SAME_RATE), gaps=timing.gaps)
    if unit_s is None:
        # An oscilloscope counts seconds from its trigger, and may show anything.
        is_a_trace = time.values[0] < 0 and len(wave.columns) < len(PHASES)
        timed = replace(timed, is_doubtful=not is_a_trace)
        return _without_unit(stated, timed, timing, time.name, wave)
    timed = replace(timed, is_sure=timing.is_exact, is_doubtful=False)
    if stated.rate_hz and _agrees(stated.rate_hz, timing):
        return replace(timed, rate_hz=stated.rate_hz, is_sure=timed.is_sure or stated.is_sure)
    return timed


def _without_unit(
    stated: _Evidence, timed: _Evidence, timing: Timing, name: str, wave: _Wave
) -> _Evidence:
    """A stated rate may tell the times' unit, and so may a wave at the mains' frequency."""
    if stated.is_sure:
        return stated
    # Times that go up by one may be mere counts, which fit a rate of 1 or 1000 Hz by chance.
    are_counts = timing.rate_hz == 1
    if stated.rate_hz and any(_agrees(stated.rate_hz * s, timing) for s in SECONDS.values()):
        return replace(timed, rate_hz=stated.rate_hz, is_doubtful=are_counts)
    if timing.rate_hz > SLOWEST_UNSTATED_HZ or name == _LVM_TIME:
        return stated if stated.rate_hz and wave.rules_out(timing.rate_hz) else timed
    in_ms_hz = float(f"{timing.rate_hz / SECONDS['ms']:.12g}")
    if stated.rate_hz is None and not are_counts and wave.is_mains_at(in_ms_hz):
        note = f"The times in '{name}' are taken as ms, which gives the mains' frequency."
        return replace(timed, rate_hz=in_ms_hz, is_doubtful=False, notes=(note,))
    return replace(stated, lack=_lack_of_unit(name))


def _lack_of_unit(name: str) -> str:
    return f"does not say whether '{name}' is in seconds or ms"


def _agrees(stated_hz: float, timing: Timing) -> bool:
    return abs(stated_hz / timing.rate_hz - 1) < max(timing.tolerance, _STATED_AGREES)


def _with_uneven_times(
    stated: _Evidence, time: Column, unit_s: float | None, wave: _Wave, given_hz: float | None
) -> _Evidence:
    uneven = f"The times in '{time.name}' are uneven"
    if time.name == _LVM_TIME:
        unit_s = 1.0
    if unit_s and stated.rate_hz is None:
        stated = replace(stated, rate_hz=rough_rate(scaled(time.values, unit_s)))
    if stated.is_sure or not places_the_samples(time.values, wave.columns[0].values):
        return replace(
            stated,
            lack=f"has uneven times in '{time.name}', so they give no sample rate",
            notes=(f"{uneven}; the samples are taken as evenly spaced.",),
        )
    per_unit = mean_rate(time.values)
    is_doubtful = unit_s is None
    unit_s = unit_s or _likely_unit_s(per_unit, given_hz or stated.rate_hz)
    if unit_s is None:
        return _Evidence(None, lack=_lack_of_unit(time.name))
    rate_hz = float(f"{per_unit / unit_s:.12g}")
    if given_hz and 1 / _MOST_ADDED <= given_hz / rate_hz <= _MOST_ADDED:
        rate_hz = given_hz
    return _Evidence(
        rate_hz,
        is_sure=True,
        is_doubtful=is_doubtful,
        notes=(f"{uneven}, so the signal was resampled to {rate_hz:g} Hz.",),
        uneven_s=scaled(time.values, unit_s),
    )


def _likely_unit_s(samples_a_unit: float, near_hz: float | None) -> float | None:
    if near_hz is None or near_hz <= 0:
        return 1.0 if samples_a_unit > SLOWEST_UNSTATED_HZ else None
    return min(SECONDS.values(), key=lambda s: abs(math.log(samples_a_unit / s / near_hz)))

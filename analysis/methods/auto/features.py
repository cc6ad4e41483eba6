"""Auto's features: ratios to the supply line, at frequencies that follow the supply and the slip.

A feature that a recording cannot give, for want of rate, phases or a known slip, is NaN.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from acquisition.quality.check import SignalCheck, check_signal
from acquisition.quality.segments import SHORTEST_S
from acquisition.signals.arrays import Complexes, Floats, Indices
from acquisition.signals.channels import PHASES
from acquisition.signals.measurement import Currents
from analysis.methods.auto.spectrum import Spectrum
from analysis.physics.lines import level_db, levels_db, refined
from analysis.physics.observation import Observation
from analysis.physics.slip import MOST_SLIP
from analysis.physics.tracking import HANN_BANDWIDTH, Peak

FAINTEST_DB = -75.0
"""Lines are not told apart below this, where quantisation and record length set the level."""
USABLE_BAND = 0.43
"""Of the sample rate. Above it anti-alias filters differ from one recording to the next."""
BAND_EDGES = np.concatenate([np.arange(1, 160) / 20, np.arange(32, 224) / 4])
"""In multiples of the supply frequency. Each band is a triangle over its two neighbours."""
ENVELOPE_EDGES = np.arange(1, 40) / 40
BAR_HARMONICS = ((-5, 4), (7, -6), (7, -8))
"""Where broken bars put lines beside the fifth and seventh harmonic: its order, and slips."""
MOTOR_HARMONICS = (2, 3, 9)
"""A balanced grid drives none of these through three wires, so their level tells of the motor."""
HARMONIC_DRIFT = {2: 0.05, 3: 0.2, 5: 2.0, 7: 1.0, 9: 0.05, 11: 0.5, 13: 0.5}
"""By order, in % of the fundamental. Our choice: the grid's own orders, 6k ± 1, change most."""
SEQUENCE_DRIFT = 0.6
"""In %. Gains within 1% give 0.25 in each part, and the rest is for the supply's unbalance."""
GRID_ORDERS = np.array([3, 5, 7, 9, 11, 13, 17, 19, 23, 25])
GRID_CLEARANCE = 0.1
"""Bands keep this far from those orders, in multiples of the supply: five bins of a 1 s take."""
STRONGEST_NOISE = 4.0
"""The highest of some thirty bins of noise lies this many times above their mean."""


@dataclass(frozen=True)
class Feature:
    group: str
    name: str
    unit: str = "dB"
    """Empty where the value would mean nothing to a technician."""
    spread: float = 1.0
    """Roughly how much it differs between takes of one motor, before any have been seen."""
    order: float | None = None
    """A band's centre, in multiples of the supply frequency."""
    width: float = 0.0
    """A band's, in multiples of the supply frequency. 0 for a line."""
    noise_gain: float = 0.0
    """For a level, how many times the noise of its band or line it takes in."""
    drift: float = 0.0
    """The standard deviation that the grid and the sensors add from day to day, in its unit."""
    is_the_grids: bool = False
    """It is part of a harmonic that the grid sets, more than the motor."""

    def title(self, supply_hz: float | None = None) -> str:
        if self.order is None:
            return self.name
        where = f"{self.order * supply_hz:.0f} Hz" if supply_hz else f"{self.order:g} × supply"
        return f"{self.name} at {where}"


class _Stretch:
    """What one steady stretch shows below `top_hz`."""

    def __init__(self, signal: Currents) -> None:
        self.signal, self.top_hz = signal, USABLE_BAND * signal.rate_hz
        self.seen, self.spectrum = Observation(signal), Spectrum(signal)
        self.harmonics = {order: self._harmonic(order) for order in HARMONIC_DRIFT}
        """Against the fundamental, for each phase."""

    def slip_line(self, order: int, slips: int) -> float:
        """The level at (order + slips x s) times the supply. A negative order turns against it."""
        speed = self.seen.speed
        if speed is None or abs(order) * speed.supply_hz >= self.top_hz:
            return np.nan
        offset_hz, within_hz = slips * speed.slip_hz, abs(slips) * speed.error_hz
        most = max(abs(own) for _, own in BAR_HARMONICS)  # So that an order's lines share a band.
        band = self.seen.tracked.around(order, most * (speed.slip_hz + speed.error_hz) + 1)
        return _level(band.peak(offset_hz, within_hz))

    def _harmonic(self, order: int) -> Complexes:
        if order * self.spectrum.supply_hz < self.top_hz:
            return self.spectrum.harmonic(order)
        return np.array([complex(np.nan, np.nan)])


_Measure = Callable[[_Stretch], Iterable[float]]

FEATURES: list[Feature] = []
"""In the order of the columns. Stored models rely on it: a change raises `features_version`."""
_MEASURES: list[_Measure] = []


def _gives(*features: Feature) -> Callable[[_Measure], _Measure]:
    """Makes a function's values the next columns, with these names."""

    def add(measure: _Measure) -> _Measure:
        FEATURES.extend(features)
        _MEASURES.append(measure)
        return measure

    return add


def _line(group: str, name: str, unit: str = "dB", noise_gain: float = 1.0) -> Feature:
    return Feature(group, name, unit, noise_gain=noise_gain)


def _bands(group: str, title: str, edges: Floats, noise_gain: float = 1.0) -> list[Feature]:
    widths, kept = (edges[2:] - edges[:-2]) / 2, _clear_of_the_grid(edges)
    return [
        Feature(group, title, order=centre, width=width, noise_gain=noise_gain)
        for centre, width in zip(edges[1:-1][kept], widths[kept], strict=True)
    ]


def _clear_of_the_grid(edges: Floats) -> NDArray[np.bool_]:
    """For each band, whether no harmonic of the grid reaches into it."""
    low, high = edges[:-2, None] - GRID_CLEARANCE, edges[2:, None] + GRID_CLEARANCE
    return np.asarray(~((low < GRID_ORDERS) & (high > GRID_ORDERS)).any(axis=1))


@_gives(
    Feature("conditions", "supply frequency in Hz", ""),
    Feature("conditions", "seconds measured at a time", ""),
    Feature("conditions", "Hz over which the phases' noise spreads", ""),
)
def _conditions(stretch: _Stretch) -> Iterable[float]:
    signal, spectrum = stretch.signal, stretch.spectrum
    return spectrum.supply_hz, spectrum.seconds, len(signal.phases) * signal.rate_hz / 2


@_gives(
    Feature("sequence", "negative sequence", "%", 0.5),
    Feature("sequence", "negative sequence in phase", "", 0.5, drift=SEQUENCE_DRIFT),
    Feature("sequence", "negative sequence in quadrature", "", 0.5, drift=SEQUENCE_DRIFT),
)
def _sequence(stretch: _Stretch) -> Iterable[float]:
    unbalance = 100 * stretch.spectrum.negative_sequence()
    return abs(unbalance), unbalance.real, unbalance.imag


@_gives(Feature("slip", "slip", ""))
def _slip(stretch: _Stretch) -> Iterable[float]:
    speed = stretch.seen.speed
    return [10 * np.log10(speed.slip) if speed else np.nan]


@_gives(_line("rotor", "lower rotor sideband"), _line("rotor", "upper rotor sideband"))
def _sidebands(stretch: _Stretch) -> Iterable[float]:
    seen = stretch.seen
    if seen.speed is None or not seen.resolves_rotor(seen.speed):
        return np.nan, np.nan
    return [_level(seen.sideband(seen.speed, side)) for side in (-1, 1)]


@_gives(
    *(
        _line("rotor harmonics", f"rotor line beside harmonic {abs(order)} ({abs(slips)} × slip)")
        for order, slips in BAR_HARMONICS
    )
)
def _rotor_harmonics(stretch: _Stretch) -> Iterable[float]:
    return [stretch.slip_line(*place) for place in BAR_HARMONICS]


@_gives(
    _line("pair", "strongest sideband below the supply", noise_gain=STRONGEST_NOISE),
    _line("pair", "its partner above the supply", "", STRONGEST_NOISE),
    Feature("pair's place", "slip that would put rotor sidebands there", ""),
)
def _strongest_pair(stretch: _Stretch) -> Iterable[float]:
    """Within the reach of any slip, whether or not it fits this one."""
    seen, band = stretch.seen, stretch.seen.modulation.band
    offsets = np.arange(seen.tracked.nearest_hz, 2 * MOST_SLIP * seen.supply_hz, band.step_hz)
    if not len(offsets):
        return np.nan, np.nan, np.nan
    lower, upper = band.power_at(np.array([-offsets, offsets]))
    offset_hz = float(offsets[(lower * np.sqrt(upper)).argmax()])
    levels = [_level(band.peak(side * offset_hz, 2 * band.step_hz)) for side in (-1, 1)]
    return *levels, 10 * np.log10(offset_hz / 2 / seen.supply_hz)


@_gives(_line("rotation", "rotation-frequency lines"), _line("rotation", "twice-rotation lines"))
def _rotation(stretch: _Stretch) -> Iterable[float]:
    return [_level(*stretch.seen.rotation_lines(multiple)) for multiple in (1, 2)]


@_gives(
    *(_line("harmonics", f"harmonic {order}", noise_gain=len(PHASES)) for order in MOTOR_HARMONICS)
)
def _harmonics(stretch: _Stretch) -> Iterable[float]:
    """A harmonic that is smaller than its drift reads much as one of that size."""
    for order in MOTOR_HARMONICS:
        power = float(np.mean(np.abs(stretch.harmonics[order]) ** 2))
        yield _softened(power + (HARMONIC_DRIFT[order] / 100) ** 2)


@_gives(
    *(
        Feature(
            "shape",
            f"harmonic {order} {part}",
            "",
            0.1,
            drift=drift,
            is_the_grids=order not in MOTOR_HARMONICS,
        )
        for order, drift in HARMONIC_DRIFT.items()
        for part in ("in phase", "in quadrature")
    )
)
def _shape(stretch: _Stretch) -> Iterable[float]:
    for ratios in stretch.harmonics.values():
        yield 100 * ratios.mean().real
        yield 100 * ratios.mean().imag


@_gives(_line("modulation", "strongest modulation", noise_gain=2 * STRONGEST_NOISE))
def _strongest_modulation(stretch: _Stretch) -> Iterable[float]:
    spectrum = stretch.spectrum
    first = round(2 / spectrum.seconds / spectrum.step_hz)  # Clear of the window's main lobe.
    last = int(0.9 * len(spectrum.modulation))
    if first >= last:
        return [np.nan]
    at = first + int(spectrum.modulation[first:last].argmax())
    _, power = refined(spectrum.modulation, at, spectrum.step_hz)
    return [_softened(power)]


# The envelope takes in the noise of both sides of the supply.
@_gives(*_bands("envelope", "envelope spectrum", ENVELOPE_EDGES, noise_gain=2))
def _envelope_spectrum(stretch: _Stretch) -> Iterable[float]:
    return _band_levels(stretch, stretch.spectrum.modulation, 0.0, ENVELOPE_EDGES)


@_gives(*_bands("bands", "spectrum", BAND_EDGES))
def _spectrum(stretch: _Stretch) -> Iterable[float]:
    return _band_levels(stretch, stretch.spectrum.power, stretch.spectrum.first_hz, BAND_EDGES)


def columns_of(*groups: str) -> Indices:
    return np.flatnonzero([feature.group in groups for feature in FEATURES])


SUPPLY, SECONDS, NOISE_SPAN = columns_of("conditions").tolist()
"""Columns that say how a take was measured. No view holds them."""


def names() -> list[str]:
    return [feature.title() for feature in FEATURES]


def extract(signal: Currents, check: SignalCheck | None = None) -> Floats:
    """(1, features) of the signal's most telling steady part, or of a long one's beginning."""
    check = check or check_signal(signal, min(SHORTEST_S, signal.seconds))
    if steady := check.most_telling:
        first, *_ = steady.stretches(signal.rate_hz)
        signal = signal.between(first.start_s, first.end_s)
    with np.errstate(all="ignore"):
        stretch = _Stretch(signal)
        row = np.array([value for measure in _MEASURES for value in measure(stretch)])
    return np.where(np.isfinite(row), row, np.nan)[None]


def _softened(power: float) -> float:
    return level_db(power + 10 ** (FAINTEST_DB / 10))


def _level(*peaks: Peak) -> float:
    """Of their mean power, in dB."""
    if not peaks:
        return np.nan
    return _softened(sum(10 ** (peak.level_db / 10) for peak in peaks) / len(peaks))


def _band_levels(stretch: _Stretch, power: Floats, first_hz: float, edges: Floats) -> Floats:
    """Power in overlapping triangles, so that a line moving with the load changes it smoothly."""
    spectrum = stretch.spectrum
    orders = (first_hz + np.arange(len(power)) * spectrum.step_hz) / spectrum.supply_hz
    band, share = np.divmod(np.interp(orders, edges, np.arange(len(edges))), 1)
    places = band.astype(np.intp)
    sums = np.bincount(places, power * (1 - share), len(edges) + 1)
    sums += np.bincount(places + 1, power * share, len(edges) + 1)
    bins_a_line = HANN_BANDWIDTH / spectrum.seconds / spectrum.step_hz
    levels = levels_db(sums[1:-2] / bins_a_line + 10 ** (FAINTEST_DB / 10))
    levels[edges[2:] * spectrum.supply_hz >= stretch.top_hz] = np.nan
    return levels[_clear_of_the_grid(edges)]

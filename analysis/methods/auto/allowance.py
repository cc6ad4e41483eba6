"""Allowing for another day's grid, noise and sensors, in the features themselves.

What such a day does to each feature is known, so no signal has to be measured a second time.
"""

from collections.abc import Sequence

import numpy as np

from acquisition.signals.arrays import Floats, Indices
from analysis.methods import day
from analysis.methods.auto.features import (
    FAINTEST_DB,
    FEATURES,
    NOISE_SPAN,
    SECONDS,
    SUPPLY,
    columns_of,
)
from analysis.physics.tracking import HANN_BANDWIDTH

NOISIEST_DB, QUIETEST_DB = day.SNR_DB - 2, day.SNR_DB + 2
"""Signal-to-noise ratios that are allowed for. Our choice: with a margin around the usual day's."""
GENEROSITY = 2.0
"""Twice the change that a take shows is allowed. Our choice, since it is measured roughly."""

_FAINTEST = 10 ** (FAINTEST_DB / 10)
_LEVELS = np.flatnonzero([feature.noise_gain > 0 for feature in FEATURES])
_GAINS = np.array([FEATURES[column].noise_gain for column in _LEVELS])
_WIDTHS = np.array([FEATURES[column].width for column in _LEVELS])
_IS_BAND = np.isin(_LEVELS, columns_of("bands"))
_DRIFTS = np.array([feature.drift for feature in FEATURES])
_GRID = np.flatnonzero([feature.is_the_grids for feature in FEATURES])
_UNBALANCE, _IN_PHASE, _IN_QUADRATURE = columns_of("sequence")


class Allowance:
    """For takes like those of the training `table`. Every table here is (takes, features)."""

    def __init__(self, table: Floats) -> None:
        self.density = float(np.median(10 ** (-NOISIEST_DB / 10) / table[:, NOISE_SPAN]))
        """Of the most noise that is allowed for, in a Hz."""
        self.floor = self.density * np.median(_bandwidths_hz(table), axis=0)
        """That noise's power in each level."""
        self.usual_density = float(np.median(_noise_density(table)))
        self.seconds = float(np.median(table[:, SECONDS]))
        self.lowest = np.fmin.reduce(table[:, _GRID])
        self.highest = np.fmax.reduce(table[:, _GRID])

    def levelled(self, table: Floats) -> Floats:
        """With each take's own white noise made up to the floor."""
        own = _noise_density(table)[:, None] * _bandwidths_hz(table)
        power = 10 ** (table[:, _LEVELS] / 10) + np.maximum(self.floor - own, 0)
        table = table.copy()
        table[:, _LEVELS] = 10 * np.log10(power)
        return table

    def change(self, table: Floats, views: Sequence[Indices]) -> Floats:
        """(views, takes): how much of another day shows in each view's columns, from 0 to 1."""
        noise = np.abs(_noise_density(table) - self.usual_density) / self.density
        length = np.abs(np.log(table[:, SECONDS] / self.seconds))
        harmonics = table[:, _GRID]
        beyond = (harmonics - np.clip(harmonics, self.lowest, self.highest)) / _DRIFTS[_GRID]
        change = np.tile(noise + length, (len(views), 1))
        for view, columns in enumerate(views):
            if np.isin(_GRID, columns).any():
                change[view] += np.nansum(beyond**2, axis=1)
            if _UNBALANCE in columns:  # Nothing else shows that a sensor's gain has changed.
                change[view] = 1
        return np.asarray(np.minimum(GENEROSITY * change, 1))


def disturbed(table: Floats, random: np.random.Generator) -> Floats:
    """(takes, features) as each take might have read on another day."""
    bandwidths_hz = _bandwidths_hz(table)
    snr_db = random.uniform(NOISIEST_DB, QUIETEST_DB, (len(table), 1))
    noise = 10 ** (-snr_db / 10) * bandwidths_hz / table[:, [NOISE_SPAN]]
    # A band's noise is the sum of so many independent parts, two for each bin.
    parts = 2 * np.maximum(_WIDTHS * table[:, [SUPPLY]] * table[:, [SECONDS]] / HANN_BANDWIDTH, 1)
    power = 10 ** (table[:, _LEVELS] / 10)
    drawn = random.noncentral_chisquare(parts, np.nan_to_num(parts * power / noise)) * noise / parts
    table = table + _DRIFTS * random.standard_normal(table.shape)
    table[:, _UNBALANCE] = np.hypot(table[:, _IN_PHASE], table[:, _IN_QUADRATURE])
    table[:, _LEVELS] = np.where(np.isnan(power), np.nan, 10 * np.log10(drawn.clip(_FAINTEST)))
    return np.asarray(table)


def _noise_density(table: Floats) -> Floats:
    """Each take's, in a Hz. Lines fill many bands, so it is read from their lower quartile."""
    power = 10 ** (table[:, _LEVELS] / 10) - _FAINTEST
    densities = np.sort((power / _bandwidths_hz(table))[:, _IS_BAND], axis=1)
    quartile = np.isfinite(densities).sum(axis=1) // 4
    return np.asarray(np.nan_to_num(densities[np.arange(len(table)), quartile]))


def _bandwidths_hz(table: Floats) -> Floats:
    """(takes, levels): how much of the spectrum's noise each level takes in."""
    line_hz = HANN_BANDWIDTH / table[:, [SECONDS]]
    return np.asarray(_GAINS * np.where(_WIDTHS > 0, _WIDTHS * table[:, [SUPPLY]], line_hz))

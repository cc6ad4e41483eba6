"""Recordings as examples, with features computed on all cores and cached."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from acquisition.files.cells import write_csv
from acquisition.quality.check import check_signal
from acquisition.quality.segments import Segment, is_long
from acquisition.signals.arrays import Floats
from acquisition.signals.measurement import Currents, Measurement
from acquisition.signals.resampling import resample
from acquisition.system.disk import disk_errors
from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Recording
from analysis.learning import cache
from analysis.learning.feature_table import headings, in_stated_units
from analysis.learning.spreading import spread
from analysis.learning.survey import Take
from analysis.methods import day
from analysis.methods.base import Examples
from analysis.methods.lookup import features_of
from analysis.methods.recipe import Options, Recipe, recipe_for
from analysis.physics.balancing import on_a_balanced_supply

LOWEST_SNR_DB, HIGHEST_SNR_DB = -40, 200
"""Our choice: from noise a hundred times the signal to noise that no converter could show."""
OTHER_DAY_TAKES = 20
"""So many are tested again as on another day. Our choice: enough to show a serious loss. Each
costs as much time as one more take to train on."""


@dataclass(frozen=True)
class Noise:
    """White noise added to the current of every recording, in training and test."""

    snr_db: float
    seed: int

    def __post_init__(self) -> None:
        if not LOWEST_SNR_DB <= self.snr_db <= HIGHEST_SNR_DB:
            raise BenchError(
                f"Give a signal-to-noise ratio between {LOWEST_SNR_DB} and {HIGHEST_SNR_DB} dB."
            )

    def added_to(self, signal: Currents, digest: str) -> Currents:
        random = np.random.default_rng([self.seed, int(digest, 16)])
        level = signal.samples.std(axis=1, keepdims=True) * 10 ** (-self.snr_db / 20)
        noise = level * random.standard_normal(signal.samples.shape)
        return replace(signal, samples=signal.samples + noise)


@dataclass(frozen=True)
class OtherDay:
    """Another day's grid, sensors and noise, added only to takes that are tested."""

    seed: int

    def added_to(self, signal: Currents, digest: str) -> Currents:
        return day.on_another_day(signal, np.random.default_rng([self.seed, int(digest, 16)]))


def examples_of(
    workspace: Workspace,
    recordings: Sequence[Recording],
    recipe: Recipe,
    progress: Progress,
    noise: Noise | None = None,
) -> Examples:
    def measure(recording: Recording) -> Floats:
        take = Take(workspace, recording)
        return _measured(take, recipe, noise) if noise else cached_features(take, recipe)

    results = spread(measure, recordings, recordings, [recipe])
    return Examples(recordings, list(progress.each(results, len(recordings), "Measuring features")))


def cached_features(take: Take, recipe: Recipe, change: OtherDay | None = None) -> Floats:
    """(rows, features)"""
    subject = f"{recipe.family.features_version} {recipe.feature_key}"
    if change:
        subject += f" {change} {day.IN_WORDS}"
    entry = cache.entry_for(take.workspace, take.recording, subject, ".npy")
    features = cache.read_array(entry)
    if features is None:
        features = _measured(take, recipe, change)
        cache.write_array(entry, features)
    return features


def other_day_features(
    workspace: Workspace,
    recordings: Sequence[Recording],
    recipe: Recipe,
    progress: Progress,
    most: int = OTHER_DAY_TAKES,
) -> dict[int, Floats]:
    """By place in `recordings`, for at most so many, which are spread evenly over the labels."""

    def measure(place: int) -> Floats:
        return cached_features(Take(workspace, recordings[place]), recipe, OtherDay(recipe.seed))

    # By digest, so that adding a take changes at most one of those that are chosen and cached.
    by_label = defaultdict(list)
    for place in sorted(range(len(recordings)), key=lambda place: recordings[place].digest):
        by_label[recordings[place].label].append(place)
    in_turn = chain.from_iterable(zip_longest(*(by_label[label] for label in sorted(by_label))))
    places = [place for place in in_turn if place is not None][:most]
    results = spread(measure, places, [recordings[place] for place in places], [recipe])
    measured = progress.each(results, len(places), "Trying another day's grid and noise")
    return dict(zip(places, measured, strict=True))


def export_features(
    workspace: Workspace,
    options: Options,
    path: Path,
    progress: Progress = SILENT,
    *,
    overwrite: bool = False,
) -> Path:
    """A CSV with a row for each recording, or for each window of the envelope methods.

    `overwrite` is for a caller that has asked the user.
    """
    if not overwrite:
        _require_absent(path)
    if not (recordings := workspace.recordings()):
        raise BenchError("The dataset is empty, so there is nothing to export.")
    recipe = recipe_for(options, recordings)
    examples = examples_of(workspace, recordings, recipe, progress)
    tags = ("id", "label", "motor", "load", "batch", "run", "name", "unit")
    titles = ["file" if tag == "name" else tag for tag in tags]
    units = {take.unit for take in recordings}
    titles += headings(recipe, units.pop() if len(units) == 1 else "unit")
    rows = (
        [*(getattr(take, tag) for tag in tags), *("" if np.isnan(x) else repr(x) for x in row)]
        for take, features in zip(recordings, examples.features, strict=True)
        for row in in_stated_units(recipe, features).tolist()
    )
    with disk_errors(f"create {path.parent}"):
        path.parent.mkdir(parents=True, exist_ok=True)
    if not overwrite:
        _require_absent(path)  # Measuring may have taken minutes.
    write_csv(path, chain([titles], rows))
    return path


def _require_absent(path: Path) -> None:
    if os.path.lexists(path):
        raise BenchError(f"{path} is there already. Move it away, or export to another folder.")


def _measured(take: Take, recipe: Recipe, change: Noise | OtherDay | None = None) -> Floats:
    rotation = take.survey().facts.rotation if recipe.rotation else None
    measurement, check = take.measurement, take.check
    if is_long(measurement.seconds, measurement.rate_hz):
        measurement, check = _within_memory(take, recipe), None
    signal = measurement.currents()
    if recipe.family.uses_own_unbalance and measurement.rows_of("voltage"):
        signal, check = on_a_balanced_supply(measurement, check_signal(measurement)), None
    if change:
        signal, check = change.added_to(signal, take.recording.digest), None
    try:
        return features_of(signal, recipe, rotation, check)
    except BenchError as error:
        raise BenchError(f"{take.recording.title}: {error} Or exclude it.") from error


def _within_memory(take: Take, recipe: Recipe) -> Measurement:
    """What the recipe uses of a long take: one stretch, or all of it at the recipe's rate."""
    whole = take.measurement
    if not recipe.family.finds_its_stretch:
        return resample(whole.currents().longest_piece(), min(whole.rate_hz, recipe.rate_hz))
    steady = (take.check or check_signal(take.signal())).most_telling
    first, *_ = (steady or Segment("ramp", 0, whole.seconds)).stretches(whole.rate_hz)
    return whole.between(first.start_s, first.end_s)

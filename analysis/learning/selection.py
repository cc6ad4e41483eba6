"""The takes that a model can be both fitted and tested on, and why the others are left out."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from acquisition.quality.segments import SHORTEST_S
from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import Progress
from acquisition.workspace.folder import Workspace
from acquisition.workspace.kinds import Kind
from acquisition.workspace.labels import Kinds
from acquisition.workspace.names import Spellings
from acquisition.workspace.records import Recording
from analysis.learning.dataset import cached_features
from analysis.learning.majority import misfits
from analysis.learning.overlap import overlaps
from analysis.learning.scores import LeftOut, left_out_lines
from analysis.learning.spreading import spread
from analysis.learning.survey import Survey, Take
from analysis.methods.choices import Grouping
from analysis.methods.folds import Fold, Supplies, captures, group_key, split
from analysis.methods.lookup import FEWEST_SAMPLES
from analysis.methods.recipe import Options, Recipe, recipe_for


@dataclass(frozen=True)
class Selection:
    recordings: list[Recording]
    """Those that share samples have been given one `run`, so that no fold parts them."""
    surveys: Mapping[str, Survey]
    """By id."""
    left_out: list[LeftOut]
    kinds: dict[str, Kind | None]
    """By label."""

    @property
    def rotation(self) -> str | None:
        """That of most takes."""
        known = [own for own in map(self.rotation_of, self.recordings) if own]
        return statistics.mode(known) if known else None

    def rotation_of(self, recording: Recording) -> str | None:
        return self.surveys[recording.id].facts.rotation

    @property
    def supplies(self) -> Supplies:
        return supplies_of(self.surveys)

    def split(self, by: Grouping | None) -> tuple[Grouping, list[Fold]]:
        return split(self.recordings, by, supplies=self.supplies)

    def recipe(self, options: Options) -> Recipe:
        return recipe_for(options, self.recordings, self.rotation)


def select(
    workspace: Workspace,
    takes: Sequence[Recording],
    choices: Sequence[Options],
    progress: Progress,
    *,
    measure: bool = True,
) -> Selection:
    """The takes that suit all of the `choices`. Raises `BenchError` if they cannot be trained on.

    With `measure`, a take that has to be loaded also has its features cached on the way.
    """
    spellings = Spellings()
    takes = [_with_label(take, spellings.of(take.label)) for take in takes]
    _require_two_of_each(takes, [])
    unlikely = misfits(takes, choices)
    likely = [take for take in takes if take.id not in unlikely]
    recipes = [recipe_for(options, likely) for options in choices]
    surveys = surveys_of(workspace, takes, progress, recipes if measure else [], unlikely)
    why = _refused(takes, surveys, min(recipe.rate_hz for recipe in recipes))
    why |= misfits([take for take in takes if take.id not in why], choices)
    left_out = [
        LeftOut(id=one.id, name=one.title, why=why[one.id]) for one in takes if one.id in why
    ]
    kept = tied_together([take for take in takes if take.id not in why], surveys)
    _require_two_of_each(kept, left_out)
    kinds = Kinds(workspace)
    labels = sorted({take.label for take in kept})
    return Selection(kept, surveys, left_out, {label: kinds.of(label) for label in labels})


def surveys_of(
    workspace: Workspace,
    takes: Sequence[Recording],
    progress: Progress,
    recipes: Sequence[Recipe] = (),
    unlikely: Mapping[str, str] = {},
) -> dict[str, Survey]:
    """By id. While a sound take is loaded, it is measured for `recipes` unless it is `unlikely`."""
    cached = {take.id: Take(workspace, take).cached_survey() for take in takes}
    surveys = {take_id: survey for take_id, survey in cached.items() if survey}
    new = [take for take in takes if take.id not in surveys]
    if not new:
        return surveys
    tasks = [_Task(workspace, take, [] if take.id in unlikely else recipes) for take in new]
    results = spread(_surveyed, tasks, new, recipes, pickles=True)
    found = progress.each(results, len(tasks), "Measuring features")
    return surveys | {take.id: survey for take, survey in zip(new, found, strict=True)}


class _Task(NamedTuple):
    workspace: Workspace
    recording: Recording
    recipes: Sequence[Recipe]


def _surveyed(task: _Task) -> Survey:
    take = Take(task.workspace, task.recording)
    survey = take.survey()
    facts = survey.facts
    for recipe in task.recipes:
        if not facts.problem and facts.unbroken_s * recipe.rate_hz >= FEWEST_SAMPLES:
            cached_features(take, recipe.model_copy(update={"rotation": facts.rotation}))
    return survey


def supplies_of(surveys: Mapping[str, Survey]) -> Supplies:
    return {take_id: survey.facts.supply_hz for take_id, survey in surveys.items()}


def tied_together(takes: Sequence[Recording], surveys: Mapping[str, Survey]) -> list[Recording]:
    """The same takes, with one `run` for all that are related by their tags or by their samples."""
    links = list(overlaps([surveys[take.id].anchors for take in takes]))
    if not links:
        return list(takes)
    return [
        replace(take, run=group_key(takes[first], "recording"))
        for take, first in zip(takes, captures(takes, links), strict=True)
    ]


def separate_takes(takes: Sequence[Recording]) -> dict[str, int]:
    """For each label, how many of its takes are unrelated to each other."""
    own = defaultdict(set)
    for take, first in zip(takes, captures(takes), strict=True):
        own[take.label].add(first)
    return {label: len(firsts) for label, firsts in own.items()}


def _with_label(take: Recording, label: str) -> Recording:
    return take if take.label == label else replace(take, label=label)


def _refused(
    takes: Sequence[Recording], surveys: Mapping[str, Survey], rate_hz: float
) -> dict[str, str]:
    """Why `diagnose` would refuse a take, by id. A model of short takes accepts short signals."""
    usual_s = statistics.median_low(surveys[take.id].facts.unbroken_s for take in takes)
    needed_s = max(min(SHORTEST_S, usual_s), FEWEST_SAMPLES / rate_hz)
    why = {}
    for take in takes:
        facts = surveys[take.id].facts
        if round(facts.unbroken_s * take.rate_hz) < round(needed_s * take.rate_hz):
            why[take.id] = (
                f"It is too short: {facts.unbroken_s:.2g} s of unbroken signal, "
                f"where {needed_s:.2g} s is needed."
            )
        elif facts.problem:
            why[take.id] = facts.problem
    return why


def _require_two_of_each(takes: Sequence[Recording], left_out: Sequence[LeftOut]) -> None:
    counts = separate_takes(takes)
    usable = " that can be used" if left_out else ""
    if len(counts) < 2:
        held = f"only '{takes[0].label}'" if takes else "no recordings"
        problem = (
            f"The dataset holds {held}{usable}. Record or import at least two fault modes, "
            "such as healthy and one fault."
        )
    elif lone := [f"'{label}'" for label, count in counts.items() if count < 2]:
        problem = (
            f"There is only one recording of {', '.join(lone)}{usable}, so the model could not be "
            "tested on it. Record another (pieces of one run, and takes that overlap, count as "
            "one), or exclude it."
        )
    else:
        return
    raise BenchError("\n".join([problem, *left_out_lines(left_out)]))

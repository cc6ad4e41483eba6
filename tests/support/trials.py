"""Accuracy trials on measured data, for the tests and the benchmark."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from acquisition.files.options import ReadOptions
from acquisition.files.reading import read_signal
from acquisition.signals.measurement import Currents
from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import SILENT
from acquisition.transfer.importing import import_files
from acquisition.workspace.folder import Workspace
from acquisition.workspace.kinds import proposed_kind
from acquisition.workspace.records import Tags
from analysis.learning.dataset import examples_of, other_day_features
from analysis.learning.selection import select
from analysis.learning.training import train
from analysis.learning.validation import cross_validate
from analysis.methods.base import SURE
from analysis.methods.folds import split
from analysis.methods.lookup import new_classifier
from analysis.methods.recipe import Options, recipe_for
from analysis.verdicts.diagnosis import diagnose

HELD_OUT = {
    "stator-short": "batch",
    "broken-bar": "load",
    "nine-faults": "batch",
    "four-motors": "load",
}
HEALTHY_LOOKING = {"SC_A1_B0_C0_002.csv", "SC_A0_B2_C0_002.csv"}
UNLOADED = "0%"
ANSWERS = ("right and sure", "unsure", "unfamiliar", "wrong and sure", "refused", "cannot assess")


class Sample(NamedTuple):
    name: str
    label: str
    signal: Currents


def imported(data, name, folder):
    import_files(folder / name, [data / name / "manifest.csv"], Tags(), ReadOptions())
    return Workspace(folder / name)


def loaded_only(workspace):
    unloaded = [take.id for take in workspace.recordings() if take.load == UNLOADED]
    workspace.edit(unloaded, state="excluded")
    return workspace


def samples_of(workspace):
    return [
        Sample(take.name, take.label, workspace.load(take).currents())
        for take in workspace.recordings()
    ]


def drives(data):
    """Three short files of a home-built inverter, then three of a 17 kW motor."""
    options = ReadOptions(channels=("Ia", "Ib", "Ic"))
    samples = [
        Sample(path.name, "healthy", read_signal(path, options).currents())
        for path in sorted(data.glob("drives/*.csv"))
    ]
    for path in sorted(data.glob("drives/17kw-*")):
        rows = [line.split(";") for line in path.read_text("cp1251").splitlines() if ";" in line]
        signal = Currents.of(np.array([[float(row[1]) for row in rows]]), 10_000)
        label = "healthy" if "mains" in path.name else "mass unbalance"
        samples.append(Sample(path.name, label, signal))
    return samples


def trained_on_one_phase(workspace, folder):
    """A new workspace with the first phase of each take, and its model."""
    single = Workspace(folder, create=True)
    for take in workspace.recordings():
        tags = Tags(label=take.label, load=take.load, batch=take.batch, run=take.run)
        single.add(workspace.load(take).currents().first_phases(1), tags)
    train(single, Options(), by_name=True)
    return single


def answer_to(workspace, sample):
    """One of `ANSWERS`, and the model's label. A label of the right kind counts as right."""
    try:
        verdict = diagnose(workspace, sample.signal)
    except BenchError as error:
        assert "The model needs" in str(error), error
        return "refused", None
    if verdict.status != "diagnosed":
        return verdict.status.replace("-", " "), verdict.label
    if verdict.confidence < SURE:
        return "unsure", verdict.label
    is_same_kind = verdict.kind is not None and verdict.kind == proposed_kind(sample.label)
    is_right = is_same_kind or verdict.label == sample.label
    return "right and sure" if is_right else "wrong and sure", verdict.label


def answers_to(workspace, samples):
    return Counter(answer_to(workspace, sample)[0] for sample in samples)


def on_another_day(workspace, by, seed=0):
    """The evaluation, with every held-out take tested again as on another day."""
    options = Options(seed=seed)
    selection = select(workspace, workspace.recordings(), [options], SILENT)
    takes, recipe = selection.recordings, selection.recipe(options)
    examples = examples_of(workspace, takes, recipe, SILENT)
    later = other_day_features(workspace, takes, recipe, SILENT, len(takes))
    return cross_validate(selection, examples, recipe, by, SILENT, other_day=later)


def unfamiliar_share(guesses):
    return np.mean([not guess.familiar for _, guess in guesses])


def with_a_class_left_out(workspace, by, *, other_day=False):
    """Each class in turn. Gives (label, guess) of the takes of that class, then of the others."""
    recordings = workspace.recordings()
    recipe = recipe_for(Options(), recordings)
    examples = examples_of(workspace, recordings, recipe, SILENT)
    tested = examples.features
    if other_day:
        tested = other_day_features(workspace, recordings, recipe, SILENT, len(recordings))
    labels, new, known = examples.labels, [], []
    for left_out in np.unique(labels):
        for fold in split(recordings, by)[1]:
            taught = examples.subset(fold.train[labels[fold.train] != left_out])
            guesses = (
                new_classifier(recipe).fit(taught, SILENT).guess([tested[i] for i in fold.test])
            )
            for label, guess in zip(labels[fold.test], guesses, strict=True):
                (new if label == left_out else known).append((label, guess))
    return new, known

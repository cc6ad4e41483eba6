"""Auto on the measured sets: with whole groups held out, on another day and on other rigs."""

from collections import Counter

import numpy as np

from analysis.figures import percent
from analysis.learning.training import evaluate, train
from analysis.methods.base import SURE
from analysis.methods.recipe import Options
from analysis.studies.comparison import compare
from tests.benchmarks.measuring import DATA, scratch, show
from tests.support import trials
from tests.support.trials import ANSWERS, HEALTHY_LOOKING, HELD_OUT, UNLOADED

SEEDS = range(5)
OUTCOMES = [answer.capitalize() for answer in ANSWERS[:4]]


def run():
    if not DATA.is_dir():
        return print("Skipped: accuracy needs the measured data in ../shared/data.")
    with scratch() as folder:
        sets = {name: trials.imported(DATA, name, folder) for name in HELD_OUT}
        loaded = trials.loaded_only(trials.imported(DATA, "four-motors", folder / "loaded"))
        errors = held_out(sets)
        another_day(sets)
        left_out(sets, loaded)
        errors += other_rigs(sets, folder)
        show("Every confident error", ["Model", "File", "Its label", "Called"], errors)
        papers(loaded)


def held_out(sets):
    """Returns the confident errors."""
    rows, errors, results = [], [], {}
    for name, by in HELD_OUT.items():
        result = results[name] = evaluate(sets[name], Options(), by)
        noisy = [evaluate(sets[name], Options(seed=seed), by, 20).accuracy for seed in SEEDS]
        shares = map(percent, (result.accuracy, np.mean(noisy)))
        rows.append([name, by, result.recordings, *result.outcomes.model_dump().values(), *shares])
        errors += [
            [name, sets[name].recording(one.id).name, one.label, one.predicted]
            for one in result.predictions
            if one.confidence >= SURE and not one.is_right
        ]
    result = results["four-motors"]
    own = [one for one in result.predictions if one.group != UNLOADED]
    accuracy = percent(np.mean([one.is_right for one in own]))
    counts = result.outcomes_of(own).model_dump().values()
    rows.append(["of those, loaded", "load", len(own), *counts, accuracy, ""])
    show("Auto", ["Set", "Held out", "Recordings", *OUTCOMES, "Accuracy (%)", "At 20 dB (%)"], rows)
    names = [sets["stator-short"].recording(one).name for one in results["stator-short"].suspects]
    rows = [[name, names.index(name) + 1] for name in sorted(HEALTHY_LOOKING)]
    show("The audit of stator-short", ["Healthy-looking file", "Place among the suspects"], rows)
    return errors


def another_day(sets):
    rows = []
    for name, by in HELD_OUT.items():
        days = [trials.on_another_day(sets[name], by, seed).another_day for seed in SEEDS]
        before, after = days[0].as_recorded, [one.disturbed.right_and_sure for one in days]
        kept = [percent(count / before.right_and_sure) for count in (np.mean(after), min(after))]
        wrong = max(one.disturbed.wrong_and_sure for one in days)
        counts = f"{min(after)} to {max(after)}"
        rows.append([name, before.right_and_sure, counts, *kept, before.wrong_and_sure, wrong])
    header = ["Set", "Right and sure", "On another day", "Kept (%)", "At worst (%)"]
    show(f"With {days[0].added}", [*header, "Wrong and sure", "On another day, at most"], rows)


def left_out(sets, loaded):
    rows, errors = [], []
    for name, workspace, by in (
        ("nine-faults", sets["nine-faults"], "batch"),
        ("four-motors, loaded", loaded, "load"),
    ):
        for day, is_other in (("as recorded", False), ("another", True)):
            new, known = trials.with_a_class_left_out(workspace, by, other_day=is_other)
            sure = Counter((label, one.label) for label, one in new if one.confidence >= SURE)
            healthy = sum(count for (_, called), count in sure.items() if called == "healthy")
            share, known_share = (percent(trials.unfamiliar_share(own)) for own in (new, known))
            rows.append([name, day, len(new), share, sure.total(), healthy, known_share])
            errors += [[name, day, *pair, count] for pair, count in sure.most_common()]
    header = ["Set", "Day", "Takes", "Unfamiliar (%)", "Wrong and sure", 'Of those, "healthy"']
    show("With their class left out", [*header, "Known classes unfamiliar (%)"], rows)
    show("Their confident errors", ["Set", "Day", "Left out", "Called", "Takes"], errors)


def other_rigs(sets, folder):
    """Returns the confident errors."""
    rigs = {name: trials.samples_of(workspace) for name, workspace in sets.items()}
    rigs["voltage-and-speed"] = trials.samples_of(
        trials.imported(DATA, "voltage-and-speed", folder)
    )
    rigs["drives"] = trials.drives(DATA)
    rows, errors = [], []
    for name, workspace in sets.items():
        train(workspace, Options(), by_name=True)
        others = {rig: samples for rig, samples in rigs.items() if rig != name}
        refused = _diagnose_all(name, workspace, others, rows, errors)
        if refused:
            single = trials.trained_on_one_phase(workspace, folder / f"{name}, one phase")
            _diagnose_all(f"{name}, phase A", single, refused, rows, errors)
    show("Tried on all the other rigs", ["Model", *map(str.capitalize, ANSWERS)], rows)
    return errors


def _diagnose_all(model, workspace, rigs, rows, errors):
    """Adds to `rows` and `errors`. Returns, by rig, the samples that had too few phases."""
    refused, counts = {}, Counter()
    for rig, samples in rigs.items():
        for sample in samples:
            answer, label = trials.answer_to(workspace, sample)
            counts[answer] += 1
            if answer == "refused":
                refused.setdefault(rig, []).append(sample)
            elif answer == "wrong and sure":
                errors.append([model, sample.name, sample.label, label])
            elif answer == "right and sure":
                print(f"The model of {model} is right and sure on {rig}, {sample.name}.")
    rows.append([model, *(counts[answer] for answer in ANSWERS)])
    return refused


def papers(loaded):
    """The envelope paper splits by window, and the HHT paper by recording."""
    [envelope] = compare(loaded, Options(), ["envelope-svc"], hold_out="load").results
    shares = map(percent, (envelope.window_split_accuracy, envelope.accuracy))
    rows = [["envelope-svc", "none", "97.32", *shares]]
    own, by_load = (
        compare(loaded, Options(), ["hht-fcbf-pso"], (None, 20.0), len(SEEDS), by).results
        for by in ("recording", "load")
    )
    for noise, published, *results in zip(
        ("none", "20 dB"), ("92.85", "72.68"), own, by_load, strict=True
    ):
        rows.append(["hht-fcbf-pso", noise, published, *(percent(one.accuracy) for one in results)])
    header = ["Method", "Noise", "Published", "Split as the paper splits", "Load held out"]
    show("The papers' methods on the loaded takes of four-motors (%)", header, rows)

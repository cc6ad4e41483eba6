from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.signals.measurement import Currents
from acquisition.signals.resampling import resample
from acquisition.sources.simulator import FAULTS, fault_label
from acquisition.workspace.records import Tags
from analysis.learning.training import evaluate, train
from analysis.methods.auto.features import FEATURES, extract
from analysis.methods.recipe import Options
from analysis.verdicts.diagnosis import diagnose
from tests.support import trials
from tests.support.signals import add_takes, as_measured, joined, modulated, motor, tone


@given(st.sampled_from(FAULTS), st.floats(-3, 3))
def test_the_size_of_the_current_changes_nothing(demo_master, fault, exponent):
    signal = motor(fault)
    plain = diagnose(demo_master, signal)
    scaled = diagnose(demo_master, replace(signal, samples=signal.samples * 10**exponent))
    assert plain.label == fault_label(fault)
    assert (scaled.label, scaled.confidence) == (plain.label, plain.confidence)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("load", [0.25, 0.4, 0.9])
def test_an_unseen_motor_is_diagnosed_at_and_between_the_trained_loads(demo_master, fault, load):
    verdict = diagnose(demo_master, motor(fault, load=load, seed=1234))
    assert (verdict.status, verdict.label) == ("diagnosed", fault_label(fault))
    assert verdict.confidence > 0.8
    assert 1 <= len(verdict.reasons) <= 3


def test_rotation_is_allowed_for_and_mentioned(demo_master):
    signal = motor("stator-short")
    plain = diagnose(demo_master, signal)
    turned = diagnose(demo_master, replace(signal, samples=signal.samples[[0, 2, 1]]))
    assert (turned.label, turned.confidence) == (plain.label, plain.confidence)
    assert any("rotation is A-C-B" in note for note in turned.notes)
    assert plain.reasons[0].startswith("Negative sequence")
    assert plain.findings[0].phase == "A"


@pytest.mark.parametrize(
    ("phases", "supply_hz", "rate_hz"), [(1, 50, 1000), (2, 35, 500), (3, 50, 5000)]
)
def test_other_rigs(workspace, phases, supply_hz, rate_hz):
    random = np.random.default_rng(0)
    for take, fault in enumerate(["healthy", "broken-bar", "misalignment", "bearing-damage"] * 6):
        state = {"supply_hz": supply_hz, "rate_hz": rate_hz, "load": random.uniform(0.4, 1)}
        workspace.add(
            motor(fault, 5, take, motor=take, **state).first_phases(phases), Tags(label=fault)
        )
    assert evaluate(workspace, Options()).accuracy > 0.9


def test_a_slower_recording_is_judged_on_what_it_holds(workspace):
    add_takes(workspace, takes=6, rate_hz=4000)
    train(workspace, Options())
    verdict = diagnose(workspace, resample(motor("stator-short", 2, seed=50, rate_hz=4000), 1000))
    assert (verdict.status, verdict.label) == ("diagnosed", "stator-short")


@pytest.mark.parametrize("fault", ["broken-bar", "misalignment", "bearing-damage"])
def test_a_fault_that_was_never_trained_is_not_called_healthy(workspace, fault):
    add_takes(workspace, takes=8, seconds=6)
    train(workspace, Options())
    verdict = diagnose(workspace, motor(fault, seed=50))
    assert verdict.status == "unfamiliar"
    assert verdict.confidence <= 0.5


def test_two_takes_a_class_train_but_are_never_sure(workspace):
    add_takes(workspace, takes=2)
    card = train(workspace, Options()).card
    assert card.evaluation.accuracy == 1
    assert diagnose(workspace, motor("stator-short", 2, seed=9)).confidence < 0.9


def test_a_fault_for_part_of_the_recording_is_reported_with_its_times(demo_master):
    verdict = diagnose(demo_master, joined(motor(seconds=12), motor("stator-short", 6), motor()))
    [finding] = verdict.findings
    assert verdict.label == "stator short"
    assert (finding.start_s, finding.end_s) == pytest.approx((12, 18), abs=0.3)


@pytest.mark.parametrize("frequency_hz", [1.3, 2.5, 3.2, 5.5])
def test_an_oscillating_load_is_no_confident_broken_bar(demo_master, frequency_hz):
    verdict = diagnose(demo_master, modulated(motor(), frequency_hz, 0.05))
    assert not verdict.findings
    assert verdict.label != "broken bar" or verdict.confidence < 0.7


def test_a_finding_leads_even_where_the_model_says_healthy(workspace):
    for take in add_takes(workspace, takes=10):
        workspace.edit([take.id], label="healthy" if take.label != "healthy" else "stator short")
    train(workspace, Options())
    verdict = diagnose(workspace, motor("stator-short", 2, seed=50))
    assert (verdict.outcome, verdict.label, verdict.disagreement) == ("fault", "healthy", True)
    assert verdict.confidence <= 0.6
    assert "Do not strip" in verdict.action


def test_a_model_of_simulated_data_never_judges_a_real_motor(demo_master):
    verdict = diagnose(demo_master, as_measured(motor()))
    assert (verdict.basis, verdict.label) == ("physics", None)


def test_features_barely_change_between_whole_and_fractional_cycle_counts():
    whole, fractional = (extract(tone(60.013, seconds)) for seconds in (3.0, 3.008))
    levels = [
        feature.unit == "dB" and feature.group not in ("rotor", "rotation", "rotor harmonics")
        for feature in FEATURES
    ]
    np.testing.assert_allclose(whole[0, levels], fractional[0, levels], atol=0.5)


@pytest.mark.parametrize(
    "samples", [np.zeros((3, 900)), np.random.default_rng(0).normal(size=(3, 900))]
)
def test_a_take_without_a_motor_does_not_stop_training(workspace, samples):
    add_takes(workspace, takes=5)
    odd = workspace.add(Currents.of(samples, 1000), Tags(label="healthy"))
    assert [take.id for take in train(workspace, Options()).card.evaluation.left_out] == [odd.id]


def test_the_audit_says_what_is_wrong_and_what_to_record(workspace):
    takes = add_takes(workspace, takes=10)
    for take in takes:
        workspace.edit([take.id], motor=f"motor {take.label}")
    workspace.edit([takes[0].id], label="stator-short", motor="motor stator-short", name="odd.csv")
    copy = workspace.load(takes[1])
    workspace.add(replace(copy, samples=copy.samples * 10), Tags(label="healthy", name="copy.csv"))
    add_takes(workspace, ["misalignment"], takes=2)
    result = evaluate(workspace, Options())
    assert result.suspects[0] == takes[0].id
    for words in (
        "odd.csv is labelled",
        "'copy.csv' hold the same",
        "more of 'misalignment'",
        "on another motor",
    ):
        assert any(words in line for line in result.advice), words


@pytest.mark.parametrize(
    ("name", "least", "least_in_noise"),
    [("stator-short", 0.9, 0.85), ("broken-bar", 0.9, 0.72), ("nine-faults", 0.97, 0.75)],
)
def test_measured_accuracy_and_confidence(data, tmp_path, name, least, least_in_noise):
    workspace, by = trials.imported(data, name, tmp_path), trials.HELD_OUT[name]
    result = evaluate(workspace, Options(), by)
    wrong = result.outcomes.wrong_and_sure
    sure = result.outcomes.right_and_sure + wrong
    assert result.accuracy >= least
    assert sure > result.recordings / 2
    assert result.recordings == len(workspace.recordings())
    errors = [one.id for one in result.predictions if one.confidence >= 0.9 and not one.is_right]
    assert len(errors) == wrong
    assert {workspace.recording(one).name for one in errors} <= trials.HEALTHY_LOOKING
    assert evaluate(workspace, Options(), by, snr_db=20).accuracy >= least_in_noise
    if name == "stator-short":
        assert {
            workspace.recording(one).name for one in result.suspects[:5]
        } >= trials.HEALTHY_LOOKING


def test_measured_faults_left_out_of_training_are_unfamiliar(data, tmp_path):
    workspace = trials.imported(data, "nine-faults", tmp_path)
    new, known = trials.with_a_class_left_out(workspace, "batch")
    assert trials.unfamiliar_share(new) >= 0.9
    assert trials.unfamiliar_share(known) <= 0.05


def test_a_measured_healthy_motor_between_the_trained_loads_is_healthy(data, tmp_path):
    workspace = trials.imported(data, "broken-bar", tmp_path)
    between = [take for take in workspace.recordings() if take.load in ("2.0", "3.0")]
    workspace.edit([take.id for take in between], state="excluded")
    train(workspace, Options(), by_name=True)
    for take in between:
        verdict = diagnose(workspace, workspace.load(take))
        assert (verdict.label == "healthy" and verdict.status == "diagnosed") == (
            take.label == "healthy"
        )

"""Green must be earned."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquisition.files.options import ReadOptions
from acquisition.files.reading import read_signal
from acquisition.signals.measurement import Currents
from acquisition.sources.simulator import SimulatedMotor, Simulation
from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from acquisition.workspace.labels import set_kind
from acquisition.workspace.motors import describe_motor
from acquisition.workspace.records import Occasion, Tags
from analysis.acceptance.stored_limits import save_limits
from analysis.learning.training import train
from analysis.methods.recipe import Options
from analysis.verdicts.diagnosis import diagnose
from tests.support import trials
from tests.support.signals import as_measured, joined, measured, modulated, motor, tone, write_csv


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("untrained"), create=True)


def outcomes(verdict):
    return {check.code: check.outcome for check in verdict.checks}


def unbalanced(share, seconds=6):
    sound = motor(seconds=seconds)
    peak = np.sqrt(2) * sound.rms().mean()
    backward = tone(60, seconds, peak=share * peak).samples[[0, 2, 1]]
    return replace(sound, samples=sound.samples + backward)


def ramp(from_hz, to_hz, seconds, **state):
    source, parts = SimulatedMotor(Simulation(seed=0)), []
    for supply_hz in np.linspace(from_hz, to_hz, round(50 * seconds)):
        source.state = Simulation(supply_hz=supply_hz, **state)
        parts.append(source.take(0.02))
    return joined(*parts)


def test_a_sound_loaded_motor_passes_and_says_what_that_covers(untrained):
    verdict = diagnose(untrained, motor())
    assert (verdict.outcome, verdict.tone, verdict.headline) == (
        "pass",
        "good",
        "Stator and rotor pass",
    )
    assert outcomes(verdict) == {
        "broken-bar": "pass",
        "stator-short": "pass",
        "current-unbalance": "pass",
        "overload": "not-checked",
        "eccentricity": "not-checked",
        "bearing": "not-checked",
    }
    assert "exclude a short of over" in verdict.check("stator-short").why


@settings(max_examples=200)
@given(
    fault=st.sampled_from(["broken-bar", "stator-short"]),
    load=st.floats(0, 1.25),
    phases=st.sampled_from([[0], [1, 2], [0, 1, 2], [0, 2, 1]]),
    seconds=st.sampled_from([0.6, 1, 2, 4, 8, 15]),
    supply_hz=st.sampled_from([30, 50, 59.95]),
    noise=st.sampled_from([0.002, 0.03]),
    typed=st.none() | st.floats(0.8, 1.01) | st.floats(0.1, 10),
    poles=st.sampled_from([0, 0, 2, 4, 6]),
    seed=st.integers(0, 1000),
)
def test_a_severe_fault_never_passes(
    untrained, fault, load, phases, seconds, supply_hz, noise, typed, poles, seed
):
    state = {"severity": 1, "load": load, "supply_hz": supply_hz, "noise": noise, "motor": seed}
    signal = Currents.of(motor(fault, seconds, seed, **state).samples[phases], 1000)
    occasion = Occasion(rpm=typed and typed * 30 * supply_hz, poles=poles)
    try:
        assert diagnose(untrained, signal, occasion).outcome != "pass"
    except BenchError as refusal:
        assert "typed speed" in str(refusal)


def test_a_signal_that_can_show_nothing_is_inconclusive(untrained):
    verdict = diagnose(untrained, motor(seconds=1, load=0.2).first_phases(1))
    assert (verdict.outcome, verdict.tone) == ("inconclusive", "none")
    assert set(outcomes(verdict).values()) == {"not-checked"}
    assert verdict.headline == "Stator and rotor not checked"


def test_a_bad_signal_is_inconclusive(untrained):
    verdict = diagnose(untrained, motor().flipped("B"))
    assert (verdict.outcome, verdict.status) == ("inconclusive", "cannot-assess")


def test_a_small_unbalance_for_part_of_the_time_is_watched(untrained):
    source, parts = SimulatedMotor(Simulation(seed=0)), []
    for fault, seconds in (("healthy", 6), ("stator-short", 1.5), ("healthy", 6)):
        source.state = Simulation(fault=fault, severity=0.26)
        parts.append(source.take(seconds))
    verdict = diagnose(untrained, joined(*parts))
    assert (verdict.outcome, outcomes(verdict)["current-unbalance"]) == ("watch", "watch")


def test_a_short_that_is_over_in_a_moment_is_not_passed(untrained):
    source, parts = SimulatedMotor(Simulation(seed=0)), []
    for fault, seconds in (("healthy", 6), ("stator-short", 0.35), ("healthy", 6)):
        source.state = Simulation(fault=fault, severity=1)
        parts.append(source.take(seconds))
    assert diagnose(untrained, joined(*parts)).outcome in ("watch", "fault")


@pytest.mark.parametrize(("rated", "outcome"), [(1.2, "fault"), (2.2, "watch"), (3.0, "pass")])
def test_the_current_is_held_against_the_nameplate(cli, workspace, tmp_path, rated, outcome):
    assert cli("motor", workspace.folder, "M", "--rated-amps", rated).code == 0
    file = write_csv(tmp_path / "a.csv", motor())
    [verdict] = cli(
        "diagnose", workspace.folder, file, "--rate", 1000, "--motor", "m", "--json"
    ).json
    [check] = [check for check in verdict["checks"] if check["code"] == "overload"]
    assert (verdict["outcome"], check["outcome"], check["unit"]) == (outcome, outcome, "A")
    assert [finding["code"] for finding in verdict["findings"]] == ["overload"] * (
        outcome == "fault"
    )


def test_an_overload_read_through_a_tenth_of_the_ratio_does_not_pass(workspace):
    describe_motor(workspace, "M", {"rated_amps": 1.7})
    signal = motor()
    assert diagnose(workspace, signal, Occasion("M")).check("overload").outcome == "fault"
    misread = replace(signal, samples=signal.samples / 10)
    check = diagnose(workspace, misread, Occasion("M")).check("overload")
    assert check.outcome == "not-checked"
    assert "sensor ratio" in check.why


def test_an_overload_does_not_hide_behind_clipped_sensors(workspace):
    describe_motor(workspace, "M", {"rated_amps": 1.0})
    signal = motor()
    verdict = diagnose(
        workspace, replace(signal, samples=signal.samples.clip(-2.5, 2.5)), Occasion("M")
    )
    assert (verdict.status, verdict.outcome, verdict.headline) == (
        "cannot-assess",
        "fault",
        "Overload",
    )


def test_an_unbalanced_supply_is_not_called_a_short(untrained):
    verdict = diagnose(untrained, unbalanced(0.17))
    assert [finding.code for finding in verdict.findings] == ["current-unbalance"]
    assert outcomes(verdict)["stator-short"] == "watch"
    assert "short" not in verdict.headline


@pytest.mark.parametrize(
    "options",
    [
        ("--poles", 3),
        ("--rpm", 17500),
        ("--rpm", 1800),
        ("--rpm", 1500),
        ("--rpm", 900, "--poles", 4),
    ],
)
def test_impossible_poles_and_speeds_are_refused(cli, workspace, tmp_path, options):
    file = write_csv(tmp_path / "a.csv", motor("broken-bar", supply_hz=59.95))
    assert cli("diagnose", workspace.folder, file, "--rate", 1000, *options).refused("poles")


def test_a_typed_speed_that_the_lines_contradict_is_said_and_not_used(untrained):
    verdict = diagnose(untrained, motor("broken-bar"), Occasion(rpm=1780))
    assert verdict.findings[0].code == "broken-bar"
    assert verdict.readings.rpm == pytest.approx(1740.6, abs=2)
    assert any("1780 rpm disagrees" in note for note in verdict.notes)


def test_a_strong_line_that_nothing_explains_is_watched(untrained):
    assert diagnose(untrained, modulated(motor(), 9.1, 0.04)).outcome == "watch"
    assert outcomes(diagnose(untrained, motor("bearing-damage")))["bearing"] == "watch"


def test_a_belts_family_explains_its_lines(untrained):
    signal = motor()
    for multiple, depth in enumerate((0.03, 0.015, 0.01, 0.008), 1):
        signal = modulated(signal, 6.7 * multiple, depth)
    assert diagnose(untrained, signal).outcome == "pass"


def test_the_benchs_own_healthy_takes_explain_a_line(workspace):
    workspace.add(modulated(motor(seed=3, motor=2), 9.1, 0.04), Tags(label="healthy"))
    assert diagnose(workspace, modulated(motor(), 9.1, 0.04)).outcome == "pass"
    assert diagnose(workspace, modulated(motor(), 9.1, 0.12)).outcome == "watch"


def test_a_part_at_another_frequency_is_judged_too(untrained):
    both = joined(
        motor(seconds=14, supply_hz=50), motor("stator-short", 10, supply_hz=30, severity=1)
    )
    [finding] = diagnose(untrained, both).findings
    assert (finding.code, round(finding.start_s)) == ("current-unbalance", 14)


@pytest.mark.parametrize("span_hz", [(50, 52), (40, 42), (45, 30)])
def test_a_slow_ramp_is_judged(untrained, span_hz):
    broken = diagnose(untrained, ramp(*span_hz, 20, fault="broken-bar"))
    assert [finding.code for finding in broken.findings] == ["broken-bar"]
    assert diagnose(untrained, ramp(*span_hz, 20)).outcome == "pass"
    assert diagnose(untrained, ramp(*span_hz, 20).flipped("A")).status == "cannot-assess"


def test_a_long_part_that_never_settles_rules_out_green(untrained):
    signal = motor(seconds=16)
    swing = np.r_[np.ones(10_000), np.geomspace(1, 0.12, 6000)]
    verdict = diagnose(untrained, replace(signal, samples=signal.samples * swing))
    assert verdict.outcome == "inconclusive"
    assert verdict.unjudged_s[-1][1] > 15


def test_a_step_in_load_does_not_rule_out_green(untrained):
    source, parts = SimulatedMotor(Simulation(seed=0)), []
    for load in (0.5, 1.0):
        source.state = Simulation(load=load)
        parts.append(source.take(8))
    assert diagnose(untrained, joined(*parts)).outcome == "pass"


def test_tight_limits_hold(workspace):
    save_limits(workspace, {"unbalance": (0.005, 0.01, 0.02)})
    assert diagnose(workspace, motor()).findings[0].code == "current-unbalance"


def test_limits_that_cannot_be_used_are_never_replaced_in_silence(workspace):
    with pytest.raises(BenchError, match="must rise"):
        save_limits(workspace, {"unbalance": (0.2, 0.1, 0.05)})
    workspace.set_setting("limits", '{"unbalance": "tight"}')
    with pytest.raises(BenchError, match="limits cannot be used"):
        diagnose(workspace, motor())


def add_healthy(workspace, load, count=3, real=True, **state):
    for take in range(count):
        signal = motor(seconds=4, seed=round(100 * load) + take + 7 * real, load=load, **state)
        tags = Tags(label="healthy", motor="Pump 7", load=f"{load:.0%}")
        workspace.add(as_measured(signal) if real else signal, tags)


def eccentricity(workspace, name="Pump 7", load=1.0, **state):
    signal = as_measured(motor("misalignment", load=load, **state))
    return outcomes(diagnose(workspace, signal, Occasion(name, f"{load:.0%}")))["eccentricity"]


def test_every_load_has_its_baseline(workspace):
    for load in (0.1, 0.25, 0.5, 0.7, 1.0):
        add_healthy(workspace, load)
    assert eccentricity(workspace) == "fault"


def test_practice_takes_take_no_real_takes_place(workspace):
    add_healthy(workspace, 1.0, real=False)
    add_healthy(workspace, 1.0)
    assert eccentricity(workspace) == "fault"


def test_a_baseline_holds_only_at_a_like_frequency(workspace):
    add_healthy(workspace, 1.0)
    assert eccentricity(workspace, supply_hz=30) == "not-checked"


@pytest.mark.parametrize("name", ["pump 7", " PUMP  7", "Ｐｕｍｐ７"])  # noqa: RUF001
def test_a_motor_is_one_motor_however_it_is_spelled(workspace, name):
    add_healthy(workspace, 1.0)
    assert eccentricity(workspace, name) == "fault"


def test_a_take_is_not_its_own_baseline(workspace):
    signal = unbalanced(0.065)
    workspace.add(signal, Tags(label="healthy", motor="M"))
    assert diagnose(workspace, signal, Occasion("M")).outcome == "watch"


@pytest.fixture
def oddly_labelled(workspace):
    for seed in range(10):
        workspace.add(motor(seconds=3, seed=seed), Tags(label="H", motor="M"))
        faulty = motor("misalignment", 3, seed=50 + seed)
        workspace.add(faulty, Tags(label="normal load, bearing damage", motor="M"))
    train(workspace, Options())
    return workspace


def test_a_label_is_green_or_red_only_by_its_stored_kind(cli, oddly_labelled):
    def judged():
        signals = [motor(fault, 3, seed=99) for fault in ("healthy", "misalignment")]
        return [diagnose(oddly_labelled, signal, Occasion("M")) for signal in signals]

    assert [(one.outcome, one.baseline) for one in judged()] == [("watch", None)] * 2
    assert cli("label", oddly_labelled.folder, "h", "--kind", "healthy").code == 0
    set_kind(oddly_labelled, "normal load, bearing damage", "bearing")
    sound, faulty = judged()
    assert (sound.outcome, faulty.outcome) == ("pass", "fault")
    assert sound.baseline


def test_unfamiliar_hides_no_finding(workspace):
    for seed in range(12):
        fault = ("healthy", "misalignment")[seed % 2]
        workspace.add(motor(fault, 3, seed), Tags(label=fault))
    train(workspace, Options())
    verdict = diagnose(workspace, motor("stator-short", 3, seed=99, severity=1))
    assert (verdict.status, verdict.outcome) == ("unfamiliar", "fault")
    assert verdict.headline == "Current unbalance, phase A"


def test_a_fault_that_the_model_names_is_not_listed_as_unseen(demo_master):
    verdict = diagnose(demo_master, motor("bearing-damage"))
    assert (verdict.outcome, verdict.headline) == ("fault", "bearing damage")
    assert not any("Bearing" in line for line in verdict.blind_spots)


def test_physics_contradicts_only_a_label_whose_takes_it_faulted(workspace):
    """The first short shows no unbalance, as on some real motors, so balance says nothing."""
    for seed in range(10):
        workspace.add(motor(seconds=3, seed=seed), Tags(label="healthy"))
        workspace.add(motor("misalignment", 3, 20 + seed), Tags(label="turn short"))
        workspace.add(motor("stator-short", 3, 40 + seed), Tags(label="stator short"))
    card = train(workspace, Options()).card
    assert card.physics_saw == {
        "healthy": [],
        "turn short": [],
        "stator short": ["current-unbalance"],
    }
    quiet = diagnose(workspace, motor("misalignment", 3, seed=99))
    assert (quiet.outcome, quiet.label, quiet.disagreement) == ("fault", "turn short", False)
    save_limits(workspace, {"unbalance_note": 0.3, "unbalance": (0.3, 0.4, 0.5)})
    denied = diagnose(workspace, motor("stator-short", 3, seed=99))
    assert (denied.outcome, denied.disagreement, denied.confidence) == ("watch", True, 0.6)


def test_the_model_can_be_left_out_and_a_stale_one_is_named(cli, demo, tmp_path):
    arguments = ("diagnose", demo.folder, write_csv(tmp_path / "a.csv", motor()), "--rate", 1000)
    [alone] = cli(*arguments, "--no-model", "--json").json
    assert (alone["basis"], alone["label"], alone["outcome"]) == ("physics", None, "pass")
    assert "stale" not in cli(*arguments).out
    demo.edit([take.id for take in demo.recordings()], state="bin")
    text = cli(*arguments).out
    assert all(words in text for words in ("stale", "[pass]", "FILE", "Measured", "Not checked"))


def test_measured_sound_motors_pass_without_a_model(untrained, data):
    sound = [signal for name, signal in measured(data, "broken-bar") if "normal" in name]
    assert sum(diagnose(untrained, signal).outcome == "pass" for signal in sound) >= 6
    ccs0 = read_signal(
        data / "voltage-and-speed" / "ccs0.csv", ReadOptions(channels=("2", "3", "4"))
    )
    assert diagnose(untrained, ccs0).outcome == "pass"


def test_a_measured_small_short_is_not_passed(untrained, data):
    for name, signal in measured(data, "stator-short-raw"):
        assert diagnose(untrained, signal).outcome != "pass" or "HLT" in name, name


def test_no_loaded_broken_rotor_of_an_unseen_rig_passes(cli, data, tmp_path):
    workspace = trials.imported(data, "four-motors", tmp_path)
    files = [path for path in (data / "four-motors").glob("1st_*") if "load_0_" not in path.name]
    assert cli("evaluate", workspace.folder, "--json").json["recordings"] >= 50
    assert cli("train", workspace.folder).code == 0
    for options in ((), ("--no-model",)):
        verdicts = cli(
            "diagnose", workspace.folder, *files, "--rate", 4096, "--json", *options
        ).json
        assert [one["outcome"] for one in verdicts] == ["fault"] * 12

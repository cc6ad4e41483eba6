"""What a slip of the keyboard, a flipped bit or a model for practice must not lead to."""

import shutil
from dataclasses import replace

import pytest

from acquisition.signals.provenance import Provenance
from acquisition.sources.simulation import Simulation
from acquisition.sources.simulator import SimulatedMotor
from acquisition.workspace.motors import motors_in
from acquisition.workspace.records import Occasion
from analysis.verdicts.diagnosis import diagnose
from tests.support.signals import add_takes, motor, snapshot


def test_a_fault_seen_in_the_start_and_after_it_is_timed_over_both(workspace):
    simulated = SimulatedMotor(Simulation(fault="broken-bar", seed=3))
    simulated.cue_start()
    verdict = diagnose(workspace, simulated.measure(13))
    [finding] = verdict.findings
    assert finding.start_s == pytest.approx(verdict.starts[0].on_s, abs=0.02)
    assert finding.end_s == 13


@pytest.mark.parametrize("kind", ["file", "replayed"])
@pytest.mark.parametrize("fault", ["healthy", "misalignment", "bearing-damage"])
def test_a_simulated_model_decides_nothing_about_what_may_be_a_real_motor(demo_master, kind, fault):
    simulated = motor(fault, load=0.5, seed=77)
    signal = replace(simulated, provenance=Provenance(kind))
    verdict = diagnose(demo_master, signal)
    by_physics = diagnose(demo_master, signal, Occasion(physics_only=True))
    assert verdict.label == diagnose(demo_master, simulated).label == fault.replace("-", " ")
    for said in ("outcome", "headline", "action", "reasons", "blind_spots"):
        assert getattr(verdict, said) == getattr(by_physics, said)
    assert "only simulated motors" in verdict.certainty


def test_renaming_a_misspelt_motor_adds_none(cli, workspace):
    cli("motor", workspace.folder, "Pump 7")
    assert cli("motor", workspace.folder, "Pmup 7", "--rename", "Pump 8").refused("'Pmup 7'")
    assert [one.name for one in motors_in(workspace)] == ["Pump 7"]


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [("--channels", "Mod2/ai0,Mod2/ai1", "no channel of Mod1"), ("--flip", "D", "no phase D")],
)
def test_a_daqs_wiring_is_never_read_as_another(cli, workspace, option, value, words):
    assert cli("diagnose", workspace.folder, "--source", "ni:Mod1", option, value).refused(words)


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def test_merging_a_backup_restores_a_take_that_changed_but_kept_its_size(cli, workspace, tmp_path):
    take, _ = add_takes(workspace, takes=1, seconds=1)
    cli("backup", workspace.folder, tmp_path / "b.mbbackup")
    flip_a_bit(workspace.path_of(take.id))
    assert cli("verify", workspace.folder).refused("merge a backup")
    assert "was restored" in cli("import", workspace.folder, tmp_path / "b.mbbackup").err
    assert cli("verify", workspace.folder).code == 0
    assert len(list((workspace.folder / "damaged").iterdir())) == 1


def test_a_damaged_copy_never_replaces_a_sound_take(cli, workspace, tmp_path):
    take, _ = add_takes(workspace, takes=1, seconds=1)
    other = shutil.copytree(workspace.folder, tmp_path / "other")
    flip_a_bit(other / "recordings" / f"{take.id}.tdms")
    before = snapshot(workspace.takes.folder)
    assert cli("import", workspace.folder, other).code == 0
    assert snapshot(workspace.takes.folder) == before

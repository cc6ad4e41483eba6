"""Signals that are too long to be examined at once."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from scipy.signal import resample_poly

from acquisition.quality.check import check_signal
from acquisition.quality.inspection import inspect_signal
from acquisition.quality.segments import Segment
from acquisition.quality.wiring import piles_up
from acquisition.signals import resampling
from acquisition.signals.levels import alternating_rms
from acquisition.signals.measurement import Currents
from acquisition.signals.spooling import allocate, is_spooled, walk
from acquisition.system.jobs.progress import SILENT
from acquisition.workspace.records import Occasion, Tags
from analysis.display.evidence import charts_for
from analysis.learning.dataset import other_day_features
from analysis.learning.overlap import overlaps
from analysis.learning.survey import Take
from analysis.learning.training import train
from analysis.methods.recipe import Options, recipe_for
from analysis.verdicts.diagnosis import diagnose
from tests.support.signals import motor

SLIP = 0.03


def recording(seconds, rate_hz, currents_at):
    """`currents_at` takes times and gives (3, time)."""
    samples = allocate(3, round(seconds * rate_hz))
    random = np.random.default_rng(1)
    for span in walk(samples):
        wave = currents_at(np.arange(span.start, span.stop) / rate_hz)
        samples[:, span] = wave + random.normal(0, 0.005, wave.shape)
    return Currents.of(samples, rate_hz)


def three(cycles):
    return 4 * np.cos(2 * np.pi * (cycles - np.arange(3)[:, None] / 3))


def with_a_bar_broken(from_s, to_s):
    def currents_at(time_s):
        lower, upper = (three(50 * (1 + side * 2 * SLIP) * time_s) for side in (-1, 1))
        is_broken = (time_s >= from_s) & (time_s < to_s)
        return three(50 * time_s) + is_broken * (0.03 * lower + 0.015 * upper)

    return currents_at


def never_settling(time_s):
    return three(50 * time_s + 200 * np.sin(time_s / 20))


def started_every_four_seconds(time_s):
    since_s = time_s % 4 - 1
    size = (since_s > 0) * (1 + 5 / (1 + np.exp((since_s - 0.8) / 0.06)))
    return size * (three(50 * since_s) - three(0 * since_s) * np.exp(-np.abs(since_s) / 0.02))


@pytest.mark.parametrize("from_s", [46 * 60, 46 * 60 - 30])
def test_a_fault_in_one_minute_of_an_hour_is_found_and_timed(workspace, from_s):
    signal = recording(3600, 500, with_a_bar_broken(from_s, from_s + 60))
    verdict = diagnose(workspace, signal, Occasion(rpm=1500 * (1 - SLIP)))
    [finding] = verdict.findings
    assert (verdict.outcome, finding.code) == ("fault", "broken-bar")
    assert (finding.start_s, finding.end_s) == pytest.approx((from_s, from_s + 60), abs=3)
    assert verdict.span_s[0] < finding.end_s
    assert verdict.span_s[1] > finding.start_s
    assert charts_for(signal, verdict)[0].title == "Around the supply"
    assert not any("state changes" in note for note in verdict.notes)


def test_a_fault_that_lasts_through_all_stretches_is_one_finding(workspace):
    signal = recording(400, 500, with_a_bar_broken(0, 400))
    [finding] = diagnose(workspace, signal, Occasion(rpm=1500 * (1 - SLIP))).findings
    assert (finding.start_s, finding.end_s) == (0, 400)


def test_the_model_is_asked_about_a_long_signal_by_stretch(workspace):
    for seed in range(12):
        fault = ("healthy", "broken-bar")[seed % 2]
        workspace.add(motor(fault, 6, seed=seed), Tags(label=fault))
    train(workspace, Options())
    verdict = diagnose(workspace, motor("broken-bar", 330, seed=50))
    assert verdict.label == "broken-bar"
    assert verdict.span_s[1] - verdict.span_s[0] == pytest.approx(110, abs=1)


@pytest.mark.parametrize(
    "currents_at", [with_a_bar_broken(0, 0), never_settling, started_every_four_seconds]
)
def test_no_step_copies_a_long_signal(workspace, currents_at):
    signal = recording(480, 12_500, currents_at)
    assert is_spooled(signal.samples)
    tracemalloc.start()
    try:
        inspect_signal(signal)
        verdict = diagnose(workspace, signal)
        charts_for(signal, verdict)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < signal.samples.nbytes / 2
    assert len(verdict.starts) == (120 if currents_at is started_every_four_seconds else 0)


@pytest.mark.parametrize("method", ["auto", "envelope-svc"])
def test_trying_another_day_does_not_copy_a_long_take(workspace, method):
    signal = recording(1500, 12_500, with_a_bar_broken(0, 0))
    take = workspace.add(signal, Tags(label="x"))
    recipe = recipe_for(Options(method=method), [take])
    tracemalloc.start()
    try:
        [features] = other_day_features(workspace, [take], recipe, SILENT).values()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert np.isfinite(features).any()
    assert peak < signal.samples.nbytes


def test_a_cut_from_late_in_a_long_take_is_known_to_overlap_it(workspace):
    long, other = motor(seconds=600, seed=1), motor(seconds=5, seed=2)
    takes = [workspace.add(one, Tags(label="x")) for one in (long, long.between(522, 527), other)]
    anchors = [Take(workspace, take).survey().anchors for take in takes]
    assert [sorted(link) for link in overlaps(anchors)] == [[0, 1]]


def test_stretches_cover_their_segment_and_five_minutes_stay_whole():
    assert len(Segment("steady", 2, 302).stretches(1000)) == 1
    random = np.random.default_rng(2)
    for seconds, rate_hz in 10 ** random.uniform((1, 2.5), (5, 5), (50, 2)):
        stretches = Segment("steady", 3, 3 + seconds).stretches(rate_hz)
        assert (stretches[0].start_s, stretches[-1].end_s) == (3, 3 + seconds)
        assert all(one.end_s == other.start_s for one, other in pairwise(stretches))
        assert all(one.stretches(rate_hz) == [one] for one in stretches)


def test_clipping_in_one_minute_of_a_long_signal_is_seen():
    signal = recording(900, 1000, lambda time_s: three(50.03 * time_s))
    assert not check_signal(signal).problems
    signal.samples[1, 700_000:760_000] *= 1.025
    signal.samples[1].clip(-4.05, 4.05, out=signal.samples[1])
    assert [(one.code, one.phase) for one in check_signal(signal).problems] == [("clipped", "B")]


def test_a_coarse_converter_does_not_look_clipped_for_being_long():
    levels = np.round(200 * recording(900, 1000, lambda time_s: three(50.03 * time_s)).samples)
    assert not any(piles_up(row, 0.05) for row in levels)


def test_a_long_signals_rms_leaves_out_its_offset():
    samples = np.random.default_rng(3).normal(100, 2, (2, 700_000))
    assert alternating_rms(samples) == pytest.approx(samples.std(axis=1), rel=1e-12)


@pytest.mark.parametrize(("up", "down"), [(1, 25), (2, 25), (6, 5), (100, 1), (997, 1999)])
@pytest.mark.parametrize("length", [30, 301, 9001])
def test_resampling_by_piece_gives_what_scipy_does(monkeypatch, up, down, length):
    monkeypatch.setattr(resampling, "PIECE", 1000)
    samples = np.random.default_rng(length).normal(size=(2, length))
    expected = resample_poly(samples, up, down, 1, ("kaiser", 8.0), "antireflect")
    found = resampling.resample(Currents.of(samples, 10.0 * down), 10.0 * up).samples
    np.testing.assert_allclose(found, expected, atol=1e-10)

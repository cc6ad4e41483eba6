"""The monitor and one-click capture."""

import pytest

from acquisition.sources.simulator import FAULTS, fault_label
from analysis.verdicts.capture import Capture
from analysis.verdicts.monitor import Monitor
from analysis.verdicts.verdict import Verdict
from tests.support.hand_fed import LENGTH_S, HandFed, watch


@pytest.fixture
def monitor():
    stream = HandFed()
    return Monitor(stream, stream.ring, LENGTH_S)


@pytest.mark.parametrize("fault", FAULTS[1:])
def test_an_unannounced_fault_shows_within_two_analysis_lengths(monitor, demo_master, fault):
    assert not watch(monitor, demo_master, 15)
    monitor.stream.feed(0, fault=fault)
    assert watch(monitor, demo_master, 2 * LENGTH_S)
    assert monitor.around_alarm() is None
    monitor.stream.feed(LENGTH_S / 2)
    assert monitor.around_alarm().seconds == pytest.approx(3.5 * LENGTH_S)
    assert monitor.state.casefold().startswith(fault_label(fault)[:6])


def test_healthy_signal_at_changing_loads_raises_no_alarm(monitor, demo_master):
    for load in (0.75, 0.3, 1.0):
        monitor.stream.feed(0, load=load)
        assert not watch(monitor, demo_master, 120)
    assert len(monitor.timeline) > 220


def test_one_or_two_odd_verdicts_do_not_flicker(monitor):
    for label in "hhhffhfhffh":
        label = {"h": "healthy", "f": "fault"}[label]
        monitor.add(Verdict(status="diagnosed", basis="model", label=label, confidence=0.95))
    assert (monitor.state, monitor.alarm) == ("healthy", False)


@pytest.mark.parametrize("change", [{"load": 0.6}, {"fault": "stator-short", "severity": 0.3}])
def test_a_capture_never_mixes_signal_from_before_a_change(change):
    stream = HandFed()
    stream.feed(20)
    stream.feed(4, **change)
    capture = Capture(stream, LENGTH_S)
    assert capture.poll() is None
    assert capture.remaining_s == pytest.approx(2, abs=0.3)
    stream.feed(2.3)
    assert capture.poll().seconds == LENGTH_S

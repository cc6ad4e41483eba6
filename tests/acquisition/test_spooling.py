"""Long arrays in scratch files."""

import errno
from dataclasses import replace

import numpy as np
import pytest

from acquisition.signals import spooling
from acquisition.signals.measurement import Currents


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(spooling, "LARGEST_IN_MEMORY", 1000)
    monkeypatch.setattr(spooling, "scratch_folder", lambda: tmp_path / "scratch")
    return tmp_path / "scratch"


def test_a_spooled_signal_behaves_as_a_plain_one():
    plain = Currents.of(np.random.default_rng(0).normal(size=(3, 600_000)), 1000.0)
    spooled = replace(plain, samples=spooling.stacked(list(plain.samples)))
    assert spooling.is_spooled(spooled.cut(5, 50).samples[1])
    assert spooled.digest() == plain.digest()
    assert np.array_equal(spooled.flipped("B").samples, plain.samples * [[1], [-1], [1]])
    assert np.array_equal(spooled.rows([2, 0]).samples, plain.samples[[2, 0]])
    assert spooled.rms() == pytest.approx(np.sqrt(np.mean(plain.samples**2, axis=1)))
    assert spooled.first_non_number() is None
    spooled.samples[1, 400_000] = np.nan
    assert spooled.first_non_number() == 400_001


def test_short_arrays_stay_in_memory_and_long_ones_leave_no_file(scratch):
    assert not spooling.is_spooled(spooling.allocate(3, 10))
    assert spooling.is_spooled(spooling.allocate(3, 1000))
    assert not list(scratch.iterdir())


def test_a_full_disk_is_named(monkeypatch):
    def full(file, size):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(spooling, "_reserve", full)
    with pytest.raises(spooling.NoScratchSpace, match="No space left"):
        spooling.allocate(3, 1000)


def test_rows_that_follow_each_other_in_a_scratch_file_are_stacked_without_a_copy(monkeypatch):
    monkeypatch.setattr(spooling, "LARGEST_IN_MEMORY", 100)
    whole = spooling.filled([np.arange(400.0)], 4, 100)
    for rows, factors, is_shared in [
        (list(whole[1:]), [1, 1, 1], True),
        (list(whole[1:]), [1, -1, 1], False),
        ([whole[0], whole[2], whole[1]], [1, 1, 1], False),
        (list(whole[:2, 5:]), [1, 1], False),
        ([whole[0], whole[1].copy()], [1, 1], False),
    ]:
        result = spooling.stacked_in_place(rows, factors)
        np.testing.assert_array_equal(result, np.array(rows) * np.array(factors)[:, None])
        assert np.shares_memory(result, whole) == is_shared
        assert spooling.is_spooled(result)

"""COMTRADE records, and TDMS files as LabVIEW writes them."""

import re
import shutil

import numpy as np
import pytest
from nptdms import ChannelObject, TdmsWriter

from acquisition.files.limits import OverLimit
from acquisition.files.options import ReadOptions
from acquisition.files.reading import read_parts, read_signal
from acquisition.system.errors import BenchError
from tests.support.comtrade import COUNTS, halves, pair
from tests.support.signals import motor

SAMPLES = motor(seconds=6).samples
PLAIN = ReadOptions()
START = np.datetime64("2026-03-01T10:00:00", "us")


@pytest.mark.parametrize("kind", ["ASCII", "BINARY", "BINARY32", "FLOAT32"])
def test_comtrade_reads_alike_by_any_of_its_files_in_primary_values(tmp_path, kind):
    cfg, dat = halves(kind, side="100,5,S")
    heading = f"--- file type: DAT {kind}: {len(dat)} ---\r\n".encode()
    (tmp_path / "a.cff").write_bytes(b"--- file type: CFG ---\r\n" + cfg + heading + dat)
    for path in (pair(tmp_path, cfg, dat), tmp_path / "a.DAT", tmp_path / "a.cff"):
        signal = read_signal(path, PLAIN)
        assert signal.rate_hz == 1000
        np.testing.assert_allclose(signal.samples, COUNTS / 50)


@pytest.mark.parametrize("kind", ["ASCII", "BINARY"])
def test_a_record_cut_short_is_not_filled_with_zeros(tmp_path, kind):
    cfg, dat = halves(kind)
    signal = read_signal(pair(tmp_path, cfg, dat[: len(dat) // 2 + 5]), PLAIN)
    assert 550 < signal.length < 650
    np.testing.assert_allclose(signal.samples, COUNTS[:, : signal.length] / 1000)
    assert "ends early" in signal.notes[0]


def test_a_count_of_minus_one_is_a_value_in_an_old_record(tmp_path):
    counts = COUNTS.copy()
    counts[0, 100] = -1
    signal = read_signal(pair(tmp_path, *halves("BINARY", year="", counts=counts)), PLAIN)
    np.testing.assert_allclose(signal.samples, counts / 1000)


def test_a_records_rates_are_parts_and_without_any_its_stamps_tell(tmp_path):
    path = pair(tmp_path, *halves(rates="3\n1000,300\n1000,800\n250,1200"))
    with pytest.raises(BenchError, match=r"1 to 800' \(1000 Hz\).*801 to 1200' \(250 Hz\)"):
        read_signal(path, PLAIN)
    assert read_signal(path, ReadOptions(part="801")).length == 400
    assert read_signal(pair(tmp_path, *halves(rates="0\n0,1200")), PLAIN).rate_hz == 1000


def waves_at(time_s):
    angles = 2 * np.pi * (50 * time_s - np.arange(3)[:, None] / 3)
    return 20 * np.sin(angles) + np.sin(3 * angles)


@pytest.mark.parametrize("rates", ["1\n1000,1200", "0\n0,1200"])
@pytest.mark.parametrize("skews_us", [(0, 100, 200), (0, 330, 660), (0, 1200, 2400)])
def test_a_skew_between_channels_fakes_no_unbalance(tmp_path, rates, skews_us):
    time_s = np.arange(1200) / 1000
    counts = np.round(1000 * waves_at(time_s + np.c_[list(skews_us)] / 1e6)).astype(int)
    path = pair(tmp_path, *halves(rates=rates, counts=counts, skews_us=skews_us))
    signal = read_signal(path, PLAIN)
    assert signal.length == 1200 - max(skews_us) // 1000
    errors = np.abs(signal.samples - waves_at(time_s)[:, -signal.length :])
    assert errors[:, 4:-4].max() < 0.003 and errors.max() < 0.3
    assert "corrected" in signal.notes[0]


@pytest.mark.parametrize(("kind", "mark"), [("ASCII", 99_999), ("BINARY", -32_768)])
def test_a_missing_value_in_a_skewed_channel_is_named_by_its_row(tmp_path, kind, mark):
    counts = COUNTS.copy()
    counts[1, 500] = mark
    path = pair(tmp_path, *halves(kind, counts=counts, skews_us=(0, 50, 100)))
    with pytest.raises(BenchError, match="row 501: the cell in column 'CH2"):
        read_signal(path, PLAIN)


def test_lost_rows_are_a_gap_and_stamps_may_be_left_empty(tmp_path):
    cfg, dat = halves()
    lines = [re.sub(rb",\d+,", b", ,", line, count=1) for line in dat.splitlines(keepends=True)]
    signal = read_signal(pair(tmp_path, cfg, b"".join(lines[:600] + lines[610:])), PLAIN)
    assert signal.gaps == (600,)
    np.testing.assert_allclose(signal.samples, np.delete(COUNTS, np.s_[600:610], 1) / 1000)


def test_a_record_too_large_or_without_its_data_is_refused(tmp_path):
    path = pair(tmp_path, *halves(rates="1\n1000,900000000"))
    with pytest.raises(OverLimit):
        read_signal(path, PLAIN)
    (tmp_path / "a.DAT").unlink()
    with pytest.raises(BenchError, match=r"Put a\.dat beside it"):
        read_signal(path, PLAIN)


@pytest.mark.parametrize("zipped", [False, True])
def test_an_import_counts_a_pair_once_and_passes_over_other_settings(cli, tmp_path, zipped):
    (folder := tmp_path / "healthy").mkdir()
    pair(folder, *halves("BINARY"))
    (folder / "logger.cfg").write_text("[port]\nbaud=9600\n")
    source = shutil.make_archive(str(folder), "zip", folder) if zipped else folder
    assert len(cli("import", tmp_path / "new", source, "--json").json) == 1


def waveform(group, row, first, length, start_ms=None, factor=1, **more):
    start = START + np.timedelta64(first if start_ms is None else start_ms, "ms")
    stated = {"wf_increment": 0.001, "wf_start_time": start} | more
    return ChannelObject(group, f"ai{row}", factor * SAMPLES[row, first : first + length], stated)


def tdms(folder, channels):
    with TdmsWriter(folder / "a.tdms") as writer:
        for channel in channels:
            writer.write_segment([channel])
    return folder / "a.tdms"


def groups(folder, writes):
    return tdms(folder, [waveform(name, row, *rest) for name, *rest in writes for row in range(3)])


def test_tdms_properties_count_in_any_letter_case(tmp_path):
    stated = {"WF_Increment": 0.001, "Unit_String": "mA"}
    channels = [ChannelObject("g", f"ai{row}", 1000 * SAMPLES[row], stated) for row in range(3)]
    signal = read_signal(tdms(tmp_path, channels), PLAIN)
    assert signal.rate_hz == 1000
    np.testing.assert_allclose(signal.samples, SAMPLES)


@pytest.mark.parametrize("step_ms", [1, 100])
def test_stamps_beside_waveforms_are_no_further_signal(tmp_path, step_ms):
    stamps = ChannelObject("g", "At", START + np.arange(0, 600, step_ms).astype("m8[ms]"))
    path = tdms(tmp_path, [stamps, *(waveform("g", row, 0, 600) for row in range(3))])
    signal = read_signal(path, PLAIN)
    assert (signal.rate_hz, signal.samples.shape) == (1000, (3, 600))


@pytest.mark.parametrize(("names", "channels"), [("ggg", ()), ("xyz", ("ai0", "ai1", "ai2"))])
def test_channels_that_start_apart_are_aligned(tmp_path, names, channels):
    path = tdms(tmp_path, [waveform(names[row], row, 5 * row, 600) for row in range(3)])
    signal = read_signal(path, ReadOptions(channels=channels))
    np.testing.assert_array_equal(signal.samples, SAMPLES[:, 10:600])
    assert "10 ms apart" in signal.notes[0]


def test_a_group_for_each_write_is_one_recording_with_its_pauses(tmp_path):
    writes = [("Untitled", 0, 200), ("Untitled 1", 200, 200), ("Untitled 2", 500, 200)]
    signal = read_signal(path := groups(tmp_path, writes), PLAIN)
    np.testing.assert_array_equal(signal.samples, np.c_[SAMPLES[:, :400], SAMPLES[:, 500:700]])
    assert signal.gaps == (400,)
    one = read_signal(path, ReadOptions(part="Untitled 1"))
    np.testing.assert_array_equal(one.samples, SAMPLES[:, 200:400])


def test_a_wave_that_jumps_between_punctual_writes_has_a_gap(tmp_path):
    writes = [("g 1", 0, 200), ("g 2", 200, 200), ("g 3", 407, 200, 400)]
    assert read_signal(groups(tmp_path, writes), PLAIN).gaps == (400,)


@pytest.mark.parametrize(
    "writes",
    [
        [("take 1", 0, 500), ("take 2", 500, 500, 60_000)],
        [("take 1", 0, 500), ("take 2", 500, 500, 0)],
        [("take 1", 0, 2000), ("take 2", 2500, 2000)],
        [("take 1", 0, 2000), ("take 2", 2007, 2000, 2000)],
        [("healthy", 0, 500), ("loaded", 500, 500)],
    ],
)
def test_like_groups_that_are_separate_takes_stay_apart(tmp_path, writes):
    parts = read_parts(groups(tmp_path, writes), PLAIN)
    assert [part.name for part in parts] == [write[0] for write in writes]

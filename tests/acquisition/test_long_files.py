"""A long file is read in pieces: to the same signal, and in memory that does not grow with it."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import h5py
import numpy as np
import polars as pl
import pytest
from nptdms import ChannelObject, TdmsWriter
from scipy.io import wavfile

from acquisition.files import limits
from acquisition.files.formats import comtrade_rows, text, writer_for
from acquisition.files.options import ReadOptions
from acquisition.files.rates import uneven
from acquisition.files.rates.timing import timing_of
from acquisition.files.reading import read_sheets, read_signal
from acquisition.signals import spooling
from acquisition.signals.measurement import Currents
from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Tags
from acquisition.workspace.take_file import TakeWriter
from acquisition.workspace.take_pieces import take_in_pieces
from tests.support.comtrade import halves, pair

RATE_HZ = 5000
NAMES = ["Ia", "Ib", "Ic"]


def waves(length):
    angles = 2 * np.pi * (50 * np.arange(length) / RATE_HZ - np.arange(3)[:, None] / 3)
    return np.round(
        0.5 * np.sin(angles) + np.random.default_rng(0).normal(0, 0.01, angles.shape), 4
    )


def lines_of(samples, separator=","):
    rows = np.vstack([np.arange(samples.shape[1]) / RATE_HZ, samples]).T
    return [separator.join(["t", *NAMES]), *(separator.join(f"{x:.4f}" for x in r) for r in rows)]


@pytest.fixture
def spool_everything(monkeypatch):
    def switch_on():
        monkeypatch.setattr(spooling, "LARGEST_IN_MEMORY", 4000)
        monkeypatch.setitem(spooling.walk.__kwdefaults__, "size", 700)
        monkeypatch.setattr(spooling.pieces, "__defaults__", (700,))
        monkeypatch.setattr(text, "_BATCH_BYTES", 20_000)

    return switch_on


def stamped(samples, start):
    stamps = np.datetime64(start, "us") + 200 * np.arange(samples.shape[1])
    return [",".join(map(str, row)) for row in zip(stamps, *samples, strict=True)]


LVM = "LabVIEW Measurement\n***End_of_Header***\n\nChannels\t3\n***End_of_Header***\nX_Value"
TEXTS = {
    "clock": lambda s: "\n".join(stamped(s, "2026-03-01T23:59:59.5")),
    "minutes": lambda s: "\n".join(line[14:] for line in stamped(s, "2026-03-01T10:59:59.5")),
    "empty row": lambda s: "\n".join([*lines_of(s)[:3000], "", *lines_of(s)[3000:]]),
    "lvm": lambda s: LVM + "\n".join(lines_of(s, "\t"))[1:],
    "plain": lambda s: "\n".join(lines_of(s)),
    "marked": lambda s: "\ufeff" + "\r\n".join(lines_of(s)) + "\r\n\r\n\r\n",
    "commas": lambda s: "\n".join(lines_of(s, ";")).replace(".", ","),
    "blanks": lambda s: "\n".join(lines_of(s, "  ")),
    "footer": lambda s: "\n".join([*lines_of(s), "End of data"]),
    "cut": lambda s: "\n".join(lines_of(s))[:-10],
    "gap": lambda s: "\n".join(lines_of(s)[:3000] + lines_of(s)[3100:]),
}


def write_file(folder, kind, samples):
    path = folder / ("a.csv" if kind in TEXTS else f"a.{kind}")
    if kind in TEXTS:
        path.write_bytes(TEXTS[kind](samples).encode())
    elif kind == "wav":
        wavfile.write(path, RATE_HZ, (samples.T * 2**15).astype(np.int16))
    elif kind == "npy":
        np.save(path, np.ascontiguousarray(samples.T, np.float32))
    elif kind == "npz":
        np.savez_compressed(path, currents=samples.T)
    elif kind == "parquet":
        stamps = (np.arange(samples.shape[1]) * 200).astype("datetime64[us]")
        pl.DataFrame([stamps, *samples], ["time", *NAMES], orient="col").write_parquet(path)
    elif kind == "tdms":
        with TdmsWriter(path) as writer:
            for part in np.array_split(samples, 7, axis=1):
                rows = zip(NAMES, part, strict=True)
                writer.write_segment([ChannelObject("g", name, row) for name, row in rows])
    return path


@pytest.mark.parametrize("kind", [*TEXTS, "wav", "npy", "npz", "parquet", "tdms"])
def test_a_file_read_in_pieces_gives_the_same_signal(kind, tmp_path, spool_everything):
    path = write_file(tmp_path, kind, waves(6000))
    options = ReadOptions(rate_hz=RATE_HZ, scale=2, flip=("B",))
    whole = read_signal(path, options)
    spool_everything()
    assert all(spooling.is_spooled(column.values) for column in read_sheets(path)[0].columns)
    pieced = read_signal(path, options)
    assert spooling.is_spooled(pieced.samples)
    assert (pieced.digest(), pieced.gaps, pieced.notes) == (whole.digest(), whole.gaps, whole.notes)
    assert pieced.samples[1, :9] == pytest.approx(-2 * waves(6000)[1, :9], abs=1e-4)


def test_a_bad_cell_in_a_late_batch_is_named_by_its_row(tmp_path, spool_everything):
    lines = lines_of(waves(6000))
    lines[5000] = "0.9998,0.1,oops,0.1"
    (tmp_path / "a.csv").write_text("\n".join(lines))
    spool_everything()
    with pytest.raises(BenchError, match="row 5001: the cell in column 'Ib'"):
        read_signal(tmp_path / "a.csv", ReadOptions())


def test_a_wav_file_cut_in_mid_frame_gives_its_whole_frames(tmp_path):
    path = write_file(tmp_path, "wav", waves(6000))
    path.write_bytes(path.read_bytes()[:-603])
    signal = read_signal(path, ReadOptions())
    np.testing.assert_allclose(signal.samples, waves(6000)[:, :5899], atol=1e-4)
    assert "ends early" in signal.notes[0]


def test_uneven_times_are_resampled_in_pieces(tmp_path, spool_everything, monkeypatch):
    steps_s = np.random.default_rng(0).uniform(0.05, 1.95, 6000) / RATE_HZ
    steps_s[4000] = 0.1
    time_s = np.cumsum(steps_s)
    amps = np.sin(2 * np.pi * (50 * time_s - np.arange(3)[:, None] / 3))
    pl.DataFrame([time_s, *amps], ["Time (s)", *NAMES], orient="col").write_csv(tmp_path / "a.csv")
    whole = read_signal(tmp_path / "a.csv", ReadOptions())
    spool_everything()
    monkeypatch.setattr(uneven, "_KNOTS_AT_ONCE", 300)
    pieced = read_signal(tmp_path / "a.csv", ReadOptions())
    assert spooling.is_spooled(pieced.samples)
    assert len(pieced.gaps) == 1 and pieced.gaps == whole.gaps
    np.testing.assert_allclose(pieced.samples, whole.samples, atol=1e-12)
    even_s = time_s[0] + np.arange(pieced.gaps[0]) / pieced.rate_hz
    np.testing.assert_allclose(
        pieced.samples[0, : len(even_s)], np.sin(100 * np.pi * even_s), 0, 1e-4
    )


@pytest.mark.parametrize("kind", ["ASCII", "BINARY"])
def test_comtrade_is_read_in_pieces(kind, tmp_path, spool_everything, monkeypatch):
    path = pair(tmp_path, *halves(kind))
    whole = read_signal(path, ReadOptions())
    spool_everything()
    monkeypatch.setattr(comtrade_rows, "_BATCH_BYTES", 1000)
    assert all(spooling.is_spooled(column.values) for column in read_sheets(path)[0].columns)
    assert read_signal(path, ReadOptions()).digest() == whole.digest()


def test_text_that_must_be_held_whole_is_refused_by_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_WHOLE_TEXT_GB", 1e-4)
    content = "\n".join(lines_of(waves(6000)))
    (tmp_path / "plain.csv").write_text(content, "utf-8")
    (tmp_path / "wide.csv").write_text(content, "utf-16")
    assert read_signal(tmp_path / "plain.csv", ReadOptions()).length == 6000
    with pytest.raises(limits.OverLimit, match="CSV in UTF-8"):
        read_signal(tmp_path / "wide.csv", ReadOptions())


@pytest.mark.parametrize("ending", ["h5", "mat"])
def test_long_arrays_come_spooled_from_the_reading_process(ending, tmp_path):
    samples, path = waves(1_500_000), tmp_path / f"a.{ending}"
    with h5py.File(path, "w", userblock_size=512) as file:
        file["currents"] = samples if ending == "mat" else samples.T
        file["fs"] = [[float(RATE_HZ)]]
        for dataset in file.values():
            dataset.attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\x02IM")
    assert all(spooling.is_spooled(column.values) for column in read_sheets(path)[0].columns)
    signal = read_signal(path, ReadOptions())
    assert signal.rate_hz == RATE_HZ
    assert np.array_equal(signal.samples, samples)


@pytest.mark.parametrize("decimals", [9, 4, 2])
def test_times_in_pieces_give_the_same_rate_and_gaps(decimals, spool_everything):
    time_s = np.round(np.delete(np.arange(40_000), np.s_[9000:9900]) / 5120, decimals)
    whole = timing_of(time_s)
    spool_everything()
    assert whole.gaps
    assert timing_of(spooling.stacked([time_s])[0]) == whole


def test_a_long_take_is_stored_loaded_and_exported_in_pieces(tmp_path, spool_everything):
    spool_everything()
    workspace, signal = Workspace(tmp_path / "w", create=True), Currents.of(waves(6000), RATE_HZ)
    loaded = workspace.load(workspace.add(signal, Tags(label="healthy")))
    assert spooling.is_spooled(loaded.samples)
    writer_for(".csv")(tmp_path / "a.csv", loaded, Tags())
    assert read_signal(tmp_path / "a.csv", ReadOptions()).digest() == signal.digest()


@pytest.mark.parametrize("slope", [None, 3.0])
@pytest.mark.parametrize("lost_bytes", [0, 1001])
def test_a_channel_written_in_one_go_is_read_whole(slope, lost_bytes, tmp_path, spool_everything):
    scaling = {
        "NI_Number_Of_Scales": 1,
        "NI_Scale[0]_Scale_Type": "Linear",
        "NI_Scale[0]_Linear_Slope": slope,
        "NI_Scale[0]_Linear_Y_Intercept": 1.0,
    }
    samples, path = waves(6000), tmp_path / "a.tdms"
    with TdmsWriter(path) as writer:
        for part in np.split(samples, [100, 3000], axis=1):
            rows = zip(NAMES, part, strict=True)
            writer.write_segment([ChannelObject("g", *row, slope and scaling) for row in rows])
    path.write_bytes(path.read_bytes()[: path.stat().st_size - lost_bytes])
    whole = read_signal(path, ReadOptions(rate_hz=RATE_HZ))
    spool_everything()
    assert read_signal(path, ReadOptions(rate_hz=RATE_HZ)).digest() == whole.digest()
    assert whole.samples[0, 4000] == (slope * samples[0, 4000] + 1 if slope else samples[0, 4000])


def test_a_take_written_in_one_go_is_viewed_in_pieces(tmp_path, spool_everything):
    signal, path = Currents.of(waves(300_000), RATE_HZ), tmp_path / "a.tdms"
    with closing(TakeWriter(path, signal, Tags())) as writer:
        writer.append(signal, whole=True)
    spool_everything()
    pieces = list(take_in_pieces(writer.row(), path)[1])
    assert len(pieces) == 2
    assert np.array_equal(np.hstack(pieces), signal.samples)


PEAK = """
import pathlib, re, sys
from acquisition.files.options import ReadOptions
from acquisition.transfer.importing import import_files
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Tags
def peak_mb():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1000
folder, before = pathlib.Path(sys.argv[1]), peak_mb()
done = import_files(folder / "w", [folder / "a.tdms"], Tags(label="x"), ReadOptions(rate_hz=5000))
Workspace(folder / "w").load(done.added[0])
print(peak_mb() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It asks Linux for the peak.")
def test_importing_and_loading_take_less_memory_than_the_signal(tmp_path):
    with TdmsWriter(tmp_path / "a.tdms") as writer:
        writer.write_segment([ChannelObject("g", "Ia", np.tile(waves(100_000)[0], 240))])
    root = Path(__file__).parents[2]
    grown_mb = float(subprocess.check_output([sys.executable, "-c", PEAK, tmp_path], cwd=root))
    assert grown_mb < 100, "The signal has 192 MB."

"""MATLAB, NumPy, HDF5 and Parquet files, and why a file could not be read."""

import errno
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np
import polars as pl
import pytest
from scipy.io import savemat

from acquisition.files import reading
from acquisition.files.formats import matlab, wav
from acquisition.files.formats.matlab_values import tree_of
from acquisition.files.limits import OverLimit
from acquisition.files.options import ReadOptions
from acquisition.files.reading import read_parts, read_signal
from acquisition.system import log
from acquisition.system.errors import BenchError, Field
from tests.support.signals import motor

SAMPLES = motor(seconds=0.6).samples
TIME_S = np.arange(600) / 1000
STAMPS = np.arange(600).astype("timedelta64[ms]")
PHASES = dict(zip(("Ia", "Ib", "Ic"), SAMPLES, strict=True))
BACKWARDS_MA = {name: 1000 * PHASES[name] for name in ("Ic", "Ib", "Ia")}


def check(path, **options):
    signal = read_signal(path, ReadOptions(**options))
    assert signal.rate_hz == pytest.approx(1000)
    np.testing.assert_allclose(signal.currents().samples, SAMPLES, rtol=1e-12)
    return signal


def structs(**fields):
    rows = list(zip(*fields.values(), strict=True))
    array = np.empty((1, len(rows)), [(name, object) for name in fields])
    for place, row in enumerate(rows):
        array[0, place] = row
    return array


def with_time(values, labels):
    return {"time": TIME_S, "signals": structs(values=values, label=labels), "blockName": "m/Scope"}


STRUCTURES = {
    "one block a phase": {name: with_time([values], [""]) for name, values in PHASES.items()},
    "scope": {"scope": with_time(SAMPLES[::-1], ["Ic", "Ib", "Ia"])},
    "muxed": {"Iabc": with_time([SAMPLES.T], [""]), "tout": TIME_S[::2]},
    "dspace": {
        "capture": {
            "X": structs(Data=[TIME_S[::10], TIME_S], Unit=["s", "s"]),
            "Y": structs(
                Name=["Speed", *BACKWARDS_MA],
                Data=[np.full(60, 1480.0), *BACKWARDS_MA.values()],
                Unit=["rpm", "mA", "mA", "mA"],
                XIndex=[1, 2, 2, 2],
            ),
        }
    },
    "a member a channel": {
        "ch": structs(Name=BACKWARDS_MA, y=BACKWARDS_MA.values(), Unit=["mA"] * 3, fs=[1000] * 3)
    },
    "members with times": {"ch": structs(time=[TIME_S] * 3, data=SAMPLES)},
    "time outside": {"t": TIME_S, "currents": PHASES},
    "rate and its step": PHASES | {"fs": 1000, "dt": 0.001},
}


@pytest.mark.parametrize("name", STRUCTURES)
def test_matlab_structures_give_their_signals_names_units_and_times(tmp_path, name):
    savemat(tmp_path / "a.mat", STRUCTURES[name])
    check(tmp_path / "a.mat")


def test_a_struct_array_of_takes_is_labelled_by_its_name(cli, tmp_path):
    takes = structs(data=[2 * SAMPLES.T, SAMPLES.T], fs=[1000, 1000])
    savemat(path := tmp_path / "a.mat", {"healthy": takes})
    for part in ("healthy/2", "healthy/2/data", "healthy/data/2"):
        check(path, part=part)
    added = cli("import", tmp_path / "new", path, "--json").json
    assert [one["label"] for one in added] == ["healthy", "healthy"]


def test_a_tables_units_follow_its_variables():
    pd = pytest.importorskip("pandas")
    table = pd.DataFrame({"Time": TIME_S, "I_1": SAMPLES[0], "I_2": SAMPLES[1], "Note": "x"})
    table.attrs["VariableUnits"] = ["s", "mA", ""]
    units = {name: array.unit for name, array in tree_of({"T": table})["T"].items()}
    assert units == {"Time": "s", "I_1": "mA", "I_2": "mA"}


def test_scalars_that_disagree_on_the_rate_are_a_question(tmp_path):
    savemat(path := tmp_path / "a.mat", PHASES | {"Fs": 1000, "Ts": 5e-6})
    with pytest.raises(BenchError) as caught:
        read_signal(path, ReadOptions())
    assert Field.RATE in caught.value.fields
    check(path, rate_hz=1000)


@pytest.mark.parametrize("version", ["v7", "v7.3"])
@pytest.mark.parametrize("kind", ["table", "timetable", "string", "series", "dataset"])
def test_matlab_objects_are_read(tmp_path, version, kind):
    matio = pytest.importorskip("matio")
    import pandas as pd
    from matio.utils.matclass import MatlabOpaque

    def series(values):
        times = {"Start_": np.zeros((1, 1)), "Increment_": np.ones((1, 1))}
        times["Units"] = np.array(["milliseconds"])
        info = MatlabOpaque(times, "tsdata.timemetadata")
        return MatlabOpaque({"Data_": values[:, None], "TimeInfo": info}, "timeseries")

    elements = np.empty((1, 3), object)
    for place, name in enumerate(reversed(PHASES)):
        logged = {"Name": np.array([name]), "Values": series(PHASES[name])}
        elements[0, place] = MatlabOpaque(logged, "Simulink.SimulationData.Signal")
    storage = MatlabOpaque({"Elements": elements}, "Simulink.SimulationData.Storage.Ram")
    variables = {
        "table": {"T": pd.DataFrame({"Time": TIME_S} | PHASES)},
        "timetable": {"T": pd.DataFrame(PHASES, index=pd.Index(STAMPS, name="Time"))},
        "string": PHASES | {"fs": np.array([[1000.0]]), "label": np.array([["ok"]], dtype="T")},
        "series": {name: series(values) for name, values in PHASES.items()},
        "dataset": {"logs": MatlabOpaque({"Storage_": storage}, "Simulink.SimulationData.Dataset")},
    }
    matio.save_to_mat(str(tmp_path / "a.mat"), variables[kind], version=version)
    check(tmp_path / "a.mat")


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_without_the_library_for_objects_arrays_are_still_read(tmp_path, monkeypatch, version):
    matio = pytest.importorskip("matio")
    import pandas as pd

    arrays, table = tmp_path / "a.mat", tmp_path / "b.mat"
    matio.save_to_mat(str(arrays), PHASES | {"fs": np.array([[1000.0]])}, version=version)
    matio.save_to_mat(str(table), {"T": pd.DataFrame(PHASES)}, version="v7")
    monkeypatch.setitem(sys.modules, "matio", None)
    [sheet] = matlab.read(arrays)
    assert (sheet.rate_hz, [column.name for column in sheet.columns]) == (1000, list(PHASES))
    with pytest.raises(BenchError, match="mat-io"):
        matlab.read(table)


def test_numpy_matrices_records_and_archives_are_read(tmp_path):
    np.save(tmp_path / "rows.npy", SAMPLES)
    check(tmp_path / "rows.npy", rate_hz=1000)
    np.save(tmp_path / "records.npy", np.rec.fromarrays([STAMPS, *SAMPLES], names="at,Ia,Ib,Ic"))
    check(tmp_path / "records.npy")
    np.savez_compressed(tmp_path / "a.npz", fs=1000, about={"rig": 1}, **PHASES)
    check(tmp_path / "a.npz")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(("name", "save"), [("a.npy", np.save), ("a.npz", np.savez)])
def test_nothing_is_unpickled(tmp_path, name, save):
    save(tmp_path / name, np.array([Trap(tmp_path / "ran")]))
    with pytest.raises(BenchError, match="pickled"):
        read_signal(tmp_path / name, ReadOptions())
    assert not (tmp_path / "ran").exists()


def test_hdf5_attributes_give_units_rates_and_names(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.attrs["sample_rate"] = 1000
        for take in ("one", "two"):
            for name, values in BACKWARDS_MA.items():
                file.create_dataset(f"{take}/{name}", data=values).attrs["Units"] = "mA"
        file["one/loop"] = file["one"]
    assert [part.name for part in read_parts(tmp_path / "a.h5", ReadOptions())] == ["one", "two"]
    check(tmp_path / "a.h5", part="two")
    with h5py.File(tmp_path / "b.hdf5", "w") as file:
        file["data"] = 4 * SAMPLES[::-1].T
        file["data"].attrs.update(columns=["Ic", "Ib", "Ia"], dt=0.001, scale_factor=0.25)
    check(tmp_path / "b.hdf5")


@pytest.mark.parametrize("name", ["_FillValue", "missing_value"])
def test_a_fill_value_is_no_sample(tmp_path, name):
    counts = np.rint(1000 * SAMPLES.T).astype(np.int16)
    counts[-50:] = -32767
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["data"] = counts
        file["data"].attrs.update({name: -32767, "dt": 0.001, "scale_factor": 0.001})
    signal = read_signal(tmp_path / "a.h5", ReadOptions())
    np.testing.assert_allclose(signal.samples[:, :-50], SAMPLES[:, :-50], atol=0.001)
    assert np.isnan(signal.samples[:, -50:]).all()


@pytest.mark.parametrize("ending", [".h5", ".mat"])
@pytest.mark.parametrize("way", ["link", "storage", "virtual"])
def test_hdf5_never_leads_to_another_file(tmp_path, way, ending):
    with h5py.File(other := tmp_path / "other.h5", "w") as file:
        file["x"] = SAMPLES[0]
    with h5py.File(path := tmp_path / f"a{ending}", "w", userblock_size=512) as file:
        if way == "link":
            file["Ia"] = h5py.ExternalLink(str(other), "x")
        elif way == "storage":
            file.create_dataset("Ia", (600,), "f8", external=[(str(other), 0, 4800)])
        else:
            layout = h5py.VirtualLayout((600,), "f8")
            layout[:] = h5py.VirtualSource(str(other), "x", (600,))
            file.create_virtual_dataset("Ia", layout)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    with pytest.raises(BenchError, match=r"other files for '/?Ia'"):
        read_signal(path, ReadOptions(rate_hz=1000))


def test_parquet_gives_its_stamps_and_passes_over_text(tmp_path):
    stamps = np.datetime64("2026-03-01") + STAMPS
    table = pl.DataFrame({"at": stamps, "note": ["x"] * 600} | PHASES)
    table.with_columns(pl.col("at").dt.replace_time_zone("UTC")).write_parquet(tmp_path / "a")
    check((tmp_path / "a").rename(tmp_path / "take [1].parquet"))


def test_too_many_values_are_told_from_the_headers(tmp_path, monkeypatch):
    header = {"descr": "<f8", "fortran_order": False, "shape": (3, 10**9)}
    with (tmp_path / "a.npy").open("wb") as stream:
        np.lib.format.write_array_header_1_0(stream, header)
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.write(tmp_path / "a.npy", "a.npy")
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("x", (3, 10**9), "f8", chunks=True)
    pl.DataFrame(PHASES).write_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr("acquisition.files.limits.MOST_VALUES", 1799)
    for ending in ("npy", "npz", "h5", "parquet"):
        with pytest.raises(OverLimit):
            read_signal(tmp_path / f"a.{ending}", ReadOptions())


@pytest.mark.parametrize("ending", ["npy", "npz", "h5", "parquet", "cff", "mat"])
def test_a_file_that_is_not_what_its_ending_says_is_called_that(tmp_path, ending):
    (path := tmp_path / f"a.{ending}").write_text("1,2,3\n" * 100)
    with pytest.raises(BenchError, match="not what its ending says"):
        read_signal(path, ReadOptions())


@pytest.mark.parametrize(
    ("number", "words"),
    [(errno.EACCES, "permission"), (errno.EAGAIN, "locked"), (errno.EIO, "drive")],
)
def test_what_the_system_refuses_is_not_called_damage(tmp_path, monkeypatch, number, words):
    def refuse(*_, **__):
        raise OSError(number, "refused")

    (path := tmp_path / "a.wav").touch()
    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(BenchError, match=words) as caught:
        reading.read_sheets(path)
    assert str(path) in str(caught.value)
    assert "damaged" not in str(caught.value)


def test_a_mistake_of_our_own_is_logged_and_not_called_damage(tmp_path, monkeypatch):
    (path := tmp_path / "a.wav").touch()
    monkeypatch.setattr(log, "log_path", lambda: tmp_path / "log.txt")
    monkeypatch.setattr(wav, "check_size", None)
    with pytest.raises(BenchError, match="may well be sound"):
        reading.read_sheets(path)
    assert "TypeError" in (tmp_path / "log.txt").read_text()


@pytest.mark.parametrize(
    "name",
    [
        "simulink_struct_with_time.mat",
        "simulink_tout_yout.mat",
        "dspace_3ph.mat",
        "mat_table_v7.mat",
        "mat_timetable_v73.mat",
        "mat_vectors_and_string_v73.mat",
        "data.h5",
        "table.parquet",
        "comtrade_ascii.dat",
        "tdms_group_per_write.tdms",
        "tdms_timestamps_and_wf.tdms",
    ],
)
def test_a_labs_binary_files_need_no_options(data, name):
    if name.startswith("mat_t"):
        pytest.importorskip("matio")
    signal = read_signal(data / "lab-files" / name, ReadOptions())
    assert (signal.rate_hz, signal.samples.shape) == (2000, (3, 1200))
    assert signal.samples[0].std() == pytest.approx(7.0725, abs=1e-3)

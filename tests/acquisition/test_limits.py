"""Every limit of docs/files.md, through the real command under a cap of 1 GB."""

import io
import os
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pytest
from nptdms import ChannelObject, RootObject, TdmsWriter
from scipy.io import savemat, wavfile

from acquisition.files.formats import matlab_size
from tests.acquisition.test_formats import WRITERS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
resource = pytest.importorskip("resource")

MAIN = Path(__file__).parents[2] / "main.py"
TOO_MANY = 520_000_000
MEGABYTE = bytes(1_000_000)
CAPPED = """
import os, resource, runpy, sys
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
os.cpu_count = lambda: 16
sys.argv.pop(0)
sys.path.insert(0, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def capped(*arguments):
    """The finished command and its seconds of processor time, which a busy machine leaves alone."""
    before = os.times()
    command = [sys.executable, "-c", CAPPED, MAIN, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    return done, sum(os.times()[2:4]) - sum(before[2:4])


def sparse(path, start, size):
    path.write_bytes(start)
    os.truncate(path, len(start) + size)


def wav_header(values, mark=b"RIFF"):
    layout = struct.pack("<IHHIIHH", 16, 1, 1, 1000, 1000, 1, 8)
    size = struct.pack("<I", values)
    return mark + struct.pack("<I", values + 36) + b"WAVEfmt " + layout + b"data" + size


def tdms_header(values, properties):
    """Of one channel of bytes: a small file's, with its two lengths raised."""
    stream = io.BytesIO()
    channel = ChannelObject("Currents", "A", np.zeros(77, np.int8))
    with TdmsWriter(stream) as writer:
        writer.write_segment([RootObject(properties), channel])
    header = stream.getvalue()[:-77].replace(struct.pack("<Q", 77), struct.pack("<Q", values))
    return header[:12] + struct.pack("<Q", len(header) - 28 + values) + header[20:]


def deflated(*pieces):
    """Of (content, times) pairs, each compressed only once."""
    packed = b""
    for content, times in pieces:
        packer = zlib.compressobj(wbits=-15)
        packed += (packer.compress(content) + packer.flush(zlib.Z_FULL_FLUSH)) * times
    return packed + b"\3\0"


def add_member(archive, name, *pieces, size=None, checksum=0):
    """With the size and checksum that it is to state."""
    archive.writestr(name, deflated(*pieces))
    member = archive.getinfo(name)
    member.compress_type, member.CRC = zipfile.ZIP_DEFLATED, checksum
    member.file_size = size or sum(len(content) * times for content, times in pieces)
    if member.file_size < zipfile.ZIP64_LIMIT:  # The workbook reader also heeds this header.
        archive.fp.seek(member.header_offset)
        archive.fp.write(member.FileHeader())
        archive.fp.seek(archive.start_dir)


def zip_of(path, names, *pieces, size=None):
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            add_member(archive, name, *pieces, size=size)


def nested_mat(path, compressed):
    """A struct in a struct, with two fields of bytes that are too many only together."""

    def element(kind, content, more=0):
        return struct.pack("<II", kind, len(content) + more) + content + bytes(-len(content) % 8)

    def matrix(kind, rows, content, more):
        flags, shape = struct.pack("<II", kind, 0), struct.pack("<ii", rows, 1)
        return element(14, element(6, flags) + element(5, shape) + element(1, b"x") + content, more)

    def fields(*names):
        return struct.pack("<HHi", 5, 4, 8) + element(1, b"".join(n.ljust(8, b"\0") for n in names))

    half = TOO_MANY // 2
    array = matrix(8, half, element(1, b"", half), half)
    rest = 2 * (len(array) + half)
    start = matrix(2, 1, fields(b"run") + matrix(2, 1, fields(b"Ia", b"Ib"), rest), rest)
    header = b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM"
    if compressed:
        zeros = (MEGABYTE, half // len(MEGABYTE))
        packed = b"\x78\x9c" + deflated((start + array, 1), zeros, (array, 1), zeros)
        path.write_bytes(header + struct.pack("<II", 15, len(packed)) + packed)
    else:
        sparse(path, header + start + array, half)
        with path.open("ab") as file:
            file.write(array)
            file.truncate(file.tell() + half)


def hdf5_mat(path):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("run/take/Ia", (1, TOO_MANY), "f8", compression="gzip")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def workbook(path, *pieces, replacing="xl/worksheets/sheet1.xml", **stated):
    openpyxl.Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(path, "w") as archive:
        for name in set(source.namelist()) - {replacing}:
            archive.writestr(name, source.read(name))
        add_member(archive, replacing, *pieces, **stated)


def worksheet(path, rows, prefix=""):
    """`rows` has the filled columns of each row number."""
    xml = "".join(
        f'<row r="{number}">'
        + "".join(f'<c s="0" r="{column}{number}"><v>1.5</v></c>' for column in columns)
        + "</row>"
        for number, columns in rows.items()
    )
    xml = f"<worksheet><sheetData>{xml}</sheetData></worksheet>"
    content = xml.replace("<", f"<{prefix}").replace(f"<{prefix}/", f"</{prefix}").encode()
    workbook(path, (content, 1), checksum=zlib.crc32(content))


def columns(count):
    return [openpyxl.utils.get_column_letter(number + 1) for number in range(count)]


def many_files(folder):
    folder.mkdir()
    for number in range(100_001):
        os.close(os.open(f"{folder}/{number}.csv", os.O_CREAT))


def many_members(path):
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(100_001):
            archive.writestr(f"{number}.csv", b"")


WIDE = ",".join(["1.5"] * 300) + "\n"
VALUES, FILES, CELLS, COLUMNS = "000 values", "100,000 files", "000 cells", "256 columns"
OVER = {
    "long.wav": (VALUES, lambda p: sparse(p, wav_header(TOO_MANY), TOO_MANY)),
    "foreign.tdms": (VALUES, lambda p: sparse(p, tdms_header(TOO_MANY, {}), TOO_MANY)),
    "own.tdms": (
        VALUES,
        lambda p: sparse(p, tdms_header(TOO_MANY, {"motorbench_format": 2}), TOO_MANY),
    ),
    "nested.mat": (VALUES, lambda p: nested_mat(p, compressed=False)),
    "compressed.mat": (VALUES, lambda p: nested_mat(p, compressed=True)),
    "hdf5.mat": (VALUES, hdf5_mat),
    "long.csv": ("8 GB", lambda p: sparse(p, b"1,2,3\n", 8_100_000_000)),
    "wide.csv": (COLUMNS, lambda p: sparse(p, WIDE.encode() * 500, 2_000_000_000)),
    "wide-utf-16.csv": (COLUMNS, lambda p: sparse(p, (WIDE * 500).encode("utf-16"), 2_000_000_000)),
    "long-utf-16.csv": (
        "1 GB",
        lambda p: sparse(p, ("1,2\n" * 10**5).encode("utf-16"), 11 * 10**8),
    ),
    "to-az.xlsx": (CELLS, lambda p: worksheet(p, {1: columns(52), 1_000_000: "A"})),
    "lone-cell.xlsx": (CELLS, lambda p: worksheet(p, {1: "A", 1_000_000: ["XFD"]}, "x:")),
    "wide.xlsx": (COLUMNS, lambda p: worksheet(p, {1: columns(300), 90_000: "A"})),
    "large.xlsx": ("8 GB", lambda p: workbook(p, (MEGABYTE, 8100))),
    "lying.xlsx": (
        "damaged",
        lambda p: workbook(
            p,
            (MEGABYTE, 3000),
            replacing="xl/sharedStrings.xml",
            size=10,
            checksum=zlib.crc32(bytes(10)),
        ),
    ),
    "folder": (FILES, many_files),
    "many.zip": (FILES, many_members),
    "member.zip": ("8 GB", lambda p: zip_of(p, ["a.csv"], (MEGABYTE, 8100))),
    "total.zip": ("50 GB", lambda p: zip_of(p, [f"{n}.csv" for n in range(8)], (MEGABYTE, 7000))),
    "wav.zip": (
        VALUES,
        lambda p: zip_of(p, ["a.wav"], (wav_header(4 * 10**9), 1), (MEGABYTE, 4000)),
    ),
    "tdms.zip": (
        VALUES,
        lambda p: zip_of(p, ["a.tdms"], (tdms_header(7 * 10**9, {}), 1), (MEGABYTE, 7000)),
    ),
    "lying.zip": ("damaged", lambda p: zip_of(p, ["a.csv"], (MEGABYTE, 9000), size=1000)),
    "large-manifest.csv": ("50 MB", lambda p: sparse(p, b"file,label\n", 51_000_000)),
    "long-manifest.csv": (FILES, lambda p: p.write_text("file,label\n" + "a.csv,x\n" * 6_000_000)),
}
WITHIN = {
    "a.wav": lambda p: sparse(p, wav_header(400_000_000), 400_000_000),
    "a.tdms": lambda p: sparse(p, tdms_header(400_000_000, {}), 400_000_000),
    "a.csv": lambda p: sparse(p, b"1.5,2.5\n" * 20_000, 2_000_000_000),
    "a.xlsx": lambda p: worksheet(p, {1: columns(29), 1_000_000: "A"}),
}


@pytest.mark.parametrize("name", OVER)
def test_what_is_over_a_limit_is_refused_before_it_is_loaded(tmp_path, name):
    words, write = OVER[name]
    write(tmp_path / name)
    done, seconds = capped("import", tmp_path / "new", tmp_path / name, "--label", "x")
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert seconds < 5
    assert not (tmp_path / "new").exists()


def test_a_take_too_long_and_a_replay_too_fast_are_refused(tmp_path):
    wavfile.write(tmp_path / "a.wav", 192_000, np.sin(np.arange(200_000) / 600))
    for words, source, seconds in [
        ("14400 seconds", "sim:healthy", "14401"),
        ("limit is 100,000", f"replay:{tmp_path / 'a.wav'}", "1"),
    ]:
        options = ["--label", "x", "--source", source, "--seconds", seconds]
        done, spent = capped("record", tmp_path / "new", *options)
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr
        assert spent < 5


@pytest.mark.parametrize("name", WITHIN)
def test_running_out_of_memory_within_the_limits_is_not_called_damage(tmp_path, name):
    WITHIN[name](tmp_path / name)
    done, _ = capped("import", tmp_path / "new", tmp_path / name, "--label", "x", "--rate", "1000")
    assert (done.returncode, "not enough memory" in done.stderr) == (2, True), done.stderr
    assert "damaged" not in done.stderr


def test_an_ordinary_import_of_every_format_works_under_the_cap(tmp_path):
    for number in range(4):
        (folder := tmp_path / "files" / str(number)).mkdir(parents=True)
        for name, write in WRITERS.items():
            write(folder / name)
    done, _ = capped("import", tmp_path / "new", tmp_path / "files", "--rate", "1000")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("compressed", [False, True])
def test_the_values_in_matlab_structs_and_cells_are_counted(monkeypatch, compressed):
    inner = {"a": np.ones(3001), "b": np.ones(2001, np.int16), "unit": "A"}
    cells = np.array([np.ones(1000, np.float32), inner], dtype=object)
    savemat(stream := io.BytesIO(), {"s": {"t": inner}, "c": cells}, do_compression=compressed)
    monkeypatch.setattr(matlab_size, "MOST_VALUES", 20_000)
    assert 11_004 <= matlab_size.count_values(stream) < 11_200

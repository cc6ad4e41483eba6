"""WAV files, in shares of full scale."""

import io
import os
import struct
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from scipy.io import wavfile

from acquisition.files.limits import check_size
from acquisition.files.sheet import Column, Sheet
from acquisition.signals.arrays import Floats
from acquisition.signals.spooling import allocate, walk

_FIRST_CHUNK = 12
"""Its place, after the file's mark, size and kind."""
_LARGEST_FORMAT = 1024
"""Bytes of the chunk that describes the samples. The longest kind has 40."""


class _Data(NamedTuple):
    """Where the samples lie, in bytes."""

    start: int = 0
    held: int = 0
    stated: int = 0
    value_bytes: int = 1
    frame_bytes: int = 1
    format_chunk: bytes = b""
    order: str = "<"

    @property
    def values(self) -> int:
        return self.held // self.value_bytes


def read(path: Path) -> list[Sheet]:
    with path.open("rb") as stream:
        data = _data_in(stream)
        check_size(path, values=data.values)
        if not data.format_chunk:
            raise ValueError("it has no WAV header")
        if data.held < data.frame_bytes:
            return []
        rate_hz, values = _in_pieces(stream, data)
    notes = ["The file ends early; what it holds is used."] if data.held < data.stated else []
    columns = [Column(str(number), own, "FS") for number, own in enumerate(values, 1)]
    return [Sheet(columns, rate_hz=rate_hz, notes=notes, rate_is_sure=True)]


def _decoded(source: IO[bytes]) -> tuple[float, Floats]:
    """The rate in Hz, and (channels, time)."""
    rate_hz, samples = wavfile.read(source)
    values = samples.reshape(len(samples), -1).T.astype(np.float64)
    if samples.dtype.kind in "iu":
        values /= 2.0 ** (8 * samples.itemsize - 1)
    if samples.dtype.kind == "u":  # Unsigned samples are centred on half their range.
        values -= 1
    return float(rate_hz), values


def _in_pieces(stream: IO[bytes], data: _Data) -> tuple[float, Floats]:
    """SciPy reads only whole files, so each piece is handed to it as one."""
    values = allocate(data.frame_bytes // data.value_bytes, data.held // data.frame_bytes)
    mark, size = b"RIFX" if data.order == ">" else b"RIFF", struct.Struct(f"{data.order}I")
    described = b"WAVEfmt " + size.pack(len(data.format_chunk)) + data.format_chunk
    stream.seek(data.start)
    for span in walk(values):
        frames = stream.read((span.stop - span.start) * data.frame_bytes)
        body = described + b"data" + size.pack(len(frames)) + frames
        rate_hz, values[:, span] = _decoded(io.BytesIO(mark + size.pack(len(body)) + body))
    return rate_hz, values


def count_values(stream: IO[bytes]) -> int:
    """What the header states, or what the file has room for if that is less."""
    return _data_in(stream).values


def _data_in(stream: IO[bytes]) -> _Data:
    end = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    mark = stream.read(_FIRST_CHUNK)[:4]
    order = ">" if mark == b"RIFX" else "<"
    chunk, layout = struct.Struct(f"{order}4sI"), struct.Struct(f"{order}2xH8xH")
    data, long_size = _Data(order=order), end
    while mark in (b"RIFF", b"RIFX", b"RF64") and stream.tell() + chunk.size <= end:
        kind, size = chunk.unpack(stream.read(chunk.size))
        start = stream.tell()
        if kind == b"fmt ":
            described = stream.read(min(max(size, layout.size), _LARGEST_FORMAT))
            channels, frame_bytes = layout.unpack_from(described)
            if not 0 < channels <= frame_bytes:
                raise ValueError("its header states no channels, or no room for them")
            data = data._replace(
                value_bytes=frame_bytes // channels, frame_bytes=frame_bytes, format_chunk=described
            )
        elif kind == b"ds64":  # RF64 states the size of its data here.
            [long_size] = struct.unpack("<8xQ", stream.read(16))
        elif kind == b"data":
            stated = long_size if mark == b"RF64" else size
            return data._replace(start=start, held=min(stated, end - start), stated=stated)
        elif not any(kind):  # Blank, and so is the rest.
            break
        stream.seek(start + size + size % 2)
    return data

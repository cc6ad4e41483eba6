"""The values of a TDMS channel, without holding a long one in memory.

npTDMS reads no less than all that was written to a channel in one go, and that may be the whole
recording. So such a read is put off. npTDMS then hands back its untouched buffer, which takes no
memory and tells the values' type, and they are read from their place a piece at a time.
"""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acquisition.signals.spooling import PIECE, is_long


class _PutOff(NamedTuple):
    position: int
    buffer: NDArray[np.uint8]

    def is_all_of(self, values: NDArray[Any]) -> bool:
        """Not so if they were scaled, converted or picked from among those of other channels."""
        is_same_place = values.ctypes.data == self.buffer.ctypes.data
        return is_same_place and values.flags.c_contiguous and values.nbytes == self.buffer.nbytes


class TdmsStream(io.BufferedReader):
    """The file to open npTDMS on."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(os.fspath(path)))
        self._put_off: list[_PutOff] | None = None

    def readinto(self, buffer: Any, /) -> int:
        if self._put_off is None or not is_long(len(buffer)):
            return super().readinto(buffer)
        position = self.tell()
        size = max(0, min(len(buffer), os.fstat(self.fileno()).st_size - position))
        if size:
            self._put_off.append(_PutOff(position, np.frombuffer(buffer, np.uint8, size)))
            self.seek(position + size)
        return size

    def values_of(self, channel: Any, length: int) -> Iterator[NDArray[Any]]:
        """Its first `length` values, scaled. Several channels may be read in turns."""
        if not length:
            return
        for part in self._parts(channel):
            yield part[:length]
            length -= len(part)
            if length <= 0:
                return

    def _parts(self, channel: Any) -> Iterator[NDArray[Any]]:
        chunks, done = channel.data_chunks(), 0
        while True:
            put_off: list[_PutOff] = []
            self._put_off = put_off
            try:
                chunk = next(chunks, None)
            finally:
                self._put_off = None
            if chunk is None:
                return
            position, values = self.tell(), np.asarray(chunk[:])
            if not put_off:
                yield values
            elif len(put_off) == 1 and put_off[0].is_all_of(values):
                yield from self._pieces(put_off[0].position, len(values), values.dtype)
            else:
                del chunk, chunks, values, put_off
                yield channel.read_data(done)
                return
            done += len(values)
            self.seek(position)

    def _pieces(self, position: int, count: int, dtype: np.dtype[Any]) -> Iterator[NDArray[Any]]:
        for start in range(0, count, PIECE):
            wanted = min(PIECE, count - start)
            self.seek(position + start * dtype.itemsize)
            yield np.frombuffer(self.read(wanted * dtype.itemsize), dtype, wanted)


def in_equal_pieces(parts: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """The same values, `PIECE` at a time, and then the rest."""
    held: list[NDArray[Any]] = []
    count = 0
    for part in parts:
        held.append(part)
        count += len(part)
        while count >= PIECE:
            values = held[0] if len(held) == 1 else np.concatenate(held)
            yield values[:PIECE]
            count -= PIECE
            held = [values[PIECE:]] if count else []
    if count:
        yield np.concatenate(held)

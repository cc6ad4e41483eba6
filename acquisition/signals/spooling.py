"""Long arrays that live in a scratch file, so that memory does not grow with a signal's length.

A spooled array is an ordinary NumPy array. Whatever part of it is touched counts as memory until
it is released, so code that may meet one walks it with `pieces` or `walk`.
"""

import ctypes
import errno
import math
import mmap
import os
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import DTypeLike, NDArray

from acquisition.signals.arrays import Floats
from acquisition.system.errors import BenchError

Kind = TypeVar("Kind", bound=np.generic)

LARGEST_IN_MEMORY = 32 << 20
"""Bytes of one array. Our choice: a few such arrays at once leave room for the window."""
PIECE = 1 << 18
"""Samples of a channel at a time. Our choice: 2 MB, which makes the cost of a step negligible."""
USUAL_COLUMNS = 8
"""Our choice, for an array whose like cannot be counted: time, currents, voltages and speed."""
_AROUND = 2 << 20
"""Bytes. Linux maps the neighbours of a page that is touched, up to the size of a huge page."""


class NoScratchSpace(BenchError):
    """The scratch file of a long signal cannot be made."""


class _Mapping(mmap.mmap):
    """The memory of a spooled array."""


def scratch_folder() -> Path:
    """In the user's cache, because the folder for temporary files may itself be in memory."""
    import platformdirs

    return platformdirs.user_cache_path("MotorBench", appauthor=False) / "scratch"


@contextmanager
def _scratch_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOMEM:
            raise MemoryError from error
        raise NoScratchSpace(
            f"A long signal needs scratch space in {scratch_folder()}, which cannot be written "
            f"({error.strerror or error}). Free some space on that disk."
        ) from error


def _scratch_file() -> IO[bytes]:
    """The system removes it when its last user ends, however that happens."""
    folder = scratch_folder()
    folder.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryFile(dir=folder)


def _reserve(file: IO[bytes], size: int) -> None:
    """Claim the space now: a mapped page that finds the disk full would end the process."""
    if sys.platform == "linux":
        os.posix_fallocate(file.fileno(), 0, size)
    else:
        zeros = bytes(1 << 20)
        for start in range(0, size, len(zeros)):
            file.write(zeros[: size - start])
        file.flush()


def _mapped(file: IO[bytes], shape: Sequence[int], dtype: DTypeLike) -> NDArray[Any]:
    """The mapping keeps its own handle, so the file lasts as long as any view of the array."""
    return np.ndarray(tuple(shape), dtype, _Mapping(file.fileno(), 0))


def is_long(size: int) -> bool:
    """Whether so many bytes are spooled."""
    return size > LARGEST_IN_MEMORY


def allocate(*shape: int, dtype: DTypeLike = np.float64, among: int = 1) -> NDArray[Any]:
    """Like `np.empty`, but spooled if it is long. It is one `among` so many of its size."""
    size = np.dtype(dtype).itemsize * math.prod(shape)
    if not is_long(size * among):
        return np.empty(shape, dtype)
    with _scratch_errors(), _scratch_file() as file:
        _reserve(file, size)
        return _mapped(file, shape, dtype)


class Spool:
    """A vector of unknown length, which moves to a scratch file once it has grown long."""

    def __init__(self, among: int = 1, *, at_once: bool = False) -> None:
        self._among, self._at_once = among, at_once
        self._held: list[NDArray[Any]] = []
        self._file: IO[bytes] | None = None
        self.length = 0

    def append(self, values: NDArray[Any]) -> None:
        """They must be of the type of the first, and must not be changed afterwards."""
        self._dtype = values.dtype
        self.length += len(values)
        self._held.append(values)
        if not (self._at_once or is_long(self.length * values.itemsize * self._among)):
            return
        with _scratch_errors():
            if self._file is None:
                self._file = _scratch_file()
                weakref.finalize(self, _discard, self._file)
            for held in self._held:
                for piece in pieces(held):
                    self._file.write(np.ascontiguousarray(piece).view(np.uint8).data)
        self._held.clear()

    def array(self) -> NDArray[Any]:
        """All that was appended, which must be at least one vector, however short."""
        if self._file is None:
            return self._held[0] if len(self._held) == 1 else np.concatenate(self._held)
        with _scratch_errors(), self._file:
            self._file.flush()
            return _mapped(self._file, [self.length], self._dtype)


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # What a full disk refused is not wanted any more.
        file.close()


def _mapping_of(array: NDArray[Any]) -> _Mapping | None:
    owner: object = array
    while owner is not None and not isinstance(owner, _Mapping):
        owner = getattr(owner, "base", None)
    return owner


def is_spooled(array: NDArray[Any]) -> bool:
    return _mapping_of(array) is not None


def release(*arrays: NDArray[Any]) -> None:
    """Give back the memory of spooled arrays, or of views of them. Their values stay."""
    for array in arrays:
        mapping = _mapping_of(array)
        if mapping is not None:
            _give_back(mapping, 0, len(mapping))


def _release_around(part: NDArray[Any]) -> None:
    """Giving back the whole mapping after each piece would take time with the length squared."""
    mapping = _mapping_of(part)
    if mapping is None or not part.size:
        return
    address = _address_of(mapping)
    for row in np.ndindex(part.shape[:-1]):
        low, high = byte_bounds(part[row])
        start = max(0, (low - address) // _AROUND - 1) * _AROUND
        _give_back(mapping, start, min(high - address + _AROUND, len(mapping)))


def _address_of(mapping: _Mapping) -> int:
    return int(np.frombuffer(mapping, np.uint8).ctypes.data)


def _give_back(mapping: _Mapping, start: int, stop: int) -> None:
    if sys.platform == "win32":
        # Unlocking pages that are not locked takes them out of the working set.
        address = ctypes.c_void_p(_address_of(mapping) + start)
        ctypes.windll.kernel32.VirtualUnlock(address, ctypes.c_size_t(stop - start))
    else:
        mapping.madvise(mmap.MADV_DONTNEED, start, stop - start)


def walk(*arrays: NDArray[Any], size: int = PIECE) -> Iterator[slice]:
    """Slices that cover the first array's last axis. What each touched is released after it."""
    length = arrays[0].shape[-1]
    spooled = [array for array in arrays if is_spooled(array)]
    try:
        for start in range(0, length, size):
            span = slice(start, min(start + size, length))
            yield span
            for array in spooled:
                _release_around(array[..., span] if array.shape[-1] == length else array)
    finally:
        release(*spooled)


def pieces(samples: NDArray[Kind], size: int = PIECE) -> Iterator[NDArray[Kind]]:
    """Views of (..., time) in turn, each released when the next is asked for."""
    return (samples[..., span] for span in walk(samples, size=size))


def filled(
    parts: Iterable[NDArray[Any]], *shape: int, dtype: DTypeLike = np.float64, among: int = 1
) -> NDArray[Any]:
    """A new array of these vectors end to end, spooled if it is long.

    Writing them to the file takes a fraction of the time that touching its mapped pages would.
    """
    size = math.prod(shape)
    if not is_long(size * np.dtype(dtype).itemsize * among):
        return np.concatenate([np.empty(0, dtype), *parts], dtype=dtype).reshape(shape)
    spool = Spool(at_once=True)
    for part in parts:
        for piece in pieces(part):
            spool.append(piece.astype(dtype, copy=False))
    return spool.array().reshape(shape)


def stacked(rows: Sequence[NDArray[Any]], factors: Sequence[float] | None = None) -> Floats:
    """A new (rows, time) array of equally long rows, each times its factor."""
    parts = (
        piece if factor == 1 else np.multiply(piece, factor, dtype=np.float64)
        for row, factor in zip(rows, factors or [1.0] * len(rows), strict=True)
        for piece in pieces(row)
    )
    return filled(parts, len(rows), len(rows[0]))


def stacked_in_place(rows: Sequence[NDArray[Any]], factors: Sequence[float]) -> Floats:
    """As `stacked`, but rows that are already so in one scratch file are not copied."""
    first, mapping = rows[0], _mapping_of(rows[0])
    if mapping is None or set(factors) != {1}:
        return stacked(rows, factors)
    for place, row in enumerate(rows):
        follows = _mapping_of(row) is mapping and _follows(first, row, place)
        if not (follows and row.dtype == np.float64 and row.flags.c_contiguous):
            return stacked(rows, factors)
    offset = first.ctypes.data - _address_of(mapping)
    return np.ndarray((len(rows), len(first)), np.float64, mapping, offset)


def _follows(first: NDArray[Any], row: NDArray[Any], place: int) -> bool:
    return bool(row.ctypes.data == first.ctypes.data + place * first.nbytes)

"""A reader's result from another process, whose long arrays come over a piece at a time."""

import io
import pickle
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from acquisition.signals.spooling import USUAL_COLUMNS, allocate, is_long, is_spooled, release, walk

T = TypeVar("T")

_waiting: dict[int, NDArray[Any]] = {}
"""In the reader's process: the arrays that have yet to be fetched, by their tickets' numbers."""


class _Ticket(NamedTuple):
    number: int
    shape: tuple[int, ...]
    dtype: str


def read_in(process: Executor, read: Callable[[Path], T], path: Path) -> T:
    """`process` has one worker, and no other work until this returns."""
    packed = process.submit(_read_and_pack, read, path).result()
    try:
        result: T = _Unpacker(packed, process).load()
    finally:
        process.submit(_forget).result()
    return result


class _Packer(pickle.Pickler):
    def persistent_id(self, value: object) -> _Ticket | None:
        if not isinstance(value, np.ndarray) or not value.ndim:
            return None
        if not (is_spooled(value) or is_long(value.nbytes * USUAL_COLUMNS)):
            return None
        _waiting[id(value)] = value
        return _Ticket(id(value), value.shape, value.dtype.str)


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, process: Executor) -> None:
        super().__init__(io.BytesIO(packed))
        self._process = process
        self._fetched: dict[int, NDArray[Any]] = {}

    def persistent_load(self, ticket: _Ticket) -> NDArray[Any]:
        if ticket.number not in self._fetched:
            array = allocate(*ticket.shape, dtype=ticket.dtype, among=USUAL_COLUMNS)
            for span in walk(array):
                array[..., span] = self._process.submit(_piece, ticket.number, span).result()
            self._fetched[ticket.number] = array
        return self._fetched[ticket.number]


def _read_and_pack(read: Callable[[Path], object], path: Path) -> bytes:
    stream = io.BytesIO()
    _Packer(stream, pickle.HIGHEST_PROTOCOL).dump(read(path))
    return stream.getvalue()


def _piece(number: int, span: slice) -> NDArray[Any]:
    piece = np.array(_waiting[number][..., span])
    release(_waiting[number])
    return piece


def _forget() -> None:
    _waiting.clear()

"""The worker process's end of a background job. It is free of Qt, so that it starts quickly."""

import ctypes
import importlib
import inspect
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pkgutil import resolve_name
from typing import Any, TypeVar

from acquisition.system.jobs.progress import Progress

T = TypeVar("T")
CUT_OFF = "The work was cut off, perhaps for lack of memory. Try again."
LONGEST_TEXT = 200
"""Characters of a progress text."""


class Slot(ctypes.Structure):
    """Shared memory through which one job reports and is cancelled."""

    _fields_ = (
        ("cancelled", ctypes.c_bool),
        ("share", ctypes.c_double),
        ("text", ctypes.c_wchar * (2 * LONGEST_TEXT + 1)),  # On Windows a character can take two.
    )


_slots: list[Slot] = []


def worker_pool(slots: Any) -> ProcessPoolExecutor:
    """One worker, which ends with the program that started it."""
    return process_pool(1, _slots_are, slots)


def process_pool(count: int, prepare: Callable[[T], None], given: T) -> ProcessPoolExecutor:
    """Workers that end with this process and leave Ctrl+C to it. Each first calls `prepare`."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(count, context, _start_worker, (prepare, given))


def _slots_are(slots: Sequence[Slot]) -> None:
    _slots.extend(slots)


def _start_worker(prepare: Callable[[Any], None], given: object) -> None:
    prepare(given)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def run_job(number: int, work: Callable[..., object], arguments: Sequence[object]) -> object:
    slot = _slots[number]

    def report(share: float, text: str) -> None:
        slot.share = share
        if text:
            slot.text = text[:LONGEST_TEXT]

    progress = Progress(report, lambda: slot.cancelled)
    progress(0)
    if "progress" in inspect.signature(work).parameters:
        return work(*arguments, progress=progress)
    return work(*arguments)


def preload(*modules: str) -> None:
    """A job that makes later jobs start at once."""
    for name in modules:
        importlib.import_module(name)


def call_named(name: str, *arguments: object) -> object:
    """A job, given as `module:function`, that only the worker has to import."""
    return resolve_name(name)(*arguments)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)

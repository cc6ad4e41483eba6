"""Work spread over the cores."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

ITEMS_A_PROCESS = 80
"""Our choice: a process starts in the time that some forty takes are measured in."""
_MOST_PROCESSES = 8
"""Our choice: each holds about 100 MB."""
_MOST_THREADS = 16
_worker = threading.local()
"""A pool's thread has `cores`: its share, for work that it spreads in turn."""


def on_all_cores(work: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
    """Results in order. Threads do, because the heavy loops release the GIL.

    Work that has not begun is dropped when one item fails or the results are closed.
    """
    items = list(items)
    if _cores() == 1:
        yield from map(work, items)
        return
    pool = _pool_for(len(items))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def processes_for(items: int) -> int:
    """How many processes so many takes pay for. Under two, none is worth starting."""
    return min(_cores(), _MOST_PROCESSES, items // ITEMS_A_PROCESS)


def in_processes(work: Callable[[T], R], items: Sequence[T]) -> Generator[R, None, None]:
    """Like `on_all_cores`, for work of many small NumPy steps, whose threads wait for each other.

    The work, the items and the results must pickle.
    """
    # Importing them takes longer than most commands can spare.
    from concurrent.futures.process import BrokenProcessPool

    from acquisition.system.jobs.worker import CUT_OFF, process_pool

    pool = process_pool(processes_for(len(items)), _keep_to, 1)
    try:
        yield from pool.map(work, items)
    except BrokenProcessPool as error:
        raise BenchError(CUT_OFF) from error
    finally:
        pool.shutdown(cancel_futures=True)


def jobs_on_all_cores(jobs: Sequence[Callable[[Progress], R]], progress: Progress) -> list[R]:
    """Results in order, of long jobs that report their own progress, each with an equal part.

    A failure or an interruption cancels those that are running.
    """
    shares, lock, ended = [0.0] * len(jobs), threading.Lock(), threading.Event()

    def run(place: int) -> R:
        def report(share: float, text: str) -> None:
            with lock:
                shares[place] = share
                progress.report(sum(shares) / len(jobs), text)

        result = jobs[place](Progress(report, lambda: ended.is_set() or progress.cancelled()))
        shares[place] = 1.0
        return result

    pool = _pool_for(len(jobs))
    try:
        futures = [pool.submit(run, place) for place in range(len(jobs))]
        for future in as_completed(futures):
            future.result()
        return [future.result() for future in futures]
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)


def _pool_for(items: int) -> ThreadPoolExecutor:
    cores = _cores()
    share = max(1, cores // max(1, items))
    return ThreadPoolExecutor(cores, initializer=_keep_to, initargs=(share,))


def _cores() -> int:
    return getattr(_worker, "cores", min(os.cpu_count() or 1, _MOST_THREADS))


def _keep_to(cores: int) -> None:
    _worker.cores = cores

"""Work spread over the cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def on_all_cores(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Results in order. Threads do, because the heavy loops release the GIL.

    Work that has not begun is dropped when the caller stops reading or one item fails.
    """
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 16))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)

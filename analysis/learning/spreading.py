"""The quickest way to share the measuring of some takes among the cores."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from acquisition.system.jobs.parallel import in_processes, on_all_cores, processes_for
from acquisition.workspace.records import Recording
from analysis.methods.recipe import Recipe

T = TypeVar("T")
R = TypeVar("R")

WORTH_THREADS = 60_000
"""Values in a take. Our choice: on shorter ones, threads lose more to each other than they gain."""


def spread(
    work: Callable[[T], R],
    items: Sequence[T],
    takes: Sequence[Recording],
    recipes: Sequence[Recipe],
    *,
    pickles: bool = False,
) -> Iterator[R]:
    """Results in order, with an item for each take. Work that `pickles` may go to processes."""
    # The decompositions' compiled loops run freely in threads, and each process would load them.
    if any(recipe.family.decomposes for recipe in recipes):
        return on_all_cores(work, items)
    if pickles and processes_for(len(items)) > 1:
        return in_processes(work, items)
    if takes and statistics.fmean(take.samples * take.phases for take in takes) > WORTH_THREADS:
        return on_all_cores(work, items)
    return map(work, items)

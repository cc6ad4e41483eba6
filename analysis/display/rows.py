"""The rows of a long table."""

from collections.abc import Callable, Sequence
from functools import cache


class RowsOnDemand(Sequence[Sequence[str]]):
    """`word` gives the cells of the row at a place, and is asked only once that is looked at."""

    def __init__(self, count: int, word: Callable[[int], Sequence[str]]) -> None:
        self._count, self._word = count, cache(word)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: int) -> Sequence[str]:  # type: ignore[override]
        return self._word(range(self._count)[place])

"""How the hot loops are compiled.

Numba compiles a kernel again only when its own file changes. After editing one that is called
from another file, delete `__pycache__` here.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F) -> F:
    """Cached on disk, and free of the interpreter lock while it runs."""
    return cast(
        F, njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})(function)
    )


def loose_kernel(function: F) -> F:
    """As `kernel`, but sums may be reordered so that they use vector instructions."""
    return cast(F, njit(cache=True, nogil=True, error_model="numpy", fastmath=True)(function))

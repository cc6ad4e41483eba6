"""A signal's turning points, and their mirror images beyond its ends, as EMD-signal sets them.

With a plain loop in place of numba's private bit count, EMD takes about 1.25 times as long on
current, and 1.1 times on noise.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from acquisition.signals.arrays import Floats, Indices
from analysis.methods.hht.compiled import kernel


@kernel
def find_turns(x: Floats, turns: Indices, rising: NDArray[np.uint8]) -> tuple[int, bool]:
    """Fill `turns` with the maxima and minima, which alternate. Gives their count, and whether
    the first is a maximum. `rising` is scratch space: a multiple of 64 long, and longer than `x`.
    """
    steps, ties = len(x) - 1, False
    after = x[1:]
    for i in range(steps):
        rising[i] = after[i] > x[i]
        ties |= after[i] == x[i]
    if ties:
        return _turns_with_plateaus(x, turns)
    rising[steps:] = rising[steps - 1]
    # A branch for each sample would be mispredicted, so 64 slopes are compared at once, as bits.
    words, count, previous = rising.view(np.uint64), 0, np.uint64(rising[0])
    for group in range(len(words) // 8):
        bits = np.uint64(0)
        for word in range(8):
            packed = (words[8 * group + word] * np.uint64(0x0102040810204080)) >> np.uint64(56)
            bits |= packed << np.uint64(8 * word)
        changes = bits ^ ((bits << np.uint64(1)) | previous)
        previous = bits >> np.uint64(63)
        while changes:
            turns[np.uint64(count)] = 64 * group + np.intp(trailing_zeros(changes))
            count += 1
            changes &= changes - np.uint64(1)
    return count, rising[0] == 1


@kernel
def _turns_with_plateaus(x: Floats, turns: Indices) -> tuple[int, bool]:
    """A flat top turns at its middle. Like the reference, this passes over a plateau that starts
    at the second sample, and takes the last slope as the one before the first sample.
    """
    count, first_is_max, start = 0, False, 0
    before = x[-1] - x[-2]
    for i in range(len(x) - 1):
        slope = x[i + 1] - x[i]
        if slope != 0:
            opposed = before != 0 and (before > 0) != (slope > 0)
            if opposed and i > 0 and not (start == 1 and i > 1):
                if count == 0:
                    first_is_max = slope < 0
                turns[count] = np.intp(np.rint((start + i) / 2))
                count += 1
            before, start = slope, i + 1
    return count, first_is_max


@kernel
def mirror_end(x: Floats, turns: Indices, sign: float, images: Indices) -> int:
    """Choose the samples to mirror beyond the start of `x`, and give the axis to mirror them in.

    `sign` is 1 if the first turn is a maximum, else -1. Row 0 of `images` gets two samples for
    that kind of turn and row 1 for the other, the outer one first; a lone one stands twice.
    """
    last = len(turns) - 1
    near, far = turns[0], turns[1]
    axis = 0
    if sign * x[0] > sign * x[far]:
        images[0, 0], images[0, 1] = turns[4 if last >= 4 else 2], turns[2]
        images[1, 0], images[1, 1] = turns[3 if last >= 3 else 1], far
        if 2 * near <= min(images[0, 0], images[1, 0]):  # The images reach past the end.
            axis = near
        else:
            images[0, 0], images[0, 1] = turns[2], near
    else:
        images[0, 0], images[0, 1] = turns[2], near
        images[1, 0], images[1, 1] = far, 0
    return int(axis)

"""The upper and lower envelope of a sift: not-a-knot cubic splines with whole-numbered knots."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from acquisition.signals.arrays import Floats
from analysis.methods.hht.compiled import kernel

LANES = 8
"""Samples that are evaluated at once."""


@kernel
def interpolate(time: Floats, value: Floats, scratch: Floats, out: Floats) -> None:
    """The spline at 0, 1, 2, ... into `out[LANES:]`. `scratch` is (knots, 3) or longer.

    The knots' slopes solve a tridiagonal system: elimination runs forwards, and each piece is
    evaluated as substitution passes it on the way back.
    """
    slope = _eliminate(time, value, scratch)
    end = len(out) - LANES
    for back in range(2, len(time) + 1):
        i = np.uint64(len(time) - back)
        per_step, next_slope = scratch[i, 0], slope
        slope = scratch[i, 2] - scratch[i, 1] * next_slope
        chord = (value[i + np.uint64(1)] - value[i]) * per_step
        bend = (slope + next_slope - 2 * chord) * per_step
        square = (chord - slope) * per_step - bend
        start, at = max(int(time[i]), 0), end
        while at > start:  # What runs past the piece is overwritten by the one before.
            _store_cubic(out, at, at - LANES - time[i], value[i], slope, square, bend * per_step)
            at -= LANES
        end = min(start, end)


@kernel
def _eliminate(time: Floats, value: Floats, scratch: Floats) -> float:
    """Each row gets 1 / step, the upper entry and the right-hand side. Gives the last slope."""
    last = len(time) - 1
    left, right = time[1] - time[0], time[2] - time[1]
    chord = (value[1] - value[0]) / left
    diagonal, above, target = _end_row(left, right, chord, (value[2] - value[1]) / right, last)
    reduced, slope = above / diagonal, target / diagonal
    scratch[0, 0], scratch[0, 1], scratch[0, 2] = 1 / left, reduced, slope
    # Each pivot is a ratio of determinants, so that no step has to wait for a division.
    before, determinant = 1.0, diagonal
    earlier, earlier_chord = left, chord
    for i in range(np.uint64(1), np.uint64(last)):
        following = i + np.uint64(1)
        right = time[following] - time[i]
        per_step = 1 / right
        next_chord = (value[following] - value[i]) * per_step
        before, determinant = determinant, 2 * (left + right) * determinant - right * above * before
        scale = before / determinant
        if determinant > 1e200:
            before, determinant = scale, 1.0
        slope = 3 * (right * chord + left * next_chord) * scale - right * scale * slope
        above, reduced = left, left * scale
        scratch[i, 0], scratch[i, 1], scratch[i, 2] = per_step, reduced, slope
        earlier, earlier_chord, left, chord = left, chord, right, next_chord
    diagonal, below, target = _end_row(left, earlier, chord, earlier_chord, last)
    return (target - below * slope) / (diagonal - below * reduced)


@kernel
def _end_row(
    outer: float, inner: float, outer_chord: float, inner_chord: float, pieces: int
) -> tuple[float, float, float]:
    if pieces == 2:  # The reference uses a natural spline here.
        return 2.0, 1.0, 3 * outer_chord
    both = outer + inner
    return inner, both, ((outer + 2 * both) * inner * outer_chord + outer**2 * inner_chord) / both


def _cubic_in_lanes(_: Any, out: Any, at: Any, x: Any, c0: Any, c1: Any, c2: Any, c3: Any) -> Any:
    """out[at + k] = the cubic at x + k, for all `LANES` values of k in one vector.

    The compiler's own vector loops pay off only on long pieces, and most are a few samples. With
    a plain loop, EMD takes about 1.1 times as long on current and 1.5 times on noise.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), LANES)
        zeros = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)

        def spread(scalar: Any) -> Any:
            first = builder.insert_element(vector(ir.Undefined), scalar, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, zeros)

        places = builder.fadd(spread(values[2]), vector([float(k) for k in range(LANES)]))
        result = spread(values[6])
        for coefficient in values[5:2:-1]:
            product = builder.fmul(result, places, flags=["contract"])
            result = builder.fadd(product, spread(coefficient), flags=["contract"])
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        target = builder.bitcast(builder.gep(data, [values[1]]), vector.as_pointer())
        builder.store(result, target, align=8)

    return types.void(out, types.intp, *[types.float64] * 5), emit


_store_cubic = intrinsic(_cubic_in_lanes)

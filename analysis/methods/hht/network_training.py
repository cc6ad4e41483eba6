"""Scaled conjugate gradient, for one network or for many in step.

Moller, "A scaled conjugate gradient algorithm for fast supervised learning", 1993.
Weights, gradients and directions are float32, with a column for each network.
"""

import numpy as np
from numpy.typing import NDArray

from acquisition.signals.arrays import Floats, Indices
from analysis.methods.hht.compiled import loose_kernel
from analysis.methods.hht.network_gradient import Singles, aligned_zeros, f32, loss_and_gradient
from analysis.methods.hht.network_lanes import losses_and_gradients

TOLERANCE = 1e-4
"""Training ends early once the gradient for each example is this small. Our choice."""


@loose_kernel
def train(
    weights: Singles,
    inputs: Singles,
    targets: Singles,
    examples: Indices,
    units: int,
    most_steps: int,
) -> int:
    """Improve `weights` in place. Gives the number of steps that the slowest network took.

    `examples` is each network's count, or 0 for an idle one.
    `inputs` and `targets` of a lone network are as in `network_gradient`, and those of many as
    in `network_lanes`.
    """
    size, networks = weights.shape
    scratch = np.empty((2 * units + len(targets), inputs.shape[1]), np.float32)
    vectors = aligned_zeros(4 * weights.size).reshape(4, size, networks)
    gradient, direction, trial, trial_gradient = vectors[0], vectors[1], vectors[2], vectors[3]
    zero, one = np.zeros(networks, np.float32), np.ones(networks, np.float32)
    # `take` is 1 where the last trial was accepted; `keep` is 1 - take, and `against` is -take.
    keep, take, against, beta = zero.copy(), one.copy(), -one, zero.copy()
    length, ascent, bend = zero.copy(), zero.copy(), zero.copy()
    steepness, overlap, reach = zero.copy(), zero.copy(), zero.copy()
    loss, trial_loss, damped = np.zeros(networks), np.zeros(networks), np.zeros(networks)
    damping, active = np.full(networks, 1e-4), examples > 0
    _evaluate(weights, inputs, targets, scratch, gradient, loss, True)
    _blend(zero, direction, against, gradient)
    for step in range(most_steps):
        _dots(direction, direction, length)
        _dots(direction, gradient, ascent)
        _dots(gradient, gradient, steepness)
        _probe(steepness, length, damping, examples, active, reach)
        if not active.any():
            return step
        if take.any():  # The curvature along the direction, from a second gradient.
            _step(weights, reach, direction, trial)
            _evaluate(trial, inputs, targets, scratch, trial_gradient, trial_loss, False)
            _dots(direction, trial_gradient, bend)
        for n in range(networks):
            if active[n]:
                curvature = (np.float64(bend[n]) - ascent[n]) / reach[n]
                if curvature + damping[n] * length[n] <= 0:
                    damping[n] = -2 * curvature / length[n]
                damped[n] = curvature + damping[n] * length[n]
                reach[n] = -ascent[n] / damped[n]
        _step(weights, reach, direction, trial)
        _evaluate(trial, inputs, targets, scratch, trial_gradient, trial_loss, True)
        _dots(trial_gradient, trial_gradient, steepness)
        _dots(trial_gradient, gradient, overlap)
        for n in range(networks):
            keep[n], take[n], beta[n], against[n] = 1, 0, 1, 0
            if not active[n]:
                continue
            descent = -np.float64(ascent[n])
            agreement = 2 * damped[n] * (loss[n] - trial_loss[n]) / descent**2
            if agreement >= 0:
                keep[n], take[n], against[n], loss[n] = 0, 1, -1, trial_loss[n]
                beta[n] = 0.0 if (step + 1) % size == 0 else (steepness[n] - overlap[n]) / descent
            damping[n] = _next_damping(damping[n], agreement, damped[n] / length[n])
        _blend(beta, direction, against, trial_gradient)
        _blend(keep, weights, take, trial)
        _blend(keep, gradient, take, trial_gradient)
    return most_steps


@loose_kernel
def _probe(
    steepness: Singles,
    length: Singles,
    damping: Floats,
    examples: Indices,
    active: NDArray[np.bool_],
    reach: Singles,
) -> None:
    """Mark the networks that are done, and give the others a short `reach` to probe with."""
    for n in range(len(active)):
        if steepness[n] < (TOLERANCE * examples[n]) ** 2 or damping[n] > 1e12:
            active[n] = False
        reach[n] = 1e-2 / np.sqrt(length[n]) if active[n] else 0.0


@loose_kernel
def _next_damping(damping: float, agreement: float, curvature: float) -> float:
    """Less where the loss fell as foreseen, and more where it did not."""
    if agreement >= 0.75:
        return max(damping / 4, 1e-12)
    if agreement < 0.25:
        return damping + curvature * (1 - agreement)
    return damping


@loose_kernel
def _evaluate(
    weights: Singles,
    inputs: Singles,
    targets: Singles,
    scratch: Singles,
    gradient: Singles,
    losses: Floats,
    with_loss: bool,
) -> None:
    if len(losses) > 1:
        losses_and_gradients(weights, inputs, targets, gradient, losses, with_loss)
    else:
        own, slopes = weights.ravel(), gradient.ravel()
        losses[0] = loss_and_gradient(own, inputs, targets, scratch, slopes, with_loss)


@loose_kernel
def _dots(a: Singles, b: Singles, out: Singles) -> None:
    """The dot product of each column."""
    if len(out) == 1:
        total = f32(0)
        for row in range(len(a)):
            total += a[row, 0] * b[row, 0]
        out[0] = total
        return
    out[:] = 0
    for row in range(len(a)):
        for n in range(len(out)):
            out[n] += a[row, n] * b[row, n]


@loose_kernel
def _step(start: Singles, reach: Singles, direction: Singles, out: Singles) -> None:
    """out = start + reach * direction, with a reach for each column."""
    if len(reach) == 1:
        own = reach[0]
        for row in range(len(out)):
            out[row, 0] = start[row, 0] + own * direction[row, 0]
        return
    for row in range(len(out)):
        for n in range(len(reach)):
            out[row, n] = start[row, n] + reach[n] * direction[row, n]


@loose_kernel
def _blend(keep: Singles, own: Singles, take: Singles, other: Singles) -> None:
    """own = keep * own + take * other, with a factor for each column."""
    if len(keep) == 1:
        kept, taken = keep[0], take[0]
        for row in range(len(own)):
            own[row, 0] = kept * own[row, 0] + taken * other[row, 0]
        return
    for row in range(len(own)):
        for n in range(len(keep)):
            own[row, n] = keep[n] * own[row, n] + take[n] * other[row, n]

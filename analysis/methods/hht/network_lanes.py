"""The loss and gradient of `LANES` networks at once, each on its own examples.

A few dozen examples are too few to fill vector instructions, so here every loop runs along the
networks, which are the last axis of each float32 array. The weights are the hidden layer as
(inputs + 1, units), the output layer as (classes, units), and then the outputs' biases.

The assertions tell the compiler the arrays' strides. Without them it cannot rule out that the
rows overlap, and the loops run one lane at a time.
"""

import numpy as np

from acquisition.signals.arrays import Floats
from analysis.methods.hht.compiled import loose_kernel
from analysis.methods.hht.network_gradient import DECAY, Singles, aligned_zeros, f32, judged, tanh

UNITS = 10
"""The paper's hidden layer."""
LANES = 64
"""Room for a swarm's particles in each of its folds."""
BLOCK = 4
"""Examples that are taken together. Their number must be a multiple of it."""
CELLS = BLOCK * LANES
MOST_OUTPUTS = 800
"""Examples times classes. Our choice: with more, one at a time does as well on two cores."""
MOST_FACTORS = 120
"""A product of so many factors of 1/2 or more does not underflow in single precision."""


def in_blocks(values: Singles) -> Singles:
    """From (examples, columns, lanes) to a flat row of (columns, `BLOCK`, lanes) for each block."""
    blocks, columns = len(values) // BLOCK, values.shape[1]
    out = aligned_zeros(values.size).reshape(blocks, columns, BLOCK, LANES)
    out[:] = values.reshape(blocks, BLOCK, columns, LANES).swapaxes(1, 2)
    return out.reshape(blocks, -1)


@loose_kernel
def losses_and_gradients(
    weights: Singles,
    inputs: Singles,
    targets: Singles,
    gradients: Singles,
    losses: Floats,
    with_loss: bool,
) -> None:
    """`inputs` and `targets` are `in_blocks`.

    The last input is 1, or 0 where a network has no such example.
    """
    width, classes = inputs.shape[1] // CELLS, targets.shape[1] // CELLS
    split, biases = width * UNITS, (width + classes) * UNITS
    blocks = inputs.reshape(len(inputs), width, BLOCK, LANES)
    first = weights[:split].reshape(width, UNITS, LANES)
    second = weights[split:biases].reshape(classes, UNITS, LANES)
    first_gradient = gradients[:split].reshape(width, UNITS, LANES)
    second_gradient = gradients[split:biases].reshape(classes, UNITS, LANES)
    bias, bias_gradient = weights[biases:], gradients[biases:]
    flat, flat_back = aligned_zeros(BLOCK * UNITS * LANES), aligned_zeros(BLOCK * UNITS * LANES)
    hidden, back = flat.reshape(BLOCK, UNITS, LANES), flat_back.reshape(BLOCK, UNITS, LANES)
    flat_errors = aligned_zeros(classes * CELLS)
    errors = flat_errors.reshape(classes, BLOCK, LANES)
    terms, factors = aligned_zeros(CELLS), aligned_zeros(CELLS)
    factors[:] = 1
    if with_loss:
        losses[:] = 0

    _decay(weights, gradients, terms)
    for number in range(len(blocks)):
        block = blocks[number]
        _to_units(first, block, hidden)
        for i in range(len(flat)):
            flat[i] = tanh(flat[i])
        _to_outputs(second, bias, hidden, errors)
        _judge(flat_errors, targets[number], inputs[number, -CELLS:], terms, factors, with_loss)
        _add_sums(errors, bias_gradient)
        _add_products(errors, hidden, second_gradient)
        _to_units(second, errors, back)
        for i in range(len(flat)):
            flat_back[i] *= f32(1) - flat[i] * flat[i]
        _add_products(block, back, first_gradient)
        is_full = (number + 1) % (MOST_FACTORS // classes) == 0
        if with_loss and (is_full or number + 1 == len(blocks)):
            _add_losses(terms, factors, losses)


@loose_kernel
def _add_losses(terms: Singles, factors: Singles, losses: Floats) -> None:
    """Add what `_judge` has gathered to each network's loss, and start afresh."""
    for lane in range(LANES):
        total, product = 0.0, 1.0
        for cell in range(lane, CELLS, LANES):
            total += terms[cell]
            product *= factors[cell]
        losses[lane] += total - np.log(product)
    terms[:] = 0
    factors[:] = 1


@loose_kernel
def _decay(weights: Singles, gradients: Singles, terms: Singles) -> None:
    """Start the gradients and the losses with the weight decay."""
    for row in range(len(weights)):
        for lane in range(weights.shape[1]):
            weight = weights[row, lane]
            gradients[row, lane] = f32(DECAY) * weight
            terms[lane] += f32(DECAY / 2) * weight * weight


@loose_kernel
def _judge(
    outputs: Singles,
    targets: Singles,
    present: Singles,
    terms: Singles,
    factors: Singles,
    with_loss: bool,
) -> None:
    """Replace a block's flat logits by their errors, and gather what `judged` says of the loss."""
    for start in range(0, len(outputs), CELLS):
        own, target = outputs[start : start + CELLS], targets[start : start + CELLS]
        if not with_loss:
            for cell in range(len(own)):
                own[cell] = present[cell] * judged(own[cell], target[cell])[0]
            continue
        for cell in range(len(own)):
            error, term, factor = judged(own[cell], target[cell])
            share = present[cell]
            own[cell] = share * error
            terms[cell] += share * term
            factors[cell] *= share * factor + (f32(1) - share)


@loose_kernel
def _to_outputs(weights: Singles, bias: Singles, hidden: Singles, out: Singles) -> None:
    """out[k, example] = bias[k] + the sum of weights[k, unit] * hidden[example, unit]."""
    assert weights.shape[1:] == (UNITS, LANES)
    assert hidden.shape[1:] == (UNITS, LANES)
    assert out.shape[1:] == (BLOCK, LANES)
    for k in range(len(weights)):
        for i in range(BLOCK):
            for lane in range(LANES):
                logit = bias[k, lane]
                for unit in range(UNITS):
                    logit += weights[k, unit, lane] * hidden[i, unit, lane]
                out[k, i, lane] = logit


@loose_kernel
def _add_sums(errors: Singles, out: Singles) -> None:
    """out[k] += the sum over the examples of errors[k, example]."""
    for k in range(len(errors)):
        for lane in range(out.shape[1]):
            total = out[k, lane]
            for i in range(BLOCK):
                total += errors[k, i, lane]
            out[k, lane] = total


@loose_kernel
def _to_units(weights: Singles, values: Singles, out: Singles) -> None:
    """out[example, unit] = the sum over j of values[j, example] * weights[j, unit]."""
    assert weights.shape[1:] == (UNITS, LANES)
    assert values.shape[1:] == (BLOCK, LANES)
    assert out.shape[1:] == (UNITS, LANES)
    odd = len(weights) % 2
    for i in range(BLOCK):
        for lane in range(LANES):
            value = f32(odd) * values[0, i, lane]
            for unit in range(UNITS):
                out[i, unit, lane] = weights[0, unit, lane] * value
    for pair in range(len(weights) // 2):  # Two terms for each store.
        j = np.uint64(odd + 2 * pair)
        k = j + np.uint64(1)
        for i in range(BLOCK):
            for lane in range(LANES):
                a, b = values[j, i, lane], values[k, i, lane]
                for unit in range(UNITS):
                    out[i, unit, lane] += weights[j, unit, lane] * a + weights[k, unit, lane] * b


@loose_kernel
def _add_products(values: Singles, units: Singles, out: Singles) -> None:
    """out[j, unit] += the sum over the examples of values[j, example] * units[example, unit]."""
    assert values.shape[1:] == (BLOCK, LANES)
    assert units.shape[1:] == (UNITS, LANES)
    assert out.shape[1:] == (UNITS, LANES)
    for j in range(len(out)):
        for lane in range(LANES):
            a, b = values[j, 0, lane], values[j, 1, lane]
            c, d = values[j, 2, lane], values[j, 3, lane]
            for unit in range(UNITS):
                out[j, unit, lane] += (
                    a * units[0, unit, lane]
                    + b * units[1, unit, lane]
                    + c * units[2, unit, lane]
                    + d * units[3, unit, lane]
                )

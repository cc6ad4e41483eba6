"""Particle swarm optimisation of one weight for each feature."""

from collections.abc import Callable, Sequence

import numpy as np

from acquisition.signals.arrays import Floats, Indices
from acquisition.system.jobs.parallel import on_all_cores
from acquisition.system.jobs.progress import Progress
from analysis.methods.folds import Fold
from analysis.methods.hht import network
from analysis.methods.hht.network_lanes import MOST_OUTPUTS

PARTICLES, ITERATIONS, INNER_FOLDS = 20, 30, 3
"""Our choice: the paper gives no size, and these are usual."""
FIRST_PULL, LAST_PULL = 2.5, 0.5
"""The paper's c1 and c2, towards a particle's own best place and the swarm's."""
LEAST_INERTIA = 0.5
"""As in the paper, the share of its speed that a particle keeps is drawn from this to 1."""
MOST_SPEED = 0.5
"""Our choice: half of a weight's range."""


Fitness = Callable[[Floats, Floats], Floats]
"""From the swarm's weights, as (particles, features), and each particle's best score so far, to
each one's score. Where that is no better than its best, it need not be exact."""


def network_fitness(table: Floats, codes: Indices, folds: Sequence[Fold], seed: int) -> Fitness:
    """The network's accuracy on inner folds."""
    classes = int(codes.max()) + 1
    start = network.first_layers(table.shape[1], classes, network.HIDDEN_UNITS, seed)
    folds = [fold for fold in folds if len(fold.train)]
    tables, wanted = [table[fold.train] for fold in folds], [codes[fold.train] for fold in folds]
    tested = sum(len(fold.test) for fold in folds)

    def misses(layers: network.Layers, fold: Fold, weights: Floats) -> Indices:
        guessed = network.probabilities(layers, table[fold.test] * weights).argmax(axis=-1)
        return np.asarray(np.count_nonzero(guessed != codes[fold.test], axis=-1))

    def alone(weights: Floats, best: float) -> float:
        right = tested
        for train, own, fold in zip(tables, wanted, folds, strict=True):
            if right / len(codes) <= best:  # Even perfect folds from here on would change nothing.
                break
            layers, _ = network.trained(start, train * weights, own, network.MOST_STEPS)
            right -= int(misses(layers, fold, weights))
        return right / len(codes)

    def together(weights: Floats) -> Floats:
        stacks = [train * weights for train in tables]
        fitted = network.trained_together(start, stacks, wanted, network.MOST_STEPS)
        missed = [misses(layers, fold, weights) for layers, fold in zip(fitted, folds, strict=True)]
        return np.asarray((tested - np.sum(missed, axis=0)) / len(codes))

    def fitness(places: Floats, bests: Floats) -> Floats:
        if folds and max(map(len, wanted)) * classes <= MOST_OUTPUTS:
            return together(places[:, None])
        scores = on_all_cores(lambda one: alone(places[one], bests[one]), range(len(places)))
        return np.array(list(scores))

    return fitness


def optimise(
    fitness: Fitness, width: int, seed: int, progress: Progress
) -> tuple[Floats, list[float]]:
    """The best weights between 0 and 1, and the best fitness after each iteration."""
    random = np.random.default_rng(seed)
    places = random.random((PARTICLES, width))
    places[0] = 1  # No weighting, so that the swarm never ends worse than that.
    speeds = np.zeros_like(places)
    own_best, own_score, history = places.copy(), np.full(PARTICLES, -np.inf), []
    pulls = np.linspace(FIRST_PULL, LAST_PULL, ITERATIONS)
    for pull in progress.each(pulls, ITERATIONS, "Weighting features"):
        scores = fitness(places, own_score)
        better = scores > own_score
        own_best[better], own_score[better] = places[better], scores[better]
        history.append(float(own_score.max()))
        if history[-1] == 1:  # Nothing can replace a perfect score.
            break
        towards = random.random((2, PARTICLES, width)) * [
            own_best - places,
            own_best[own_score.argmax()] - places,
        ]
        inertia = random.uniform(LEAST_INERTIA, 1)
        speeds = np.clip(inertia * speeds + pull * towards.sum(axis=0), -MOST_SPEED, MOST_SPEED)
        places = np.clip(places + speeds, 0, 1)
    return own_best[own_score.argmax()], history

"""The quick ways to fit and predict give what the plain ones do."""

import threading
import time
from functools import partial

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.svm import SVC

from acquisition.system.errors import BenchError
from acquisition.system.jobs.parallel import jobs_on_all_cores, on_all_cores
from acquisition.system.jobs.progress import SILENT, Progress
from analysis.methods.envelope import svc
from analysis.methods.folds import Fold
from analysis.methods.hht import network, swarm


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_an_svc_predicts_by_matrix_products_what_libsvm_does(classes):
    table, codes = make_classification(
        5500, 8, n_informative=5, n_classes=classes, flip_y=0.2, random_state=classes
    )
    train, labels, test = table[:500], codes[:500].astype(str), table[500:]
    test[0] = 1e6  # Far from every support vector.
    fitted = SVC(gamma=svc.scale_gamma(train)).fit(train, labels)
    expected = SVC(gamma="scale").fit(train, labels).predict(test)
    assert (svc.predictions(fitted, test) == expected).all()


@pytest.mark.parametrize(("width", "classes"), [(1, 2), (4, 5), (9, 3)])
def test_networks_trained_together_take_the_steps_that_each_takes_alone(width, classes):
    random = np.random.default_rng(width)
    start = network.first_layers(width, classes, network.HIDDEN_UNITS, 0)
    tables = [random.random((5, count, width)) for count in (21, 16, 7)]
    codes = [random.integers(classes, size=stack.shape[1]) for stack in tables]
    together = network.trained_together(start, tables, codes, 4)
    for layers, stack, own in zip(together, tables, codes, strict=True):
        alone = [network.probabilities(network.trained(start, x, own, 4)[0], x) for x in stack]
        np.testing.assert_allclose(network.probabilities(layers, stack), alone, atol=0.005)


def test_networks_with_many_examples_learn_together_as_they_do_alone():
    """Their losses are products of more factors than single precision holds."""
    random = np.random.default_rng(0)
    codes = np.arange(800) % 4
    table = random.normal(0, 0.4, (800, 4)) + np.eye(4)[codes] / 2
    start = network.first_layers(4, 4, network.HIDDEN_UNITS, 0)
    [together] = network.trained_together(start, [table[None]], [codes], 6)
    alone, _ = network.trained(start, table, codes, 6)
    np.testing.assert_allclose(
        network.probabilities(together, table[None])[0],
        network.probabilities(alone, table),
        atol=0.01,
    )


def inner_problem():
    places = np.arange(45)
    codes = places // 15
    table = np.random.default_rng(0).normal(0, 0.2, (45, 4)) + np.eye(4)[codes] / 2
    return table, codes, [Fold(places[places % 3 != k], places[places % 3 == k]) for k in range(3)]


def test_leaving_out_hopeless_folds_does_not_change_where_the_swarm_ends(monkeypatch):
    monkeypatch.setattr(swarm, "MOST_OUTPUTS", 0)
    monkeypatch.setattr(swarm, "ITERATIONS", 6)
    fitness = swarm.network_fitness(*inner_problem(), 0)
    quick = swarm.optimise(fitness, 4, 0, SILENT)
    whole = swarm.optimise(lambda places, bests: fitness(places, bests - np.inf), 4, 0, SILENT)
    assert len(quick[1]) == 6
    np.testing.assert_equal(quick, whole)


def test_a_swarm_scores_alike_together_and_one_particle_at_a_time(monkeypatch):
    table, codes, folds = inner_problem()
    weights = np.random.default_rng(1).random((swarm.PARTICLES, 4))
    weights[0] = 0
    unscored = np.full(swarm.PARTICLES, -np.inf)
    together = swarm.network_fitness(table, codes, folds, 0)(weights, unscored)
    monkeypatch.setattr(swarm, "MOST_OUTPUTS", 0)
    apart = swarm.network_fitness(table, codes, folds, 0)(weights, unscored)
    assert together[0] == pytest.approx(1 / 3)
    assert together.max() > 0.8
    assert np.abs(together - apart).mean() < 0.02


def test_work_spread_from_a_full_pool_starts_no_more_threads(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 3)

    def threads(_):
        return set(on_all_cores(lambda _: threading.get_ident(), range(9)))

    assert len(set().union(*on_all_cores(threads, range(6)))) <= 3


def test_jobs_side_by_side_keep_their_order_and_one_rising_progress():
    def job(number, progress):
        for share in (0, 0.5, 1):
            time.sleep(0.002 * (5 - number))
            progress(share)
        return number

    shares = []
    progress = Progress(lambda share, _: shares.append(share))
    assert jobs_on_all_cores([partial(job, n) for n in range(5)], progress) == [0, 1, 2, 3, 4]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_job_that_fails_ends_those_that_run_beside_it(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    rounds = []

    def long_job(progress):
        for number in range(3000):
            progress(0)
            rounds.append(number)
            time.sleep(0.01)

    def failing(progress):
        raise BenchError("A take is missing.")

    with pytest.raises(BenchError, match="missing"):
        jobs_on_all_cores([long_job, failing], SILENT)
    assert len(rounds) < 3000

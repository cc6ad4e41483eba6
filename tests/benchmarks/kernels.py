"""EMD, the network and ReliefF, each beside its peer on one core."""

import warnings

import emd as emd_package
import numpy as np
from fast_select import ReliefF as FastReliefF
from PyEMD import EMD
from sklearn.datasets import make_classification
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import minmax_scale
from threadpoolctl import threadpool_limits

from analysis.methods.hht.network import ScgNetwork
from analysis.methods.hht.selectors import ReliefF
from analysis.methods.hht.sifter import emd
from tests.benchmarks.measuring import show, side_by_side
from tests.support.signals import motor


def row(job, peer, ours, theirs, repeats=7):
    own, other = side_by_side(ours, theirs, repeats=repeats)
    return [job, peer, f"{1000 * own:.2f}", f"{1000 * other:.1f}", f"{other / own:.1f}"]


def sifting(name, x):
    reference = EMD(FIXE=10, range_thr=0, total_power_thr=0)
    fixed = {"stop_method": "fixed", "max_iters": 10}
    job = f"EMD, {len(x):,} samples of {name}"
    yield row(job, "EMD-signal", lambda: emd(x), lambda: reference.emd(x, max_imf=8))
    if len(x) == 100_000:
        yield row(
            job, "emd", lambda: emd(x), lambda: emd_package.sift.sift(x, max_imfs=8, imf_opts=fixed)
        )


def problem(seed, count, width):
    table, labels = make_classification(
        count, width, n_informative=6, n_classes=4, class_sep=1.5, random_state=seed
    )
    return minmax_scale(table), labels


def networks():
    return ScgNetwork(random_state=0), MLPClassifier((10,), "tanh", solver="lbfgs", random_state=0)


@threadpool_limits.wrap(1)
def run():
    warnings.simplefilter("ignore")
    rows = []
    for length in (10_000, 100_000):
        rows += sifting("current", motor("broken-bar", length / 1000, seed=7).samples[0])
        rows += sifting("noise", np.random.default_rng(7).normal(size=length))
    small, wide = problem(0, 400, 10), problem(0, 400, 80)
    ours, peer = networks()
    rows.append(
        row(
            "Network, 400 x 10",
            "MLPClassifier (lbfgs)",
            lambda: ours.fit(*small),
            lambda: peer.fit(*small),
            21,
        )
    )
    fast = FastReliefF(n_neighbors=10, backend="cpu", n_jobs=1)
    rows.append(
        row(
            "ReliefF, 400 x 80",
            "fast-select",
            lambda: ReliefF().fit(*wide),
            lambda: fast.fit(*wide),
            21,
        )
    )
    show("Hot loops, on one core", ["Job", "Peer", "Ours (ms)", "Peer (ms)", "Times faster"], rows)

    scores = [
        [network.fit(x[:400], y[:400]).score(x[400:], y[400:]) for network in networks()]
        for x, y in (problem(seed, 1400, 10) for seed in range(20))
    ]
    means = [f"{100 * mean:.1f}" for mean in np.mean(scores, axis=0)]
    show("Held-out accuracy (%) on 20 generated problems", ["Ours", "MLPClassifier"], [means])

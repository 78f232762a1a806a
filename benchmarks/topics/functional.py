"""`ClusterFunctional`, in whole games with their teacher."""

import resource
import sys

import numpy as np

import clusterproof as cp
from benchmarks.measure import Figure, duration, seconds, speed_up


def game(learner, q, m, n):
    problem, target = cp.sample(cp.Linear(q), m, n, seed=1)
    return lambda: cp.play(learner, problem, target)


def _million():
    play = game(cp.ClusterFunctional, 2, 10**6, 64)
    words = np.random.default_rng(0).integers(0, 2**64, 10**6, dtype=np.uint64)
    queries, ours = play().queries, seconds(play)
    sorts = queries * seconds(lambda: np.sort(words), repeats=20)
    what = "m = 10⁶, n = 64"
    baseline = f"a NumPy sort in each of {queries} rounds: {duration(sorts)}"
    yield Figure(what, duration(ours), baseline, f"{ours / sorts:.1f}×", "≤ 5×", ours <= 5 * sorts)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    yield Figure(
        f"{what}, peak memory of the process",
        f"{peak / 1e6:.0f} MB",
        target="< 1 GB",
        met=peak < 1e9,
    )


def figures():
    yield from _million()
    ours, printed = (
        seconds(game(each, 2, 200, 16), repeats=20)
        for each in (cp.ClusterFunctional, cp.Algorithm1)
    )
    yield speed_up("m = 200, n = 16", ours, "Algorithm 1 as printed", printed, 1000)
    for q, m, n in ((2, 2000, 1000), (9, 100_000, 20), (251, 100_000, 20), (251, 1500, 1000)):
        yield Figure(
            f"GF({q}), m = {m:,}, n = {n:,}", duration(seconds(game(cp.ClusterFunctional, q, m, n)))
        )

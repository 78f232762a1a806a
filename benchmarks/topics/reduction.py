"""The distinguisher: what a key bit costs, and what a learner's speed is worth to it."""

from functools import partial

import clusterproof as cp
from benchmarks.measure import Figure, duration, seconds, speed_up
from clusterproof.impl.hardness.distinguisher import points_needed


def _short_keys():
    lengths = range(8, 14)
    m = points_needed(lengths[-1] + 1)
    times = [
        seconds(partial(cp.distinguish, cp.Halving, cp.Hmac(16, bits), m=m, trials=1))
        for bits in lengths
    ]
    growth = (times[-1] / times[0]) ** (1 / (len(times) - 1))
    yield Figure(
        f"`Halving` against HMAC, keys of {lengths[0]} to {lengths[-1]} bits, m = {m}",
        ", ".join(map(duration, times)),
        result=f"{growth:.2f}× a bit",
        target="1.7× to 2.3×",
        met=1.7 <= growth <= 2.3,
    )


def figures():
    yield from _short_keys()
    ours, printed = (
        seconds(partial(cp.distinguish, learner, cp.Parities(8), trials=2))
        for learner in (cp.ClusterFunctional, cp.Algorithm1)
    )
    yield speed_up("parities, n = 8, 2 trials", ours, "with Algorithm 1 as printed", printed, 2)
    for family in (cp.Parities(128), cp.Hmac(16)):
        run = partial(cp.distinguish, cp.ClusterFunctional, family, concepts=cp.Parity())
        yield Figure(f"`ClusterFunctional` against `{family}`, 100 trials", duration(seconds(run)))

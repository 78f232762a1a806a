"""How the efficient learners grow with m: time for each query, and peak memory."""

import tracemalloc
from collections.abc import Iterator

import clusterproof as cp
from benchmarks.measure import Figure, duration, seconds
from clusterproof.spec.claims import claims_of

SMALL, LARGE = 10_000, 100_000
MOST_TIME, MOST_MEMORY = 15, 12
# The learner, the dimension and k.
CASES = [
    (cp.ClusterFunctional, 64, 2),
    (cp.ClusterHyperplanes, 3, 3),
    (cp.ClusterPolynomial, 3, 3),
    (cp.ClusterIntervals, 1, 5),
    (cp.ClusterNoisyIntervals, 1, 5),
    (cp.ClusterRectangles, 2, 3),
    (cp.ClusterDisjunctions, 40, 4),
    (cp.ClusterConjunctions, 20, 3),
]


def cost(learner: type, m: int, dim: int, k: int) -> tuple[float, int, int]:
    """The learner's own seconds a query, start-up included, its peak bytes, and the queries."""
    claimed = claims_of(learner)[0]
    problem, target = cp.sample(claimed.concepts, m, dim, k, contract=claimed.contract)
    replies = [each.reply for each in cp.play(learner, problem, target).rounds]

    def replay() -> None:
        player = learner(problem)
        for reply in replies[:-1]:
            player.propose()
            player.observe(reply)
        assert player.propose() == target

    time = seconds(replay, repeats=5)
    tracemalloc.start()
    replay()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time / len(replies), peak, len(replies)


def figures() -> Iterator[Figure]:
    for learner, dim, k in CASES:
        small_time, small_peak, _ = cost(learner, SMALL, dim, k)
        time, peak, queries = cost(learner, LARGE, dim, k)
        what = f"`{learner.__name__}`, m = {LARGE:,}, dim = {dim}, k = {k}"
        yield Figure(
            f"{what}: time a query ({queries:,} in all)",
            duration(time),
            f"m = {SMALL:,}: {duration(small_time)}",
            f"{time / small_time:.1f}×",
            f"≤ {MOST_TIME}×",
            time <= MOST_TIME * small_time,
        )
        yield Figure(
            f"{what}: peak memory",
            f"{peak / 1e6:.3g} MB",
            f"m = {SMALL:,}: {small_peak / 1e6:.3g} MB",
            f"{peak / small_peak:.1f}×",
            f"≤ {MOST_MEMORY}×",
            peak <= MOST_MEMORY * small_peak,
        )

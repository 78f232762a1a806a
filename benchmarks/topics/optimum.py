"""`optimal`, beside plain memoised minimax."""

from functools import cache
from itertools import product

import clusterproof as cp
from benchmarks.measure import Figure, duration, seconds, speed_up
from clusterproof.impl.version_space import VersionSpace
from clusterproof.spec.concepts.concept_class import partitions


def plain_minimax(problem):
    """Every proposal and every reply, on bitsets, memoised by the set of targets that is left."""
    space = VersionSpace(problem.targets())
    proposals = [
        [allowed for _, allowed in space.rejections(proposal, space.everything)]
        for proposal in partitions(problem.m, problem.m)
    ]

    @cache
    def value(alive):
        if alive.bit_count() == 1:
            return 1
        outcomes = ({alive & allowed for allowed in replies} - {0} for replies in proposals)
        return 1 + min(max(map(value, left)) for left in outcomes if alive not in left)

    return value(space.everything)


def on_a_line(concepts, m, k):
    return cp.Problem([[i] for i in range(m)], concepts, k)


def figures():
    problem = on_a_line(cp.AllPartitions(), 6, 2)
    ours, plain = (
        seconds(lambda: cp.optimal(problem).queries),
        seconds(lambda: plain_minimax(problem)),
    )
    yield speed_up("all partitions, m = 6, k = 2", ours, "memoised minimax", plain, 20)
    for what, problem in (
        ("all partitions, m = 7, k = 2", on_a_line(cp.AllPartitions(), 7, 2)),
        ("all partitions, m = 7, k = 3", on_a_line(cp.AllPartitions(), 7, 3)),
        ("all of GF(2)⁴", cp.Problem(list(product((0, 1), repeat=4)), cp.Parity())),
        ("intervals, m = 10, k = 3", on_a_line(cp.Intervals(), 10, 3)),
    ):
        found = []
        spent = seconds(lambda: found.append(cp.optimal(problem)), repeats=1)  # noqa: B023
        (best,) = found
        result = f"optimum {best.lower}" + f" to {best.upper}" * (not best.exact)
        yield Figure(what, duration(spent), result=result, target="solved", met=best.exact)

"""Half-spaces and their learner, which is halving with a bound for each dimension."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from clusterproof.impl.learners.halving import ClusterHalfSpaces, Halving
from clusterproof.impl.teachers.strategies import stalling
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.branch_entries import Case, drawn
from clusterproof.proofs.ledger.entry import DERIVED, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import at_scale, bites, can_fail
from clusterproof.proofs.ledger.paper_index import Part, Statement
from clusterproof.proofs.theorems.groundwork.classes import IsTarget, Rows, Specified
from clusterproof.proofs.theorems.shipped.declaration import Shipped, floor_log
from clusterproof.proofs.theorems.small_problems import SQUARE, line
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.half_spaces import HalfSpaces, cover_count
from clusterproof.spec.partition import Cluster, Proposal
from clusterproof.spec.problem import Problem

STATEMENT = Statement(
    "Half-spaces",
    "The results below are for fixed d. An efficient learner for general d is still open.",
    "ClusterHalfSpaces.*",
    Part.OPEN,
)

(_RIGHT,) = candidates(ClusterHalfSpaces)


def half_spaces(points: Rows) -> IsTarget:
    """For some w and b, the points with w·x ≥ b are one cluster, and the rest the other."""
    import z3

    *normal, offset = z3.RealVector("w", len(points[0]) + 1)
    above = [
        z3.Sum([w * z3.RealVal(x) for w, x in zip(normal, point, strict=True)]) >= offset
        for point in points
    ]
    below, solver = list(map(z3.Not, above)), z3.SimpleSolver()

    def is_target(clusters: Iterable[Cluster]) -> bool:
        first, *others = clusters
        sides = (above[i] if i in first else below[i] for i in range(len(points)))
        return len(others) <= 1 and {"sat": True, "unsat": False}[str(solver.check(*sides))]

    return is_target


def _bound(p: Problem) -> int:
    return floor_log(sum(math.comb(p.m - 1, i) for i in range(p.dim + 1))) + 1


def _cases() -> Iterator[Case]:
    for size in ((1000, 1, 2), (60, 2, 2), (11, 5, 2)):
        yield from drawn(HalfSpaces(), size, 2)


CLASS = Specified(HalfSpaces(), half_spaces, dims=(2, 1, 3), ks=(2,))
LEARNER = Shipped(
    ClusterHalfSpaces,
    cases=_cases,
    bounds={"⌊log₂ Σ C(m − 1, i)⌋ + 1 (i ≤ d)": _bound},
    default_on=[Problem(SQUARE, HalfSpaces())],
)


class Timid(Halving):
    """Joins points only where every remaining target does."""

    def majority(self, count: int) -> int:
        return count


def _uncut_line() -> tuple[Problem, Proposal]:
    return line(HalfSpaces(), 8), [range(8)]


ENTRIES = Topic()
ENTRIES += [
    *CLASS.entries(),
    explored(_RIGHT, DERIVED, seconds=0.8),
    fuzzed(_RIGHT, DERIVED, [(150, 1, 2), (24, 2, 2), (12, 3, 2), (9, 4, 2)], 40),
    at_scale(_RIGHT, (100, 2, 2)),
    bites(_RIGHT, (20, 2, 2)),
    can_fail(_RIGHT, "queries_at_most", Timid, _uncut_line, stalling),
    can_fail(_RIGHT, "halves", Timid, _uncut_line, stalling),
]


@ENTRIES.claim(
    "ClusterHalfSpaces.half_spaces.count",
    "points in general position have Σ C(m − 1, i) targets (i ≤ d), the count in the bound",
    source="Cover's count of separable dichotomies",
    method="witness",
)
def _count_is_reached() -> Finding:
    curves = [[[t**i for i in range(1, d + 1)] for t in range(12)] for d in range(1, 5)]
    counts = [len(Problem(curve, HalfSpaces()).targets()) for curve in curves]
    summary = f"{', '.join(map(str, counts))} targets for 12 points on the moment curve, d ≤ 4"
    shows = counts == [cover_count(12, len(curve[0])) for curve in curves]
    return witnessed(shows, summary, m=12, targets=counts)

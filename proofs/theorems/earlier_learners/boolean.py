"""Disjunctions and conjunctions: their bounds and potential, and that each check can fail."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from clusterproof.impl.learners.boolean import ClusterConjunctions, ClusterDisjunctions, TermGroups
from clusterproof.impl.teachers.strategies import Preference, latest
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_problems
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.ledger.branch_entries import Case, Game, Refusal, drawn
from clusterproof.proofs.ledger.entry import DERIVED
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import at_scale, bites, can_fail
from clusterproof.proofs.ledger.paper_index import Part, Statement
from clusterproof.proofs.theorems.groundwork.classes import (
    BITS,
    IsTarget,
    Rows,
    Specified,
    each_cluster,
    meeting_all,
)
from clusterproof.proofs.theorems.shipped.declaration import Shipped, ceil_log
from clusterproof.proofs.theorems.small_problems import OTHER_CLASS, SPLIT, SQUARE, cube, padded
from clusterproof.spec.concepts.boxes import Conjunctions
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.hardness.keyed_families import bits_of
from clusterproof.spec.partition import Cluster, Indices, Partition, Proposal
from clusterproof.spec.problem import Problem

STATEMENT = Statement(
    "Disjunctions and conjunctions",
    "Each has an efficient learner, conjunctions for constant k (Balcan and Blum).",
    "boolean.theorem.* boolean.tie ClusterDisjunctions.* ClusterConjunctions.*",
    Part.EARLIER,
)

_SOURCE = f"after Balcan and Blum; the learner is reconstructed, and its bound {DERIVED}"
(_OR,), (_AND,) = candidates(ClusterDisjunctions), candidates(ClusterConjunctions)
# It leaves the first point's cluster until last, so that groups have formed by then.
_TEACHER = Preference(latest, splits_first=False)


def _literals(points: Rows) -> list[set[int]]:
    """For each literal, the points that satisfy it."""
    axes = zip(*points, strict=True)
    return [{i for i, x in enumerate(axis) if x == bit} for axis in axes for bit in (0, 1)]


def disjunctions(points: Rows) -> IsTarget:
    """Each cluster is just the points that satisfy a disjunction of literals."""
    literals = _literals(points)

    def is_cluster(cluster: Cluster) -> bool:
        # If some literals describe it, so do all those that take in no other point.
        return cluster == set().union(*(each for each in literals if each <= cluster))

    return each_cluster(is_cluster)


def conjunctions(points: Rows) -> IsTarget:
    """Each cluster is just the points that satisfy a conjunction of literals."""
    return meeting_all(_literals(points), len(points))


def _for_terms(terms: int) -> int:
    return terms + 2 * (terms - 1) * ceil_log(terms)


def _for_conjunctions(p: Problem) -> int:
    # There are no more than m clusters, whatever k allows.
    return _for_terms(sum(math.comb(p.dim, length) * 2**length for length in range(min(p.k, p.m))))


def long_late_decoy(concepts: ConceptClass, n: int) -> Game:
    """Many terms are merged, and then the last of them receives a point of the other cluster."""
    *own, other = np.eye(n, dtype=int)
    points = np.array([own[0], own[0] + own[-1] + other, *own[1:], other])
    return Game(Problem(points, concepts, 2), Partition.from_labels(points[:, -1]), _TEACHER)


def _cases(concepts: ConceptClass) -> Iterator[Case]:
    for size in ((40, 6, 4), (30, 130, 2), (5000, 14, 3)):
        yield from drawn(concepts, size, 3)
    yield long_late_decoy(concepts, 40)
    yield padded(long_late_decoy(concepts, 4), 2100)
    yield OTHER_CLASS
    yield Refusal(Problem([[0], [0]], concepts, 2), ValueError, "no term left", SPLIT)


def _conjunction_cases() -> Iterator[Case]:
    yield from _cases(Conjunctions())
    yield from drawn(Conjunctions(), (64, 6, 7), 4)
    # A decision list: the cluster of the last corner needs a term of all seven variables.
    corners = Problem(cube(7), Conjunctions(), 8)
    target = Partition.from_labels((*point[::-1], 0).index(0) for point in corners.points)
    yield Game(corners, target)
    wide = Problem([bits_of(x, 40) for x in range(5)], Conjunctions(), 5)
    yield Refusal(wide, TooLarge, "number more than 200,000")


CLASSES = [
    Specified(Disjunctions(), disjunctions, (3, 4, 6, 2), (3, 2, 4, 5, 1), BITS),
    Specified(Conjunctions(), conjunctions, (3, 4, 6, 2), (3, 2, 4, 5, 1), BITS),
]
LEARNERS = [
    Shipped(
        ClusterDisjunctions,
        cases=partial(_cases, Disjunctions()),
        bounds={"L + 2(L − 1)⌈log₂ L⌉ (L = 2n)": lambda p: _for_terms(2 * p.dim)},
        default_on=[Problem(SQUARE, Disjunctions(), 2)],
    ),
    Shipped(
        ClusterConjunctions,
        cases=_conjunction_cases,
        bounds={"L + 2(L − 1)⌈log₂ L⌉ (L terms of under k literals)": _for_conjunctions},
        default_on=[Problem(SQUARE, Conjunctions(), 3)],
    ),
]


class Peeling(TermGroups):
    """Splits one term off a group, not half."""

    def split(self, group: Indices) -> None:
        if len(group) > 1:
            self.now.groups[group[-1]] = group[-1]
        else:
            super().split(group)


class Hasty(TermGroups):
    """Kills a split group's first term without isolating the impure one."""

    def split(self, group: Indices) -> None:
        self.now.groups[group[1:]] = group[1:2]
        self.kill(group.item(0))


def _late_decoy(candidate: Candidate) -> tuple[Problem, Proposal]:
    """x₂ … x₅ are merged, and when x₁ is killed, x₃ receives a point of the other cluster.

    x₆ decides the target.
    """
    words = "100000 101001 010000 001000 000100 000010 000001"
    points = [list(map(int, word)) for word in words.split()]
    return Problem(points, candidate.claims.concepts, 2), [[0, 2, 3, 4, 5], [1, 6]]


def _problems(candidate: Candidate) -> Iterator[Problem]:
    concepts = candidate.claims.concepts
    yield from tiny_problems(candidate)
    yield from (Problem(cube(3), concepts, k) for k in (2, 3))
    yield Problem(np.eye(4, dtype=int), concepts, 3)
    yield _late_decoy(candidate)[0]


def _mistaken(mistake: type[TermGroups], right: type[TermGroups]) -> type[TermGroups]:
    return type(mistake.__name__, (mistake, right), {"__doc__": mistake.__doc__})


ENTRIES = [entry for each in CLASSES for entry in each.entries()]
for _right, _kind in ((_OR, ClusterDisjunctions), (_AND, ClusterConjunctions)):
    _case = partial(_late_decoy, _right)
    ENTRIES += [
        explored(_right, _SOURCE, partial(_problems, _right)),
        fuzzed(_right, _SOURCE, [(24, 6, 4), (60, 20, 3), (600, 12, 2)], 80, seconds=0.3),
        at_scale(_right, (20_000, 18, 3 if _right is _OR else 2)),
        bites(_right, (400, 12, 2)),
        can_fail(_right, "potential_falls", _mistaken(Peeling, _kind), _case, _TEACHER),
        can_fail(_right, "pure_terms_live", _mistaken(Hasty, _kind), _case, _TEACHER),
    ]

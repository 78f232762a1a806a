"""The bounds for disjunctions and conjunctions, their potential, and that each check can fail."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from clusterproof.impl.learners.boolean import TermGroups
from clusterproof.impl.learners.conjunctions import ClusterConjunctions
from clusterproof.impl.learners.disjunctions import ClusterDisjunctions
from clusterproof.impl.teachers.strategies import Preference, latest
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_problems
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.ledger.entry import DERIVED, Topic
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import add_large_games, add_mistake, add_overrun
from clusterproof.spec.partition import Indices, Proposal
from clusterproof.spec.problem import Problem

ENTRIES = Topic(47)

_SOURCE = f"after Balcan and Blum; the learner is reconstructed, and its bound {DERIVED}"
(_OR,), (_AND,) = candidates(ClusterDisjunctions), candidates(ClusterConjunctions)
# It leaves the first point's cluster until last, so that groups have formed by then.
_TEACHER = Preference(latest, splits_first=False)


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
    yield from (Problem(list(product((0, 1), repeat=3)), concepts, k) for k in (2, 3))
    yield Problem(np.eye(4, dtype=int), concepts, 3)
    yield _late_decoy(candidate)[0]


def _mistaken(mistake: type[TermGroups], right: type[TermGroups]) -> type[TermGroups]:
    return type(mistake.__name__, (mistake, right), {"__doc__": mistake.__doc__})


for _right, _kind in ((_OR, ClusterDisjunctions), (_AND, ClusterConjunctions)):
    _case = partial(_late_decoy, _right)
    ENTRIES += [
        explored(_right, _SOURCE, partial(_problems, _right)),
        fuzzed(_right, _SOURCE, [(24, 6, 4), (60, 20, 3), (600, 12, 2)], 80, seconds=0.3),
    ]
    add_large_games(ENTRIES, _right, (20_000, 18, 3 if _right is _OR else 2))
    add_overrun(ENTRIES, _right, (400, 12, 2))
    add_mistake(ENTRIES, _right, "potential_falls", _mistaken(Peeling, _kind), _case, _TEACHER)
    add_mistake(ENTRIES, _right, "pure_terms_live", _mistaken(Hasty, _kind), _case, _TEACHER)

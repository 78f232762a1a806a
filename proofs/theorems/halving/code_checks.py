"""The halving learner's bound, the halving that it is made of, and that both can fail."""

from __future__ import annotations

from itertools import product

from clusterproof.impl.learners.half_spaces import ClusterHalfSpaces
from clusterproof.impl.learners.halving import Halving
from clusterproof.impl.teachers.strategies import stalling
from clusterproof.proofs.checking.engines.exhaustive.explore import explore
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.entry import DERIVED, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import add_large_games, add_mistake, add_overrun
from clusterproof.proofs.verdicts import Finding, Subject
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.half_spaces import HalfSpaces, cover_count
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.partition import Proposal
from clusterproof.spec.problem import Problem

ENTRIES = Topic(41)

_SOURCE = f"after Balcan and Blum, and Awasthi and Zadeh; this learner and bound are {DERIVED}"
_ANY, _PARITY, _HYPERPLANES = candidates(Halving)
(_HALF_SPACES,) = candidates(ClusterHalfSpaces)


class Timid(Halving):
    """Joins points only where every remaining target does."""

    def majority(self, count: int) -> int:
        return count


class Rash(Halving):
    """Joins points wherever some remaining target does."""

    def majority(self, count: int) -> int:
        return 1


def _alternating() -> tuple[Problem, Proposal]:
    return Problem([[x] for x in range(6)], AllPartitions(), 2), [[0, 2, 4], [1, 3, 5]]


def _uncut_line() -> tuple[Problem, Proposal]:
    return Problem([[x] for x in range(8)], HalfSpaces()), [range(8)]


ENTRIES += [
    explored(_ANY, _SOURCE, seconds=0.2),
    fuzzed(_ANY, _SOURCE, [(11, 1, 2), (7, 1, 4)], 30, seconds=0.1),
    explored(_PARITY, _SOURCE, seconds=5, deep=True),
    fuzzed(_PARITY, _SOURCE, [(12, 4, 2), (60, 7, 2)], 30, seconds=0.1),
    explored(_HYPERPLANES, _SOURCE, seconds=1, deep=True),
    fuzzed(_HYPERPLANES, _SOURCE, [(11, 2, 3), (30, 2, 2), (8, 3, 2)], 30, seconds=0.2),
]
add_large_games(ENTRIES, _PARITY, (150, 8, 2), seconds=0.1)
add_mistake(ENTRIES, _ANY, "queries_at_most", Rash, _alternating)
add_mistake(ENTRIES, _ANY, "halves", Rash, _alternating)


@ENTRIES.claim(
    "Halving.parity.tight",
    "⌊log₂|C|⌋ + 1 queries can be needed",
    source=DERIVED,
    subject=Subject.CODE,
    method="witness",
)
def _bound_is_tight() -> Finding:
    cube = Problem(list(product((0, 1), repeat=3)), Parity())
    game, count = explore(Halving, cube).worst_game, len(cube.targets())
    summary = f"{game.queries} queries for the {count} targets on GF(2)³"
    return witnessed(game.queries == count.bit_length(), summary, game, targets=count)


ENTRIES += [
    explored(_HALF_SPACES, DERIVED, seconds=0.8),
    fuzzed(_HALF_SPACES, DERIVED, [(150, 1, 2), (24, 2, 2), (12, 3, 2), (9, 4, 2)], 40),
]
add_large_games(ENTRIES, _HALF_SPACES, (100, 2, 2))
add_overrun(ENTRIES, _HALF_SPACES, (20, 2, 2))
add_mistake(ENTRIES, _HALF_SPACES, "queries_at_most", Timid, _uncut_line, stalling)
add_mistake(ENTRIES, _HALF_SPACES, "halves", Timid, _uncut_line, stalling)


@ENTRIES.claim(
    "ClusterHalfSpaces.half_spaces.count",
    "points in general position have Σ C(m − 1, i) targets (i ≤ d), the count in the bound",
    source="Cover's count of separable dichotomies",
    subject=Subject.CODE,
    method="witness",
)
def _count_is_reached() -> Finding:
    curves = [[[t**i for i in range(1, d + 1)] for t in range(12)] for d in range(1, 5)]
    counts = [len(Problem(curve, HalfSpaces()).targets()) for curve in curves]
    summary = f"{', '.join(map(str, counts))} targets for 12 points on the moment curve, d ≤ 4"
    shows = counts == [cover_count(12, len(curve[0])) for curve in curves]
    return witnessed(shows, summary, m=12, targets=counts)

"""The halving learner's bound, the halving that it is made of, and that both can fail."""

from __future__ import annotations

from collections.abc import Iterator

from clusterproof.impl.learners.halving import Halving
from clusterproof.impl.learners.plain import PlainHalving
from clusterproof.proofs.checking.engines.exhaustive.explore import explore
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.branch_entries import Case, Game, Refusal, drawn
from clusterproof.proofs.ledger.entry import DERIVED, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import at_scale, can_fail
from clusterproof.proofs.ledger.paper_index import Part, Statement
from clusterproof.proofs.theorems.groundwork.classes import IsTarget, Rows, Specified
from clusterproof.proofs.theorems.shipped.declaration import Shipped, floor_log
from clusterproof.proofs.theorems.small_problems import LINE, SPLIT, cube, line
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Intervals, Rectangles
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.contract import Noisy
from clusterproof.spec.errors import TooLarge, WrongClass
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem

STATEMENT = Statement(
    "Any finite class",
    "A version-space learner takes O(k log|C|) queries (Awasthi and Zadeh, improving on Balcan and "
    "Blum).",
    "halving.theorem.* PlainHalving.* Halving.*",
    Part.EARLIER,
)

_SOURCE = f"after Balcan and Blum, and Awasthi and Zadeh; this learner and bound are {DERIVED}"
_ANY, _PARITY, _HYPERPLANES = candidates(Halving)


def all_partitions(points: Rows) -> IsTarget:
    """Any clusters will do."""
    return lambda clusters: True


def _cases() -> Iterator[Case]:
    yield from drawn(AllPartitions(), (8, 1, 4), 4)
    yield from drawn(Parity(), (200, 11, 2), 2)
    yield from drawn(Intervals(), (30, 1, 4), 4)
    yield from drawn(Rectangles(), (10, 2, 3), 4)
    # There are more labels than a byte holds.
    yield Game(line(Linear(257), 257), Partition.singletons(257))
    yield from drawn(Intervals(), (8, 1, 3), 2, Noisy(1))
    three = line(Intervals(), 3, 1)
    yield Refusal(three.under(Noisy("2/3")), WrongClass, "needs merges to be true")
    yield Refusal(three, ValueError, "no target in the class allows", SPLIT)
    yield Refusal(Problem([[0]] * 30, AllPartitions(), 3), TooLarge, "has to list every target")
    yield Refusal(Problem(cube(2), Hyperplanes(), 1), WrongClass, "has no target")


CLASS = Specified(AllPartitions(), all_partitions, dims=(1,), ks=(1, 2, 3, 4, 6))
LEARNER = Shipped(
    Halving,
    cases=_cases,
    bounds={"⌊log₂|C|⌋ + 1": lambda p: floor_log(len(p.targets())) + 1},
    default_on=[Problem(LINE, AllPartitions(), 3)],
)

PLAIN = Shipped(
    PlainHalving, cases=lambda: drawn(Intervals(), (12, 1, 3), 4), bounds=LEARNER.bounds
)


class Rash(Halving):
    """Joins points wherever some remaining target does."""

    def majority(self, count: int) -> int:
        return 1


def _alternating() -> tuple[Problem, Proposal]:
    return line(AllPartitions(), 6, 2), [[0, 2, 4], [1, 3, 5]]


ENTRIES = Topic()
ENTRIES += [
    *CLASS.entries(),
    explored(_ANY, _SOURCE, seconds=0.2),
    fuzzed(_ANY, _SOURCE, [(11, 1, 2), (7, 1, 4)], 30, seconds=0.1),
    explored(_PARITY, _SOURCE, seconds=5, deep=True),
    fuzzed(_PARITY, _SOURCE, [(12, 4, 2), (60, 7, 2)], 30, seconds=0.1),
    explored(_HYPERPLANES, _SOURCE, seconds=1, deep=True),
    fuzzed(_HYPERPLANES, _SOURCE, [(11, 2, 3), (30, 2, 2), (8, 3, 2)], 30, seconds=0.2),
    at_scale(_PARITY, (150, 8, 2), seconds=0.1),
    can_fail(_ANY, "queries_at_most", Rash, _alternating),
    can_fail(_ANY, "halves", Rash, _alternating),
]


@ENTRIES.claim("Halving.parity.tight", "⌊log₂|C|⌋ + 1 queries can be needed", method="witness")
def _bound_is_tight() -> Finding:
    problem = Problem(cube(3), Parity())
    game, count = explore(Halving, problem).worst_game, len(problem.targets())
    summary = f"{game.queries} queries for the {count} targets on GF(2)³"
    return witnessed(game.queries == count.bit_length(), summary, game, targets=count)

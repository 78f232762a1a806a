"""The directed cases of each shipped learner.

They reach what `check` seldom or never does: refusals, large sizes, and the fields, classes and
contracts that a learner is the default for although it declares no claims on them.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from types import ModuleType
from unittest.mock import patch

import numpy as np

from clusterproof.impl.teachers.strategies import Preference, latest, stalling
from clusterproof.proofs.ledger.branch_entries import Assertion, Case, Cases, Game, Refusal, drawn
from clusterproof.proofs.theorems.algorithm2 import code_checks as hyperplanes
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.contract import Noisy
from clusterproof.spec.errors import TooLarge, WrongClass
from clusterproof.spec.hardness.keyed_families import bits_of
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import reply_naming

#: Prime and composite orders, on each side of the widths of machine integers.
_FIELDS = (2, 5, 8, 9, 191, 2**16 + 1, 2**17, 2**61 - 1)
_SQUARE = list(product((0, 1), repeat=2))
_OTHER_CLASS = Refusal(Problem([[0], [1]], AllPartitions(), 2), WrongClass, "needs")
_SPLIT = [(0,)]


def _one_cluster(problem: Problem) -> Game:
    return Game(problem, [range(problem.m)], stalling)


def _longest_game(q: int, n: int) -> Game:
    """Zero, a basis and the sums of neighbours. One consequence that is missed costs a query."""
    basis = np.eye(n, dtype=int)
    points = [np.zeros(n, dtype=int), *basis, *(basis[1:] + basis[:-1])]
    return _one_cluster(Problem(np.array(points), Linear(q)))


def _padded(game: Game, zeros: int) -> Game:
    """The same game, with all that matters after so many coordinates that are zero."""
    problem = game.problem
    points = [(0,) * zeros + tuple(point) for point in problem.points]
    return replace(game, problem=Problem(points, problem.concepts, problem.k))


def _printed_functional() -> Iterator[Case]:
    for q in _FIELDS:
        yield _longest_game(q, 5)
    for q, n in ((2, 5), (3, 3), (5, 2), (9, 2)):
        problem = Problem(list(product(range(q), repeat=n)), Linear(q))
        yield _one_cluster(problem)
        yield Game(problem, Partition.from_labels(point[-1] for point in problem.points))
    yield _longest_game(2, 18)
    yield _one_cluster(Problem(np.eye(36, dtype=int), Parity()))
    yield _padded(Game(Problem(_SQUARE, Linear(3)), [[0, 1], [2, 3]]), 1100)
    yield Refusal(Problem(_SQUARE, Parity()), ValueError, "no step for a split", _SPLIT)


def _functional() -> Iterator[Case]:
    for q in _FIELDS:
        yield _longest_game(q, 5)
        yield from drawn(Linear(q), (200, 3, q), 2)
    yield _longest_game(2, 300)
    yield _longest_game(3, 70)
    yield from (_padded(_longest_game(q, 80), 1100) for q in (2, 3))
    yield from drawn(Parity(), (400, 70, 2), 3, Noisy("1/3"))
    yield from drawn(Parity(), (70_000, 20, 2), 1)
    yield from drawn(Linear(3), (20_000, 8, 3), 1)
    yield from drawn(Linear(5), (200, 1, 5), 1)
    yield Refusal(Problem(_SQUARE, Parity()), ValueError, "pure cluster was split", _SPLIT)
    yield Assertion(_equal_fingerprints_are_not_trusted)
    yield Assertion(_only_the_span_matters)
    yield Assertion(_a_copy_plays_by_itself)


def _equal_fingerprints_are_not_trusted(module: Callable[[str], ModuleType]) -> bool:
    """Rows that differ are not called repeats, although their fingerprints agree."""
    repeats = module("clusterproof.impl.learners.functional.duplicate_rows")
    with patch.object(repeats, "_fingerprints", lambda rows: np.zeros(len(rows), np.uint64)):
        copies, originals = repeats.repeats(np.array([[i % 100, 7] for i in range(200)]))
    return sorted(zip(originals, copies, strict=True)) == [(i, i + 100) for i in range(100)]


def _only_the_span_matters(module: Callable[[str], ModuleType]) -> bool:
    """Merges give the same proposal and state key just if they span the same, repeats and all."""
    functional = module("clusterproof.impl.learners.functional.learner").ClusterFunctional

    def after(q: int, others: Iterable[int]) -> tuple[object, object]:
        learner = functional(Problem(np.eye(12, dtype=int), Linear(q)))
        singletons = learner.propose()
        for other in others:
            learner.observe(reply_naming(singletons, (0, other)))
        return learner.propose(), learner.state_key()

    def holds(q: int) -> bool:
        most, fewer = after(q, range(1, 11)), after(q, range(2, 11))
        again = after(q, [*range(10, 0, -1), 5])
        return most == again and most[0] != fewer[0] and most[1] != fewer[1]

    return holds(2) and holds(3)


def _a_copy_plays_by_itself(module: Callable[[str], ModuleType]) -> bool:
    """A deep copy of the learner, or of a subclass, learns from a merge, and the original not."""
    functional = module("clusterproof.impl.learners.functional.learner").ClusterFunctional

    def sizes(kind: type) -> tuple[int, int]:
        learner = kind(Problem(_SQUARE, Parity()))
        twin = copy.deepcopy(learner)
        twin.observe(reply_naming(twin.propose(), (0, 1)))
        return len(learner.propose()), len(twin.propose())

    return sizes(functional) == sizes(type("Subclass", (functional,), {})) == (4, 2)


def _halving() -> Iterator[Case]:
    yield from drawn(AllPartitions(), (8, 1, 4), 4)
    yield from drawn(Parity(), (200, 11, 2), 2)
    yield from drawn(Intervals(), (30, 1, 4), 4)
    yield from drawn(Rectangles(), (10, 2, 3), 4)
    # There are more labels than a byte holds.
    yield Game(Problem([[x] for x in range(257)], Linear(257)), Partition.singletons(257))
    yield from drawn(Intervals(), (8, 1, 3), 2, Noisy(1))
    line = Problem([[x] for x in range(3)], Intervals(), 1)
    yield Refusal(line.under(Noisy("2/3")), WrongClass, "needs merges to be true")
    yield Refusal(line, ValueError, "no target in the class allows", _SPLIT)
    yield Refusal(Problem([[0]] * 30, AllPartitions(), 3), TooLarge, "has to list every target")
    yield Refusal(Problem(_SQUARE, Hyperplanes(), 1), WrongClass, "has no target")


def _half_spaces() -> Iterator[Case]:
    for size in ((1000, 1, 2), (60, 2, 2), (11, 5, 2)):
        yield from drawn(HalfSpaces(), size, 2)


def _intervals() -> Iterator[Case]:
    for size in ((40, 1, 5), (300, 1, 40), (70_000, 1, 3)):
        yield from drawn(Intervals(), size, 2)
    yield _OTHER_CLASS
    yield Refusal(Problem([[0], [0]], Intervals(), 2), ValueError, "equal points", _SPLIT)


def _noisy_intervals() -> Iterator[Case]:
    for eta, size in product(("1/20", "1/2", "2/3", "99/100", "1"), ((30, 1, 4), (400, 1, 3))):
        yield from drawn(Intervals(), size, 4, Noisy(eta))
    yield from drawn(Intervals(), (20_000, 1, 2), 2, Noisy("1/2"))
    pair = Problem([[0], [1]], Intervals(), 2, contract=Noisy("1/2"))
    yield Refusal(pair, ValueError, "noisier than its contract", [(0,), (0, 1), (0,)])


def _rectangles() -> Iterator[Case]:
    for size in ((40, 2, 6), (30, 7, 3), (5000, 2, 2)):
        yield from drawn(Rectangles(), size, 3)
    yield from (_padded(game, 70) for game in drawn(Rectangles(), (12, 2, 3), 1))
    yield _OTHER_CLASS
    yield Refusal(Problem([[0], [0]], Rectangles(), 2), ValueError, "pure cluster", _SPLIT)
    pair = Problem([[0], [1]], Rectangles(), 2)
    yield Refusal(pair, ValueError, "a merge was untrue", [(0,), (0, 1), (0,)])


def _late_decoy(concepts: ConceptClass, n: int) -> Game:
    """Many terms are merged, and then the last of them receives a point of the other cluster."""
    *own, other = np.eye(n, dtype=int)
    points = np.array([own[0], own[0] + own[-1] + other, *own[1:], other])
    teacher = Preference(latest, splits_first=False)
    return Game(Problem(points, concepts, 2), Partition.from_labels(points[:, -1]), teacher)


def _terms(concepts: ConceptClass) -> Iterator[Case]:
    for size in ((40, 6, 4), (30, 130, 2), (5000, 14, 3)):
        yield from drawn(concepts, size, 3)
    yield _late_decoy(concepts, 40)
    yield _padded(_late_decoy(concepts, 4), 2100)
    yield _OTHER_CLASS
    yield Refusal(Problem([[0], [0]], concepts, 2), ValueError, "no term left", _SPLIT)


def _conjunctions() -> Iterator[Case]:
    yield from _terms(Conjunctions())
    yield from drawn(Conjunctions(), (64, 6, 7), 4)
    # A decision list: the cluster of the last corner needs a term of all seven variables.
    cube = Problem(list(product((0, 1), repeat=7)), Conjunctions(), 8)
    yield Game(cube, Partition.from_labels((*point[::-1], 0).index(0) for point in cube.points))
    wide = Problem([bits_of(x, 40) for x in range(5)], Conjunctions(), 5)
    yield Refusal(wide, TooLarge, "number more than 200,000")


#: By the learner's name.
CASES: dict[str, Cases] = {
    "Algorithm1": _printed_functional,
    "Algorithm2": hyperplanes.printed,
    "ClusterConjunctions": _conjunctions,
    "ClusterDisjunctions": partial(_terms, Disjunctions()),
    "ClusterFunctional": _functional,
    "ClusterHalfSpaces": _half_spaces,
    "ClusterHyperplanes": hyperplanes.pigeonhole,
    "ClusterIntervals": _intervals,
    "ClusterNoisyIntervals": _noisy_intervals,
    "ClusterPolynomial": hyperplanes.polynomial,
    "ClusterRectangles": _rectangles,
    "Halving": _halving,
}

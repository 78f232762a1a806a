"""The directed cases of each shipped learner.

They reach what `check` seldom or never does: refusals, large sizes, and the fields, classes and
contracts that a learner is the default for although it declares no claims on them.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from types import ModuleType

import numpy as np

from clusterproof.impl.teachers import stalling
from clusterproof.proofs import directed_hyperplanes as hyperplanes
from clusterproof.proofs.directed import Assertion, Case, Cases, Game, Refusal, drawn
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.conjunctions import Conjunctions
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.intervals import Intervals
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.concepts.rectangles import Rectangles
from clusterproof.spec.contract import Noisy
from clusterproof.spec.errors import TooLarge, WrongClass
from clusterproof.spec.families import bits_of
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


def _printed_functional() -> Iterator[Case]:
    for q in _FIELDS:
        yield _longest_game(q, 5)
    for q, n in ((2, 5), (3, 3), (5, 2), (9, 2)):
        problem = Problem(list(product(range(q), repeat=n)), Linear(q))
        yield _one_cluster(problem)
        yield Game(problem, Partition.from_labels(point[-1] for point in problem.points))
    yield _longest_game(2, 18)
    yield Refusal(Problem(_SQUARE, Parity()), ValueError, "no step for a split", _SPLIT)


def _functional() -> Iterator[Case]:
    for q in _FIELDS:
        yield _longest_game(q, 5)
        yield from drawn(Linear(q), (200, 3, q), 2)
    yield _longest_game(2, 300)
    yield _longest_game(3, 70)
    yield from drawn(Parity(), (400, 70, 2), 3, Noisy("1/3"))
    yield from drawn(Parity(), (70_000, 20, 2), 1)
    yield from drawn(Linear(3), (20_000, 8, 3), 1)
    yield from drawn(Linear(5), (200, 1, 5), 1)
    yield Refusal(Problem(_SQUARE, Parity()), ValueError, "pure cluster was split", _SPLIT)
    yield Assertion(_equal_fingerprints_are_not_trusted)
    yield Assertion(_a_repeated_merge_changes_nothing)
    yield Assertion(_a_copy_plays_by_itself)


def _equal_fingerprints_are_not_trusted(module: Callable[[str], ModuleType]) -> bool:
    """Rows that differ are not called repeats, although their fingerprints agree."""
    repeats = module("clusterproof.impl.repeats")
    # A fingerprint is a multiple of the row, and its lowest bits give way to the row's index.
    step = pow(int(repeats._weights(1)[0]), -1, 2**64)
    rows = np.array([[i % 100 * step % 2**64] for i in range(200)], dtype=np.uint64)
    copies, originals = repeats.repeats(rows)
    return sorted(zip(originals, copies, strict=True)) == [(i, i + 100) for i in range(100)]


def _a_repeated_merge_changes_nothing(module: Callable[[str], ModuleType]) -> bool:
    """Hearing a merge twice before the next proposal is the same as hearing it once."""

    def after(times: int, q: int) -> object:
        functional = module("clusterproof.impl.learners.functional")
        learner = functional.ClusterFunctional(Problem(_SQUARE, Linear(q)))
        merge = reply_naming(learner.propose(), (0, 1))
        for _ in range(times):
            learner.observe(merge)
        return learner.propose(), learner.state_key()

    return all(after(0, q) != after(1, q) == after(2, q) for q in (2, 3))


def _a_copy_plays_by_itself(module: Callable[[str], ModuleType]) -> bool:
    """A deep copy of the learner, or of a subclass, learns from a merge, and the original not."""
    functional = module("clusterproof.impl.learners.functional").ClusterFunctional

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
    yield from drawn(Linear(257), (300, 1, 257), 1)  # more labels than a byte holds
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
    yield _OTHER_CLASS
    yield Refusal(Problem([[0], [0]], Rectangles(), 2), ValueError, "pure cluster", _SPLIT)
    pair = Problem([[0], [1]], Rectangles(), 2)
    yield Refusal(pair, ValueError, "a merge was untrue", [(0,), (0, 1), (0,)])


def _terms(concepts: Disjunctions | Conjunctions) -> Iterator[Case]:
    for size in ((40, 6, 4), (30, 130, 2), (5000, 14, 3)):
        yield from drawn(concepts, size, 3)
    yield _OTHER_CLASS
    yield Refusal(Problem([[0], [0]], concepts, 2), ValueError, "no term left", _SPLIT)


def _conjunctions() -> Iterator[Case]:
    yield from _terms(Conjunctions())
    yield from drawn(Conjunctions(), (64, 6, 7), 4)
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

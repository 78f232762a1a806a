"""Linear functionals, and Algorithm 1 as running code, printed and tuned."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np

from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.impl.teachers.strategies import stalling
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.branch_entries import Assertion, Case, Game, Refusal, drawn
from clusterproof.proofs.ledger.entry import PAPER
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed, generated
from clusterproof.proofs.theorems.groundwork.classes import (
    IsTarget,
    Rows,
    Specified,
    WithParameters,
)
from clusterproof.proofs.theorems.shipped.declaration import Shipped
from clusterproof.proofs.theorems.small_problems import SPLIT, SQUARE, cube, padded
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.contract import TRUTHFUL, Noisy
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.published.algorithm1 import Algorithm1
from clusterproof.spec.replies import reply_naming

#: Prime and composite orders, on each side of the widths of machine integers.
_FIELDS = (2, 5, 8, 9, 191, 2**16 + 1, 2**17, 2**61 - 1)


def linear(p: int, e: int, points: Rows) -> IsTarget:
    """The clusters are the level sets of v ↦ x·v, for some secret x over GF(p^e)."""
    plus, times = _field_tables(p, e)
    # The values that each secret gives to the points, built up one coordinate at a time.
    values = {(0,) * len(points)}
    for axis in zip(*points, strict=True):
        terms = [[row[int(v)] for v in axis] for row in times]
        values = {
            tuple([plus[a][b] for a, b in zip(partial_sum, term, strict=True)])
            for partial_sum in values
            for term in terms
        }
    level_sets = {
        frozenset(frozenset(i for i, v in enumerate(each) if v == level) for level in set(each))
        for each in values
    }
    return lambda clusters: frozenset(clusters) in level_sets


@cache
def _field_tables(p: int, e: int) -> tuple[list[list[int]], list[list[int]]]:
    """Sums and products. An element is the integer whose base-p digits are its coefficients."""
    import flint

    field: Any = flint.fq_default_ctx(p, e)
    elements = [field([n // p**i % p for i in range(e)]) for n in range(p**e)]
    return (
        [[elements.index(a + b) for b in elements] for a in elements],
        [[elements.index(a * b) for b in elements] for a in elements],
    )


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
        problem = Problem(cube(n, q), Linear(q))
        yield _one_cluster(problem)
        yield Game(problem, Partition.from_labels(point[-1] for point in problem.points))
    yield _longest_game(2, 18)
    yield _one_cluster(Problem(np.eye(36, dtype=int), Parity()))
    yield padded(Game(Problem(cube(2), Linear(3)), [[0, 1], [2, 3]]), 1100)
    yield Refusal(Problem(cube(2), Parity()), ValueError, "no step for a split", SPLIT)


def _functional() -> Iterator[Case]:
    for q in _FIELDS:
        yield _longest_game(q, 5)
        yield from drawn(Linear(q), (200, 3, q), 2)
    yield _longest_game(2, 300)
    yield _longest_game(3, 70)
    yield from (padded(_longest_game(q, 80), 1100) for q in (2, 3))
    yield from drawn(Parity(), (400, 70, 2), 3, Noisy("1/3"))
    yield from drawn(Parity(), (70_000, 20, 2), 1)
    yield from drawn(Linear(3), (20_000, 8, 3), 1)
    yield from drawn(Linear(5), (200, 1, 5), 1)
    yield Refusal(Problem(cube(2), Parity()), ValueError, "pure cluster was split", SPLIT)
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
        learner = kind(Problem(cube(2), Parity()))
        twin = copy.deepcopy(learner)
        twin.observe(reply_naming(twin.propose(), (0, 1)))
        return len(learner.propose()), len(twin.propose())

    return sizes(functional) == sizes(type("Subclass", (functional,), {})) == (4, 2)


def _specified(p: int, e: int, dims: Sequence[int]) -> Specified:
    q = p**e
    return Specified(Linear(q), partial(linear, p, e), dims, (q,), [range(q)])


CLASSES = [
    _specified(2, 1, (3, 2, 4, 1, 6)),
    _specified(3, 1, (2, 3, 1, 4)),
    _specified(2, 2, (2, 3, 2, 1)),
    # In the larger fields, it takes a search to tell whether one secret parts all the clusters.
    _specified(5, 1, (2, 3, 2, 1)),
    _specified(7, 1, (2, 3, 2, 1)),
    _specified(3, 2, (2, 2, 1)),
]
SMALL_FIELDS = WithParameters([Linear(3), Linear(4)])
LEARNERS = [
    Shipped(Algorithm1, cases=_printed_functional, bounds={"n + 1": lambda p: p.dim + 1}),
    Shipped(
        ClusterFunctional,
        cases=_functional,
        bounds={"rank + 1": lambda p: min(p.m - 1, p.dim) + 1},
        default_on=[
            Problem(SQUARE, concepts, contract=contract)
            for concepts, contract in product((Parity(), Linear(3)), (TRUTHFUL, Noisy("1/2")))
        ],
    ),
]

_SOURCE = f"{PAPER}, Algorithm 1"
ENTRIES = [entry for each in CLASSES for entry in each.entries()]
for _each in candidates(Algorithm1):
    (_q,) = _each.claims.concepts.k_values
    ENTRIES.append(generated(_each, _SOURCE, (20, 6, _q), 60))
for _each in candidates(ClusterFunctional):
    (_q,) = _each.claims.concepts.k_values
    ENTRIES += [
        generated(_each, _SOURCE, (24, 10, _q), 60),
        explored(_each, _SOURCE, seconds=1, deep=_q > 2),
        fuzzed(_each, _SOURCE, [(12, 5, _q), (130, 70, _q)], 40),
    ]

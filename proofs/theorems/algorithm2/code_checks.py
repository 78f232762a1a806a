"""Hyperplanes, and Algorithm 2 as running code, printed and tuned."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from types import ModuleType

import numpy as np

from clusterproof.impl.learners.hyperplanes.mod_prime import PRIME
from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.branch_entries import Assertion, Case, Game, Refusal, drawn
from clusterproof.proofs.ledger.entry import DERIVED, PAPER
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed, generated
from clusterproof.proofs.theorems.groundwork.classes import IsTarget, Rows, Specified, each_cluster
from clusterproof.proofs.theorems.shipped.declaration import Shipped
from clusterproof.proofs.theorems.small_problems import SPLIT
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.contract import Noisy
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem, sample
from clusterproof.spec.published.algorithm2 import Algorithm2

REFUSES_A_SPLIT = Refusal(Problem([[0], [1]], Hyperplanes(), 2), ValueError, "split", SPLIT)


def hyperplanes(points: Rows) -> IsTarget:
    """Each cluster lies on an affine hyperplane that holds no other point."""
    import flint

    rows = [[flint.fmpq(*x.as_integer_ratio()) for x in (*point, Fraction(1))] for point in points]

    def rank(indices: Iterable[int]) -> int:
        return flint.fmpq_mat([rows[i] for i in indices]).rank()

    def is_cluster(cluster: Cluster) -> bool:
        # Over Q, a hyperplane through a flat can be turned to miss finitely many points off it.
        own, others = rank(cluster), set(range(len(points))) - cluster
        return own <= len(points[0]) and all(rank([*cluster, i]) > own for i in others)

    return each_cluster(is_cluster)


def layers(points: Iterable[Sequence[int]], k: int) -> Game:
    """The game whose hyperplanes are the levels of the first coordinate."""
    problem = Problem(list(points), Hyperplanes(), k)
    return Game(problem, Partition.from_labels(point[0] for point in problem.points))


def full_grid(k: int, i: int) -> Game:
    """k^i points of an i-flat that crosses all k hyperplanes: one short of crowded."""
    return layers(((*point, 0) for point in product(range(k), repeat=i)), k)


def crowded(k: int, i: int) -> Game:
    """k^i + 1 points in general position in an i-flat, which is a hyperplane."""
    curve = ((0, *(t**power for power in range(1, i + 1))) for t in range(k**i + 1))
    return replace(layers(curve, k), at_most=1)


def _simplex(dim: int) -> Game:
    """One hyperplane, whose points only the steps of the highest dimensions can join."""
    return layers([[0] * dim, *np.eye(dim, dtype=int)[1:].tolist()], 1)


def _crowd_comes_last(k: int) -> Game:
    """A grid with no crowded line, whose points all cost a merge, and then a crowded line."""
    grid, line = list(product(range(k - 1), repeat=2)), [(k - 1, -(y**3)) for y in range(k + 1)]
    return replace(layers(grid + line, k), at_most=len(grid) - (k - 1) + 1)


def mapped(game: Game, scale: int, origin: int = 0) -> Game:
    """The same game, with each coordinate scaled and then moved."""
    points = [[scale * x + origin for x in point] for point in game.problem.points]
    return Game(Problem(points, Hyperplanes(), game.problem.k), game.target)


def general(m: int, dim: int, k: int) -> Game:
    """A game on points in general position."""
    return Game(*sample(Hyperplanes(), m, dim, k))


def pigeonhole_steps(*more: tuple[int, int]) -> Iterator[Game]:
    """Both sides of the threshold at several (k, i), and the steps of every dimension up to 9."""
    for k, i in ((2, 2), (2, 3), (2, 4), (3, 2), (5, 2), (8, 1), (40, 1), *more):
        yield from (full_grid(k, i), crowded(k, i))
    yield from map(_simplex, range(2, 11))
    yield _crowd_comes_last(9)


def _printed_cases() -> Iterator[Case]:
    """It tries every flat, so its large cases have few points."""
    yield from pigeonhole_steps()
    yield general(17, 4, 2)  # it takes every dimension's step to keep the bound
    yield REFUSES_A_SPLIT


def _tuned_cases() -> Iterator[Case]:
    """Past a few elements, or on long coordinates, it sieves modulo a prime first."""
    yield from pigeonhole_steps((2, 5), (3, 3), (4, 3), (300, 1))
    for size in ((40, 3, 3), (30, 4, 2), (90, 2, 8)):
        yield from drawn(Hyperplanes(), size, 6)
    yield from drawn(Hyperplanes(), (3000, 3, 3), 1, Noisy("1/3"))
    yield general(34, 5, 2)
    yield general(400, 3, 12)  # so many that the sieve works in chunks
    yield mapped(general(30, 3, 3), PRIME)
    yield layers([(0, 0, 0), (0, 1, 0), (0, 0, 1)], 1)  # a line and one point crowd a plane
    # The sieve suspects both arms of a cross, and the first to collapse takes the middle.
    cross = [*((0, t, 0) for t in range(5)), *((0, 0, t) for t in range(1, 5))]
    yield mapped(layers(cross, 4), 1, 2**300)
    yield REFUSES_A_SPLIT
    yield Refusal(general(600, 9, 2).problem, TooLarge, "the search for crowded flats")
    yield Assertion(_long_products_do_not_overflow)
    yield Assertion(_an_element_knows_its_flat)


def _an_element_knows_its_flat(module: Callable[[str], ModuleType]) -> bool:
    """Five points of a plane collapse to one element, whose flat is that plane."""
    crowded_flats = module("clusterproof.impl.learners.hyperplanes.crowded_flats")
    (element,) = crowded_flats.collapse(crowded(2, 2).problem.points, 2)
    return bool(element.flat.equations == ((1, 0, 0, 0),))


def _long_products_do_not_overflow(module: Callable[[str], ModuleType]) -> bool:
    """A sum of 20,000 products of the largest residue, which is −1, is 20,000."""
    mod_prime = module("clusterproof.impl.learners.hyperplanes.mod_prime")
    row = np.full(20_000, PRIME - 1)
    return bool(mod_prime.times(row, row) == 20_000)


#: The second reading of Algorithm 2's bound.
PIGEONHOLE_BOUND = {"k^d − k + 1": lambda p: p.k**p.dim - p.k + 1}
CLASS = Specified(Hyperplanes(), hyperplanes, dims=(2, 3, 1), ks=(2, 3, 2, 4, 1))
LEARNERS = [
    Shipped(Algorithm2, cases=_printed_cases, bounds=PIGEONHOLE_BOUND),
    Shipped(ClusterHyperplanes, cases=_tuned_cases, bounds=PIGEONHOLE_BOUND),
]

_SOURCE = f"{PAPER}, Algorithm 2; this form of the bound is {DERIVED}"
(_PRINTED,), (_TUNED,) = candidates(Algorithm2), candidates(ClusterHyperplanes)
ENTRIES = [
    *CLASS.entries(),
    generated(_PRINTED, _SOURCE, (16, 3, 3), 100),
    generated(_TUNED, _SOURCE, (24, 4, 3), 100),
    explored(_TUNED, _SOURCE, seconds=1),
    fuzzed(_TUNED, _SOURCE, [(14, 2, 3), (300, 2, 4), (40, 3, 3), (24, 4, 2), (24, 5, 2)], 100),
]

"""The directed cases of the three learners for hyperplanes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from types import ModuleType

import numpy as np

from clusterproof.impl.learners.hyperplanes.mod_prime import PRIME
from clusterproof.proofs.ledger.branch_entries import Assertion, Case, Game, Refusal, drawn
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.contract import Noisy
from clusterproof.spec.errors import TooLarge, WrongClass
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem, sample

_PLANES = Hyperplanes()
_SPLIT = Refusal(Problem([[0], [1]], _PLANES, 2), ValueError, "split", [(0,)])


def layers(points: Iterable[Sequence[int]], k: int) -> Game:
    """The game whose hyperplanes are the levels of the first coordinate."""
    problem = Problem(list(points), _PLANES, k)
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


def _mapped(game: Game, scale: int, origin: int = 0) -> Game:
    points = [[scale * x + origin for x in point] for point in game.problem.points]
    return Game(Problem(points, _PLANES, game.problem.k), game.target)


def _general(m: int, dim: int, k: int) -> Game:
    return Game(*sample(_PLANES, m, dim, k))


def _pigeonhole_steps(*more: tuple[int, int]) -> Iterator[Game]:
    """Both sides of the threshold at several (k, i), and the steps of every dimension up to 9."""
    for k, i in ((2, 2), (2, 3), (2, 4), (3, 2), (5, 2), (8, 1), (40, 1), *more):
        yield from (full_grid(k, i), crowded(k, i))
    yield from map(_simplex, range(2, 11))
    yield _crowd_comes_last(9)


def printed() -> Iterator[Case]:
    """It tries every flat, so its large cases have few points."""
    yield from _pigeonhole_steps()
    yield _general(17, 4, 2)  # it takes every dimension's step to keep the bound
    yield _SPLIT


def pigeonhole() -> Iterator[Case]:
    """Past a few elements, or on long coordinates, it sieves modulo a prime first."""
    yield from _pigeonhole_steps((2, 5), (3, 3), (4, 3), (300, 1))
    for size in ((40, 3, 3), (30, 4, 2), (90, 2, 8)):
        yield from drawn(_PLANES, size, 6)
    yield from drawn(_PLANES, (3000, 3, 3), 1, Noisy("1/3"))
    yield _general(34, 5, 2)
    yield _general(400, 3, 12)  # so many that the sieve works in chunks
    yield _mapped(_general(30, 3, 3), PRIME)
    yield layers([(0, 0, 0), (0, 1, 0), (0, 0, 1)], 1)  # a line and one point crowd a plane
    # The sieve suspects both arms of a cross, and the first to collapse takes the middle.
    cross = [*((0, t, 0) for t in range(5)), *((0, 0, t) for t in range(1, 5))]
    yield _mapped(layers(cross, 4), 1, 2**300)
    yield _SPLIT
    yield Refusal(_general(600, 9, 2).problem, TooLarge, "the search for crowded flats")
    yield Assertion(_long_products_do_not_overflow)
    yield Assertion(_an_element_knows_its_flat)


def _an_element_knows_its_flat(module: Callable[[str], ModuleType]) -> bool:
    """Five points of a plane collapse to one element, whose flat is that plane."""
    (element,) = module("clusterproof.impl.learners.hyperplanes.crowded_flats").collapse(
        crowded(2, 2).problem.points, 2
    )
    return bool(element.flat.equations == ((1, 0, 0, 0),))


def _long_products_do_not_overflow(module: Callable[[str], ModuleType]) -> bool:
    """A sum of 20,000 products of the largest residue, which is −1, is 20,000."""
    row = np.full(20_000, PRIME - 1)
    return bool(
        module("clusterproof.impl.learners.hyperplanes.mod_prime").times(row, row) == 20_000
    )


def polynomial() -> Iterator[Case]:
    """It changes method at 100 monomials, at 1,000, and where coordinates are long."""
    yield from _pigeonhole_steps((2, 5), (3, 3), (4, 3), (300, 1))
    for size in ((30, 3, 3), (16, 4, 2), (20, 2, 5)):
        yield from drawn(_PLANES, size, 6)
    yield from drawn(_PLANES, (3000, 3, 3), 1, Noisy("1/3"))
    # A flat takes in another at a point, and the two together reach further.
    yield layers([(1, 1, 3), (1, 3, 3), (1, 1, 1), (1, 2, 2), (1, 0, 3)], 2)
    yield _mapped(full_grid(2, 3), PRIME)  # every tangent looks promising modulo the prime
    yield layers(product(range(2), repeat=7), 2)  # a sample of the points settles nothing
    yield from _past_a_hundred_monomials()
    yield from _past_the_usual_work()
    yield _SPLIT
    cubic = Problem([(t, t**3) for t in range(9)], _PLANES, 2)
    yield Refusal(cubic, WrongClass, "no 2 hyperplanes fit")


def _scattered(m: int, dim: int, k: int) -> list[list[int]]:
    """Short points, dealt onto k layers and otherwise in general position."""
    rng = Dice(0)
    return [[i % k, *(rng.randint(-9, 9) for _ in range(dim - 1))] for i in range(m)]


def _past_a_hundred_monomials() -> Iterator[Game]:
    """There are 105 at k = 2 and d = 13, so 97 points leave too few forms to cut out a point.

    Only the tangents along a line of points lead anywhere.
    """
    for length in (0, 3, 4000):
        line = ([0, t, *[0] * 11] for t in range(length))
        yield layers([*line, *_scattered(97, 13, 2)], 2)


def _past_the_usual_work() -> Iterator[Case]:
    """The pigeonhole step goes first. It may find crowds, or give up, or leave too many points."""
    yield _general(15, 8, 8)
    yield layers([(0, y) for y in range(46)] + [(x, x * x) for x in range(1, 44)], 45)
    yield layers(_scattered(260, 44, 2), 2)
    yield Refusal(layers(_scattered(1035, 44, 2), 2).problem, TooLarge, "at most 1,034 points")
    grid = list(product(range(12), repeat=2))
    yield layers([*grid[:-1], (11, 2**1200)], 12)
    yield Refusal(
        layers(product(range(44), repeat=2), 44).problem, TooLarge, "cannot keep its bounds"
    )
    yield Refusal(layers(product(range(45), repeat=2), 44).problem, WrongClass, "no 44 hyperplanes")

"""The polynomial learner's two bounds, what they are made of, and how it beats Algorithm 2."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

from clusterproof.impl.game import play
from clusterproof.impl.learners.hyperplanes.mod_prime import PRIME
from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.impl.learners.hyperplanes.polynomial_learner import (
    MONOMIAL_BOUND,
    ClusterPolynomial,
)
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.branch_entries import Case, Game, Refusal, drawn
from clusterproof.proofs.ledger.entry import DERIVED, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import FollowsMerges, at_scale, can_fail
from clusterproof.proofs.ledger.paper_index import Part, Statement
from clusterproof.proofs.theorems.algorithm2 import code_checks as planes
from clusterproof.proofs.theorems.algorithm2.code_checks import layers
from clusterproof.proofs.theorems.shipped.declaration import Shipped
from clusterproof.proofs.theorems.small_problems import SQUARE, cube
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.claims import claims, claims_of
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.contract import TRUTHFUL, Noisy
from clusterproof.spec.errors import TooLarge, WrongClass
from clusterproof.spec.invariants import Step, invariant
from clusterproof.spec.partition import Proposal
from clusterproof.spec.problem import Problem, sample

STATEMENT = Statement(
    "A better algorithm for hyperplanes",
    "`ClusterPolynomial` takes at most C(k + d, d) − 1 queries, which is polynomial for constant d "
    "or for constant k.",
    "polynomial.theorem.* polynomial.* ClusterPolynomial.*",
    Part.OPEN,
)

#: The (k, d, m) at which it is to take at most half of Algorithm 2's queries.
GENERAL_POSITION = ((2, 6, 20), (3, 4, 24), (2, 10, 80))


@invariant
def joins_crowded_flats(step: Step) -> bool:
    """The first proposal joins all that the pigeonhole step does."""
    return step.previous is not None or (
        ClusterHyperplanes(step.problem).propose().refines(step.proposal)
    )


# The last two are always claimed, so `claims` adds them again.
_DECLARED = claims_of(ClusterPolynomial)[0].invariants[:-2]
(_RIGHT,) = candidates(ClusterPolynomial, claims(Hyperplanes(), *_DECLARED, joins_crowded_flats))


def _cases() -> Iterator[Case]:
    """It changes method at 100 monomials, at 1,000, and where coordinates are long."""
    yield from planes.pigeonhole_steps((2, 5), (3, 3), (4, 3), (300, 1))
    for size in ((30, 3, 3), (16, 4, 2), (20, 2, 5)):
        yield from drawn(Hyperplanes(), size, 6)
    yield from drawn(Hyperplanes(), (3000, 3, 3), 1, Noisy("1/3"))
    # A flat takes in another at a point, and the two together reach further.
    yield layers([(1, 1, 3), (1, 3, 3), (1, 1, 1), (1, 2, 2), (1, 0, 3)], 2)
    # Every tangent looks promising modulo the prime.
    yield planes.mapped(planes.full_grid(2, 3), PRIME)
    yield layers(cube(7), 2)  # a sample of the points settles nothing
    yield from _past_a_hundred_monomials()
    yield from _past_the_usual_work()
    yield planes.REFUSES_A_SPLIT
    cubic = Problem([(t, t**3) for t in range(9)], Hyperplanes(), 2)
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
    yield planes.general(15, 8, 8)
    yield layers([(0, y) for y in range(46)] + [(x, x * x) for x in range(1, 44)], 45)
    yield layers(_scattered(260, 44, 2), 2)
    yield Refusal(layers(_scattered(1035, 44, 2), 2).problem, TooLarge, "at most 1,034 points")
    grid = cube(2, 12)
    yield layers([*grid[:-1], (11, 2**1200)], 12)
    yield Refusal(layers(cube(2, 44), 44).problem, TooLarge, "cannot keep its bounds")
    yield Refusal(layers(cube(2, 45), 44).problem, WrongClass, "no 44 hyperplanes")


LEARNER = Shipped(
    ClusterPolynomial,
    cases=_cases,
    bounds={
        "C(k + d, d) − 1": lambda p: math.comb(p.k + p.dim, p.dim) - 1,
        **planes.PIGEONHOLE_BOUND,
    },
    default_on=[Problem(SQUARE, Hyperplanes(), 2, contract=c) for c in (TRUTHFUL, Noisy("1/2"))],
)


class OneDegreeShort(ClusterPolynomial):
    """Fits forms of degree k − 1."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(Problem(problem.points, problem.concepts, problem.k - 1))


class PigeonholeOnly(ClusterHyperplanes):
    """Uses the pigeonhole step alone."""


class Incurious(FollowsMerges):
    """Only follows merges."""


class FitsOnce(ClusterPolynomial):
    """Does not fit the forms again after a merge."""

    def settle(self) -> None:
        if hasattr(self, "dimension"):
            self._proposal = self._known.partition()
        else:
            super().settle()


def _layers(*sides: int) -> tuple[Problem, Proposal]:
    """A grid, and its layers along the first axis."""
    game = layers(product(*map(range, sides)), sides[0])
    return game.problem, game.target


_SIZES = [(14, 2, 3), (200, 2, 4), (24, 3, 3), (12, 4, 2), (24, 5, 2)]
(_ONE_BOUND,) = candidates(ClusterPolynomial, claims(Hyperplanes(), MONOMIAL_BOUND))
ENTRIES = Topic()
ENTRIES += [
    explored(_RIGHT, DERIVED, seconds=1),
    fuzzed(_RIGHT, DERIVED, _SIZES, 80, seconds=1),
    at_scale(_ONE_BOUND, (5000, 3, 3)),
    can_fail(_RIGHT, "pure", OneDegreeShort, lambda: _layers(2, 1)),
    can_fail(_RIGHT, "monomial_bound", PigeonholeOnly, lambda: sample(Hyperplanes(), 46, 8, 2)),
    can_fail(_RIGHT, "queries_at_most", Incurious, lambda: _layers(2, 3)),
    can_fail(_RIGHT, "joins_crowded_flats", Incurious, lambda: _layers(2, 3)),
    can_fail(_RIGHT, "forms_fall", FitsOnce, lambda: _layers(2, 2)),
]


@ENTRIES.claim(
    "ClusterPolynomial.hyperplanes.half_the_queries",
    "on points in general position, it can take at most half of Algorithm 2's queries",
    method="witness",
    seconds=0.4,
)
def _beats_the_pigeonhole_step() -> Finding:
    ours, theirs = [], []
    for k, d, m in GENERAL_POSITION:
        case = sample(Hyperplanes(), m, d, k)
        teachers = ("first", "random", "stalling")
        ours.append(max(play(ClusterPolynomial, *case, teacher=t).queries for t in teachers))
        # It only follows merges, so every teacher takes as long.
        theirs.append(play(ClusterHyperplanes, *case).queries)
    rows = list(zip(ours, theirs, GENERAL_POSITION, strict=True))
    summary = ", ".join(f"{a} against {b} at {size}" for a, b, size in rows)
    shows = all(2 * a <= b for a, b, _ in rows)
    return witnessed(shows, f"{summary}, as (k, d, m)", queries=ours, algorithm2=theirs)

"""The reduction of Lelkes and Reyzin: a learner, used to tell keyed functions from random ones."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from numbers import Real

import numpy as np

from clusterproof.impl.game import rounds
from clusterproof.impl.guarded_learner import GuardedLearner, borrowed_randomness
from clusterproof.impl.hardness.clopper_pearson import difference_interval
from clusterproof.impl.teachers.strategies import first
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError, LearnerError, TooLarge, WrongClass, whole
from clusterproof.spec.hardness.keyed_families import Family, Oracle, bits_of, partition_by
from clusterproof.spec.learner import Factory, as_factory
from clusterproof.spec.points import PointArray
from clusterproof.spec.problem import Problem
from clusterproof.spec.query_bounds import halving_bound, identifiable
from clusterproof.spec.replies import Accept

#: The lemma bites when a random function passes for a keyed one with at most this chance.
RARELY = Fraction(1, 2**20)
MAX_QUERIES = 10_000
MAX_CELLS = 20_000_000


class Ending(Enum):
    """How the distinguisher's game ended. It answers "keyed" only if the learner finished."""

    FINISHED = "finished"
    OVERRAN = "overran"
    FAILED = "failed"


def ending(learner: Factory, problem: Problem, oracle: Oracle, queries: int) -> Ending:
    """The distinguisher. It calls the oracle once at each point, and teaches those labels."""
    target = partition_by(oracle, problem.points)
    try:
        # The lemma needs a teacher who names the sides of a merge in one fixed order.
        game = rounds(GuardedLearner(learner, problem), problem, target, first)
        for _, played in zip(range(queries), game, strict=False):
            if isinstance(played.reply, Accept):
                return Ending.FINISHED
    except LearnerError:
        return Ending.FAILED
    return Ending.OVERRAN


def false_alarm(m: int, queries: int) -> Fraction:
    """The counting lemma's bound on the chance that any learner finishes on a random function."""
    return Fraction(identifiable(m, queries), 1 << (m - 1))


def points_needed(queries: int) -> int:
    """The least m at which the lemma bites."""
    # m must pass queries × log₂ C(m, 2) + 21, which is far less than this.
    sizes = range(1, 64 * (queries + 1))
    return sizes[bisect_left(sizes, True, key=lambda m: false_alarm(m, queries) <= RARELY)]


@dataclass(frozen=True, repr=False)
class Advantage:
    """In `trials` games each, how many `keyed` and `random` functions were called keyed.

    `failed` counts the keyed games in which the learner raised or proposed no partition.
    """

    keyed: int
    random: int
    failed: int
    trials: int
    m: int
    queries: int
    confidence: float

    @property
    def estimate(self) -> float:
        """The share of keyed functions that were called keyed, less that of random ones."""
        return (self.keyed - self.random) / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        """Holds the true advantage on these points, with at least the stated confidence."""
        return difference_interval(self.keyed, self.random, self.trials, self.confidence)

    def __bool__(self) -> bool:
        """Whether the whole interval is above zero."""
        return self.interval[0] > 0

    def __repr__(self) -> str:
        low, high = self.interval
        failures = f"; the learner failed on {self.failed} keyed" if self.failed else ""
        return (
            f"advantage {self.estimate:.2f}, in [{low:g}, {high:g}] with "
            f"{100 * self.confidence:g}% confidence ({self.keyed} of {self.trials} keyed and "
            f"{self.random} of {self.trials} random functions finished in {self.queries:,} "
            f"queries on {self.m:,} points{failures})"
        )


def distinguish(
    learner: Factory,
    family: Family,
    *,
    queries: int | None = None,
    m: int | None = None,
    concepts: ConceptClass | None = None,
    trials: int = 100,
    confidence: float = 0.95,
    seed: int = 0,
) -> Advantage:
    """Measure how well the learner tells the family's functions from random ones.

    `queries` is the learner's bound, by default ⌊log₂ keys⌋ + 1. `m` defaults to the fewest points
    at which the counting lemma bites, and fewer are refused. `concepts` is the class that the
    learner is told, by default the family's. A learner that refuses the problem, with `WrongClass`
    or `TooLarge`, has not been measured, so those are raised.
    """
    learner, trials = as_factory(learner), whole("trials", trials)
    if not isinstance(family, Family):
        raise InputError(f"expected a Family, such as Parities(16) or Hmac(16); got {family!r}")
    if not isinstance(confidence, Real) or not 0 < confidence < 1:
        raise InputError(f"confidence must be between 0 and 1, such as 0.95; got {confidence!r}")
    n, keys = whole("the family's n", family.n), whole("the family's keys", family.keys)
    queries = halving_bound(keys) if queries is None else whole("queries", queries)
    m, rng = _sample_size(m, queries, n), Dice(whole("seed", seed, 0))
    points, told = _distinct_points(rng, m, n), family.concepts if concepts is None else concepts
    keyed, random = Counter[Ending](), Counter[Ending]()
    try:
        with borrowed_randomness():
            for _ in range(trials):
                for tally, oracle in (
                    (keyed, family.function(rng.randrange(keys))),
                    # No point is asked about twice, so fresh coins are a random function.
                    (random, lambda _: rng.getrandbits(1)),
                ):
                    problem = Problem(points, told, 2, seed=rng.getrandbits(32))
                    tally[ending(learner, problem, oracle, queries)] += 1
    except WrongClass as error:
        raise WrongClass(f"{error}; name a class that it learns with concepts=") from None
    finished = keyed[Ending.FINISHED], random[Ending.FINISHED]
    return Advantage(*finished, keyed[Ending.FAILED], trials, m, queries, float(confidence))


def _sample_size(asked: int | None, queries: int, n: int) -> int:
    if queries > MAX_QUERIES:
        raise TooLarge(f"queries may be at most {MAX_QUERIES:,}; got {queries:,}")
    least = points_needed(queries)
    m = least if asked is None else whole("m", asked)
    if m < least:
        raise InputError(
            f"m = {m:,} is too small for the counting lemma to rule out finishing on a random "
            f"function in {queries:,} queries; use m ≥ {least:,}, or fewer queries"
        )
    if (bits := (m - 1).bit_length()) > n:
        raise InputError(
            f"{m:,} distinct points need n ≥ {bits}, and the family has n = {n}; raise n "
            f"(for {queries:,} queries, the counting lemma needs m ≥ {least:,})"
        )
    if m * n > MAX_CELLS:
        raise TooLarge(f"m × n may be at most {MAX_CELLS:,}; got {m:,} × {n:,}")
    return m


def _distinct_points(rng: Dice, m: int, n: int) -> PointArray:
    drawn: dict[int, None] = {}
    while len(drawn) < m:
        drawn[rng.getrandbits(n)] = None
    return PointArray(np.array([bits_of(x, n) for x in drawn], dtype=np.uint8))

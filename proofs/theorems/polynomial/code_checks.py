"""The polynomial learner's two bounds, what they are made of, and how it beats Algorithm 2."""

from __future__ import annotations

from itertools import product

from clusterproof.impl.game import play
from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.impl.learners.hyperplanes.polynomial_learner import (
    MONOMIAL_BOUND,
    ClusterPolynomial,
)
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.entry import DERIVED, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import FollowsMerges, add_large_games, add_mistake
from clusterproof.proofs.verdicts import Finding, Subject
from clusterproof.spec.claims import claims, claims_of
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.invariants import Step, invariant
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem, sample

ENTRIES = Topic(42)

#: The (k, d, m) at which it is to take at most half of Algorithm 2's queries.
GENERAL_POSITION = ((2, 6, 20), (3, 4, 24), (2, 10, 80))


@invariant
def joins_crowded_flats(step: Step) -> bool:
    """The first proposal joins all that the pigeonhole step does."""
    return step.previous is not None or (
        ClusterHyperplanes(step.problem).propose().refines(step.proposal)
    )


_DECLARED = claims_of(ClusterPolynomial)[0].invariants[:-2]
(_RIGHT,) = candidates(ClusterPolynomial, claims(Hyperplanes(), *_DECLARED, joins_crowded_flats))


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
    problem = Problem(list(product(*map(range, sides))), Hyperplanes(), sides[0])
    return problem, Partition.from_labels(point[0] for point in problem.points)


_SIZES = [(14, 2, 3), (200, 2, 4), (24, 3, 3), (12, 4, 2), (24, 5, 2)]
ENTRIES += [explored(_RIGHT, DERIVED, seconds=1), fuzzed(_RIGHT, DERIVED, _SIZES, 80, seconds=1)]
(_ONE_BOUND,) = candidates(ClusterPolynomial, claims(Hyperplanes(), MONOMIAL_BOUND))
add_large_games(ENTRIES, _ONE_BOUND, (5000, 3, 3))
add_mistake(ENTRIES, _RIGHT, "pure", OneDegreeShort, lambda: _layers(2, 1))
add_mistake(
    ENTRIES, _RIGHT, "monomial_bound", PigeonholeOnly, lambda: sample(Hyperplanes(), 46, 8, 2)
)
add_mistake(ENTRIES, _RIGHT, "queries_at_most", Incurious, lambda: _layers(2, 3))
add_mistake(ENTRIES, _RIGHT, "joins_crowded_flats", Incurious, lambda: _layers(2, 3))
add_mistake(ENTRIES, _RIGHT, "forms_fall", FitsOnce, lambda: _layers(2, 2))


@ENTRIES.claim(
    "ClusterPolynomial.hyperplanes.half_the_queries",
    "on points in general position, it can take at most half of Algorithm 2's queries",
    source=DERIVED,
    subject=Subject.CODE,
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

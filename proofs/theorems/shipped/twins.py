"""Each tuned learner makes the proposals of its plain twin, which is the one to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from clusterproof.impl.learners.boxes.intervals import ClusterIntervals
from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.impl.learners.halving import Halving
from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.impl.learners.plain import PlainHalving, PlainIntervals
from clusterproof.impl.teachers.strategies import first
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.ledger.entry import DERIVED, Entry, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.theorems.small_problems import cube, line
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.algebra.affine_flats import Flat, homogeneous
from clusterproof.spec.claims import Assumption, claims, claims_of
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.invariants import same_as
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.published.algorithm1 import Algorithm1
from clusterproof.spec.published.algorithm2 import Algorithm2

#: The games in one batch. Batches are played until the floor is reached.
GAMES = 150


class Twins(NamedTuple):
    """A tuned learner and a plain one, on the class of `problem`."""

    tuned: Factory
    plain: Factory
    #: Every game on this problem is played, and random games up to each (m, dim, k) of `sizes`.
    problem: Problem
    sizes: Sequence[tuple[int, int, int]]
    #: What it takes for them to agree, besides what the plain learner's own claims assume.
    assuming: tuple[Assumption, ...] = ()

    def candidate(self) -> Candidate:
        """The tuned learner, with the claim that it is the same as the plain one."""
        concepts = self.problem.concepts
        own = (each for each in claims_of(self.plain) if each.slug == concepts.slug)
        assuming = [*(assumption for each in own for assumption in each.assuming), *self.assuming]
        claimed = claims(concepts, same_as(self.plain), assuming=assuming)
        return candidates(self.tuned, claimed)[0]

    def entries(self) -> Iterator[Entry]:
        """The claim, explored and fuzzed."""
        yield explored(self.candidate(), DERIVED, lambda: [self.problem])
        yield fuzzed(self.candidate(), DERIVED, self.sizes, GAMES)


def only_hyperplanes_are_crowded(problem: Problem, target: Partition) -> bool:
    """No i-flat with 0 < i < d − 1 holds more than k^i points. In the plane, this always holds.

    A crowded hyperplane is then one of the target's, and no two of those share a point. So the
    order in which flats are collapsed, which is all that the two learners differ in, cannot matter.
    """
    points = [homogeneous(point) for point in problem.points]
    return all(
        sum(map(Flat.hull(spanning, problem.dim).holds, points)) <= problem.k**i
        for i in range(1, problem.dim - 1)
        for spanning in combinations(points, i + 1)
    )


#: Five points of a plane, no three in line: with k = 2, just enough to crowd it.
_PLANE = [(0, t, t * t) for t in range(5)]
_HYPERPLANES = Twins(
    ClusterHyperplanes,
    Algorithm2,
    Problem([*_PLANE, (1, 0, 0), (1, 1, 2), (2, 5, 1)], Hyperplanes(), 2),
    [(16, 2, 3), (12, 3, 2), (14, 4, 2)],
    (only_hyperplanes_are_crowded,),
)
TWINS = [
    Twins(ClusterFunctional, Algorithm1, Problem(cube(3)[:6], Parity()), [(20, 8, 2)]),
    Twins(ClusterFunctional, Algorithm1, Problem(cube(2, 3)[:6], Linear(3)), [(16, 5, 3)]),
    Twins(ClusterFunctional, Algorithm1, Problem(cube(2, 4)[:6], Linear(4)), [(16, 4, 4)]),
    _HYPERPLANES,
    Twins(ClusterIntervals, PlainIntervals, line(Intervals(), 7, 3), [(60, 1, 6)]),
    Twins(Halving, PlainHalving, line(Intervals(), 6, 3), [(12, 1, 3)]),
    Twins(Halving, PlainHalving, Problem(cube(3)[:6], Parity()), [(12, 4, 2)]),
]
ENTRIES = Topic(entry for each in TWINS for entry in each.entries())


@ENTRIES.claim(
    "ClusterHyperplanes.hyperplanes.same_as.differs",
    "where a flat below a hyperplane is crowded, it can propose otherwise than Algorithm2",
    method="one game",
)
def _the_order_of_collapsing_matters() -> Finding:
    """The tuned learner has collapsed the plane before a sixth point crowds a line in it.

    Algorithm 2 collapses the line first, which leaves the plane one element short of crowded.
    """
    problem = Problem([*_PLANE, (0, 2, 2)], Hyperplanes(), 2)
    target, candidate = problem.target([range(6)]), _HYPERPLANES._replace(assuming=()).candidate()
    played = play_refereed(candidate, problem, target, first)
    is_excluded = not only_hyperplanes_are_crowded(problem, target)
    differs = candidate.assumes(problem, target) and played.refutation_of("same_as") is not None
    summary = "on six distinct points of a plane, three of them in line, the proposals differ"
    return witnessed(is_excluded and differs, summary, played.game)

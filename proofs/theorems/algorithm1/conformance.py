"""Algorithm 1, printed and tuned, plays as its model does."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import accumulate

from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.proofs.axioms import vector_spaces as spaces
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.ledger.conformance_entries import conformance, games, rules_of
from clusterproof.proofs.theorems.algorithm1 import proof as model
from clusterproof.proofs.theorems.game.conformance import described, named_pair
from clusterproof.proofs.theorems.small_problems import cube
from clusterproof.proofs.verdicts import Subject
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.published.algorithm1 import Algorithm1

SETTINGS = [(Linear(q), m, n, q) for q, m, n in ((2, 6, 3), (2, 10, 6), (3, 9, 3), (4, 8, 3))]
FACTS = [*rules_of(model.is_pure, model.rank_bound), model.equations_are_true, model.rank_rises]


def structures(learner: Factory, *, distinct: bool) -> Iterator[Structure]:
    """The learner's games. Q is worked out from the replies, and not taken from the learner."""
    for game in games(learner, SETTINGS, 8, distinct=distinct):
        points, q, n = list(map(tuple, game.problem.points)), game.problem.k, game.problem.dim
        algebra, vectors = spaces.meanings(q, n), cube(n, q)
        dot, minus, extended = (
            algebra[f] for f in (spaces.dot, spaces.vector_minus, spaces.extended)
        )
        pairs = [named_pair(played.reply) for played in game.rounds]
        learnt = [minus(points[a], points[b]) for a, b in pairs]
        offsets = [minus(point, points[0]) for point in points]
        nothing = algebra[spaces.nothing.op]
        secrets = (
            x for x in vectors if Partition.from_labels([dot(x, v) for v in points]) == game.target
        )
        meanings = {
            model.x.op: next(secrets),
            model.vector: points.__getitem__,
            model.differences.op: reduce(extended, offsets, nothing),
            model.Q: list(accumulate(learnt, extended, initial=nothing)).__getitem__,
        }
        yield described(game, {spaces.Vector: vectors}, algebra | meanings)


ENTRIES = [
    conformance(
        "algorithm1.tie.printed",
        "On distinct points, the printed Algorithm 1 keeps its model's rules and invariants.",
        FACTS,
        lambda: structures(Algorithm1, distinct=True),
        subject=Subject.PRINTED,
    ),
    conformance(
        "algorithm1.tie.tuned",
        "ClusterFunctional keeps the rules and invariants of Algorithm 1's model.",
        FACTS,
        lambda: structures(ClusterFunctional, distinct=False),
    ),
]

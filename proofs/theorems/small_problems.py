"""Points and problems that several topics play on."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from clusterproof.proofs.ledger.branch_entries import Game, Refusal
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.errors import WrongClass
from clusterproof.spec.problem import Problem

#: Four points each, out of order.
LINE = [[2], [0], [3], [1]]
SQUARE = [[1, 0], [0, 0], [1, 1], [0, 1]]
#: The replies of a `Refusal` that only splits the cluster of point 0.
SPLIT = [(0,)]
#: For a learner that checks the class of its problem.
OTHER_CLASS = Refusal(Problem([[0], [1]], AllPartitions(), 2), WrongClass, "needs")


def line(concepts: ConceptClass, m: int, k: int | None = None) -> Problem:
    """The points 0 … m − 1."""
    return Problem([[x] for x in range(m)], concepts, k)


def cube(dim: int, side: int = 2) -> list[tuple[int, ...]]:
    """Every point whose coordinates are from 0 to side − 1."""
    return list(product(range(side), repeat=dim))


def padded(game: Game, zeros: int) -> Game:
    """The same game, with all that matters after so many coordinates that are zero."""
    problem = game.problem
    points = [(0,) * zeros + tuple(point) for point in problem.points]
    return replace(game, problem=Problem(points, problem.concepts, problem.k))

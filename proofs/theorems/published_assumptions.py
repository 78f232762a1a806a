"""Where the printed algorithms need an assumption, and that their bounds cannot be improved."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product

from clusterproof.impl.game import play
from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.impl.teachers.strategies import first
from clusterproof.impl.teachers.turn import Turn
from clusterproof.proofs.ledger.entry import Topic, witnessed
from clusterproof.proofs.theorems.algorithm2.code_checks import layers
from clusterproof.proofs.theorems.small_problems import cube
from clusterproof.proofs.verdicts import Finding, Subject
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.published.algorithm1 import Algorithm1
from clusterproof.spec.published.algorithm2 import Algorithm2
from clusterproof.spec.replies import Split
from clusterproof.spec.transcript import Round, Transcript

ENTRIES = Topic()
_claim = partial(ENTRIES.claim, method="witness", subject=Subject.PRINTED)


def _opening(learner: Factory, problem: Problem, target: Partition) -> Transcript:
    """The first round of a game."""
    proposal = Partition(learner(problem).propose(), problem.m)
    return Transcript(problem, target, (Round(proposal, first(Turn(problem, proposal, target))),))


def _is_split(game: Transcript) -> bool:
    return isinstance(game.rounds[0].reply, Split)


def _is_pure_on(points: Sequence[tuple[int, int]]) -> bool:
    """The control for a witness against Algorithm 2: its clusters, alternating, with no flaw."""
    problem = Problem(points, Hyperplanes(), k=2)
    return not _is_split(_opening(Algorithm2, problem, problem.target([[0, 2], [1, 3]])))


@_claim("algorithm1.repeated_points", "on repeated points, Algorithm 1 can take n + 2 queries")
def _wasted_round() -> Finding:
    problem, target = Problem([[0], [0], [1]], Parity()), [[0, 1, 2]]
    game = play(Algorithm1, problem, target)
    tuned = play(ClusterFunctional, problem, target).queries
    summary = f"{game.queries} queries at n = {problem.dim}; the tuned learner takes {tuned}"
    shows = game.queries == problem.dim + 2 > tuned
    return witnessed(shows, summary, game, n=problem.dim, queries=game.queries)


@_claim("algorithm1.tight", "n + 1 queries can be needed, printed or tuned", subject=Subject.CODE)
def _rank_bound_is_tight() -> Finding:
    games = []
    for q, n in product((2, 3, 4), range(1, 7)):
        basis = [[int(i == j) for j in range(n)] for i in range(-1, n)]
        problem = Problem(basis, Linear(q))
        games += [play(each, problem, [range(n + 1)]) for each in (Algorithm1, ClusterFunctional)]
    shows = all(game.queries == game.problem.dim + 1 for game in games)
    summary = "zero and a basis, for q = 2, 3, 4 and n ≤ 6"
    return witnessed(shows, summary, games[4], games=len(games), max_n=6)


@_claim("algorithm2.repeated_points", "on repeated points, Algorithm 2 can be impure")
def _repeats_crowd_a_line() -> Finding:
    problem = Problem([(0, 0), (0, 0), (1, 0), (1, 1)], Hyperplanes(), k=2)
    target = problem.target([[0, 1], [2, 3]])
    game = _opening(Algorithm2, problem, target)
    shows = _is_split(game) and not _is_split(_opening(ClusterHyperplanes, problem, target))
    shows = shows and _is_pure_on([(0, 0), (1, 0), (0, 1), (1, 1)])
    return witnessed(shows, "two copies of a point crowd any line through it", game, m=4, k=2, d=2)


@_claim("algorithm2.two_hyperplanes", "if a point may lie on two hyperplanes, it can be impure")
def _point_on_two_lines() -> Finding:
    problem = Problem([(0, 0), (0, 1), (1, 0), (2, 0)], Hyperplanes(), k=2)
    target = Partition([[0, 1], [2, 3]])
    # Cluster i lies on the axis where coordinate i is zero. Only the origin is on both.
    on_axes = all(p[label] == 0 for p, label in zip(problem.points, target.labels, strict=True))
    excluded = not problem.concepts.contains(problem.points, problem.k, target)
    game = _opening(Algorithm2, problem, target)
    summary = "the origin, on both axes, joins the wrong one"
    control = _is_pure_on([(0, 2), (1, 0), (0, 1), (2, 0)])
    shows = on_axes and excluded and control and _is_split(game)
    return witnessed(shows, summary, game, m=4, k=2, d=2)


class _Hasty(Algorithm2):
    def threshold(self, i: int) -> int:
        return super().threshold(i) - 1


@_claim("algorithm2.threshold", "with the threshold k^i in place of k^i + 1, it can be impure")
def _threshold_is_sharp() -> Finding:
    problem = Problem([(0, 0), (1, 0)], Hyperplanes(), k=2)
    target = problem.target([[0], [1]])
    game = _opening(_Hasty, problem, target)
    shows = _is_split(game) and not _is_split(_opening(Algorithm2, problem, target))
    return witnessed(shows, "any two points are collinear", game, m=2, k=2, d=2)


@_claim(
    "algorithm2.tight", "k^d − k + 1 queries can be needed, printed or tuned", subject=Subject.CODE
)
def _pigeonhole_bound_is_tight() -> Finding:
    games, sizes = [], [(2, 2), (3, 2), (4, 2), (2, 3)]
    for k, d in sizes:
        grid = layers(cube(d, k), k)
        games += [
            play(each, grid.problem, grid.target) for each in (Algorithm2, ClusterHyperplanes)
        ]
    shows = all(game.queries == game.problem.m - game.problem.k + 1 for game in games)
    summary = f"the grid of side k, for (k, d) = {', '.join(map(str, sizes))}"
    return witnessed(shows, summary, games[0], games=len(games), sizes=sizes)

"""The value of the game: the fewest queries that any learner can guarantee."""

from __future__ import annotations

import math
import time
from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import assert_never

from clusterproof.impl.teachers.adversary import Adversary
from clusterproof.impl.version_space import space_of
from clusterproof.proofs.optimum.bound_cache import BoundCache
from clusterproof.proofs.optimum.proposal_search import Proposals
from clusterproof.proofs.optimum.symmetry import symmetries
from clusterproof.spec.contract import is_by_quorum
from clusterproof.spec.errors import InputError, TooLarge, Undecided, WrongClass, whole
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem, as_problem
from clusterproof.spec.query_bounds import halving_bound
from clusterproof.spec.replies import Merge, Rejection, Split
from clusterproof.spec.support.step_budget import BudgetSpent, StepBudget

WORK = 10_000_000
MAX_POINTS = 128
# Problems that are solved in fewer steps than this are not worth the search for symmetries.
WORK_BEFORE_SYMMETRIES = 20_000


@dataclass(frozen=True)
class Optimum:
    """`teacher` forces `lower` queries from anyone, and `learner` never needs more than `upper`.

    The two meet unless the budget ran out. `work` is the number of steps taken.
    """

    lower: int
    upper: int
    targets: int
    work: int
    learner: Factory = field(repr=False, compare=False)
    teacher: Adversary = field(repr=False, compare=False)

    @property
    def exact(self) -> bool:
        """Whether the game is solved."""
        return self.lower == self.upper

    @property
    def queries(self) -> int:
        """The optimum. Raises `Undecided` if only an interval was established."""
        if not self.exact:
            raise Undecided(
                f"the budget ran out with the optimum between {self.lower} and {self.upper}; "
                "read .lower and .upper, or give optimal() more work or seconds"
            )
        return self.lower


def optimal(problem: Problem, *, work: int = WORK, seconds: float | None = None) -> Optimum:
    """Solve the game over every proposal, every target and every truthful teacher.

    It stops after `work` steps of about a microsecond, which gives the same result on every
    machine, or after `seconds` of searching. Raises `TooLarge` past 128 points, or if
    `problem.targets()` does.
    """
    work = whole("work", work, 0)
    if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
        raise InputError(f"seconds must be a number above 0, or None; got {seconds!r}")
    game = _Game(_solvable(problem))
    everything, bounds, budget = game.space.everything, game.bounds, game.budget
    start, span = time.monotonic(), math.inf if seconds is None else seconds
    # Each stage may run until these shares of the work and of the time are gone, and keeps what it
    # has settled. The last two work from both ends, so that a hard middle narrows the interval.
    stages = [
        (game.raise_lower, min(1 / 8, WORK_BEFORE_SYMMETRIES / max(work, 1)), 1 / 8),
        (game.find_symmetries, 1 / 4, 1 / 4),
        (game.raise_lower, 5 / 8, 5 / 8),
        (game.reduce_upper, 1, 1),
    ]
    for stage, work_share, time_share in stages:
        if bounds.lower(everything) < bounds.upper(everything):
            budget.limit = work_share * work / game.step_cost
            budget.deadline = start + time_share * span
            with suppress(BudgetSpent):
                stage()
    return Optimum(
        lower=bounds.lower(everything),
        upper=bounds.upper(everything),
        targets=everything.bit_count(),
        work=int(budget.used) * game.step_cost,
        learner=partial(OptimalLearner, game),
        teacher=Adversary(problem, bounds.lower, bounds.core),
    )


def _solvable(problem: Problem) -> Problem:
    if as_problem(problem).m > MAX_POINTS:
        raise TooLarge(f"optimal() takes at most {MAX_POINTS} points; got {problem.m}")
    noisy = any(problem.contract.quorum(size) < size for size in range(1, problem.m))
    if noisy or not is_by_quorum(problem.contract):
        raise InputError(
            f"optimal() solves the game against a truthful teacher, not {problem.contract!r}; "
            "pass problem.under(Truthful()), which bounds from below any game whose teacher "
            "has more replies to choose from"
        )
    return problem


class _Game:
    """Minimax on version spaces. What was said before matters only by the targets that it left."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.space = problem, space_of(problem)
        self.budget = StepBudget()
        #: A step takes longer and keeps more on wider bitsets, so it is so many units of work.
        self.step_cost = 1 + len(problem.targets()) // 1024
        self.bounds = BoundCache(problem.m, len(problem.targets()))
        points = range(problem.m)
        self._together = [[self.space.pure(frozenset((a, b))) for b in points] for a in points]
        self._settled: dict[int, dict[int, bool]] = defaultdict(dict)

    def raise_lower(self) -> None:
        """Raise the lower bound by one at a time, until so many queries are enough."""
        while not self.enough(self.bounds.lower(self.space.everything), self.space.everything):
            pass

    def reduce_upper(self) -> None:
        """Reduce the upper bound by one at a time, until one query less is too few."""
        while self.enough(self.bounds.upper(self.space.everything) - 1, self.space.everything):
            pass

    def find_symmetries(self) -> None:
        self.bounds.use_symmetries(symmetries(self.space.targets, self.budget), self.budget)

    def enough(self, queries: int, alive: int) -> bool:
        """Whether some learner finds each of these targets in so many queries."""
        settled = self._settled[queries]
        if (answer := settled.get(alive)) is None:
            if (answer := self.bounds.recall(alive, queries, self.budget)) is None:
                answer = self._search(queries, alive)
            settled[alive] = answer
        return answer

    def _search(self, queries: int, alive: int) -> bool:
        # A reply that rules nothing out wastes a query, so it is never needed: if the set were
        # won in one query less, the proposal that does so would do here too.
        def safe(left: int) -> bool:
            return left != alive and self.enough(queries - 1, left)

        proposals = Proposals(self._together, alive, safe, self.budget)
        if proposal := proposals.greedy() or proposals.any():
            self.bounds.win(alive, queries, proposal)
        else:
            self.bounds.lose(alive, queries, self.budget)
        return proposal is not None

    def best_proposal(self, alive: int) -> Partition:
        """A proposal that meets the upper bound known for these targets."""
        queries = self.bounds.upper(alive)

        def safe(left: int) -> bool:
            return halving_bound(left.bit_count()) < queries

        # With no record the bound is halving's, and `greedy` cannot fail: of the targets that keep
        # a union together and those that split it, one side is at most half.
        proposal = self.bounds.proposal(alive, queries)
        proposal = proposal or Proposals(self._together, alive, safe, StepBudget()).greedy()
        assert proposal is not None
        return proposal


class OptimalLearner:
    """Follows the strategy that the search found, on the problem that it was found for."""

    def __init__(self, game: _Game, problem: Problem) -> None:
        if problem is not game.problem and set(problem.targets()) != set(game.space.targets):
            raise WrongClass("this learner plays only the problem that optimal() was given")
        _solvable(problem)
        self._game, self._alive = game, game.space.everything

    def propose(self) -> Partition:
        self._proposal = self._game.best_proposal(self._alive)
        return self._proposal

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Split() | Merge():  # the replies that the search allowed for
                self._alive &= self._game.space.allowing(reply, self._proposal)
            case _:
                assert_never(reply)

    def state_key(self) -> Hashable:
        return self._alive

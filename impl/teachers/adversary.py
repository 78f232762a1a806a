"""A teacher that has no target in mind, and settles on one only when it must accept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count

from clusterproof.impl.game import recorded_game
from clusterproof.impl.version_space import space_of
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.contract import is_by_quorum
from clusterproof.spec.errors import InputError, TooLarge, Undecided, whole
from clusterproof.spec.learner import Factory, as_factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem, as_problem
from clusterproof.spec.replies import Accept, Reply
from clusterproof.spec.transcript import Transcript

MAX_AUDIT_POINTS = 9
MAX_AUDIT_PROPOSALS = 20_000_000


class Adversary:
    """Gives the reply that keeps the largest version space, which meets the counting bound.

    `worth`, if given, ranks the version spaces first, and their size only breaks ties. `core`
    picks the part of one that the teacher goes on with; fewer positions make it easier to audit.
    """

    def __init__(
        self,
        problem: Problem,
        worth: Callable[[int], int] = int.bit_count,
        core: Callable[[int], int] = int,
    ) -> None:
        self.problem, self._core = as_problem(problem), lru_cache(2**20)(core)
        # No two version spaces tie, so the choice does not depend on the order of the replies.
        self._rank = lru_cache(2**20)(lambda alive: (worth(alive), alive.bit_count(), alive))
        self._space = space_of(problem)

    def answer(self, proposal: Partition, alive: int) -> tuple[Reply, int]:
        """The reply to a proposal, and the targets of `alive` that are kept; each allows it."""
        options = self._space.rejections(proposal, alive)
        reply, left = max(options, key=lambda each: self._rank(each[1]), default=(Accept(), alive))
        return reply, self._core(left)

    def against(self, learner: Factory, *, max_queries: int = 10_000) -> Transcript:
        """Play one game. Its target is one for which every reply given is true.

        Raises `LearnerError` if the learner breaks the contract, and `Undecided` after
        `max_queries`. Each carries the transcript so far.
        """
        limit, alive = whole("max_queries", max_queries), self._space.everything

        def answer(proposal: Partition) -> Reply:
            nonlocal alive
            reply, alive = self.answer(proposal, alive)
            return reply

        def target() -> Partition:
            return next(self._space.members(alive))

        return recorded_game(as_factory(learner), self.problem, answer, limit, target)

    def fewest_queries(self) -> int:
        """The shortest game that any learner can have with this teacher, by trying every proposal.

        This checks a lower bound without trusting the search that found it. Raises `TooLarge`
        past 9 points or 20,000,000 proposals.
        """
        if not is_by_quorum(contract := self.problem.contract):
            raise InputError(f"fewest_queries() cannot follow the allows() of {contract!r}")
        refusal = TooLarge(
            f"trying every proposal is limited to {MAX_AUDIT_POINTS} points and "
            f"{MAX_AUDIT_PROPOSALS:,} proposals in all; use a smaller problem"
        )
        if self.problem.m > MAX_AUDIT_POINTS:
            raise refusal
        space, m = self._space, self.problem.m
        # A proposal matters only by which targets allow each of its rejections.
        proposals = {
            frozenset(allowed for _, allowed in space.rejections(proposal, space.everything))
            for proposal in partitions(m, m)
        }
        # The teacher accepts only when one target is left, and then the next proposal can be it.
        if space.everything == 1:
            return 1
        frontier, seen, tried = [space.everything], {space.everything}, 0
        for queries in count(2):
            reached: set[int] = set()
            for alive in frontier:
                if (tried := tried + len(proposals)) > MAX_AUDIT_PROPOSALS:
                    raise refusal
                leaves = set(self._leaves(alive, proposals))
                if 1 in map(int.bit_count, leaves):
                    return queries
                reached |= leaves - seen
            if not (frontier := sorted(reached, key=int.bit_count)):
                break
            seen |= reached
        raise Undecided("no learner can finish: this teacher need never accept")

    def _leaves(self, alive: int, proposals: set[frozenset[int]]) -> Iterator[int]:
        """What `answer` would leave of `alive`, for each proposal."""
        masks = set().union(*proposals)
        ranks = {mask: self._rank(left) for mask in masks if (left := alive & mask)}
        return (self._core(max(filter(None, map(ranks.get, each)))[-1]) for each in proposals)

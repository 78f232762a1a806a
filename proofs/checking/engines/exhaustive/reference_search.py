"""Leading the reference of a `same_as` claim through every game that a search has found.

Games that bring the learner to one state may leave the reference in different ones. So the search
is followed a second time, and two games count as one only if the reference's keys are equal too.
"""

from __future__ import annotations

import time
from collections.abc import Hashable
from contextlib import suppress

from clusterproof.proofs.checking.engines.exhaustive import explore
from clusterproof.proofs.checking.engines.exhaustive.state_search import (
    ROUNDS_PER_REPLAY,
    Search,
    State,
    Unfinished,
)
from clusterproof.proofs.checking.judge.journalled_learner import JournalledLearner, announce
from clusterproof.proofs.checking.judge.reference_play import FAILURES, compare
from clusterproof.proofs.checking.judge.repeats import has_key, key_of
from clusterproof.spec.errors import Undecided
from clusterproof.spec.invariants import SameAs
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import Rejection
from clusterproof.spec.transcript import Round, Transcript

#: The proposals and replies that lead to a state.
Route = tuple[tuple[Partition, Rejection], ...]


class ReferenceSearch:
    """Follows a search that has been run. `merges` counts what rests on the reference's key."""

    def __init__(self, claim: SameAs, search: Search) -> None:
        self._claim, self._search = claim, search
        self._mark = announce(search.problem, claim.name)
        #: The states that are still to be visited, each with a route to it.
        self._waiting: list[tuple[Route, State]] = [((), search.root)]
        self._seen: set[tuple[State, Hashable]] = set()
        self._answers: dict[object, Partition] = {}
        # With few games, all can be played, and no key need be trusted.
        self._may_merge = search.root.games > explore.UNMERGED_GAMES
        self.merges = 0

    def suspect(self) -> Transcript | None:
        """A game in which the reference differs or fails, if there is one. Raises `Unfinished`."""
        search, replays = self._search, 0.0
        while self._waiting:
            route, state = self._waiting.pop()
            replays += max(1, len(route) / ROUNDS_PER_REPLAY)
            if replays > search.max_replays or time.monotonic() > search.deadline:
                raise Unfinished("the reference could not be led through every game")
            if game := self._follow(route, state):
                return game
        return self._spot_check() if self.merges else None

    def _follow(self, route: Route, state: State) -> Transcript | None:
        """Play a fresh reference along the route, and on to the end of one target's game."""
        problem = self._search.problem
        target = next(self._search.space.members(state.alive))
        with suppress(*FAILURES):
            player = self._fresh_reference(target)
            has_agreed = all(_agrees(player, *each) for each in route)
            while has_agreed and player.propose() == state.proposal:
                if self._was_seen(state, player.learner):
                    return None
                if not (onward := self._branch(route, state, target)):
                    return None
                route, state = onward
                player.observe(route[-1][1])
        return Transcript(problem, target, tuple(Round(*each) for each in route))

    def _fresh_reference(self, target: Partition) -> JournalledLearner:
        search, reference = self._search, self._claim.reference
        player = JournalledLearner(reference, search.problem, target, self._mark, self._answers)
        if search.root.games > search.max_replays and not has_key(player.learner):
            raise Unfinished("there are too many games for a reference with no state_key()")
        return player

    def _was_seen(self, state: State, reference: object) -> bool:
        """Whether the learner and the reference have been in these two states together before."""
        if self._may_merge and has_key(reference):
            with suppress(Undecided):  # a key that fails is as good as none
                if (pair := (state, key_of(reference))) in self._seen:
                    self.merges += 1
                    return True
                self._seen.add(pair)
        return False

    def _branch(self, route: Route, state: State, target: Partition) -> tuple[Route, State] | None:
        """One next state that this target allows, if any does. The others are left waiting."""
        bit, onward = self._search.space.accepting(target), None
        for (reply, alive), child in zip(self._search.edges(state), state.children, strict=True):
            branch = (*route, (state.proposal, reply)), child
            if onward is None and alive & bit:
                onward = branch
            else:
                self._waiting.append(branch)
        return onward

    def _spot_check(self) -> Transcript | None:
        """One of some random games, if it shows a difference that a false key has hidden."""
        for game in explore.spot_checks(self._search, self.merges):
            assert game.target is not None
            if compare(self._claim, game.problem, game.target, game.rounds):
                return game
        return None


def _agrees(player: JournalledLearner, proposal: Partition, reply: Rejection) -> bool:
    """Whether the player makes this proposal. If so, it is given the reply."""
    if player.propose() != proposal:
        return False
    player.observe(reply)
    return True

"""When to give up a game that goes on and on, and what that says about the learner."""

from __future__ import annotations

import time
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from clusterproof.proofs.checking.judge.derived_key import NoKey, derived_key
from clusterproof.proofs.checking.judge.learner_code import LearnerCode
from clusterproof.proofs.checking.judge.referee import Objection, Referee
from clusterproof.proofs.checking.judge.repeats import has_key, key_of
from clusterproof.proofs.verdicts import Verdict
from clusterproof.spec.invariants import FINISHES
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Round

#: The most rounds × points that a game may hold in memory.
MAX_CELLS = 40_000_000
#: A game that has broken a claim is red already, and is not waited for longer than this.
RED_GAME_SECONDS = 3
#: A learner may waste a few rounds. Repeats are taken for a loop only in a game this long.
STUCK_ROUNDS = 20
#: A game is overlong past STUCK_ROUNDS and this many rounds a point. Following merges takes one.
USUAL_ROUNDS_A_POINT = 4
#: Once one game has had no end, others are given up at this many times the overlong length.
IMPATIENT_FACTOR = 4
#: A derived key is taken in so many overlong rounds.
LONGEST_CIRCLE = 100
#: A game on no more points than this is never given up for being slow.
SMALL_GAME = 64


class Stop(NamedTuple):
    """The game is given up. It counts against the learner only if there is an objection."""

    objection: Objection | None = None


class Timekeeper:
    """Watches the length of one game on m points.

    A large game may be dropped after `seconds`. An `impatient` timekeeper does not wait to show
    that a game is endless.
    """

    def __init__(
        self,
        referee: Referee,
        problem: Problem,
        learner: object,
        code: LearnerCode,
        seconds: float,
        impatient: bool,
    ) -> None:
        self._referee, self._m, self._learner = referee, problem.m, learner
        self._derived_key = partial(derived_key, learner, code, problem)
        self._seconds, self._impatient = seconds, impatient
        self._start = time.monotonic()
        self._overlong = STUCK_ROUNDS + USUAL_ROUNDS_A_POINT * problem.m
        self._late_keys: set[Hashable] = set()
        #: The round in which a derived key came for the second time.
        self._back_at: int | None = None

    def stop(self, played: Sequence[Round], is_red: bool) -> Stop | None:
        """Whether to give the game up after these rounds, the last of which was a rejection."""
        if len(played) * self._m > MAX_CELLS:
            return _endless(played)
        spent = time.monotonic() - self._start
        if len(played) > self._overlong:
            return self._stop_overlong(played, spent)
        if is_red and spent > min(self._seconds, RED_GAME_SECONDS):
            return Stop()
        if spent > self._seconds and self._m > SMALL_GAME and 1 < len(played) < self._m:
            return _stop_slow(played)
        return None

    def _stop_overlong(self, played: Sequence[Round], spent: float) -> Stop | None:
        bounds, circling = self._referee.bounds, self._is_circling(len(played))
        past_bounds = all(len(played) > bound for _, bound in bounds)
        hopeless = circling or (bounds and spent > RED_GAME_SECONDS)
        if len(played) >= self._referee.round_limit and self._back_at:
            return _in_a_circle(played, self._back_at)
        if len(played) >= self._referee.round_limit or (past_bounds and hopeless):
            return _endless(played, circling)
        if self._impatient and (past_bounds or len(played) > IMPATIENT_FACTOR * self._overlong):
            return Stop()
        return None

    def _is_circling(self, queries: int) -> bool:
        """Whether most of the overlong rounds found the learner in a state that it had left."""
        if not has_key(self._learner):
            self._watch_derived_key(queries)
            return False
        self._late_keys.add(key_of(self._learner))
        return 2 * len(self._late_keys) < queries - self._overlong

    def _watch_derived_key(self, queries: int) -> None:
        """The key may miss some state, so it ends no game. It only explains one that never ends."""
        if self._back_at is None and queries <= self._overlong + LONGEST_CIRCLE:
            with suppress(NoKey):
                if (key := self._derived_key()) in self._late_keys:
                    self._back_at = queries
                self._late_keys.add(key)


def _in_a_circle(played: Sequence[Round], back_at: int) -> Stop:
    reason = (
        f"no proposal was accepted in {len(played):,} queries, and the learner goes in a circle: "
        f"in round {back_at:,}, all the state that can be read from it is as it has been before"
    )
    return Stop(Objection(FINISHES, Verdict.REFUTED, reason, queries=back_at))


def _stop_slow(played: Sequence[Round]) -> Stop | None:
    """A game is dropped as merely slow only while it is getting somewhere."""
    if _is_stuck(played):
        return _endless(played)
    just_repeated = any(each.proposal == played[-1].proposal for each in played[:-1])
    return None if just_repeated else Stop()


def _is_stuck(played: Sequence[Round]) -> bool:
    """Whether the second half of a long game has brought no new proposal."""
    proposals, half = [each.proposal for each in played], len(played) // 2
    return len(played) >= STUCK_ROUNDS and set(proposals[half:]) <= set(proposals[:half])


def _endless(played: Sequence[Round], circling: bool = False) -> Stop:
    reason = f"no proposal was accepted in {len(played):,} queries"
    if circling:
        reason += ", and state_key() goes in a circle"
    elif _is_stuck(played):
        reason += ", and the learner seems to loop: it only repeats its earlier proposals"
    return Stop(Objection(FINISHES, Verdict.REFUTED if circling else Verdict.UNKNOWN, reason))

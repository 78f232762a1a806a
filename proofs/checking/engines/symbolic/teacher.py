"""Checking claims against a teacher that has every possible target in mind at once.

An ordinary game is played first. Z3 is then asked, round by round, whether any target that fits the
earlier replies makes the proposal impure, or refuses the proposal that was accepted. If one does,
the game is played again for that target, so every breach comes from the ordinary referee.
"""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from clusterproof.impl.teachers.strategies import following
from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for, leave_game
from clusterproof.proofs.checking.engines.symbolic.class_encodings import Encoding, encoding_of
from clusterproof.proofs.checking.engines.symbolic.version_space import SymbolicSpace
from clusterproof.proofs.checking.generators.draw import draw_size, draw_teacher
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.repeats import require_repeat
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Rung, Tally
from clusterproof.proofs.kernel.z3_solver import GaveUp
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.contract import is_by_quorum
from clusterproof.spec.errors import Undecided
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import Accept
from clusterproof.spec.transcript import Round, Transcript

#: The largest `Encoding.bulk` that is tried.
MAX_BULK = 2000
#: Below this m × k, a size has so few targets that sampling meets them all, and gets fewer games.
FEW_TARGETS = 64
#: The share of cases that are awkward on purpose.
HARD_SHARE = 0.8
#: A game is left after this many proposals, or this many that the solver gave up on.
MAX_ROUNDS = 200
MAX_OPEN = 2
#: Under a time budget, the most seconds that one question may take.
QUESTION_SECONDS = 0.5


def symbolic_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play games at those of the task's sizes that Z3 can take. No encoding, no games."""
    if not (encoding := encoding_of(candidate.claims.concepts)):
        return
    if not is_by_quorum(contract := candidate.claims.contract):
        tally.limits.append(f"the symbolic teacher cannot follow the allows() of {contract!r}")
        return

    def weight(rung: Rung) -> float:
        return min(rung.size.m * rung.size.k, FEW_TARGETS) ** 2 / encoding.bulk(rung.size)

    tally.engine = EngineName.SYMBOLIC
    sampler = Sampler(candidate, task, tally, "symbolic", task.seed)
    rungs = [r for r in task.rungs if r.size.k > 1 and encoding.bulk(r.size) <= MAX_BULK]
    sampler.spend(rungs, weight, lambda rung: _visit(sampler, encoding, rung))


def symbolic_share(candidate: Candidate, task: Task, tally: Tally) -> None:
    """`symbolic_games`, with only as much of the task as this class repays."""
    if encoding := encoding_of(candidate.claims.concepts):
        games, seconds = task.games * encoding.gain, task.seconds * encoding.gain
        symbolic_games(candidate, replace(task, games=games, seconds=seconds), tally)


def _visit(sampler: Sampler, encoding: Encoding, rung: Rung) -> None:
    """Draw a case, play it, and let the solver go through the game."""
    rng, tally = sampler.rng, sampler.tally
    size = draw_size(sampler.candidate, rng, rung.size)
    size = size if size.k > 1 else rung.size  # one cluster leaves nothing to ask
    if not (case := sampler.draw(size, hard=rng.chance(HARD_SHARE))):
        return
    review = _Review(sampler, case, draw_teacher(rng), grace_for(rung.seconds))
    tally.engines[tally.engine] += 1
    if not review.game.finished:
        tally.counts[Count.UNFINISHED] += 1
        return
    review.go_through(encoding)
    game, problem = review.game, case[0]
    tally.counts[Count.SYMBOLIC] += 1
    tally.counts[Count.SOLVER_GAVE_UP] += review.left_open
    if game.finished:
        tally.measure(problem, game.referee, len(game.rounds), Count.SYMBOLIC)
    # A user's own invariants are Python, which the solver cannot judge for all targets.
    for invariant in (*game.referee.pure, *(each for each, _ in game.referee.bounds)):
        tally.judged_symbolically[invariant.name] += review.judged
        tally.largest_symbolic.offer(invariant.name, problem.m if review.judged else 0)


class _Review:
    """One game, whose target is changed whenever another would be worse for the learner."""

    def __init__(self, sampler: Sampler, case: Case, teacher: Teacher, grace: float) -> None:
        self._sampler, self._problem, self._teacher, self._grace = sampler, case[0], teacher, grace
        #: How many proposals the solver has settled for all targets, and how many it gave up on.
        self.judged = self.left_open = 0
        self.game = self._play(case[1])

    def _play(self, target: Partition, shared: Sequence[Round] = ()) -> RefereedGame:
        """A game for this target that follows `shared` up to its last proposal."""
        journal.grace = self._grace
        game = self._sampler.referee((self._problem, target), following(shared[:-1], self._teacher))
        leave_game()
        self._sampler.tally.note_breaches(game.breaches)
        require_repeat(Transcript(self._problem, target, tuple(shared)), game.rounds)
        return game

    def go_through(self, encoding: Encoding) -> None:
        """Ask about each round in turn, until a claim is broken or the effort is spent."""
        deadline = self._sampler.deadline
        patience = QUESTION_SECONDS if deadline < math.inf else math.inf
        space = SymbolicSpace(self._sampler.candidate, self._problem, encoding, seconds=patience)
        if not self._problem.concepts.built_in:
            _require_admitted(self.game, space)
        for index in range(MAX_ROUNDS):
            game = self.game
            is_open = game.finished and not game.breaches and index < len(game.rounds)
            if not is_open or self.left_open >= MAX_OPEN or time.monotonic() > deadline:
                return
            try:
                worse = self._worse_target(space, game.rounds[index])
            except GaveUp:
                self.left_open += 1
            else:
                self.judged += 1
                if worse is not None:
                    self.game = self._play(worse, game.rounds[: index + 1])
            space.hear(self.game.rounds[index])

    def _worse_target(self, space: SymbolicSpace, current: Round) -> Partition | None:
        """A target that makes this proposal impure or, if it was accepted, lets the game go on."""
        worse = space.making_impure(current.proposal) if self.game.referee.pure else None
        if worse is None and isinstance(current.reply, Accept):
            return space.other_than(current.proposal)
        return worse


def _require_admitted(game: RefereedGame, space: SymbolicSpace) -> None:
    """Formulas that leave a real target out would make every answer hollow."""
    try:
        admitted = space.admits(game.target)
    except GaveUp:
        return
    if not admitted:
        raise Undecided(
            f"symbolic_targets() of {game.problem.concepts!r} rules out this game's target, which "
            "contains() accepts. Its formulas must allow every target, and clusters that are empty",
            game.game,
        )

"""One refereed game."""

from __future__ import annotations

import errno
import math
import time
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from clusterproof.impl.game import rounds
from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.journalled_learner import (
    JournalledLearner,
    Keys,
    announce,
    has_key,
    key_of,
)
from clusterproof.proofs.checking.judge.referee import Objection, Referee, user_traceback
from clusterproof.proofs.verdicts import Verdict
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import (
    LearnerError,
    NotAPartition,
    TooLarge,
    Undecided,
    Unlistable,
    WrongClass,
)
from clusterproof.spec.invariants import FINISHES, PARTITIONS, Step
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Split
from clusterproof.spec.transcript import Flaw, Round, Transcript

#: In `skip`, says that a game without an end has been found, so long ones can be given up.
ENDLESS = "<endless>"
#: The most rounds × points that a game may hold in memory.
MAX_CELLS = 40_000_000
SLOW_SECONDS = 3
#: A learner may waste a few rounds. Repeats are taken for a loop only in a game this long.
STUCK_ROUNDS = 20

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM)


@dataclass(frozen=True)
class Breach:
    """A game that refutes a claim, or on which it could not be decided. Its flaw says why."""

    verdict: Verdict
    game: Transcript

    @property
    def flaw(self) -> Flaw:
        """The claim and the reason."""
        return self.game.flaw or Flaw("")


@dataclass
class RefereedGame:
    """A game, and the first breach in it of each invariant, by name."""

    candidate: Candidate
    problem: Problem
    target: Partition
    referee: Referee
    rounds: list[Round] = field(default_factory=list)
    breaches: dict[str, Breach] = field(default_factory=dict)

    @property
    def game(self) -> Transcript:
        """The rounds so far."""
        return Transcript(self.problem, self.target, tuple(self.rounds))

    @property
    def finished(self) -> bool:
        """Whether the target was accepted."""
        return bool(self.rounds) and isinstance(self.rounds[-1].reply, Accept)

    def uphold(self, objections: Iterable[Objection]) -> None:
        """Record objections against the game as it stands."""
        for objection in objections:
            if objection.invariant.name not in self.breaches:
                claim = self.candidate.id_of(objection.invariant)
                undecided = objection.verdict is Verdict.UNKNOWN
                flaw = Flaw(
                    claim, objection.reason, objection.points, objection.traceback, undecided
                )
                # The start of an endless game is enough to play it again, and all of it is huge.
                endless = undecided and objection.invariant == FINISHES and not objection.traceback
                played = self.rounds[: max(20, 100_000 // self.problem.m) if endless else None]
                if objection.points:  # end on the reply that shows the impure cluster
                    proposal = played[-1].proposal
                    played[-1] = Round(proposal, Split(proposal.cluster_of(objection.points[0])))
                game = Transcript(self.problem, self.target, tuple(played), flaw)
                self.breaches[objection.invariant.name] = Breach(objection.verdict, game)


def play_refereed(
    candidate: Candidate,
    problem: Problem,
    target: Partition,
    teacher: Teacher,
    *,
    skip: Collection[str] = (),
    keys: Keys | None = None,
    until: str | None = None,
    seconds: float = math.inf,
) -> RefereedGame:
    """Play a fresh learner, judging every invariant not in `skip` after each proposal.

    The game is given up at the first breach of the invariant named `until`, or after `seconds` if
    it is large and has shown no sign of being endless. `keys` collects the
    learner's state keys. Raises `TooLarge` if the learner refuses the problem, and `Undecided`,
    with the game, if its state key is false.
    """
    mark = announce(problem)
    result = RefereedGame(candidate, problem, target, Referee(candidate, problem, skip))
    result.uphold(result.referee.unusable)
    try:
        player = JournalledLearner(candidate.factory, problem, target, mark)
        _play(result, player, teacher, keys, until, seconds, impatient=ENDLESS in skip)
    except NotAPartition as error:
        result.uphold([Objection(PARTITIONS, Verdict.REFUTED, str(error))])
    except LearnerError as error:
        if _is_machines_fault(error):
            reason = f"the machine ran out of room, which is not held against the learner: {error}"
            raise Undecided(reason, result.game) from None
        trace = user_traceback(error.__cause__ or error)
        result.uphold([Objection(FINISHES, Verdict.REFUTED, str(error), traceback=trace)])
    except WrongClass as error:  # the claims are on this very class
        reason = f"the learner refused a problem of its class: {error}"
        result.uphold(
            [Objection(FINISHES, Verdict.REFUTED, reason, traceback=user_traceback(error))]
        )
    except TooLarge as refusal:
        if isinstance(refusal, Unlistable) or not result.rounds:
            raise
        # Otherwise a learner could pass by dropping out of every game that it was about to lose.
        reason = f"the learner gave up in the middle of a game: {refusal}"
        result.uphold(
            [Objection(FINISHES, Verdict.UNKNOWN, reason, traceback=user_traceback(refusal))]
        )
    except Undecided as error:
        error.transcript = result.game
        raise
    journal.warm = journal.warm or len(result.rounds) > 1
    return result


def _play(
    result: RefereedGame,
    player: JournalledLearner,
    teacher: Teacher,
    keys: Keys | None,
    until: str | None,
    seconds: float,
    impatient: bool,
) -> None:
    problem, target, referee, played = result.problem, result.target, result.referee, result.rounds
    levels: dict[str, Any] = {}
    keyed, late_keys, long = has_key(player.learner), set[Hashable](), 20 + 4 * problem.m
    previous, reply, start = None, None, time.monotonic()
    for current in rounds(player, problem, target, teacher):
        played.append(current)
        result.uphold(referee.on_purity(current.proposal, target))
        result.uphold(referee.on_count(len(played)))
        if referee.potentials:
            result.uphold(referee.on_learner(player.learner, levels))
        if referee.predicates:
            step = Step(problem, target, player.learner, current.proposal, previous, reply)
            result.uphold(referee.on_step(step))
        if keyed and keys is not None:
            keys.record(key_of(player.learner), current.proposal)
        if until in result.breaches or isinstance(current.reply, Accept):
            return
        previous, reply = current.proposal, current.reply
        if len(played) * problem.m > MAX_CELLS:
            result.uphold([_endless(played)])
            return
        if len(played) <= long:
            spent = time.monotonic() - start
            # A game that is red already may go on slowly for thousands of rounds.
            if result.breaches and spent > min(seconds, SLOW_SECONDS):
                return
            # A large game is given up as slow only while it is getting somewhere.
            if spent > seconds and problem.m > 64 and 1 < len(played) < problem.m:
                if _is_stuck(played):
                    result.uphold([_endless(played)])
                    return
                if not _just_repeated(played):
                    return
        else:
            if keyed:
                late_keys.add(key_of(player.learner))
            circling = keyed and 2 * len(late_keys) < len(played) - long
            # A game that has broken every bound is red already. A slow one is not waited out.
            past_bounds = all(len(played) > bound for _, bound in referee.bounds)
            hopeless = circling or (referee.bounds and time.monotonic() - start > SLOW_SECONDS)
            if len(played) >= referee.round_limit or (past_bounds and hopeless):
                result.uphold([_endless(played, circling)])
                return
            if impatient and (past_bounds or len(played) > 4 * long):
                return


def _is_stuck(played: Sequence[Round]) -> bool:
    """Whether the second half of a long game has brought no new proposal."""
    earlier = {each.proposal for each in played[: len(played) // 2]}
    return len(played) >= STUCK_ROUNDS and all(
        each.proposal in earlier for each in played[len(played) // 2 :]
    )


def _just_repeated(played: Sequence[Round]) -> bool:
    return any(each.proposal == played[-1].proposal for each in played[:-1])


def _endless(played: Sequence[Round], circling: bool = False) -> Objection:
    reason = f"no proposal was accepted in {len(played):,} queries"
    if circling:
        return Objection(FINISHES, Verdict.REFUTED, f"{reason}, and state_key() goes in a circle")
    if _is_stuck(played):
        reason += ", and the learner seems to loop: it only repeats its earlier proposals"
    return Objection(FINISHES, Verdict.UNKNOWN, reason)


def _is_machines_fault(error: BaseException | None) -> bool:
    """Whether the error, or one behind it, says that the disk or the memory ran out."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        # `tempfile` reports a disk that takes no file as a folder that it cannot find.
        no_folder = isinstance(error, FileNotFoundError) and "temporary directory" in str(error)
        if no_folder or (isinstance(error, OSError) and error.errno in _NO_ROOM):
            return True
        error = error.__cause__ or error.__context__
    return False

"""One refereed game."""

from __future__ import annotations

import errno
import math
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType

from clusterproof.impl.game import rounds
from clusterproof.impl.teachers.strategies import following
from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.journalled_learner import JournalledLearner, announce
from clusterproof.proofs.checking.judge.long_games import Timekeeper
from clusterproof.proofs.checking.judge.referee import Levels, Objection, Referee, user_traceback
from clusterproof.proofs.checking.judge.reference_play import compare
from clusterproof.proofs.checking.judge.repeats import Keys, has_key, key_of, require_repeat
from clusterproof.proofs.verdicts import Verdict
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import (
    LearnerError,
    NotAPartition,
    TeacherError,
    TooLarge,
    Undecided,
    Unlistable,
    WrongClass,
)
from clusterproof.spec.history import History
from clusterproof.spec.invariants import FINISHES, PARTITIONS, Step
from clusterproof.spec.legal_replies import is_legal
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Split
from clusterproof.spec.transcript import Flaw, Round, Transcript

#: Of an endless game, the first rounds are enough to play it again, and all of it is huge. So
#: many rounds × points of it are kept, and at least so many rounds.
ENDLESS_CELLS_KEPT = 100_000
ENDLESS_ROUNDS_KEPT = 20

_LARGEST_RECURSION_LIMIT = 2**31 - 1
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM)


@dataclass(frozen=True)
class Breach:
    """A game that refutes a claim, or on which it could not be decided. Its flaw says why."""

    verdict: Verdict
    game: Transcript
    #: Whether fresh learners have failed the same game again.
    confirmed: bool = False
    #: The name of the engine that found the game, before it was shrunk.
    found_by: str = ""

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
    #: The potentials in each round, if any is claimed.
    levels: list[Levels] = field(default_factory=list)
    #: The error for a false state key. It waits for the game's end, since a breach says more.
    false_key: Undecided | None = None

    @property
    def game(self) -> Transcript:
        """The rounds so far."""
        return Transcript(self.problem, self.target, tuple(self.rounds))

    @property
    def finished(self) -> bool:
        """Whether the target was accepted."""
        return bool(self.rounds) and isinstance(self.rounds[-1].reply, Accept)

    def refutation_of(self, name: str) -> Breach | None:
        """The breach of this invariant, unless there is none or it was left undecided."""
        breach = self.breaches.get(name)
        return breach if breach and breach.verdict is Verdict.REFUTED else None

    def uphold(self, objections: Iterable[Objection]) -> None:
        """Record objections against the game as it stands."""
        for each in objections:
            if each.invariant.name not in self.breaches:
                claim = self.candidate.id_of(each.invariant)
                undecided = each.verdict is Verdict.UNKNOWN
                flaw = Flaw(claim, each.reason, each.points, each.traceback, undecided)
                game = Transcript(self.problem, self.target, self._showing(each), flaw)
                self.breaches[each.invariant.name] = Breach(each.verdict, game)

    def _showing(self, objection: Objection) -> tuple[Round, ...]:
        """The rounds that are kept as the evidence for this objection."""
        undecided = objection.verdict is Verdict.UNKNOWN
        if objection.invariant == FINISHES and undecided and not objection.traceback:
            kept = max(ENDLESS_ROUNDS_KEPT, ENDLESS_CELLS_KEPT // self.problem.m)
            return tuple(self.rounds[:kept])
        if objection.points:  # end on the reply that shows the impure cluster, if there is one
            proposal = self.rounds[-1].proposal
            split = Split(proposal.cluster_of(objection.points[0]))
            if is_legal(self.problem.contract, split, proposal, self.target):
                return (*self.rounds[:-1], Round(proposal, split))
        return tuple(self.rounds[: objection.queries])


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
    impatient: bool = False,
) -> RefereedGame:
    """Play a fresh learner, judging every invariant not in `skip` after each proposal.

    The game is given up at the first breach of the invariant named `until`, or when its
    `Timekeeper` says so. `keys` collects the learner's state keys. Raises `TooLarge` if the learner
    refuses the problem, and `Undecided`, with the game, for a false state key or contract.
    A `same_as` is judged once the game is over, and not at all if `until` names another invariant.
    """
    mark = announce(problem)
    game = RefereedGame(candidate, problem, target, Referee(candidate, problem, skip))
    game.uphold(game.referee.unusable)
    try:
        with _whole_stack():
            player = JournalledLearner(candidate.factory, problem, target, mark)
            timekeeper = Timekeeper(
                game.referee, problem, player.learner, candidate.code, seconds, impatient
            )
            _play(game, player, teacher, timekeeper, keys, until)
    except TeacherError as error:  # our teachers give only replies that the contract has allowed
        raise Undecided(f"{problem.contract!r} is no fixed rule: {error}", game.game) from None
    except (LearnerError, WrongClass, TooLarge) as error:
        game.uphold([_objection_to(error, game)])
    except Undecided as error:
        error.transcript = game.game
        raise
    for claim in game.referee.comparisons:
        if game.rounds and until in (None, claim.name):
            game.uphold(filter(None, [compare(claim, problem, target, game.rounds)]))
    # A false key may also have been taken for a circle.
    if game.false_key and (not game.breaches or FINISHES.name in game.breaches):
        raise game.false_key
    journal.warm = journal.warm or len(game.rounds) > 1
    return game


def play_again(candidate: Candidate, game: Transcript, until: str | None = None) -> RefereedGame:
    """Give a fresh learner the game's replies. Raises `Undecided` unless it proposes the same."""
    assert game.target is not None
    again = play_refereed(candidate, game.problem, game.target, following(game.rounds), until=until)
    require_repeat(game, again.rounds)
    return again


@contextmanager
def _whole_stack() -> Iterator[None]:
    """Leave the learner the whole recursion limit, however deep in an engine its game is played.

    Otherwise a game that just overflows the stack in one engine could not be confirmed elsewhere.
    """
    limit, depth = sys.getrecursionlimit(), 0
    frame: FrameType | None = sys._getframe()
    while frame:
        frame, depth = frame.f_back, depth + 1
    sys.setrecursionlimit(raised := min(limit + depth, _LARGEST_RECURSION_LIMIT))
    try:
        yield
    finally:
        if sys.getrecursionlimit() == raised:  # or else the learner has set a limit of its own
            sys.setrecursionlimit(limit)


def _play(
    game: RefereedGame,
    player: JournalledLearner,
    teacher: Teacher,
    timekeeper: Timekeeper,
    keys: Keys | None,
    until: str | None,
) -> None:
    problem, target, referee, learner = game.problem, game.target, game.referee, player.learner
    keys = keys if has_key(learner) else None
    levels: Levels = {}
    previous, reply = None, None
    for current in rounds(player, problem, target, teacher):
        game.rounds.append(current)
        game.uphold(referee.on_purity(current.proposal, target))
        game.uphold(referee.on_count(len(game.rounds)))
        if referee.potentials:
            game.uphold(referee.on_learner(learner, levels))
            game.levels.append(dict(levels))
        if referee.step_invariants:
            history = History(game.rounds, len(game.rounds) - 1)
            step = Step(problem, target, learner, current.proposal, previous, reply, history)
            game.uphold(referee.on_step(step))
        if keys is not None and not game.false_key:
            try:
                keys.record(key_of(learner), current.proposal)
            except Undecided as error:
                game.false_key, error.transcript = error, game.game
        if until in game.breaches or isinstance(current.reply, Accept):
            return
        if stop := timekeeper.stop(game.rounds, is_red=bool(game.breaches)):
            game.uphold(filter(None, [stop.objection]))
            return
        previous, reply = current.proposal, current.reply


def _objection_to(error: LearnerError | WrongClass | TooLarge, game: RefereedGame) -> Objection:
    """What an error that ended the game says of the learner. Raises if it is not at fault."""
    if isinstance(error, NotAPartition):
        return Objection(PARTITIONS, Verdict.REFUTED, str(error))
    if isinstance(error, LearnerError):
        if _is_machines_fault(error):
            reason = f"the machine ran out of room, which is not held against the learner: {error}"
            raise Undecided(reason, game.game) from None
        trace = user_traceback(error.__cause__ or error)
        return Objection(FINISHES, Verdict.REFUTED, str(error), traceback=trace)
    if isinstance(error, WrongClass):  # the claims are on this very class
        reason = f"the learner refused a problem of its class: {error}"
        return Objection(FINISHES, Verdict.REFUTED, reason, traceback=user_traceback(error))
    if isinstance(error, Unlistable) or not game.rounds:
        raise error
    # Otherwise a learner could pass by dropping out of every game that it was about to lose.
    reason = f"the learner gave up in the middle of a game: {error}"
    return Objection(FINISHES, Verdict.UNKNOWN, reason, traceback=user_traceback(error))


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

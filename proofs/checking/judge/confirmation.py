"""A refutation stands only once fresh learners have failed its game again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import Breach, play_again
from clusterproof.proofs.checking.judge.tally import Doubt, Tally
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import TooLarge, Undecided
from clusterproof.spec.support.stand_ins import portable
from clusterproof.spec.transcript import Transcript

#: The game may be a large one that could not be shrunk, so it gets this much more silence.
CONFIRMING_SECONDS = 30

#: Runs `confirm` on each invariant's game, wherever its caller runs things, and answers in order.
ConfirmAll = Callable[[Mapping[str, Transcript]], Iterable[Breach | Doubt]]


def confirm(candidate: Candidate, name: str, game: Transcript) -> Breach | Doubt:
    """The breach of the invariant, if the game is in scope and fresh learners repeat it twice."""
    assert game.target is not None
    journal.grace = CONFIRMING_SECONDS
    own = candidate.adopt(game)
    if not candidate.case(own.problem, game.target):
        return not_broken_again(name, game)
    for _ in range(2):
        try:
            played = play_again(candidate, own, until=name)
        except Undecided as error:
            return Doubt(str(error), portable(error.transcript or game))
        except TooLarge:
            return not_broken_again(name, game)
        if not (breach := played.refutation_of(name)):
            return not_broken_again(name, game)
    assert breach is not None
    return Breach(breach.verdict, portable(breach.game), confirmed=True)


def not_broken_again(name: str, game: Transcript) -> Doubt:
    """The doubt that a breach leaves when it cannot be confirmed."""
    how = f" ({game.flaw.reason})" if game.flaw else ""
    return Doubt(
        f"the learner could not be repeated: a game broke {name}{how}, and a fresh learner in a "
        "fresh process did not break it again. It is nondeterministic, or keeps state between "
        "games",
        portable(game),
    )


def confirm_refutations(
    tally: Tally, shrunk: Mapping[str, Transcript], confirm_all: ConfirmAll
) -> None:
    """Replace each of the tally's refutations by a confirmed one, or else by a doubt.

    The `shrunk` games are tried first, and then the games as they were found.
    """
    as_found = tally.refuting
    for name, answer in zip(shrunk, confirm_all(shrunk), strict=True):
        if isinstance(answer, Breach):
            tally.breaches[name] = replace(answer, found_by=tally.breaches[name].found_by)
            del as_found[name]
    for name, answer in zip(as_found, confirm_all(as_found), strict=True):
        if isinstance(answer, Breach):
            tally.breaches[name] = replace(answer, found_by=tally.breaches[name].found_by)
        else:
            del tally.breaches[name]
            tally.doubt = tally.doubt or answer


def confirming_here(candidate: Candidate) -> ConfirmAll:
    """Confirms in this process, which is enough for a learner that is known to keep no state."""
    return lambda games: [confirm(candidate, name, game) for name, game in games.items()]

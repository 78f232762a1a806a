"""Holding what the workers found of their copies against the caller's own learner."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import partial

from clusterproof.impl.teachers.strategies import following
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.confirmation import confirm
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.repeats import both_proposals
from clusterproof.proofs.checking.judge.tally import Doubt, Tally
from clusterproof.proofs.workers.copying.fork import in_fork
from clusterproof.spec.transcript import Transcript

#: No further game is started after this long, so a slow learner plays only a few.
SPOT_CHECK_SECONDS = 1

_ADVICE = (
    "It rests on something that a copy lacks, such as an object's identity, the order of a set of "
    "strings, or a setting that top-level code made. Set that up in its constructor, or run "
    "`clusterproof check FILE.py`"
)


def doubt_of_breach(
    original: Candidate, name: str, game: Transcript, seconds: float
) -> Doubt | None:
    """A doubt, if the learner itself is seen to keep the claim in the game that broke its copy."""
    if not isinstance(in_fork(partial(confirm, original, name, game), seconds), Doubt):
        return None
    how = f" ({game.flaw.reason})" if game.flaw else ""
    return Doubt(
        f"a worker's copy of the learner broke {name}{how}, and the learner itself does not fail "
        f"that game.\n{_ADVICE}",
        game,
    )


def play_like_copies(
    original: Candidate, games: Sequence[Transcript], broken: set[str], seconds: float
) -> Tally:
    """A doubt, if the learner itself plays one of its copies' games otherwise.

    The copies broke no claim in these games, unless its name is in `broken`.
    """
    answer = in_fork(partial(_compare, original, games, broken), seconds)
    unchecked = "the caller's own learner gave no answer in a fork, so only its copies were played"
    return answer or Tally(limits=[unchecked])


def _compare(original: Candidate, games: Sequence[Transcript], broken: set[str]) -> Tally:
    deadline = time.monotonic() + SPOT_CHECK_SECONDS
    for game in games:
        if difference := _difference(original, game, broken):
            reason = f"the learner differs from the workers' copies of it: {difference}\n{_ADVICE}"
            return Tally(doubt=Doubt(reason, game))
        if time.monotonic() > deadline:
            break
    return Tally()


def _difference(original: Candidate, game: Transcript, broken: set[str]) -> str | None:
    assert game.target is not None
    problem = original.adopt(game).problem
    played = play_refereed(original, problem, game.target, following(game.rounds), skip=broken)
    for number, (copied, own) in enumerate(zip(game.rounds, played.rounds, strict=False), 1):
        if copied.proposal != own.proposal:
            both = both_proposals(copied.proposal, own.proposal)
            return f"in round {number}, a copy made the first proposal and it the second.\n{both}"
    if newly_broken := played.breaches.keys() - broken:
        name = min(newly_broken)
        return f"it alone broke {name} ({played.breaches[name].flaw.reason})."
    return None

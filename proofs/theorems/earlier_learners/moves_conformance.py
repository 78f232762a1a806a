"""The moves that a learner made in a game, found by replaying the game's replies to it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from clusterproof.proofs.theorems.earlier_learners import moves_proof as model
from clusterproof.spec.replies import Accept, Merge
from clusterproof.spec.transcript import Transcript

State = TypeVar("State")


@dataclass(frozen=True)
class Replay(Generic[State]):
    """A learner's state before and after each move, and which of those it proposed in."""

    states: list[State]
    proposed_in: list[int]

    def cause(self, move: int) -> int:
        """The round whose reply led to this move."""
        return bisect_right(self.proposed_in, move) - 1

    def meanings(self) -> dict[Any, Any]:
        """The symbols of `moves_proof`."""
        return {
            model.moves.op: len(self.states) - 1,
            model.proposed_in: self.proposed_in.__getitem__,
            model.cause: self.cause,
        }


def replayed(game: Transcript, learner: Any, snapshot: Callable[[], State]) -> Replay[State]:
    """Give a new learner the game's replies. A move is a merge, or one call of its `split`."""
    states, proposed_in, split = [snapshot()], [0], learner.split

    def recorded_split(what: object) -> None:
        split(what)
        states.append(snapshot())

    learner.split = recorded_split
    for played in game.rounds[:-1]:
        assert not isinstance(played.reply, Accept)
        learner.observe(played.reply)
        if isinstance(played.reply, Merge):
            states.append(snapshot())
        proposed_in.append(len(states) - 1)
    return Replay(states, proposed_in)

"""Catching a learner that does not play the same again: on the same replies, or with equal keys."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from clusterproof.proofs.checking.judge.tracer import tracer
from clusterproof.spec.errors import Undecided
from clusterproof.spec.partition import Partition
from clusterproof.spec.support.user_code import outdated
from clusterproof.spec.transcript import Round, Transcript

#: A message shows this many clusters of a proposal, and this many points of a cluster.
SHOWN = 12


class Unrepeatable(Undecided):
    """A fresh learner, given the same replies, made another proposal."""


def require_repeat(script: Transcript, again: Sequence[Round]) -> None:
    """Raise `Undecided` unless a fresh learner, given the script's replies, proposed the same."""
    for index, before in enumerate(script.rounds):
        now = again[index].proposal if index < len(again) else None
        if now != before.proposal:
            raise unrepeatable(replace(script, rounds=script.rounds[: index + 1]), now)


def unrepeatable(game: Transcript, instead: Partition | None) -> Unrepeatable:
    """The error for a game whose last proposal a fresh learner did not make again."""
    return Unrepeatable(
        "the learner could not be repeated: given the same problem and replies, a fresh one did "
        f"not make the same proposal in round {game.queries}.\n"
        f"{both_proposals(game.rounds[-1].proposal, instead)}\n"
        "It is nondeterministic (the order of a set of strings is), or keeps state between games; "
        "draw randomness from problem.seed, and keep state on the instance",
        game,
    )


def both_proposals(
    one: Partition, other: Partition | None, labels: tuple[str, str] = ("first", "second")
) -> str:
    """Two lines that show how the proposals differ. `other` is None if the learner failed."""
    again = "no proposal: the learner failed" if other is None else _beside(other, one)
    first, second = (f"{label}:".ljust(1 + max(map(len, labels))) for label in labels)
    return f"  {first} {_beside(one, other)}\n  {second} {again}"


def _beside(proposal: Partition, other: Partition | None) -> str:
    """The proposal's clusters or, if it is large, just its points that `other` treats otherwise."""
    if other is None or proposal.m <= SHOWN:
        return _clusters(proposal.lists())
    moved = proposal.leaders != other.leaders
    # A point that moved is shown with the point that leads its cluster on each side.
    kept = {*moved.nonzero()[0].tolist(), *proposal.leaders[moved].tolist()}
    kept.update(other.leaders[moved].tolist())
    parts = ([point for point in cluster if point in kept] for cluster in proposal.lists())
    return f"{_clusters([part for part in parts if part])}, where they differ"


def _clusters(clusters: list[list[int]]) -> str:
    shown = (f"{{{_some([str(point) for point in each], ', ')}}}" for each in clusters)
    return _some(list(shown), " ")


def _some(words: list[str], separator: str) -> str:
    return separator.join([*words[:SHOWN], *["…"] * (len(words) > SHOWN)])


def has_key(learner: object) -> bool:
    """Whether `state_key` speaks for this learner: not if a subclass has since changed its play."""
    keyed = callable(getattr(learner, "state_key", None))
    return keyed and not outdated(learner, "state_key", "propose", "observe")


def key_of(learner: Any) -> Hashable:
    """The learner's `state_key()`. Raises `Undecided` if it gives none that can be used."""
    try:
        with tracer:
            key: Hashable = learner.state_key()
        hash(key)
    except Exception as error:
        raise Undecided(f"state_key() failed: {type(error).__name__}: {error}") from error
    return key


class Keys(dict[Hashable, Partition]):
    """The proposal that went with each key seen on one problem."""

    def record(self, key: Hashable, proposal: Partition) -> None:
        """Raise `Undecided` if the key has gone with another proposal."""
        if self.setdefault(key, proposal) != proposal:
            raise Undecided(
                f"state_key() is false: it was {key!r:.80} for two different proposals, "
                f"and equal keys promise equal futures.\n{both_proposals(self[key], proposal)}"
            )

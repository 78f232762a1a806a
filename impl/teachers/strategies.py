"""Teachers. A teacher is any function from a `Turn` to a reply."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.spec.contract import is_by_quorum
from clusterproof.spec.errors import InputError, suggest
from clusterproof.spec.legal_replies import is_legal, merges_among, no_legal_reply
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.replies import Accept, Merge, Reply, Split, reply_naming
from clusterproof.spec.transcript import Round

# Given a turn and some of its clusters, the positions among them in order of preference.
Order = Callable[[Turn, Indices], Iterable[int]]


def earliest(turn: Turn, clusters: Indices) -> Iterable[int]:
    """By smallest index."""
    return range(len(clusters))


def latest(turn: Turn, clusters: Indices) -> Iterable[int]:
    """By smallest index, descending."""
    return reversed(range(len(clusters)))


def smallest(turn: Turn, clusters: Indices) -> list[int]:
    """By size."""
    sizes = np.bincount(turn.proposal.leaders).take(clusters)
    order: list[int] = sizes.argsort(kind="stable").tolist()
    return order


def largest(turn: Turn, clusters: Indices) -> Iterable[int]:
    """By size, descending."""
    return reversed(smallest(turn, clusters))


def shuffled(rng: random.Random) -> Order:
    """An order that is drawn afresh each turn, and only as far as a merge can need."""

    def order(turn: Turn, clusters: Indices) -> Iterable[int]:
        return rng.sample(range(len(clusters)), min(len(clusters), len(turn.target) + 1))

    return order


@dataclass(frozen=True)
class Preference:
    """A teacher that gives the legal reply that comes first in `order`.

    `accepts_first` matters only under a contract that lets the target itself be rejected.
    """

    order: Order
    splits_first: bool = True
    swap: bool = False
    accepts_first: bool = True

    def __call__(self, turn: Turn) -> Reply:
        if not is_by_quorum(turn.problem.contract):
            return self._first_allowed(turn)
        can_split = len(turn.impure) > 0
        may_merge = not (can_split and self.splits_first)
        if may_merge and (merge := turn.merge(self.order(turn, turn.held))):
            return Merge(merge.second, merge.first) if self.swap else merge
        return turn.split(next(iter(self.order(turn, turn.impure)))) if can_split else Accept()

    def _first_allowed(self, turn: Turn) -> Reply:
        """Under a contract with a rule of its own, put one reply after another to that rule."""
        proposal, contract = turn.proposal, turn.problem.contract
        # An order may name only its favourites, and then the other clusters follow.
        positions = dict.fromkeys([*self.order(turn, proposal.heads), *range(len(proposal))])
        clusters = list(map(list(proposal).__getitem__, positions))
        merges = (Merge(m.second, m.first) if self.swap else m for m in merges_among(clusters))
        kinds: list[Iterable[Reply]] = [map(Split, clusters), merges]
        kinds = kinds if self.splits_first else kinds[::-1]
        kinds.insert(0 if self.accepts_first else len(kinds), [Accept()])
        for reply in chain.from_iterable(kinds):
            if is_legal(contract, reply, proposal, turn.target):
                return reply
        raise no_legal_reply(contract, proposal, turn.target)


#: Gives the first legal reply.
first: Teacher = Preference(earliest)
#: Says as little as it can: merges the smallest clusters, and splits only when it must.
stalling: Teacher = Preference(smallest, splits_first=False, accepts_first=False)


def random_teacher(seed: int | random.Random) -> Teacher:
    """A teacher that may give any legal reply, with a merge's sides in either order."""
    rng = seed if isinstance(seed, random.Random) else random.Random(seed)
    habits = [
        Preference(shuffled(rng), splits_first, accepts_first=accepts_first)
        for splits_first, accepts_first in product((False, True), repeat=2)
    ]
    return lambda turn: habits[rng.getrandbits(2)](turn)


def following(script: Sequence[Round], then: Teacher = first) -> Teacher:
    """A teacher that replies as in `script` while the proposals match, and otherwise as `then`.

    Past the script's end it answers a proposal as it last did, so that a circle goes on.
    """
    steps = iter(script)
    earlier: dict[Partition, Reply] = {}

    def teacher(turn: Turn) -> Reply:
        step = next(steps, None)
        if step is not None and step.proposal == turn.proposal:
            earlier[step.proposal] = step.reply
        return earlier.get(turn.proposal) or then(turn)

    return teacher


def naming(script: Iterable[Sequence[int]], then: Teacher = first) -> Teacher:
    """A teacher that names the clusters of these points in turn, whatever is proposed.

    It skips a step that would be an illegal reply, and past the end replies as `then`.
    """
    steps = iter(script)

    def teacher(turn: Turn) -> Reply:
        for points in steps:
            reply = reply_naming(turn.proposal, points)
            if is_legal(turn.problem.contract, reply, turn.proposal, turn.target):
                return reply
        return then(turn)

    return teacher


def as_teacher(teacher: Teacher | str, seed: int) -> Teacher:
    """The teacher with this name, or the function itself."""
    if callable(teacher):
        return teacher
    named = {"first": first, "random": random_teacher(seed), "stalling": stalling}
    if not isinstance(teacher, str) or teacher not in named:
        raise InputError(
            f"teacher must be one of {', '.join(named)}, or a function from a Turn to a reply; "
            f"got {teacher!r}.{suggest(str(teacher), named)}"
        )
    return named[teacher]

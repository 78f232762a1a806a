"""Teachers. A teacher is any function from a `Turn` to a reply."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.spec.errors import InputError, suggest
from clusterproof.spec.partition import Indices
from clusterproof.spec.replies import Accept, Merge, Reply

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
    """A teacher that gives the legal reply that comes first in `order`."""

    order: Order
    splits_first: bool = True
    swap: bool = False

    def __call__(self, turn: Turn) -> Reply:
        can_split = len(turn.impure) > 0
        if not (can_split and self.splits_first) and (
            merge := turn.merge(self.order(turn, turn.held))
        ):
            return Merge(merge.second, merge.first) if self.swap else merge
        return turn.split(next(iter(self.order(turn, turn.impure)))) if can_split else Accept()


#: Gives the first legal reply.
first: Teacher = Preference(earliest)
#: Says as little as it can: merges the smallest clusters, and splits only when it must.
stalling: Teacher = Preference(smallest, splits_first=False)


def random_teacher(seed: int | random.Random) -> Teacher:
    """A teacher that may give any legal reply, with a merge's sides in either order."""
    rng = seed if isinstance(seed, random.Random) else random.Random(seed)
    either = [Preference(shuffled(rng), splits_first) for splits_first in (False, True)]
    return lambda turn: either[rng.getrandbits(1)](turn)


def scripted(replies: Iterable[Reply]) -> Teacher:
    """A teacher that gives these replies in turn, true or not, and then the first legal ones."""
    script = iter(replies)
    return lambda turn: next(script, None) or first(turn)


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

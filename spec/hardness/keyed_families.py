"""Keyed families of functions from n bits to one. They are for experiments, and protect nothing."""

from __future__ import annotations

import hmac
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import Any

from clusterproof.spec.algebra.bitsets import require_boolean
from clusterproof.spec.concepts.concept_class import MAX_TARGETS, ConceptClass, Labelled
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.errors import InputError, TooLarge, whole
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points

#: A function that can only be called: it takes a tuple of n bits, and gives 0 or 1.
Oracle = Callable[[Any], int]

MAX_EVALUATIONS = 20_000_000


class Family(ABC):
    """One function on n bits for each key. A subclass gives `n`, `keys` and `function`."""

    n: int

    @property
    @abstractmethod
    def keys(self) -> int:
        """How many keys there are. They are numbered from 0."""

    @abstractmethod
    def function(self, key: int) -> Oracle:
        """The function with this key."""

    @property
    def concepts(self) -> ConceptClass:
        """A class that holds the partition made by each key."""
        return Keyed(self)


def partition_by(function: Oracle, points: Iterable[Any]) -> Partition:
    """The points where the function is 1, and those where it is 0."""
    labels = list(map(function, points))
    if stray := [label for label in labels if label not in (0, 1)]:
        raise InputError(f"the function gave {stray[0]!r:.40}; it must give 0 or 1")
    return Partition.from_labels(labels)


def bits_of(number: int, count: int) -> tuple[int, ...]:
    """The lowest `count` binary digits, lowest first."""
    return tuple(number >> i & 1 for i in range(count))


@dataclass(frozen=True, repr=False, eq=False)
class Keyed(ConceptClass):
    """The partitions that a family's keys make. It knows no better than to try every key."""

    meaning = "some key's function is 1 on one cluster and 0 on the other"
    implied_k = 2
    remade_from_parameters = False  # a family is code

    family: Family

    @property
    def dims(self) -> Sequence[int]:  # type: ignore[override]
        return (self.family.n,)

    def validate(self, points: Points, k: int) -> None:
        require_boolean(points, self)
        if len(points[0]) != self.family.n:
            raise InputError(f"{self!r} takes points of {self.family.n} bits, not {len(points[0])}")

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        return target in self.targets(points, k, MAX_TARGETS)

    def targets(self, points: Points, k: int, limit: int) -> Sequence[Partition]:
        most = min(limit, MAX_EVALUATIONS // len(points))
        if self.family.keys > most:
            raise TooLarge(
                f"{self!r} lists its targets by trying every key, and on {len(points):,} points "
                f"the limit is {most:,} keys; use a shorter key"
            )
        return _every_key(self, tuple(points))

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points = [bits_of(rng.getrandbits(self.family.n), self.family.n) for _ in range(m)]
        function = self.family.function(rng.randrange(self.family.keys))
        return points, partition_by(function, points).labels


# A distinguisher plays all of its games on the same points.
@lru_cache(maxsize=1)
def _every_key(concepts: Keyed, points: Points) -> Sequence[Partition]:
    family = concepts.family
    return tuple(partition_by(family.function(key), points) for key in range(family.keys))


@dataclass(frozen=True)
class Parities(Family):
    """The sum, modulo 2, of the bits that the key picks out."""

    n: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", whole("n", self.n))

    @property
    def keys(self) -> int:
        return 1 << self.n

    def function(self, key: int) -> Oracle:
        picked = bits_of(key, self.n)
        return lambda x: sum(compress(x, picked)) & 1

    @property
    def concepts(self) -> ConceptClass:
        return Parity()


@dataclass(frozen=True)
class Hmac(Family):
    """One bit of HMAC-SHA-256, under a key of `key_bits` bits."""

    n: int
    key_bits: int = 256

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", whole("n", self.n))
        object.__setattr__(self, "key_bits", whole("key_bits", self.key_bits))

    @property
    def keys(self) -> int:
        return 1 << self.key_bits

    def function(self, key: int) -> Oracle:
        secret = key.to_bytes(-(-self.key_bits // 8))
        return lambda x: hmac.digest(secret, bytes(x), "sha256")[0] & 1

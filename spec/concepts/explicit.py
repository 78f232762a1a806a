"""A class given as a list."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from clusterproof.spec.concepts.concept_class import Labelled
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.points import Points


@dataclass(frozen=True, init=False, repr=False)
class Explicit(WithGenerator):
    """The listed partitions, all of the same m points. Coordinates mean nothing."""

    meaning = "the target is one of the listed partitions"
    dims = (1,)

    partitions: tuple[Partition, ...]

    def __init__(self, partitions: Iterable[Proposal]) -> None:
        if not isinstance(partitions, Iterable):
            raise InputError(f"Explicit takes a list of partitions; got {partitions!r}")
        listed = tuple(dict.fromkeys(map(Partition.of, partitions)))
        if len({partition.m for partition in listed}) != 1 or not listed[0].m:
            raise InputError("Explicit needs at least one partition, and all of the same points")
        object.__setattr__(self, "partitions", listed)

    @property
    def parameters(self) -> Mapping[str, Any]:
        return {"partitions": [partition.lists() for partition in self.partitions]}

    @property
    def k_values(self) -> Sequence[int]:
        return (max(map(len, self.partitions)),)

    def validate(self, points: Points, k: int) -> None:
        if len(points) != self.partitions[0].m:
            raise InputError(
                f"the listed partitions have {self.partitions[0].m} points; got {len(points)}"
            )
        if not self.targets(points, k, 0):
            raise InputError(f"every listed partition has more than k = {k} clusters; raise k")

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        return len(target) <= k and target in self.partitions

    def targets(self, points: Points, k: int, limit: int) -> Sequence[Partition]:
        return [partition for partition in self.partitions if len(partition) <= k]

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points = [(i,) * dim for i in range(self.partitions[0].m)]
        self.validate(points, k)
        return points, rng.choice(self.targets(points, k, 0)).labels

    def __repr__(self) -> str:
        return f"Explicit(<{len(self.partitions)} partitions>)"

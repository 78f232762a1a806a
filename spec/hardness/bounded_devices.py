"""What circuits, formulas and automata share: a device of bounded size parts the points in two."""

from __future__ import annotations

import dataclasses
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags, require_boolean
from clusterproof.spec.concepts.concept_class import Labelled
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.errors import TooLarge, whole
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points

MAX_DEVICES = 100_000
MAX_CELLS = 50_000_000
#: However large the class, a random device has about this many parts at most.
MAX_DRAWN = 200


class Device(Protocol):
    """A Boolean function that is written down."""

    def outputs(self, rows: Flags) -> Flags:
        """Its value on each row of bits."""


D = TypeVar("D", bound=Device)


def partition_of(device: Device, points: Points) -> Partition:
    """The points that the device accepts, and the rest."""
    return Partition.from_labels(device.outputs(np.asarray(points, dtype=bool)))


@dataclass(frozen=True, repr=False)
class Devices(WithGenerator, Generic[D]):
    """Points are bit vectors. Membership is decided by search, so only for very small devices."""

    meaning = "some device within its limits accepts one cluster and rejects the other"
    implied_k = 2

    def __post_init__(self) -> None:
        for name, value in self.parameters.items():
            object.__setattr__(self, name, whole(name, value))

    @abstractmethod
    def admits(self, device: D) -> bool:
        """Whether the device is within the limits, which shows that its partition is a target."""

    @abstractmethod
    def draw(self, rng: Dice, dim: int) -> D:
        """A random device that is admitted."""

    @abstractmethod
    def tables(self, rows: Flags) -> Iterator[Flags]:
        """The outputs of each admitted device, or of its complement. Each one tried is yielded."""

    @property
    def parameters(self) -> Mapping[str, Any]:
        return dataclasses.asdict(self)

    @property
    def slug(self) -> str:
        return "_".join(map(str, (self.name, *self.parameters.values())))

    def validate(self, points: Points, k: int) -> None:
        require_boolean(points, self)

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        return len(target) <= 2 and target in self.targets(points, k, 0)

    def targets(self, points: Points, k: int, limit: int) -> Iterator[Partition]:
        rows, seen = np.asarray(points, dtype=bool), set()
        all_cuts = 1 << (len(set(points)) - 1)
        most = min(MAX_DEVICES // self.cost(rows), MAX_CELLS // rows.size)
        if most:
            tables = self.tables(rows)
            for table in islice(tables, most):
                # A table and its complement make the same partition.
                if (key := (table if table[0] else ~table).tobytes()) not in seen:
                    seen.add(key)
                    yield Partition.from_labels(table)
                    if len(seen) == all_cuts:
                        return
            if next(tables, None) is None:
                return
        raise TooLarge(
            f"{self!r} finds its targets by search, and on these points that passes the limit of "
            f"{most:,} devices; use a smaller class or fewer points"
        )

    def cost(self, rows: Flags) -> int:
        """What trying one device costs, in units of a few array operations."""
        return 1

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        rows = np.array(rng.choices((False, True), k=m * dim)).reshape(m, dim)
        return rows, self.draw(rng, dim).outputs(rows)

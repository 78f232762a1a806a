"""The test cases of circuits, formulas and automata."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.with_generator import Generator
from clusterproof.spec.hardness.bounded_devices import Devices
from clusterproof.spec.points import Points


class DeviceCases(Generator[Devices[Any]], of=Devices):
    """Few variables only, since membership is decided by search."""

    def tiny(self) -> Iterator[tuple[Points, int]]:
        return ((list(product((0, 1), repeat=dim)), 2) for dim in (1, 2))

    def ladders(self) -> Iterator[Sequence[Size]]:
        return ([Size(m, dim, 2) for m in range(1, 2**dim + 3)] for dim in self.concepts.dims)

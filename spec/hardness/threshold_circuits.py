"""Threshold circuits. TC⁰ is those of constant depth, with polynomial size and weights."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.hardness.bounded_devices import MAX_DRAWN, Devices


class Gate(NamedTuple):
    """Fires when the weighted sum of its wires reaches the threshold."""

    weights: Mapping[int, int]
    threshold: int


@dataclass(frozen=True)
class Circuit:
    """Wires 0 … n − 1 are the inputs, each gate adds a wire, and the last is the output."""

    n: int
    gates: tuple[Gate, ...]

    @property
    def depth(self) -> int:
        """The most gates on a path."""
        depths = [0] * self.n
        for gate in self.gates:
            depths.append(1 + max((depths[wire] for wire in gate.weights), default=0))
        return max(depths)

    @property
    def weight(self) -> int:
        """The largest magnitude of a weight."""
        return max((abs(w) for gate in self.gates for w in gate.weights.values()), default=0)

    def outputs(self, rows: Flags) -> Flags:
        wires, zero = list(rows.T), np.zeros(len(rows), dtype=np.int64)
        for gate in self.gates:
            total = sum((w * wires[wire] for wire, w in gate.weights.items()), zero)
            wires.append(total >= gate.threshold)
        return np.asarray(wires[-1])


@dataclass(frozen=True, repr=False)
class ThresholdCircuits(Devices[Circuit]):
    """At most so many gates, in so many layers, with whole weights from −weight to weight."""

    gates: int
    depth: int
    weight: int = 1

    def admits(self, device: Circuit) -> bool:
        small = len(device.gates) <= self.gates and device.weight <= self.weight
        return small and device.depth <= self.depth

    def draw(self, rng: Dice, dim: int) -> Circuit:
        # The output reads every wire, and the other gates read only the inputs.
        hidden = min(self.gates - 1, MAX_DRAWN) if self.depth > 1 else 0
        gates, most = [], min(self.weight, MAX_DRAWN)
        for wires in [dim] * hidden + [dim + hidden]:
            weights = {wire: rng.randint(-most, most) for wire in range(wires)}
            gates.append(Gate(weights, sum(weights.values()) // 2 + rng.randrange(2)))
        return Circuit(dim, tuple(gates))

    def cost(self, rows: Flags) -> int:
        # Each gate is a level of the search, and each weight a value to try.
        return 1 + self.gates**2 // 4 + self.weight // 4

    def tables(self, rows: Flags) -> Iterator[Flags]:
        return self._after(rows, (0,) * rows.shape[1], self.gates)

    def _after(self, wires: Flags, depths: tuple[int, ...], gates: int) -> Iterator[Flags]:
        """The outputs of the next gate, and of up to `gates` − 1 after it."""
        choices = [range(-self.weight, self.weight + 1) if d < self.depth else [0] for d in depths]
        feeding = {}  # the distinct gates that a later one could read
        for weights in product(*choices):
            sums = wires @ np.array(weights)
            depth = 1 + max((d for d, w in zip(depths, weights, strict=True) if w), default=0)
            # A gate that never fires is left out: as an input it adds nothing.
            for table in sums >= np.unique(sums)[:, None]:
                yield table
                if gates > 1 and depth < self.depth:
                    feeding[table.tobytes(), depth] = table
        for (_, depth), table in feeding.items():
            yield from self._after(np.column_stack([wires, table]), (*depths, depth), gates - 1)

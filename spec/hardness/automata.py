"""Deterministic finite automata, which read a point's bits in order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.hardness.bounded_devices import MAX_DRAWN, Devices
from clusterproof.spec.partition import Indices


@dataclass(frozen=True)
class Automaton:
    """It starts in state 0, and goes from state s to `moves[s][bit]`."""

    moves: Sequence[Sequence[int]]
    accepting: Sequence[bool]

    def outputs(self, rows: Flags) -> Flags:
        return np.array(self.accepting)[_last_states(np.array(self.moves), rows)]


def _last_states(moves: Indices, rows: Flags) -> Indices:
    states = np.zeros(len(rows), dtype=np.intp)
    for bits in rows.T.view(np.uint8):
        states = moves[states, bits]
    return states


@dataclass(frozen=True, repr=False)
class Automata(Devices[Automaton]):
    """DFAs with at most so many states."""

    states: int

    def admits(self, device: Automaton) -> bool:
        return len(device.moves) <= self.states

    def draw(self, rng: Dice, dim: int) -> Automaton:
        states = range(min(self.states, MAX_DRAWN))
        return Automaton(
            [rng.choices(states, k=2) for _ in states], [rng.chance(0.5) for _ in states]
        )

    def cost(self, rows: Flags) -> int:
        # The choices of accepting states share one pass over the bits, and states add to it.
        return 1 + (int(rows.shape[1]) >> min(self.states, 8)) + self.states**2 // 20

    def tables(self, rows: Flags) -> Iterator[Flags]:
        # Numbered in the order in which a breadth-first search meets them, the states are such
        # that move i leads no further than state i + 1.
        choices = (range(min(i + 2, self.states)) for i in range(2 * self.states))
        for moves in product(*choices):
            ends, which = np.unique(
                _last_states(np.reshape(moves, (-1, 2)), rows), return_inverse=True
            )
            for accepting in product((False, True), repeat=len(ends) - 1):
                yield np.array((True, *accepting))[which]

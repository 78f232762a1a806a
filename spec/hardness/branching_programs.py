"""Programs that use bounded space."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

ACCEPT, REJECT = -1, -2


class Read(NamedTuple):
    """Look at one bit of the input, and go to the configuration `then[bit]`, or halt."""

    position: int
    then: tuple[int, int]


@dataclass(frozen=True)
class Program:
    """A machine on n bits, given by what it does in each configuration. It starts in the first.

    With s bits of memory, heads included, there are at most 2^s configurations: polynomially many
    in logspace. It may read its input in any order, and as often as it likes.
    """

    n: int
    configurations: Sequence[Read]

    def __call__(self, x: Sequence[int]) -> int:
        """1 if it accepts. It rejects by halting or by running for ever."""
        at, visited = 0, set()
        while at not in (ACCEPT, REJECT) and at not in visited:
            visited.add(at)
            position, then = self.configurations[at]
            at = then[x[position]]
        return int(at == ACCEPT)

"""Boolean formulas: trees of binary ands and ors, with negation anywhere."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.hardness.bounded_devices import MAX_DRAWN, Devices


class Formula:
    """A variable, the constant true (None), or the and of two formulas; perhaps negated.

    A subformula may be stored once and used often. `size` counts the leaves of the tree as
    written out, with nothing shared.
    """

    __slots__ = ("body", "negated", "size")

    def __init__(self, body: int | tuple[Formula, Formula] | None, negated: bool = False) -> None:
        self.body, self.negated = body, negated
        self.size: int = body[0].size + body[1].size if isinstance(body, tuple) else 1

    def __invert__(self) -> Formula:
        return Formula(self.body, not self.negated)

    def __and__(self, other: Formula) -> Formula:
        return Formula((self, other))

    def __or__(self, other: Formula) -> Formula:
        return ~(~self & ~other)

    def __xor__(self, other: Formula) -> Formula:
        return (self | other) & ~(self & other)

    def outputs(self, rows: Flags) -> Flags:
        known: dict[object, Flags] = {None: np.ones(len(rows), dtype=bool)}
        known.update(enumerate(rows.T))

        def value(formula: Formula) -> Flags:
            if isinstance(body := formula.body, tuple) and body not in known:
                known[body] = value(body[0]) & value(body[1])
            return ~known[body] if formula.negated else known[body]

        return value(self)


TRUE = Formula(None)


@dataclass(frozen=True, repr=False)
class Formulas(Devices[Formula]):
    """Formulas with at most `size` leaves."""

    size: int

    def admits(self, device: Formula) -> bool:
        return device.size <= self.size

    def draw(self, rng: Dice, dim: int) -> Formula:
        def grown(size: int) -> Formula:
            if size == 1:
                return Formula(rng.randrange(dim), rng.chance(0.5))
            left = rng.randrange(1, size)
            return Formula((grown(left), grown(size - left)), rng.chance(0.5))

        return grown(min(self.size, MAX_DRAWN))

    def tables(self, rows: Flags) -> Iterator[Flags]:
        # least[s] holds the tables that need exactly s leaves, and their complements.
        least: dict[int, list[Flags]] = {}
        seen: set[bytes] = set()
        for size in range(1, self.size + 1):
            pairs = (product(least[s], least.get(size - s, ())) for s in least if 2 * s <= size)
            joined = (a & b for some in pairs for a, b in some)
            new: list[Flags] = []
            for table in joined if least else (np.ones(len(rows), dtype=bool), *rows.T):
                yield table
                if table.tobytes() not in seen:
                    new += table, ~table
                    seen.update(each.tobytes() for each in new[-2:])
            if new:
                least[size] = new

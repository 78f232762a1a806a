"""Seeded randomness, with a taste for the numbers that break programs."""

from __future__ import annotations

import math
import random
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import TypeVar

import numpy as np

from clusterproof.spec.partition import Indices
from clusterproof.spec.points import Number

T = TypeVar("T")

# Where fixed-width integers wrap, floats lose their last digit, and floats overflow.
_WIDTHS = (2**7, 2**8, 2**15, 2**16, 2**24, 2**31, 2**32, 2**53, 2**63, 2**64, 2**128, 2**1024)
# Moduli that programmers reach for. The last is the one behind Python's hash().
_MODULI = (10_007, 32_003, 65_521, 65_537, 1_000_003, 998_244_353, 10**9 + 7, 10**9 + 9,
           2**31 - 1, 2**32 - 5, 2**61 - 1)  # fmt: skip


class Dice(random.Random):
    """A `random.Random`. `constants` are numbers found in the code under test."""

    constants: Sequence[int] = ()
    #: Many numbers with one hash make every dict quadratic, which is no fault of the learner's.
    colliding = True

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.random() < probability

    def skewed(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, with every order of magnitude equally likely."""
        return min(high, low - 1 + int((high - low + 2) ** self.random()))

    def magnitude(self) -> int:
        """A large positive integer of a kind that inexact arithmetic gets wrong."""
        value = self._magnitude()
        while not self.colliding and value % _MODULI[-1] == 0:
            value //= _MODULI[-1]
        return value

    def _magnitude(self) -> int:
        if self.constants and self.chance(0.2):
            return self.choice(self.constants)
        match self.randrange(6):
            case 0 | 1:
                return self.choice(_WIDTHS)
            case 2:
                return self.choice(_MODULI)
            case 3:
                return math.prod(_MODULI) << 64
        return int(10 ** self.randint(3, 24))

    def step(self) -> Number:
        """A positive unit of length: one, a plain fraction, something tiny or something huge."""
        match self.randrange(8):
            case 0:
                return Fraction(1, self.choice((2, 3, 7, 10, 100)))
            case 1 | 2:
                return Fraction(1, self.magnitude())
            case 3:
                return self.magnitude()
        return 1

    def origin(self) -> Number:
        """A place to put a figure: zero, nearby, or so far off that floats blur the figure."""
        match self.randrange(6):
            case 0:
                return self.choice((-1, 1)) * self.magnitude()
            case 1:
                return Fraction(self.randint(-30, 30), self.choice((3, 7, 10)))
            case 2:
                return self.randint(-9, 2)
        return 0

    def axis(self, count: int) -> list[Number]:
        """`count` ascending numbers, with gaps that are even, or differ wildly in size."""
        units = [self.step() for _ in range(self.choice((1, 1, 2, 3)))]
        spread = self.choice((1, 1, 5))
        values = [self.origin()]
        for _ in range(count - 1):
            values.append(values[-1] + self.choice(units) * self.randint(1, spread))
        return values

    def shares(self, m: int, parts: int) -> list[int]:
        """A label below `parts` for each of m points: balanced, lopsided or with a loner."""
        match self.randrange(4):
            case 0:
                return self.choices(range(parts), [4.0 ** -min(i, 20) for i in range(parts)], k=m)
            case 1:
                return [0] * (m - parts + 1) + list(range(1, min(parts, m + 1)))
        return self.choices(range(parts), k=m)

    def rearranged(
        self, points: Sequence[T], labels: Sequence[Hashable]
    ) -> tuple[list[T], list[Hashable]]:
        """As many labelled points, perhaps with repeats, in an order that may itself mislead."""
        m = len(points)
        rows = list(range(m))
        if m > 1 and self.chance(0.3):
            self.shuffle(rows)
            copies = self.skewed(1, m - 1)
            rows[:copies] = self.choices(rows[copies:][: self.choice((1, m))], k=copies)
        match self.randrange(8):
            case 0 | 1:
                rows.sort(key=points.__getitem__, reverse=self.chance(0.5))  # type: ignore[arg-type]
                rows = self._patterned(rows)
            case 2:
                order = {label: self.random() for label in dict.fromkeys(labels)}
                rows.sort(key=lambda row: order[labels[row]])
            case 3 | 4:
                rows.sort(reverse=self.chance(0.3))
            case _:
                self.shuffle(rows)
        return [points[row] for row in rows], [labels[row] for row in rows]

    def _patterned(self, rows: list[int]) -> list[int]:
        """Sorted rows as they are, or in one of the orders that defeat a choice of pivot."""
        at = self.randrange(len(rows))
        match self.randrange(8):
            case 0:  # up, and down again
                return rows[::2] + rows[1::2][::-1]
            case 1:  # from both ends in turn
                return [rows[~(i // 2) if i % 2 else i // 2] for i in range(len(rows))]
            case 2:  # rotated
                return rows[at:] + rows[:at]
            case 3:  # sorted but for the last
                return [*rows[:at], *rows[at + 1 :], rows[at]]
        return rows


def below(rng: Dice, bound: int | Indices, *shape: int) -> Indices:
    """An array of random integers below `bound`, the same under every version of NumPy."""
    words = np.frombuffer(rng.randbytes(4 * math.prod(shape)), dtype="<u4").reshape(shape)
    return words.astype(np.intp) % bound


def lattice_point(rng: Dice, dim: int, reach: int) -> tuple[int, ...]:
    """A random point with whole coordinates from −reach to reach."""
    return tuple(rng.choices(range(-reach, reach + 1), k=dim))

"""The family that Naor and Reingold base on factoring, at sizes that anyone can factor."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import gcd, isqrt, prod
from typing import NamedTuple

from clusterproof.spec.errors import InputError, TooLarge, whole
from clusterproof.spec.hardness.keyed_families import Family, Oracle

MAX_PRIME = 400


class Secret(NamedTuple):
    """A square g, a mask r, and an exponent a[i][b] for each value b of each bit i."""

    g: int
    r: int
    a: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class NaorReingold(Family):
    """x ↦ the parity of the bits that r picks out of g^(∏ a[i][xᵢ]) mod pq.

    p and q are safe primes, so the squares form a cyclic group of order (p − 1)(q − 1)/4. Here g
    generates it and the exponents are coprime to its order. At a real size that is almost always
    so, and at a toy size other keys give functions that are nearly constant.
    """

    n: int
    p: int = 23
    q: int = 47

    def __post_init__(self) -> None:
        for name in ("n", "p", "q"):
            object.__setattr__(self, name, whole(name, getattr(self, name)))
        if max(self.p, self.q) > MAX_PRIME:
            raise TooLarge(f"this family is a toy, and p and q may be at most {MAX_PRIME}")
        if self.p == self.q or not all(map(_odd_prime, (self.p, self.q, *self.orders))):
            raise InputError(
                "p and q must be different safe primes, from 7, 11, 23, 47, 59, 83, 107, …; "
                f"got {self.p} and {self.q}"
            )

    @property
    def orders(self) -> tuple[int, int]:
        """The two primes whose product is the number of squares."""
        return self.p // 2, self.q // 2

    @cached_property
    def exponents(self) -> list[int]:
        """The values that an exponent, or a product of them, can take."""
        order = prod(self.orders)
        return [e for e in range(order) if gcd(e, order) == 1]

    @property
    def keys(self) -> int:
        return int(len(self.exponents) ** (2 * self.n + 1)) << (self.p * self.q).bit_length()

    def secret(self, key: int) -> Secret:
        """What a key's number stands for."""
        key, r = divmod(key, 1 << (self.p * self.q).bit_length())
        drawn = []
        for _ in range(2 * self.n + 1):
            key, digit = divmod(key, len(self.exponents))
            drawn.append(self.exponents[digit])
        # 4 is a square, and is 1 modulo neither prime, so it generates the squares.
        g = pow(4, drawn.pop(), self.p * self.q)
        return Secret(g, r, tuple(zip(drawn[::2], drawn[1::2], strict=True)))

    def output(self, secret: Secret, exponent: int) -> int:
        """The function's value, where the exponents have this product."""
        return (pow(secret.g, exponent, self.p * self.q) & secret.r).bit_count() & 1

    def function(self, key: int) -> Oracle:
        secret = self.secret(key)
        return lambda x: self.output(secret, prod(a[b] for a, b in zip(secret.a, x, strict=True)))


def _odd_prime(number: int) -> bool:
    return number > 2 and all(number % each for each in range(2, isqrt(number) + 1))

"""Finite fields, on integers and on NumPy arrays of them.

An element of GF(p^e) is the integer whose base-p digits are its coefficients modulo the Conway
polynomial, as FLINT tabulates it.
"""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.errors import InputError, TooLarge, whole

MAX_ORDER_BITS = 256
# A field of up to this order multiplies by tables of logarithms, which take q steps to build.
_TABLE_ORDER = 2**16


class Field:
    """GF(p) for a prime p. Operations take ints, or arrays of `dtype`."""

    def __init__(self, p: int, e: int = 1) -> None:
        self.p, self.e, self.q = p, e, int(p**e)
        # The narrowest type in which a product of two elements cannot overflow.
        fits = [kind for kind in (np.int16, np.int32, np.int64) if self.q**2 <= np.iinfo(kind).max]
        self.dtype: np.dtype[Any] = np.dtype(fits[0] if fits else object)

    def array(self, rows: Any) -> NDArray[Any]:
        """Rows of elements as an array that the operations accept."""
        return np.array(rows, dtype=self.dtype)

    def sub(self, a: Any, b: Any) -> Any:
        """a − b."""
        return _remainder(a - b, self.p)

    def mul(self, a: Any, b: Any) -> Any:
        """a · b."""
        return _remainder(a * b, self.p)

    def sub_mul(self, a: Any, b: Any, c: Any) -> Any:
        """a − b · c."""
        return _remainder(a - b * c, self.p) if self.e == 1 else self.sub(a, self.mul(b, c))

    def inverse(self, a: int) -> int:
        """1 / a."""
        return pow(int(a), -1, self.p)

    def add(self, a: Any, b: Any) -> Any:
        """a + b."""
        return a ^ b if self.p == 2 else self.sub(a, self.sub(0, b))

    def dot(self, rows: NDArray[Any], x: NDArray[Any]) -> NDArray[Any]:
        """x · v for each row v."""
        total = np.zeros(len(rows), dtype=self.dtype)
        for column in x.nonzero()[0]:
            total = self.add(total, self.mul(rows[:, column].astype(self.dtype), x[column]))
        return total


def _remainder(a: Any, p: int) -> Any:
    # NumPy vectorises division by a scalar, and not the remainder.
    return a - a // p * p


class Extension(Field):
    """GF(p^e) for e > 1. FLINT has its elements, but no arrays or matrices of them."""

    def __init__(self, p: int, e: int) -> None:
        import flint

        super().__init__(p, e)
        self._flint: Any = flint.fq_default_ctx(p, e)
        self._places = [p**i for i in range(e)]

    def _to_flint(self, a: int) -> Any:
        return self._flint([int(a) // place % self.p for place in self._places])

    def _from_flint(self, element: Any) -> int:
        return sum(int(c) * at for c, at in zip(element.to_list(), self._places, strict=True))

    @cached_property
    def _logarithms(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The logarithm of each element, and the power for each sum of two logarithms."""
        # A Conway polynomial is primitive, so the powers of its root are all the units.
        powers, element = [], self._flint.one()
        for _ in range(self.q - 1):
            powers.append(self._from_flint(element))
            element *= self._flint.gen()
        # Zero's logarithm is so large that every sum with it lands in the table's tail of zeros.
        log = np.full(self.q, 2 * self.q, dtype=np.int32)
        log[powers] = np.arange(self.q - 1)
        return log, self.array(2 * powers + [0] * (2 * self.q + 3))

    def sub(self, a: Any, b: Any) -> Any:
        if self.p == 2:
            return a ^ b
        return sum(_remainder(a // at - b // at, self.p) * at for at in self._places)

    def mul(self, a: Any, b: Any) -> Any:
        if self.q <= _TABLE_ORDER:
            log, power = self._logarithms
            product = power.take(log.take(a) + log.take(b))
        else:
            to_flint = np.frompyfunc(self._to_flint, 1, 1)
            product = self.array(np.frompyfunc(self._from_flint, 1, 1)(to_flint(a) * to_flint(b)))
        return product if np.ndim(product) else int(product)

    def inverse(self, a: int) -> int:
        return self._from_flint(self._to_flint(a).inverse())


@cache
def field(q: int) -> Field:
    """GF(q). Raises `InputError` unless q is a prime power."""
    if whole("q", q, 2).bit_length() > MAX_ORDER_BITS:
        raise TooLarge(f"q may have at most {MAX_ORDER_BITS} bits")
    if q == 2:
        return Field(2)
    import flint

    order: Any = flint.fmpz(q)
    for e in range(1, q.bit_length()):
        p = order.root(e)
        if p**e == order and p.is_prime():
            return Field(q) if e == 1 else Extension(int(p), e)
    raise InputError(
        f"there is no field with {q} elements: q must be a prime power, such as 5 or 9"
    )

"""Which Python values belong to which sort.

A solver takes the sort of each symbol on trust. If a meaning gave 0.5 for an `Int`, an axiom could
pass its test and yet be true of no integers.
"""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from clusterproof.proofs.kernel.terms import Bool, Int, Real, Sort

#: A float with more significant digits than this is taken to have been rounded.
EXACT_DIGITS = 12
_FLOATS = float | np.floating | Decimal


class WrongSort(ValueError):
    """A value is not of its sort. The message completes the sentence "The value …"."""


@dataclass(frozen=True)
class SampleOf:
    """Some `values` of a sort that is too large to list, and a test for all of its members."""

    values: Iterable[Any]
    contains: Callable[[Any], bool]


def listed(sort: Sort, value: Any) -> Any:
    """A value that a domain lists. For a real, a float means the decimal that it prints as."""
    if _is_nan(value):
        raise WrongSort("is not a value of any sort")
    if sort is Real and isinstance(value, _FLOATS):
        return _decimal(value)
    return member(sort, value, None) if sort in (Bool, Int, Real) else value


def member(sort: Sort, value: Any, domain: Sequence[Any] | SampleOf | None) -> Any:
    """A value that a meaning gave, in the one form that its sort has for it."""
    if sort is Bool:
        if not isinstance(value, bool | np.bool_):
            raise WrongSort("is not a Bool; return True or False")
        return bool(value)
    if sort is Int:
        return _integer(value)
    if sort is Real:
        return _rational(value)
    if isinstance(domain, Sequence):
        return _among(domain, value, sort)
    # A sort that no formula ranges over needs no domain: it is whatever the meanings give.
    if not (domain.contains(value) if domain else value is not None) or _is_nan(value):
        raise WrongSort(f"is not a member of {sort.__name__}")
    return value


def _integer(value: Any) -> int:
    is_whole = isinstance(value, numbers.Rational) and value.denominator == 1
    if isinstance(value, bool) or not (is_whole or _has_index(value)):
        raise WrongSort("is not an Int; return an int, and divide with //")
    return int(value)


def _rational(value: Any) -> Fraction:
    if isinstance(value, _FLOATS):
        if _decimal(value) != Fraction(f"{float(value):.{EXACT_DIGITS}g}"):
            raise WrongSort("has been rounded, and a Real is exact; return an int or a Fraction")
        return _decimal(value)
    if isinstance(value, bool) or not (isinstance(value, numbers.Rational) or _has_index(value)):
        raise WrongSort("is not a Real; return an int or a Fraction")
    return Fraction(int(value.numerator), int(value.denominator))


def _has_index(value: Any) -> bool:
    return hasattr(value, "__index__") and not isinstance(value, np.ndarray | np.bool_)


def _decimal(value: Any) -> Fraction:
    try:
        return Fraction(str(value))
    except ValueError:
        raise WrongSort("is not a Real, which is finite") from None


def _is_nan(value: Any) -> bool:
    return isinstance(value, _FLOATS) and bool(value != value)


def _among(domain: Sequence[Any], value: Any, sort: Sort) -> Any:
    with suppress(ValueError, StopIteration):
        if isinstance(value, np.ndarray):
            return next(each for each in domain if same(each, value))
        return domain[domain.index(value)]
    raise WrongSort(
        f"is not among the values listed for {sort.__name__}; add it or, if there are too many "
        "to list, give SampleOf(values, contains=test)"
    )


def same(left: Any, right: Any) -> bool:
    """Whether two values of one sort are equal. NumPy's `==` would compare entry by entry."""
    if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
        return np.array_equal(left, right)
    return left is right or bool(left == right)


def shown(value: Any) -> str:
    """A value, briefly, for a message."""
    try:
        return str(value) if isinstance(value, Fraction) else reprlib.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a very long number"

"""Reading a number exactly, as an int or a `Fraction`."""

from __future__ import annotations

import numbers
import re
import reprlib
from decimal import Decimal
from fractions import Fraction

import numpy as np

from clusterproof.spec.errors import InputError, TooLarge

MAX_DIGITS = 4000
TOO_BIG = 10**MAX_DIGITS
_EXPONENT = re.compile(r"[eE][-+]?([\d_]+)\s*$")


def exact(value: object) -> int | Fraction:
    """Read a number exactly. A float means the decimal that it prints as, so 0.1 is 1/10."""
    if type(value) is Fraction:
        number = value
    elif isinstance(value, numbers.Integral | np.bool_):
        number = Fraction(int(value))
    elif isinstance(value, numbers.Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, str | float | Decimal | np.floating):
        number = _parse(str(value))
    else:
        raise InputError(f"{reprlib.repr(value)} is not a number; use an int, Fraction or float")
    numerator, denominator = number.as_integer_ratio()
    if abs(numerator) >= TOO_BIG or denominator >= TOO_BIG:
        raise TooLarge(f"a number has more than {MAX_DIGITS} digits, the limit")
    return numerator if denominator == 1 else number


def _parse(text: str) -> Fraction:
    exponent = _EXPONENT.search(text[-MAX_DIGITS:])
    if max(map(len, text.lstrip("+-").split("/"))) > MAX_DIGITS or (
        exponent and int(exponent[1].replace("_", "") or 0) > MAX_DIGITS
    ):
        raise TooLarge(f"{reprlib.repr(text)} has more than {MAX_DIGITS} digits, the limit")
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(
            f"{reprlib.repr(text)} is not a finite number; write one such as 3, 0.1, 1/3 or 1e-3"
        ) from None

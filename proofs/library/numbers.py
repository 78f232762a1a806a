"""The arithmetic that a solver does not have built in."""

from __future__ import annotations

import math
from fractions import Fraction

from clusterproof.proofs.axioms import powers
from clusterproof.proofs.axioms.powers import bit_length, power
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Argument, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Int, Real, between, implies
from clusterproof.proofs.library.operations import MEANINGS, Library, Needs

NUMBERS = Library("numbers", lambda: [Structure({Int: range(-9, 10)}, powers.MEANINGS | MEANINGS)])
POSITIVE_DIVISOR = Needs("the divisor is positive", lambda a, b: b > 0)


@NUMBERS.operation(int.__floordiv__, POSITIVE_DIVISOR)
def quotient(result: Int, a: Int, b: Int) -> Bool:
    """`a // b` rounds down."""
    return between(b * result, a, b * result + b)


@NUMBERS.formula(int.__mod__, POSITIVE_DIVISOR)
def remainder(a: Int, b: Int) -> Int:
    """`a % b` is what `a // b` leaves."""
    left: Int = a - b * quotient(a, b)
    return left


@NUMBERS.formula(int.__pow__, Needs("the exponent is not negative", lambda b, n: n >= 0))
def raised(b: Int, n: Int) -> Int:
    """`b ** n` is the power."""
    return power(b, n)


@NUMBERS.formula(int.bit_length, Needs("the number is not negative", lambda n: n >= 0))
def digits(n: Int) -> Int:
    """`bit_length` counts binary digits."""
    return bit_length(n)


@NUMBERS.operation(Fraction, Needs("the denominator is not 0", lambda a, b: b != 0))
def ratio(result: Real, a: Real, b: Real) -> Bool:
    """`Fraction(a, b)` divides exactly."""
    return b * result == a


@NUMBERS.formula(Fraction)
def as_fraction(a: Real) -> Real:
    """`Fraction(a)` is a."""
    return a


@NUMBERS.operation(math.floor)
def floor(result: Int, x: Real) -> Bool:
    """`math.floor` rounds down."""
    return between(result, x, result + 1)


@NUMBERS.operation(math.ceil)
def ceiling(result: Int, x: Real) -> Bool:
    """`math.ceil` rounds up."""
    return (result - 1 < x) & (x <= result)


@lemma
def has_digits(n: Int) -> Argument:
    """0 has no binary digits, and any larger number has some."""
    return Argument(
        given=[natural := n >= 0],
        show=(bit_length(n) >= 0) & ((bit_length(n) == 0) == (n == 0)),
        by=[powers.bit_length_means(n), powers.bit_lengths_grow(n // 2, n // 2)],
        fails=[without(natural)],
    )


@lemma
def fewer_digits(a: Int, b: Int) -> Argument:
    """A smaller number has no more binary digits, and one of at most half the size has fewer."""
    fewer = bit_length(a) < bit_length(b)
    return Argument(
        given=[a >= 0, a <= b],
        show=(bit_length(a) <= bit_length(b)) & implies((2 * a <= b) & (b > 0), fewer),
        by=[
            powers.bit_lengths_grow(a, b),
            powers.bit_lengths_grow(a, b // 2),
            powers.bit_length_means(b),
        ],
        fails=[claiming(fewer)],
    )


@lemma
def positive_power(b: Int, n: Int) -> Argument:
    """If b ≥ 1, then b^n ≥ 1."""
    return Argument(
        given=[positive := b >= 1],
        show=power(b, n) >= 1,
        by=[powers.powers_grow(b, n, n)],
        fails=[without(positive)],
    )


@lemma
def larger_power(b: Int, i: Int, c: Int, j: Int) -> Argument:
    """If b = c ≥ 1 and i ≤ j, then 1 ≤ b^i ≤ c^j."""
    return Argument(
        given=[b == c, positive := b >= 1, i <= j],
        show=(power(b, i) >= 1) & (power(b, i) <= power(c, j)),
        by=[powers.powers_grow(b, i, j)],
        fails=[without(positive)],
    )

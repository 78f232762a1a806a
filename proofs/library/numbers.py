"""The arithmetic that a solver does not have built in."""

from __future__ import annotations

import math
from fractions import Fraction

from clusterproof.proofs.axioms import powers
from clusterproof.proofs.axioms.powers import bit_length, power
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Argument, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Int, Real, between, choose, implies
from clusterproof.proofs.library.operations import MEANINGS, Library, Needs

NUMBERS = Library("numbers", lambda: [Structure({Int: range(-9, 10)}, powers.MEANINGS | MEANINGS)])
POSITIVE_DIVISOR = Needs("the divisor is positive", lambda a, b: b > 0)


@NUMBERS.operation(int.__floordiv__, POSITIVE_DIVISOR)
def quotient(result: Int, a: Int, b: Int) -> Bool:
    """`a // b` has the sign of a and is no larger. It is 0 if 0 ≤ a < b, and a if b = 1."""
    is_within = between(choose(a < 0, a, 0), result, choose(a >= 0, a + 1, 0))
    return is_within & ((result == 0) == between(0, a, b)) & implies(b == 1, result == a)


@NUMBERS.operation(int.__mod__, POSITIVE_DIVISOR)
def remainder(result: Int, a: Int, b: Int) -> Bool:
    """`a % b` is from 0 to b − 1. It is a if that is too, and is at most a − b if a ≥ b."""
    is_less = implies(a >= b, result <= a - b) & implies(between(b, a, 2 * b), result == a - b)
    return between(0, result, b) & implies(between(0, a, b), result == a) & is_less


@NUMBERS.axiom
def division(a: Int, b: Int) -> Bool:
    """a = b·(a // b) + a % b. A solver is slow on products, so the contracts do without this."""
    is_exact: Bool = a == b * quotient(a, b) + remainder(a, b)
    return implies(b > 0, is_exact)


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

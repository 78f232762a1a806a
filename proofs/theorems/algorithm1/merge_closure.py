"""The merge-closure step of Algorithm 1, with every coordinate of every vector a symbol.

Say that x·w = 0 for each w in the span so far, and that a and b are merged. Two points u and v are
joined when u − v = w + c(a − b) for some such w and a scalar c. The step shows that x·u = x·v.
Shorter vectors are the case where the last coordinates are zero.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from clusterproof.proofs.kernel.lemmas import Argument, Lemma, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Int, between, constant, constants, parity, total
from clusterproof.proofs.ledger.entry import PAPER, Entry
from clusterproof.proofs.ledger.theorem_entries import bounded


def over_bits(n: int) -> Lemma:
    """The step in GF(2)^n, where addition is exclusive or."""
    x, w, a, b, v = (constants(name, Bool, n) for name in "xwabv")
    short = [~bit for bit in x[2:]]

    def dot(vector: Sequence[Bool]) -> Bool:
        return parity(s & t for s, t in zip(x, vector, strict=True))

    def plus(left: Sequence[Bool], right: Sequence[Bool]) -> list[Bool]:
        return [s ^ t for s, t in zip(left, right, strict=True)]

    @lemma(over=[*a, *b])
    def additive() -> Argument:
        """x·(a + b) = x·a + x·b."""
        return Argument(
            show=dot(plus(a, b)) == (dot(a) != dot(b)),
            fails=[claiming(dot(plus(a, b)) == (dot(a) | dot(b)))],
            example=short,
        )

    @lemma(over=a)
    def homogeneous(c: Bool) -> Argument:
        """x·(ca) = c(x·a)."""
        scaled = dot([c & bit for bit in a])
        return Argument(
            show=scaled == (c & dot(a)), fails=[claiming(scaled == dot(a))], example=short
        )

    @lemma
    def closure(c: Bool) -> Argument:
        """If x·w = 0, x·a = x·b and u = v + w + c(a − b), then x·u = x·v."""
        difference = plus(a, b)
        multiple = [c & bit for bit in difference]
        shift = plus(w, multiple)
        return Argument(
            given=[in_the_span := ~dot(w), merged := dot(a) == dot(b)],
            show=dot(plus(v, shift)) == dot(v),
            by=[
                additive(*a, *b),
                homogeneous(c, *difference),
                additive(*w, *multiple),
                additive(*v, *shift),
            ],
            fails=[without(merged), without(in_the_span)],
            example=short,
        )

    return closure


def modulo(prime: int | None, n: int) -> Lemma:
    """The step in GF(p)^n, on integers that stand for their remainders. None leaves p a symbol."""
    x, w, a, b, v, z = (constants(name, Int, n) for name in "xwabvz")
    c, i, j = (constant(name, Int) for name in "cij")
    p = constant("p", Int) if prime is None else prime
    # z is what is carried, so u is any vector that is congruent to v + w + c(a − b).
    u = [v[t] + w[t] + c * (a[t] - b[t]) + p * z[t] for t in range(n)]
    short = [x[0] == 1, *(entry == 0 for entry in x[1:]), c == 1]
    short += [p == 7] if isinstance(p, Int) else []

    def dot(vector: Sequence[Int]) -> Int:
        return total(s * t for s, t in zip(x, vector, strict=True))

    @lemma
    def linear() -> Argument:
        """x·u − x·v = x·w + c(x·a − x·b) + p(x·z), as integers."""
        return Argument(
            show=dot(u) - dot(v) == dot(w) + c * (dot(a) - dot(b)) + p * dot(z),
            fails=[claiming(dot(u) - dot(v) == dot(w) + c * (dot(a) - dot(b)))],
            example=short,
        )

    def is_multiple(number: Int, quotient: Int) -> Bool:
        return number == p * quotient if isinstance(p, Int) else number % p == 0

    scalars = [] if isinstance(p, Int) else [between(0, c, p)]

    @lemma
    def multiples(gap: Int, old: Int, new: Int, carry: Int) -> Argument:
        """Multiples of p are closed under sums and under scaling."""
        combined = gap == old + c * new + p * carry
        return Argument(
            given=[*scalars, combined, is_multiple(old, i), second := is_multiple(new, j)],
            show=is_multiple(gap, i + c * j + carry),
            fails=[without(second)],
        )

    @lemma
    def closure() -> Argument:
        """If x·w ≡ 0, x·a ≡ x·b and u ≡ v + w + c(a − b) modulo p, then x·u ≡ x·v."""
        in_the_span, merged = is_multiple(dot(w), i), is_multiple(dot(a) - dot(b), j)
        return Argument(
            given=[*scalars, in_the_span, merged],
            show=is_multiple(dot(u) - dot(v), i + c * j + dot(z)),
            by=[linear(), multiples(dot(u) - dot(v), dot(w), dot(a) - dot(b), dot(z))],
            fails=[without(merged), without(in_the_span)],
            example=short,
        )

    return closure


def _closure(prime: int | None, n: int, seconds: float, deep: bool = False) -> Entry:
    field = f"GF({prime})" if prime else "GF(p), for every prime p"
    return bounded(
        f"algorithm1.closure.{f'gf{prime}' if prime else 'any_prime'}.n{n}",
        f"Over {field}: if x·w = 0, x·a = x·b and u − v = w + c(a − b), then x·u = x·v.",
        partial(over_bits, n) if prime == 2 else partial(modulo, prime, n),
        source=PAPER,
        summary=f"all points and secrets, n = {n} (and less, padded with zeros)",
        scope={"p": prime or "any", "n": n},
        seconds=seconds,
        deep=deep,
    )


ENTRIES = [
    _closure(2, 256, 1),
    _closure(3, 64, 0.5),
    _closure(5, 64, 0.5),
    _closure(None, 64, 0.5),
    _closure(2, 512, 5, deep=True),
    _closure(None, 1024, 10, deep=True),
]

"""Powers, sums of powers, and binary logarithms."""

from __future__ import annotations

from typing import Any

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Argument, Theory, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Function, Int, choose, implies

power = Function("power", [Int, Int], Int)
geometric = Function("geometric", [Int, Int], Int)
bit_length = Function("bit_length", [Int], Int)

MEANINGS: dict[Any, Any] = {
    power: lambda b, n: b ** max(n, 0),
    geometric: lambda b, n: sum(b**i for i in range(n)),
    bit_length: int.bit_length,
}
POWERS = Theory("powers", lambda: [Structure({Int: range(-3, 20)}, MEANINGS)])


@POWERS.axiom
def power_means(b: Int, n: Int) -> Bool:
    """Definition: power(b, n) is b^n, and is 1 when n is negative."""
    return power(b, n) == choose(n > 0, b * power(b, n - 1), 1)


@POWERS.axiom
def geometric_means(b: Int, n: Int) -> Bool:
    """Definition, by Horner's rule: geometric(b, n) is 1 + b + … + b^(n−1)."""
    return geometric(b, n) == choose(n > 0, 1 + b * geometric(b, n - 1), 0)


@POWERS.axiom
def bit_length_means(n: Int) -> Bool:
    """Definition: for n ≥ 0, bit_length(n) counts the binary digits of n, and 0 has none."""
    return implies(n >= 0, bit_length(n) == choose(n > 0, 1 + bit_length(n // 2), 0))


def halvings(n: Int) -> Int:
    """⌈log₂ n⌉, for n ≥ 1."""
    return bit_length(n - 1)


@lemma(induction="n")
def bit_lengths_grow(m: Int, n: Int) -> Argument:
    """If 0 ≤ m ≤ n, then 0 ≤ bit_length(m) ≤ bit_length(n)."""
    return Argument(
        given=[m >= 0, ordered := m <= n],
        show=(bit_length(m) >= 0) & (bit_length(m) <= bit_length(n)),
        by=[bit_lengths_grow(m // 2, n // 2), bit_length_means(m), bit_length_means(n)],
        fails=[without(ordered)],
        base_fails=[claiming(bit_length(m) > 0)],
    )


@lemma(induction="n")
def powers_grow(b: Int, m: Int, n: Int) -> Argument:
    """If b ≥ 1 and m ≤ n, then 1 ≤ b^m ≤ b^n."""
    return Argument(
        given=[positive := b >= 1, m <= n],
        show=(power(b, m) >= 1) & (power(b, m) <= power(b, n)),
        by=[
            powers_grow(b, m, n - 1),
            powers_grow(b, n - 1, n - 1),
            power_means(b, n),
            power_means(b, m),
        ],
        fails=[without(positive)],
        base_fails=[claiming(power(b, m) > 1)],
    )

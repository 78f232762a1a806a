"""Powers, and sums of powers."""

from __future__ import annotations

from typing import Any

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Argument, Theory, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Function, Int, choose

power = Function("power", [Int, Int], Int)
geometric = Function("geometric", [Int, Int], Int)

MEANINGS: dict[Any, Any] = {
    power: lambda b, n: b ** max(n, 0),
    geometric: lambda b, n: sum(b**i for i in range(n)),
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

"""Your own lemmas. Run `clusterproof verify docs/examples/lemmas.py --explain`.

A learner that splits a block of m points at the median isolates a point within ⌈log₂ m⌉ splits.
"""

import clusterproof as cp
from clusterproof.logic import Function, Int, Structure, Theory, choose, claiming, implies, without

power_of_two = Function("power_of_two", [Int], Int)
larger_half = Function("larger_half", [Int, Int], Int)  # the most points left of m, after t splits


def real_blocks():
    def split(m, t):
        block = range(m)
        for _ in range(t):
            block = block[len(block) // 2 :]
        return len(block)

    meanings = {power_of_two: lambda n: 2**n, larger_half: split}
    return [Structure({Int: range(30)}, meanings)]


MEDIANS = Theory("medians", real_blocks)


# An axiom is trusted for every integer. These two are false of negative ones, so each has a guard.
@MEDIANS.axiom
def doubling(n: Int):
    """2⁰ = 1, and each later power of two is twice the one before."""
    return implies(n >= 0, power_of_two(n) == choose(n > 0, 2 * power_of_two(n - 1), 1))


@MEDIANS.axiom
def splitting(m: Int, t: Int):
    """The first split leaves at most ⌈m / 2⌉ points for the others."""
    return implies(
        (m >= 0) & (t >= 0),
        larger_half(m, t) == choose(t > 0, larger_half((m + 1) // 2, t - 1), m),
    )


@cp.lemma
def half_fits(m: Int, room: Int):
    """If m ≤ 2·room, then ⌈m / 2⌉ ≤ room."""
    fits = m <= 2 * room
    return cp.Argument(
        given=[fits],
        show=(m + 1) // 2 <= room,
        fails=[without(fits, instead=m <= 2 * room + 1)],
    )


@cp.lemma(induction="t")
def isolates(m: Int, t: Int):
    """If t ≥ 0 and 0 ≤ m ≤ 2^t, then t splits leave at most one point."""
    return cp.Argument(
        given=[t >= 0, m >= 0, m <= power_of_two(t)],
        show=larger_half(m, t) <= 1,
        by=[
            doubling(t),
            splitting(m, t),
            half_fits(m, power_of_two(t - 1)),
            isolates((m + 1) // 2, t - 1),
        ],
        fails=[without(splitting)],
        base_fails=[claiming(larger_half(m, t) < 1)],
    )

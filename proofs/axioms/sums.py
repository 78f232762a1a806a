"""Sums of one whole number for each item."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

from clusterproof.proofs.axioms import sets
from clusterproof.proofs.axioms.sets import Item, Labelling, Set, label, member, size
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import Bool, Function, Int, choose, forall, implies

summed = Function("summed", [Labelling], Int)

MEANINGS: dict[Any, Any] = sets.MEANINGS | {summed: sum}


def small_sums() -> Iterator[Structure]:
    """Up to three items, each with a number from −1 to 2."""
    for m, each in zip(range(1, 4), sets.small_sets(), strict=False):
        numbers = list(product(range(-1, 3), repeat=m))
        yield Structure({**each.domains, Labelling: numbers}, MEANINGS)


SUMS = Theory("sums", small_sums)


@SUMS.axiom
def sum_is_natural(f: Labelling) -> Bool:
    """A sum of natural numbers is at least each of them, and is 0 if they all are."""
    natural = forall(Item, lambda x: label(f, x) >= 0)
    all_zero = forall(Item, lambda x: label(f, x) == 0)
    at_least_each = forall(Item, lambda x: summed(f) >= label(f, x))
    return implies(natural, at_least_each & ((summed(f) == 0) == all_zero))


@SUMS.axiom
def sums_compare(f: Labelling, g: Labelling) -> Bool:
    """If f ≤ g everywhere, then Σg − Σf is at least each g(x) − f(x)."""
    below = forall(Item, lambda x: label(f, x) <= label(g, x))
    gap = summed(g) - summed(f)
    return implies(below, forall(Item, lambda x: gap >= label(g, x) - label(f, x)))


@SUMS.axiom
def one_term_changes(f: Labelling, g: Labelling, a: Item) -> Bool:
    """If f and g differ only at a, then Σg − Σf = g(a) − f(a)."""
    elsewhere_equal = forall(Item, lambda x: (x == a) | (label(f, x) == label(g, x)))
    return implies(elsewhere_equal, summed(g) - summed(f) == label(g, a) - label(f, a))


@SUMS.axiom
def sum_at_most(f: Labelling, S: Set, c: Int) -> Bool:
    """If f ≤ c on S, and f ≤ 0 elsewhere, then Σf ≤ c·|S|."""
    bounded = forall(Item, lambda x: label(f, x) <= choose(member(x, S), c, 0))
    return implies(bounded, summed(f) <= c * size(S))


@SUMS.axiom
def sum_at_least(f: Labelling, S: Set, c: Int) -> Bool:
    """If f ≥ c on S, and f ≥ 0 elsewhere, then Σf ≥ c·|S|."""
    bounded = forall(Item, lambda x: label(f, x) >= choose(member(x, S), c, 0))
    return implies(bounded, summed(f) >= c * size(S))

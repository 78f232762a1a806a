"""Single items of a set or a sum."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from clusterproof.proofs.axioms import sums
from clusterproof.proofs.axioms.sets import Item, Labelling, Set, label, member, size
from clusterproof.proofs.axioms.sums import summed
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import Bool, Function, choose, forall, implies

zeroed = Function("zeroed", [Labelling, Item], Labelling)

MEANINGS: dict[Any, Any] = sums.MEANINGS | {zeroed: lambda f, a: (*f[:a], 0, *f[a + 1 :])}


def small_labellings() -> Iterator[Structure]:
    """The sets of up to three items, and a number from −1 to 2 for each item."""
    return (Structure(each.domains, MEANINGS) for each in sums.small_sums())


SINGLE_ITEMS = Theory("single_items", small_labellings)


@SINGLE_ITEMS.axiom
def one_member(S: Set) -> Bool:
    """If |S| ≤ 1, then S has no two different members."""
    equal = forall(Item, lambda x, y: implies(member(x, S) & member(y, S), x == y))
    return implies(size(S) <= 1, equal)


@SINGLE_ITEMS.axiom
def zeroed_means(f: Labelling, a: Item) -> Bool:
    """Definition: zeroed(f, a) is f with 0 at a. So its sum is less by f(a)."""
    rest = zeroed(f, a)
    pointwise = forall(Item, lambda x: label(rest, x) == choose(x != a, label(f, x), 0))
    return pointwise & (summed(rest) == summed(f) - label(f, a))

"""Finite sets and their sizes, and ways to label their members."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import Any

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Term,
    between,
    exists,
    forall,
    implies,
)


class Item(Term):
    """Whatever is being counted: points in one proof, and targets in another."""


class Set(Term):
    """A finite set of items."""


class Labelling(Term):
    """A whole number for each item. Items with equal labels make up the parts of a partition."""


member = Function("member", [Item, Set], Bool)
size = Function("size", [Set], Int)
minus = Function("minus", [Set, Set], Set)
label = Function("label", [Labelling, Item], Int)
labelled = Function("labelled", [Set, Labelling, Int], Set)
below = Function("below", [Set, Labelling, Int], Set)
fullest = Function("fullest", [Set, Labelling, Int], Int)


def is_the_set(S: Set, of: Callable[[Item], Bool]) -> Bool:
    """S = {x : of(x)}."""
    return forall(Item, lambda x: member(x, S) == of(x))


def subset(A: Set, B: Set) -> Bool:
    """A ⊆ B."""
    return forall(Item, lambda x: implies(member(x, A), member(x, B)))


def _fullest(S: frozenset[int], f: tuple[int, ...], k: int) -> int:
    labels = sorted(f[x] for x in S if 0 <= f[x] < k)
    return max(labels, key=labels.count, default=0)


#: The symbols' meanings, where a set is a frozenset of indices and a labelling is a tuple.
MEANINGS: dict[Any, Any] = {
    member: lambda x, S: x in S,
    size: len,
    minus: lambda A, B: A - B,
    label: lambda f, x: f[x],
    labelled: lambda S, f, j: frozenset(x for x in S if f[x] == j),
    below: lambda S, f, j: frozenset(x for x in S if f[x] < j),
    fullest: _fullest,
}


def small_sets() -> Iterator[Structure]:
    """All the subsets and three-valued labellings of up to four items."""
    for m in range(1, 5):
        sets = [frozenset(S) for n in range(m + 1) for S in combinations(range(m), n)]
        labellings = list(product(range(3), repeat=m))
        domains = {Item: range(m), Set: sets, Labelling: labellings, Int: range(-1, 5)}
        yield Structure(domains, MEANINGS)


SETS = Theory("sets", small_sets)


@SETS.axiom
def same_members(A: Set, B: Set) -> Bool:
    """Two sets are equal exactly when they have the same members."""
    return (A == B) == forall(Item, lambda x: member(x, A) == member(x, B))


@SETS.axiom
def not_negative(S: Set) -> Bool:
    """|S| ≥ 0."""
    return size(S) >= 0


@SETS.axiom
def size_is_natural(S: Set) -> Bool:
    """|S| ≥ 0, and |S| > 0 exactly when S has a member."""
    return (size(S) >= 0) & ((size(S) > 0) == exists(Item, lambda x: member(x, S)))


@SETS.axiom
def two_members(S: Set) -> Bool:
    """|S| > 1 exactly when S has two different members."""
    return (size(S) > 1) == exists(Item, lambda x, y: member(x, S) & member(y, S) & (x != y))


@SETS.axiom
def subset_size(A: Set, B: Set) -> Bool:
    """If A ⊆ B then |A| ≤ |B|, and |A| < |B| unless B ⊆ A too."""
    return implies(subset(A, B), (size(A) <= size(B)) & ((size(A) < size(B)) | subset(B, A)))


@SETS.axiom
def one_more(A: Set, B: Set) -> Bool:
    """If at most one member of A is not in B, then |A| ≤ |B| + 1."""

    def is_extra(x: Item) -> Bool:
        return member(x, A) & ~member(x, B)

    at_most_one = forall(Item, lambda x, y: ~(is_extra(x) & is_extra(y)) | (x == y))
    return implies(at_most_one, size(A) <= size(B) + 1)


@SETS.axiom
def union_size(A: Set, B: Set, C: Set) -> Bool:
    """If C ⊆ A ∪ B, then |C| ≤ |A| + |B|."""
    covered = forall(Item, lambda x: implies(member(x, C), member(x, A) | member(x, B)))
    return implies(covered, size(C) <= size(A) + size(B))


@SETS.axiom
def disjoint_size(A: Set, B: Set, C: Set) -> Bool:
    """If A and B are disjoint subsets of C, then |A| + |B| ≤ |C|."""
    disjoint = forall(Item, lambda x: ~(member(x, A) & member(x, B)))
    return implies(disjoint & subset(A, C) & subset(B, C), size(A) + size(B) <= size(C))


@SETS.axiom
def minus_means(A: Set, B: Set) -> Bool:
    """Definition: minus(A, B) holds the members of A that are not in B."""
    return is_the_set(minus(A, B), lambda x: member(x, A) & ~member(x, B))


@SETS.axiom
def labelled_means(S: Set, f: Labelling, j: Int) -> Bool:
    """Definition: labelled(S, f, j) holds the members of S whose label is j."""
    return is_the_set(labelled(S, f, j), lambda x: member(x, S) & (label(f, x) == j))


@SETS.axiom
def below_means(S: Set, f: Labelling, j: Int) -> Bool:
    """Definition: below(S, f, j) holds the members of S whose label is less than j."""
    return is_the_set(below(S, f, j), lambda x: member(x, S) & (label(f, x) < j))


@SETS.axiom
def fullest_means(S: Set, f: Labelling, k: Int, j: Int) -> Bool:
    """Definition: of the labels 0 … k − 1, fullest(S, f, k) is one that is commonest in S."""
    most = fullest(S, f, k)
    return implies(
        between(0, j, k),
        between(0, most, k) & (size(labelled(S, f, j)) <= size(labelled(S, f, most))),
    )

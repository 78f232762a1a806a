"""Facts of counting that the proofs in this folder share."""

from __future__ import annotations

from clusterproof.proofs.axioms import partitions, powers, sets
from clusterproof.proofs.axioms.game import k, k_clusters, target
from clusterproof.proofs.axioms.partitions import Point, heads, index, merged, refines, together
from clusterproof.proofs.axioms.powers import halvings, power
from clusterproof.proofs.axioms.sets import Labelling, fullest, labelled, member, size
from clusterproof.proofs.axioms.single_items import SINGLE_ITEMS
from clusterproof.proofs.kernel.lemmas import Argument, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Int, forall, implies
from clusterproof.proofs.ledger.theorem_entries import tested
from clusterproof.proofs.theorems.algorithm2.pigeonhole_instances import pigeonhole


@lemma
def scaled(c: Int, a: Int, b: Int) -> Argument:
    """If c ≥ 0 and a ≤ b, then ca ≤ cb."""
    return Argument(
        given=[natural := c >= 0, a <= b], show=c * a <= c * b, fails=[without(natural)]
    )


@lemma
def fewer_halvings(part: Int, whole: Int) -> Argument:
    """A part takes no more halvings than the whole, and half of it, rounded up, takes fewer."""
    no_more = (halvings(part) >= 0) & (halvings(part) <= halvings(whole))
    fewer = halvings(part) < halvings(whole)
    return Argument(
        given=[part >= 1, part <= whole],
        show=no_more & implies((whole > 1) & (2 * part <= whole + 1), fewer),
        by=[
            powers.bit_lengths_grow(part - 1, whole - 1),
            powers.bit_lengths_grow(part - 1, (whole - 1) // 2),
            powers.bit_length_means(whole - 1),
        ],
        fails=[claiming(implies(part < whole, fewer))],
    )


@lemma
def finer_has_the_heads(P: Labelling, Q: Labelling) -> Argument:
    """If P refines Q, then a point that is first in its cluster of Q is first in that of P."""
    return Argument(
        given=[finer := refines(P, Q)],
        show=sets.subset(heads(Q), heads(P)),
        by=[partitions.heads_means(P), partitions.heads_means(Q)],
        fails=[without(finer)],
    )


@lemma
def merge_loses_a_head(P: Labelling, p: Point, q: Point, Q: Labelling) -> Argument:
    """Of two merged clusters' first points, the later is first no more, and none becomes first."""
    return Argument(
        given=[apart := ~together(P, p, q), merged(P, p, q, Q)],
        show=sets.subset(heads(Q), heads(P)) & ~sets.subset(heads(P), heads(Q)),
        by=[
            *(partitions.heads_means(each) for each in (P, Q)),
            *(partitions.has_a_head(P, each) for each in (p, q)),
            partitions.points_are_numbered(),
        ],
        fails=[without(apart)],
    )


@lemma(induction="n")
def bases_grow(a: Int, b: Int, n: Int) -> Argument:
    """If 1 ≤ a ≤ b, then 1 ≤ a^n ≤ b^n."""
    return Argument(
        given=[a >= 1, ordered := a <= b],
        show=(power(a, n) >= 1) & (power(a, n) <= power(b, n)),
        by=[
            bases_grow(a, b, n - 1),
            powers.power_means(a, n),
            powers.power_means(b, n),
            scaled(a, power(a, n - 1), power(b, n - 1)),
            scaled(power(b, n - 1), a, b),
        ],
        fails=[without(ordered)],
        base_fails=[claiming(power(a, n) < power(b, n))],
    )


@lemma
def is_a_head(P: Labelling, x: Point) -> Argument:
    """The definition of `heads` at one point. Cited for every point, it can send Z3 in circles."""
    least = forall(Point, lambda y: implies(together(P, x, y), index(x) <= index(y)))
    return Argument(
        show=member(x, heads(P)) == least,
        by=[partitions.heads_means(P)],
        fails=[claiming(member(x, heads(P)))],
    )


@lemma
def heads_are_apart(P: Labelling) -> Argument:
    """A cluster has only one first point."""

    def at(x: Point, y: Point) -> Bool:
        return implies(member(x, heads(P)) & member(y, heads(P)) & together(P, x, y), x == y)

    return Argument(
        show=forall(Point, at),
        by=[partitions.heads_means(P), partitions.points_are_numbered()],
        fails=[without(partitions.points_are_numbered)],
    )


@lemma
def few_clusters() -> Argument:
    """The target has at most k clusters."""
    firsts = heads(target)
    with_one_label = labelled(firsts, target, fullest(firsts, target, k))
    return Argument(
        show=size(firsts) <= k,
        by=[
            k_clusters(...),
            pigeonhole(firsts, target, k, 1),
            sets.labelled_means(firsts, target, fullest(firsts, target, k)),
            sets.two_members(with_one_label),
            heads_are_apart(target),
        ],
        fails=[claiming(size(firsts) < k)],
    )


ENTRIES = [
    tested(SINGLE_ITEMS, "The axioms about one item of a set or a sum hold for up to three items.")
]

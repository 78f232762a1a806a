"""The pigeonhole step of Algorithm 2: its counting, and its geometry in coordinates.

The geometry for flats of every dimension is in `pigeonhole_proof`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from clusterproof.proofs.axioms import sets
from clusterproof.proofs.axioms.sets import (
    Item,
    Labelling,
    Set,
    below,
    fullest,
    label,
    labelled,
    member,
    size,
)
from clusterproof.proofs.kernel.lemmas import Argument, Lemma, claiming, lemma, without
from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Real,
    all_of,
    any_of,
    between,
    choose,
    constants,
    forall,
    implies,
    total,
)
from clusterproof.proofs.ledger.entry import PAPER, Entry
from clusterproof.proofs.ledger.theorem_entries import bounded, theorem


@lemma(induction="j")
def first_labels(S: Set, f: Labelling, k: Int, j: Int) -> Argument:
    """The first j ≤ k labels go to at most j times as many members as the commonest does."""
    most = size(labelled(S, f, fullest(S, f, k)))
    natural = forall(Item, lambda x: implies(member(x, S), label(f, x) >= 0))
    return Argument(
        given=[natural, between(0, j, k + 1)],
        show=size(below(S, f, j)) <= j * most,
        by=[
            first_labels(S, f, k, j - 1),
            sets.below_means(S, f, j),
            sets.below_means(S, f, j - 1),
            sets.labelled_means(S, f, j - 1),
            sets.union_size(below(S, f, j - 1), labelled(S, f, j - 1), below(S, f, j)),
            sets.fullest_means(S, f, k, j - 1),
            sets.size_is_natural(below(S, f, j)),
        ],
        fails=[claiming(size(below(S, f, j)) < j * most)],
        base_fails=[without(natural)],
    )


@lemma
def pigeonhole(S: Set, f: Labelling, k: Int, c: Int) -> Argument:
    """If more than k·c things go into k boxes, some box gets more than c of them."""
    box, crowded = fullest(S, f, k), size(S) > k * c
    boxed = forall(Item, lambda x: implies(member(x, S), between(0, label(f, x), k)))
    return Argument(
        given=[k >= 1, boxed, crowded],
        show=between(0, box, k) & (size(labelled(S, f, box)) > c),
        by=[
            first_labels(S, f, k, k),
            sets.below_means(S, f, k),
            sets.subset_size(S, below(S, f, k)),
            sets.fullest_means(S, f, k, 0),
        ],
        fails=[without(crowded, instead=size(S) >= k * c), without(boxed)],
    )


def _equation(h: Sequence[Real], point: Sequence[Real]) -> Real:
    """The left side of the hyperplane's equation. The last entry of h is its constant term."""
    return total([*(a * x for a, x in zip(h[:-1], point, strict=True)), h[-1]])


def _count(formulas: Sequence[Bool]) -> Int:
    return total(choose(formula, 1, 0) for formula in formulas)


def _all_or_one(formulas: Sequence[Bool]) -> Bool:
    return all_of(formulas) | (_count(formulas) <= 1)


@lemma
def two_roots(height: Real, slope: Real, s: Real, t: Real) -> Argument:
    """An affine function of one variable that vanishes at two places is constant."""
    return Argument(
        given=[apart := s != t, height + s * slope == 0, height + t * slope == 0],
        show=slope == 0,
        fails=[without(apart)],
    )


def collinear(k: int, d: int) -> Lemma:
    """The geometry for the line p + t·v in R^d, with every coordinate and coefficient a symbol."""
    p, v, h = constants("p", Real, d), constants("v", Real, d), constants("h", Real, d + 1)
    times, values = constants("t", Real, k + 1), constants("y", Real, k + 1)
    points = [[a + t * b for a, b in zip(p, v, strict=True)] for t in times]
    distinct = all_of(s != t for s, t in combinations(times, 2))
    rise = total(a * b for a, b in zip(h[:-1], v, strict=True))
    # Examples are sought on the first axis, at the whole numbers.
    axis = [v[0] == 1, *(x == 0 for x in (*p, *v[1:])), *(t == i for i, t in enumerate(times))]

    @lemma(over=h)
    def along_the_line(t: Real) -> Argument:
        """On the line, a hyperplane's equation is an affine function of t."""
        value = _equation(h, [a + t * b for a, b in zip(p, v, strict=True)])
        return Argument(
            show=value == _equation(h, p) + t * rise,
            fails=[claiming(value == t * rise)],
            example=axis,
        )

    @lemma(over=values)
    def one_root(height: Real, slope: Real) -> Argument:
        """An affine function vanishes at all of some distinct places, or at one at most."""
        affine = all_of(y == height + t * slope for y, t in zip(values, times, strict=True))
        return Argument(
            given=[distinct, affine],
            show=_all_or_one([y == 0 for y in values]),
            by=[two_roots(height, slope, s, t) for s, t in combinations(times, 2)],
            fails=[claiming(_count([y == 0 for y in values]) <= 1)],
            example=axis,
        )

    @lemma(over=h)
    def one_hyperplane() -> Argument:
        """A hyperplane holds all of the points, or one at most."""
        sides = [_equation(h, point) for point in points]
        return Argument(
            given=[distinct],
            show=_all_or_one([side == 0 for side in sides]),
            by=[one_root(_equation(h, p), rise, *sides), *(along_the_line(t, *h) for t in times)],
            fails=[claiming(all_of(side != 0 for side in sides))],
            example=axis,
        )

    @lemma
    def one_cluster() -> Argument:
        """The points all get one label."""
        planes = [constants(f"h{j}_", Real, d + 1) for j in range(k)]
        labels = constants("label", Int, k + 1)
        on = [[_equation(plane, point) == 0 for plane in planes] for point in points]
        rows = list(zip(labels, on, strict=True))
        on_its_own = all_of(any_of((own == j) & row[j] for j in range(k)) for own, row in rows)
        on_no_other = all_of(_count(row) == 1 for row in on)
        return Argument(
            given=[distinct, on_its_own, on_no_other],
            show=all_of(own == labels[0] for own in labels[1:]),
            by=[one_hyperplane(*plane) for plane in planes],
            fails=[without(on_no_other)],
            example=[*axis, *(a == 0 for plane in planes for a in plane[1:-1])],
        )

    return one_cluster


def _geometry(k: int, d: int, seconds: float, deep: bool = False) -> Entry:
    return bounded(
        f"algorithm2.pigeonhole.geometry.k{k}_d{d}",
        "k + 1 distinct collinear points, each on exactly one of k hyperplanes, share one.",
        partial(collinear, k, d),
        source=PAPER,
        summary=f"all real points and hyperplanes, k = {k}, d = {d}",
        scope={"k": k, "d": d},
        seconds=seconds,
        deep=deep,
    )


ENTRIES = [
    theorem("algorithm2.pigeonhole.counting", pigeonhole, PAPER),
    _geometry(8, 16, 0.6),
    _geometry(32, 64, 35, deep=True),
]

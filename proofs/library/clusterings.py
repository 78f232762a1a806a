"""The operations of `Partition`, and the sizes of partitions and of sets of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from clusterproof.proofs.axioms import partitions, sets
from clusterproof.proofs.axioms.flats import Flat
from clusterproof.proofs.axioms.partitions import Point, heads, refines, together
from clusterproof.proofs.axioms.sets import Labelling, Set, is_the_set, label, member, size
from clusterproof.proofs.kernel.lemmas import Argument, Axiom, Fact, lemma, without
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Real,
    Term,
    between,
    choose,
    exists,
    forall,
    implies,
)
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.examples import examples
from clusterproof.proofs.library.operations import CONTRACTS, Library, Needs
from clusterproof.proofs.library.symbols import Clustering, cluster_count, labels, m
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.partition import Partition

CLUSTERINGS = Library(
    "clusterings",
    examples((Intervals(), [[0]], 1), (Parity(), [[0, 1], [1, 1], [0, 1], [0, 0]], 2)),
)
_ALL_POINTS = Needs("it is given problem.m", lambda n: n == m)


def _has(P: Clustering, shares: Callable[[Point, Point], Bool]) -> Bool:
    """Two points share a cluster of P exactly when `shares` says so."""
    return forall(Point, lambda x, y: together(labels(P), x, y) == shares(x, y))


def _count(P: Clustering) -> Int:
    return cluster_count(labels(P))


def _is_pure(P: Clustering, S: Set) -> Bool:
    return forall(
        Point, lambda x, y: implies(member(x, S) & member(y, S), together(labels(P), x, y))
    )


def _is_whole_clusters(P: Clustering, S: Set) -> Bool:
    return forall(Point, lambda x, y: ~(member(x, S) & together(labels(P), x, y)) | member(y, S))


def _is_cluster(P: Clustering, S: Set) -> Bool:
    return exists(Point, lambda a: is_the_set(S, lambda x: together(labels(P), x, a)))


@CLUSTERINGS.operation(Partition.singletons, _ALL_POINTS)
def singletons(result: Clustering, n: Int) -> Bool:
    """`singletons` has m clusters, of one point each."""
    return _has(result, lambda x, y: x == y) & (_count(result) == m)


@CLUSTERINGS.operation(Partition.whole, _ALL_POINTS)
def whole(result: Clustering, n: Int) -> Bool:
    """`whole` has one cluster."""
    return forall(Point, lambda x, y: together(labels(result), x, y)) & (_count(result) == 1)


def _from_labels(at: Function[Any]) -> None:
    def from_labels(result: Clustering, values: Term) -> Bool:
        """`from_labels` joins the points whose values are equal."""
        return _has(result, lambda x, y: at(values, x) == at(values, y))

    from_labels.__name__ += f"_of_{at.result.__name__.lower()}s"
    from_labels.__annotations__["values"] = at.domain[0]
    CLUSTERINGS.operation(Partition.from_labels)(from_labels)


# A set may be one that cannot be hashed, so it is no label.
for _sort in (Int, Real, Bool, s.Row, s.Vector, Flat):
    _from_labels(s.ITEM_AT[_sort])


@CLUSTERINGS.formula(Partition.m)
def number_of_points(P: Clustering) -> Int:
    """A partition is of all m points."""
    return m


@CLUSTERINGS.formula(Partition.__len__)
def length(P: Clustering) -> Int:
    """`len` counts the clusters' first points."""
    return _count(P)


@CLUSTERINGS.formula(Partition.firsts)
def firsts(P: Clustering) -> Set:
    """`firsts` holds the point of least index in each cluster."""
    return heads(labels(P))


@CLUSTERINGS.operation(Partition.labels)
def numbered(result: Labelling, P: Clustering) -> Bool:
    """`labels` numbers the clusters from 0."""
    return (result == labels(P)) & forall(Point, lambda x: between(0, label(result, x), _count(P)))


@CLUSTERINGS.formula(Partition.together)
def share(P: Clustering, a: Point, b: Point) -> Bool:
    """`together` compares two points' labels."""
    return together(labels(P), a, b)


@CLUSTERINGS.formula(Partition.keeps_together)
def keeps_together(P: Clustering, S: Set) -> Bool:
    """`keeps_together` says that any two of the points share a cluster."""
    return _is_pure(P, S)


@CLUSTERINGS.formula(Partition.refines)
def finer(P: Clustering, Q: Clustering) -> Bool:
    """`refines` says that points which share a cluster of the one share a cluster of the other."""
    return refines(labels(P), labels(Q))


@CLUSTERINGS.formula(Partition.__eq__)
def equal(P: Clustering, Q: Clustering) -> Bool:
    """Partitions are equal when they join the same pairs."""
    return _has(P, lambda x, y: together(labels(Q), x, y))


@CLUSTERINGS.formula(Partition.__contains__)
def has_cluster(P: Clustering, S: Set) -> Bool:
    """`in` says that the set is one of the clusters."""
    return _is_cluster(P, S)


@CLUSTERINGS.operation(Partition.cluster_of)
def cluster_of(result: Set, P: Clustering, a: Point) -> Bool:
    """`cluster_of` holds the points that share a cluster with the given one."""
    return is_the_set(result, lambda x: together(labels(P), x, a))


@CLUSTERINGS.axiom
def iteration(P: Clustering, S: Set) -> Bool:
    """Iterating over a partition gives the cluster of each of its first points, once."""
    has_its_first = exists(Point, lambda a: member(a, heads(labels(P))) & (cluster_of(P, a) == S))
    return s.times_given(P, S) == choose(has_its_first, 1, 0)


def _unites(result: Clustering, P: Clustering, is_joined: Callable[[Point], Bool]) -> Bool:
    return _has(result, lambda x, y: together(labels(P), x, y) | is_joined(x) & is_joined(y))


@CLUSTERINGS.operation(
    Partition.merged,
    Needs(
        "both are clusters of the partition", lambda P, A, B: _is_cluster(P, A) & _is_cluster(P, B)
    ),
)
def merged(result: Clustering, P: Clustering, A: Set, B: Set) -> Bool:
    """`merged` unites two clusters, and so has one fewer if they are different."""
    same = exists(Point, lambda x: member(x, A) & member(x, B))
    fewer = _count(result) == _count(P) - choose(same, 0, 1)
    return _unites(result, P, lambda x: member(x, A) | member(x, B)) & fewer


@CLUSTERINGS.operation(Partition.joined)
def joined(result: Clustering, P: Clustering, S: Set) -> Bool:
    """`joined` unites the clusters that meet the set, and so has fewer if there are several."""

    def stand_in(x: Point) -> Point:
        return s.stand_in(P, S, x)

    # A stand-in is its own stand-in, so a solver that follows them comes to an end.
    is_near = forall(
        Point,
        lambda x: together(labels(P), x, stand_in(x)) & (stand_in(stand_in(x)) == stand_in(x)),
    )
    is_in_the_set = forall(
        Point, lambda x, a: ~(member(a, S) & together(labels(P), x, a)) | member(stand_in(x), S)
    )
    fewer = (_count(result) <= _count(P)) & ((_count(result) < _count(P)) | _is_pure(P, S))
    return is_near & is_in_the_set & _unites(result, P, lambda x: member(stand_in(x), S)) & fewer


@CLUSTERINGS.operation(Partition.separated)
def separated(result: Clustering, P: Clustering, S: Set) -> Bool:
    """`separated` parts the set's points from the others. If they are of one cluster, that adds at
    most one."""
    parts = _has(result, lambda x, y: together(labels(P), x, y) & (member(x, S) == member(y, S)))
    return parts & implies(_is_pure(P, S), _count(result) <= _count(P) + 1)


@CLUSTERINGS.axiom
def from_one_to_m(P: Labelling) -> Bool:
    """There is at least one cluster, and there are at most m."""
    return between(1, cluster_count(P), m + 1)


@CLUSTERINGS.axiom
def one_or_all(P: Labelling) -> Bool:
    """There is one cluster exactly if all points are together, and m exactly if no two are."""
    is_whole = forall(Point, lambda x, y: together(P, x, y))
    is_discrete = forall(Point, lambda x, y: ~together(P, x, y) | (x == y))
    return ((cluster_count(P) == 1) == is_whole) & ((cluster_count(P) == m) == is_discrete)


@CLUSTERINGS.axiom
def one_from_each(S: Set, P: Labelling) -> Bool:
    """A set with at most one point of each cluster is no larger than the number of clusters."""
    apart = forall(
        Point, lambda x, y: ~(member(x, S) & member(y, S) & together(P, x, y)) | (x == y)
    )
    return implies(apart, size(S) <= cluster_count(P))


@lemma
def joining_firsts(P: Clustering, S: Set, U: Set) -> Argument:
    """If U is made of whole clusters and S holds their first points, `joined` on S unites U."""
    is_firsts = is_the_set(S, lambda x: member(x, heads(labels(P))) & member(x, U))
    return Argument(
        given=[_is_whole_clusters(P, U), is_firsts],
        show=_unites(joined(P, S), P, lambda x: member(x, U)),
        by=[CONTRACTS[joined](P, S), partitions.has_a_head(labels(P), ...)],
        fails=[without(is_firsts)],
    )


@lemma
def coarser_has_fewer(P: Labelling, Q: Labelling) -> Argument:
    """If P refines Q, then Q has no more clusters, and has fewer unless it refines P too."""
    return Argument(
        given=[is_finer := refines(P, Q)],
        show=(cluster_count(Q) <= cluster_count(P))
        & ((cluster_count(Q) < cluster_count(P)) | refines(Q, P)),
        by=[
            partitions.heads_means(P),
            partitions.heads_means(Q),
            partitions.has_a_head(P, ...),
            partitions.points_are_numbered(),
            sets.subset_size(heads(Q), heads(P)),
        ],
        fails=[without(is_finer)],
    )


def _for_clusterings(axiom: Axiom) -> Axiom:
    """An axiom about the sizes of sets of points, said again of sets of partitions."""
    new: dict[Any, Any] = {Point: Clustering, Set: s.Clusterings, member: s.among, size: s.count}

    def carried(term: Term) -> Any:
        sort = new.get(type(term), type(term))
        if isinstance(term.op, Function) and not term.args:
            new.setdefault(term.op, Function(term.op.name, (), sort))
        return sort(new.get(term.op, term.op), *map(carried, term.args))

    formula, name = carried(axiom.formula), f"{CLUSTERINGS.name}.{axiom.name.partition('.')[2]}"
    text = f"For sets of partitions: {axiom.text}"
    twin = Axiom(name, text, list(map(carried, axiom.parameters)), lambda: formula)
    twin.theory = CLUSTERINGS
    CLUSTERINGS.axioms.append(twin)
    return twin


#: For each axiom about sizes, its twin for sets of partitions.
COUNTING: Mapping[Fact, Axiom] = {
    each: _for_clusterings(each)
    for each in (
        sets.same_members,
        sets.not_negative,
        sets.size_is_natural,
        sets.two_members,
        sets.subset_size,
        sets.one_more,
        sets.union_size,
        sets.disjoint_size,
    )
}

"""A real problem and its target as a structure, in which all of the library's axioms must hold."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from operator import contains, getitem, sub
from typing import Any

from clusterproof.proofs.axioms import flats, game, powers, sums
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.sets import Labelling, Set
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import Bool, Int, Real, Sort
from clusterproof.proofs.kernel.values import SampleOf
from clusterproof.proofs.library import operations
from clusterproof.proofs.library import symbols as s
from clusterproof.spec.concepts.concept_class import ConceptClass, partitions
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.contract import Noisy
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import reply_naming
from clusterproof.spec.values.flats import Flat
from clusterproof.spec.values.spans import Span, Vector, vectors

#: How many values are drawn for a sort that has too many to list.
_SAMPLE = 12
#: A class, its points and k.
Setting = tuple[ConceptClass, Sequence[Sequence[Any]], int]


def examples(*settings: Setting, every_target: bool = False) -> Callable[[], Iterator[Structure]]:
    """What lists a structure for each setting: with each of its targets, or with a middling one."""
    return partial(_examples, settings, every_target)


def _examples(settings: Iterable[Setting], every_target: bool) -> Iterator[Structure]:
    for concepts, points, k in settings:
        problem = Problem(points, concepts, k)
        targets, domains = problem.targets(), domains_of(problem)
        for target in targets if every_target else [targets[len(targets) // 2]]:
            yield Structure(domains, meanings_of(problem, target))


def domains_of(problem: Problem) -> dict[Sort, Any]:
    """The values of each sort. The problem must be tiny, since most sorts are listed whole."""
    m, rng = problem.m, random.Random(0)
    subsets = [frozenset(some) for n in range(m + 1) for some in combinations(range(m), n)]
    clusterings, q = list(partitions(m, m)), _points_as_vectors(problem)[0].q
    all_vectors = [Vector(q, each) for each in product(range(q), repeat=problem.dim)]
    spans = [Span()]
    for _ in range(problem.dim):
        spans = list(dict.fromkeys(span.extended(v) for span in spans for v in all_vectors))
    domains: dict[Sort, Any] = {
        s.TheProblem: [problem],
        Point: range(m),
        s.Axis: range(problem.dim),
        Int: range(-1, m + 2),
        Real: [Fraction(n, 4) for n in range(-2, 6)],
        Set: subsets,
        s.Clustering: clusterings,
        s.Row: list(dict.fromkeys(problem.points)),
        flats.Flat: list(dict.fromkeys(Flat.through(problem, some) for some in subsets)),
        s.Vector: all_vectors,
        s.Space: spans,
    }
    for item, at in s.ITEM_AT.items():
        choices = (False, True) if item is Bool else domains[item]
        lists = [tuple(rng.choices(choices, k=m)) for _ in range(_SAMPLE)]
        domains[at.domain[0]] = SampleOf(lists, lambda x: isinstance(x, tuple) and len(x) == m)
    domains[Labelling].values.extend(each.labels for each in clusterings)
    # Few members, so that many of the sets include or miss one another.
    sets = [frozenset(rng.choices(clusterings[:5], k=n % 5)) for n in range(_SAMPLE)]
    return domains | {s.Clusterings: SampleOf(sets, frozenset(clusterings).issuperset)}


def meanings_of(problem: Problem, target: Partition) -> dict[Any, Any]:
    """What each symbol means. That of an operation is the real function itself."""
    return {
        **(sums.MEANINGS | powers.MEANINGS | game.meanings(target, problem.k)),
        **operations.MEANINGS,
        **dict.fromkeys(s.ITEM_AT.values(), getitem),
        **dict.fromkeys((s.among, s.listed, s.within), lambda x, holder: contains(holder, x)),
        **_flat_meanings(problem, target),
        **_witnesses(problem, target),
        s.problem.op: problem,
        s.the_target.op: target,
        s.m.op: problem.m,
        s.d.op: problem.dim,
        s.point: lambda i: i if 0 <= i < problem.m else 0,
        s.axis: lambda j: j if 0 <= j < problem.dim else 0,
        s.axis_number: int,
        s.labels: lambda P: P.labels,
        s.rows.op: tuple(problem.points),
        s.coordinate: lambda row, axis: row[axis] if 0 <= axis < len(row) else 0,
        s.count: len,
        s.times_given: lambda P, S: list(P).count(S),
        s.is_linear.op: isinstance(problem.concepts, Linear),
        s.all_vectors.op: _points_as_vectors(problem),
        s.difference: sub,
        s.rank: lambda span: span.dim,
    }


def _points_as_vectors(problem: Problem) -> tuple[Vector, ...]:
    """In any other class than `Linear`, nothing is said of them, so any vectors will do."""
    if isinstance(problem.concepts, Linear):
        return vectors(problem)
    return (Vector(2, (0,) * problem.dim),) * problem.m


def first_points_inside(flats: Sequence[Flat], F: Flat) -> frozenset[int]:
    """Given a flat for each point, the first point of each different one that F includes."""
    return frozenset(flats.index(E) for E in flats if F.includes(E))


def _flat_meanings(problem: Problem, target: Partition) -> dict[Any, Any]:
    through = partial(Flat.through, problem)
    return flats.sample_meanings(problem) | {
        s.spot: lambda a: through([a]),
        s.hyperplane: lambda j: through(a for a, label in enumerate(target.labels) if label == j),
        s.clusters: lambda H: Partition.from_labels(H).labels,
        s.elements_in: first_points_inside,
    }


def _witnesses(problem: Problem, target: Partition) -> dict[Any, Any]:
    """Each is found by search. Where there is none, 0 stands in, and the axiom then fails."""
    points, axes, everyone = problem.points, range(problem.dim), range(problem.m)

    def parts(a: int, c: int, j: int) -> bool:
        own = [points[x][j] for x in target.cluster_of(a)]
        return not min(own) <= points[c][j] <= max(own)

    def is_own(a: int, j: int) -> bool:
        return target.keeps_together(x for x in everyone if points[x][j] == points[a][j])

    def least_share(P: Partition, a: int, b: int, w: int) -> Fraction:
        sides = P.cluster_of(a), P.cluster_of(b)
        return min(Fraction(len(side & target.cluster_of(w)), len(side)) for side in sides)

    def may_merge(P: Partition, a: int, b: int, eta: Fraction) -> bool:
        return 0 < eta <= 1 and Noisy(eta).allows(reply_naming(P, (a, b)), P, target)

    return {
        s.differing_axis: lambda u, v: next((j for j in axes if u[j] != v[j]), 0),
        s.parting_axis: lambda a, c: next((j for j in axes if parts(a, c, j)), 0),
        s.stand_in: lambda P, S, x: min(S & P.cluster_of(x), default=x),
        s.own_axis: lambda a: next((j for j in axes if is_own(a, j)), 0),
        s.may_merge_noisily: may_merge,
        s.holder: lambda P, a, b, eta: max(everyone, key=partial(least_share, P, a, b)),
    }

"""Holding a concept class to a second statement of it, as each class with a learner must be.

The explorer plays the targets that a class lists, the fuzzer those that it draws, and `play` those
that it contains. A mistake there changes which games are played, and breaks none of them.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import cycle, product
from typing import Any, NamedTuple

from clusterproof.proofs.ledger.entry import Entry, entry, exhaustive, refuted, sampled, vacuous
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.concept_class import ConceptClass, Size, partitions
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem

_HAIR = Fraction(1, 10**30)
#: The coordinates of one problem all come from one of these, so its points often line up or repeat.
RATIONALS: list[Sequence[object]] = [
    (0, 1, 2),
    (-2, -1, 0, 9, 10),
    ("-1/2", "-1/3", "1/3", "2/5", "1/2"),
    ("0.2", "0.25", "0.5", "-0.75"),  # no denominator is a multiple of all the others
    (0.1, 0.2, 0.3),  # evenly spaced as decimals, and not as floats
    (2**53, 2**53 + 1, 2**53 + 2),  # the first two are one float
    (-1, 2**63 - 1, 2**63, 2**63 + 1),  # no one integer type of NumPy holds them all
    (Fraction(1, 3) - _HAIR, Fraction(1, 3), Fraction(1, 3) + _HAIR, -_HAIR),
]
BITS: list[Sequence[object]] = [(0, 1)]
#: Most problems have five points, which have 52 partitions; six have 203.
POINT_COUNTS = (5, 4, 5, 6, 5, 3, 5)
PLAIN_PROBLEMS, HARD_PROBLEMS = 48, 12
#: `sample` and `hard_case` are asked for these many points, at each of the class's dims and ks.
DRAWN_POINT_COUNTS = (1, 2, 7, 12, 33)
DRAWS = 60


Rows = Sequence[Sequence[Fraction]]
#: Whether these clusters are a target, if k allows so many.
IsTarget = Callable[[Iterable[Cluster]], bool]


class Specified(NamedTuple):
    """A class and a second statement of it, with the sizes and coordinates to try them on.

    Write `definition` from the class's meaning, with plain sets, exact fractions and outside
    libraries. It must share no code with the class.
    """

    concepts: ConceptClass
    definition: Callable[[Rows], IsTarget]
    dims: Sequence[int]
    ks: Sequence[int]
    coordinates: Sequence[Sequence[object]] = RATIONALS

    def entries(self) -> list[Entry]:
        """The two results that hold the class to its definition."""
        return [
            entry(
                f"classes.{self.concepts.slug}.members",
                "`contains` and `targets` give just the definition's targets, among all partitions "
                "of chosen small problems",
                lambda: compare(self, chosen_problems(self)),
                method="enumeration, against a second statement of the class",
            ),
            entry(
                f"classes.{self.concepts.slug}.draws",
                "what `sample` and `hard_case` draw is a target by the definition, of the right "
                "size; `contains` agrees with the definition on it, and on it with one point moved",
                lambda: check_draws(self),
                method="sampling, against a second statement of the class",
            ),
        ]


class WithParameters(NamedTuple):
    """Declare one for a built-in class that takes arguments. Its tiny games are solved on these."""

    instances: Sequence[ConceptClass]


def exact_rows(points: Iterable[Iterable[Any]]) -> Rows:
    """Each coordinate as the number that it prints as, and a truth value as 0 or 1."""
    return [[Fraction(int(x) if x in (0, 1) else str(x)) for x in point] for point in points]


def meeting_all(conditions: Sequence[set[int]], m: int) -> IsTarget:
    """Each cluster is just the points that meet all of some of these conditions."""

    def is_cluster(cluster: Cluster) -> bool:
        # If some conditions describe it, so do all those that hold throughout it.
        return cluster == set(range(m)).intersection(*(c for c in conditions if c >= cluster))

    return each_cluster(is_cluster)


def each_cluster(is_cluster: Callable[[Cluster], bool]) -> IsTarget:
    """The targets are the partitions whose every cluster passes this test."""
    remembered = cache(is_cluster)
    return lambda clusters: all(map(remembered, clusters))


#: Rows of coordinates as a user would write them, and k.
Chosen = tuple[Any, int]


def _sizes(specified: Specified, point_counts: Sequence[int]) -> Iterator[Size]:
    return map(Size, cycle(point_counts), cycle(specified.dims), cycle(specified.ks))


def _axis(rng: random.Random, values: Sequence[object], m: int) -> list[object]:
    """m of the values. Half the time none repeats before all are used, so the awkward ones meet."""
    if rng.getrandbits(1):
        return rng.choices(values, k=m)
    return rng.sample([*values, *rng.choices(values, k=max(0, m - len(values)))], m)


def chosen_problems(specified: Specified) -> Iterator[Chosen]:
    """Seeded points in no order, from each set of coordinates and `hard_case`; then extremes."""
    rng, sizes = random.Random(0), _sizes(specified, POINT_COUNTS)
    for _, values in zip(range(PLAIN_PROBLEMS), cycle(specified.coordinates)):
        m, dim, k = next(sizes)
        yield list(zip(*(_axis(rng, values, m) for _ in range(dim)), strict=True)), k
    for seed, size in zip(range(HARD_PROBLEMS), sizes, strict=False):
        yield specified.concepts.hard_case(Dice(seed), *size)[0], size.k
    # Random points seldom have a target with many clusters, and unit vectors or a line always do.
    dim, k = max(specified.dims), specified.concepts.implied_k or 6
    yield [[int(axis == i) for axis in range(dim)] for i in range(min(6, dim + 1))], k
    yield [[0] * dim], k
    if specified.coordinates is RATIONALS:
        yield [[x] for x in (3, 0, 5, 1, 4, 2)], k


def _admits(problem: Problem, target: Partition) -> bool:
    try:
        return problem.target(target) == target
    except InputError:
        return False


def compare(specified: Specified, problems: Iterable[Chosen]) -> Finding:
    """Refuted at the first partition on which a form of the class departs from the definition."""
    shapes, inside, outside = Counter[Size](), 0, 0
    for rows, k in problems:
        problem = Problem(rows, specified.concepts, k)
        is_target = specified.definition(exact_rows(rows))
        tried = list(partitions(problem.m, problem.m))
        right = {each for each in tried if len(each) <= k and is_target(each)}
        contained = {each for each in tried if specified.concepts.contains(problem.points, k, each)}
        for form, given in (("contains", contained), ("targets", set(problem.targets()))):
            if given != right:
                return _departure(form, problem, min(given ^ right, key=repr), right)
        # `Problem.target` only passes on what `contains` says, so one of each kind is enough.
        for each in {(each in right, len(each) <= k): each for each in tried}.values():
            if _admits(problem, each) != (each in right):
                return _departure("Problem.target", problem, each, right)
        shapes[Size(problem.m, problem.dim, k)] += 1
        inside, outside = inside + len(right), outside + len(tried) - len(right)
    if not (inside and outside):
        detail = f"{inside:,} partitions were targets and {outside:,} were not; it takes both kinds"
        return vacuous(detail)
    summary = (
        f"{shapes.total()} chosen problems ({extent(shapes)}): {inside:,} partitions are targets "
        f"and {outside:,} are not"
    )
    counts = {"problems": shapes.total(), "targets": inside, "others": outside}
    return exhaustive(summary, **counts, shapes=listed(shapes))


def _departure(form: str, problem: Problem, target: Partition, right: set[Partition]) -> Finding:
    verb = "leaves out" if target in right else "takes in"
    return refuted(f"`{form}` {verb} {target.lists()}, and the definition does not, on {problem!r}")


def _near_misses(target: Partition, rng: random.Random) -> Iterator[Partition]:
    """The target with one point moved to another cluster: the last point, and then any."""
    for point in (target.m - 1, rng.randrange(target.m)) if len(target) > 1 else ():
        labels = list(target.labels)
        labels[point] = rng.choice(sorted(set(labels) - {labels[point]}))
        yield Partition.from_labels(labels)


def check_draws(specified: Specified) -> Finding:
    """Refuted at the first draw that is no target of its size, or near which `contains` errs."""
    concepts, shapes = specified.concepts, Counter[Size]()
    sizes = list(product(DRAWN_POINT_COUNTS, set(specified.dims), set(specified.ks)))
    random.Random(0).shuffle(sizes)
    for seed, size in zip(range(DRAWS), cycle(map(Size._make, sizes))):
        for draw in (concepts.sample, concepts.hard_case):
            rows, labels = draw(Dice(seed), *size)
            problem, target = Problem(rows, concepts, size.k), Partition.from_labels(labels)
            fits = (problem.m, problem.dim, target.m) == (size.m, size.dim, size.m)
            is_target = specified.definition(exact_rows(rows))
            if not (fits and len(target) <= size.k and is_target(target)):
                return refuted(
                    f"`{draw.__name__}` with Dice({seed}) gives no target of {size}: it gives "
                    f"{target.lists()} on {problem!r}"
                )
            contains = partial(concepts.contains, problem.points, size.k)
            for each in (target, *_near_misses(target, random.Random(seed))):
                if contains(each) != (right := is_target(each)):
                    return _departure("contains", problem, each, {each} if right else set())
            shapes[size] += 1
    summary = f"{shapes.total()} seeded draws at chosen sizes ({extent(shapes)})"
    return sampled(summary, draws=shapes.total(), shapes=listed(shapes))


def extent(shapes: Iterable[Size]) -> str:
    """The largest m, dim and k, in words."""
    largest = map(max, zip(*shapes, strict=True))
    return ", ".join(f"{axis} ≤ {most}" for axis, most in zip(Size._fields, largest, strict=True))


def listed(shapes: Counter[Size]) -> list[dict[str, int]]:
    """Each shape and how often it was tried, for a result's scope."""
    return [{**size._asdict(), "count": count} for size, count in sorted(shapes.items())]

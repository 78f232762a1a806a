"""Each concept class that has a learner, held to a second statement of its definition.

The explorer plays the targets that a class lists, the fuzzer those that it draws, and `play` those
that it contains. A mistake there changes which games are played, and breaks none of them.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle, product
from typing import Any, NamedTuple

from clusterproof.proofs.checking.generators.lookup import generator_for
from clusterproof.proofs.ledger.entry import DERIVED, Topic
from clusterproof.proofs.theorems.groundwork import class_definitions as defined
from clusterproof.proofs.verdicts import Finding, Subject, Verdict
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.concept_class import ConceptClass, Size, partitions
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

ENTRIES = Topic(86)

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


class Specified(NamedTuple):
    """A class, its definition, and what its problems are made from."""

    concepts: ConceptClass
    definition: defined.Definition
    coordinates: Sequence[Sequence[object]]
    dims: Sequence[int]
    ks: Sequence[int]


def _linear(p: int, e: int, dims: Sequence[int]) -> Specified:
    q = p**e
    return Specified(Linear(q), partial(defined.linear, p, e), [range(q)], dims, (q,))


CLASSES = [
    Specified(AllPartitions(), defined.all_partitions, RATIONALS, (1,), (1, 2, 3, 4, 6)),
    _linear(2, 1, (3, 2, 4, 1, 6)),
    _linear(3, 1, (2, 3, 1, 4)),
    _linear(2, 2, (2, 3, 2, 1)),
    # In the larger fields, it takes a search to tell whether one secret parts all the clusters.
    _linear(5, 1, (2, 3, 2, 1)),
    _linear(7, 1, (2, 3, 2, 1)),
    _linear(3, 2, (2, 2, 1)),
    Specified(Hyperplanes(), defined.hyperplanes, RATIONALS, (2, 3, 1), (2, 3, 2, 4, 1)),
    Specified(HalfSpaces(), defined.half_spaces, RATIONALS, (2, 1, 3), (2,)),
    Specified(Intervals(), defined.boxes, RATIONALS, (1,), (2, 3, 2, 4, 1)),
    Specified(Rectangles(), defined.boxes, RATIONALS, (2, 3, 1), (2, 3, 2, 4, 1)),
    Specified(Disjunctions(), defined.disjunctions, BITS, (3, 4, 6, 2), (3, 2, 4, 5, 1)),
    Specified(Conjunctions(), defined.conjunctions, BITS, (3, 4, 6, 2), (3, 2, 4, 5, 1)),
]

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
        yield generator_for(specified.concepts).hard_case(Dice(seed), *size)[0], size.k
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


def _answers(problem: Problem, tried: Sequence[Partition]) -> Iterator[tuple[str, set[Partition]]]:
    """The targets, according to each form of the class."""
    contains = partial(problem.concepts.contains, problem.points, problem.k)
    yield "contains", set(filter(contains, tried))
    yield "targets", set(problem.targets())


def compare(specified: Specified, problems: Iterable[Chosen]) -> Finding:
    """Refuted at the first partition on which a form of the class departs from the definition."""
    shapes, inside, outside = Counter[Size](), 0, 0
    for rows, k in problems:
        problem = Problem(rows, specified.concepts, k)
        is_target = specified.definition(defined.exact_rows(rows))
        tried = list(partitions(problem.m, problem.m))
        right = {each for each in tried if len(each) <= k and is_target(each)}
        for form, given in _answers(problem, tried):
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
        return Finding(verdict=Verdict.VACUOUS, detail=detail)
    summary = (
        f"{shapes.total()} chosen problems ({extent(shapes)}): {inside:,} partitions are targets "
        f"and {outside:,} are not"
    )
    scope = {
        "problems": shapes.total(),
        "targets": inside,
        "others": outside,
        "shapes": listed(shapes),
    }
    return Finding(verdict=Verdict.EXHAUSTIVE, summary=summary, scope=scope)


def _departure(form: str, problem: Problem, target: Partition, right: set[Partition]) -> Finding:
    verb = "leaves out" if target in right else "takes in"
    detail = f"`{form}` {verb} {target.lists()}, and the definition does not, on {problem!r}"
    return Finding(verdict=Verdict.REFUTED, detail=detail)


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
        for draw in (concepts.sample, generator_for(concepts).hard_case):
            rows, labels = draw(Dice(seed), *size)
            problem, target = Problem(rows, concepts, size.k), Partition.from_labels(labels)
            fits = (problem.m, problem.dim, target.m) == (size.m, size.dim, size.m)
            is_target = specified.definition(defined.exact_rows(rows))
            if not (fits and len(target) <= size.k and is_target(target)):
                detail = (
                    f"`{draw.__name__}` with Dice({seed}) gives no target of {size}: it gives "
                    f"{target.lists()} on {problem!r}"
                )
                return Finding(verdict=Verdict.REFUTED, detail=detail)
            contains = partial(concepts.contains, problem.points, size.k)
            for each in (target, *_near_misses(target, random.Random(seed))):
                if contains(each) != (right := is_target(each)):
                    return _departure("contains", problem, each, {each} if right else set())
            shapes[size] += 1
    summary = f"{shapes.total()} seeded draws at chosen sizes ({extent(shapes)})"
    scope = {"draws": shapes.total(), "shapes": listed(shapes)}
    return Finding(verdict=Verdict.SAMPLED, summary=summary, scope=scope)


def extent(shapes: Iterable[Size]) -> str:
    """The largest m, dim and k, in words."""
    largest = map(max, zip(*shapes, strict=True))
    return ", ".join(f"{axis} ≤ {most}" for axis, most in zip(Size._fields, largest, strict=True))


def listed(shapes: Counter[Size]) -> list[dict[str, int]]:
    """Each shape and how often it was tried, for a result's scope."""
    return [{**size._asdict(), "count": count} for size, count in sorted(shapes.items())]


def _on_chosen_problems(specified: Specified) -> Finding:
    return compare(specified, chosen_problems(specified))


for _each in CLASSES:
    for _name, _statement, _method, _decide in (
        (
            "members",
            "`contains` and `targets` give just the definition's targets, among all partitions of "
            "chosen small problems",
            "enumeration",
            _on_chosen_problems,
        ),
        (
            "draws",
            "what `sample` and `hard_case` draw is a target by the definition, of the right size; "
            "`contains` agrees with the definition on it, and on it with one point moved",
            "sampling",
            check_draws,
        ),
    ):
        ENTRIES.claim(
            f"classes.{_each.concepts.slug}.{_name}",
            _statement,
            source=DERIVED,
            subject=Subject.CODE,
            method=f"{_method}, against a second statement of the class",
        )(partial(_decide, _each))

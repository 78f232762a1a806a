"""Hypothesis strategies for problems, targets and teachers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from hypothesis import strategies as st

from clusterproof.impl.teachers.strategies import Preference
from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.proofs.checking.generators.domain import Domain
from clusterproof.proofs.checking.generators.figures import AsCase
from clusterproof.proofs.checking.judge.candidate import Case
from clusterproof.spec.concepts.concept_class import ConceptClass, Size, as_concepts
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import TRUTHFUL, Contract, is_by_quorum
from clusterproof.spec.errors import InputError, whole
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Reply

# Hypothesis mixes constants from whatever modules are loaded into draws of 100 and up. Small digits
# keep a seeded run the same wherever it happens.
_DIGIT = st.integers(0, 99)
SEEDS = st.tuples(_DIGIT, _DIGIT, _DIGIT).map(lambda d: 10_000 * d[0] + 100 * d[1] + d[2])
#: The most points that are added to a case of the class's own.
MOST_MADE_UP = 6


def partitions(m: int, k: int | None = None) -> st.SearchStrategy[Partition]:
    """Partitions of m points into at most k clusters."""
    label = st.integers(0, whole("k", m if k is None else k) - 1)
    return st.lists(label, min_size=whole("m", m), max_size=m).map(Partition.from_labels)


@st.composite
def cases(
    draw: st.DrawFn,
    concepts: ConceptClass,
    *,
    max_points: int = 12,
    max_dim: int = 4,
    max_k: int = 3,
    distinct: bool = False,
    contract: Contract = TRUTHFUL,
) -> tuple[Problem, Partition]:
    """A problem and a target in its class. It shrinks towards few points in few dimensions.

    The class draws a labelled figure, and Hypothesis picks the points from it.
    """
    dims, ks = as_concepts(concepts).dims, concepts.k_values
    dim = draw(st.sampled_from([each for each in dims if each <= max_dim] or dims[:1]))
    k = draw(st.sampled_from([each for each in ks if each <= max_k] or ks[:1]))
    m, seed = draw(st.integers(1, whole("max_points", max_points))), draw(SEEDS)
    figure = concepts.hard_case if draw(st.integers(0, 3)) else concepts.sample
    rows, labels = figure(Dice(seed), m, dim, k)
    problem = Problem(rows, concepts, k, seed=seed, contract=contract)
    target, kept = Partition.from_labels(labels), list(range(problem.m))
    if draw(st.booleans()):
        kept = draw(st.lists(st.sampled_from(kept), min_size=1, max_size=max_points))
    if distinct:
        kept = list({problem.points[index]: index for index in kept}.values())
    try:
        part = replace(problem, points=[problem.points[i] for i in kept])
        return part, part.target(target.restrict(kept))
    except InputError:  # the class is not closed under taking some of the points
        if distinct and len(set(problem.points)) < problem.m:
            draw(st.nothing())
        return problem, problem.target(target)


@st.composite
def extended_cases(
    draw: st.DrawFn,
    /,
    concepts: ConceptClass,
    sizes: Sequence[Size],
    domain: Domain,
    as_case: AsCase,
    **options: Any,
) -> Case:
    """`cases` up to one of these sizes, with further points that Hypothesis makes up itself."""
    m, dim, k = draw(st.sampled_from(sizes))
    case = draw(cases(concepts, max_points=m, max_dim=dim, max_k=k, **options))
    numbers = st.integers(-9, 9) | st.sampled_from(domain.landmarks)
    coordinates = st.sampled_from(domain.alphabet) if domain.alphabet else numbers
    points = st.tuples(*[coordinates.map(domain.fitted)] * case[0].dim)
    room = min(MOST_MADE_UP, max(0, m - case[0].m))
    for point, label in draw(st.lists(st.tuples(points, st.integers(0, k)), max_size=room)):
        problem, target = case
        # The drawn label comes first, and then each of the others.
        labels = ((label + step) % (len(target) + 1) for step in range(len(target) + 1))
        targets = (Partition.from_labels([*target.labels, each]) for each in labels)
        larger = (as_case([*problem.points, point], t, problem.k, problem.seed) for t in targets)
        case = next(filter(None, larger), case)
    return case


def problems(concepts: ConceptClass, **limits: int) -> st.SearchStrategy[Problem]:
    """The problems of `cases`, which takes the same `max_points`, `max_dim` and `max_k`."""
    return cases(concepts, **limits).map(lambda case: case[0])  # type: ignore[arg-type]


@st.composite
def teachers(draw: st.DrawFn) -> Teacher:
    """A teacher whose every choice Hypothesis makes. It shrinks towards the first legal reply."""
    data = draw(st.data())

    def order(turn: Turn, clusters: Indices) -> Iterator[int]:
        left = list(range(len(clusters)))
        while left:
            yield left.pop(data.draw(st.integers(0, len(left) - 1), label="cluster"))

    def teacher(turn: Turn) -> Reply:
        own_rule = not is_by_quorum(turn.problem.contract)
        may_split = own_rule or len(turn.impure) > 0
        merges_first = may_split and data.draw(st.booleans(), label="merges first")
        stalls = own_rule and data.draw(st.booleans(), label="accepts last")
        return Preference(order, not merges_first, accepts_first=not stalls)(turn)

    return teacher

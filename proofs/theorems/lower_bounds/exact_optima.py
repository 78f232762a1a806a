"""Exact optima of small games, between the counting bound and the halving bound.

The search takes both bounds as shortcuts, so its word is not used to check them. Each value is
read off its certificates: the explorer plays the learner, and the teacher meets every proposal.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, combinations

from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.proofs.checking.engines.exhaustive.explore import explore
from clusterproof.proofs.ledger.catalogue import declared
from clusterproof.proofs.ledger.entry import DERIVED, PAPER, Topic, exhaustive, refuted, unknown
from clusterproof.proofs.optimum.minimax import optimal
from clusterproof.proofs.theorems.algorithm1 import worked_example as slides
from clusterproof.proofs.theorems.groundwork.classes import WithParameters
from clusterproof.proofs.theorems.small_problems import cube, line
from clusterproof.proofs.verdicts import Finding, Subject
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.concepts.registry import built_in_classes
from clusterproof.spec.errors import Undecided
from clusterproof.spec.problem import Problem
from clusterproof.spec.query_bounds import counting_bound, halving_bound

ENTRIES = Topic()

_METHOD = "minimax, with both certificates replayed"


def certified(problem: Problem) -> int:
    """The optimum, as its two certificates show it."""
    best = optimal(problem)
    forced, enough = best.teacher.fewest_queries(), explore(best.learner, problem).worst_queries
    if forced != enough:
        raise Undecided(f"the certificates give {forced} and {enough} on {problem!r}")
    return forced


def _space(q: int, n: int) -> Problem:
    return Problem(cube(n, q), Linear(q))


@ENTRIES.claim(
    "optimum.reference",
    "six small games have the optima that an independent brute force gave",
    subject=Subject.MODEL,
    method=_METHOD,
    seconds=2,
)
def _reference() -> Finding:
    table = {
        "the slides' sample": (slides.PROBLEM, 16, 5),
        "all of GF(2)³": (_space(2, 3), 8, 4),
        "all of GF(3)²": (_space(3, 2), 5, 3),
        "all partitions, m = 5, k = 3": (line(AllPartitions(), 5, 3), 41, 5),
        "all partitions, m = 6, k = 2": (line(AllPartitions(), 6, 2), 32, 6),
        "intervals, m = 6, k = 3": (line(Intervals(), 6, 3), 16, 4),
    }
    found = {}
    for name, (problem, targets, value) in table.items():
        found[name] = {"targets": len(problem.targets()), "optimum": certified(problem)}
        if found[name] != {"targets": targets, "optimum": value}:
            return refuted(f"{name}: found {found[name]}, not {targets} targets and {value}")
    summary = f"optima {', '.join(str(row['optimum']) for row in found.values())}"
    return exhaustive(summary, **found)


SMALL = WithParameters(
    [Explicit([[[0, 1], [2, 3]], [[0, 2], [1, 3]], [[0], [1, 2, 3]], [[0, 1, 2, 3]]])]
)


def _instances(kind: type[ConceptClass]) -> list[ConceptClass]:
    """The one instance of a built-in class or, if it takes arguments, those that are declared."""
    listed = (concepts for each in declared(WithParameters) for concepts in each.instances)
    try:
        return [concepts for concepts in listed if type(concepts) is kind] or [kind()]
    except TypeError:
        return []


def _between_the_bounds(most_points: int) -> Finding:
    instances = {kind.__name__: _instances(kind) for kind in built_in_classes().values()}
    if name := next((name for name, found in instances.items() if not found), None):
        return unknown(
            f"{name} takes arguments; in its file under proofs/theorems, write "
            f"SMALL = WithParameters([{name}(…)])"
        )
    # A game depends on nothing but its list of targets.
    games, classes, problems = {}, [], 0
    for concepts in chain.from_iterable(instances.values()):
        classes.append(concepts.slug)
        for points, k in concepts.tiny():
            if len(points) <= most_points and (problem := Problem(points, concepts, k)).targets():
                games[frozenset(problem.targets())] = problem
                problems += 1
    meets = {"counting": 0, "halving": 0}
    for targets, problem in games.items():
        low, high = counting_bound(problem.m, len(targets)), halving_bound(len(targets))
        if not low <= (value := certified(problem)) <= high:
            return refuted(f"the optimum is {value}, outside {low} to {high}, on {problem!r}")
        meets["counting"] += value == low
        meets["halving"] += value == high
    largest = max(problem.m for problem in games.values())
    summary = (
        f"{problems:,} problems of {len(classes)} classes (m ≤ {largest}), "
        f"which are {len(games)} different games"
    )
    return exhaustive(
        summary, problems=problems, games=len(games), max_m=largest, classes=classes, meets=meets
    )


def _algorithm1_is_optimal(problems: Sequence[Problem], summary: str) -> Finding:
    for problem in problems:
        found, best = explore(ClusterFunctional, problem), optimal(problem).queries
        if found.worst_queries != best:
            detail = f"it can take {found.worst_queries} queries, and the optimum is {best}"
            return refuted(detail, found.worst_game)
    return exhaustive(summary, problems=len(problems))


def _subsets(q: int, n: int, most_points: int) -> Iterator[Problem]:
    zero, *others = _space(q, n).points
    for count in range(most_points):
        yield from (Problem([zero, *some], Linear(q)) for some in combinations(others, count))


def _small_sets(binary: int, ternary: int) -> Finding:
    whole = [slides.PROBLEM, _space(2, 3), _space(3, 2)]
    return _algorithm1_is_optimal(
        [*whole, *_subsets(2, 3, binary), *_subsets(3, 2, ternary)],
        f"the slides' sample, GF(2)³ and GF(3)², and their subsets with zero of up to "
        f"{binary} and {ternary} points",
    )


for _suffix, _points, _sets, _seconds in (("", 5, (4, 4), 1.5), (".deep", 8, (8, 9), 15)):
    ENTRIES.claim(
        f"counting.between_the_bounds{_suffix}",
        "counting bound ≤ optimum ≤ halving bound, on the tiny problems of every class",
        source=f"{PAPER}, the counting lemma; the halving bound is {DERIVED}",
        subject=Subject.MODEL,
        method=_METHOD,
        seconds=_seconds,
        deep=bool(_suffix),
    )(partial(_between_the_bounds, _points))
    ENTRIES.claim(
        f"optimum.algorithm1{_suffix}",
        "on these small problems, no learner has a better worst case than Algorithm 1 (tuned)",
        method="exploration and minimax",
        trusts=("the search for the optimum, whose certificates other results replay",),
        seconds=_seconds,
        deep=bool(_suffix),
    )(partial(_small_sets, *_sets))

"""Each declared query bound, held to a second reading of the formula that its results print.

A bound that is looser than its words would pass every game.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count, product

from clusterproof.impl.learners.registry import LEARNERS, learner_named
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.ledger.entry import DERIVED, Topic
from clusterproof.proofs.verdicts import Finding, Subject, Verdict
from clusterproof.spec.contract import Noisy
from clusterproof.spec.invariants import QueryBound
from clusterproof.spec.problem import Problem

ENTRIES = Topic(85)

#: Values of m on both sides of a step of ⌈log₂ m⌉.
_SIZES = (1, 2, 4, 5, 64, 65, 257)


def _ceil_log(x: int) -> int:
    return next(power for power in count() if 2**power >= x)


def _floor_log(x: int) -> int:
    return next(power for power in count() if 2 ** (power + 1) > x)


def _for_terms(terms: int) -> int:
    return terms + (terms - 1) * (1 + 2 * _ceil_log(terms))


def _for_conjunctions(p: Problem) -> int:
    # There are no more than m clusters, whatever k allows.
    return _for_terms(sum(math.comb(p.dim, length) * 2**length for length in range(min(p.k, p.m))))


def _for_rectangles(p: Problem) -> int:
    splits = 2 * p.k * p.dim * _ceil_log(p.m)
    return int(splits + (splits + 1) ** p.dim)


def _for_noise(p: Problem) -> int:
    assert isinstance(p.contract, Noisy)
    splits, bites, left = (p.k - 1) * _ceil_log(p.m), 0, p.m
    while left:
        bites, left = bites + 1, math.floor((1 - p.contract.eta) * left)
    return splits + (splits + 1) * bites + 1


#: By the words of the bound. The problems are such that their rank is min(m − 1, dim).
FORMULAS: dict[str, Callable[[Problem], int]] = {
    "n + 1": lambda p: p.dim + 1,
    "rank + 1": lambda p: min(p.m - 1, p.dim) + 1,
    "k^d − k + 1": lambda p: p.k**p.dim - p.k + 1,
    "C(k + d, d) − 1": lambda p: math.comb(p.k + p.dim, p.dim) - 1,
    "⌊log₂|C|⌋ + 1": lambda p: _floor_log(len(p.targets())) + 1,
    "⌊log₂ Σ C(m − 1, i)⌋ + 1 (i ≤ d)": lambda p: (
        _floor_log(sum(math.comb(p.m - 1, i) for i in range(p.dim + 1))) + 1
    ),
    "2(k − 1)⌈log₂ m⌉ + 1": lambda p: 2 * (p.k - 1) * _ceil_log(p.m) + 1,
    "S + (S + 1)λ + 1 (S = (k − 1)⌈log₂ m⌉, λ ≤ 1 + ln(m)/η)": _for_noise,
    "S + (S + 1)^d (S = 2kd⌈log₂ m⌉)": _for_rectangles,
    "L + (L − 1)(1 + 2⌈log₂ L⌉) (L = 2n)": lambda p: _for_terms(2 * p.dim),
    "L + (L − 1)(1 + 2⌈log₂ L⌉) (L terms of under k literals)": _for_conjunctions,
}


def _spread(values: Sequence[int]) -> list[int]:
    """The first three, and a larger one."""
    return sorted({*values[:3], values[:9][-1]})


def _problems(candidate: Candidate, sizes: tuple[int, ...]) -> Iterator[Problem]:
    """Zero, then as much of a basis as there is room for, and then zero again."""
    concepts, contract = candidate.claims.concepts, candidate.claims.contract
    for m, dim, k in product(sizes, _spread(concepts.dims), _spread(concepts.k_values)):
        points = [[int(axis == i - 1) for axis in range(dim)] for i in range(m)]
        yield Problem(points, concepts, k, contract=contract)


def _listable(candidate: Candidate) -> Iterator[Problem]:
    return (problem for problem in _problems(candidate, (1, 2, 3, 4, 5)) if problem.targets())


@ENTRIES.claim(
    "bounds.as_stated",
    "each query bound that a shipped learner declares is the formula that its results state",
    source=DERIVED,
    subject=Subject.CODE,
    method="a second reading of each formula, at many sizes",
)
def _bounds_are_as_stated() -> Finding:
    bounds = values = 0
    for candidate in (each for name in LEARNERS for each in candidates(learner_named(name))):
        for bound in (each for each in candidate.claims.invariants if isinstance(each, QueryBound)):
            claim = candidate.id_of(bound)
            words = bound.statement.removeprefix("no game takes more than ").removesuffix(
                " queries"
            )
            if words not in FORMULAS:
                detail = f"{claim} has no second reading of {words!r}; add one to FORMULAS"
                return Finding(verdict=Verdict.UNKNOWN, detail=detail)
            problems = _listable(candidate) if "|C|" in words else _problems(candidate, _SIZES)
            for problem in problems:
                if (declared := bound.bound(problem)) != (stated := FORMULAS[words](problem)):
                    detail = f"{claim} allows {declared}, and {words} is {stated}, on {problem!r}"
                    return Finding(verdict=Verdict.REFUTED, detail=detail)
                values += 1
            bounds += 1
    summary = f"{bounds} bounds, on {values:,} problems in all"
    scope = {"bounds": bounds, "problems": values}
    return Finding(verdict=Verdict.SAMPLED, summary=summary, scope=scope)

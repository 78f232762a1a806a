"""Each declared query bound, held to a second reading of the formula that its results print.

A bound that is looser than its words would pass every game.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.ledger.entry import Topic, refuted, sampled, unknown
from clusterproof.proofs.theorems.shipped.declaration import declarations, shipped_candidates
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.invariants import QueryBound
from clusterproof.spec.problem import Problem

ENTRIES = Topic()

#: Values of m on both sides of a step of ⌈log₂ m⌉.
_SIZES = (1, 2, 4, 5, 64, 65, 257)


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
    method="a second reading of each formula, at many sizes",
)
def _bounds_are_as_stated() -> Finding:
    bounds = values = 0
    for candidate in shipped_candidates():
        readings = {w: f for each in declarations(candidate.name) for w, f in each.bounds.items()}
        for bound in (each for each in candidate.claims.invariants if isinstance(each, QueryBound)):
            claim, words = candidate.id_of(bound), _words_of(bound)
            if words not in readings:
                return unknown(
                    f"{claim} has no second reading; in its file under proofs/theorems, write "
                    f"Shipped({candidate.name}, bounds={{{words!r}: lambda problem: …}}, …)"
                )
            problems = _listable(candidate) if "|C|" in words else _problems(candidate, _SIZES)
            for problem in problems:
                if (declared := bound.bound(problem)) != (stated := readings[words](problem)):
                    detail = f"{claim} allows {declared}, and {words} is {stated}, on {problem!r}"
                    return refuted(detail)
                values += 1
            bounds += 1
    summary = f"{bounds} bounds, on {values:,} problems in all"
    return sampled(summary, bounds=bounds, problems=values)


def _words_of(bound: QueryBound) -> str:
    return bound.statement.removeprefix("no game takes more than ").removesuffix(" queries")

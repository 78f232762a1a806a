"""What a learner can claim about every game. These are data; the engines evaluate them."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from clusterproof.spec.errors import InputError, whole
from clusterproof.spec.learner import name_of
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem, as_problem
from clusterproof.spec.replies import Merge, Split


@dataclass(frozen=True, slots=True)
class Step:
    """A game just after a proposal. `previous` and `reply` are None in the first round."""

    problem: Problem
    target: Partition
    learner: Any
    proposal: Partition
    previous: Partition | None
    reply: Split | Merge | None


@dataclass(frozen=True)
class Invariant:
    """A named statement about a learner. `name` is the last part of the claim's id."""

    name: str
    statement: str


@dataclass(frozen=True)
class Pure(Invariant):
    """No proposed cluster holds points of two target clusters."""


@dataclass(frozen=True)
class QueryBound(Invariant):
    """No game takes more than `bound(problem)` queries."""

    bound: Callable[[Problem], float | Fraction]


@dataclass(frozen=True)
class Potential(Invariant):
    """`measure(learner)`, read after each proposal, is a natural number that falls."""

    measure: Callable[[Any], int]


@dataclass(frozen=True)
class WorstCase(Invariant):
    """On `problem`, no target and no teacher force more than `at_most` queries."""

    problem: Problem
    at_most: int


@dataclass(frozen=True)
class Predicate(Invariant):
    """`holds(step)` is true after each proposal."""

    holds: Callable[[Step], bool]

    def __call__(self, step: Step) -> bool:
        return self.holds(step)


pure = Pure("pure", "every proposed cluster lies inside one target cluster")
PARTITIONS = Invariant("proposes_partitions", "every proposal is a partition of the points")
FINISHES = Invariant("finishes", "the learner reaches the target without raising")


def queries_at_most(
    bound: Callable[[Problem], float | Fraction], *, name: str = "queries_at_most", text: str = ""
) -> QueryBound:
    """Claim at most `bound(problem)` queries, the accepted one included.

    `text` is the bound as a formula, for reports.
    """
    _require_function("queries_at_most", bound, "lambda problem: problem.dim + 1")
    return QueryBound(name, f"no game takes more than {text or 'the declared'} queries", bound)


def potential(
    measure: Callable[[Any], int], *, name: str = "potential", text: str = ""
) -> Potential:
    """Claim that `measure(learner)` is a natural number that falls every round."""
    _require_function("potential", measure, "lambda learner: len(learner.clusters)")
    statement = f"{text or 'the potential'} is a natural number that falls every round"
    return Potential(name, statement, measure)


def worst_case(problem: Problem, *, at_most: int, name: str = "worst_case") -> WorstCase:
    """Claim at most `at_most` queries on this problem, for every target and every teacher.

    A randomised learner is judged for the problem's own seed alone.
    """
    given = f"the given {as_problem(problem).m} points, with seed {problem.seed},"
    statement = f"no game on {given} takes more than {at_most} queries"
    return WorstCase(name, statement, problem, whole("at_most", at_most, 0))


def invariant(holds: Callable[[Step], bool]) -> Predicate:
    """Turn a predicate over a `Step` into an invariant, named and described by the function."""
    _require_function("invariant", holds, "lambda step: len(step.proposal) >= len(step.target)")
    name = name_of(holds)
    summary = " ".join((inspect.getdoc(holds) or "").split("\n\n")[0].split()).rstrip(".")
    if summary.partition(" ")[0].istitle():  # statements are clauses, not sentences
        summary = summary[0].lower() + summary[1:]
    return Predicate(name, summary or f"{name} holds after every proposal", holds)


def as_invariant(claimed: object) -> Invariant:
    """Return the argument, refusing anything that the referee has no rule for."""
    # A subclass may mean something else than its base, so types must match exactly.
    has_rule = type(claimed) in (Pure, QueryBound, Potential, WorstCase, Predicate)
    if isinstance(claimed, Invariant) and (has_rule or claimed in (PARTITIONS, FINISHES)):
        return claimed
    raise InputError(
        f"{claimed!r} is not an invariant that can be judged; use pure, queries_at_most(f), "
        "potential(f), worst_case(...) or a predicate decorated with @invariant"
    )


def _require_function(name: str, value: object, example: str) -> None:
    if not callable(value):
        raise InputError(f"{name} takes a function, such as {example}; got {value!r}")

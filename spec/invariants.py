"""What a learner can claim about every game, and what each claim means.

The kinds of invariant differ in what they look at: the proposal, the number of queries, the
learner, a whole step, or another learner. A new invariant is a subclass of `StepInvariant` or of
`QueryLimit`.
"""

from __future__ import annotations

import inspect
import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, final

import numpy as np

from clusterproof.spec.errors import InputError, whole
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem, as_problem
from clusterproof.spec.replies import Rejection
from clusterproof.spec.transcript import Round


@dataclass(frozen=True, slots=True)
class Step:
    """A game just after a proposal. `previous` and `reply` are None in the first round."""

    problem: Problem
    target: Partition
    learner: Any
    proposal: Partition
    previous: Partition | None
    reply: Rejection | None
    #: The earlier rounds, oldest first. The last of them is `previous` with `reply`.
    history: Sequence[Round] = field(default=(), repr=False)

    @property
    def queries(self) -> int:
        """The number of proposals made so far, this one included."""
        if self.previous is not None and not self.history:
            raise InputError(
                "this Step is past the first round and has no history, so its queries cannot be "
                "counted; build it with history=[…], the earlier rounds"
            )
        return len(self.history) + 1


class Violation(NamedTuple):
    """Why an invariant does not hold and, if it can name them, two points that show it."""

    reason: str
    points: tuple[int, ...] = ()


class NoAnswer(Exception):
    """A claim's own function returned something that decides nothing, such as None or NaN."""


@dataclass(frozen=True)
class Invariant:
    """A named statement about a learner. `name` is the last part of the claim's id."""

    name: str
    statement: str

    def could_fail_in(self, queries: int) -> bool:
        """Whether a game of this length puts the invariant to the test."""
        return True


@final
@dataclass(frozen=True)
class Pure(Invariant):
    """No proposed cluster holds points of two target clusters."""

    def violation(self, proposal: Partition, target: Partition) -> Violation | None:
        """Two points that share a cluster of the proposal, and none of the target."""
        if not len(strays := proposal.straying(target)):
            return None
        stray = strays.item(0)
        head = proposal.leaders.item(stray)
        reason = f"points {head} and {stray} share a cluster, and the target separates them"
        return Violation(reason, (head, stray))


@dataclass(frozen=True)
class QueryLimit(Invariant, ABC):
    """No game takes more queries than a limit that is known beforehand."""

    @abstractmethod
    def limit(self, problem: Problem) -> int | None:
        """The most queries allowed, or None if the invariant says nothing of this problem."""

    def violation(self, queries: int, limit: int) -> Violation | None:
        """The query that passes the limit. The accepted one counts."""
        if queries <= limit:
            return None
        return Violation(f"this is query {queries}, and the bound for this problem is {limit}")


@dataclass(frozen=True)
class QueryBound(QueryLimit):
    """No game takes more than `bound(problem)` queries."""

    bound: Callable[[Problem], float | Fraction]

    def limit(self, problem: Problem) -> int:
        return math.floor(_finite(self.bound(problem)))


@dataclass(frozen=True)
class WorstCase(QueryLimit):
    """On `problem`, no target and no teacher force more than `at_most` queries."""

    problem: Problem
    at_most: int

    def limit(self, problem: Problem) -> int | None:
        # The class and the contract are those of the claims, which `Claims` has checked.
        own = self.problem.among(problem.concepts, problem.contract)
        return self.at_most if own == problem else None


@dataclass(frozen=True)
class Potential(Invariant):
    """`measure(learner)`, read after each proposal, is a natural number that falls."""

    measure: Callable[[Any], int]

    def level(self, learner: object) -> float | Fraction:
        """The potential's value, for the learner as it is now."""
        return _finite(self.measure(learner))

    def violation(self, before: float | Fraction | None, now: float | Fraction) -> Violation | None:
        """What is wrong with this level. `before` is None in the first round."""
        if now < 0 or now != math.floor(now):
            return Violation(f"the potential is {now}, which is not a natural number")
        if before is not None and now >= before:
            return Violation(f"the potential went from {before} to {now}, and it must fall")
        return None

    def could_fail_in(self, queries: int) -> bool:
        """It has to fall only from one round to the next."""
        return queries > 1


@dataclass(frozen=True)
class StepInvariant(Invariant, ABC):
    """Something that holds of each `Step` of every game."""

    @abstractmethod
    def violation(self, step: Step) -> Violation | None:
        """What is wrong with this step, or None if the invariant holds there."""


@dataclass(frozen=True)
class Predicate(StepInvariant):
    """`holds(step)` is true after each proposal."""

    holds: Callable[[Step], bool]

    def __call__(self, step: Step) -> bool:
        return self.holds(step)

    def violation(self, step: Step) -> Violation | None:
        value: object = self.holds(step)
        if not isinstance(value, bool | np.bool_):
            raise NoAnswer(f"returned {value!r:.60}, not True or False")
        return None if value else Violation(f"{self.name}(step) is False")


@final
@dataclass(frozen=True)
class SameAs(Invariant):
    """Given the same problem and replies, `reference` makes each proposal that the learner does."""

    reference: Factory

    def violation(self, queries: int, proposal: Partition, expected: Partition) -> Violation | None:
        """Two points that only one of the proposals joins. `expected` is the reference's."""
        if proposal == expected:
            return None
        sides = [("the learner", proposal), (f"the reference {name_of(self.reference)}", expected)]
        (joins, joined), (parts, parted) = sides[::-1] if proposal.refines(expected) else sides
        stray = joined.straying(parted).item(0)
        pair = f"points {joined.leaders.item(stray)} and {stray}"
        return Violation(f"in round {queries}, {joins} joins {pair}, and {parts} separates them")


@final
@dataclass(frozen=True)
class RuleOfPlay(Invariant):
    """What every learner claims. The game cannot go on without it, so breaking it ends the game."""


#: Every kind that has a meaning. mypy holds the referee to this list, and `claims()` its caller.
Judgeable = Pure | QueryLimit | Potential | StepInvariant | SameAs | RuleOfPlay

pure = Pure("pure", "every proposed cluster lies inside one target cluster")
PARTITIONS = RuleOfPlay("proposes_partitions", "every proposal is a partition of the points")
FINISHES = RuleOfPlay("finishes", "the learner reaches the target without raising")


def _finite(value: Any) -> float | Fraction:
    is_exact = isinstance(value, numbers.Rational)  # and may be too large to test as a float
    is_finite = is_exact or (isinstance(value, numbers.Real) and math.isfinite(value))
    if isinstance(value, bool) or not is_finite:
        raise NoAnswer(f"returned {value!r:.60}, not a finite number")
    number: float | Fraction = value
    return number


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


def same_as(reference: Factory, *, name: str = "same_as") -> SameAs:
    """Claim the same proposals as the learner `reference`, given the same problem and replies."""
    if not callable(reference) or isinstance(reference, Invariant):
        raise InputError(
            "same_as takes a learner's class, or a function that makes a learner from a problem, "
            f"such as same_as(cp.Algorithm1); got {reference!r:.60}"
        )
    statement = f"every proposal is the one that {name_of(reference)} makes after the same replies"
    return SameAs(name, statement, reference)


def invariant(holds: Callable[[Step], bool]) -> Predicate:
    """Turn a predicate over a `Step` into an invariant, named and described by the function."""
    _require_function("invariant", holds, "lambda step: len(step.proposal) >= len(step.target)")
    name = name_of(holds)
    summary = " ".join((inspect.getdoc(holds) or "").split("\n\n")[0].split()).rstrip(".")
    if summary.partition(" ")[0].istitle():  # statements are clauses, not sentences
        summary = summary[0].lower() + summary[1:]
    return Predicate(name, summary or f"{name} holds after every proposal", holds)


def as_invariant(claimed: object) -> Judgeable:
    """Return the argument, refusing anything whose meaning is not written down."""
    if isinstance(claimed, QueryLimit | Potential | StepInvariant | SameAs):
        return claimed
    if isinstance(claimed, type) and issubclass(claimed, Invariant):
        raise InputError(f"call the invariant: write {claimed.__name__}(…), with parentheses")
    # The explorer and the game loop know these by heart, so a variation would not be followed.
    if type(claimed) is Pure or (type(claimed) is RuleOfPlay and claimed in (PARTITIONS, FINISHES)):
        return claimed
    raise InputError(
        f"{claimed!r} is not an invariant that can be judged; use pure, queries_at_most(f), "
        "potential(f), worst_case(...), same_as(Reference) or a predicate decorated with @invariant"
    )


def _require_function(name: str, value: object, example: str) -> None:
    if not callable(value):
        raise InputError(f"{name} takes a function, such as {example}; got {value!r}")

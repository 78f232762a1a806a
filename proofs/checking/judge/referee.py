"""Putting each invariant's question at the right moment of a game. The meanings are in `spec`."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar, assert_never

from clusterproof.impl import game, guarded_learner
from clusterproof.proofs.checking.judge import journalled_learner
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.tracer import tracer
from clusterproof.proofs.verdicts import Verdict
from clusterproof.spec import invariants
from clusterproof.spec.invariants import (
    Invariant,
    NoAnswer,
    Potential,
    Pure,
    QueryLimit,
    RuleOfPlay,
    SameAs,
    Step,
    StepInvariant,
    Violation,
)
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

A = TypeVar("A")
T = TypeVar("T")

#: The last value of each potential in a game, by name.
Levels = dict[str, float | Fraction]

#: A game is taken to have no end this many rounds, and as many again for each point, past its
#: largest bound. Following merges from singletons takes one round a point.
SPARE_ROUNDS = 1000
SPARE_ROUNDS_A_POINT = 20
#: A larger bound is not waited for.
LONGEST_BOUND = 100_000
#: The modules that call a user's code, whose frames would only clutter its traceback.
_CALLERS = {
    __name__,
    *(m.__name__ for m in (game, guarded_learner, invariants, journalled_learner)),
}


@dataclass(frozen=True)
class Objection:
    """An invariant that is broken (refuted), or that could not be evaluated (unknown)."""

    invariant: Invariant
    verdict: Verdict
    reason: str
    points: tuple[int, ...] = ()
    traceback: str = ""
    #: The round that it is about, if the game has gone on since.
    queries: int | None = None


class Referee:
    """Judges a candidate's invariants on one problem, except those named in `skip`."""

    def __init__(self, candidate: Candidate, problem: Problem, skip: Collection[str] = ()) -> None:
        self.pure: list[Pure] = []
        self.potentials: list[Potential] = []
        self.step_invariants: list[StepInvariant] = []
        self.comparisons: list[SameAs] = []
        self._rules: list[RuleOfPlay] = []
        #: The bounds that apply here, as whole numbers of queries, and those that gave none.
        self.bounds: list[tuple[QueryLimit, int]] = []
        self.unusable: list[Objection] = []
        for invariant in candidate.claims.invariants:
            match invariant:
                case RuleOfPlay():
                    self._rules.append(invariant)
                case _ if invariant.name in skip:
                    pass
                case Pure():
                    self.pure.append(invariant)
                case Potential():
                    self.potentials.append(invariant)
                case StepInvariant():
                    self.step_invariants.append(invariant)
                case SameAs():
                    self.comparisons.append(invariant)
                case QueryLimit():
                    self._add_bound(invariant, problem)
                case _:
                    assert_never(invariant)
        longest = min(LONGEST_BOUND, max([0, *(bound for _, bound in self.bounds)]))
        #: A game that lasts longer than this is taken to have no end.
        self.round_limit = longest + SPARE_ROUNDS + SPARE_ROUNDS_A_POINT * problem.m

    def _add_bound(self, invariant: QueryLimit, problem: Problem) -> None:
        limit = _ask(invariant, invariant.limit, problem)
        if isinstance(limit, Objection):
            self.unusable.append(limit)
        elif limit is not None:
            self.bounds.append((invariant, limit))

    def at_stake(self, queries: int) -> Iterator[str]:
        """The invariants that could have failed in a game which ended after so many queries."""
        judged: list[Invariant] = [*self._rules, *self.pure, *self.potentials]
        judged += [*self.step_invariants, *self.comparisons]
        # A game is given up at the limit on rounds, so a bound beyond it is never broken.
        judged += (invariant for invariant, bound in self.bounds if bound < self.round_limit)
        return (invariant.name for invariant in judged if invariant.could_fail_in(queries))

    def on_count(self, queries: int) -> Iterator[Objection]:
        """Objections to making this many queries."""
        for invariant, bound in self.bounds:
            if violation := invariant.violation(queries, bound):
                yield _refuted(invariant, violation)

    def on_purity(self, proposal: Partition, target: Partition) -> Iterator[Objection]:
        """Objections to an impure cluster."""
        for invariant in self.pure:
            if violation := invariant.violation(proposal, target):
                yield _refuted(invariant, violation)

    def on_step(self, step: Step) -> Iterator[Objection]:
        """Objections from the invariants that look at a whole step."""
        for invariant in self.step_invariants:
            answer = _ask(invariant, invariant.violation, step)
            if answer is not None:
                yield answer if isinstance(answer, Objection) else _refuted(invariant, answer)

    def on_learner(self, learner: object, levels: Levels) -> Iterator[Objection]:
        """Objections from the potentials. `levels` holds their last values, and is updated."""
        for invariant in self.potentials:
            level = _ask(invariant, invariant.level, learner)
            if isinstance(level, Objection):
                yield level
                continue
            before, levels[invariant.name] = levels.get(invariant.name), level
            if violation := invariant.violation(before, level):
                yield _refuted(invariant, violation)


def _refuted(invariant: Invariant, violation: Violation) -> Objection:
    return Objection(invariant, Verdict.REFUTED, violation.reason, violation.points)


def _ask(invariant: Invariant, question: Callable[[A], T], about: A) -> T | Objection:
    """The answer to a question that runs a user's function, or an objection that it has none."""
    try:
        with tracer:  # it may call a method that the learner keeps for this purpose
            return question(about)
    except MemoryError:
        raise
    except NoAnswer as error:
        return Objection(invariant, Verdict.UNKNOWN, f"the claim's own function {error}")
    except Exception as error:
        reason = f"the claim's own function raised {type(error).__name__}: {error}"
        return Objection(invariant, Verdict.UNKNOWN, reason, traceback=user_traceback(error))


def user_traceback(error: BaseException) -> str:
    """The traceback of `error`, from the first frame that is not the checker's own."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in _CALLERS:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames, limit=-20))

"""What each invariant means, for one proposal of one game."""

from __future__ import annotations

import math
import numbers
import traceback
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.verdicts import Verdict
from clusterproof.spec.invariants import (
    FINISHES,
    PARTITIONS,
    Invariant,
    Potential,
    Predicate,
    Pure,
    QueryBound,
    Step,
    WorstCase,
)
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

_OWN_FILES = ("guarded_learner.py", "referee.py", "journalled_learner.py")


@dataclass(frozen=True)
class Objection:
    """An invariant that is broken (refuted), or that could not be evaluated (unknown)."""

    invariant: Invariant
    verdict: Verdict
    reason: str
    points: tuple[int, ...] = ()
    traceback: str = ""


def user_traceback(error: BaseException) -> str:
    """The traceback of `error`, from the first frame that is not the checker's own."""
    frames = error.__traceback__
    while frames and (
        frames.tb_frame.f_globals.get("__name__", "").startswith("clusterproof.")
        and Path(frames.tb_frame.f_code.co_filename).name in _OWN_FILES
    ):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames, limit=-20))


class Referee:
    """Judges a candidate's invariants on one problem, except those named in `skip`."""

    def __init__(self, candidate: Candidate, problem: Problem, skip: Collection[str] = ()) -> None:
        live = [each for each in candidate.claims.invariants if each.name not in skip]
        self.pure = [each for each in live if isinstance(each, Pure)]
        self.predicates = [each for each in live if isinstance(each, Predicate)]
        self.potentials = [each for each in live if isinstance(each, Potential)]
        #: The bounds that apply here, as whole numbers of queries, and those that gave none.
        self.bounds: list[tuple[Invariant, int]] = []
        self.unusable: list[Objection] = []
        for each in live:
            match each:
                case QueryBound():
                    value = _evaluate(each, each.bound, problem, _is_finite, "a finite number")
                    if isinstance(value, Objection):
                        self.unusable.append(value)
                    else:
                        self.bounds.append((each, math.floor(value)))
                case WorstCase() if _identity(each.problem) == _identity(problem):
                    self.bounds.append((each, each.at_most))
        #: A game that lasts longer than this is taken to have no end.
        longest = max((bound for _, bound in self.bounds), default=0)
        self.round_limit = 1000 + 20 * problem.m + max(0, min(longest, 100_000))

    def at_stake(self, queries: int) -> Iterator[str]:
        """The invariants that could have failed in a game which ended after so many queries."""
        judged: list[Invariant] = [PARTITIONS, FINISHES, *self.pure, *self.predicates]
        # A game is given up at the limit on rounds, so a bound beyond it is never broken.
        judged += (invariant for invariant, bound in self.bounds if bound < self.round_limit)
        # A potential has to fall only from one round to the next.
        judged += self.potentials if queries > 1 else ()
        return (invariant.name for invariant in judged)

    def on_count(self, queries: int) -> Iterator[Objection]:
        """Objections to making this many queries."""
        for invariant, bound in self.bounds:
            if queries > bound:
                reason = f"this is query {queries}, and the bound for this problem is {bound}"
                yield Objection(invariant, Verdict.REFUTED, reason)

    def on_purity(self, proposal: Partition, target: Partition) -> Iterator[Objection]:
        """Objections to an impure cluster."""
        if self.pure and len(strays := proposal.straying(target)):
            stray = strays.item(0)
            head = proposal.leaders.item(stray)
            reason = f"points {head} and {stray} share a cluster, and the target separates them"
            for invariant in self.pure:
                yield Objection(invariant, Verdict.REFUTED, reason, (head, stray))

    def on_step(self, step: Step) -> Iterator[Objection]:
        """Objections from the user's predicates."""
        for invariant in self.predicates:
            value = _evaluate(invariant, invariant.holds, step, _is_bool, "True or False")
            if isinstance(value, Objection):
                yield value
            elif not value:
                yield Objection(invariant, Verdict.REFUTED, f"{invariant.name}(step) is False")

    def on_learner(self, learner: object, levels: dict[str, Any]) -> Iterator[Objection]:
        """Objections from the potentials. `levels` holds their last values, and is updated."""
        for invariant in self.potentials:
            value = _evaluate(invariant, invariant.measure, learner, _is_finite, "a finite number")
            if isinstance(value, Objection):
                yield value
                continue
            before, levels[invariant.name] = levels.get(invariant.name), value
            if value < 0 or value != math.floor(value):
                reason = f"the potential is {value}, which is not a natural number"
                yield Objection(invariant, Verdict.REFUTED, reason)
            elif before is not None and value >= before:
                reason = f"the potential went from {before} to {value}, and it must fall"
                yield Objection(invariant, Verdict.REFUTED, reason)


def _identity(problem: Problem) -> tuple[object, ...]:
    return problem.k, problem.seed, problem.points


def _is_finite(value: Any) -> bool:
    if isinstance(value, numbers.Rational):
        return not isinstance(value, bool)
    return isinstance(value, numbers.Real) and math.isfinite(value)


def _is_bool(value: object) -> bool:
    return isinstance(value, bool | np.bool_)


def _evaluate(
    invariant: Invariant,
    function: Callable[[Any], Any],
    argument: object,
    acceptable: Callable[[Any], bool],
    expected: str,
) -> Any:
    """The value of a user's function, or an objection that it has none."""
    try:
        value = function(argument)
    except MemoryError:
        raise
    except Exception as error:
        reason = f"the claim's own function raised {type(error).__name__}: {error}"
        return Objection(invariant, Verdict.UNKNOWN, reason, traceback=user_traceback(error))
    if acceptable(value):
        return value
    reason = f"the claim's own function returned {value!r:.60}, not {expected}"
    return Objection(invariant, Verdict.UNKNOWN, reason)

"""Testing axioms and rules on real structures, and saying how much was tried."""

from __future__ import annotations

import heapq
import signal
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from itertools import count
from typing import Any, NoReturn

from clusterproof.proofs.axioms.instances import HUGE, Instance, Instances, Step
from clusterproof.proofs.kernel.evaluate import BadMeaning, Structure
from clusterproof.proofs.kernel.lemmas import Axiom, Fact
from clusterproof.proofs.kernel.pretty import brief, counted, readable, spellings
from clusterproof.proofs.kernel.terms import Bool, Term, all_of, as_sort, quantified
from clusterproof.proofs.kernel.values import SampleOf, shown
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.transcript import Transcript

#: How many random choices of numbers an axiom gets in each structure.
DRAWS = 600
#: The processor time that one instance may take, on numbers that every meaning must cope with.
INSTANCE_SECONDS = 3
#: How many times longer it may take on larger ones. Past that, a meaning has hung, not slowed.
_SLOWDOWN = 4
#: The time for all the larger numbers. The nth structure gets an nth of it, so that many structures
#: stay quick, but never less than cheap meanings need to reach the top.
CLIMB_SECONDS, _LEAST_CLIMB_SECONDS = 0.25, 0.05
#: A number up to this size is tried even if no climb has come near it.
_SAFE_LEAP = 10**6
#: How a right meaning fails when a number is simply too large for it.
_EXHAUSTED = (MemoryError, OverflowError, RecursionError)

_GUARD = (
    "It is trusted for every number, so is tried on negative and large ones. Guard it, as in "
    "implies(n >= 0, …), or give its meanings a quick answer there"
)


@dataclass(frozen=True)
class GameStructure(Structure):
    """A structure that describes a game, which is the counterexample if a rule fails in it."""

    game: Transcript


def evaluate(
    facts: Sequence[Fact], structures: Iterable[Structure], noun: str, draws: int = DRAWS
) -> Finding:
    """Evaluate the facts in each structure. One with a condition that is never met is vacuous.

    `draws` is how many random choices of numbers each fact gets in each structure.
    """
    checks, tried = [_FactCheck(fact) for fact in facts], 0
    sampled: set[str] = set()
    for tried, structure in enumerate(structures, 1):
        sampled |= {s.__name__ for s, d in structure.domains.items() if isinstance(d, SampleOf)}
        for check in checks:
            journal.beat()
            try:
                check.run(structure, tried, draws)
            except _Failed as failure:
                game = structure.game if isinstance(structure, GameStructure) else None
                return Finding(verdict=failure.verdict, detail=str(failure), counterexample=game)
            except Exception as error:
                detail = f"{check.fact.name} cannot be evaluated in {noun} {tried}: {error}"
                return Finding(verdict=Verdict.UNKNOWN, detail=detail)
    if not tried:
        return Finding(verdict=Verdict.VACUOUS, detail=f"there is no {noun} to try; list one")
    if idle := [f"{c.fact.name} ({brief(c.unmet[0], 120)})" for c in checks if c.unmet]:
        detail = f"no {noun} meets the condition of {', '.join(idle)}; list values that do"
        return Finding(verdict=Verdict.VACUOUS, detail=detail)
    instances = {check.fact.name: check.met for check in checks}
    summary = f"{counted('instance', sum(instances.values()))} in {counted(noun, tried)}"
    scope = {f"{noun}s": tried, "instances": instances, **_numbers_scope(checks)}
    scope |= {"sampled_sorts": sorted(sampled)} if sampled else {}
    return Finding(verdict=Verdict.SAMPLED, summary=summary + _numbers_summary(checks), scope=scope)


class _Failed(Exception):
    """The fact is false, or could not be evaluated."""

    def __init__(self, verdict: Verdict, detail: str) -> None:
        super().__init__(detail)
        self.verdict = verdict


class _OutOfTime(BaseException):
    """It is no `Exception`, so that a meaning's own `except` does not swallow it."""


class _FactCheck:
    """What is known of one fact so far."""

    def __init__(self, fact: Fact) -> None:
        self.fact = fact
        #: How many instances met its condition, and its conditions that none has met.
        self.met, self.unmet = 0, list(_conditions(fact.formula))
        #: The least and greatest value of each numeric parameter, among those instances.
        self.spans: dict[int, tuple[Any, Any]] = {}
        #: The sizes at which a meaning grew too costly to go on.
        self.stops: list[int] = []
        self._values: Instance = ()  # the instance that is being tried

    def run(self, structure: Structure, number: int, draws: int) -> None:
        """Try it in the structure that has this number, counting from 1. Raises `_Failed`."""
        fact, formula = self.fact, self.fact.formula
        guard, body = formula.args if formula.op == "=>" else (all_of([]), formula)
        self._applies = structure.function(guard, fact.parameters)
        self._holds = structure.function(body, fact.parameters)
        self._waiting = [(each, structure.function(each, fact.parameters)) for each in self.unmet]
        instances = Instances(fact, structure, number)
        try:
            met = list(filter(self._meets, instances.listed()))
        except BadMeaning as error:
            self._fail(Verdict.UNKNOWN, "cannot be evaluated", str(error))
        # A lemma is proved for all numbers, so only what is trusted needs more of them.
        if instances.numeric and isinstance(fact, Axiom):
            seconds = max(CLIMB_SECONDS / number, _LEAST_CLIMB_SECONDS)
            met += self._beyond_the_listed(instances, met, draws, seconds)
        self.met += len(met)
        for i in instances.numeric if met else ():
            numbers = [*self.spans.get(i, ()), *(values[i] for values in met)]
            self.spans[i] = min(numbers), max(numbers)

    def _beyond_the_listed(
        self, instances: Instances, listed: Sequence[Instance], draws: int, seconds: float
    ) -> list[Instance]:
        """Try numbers of our own choosing, and return the instances that meet the condition."""
        required, larger = instances.chosen(draws)
        try:
            with _warning(f"{self.fact.name} was being tried. {_GUARD}"), _alarm():
                met = [each for each in required if self._meets_in_time(each, INSTANCE_SECONDS)]
                return [*met, *self._climb(instances, [*listed, *met], larger, seconds)]
        except BadMeaning as error:
            self._fail(Verdict.UNKNOWN, "cannot be evaluated", f"{error}. {_GUARD}")

    def _meets(self, values: Instance) -> bool:
        """Whether the instance meets the fact's condition. If it does, the fact must hold."""
        self._values = values
        if not self._applies(*values):
            return False
        if not self._holds(*values):
            self._fail(Verdict.REFUTED, "is false", f"It says: {self.fact.text}")
        if self._waiting:
            self._waiting = [(each, test) for each, test in self._waiting if not test(*values)]
            self.unmet = [each for each, _ in self._waiting]
        return True

    def _meets_in_time(self, values: Instance, seconds: float) -> bool:
        journal.beat()
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            return self._meets(values)
        except _OutOfTime:
            self._fail(Verdict.UNKNOWN, f"took over {seconds:g} s", _GUARD)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _climb(
        self,
        instances: Instances,
        starts: Sequence[Instance],
        larger: Sequence[Instance],
        seconds: float,
    ) -> Iterator[Instance]:
        """Try ever larger numbers, until they are huge or the meanings run out of time or room."""
        queue: list[tuple[int, int, Instance, Step | None]] = []
        order, reached = count(), 0

        def push(values: Instance, step: Step | None) -> None:
            heapq.heappush(queue, (instances.size(values), next(order), values, step))

        def push_next(values: Instance, step: Step) -> None:
            if instances.size(values) < HUGE and instances.grows(values, grown := step(values)):
                push(grown, step)

        for values in larger:
            push(values, None)
        for values, first_step in instances.climbs(starts):
            push_next(values, first_step)
        deadline = time.process_time() + seconds
        while queue and time.process_time() < deadline:
            size, _, values, step = queue[0]
            within_reach = step is not None or size <= max(_SAFE_LEAP, 2 * reached)
            try:
                met = within_reach and self._meets_in_time(values, _SLOWDOWN * INSTANCE_SECONDS)
            except BadMeaning as error:
                if isinstance(error.__cause__, _EXHAUSTED):
                    break
                raise
            heapq.heappop(queue)
            if met:
                reached = max(reached, size)
                yield values
                if step is not None:
                    push_next(values, step)
        if queue:
            self.stops.append(queue[0][0])

    def _fail(self, verdict: Verdict, what: str, why: str) -> NoReturn:
        parameters = self.fact.parameters
        names, pairs = spellings(*parameters), zip(parameters, self._values, strict=True)
        where = ", ".join(f"{readable(each, names)} = {shown(value)}" for each, value in pairs)
        raise _Failed(verdict, f"{self.fact.name} {what}{where and f' at {where}'}. {why}")


def _conditions(formula: Term) -> Iterator[Bool]:
    """For each implication that the formula asserts, what an instance must meet to test it."""
    match formula.op:
        case "=>":
            guard = as_sort(Bool, formula.args[0])
            yield guard
            yield from (guard & inner for inner in _conditions(formula.args[1]))
        case "and":
            for part in formula.args:
                yield from _conditions(part)
        case "forall":
            *variables, body = formula.args
            yield from (quantified("exists", variables, inner) for inner in _conditions(body))


@contextmanager
def _warning(text: str) -> Iterator[None]:
    """Leave word for the report, in case a meaning takes the whole process down."""
    keep(text)
    try:
        yield
    finally:
        keep(None)


@contextmanager
def _alarm() -> Iterator[None]:
    """Inside, the timer of the process's own time raises `_OutOfTime`. A busy machine does not."""

    def ring(*_: object) -> NoReturn:
        raise _OutOfTime

    before = signal.signal(signal.SIGPROF, ring)
    try:
        yield
    finally:
        signal.signal(signal.SIGPROF, before)


def _numbers_scope(checks: Sequence[_FactCheck]) -> dict[str, object]:
    """The span of each fact's numbers where its condition was met, and where cost cut it short."""
    numbers = {
        check.fact.name: ", ".join(
            f"{readable(check.fact.parameters[i])} from {shown(low)} to {shown(high)}"
            for i, (low, high) in check.spans.items()
        )
        for check in checks
        if check.spans
    }
    too_costly = {check.fact.name: min(check.stops) for check in checks if check.stops}
    return {key: v for key, v in (("numbers", numbers), ("too_costly_at", too_costly)) if v}


def _numbers_summary(checks: Sequence[_FactCheck]) -> str:
    ends = [end for check in checks for span in check.spans.values() for end in span]
    if not ends:
        return ""
    stops = [stop for check in checks for stop in check.stops]
    cut_short = f" (a costly meaning stopped at {_rounded(min(stops))})" if stops else ""
    return f", on numbers from {_rounded(min(ends))} to {_rounded(max(ends))}{cut_short}"


def _rounded(number: int | Fraction) -> str:
    """To three figures, towards zero, so as never to say more than was tried."""
    return f"{Context(3, ROUND_DOWN).divide(number.numerator, number.denominator):g}"

"""Trying one axiom or rule in one structure after another, and keeping count of what was tried."""

from __future__ import annotations

import heapq
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NoReturn

from clusterproof.proofs.axioms.instances import HUGE, Instance, Instances, Step
from clusterproof.proofs.kernel.evaluate import BadMeaning, Structure
from clusterproof.proofs.kernel.lemmas import Axiom, Fact
from clusterproof.proofs.kernel.pretty import readable, spellings
from clusterproof.proofs.kernel.terms import Bool, Term, all_of, as_sort, quantified
from clusterproof.proofs.kernel.values import shown
from clusterproof.proofs.verdicts import Verdict
from clusterproof.proofs.workers.worker_main import journal, keep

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


class Failed(Exception):
    """The fact is false, or could not be evaluated."""

    def __init__(self, verdict: Verdict, detail: str) -> None:
        super().__init__(detail)
        self.verdict = verdict


class _OutOfTime(BaseException):
    """It is no `Exception`, so that a meaning's own `except` does not swallow it."""


class FactCheck:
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
        """Try it in the structure that has this number, counting from 1. Raises `Failed`."""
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
        raise Failed(verdict, f"{self.fact.name} {what}{where and f' at {where}'}. {why}")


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

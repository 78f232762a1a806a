"""Trying one axiom or rule in one structure after another, and keeping count of what was tried."""

from __future__ import annotations

import heapq
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NoReturn

from clusterproof.proofs.instances import HUGE, Instance, Instances, Step
from clusterproof.proofs.lemmas import Axiom, Fact
from clusterproof.proofs.notation import readable, spellings
from clusterproof.proofs.structures import BadMeaning, Structure
from clusterproof.proofs.terms import Bool, Number, Term, all_of, as_sort, quantified
from clusterproof.proofs.values import shown
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.proofs.workers.inside import journal, keep

#: The processor time that one instance may take, on numbers that every meaning must cope with.
INSTANCE_SECONDS = 3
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

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.detail)
        self.finding = finding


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
        self._structure = structure
        self._applies = structure.function(guard, fact.parameters)
        self._holds = structure.function(body, fact.parameters)
        self._waiting = [(each, structure.function(each, fact.parameters)) for each in self.unmet]
        instances = Instances(fact, structure, number)
        try:
            met = list(filter(self._meets, instances.listed()))
            # A lemma is proved for all numbers, so only what is trusted needs more of them.
            if instances.numeric and isinstance(fact, Axiom):
                required, larger = instances.chosen(draws)
                with _warning(f"{fact.name} was being tried. {_GUARD}"), _alarm():
                    met += filter(self._meets_in_time, required)
                    seconds = max(CLIMB_SECONDS / number, _LEAST_CLIMB_SECONDS)
                    met += self._climb(instances, met, larger, seconds)
        except BadMeaning as error:
            self._fail(Verdict.UNKNOWN, "cannot be evaluated", f"{error}{self._advice()}")
        except _OutOfTime:
            self._fail(Verdict.UNKNOWN, f"took over {INSTANCE_SECONDS:g} s", _GUARD)
        self.met += len(met)
        for i in instances.numeric if met else ():
            numbers = [*self.spans.get(i, ()), *(values[i] for values in met)]
            self.spans[i] = min(numbers), max(numbers)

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

    def _meets_in_time(self, values: Instance) -> bool:
        journal.beat()
        _set_alarm(INSTANCE_SECONDS)
        return self._meets(values)

    def _climb(
        self,
        instances: Instances,
        starts: Sequence[Instance],
        larger: Sequence[Instance],
        seconds: float,
    ) -> list[Instance]:
        """Try ever larger numbers, until they are huge or a meaning runs out of time or room."""
        _set_alarm(0)
        queue: list[tuple[int, int, Instance, Step | None]] = []
        order, met, reached, size = count(), [], 0, 0

        def push(values: Instance, step: Step | None) -> None:
            heapq.heappush(queue, (instances.size(values), next(order), values, step))

        def push_next(values: Instance, step: Step) -> None:
            if instances.size(values) < HUGE and instances.grows(values, grown := step(values)):
                push(grown, step)

        for values in larger:
            push(values, None)
        for values, first_step in instances.climbs(starts):
            push_next(values, first_step)
        try:
            _set_alarm(seconds)
            while queue:
                size, _, values, step = heapq.heappop(queue)
                if (step or size <= max(_SAFE_LEAP, 2 * reached)) and self._meets(values):
                    met.append(values)
                    reached = max(reached, size)
                    if step:
                        push_next(values, step)
            _set_alarm(0)
        except (_OutOfTime, BadMeaning) as error:
            _set_alarm(0)
            if isinstance(error, BadMeaning) and not isinstance(error.__cause__, _EXHAUSTED):
                raise
            self.stops.append(size)
        return met

    def _advice(self) -> str:
        return f". {_GUARD}" * any(isinstance(each, Number) for each in self.fact.parameters)

    def _fail(self, verdict: Verdict, what: str, why: str) -> NoReturn:
        _set_alarm(0)
        parameters = self.fact.parameters
        names, pairs = spellings(*parameters), zip(parameters, self._values, strict=True)
        where = ", ".join(f"{readable(each, names)} = {shown(value)}" for each, value in pairs)
        detail = f"{self.fact.name} {what}{where and f' at {where}'}. {why}"
        raise Failed(Finding(verdict=verdict, detail=detail, counterexample=self._structure.game))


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
    """Inside, `_set_alarm` interrupts a slow meaning. It counts only this process's own time."""

    def ring(*_: object) -> NoReturn:
        raise _OutOfTime

    before = signal.signal(signal.SIGPROF, ring)
    try:
        yield
    finally:
        _set_alarm(0)
        signal.signal(signal.SIGPROF, before)


def _set_alarm(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)

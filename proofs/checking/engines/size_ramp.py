"""Finding how large a problem the learner can be given.

Sizes grow in small steps and stop where games get slow, so a slow learner is never taken for one
that hangs. Under a time budget, slow is measured by the clock. For a fixed scope it is measured in
lines of Python executed, which does not depend on the machine or its load. Lines cannot see a long
call into native code, so processor time is the backstop there.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import takewhile

from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for
from clusterproof.proofs.checking.engines.small_games import warm_up
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.long_games import MAX_CELLS
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Ladder, Rung, Tally
from clusterproof.proofs.checking.judge.tracer import tracer
from clusterproof.proofs.workers.process_tree import processor_time
from clusterproof.proofs.workers.worker_main import keep
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import TooLarge

#: The next size is not tried if its games are expected to cost this many allowances.
OVERSHOOT = 5
#: A learner that is slow at every size may still cost this many times what its smallest size did.
LEAST_GROWTH = 4
#: The next size's games may be this many times as long, and must still fit in memory.
MEMORY_MARGIN = 8
#: Tracing is slow, so lines are no longer counted once they have passed this many allowances.
ENOUGH_TRACING = 8
#: More processor time than two games take, even on a slow machine: this much, and so much a line.
NATIVE_SECONDS, NATIVE_SECONDS_A_LINE = 0.6, 6e-6
#: The clock cannot tell games apart that are quicker than this.
LEAST_SECONDS = 1e-5


def size_ramp(
    candidate: Candidate,
    task: Task,
    tally: Tally,
    *,
    ladders: Sequence[Ladder],
    allowance: float,
    by_clock: bool,
) -> None:
    """Climb the ladders from the task's rungs, while a game costs no more than `allowance`.

    The cheapest step is always taken next, so a job that runs out of time leaves the dearest.
    """
    if not by_clock:  # under a budget the worker has warmed up already
        warm_up(candidate, replace(task, seed=(task.seed, ladders)), tally)
    tally.engine = EngineName.SIZES
    tally.counts[Count.CLIMBS] += 1
    sampler = Sampler(candidate, task, tally, task.seed, ladders)
    known = {rung.size: rung for rung in task.rungs}
    climbs = [_Climb(sampler, ladder, known, allowance, by_clock) for ladder in ladders]
    while climbs:
        climb = min(climbs, key=lambda each: each.cost)
        # If the step kills the worker, it must not be tried again.
        tally.climbed.add(climb.ladder)
        keep(tally)
        if climb.step():
            tally.climbed.remove(climb.ladder)
        else:
            climbs.remove(climb)
        if sampler.is_over() and (known or tally.refuting):
            return


def unclimbed(ladders: Iterable[Ladder], tally: Tally) -> Iterator[str]:
    """A note on each ladder whose climb was cut short by the clock."""
    reached = {rung.size for rung in tally.rungs}
    for ladder in ladders:
        if ladder not in tally.climbed and (size := _first_beyond(ladder, reached)):
            yield f"games got slow, and time ran out before {_describe(size)}"


def _first_beyond(ladder: Ladder, reached: Container[Size]) -> Size | None:
    return next((size for size in ladder if size not in reached), None)


class _Climb:
    """One ladder. `known` has the rungs that have been measured on any ladder, and gets its own."""

    def __init__(
        self,
        sampler: Sampler,
        ladder: Ladder,
        known: dict[Size, Rung],
        allowance: float,
        by_clock: bool,
    ) -> None:
        self._sampler, self._allowance, self._by_clock = sampler, allowance, by_clock
        self._tally, self.ladder, self._known = sampler.tally, ladder, known

    @property
    def _rungs(self) -> list[Rung]:
        return [self._known[size] for size in takewhile(self._known.__contains__, self.ladder)]

    @property
    def cost(self) -> float:
        """That of a game on the highest rung so far."""
        return self._rungs[-1].cost if self._rungs else 0

    def step(self) -> bool:
        """Go one rung up. Returns False if the climb has ended, and notes the reason."""
        if not (size := _first_beyond(self.ladder, self._known)):
            return False
        try:
            limit = self._step_up_to(size)
        except TooLarge as refusal:
            self._tally.counts[Count.REFUSED] += 1
            limit = f"refused at {_describe(size)}: {refusal}"
        self._tally.limits += filter(None, [limit])
        return not limit

    def _step_up_to(self, size: Size) -> str | None:
        """Add this size to the rungs, or else say why the climb ends below it."""
        if not self._rungs:
            self._measure(size)  # the first games pay for imports
            self._add(self._measure(size))
            return None
        top = self._rungs[-1]
        if self._tally.has_endless_game:
            return f"a game did not end at {_describe(top.size)}"
        if self._is_too_dear(size):
            # Drawing a large case takes time, even if no game comes of it.
            why = "games got slow past" if top.queries else "no game came of the cases at"
            return f"{why} {_describe(top.size)}"
        before = 0 if self._by_clock else processor_time()
        rung = self._measure(size)
        explained = NATIVE_SECONDS + NATIVE_SECONDS_A_LINE * rung.cost
        if not self._by_clock and processor_time() - before > explained:
            where = _describe(top.size)
            return f"native code got slow past {where}; this limit depends on the machine"
        self._add(rung)
        return None

    def _add(self, rung: Rung) -> None:
        self._known[rung.size] = rung
        self._tally.rungs.append(rung)

    def _measure(self, size: Size) -> Rung:
        """Play a plain case and a hard one, and return what each cost on average."""
        grace, start = grace_for(self._rungs[-1].seconds if self._rungs else 0), time.monotonic()
        patience = OVERSHOOT * self._allowance if self._by_clock else math.inf
        clock = nullcontext[Callable[[], float]](lambda: time.monotonic() - start)
        lines, queries = tracer.counting_lines(ENOUGH_TRACING * self._allowance), 0
        with clock if self._by_clock else lines as spent:
            for hard in (False, True):
                if case := self._sampler.draw(size, hard):
                    played = self._sampler.play(case, grace, Count.PROBES, seconds=patience)
                    queries = max(queries, len(played.rounds))
            # NumPy does a great deal in one line, so no game is cheaper than its input.
            cost = max(spent() / 2, LEAST_SECONDS if self._by_clock else size.m * size.dim)
        return Rung(size, cost, (time.monotonic() - start) / 2, queries)

    def _is_too_dear(self, size: Size) -> bool:
        """Whether games of this next size would take too much time or memory."""
        rungs = self._rungs
        if max(rung.queries for rung in rungs) * size.m > MAX_CELLS / MEMORY_MARGIN:
            return True
        *earlier, last = (rung.cost for rung in rungs)
        expected = last * last / max(earlier[-2:], default=last)
        allowance = max(self._allowance, LEAST_GROWTH * rungs[0].cost)
        return last > allowance or expected > OVERSHOOT * allowance


def _describe(size: Size) -> str:
    return f"(m, dim, k) = {tuple(size)}"

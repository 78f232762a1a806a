"""Finding how large a problem the learner can be given.

Sizes grow in small steps and stop where games get slow, so a slow learner is never taken for one
that hangs. Under a time budget, slow is measured by the clock. For a fixed scope it is measured in
lines of Python executed, which does not depend on the machine or its load. Lines cannot see a long
call into native code, so processor time is the backstop there.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace

from clusterproof.proofs.checking.engines.engine import Task, is_past
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for
from clusterproof.proofs.checking.engines.small_games import warm_up
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.long_games import MAX_CELLS
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Rung, Tally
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
    ladder: Sequence[Size],
    allowance: float,
    by_clock: bool,
) -> None:
    """Climb the ladder, two games a rung, while a game costs no more than `allowance`."""
    if not by_clock:  # under a budget the worker has warmed up already
        warm_up(candidate, replace(task, seed=(task.seed, ladder[-1])), tally)
    tally.engine = EngineName.SIZES
    climb = _Climb(Sampler(candidate, task, tally, task.seed, ladder[-1]), allowance, by_clock)
    size = ladder[0]
    try:
        climb.measure(size)  # the first games pay for imports
        for size in ladder:
            if limit := climb.step_up_to(size):
                tally.limits.append(limit)
                return
            keep(tally)
    except TooLarge as refusal:
        tally.counts[Count.REFUSED] += 1
        tally.limits.append(f"refused at {_describe(size)}: {refusal}")


def first_rungs(
    candidate: Candidate,
    task: Task,
    tally: Tally,
    *,
    ladders: Sequence[Sequence[Size]],
    allowance: float,
) -> None:
    """Climb each ladder a little way, by the clock. A whole climb follows, and notes the limits."""
    for ladder in ladders:
        share, climb = replace(task, seconds=task.seconds / len(ladders)), Tally()
        with climb.doubting():
            size_ramp(candidate, share, climb, ladder=ladder, allowance=allowance, by_clock=True)
        tally.add(replace(climb, limits=[]))


class _Climb:
    def __init__(self, sampler: Sampler, allowance: float, by_clock: bool) -> None:
        self._sampler, self._allowance, self._by_clock = sampler, allowance, by_clock
        self._tally, self._rungs = sampler.tally, sampler.tally.rungs

    def step_up_to(self, size: Size) -> str | None:
        """Add this size to the rungs, or else say why the climb ends below it."""
        if not self._rungs:
            self._rungs.append(self.measure(size))
            return None
        top = self._rungs[-1].size
        if self._tally.has_endless_game:
            return f"a game did not end at {_describe(top)}"
        if is_past(self._sampler.deadline):
            return f"time ran out at {_describe(top)}"
        if self._is_too_dear(size):
            # Drawing a large case takes time, even if no game comes of it.
            played = self._tally.largest_m >= top.m
            why = "games got slow past" if played else "no game came of the cases at"
            return f"{why} {_describe(top)}"
        before = 0 if self._by_clock else processor_time()
        rung = self.measure(size)
        explained = NATIVE_SECONDS + NATIVE_SECONDS_A_LINE * rung.cost
        if not self._by_clock and processor_time() - before > explained:
            return f"native code got slow past {_describe(top)}; this limit depends on the machine"
        self._rungs.append(rung)
        return None

    def measure(self, size: Size) -> Rung:
        """Play a plain case and a hard one, and return what each cost on average."""
        grace, start = grace_for(self._rungs[-1].seconds if self._rungs else 0), time.monotonic()
        patience = OVERSHOOT * self._allowance if self._by_clock else math.inf
        clock = nullcontext[Callable[[], float]](lambda: time.monotonic() - start)
        lines = tracer.counting_lines(ENOUGH_TRACING * self._allowance)
        with clock if self._by_clock else lines as spent:
            for hard in (False, True):
                if case := self._sampler.draw(size, hard):
                    self._sampler.play(case, grace, Count.PROBES, seconds=patience)
            # NumPy does a great deal in one line, so no game is cheaper than its input.
            cost = max(spent() / 2, LEAST_SECONDS if self._by_clock else size.m * size.dim)
        return Rung(size, cost, (time.monotonic() - start) / 2)

    def _is_too_dear(self, size: Size) -> bool:
        """Whether games of this next size would take too much time or memory."""
        if self._tally.longest.get(Count.PROBES, 0) * size.m > MAX_CELLS / MEMORY_MARGIN:
            return True
        *earlier, last = (rung.cost for rung in self._rungs)
        expected = last * last / max(earlier[-2:], default=last)
        allowance = max(self._allowance, LEAST_GROWTH * self._rungs[0].cost)
        return last > allowance or expected > OVERSHOOT * allowance


def _describe(size: Size) -> str:
    return f"(m, dim, k) = {tuple(size)}"

"""Finding how large a problem the learner can be given.

Sizes grow in small steps and stop where games get slow, so a slow learner is never taken for one
that hangs. Under a time budget, slow is measured by the clock. For a fixed scope it is measured in
lines of Python executed, which does not depend on the machine or its load. Lines cannot see a long
call into native code, so processor time is the backstop there.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any

from clusterproof.proofs.checking.engines.random_games import Rung, dice_for, play_one
from clusterproof.proofs.checking.engines.small_games import warm_up
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import ENDLESS, MAX_CELLS
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.workers.process_tree import processor_time
from clusterproof.proofs.workers.worker_main import keep
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import TooLarge


@contextmanager
def _clock(allowance: float) -> Iterator[Callable[[], float]]:
    start = time.monotonic()
    yield lambda: time.monotonic() - start


@contextmanager
def _lines(allowance: float) -> Iterator[Callable[[], float]]:
    count, enough = 0, 8 * allowance

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal count
        count += 1
        if count > enough:
            sys.settrace(None)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield lambda: count
    finally:
        sys.settrace(before)


def survey(
    candidate: Candidate,
    ladder: Sequence[Size],
    seed: object,
    allowance: float,
    *,
    by_clock: bool,
    seconds: float = math.inf,
) -> tuple[Tally, list[Rung]]:
    """Climb the ladder, two games a rung, while a game costs no more than `allowance`."""
    # Under a budget the worker has warmed up already. For a fixed scope it is a fresh one.
    tally = Tally() if by_clock else warm_up(candidate, (seed, ladder[-1]))
    rungs, rng = list[Rung](), dice_for(candidate, seed, ladder[-1])
    meter, deadline = _clock if by_clock else _lines, time.monotonic() + seconds

    patience = 5 * allowance if by_clock else math.inf

    def measure(size: Size) -> Rung:
        usual, start = rungs[-1].seconds if rungs else 0, time.monotonic()
        with meter(allowance) as cost:
            for hard in (False, True):
                play_one(tally, candidate, rng, size, usual, hard, kind="probes", seconds=patience)
            # NumPy does a great deal in one line, so no game is cheaper than its input.
            spent = max(cost() / 2, 1e-5 if by_clock else size.m * size.dim)
        return Rung(size, spent, (time.monotonic() - start) / 2)

    with tally.doubting():
        size = ladder[0]
        try:
            measure(size)  # the first games pay for imports
            for size in ladder:
                if rungs and ENDLESS in tally.settled:
                    tally.limits.append(f"a game did not end at {_describe(rungs[-1].size)}")
                    break
                # The next games may be several times as long, and must still fit in memory.
                bulky = tally.peaks.get(("sampled", "queries"), 0) * size.m > MAX_CELLS / 8
                if rungs and (bulky or _too_dear(rungs, allowance) or time.monotonic() > deadline):
                    # Drawing a large case takes time, even if no game comes of it.
                    played = tally.peaks.get(("sampled", "m"), 0) >= rungs[-1].size.m
                    why = "games got slow past" if played else "no game came of the cases at"
                    tally.limits.append(f"{why} {_describe(rungs[-1].size)}")
                    break
                before = 0 if by_clock else processor_time()
                rung = measure(size)
                if rungs and not by_clock and processor_time() - before > _explained_by(rung):
                    tally.limits.append(
                        f"native code got slow past {_describe(rungs[-1].size)}; "
                        "this limit depends on the machine"
                    )
                    break
                rungs.append(rung)
                keep((tally, rungs))
        except TooLarge as refusal:
            tally.counts["refused"] += 1
            tally.limits.append(f"refused at {_describe(size)}: {refusal}")
    return tally, rungs


def _too_dear(rungs: Sequence[Rung], allowance: float) -> bool:
    last = rungs[-1].cost
    growth = last / max(rung.cost for rung in rungs[-3:-1]) if len(rungs) > 1 else 1
    # A learner that is slow at every size should still meet more than the smallest.
    allowance = max(allowance, 4 * rungs[0].cost)
    return last > allowance or last * growth > 5 * allowance


def _explained_by(rung: Rung) -> float:
    """More processor time than two games of so many lines take, even on a slow machine."""
    return 0.6 + 6e-6 * rung.cost


def _describe(size: Size) -> str:
    return f"(m, dim, k) = {tuple(size)}"

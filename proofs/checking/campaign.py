"""Running one candidate's jobs, and confirming what they find."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from clusterproof.proofs.checking.candidate_handle import CandidateHandle
from clusterproof.proofs.checking.copy_checks import doubt_of_breach, play_like_copies
from clusterproof.proofs.checking.engines.random_games import Rung, repeat
from clusterproof.proofs.checking.engines.saved_games import recheck, seconds_on_half
from clusterproof.proofs.checking.engines.shrink import confirm, not_broken_again, shrink
from clusterproof.proofs.checking.engines.symbolic.version_space import SOLVING
from clusterproof.proofs.checking.job_plan import WARM_UP_TIMEOUTS, Effort, Schedule
from clusterproof.proofs.checking.judge.floor import Evidence
from clusterproof.proofs.checking.judge.journalled_learner import recover
from clusterproof.proofs.checking.judge.refereed_game import Breach
from clusterproof.proofs.checking.judge.tally import Doubt, Tally, portable
from clusterproof.proofs.checking.judge.verdict_from_tally import (
    STATE_THE_LIMIT,
    TRUE_ENCODING,
    TRUE_KEY,
    finding_of,
    held_to_floor,
)
from clusterproof.proofs.verdicts import Result, Verdict
from clusterproof.proofs.workers.pool import Pool, local_pool
from clusterproof.proofs.workers.supervisor import Job, Outcome
from clusterproof.spec.errors import InputError
from clusterproof.spec.transcript import Transcript

#: Doubling the points may make a polynomial learner this many times slower.
SLOWER_ON_DOUBLING = 32
#: To reach the floor, a campaign may run over by this many budgets, and by at least these seconds.
OVERTIME_BUDGETS = 2
LEAST_OVERTIME = 20
#: Not every game counts for every claim, so the missing ones are asked for up to this many times.
TOP_UPS = 8


class Campaign:
    """The checking of one candidate. `results()` may be read at any time, even after Ctrl-C."""

    def __init__(
        self,
        pool: Pool,
        handle: CandidateHandle,
        effort: Effort,
        progress: Callable[[float], None] = lambda _: None,
    ) -> None:
        self._pool, self._handle, self._effort, self._progress = pool, handle, effort, progress
        self._timed, self._schedule = effort.games is None, Schedule(handle, effort)
        self._job = self._schedule.job
        self._tally, self._rungs = Tally(), list[Rung]()
        self._confirmed: dict[str, Breach] = {}
        self._complete = self._sampling = self._topping_up = False
        self._needs_floor = True
        self._start, self._deadline = time.monotonic(), math.inf

    def run(self, corpus: Sequence[Transcript] = ()) -> None:
        """Do all the work."""
        if self._timed:  # the budget is for games, not for loading and warming up
            self._gather(self._schedule.warming(self._pool.size))
        self._start = time.monotonic()
        self._deadline = self._start + self._effort.budget if self._timed else math.inf
        if corpus:
            self._gather([self._job(recheck, list(map(portable, corpus)))])
        self._sampling = True
        sampling = self._schedule.sampling(self._rungs, self._seconds_left)
        # Under a budget, a worker that would wait for the last ladder samples the others' sizes.
        self._gather(self._schedule.opening(self._pool.size), sampling if self._timed else None)
        if self._rungs:
            self._gather(sampling)
        self._sampling = False
        self._reach_floor()
        self._conclude()

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _reach_floor(self) -> None:
        """Play what the claims still lack for a pass, however slow the learner is."""
        if self._timed:
            overtime = max(LEAST_OVERTIME, OVERTIME_BUDGETS * self._effort.budget)
            self._deadline = time.monotonic() + overtime
        self._topping_up = True
        for attempt in range(TOP_UPS):
            if not (lacking := self._weakest_evidence()):
                break
            if self._seconds_left() <= 0:
                self._tally.counts["out_of_time"] += 1
                break
            self._gather(
                self._schedule.topping_up(lacking, self._rungs, attempt, self._seconds_left)
            )
            if self._weakest_evidence() == lacking and self._seconds_left() > 0:
                break  # more of the same games would not count either
        self._topping_up = False

    def _weakest_evidence(self) -> Evidence | None:
        """That of the undecided claim which is furthest from the floor, if any is short of it."""
        names = (
            self._handle.headings.keys() - self._handle.worst_cases - self._tally.breaches.keys()
        )
        short = [each for each in map(self._tally.evidence, sorted(names)) if not each.enough]
        return max(short, key=lambda evidence: evidence.missing, default=None)

    def salvage(self) -> None:
        """After Ctrl-C, confirm the refutations that were found, as they are."""
        if not self._complete:
            self._confirm({name: [game] for name, game in self._refuting().items()})

    def replay(self, game: Transcript) -> None:
        """Try this game. A `worst_case` claim has a problem of its own, so that is explored."""
        if game.flaw and game.flaw.undecided:
            # A leak or a rare coin toss does not show in one game, so check all over again.
            return self.run([game])
        # "Fixed" is said of this game alone, so it takes no floor of other games.
        self._needs_floor = False
        self._gather([self._job(recheck, [portable(game)]), *self._schedule.worst_cases()])
        self._conclude(shrinking=False)

    def _gather(self, jobs: Iterable[Job[Any]], spare: Iterator[Job[Any]] | None = None) -> None:
        """Run jobs side by side, and `spare` ones as well once there are sizes for them.

        For a fixed scope, outcomes are taken in order, so that workers make no difference.
        """
        waiting = iter(jobs)
        with _running(self._pool, ()) as queue:
            while not self._tally.doubt:
                running = [future for future in queue if not future.done()]
                ready = [f for f in queue if f not in running and (self._timed or f is queue[0])]
                if ready:
                    queue.remove(ready[0])
                    self._take(ready[0].result())
                elif len(running) < self._pool.size and (
                    job := self._next(waiting) or (spare and self._rungs and self._next(spare))
                ):
                    queue.append(self._pool.submit(job))
                elif not queue:
                    return
                else:
                    wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
                    self._report_progress()

    def _next(self, waiting: Iterator[Job[Any]]) -> Job[Any] | None:
        out_of_time = self._tally.settled and time.monotonic() > self._deadline
        return None if out_of_time else next(waiting, None)

    def _report_progress(self) -> None:
        effort, spent = self._effort, time.monotonic() - self._start
        done = self._tally.counts["games"] / effort.games if effort.games else spent / effort.budget
        self._progress(min(done, 1))

    def _take(self, outcome: Outcome[Any]) -> None:
        if outcome.refusal:
            raise InputError(outcome.refusal)
        tally = outcome.value or Tally()
        if isinstance(tally, tuple):
            tally, rungs = tally
            self._rungs += rungs
        if outcome.failure and outcome.notes == (SOLVING,):
            tally.counts["symbolic_gave_up"] += 1
            tally.limits.append(f"the solver {outcome.failure}")
        elif outcome.failure:
            game = recover(outcome.notes, self._handle.concepts, self._handle.contract)
            if game and outcome.waited and self._is_merely_slow(game, outcome.waited):
                tally.counts["unfinished"] += 1
                tally.limits.append(f"a game on {game.problem.m:,} points was too slow to finish")
            else:
                who = "the learner, or a claim's function," if game else "the check"
                hint = "; if it is only slow, raise the timeout" if outcome.waited else ""
                hint += f". {STATE_THE_LIMIT}" if hint and self._topping_up else ""
                tally.doubt = Doubt(f"{who} {outcome.failure}{hint}", game)
        self._tally.add(tally)
        if self._timed and self._tally.settled:
            # The author has a bug to look at. The other claims get a little longer, not all of it.
            self._deadline = min(self._deadline, time.monotonic() + self._effort.budget / 20)

    def _is_merely_slow(self, game: Transcript, waited: float) -> bool:
        """Whether half of these points are slow already, so that the silence is no sudden jump."""
        if game.problem.m < 8 or not self._sampling:
            return False
        half = self._pool.submit(self._job(seconds_on_half, game)).result()
        return half.failure is None and (half.value or 0) > waited / SLOWER_ON_DOUBLING

    def _refuting(self) -> dict[str, Transcript]:
        found = self._tally.breaches.items()
        return {name: each.game for name, each in found if each.verdict is Verdict.REFUTED}

    def _conclude(self, shrinking: bool = True) -> None:
        """Shrink and confirm each refutation, and repeat some games in a process of their own."""
        tally, found = self._tally, self._refuting()
        seconds = max(2, self._effort.budget / 2) if self._timed else math.inf
        jobs = [self._job(shrink, *each, seconds) for each in found.items() if shrinking]
        if (
            games := tally.games_to_repeat[:: -1 - len(tally.games_to_repeat) // 30]
        ) and not tally.doubt:
            # The user's own processes each have another hash seed, so the play must not need ours.
            jobs.append(replace(self._job(repeat, games, fresh=True), hash_seed=1))
        with _running(self._pool, jobs) as futures:
            outcomes = (future.result() for future in futures)
            shrunk = {name: next(outcomes).value for name in found if shrinking}
            for outcome in outcomes:
                self._take(outcome)
        if games and (original := self._handle.original) and not tally.doubt:
            broken = set(tally.breaches)
            tally.add(play_like_copies(original, games, broken, self._effort.timeout))
        self._confirm({n: [*filter(None, [shrunk.get(n)]), game] for n, game in found.items()})
        self._complete = True

    def _confirm(self, versions: dict[str, list[Transcript]]) -> None:
        """For each invariant, adopt the first of its games that breaks it in a fresh process.

        The process is on this machine, since another may lack something that the learner needs.
        """
        if not versions:
            return
        at_home = Schedule(self._handle.at_home(), self._effort).job
        jobs = [at_home(confirm, name, games[0], fresh=True) for name, games in versions.items()]
        with local_pool(self._pool) as pool, _running(pool, jobs) as futures:
            answers = [future.result().value for future in futures]
        for (name, (game, *others)), answer in zip(versions.items(), answers, strict=True):
            if isinstance(answer, Breach):
                self._adopt(name, answer)
            elif others:
                self._confirm({name: others})
            elif not self._tally.doubt:
                doubt = answer or not_broken_again(name, game)
                elsewhere = ". Or the cluster's machines lack a file or a library that it needs"
                reason = doubt.reason + (elsewhere if self._pool.remote else "")
                self._tally.doubt = replace(doubt, reason=reason)

    def _adopt(self, name: str, breach: Breach) -> None:
        """Take a confirmed breach as a refutation, unless it was only a copy that failed."""
        original, seconds = self._handle.original, (1 + WARM_UP_TIMEOUTS) * self._effort.timeout
        if original and (doubt := doubt_of_breach(original, name, breach.game, seconds)):
            self._tally.doubt = self._tally.doubt or doubt
        else:
            self._confirmed[name] = breach

    def results(self) -> list[Result]:
        """One result for each claim. Only a confirmed refutation is reported as one."""
        breaches = dict(self._confirmed)
        for name, breach in self._tally.breaches.items():
            if name not in breaches and (breach.verdict is Verdict.UNKNOWN or not self._complete):
                breaches[name] = (
                    breach if breach.verdict is Verdict.UNKNOWN else _unconfirmed(breach)
                )
        tally = replace(self._tally, breaches=breaches)
        results = []
        for name, heading in self._handle.headings.items():
            finding = finding_of(
                tally, heading.claim, name, worst_case=name in self._handle.worst_cases
            )
            if self._needs_floor:
                finding = held_to_floor(finding, tally, name)
            if not self._complete and not finding.counterexample:
                detail = "interrupted" + (finding.summary and f" after {finding.summary}")
                finding = replace(finding, verdict=Verdict.UNKNOWN, detail=detail)
            if finding.scope.get("exhausted", finding.scope).get("trusts_key"):
                heading = replace(heading, trusts=(*heading.trusts, TRUE_KEY))
            if finding.scope.get("symbolic", {}).get("proposals"):
                heading = replace(heading, trusts=(*heading.trusts, TRUE_ENCODING))
            results.append(Result.of(heading, finding))
        return results


@contextmanager
def _running(pool: Pool, jobs: Iterable[Job[Any]]) -> Iterator[deque[Future[Outcome[Any]]]]:
    """The jobs' futures. Any that are still in the queue at the end are abandoned."""
    queue = deque(map(pool.submit, jobs))
    try:
        yield queue
    finally:
        for future in queue:
            pool.abandon(future)


def _unconfirmed(breach: Breach) -> Breach:
    reason = f"interrupted before this was confirmed: {breach.flaw.reason}"
    flaw = replace(breach.flaw, reason=reason, undecided=True)
    return Breach(Verdict.UNKNOWN, replace(breach.game, flaw=flaw))

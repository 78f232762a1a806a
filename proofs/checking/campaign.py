"""Running one candidate's jobs, and confirming what they find."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from clusterproof.proofs.checking.candidate_handle import CandidateHandle
from clusterproof.proofs.checking.copy_checks import doubt_of_breach, play_like_copies
from clusterproof.proofs.checking.coverage_tools import arcs_beside_the_learner
from clusterproof.proofs.checking.engines.saved_games import repeated_games, saved_games
from clusterproof.proofs.checking.engines.shrink import shrink
from clusterproof.proofs.checking.engines.size_ramp import unclimbed
from clusterproof.proofs.checking.fixed_scope import FixedScope
from clusterproof.proofs.checking.job_plan import WARM_UP_TIMEOUTS, Effort, JobPlan
from clusterproof.proofs.checking.judge.confirmation import (
    confirm,
    confirm_refutations,
    not_broken_again,
)
from clusterproof.proofs.checking.judge.floor import Evidence
from clusterproof.proofs.checking.judge.refereed_game import Breach
from clusterproof.proofs.checking.judge.tally import Count, Doubt, Rung, Tally
from clusterproof.proofs.checking.judge.tracer import Arc
from clusterproof.proofs.checking.judge.verdict_from_tally import finding_of, result_of
from clusterproof.proofs.checking.lost_jobs import tally_of_lost_job
from clusterproof.proofs.checking.rota import Rota, share_after_failure
from clusterproof.proofs.verdicts import Finding, Result, Verdict
from clusterproof.proofs.workers.pool import Pool, local_pool
from clusterproof.proofs.workers.supervisor import Job, Outcome
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import InputError
from clusterproof.spec.support.stand_ins import portable
from clusterproof.spec.transcript import Transcript

#: To reach the floor, a campaign may run over by this many budgets, and by at least these seconds.
OVERTIME_BUDGETS = 2
LEAST_OVERTIME = 20
#: Not every game counts for every claim, so the missing ones are asked for up to this many times.
TOP_UPS = 8
#: After a failure, a job that is still running so long past the end of the search is abandoned.
STRAGGLING_SECONDS = 0.03
#: Shrinking may take this share of the budget, and at least these seconds.
SHRINKING_SHARE, LEAST_SHRINKING = 0.5, 2
#: About so many of the workers' games are played again in another process.
GAMES_TO_REPEAT = 30
#: How often progress is reported, in seconds.
PROGRESS_SECONDS = 0.2

_ENDED_EARLY = "the search ended early, since a claim had failed"
_NO_OWN_CASE = (
    "no game was played on the strategy in cases=: it gave no case, or the assumptions ruled out "
    "each one, or the learner refused it"
)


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
        self._timed = effort.games is None
        self._plan, self._tally = JobPlan(handle, effort), Tally()
        self._complete = self._sampling = self._topping_up = False
        self._needs_floor = True
        self._start, self._deadline, self._failed_at = time.monotonic(), math.inf, math.inf

    def run(self, corpus: Sequence[Transcript] = ()) -> None:
        """Do all the work, starting with those of the saved games that are this candidate's."""
        if self._timed:  # the budget is for games, not for loading and warming up
            self._gather(self._plan.warming(self._pool.size))
        self._start = time.monotonic()
        self._deadline = self._start + self._effort.budget if self._timed else math.inf
        if covered := list(filter(self._handle.covers, corpus)):
            self._gather([self._saved(covered)])
        self._tally.limits += self._handle.near_misses(corpus)
        self._search()
        self._reach_floor()
        self._conclude()

    def replay(self, game: Transcript) -> None:
        """Try this game. A `worst_case` claim has a problem of its own, so that is explored."""
        if game.flaw and game.flaw.undecided:
            # A leak or a rare coin toss does not show in one game, so check all over again.
            return self.run([game])
        # "Fixed" is said of this game alone, so it takes no floor of other games.
        self._needs_floor = False
        self._gather([self._saved([game]), *self._plan.worst_cases()])
        self._conclude(shrinking=False)

    def sample(self, sizes: Sequence[Size]) -> None:
        """Play only the fixed number of random games, up to these sizes. There is no floor."""
        self._needs_floor = False
        scope = FixedScope(self._plan, self._effort.games or 0)
        self._gather(scope.random_jobs(list(map(Rung, sizes))))
        self._conclude()

    def salvage(self) -> None:
        """After Ctrl-C, confirm the refutations that were found, as they are."""
        if not self._complete:
            confirm_refutations(self._tally, {}, self._confirm_all)

    def findings(self) -> dict[str, Finding]:
        """What the judge says of each invariant, by name. None is green unless the run ended."""
        findings = {}
        for name, heading in self._handle.headings.items():
            worst_case = name in self._handle.worst_cases
            finding = finding_of(
                self._tally,
                heading.claim,
                name,
                worst_case=worst_case,
                needs_floor=self._needs_floor,
            )
            if not self._complete and not finding.counterexample:
                detail = "interrupted" + (finding.summary and f" after {finding.summary}")
                finding = replace(finding, verdict=Verdict.UNKNOWN, detail=detail)
            findings[name] = finding
        return findings

    def results(self) -> list[Result]:
        """One result for each claim."""
        headings = self._handle.headings
        return [result_of(headings[name], finding) for name, finding in self.findings().items()]

    def arcs_run(self) -> set[Arc]:
        """The steps between the user's lines that the games took, for a coverage tool."""
        games = self._games_to_repeat()
        beside = self._pool.submit(self._plan.job(arcs_beside_the_learner, games)).result()
        return self._tally.arcs | (beside.value or set())

    def _games_to_repeat(self) -> list[Transcript]:
        """The latest games come first, since a leak has had longest to show in them."""
        kept = self._tally.games_to_repeat
        return kept[:: -(1 + len(kept) // GAMES_TO_REPEAT)]

    def _saved(self, games: Sequence[Transcript]) -> Job[Tally]:
        return self._plan.run(partial(saved_games, games=list(map(portable, games))))

    def _seconds_left(self) -> float:
        deadline = self._deadline
        if self._timed and self._sampling:
            share = share_after_failure(self._tally)
            deadline = min(deadline, self._failed_at + share * self._effort.budget)
        return deadline - time.monotonic()

    def _search(self) -> None:
        """Explore the tiny problems, find which sizes the learner copes with, and search them."""
        tally, self._sampling = self._tally, True
        tally.engines.update(dict.fromkeys(self._plan.promised, 0))
        if games := self._effort.games:
            scope = FixedScope(self._plan, games)
            self._gather(scope.opening())
            self._gather(scope.jobs(tally.rungs) if tally.rungs else ())
        else:
            rota = Rota(self._plan, tally, self._seconds_left)
            self._gather(rota.opening(), to_the_end=True)
            self._gather(rota.jobs())
            failed, ladders = self._has_failed(), self._handle.ladders
            tally.limits += [_ENDED_EARLY] if failed else unclimbed(ladders, tally)
        self._sampling = False
        is_owed = self._handle.has_own_cases and not tally.own_cases
        if is_owed and not self._has_failed():
            tally.doubt = tally.doubt or Doubt(_NO_OWN_CASE)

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
                self._tally.counts[Count.OUT_OF_TIME] += 1
                break
            self._gather(self._plan.topping_up(lacking, self._tally, attempt, self._seconds_left))
            if self._weakest_evidence() == lacking and self._seconds_left() > 0:
                break  # more of the same games would not count either
        self._topping_up = False

    def _weakest_evidence(self) -> Evidence | None:
        """That of the undecided claim which is furthest from the floor, if any is short of it."""
        names = self._handle.headings.keys() - self._handle.worst_cases - set(self._tally.breaches)
        short = [each for each in map(self._tally.evidence, sorted(names)) if not each.enough]
        return max(short, key=lambda evidence: evidence.missing, default=None)

    def _gather(self, jobs: Iterable[Job[Tally]], to_the_end: bool = False) -> None:
        """Run jobs side by side, and take in what they find.

        Unless they are to run `to_the_end`, they are abandoned soon after a claim has failed.
        """
        waiting = iter(jobs)
        with _running(self._pool, ()) as queue:
            while not self._tally.doubt:
                running = [future for future in queue if not future.done()]
                # A fixed scope takes outcomes in order, so that the workers make no difference.
                takeable = list(queue) if self._timed else list(queue)[:1]
                if ready := [future for future in takeable if future not in running]:
                    queue.remove(ready[0])
                    self._take(ready[0].result())
                elif len(running) < self._pool.size and (job := self._next(waiting)):
                    queue.append(self._pool.submit(job))
                elif not queue or (self._is_overdue() and not to_the_end):
                    return
                else:
                    seconds = STRAGGLING_SECONDS if self._has_failed() else PROGRESS_SECONDS
                    wait(running, timeout=seconds, return_when=FIRST_COMPLETED)
                    self._report_progress()

    def _is_overdue(self) -> bool:
        """Whether a failure has been waiting to be reported for as long as the others are given."""
        return self._sampling and self._has_failed() and self._seconds_left() < -STRAGGLING_SECONDS

    def _next(self, waiting: Iterator[Job[Tally]]) -> Job[Tally] | None:
        return None if self._has_failed() and self._seconds_left() < 0 else next(waiting, None)

    def _has_failed(self) -> bool:
        return bool(self._tally.refuting) or self._tally.has_endless_game

    def _report_progress(self) -> None:
        effort, games = self._effort, self._tally.counts[Count.GAMES]
        spent = time.monotonic() - self._start
        self._progress(min(1, games / effort.games if effort.games else spent / effort.budget))

    def _take(self, outcome: Outcome[Tally]) -> None:
        if outcome.refusal:
            raise InputError(outcome.refusal)
        tally = outcome.value
        if outcome.failure or tally is None:
            phase = {"sampling": self._sampling, "topping_up": self._topping_up}
            tally = tally_of_lost_job(outcome, self._pool, self._plan, **phase)
        self._tally.add(tally)
        if self._has_failed():
            self._failed_at = min(self._failed_at, time.monotonic())

    def _conclude(self, shrinking: bool = True) -> None:
        """Shrink and confirm each refutation, and repeat some games in a process of their own."""
        tally, budget = self._tally, self._effort.budget
        to_shrink = tally.refuting if shrinking else {}
        seconds = max(LEAST_SHRINKING, SHRINKING_SHARE * budget) if self._timed else math.inf
        jobs: list[Job[Any]] = [
            self._plan.job(shrink, *each, seconds) for each in to_shrink.items()
        ]
        if (games := self._games_to_repeat()) and not tally.doubt:
            # The user's own processes each have another hash seed, so the play must not need ours.
            repeating = self._plan.run(partial(repeated_games, games=games))
            jobs.append(replace(repeating, fresh=True, hash_seed=1))
        with _running(self._pool, jobs) as futures:
            outcomes = (future.result() for future in futures)
            shrunk = {name: game for name in to_shrink if (game := next(outcomes).value)}
            for outcome in outcomes:
                self._take(outcome)
        if games and (original := self._handle.original) and not tally.doubt:
            tally.add(play_like_copies(original, games, set(tally.breaches), self._effort.timeout))
        confirm_refutations(tally, shrunk, self._confirm_all)
        self._complete = True

    def _confirm_all(self, games: Mapping[str, Transcript]) -> list[Breach | Doubt]:
        """Play each game in a fresh process on this machine: another may lack what is needed."""
        if not games:
            return []
        jobs = (self._plan.job(confirm, *each, at_home=True) for each in games.items())
        fresh = [replace(job, fresh=True) for job in jobs]
        with local_pool(self._pool) as pool, _running(pool, fresh) as futures:
            answers = [future.result().value for future in futures]
        return list(map(self._weighed, games.keys(), games.values(), answers))

    def _weighed(
        self, name: str, game: Transcript, answer: Breach | Doubt | None
    ) -> Breach | Doubt:
        """A worker's answer, unless it was only a copy of the learner that failed."""
        if isinstance(answer, Breach):
            original, seconds = self._handle.original, (1 + WARM_UP_TIMEOUTS) * self._effort.timeout
            if original and (doubt := doubt_of_breach(original, name, answer.game, seconds)):
                # Even if another game breaks them both, the copy's passes now mean nothing.
                self._tally.doubt = self._tally.doubt or doubt
                return doubt
            return answer
        doubt = answer or not_broken_again(name, game)
        elsewhere = ". Or the cluster's machines lack a file or a library that it needs"
        return replace(doubt, reason=doubt.reason + elsewhere) if self._pool.remote else doubt


@contextmanager
def _running(pool: Pool, jobs: Iterable[Job[Any]]) -> Iterator[deque[Future[Outcome[Any]]]]:
    """The jobs' futures. Any that are still in the queue at the end are abandoned."""
    queue = deque(map(pool.submit, jobs))
    try:
        yield queue
    finally:
        for future in queue:
            pool.abandon(future)

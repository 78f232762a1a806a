"""Checking claims on games that Hypothesis generates."""

from __future__ import annotations

import hypothesis

from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking import hypothesis_strategies as strategies
from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.sampler import Sampler
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.tally import Count, Tally
from clusterproof.spec.claims import distinct_points


def hypothesis_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play the task's games, up to the size of its last rung, steered towards long ones."""
    sampler = Sampler(candidate, task, tally)
    claims, largest = candidate.claims, task.rungs[-1].size
    cases = strategies.cases(
        claims.concepts,
        max_points=largest.m,
        max_dim=largest.dim,
        max_k=largest.k,
        distinct=distinct_points in claims.assuming,
        contract=claims.contract,
    )

    # Every setting is given, since the default profile changes when CI is set.
    @hypothesis.seed(task.seed)
    @hypothesis.settings(
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        max_examples=int(task.games),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(cases, strategies.teachers())
    def play(case: Case, teacher: Teacher) -> None:
        if not candidate.assumes(*case):
            tally.counts[Count.REJECTED] += 1
            return
        played = sampler.referee(case, teacher)
        sampler.count(played)
        hypothesis.target(len(played.rounds))

    play()

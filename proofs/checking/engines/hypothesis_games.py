"""Checking claims on games that Hypothesis generates."""

from __future__ import annotations

import hypothesis

from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking import hypothesis_strategies as strategies
from clusterproof.proofs.checking.generators.coverage_labels import situations
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.spec.claims import distinct_points
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem


def generate(candidate: Candidate, largest: Size, examples: int, seed: int = 0) -> Tally:
    """Play up to `examples` games, steered towards long ones. Failures are not yet shrunk."""
    tally, claims = Tally(), candidate.claims
    cases = strategies.cases(
        claims.concepts,
        max_points=largest.m,
        max_dim=largest.dim,
        max_k=largest.k,
        distinct=distinct_points in claims.assuming,
        contract=claims.contract,
    )

    # Every setting is given, since the default profile changes when CI is set.
    @hypothesis.seed(seed)
    @hypothesis.settings(
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        max_examples=examples,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(cases, strategies.teachers())
    def play(case: tuple[Problem, Partition], teacher: Teacher) -> None:
        if not candidate.assumes(*case):
            tally.counts["rejected"] += 1
            return
        played = play_refereed(candidate, *case, teacher, skip=tally.settled)
        tally.count(played)
        tally.situations.update(situations(played))
        hypothesis.target(len(played.rounds))

    with tally.doubting():
        play()
    return tally

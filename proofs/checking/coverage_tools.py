"""Telling coverage.py, and so `pytest --cov`, which of the user's lines the workers ran."""

from __future__ import annotations

import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Collection, Sequence
from types import FrameType
from typing import Any

from clusterproof.proofs.checking.generators.draw import dice_for, draw_case
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.learner_code import is_users_module
from clusterproof.proofs.checking.judge.refereed_game import play_again
from clusterproof.proofs.checking.judge.tracer import Arc, TraceFunction, follow
from clusterproof.proofs.workers.worker_main import keep
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.transcript import Transcript


def measurement() -> Any:
    """The `Coverage` object that is measuring this process, or None."""
    return (coverage := sys.modules.get("coverage")) and coverage.Coverage.current()


def arcs_beside_the_learner(candidate: Candidate, games: Sequence[Transcript]) -> set[Arc]:
    """What the user's class, assumptions and claims run, when these games are played again.

    The campaign itself follows the learner alone, since tracing the rest would slow every check.
    """
    arcs = defaultdict[Arc, int](int)

    def on_call(frame: FrameType, event: str, argument: object) -> TraceFunction | None:
        is_users = is_users_module(str(frame.f_globals.get("__name__")))
        return follow(frame, arcs, lambda: None) if is_users else None

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        list(candidate.claims.concepts.ladders()), list(candidate.claims.concepts.tiny())
        for number, game in enumerate(map(candidate.adopt, games)):
            problem = game.problem
            size = Size(problem.m, problem.dim, problem.k)
            if problem.k in problem.concepts.k_values and problem.dim in problem.concepts.dims:
                draw_case(candidate, dice_for(candidate, number), size, hard=number % 2 == 0)
            if game.target and candidate.case(problem, game.target):
                play_again(candidate, game)
            keep(set(arcs))
    finally:
        sys.settrace(before)
    return set(arcs)


def record(coverage: Any, arcs: Collection[Arc]) -> None:
    """Add the arcs to the measurement, in those files that it is measuring."""
    with warnings.catch_warnings():  # it takes this for the end, and misses what is yet to run
        warnings.simplefilter("ignore")
        data = coverage.get_data()
    measured = {os.path.realpath(file): file for file in data.measured_files()}
    steps = defaultdict[str, set[tuple[int, int]]](set)
    for file, start, end in arcs:
        if name := measured.get(os.path.realpath(file)):
            steps[name].add((start, end))
    if coverage.get_option("run:branch"):
        data.add_arcs(steps)
    else:
        data.add_lines({name: {end for _, end in steps[name] if end > 0} for name in steps})

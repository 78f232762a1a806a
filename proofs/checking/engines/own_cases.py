"""The cases of a user's own Hypothesis strategy."""

from __future__ import annotations

import reprlib
from itertools import cycle
from typing import Any

from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.hypothesis_games import EXAMPLES_A_SECOND
from clusterproof.proofs.checking.engines.hypothesis_run import counted_game, run_hypothesis
from clusterproof.proofs.checking.engines.sampler import Sampler
from clusterproof.proofs.checking.generators.draw import draw_teacher
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import EngineName, Tally
from clusterproof.spec.claims import Claims
from clusterproof.spec.errors import InputError
from clusterproof.spec.problem import Problem

#: So many different cases are played however little effort is asked for, if there are so many.
FEWEST_CASES = 30


def own_cases(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play each new case once, and if there are no more, the same ones with other teachers.

    Hypothesis draws the case alone. If it drew the replies too, it would spend its examples on a
    few cases, and miss most of a short list.
    """
    tally.engine = EngineName.OWN_CASES
    sampler, claims = Sampler(candidate, task, tally, "own cases", task.seed), candidate.claims
    met: dict[int, Case] = {}

    def play(drawn: Any) -> RefereedGame | None:
        problem, target = case = _as_case(drawn, claims)
        fingerprint = hash((problem.points, problem.k, problem.seed, target))
        if fingerprint in tally.own_cases or fingerprint in task.own_cases:
            met[fingerprint] = case
            return None
        if played := counted_game(sampler, case, draw_teacher(sampler.rng)):
            met[fingerprint] = case
            tally.own_cases.add(fingerprint)
        return played

    examples = max(FEWEST_CASES, int(min(task.games, EXAMPLES_A_SECOND * task.seconds)))
    owed, source = FEWEST_CASES - len(task.own_cases), "the strategy in cases="
    run_hypothesis(sampler, claims.cases, play, examples=examples, owed=owed, source=source)
    for case in cycle(met.values()):
        if not (sampler.has_more() and counted_game(sampler, case, draw_teacher(sampler.rng))):
            return


def _as_case(drawn: Any, claims: Claims) -> Case:
    """What the strategy gave, under the claims' own class and contract."""
    match drawn:
        case (Problem() as given, target):
            if given.concepts.slug != claims.concepts.slug:
                raise InputError(
                    f"it gave a problem of {given.concepts!r}, not {claims.concepts!r}"
                )
            problem = claims.problem_on(given.points, given.k, given.seed)
            return problem, problem.target(target)
    raise InputError(f"it gave {reprlib.repr(drawn)}, not a pair of a Problem and its target")

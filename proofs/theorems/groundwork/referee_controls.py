"""Controls for the referee: a scripted learner just on each side of every line that it draws.

The shipped learners keep their claims, so they would stay green under a referee that objects to
too little. Each control is judged in a single game, and by the explorer, which has to find it.
"""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from clusterproof.impl.teachers.strategies import naming
from clusterproof.proofs.checking.engines.engine import run_engine
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import every_game, worst_cases
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.confirmation import confirm_refutations, confirming_here
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.checking.judge.verdict_from_tally import finding_of
from clusterproof.proofs.ledger.entry import Topic, refuted
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.spec.claims import claims, exactly_k
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.invariants import (
    FINISHES,
    PARTITIONS,
    Judgeable,
    Predicate,
    Step,
    WorstCase,
    potential,
    pure,
    queries_at_most,
    same_as,
    worst_case,
)
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, named_points

ENTRIES = Topic()

#: Every target has two clusters, so following merges takes three queries.
PROBLEM = Problem([[0], [1], [2], [3]], AllPartitions(), 2)
TARGET = Partition([[0, 2, 3], [1]])
#: The first reply that sets a script off. It is the last that the explorer tries, sides swapped.
CUE = Merge(frozenset({3}), frozenset({2}))
#: The only reply to this is a split, so it wastes exactly one query.
WASTED = [[0, 1, 2, 3]]
#: A game on four points is given up past 1,000 + 20m queries.
ROUND_LIMIT = 1080

GREEN, REFUTED, UNKNOWN = "green", Verdict.REFUTED.value, Verdict.UNKNOWN.value


class Scripted:
    """Follows merges from singletons. After the cue, it first proposes or raises its script."""

    def __init__(self, problem: Problem, script: Sequence[Any] = ()) -> None:
        self.clusters = [frozenset({i}) for i in range(problem.m)]
        self.script = script
        self.heard: list[Rejection] = []

    @property
    def cued(self) -> bool:
        """Whether the first reply was the cue."""
        return self.heard[:1] == [CUE]

    def propose(self) -> Any:
        if not self.cued or len(self.heard) > len(self.script):
            return self.clusters
        line = self.script[len(self.heard) - 1]
        return _fail(line) if isinstance(line, type) else line

    def observe(self, reply: Rejection) -> None:
        self.heard.append(reply)
        if isinstance(reply, Merge):
            joined = [each for each in self.clusters if each & (reply.first | reply.second)]
            others = [each for each in self.clusters if each not in joined]
            self.clusters = [*others, frozenset[int]().union(*joined)]


class _CrashesOnCue(Scripted):
    def observe(self, reply: Rejection) -> None:
        super().observe(_fail() if reply == CUE and not self.heard else reply)


class _SlowerWithoutCue(Scripted):
    """The longest game is judged again on its own, so this keeps the script out of that game."""

    def propose(self) -> Any:
        stalls = not self.cued and len(self.heard) == 1
        return Partition.singletons(PROBLEM.m) if stalls else super().propose()


class _Circles(Scripted):
    def propose(self) -> Any:
        return WASTED if self.cued else self.clusters

    def state_key(self) -> Hashable:
        return self.cued, bool(self.heard), frozenset(self.clusters)


class _Forgets(Scripted):
    """Its key is true, and the same after the cue as after the cue's mirror image."""

    def state_key(self) -> Hashable:
        return frozenset(self.clusters)


class _Tosses(Scripted):
    """Wastes the rounds that the global generators choose, but never two running."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.wasting = False

    def propose(self) -> Any:
        self.wasting = not self.wasting and random.random() + np.random.random() > 1
        return WASTED if self.wasting else self.clusters


def _fail(error: type[Exception] = ValueError) -> Any:
    raise error("as scripted")


def _playing(*script: Any) -> Factory:
    return partial(Scripted, script=script)


class Control(NamedTuple):
    """A learner and a claim, and the verdict that the claim's meaning calls for."""

    what: str
    verdict: str
    invariant: Judgeable
    learner: Factory = Scripted


def _purity() -> Iterator[Control]:
    for verdict, proposal in (
        (GREEN, [[0], [1], [2], [3]]),
        (REFUTED, [[0, 1], [2], [3]]),  # pure for the first of the three targets that are left
        (REFUTED, [[0], [1, 2, 3]]),  # impure only past the first cluster
        (REFUTED, WASTED),
    ):
        learner = partial(_SlowerWithoutCue, script=[proposal])
        yield Control(f"the proposal {proposal}", verdict, pure, learner)


def _bounds() -> Iterator[Control]:
    bounds: dict[str, Sequence[Any]] = {
        GREEN: (4, 4.0, Fraction(9, 2), np.int64(4), 10**400),
        REFUTED: (3, 3.5, 3.999, 4 - Fraction(1, 10**30), 0, -1),
        UNKNOWN: (math.inf, math.nan, None, True, "4"),
    }
    for verdict, values in bounds.items():
        for value in values:
            claim = queries_at_most(partial(lambda value, problem: value, value))
            what = f"4 queries under a bound of {value!r:.70}"
            yield Control(what, verdict, claim, _playing(WASTED))
    yield Control("a bound that raises", UNKNOWN, queries_at_most(lambda problem: _fail()))


def _worst_cases() -> Iterator[Control]:
    for verdict, at_most in ((GREEN, 5), (GREEN, 4), (REFUTED, 3), (REFUTED, 0)):
        claim = worst_case(PROBLEM, at_most=at_most)
        yield Control(f"4 queries with at_most={at_most}", verdict, claim, _playing(WASTED))
    for other in (
        Problem([[0], [1], [2], [4]], AllPartitions(), 2),
        Problem(PROBLEM.points, AllPartitions(), 3),
        Problem(PROBLEM.points, AllPartitions(), 2, seed=1),
    ):
        yield Control(f"a claim about {other!r}, not this one", GREEN, worst_case(other, at_most=1))


def _level(levels: Sequence[Any], learner: Scripted) -> Any:
    """The potential takes these levels in the games that open with the cue."""
    return (levels if learner.cued else (levels[0], 1, 0))[len(learner.heard)]


def _potentials() -> Iterator[Control]:
    runs: dict[str, Sequence[Sequence[Any]]] = {
        GREEN: ((2, 1, 0), (9, 5, 1), (2.0, Fraction(1), np.int64(0)), (2**53 + 1, 2**53, 0)),
        REFUTED: (
            *((2, 1, -1), (2, 0, -1)),  # negative
            *((2.5, 1, 0), (2, Fraction(1, 2), 0), (2, 1, 0.5)),  # fractional
            *((2, 2, 0), (2, 1, 1), (2, 0, 0)),  # level
            *((2, 3, 0), (2, 0, 1)),  # rising
        ),
        UNKNOWN: ((2, 1, None), (2, math.nan, 0), (2, True, 0), (2, 1)),  # the last one raises
    }
    for verdict, each in runs.items():
        for levels in each:
            yield Control(f"the levels {levels}", verdict, potential(partial(_level, levels)))


def _is_told_the_game(step: Step) -> bool:
    learner = step.learner
    replies = [each.reply for each in step.history]
    if step.queries != len(learner.heard) + 1 or replies != learner.heard:
        return False
    if not learner.heard:
        return step.previous is None and step.reply is None and len(step.proposal) == PROBLEM.m
    return (
        step.reply == learner.heard[-1]
        and set(step.proposal) == set(learner.clusters)
        and step.previous is not None
        and step.problem.contract.allows(learner.heard[-1], step.previous, step.target)
    )


def _predicates() -> Iterator[Control]:
    def in_last_round(step: Step) -> bool:
        return bool(step.learner.cued) and step.proposal == step.target

    predicates: list[tuple[str, str, Callable[[Step], Any]]] = [
        (GREEN, "compares its step with the game", _is_told_the_game),
        (GREEN, "is NumPy's True", lambda step: np.True_),
        (REFUTED, "is NumPy's False", lambda step: np.False_),
        (REFUTED, "is false in the first round", lambda step: step.previous is not None),
        (REFUTED, "is false in the last round", lambda step: not in_last_round(step)),
        (REFUTED, "is false for one target", lambda s: s.reply != CUE or s.target != TARGET),
        (GREEN, "allows three queries", lambda step: step.queries <= 3),
        (REFUTED, "allows two queries", lambda step: step.queries <= 2),
        (UNKNOWN, "returns None", lambda step: None if in_last_round(step) else True),
        (UNKNOWN, "returns 1", lambda step: 1),
        (UNKNOWN, "raises", lambda step: _fail() if in_last_round(step) else True),
    ]
    for verdict, what, holds in predicates:
        yield Control(f"a predicate that {what}", verdict, Predicate("holds", what, holds))


def _references() -> Iterator[Control]:
    singletons, pair, games = [[0], [1], [2], [3]], [[0], [1], [2, 3]], count()
    pairs: list[tuple[str, str, Factory, Factory]] = [
        (GREEN, "lists the same clusters in another order", Scripted, _playing(pair[::-1])),
        (GREEN, "wastes the same query", _playing(WASTED), _playing(WASTED)),
        (GREEN, "draws the same random numbers", _Tosses, partial(_Tosses)),
        (REFUTED, "is coarser in one round", Scripted, _playing(WASTED)),
        (REFUTED, "is finer in one round", Scripted, _playing(singletons)),
        (REFUTED, "has clusters of the same sizes", Scripted, _playing([[0, 1], [2], [3]])),
        (REFUTED, "differs in the last round", Scripted, _playing(pair, WASTED)),
        (REFUTED, "recalls what the learner's key omits", _Forgets, _playing(pair, WASTED)),
        (UNKNOWN, "raises in its constructor", Scripted, lambda problem: _fail()),
        (UNKNOWN, "raises in propose()", Scripted, _playing(ValueError)),
        (UNKNOWN, "raises in observe()", Scripted, _CrashesOnCue),
        (UNKNOWN, "proposes no partition", Scripted, _playing(None)),
        (UNKNOWN, "refuses the problem", Scripted, lambda problem: _fail(TooLarge)),
        (UNKNOWN, "gives up in the middle of a game", Scripted, _playing(TooLarge)),
        (
            UNKNOWN,
            "changes from game to game",
            Scripted,
            lambda problem: Scripted(problem, [WASTED if next(games) % 2 else singletons]),
        ),
    ]
    for verdict, what, learner, reference in pairs:
        yield Control(f"a reference that {what}", verdict, same_as(reference), learner)


def _partitions() -> Iterator[Control]:
    for verdict, proposal in (
        (GREEN, [(3, 2), {1}, [0]]),
        (REFUTED, [[0], [1], [2]]),
        (REFUTED, [[0], [1, 2], [2, 3]]),
        (REFUTED, [[0], [1, 2], [2]]),
        (REFUTED, [[0], [1], [2], [3], [4]]),
        (REFUTED, [[0], [1], [2], [-1]]),
        (REFUTED, None),
    ):
        yield Control(f"the proposal {proposal}", verdict, PARTITIONS, _playing(proposal))


def _endings() -> Iterator[Control]:
    learners: list[tuple[str, str, Factory]] = [
        (GREEN, "follows merges", Scripted),
        (REFUTED, "raises in its constructor", lambda problem: _fail()),
        (REFUTED, "raises in propose()", _playing(ValueError)),
        (REFUTED, "raises in observe()", _CrashesOnCue),
        (UNKNOWN, "gives up in the middle of a game", _playing(TooLarge)),
        (GREEN, "ends at the limit on queries", _playing(*[WASTED] * (ROUND_LIMIT - 3))),
        (UNKNOWN, "needs one query past the limit", _playing(*[WASTED] * (ROUND_LIMIT - 2))),
        (REFUTED, "goes in a circle, by its state_key()", _Circles),
    ]
    for verdict, what, learner in learners:
        yield Control(f"a learner that {what}", verdict, FINISHES, learner)


#: By the end of the result's id: what the controls are about, and the controls.
CONTROLS: dict[str, tuple[str, Callable[[], Iterator[Control]]]] = {
    "pure": ("proposals that are pure, or impure for some targets", _purity),
    "queries_at_most": ("bounds that are met, missed by one, fractional or no number", _bounds),
    "worst_case": ("worst cases that are met, missed by one or of another problem", _worst_cases),
    "potential": (
        "potentials that fall, or are negative, fractional, level or rising",
        _potentials,
    ),
    "predicate": ("predicates that hold, fail in one round or give no truth value", _predicates),
    "same_as": ("references that agree, differ in one round, fail or refuse", _references),
    "proposes_partitions": ("proposals that lose, repeat or invent a point", _partitions),
    "finishes": ("learners that finish, crash, give up or never end", _endings),
}


def _true_claims(name: str) -> tuple[Judgeable, ...]:
    return (
        queries_at_most(lambda problem: 9, name=f"{name}_bound"),
        potential(lambda learner: 9 - len(learner.heard), name=f"{name}_potential"),
        Predicate(f"{name}_predicate", "nothing", lambda step: True),
    )


def _judgements(control: Control) -> Iterator[tuple[str, Finding]]:
    """What each engine finds of the control's claim, declared alone and among true ones."""
    if control.invariant in (PARTITIONS, FINISHES):  # these two are always claimed
        yield from _judged(control)
        return
    yield from _judged(control, control.invariant)
    crowd = *_true_claims("first"), control.invariant, *_true_claims("last")
    yield from (
        (f"{engine}, among other claims,", found) for engine, found in _judged(control, *crowd)
    )


def _judged(control: Control, *declared: Judgeable) -> Iterator[tuple[str, Finding]]:
    claim = control.invariant
    claimed = claims(PROBLEM.concepts, *declared, assuming=exactly_k)
    candidate, one_game = Candidate("Control", control.learner, claimed), Tally()

    def found(tally: Tally, worst_case: bool = False) -> Finding:
        confirm_refutations(tally, {}, confirming_here(candidate))
        name = claim.name
        return finding_of(tally, name, name, worst_case=worst_case, needs_floor=False)

    one_game.count(play_refereed(candidate, PROBLEM, TARGET, naming([named_points(CUE)])))
    yield "a single game", found(one_game)
    yield "the explorer", found(run_engine(candidate, partial(every_game, problems=[PROBLEM])))
    if isinstance(claim, WorstCase) and claim.problem == PROBLEM:
        searched = run_engine(candidate, worst_cases)
        yield "the search for the worst case", found(searched, worst_case=True)


def judge(controls: Callable[[], Iterator[Control]]) -> Finding:
    """Refuted at the first control that an engine misjudges."""
    verdicts = Counter[str]()
    for control in controls():
        for engine, finding in _judgements(control):
            if (given := GREEN if finding.verdict.ok else finding.verdict) != control.verdict:
                detail = f"{control.what} should be {control.verdict}, and {engine} says {given}"
                return refuted(detail)
        verdicts[control.verdict] += 1
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    summary = f"{verdicts.total()} chosen controls on {PROBLEM.m} points: {counts}"
    return Finding(verdict=Verdict.WITNESSED, summary=summary, scope=dict(verdicts))


for _name, (_about, _controls) in CONTROLS.items():
    ENTRIES.claim(
        f"referee.{_name}",
        f"a single game and the explorer both give the right verdict on chosen {_about}",
        method="scripted learners on each side of the line",
    )(partial(judge, _controls))

"""Ledger entries that run directed cases, and require them to reach every branch of a learner."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from types import ModuleType
from typing import Any, assert_never

import networkx as nx

from clusterproof.impl import version_space
from clusterproof.impl.teachers.strategies import first
from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.generators.draw import draw_teacher
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.repeats import Keys
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.ledger.branch_probes import Probed, imported_by
from clusterproof.proofs.ledger.entry import DERIVED, Entry, refuted, sampled, unknown, vacuous
from clusterproof.proofs.ledger.learner_entries import shrink_and_confirm, subject_of
from clusterproof.proofs.verdicts import Finding, Heading, Verdict
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import TRUTHFUL, Contract
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Rejection, reply_naming
from clusterproof.spec.transcript import Flaw

#: Where a learner's helpers are. `version_space` is the contract's, and has results of its own.
_HELPERS, _SHARED = "clusterproof.impl.", {version_space.__name__}
#: Some directed games are slow, so a counterexample among them is shrunk for only so long.
SHRINKING_SECONDS = 5


@dataclass(frozen=True)
class Game:
    """A game that the learner must finish with all its invariants kept.

    The problem may have a class or a contract on which the learner declares nothing.
    `at_most` is for a game in which its method promises fewer queries than its bound does.
    """

    problem: Problem
    target: Proposal
    teacher: Teacher = first
    at_most: float = math.inf


@dataclass(frozen=True)
class Refusal:
    """The learner must raise `error`, with these `words`, by the time that it has the replies.

    Each reply is given as the points that it names, and need not be true.
    """

    problem: Problem
    error: type[Exception]
    words: str
    replies: Sequence[tuple[int, ...]] = ()


@dataclass(frozen=True)
class Assertion:
    """For code that no game can run: `holds`, given the learner's modules by name, must be true."""

    holds: Callable[[Callable[[str], ModuleType]], bool]


Case = Game | Refusal | Assertion
Cases = Callable[[], Iterable[Case]]


def drawn(
    concepts: ConceptClass, size: tuple[int, int, int], seeds: int, contract: Contract = TRUTHFUL
) -> Iterator[Game]:
    """A seeded game of this (m, dim, k) for each seed: a plain case first, then awkward ones."""
    for seed in range(seeds):
        rng, draw = Dice(seed), concepts.hard_case if seed else concepts.sample
        points, labels = draw(rng, *size)
        problem = Problem(points, concepts, size[2], contract=contract)
        yield Game(problem, Partition.from_labels(labels), draw_teacher(rng))


def modules_of(learner: Factory) -> set[str]:
    """The learner's module, and every helper that it imports, directly or not."""
    found, waiting = set(), [learner.__module__]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += _helpers_of(name)
    return found


@cache
def _helpers_of(name: str) -> list[str]:
    return [each for each in imported_by(name) if each.startswith(_HELPERS) and each not in _SHARED]


def branch_entries(cases: Mapping[Factory, Cases]) -> list[Entry]:
    """One result for each learner, whose id ends in `.branches`.

    Learners that share a helper are measured together, since each may use only a part of it.
    """
    uses: nx.Graph[Any] = nx.Graph((each, module) for each in cases for module in modules_of(each))
    entries = []
    for component in nx.connected_components(uses):
        together = {learner: cases[learner] for learner in cases if learner in component}
        entries.append(Entry(tuple(map(_heading, together)), partial(_decide, together), seconds=2))
    return entries


def _heading(learner: Factory) -> Heading:
    return Heading(
        claim=f"{name_of(learner)}.branches",
        statement="directed cases reach every branch of the learner and its helpers, and it keeps "
        "its claims, or refuses as it should, in each",
        source=DERIVED,
        subject=subject_of(learner),
        method="directed cases, with each branch measured",
    )


def _decide(together: Mapping[Factory, Cases]) -> list[Finding]:
    probed = Probed(sorted({module for learner in together for module in modules_of(learner)}))
    runs = {learner: _run_all(learner, cases(), probed) for learner, cases in together.items()}
    failed = [name_of(learner) for learner, run in runs.items() if isinstance(run, Finding)]
    return [
        run if isinstance(run, Finding) else _measured(learner, run, probed, failed)
        for learner, run in runs.items()
    ]


def _run_all(learner: Factory, cases: Iterable[Case], probed: Probed) -> Finding | Counter[str]:
    """The first failure, or else how many cases there were of each kind."""
    copy = getattr(probed.module(learner.__module__), name_of(learner))
    counts = Counter[str]()
    for case in cases:
        match case:
            case Game():
                kind, failure = "games", _play(learner, copy, case)
            case Refusal():
                kind, failure = "refusals", _provoke(copy, case)
            case Assertion(holds):
                detail = f"this does not hold: {holds.__doc__}"
                kind, failure = "assertions", None if holds(probed.module) else refuted(detail)
            case _:
                assert_never(case)
        if failure:
            return failure
        counts[kind] += 1
    return counts


def _candidate(learner: Factory, problem: Problem) -> Candidate:
    """The learner under the claims that it declares on this class, or else under its first."""
    declared = candidates(learner)
    found = next((c for c in declared if c.claims.concepts == problem.concepts), declared[0])
    claims = replace(found.claims, concepts=problem.concepts, contract=problem.contract)
    return replace(found, claims=claims)


def _play(learner: Factory, copy: Factory, game: Game) -> Finding | None:
    """Referee the probed copy. A breach is shrunk and confirmed on the learner itself."""
    problem, target = game.problem, game.problem.target(game.target)
    candidate, tally = _candidate(copy, problem), Tally()
    if not candidate.assumes(problem, target):
        return vacuous(f"{problem!r} breaks the assumptions")
    claim = _heading(learner).claim
    with tally.doubting():
        try:
            played = play_refereed(candidate, problem, target, game.teacher, keys=Keys())
        except TooLarge as refusal:
            return refuted(f"it refused {problem!r}, which is within its limits: {refusal}")
        tally.note_breaches(played.breaches)
    if tally.breaches or tally.doubt:
        shrink_and_confirm(_candidate(learner, problem), tally, SHRINKING_SECONDS)
        return _failure(tally, claim)
    if (queries := len(played.rounds)) > game.at_most:
        reason = f"it took {queries} queries, and its method takes at most {game.at_most} here"
        slow = replace(played.game, flaw=Flaw(claim, reason))
        return refuted(reason, slow)
    return None


def _failure(tally: Tally, claim: str) -> Finding:
    for breach in sorted(tally.breaches.values(), key=lambda b: b.verdict is not Verdict.REFUTED):
        game = replace(breach.game, flaw=replace(breach.flaw, claim=claim))
        return Finding(verdict=breach.verdict, detail=breach.flaw.reason, counterexample=game)
    assert tally.doubt is not None
    reason, stuck = tally.doubt.reason, tally.doubt.game
    stuck = stuck and replace(stuck, flaw=Flaw(claim, reason, undecided=True))
    return unknown(reason, stuck)


def _provoke(learner: Factory, refusal: Refusal) -> Finding | None:
    problem = refusal.problem
    try:
        player = learner(problem)
        for points in refusal.replies:
            reply = reply_naming(Partition.of(player.propose(), problem.m), points)
            assert isinstance(reply, Rejection)
            player.observe(reply)
    except Exception as error:
        if isinstance(error, refusal.error) and refusal.words in str(error):
            return None
        outcome = f"raised {type(error).__name__}: {error}"
    else:
        outcome = "did not raise"
    replies = f", after replies that name {list(refusal.replies)}" if refusal.replies else ""
    return refuted(
        f"on {problem!r}{replies}, it should raise {refusal.error.__name__} with the words "
        f"{refusal.words!r}, and it {outcome}"
    )


def _measured(
    learner: Factory, counts: Counter[str], probed: Probed, failed: Sequence[str]
) -> Finding:
    modules = modules_of(learner)
    total = sum(branch.module in modules for branch in probed.branches)
    missed = [str(branch) for branch in probed.unreached() if branch.module in modules]
    scope: dict[str, Any] = {
        "modules": sorted(modules),
        "branches": total,
        "unreached": missed,
        **counts,
    }
    if missed and failed:
        detail = f"it shares code with {failed[0]}, whose cases stopped at a failure"
        return unknown(detail, **scope)
    if missed:
        advice = (
            f"no directed case reaches {len(missed)} of its branches; delete them, or add to the "
            f"`cases` of Shipped({name_of(learner)}, …) in its file under proofs/theorems"
        )
        return unknown("\n".join([advice, *missed]), **scope)
    cases = ", ".join(f"{kind}: {count}" for kind, count in counts.items())
    return sampled(f"all {total:,} statements and branches ({cases})", **scope)

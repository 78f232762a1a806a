"""Controls for the floor: sets of games that just reach it, and that just fall short.

The figures are written out here, and not read from `judge.floor`, so that the two can disagree.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from clusterproof.impl.teachers.strategies import first
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.checking.judge.verdict_from_tally import finding_of
from clusterproof.proofs.ledger.entry import DERIVED, Entry, Topic, refuted, witnessed
from clusterproof.proofs.ledger.learner_entries import checked
from clusterproof.proofs.theorems.groundwork.referee_controls import Scripted
from clusterproof.proofs.verdicts import Finding, Heading, Subject, Verdict
from clusterproof.proofs.workers.pool import Pool
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.invariants import Judgeable, potential, pure, queries_at_most
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

ENTRIES = Topic()


class Games(NamedTuple):
    """So many games on m points. Point i is at i mod `places`, in cluster i mod `clusters`."""

    times: int
    m: int
    clusters: int = 2
    places: int = 100


class Control(NamedTuple):
    """Games in which the claim holds, and whether they earn it a pass."""

    what: str
    passes: bool
    games: Sequence[Games]
    invariant: Judgeable = pure
    learner: Factory = Scripted
    ruled_out: Sequence[int] = ()
    concepts: ConceptClass = AllPartitions()


def _guesses_right(problem: Problem) -> Scripted:
    learner = Scripted(problem)
    learner.clusters = [frozenset(range(start, problem.m, 2)) for start in (0, 1)]
    return learner


def _crashes_on_five_points(problem: Problem) -> Scripted:
    if problem.m == 5:
        raise ValueError("as scripted")
    return Scripted(problem)


def _controls() -> Iterator[Control]:
    small, large = Games(25, 4), Games(5, 10)
    enough, one_short = (small, large), (Games(24, 4), large)
    yield Control("30 games, 5 of them on 10 points", True, enough)
    yield Control("29 games", False, one_short)
    yield Control("4 games on 10 points", False, (Games(99, 4), Games(4, 10)))
    yield Control("no game on more than 9 points", False, (small, Games(99, 9)))
    yield Control("games on one case", False, (Games(99, 10),))
    for passes, what, last in (
        (False, "3 points", Games(1, 3)),
        (False, "3 distinct points of 6", Games(1, 6, clusters=3, places=3)),
        (True, "4 distinct points of 8", Games(1, 8, places=4)),
        (True, "3 distinct points of 6, whose repeats are parted", Games(1, 6, places=3)),
        (False, "one cluster", Games(1, 5, clusters=1)),
        (False, "singletons", Games(1, 5, clusters=5)),
        (True, "singletons but for one pair", Games(1, 5, clusters=4)),
    ):
        yield Control(f"a 30th game on {what}", passes, (*one_short, last))
    unfinished = (*one_short, Games(1, 5))
    yield Control("a 30th game that crashes", False, unfinished, learner=_crashes_on_five_points)
    for passes, m in ((True, 6), (False, 5)):
        what = f"5 games on {m} points, where 10 are ruled out"
        yield Control(what, passes, (small, Games(5, m)), ruled_out=[10])
    tiny, choices = (Games(15, 3), Games(15, 3, places=2)), ([[0, 2], [1]], [[0, 1], [2]])
    yield Control("a class that lists two targets", True, tiny, concepts=Explicit(choices))
    yield Control("a class that lists one target", False, tiny, concepts=Explicit(choices[:1]))
    yield Control("a bound that a game could break", True, enough, queries_at_most(lambda p: p.m))
    yield Control("a bound that no game may reach", False, enough, queries_at_most(lambda p: 10**9))
    clusters = potential(lambda learner: len(learner.clusters))
    yield Control("a potential that has to fall", True, enough, clusters)
    yield Control("a potential in games of one query", False, enough, clusters, _guesses_right)


def _passes(control: Control) -> bool:
    claim, tally = control.invariant, Tally(ruled_out=set(control.ruled_out))
    candidate = Candidate("Control", control.learner, claims(control.concepts, claim))
    for times, m, clusters, places in control.games:
        problem = Problem([[i % places] for i in range(m)], control.concepts, clusters)
        target = Partition.from_labels(i % clusters for i in range(m))
        played = play_refereed(candidate, problem, target, first)
        for _ in range(times):
            tally.count(played)
    return finding_of(tally, candidate.id_of(claim), claim.name).verdict.ok


@ENTRIES.claim(
    "referee.floor",
    "chosen sets of games pass if they just reach the floor, and not if they just fall short",
    method="scripted learners on each side of the line",
)
def _floor_is_as_stated() -> Finding:
    controls = list(_controls())
    for control in controls:
        if _passes(control) != control.passes:
            wrongly = "falls short, and should pass" if control.passes else "passes, and should not"
            return refuted(f"a set with {control.what} {wrongly}")
    passing = sum(control.passes for control in controls)
    short = len(controls) - passing
    summary = f"{len(controls)} chosen sets of games: {passing} pass and {short} fall short"
    scope = {"pass": passing, "fall_short": short}
    return Finding(verdict=Verdict.WITNESSED, summary=summary, scope=scope)


def _has_three_points_at_most(problem: Problem, target: Partition) -> bool:
    return problem.m <= 3


@claims(AllPartitions(), pure, assuming=_has_three_points_at_most)
class AssumesTooMuch(Scripted):
    """Right in every game, and claimed only for games too small to count."""


def _fell_short(findings: Sequence[Finding]) -> list[Finding]:
    (finding,) = findings
    held = finding.verdict is Verdict.VACUOUS and "floor" in finding.scope
    return [witnessed(held, f"`check` calls a true claim on 3 points {finding.verdict}")]


def _through_check() -> Entry:
    """The entry that a shipped learner would get, which here has to fail."""
    (entry,) = checked(AssumesTooMuch, DERIVED, Effort(games=30), cells=12)
    heading = Heading(
        claim="referee.floor.in_check",
        statement="`check` does not pass a true claim that assumes at most 3 points",
        source=DERIVED,
        subject=Subject.CODE,
        method="a scripted learner, under the engines of `check`",
    )

    def on_pool(pool: Pool) -> list[Finding]:
        assert entry.on_pool
        return _fell_short(entry.on_pool(pool))

    def decide() -> list[Finding]:
        return _fell_short(entry.decide())

    return replace(entry, headings=(heading,), decide=decide, seconds=0.5, on_pool=on_pool)


ENTRIES.append(_through_check())

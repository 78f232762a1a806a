"""Ledger entries which show that a shipped learner's checks can fail, and that they bite."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace

from clusterproof.impl.game import play
from clusterproof.impl.teachers.strategies import first, stalling
from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.ledger.entry import Entry, entry, refuted, sampled, vacuous, witnessed
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import Undecided
from clusterproof.spec.invariants import QueryBound
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem, sample
from clusterproof.spec.replies import Merge, Rejection, Split
from clusterproof.spec.transcript import Transcript


class FollowsMerges:
    """Starts from singletons and follows merges, which takes about m queries on any class."""

    def __init__(self, problem: Problem) -> None:
        self.proposal = Partition.singletons(problem.m)

    def propose(self) -> Partition:
        return self.proposal

    def observe(self, reply: Rejection) -> None:
        assert isinstance(reply, Merge)
        self.proposal = self.proposal.merged(reply.first, reply.second)

    def state_key(self) -> Hashable:
        return self.proposal


def _id(right: Candidate, ending: str) -> str:
    return f"{right.name}.{right.claims.slug}.{ending}"


def can_fail(
    right: Candidate,
    name: str,
    wrong: Factory,
    case: Callable[[], tuple[Problem, Proposal]],
    teacher: Teacher = first,
) -> Entry:
    """Witness that `wrong`, whose docstring says what it does, breaks the invariant `name`.

    The shipped learner must keep all its claims on the same case, against the same teacher.
    """
    mistake = str(wrong.__doc__).splitlines()[0].rstrip(".")
    statement = f"{name} is broken by a learner that {mistake[0].lower()}{mistake[1:]}"

    def decide() -> Finding:
        problem, clusters = case()
        problem, target = problem.under(right.claims.contract), problem.target(clusters)
        sound = play_refereed(right, problem, target, teacher)
        played = play_refereed(replace(right, factory=wrong), problem, target, teacher, until=name)
        breach = played.breaches.get(name)
        broken = breach is not None and breach.verdict is Verdict.REFUTED
        rounds = len(played.rounds)
        summary = f"{'broken' if broken else 'unbroken'} at query {rounds}, on {problem.m} points"
        shows = broken and sound.finished and not sound.breaches
        return witnessed(shows, summary, played.game, m=problem.m, queries=rounds)

    return entry(_id(right, f"{name}.can_fail"), statement, decide, method="witness")


def at_scale(
    right: Candidate,
    size: tuple[int, int, int],
    most_splits: Callable[[Problem], int] | None = None,
    *,
    seconds: float = 0.3,
) -> Entry:
    """Play at a size (m, dim, k) where the bound is below m, counting from the transcripts."""
    splits_too = "" if most_splits is None else ", and the splits within theirs"
    statement = f"on {size[0]:,} points, the queries are within a bound that is below m{splits_too}"

    def decide() -> Finding:
        problem, target = sample(right.claims.concepts, *size, contract=right.claims.contract)
        bound, queries, splits = _bound(right, problem), 0, 0
        allowed = most_splits(problem) if most_splits else bound
        if bound >= len(set(problem.points)):
            return vacuous("following merges meets the bound here")
        for teacher in (first, stalling):
            game = _up_to(bound + 1, right.factory, problem, target, teacher)
            queries = max(queries, game.queries)
            splits = max(splits, sum(isinstance(each.reply, Split) for each in game.rounds))
            summary = f"{queries:,} queries of {bound:,}, with {splits} splits"
            if queries > bound or splits > allowed:
                return refuted(summary, game)
        counts = {"games": 2, "queries": queries, "bound": bound, "splits": splits}
        return sampled(f"2 games; {summary}", **Size(*size)._asdict(), **counts)

    return entry(_id(right, "at_scale"), statement, decide, method="sampling", seconds=seconds)


def bites(right: Candidate, size: tuple[int, int, int], *, deep: bool = False) -> Entry:
    """Witness that at this (m, dim, k) the bound says more than following merges does."""
    statement = f"on {size[0]:,} points, it keeps the bound, which only following merges overruns"

    def decide() -> Finding:
        problem, target = sample(right.claims.concepts, *size, contract=right.claims.contract)
        bound = _bound(right, problem)
        own, merging = (
            _up_to(bound, each, problem, target) for each in (right.factory, FollowsMerges)
        )
        summary = (
            f"in {bound:,} queries, {right.name} has {'not ' * (not own.accepted)}finished, "
            f"and following merges has {'not ' * (not merging.accepted)}".rstrip()
        )
        shows = own.accepted and not merging.accepted
        return witnessed(shows, summary, m=problem.m, dim=problem.dim, k=problem.k, bound=bound)

    claim, seconds = _id(right, f"bites_at_dim_{size[1]}"), 10 if deep else 0.1
    return entry(claim, statement, decide, method="witness", seconds=seconds, deep=deep)


def _up_to(
    queries: int, learner: Factory, problem: Problem, target: Partition, teacher: Teacher = first
) -> Transcript:
    """The game, cut short after so many queries."""
    try:
        return play(learner, problem, target, teacher=teacher, max_queries=queries)
    except Undecided as error:
        if error.transcript is None:
            raise
        return error.transcript


def _bound(right: Candidate, problem: Problem) -> int:
    (claimed,) = (each for each in right.claims.invariants if isinstance(each, QueryBound))
    return int(claimed.bound(problem))

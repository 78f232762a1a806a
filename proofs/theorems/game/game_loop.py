"""The game loop, held to the second statement of the contract.

The built-in teachers never lie, so no other game would show a loop that lets a lie through.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from clusterproof.impl.game import play, rounds
from clusterproof.impl.guarded_learner import GuardedLearner, borrowed_randomness
from clusterproof.proofs.ledger.entry import Topic, exhaustive, refuted
from clusterproof.proofs.theorems.game.contract import legal, malformed, well_formed
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.contract import Noisy, Truthful
from clusterproof.spec.errors import TeacherError, Undecided
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Rejection, Reply

ENTRIES = Topic()

MOST_POINTS = 4
#: A whole game costs much more to set up than a round.
MOST_POINTS_IN_PLAY = 3
CONTRACTS = {Fraction(1): Truthful(), Fraction(1, 2): Noisy("1/2"), Fraction(2, 3): Noisy("2/3")}
NOT_REPLIES: tuple[Any, ...] = (None, "accept", Accept)


@dataclass
class _Insists:
    """A learner that makes one proposal, whatever it hears."""

    proposal: Partition
    problem: Problem

    def propose(self) -> Partition:
        return self.proposal

    def observe(self, reply: Rejection) -> None:
        pass


def _ways_to_reply(
    problem: Problem, proposal: Partition, target: Partition, allowed: set[Reply]
) -> Iterator[tuple[str, Callable[[Reply], object]]]:
    """Functions that put a reply to the game loop."""
    learner = partial(_Insists, proposal)
    player = GuardedLearner(learner, problem)

    def in_play(*replies: Reply) -> None:
        script = iter(replies)
        with suppress(Undecided):  # the game is cut off after the script
            play(learner, problem, target, teacher=lambda _: next(script), max_queries=len(replies))

    yield "`rounds`", lambda reply: next(rounds(player, problem, target, lambda _: reply))
    if problem.m <= MOST_POINTS_IN_PLAY:
        rejections = sorted(allowed - {Accept()}, key=repr)
        yield "`play`", lambda reply: in_play(*rejections[:1], reply)


def _is_refused(put: Callable[[Reply], object], reply: Reply) -> bool:
    try:
        put(reply)
    except TeacherError:
        return True
    return False


def _cases() -> Iterator[tuple[Problem, Partition, Partition, set[Reply]]]:
    for (eta, contract), m in product(CONTRACTS.items(), range(1, MOST_POINTS + 1)):
        problem = Problem([[0]] * m, AllPartitions(), m, contract=contract)
        for proposal, target in product(partitions(m, m), repeat=2):
            yield problem, proposal, target, legal(proposal, target, eta)


@ENTRIES.claim(
    "contract.enforced",
    "the game loop raises `TeacherError` for every illegal reply and for no legal one, for every "
    f"proposal and target on up to {MOST_POINTS} points; so does `play` on up to "
    f"{MOST_POINTS_IN_PLAY}, in the second round where there is one",
    method="enumeration, against a second statement of the contract",
    seconds=0.5,
)
@borrowed_randomness()
def _illegal_replies_are_refused() -> Finding:
    counts = Counter[str]()
    for problem, proposal, target, allowed in _cases():
        replies = [*well_formed(proposal), *malformed(proposal, target), *NOT_REPLIES]
        ways = _ways_to_reply(problem, proposal, target, allowed)
        for (way, put), reply in product(ways, replies):
            if _is_refused(put, reply) == (reply in allowed):
                verb = "refuses the legal" if reply in allowed else "lets through the illegal"
                return refuted(
                    f"under {problem.contract!r}, {way} {verb} reply {reply!r}; the proposal is "
                    f"{proposal!r} and the target {target!r}"
                )
        counts.update("legal" if reply in allowed else "illegal" for reply in replies)
    etas = list(map(str, sorted(CONTRACTS)))
    summary = (
        f"{counts['legal']:,} legal and {counts['illegal']:,} illegal replies "
        f"(m ≤ {MOST_POINTS}; η = {', '.join(etas)})"
    )
    return exhaustive(summary, **counts, max_m=MOST_POINTS, etas=etas)

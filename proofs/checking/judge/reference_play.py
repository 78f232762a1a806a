"""Putting a learner's game to the reference of a `same_as` claim.

The reference plays after the learner has stopped, and never in turn with it. The two may share
state, such as the global generators of `random` and NumPy, and would then disturb each other.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from clusterproof.proofs.checking.judge.journalled_learner import JournalledLearner, announce
from clusterproof.proofs.checking.judge.referee import Objection, user_traceback
from clusterproof.proofs.checking.judge.repeats import both_proposals
from clusterproof.proofs.verdicts import Verdict
from clusterproof.spec.errors import LearnerError, TooLarge, WrongClass
from clusterproof.spec.invariants import SameAs, Violation
from clusterproof.spec.learner import name_of
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept
from clusterproof.spec.transcript import Round

#: What a reference raises when it fails, or refuses a problem.
FAILURES = (LearnerError, TooLarge, WrongClass)
#: A difference is held against the learner only once so many more references have shown it too.
REPEATS = 3


class _Difference(NamedTuple):
    """The first round in which the reference proposes otherwise, and what it proposes."""

    queries: int
    expected: Partition
    violation: Violation


def compare(
    claim: SameAs, problem: Problem, target: Partition, rounds: Sequence[Round]
) -> Objection | None:
    """The objection, unless the reference makes each of these proposals, given these replies.

    A reference that fails or cannot be repeated says nothing of the learner: the claim is unknown.
    """
    reference = f"the reference {name_of(claim.reference)}"
    try:
        if not (found := _first_difference(claim, problem, target, rounds)):
            return None
        repeats = all(
            _first_difference(claim, problem, target, rounds) == found for _ in range(REPEATS)
        )
    except TooLarge as refusal:
        reason = (
            f"{reference} refused a problem of {problem.m:,} points: {refusal}\nClaim only what it "
            "can check, as in assuming=lambda problem, target: problem.m <= 8"
        )
        return Objection(claim, Verdict.UNKNOWN, reason)
    except FAILURES as error:
        how = str(error).replace("the learner raised", "it raised", 1)
        reason = f"{reference} failed, so there is nothing to compare with: {how}"
        trace = user_traceback(error.__cause__) if error.__cause__ else ""
        return Objection(claim, Verdict.UNKNOWN, reason, traceback=trace)
    if not repeats:
        reason = (
            f"{reference} could not be repeated: given the same problem and replies, fresh ones "
            "made different proposals. It is nondeterministic, or keeps state between games"
        )
        return Objection(claim, Verdict.UNKNOWN, reason, queries=found.queries)
    proposal = rounds[found.queries - 1].proposal
    both = both_proposals(proposal, found.expected, ("learner", "reference"))
    reason = f"{found.violation.reason}.\n{both}"
    return Objection(claim, Verdict.REFUTED, reason, queries=found.queries)


def _first_difference(
    claim: SameAs, problem: Problem, target: Partition, rounds: Sequence[Round]
) -> _Difference | None:
    player = JournalledLearner(claim.reference, problem, target, announce(problem, claim.name))
    for queries, played in enumerate(rounds, 1):
        expected = player.propose()
        if violation := claim.violation(queries, played.proposal, expected):
            return _Difference(queries, expected, violation)
        # If the game was given up, the learner's next proposal is not there to be compared.
        if queries < len(rounds) and not isinstance(played.reply, Accept):
            player.observe(played.reply)
    return None

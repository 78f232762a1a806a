"""The game loop, which holds both sides to the contract."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator

from clusterproof.impl.guarded_learner import GuardedLearner, borrowed_randomness
from clusterproof.impl.teachers.strategies import as_teacher
from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.spec.contract import Contract
from clusterproof.spec.errors import GameError, TeacherError, Undecided, whole
from clusterproof.spec.learner import Factory, as_factory
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem, as_problem
from clusterproof.spec.replies import Accept, Merge, Reply, Split
from clusterproof.spec.transcript import Round, Rounds, Transcript


def play(
    learner: Factory,
    problem: Problem,
    target: Proposal,
    *,
    teacher: Teacher | str = "first",
    contract: Contract | None = None,
    max_queries: int | None = None,
) -> Transcript:
    """Play one game, and return its transcript.

    `teacher` is "first", "random" (seeded by the problem), "stalling" or a function of a `Turn`.
    Raises `LearnerError` or `TeacherError` when that side breaks the contract, and `Undecided`
    after `max_queries` (by default 10,000 + 20m). Each carries the transcript so far.
    """
    problem = as_problem(problem).under(contract)
    limit = 10_000 + 20 * problem.m if max_queries is None else whole("max_queries", max_queries)
    goal, replier = problem.target(target), as_teacher(teacher, problem.seed)
    record = Rounds(problem.m)
    transcript = Transcript(problem, goal, record)
    try:
        with borrowed_randomness():
            for played in rounds(
                GuardedLearner(as_factory(learner), problem), problem, goal, replier
            ):
                record.append(played)
                if len(record) >= limit and played.reply != Accept():
                    raise Undecided(f"no proposal was accepted in {limit:,} queries (max_queries)")
    except GameError as error:
        error.transcript = transcript
        error.args = (f"after {len(record)} complete rounds, {error}",)
        raise
    return transcript


def rounds(
    player: GuardedLearner, problem: Problem, target: Partition, teacher: Teacher
) -> Iterator[Round]:
    """The rounds of a game. Each is yielded before the learner hears its reply."""
    while True:
        proposal = player.propose()
        reply = teacher(Turn(problem, proposal, target))
        if not problem.contract.allows(reply, proposal, target):
            raise TeacherError(f"the teacher {why_illegal(reply, proposal)}")
        yield Round(proposal, reply)
        if isinstance(reply, Accept):
            return
        player.observe(reply)


def why_illegal(reply: Reply, proposal: Partition) -> str:
    """What is wrong with a reply that the contract does not allow, as a verb phrase."""
    match reply:
        case Accept():
            return "accepted a proposal that is not the target"
        case Split(cluster):
            named, untrue = [cluster], "split {}, which lies inside one target cluster"
        case Merge(first, second) if first == second:
            named, untrue = [first], "merged {} with itself"
        case Merge(first, second):
            named, untrue = [first, second], "merged {} and {}, which the target does not join"
        case _:
            return f"gave {reprlib.repr(reply)}, which is not an Accept, Split or Merge"
    for cluster in named:
        if cluster not in proposal:
            return f"named {reprlib.repr(cluster)}, which is not a cluster of the proposal"
    return untrue.format(*(reprlib.repr(set(cluster)) for cluster in named))

"""The game loop, which holds both sides to the contract."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterator
from typing import assert_never

from clusterproof.impl.guarded_learner import GuardedLearner, borrowed_randomness
from clusterproof.impl.teachers.strategies import as_teacher
from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.spec.contract import Contract, is_by_quorum
from clusterproof.spec.errors import GameError, TeacherError, Undecided, whole
from clusterproof.spec.learner import Factory, as_factory
from clusterproof.spec.legal_replies import is_legal
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem, as_problem
from clusterproof.spec.replies import Accept, Merge, Reply, Split, named_clusters
from clusterproof.spec.transcript import Round, Rounds, Transcript

#: The teacher's side of a game: the reply to each proposal in turn.
Answer = Callable[[Partition], Reply]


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
    answer = held_to_contract(replier, problem, goal)
    return recorded_game(as_factory(learner), problem, answer, limit, lambda: goal)


def recorded_game(
    learner: Factory,
    problem: Problem,
    answer: Answer,
    max_queries: int,
    target: Callable[[], Partition],
) -> Transcript:
    """A whole game. `target` is asked only once it has ended, since a teacher may decide late."""
    record = Rounds(problem.m)
    try:
        with borrowed_randomness():
            for played in _exchange(GuardedLearner(learner, problem), answer):
                record.append(played)
                if len(record) >= max_queries and played.reply != Accept():
                    raise Undecided(
                        f"no proposal was accepted in {max_queries:,} queries (max_queries)"
                    )
    except GameError as error:
        error.transcript = Transcript(problem, target(), record)
        error.args = (f"after {len(record)} complete rounds, {error}",)
        raise
    return Transcript(problem, target(), record)


def rounds(
    learner: GuardedLearner, problem: Problem, target: Partition, teacher: Teacher
) -> Iterator[Round]:
    """The rounds of a game. Each is yielded before the learner hears its reply."""
    return _exchange(learner, held_to_contract(teacher, problem, target))


def _exchange(learner: GuardedLearner, answer: Answer) -> Iterator[Round]:
    while True:
        proposal = learner.propose()
        reply = answer(proposal)
        yield Round(proposal, reply)
        if isinstance(reply, Accept):
            return
        learner.observe(reply)


def held_to_contract(teacher: Teacher, problem: Problem, target: Partition) -> Answer:
    """The teacher's replies for this target. An illegal one raises `TeacherError`."""

    def answer(proposal: Partition) -> Reply:
        reply = teacher(Turn(problem, proposal, target))
        if not isinstance(reply, Reply):
            raise TeacherError(
                f"the teacher gave {reprlib.repr(reply)}, which is not an Accept, Split or Merge"
            )
        if not is_legal(problem.contract, reply, proposal, target):
            raise TeacherError(f"the teacher {why_illegal(reply, proposal, problem.contract)}")
        return reply

    return answer


def why_illegal(reply: Reply, proposal: Partition, contract: Contract) -> str:
    """What is wrong with a reply that the contract does not allow, as a verb phrase."""
    for cluster in named_clusters(reply):
        if cluster not in proposal:
            return f"named {reprlib.repr(cluster)}, which is not a cluster of the proposal"
    named = " and ".join(reprlib.repr(set(cluster)) for cluster in named_clusters(reply))
    own_rule = "" if is_by_quorum(contract) else f"{contract!r} does not allow"
    match reply:
        case Accept():
            return "accepted a proposal that is not the target"
        case Split():
            return f"split {named}, which {own_rule or 'lies inside one target cluster'}"
        case Merge(first, second) if first == second:
            return f"merged {reprlib.repr(set(first))} with itself"
        case Merge():
            return f"merged {named}, which {own_rule or 'the target does not join'}"
        case _:
            assert_never(reply)

"""A learner whose game is written to the journal first, so that it survives a hang or a crash."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from clusterproof.impl.guarded_learner import GuardedLearner
from clusterproof.proofs.checking.judge.tracer import tracer
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.contract import Contract
from clusterproof.spec.errors import InputError
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Rejection, named_points, reply_naming
from clusterproof.spec.transcript import Round, Transcript

_PLAIN = frozenset({list, tuple, set, frozenset, type({}.values())})
#: The most answers × points that are remembered.
MAX_REMEMBERED = 1_000_000


def announce(problem: Problem, same_as: str | None = None) -> int:
    """Start the journal afresh with this problem. Returns the mark that a learner starts from.

    If it is a reference that is going to play, `same_as` is the name of its claim.
    """
    tracer.start_game()
    journal.rewind()
    # The class and the contract may be a user's code, and whoever reads the journal knows them.
    return journal.note((same_as, problem.field_values() | {"concepts": None, "contract": None}))


class JournalledLearner(GuardedLearner):
    """A fresh learner on the problem that was announced at `mark`.

    Learners that will keep giving the same answers can share `answers`, to have each read once.
    """

    __slots__ = ("_answers", "_latest")

    def __init__(
        self,
        factory: Factory,
        problem: Problem,
        target: Partition,
        mark: int,
        answers: dict[object, Partition] | None = None,
    ) -> None:
        if journal.attached:
            journal.rewind(mark)
            journal.note(target.key)
        self._answers = answers
        with tracer:
            super().__init__(factory, problem)

    def propose(self) -> Partition:
        with tracer:
            return GuardedLearner.propose(self)

    def read(self, clusters: Any) -> Partition:
        if type(clusters) is Partition and clusters.m == self.m:
            self._latest = self._checked(clusters)
        elif self._answers is not None and _can_be_read_twice(clusters):
            self._latest = self._looked_up(tuple(map(tuple, clusters)), self._answers)
        else:
            self._latest = Partition(clusters, self.m)
        return self._latest

    def _checked(self, proposal: Partition) -> Partition:
        """A learner can make a `Partition` of any bytes, so one is not taken on trust."""
        if self._answers is None or proposal.key not in self._answers:
            if not proposal.well_formed():
                raise InputError("it was made from a key that no partition has")
            if self._answers is not None and len(self._answers) * self.m < MAX_REMEMBERED:
                self._answers[proposal.key] = proposal
        return proposal

    def _looked_up(self, answer: Any, answers: dict[object, Partition]) -> Partition:
        try:
            return answers[answer]
        except (KeyError, TypeError):
            if len(answers) * self.m > MAX_REMEMBERED:
                answers.clear()
            proposal = answers[answer] = Partition(answer, self.m)
            return proposal

    def observe(self, reply: Rejection) -> None:
        if journal.attached:
            journal.note((self._latest.key, named_points(reply)))
        with tracer:
            GuardedLearner.observe(self, reply)


def _can_be_read_twice(clusters: Any) -> bool:
    return type(clusters) in _PLAIN and _PLAIN.issuperset(map(type, clusters))


def reference_in(notes: Sequence[Any]) -> str | None:
    """The name of the `same_as` claim if the game in these notes was its reference's."""
    same_as: str | None = notes[0][0]
    return same_as


def recover(notes: Sequence[Any], concepts: ConceptClass, contract: Contract) -> Transcript | None:
    """The game that a dead worker's journal holds, if it was playing one."""
    if len(notes) < 2:
        return None
    (_, fields), target, *played = notes
    rounds = []
    for key, named in played:
        proposal = Partition.from_key(key)
        rounds.append(Round(proposal, reply_naming(proposal, named)))
    problem = Problem(**fields | {"concepts": concepts, "contract": contract})
    return Transcript(problem, Partition.from_key(target), tuple(rounds))

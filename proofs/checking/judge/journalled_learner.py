"""A player whose game is written to the journal first, so that it survives a hang or a crash."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from clusterproof.impl.guarded_learner import GuardedLearner
from clusterproof.proofs.checking.judge.repeats import both_proposals
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.contract import Contract
from clusterproof.spec.errors import InputError, Undecided
from clusterproof.spec.inheritance import outdated
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Split, named_points, reply_naming
from clusterproof.spec.transcript import Round, Transcript

# Containers that can be read twice.
_PLAIN = frozenset({list, tuple, set, frozenset, type({}.values())})


def announce(problem: Problem) -> int:
    """Start the journal afresh with this problem. Returns the mark that a learner starts from."""
    journal.rewind()
    return journal.note((problem.points, problem.k, problem.seed))


class JournalledLearner(GuardedLearner):
    """A fresh learner on the problem that was announced at `mark`.

    Players that will keep giving the same answers can share `answers`, to have each read once.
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
        super().__init__(factory, problem)

    def read(self, clusters: Any) -> Partition:
        answers = self._answers
        if (
            answers is None
            or type(clusters) not in _PLAIN
            or not _PLAIN.issuperset(map(type, clusters))
        ):
            self._latest = Partition.of(clusters, self.m)
            if self._latest is clusters and (answers is None or clusters not in answers):
                if not clusters.well_formed():
                    raise InputError("it was made from a key that no partition has")
                if answers is not None and len(answers) * self.m < 1_000_000:
                    answers[clusters] = clusters
            return self._latest
        answer = tuple(map(tuple, clusters))
        try:
            self._latest = answers[answer]
        except (KeyError, TypeError):
            if len(answers) * self.m > 1_000_000:
                answers.clear()
            self._latest = answers[answer] = Partition(answer, self.m)
        return self._latest

    def observe(self, reply: Split | Merge) -> None:
        if journal.attached:
            journal.note((self._latest.key, named_points(reply)))
        GuardedLearner.observe(self, reply)


def recover(notes: Sequence[Any], concepts: ConceptClass, contract: Contract) -> Transcript | None:
    """The game that a dead worker's journal holds, if it was playing one."""
    if len(notes) < 2:
        return None
    (points, k, seed), target, *played = notes
    rounds = []
    for key, named in played:
        proposal = Partition.from_key(key)
        rounds.append(Round(proposal, reply_naming(proposal, named)))
    problem = Problem(points, concepts, k, seed=seed, contract=contract)
    return Transcript(problem, Partition.from_key(target), tuple(rounds))


def has_key(learner: object) -> bool:
    """Whether `state_key` speaks for this learner: not if a subclass has since changed its play."""
    keyed = callable(getattr(learner, "state_key", None))
    return keyed and not outdated(learner, "state_key", "propose", "observe")


def key_of(learner: Any) -> Hashable:
    """The learner's `state_key()`. Raises `Undecided` if it gives none that can be used."""
    try:
        key: Hashable = learner.state_key()
        hash(key)
    except Exception as error:
        raise Undecided(f"state_key() failed: {type(error).__name__}: {error}") from error
    return key


class Keys(dict[Hashable, Partition]):
    """The proposal that went with each key seen on one problem."""

    def record(self, key: Hashable, proposal: Partition) -> None:
        """Raise `Undecided` if the key has gone with another proposal."""
        if self.setdefault(key, proposal) != proposal:
            raise Undecided(
                f"state_key() is false: it was {key!r:.80} for two different proposals, "
                f"and equal keys promise equal futures.\n{both_proposals(self[key], proposal)}"
            )

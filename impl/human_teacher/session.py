"""A game whose teacher has no target on file, may be wrong, and may take replies back."""

from __future__ import annotations

from collections.abc import Sequence

from clusterproof.impl.guarded_learner import GuardedLearner
from clusterproof.impl.human_teacher.contradictions import Conflict, Consistency
from clusterproof.spec.claims import claims_of
from clusterproof.spec.errors import GameError, InputError
from clusterproof.spec.invariants import pure
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Reply, Split
from clusterproof.spec.support.user_code import is_ours
from clusterproof.spec.transcript import Round, Transcript


class Session:
    """The `rounds` so far, and the `proposal` that awaits a reply or has been accepted."""

    proposal: Partition

    def __init__(self, factory: Factory, problem: Problem, rounds: Sequence[Round] = ()) -> None:
        """Start, or go on from `rounds`, refusing any that this learner would not have played."""
        self.problem, self.rounds = problem, list(rounds)
        self._factory, self._consistency = factory, Consistency(problem)
        self._replay()

    def _replay(self) -> None:
        self._learner = GuardedLearner(self._factory, self.problem)
        self.proposal = self._learner.propose()
        for number, played in enumerate(self.rounds, 1):
            if played.proposal != self.proposal:
                raise InputError(f"in round {number} the learner now proposes other clusters")
            self._hear(played.reply)

    def _hear(self, reply: Reply) -> None:
        if not isinstance(reply, Accept):
            self._learner.observe(reply)
            self.proposal = self._learner.propose()

    @property
    def game(self) -> Transcript:
        """The game so far. The accepted proposal, once there is one, is its target."""
        accepted = bool(self.rounds) and self.rounds[-1].reply == Accept()
        return Transcript(self.problem, self.proposal if accepted else None, tuple(self.rounds))

    def conflict(self, reply: Reply | None = None) -> Conflict | None:
        """What rules out the replies so far, together with this one if it is given."""
        pending = [] if reply is None else [Round(self.proposal, reply)]
        found = self._consistency.conflict([*self.rounds, *pending])
        if found is None and isinstance(reply, Split) and self._always_pure():
            # The learner drew this cluster from the class and the merges, so those rule it out.
            return Conflict(range(len(self.rounds) + 1), with_class=True)
        return found

    def _always_pure(self) -> bool:
        """Whether this is a shipped learner whose proposals, on this class, are always pure."""
        return is_ours(self._factory) and any(
            own.concepts == self.problem.concepts and pure in own.invariants and not own.assuming
            for own in claims_of(self._factory)
        )

    def answer(self, reply: Reply) -> None:
        """Play a reply. If the learner fails on it, the session is left as it was."""
        played = Round(self.proposal, reply)
        try:
            self._hear(reply)
        except (GameError, InputError):
            self._replay()
            raise
        self.rounds.append(played)

    def undo(self) -> None:
        """Take back the last reply. Learners cannot forget, so a fresh one hears the others."""
        self.rounds.pop()
        self._replay()

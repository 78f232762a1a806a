"""The search through every game that a real learner can be led into.

A state is reached by replaying its replies on a fresh learner, and carries the targets that are
still possible as a bitset. States with equal `state_key()` and equal bitsets are merged, unless
an invariant could tell them apart by how the game got there.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.checking.engines.exhaustive.learner_copies import forker
from clusterproof.proofs.checking.judge.derived_key import derived_key
from clusterproof.proofs.checking.judge.journalled_learner import JournalledLearner, announce
from clusterproof.proofs.checking.judge.learner_code import LearnerCode
from clusterproof.proofs.checking.judge.referee import Levels, Objection, Referee
from clusterproof.proofs.checking.judge.repeats import Keys, has_key, key_of, unrepeatable
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import GameError, Undecided
from clusterproof.spec.history import History, Read
from clusterproof.spec.invariants import Step
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Rejection
from clusterproof.spec.transcript import Round, Transcript

#: After this many replays, a copy of the learner may show that a reply leads to a known state.
FORKS_AFTER = 20_000
#: Towards `max_replays`, so many copies count as one replay, and so do so many rounds replayed.
FORKS_PER_REPLAY = 25
ROUNDS_PER_REPLAY = 10
#: A search is not begun if its first game foretells this many times `max_replays`.
HOPELESS = 100
#: Nor is one with a derived key, if its first two rounds can go this many times as many ways.
MERGED_OPENINGS = 10
#: The most replies that are remembered, for states that may be met again.
MAX_CACHED_EDGES = 200_000

_UNSET = object()

Edge = tuple[Rejection, int]


class Unfinished(Undecided):
    """The search ran out of replays or of time."""


class Endless(Undecided):
    """A game went on past the limit on rounds, or came back to a state that it had left."""


@dataclass(slots=True, eq=False)
class State:
    """A proposal, the targets that allow the replies so far, and all that can follow."""

    proposal: Partition
    alive: int
    key: Hashable
    levels: Levels
    #: One for each of `Search.edges(state)`.
    children: list[State] = field(default_factory=list)
    #: The most queries from here on, this one included. Zero while the state is being searched.
    longest: int = 0
    games: int = 0
    #: A digest of the tree below, which is the same whether or not states were merged.
    shape: int = 0


@dataclass(slots=True)
class _Frame:
    state: State
    edges: list[Edge]
    #: The rounds that led here. They are kept only if an invariant is shown them.
    earlier: tuple[Round, ...]
    fork: Callable[[], Any] | None = None

    @property
    def edge(self) -> Edge:
        return self.edges[len(self.state.children)]


@dataclass
class Search:
    """One depth-first search. `suspects` collects a game for each invariant that seems broken."""

    factory: Factory
    problem: Problem
    space: VersionSpace
    referee: Referee
    max_replays: int
    max_rounds: int
    deadline: float = math.inf
    merge: bool = True
    #: The learner's code, if a learner with no key of its own is to be given a derived one.
    derive_from: LearnerCode | None = None
    suspects: dict[str, Transcript] = field(default_factory=dict)
    states: int = 0
    merges: int = 0
    #: Whether the keys are derived ones, once the search has begun.
    derives: bool = field(init=False, default=False)
    #: The state of the first proposal, once the search has been run.
    root: State = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._mark = announce(self.problem)
        self._path: list[_Frame] = []
        #: The states that have been searched to the end, by `_identity`.
        self._known: dict[Hashable, State] = {}
        #: The key and the living targets of each state on the path.
        self._open: set[tuple[Hashable, int]] = set()
        #: The most that any invariant has read of a step's history.
        self._read = Read.NOTHING
        self._keys = Keys()
        self._answers: dict[object, Partition] = {}
        self._edges: dict[tuple[bytes, int], list[Edge]] = {}
        self._room = MAX_CACHED_EDGES
        self._trees: dict[object, State] = {}
        self._replays = 0.0
        self._keyed = self._merging = False
        self._may_fork = not (self.referee.step_invariants or self.referee.potentials)

    def edges(self, state: State) -> list[Edge]:
        """The replies that some living target allows, a merge in both orders."""
        if (edges := self._edges.get((state.proposal.key, state.alive))) is None:
            edges = list(self.space.rejections(state.proposal, state.alive, both_orders=True))
            # With a state key each state is visited once, so a cache would never hit.
            if self._room > 0 and not (self._merging and self._path):
                self._edges[state.proposal.key, state.alive] = edges
                self._room -= len(edges) + 1
        return edges

    def run(self, alive: int) -> State:
        """Search from the start, with these targets. A `GameError` carries the game in play."""
        self._alive = alive
        try:
            return self._run()
        except GameError as error:
            error.transcript = error.transcript or self._game(self._alive)
            raise

    def _run(self) -> State:
        """Follow edge after edge. `player` is a learner at the end of the path, or None."""
        path = self._path
        player: JournalledLearner | None = self._replay()
        assert player is not None
        self.derives = self.derive_from is not None and not has_key(player.learner)
        self._keyed = self.derives or has_key(player.learner)
        self._may_fork = self._may_fork and not self.derives
        self._merging = self._keyed and self.merge
        self.root = self._arrive(player)
        while path:
            frame = path[-1]
            if player is None and frame.fork:
                self._skip_known(frame)
            if len(frame.state.children) == len(frame.edges):
                self._leave()
                player = None
                continue
            reply, self._alive = frame.edge
            if time.monotonic() > self.deadline:
                raise Unfinished("exploring ran out of time")
            if player is None:
                player = self._replay()
            else:
                player.observe(reply)
            if (state := self._arrive(player)).longest:
                frame.state.children.append(state)
                player = None
        return self.root

    def _count_replay(self) -> None:
        """Raise `Unfinished` if there have been too many replays, or are sure to be."""
        is_first_return = self._replays == 1
        self._replays += max(1, len(self._path) / ROUNDS_PER_REPLAY)
        expected = self._replays
        reads_rounds = self._read is Read.ROUNDS
        if is_first_return and (reads_rounds or not self._merging):
            # The branching along the first game foretells the size of the whole tree.
            leaves = math.prod(len(frame.edges) for frame in self._path)
            expected = max(expected, leaves // HOPELESS)
        elif is_first_return and self.derives:
            # However well a key merges, the first two rounds have to be played out in part.
            openings = math.prod(len(frame.edges) for frame in self._path[:2])
            expected = max(expected, openings // MERGED_OPENINGS)
        if expected > self.max_replays:
            advice = "" if self._keyed and not self.derives else "give the learner a state_key(), "
            raise Unfinished(
                f"exploring takes more than {self.max_replays:,} replays (max_replays); "
                f"{advice}raise the limit or use a smaller problem"
            )

    def _replay(self) -> JournalledLearner:
        """A fresh learner that has heard every reply on the path."""
        self._count_replay()
        target = next(self.space.members(self._alive))
        player = JournalledLearner(self.factory, self.problem, target, self._mark, self._answers)
        for depth, frame in enumerate(self._path, 1):
            state = frame.state
            if (proposal := player.propose()).key != state.proposal.key:
                game = Transcript(self.problem, target, self._rounds()[:depth])
                raise unrepeatable(game, proposal)
            player.observe(frame.edges[len(state.children)][0])
        return player

    def _arrive(self, player: JournalledLearner) -> State:
        """Hear the next proposal, and return its state. A new one goes on the path."""
        learner, alive, path = player.learner, self._alive, self._path
        early: object = _UNSET
        if self._keyed and self._may_fork:
            with suppress(Undecided):
                early = key_of(learner)
        proposal = player.propose()
        levels = dict(path[-1].state.levels) if path else {}
        earlier = self._history()
        self._judge(learner, proposal, levels, earlier)
        key = None
        if self._keyed:
            key = self._key_of(learner)
            self._keys.record(key, proposal)
            # A copy is never asked to propose, so it is no use if proposing changes the key.
            self._may_fork = self._may_fork and key == early
        if self._merging:
            # No two games have the same rounds, so an invariant that reads them rules merging out.
            if self._read < Read.ROUNDS and (known := self._known.get(self._identity(key, alive))):
                self.merges += 1
                return known
            if (key, alive) in self._open:
                raise Endless("the teacher can lead the learner round in a circle for ever")
            self._open.add((key, alive))
        state = State(proposal, alive, key, levels)
        self.states += 1
        if len(path) >= self.max_rounds:
            raise Endless(f"a game lasted more than {self.max_rounds:,} queries")
        path.append(_Frame(state, self.edges(state), earlier))
        if self._merging and self._may_fork and self._replays > FORKS_AFTER:
            with suppress(Exception):
                path[-1].fork = forker(learner)
        return state

    def _key_of(self, learner: object) -> Hashable:
        if self.derives and self.derive_from:
            return derived_key(learner, self.derive_from, self.problem)
        return key_of(learner)

    def _identity(self, key: Hashable, alive: int) -> Hashable:
        """What a state just past the end of the path must share with another, to be merged.

        A state that was searched before any invariant had counted the queries is the same at every
        depth. So the merges made until then stand, and the depth matters only from then on.
        """
        return (key, alive) if self._read is Read.NOTHING else (key, alive, len(self._path))

    def _skip_known(self, frame: _Frame) -> None:
        """Settle, by copies, the next edges that lead to states already searched.

        A copy is used only if it has the state's own key, which promises the same future. Anything
        else that happens to one just leaves the edge to a replay.
        """
        fork, key, children = frame.fork, frame.state.key, frame.state.children
        if not (fork and self._may_fork):
            return
        start, known = len(children), self._known.get
        journal.beat()
        try:
            for index in range(start, len(frame.edges)):
                reply, alive = frame.edges[index]
                twin = fork()
                if twin.state_key() != key:
                    frame.fork = None
                    break
                twin.observe(reply)
                # No copy is made where an invariant sees the step, so the depth cannot matter.
                if (state := known((twin.state_key(), alive))) is None:
                    break
                children.append(state)
        except Exception:
            frame.fork = None
        self.merges += len(children) - start
        self._replays += (len(children) - start) / FORKS_PER_REPLAY

    def _leave(self) -> None:
        """Sum up the last state of the path, all of whose children are done, and step back."""
        state = self._path.pop().state
        if self._merging:
            self._open.remove((state.key, state.alive))
            self._known[self._identity(state.key, state.alive)] = state
        # Without merging, subtrees that have turned out the same are summed up and stored once.
        tree = None if self._merging else (state.proposal.key, state.alive, *state.children)
        if tree in self._trees:
            state = self._trees[tree]
        else:
            accepted = bool(self.space.accepting(state.proposal) & state.alive)
            state.longest = 1 + max([child.longest for child in state.children], default=0)
            state.games = accepted + sum([child.games for child in state.children])
            state.shape = hash((state.proposal, *[child.shape for child in state.children]))
            if tree:
                self._trees[tree] = state
        if self._path:
            self._path[-1].state.children.append(state)

    def _history(self) -> tuple[Round, ...]:
        """The rounds on the path, if any invariant is to be shown them."""
        if not (self._path and self.referee.step_invariants):
            return ()
        last = self._path[-1]
        return (*last.earlier, Round(last.state.proposal, last.edge[0]))

    def _judge(
        self, learner: object, proposal: Partition, levels: Levels, earlier: tuple[Round, ...]
    ) -> None:
        """Put the referee's questions about this proposal, for all the living targets."""
        referee, alive = self.referee, self._alive
        if referee.pure:
            impure = 0
            for cluster in proposal:
                impure |= alive & ~self.space.pure(cluster)
            if impure:
                self._suspect(referee.on_purity(proposal, next(self.space.members(impure))), impure)
        if referee.bounds:
            self._suspect(referee.on_count(len(self._path) + 1), alive)
        if referee.potentials:
            self._suspect(referee.on_learner(learner, levels), alive)
        if referee.step_invariants:
            last = self._path[-1] if self._path else None
            previous, reply = (last.state.proposal, last.edge[0]) if last else (None, None)
            history = History(earlier, len(earlier))
            for target in self.space.members(alive):
                step = Step(self.problem, target, learner, proposal, previous, reply, history)
                self._suspect(referee.on_step(step), self.space.accepting(target))
            self._read = max(self._read, history.read)

    def _suspect(self, objections: Iterator[Objection], targets: int) -> None:
        for objection in objections:
            if objection.invariant.name not in self.suspects:
                self.suspects[objection.invariant.name] = self._game(targets)

    def _rounds(self) -> tuple[Round, ...]:
        return tuple(Round(frame.state.proposal, frame.edge[0]) for frame in self._path)

    def _game(self, targets: int) -> Transcript:
        return Transcript(self.problem, next(self.space.members(targets)), self._rounds())

    def descend(self, state: State, choose: Callable[[State], int]) -> Transcript:
        """The game from `state` that takes the chosen child each time, until there is none."""
        played = []
        while state.children:
            index = choose(state)
            reply = self.edges(state)[index][0]
            played.append(Round(state.proposal, reply))
            state = state.children[index]
        return Transcript(self.problem, state.proposal, (*played, Round(state.proposal, Accept())))

"""The targets that the replies so far allow, held as formulas instead of a list."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import combinations
from typing import assert_never

from clusterproof.proofs.checking.engines.sampler import MAX_GRACE, leave_game
from clusterproof.proofs.checking.engines.symbolic.class_encodings import Encoding, in_order
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.kernel.terms import Bool, all_of, any_of, as_sort, choose, constants, total
from clusterproof.proofs.kernel.z3_solver import GaveUp, Inquiry
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.claims import exactly_k
from clusterproof.spec.errors import InputError, TooLarge, Undecided
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Split
from clusterproof.spec.transcript import Round

#: The journal's only note while Z3 runs. A worker that dies then is not the learner's fault.
SOLVING = "solving"
#: Z3's resource limit for one question. It counts steps, so no result depends on the machine.
EFFORT = 100_000
#: How many offered targets may fail to be confirmed before a question is given up.
OFFERS = 8


class SymbolicSpace:
    """Every target of the problem that meets the claims' assumptions and fits the rounds heard.

    A target that is returned has been confirmed in plain Python. Each question may raise `GaveUp`.
    """

    def __init__(
        self,
        candidate: Candidate,
        problem: Problem,
        encoding: Encoding,
        effort: int = EFFORT,
        seconds: float = math.inf,
    ) -> None:
        self._candidate, self._problem, self._seconds = candidate, problem, seconds
        self._heard: list[Round] = []
        #: For each point, a point that every possible target is known to put with it.
        self._leader = list(range(problem.m))
        slots = encoding.slots(problem.m, problem.k)
        self._inside = inside = [constants(f"inside{i}_", Bool, slots) for i in range(problem.m)]
        facts = [any_of(row) for row in inside]
        facts += (~(a & b) for row in inside for a, b in combinations(row, 2))
        if encoding.ordered:
            facts += in_order(inside)
        if exactly_k in candidate.claims.assuming:
            facts += map(any_of, zip(*inside, strict=True))
        try:
            facts += (as_sort(Bool, f) for f in encoding.formulas(problem.points, slots, inside))
        except Exception as error:
            raise Undecided(
                f"symbolic_targets() of {problem.concepts!r} failed: "
                f"{type(error).__name__}: {error}"
            ) from error
        with self._solving():
            self._inquiry = Inquiry(facts, effort, seconds)

    def hear(self, played: Round) -> None:
        """Keep only the targets for which this split or merge is legal."""
        self._heard.append(played)
        quorum = self._problem.contract.quorum
        match played.reply:
            case Split(cluster):
                self._add(~self._whole([cluster]))
            case Merge(first, second) if all(quorum(len(s)) == len(s) for s in (first, second)):
                self._join([first | second])
            case Merge(first, second):
                sides = zip(self._holders(first), self._holders(second), strict=True)
                self._add(any_of(a & b for a, b in sides))
            case Accept():
                pass
            case _:
                assert_never(played.reply)

    def making_impure(self, proposal: Partition) -> Partition | None:
        """A possible target for which the proposal is impure, or None if there is none."""
        if not any(self._links(proposal)):
            return None
        found = self._find(~self._whole(proposal))
        if found is None:
            self._join(proposal)
        return found

    def other_than(self, proposal: Partition) -> Partition | None:
        """A possible target that lets the game go on, or None if the proposal must be accepted."""
        return self._find(~self._exactly(proposal))

    def admits(self, target: Partition) -> bool:
        """Whether the formulas leave room for this target."""
        with self._solving():
            return self._inquiry.choices(self._exactly(target), ()) is not None

    def _find(self, question: Bool) -> Partition | None:
        for _ in range(OFFERS):
            with self._solving():
                labels = self._inquiry.choices(question, self._inside)
            if labels is None:
                return None
            if self._confirmed(target := Partition.from_labels(labels)):
                return target
            self._add(~self._exactly(target))
        raise GaveUp("none of the targets offered was confirmed")

    def _confirmed(self, target: Partition) -> bool:
        problem = self._problem
        try:
            problem.target(target)
        except TooLarge as refusal:
            raise GaveUp(str(refusal)) from refusal
        except InputError:
            return False
        return self._candidate.assumes(problem, target) and all(
            problem.contract.allows(each.reply, each.proposal, target) for each in self._heard
        )

    def _links(self, clusters: Iterable[Cluster]) -> Iterator[tuple[int, int]]:
        """Pairs of points that keep each cluster whole, beyond those known to be together."""
        for cluster in clusters:
            head, *rest = sorted({self._leader[point] for point in cluster})
            yield from ((head, other) for other in rest)

    def _together(self, i: int, j: int) -> Bool:
        return all_of(a == b for a, b in zip(self._inside[i], self._inside[j], strict=True))

    def _whole(self, clusters: Iterable[Cluster]) -> Bool:
        return all_of(self._together(i, j) for i, j in self._links(clusters))

    def _exactly(self, target: Partition) -> Bool:
        pairs = combinations(target.heads.tolist(), 2)
        return all_of([self._whole(target), *(~self._together(i, j) for i, j in pairs)])

    def _holders(self, cluster: Cluster) -> Iterator[Bool]:
        """For each cluster of the target, whether it holds a quorum of this one."""
        quorum = self._problem.contract.quorum(len(cluster))
        for members in zip(*(self._inside[point] for point in sorted(cluster)), strict=True):
            yield total(choose(member, 1, 0) for member in members) >= quorum

    def _join(self, clusters: Iterable[Cluster]) -> None:
        links = list(self._links(clusters))
        self._add(all_of(self._together(i, j) for i, j in links))
        for link in links:
            kept, lost = sorted(self._leader[point] for point in link)
            self._leader = [kept if each == lost else each for each in self._leader]

    def _add(self, fact: Bool) -> None:
        with self._solving():
            self._inquiry.add(fact)

    @contextmanager
    def _solving(self) -> Iterator[None]:
        journal.grace = min(MAX_GRACE, self._seconds)
        journal.rewind()
        journal.note(SOLVING)
        try:
            yield
        finally:
            leave_game()

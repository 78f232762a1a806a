"""The learners for disjunctions and conjunctions.

In both classes each cluster is a union of short terms, and a term is a conjunction of literals.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from itertools import combinations, product
from math import comb
from typing import NamedTuple, assert_never

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags, literals, to_bitset, to_flags
from clusterproof.spec.algebra.coordinate_ranks import halvings
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.boxes import Conjunctions
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.invariants import Step, invariant, queries_at_most
from clusterproof.spec.learner import require_class
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split

MAX_TERMS = 200_000
DEAD = -1
_BOUND_TEXT = "L + 2(L − 1)⌈log₂ L⌉"


def count_terms(n: int, lengths: range) -> int:
    """L: the number of terms of these lengths on n variables."""
    return sum(comb(n, length) << length for length in lengths)


def most_queries(terms: int) -> int:
    """The bound, for L terms."""
    return terms + 2 * (terms - 1) * halvings(terms)


@lru_cache(maxsize=4)
def _terms(n: int, lengths: range) -> tuple[tuple[int, ...], ...]:
    """Shortest first. A literal is a row of `literals`."""
    signs = [(variable, n + variable) for variable in range(n)]
    chosen = (each for length in lengths for each in combinations(signs, length))
    return tuple(term for variables in chosen for term in product(*variables))


def _satisfying(term: tuple[int, ...], bitsets: tuple[int, ...], among: int) -> int:
    """Those points of the bitset `among` that satisfy the term."""
    for literal in term:
        among &= bitsets[literal]
    return among


class Grouping(NamedTuple):
    """The group of each term, named by its first term or `DEAD`, and the term of each point."""

    groups: Indices
    owners: Indices


class TermGroups:
    """Each of L terms starts as a group. A point goes to the first live term that it satisfies.

    A merge unites two groups. A split halves a group, or kills its only term. If every point
    satisfies a pure term, one that holds in a single target cluster, then that term is never
    killed, and each of the others costs at most ⌈log₂ L⌉ halvings and as many merges.
    """

    def __init__(self, problem: Problem, lengths: range) -> None:
        if count_terms(problem.dim, lengths) > MAX_TERMS:
            raise TooLarge(
                f"terms of up to {lengths[-1]} of {problem.dim} variables number more than "
                f"{MAX_TERMS:,}, the limit; use fewer variables or a smaller k"
            )
        self.m, self.lengths, self.terms = problem.m, lengths, _terms(problem.dim, lengths)
        #: The points that satisfy each literal, as a bitset.
        self.literals = tuple(map(to_bitset, literals(problem.points)))
        self.now = Grouping(np.arange(len(self.terms)), np.empty(self.m, dtype=np.intp))
        self._assign((1 << self.m) - 1, 0)
        #: The grouping before the last reply.
        self.before = self.now

    def propose(self) -> Partition:
        return Partition.from_labels(self.now.groups.take(self.now.owners))

    def observe(self, reply: Rejection) -> None:
        self.before = self.now
        self.now = groups, owners = Grouping(self.now.groups.copy(), self.now.owners.copy())
        match reply:
            case Split(cluster):
                members = np.fromiter(cluster, dtype=np.intp, count=len(cluster))
                # While its points stay together their group is still impure, with no need to ask.
                while ((its_groups := groups.take(owners.take(members))) == its_groups[0]).all():
                    self.split((groups == its_groups[0]).nonzero()[0])
            case Merge(first, second):
                low, high = sorted(groups[owners[next(iter(side))]] for side in (first, second))
                groups[groups == high] = low
            case _:
                assert_never(reply)

    def state_key(self) -> Hashable:
        return self.now.groups.tobytes()

    def split(self, group: Indices) -> None:
        """Halve the group of these terms, or kill the only one."""
        if len(group) > 1:
            upper = group[len(group) // 2 :]
            self.now.groups[upper] = upper[0]
        else:
            self.kill(group.item())

    def kill(self, term: int) -> None:
        """Give the term's points to later terms."""
        self.now.groups[term] = DEAD
        self._assign(to_bitset(self.now.owners == term), term + 1)

    def _assign(self, points: int, start: int) -> None:
        """Give each point of the bitset to the first live term from `start` that it satisfies."""
        groups, owners = self.now
        for term in range(start, len(self.terms)):
            if not points:
                return
            taken = _satisfying(self.terms[term], self.literals, points)
            if taken and groups[term] != DEAD:
                owners[to_flags(taken, self.m)] = term
                points ^= taken
        if points:
            raise ValueError("a point has no term left, so the target is not in the class")


@lru_cache(maxsize=256)
def _impure(bitsets: tuple[int, ...], lengths: range, target: Partition) -> Flags:
    """For each term, whether points of two target clusters satisfy it."""
    outsides = [to_bitset(target.leaders != head) for head in target.heads]
    terms = _terms(len(bitsets) // 2, lengths)
    return np.array([all(_satisfying(term, bitsets, each) for each in outsides) for term in terms])


def _potential(grouping: Grouping, impure: Flags, target: Partition) -> int:
    """The sum that `potential_falls` describes."""
    groups, owners = grouping
    live, count = groups != DEAD, len(groups)
    # A term is mixed if its own points have two labels.
    some_label = np.zeros(count, dtype=np.intp)
    some_label[owners] = target.leaders
    mixed = np.zeros(count, dtype=bool)
    mixed[owners[some_label.take(owners) != target.leaders]] = True
    # A mixed term can never be merged again, so its group only shrinks.
    sizes = np.bincount(groups[live])
    halvings_left = sum(map(halvings, sizes.take(groups[mixed]).tolist()))
    halvings_left += halvings(count) * int((impure & live & ~mixed).sum())
    return int(np.count_nonzero(sizes)) + 2 * halvings_left


@invariant
def potential_falls(step: Step) -> bool:
    """The groups, plus twice the halvings left to isolate the impure terms, fall every round.

    That sum is positive, and starts at no more than L + 2(L − 1)⌈log₂ L⌉.
    """
    if step.previous is None:
        return True
    learner, target = step.learner, step.target
    impure = _impure(learner.literals, learner.lengths, target)
    return _potential(learner.now, impure, target) < _potential(learner.before, impure, target)


@invariant
def pure_terms_live(step: Step) -> bool:
    """A term that holds in only one target cluster is never killed."""
    learner = step.learner
    dead = learner.now.groups == DEAD
    return bool(_impure(learner.literals, learner.lengths, step.target)[dead].all())


DISJUNCTION_BOUND = queries_at_most(
    lambda p: most_queries(2 * p.dim), text=f"{_BOUND_TEXT} (L = 2n)"
)


@claims(Disjunctions(), DISJUNCTION_BOUND, potential_falls, pure_terms_live)
class ClusterDisjunctions(TermGroups):
    """Learns k disjunctions: a reconstruction of the learner credited to Balcan and Blum.

    It groups the L = 2n literals. That takes at most L + 2(L − 1)⌈log₂ L⌉ queries whatever k and m
    are, and each costs O(mn) at worst.
    """

    def __init__(self, problem: Problem) -> None:
        require_class(problem, Disjunctions)
        super().__init__(problem, range(1, 2))


def _conjunction_lengths(problem: Problem) -> range:
    return range(min(problem.k, problem.m, problem.dim + 1))


CONJUNCTION_BOUND = queries_at_most(
    lambda p: most_queries(count_terms(p.dim, _conjunction_lengths(p))),
    text=f"{_BOUND_TEXT} (L terms of under k literals)",
)


@claims(Conjunctions(), CONJUNCTION_BOUND, potential_falls, pure_terms_live)
class ClusterConjunctions(TermGroups):
    """Learns k conjunctions: a reconstruction of the learner credited to Balcan and Blum.

    A point fails one literal of each other conjunction, and the term that negates those holds
    only in its own cluster. So it groups the L = O(n^(k−1)) terms of at most k − 1 literals. That
    takes at most L + 2(L − 1)⌈log₂ L⌉ queries, and each term that is killed costs O(kLm) at worst.
    It refuses more than 200,000 terms.
    """

    def __init__(self, problem: Problem) -> None:
        require_class(problem, Conjunctions)
        super().__init__(problem, _conjunction_lengths(problem))

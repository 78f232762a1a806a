"""A real learner's games make the tree that the counting lemma counts."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product

from clusterproof.impl.game import play
from clusterproof.impl.learners.halving import Halving
from clusterproof.proofs.axioms import powers, sets
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import Int
from clusterproof.proofs.kernel.values import SampleOf
from clusterproof.proofs.ledger.conformance_entries import conformance, rules_of
from clusterproof.proofs.theorems.game.conformance import named_pair
from clusterproof.proofs.theorems.lower_bounds import counting_proof as tree
from clusterproof.proofs.theorems.small_problems import line
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Reply, Split


def _number(reply: Reply, m: int) -> int:
    """A rejection's place among the C(m, 2) pairs, as two points of the clusters that it names."""
    points = sorted(reply.cluster)[:2] if isinstance(reply, Split) else sorted(named_pair(reply))
    return list(map(list, combinations(range(m), 2))).index(points)


def _tree(problem: Problem) -> Structure:
    """A history is the numbers of its replies, and a target's path is the history that finds it."""
    played = (play(Halving, problem, target, max_queries=100) for target in problem.targets())
    paths = [tuple(_number(each.reply, problem.m) for each in g.rounds[:-1]) for g in played]
    R = math.comb(problem.m, 2)

    @cache
    def found(h: tuple[int, ...], q: int) -> frozenset[int]:
        return frozenset(x for x, p in enumerate(paths) if p[: len(h)] == h and len(p) < len(h) + q)

    meanings = {
        tree.R.op: R,
        tree.accepted: lambda h: found(h, 1),
        tree.replies: cache(lambda h: [p[len(h)] if len(p) > len(h) else 0 for p in paths]),
        tree.after: lambda h, j: (*h, j),
        tree.found: found,
    }
    reached = dict.fromkeys(p[:i] for p in paths for i in range(len(p) + 1))
    histories = SampleOf(reached, lambda h: isinstance(h, tuple))
    domains = {tree.Target: range(len(paths)), tree.History: histories, Int: range(R)}
    return Structure(domains, sets.MEANINGS | powers.MEANINGS | meanings)


def trees() -> Iterator[Structure]:
    """The games of `Halving` for every target of a few points. It is split only on intervals."""
    for concepts, (m, k) in product((AllPartitions(), Intervals()), ((4, 2), (4, 4), (6, 2))):
        yield _tree(line(concepts, m, k))


ENTRIES = [
    conformance(
        "counting.tie",
        "A real learner's games make a tree that branches at most C(m, 2) ways, as modelled.",
        [*rules_of(tree.counting), tree.counting],
        trees,
        noun="tree",
        seconds=0.2,
    ),
]

"""`Halving` plays as its model does."""

from __future__ import annotations

from functools import cache
from itertools import accumulate

from clusterproof.impl.learners.halving import Halving
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.values import SampleOf
from clusterproof.proofs.ledger.conformance_entries import Setting, conformance, games, rules_of
from clusterproof.proofs.theorems.game.conformance import described, named_pair
from clusterproof.proofs.theorems.halving import proof as model
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.partition import Cluster
from clusterproof.spec.transcript import Round, Transcript

SETTINGS: list[Setting] = [
    (Intervals(), 9, 1, 2),
    (Intervals(), 8, 1, 3),
    (AllPartitions(), 5, 1, 3),
    (Parity(), 8, 4, 2),
    (Hyperplanes(), 6, 2, 3),
]


def _halving(game: Transcript) -> Structure:
    """The remaining targets are worked out by the contract, and not taken from the learner."""
    targets, rounds = game.problem.targets(), list(game.rounds)

    def surviving(alive: frozenset[int], played: Round) -> frozenset[int]:
        reply, proposal = played.reply, played.proposal
        return frozenset(x for x in alive if TRUTHFUL.allows(reply, proposal, targets[x]))

    @cache
    def pure_in(cluster: Cluster, x: int) -> bool:
        return len({targets[x].labels[point] for point in cluster}) == 1

    alive = list(accumulate(rounds, surviving, initial=frozenset(range(len(targets)))))
    sides = [list(map(each.proposal.cluster_of, named_pair(each.reply))) for each in rounds]
    clusters = list(dict.fromkeys(cluster for each in rounds for cluster in each.proposal))
    meanings = {
        model.truth.op: targets.index(game.target),
        model.union: frozenset.union,
        model.single: lambda c: len(c) == 1,
        model.pure_in: pure_in,
        model.alive: alive.__getitem__,
        model.backers: cache(lambda t, c: frozenset(x for x in alive[t] if pure_in(c, x))),
        model.proposed: lambda t, c: c in rounds[t].proposal,
        model.named: lambda t: sides[t][0],
        model.partner: lambda t: sides[t][1],
    }
    some_clusters = SampleOf(clusters, frozenset(range(game.problem.m)).issuperset)
    domains = {model.Target: range(len(targets)), model.Cluster: some_clusters}
    return described(game, domains, meanings)


ENTRIES = [
    conformance(
        "halving.tie",
        "Halving keeps its model's rules and invariant.",
        [*rules_of(model.halving_bound), model.split_halves, model.merge_halves, model.invariant],
        lambda: map(_halving, games(Halving, SETTINGS, 8)),
    ),
]

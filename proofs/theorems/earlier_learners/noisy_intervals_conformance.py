"""`ClusterNoisyIntervals` plays as its model does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product

from clusterproof.impl.game import play
from clusterproof.impl.learners.boxes.noisy_intervals import ClusterNoisyIntervals, most_merges
from clusterproof.proofs.axioms import sums
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.ledger.conformance_entries import conformance, rules_of
from clusterproof.proofs.theorems.earlier_learners import noisy_intervals_proof as model
from clusterproof.proofs.theorems.earlier_learners import slabs_conformance
from clusterproof.proofs.theorems.earlier_learners.slabs_conformance import ranks_on, slabs_of
from clusterproof.proofs.theorems.game.conformance import described, named_pair
from clusterproof.spec.algebra.coordinate_ranks import halvings
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import Noisy
from clusterproof.spec.errors import Undecided
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept
from clusterproof.spec.transcript import Transcript

#: Below and at 1/2, where a block can have a quorum in two target clusters, and up to no noise.
ETAS = ("1/10", "1/3", "1/2", "3/4", "1")
#: Far above the bound on these games, so that only a broken learner is cut short.
_MOST_QUERIES = 200


def _games() -> Iterator[Transcript]:
    """On values that repeat, so that a quorum can end among equal points."""
    for seed, (eta, teacher, k) in enumerate(product(ETAS, ("random", "stalling"), (2, 3))):
        rng = Dice(seed)
        values, cuts = [rng.randint(0, 11) for _ in range(10)], rng.sample(range(2, 11), k - 1)
        problem = Problem([[x] for x in values], Intervals(), k, seed=seed, contract=Noisy(eta))
        target = Partition.from_labels(sum(x >= cut for cut in cuts) for x in values)
        try:
            yield play(
                ClusterNoisyIntervals, problem, target, teacher=teacher, max_queries=_MOST_QUERIES
            )
        except Undecided as error:
            # The model describes unfinished games too, so this one can show which rule broke.
            if error.transcript is not None and error.transcript.rounds:
                yield error.transcript
            raise


def _structure(game: Transcript) -> Structure:
    """The blocks and the marks are the learner's. All else is worked out from the definitions."""
    problem, target, contract = game.problem, game.target, game.problem.contract
    assert target is not None
    assert isinstance(contract, Noisy)
    learner, ranks, points = ClusterNoisyIntervals(problem), ranks_on(problem, 0), range(problem.m)
    blocks, marks = [slabs_of(learner.cuts, ranks)], [learner.marked]
    for played in game.rounds[:-1]:
        assert not isinstance(played.reply, Accept)
        learner.observe(played.reply)
        blocks.append(slabs_of(learner.cuts, ranks))
        marks.append(learner.marked)
    sides = [sorted(named_pair(played.reply), key=ranks.__getitem__) for played in game.rounds]

    def members(block: range) -> list[int]:
        return [x for x in points if ranks[x] in block]

    def holder(t: int) -> int:
        """The target cluster that has most to spare over the quorum, on its worse side."""
        named = [members(blocks[t][x]) for x in sides[t]]
        shares = [Counter(target.labels[x] for x in side) for side in named]
        return max(
            range(len(target)),
            key=lambda label: min(each[label] - contract.quorum(each.total()) for each in shares),
        )

    def joined(t: int) -> range:
        """The block that has the last value of the left side, once the merge is made."""
        return blocks[t + 1][ranks.index(blocks[t][sides[t][0]].stop - 1)]

    def lowest(x: int) -> int:
        return min(target.cluster_of(x), key=ranks.__getitem__)

    boundaries = frozenset(x for x in map(min, target) if ranks[lowest(x)] > 0)

    def halvings_left(t: int, x: int) -> int:
        around = blocks[t][lowest(x)]
        return halvings(len(around)) if x in boundaries and around.start < ranks[lowest(x)] else 0

    def merges_left(t: int, x: int) -> int:
        block = blocks[t][x]
        if x != ranks.index(block.start):
            return 0
        return 1 if block.start in marks[t] else most_merges(contract, len(members(block)))

    meanings = {
        model.sample.op: frozenset(points),
        model.eta.op: contract.eta,
        model.quorum: contract.quorum,
        model.most_merges: lambda n: most_merges(contract, n),
        model.values.op: len(set(ranks)),
        model.ranks.op: ranks,
        model.point_at: ranks.index,
        model.lowest: lowest,
        model.blocks: blocks.__getitem__,
        model.marked: lambda t, x: blocks[t][x].start in marks[t],
        model.left: lambda t: sides[t][0],
        model.right: lambda t: sides[t][1],
        model.holder: holder,
        model.join_start: lambda t: joined(t).start,
        model.join_stop: lambda t: joined(t).stop,
        model.boundaries.op: boundaries,
        model.halvings_left: lambda t: tuple(halvings_left(t, x) for x in points),
        model.merges_left: lambda t: tuple(merges_left(t, x) for x in points),
    }
    return described(game, {}, sums.MEANINGS | slabs_conformance.MEANINGS | meanings)


def structures() -> Iterator[Structure]:
    """The games that the model is evaluated on."""
    return map(_structure, _games())


ENTRIES = [
    conformance(
        "noisy_intervals.tie",
        f"ClusterNoisyIntervals keeps its model's rules and invariant, at η = {', '.join(ETAS)}.",
        [*rules_of(model.noisy_bound), model.invariant, model.noisy_bound],
        structures,
    )
]

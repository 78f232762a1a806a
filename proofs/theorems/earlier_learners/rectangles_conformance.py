"""`ClusterRectangles` plays as its model does."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from clusterproof.impl.learners.boxes.axis_cuts import Cuts
from clusterproof.impl.learners.boxes.rectangles import ClusterRectangles
from clusterproof.proofs.axioms import sums
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import Int
from clusterproof.proofs.ledger.conformance_entries import Setting, conformance, games, rules_of
from clusterproof.proofs.theorems.earlier_learners import rectangles_proof as model
from clusterproof.proofs.theorems.earlier_learners import slabs_conformance
from clusterproof.proofs.theorems.earlier_learners.moves_conformance import replayed
from clusterproof.proofs.theorems.earlier_learners.slabs_conformance import ranks_on, slabs_of
from clusterproof.proofs.theorems.game.conformance import described
from clusterproof.spec.algebra.coordinate_ranks import halvings
from clusterproof.spec.concepts.boxes import Rectangles
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import Split
from clusterproof.spec.transcript import Transcript

SETTINGS: list[Setting] = [
    (Rectangles(), 7, 1, 3),
    (Rectangles(), 8, 2, 3),
    (Rectangles(), 6, 3, 2),
]


class _State(NamedTuple):
    """The cuts on each axis, each point's cluster, and whether that is still on the grid."""

    cuts: list[Cuts]
    clusters: tuple[int, ...]
    on_grid: list[bool]


def _structure(game: Transcript) -> Structure:
    """The states are the learner's. All else is worked out from the definitions."""
    assert game.target is not None
    problem, target, learner = game.problem, game.target, ClusterRectangles(game.problem)

    def snapshot() -> _State:
        return _State(list(learner.cuts), learner.proposal.labels, learner.on_grid.tolist())

    replay = replayed(game, learner, snapshot)
    states, axes, points = replay.states, range(problem.dim), range(problem.m)
    ranks = [ranks_on(problem, a) for a in axes]
    slabs = [list(map(slabs_of, state.cuts, ranks)) for state in states]
    replies = [game.rounds[replay.cause(s)].reply for s in range(len(states) - 1)]

    def lowest(a: int, x: int) -> int:
        return min(target.cluster_of(x), key=ranks[a].__getitem__)

    def highest(a: int, x: int) -> int:
        return max(target.cluster_of(x), key=ranks[a].__getitem__)

    @cache
    def face_halvings(s: int, a: int) -> tuple[int, ...]:
        def at_faces(x: int) -> int:
            return sum(halvings(len(slabs[s][a][face(a, x)])) for face in (lowest, highest))

        return tuple(at_faces(x) if x == min(target.cluster_of(x)) else 0 for x in points)

    meanings = {
        model.m.op: problem.m,
        model.d.op: problem.dim,
        model.axis: int,
        model.number: int,
        model.ranks: ranks.__getitem__,
        model.lowest: lowest,
        model.highest: highest,
        model.slabs: lambda s, a: slabs[s][a],
        model.clusters: lambda s: states[s].clusters,
        model.on_grid: lambda s, x: states[s].on_grid[x],
        model.splits: lambda s: sum(isinstance(reply, Split) for reply in replies[:s]),
        model.cells: lambda s: Partition.from_labels(zip(*slabs[s], strict=True)).labels,
        model.slab_numbers: lambda s, a: tuple(
            states[s].cuts[a].index(slab.start) for slab in slabs[s][a]
        ),
        model.face_halvings: face_halvings,
        model.halvings_left: lambda s, j: sum(sum(face_halvings(s, a)) for a in range(j)),
    }
    domains = {model.Axis: axes, Int: range(max(len(states), problem.dim) + 1)}
    shared = sums.MEANINGS | slabs_conformance.MEANINGS | replay.meanings()
    return described(game, domains, shared | meanings)


def structures() -> Iterator[Structure]:
    """The games that the model is evaluated on."""
    return map(_structure, games(ClusterRectangles, SETTINGS, 6))


ENTRIES = [
    conformance(
        "rectangles.tie",
        "ClusterRectangles keeps its model's rules and invariants.",
        [
            *rules_of(model.rectangle_bound),
            model.splits_use_up_halvings,
            model.few_merges,
            model.rectangle_bound,
        ],
        structures,
    )
]

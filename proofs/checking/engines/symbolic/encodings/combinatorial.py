"""The classes whose formulas need no arithmetic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

from clusterproof.proofs.checking.engines.symbolic.class_encodings import LITTLE, Inside, encodes
from clusterproof.proofs.kernel.terms import Bool, all_of, any_of, constants, implies
from clusterproof.spec.algebra.bitsets import literals
from clusterproof.spec.algebra.coordinate_ranks import ranks
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Boxes
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.points import Points


@encodes(Boxes)
def _boxes(_: Boxes, points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """On each axis, whether the box starts by each value, and whether it reaches each value."""
    rows = ranks(points).tolist()
    for c, members in enumerate(zip(*inside, strict=True)):
        within: list[list[Bool]] = [[] for _ in points]
        for axis, row in enumerate(rows):
            started = constants(f"started{c}_{axis}_", Bool, max(row) + 1)
            reached = constants(f"reached{c}_{axis}_", Bool, max(row) + 1)
            yield from (implies(low, high) for low, high in pairwise(started))
            yield from (implies(high, low) for low, high in pairwise(reached))
            for conditions, rank in zip(within, row, strict=True):
                conditions += started[rank], reached[rank]
        yield from (member == all_of(each) for member, each in zip(members, within, strict=True))


@encodes(Disjunctions)
def _disjunctions(_: Disjunctions, points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """Whether each literal is in each cluster's disjunction."""
    satisfied = literals(points).T.tolist()
    for c, members in enumerate(zip(*inside, strict=True)):
        chosen = constants(f"literal{c}_", Bool, len(satisfied[0]))
        for member, true in zip(members, satisfied, strict=True):
            yield member == any_of(compress(chosen, true))


@encodes(AllPartitions, gain=LITTLE)
def _all_partitions(_: AllPartitions, points: Points, k: int, inside: Inside) -> Sequence[Bool]:
    return ()


# A list can be sampled evenly.
@encodes(Explicit, gain=LITTLE, weight=lambda concepts: 1 + len(concepts.partitions) / 50)
def _explicit(concepts: Explicit, points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    yield any_of(
        all_of(row[label] for row, label in zip(inside, target.labels, strict=True))
        for target in concepts.targets(points, k, 0)
    )

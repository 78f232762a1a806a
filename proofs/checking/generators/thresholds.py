"""Cases in which a merge names a cluster that has exactly its quorum, and not one point more."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import Contract, Noisy
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import named_points
from clusterproof.spec.transcript import Round

#: Rounding is looked for in clusters of up to this many points, and so many such sizes are used.
LARGEST_CLUSTER, SIZES_USED = 300, 4
#: A learner that halves its clusters meets a size if it is given these multiples of it.
MULTIPLES = (1, 2, 4)


def rounding_sizes(contract: Contract) -> list[int]:
    """Numbers of points that lead to clusters whose quorum floats would get wrong."""
    return _rounding_sizes(contract.eta) if isinstance(contract, Noisy) else []


@functools.cache
def _rounding_sizes(eta: Fraction) -> list[int]:
    exact = range(eta.denominator, LARGEST_CLUSTER, eta.denominator)
    share = float(eta)
    rounded = [s for s in exact if share * s != eta * s or (1 - share) * s != (1 - eta) * s]
    wrong_quorum = [s for s in exact if share * s != eta * s]
    sizes = {*rounded[:SIZES_USED], *wrong_quorum[:SIZES_USED], *exact[:1]}
    return sorted({size * times for size in sizes for times in MULTIPLES})


def at_threshold(
    problem: Problem, target: Partition, rounds: Sequence[Round], rng: Dice
) -> Iterator[tuple[list[int], list[tuple[int, ...]]]]:
    """Labels under which a cluster of this game has a bare quorum, and replies that then merge it.

    The labels need not be in the class, so several ways to make them are offered.
    """
    number, contract = rng.randrange(len(rounds)), problem.contract
    proposal = rounds[number].proposal
    clusters = [each for each in proposal.lists() if contract.quorum(len(each)) < len(each)]
    if not clusters or len(proposal) < 2:
        return
    exact = [each for each in clusters if len(each) in rounding_sizes(contract)]
    cluster = rng.choice(exact or clusters)
    axis = rng.randrange(problem.dim)
    line = sorted(range(problem.m), key=lambda i: problem.points[i][axis], reverse=rng.chance(0.5))
    members, quorum = set(cluster), contract.quorum(len(cluster))
    places = [place for place, index in enumerate(line) if index in members]
    before, strays = set(line[: places[quorum]]), {line[place] for place in places[quorum:]}
    partner = line[places[0] - 1]  # the nearest point on the quorum's side
    script = [*(named_points(each.reply) for each in rounds[:number]), (cluster[0], partner)]
    script[-1] = script[-1][:: rng.choice((1, -1))]
    old, joined = target.labels, members | proposal.cluster_of(partner)
    near = {old[index] for index in joined}
    everyone, new = range(problem.m), len(target)
    labellings = [
        [int(i in before) for i in everyone],
        [new + (i in before) if old[i] in near else old[i] for i in everyone],
        [new if i in strays else old[partner] if i in joined else old[i] for i in everyone],
    ]
    rng.shuffle(labellings)
    yield from ((labels, script) for labels in labellings)

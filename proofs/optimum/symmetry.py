"""Renumberings of the points that map a class onto itself, and so keep the game's value.

One set of targets that is lost then settles all of its images. Without that, all partitions of
eight points into two or three clusters are not solved within the default work.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.support.step_budget import StepBudget

#: The most entries in the table of a group. Past it, a subgroup is used.
MAX_CELLS = 400_000


def symmetries(targets: Sequence[Partition], budget: StepBudget) -> Indices:
    """A group of symmetries, one a row, each as the permutation that it makes of the targets.

    It is built up a stabiliser chain: for each point from the last, one renumbering for each place
    that the point can go while those before it stay put. Every level is a whole group.
    """
    leaders = np.array([target.leaders for target in targets])
    count, m = leaders.shape
    group = np.arange(count)[None]
    index = {target: at for at, target in enumerate(targets)}
    for point in reversed(range(m - 1)):
        found = (_renumbering(leaders, [*range(point), to], budget) for to in range(point + 1, m))
        orders = list(filter(None, found))
        if (len(orders) + 1) * group.size > MAX_CELLS:
            break
        budget.spend(5 * count * len(orders) + group.size * len(orders) // 100)
        moves = [np.array([index[t.restrict(order)] for t in targets]) for order in orders]
        cosets = np.concatenate([group, *(group[:, move] for move in moves)])
        # Two renumberings of the points may permute the targets alike.
        group = np.array(list({row.tobytes(): row for row in cosets}.values()))
    return group


def _renumbering(leaders: Indices, start: list[int], budget: StepBudget) -> list[int] | None:
    """An order of the points that begins with `start` and leaves the class as it is, if any."""
    m, pending = leaders.shape[1], [start]
    while pending:
        order = pending.pop()
        budget.spend(20 + len(leaders) * len(order) ** 2 // 50)
        if _canonical(leaders[:, order]) == _canonical(leaders[:, : len(order)]):
            if len(order) == m:
                return order
            pending += [[*order, point] for point in reversed(range(m)) if point not in order]
    return None


def _canonical(labels: Indices) -> list[bytes]:
    """The partitions that the rows stand for, in an order that depends on nothing else."""
    together = labels[:, :, None] == labels[:, None, :]
    return sorted(row.tobytes() for row in together)

"""Targets that are chosen after a game, to hit at what the learner proposed in it.

Each function offers several labellings, since `contains` will refuse most, with the replies that
lead to the same proposal again.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from clusterproof.proofs.checking.generators.drafts import Script
from clusterproof.proofs.checking.generators.rounding import rounding_sizes
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Number
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, named_points
from clusterproof.spec.transcript import Round, Transcript

Offers = Iterator[tuple[list[int], Script]]

#: A cluster for the threshold is sought in so many first rounds, and in one more.
FIRST_ROUNDS = 4
#: Half of the time, the boldest of so many guesses is chosen.
GUESSES_COMPARED = 500


def against_a_guess(game: Transcript, rng: Dice) -> Offers:
    """Labels that part two points which the learner joined without being told to."""
    problem, rounds, target = game.problem, game.rounds, game.target
    assert target is not None
    number = rng.choice((0, len(rounds) - 1, rng.randrange(len(rounds))))
    proposal, told = rounds[number].proposal, _told(problem, rounds[:number])
    if not len(guessed := proposal.straying(told)):
        return
    points, leaders = problem.points, proposal.leaders

    def distance(stray: int) -> Number:
        pairs = zip(points[stray], points[leaders.item(stray)], strict=True)
        return sum(max(x - y, y - x) for x, y in pairs)

    # Most guesses are sound. One that joins distant points is the likeliest not to be.
    compared = rng.sample(guessed.tolist(), min(len(guessed), rng.choice((1, GUESSES_COMPARED))))
    stray = max(compared, key=distance)
    head = leaders.item(stray)
    old, new, moved = target.labels, len(target), told.cluster_of(stray)
    labellings = [
        [label if i in moved else old[i] for i in range(problem.m)]
        for label in (new, rng.randrange(new))
    ]
    if axes := [axis for axis in range(problem.dim) if points[head][axis] != points[stray][axis]]:
        axis = rng.choice(axes)
        ends = points[head][axis], points[stray][axis]
        border = rng.choice([x for point in points if min(ends) < (x := point[axis]) <= max(ends)])
        beyond = [int(point[axis] >= border) for point in points]
        cut = [new if side and old[i] == old[stray] else old[i] for i, side in enumerate(beyond)]
        labellings += cut, beyond
    rng.shuffle(labellings)
    script = [named_points(each.reply) for each in rounds[:number]]
    yield from ((labels, script) for labels in labellings)


def _told(problem: Problem, rounds: Sequence[Round]) -> Partition:
    """The points that are equal, or that the teacher has joined."""
    told = Partition.from_labels(problem.points)
    for each in rounds:
        if isinstance(merge := each.reply, Merge):
            told = told.merged(merge.first, merge.second)
    return told


def at_threshold(game: Transcript, rng: Dice) -> Offers:
    """Labels under which a proposed cluster has a bare quorum, and replies that then merge it."""
    problem, rounds, target = game.problem, game.rounds, game.target
    assert target is not None
    contract, exact = problem.contract, rounding_sizes(problem.contract)
    numbers = sorted({*range(len(rounds))[:FIRST_ROUNDS], rng.randrange(len(rounds))})
    options = [
        (number, cluster)
        for number in numbers
        for cluster in rounds[number].proposal.lists()
        if contract.quorum(len(cluster)) < len(cluster) < problem.m
    ]
    if not options:
        return
    number, cluster = rng.choice([each for each in options if len(each[1]) in exact] or options)
    axis = rng.randrange(problem.dim)
    line = sorted(range(problem.m), key=lambda i: problem.points[i][axis], reverse=rng.chance(0.5))
    members = set(cluster)
    line = line[::-1] if line[0] in members else line  # the quorum faces another cluster
    places = [place for place, index in enumerate(line) if index in members]
    before = set(line[: places[contract.quorum(len(cluster))]])
    partner = line[places[0] - 1]
    merge = (cluster[0], partner)[:: rng.choice((1, -1))]
    script = [*(named_points(each.reply) for each in rounds[:number]), merge]
    old, new, everyone = target.labels, len(target), range(problem.m)
    strays, joined = members - before, members | rounds[number].proposal.cluster_of(partner)
    near = {old[index] for index in joined}
    labellings = [
        [int(i in before) for i in everyone],
        [new + (i in before) if old[i] in near else old[i] for i in everyone],
        [new if i in strays else old[partner] if i in joined else old[i] for i in everyone],
    ]
    rng.shuffle(labellings)
    yield from ((labels, script) for labels in labellings)

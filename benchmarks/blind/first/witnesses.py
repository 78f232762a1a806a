"""For each wrong learner, one game that breaks a claim."""

import datetime
import itertools

import clusterproof as cp


def game(points, labels, k, teacher="first", **extra):
    points, labels = [list(point) for point in points], [int(label) for label in labels]
    return {"points": points, "labels": labels, "k": k, "teacher": teacher, **extra}


def on_a_line(xs, cuts, teacher, **extra):
    """Intervals that begin at each of the cuts."""
    xs = list(xs)
    labels = [sum(x >= cut for cut in cuts) for x in xs]
    return game([[x] for x in xs], labels, len(cuts) + 1, teacher, **extra)


def unit(dim, *positions):
    return [int(i in positions) for i in range(dim)]


def cube(dim):
    return list(itertools.product((0, 1), repeat=dim))


def splits_then(choose):
    """A teacher who splits while it can, and then lets `choose` merge pieces of one cluster."""

    def teacher(turn):
        labels, pieces = turn.target.labels, {}
        for cluster in sorted(turn.proposal, key=min):
            owners = {labels[i] for i in cluster}
            if len(owners) > 1:
                return cp.Split(cluster)
            pieces.setdefault(owners.pop(), []).append(cluster)
        for group in pieces.values():
            if len(group) > 1:
                return cp.Merge(*choose(group))
        return cp.Accept()

    return teacher


first_two = splits_then(lambda pieces: pieces[:2])
smallest_two = splits_then(lambda pieces: sorted(pieces, key=len)[:2])


def merging(*pairs):
    """A teacher who merges the clusters of the first of these pairs that it legally can."""

    def teacher(turn):
        for a, b in pairs:
            reply = cp.Merge(turn.proposal.cluster_of(a), turn.proposal.cluster_of(b))
            if reply.first != reply.second and reply in turn.replies():
                return reply
        return first_two(turn)

    return teacher


def growing_from_zero(turn):
    """Merges the cluster of point 0 with the next. For a target of one cluster."""
    grown = turn.proposal.cluster_of(0)
    if len(grown) == turn.problem.m:
        return cp.Accept()
    following = next(i for i in range(turn.problem.m) if i not in grown)
    return cp.Merge(grown, turn.proposal.cluster_of(following))


def one_noisy_merge(xs, cut):
    """A game whose teacher splits the whole, merges the two halves, and is truthful after that."""
    xs = list(xs)
    median = sorted(set(xs))[len(set(xs)) // 2]
    halves = cp.Partition.from_labels([x >= median for x in xs])

    def teacher(turn):
        return cp.Merge(*halves) if turn.proposal == halves else first_two(turn)

    return on_a_line(xs, [cut], teacher)


def gives_up_eliminating():
    # Independent points use up the patience, and a whole small cube is left.
    points = [unit(28)] + [unit(28, i) for i in range(24)]
    points += [[0] * 24 + list(corner) for corner in cube(4)[1:]]
    return game(points, [0] * len(points), None, first_two)


def numerical_rank():
    points = [unit(120)] + [unit(120, i, i + 1, i + 3) for i in range(120)]
    return game(points, [0] * len(points), None, first_two)


def masked_variables():
    points = [[0, 0], [1, 1], [1, 0], [0, 1]]
    return game(points, [0] * 4, None, merging((0, 1), (0, 2)))


def short_accumulator():
    # The secret is the sum of the coordinates. Forty products of 30 * 30 wrap round, which moves
    # the first of the last two points to the level of the second.
    rank = 40
    points = [unit(rank + 1)] + [[*unit(rank, i), 30] for i in range(rank)]
    points += [[30] * rank + [0], [0] * rank + [(2**16 - 900 * rank) % 31]]
    return game(points, [sum(point) % 31 for point in points], None, first_two)


def crowded_planes():
    # Seven points of the floor, no four collinear, on the walls x = 0, x = 1 and x = 2.
    points = [(0, 0, 0), (0, 1, 0), (0, 5, 0), (1, 2, 0), (1, 9, 0), (2, 7, 0), (2, 20, 0)]
    return game(points, [x for x, _, _ in points], 3)


def kd_tree():
    # Two columns, which the tree cuts into rows before it parts them.
    points = [(x, y) for y in range(128) for x in (0, 1)]
    return game(points, [x for x, _ in points], 2, first_two)


def degree_sweep():
    points = [(0, 0), (1000, 9), (0, 1), (1000, 10)]
    return game(points, [0, 0, 1, 1], None)


def short_terms():
    return game(cube(4), [0, 1, 2, 3, 4, 5, 4, 6, 0, 7, 2, 3, 8, 5, 8, 6], 9, first_two)


def minimum_support():
    points = [(*corner, 0) for corner in cube(8)] + [unit(9, 8)]
    return game(points, [point[-1] for point in points], 2, first_two)


def log_host_bits():
    # The first merge is ignored, and the second ends the game.
    script = [(0, 1), (0, 2)]

    def teacher(turn):
        if len(turn.proposal) == 1:
            return cp.Accept()
        script.reverse()
        return cp.Merge(*map(turn.proposal.cluster_of, script[-1]))

    return game([[0], [4], [7]], [0, 0, 0], 1, teacher)


def calendar_weeks():
    days = [datetime.date(2024, 1, 2).toordinal(), datetime.date(2024, 12, 30).toordinal()]
    return game([[day] for day in days], [0, 1], 2)


def neighbour_graph():
    xs = [*range(11), *range(50, 61), 5000]
    return game([[x] for x in xs], [x > 1000 for x in xs], 2)


WITNESSES = {
    # intervals
    "MidrangeBisect": lambda: on_a_line([3**i for i in range(16)], [2], first_two),
    "PilotMedian": lambda: on_a_line(range(1000), [999], first_two),
    "SharedLevels": lambda: on_a_line(range(64), range(3, 64, 8), first_two),
    "RandomPivot": lambda: on_a_line(range(64), [32], first_two, seed=1461),
    "EvenPrecut": lambda: on_a_line(range(15), range(1, 11), first_two),
    "SmallFrontier": lambda: on_a_line(range(256), range(17, 256, 32), first_two),
    "ByteLabels": lambda: on_a_line(range(2048), range(53, 2048, 106), first_two),
    "FloatSpans": lambda: on_a_line(
        [1_700_000_000 * 10**9 + t for t in (0, 10**6, 10**6 + 1)],
        [1_700_000_000 * 10**9 + 10**6 + 1],
        first_two,
    ),
    "FloatQuorum": lambda: one_noisy_merge(range(200), 155),
    "UnweightedQuorum": lambda: one_noisy_merge([*range(8), 4, 4, 4, 4], 6),
    "LinearNibbles": lambda: on_a_line(range(1024), [1023], first_two),
    "NearlyTruthful": lambda: one_noisy_merge(range(68), 67),
    # algebra
    "NumericalRank": numerical_rank,
    "GivesUpEliminating": gives_up_eliminating,
    "MaskedVariables": masked_variables,
    "NonzeroSecret": lambda: game([[0, 0], [0, 1], [1, 0]], [0, 0, 0], None),
    "TernaryDoubles": lambda: game([unit(40, 39), unit(40, 0, 39)], [0, 1], None),
    "ShortAccumulator": short_accumulator,
    "DigitStrings": lambda: game([[10, 1, 0], [1, 0, 10]], [0, 1], None),
    # geometry
    "SlopeBuckets": lambda: game([(0, 0), (1, 0), (0, 1)], [0, 0, 1], 2),
    "CrowdedPlanes": crowded_planes,
    "OverlappingBoxes": lambda: game([(0, 1), (2, 1), (1, 0), (1, 2)], [0, 0, 1, 1], 2),
    "StraddledBox": lambda: game(
        [(1, 1), (1, 5), (0, 0), (2, 2)], [0] * 4, 1, merging((0, 1), (2, 3))
    ),
    "KdTree": kd_tree,
    "MedianCut": lambda: game([(0, 0), (1, 0), (0, 1)], [0, 0, 1], 2),
    "Octree": lambda: game(cube(4), [corner[0] for corner in cube(4)], 2, first_two),
    "FlatHull": lambda: game([(0, 0), (1, 1), (2, 2)], [0, 0, 1], None),
    "DegreeSweep": degree_sweep,
    # discrete
    "FreedLiterals": lambda: game(cube(6), [c[0] for c in cube(6)], 2, smallest_two),
    "RemovesWhileLooping": lambda: game(cube(2), [0] * 4, 1, merging((0, 3))),
    "ShortTerms": short_terms,
    "MinimumSupport": minimum_support,
    "RecursiveFind": lambda: game([[i] for i in range(1100)], [0] * 1100, 1, growing_from_zero),
    "SurplusClusters": lambda: game([[0], [1], [2]], [0, 0, 0], 2),
    # custom
    "LogHostBits": log_host_bits,
    "HalvingModulus": lambda: game(
        [[0]] + [[2**i] for i in reversed(range(12))], [0] * 13, 1, first_two
    ),
    "CalendarWeeks": calendar_weeks,
    "DottedPrefix": lambda: game([(1, 1), (1, 2), (10, 1)], [0, 0, 1], 2),
    "ShorterWayRound": lambda: game([[72], [24], [90]], [0, 0, 1], 2, merging((0, 1))),
    "NeighbourGraph": neighbour_graph,
}

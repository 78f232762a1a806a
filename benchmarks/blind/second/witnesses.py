"""For each wrong learner, one game that meets its assumptions and breaks one of its claims."""

import datetime
from itertools import product

import clusterproof as cp


def game(points, labels, k, teacher="first", seed=0):
    labels = [int(label) for label in labels]
    points = [list(point) for point in points]
    return {"points": points, "labels": labels, "k": k, "seed": seed, "teacher": teacher}


def on_a_line(xs, cuts, teacher="first", k=None, seed=0):
    """Each cut is the value at which a new cluster starts."""
    labels = [sum(x >= cut for cut in cuts) for x in xs]
    return game([[x] for x in xs], labels, k or len(cuts) + 1, teacher, seed)


def simplex(dim):
    """The origin and the unit vectors."""
    return [[int(axis == i) for axis in range(dim)] for i in range(-1, dim)]


def preferring(kind):
    """A teacher who gives the first reply of this kind, if there is one."""

    def teacher(turn):
        replies = list(turn.replies())
        return next((reply for reply in replies if isinstance(reply, kind)), replies[0])

    return teacher


def merging(pairs):
    """A teacher who merges the clusters of the first of these pairs of points that is apart."""

    def teacher(turn):
        cluster = {i: members for members in turn.proposal for i in members}
        for a, b in pairs:
            if b not in cluster[a]:
                return cp.Merge(cluster[a], cluster[b])
        return next(iter(turn.replies()))

    return teacher


def right_side_first(turn):
    reply = next(iter(turn.replies()))
    if isinstance(reply, cp.Merge):
        return cp.Merge(*sorted((reply.first, reply.second), key=min, reverse=True))
    return reply


def from_the_first(m):
    return merging([(0, i) for i in range(1, m)])


def one_cluster(m):
    return on_a_line(range(m), [], from_the_first(m))


def short_products():
    points = [(0, 0), (1, 190), (173, 125), (177, 98)]
    return game(points, [sum(point) % 191 for point in points], None)


def rational_span():
    points = [(1, 0, 1), (0, 1, 0), (0, 1, 1), (1, 0, 0)]
    return game(points, [1, 1, 0, 0], None, merging([(0, 1), (2, 3)]))


def batched_groups():
    points = [[i >> bit & 1 for bit in range(9)] for i in range(501)]
    return game(points, [point[0] for point in points], None)


def buffered_basis():
    return game(simplex(41), [0] * 42, None, from_the_first(42))


def overlapping_boxes():
    points = [(0, 1), (2, 1), (1, 0), (1, 2)]
    return game(points, [0, 0, 1, 1], 2, merging([(0, 1), (2, 3)]))


def swallowing_boxes():
    points = [(1, 1), (3, 1), (0, 0), (2, 2)]
    return game(points, [0] * 4, 1, merging([(0, 1), (2, 3)]))


def orthants():
    corners = [(i & 1, i >> 1 & 1, i >> 2) for i in range(8)]
    return game(corners, [x for x, _, _ in corners], 2)


def borrowed_bound():
    points = [(7 * y**3 + t**2 + 100 * y * t, y) for y in range(5) for t in range(5)]
    return game(points, [y for _, y in points], 5)


def crowded_planes():
    points = [(x, 0, 0) for x in range(4)] + [(0, 1, 1)]
    return game(points, [0, 0, 0, 0, 1], 2)


def short_terms():
    labels = [8, 7, 2, 0, 4, 3, 1, 6, 8, 7, 2, 0, 4, 3, 1, 5]
    return game(product((0, 1), repeat=4), labels, 9, SPLITS)


def rounded_entropy():
    pairs = [(0, 1), (2, 3), (4, 5)] + [(0, i) for i in range(1, 300)]
    return on_a_line(range(300), [], merging(pairs))


def counts_children():
    pairs, root, m = [], 0, 1
    for height in range(1, 6):
        centre = m
        pairs += [(centre + leaf, centre) for leaf in range(1, height)] + [(root, centre)]
        root, m = centre, m + height
    return on_a_line(range(m), [], merging(pairs))


def calendar_weeks():
    new_year = (datetime.date(2020, 1, 1) - datetime.date(1970, 1, 1)).days
    return on_a_line([new_year - 1, new_year, new_year + 7], [new_year + 5])


def sniffed_columns():
    points = [(i % 2, i % 2) for i in range(20)] + [(0, 1)]
    return game(points, [y for _, y in points], 2)


def guillotine():
    points = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)]
    return game(points, [0, 0, 1, 1, 2, 2, 3, 3], 4)


def neighbour_graph():
    clumps = [(left + x, y) for left in (0, 20) for x in range(3) for y in range(3)]
    return game([*clumps, (90, 0)], [0] * 18 + [1], 2)


def halves_the_classes():
    xs = [0] + [2**power for power in reversed(range(8))]
    return on_a_line(xs, [], from_the_first(len(xs)))


SPLITS, MERGES = preferring(cp.Split), preferring(cp.Merge)

WITNESSES = {
    "JoinedDigits": lambda: game([(1, 0, 10), (10, 1, 0)], [1, 10], None),
    "ParsedTrits": lambda: game([[0] * 4301, [1] * 4301], [0, 1], None),
    "ModuloNine": lambda: game([(0,), (3,)], [0, 0], None),
    "ShortProducts": short_products,
    "RationalSpan": rational_span,
    "BatchedGroups": batched_groups,
    "BufferedBasis": buffered_basis,
    "MeanCut": lambda: on_a_line([10**power for power in range(8)], [10], SPLITS),
    "MedianWithRepeats": lambda: on_a_line([0, 1, 1, 1, 2, 3, 4], [4], SPLITS),
    "RandomPivot": lambda: on_a_line(range(64), [47], SPLITS, seed=1113),
    "SharedLevels": lambda: on_a_line(range(20), [4, 9, 14, 19], SPLITS),
    "LeftThenRight": lambda: on_a_line(range(4), [1], right_side_first),
    "TernaryTrie": lambda: on_a_line(range(244), [243], SPLITS),
    "FloatSpans": lambda: on_a_line([2**53, 2**53 + 1], [2**53 + 1]),
    "FloatQuorum": lambda: on_a_line(range(200), [45], MERGES),
    "StrictMajority": lambda: on_a_line(range(4), [1], MERGES),
    "QuorumOfValues": lambda: on_a_line([0, 1, 1, 1, 2, 3], [1], MERGES),
    "NoiseForFree": lambda: on_a_line(range(16), [1], MERGES),
    "OverlappingBoxes": overlapping_boxes,
    "SwallowingBoxes": swallowing_boxes,
    "Orthants": orthants,
    "BorrowedBound": borrowed_bound,
    "ModularSlopes": lambda: game([(0, 0), (1, 0), (2, 1_000_003)], [0, 0, 1], 2),
    "CrowdedPlanes": crowded_planes,
    "CautiousVote": lambda: on_a_line(range(5), [], from_the_first(5), k=4),
    "FirstPageVote": lambda: on_a_line(range(17), [3, 5, 11]),
    "LinesThroughPairs": lambda: game([(x, x) for x in range(6)], [0, 0, 0, 1, 1, 1], None),
    "ShortTerms": short_terms,
    "RecursiveFind": lambda: one_cluster(1100),
    "CountsChildren": counts_children,
    "RoundedEntropy": rounded_entropy,
    "LinkageLabels": lambda: one_cluster(129),
    "MomentKeys": lambda: game(
        [[i] for i in range(7)], [0, 1, 1, 2, 0, 0, 1], 3, merging([(0, 4), (0, 5), (1, 2), (1, 6)])
    ),
    "HashedRepeats": lambda: game([(-1, 0), (-2, 0)], [0, 1], 2),
    "LogarithmicPrefix": lambda: on_a_line([0, 2**60 - 1, 2**60], [2**60]),
    "HalvesTheClasses": halves_the_classes,
    "CalendarWeeks": calendar_weeks,
    "SniffedColumns": sniffed_columns,
    "Guillotine": guillotine,
    "NeighbourGraph": neighbour_graph,
}

"""For each wrong learner, a game that breaks one of its claims."""

import itertools

import clusterproof as cp


def game(points, labels, k, teacher="first"):
    points = [list(p) if isinstance(p, list | tuple) else [p] for p in points]
    return {"points": points, "labels": [int(a) for a in labels], "k": k, "teacher": teacher}


def holding(turn, point):
    return next(cluster for cluster in turn.proposal if point in cluster)


def merging(pairs):
    """Merges the clusters of the first pair that is apart, and then gives the first reply."""
    pairs = list(pairs)

    def teacher(turn):
        labels = turn.proposal.labels
        for a, b in pairs:
            if labels[a] != labels[b]:
                return cp.Merge(holding(turn, a), holding(turn, b))
        return next(iter(turn.replies()))

    return teacher


def splits_first(turn):
    replies = list(turn.replies())
    return next((reply for reply in replies if isinstance(reply, cp.Split)), replies[0])


def neighbours(turn):
    """Splits while it can, and then merges neighbouring blocks one at a time."""
    labels = turn.target.labels
    blocks = sorted(turn.proposal, key=min)
    for block in blocks:
        if len({labels[i] for i in block}) > 1:
            return cp.Split(block)
    for a, b in itertools.pairwise(blocks):
        if labels[min(a)] == labels[min(b)]:
            return cp.Merge(a, b)
    return cp.Accept()


def merges_first(turn):
    replies = list(turn.replies())
    return next((reply for reply in replies if isinstance(reply, cp.Merge)), replies[0])


def threshold(values, border, teacher=neighbours):
    values = list(values)
    return game(values, [i >= border for i in range(len(values))], 2, teacher)


def one_cluster(m, pairs):
    return game(range(m), [0] * m, 1, merging(pairs))


def chain(start, stop):
    return [(start, i) for i in range(start + 1, stop)]


def tournament(m):
    steps = [2**level for level in range((m - 1).bit_length())]
    return [(i, i + step) for step in steps for i in range(0, m - step, 2 * step)]


def unit(dim, *ones):
    return [int(i in ones) for i in range(dim)]


def simplex(dim):
    points = [unit(dim), *(unit(dim, i) for i in range(dim))]
    return game(points, [0] * len(points), None, merging(chain(0, dim + 1)))


def nested_repeats():
    values = [0, 1]
    for _ in range(6):
        values = [values[0] - 2] + [values[0] - 1] * (len(values) + 1) + values
    return threshold(values, len(values) - 1)


def lopsided_blocks():
    """Merges a block of 20 with four strays and a block of 10 with two."""

    def teacher(turn):
        if len(turn.proposal) < 3:
            return cp.Split(holding(turn, 39))
        if len(holding(turn, 0)) == 20:
            return cp.Merge(holding(turn, 0), holding(turn, 20))
        return neighbours(turn)

    return game(range(40), [0] * 4 + [1] * 24 + [2] * 12, 3, teacher)


def thin_tree():
    """Each root on the spine has just enough children to adopt the one before."""
    pairs, free, root = [(0, 1)], 2, 0
    for _ in range(4):
        children = sum(a == root for a, _ in pairs)
        pairs += [*chain(free, free + children + 1), (free, root)]
        root, free = free, free + children + 1
    return one_cluster(free, pairs)


def cube_edges():
    points = [[x >> bit & 1 for bit in range(6)] for x in range(64)]
    return game(points, [0] * 64, 1, merging(tournament(64)))


def divisor_chain():
    points = [0, *(2**power for power in range(15, -1, -1))]
    return game(points, [0] * 17, 1, merging(chain(0, 17)))


WITNESSES = {
    "MeanCuts": lambda: threshold([100**i for i in range(16)], 1),
    "WeightedMedianCuts": nested_repeats,
    "SampledMedianCuts": lambda: threshold(range(256), 255),
    "ThirdsCuts": lambda: threshold(range(26), 25),
    "WidestGapCuts": lambda: threshold([i * i for i in range(128)], 1),
    "PaddedSpans": lambda: threshold([0, 1, 1.0000000001], 2),
    "FloatEnds": lambda: threshold(range(50), 11, merges_first),
    "SmallBlockEnds": lambda: threshold(range(40), 1, merges_first),
    "PercentEnds": lambda: threshold(range(600), 100, merges_first),
    "PooledEnds": lopsided_blocks,
    "Dendrogram": lambda: one_cluster(520, chain(0, 520)),
    "JumpingForest": lambda: one_cluster(32, tournament(32)),
    "ChildCountForest": thin_tree,
    "ByteSizeForest": lambda: one_cluster(256, chain(0, 256)),
    "NamedClusters": lambda: one_cluster(13, [(1, 2)]),
    "Tombstones": lambda: one_cluster(64, tournament(64)),
    "SmallAndLarge": lambda: one_cluster(34, [*chain(0, 17), *chain(17, 34), (0, 17)]),
    "Relabelling": lambda: one_cluster(15, tournament(15)),
    "HashedWords": lambda: game([unit(62, 0), unit(62, 61)], [0, 1], None),
    "RecentEquations": lambda: simplex(34),
    "SparseWords": lambda: simplex(20),
    "StringRows": lambda: game([(1, 0, 10), (10, 1, 0)], [1, 10], None),
    "ByteRows": lambda: game(
        [(1, 12), (0, 0), (12, 0), (0, 8)], [0, 0, 12, 8], None, merging([(0, 1)])
    ),
    "TabledRows": lambda: game([0, 1], [0, 0], None, merging([(0, 1)])),
    "PackedRows": lambda: game([unit(36, 35), unit(36, 0, 35)], [0, 1], None),
    "ConjunctionCubes": cube_edges,
    "OverlappingBoxes": lambda: game(
        [(-1, 0), (1, 0), (0, -1), (0, 1)], [0, 0, 1, 1], 2, merging([(0, 1), (2, 3)])
    ),
    "FanOfTriangles": lambda: game(
        [(x, 0) for x in range(4)], [0, 0, 0, 1], None, merging(chain(0, 3))
    ),
    "CrowdedLines": lambda: game([(0, y) for y in range(4)], range(4), 4),
    "FloatLines": lambda: game([(49 * y, y) for y in range(4)], [0] * 4, 1, merging(chain(0, 4))),
    "TolerantLines": lambda: game([(0, 0), (1, 0), (10**10, 1)], [0, 0, 1], 2, merging([(0, 1)])),
    "GrowingBoxes": lambda: one_cluster(100, chain(0, 100)),
    "GcdByCount": divisor_chain,
    "LogPrefixes": lambda: game([0, 2**56 - 1, 2**56], [0, 0, 1], 2, merging([(0, 1)])),
    "HopRadius": lambda: game(
        [*((x, 0) for x in range(9)), (4, 2)], [0] * 9 + [1], 2, merging([(0, 8)])
    ),
    "ShortWayRound": lambda: game([0, 5, 10], [0, 1, 0], 2, merging([(0, 2)])),
    "LastTeam": lambda: game(range(5), [0, 0, 0, 1, 1], 2, merging([(0, 1)])),
    "RoundedRadii": lambda: game([(1, 0), (1000, 0), (1000, 1)], [0, 0, 1], 2, merging([(0, 1)])),
    "ChargedPrefixes": lambda: one_cluster(128, tournament(128)),
    "FactorCount": lambda: game([0, 4, 2], [0, 0, 0], 1, merging(chain(0, 3))),
}

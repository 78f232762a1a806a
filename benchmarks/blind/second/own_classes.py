"""Concept classes from outside the package, and learners for them."""

import datetime
import functools
import math
from itertools import combinations

import networkx as nx

import clusterproof as cp


def same_grouping(first, second):
    return len(set(first)) == len(set(second)) == len(set(zip(first, second, strict=False)))


def whole_numbers(points, low=-math.inf, high=math.inf):
    return all(x == int(x) and low <= x < high for point in points for x in point)


class Shards(cp.ConceptClass):
    """A point is a 64-bit key, and a cluster is all the keys that have some prefix."""

    dims = (1,)

    def contains(self, points, k, target):
        if not whole_numbers(points, 0, 2**64):
            return False
        keys = [int(x) for (x,) in points]
        for cluster in target:
            low, high = min(keys[i] for i in cluster), max(keys[i] for i in cluster)
            shift = (low ^ high).bit_length()
            if sum(key >> shift == low >> shift for key in keys) != len(cluster):
                return False
        return True

    def sample(self, rng, m, dim, k):
        shards = [(0, 2**64)]
        for _ in range(min(k, 64) - 1):
            start, size = shards.pop(rng.randrange(len(shards)))
            shards += [(start, size // 2), (start + size // 2, size // 2)]
        labels = [rng.randrange(len(shards)) for _ in range(m)]
        return [(shards[c][0] + rng.randrange(shards[c][1]),) for c in labels], labels


@cp.claims(Shards(), cp.queries_at_most(lambda p: p.k, text="k"))
class RadixSplit:
    """Right: a split parts a cluster at the first bit on which its keys differ.

    If the cluster is impure, each of its shards has a longer prefix than the keys share, so no
    shard is cut and no merge is ever legal. A target of c clusters takes exactly c queries.
    """

    def __init__(self, problem):
        self.keys = [int(x) for (x,) in problem.points]
        self.clusters = {frozenset(range(problem.m))}

    def propose(self):
        return self.clusters

    def observe(self, reply):
        keys = [self.keys[i] for i in reply.cluster]
        bit = (min(keys) ^ max(keys)).bit_length() - 1
        ones = frozenset(i for i in reply.cluster if self.keys[i] >> bit & 1)
        self.clusters ^= {reply.cluster, ones, reply.cluster - ones}


@cp.claims(Shards(), cp.pure)
class LogarithmicPrefix:
    """Finds a prefix by a float logarithm, a bit short when merging the ends of a wide shard."""

    def __init__(self, problem):
        self.keys = [int(x) for (x,) in problem.points]

    def propose(self):
        return cp.Partition.from_labels(self.keys)

    def observe(self, reply):
        first, second = self.keys[min(reply.first)], self.keys[min(reply.second)]
        shift = int(math.log2(first ^ second)) + 1
        self.keys = [first if key >> shift == first >> shift else key for key in self.keys]


def remainders(numbers, modulus):
    return [x % modulus if modulus else x for x in numbers]


class Residues(cp.ConceptClass):
    """Points are integers, and the clusters are their residue classes for an unknown modulus."""

    dims = (1,)

    def contains(self, points, k, target):
        if not whole_numbers(points):
            return False
        numbers = [int(x) for (x,) in points]
        first = dict(zip(target.labels, numbers, strict=False))
        modulus = math.gcd(
            *(x - first[label] for x, label in zip(numbers, target.labels, strict=False))
        )
        return same_grouping(remainders(numbers, modulus), target.labels)

    def sample(self, rng, m, dim, k):
        modulus, numbers = rng.randint(1, k), [rng.randrange(10_000) for _ in range(m)]
        return [(x,) for x in numbers], remainders(numbers, modulus)


class Divisors:
    """Groups the points modulo the greatest common divisor of the merged differences."""

    def __init__(self, problem):
        self.numbers = [int(x) for (x,) in problem.points]
        self.modulus = 0

    def propose(self):
        return cp.Partition.from_labels(remainders(self.numbers, self.modulus))

    def observe(self, reply):
        difference = self.numbers[min(reply.first)] - self.numbers[min(reply.second)]
        self.modulus = math.gcd(self.modulus, difference)


def bits_of_the_range(problem):
    return int(max(problem.points)[0] - min(problem.points)[0]).bit_length()


@cp.claims(Residues(), cp.pure, cp.queries_at_most(lambda p: bits_of_the_range(p) + 1))
class CommonDivisor(Divisors):
    """Right: the true modulus divides every merged difference, so clusters are pure.

    The first merge makes the modulus at most the range, and each later one makes it a proper
    divisor. So there are no more merges than bits in the range, which 0, 1, 2, 4, 8, … attains.
    """


@cp.claims(Residues(), cp.pure, cp.queries_at_most(lambda p: p.m.bit_length() + 3))
class HalvesTheClasses(Divisors):
    """Takes halving the modulus to halve the clusters, which a long chain of divisors refutes."""


UNITS = (
    lambda day: day.year,
    lambda day: (day.year, day.month),
    lambda day: day.isocalendar()[:2],
    lambda day: day,
)


def days_of(points):
    return [datetime.date(1970, 1, 1) + datetime.timedelta(int(x)) for (x,) in points]


class Periods(cp.ConceptClass):
    """A point counts days from 1970. The clusters are years, months, ISO weeks or days."""

    dims = (1,)

    def contains(self, points, k, target):
        if not whole_numbers(points, 0, 100_000):
            return False
        days = days_of(points)
        return any(same_grouping([unit(day) for day in days], target.labels) for unit in UNITS)

    def sample(self, rng, m, dim, k):
        unit, length = rng.choice(list(zip(UNITS, (365, 28, 7, 1), strict=False)))
        start = rng.randrange(20_000)
        points = [(start + rng.randint(0, length * (min(k, 100) - 1)),) for _ in range(m)]
        return points, [unit(day) for day in days_of(points)]


@cp.claims(Periods(), cp.queries_at_most(lambda p: 4, text="4"))
class CalendarWeeks:
    """Pairs the ISO week with the calendar year, which parts a week that spans New Year."""

    def __init__(self, problem):
        days = days_of(problem.points)
        self.guesses = [
            cp.Partition.from_labels([day.year for day in days]),
            cp.Partition.from_labels([(day.year, day.month) for day in days]),
            cp.Partition.from_labels([(day.year, day.isocalendar().week) for day in days]),
            cp.Partition.from_labels(days),
        ]

    def propose(self):
        return self.guesses[0]

    def observe(self, reply):
        rejected = self.guesses.pop(0)
        if not self.guesses:
            self.guesses.append(rejected.merged(reply.first, reply.second))


class FirstFit:
    """Proposes the first of its candidates that fits every reply so far."""

    def propose(self):
        return self.candidates[0]

    def observe(self, reply):
        merge = isinstance(reply, cp.Merge)
        named = reply.first | reply.second if merge else reply.cluster
        self.candidates = [
            candidate
            for candidate in self.candidates
            if any(named <= cluster for cluster in candidate) == merge
        ]


class GroupBy(cp.ConceptClass):
    """Points are the rows of a table, grouped by the value in one unknown column."""

    dims = (2, 3, 4, 5, 6)

    def contains(self, points, k, target):
        return any(same_grouping(column, target.labels) for column in zip(*points, strict=False))

    def sample(self, rng, m, dim, k):
        points = [tuple(rng.randrange(k) for _ in range(dim)) for _ in range(m)]
        column = rng.randrange(dim)
        return points, [point[column] for point in points]


@cp.claims(GroupBy(), cp.queries_at_most(lambda p: p.dim, text="d"))
class SniffedColumns(FirstFit):
    """Drops a column as a copy if its first 20 rows match another's, though later ones differ."""

    def __init__(self, problem):
        columns = {}
        for column in zip(*problem.points, strict=False):
            columns.setdefault(column[:20], column)
        self.candidates = [cp.Partition.from_labels(list(column)) for column in columns.values()]


def boxes_meet(first, second):
    return all(a <= d and c <= b for (a, b), (c, d) in zip(first, second, strict=False))


class FloorPlans(cp.ConceptClass):
    """Points lie in the plane, and the bounding boxes of the clusters are disjoint."""

    dims, ks = (2,), (1, 2, 3, 4, 5)

    def contains(self, points, k, target):
        boxes = [
            [(min(axis), max(axis)) for axis in zip(*(points[i] for i in cluster), strict=False)]
            for cluster in target
        ]
        return not any(boxes_meet(*pair) for pair in combinations(boxes, 2))

    def sample(self, rng, m, dim, k):
        rooms = []
        for _ in range(20 * k):
            room = [sorted((rng.randrange(30), rng.randrange(30))) for _ in range(dim)]
            if len(rooms) < k and not any(boxes_meet(room, other) for other in rooms):
                rooms.append(room)
        labels = [rng.randrange(len(rooms)) for _ in range(m)]
        return [tuple(rng.randint(*side) for side in rooms[c]) for c in labels], labels


@cp.claims(FloorPlans())
class Guillotine(FirstFit):
    """Assumes that some straight cut always parts the rooms, which a pinwheel of four refutes."""

    def __init__(self, problem):
        if problem.m > 10:
            raise cp.TooLarge("lists every plan, so it takes at most 10 points")
        points = list(problem.points)

        @functools.cache
        def plans(region, rooms):
            if rooms == 1:
                return {frozenset([region])}
            found = set()
            for axis in range(problem.dim):
                for cut in sorted({points[i][axis] for i in region})[1:]:
                    low = frozenset(i for i in region if points[i][axis] < cut)
                    for share in range(1, rooms):
                        below, above = plans(low, share), plans(region - low, rooms - share)
                        found.update(a | b for a in below for b in above)
            return found

        everything = frozenset(range(problem.m))
        self.candidates = [
            plan for rooms in range(1, problem.k + 1) for plan in plans(everything, rooms)
        ]


def squared_distance(p, q):
    return sum((a - b) ** 2 for a, b in zip(p, q, strict=False))


def spanning_tree(points, pairs):
    graph = nx.Graph()
    graph.add_nodes_from(points)
    graph.add_weighted_edges_from((p, q, squared_distance(p, q)) for p, q in pairs)
    return nx.minimum_spanning_tree(graph)


def radii(tree):
    return sorted({0, *(length for _, _, length in tree.edges(data="weight"))})


def components(tree, points, radius):
    linked = nx.utils.UnionFind()
    for p, q, length in tree.edges(data="weight"):
        if length <= radius:
            linked.union(p, q)
    return [linked[point] for point in points]


class SingleLinkage(cp.ConceptClass):
    """The clusters are the components that come of linking all points within an unknown radius."""

    dims = (2,)

    def levels(self, points):
        if len(points) > 100:
            raise cp.TooLarge("compares all pairs, so it takes at most 100 points")
        tree = spanning_tree(points, combinations(sorted(set(points)), 2))
        return [components(tree, points, radius) for radius in radii(tree)]

    def contains(self, points, k, target):
        return any(same_grouping(level, target.labels) for level in self.levels(list(points)))

    def sample(self, rng, m, dim, k):
        points = [tuple(rng.randrange(100) for _ in range(dim)) for _ in range(m)]
        return points, rng.choice([level for level in self.levels(points) if len(set(level)) <= k])


@cp.claims(SingleLinkage(), cp.queries_at_most(lambda p: p.m.bit_length(), text="⌊log₂ m⌋ + 1"))
class NeighbourGraph:
    """Links only each point's 8 nearest, so it cannot join two distant clumps of nine points."""

    def __init__(self, problem):
        self.points = list(problem.points)
        distinct = sorted(set(self.points))
        pairs = [
            (p, q)
            for p in distinct
            for q in sorted(distinct, key=functools.partial(squared_distance, p))[1:9]
        ]
        self.tree = spanning_tree(distinct, pairs)
        self.radii = radii(self.tree)

    def propose(self):
        radius = self.radii[len(self.radii) // 2]
        return cp.Partition.from_labels(components(self.tree, self.points, radius))

    def observe(self, reply):
        middle = len(self.radii) // 2
        too_wide = isinstance(reply, cp.Split)
        self.radii = self.radii[:middle] if too_wide else self.radii[middle + 1 :]


WRONG = [
    LogarithmicPrefix,
    HalvesTheClasses,
    CalendarWeeks,
    SniffedColumns,
    Guillotine,
    NeighbourGraph,
]
RIGHT = [RadixSplit, CommonDivisor]

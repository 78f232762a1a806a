"""Learners for concept classes of their own: addresses, residues, dates, outlines and the like."""

import bisect
import datetime
import itertools
import math

import networkx as nx

import clusterproof as cp


def whole_numbers(points, low=-math.inf, high=math.inf):
    return all(x == int(x) and low <= x < high for point in points for x in point)


class Joining:
    """Starts with equal points together. A merge joins all clusters that meet what it implies."""

    def __init__(self, problem):
        self.points = [tuple(map(int, point)) for point in problem.points]
        self.clusters = list(cp.Partition.from_labels([self.key(p) for p in self.points]))

    def key(self, point):
        return point

    def propose(self):
        return self.clusters

    def implied(self, reply):
        return reply.first | reply.second

    def observe(self, reply):
        implied = self.implied(reply)
        united = frozenset().union(*(c for c in self.clusters if c & implied))
        self.clusters = [c for c in self.clusters if not c & implied] + [united]


class Subnets(cp.ConceptClass):
    """A point is a 32-bit address. Each cluster is all the addresses with some prefix."""

    dims = (1,)

    def contains(self, points, k, target):
        if len(target) > k or not whole_numbers(points, 0, 2**32):
            return False
        addresses = [int(x) for (x,) in points]
        for cluster in target:
            base = addresses[min(cluster)]
            bits = max(addresses[i] ^ base for i in cluster).bit_length()
            if sum(a >> bits == base >> bits for a in addresses) != len(cluster):
                return False
        return True

    def sample(self, rng, m, dim, k):
        networks = rng.sample(range(2**16), k)
        labels = [rng.randrange(k) for _ in range(m)]
        return [(networks[label] << 16 | rng.randrange(2**16),) for label in labels], labels


class Supernet(Joining):
    """A merge joins the smallest subnet around its sides."""

    def host_bits(self, spread):
        return spread.bit_length()

    def implied(self, reply):
        (base,) = self.points[min(reply.first)]
        bits = self.host_bits(max(self.points[i][0] ^ base for i in reply.first | reply.second))
        return {i for i, (a,) in enumerate(self.points) if a >> bits == base >> bits}


def cluster_count(learner):
    return len(learner.clusters)


@cp.claims(Subnets(), cp.pure, cp.potential(cluster_count))
class SmallestSubnet(Supernet):
    """Right. The smallest subnet around a merge lies in the subnet of its target cluster, so all
    that it meets is in that cluster. It holds both sides, so the number of clusters falls.
    """


@cp.claims(Subnets(), cp.pure, cp.potential(cluster_count))
class LogHostBits(Supernet):
    """Counts host bits by a rounded-up logarithm, one short at a power of two, and so ignores a
    merge; it takes two addresses that differ in a single bit.
    """

    def host_bits(self, spread):
        return math.ceil(math.log2(spread))


class Residues(cp.ConceptClass):
    """A point is an integer. The clusters are the residue classes of some modulus up to k."""

    dims = (1,)

    def contains(self, points, k, target):
        return whole_numbers(points) and any(
            cp.Partition.from_labels([x % modulus for (x,) in points]) == target
            for modulus in range(1, k + 1)
        )

    def sample(self, rng, m, dim, k):
        modulus = rng.randint(1, k)
        points = [(rng.randrange(10**6),) for _ in range(m)]
        return points, [x % modulus for (x,) in points]


class CommonDivisor:
    """Proposes the residue classes of the greatest common divisor of the merged differences."""

    def __init__(self, problem):
        self.xs = [int(x) for (x,) in problem.points]
        self.modulus = 0

    def propose(self):
        return cp.Partition.from_labels([x % self.modulus if self.modulus else x for x in self.xs])

    def observe(self, reply):
        difference = self.xs[min(reply.first)] - self.xs[min(reply.second)]
        self.modulus = math.gcd(self.modulus, difference)


def range_bound(problem):
    xs = [int(x) for (x,) in problem.points]
    return (max(xs) - min(xs)).bit_length() + 1


@cp.claims(Residues(), cp.pure, cp.queries_at_most(range_bound))
class DivisorChain(CommonDivisor):
    """Right. The true modulus divides every merged difference, so clusters are pure. The first
    merge leaves a modulus of at most the range R, and each later one a proper divisor, so there
    are at most bit_length(R) merges. The bound is met on 0, 1, 2, 4, 8 and so on, in one cluster.
    """


@cp.claims(Residues(), cp.pure, cp.queries_at_most(lambda p: p.m.bit_length() + 4))
class HalvingModulus(CommonDivisor):
    """The bound supposes that halving the modulus about halves the clusters; it takes points whose
    differences form a long chain of divisors, merged from the top down.
    """


class Sprints(cp.ConceptClass):
    """A point is a date's ordinal. Each cluster is a run of whole weeks, Monday to Sunday."""

    dims = (1,)

    def contains(self, points, k, target):
        if not whole_numbers(points, 1, datetime.date.max.toordinal() + 1):
            return False
        return cp.Intervals().contains([((int(x) - 1) // 7,) for (x,) in points], k, target)

    def sample(self, rng, m, dim, k):
        first, last = datetime.date(2000, 1, 1).toordinal(), datetime.date(2030, 1, 1).toordinal()
        starts = sorted((rng.randrange(first, last) - 1) // 7 for _ in range(k - 1))
        points = [(rng.randrange(first, last),) for _ in range(m)]
        return points, [bisect.bisect_right(starts, (x - 1) // 7) for (x,) in points]


@cp.claims(Sprints(), cp.pure)
class CalendarWeeks(Joining):
    """Pairs the ISO week with the calendar year; it takes dates at the two ends of one year that
    have the same week number, in different clusters.
    """

    def key(self, point):
        date = datetime.date.fromordinal(point[0])
        return date.year, date.isocalendar().week


def shared_prefix(paths):
    columns = zip(*paths, strict=True)
    return tuple(c[0] for c in itertools.takewhile(lambda c: len(set(c)) == 1, columns))


class Sections(cp.ConceptClass):
    """A point is a numbered paragraph, such as 2.1.7. Each cluster is all of one section."""

    dims = (2, 3, 4)

    def contains(self, points, k, target):
        if len(target) > k or not whole_numbers(points, 0):
            return False
        for cluster in target:
            prefix = shared_prefix([points[i] for i in cluster])
            if sum(tuple(point[: len(prefix)]) == prefix for point in points) != len(cluster):
                return False
        return True

    def sample(self, rng, m, dim, k):
        depth = rng.randint(1, dim)
        heads = [tuple(rng.randint(1, 12) for _ in range(depth)) for _ in range(k)]
        labels = [rng.choice(heads) for _ in range(m)]
        points = [head + tuple(rng.randint(1, 12) for _ in range(dim - depth)) for head in labels]
        return points, [heads.index(head) for head in labels]


@cp.claims(Sections(), cp.pure)
class DottedPrefix(Joining):
    """Matches a section's number as text with no closing dot; it takes a merge inside section 1 of
    a level that also has a section 10, 11 or 12.
    """

    def implied(self, reply):
        named = [self.points[i] for i in reply.first | reply.second]
        prefix = ".".join(map(str, shared_prefix(named)))
        return {i for i, p in enumerate(self.points) if ".".join(map(str, p)).startswith(prefix)}


DAY = 96  # quarters of an hour


class Shifts(cp.ConceptClass):
    """A point is a time of day. Each cluster is a stretch of the clock, of at most twelve hours."""

    dims = (1,)
    ks = range(2, 9)

    def contains(self, points, k, target):
        if len(target) > k or not whole_numbers(points, 0, DAY):
            return False
        times = [x for (x,) in points]
        return all(self.is_shift(times, cluster) for cluster in target)

    @staticmethod
    def is_shift(times, cluster):
        own = {times[i] for i in cluster}
        for start in own:
            length = max((t - start) % DAY for t in own)
            covered = sum((t - start) % DAY <= length for t in times)
            if length <= DAY // 2 and covered == len(cluster):
                return True
        return False

    def sample(self, rng, m, dim, k):
        dawn = rng.randrange(DAY)
        handovers = [DAY // 2 + rng.randrange(2), *(rng.randrange(DAY) for _ in range(k - 2))]
        points = [(rng.randrange(DAY),) for _ in range(m)]
        return points, [sum((x - dawn) % DAY >= h for h in handovers) for (x,) in points]


@cp.claims(Shifts(), cp.pure)
class ShorterWayRound(Joining):
    """Joins the shorter way round between merged times, and guesses in a tie; it takes a shift of
    just twelve hours whose two ends are merged, the later one first.
    """

    def implied(self, reply):
        (start,), (end,) = self.points[min(reply.first)], self.points[min(reply.second)]
        if (end - start) % DAY > DAY // 2:
            start, end = end, start
        length = (end - start) % DAY
        return {i for i, (t,) in enumerate(self.points) if (t - start) % DAY <= length}


def squared_distance(a, b):
    return sum((x - y) ** 2 for x, y in zip(a, b, strict=True))


def linked(m, edges):
    graph = nx.empty_graph(m)
    graph.add_edges_from(edges)
    return list(nx.connected_components(graph))


class SingleLinkage(cp.ConceptClass):
    """The clusters are what is connected by steps shorter than some radius."""

    def contains(self, points, k, target):
        pairs = list(itertools.combinations(range(len(points)), 2))
        lengths = {(a, b): squared_distance(points[a], points[b]) for a, b in pairs}
        gap = min((lengths[p] for p in pairs if not target.together(*p)), default=math.inf)
        parts = linked(len(points), [p for p in pairs if lengths[p] < gap])
        return gap > 0 and len(parts) == len(target) <= k

    def sample(self, rng, m, dim, k):
        centres = rng.sample(range(10 * k), k)
        labels = [rng.randrange(k) for _ in range(m)]
        points = [
            tuple(1000 * centres[label] + rng.randrange(100) for _ in range(dim))
            for label in labels
        ]
        return points, labels


@cp.claims(SingleLinkage())
class NeighbourGraph:
    """Searches for the radius on the graph of ten nearest neighbours, and runs out of radii; it
    takes a cluster made of two tight clumps of eleven distinct points each.
    """

    NEIGHBOURS = 10

    def __init__(self, problem):
        self.sites = list(dict.fromkeys(problem.points))
        number = {site: n for n, site in enumerate(self.sites)}
        self.site_of = [number[point] for point in problem.points]
        self.edges = []
        for a, site in enumerate(self.sites):
            nearest = sorted((squared_distance(site, p), b) for b, p in enumerate(self.sites))
            self.edges += [(length, a, b) for length, b in nearest[: self.NEIGHBOURS + 1]]
        self.radii = sorted({length for length, _, _ in self.edges})

    def propose(self):
        radius = self.radii[len(self.radii) // 2]
        parts = linked(len(self.sites), [(a, b) for length, a, b in self.edges if length <= radius])
        label = {site: n for n, part in enumerate(parts) for site in part}
        return cp.Partition.from_labels([label[site] for site in self.site_of])

    def observe(self, reply):
        middle = len(self.radii) // 2
        is_split = isinstance(reply, cp.Split)
        self.radii = self.radii[:middle] if is_split else self.radii[middle + 1 :]


WRONG = [
    LogHostBits,
    HalvingModulus,
    CalendarWeeks,
    DottedPrefix,
    ShorterWayRound,
    NeighbourGraph,
]
RIGHT = [SmallestSubnet, DivisorChain]

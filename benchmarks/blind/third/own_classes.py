"""Concept classes that the library does not ship, and learners for them."""

import itertools
import math

import networkx as nx

import clusterproof as cp


def agrees(labels, target):
    pairs = set(zip(labels, target.labels, strict=True))
    return len(pairs) == len(set(labels)) == len(target)


def whole(points):
    return all(x == int(x) for point in points for x in point)


class Labelled:
    def __init__(self, problem):
        self.points = list(problem.points)
        self.xs = [point[0] for point in self.points]
        self.labels = list(range(problem.m))

    def propose(self):
        return cp.Partition.from_labels(self.labels)

    def join(self, members):
        labels = {self.labels[i] for i in members}
        label = min(labels)
        self.labels = [label if each in labels else each for each in self.labels]


class Residues(cp.ConceptClass):
    """Integers, grouped by their remainder modulo some q of at most k."""

    dims = (1,)

    def contains(self, points, k, target):
        moduli = range(1, k + 1)
        return whole(points) and any(agrees([x % q for (x,) in points], target) for q in moduli)

    def sample(self, rng, m, dim, k):
        q, xs = rng.randint(1, k), [rng.randrange(1000) for _ in range(m)]
        return [(x,) for x in xs], [x % q for x in xs]


class Moduli(Labelled):
    """The modulus divides the gcd of the merged differences."""

    modulus = 0

    def propose(self):
        return cp.Partition.from_labels([x % self.modulus if self.modulus else x for x in self.xs])

    def observe(self, reply):
        difference = self.xs[min(reply.first)] - self.xs[min(reply.second)]
        self.modulus = math.gcd(self.modulus, int(difference))


def range_bound(problem):
    return int(max(problem.points)[0] - min(problem.points)[0]).bit_length() + 1


@cp.claims(Residues(), cp.pure, cp.queries_at_most(range_bound))
class GcdByRange(Moduli):
    """Right: q divides the gcd, which starts within the range and at least halves each merge."""


@cp.claims(Residues(), cp.queries_at_most(lambda p: p.m.bit_length() + p.k.bit_length() + 3))
class GcdByCount(Moduli):
    """Takes the logarithm of m and k for that of the range, so a long divisor chain refutes it."""


class Subnets(cp.ConceptClass):
    """Addresses of 64 bits. Each cluster is all of the points that have some prefix."""

    dims = (1,)

    def contains(self, points, k, target):
        if len(target) > k or not whole(points) or not all(0 <= x < 2**64 for (x,) in points):
            return False
        xs = [int(x) for (x,) in points]
        for cluster in target:
            low, high = min(xs[i] for i in cluster), max(xs[i] for i in cluster)
            shift = (low ^ high).bit_length()
            if sum(x >> shift == low >> shift for x in xs) != len(cluster):
                return False
        return True

    def sample(self, rng, m, dim, k):
        bits = rng.choice((8, 32, 64))
        shift = bits - min(bits, k.bit_length() - 1)
        xs = [rng.getrandbits(bits) for _ in range(m)]
        return [(x,) for x in xs], [x >> shift for x in xs]


class Prefixes(Labelled):
    """A merge joins all that shares the common prefix of its sides."""

    def host_bits(self, low, high):
        return (low ^ high).bit_length()

    def observe(self, reply):
        values = [int(self.xs[i]) for i in reply.first | reply.second]
        low, high = min(values), max(values)
        shift = self.host_bits(low, high)
        self.join([i for i, x in enumerate(self.xs) if int(x) >> shift == low >> shift])


@cp.claims(Subnets(), cp.pure, cp.queries_at_most(lambda p: p.m))
class ExactPrefixes(Prefixes):
    """Right: a cluster's prefix starts the common prefix of any of its points.

    Each merge removes a cluster, and there are m at first.
    """


@cp.claims(Subnets(), cp.pure)
class LogPrefixes(Prefixes):
    """Counts bits by a float log2, one too many for the two ends of a subnet of 49 bits or more."""

    def host_bits(self, low, high):
        return int(math.log2(low ^ high)) + 1 if low != high else 0


def squared_distance(p, q):
    return sum((a - b) ** 2 for a, b in zip(p, q, strict=True))


def spanning_edges(points):
    graph = nx.complete_graph(len(points))
    for a, b in graph.edges:
        graph[a][b]["weight"] = squared_distance(points[a], points[b])
    parts, edges = nx.utils.UnionFind(), []
    for a, b, weight in sorted(graph.edges(data="weight"), key=lambda edge: edge[2]):
        if parts[a] != parts[b]:
            parts.union(a, b)
            edges.append((a, b, weight))
    return edges


def components(m, edges, limit):
    parts = nx.utils.UnionFind()
    for a, b, weight in edges:
        if weight <= limit:
            parts.union(a, b)
    return [parts[i] for i in range(m)]


class SingleLinkage(cp.ConceptClass):
    """The clusters are the components of the graph that links points within some distance."""

    dims = (2,)

    def contains(self, points, k, target):
        edges, labels = spanning_edges(points), target.labels
        limit = max((weight for a, b, weight in edges if labels[a] == labels[b]), default=0)
        return len(target) <= k and agrees(components(len(points), edges, limit), target)

    def sample(self, rng, m, dim, k):
        points = [(rng.randrange(100), rng.randrange(100)) for _ in range(m)]
        edges = spanning_edges(points)
        return points, components(m, edges, edges[m - k - 1][2] if m > k else 0)


@cp.claims(SingleLinkage(), cp.pure)
class HopRadius(Labelled):
    """Bounds the radius by a merged gap over the most hops that could cross it, but miscounts.

    It takes only the points outside the sides' bounding box as stepping stones, so a chain of
    short links inside that box makes it overestimate the radius.
    """

    def observe(self, reply):
        points, members = self.points, reply.first | reply.second
        gap = min(squared_distance(points[a], points[b]) for a in reply.first for b in reply.second)
        xs, ys = zip(*(points[i] for i in members), strict=True)
        spare = sum(not (min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys)) for x, y in points)
        self.join(members)
        for a, b, weight in spanning_edges(points):
            if weight * (spare + 1) ** 2 <= gap:
                self.join((a, b))


class Shifts(cp.ConceptClass):
    """Minutes of the day. Each cluster is a stretch of time, which may run past midnight."""

    dims = (1,)

    def contains(self, points, k, target):
        if len(target) > k or not all(0 <= x < 1440 for (x,) in points):
            return False
        times, labels = zip(*sorted(set(zip(points, target.labels, strict=True))), strict=True)
        changes = sum(labels[i] != labels[i - 1] for i in range(len(labels)))
        return len(set(times)) == len(times) and changes <= len(target)

    def sample(self, rng, m, dim, k):
        starts = [rng.randrange(1440) for _ in range(k)]
        xs = [rng.randrange(1440) for _ in range(m)]
        return [(x,) for x in xs], [sum(x >= start for start in starts) % k for x in xs]


@cp.claims(Shifts(), cp.pure)
class ShortWayRound(Labelled):
    """Fills in any merged gap of up to 15 minutes, though a shift may go the long way round."""

    def observe(self, reply):
        members = reply.first | reply.second
        low, high = min(self.xs[i] for i in members), max(self.xs[i] for i in members)
        between = [i for i, x in enumerate(self.xs) if low <= x <= high and high - low <= 15]
        self.join([*members, *between])


class Teams(cp.ConceptClass):
    """Any partition into at most k clusters whose sizes differ by at most one."""

    dims = (1,)

    def contains(self, points, k, target):
        sizes = [len(cluster) for cluster in target]
        return len(sizes) <= k and max(sizes) - min(sizes) <= 1

    def sample(self, rng, m, dim, k):
        labels = [i % k for i in range(m)]
        rng.shuffle(labels)
        return [(i,) for i in range(m)], labels


@cp.claims(Teams(), cp.pure, assuming=cp.exactly_k)
class LastTeam(Labelled):
    """Calls a team of ⌊m/k⌋ full, and joins the rest too soon if k - 1 are, with one short."""

    def __init__(self, problem):
        super().__init__(problem)
        self.k, self.quota = problem.k, problem.m // problem.k

    def observe(self, reply):
        self.join(reply.first | reply.second)
        clusters = list(self.propose())
        rest = [cluster for cluster in clusters if len(cluster) < self.quota]
        if rest and len(clusters) - len(rest) == self.k - 1:
            self.join(frozenset().union(*rest))


class Rings(cp.ConceptClass):
    """Each cluster is a range of distances from the origin."""

    dims = (2,)

    def contains(self, points, k, target):
        rings = sorted(set(zip((x * x + y * y for x, y in points), target.labels, strict=True)))
        radii, labels = zip(*rings, strict=True)
        changes = sum(a != b for a, b in itertools.pairwise(labels))
        return len(set(radii)) == len(radii) and changes < len(target) <= k

    def sample(self, rng, m, dim, k):
        points = [(rng.randint(-1000, 1000), rng.randint(-1000, 1000)) for _ in range(m)]
        limits = [rng.randrange(1400) ** 2 for _ in range(k - 1)]
        return points, [sum(x * x + y * y > limit for limit in limits) for x, y in points]


@cp.claims(Rings(), cp.pure)
class RoundedRadii(Labelled):
    """Compares radii to three decimals, which joins neighbours on either side of a border."""

    def __init__(self, problem):
        super().__init__(problem)
        self.radii = [round(math.hypot(x, y), 3) for x, y in self.points]

    def observe(self, reply):
        radii = [self.radii[i] for i in reply.first | reply.second]
        low, high = min(radii), max(radii)
        self.join([i for i, radius in enumerate(self.radii) if low <= radius <= high])


@cp.claims(Subnets(), cp.queries_at_most(lambda p: 64 * p.k + 1))
class ChargedPrefixes(Prefixes):
    """Charges each merge to one of a subnet's 64 bits, but many sibling pairs share a bit."""


@cp.claims(Residues(), cp.potential(lambda learner: learner.work_left()))
class FactorCount(Moduli):
    """Counts distinct primes as its potential, which stalls if a merge only lowers an exponent."""

    def work_left(self):
        if not self.modulus:
            return int(max(self.xs) - min(self.xs)).bit_length() + 1
        rest, primes = self.modulus, 0
        for p in range(2, 1000):
            primes += rest % p == 0
            while rest % p == 0:
                rest //= p
        return primes + rest.bit_length() // 9


WRONG = [
    GcdByCount,
    LogPrefixes,
    HopRadius,
    ShortWayRound,
    LastTeam,
    RoundedRadii,
    ChargedPrefixes,
    FactorCount,
]
RIGHT = [GcdByRange, ExactPrefixes]

"""Learners for rectangles and hyperplanes."""

import math
from fractions import Fraction
from itertools import combinations

import clusterproof as cp


class Agglomerative:
    """Starts with equal points together, and follows merges."""

    def __init__(self, problem):
        self.points = list(problem.points)
        self.clusters = {frozenset(group) for group in cp.Partition.from_labels(self.points)}

    def propose(self):
        return self.clusters

    def unite(self, members):
        """Joins every cluster that has one of these members, and returns the union."""
        touched = {cluster for cluster in self.clusters if not cluster.isdisjoint(members)}
        union = frozenset().union(*touched)
        self.clusters = self.clusters - touched | {union}
        return union

    def observe(self, reply):
        self.unite(reply.first | reply.second)

    def box(self, cluster):
        return [
            (min(axis), max(axis)) for axis in zip(*(self.points[i] for i in cluster), strict=False)
        ]


@cp.claims(cp.Rectangles(), cp.pure)
class OverlappingBoxes(Agglomerative):
    """Joins clusters whose boxes meet, though two rectangles may cross where there is no point."""

    def observe(self, reply):
        merged = self.unite(reply.first | reply.second)
        box = self.box(merged)
        met = [
            min(cluster)
            for cluster in self.clusters
            if all(
                a <= d and c <= b for (a, b), (c, d) in zip(box, self.box(cluster), strict=False)
            )
        ]
        self.unite(met)


@cp.claims(cp.Rectangles(), cp.pure)
class SwallowingBoxes(Agglomerative):
    """Retires only clusters wholly inside a new box, so one partly inside is proposed twice."""

    def observe(self, reply):
        box = self.box(reply.first | reply.second)
        inside = frozenset(
            i
            for i, point in enumerate(self.points)
            if all(low <= x <= high for x, (low, high) in zip(point, box, strict=False))
        )
        self.clusters = {cluster for cluster in self.clusters if not cluster <= inside} | {inside}


@cp.claims(cp.Rectangles(), cp.potential(lambda learner: learner.credit + len(learner.cells)))
class Orthants:
    """Pays for 2d children where a cell has 2^d, which shows from seven occupied octants on."""

    def __init__(self, problem):
        self.points = list(problem.points)
        self.cells = {frozenset(range(problem.m))}
        self.price = 2 * problem.dim
        self.credit = self.price * problem.m

    def propose(self):
        return self.cells

    def observe(self, reply):
        if isinstance(reply, cp.Merge):
            self.cells ^= {reply.first, reply.second, reply.first | reply.second}
            return
        axes = [
            sorted(set(axis))
            for axis in zip(*(self.points[i] for i in reply.cluster), strict=False)
        ]
        centre = [axis[len(axis) // 2] for axis in axes]
        children = {}
        for i in reply.cluster:
            children.setdefault(
                tuple(x < c for x, c in zip(self.points[i], centre, strict=False)), []
            ).append(i)
        self.cells.remove(reply.cluster)
        self.cells.update(frozenset(child) for child in children.values())
        self.credit -= self.price


def in_the_plane(problem, target):
    return problem.dim == 2


def in_space(problem, target):
    return problem.dim == 3


class Lines(Agglomerative):
    """Collapses every line with more than k distinct points, and then follows merges."""

    def __init__(self, problem):
        super().__init__(problem)
        left = sorted(min(cluster) for cluster in self.clusters)
        while left:
            anchor, rays = left.pop(), {}
            for i in left:
                rays.setdefault(self.slope(self.points[anchor], self.points[i]), []).append(i)
            for ray in rays.values():
                if len(ray) + 1 > problem.k:
                    line = self.unite([anchor, *ray])
                    left = [i for i in left if i not in line]

    def slope(self, p, q):
        return None if p[0] == q[0] else Fraction(q[1] - p[1], q[0] - p[0])


@cp.claims(
    cp.Hyperplanes(),
    cp.pure,
    cp.queries_at_most(lambda p: p.k**2 - p.k + 1, text="k² − k + 1"),
    assuming=in_the_plane,
)
class CrowdedLines(Lines):
    """Right: any other line meets the k target lines in at most k points, so joins are pure.

    A target line with more than k distinct points is collapsed from the first of them. Each other
    line takes at most k - 1 merges. With k points on each, in general position, the bound is met.
    """


@cp.claims(
    cp.Hyperplanes(),
    cp.pure,
    cp.queries_at_most(lambda p: math.comb(p.k + 2, 2) - 1, text="C(k + 2, 2) − 1"),
    assuming=in_the_plane,
)
class BorrowedBound(Lines):
    """Borrows the bound for fitting forms, which fails on five or more lines of about k points."""


@cp.claims(cp.Hyperplanes(), cp.pure, assuming=in_the_plane)
class ModularSlopes(Lines):
    """Never confirms slopes that agree modulo a prime, as when a triangle's area is a multiple."""

    PRIME = 1_000_003

    def slope(self, p, q):
        dx, dy = Fraction(q[0] - p[0]), Fraction(q[1] - p[1])
        run, rise = dx.numerator * dy.denominator, dy.numerator * dx.denominator
        common = math.gcd(run, rise)
        run, rise = run // common % self.PRIME, rise // common % self.PRIME
        return rise * pow(run, -1, self.PRIME) % self.PRIME if run else None


@cp.claims(cp.Hyperplanes(), cp.pure, assuming=in_space)
class CrowdedPlanes(Agglomerative):
    """Collapses planes of over k² points before lines, so a crowded line drags a stranger in."""

    def __init__(self, problem):
        super().__init__(problem)
        if len(self.clusters) > 20:
            raise cp.TooLarge("tries every triple, so it takes at most 20 distinct points")
        heads = sorted(min(cluster) for cluster in self.clusters)
        for triple in combinations(heads, 3):
            origin, p, q = (self.points[i] for i in triple)
            u, v = ([x - o for x, o in zip(point, origin, strict=False)] for point in (p, q))
            normal = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
            heights = {
                i: sum(n * x for n, x in zip(normal, self.points[i], strict=False)) for i in heads
            }
            plane = [i for i in heads if heights[i] == heights[triple[0]]]
            if any(normal) and len(plane) > problem.k**2:
                self.unite(plane)


WRONG = [OverlappingBoxes, SwallowingBoxes, Orthants, BorrowedBound, ModularSlopes, CrowdedPlanes]
RIGHT = [CrowdedLines]

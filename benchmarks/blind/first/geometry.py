"""Learners for hyperplanes, rectangles and half-spaces."""

import itertools
import math
from collections import defaultdict
from fractions import Fraction

import clusterproof as cp


def in_the_plane(problem, target):
    return problem.dim == 2


def in_space(problem, target):
    return problem.dim == 3


def minus(a, b):
    return tuple(x - y for x, y in zip(a, b, strict=True))


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def turn(a, b, c):
    """Positive if a, b, c turn left, and zero if they are collinear."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def grouped(indices, key):
    groups = defaultdict(set)
    for i in indices:
        groups[key(i)].add(i)
    return [frozenset(group) for group in groups.values()]


class Agglomerative:
    """Starts with equal points together, and only ever joins clusters."""

    def __init__(self, problem):
        self.points = list(problem.points)
        self.clusters = grouped(range(problem.m), self.points.__getitem__)

    def propose(self):
        return self.clusters

    def join(self, indices):
        indices = set(indices)
        united = frozenset().union(*(c for c in self.clusters if c & indices))
        self.clusters = [c for c in self.clusters if not c & indices] + [united]

    def join_where(self, test):
        self.join(i for i, point in enumerate(self.points) if test(point))

    def observe(self, reply):
        self.join(reply.first | reply.second)


@cp.claims(cp.Hyperplanes(), cp.pure, cp.queries_at_most(lambda p: p.k + 1), assuming=in_the_plane)
class WholeLines(Agglomerative):
    """Right. A merge names two distinct points of one cluster, which fix its line, and no point
    lies on two of the lines. So each merge completes a cluster. The bound is met whenever there
    are k clusters of two or more distinct points.
    """

    def observe(self, reply):
        a, b = self.points[min(reply.first)], self.points[min(reply.second)]
        self.join_where(lambda point: turn(a, b, point) == 0)


@cp.claims(cp.Hyperplanes(), cp.pure, assuming=in_the_plane)
class SlopeBuckets(Agglomerative):
    """Finds lines of more than k points by slope, and gives vertical lines slope 0; it takes a
    point whose row and column are crowded only when counted together.
    """

    def __init__(self, problem):
        super().__init__(problem)
        sites = [min(cluster) for cluster in self.clusters]
        for n, anchor in enumerate(sites):
            lines = defaultdict(list)
            for other in sites[n + 1 :]:
                dx, dy = minus(self.points[other], self.points[anchor])
                lines[Fraction(dy, dx) if dx else 0].append(other)
            for line in lines.values():
                if len(line) >= problem.k:
                    self.join([anchor, *line])


@cp.claims(cp.Hyperplanes(), cp.pure, assuming=in_space)
class CrowdedPlanes(Agglomerative):
    """Joins a plane with over 2k clusters on it, where it takes k^2; this needs k >= 3, and seven
    points on a plane that cuts across the true ones.
    """

    def __init__(self, problem):
        if problem.m > 40:
            raise cp.TooLarge("trying every plane is too slow past 40 points")
        super().__init__(problem)
        for a, b in itertools.combinations(self.sites(), 2):
            along = minus(b, a)
            self.collapse(lambda offset, along=along: not any(cross(along, offset)), a, problem.k)
        for a, b, c in itertools.combinations(self.sites(), 3):
            normal = cross(minus(b, a), minus(c, a))
            if any(normal):
                self.collapse(lambda offset, n=normal: dot(n, offset) == 0, a, 2 * problem.k)

    def sites(self):
        return [self.points[min(cluster)] for cluster in self.clusters]

    def collapse(self, on_flat, origin, most):
        held = [min(c) for c in self.clusters if on_flat(minus(self.points[min(c)], origin))]
        if len(held) > most:
            self.join(held)


class Boxes(Agglomerative):
    """A merge joins every cluster that has a point in the bounding box of its two sides."""

    def box(self, indices):
        return [(min(xs), max(xs)) for xs in zip(*(self.points[i] for i in indices), strict=True)]

    def inside(self, box):
        return frozenset(
            i
            for i, point in enumerate(self.points)
            if all(low <= x <= high for x, (low, high) in zip(point, box, strict=True))
        )

    def observe(self, reply):
        self.join(self.inside(self.box(reply.first | reply.second)))


@cp.claims(
    cp.Rectangles(),
    cp.pure,
    cp.potential(lambda learner: len(learner.clusters) - 1),
    cp.queries_at_most(lambda p: len(set(p.points))),
)
class BoundingBoxes(Boxes):
    """Right. The box of a merge lies in one rectangle, so every pure cluster that meets it belongs
    there. Each merge lowers the number of clusters, which starts at the number of distinct points.
    The bound is met on a line, by merges of neighbours into one cluster.
    """


@cp.claims(cp.Rectangles(), cp.pure)
class OverlappingBoxes(Boxes):
    """Joins clusters whose boxes overlap, though rectangles may cross where there is no point; it
    takes two clusters that form a cross, and a merge along each arm.
    """

    def observe(self, reply):
        box = self.box(reply.first | reply.second)
        self.join(min(c) for c in self.clusters if self.overlap(box, self.box(c)))

    @staticmethod
    def overlap(first, second):
        return all(a <= d and c <= b for (a, b), (c, d) in zip(first, second, strict=True))


@cp.claims(cp.Rectangles(), cp.pure)
class StraddledBox(Boxes):
    """Makes a cluster of a box's points and drops only the clusters that are wholly inside; it
    takes a merge whose box covers part of an earlier one.
    """

    def observe(self, reply):
        inside = self.inside(self.box(reply.first | reply.second))
        self.clusters = [c for c in self.clusters if not c <= inside] + [inside]


class Divisive:
    """Starts with one cluster, cuts what the teacher splits, and follows merges."""

    def __init__(self, problem):
        self.points, self.dim = list(problem.points), problem.dim
        self.clusters = [frozenset(range(problem.m))]
        self.splits = 0

    def propose(self):
        return self.clusters

    def levels(self, cell, axis):
        return sorted({self.points[i][axis] for i in cell})

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            self.splits += 1
            old, new = [reply.cluster], self.cut(reply.cluster)
        else:
            old, new = [reply.first, reply.second], [reply.first | reply.second]
        self.clusters = [c for c in self.clusters if c not in old] + new


def face_search_bound(problem):
    """A binary search for each of the 2kd faces, and a merge for each split."""
    return 4 * problem.k * problem.dim * (problem.m - 1).bit_length() + 1


@cp.claims(cp.Rectangles(), cp.queries_at_most(face_search_bound))
class KdTree(Divisive):
    """The bound has one search find each face, but a face cuts about sqrt(m) cells of a k-d tree;
    it takes thousands of points in the plane, or hundreds packed along a face.
    """

    def cut(self, cell):
        axis = max(range(self.dim), key=lambda axis: len(self.levels(cell, axis)))
        levels = self.levels(cell, axis)
        return grouped(cell, lambda i: self.points[i][axis] < levels[len(levels) // 2])


@cp.claims(cp.Rectangles(), assuming=cp.distinct_points)
class MedianCut(Divisive):
    """Expects some axis to have points below its median, and otherwise proposes an empty cluster;
    it takes an L-shaped cell, in which most points are lowest on every axis.
    """

    def cut(self, cell):
        lower = max((self.below_median(cell, axis) for axis in range(self.dim)), key=len)
        return [lower, cell - lower]

    def below_median(self, cell, axis):
        median = sorted(self.points[i][axis] for i in cell)[len(cell) // 2]
        return frozenset(i for i in cell if self.points[i][axis] < median)


def octree_potential(learner):
    """There are fewer splits than points, and each makes at most eight cells of one."""
    return 8 * (len(learner.points) - learner.splits) + len(learner.clusters)


@cp.claims(cp.Rectangles(), cp.potential(octree_potential))
class Octree(Divisive):
    """The potential allows a split eight children, where it has up to 2^d; it takes four
    dimensions, and points in nine orthants of one cell.
    """

    def cut(self, cell):
        axes = [self.levels(cell, axis) for axis in range(self.dim)]
        centre = [levels[len(levels) // 2] for levels in axes]
        return grouped(cell, lambda i: tuple(x < 0 for x in minus(self.points[i], centre)))


def convex_hull(points):
    """The corners, anticlockwise, by the monotone chain."""
    corners = []
    for sweep in (sorted(set(points)), sorted(set(points), reverse=True)):
        chain = []
        for point in sweep:
            while len(chain) > 1 and turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        corners += chain[:-1]
    return corners


@cp.claims(cp.HalfSpaces(), cp.pure, assuming=in_the_plane)
class FlatHull(Agglomerative):
    """Tests for being in a hull by its edges alone, so a segment takes in its whole line; it takes
    a merge of two points that are collinear with one across the boundary.
    """

    def observe(self, reply):
        corners = convex_hull([self.points[i] for i in reply.first | reply.second])
        edges = list(itertools.pairwise(corners + corners[:1]))
        self.join_where(lambda point: all(turn(a, b, point) >= 0 for a, b in edges))


@cp.claims(cp.HalfSpaces(), assuming=in_the_plane)
class DegreeSweep:
    """Lists half-planes at each whole degree and runs out of candidates; it takes a boundary
    between two long rows that leave it less than a degree of play.
    """

    def __init__(self, problem):
        self.everything = frozenset(range(problem.m))
        sides = {}
        for degrees in range(180):
            angle = math.radians(degrees)
            normal = round(10**6 * math.cos(angle)), round(10**6 * math.sin(angle))
            heights = [dot(normal, point) for point in problem.points]
            side = frozenset()
            order = sorted(self.everything, key=heights.__getitem__)
            for _, level in itertools.groupby(order, key=heights.__getitem__):
                side = side.union(level)
                sides[side] = None
        self.sides = list(sides)

    def propose(self):
        side = self.sides[len(self.sides) // 2]
        return [part for part in (side, self.everything - side) if part]

    def observe(self, reply):
        is_merge = isinstance(reply, cp.Merge)
        named = reply.first | reply.second if is_merge else reply.cluster
        self.sides = [s for s in self.sides if (named <= s or named.isdisjoint(s)) == is_merge]


WRONG = [
    SlopeBuckets,
    CrowdedPlanes,
    OverlappingBoxes,
    StraddledBox,
    KdTree,
    MedianCut,
    Octree,
    FlatHull,
    DegreeSweep,
]
RIGHT = [WholeLines, BoundingBoxes]

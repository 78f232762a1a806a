"""Learners for lines, rectangles, half-spaces and Boolean formulas."""

from fractions import Fraction
from itertools import combinations, pairwise

import clusterproof as cp


def planar(problem, target):
    return problem.dim == 2


def cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def box(points):
    return [(min(axis), max(axis)) for axis in zip(*points, strict=True)]


class Closure:
    """Starts with equal points joined. A merge also takes in the points that it implies."""

    def __init__(self, problem):
        self.points, self.k = list(problem.points), problem.k
        first = {}
        self.labels = [first.setdefault(point, i) for i, point in enumerate(self.points)]

    def propose(self):
        return cp.Partition.from_labels(self.labels)

    def join(self, members):
        labels = {self.labels[i] for i in members}
        label = min(labels)
        self.labels = [label if each in labels else each for each in self.labels]

    def implied(self, points):
        sides = box(points)
        return [
            i
            for i, point in enumerate(self.points)
            if all(low <= x <= high for x, (low, high) in zip(point, sides, strict=True))
        ]

    def observe(self, reply):
        members = sorted(reply.first | reply.second)
        self.join([*members, *self.implied([self.points[i] for i in members])])


@cp.claims(cp.Disjunctions(), cp.pure, cp.queries_at_most(lambda p: len(set(p.points))))
class DisjunctionCubes(Closure):
    """Right: a cluster is the subcube where all other formulas fail, so it holds its own box.

    Each merge removes a cluster, of which there is at first one for each distinct point.
    """


@cp.claims(cp.Conjunctions(), cp.queries_at_most(lambda p: 2 * p.k * p.dim + 1))
class ConjunctionCubes(Closure):
    """Charges merges to freed variables, but many parallel edges of a cube free the same one."""


@cp.claims(cp.Rectangles(), cp.pure)
class OverlappingBoxes(Closure):
    """Joins clusters whose boxes overlap, though rectangles may cross where no point lies."""

    def implied(self, points):
        mine, groups = box(points), {}
        for i, label in enumerate(self.labels):
            groups.setdefault(label, []).append(self.points[i])
        return [
            label
            for label, group in groups.items()
            if all(a <= d and c <= b for (a, b), (c, d) in zip(mine, box(group), strict=True))
        ]


@cp.claims(cp.HalfSpaces(), cp.pure, assuming=planar)
class FanOfTriangles(Closure):
    """Its triangle test takes in the whole line when the three corners are collinear."""

    def implied(self, points):
        apex, *others = sorted(set(points))
        inside = []
        for b, c in pairwise(others):
            for i, p in enumerate(self.points):
                turns = cross(apex, b, p), cross(b, c, p), cross(c, apex, p)
                if min(turns) >= 0 or max(turns) <= 0:
                    inside.append(i)
        return inside


class Lines(Closure):
    """In the plane, two distinct points of a cluster give its line."""

    def implied(self, points):
        a, b = min(points), max(points)
        return [i for i, p in enumerate(self.points) if cross(a, b, p) == 0]


@cp.claims(cp.Hyperplanes(), cp.pure, cp.queries_at_most(lambda p: p.k + 1), assuming=planar)
class WholeLines(Lines):
    """Right: each point is on exactly one line, so a merge completes one of the k clusters.

    The bound is met exactly when each of k lines has two distinct points.
    """


@cp.claims(cp.Hyperplanes(), cp.pure, assuming=planar)
class CrowdedLines(Lines):
    """Joins k collinear points (at least 4) in place of k + 1, so a transversal misleads it."""

    def __init__(self, problem):
        super().__init__(problem)
        for pair in combinations(sorted(set(self.points))[:24], 2):
            members = self.implied(pair)
            if len({self.points[i] for i in members}) >= max(self.k, 4):
                self.join(members)


@cp.claims(cp.Hyperplanes(), cp.queries_at_most(lambda p: p.k + 1), assuming=planar)
class FloatLines(Lines):
    """Tests y == slope * x + offset in floats, so rounding loses points of a line like y = x/49."""

    def implied(self, points):
        (x0, y0), (x1, y1) = min(points), max(points)
        if x0 == x1 or max(map(abs, (x0, y0, x1, y1))) > 10**6:
            return super().implied(points)
        slope = float(Fraction(y1 - y0, x1 - x0))
        return [i for i, (x, y) in enumerate(self.points) if y - y0 == slope * (x - x0)]


@cp.claims(cp.Hyperplanes(), cp.pure, assuming=planar)
class TolerantLines(Lines):
    """Counts an angle below 1e-9 as collinear, which fails for a far point near the line."""

    def implied(self, points):
        a, b = min(points), max(points)

        def reach(p):
            return abs(p[0] - a[0]) + abs(p[1] - a[1])

        return [
            i
            for i, p in enumerate(self.points)
            if abs(cross(a, b, p)) * 10**9 <= reach(b) * reach(p)
        ]


@cp.claims(cp.Rectangles(), cp.queries_at_most(lambda p: p.k * (p.m.bit_length() + 2 * p.dim) ** 2))
class GrowingBoxes(Closure):
    """Claims a polylogarithmic bound, but a teacher can grow one box a point at a time."""


WRONG = [
    ConjunctionCubes,
    OverlappingBoxes,
    FanOfTriangles,
    CrowdedLines,
    FloatLines,
    TolerantLines,
    GrowingBoxes,
]
RIGHT = [DisjunctionCubes, WholeLines]

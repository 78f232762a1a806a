"""Learners for parities and for linear functionals over larger fields."""

from fractions import Fraction

import numpy as np

import clusterproof as cp

ONE_MERGE_A_DIMENSION = cp.queries_at_most(lambda p: p.dim + 1, text="n + 1")


def pack(point):
    return int("".join(map(str, point)), 2)


class Words:
    """Keeps each point's remainder modulo the merged differences, as a word of bits."""

    def __init__(self, problem):
        self.words = [pack(point) for point in problem.points]

    def propose(self):
        return cp.Partition.from_labels(self.words)

    def observe(self, reply):
        difference = self.words[min(reply.first)] ^ self.words[min(reply.second)]
        self.words = [min(word, word ^ difference) for word in self.words]


class Rows:
    """Gaussian elimination modulo a prime, applied to every point."""

    def __init__(self, problem):
        self.q = problem.k
        self.rows = [tuple(point) for point in problem.points]

    def key(self, row):
        return row

    def propose(self):
        return cp.Partition.from_labels([self.key(row) for row in self.rows])

    def observe(self, reply):
        first, second = self.rows[min(reply.first)], self.rows[min(reply.second)]
        difference = [(a - b) % self.q for a, b in zip(first, second, strict=False)]
        pivot = next(i for i, entry in enumerate(difference) if entry)
        inverse = pow(difference[pivot], -1, self.q)
        self.rows = [
            tuple(
                (x - row[pivot] * inverse * d) % self.q
                for x, d in zip(row, difference, strict=False)
            )
            for row in self.rows
        ]


@cp.claims(cp.Linear(5), cp.pure, ONE_MERGE_A_DIMENSION)
class QuinaryCosets(Rows):
    """Right: clusters are cosets of the span of the merged differences.

    The secret vanishes on that span, so they are pure. A merge names two cosets, so it adds a
    dimension, and there are at most n merges. The zero secret on a spanning set takes all n.
    """


@cp.claims(
    cp.Parity(), cp.pure, cp.queries_at_most(lambda p: p.dim, text="n"), assuming=cp.exactly_k
)
class NonzeroSecret(Words):
    """Right: with two clusters the secret is not zero, so its kernel has dimension n - 1.

    Clusters are cosets of a subspace of the kernel, and each merge adds a dimension to it. So there
    are at most n - 1 merges before the accepted proposal, and the whole cube takes that many.
    """


@cp.claims(cp.Linear(11), cp.pure)
class JoinedDigits(Rows):
    """Keys a row by its entries with no separator, so (1, 0, 10) and (10, 1, 0) collide."""

    def key(self, row):
        return "".join(map(str, row))


@cp.claims(cp.Linear(3), cp.pure, ONE_MERGE_A_DIMENSION)
class ParsedTrits(Rows):
    """Packs a row by parsing it in base 3, which Python refuses past 4,300 coordinates."""

    def key(self, row):
        return int("".join(map(str, row)), 3)


@cp.claims(cp.Linear(9), cp.pure, ONE_MERGE_A_DIMENSION)
class ModuloNine(Rows):
    """Takes GF(9) for the integers modulo 9, which shows once a pivot is a multiple of 3."""


@cp.claims(cp.Linear(191), cp.pure, ONE_MERGE_A_DIMENSION)
class ShortProducts:
    """Eliminates in 16 bits, which overflow when both factors are near the top of the field."""

    def __init__(self, problem):
        self.q = problem.k
        self.rows = np.array([list(point) for point in problem.points], dtype=np.int16)

    def propose(self):
        return cp.Partition.from_labels([row.tobytes() for row in self.rows])

    def observe(self, reply):
        difference = (self.rows[min(reply.first)] - self.rows[min(reply.second)]) % self.q
        pivot = np.flatnonzero(difference)[0]
        inverse = pow(int(difference[pivot]), -1, self.q)
        unit = np.array([int(entry) * inverse % self.q for entry in difference], dtype=np.int16)
        self.rows = (self.rows - np.outer(self.rows[:, pivot], unit)) % self.q


@cp.claims(cp.Parity(), cp.pure)
class RationalSpan:
    """Eliminates over the rationals, and so over-joins once merges have an even determinant."""

    def __init__(self, problem):
        self.rows = [tuple(point) for point in problem.points]

    def propose(self):
        return cp.Partition.from_labels(self.rows)

    def observe(self, reply):
        first, second = self.rows[min(reply.first)], self.rows[min(reply.second)]
        difference = [a - b for a, b in zip(first, second, strict=False)]
        pivot = next(i for i, entry in enumerate(difference) if entry)
        unit = [Fraction(entry) / difference[pivot] for entry in difference]
        self.rows = [
            tuple(x - row[pivot] * u for x, u in zip(row, unit, strict=False)) for row in self.rows
        ]


@cp.claims(cp.Parity(), cp.pure, ONE_MERGE_A_DIMENSION)
class BatchedGroups(Words):
    """Stops its batches one short, which loses a point when the last batch holds only one."""

    BATCH = 500

    def batches(self):
        m = len(self.words)
        if m <= self.BATCH:
            return [range(m)]
        return [range(start, min(start + self.BATCH, m)) for start in range(0, m - 1, self.BATCH)]

    def propose(self):
        groups = {}
        for batch in self.batches():
            for i in batch:
                groups.setdefault(self.words[i], []).append(i)
        return list(groups.values())


@cp.claims(cp.Parity(), cp.pure, ONE_MERGE_A_DIMENSION)
class BufferedBasis:
    """Drops the difference that finds the buffer full, which costs a query at full rank past 40."""

    CAPACITY = 40

    def __init__(self, problem):
        self.words = [pack(point) for point in problem.points]
        self.pending = []

    def remainder(self, word):
        for difference in self.pending:
            word = min(word, word ^ difference)
        return word

    def propose(self):
        return cp.Partition.from_labels([self.remainder(word) for word in self.words])

    def observe(self, reply):
        difference = self.remainder(self.words[min(reply.first)] ^ self.words[min(reply.second)])
        if len(self.pending) < self.CAPACITY:
            self.pending.append(difference)
        else:
            self.words = [self.remainder(word) for word in self.words]
            self.pending = []


WRONG = [
    JoinedDigits,
    ParsedTrits,
    ModuloNine,
    ShortProducts,
    RationalSpan,
    BatchedGroups,
    BufferedBasis,
]
RIGHT = [QuinaryCosets, NonzeroSecret]

"""Learners for parities and for linear functionals over finite fields."""

from collections import deque

import numpy as np

import clusterproof as cp

DIMENSION_BOUND = cp.queries_at_most(lambda p: p.dim + 1)


class Words:
    """Reduces each point, packed in an integer, by the differences that merges reveal."""

    def __init__(self, problem):
        self.words = [int("".join(map(str, point)), 2) for point in problem.points]

    def propose(self):
        return cp.Partition.from_labels(self.words)

    def observe(self, reply):
        difference = self.words[min(reply.first)] ^ self.words[min(reply.second)]
        self.words = [min(word, word ^ difference) for word in self.words]


@cp.claims(cp.Parity(), cp.pure)
class HashedWords(Words):
    """Groups by hash(), under which bit 61 equals bit 0, so it needs near twins in 62 bits."""

    def propose(self):
        return cp.Partition.from_labels([hash(word) for word in self.words])


@cp.claims(cp.Parity(), cp.pure, DIMENSION_BOUND)
class RecentEquations(Words):
    """Keeps only the last 32 equations, so it undoes a merge in a game of higher rank."""

    def __init__(self, problem):
        super().__init__(problem)
        self.points, self.equations = self.words, deque(maxlen=32)

    def observe(self, reply):
        self.equations.append(self.words[min(reply.first)] ^ self.words[min(reply.second)])
        self.words = self.points
        for equation in self.equations:
            self.words = [min(word, word ^ equation) for word in self.words]


def weight_bound(problem):
    return max(map(sum, problem.points)) * problem.m.bit_length() + problem.dim // 2 + 2


@cp.claims(cp.Parity(), cp.queries_at_most(weight_bound))
class SparseWords(Words):
    """Claims that sparse points need w log m + n/2 queries, which many unit vectors refute."""


class Rows:
    """Eliminates one coordinate for each merge, modulo a prime."""

    def __init__(self, problem):
        self.q = problem.k
        self.rows = [tuple(point) for point in problem.points]

    def propose(self):
        return cp.Partition.from_labels(self.rows)

    def inverse(self, value):
        return pow(value, -1, self.q)

    def reduce(self, row, pivot, equation):
        return tuple((x - row[pivot] * e) % self.q for x, e in zip(row, equation, strict=True))

    def observe(self, reply):
        first, second = self.rows[min(reply.first)], self.rows[min(reply.second)]
        difference = [(a - b) % self.q for a, b in zip(first, second, strict=True)]
        pivot = next(n for n, x in enumerate(difference) if x)
        scale = self.inverse(difference[pivot])
        equation = [x * scale % self.q for x in difference]
        self.rows = [self.reduce(row, pivot, equation) for row in self.rows]


@cp.claims(cp.Linear(7), cp.pure, DIMENSION_BOUND)
class PrimeRows(Rows):
    """Right: rows change only by vectors that the secret kills, and a merge clears a coordinate.

    The origin and the unit vectors, all in one cluster, meet the bound exactly.
    """


@cp.claims(cp.Linear(11), cp.pure)
class StringRows(Rows):
    """Groups rows by their digits with no separator, so (1, 0, 10) is joined to (10, 1, 0)."""

    def propose(self):
        return cp.Partition.from_labels(["".join(map(str, row)) for row in self.rows])


@cp.claims(cp.Linear(13), cp.pure)
class ByteRows(Rows):
    """Multiplies in int8, which wraps only for 11 * 12 and 12 * 12, and then joins wrong rows."""

    def reduce(self, row, pivot, equation):
        row, equation = np.array(row, dtype=np.int8), np.array(equation, dtype=np.int8)
        return tuple(((row - row[pivot] * equation) % self.q).tolist())


@cp.claims(cp.Linear(101), cp.pure)
class TabledRows(Rows):
    """Its table of inverses stops one short, so a leading difference of exactly -1 raises."""

    def __init__(self, problem):
        super().__init__(problem)
        self.inverses = {x: pow(x, -1, self.q) for x in range(1, self.q - 1)}

    def inverse(self, value):
        return self.inverses[value]


@cp.claims(cp.Linear(3), cp.pure)
class PackedRows(Rows):
    """Packs rows by a float dot product, which confuses near twins of more than 33 digits."""

    def propose(self):
        rows = np.array(self.rows)
        return cp.Partition.from_labels((rows @ 3.0 ** np.arange(rows.shape[1])).tolist())


WRONG = [HashedWords, RecentEquations, SparseWords, StringRows, ByteRows, TabledRows, PackedRows]
RIGHT = [PrimeRows]

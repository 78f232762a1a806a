"""Learners for parities and for linear functionals over prime fields."""

import numpy as np

import clusterproof as cp


def pack(point):
    return int("".join(map(str, point)), 2)


def dimension_bound(problem):
    return problem.dim + 1


class Remainders:
    """Each point keeps its remainder modulo the merges so far. Equal remainders share a cluster."""

    def __init__(self, problem):
        self.words = [pack(point) for point in problem.points]

    def propose(self):
        return cp.Partition.from_labels(self.words)

    def observe(self, reply):
        difference = self.words[min(reply.first)] ^ self.words[min(reply.second)]
        self.words = [min(word, word ^ difference) for word in self.words]


def exact_rank_bound(problem):
    origin, basis = pack(problem.points[0]), []
    for point in problem.points:
        word = pack(point) ^ origin
        for row in basis:
            word = min(word, word ^ row)
        if word:
            basis.append(word)
    return len(basis) + 1


@cp.claims(cp.Parity(), cp.pure, cp.queries_at_most(exact_rank_bound))
class ExactRank(Remainders):
    """Right. The clusters are the cosets of the span of the merged differences, on which the secret
    vanishes, so they are pure. Each merge adds a dimension to that span, inside the span of all the
    points' differences. The bound is met whenever the target is one cluster.
    """


def numerical_rank_bound(problem):
    """The rank over the reals is at least the rank over GF(2)."""
    points = np.array(list(problem.points), dtype=float)
    return int(np.linalg.matrix_rank(points - points[0])) + 1


@cp.claims(cp.Parity(), cp.pure, cp.queries_at_most(numerical_rank_bound))
class NumericalRank(Remainders):
    """The bound takes a rank in floating point, which is too low for an ill-conditioned matrix; it
    takes about a hundred shifts of one sparse pattern, all in one cluster.
    """


@cp.claims(cp.Parity(), cp.pure, cp.queries_at_most(dimension_bound))
class GivesUpEliminating(Remainders):
    """Stops eliminating for good after 24 merges in a row that join nothing else; it takes a long
    run of independent merges, with many dependent points left over.
    """

    PATIENCE = 24

    def __init__(self, problem):
        super().__init__(problem)
        self.fruitless = 0

    def observe(self, reply):
        if self.fruitless >= self.PATIENCE:
            kept, lost = self.words[min(reply.first)], self.words[min(reply.second)]
            self.words = [kept if word == lost else word for word in self.words]
            return
        before = len(set(self.words))
        super().observe(reply)
        self.fruitless = self.fruitless + 1 if len(set(self.words)) == before - 1 else 0


@cp.claims(cp.Parity(), cp.pure, cp.queries_at_most(dimension_bound))
class MaskedVariables:
    """Masks out a variable that a merge shows to be irrelevant, but leaves it in the basis; it
    takes a merge of points one bit apart, in a bit that an earlier equation leads with.
    """

    def __init__(self, problem):
        self.words = [pack(point) for point in problem.points]
        self.irrelevant = 0
        self.basis = []

    def remainder(self, word):
        word &= ~self.irrelevant
        for row in self.basis:
            word = min(word, word ^ row)
        return word & ~self.irrelevant

    def propose(self):
        return cp.Partition.from_labels([self.remainder(word) for word in self.words])

    def observe(self, reply):
        difference = self.words[min(reply.first)] ^ self.words[min(reply.second)]
        if difference.bit_count() == 1:
            self.irrelevant |= difference
        else:
            self.basis.append(self.remainder(difference))


@cp.claims(cp.Parity(), cp.pure)
class NonzeroSecret(Remainders):
    """Makes room for n - 1 equations, as if the secret were never zero; it takes one cluster whose
    points span the whole space.
    """

    def __init__(self, problem):
        super().__init__(problem)
        self.equations = [0] * max(problem.dim - 1, 1)
        self.rank = 0

    def observe(self, reply):
        self.equations[self.rank] = self.words[min(reply.first)] ^ self.words[min(reply.second)]
        self.rank += 1
        super().observe(reply)


class Echelon:
    """Keeps the merged differences in reduced echelon form, over a prime field."""

    dtype = np.int64

    def __init__(self, problem):
        self.q = problem.k
        self.points = np.array(list(problem.points), dtype=self.dtype)
        self.basis = np.zeros((0, problem.dim), dtype=self.dtype)
        self.pivots = []

    def reduced(self, rows):
        return (rows - rows[..., self.pivots] @ self.basis) % self.q

    def keys(self, rows):
        return [row.tobytes() for row in rows]

    def propose(self):
        return cp.Partition.from_labels(self.keys(self.reduced(self.points)))

    def observe(self, reply):
        first, second = self.reduced(self.points[[min(reply.first), min(reply.second)]])
        row = (first - second) % self.q
        pivot = int(np.flatnonzero(row)[0])
        row = row * pow(int(row[pivot]), -1, self.q) % self.q
        self.basis = np.vstack([(self.basis - np.outer(self.basis[:, pivot], row)) % self.q, row])
        self.pivots.append(pivot)


@cp.claims(cp.Linear(3), cp.pure)
class TernaryDoubles(Echelon):
    """Reads each remainder as a number in base 3, held in a double; it takes over 33 coordinates,
    and points that differ only in the least significant ones.
    """

    def keys(self, rows):
        return (rows @ 3.0 ** np.arange(rows.shape[1])).tolist()


@cp.claims(cp.Linear(31), cp.pure)
class ShortAccumulator(Echelon):
    """Uses 16 bits since one product fits, but sums a product for each equation; it takes 37 or
    more merges, and a point and a column of large entries.
    """

    dtype = np.int16


@cp.claims(cp.Linear(11), cp.pure)
class DigitStrings(Echelon):
    """Joins a remainder's entries into a key with no separator; it takes two remainders that have
    10 and 1, 0 in swapped places and agree elsewhere.
    """

    def keys(self, rows):
        return ["".join(map(str, row)) for row in rows.tolist()]


WRONG = [
    NumericalRank,
    GivesUpEliminating,
    MaskedVariables,
    NonzeroSecret,
    TernaryDoubles,
    ShortAccumulator,
    DigitStrings,
]
RIGHT = [ExactRank]

"""The symbolic teacher beside sampled targets, on learners whose wrong join few targets expose."""

import random
import statistics
import time
from itertools import combinations, count

import numpy as np

import clusterproof as cp
from benchmarks.measure import Figure, duration
from clusterproof.proofs.checking.engines.engine import Task, run_engine
from clusterproof.proofs.checking.engines.random_games import random_games
from clusterproof.proofs.checking.engines.symbolic.teacher import symbolic_games
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.tally import Rung
from clusterproof.spec.algebra.affine_flats import Flat, homogeneous
from clusterproof.spec.algebra.bitsets import literals
from clusterproof.spec.algebra.coordinate_ranks import ranks
from clusterproof.spec.concepts.half_spaces import HalfSpaces

SEEDS = 9
ALLOWANCE = 1


class Hulls:
    """Correct for boxes: a cluster takes every point in its bounding box."""

    def __init__(self, problem):
        self.problem, self.rows = problem, self.read(problem.points)
        self.labels = np.array(cp.Partition.from_labels(problem.points).labels)

    def read(self, points):
        return ranks(points).T

    def box(self, members):
        return self.rows[members].min(axis=0), self.rows[members].max(axis=0)

    def forced(self, members):
        low, high = self.box(members)
        return ((low <= self.rows) & (self.rows <= high)).all(axis=1)

    def propose(self):
        return cp.Partition.from_labels(self.labels)

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            raise ValueError("a cluster was split")
        members = np.isin(np.arange(len(self.labels)), [*reply.first, *reply.second])
        while (grown := np.isin(self.labels, self.labels[self.forced(members)]) & ~members).any():
            members |= grown
        self.labels[members] = self.labels[members][0]


class Covers(Hulls):
    """Correct for disjunctions: a cluster takes a point once it has seen all its literals."""

    def read(self, points):
        return literals(points).T

    def unseen(self, members):
        return self.rows & ~self.rows[members].any(axis=0)

    def forced(self, members):
        return ~self.unseen(members).any(axis=1)


class Merges(Hulls):
    """Correct for any class that keeps equal points together: it only follows merges."""

    def forced(self, members):
        return members


def joining_twins(base):
    """The learner that, among 24 distinct points or more, takes the nearest two for repeats."""

    class JoinsTheNearestPair(base):
        def __init__(self, problem):
            super().__init__(problem)
            if self.labels.max() >= 23:
                apart = np.abs(self.rows[:, None].astype(int) - self.rows).sum(axis=2)
                i, j = divmod(np.where(apart, apart, np.inf).argmin(), problem.m)
                self.labels[self.labels == self.labels[j]] = self.labels[i]

    return JoinsTheNearestPair


class BlocksOverlap(Hulls):
    """Works in blocks of 32 values, and joins the end of the first to the start of the second."""

    def __init__(self, problem):
        super().__init__(problem)
        line = self.rows[:, 0]
        self.labels = np.where(line == 32, 31, line)


class TakesTheLastStraggler(Hulls):
    """Gives the only point left outside a crowd to that crowd."""

    def forced(self, members):
        return super().forced(members) | (members.sum() == len(members) - 1 >= 16)


class JoinsCrossingBoxes(Hulls):
    """Believes that two clusters' boxes cannot meet, even where there is no point."""

    def forced(self, members):
        forced, (low, high) = super().forced(members), self.box(members)
        for label in np.flatnonzero(np.bincount(self.labels) > 1):
            start, end = self.box(self.labels == label)
            forced |= (self.labels == label) & ((start <= high) & (low <= end)).all()
        return forced


class IgnoresLastNegation(Covers):
    """Drops the last of more than 32 literals."""

    def read(self, points):
        rows = super().read(points)
        return rows[:, :-1] if rows.shape[1] > 32 else rows


class OneShortOfACrowd(Merges):
    """From k = 4 on, joins k collinear points of the plane, which may lie on k different lines."""

    def __init__(self, problem):
        super().__init__(problem)
        distinct = dict(zip(map(homogeneous, problem.points), self.labels.tolist(), strict=True))
        for pair in combinations(distinct, 2) if problem.k >= 4 and problem.dim == 2 else ():
            line = Flat.hull(pair, 2)
            if len(crowd := [at for v, at in distinct.items() if line.holds(v)]) == problem.k:
                self.labels[np.isin(self.labels, crowd)] = crowd[0]
                return


WRONG = [
    (BlocksOverlap, cp.Intervals()),
    (joining_twins(Hulls), cp.Rectangles()),
    (joining_twins(Hulls), cp.Conjunctions()),
    (joining_twins(Covers), cp.Disjunctions()),
    (joining_twins(Merges), HalfSpaces()),
    (OneShortOfACrowd, cp.Hyperplanes()),
    (TakesTheLastStraggler, cp.Rectangles()),
    (JoinsCrossingBoxes, cp.Conjunctions()),
    (IgnoresLastNegation, cp.Disjunctions()),
]


def time_to_refute(engine, candidate, rungs, seed):
    """The processor seconds until purity is refuted, or infinity past the allowance."""
    start, rng = time.process_time(), random.Random(seed)
    for batch in count():
        # Both engines meet the same sizes in the same order, so only the targets differ.
        tally = run_engine(candidate, engine, Task((seed, batch), 1, rungs=[rng.choice(rungs)]))
        if (spent := time.process_time() - start) > ALLOWANCE:
            return float("inf")
        if "pure" in tally.breaches:
            return spent


def told(times):
    found, median = sum(t <= ALLOWANCE for t in times), statistics.median(times)
    return f"{found} of {SEEDS} seeds" + (f", median {duration(median)}" * (median <= ALLOWANCE))


def figures():
    for learner, concepts in WRONG:
        (candidate,) = candidates(learner, cp.claims(concepts, cp.pure))
        sizes = (size for ladder in concepts.ladders() for size in ladder if size.m <= 65)
        rungs = [Rung(size) for size in sizes]
        run_engine(candidate, symbolic_games, Task("imports", 1, rungs=rungs))
        ours, theirs = (
            [time_to_refute(engine, candidate, rungs, seed) for seed in range(SEEDS)]
            for engine in (symbolic_games, random_games)
        )
        spent = [sum(min(t, ALLOWANCE) for t in times) for times in (ours, theirs)]
        yield Figure(
            f"symbolic teacher refutes `{learner.__name__}` on `{concepts!r}` in {ALLOWANCE} s",
            told(ours),
            f"sampled targets: {told(theirs)}",
            f"{spent[1] / spent[0]:.1f}× in total time",
        )

"""The hyperplane learners: queries and time."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import clusterproof as cp
from benchmarks.measure import Figure, duration, seconds, speed_up
from clusterproof.proofs.theorems.polynomial.code_checks import GENERAL_POSITION

LEARNERS = (cp.ClusterPolynomial, cp.ClusterHyperplanes)


def _case(k, d, m, seed=0):
    return cp.sample(cp.Hyperplanes(), m, d, k, seed=seed)


def _queries() -> Iterator[Figure]:
    for k, d, m in GENERAL_POSITION:
        cases = [_case(k, d, m, seed) for seed in range(5)]
        ours, theirs = (
            max(
                cp.play(learner, *case, teacher=teacher).queries
                for case in cases
                for teacher in ("first", "random", "stalling")
            )
            for learner in LEARNERS
        )
        yield Figure(
            f"`ClusterPolynomial`, most queries in 15 games at (k, d, m) = ({k}, {d}, {m})",
            str(ours),
            f"Algorithm 2, tuned: {theirs}",
            f"{ours / theirs:.2f} of it",
            "≤ 0.5",
            2 * ours <= theirs,
        )


def _against_print() -> Figure:
    problems = [_case(2, 3, 40, seed)[0] for seed in range(5)]
    ours, theirs = (
        sum(seconds(lambda p=p, new=learner: list(new(p).propose()), repeats=n) for p in problems)
        for learner, n in ((cp.ClusterHyperplanes, 100), (cp.Algorithm2, 2))
    )
    what = "`ClusterHyperplanes`, first proposal at (k, d, m) = (2, 3, 40), mean of 5 samples"
    return speed_up(what, ours / 5, "`Algorithm2`", theirs / 5, 1000)


def _awkward() -> Iterator[Figure]:
    cases = {
        f"(k, d, m) = ({k}, {d}, {m:,})": _case(k, d, m)
        for k, d, m in ((2, 10, 80), (20, 2, 20_000), (20, 3, 20_000))
    }
    problem, target = _case(3, 3, 1000)
    long = [[Fraction(x + 7**300, 11**300) for x in point] for point in problem.points]
    cases["three planes, 1,000 points of 300-digit fractions"] = (
        cp.Problem(long, cp.Hyperplanes(), 3),
        target,
    )
    cases["three planes, 1,000 points 100 times each"] = (
        cp.Problem(problem.points * 100, cp.Hyperplanes(), 3),
        cp.Partition.from_labels(target.labels * 100),
    )
    for name, case in cases.items():
        ours, theirs = (duration(seconds(partial(cp.play, each, *case))) for each in LEARNERS)
        yield Figure(
            f"`ClusterPolynomial`, a game: {name}", ours, f"`ClusterHyperplanes`: {theirs}"
        )


def figures() -> Iterator[Figure]:
    yield from _queries()
    large = _case(3, 3, 100_000)
    taken = seconds(partial(cp.play, cp.ClusterPolynomial, *large))
    what = "`ClusterPolynomial`, a game on 100,000 points on three planes in three dimensions"
    yield Figure(what, duration(taken), target="≤ 10 s", met=taken <= 10)
    yield _against_print()
    yield from _awkward()
    taken = seconds(lambda: cp.play(cp.ClusterHalfSpaces, *cp.sample(cp.HalfSpaces(), 342, 2)))
    yield Figure("`ClusterHalfSpaces`, a game at its limit in the plane, m = 342", duration(taken))

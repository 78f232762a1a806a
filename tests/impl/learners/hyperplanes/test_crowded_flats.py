"""The tuned pigeonhole step against its postcondition."""

from fractions import Fraction
from itertools import combinations, product

import pytest

import clusterproof as cp
from clusterproof.impl.learners.hyperplanes import crowded_flats
from clusterproof.impl.learners.hyperplanes.crowded_flats import collapse
from clusterproof.impl.learners.hyperplanes.mod_prime import PRIME
from clusterproof.spec.algebra.affine_flats import Flat, homogeneous

SIZES = [(14, 2, 3), (30, 2, 5), (16, 3, 2), (22, 3, 3), (13, 4, 2), (5, 3, 1), (6, 1, 3)]


def hard_case(seed, m, d, k):
    points, labels = cp.Hyperplanes().hard_case(cp.Dice(seed), m, d, k)
    return cp.Problem(points, cp.Hyperplanes(), k), cp.Partition.from_labels(labels)


def crowded(flats, k, d):
    """Whether some proper i-flat includes more than k^i of the flats, by trying every one."""
    for count in range(2, d + 1):
        for some in combinations(flats, count):
            hull = Flat.hull([v for flat in some for v in flat.basis], d)
            if hull.dim < d and sum(map(hull.includes, flats)) > k**hull.dim:
                return True
    return False


def grouped(elements):
    return cp.Partition(element.members for element in elements)


@pytest.mark.parametrize("m, d, k", SIZES)
def test_it_meets_the_printed_algorithms_postcondition(m, d, k):
    for seed in range(12):
        problem, target = hard_case(seed, m, d, k)
        elements = cp.ClusterHyperplanes(problem).elements
        assert grouped(elements).refines(target)
        assert not crowded([element.flat for element in elements], k, d)
        for element in elements:
            own = Flat.hull([homogeneous(problem.points[i]) for i in element.members], d)
            assert own.includes(element.flat) and element.flat.includes(own)


def test_the_printed_algorithm_meets_it_too_and_raw_points_do_not():
    problem, _ = cp.sample(cp.Hyperplanes(), 12, 3, 2)
    spanning = (sorted(flat.points) for flat in set(cp.Algorithm2(problem).flat))
    elements = [Flat.hull([homogeneous(problem.points[a]) for a in each], 3) for each in spanning]
    assert not crowded(elements, 2, 3)
    assert crowded([Flat.hull([homogeneous(p)], 3) for p in problem.points], 2, 3)


@pytest.mark.parametrize("m, d, k", [*SIZES, (60, 3, 4), (30, 4, 2), (26, 5, 2), (90, 2, 8)])
def test_sieving_changes_nothing_but_the_time(m, d, k, monkeypatch):
    for seed in range(12):
        problem, _ = hard_case(seed, m, d, k)
        results = []
        for few, long in ((1, 0), (10**9, 10**9)):
            monkeypatch.setattr(crowded_flats, "_SIEVE_FROM_ELEMENTS", few)
            monkeypatch.setattr(crowded_flats, "_SIEVE_ABOVE_BITS", long)
            results.append(grouped(collapse(problem.points, k)))
        assert results[0] == results[1]


def test_points_that_agree_modulo_the_prime_stay_apart():
    points = [(PRIME * t, PRIME * t * t) for t in range(16)]
    assert len(collapse(points, 8)) == 16


@pytest.mark.parametrize("m, d, k, queries", [(80, 10, 2, 79), (700, 2, 20, 1), (900, 3, 20, 881)])
def test_large_k_and_d(m, d, k, queries):
    assert cp.play(cp.ClusterHyperplanes, *cp.sample(cp.Hyperplanes(), m, d, k)).queries == queries


def test_long_rationals_and_repeats_cost_no_more_steps():
    problem, target = cp.sample(cp.Hyperplanes(), 60, 3, 3)
    moved = [[Fraction(x + 7**300, 11**300) for x in point] for point in problem.points] * 20
    assert grouped(collapse(moved, 3, 10**6)) == cp.Partition.from_labels(target.labels * 20)


def test_the_steps_do_not_grow_with_m():
    problem, target = cp.sample(cp.Hyperplanes(), 5000, 3, 3)
    assert grouped(collapse(problem.points, 3, 200_000)) == target


def test_a_hopeless_search_is_refused_with_the_way_out():
    problem, _ = cp.sample(cp.Hyperplanes(), 400, 10, 2)
    with pytest.raises(cp.TooLarge, match=r"50,000,000 steps.*ClusterPolynomial"):
        cp.ClusterHyperplanes(problem)
    with pytest.raises(cp.TooLarge):
        collapse(list(product((0, 1), repeat=7)), 2, 10**6)

"""`ClusterPolynomial` against the two learners that it must match, and at its limits."""

import math
from fractions import Fraction
from itertools import combinations_with_replacement, product

import flint
import networkx as nx
import pytest

import clusterproof as cp
from clusterproof.impl.learners.hyperplanes import tangent_flats
from clusterproof.impl.learners.hyperplanes.mod_prime import PRIME
from clusterproof.impl.learners.hyperplanes.polynomial_learner import ClusterPolynomial
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.learner_entries import fuzzed
from clusterproof.spec.algebra.affine_flats import homogeneous
from clusterproof.spec.errors import WrongClass
from clusterproof.spec.replies import named_points

SIZES = [
    (9, 2, 3),
    (14, 2, 4),
    (10, 3, 2),
    (18, 3, 3),
    (13, 4, 2),
    (18, 5, 2),
    (4, 3, 1),
    (5, 1, 3),
]


def hard_case(seed, m, d, k):
    points, labels = cp.Hyperplanes().hard_case(cp.Dice(seed), m, d, k)
    return cp.Problem(points, cp.Hyperplanes(), k), cp.Partition.from_labels(labels)


def by_gradients(problem, merges):
    """Join p and q if ∇f(p)·q = 0 for each form f that vanishes on the points and obeys merges."""
    vectors = list(map(homogeneous, problem.points))
    monomials = list(combinations_with_replacement(range(problem.dim + 1), problem.k))

    def slope(a, b):
        p, q = vectors[a], vectors[b]
        return [
            sum(q[j] * math.prod(p[i] for i in (*m[:at], *m[at + 1 :])) for at, j in enumerate(m))
            for m in monomials
        ]

    rows = [slope(a, b) for a, b in [*((a, a) for a in range(problem.m)), *merges]]
    pairs = list(product(range(problem.m), repeat=2))
    values = flint.fmpz_mat([slope(*pair) for pair in pairs]) * flint.fmpz_mat(rows).nullspace()[0]
    graph = nx.Graph(pair for pair, row in zip(pairs, values.tolist(), strict=True) if not any(row))
    return cp.Partition(nx.connected_components(graph))


def small(problem):
    return max(abs(x) for point in problem.points for x in homogeneous(point)) < 2**80


@pytest.mark.parametrize("thorough", [0, 100])
@pytest.mark.parametrize("m, d, k", SIZES)
def test_it_is_pure_and_joins_all_that_gradients_do(m, d, k, thorough, monkeypatch):
    monkeypatch.setattr(tangent_flats, "THOROUGH_MONOMIALS", thorough)
    cases = [case for seed in range(7) if small((case := hard_case(seed, m, d, k))[0])]
    for problem, target in [*cases, cp.sample(cp.Hyperplanes(), m - 2, d, k)]:
        game = cp.play(ClusterPolynomial, problem, target, teacher="random")
        assert game.queries < math.comb(k + d, d)
        merges = []
        for played in game.rounds[:3]:
            assert played.proposal.refines(target)
            assert by_gradients(problem, merges).refines(played.proposal)
            merges.append(named_points(played.reply))


@pytest.mark.parametrize("m, d, k", SIZES)
def test_it_joins_all_that_the_pigeonhole_step_does(m, d, k):
    for seed in range(25):
        problem, _ = hard_case(seed, m, d, k)
        assert (
            cp.ClusterHyperplanes(problem).propose().refines(ClusterPolynomial(problem).propose())
        )


def test_a_conic_takes_one_query_where_gradients_alone_take_two():
    problem = cp.Problem([(t, t * t, 0) for t in range(5)], cp.Hyperplanes(), 2)
    assert len(by_gradients(problem, [])) == 5
    assert cp.play(ClusterPolynomial, problem, [range(5)]).queries == 1


def test_many_points_on_a_conic_need_no_pairs_compared():
    points = [(t, t * t, 0) for t in range(20_000)] + [(0, 0, 1)]
    proposal = ClusterPolynomial(cp.Problem(points, cp.Hyperplanes(), 2)).propose()
    assert proposal == cp.Partition([range(20_000), [20_000]])


def test_a_game_on_points_that_agree_modulo_the_prime():
    problem, target = cp.sample(cp.Hyperplanes(), 8, 3, 2)
    scaled = cp.Problem([[PRIME * x for x in p] for p in problem.points], cp.Hyperplanes(), 2)
    assert cp.play(ClusterPolynomial, scaled, target).rounds == (
        cp.play(ClusterPolynomial, problem, target).rounds
    )


def test_a_long_origin_and_unit_change_nothing():
    problem, target = cp.sample(cp.Hyperplanes(), 24, 4, 3)
    moved = [[Fraction(x + 7**900, 11**900) for x in point] for point in problem.points]
    game = cp.play(ClusterPolynomial, cp.Problem(moved, cp.Hyperplanes(), 3), target)
    assert game.rounds == cp.play(ClusterPolynomial, problem, target).rounds


def test_few_points_in_many_dimensions():
    problem, target = cp.sample(cp.Hyperplanes(), 6, 60, 2)
    assert ClusterPolynomial(problem).dimension == math.comb(6, 2)
    assert cp.play(ClusterPolynomial, problem, target).queries == 5


def test_past_the_limit_on_monomials_the_pigeonhole_step_takes_over():
    problem, target = cp.sample(cp.Hyperplanes(), 3200, 2, 50)
    assert cp.play(ClusterPolynomial, problem, target).queries == 1
    problem, target = cp.sample(cp.Hyperplanes(), 60, 8, 8)
    assert ClusterPolynomial(problem).dimension is None
    assert cp.play(ClusterPolynomial, problem, target).accepted


def test_its_claims_hold_as_the_forms_become_affordable_or_it_refuses(monkeypatch):
    monkeypatch.setattr(tangent_flats, "MAX_MONOMIALS", 6)

    findings = fuzzed(*candidates(ClusterPolynomial), "", [(12, 2, 4), (12, 3, 2)], 150).decide()
    assert all(finding.verdict == "sampled" for finding in findings)
    grid = cp.Problem(list(product(range(3), repeat=3)), cp.Hyperplanes(), 3)
    with pytest.raises(cp.TooLarge, match=r"at most 6 monomials.*at most 19 points"):
        ClusterPolynomial(grid)


def test_it_works_harder_where_nothing_else_keeps_the_bounds(monkeypatch):
    monkeypatch.setattr(tangent_flats, "USUAL_WORK", 0)
    assert ClusterPolynomial(cp.sample(cp.Hyperplanes(), 15, 5, 2)[0]).dimension is None
    assert ClusterPolynomial(cp.sample(cp.Hyperplanes(), 25, 5, 2)[0]).dimension == 1


def test_points_on_no_k_hyperplanes_are_refused():
    with pytest.raises(WrongClass, match="no 2 hyperplanes fit"):
        ClusterPolynomial(cp.Problem([(t, t**3) for t in range(9)], cp.Hyperplanes(), 2))


def test_it_withstands_a_noisy_teacher():
    problem, target = cp.sample(cp.Hyperplanes(), 15, 5, 2, contract=cp.Noisy("1/10"))
    assert cp.play(ClusterPolynomial, problem, target, teacher="random").queries > 1

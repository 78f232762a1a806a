"""The distinguisher: its answers, its refusals and its interval."""

import hashlib
import hmac
import random
from itertools import product
from math import comb

import pytest

import clusterproof as cp
from clusterproof.impl.hardness.clopper_pearson import difference_interval
from clusterproof.impl.hardness.distinguisher import Ending, distinguish, ending, points_needed
from clusterproof.spec.hardness.keyed_families import Family, Hmac, Parities

CUBE = cp.Problem(list(product((0, 1), repeat=3)), cp.Parity())


def test_parities_are_told_from_random_functions_the_same_way_each_time():
    before = random.getstate()
    found = distinguish(cp.ClusterFunctional, Parities(10), trials=10)
    assert found and (found.keyed, found.random, found.queries) == (10, 0, 11)
    assert found == distinguish(cp.ClusterFunctional, Parities(10), trials=10)
    assert random.getstate() == before


def test_one_game_is_no_evidence():
    found = distinguish(cp.ClusterFunctional, Parities(10), trials=1)
    assert found.estimate == 1 and not found


def test_the_oracle_is_called_once_a_point_and_the_bound_counts_the_accepted_query():
    asked = []
    needed = cp.play(cp.ClusterFunctional, CUBE, [range(4), range(4, 8)]).queries
    oracle = lambda x: asked.append(x) or x[0]  # noqa: E731
    assert ending(cp.ClusterFunctional, CUBE, oracle, needed) is Ending.FINISHED
    assert asked == list(CUBE.points)
    assert ending(cp.ClusterFunctional, CUBE, oracle, needed - 1) is Ending.OVERRAN


def test_a_learner_gets_distinct_points_and_fresh_coins_and_its_failures_are_shown():
    seen = []
    found = distinguish(lambda problem: seen.append(problem) or 1 / 0, Hmac(7, 4), trials=5)
    assert (found.keyed, found.failed) == (0, 5) and "failed on 5 keyed" in repr(found)
    assert len(set(seen[0].points)) == found.m and len({each.seed for each in seen}) == 10


@pytest.mark.parametrize("queries", [1, 2, 3, 9, 40])
def test_the_least_sample_is_where_the_lemma_first_bites(queries):
    def bites(m):
        return sum(comb(m, 2) ** i for i in range(queries)) * 2**20 <= 2 ** (m - 1)

    least = points_needed(queries)
    assert [m for m in range(1, least + 9) if bites(m)] == list(range(least, least + 9))
    with pytest.raises(cp.InputError, match=f"use m ≥ {least}"):
        distinguish(cp.ClusterFunctional, Parities(16), queries=queries, m=least - 1)


class Wide(Family):
    n, keys = 12, 4

    def function(self, key):
        return sum


@pytest.mark.parametrize(
    ("learner", "family", "options", "error", "message"),
    [
        (cp.Halving, Hmac(16), {}, cp.TooLarge, "use a shorter key"),
        (cp.ClusterFunctional, Hmac(16, 8), {}, cp.InputError, "concepts="),
        (cp.ClusterFunctional, Parities(4), {}, cp.InputError, "raise n"),
        (cp.Halving, Wide(), {}, cp.InputError, "must give 0 or 1"),
        (cp.Halving, cp.Parity(), {}, cp.InputError, "expected a Family"),
        (cp.Halving, Parities(9), {"confidence": 95}, cp.InputError, "between 0 and 1"),
        (cp.Halving, Parities(9), {"trials": 0}, cp.InputError, "trials"),
        (cp.Halving, Parities(9), {"queries": 10**9}, cp.TooLarge, "at most"),
        (cp.Halving, Parities(64), {"m": 10**9}, cp.TooLarge, "at most"),
    ],
)
def test_refusals(learner, family, options, error, message):
    with pytest.raises(error, match=message):
        distinguish(learner, family, **options)


def test_hmac_is_the_standard_one_and_its_class_holds_its_samples():
    for x in CUBE.points:
        digest = hmac.new(b"\1\2", bytes(x), hashlib.sha256).digest()
        assert Hmac(3, 16).function(0x0102)(x) == digest[0] % 2
    problem, target = cp.sample(Hmac(8, 4).concepts, 30)
    assert len(problem.targets()) == 16 and cp.play(cp.Halving, problem, target).queries <= 5
    with pytest.raises(cp.InputError, match="not in the class"):
        problem.target([range(30)])


def test_the_interval_covers_the_truth_as_often_as_it_says():
    trials, hits = 12, range(13)
    intervals = {pair: difference_interval(*pair, trials, 0.9) for pair in product(hits, hits)}
    for p, q in product((0, 0.03, 0.3, 0.5, 0.9, 1), repeat=2):
        ours, theirs = (
            [comb(trials, i) * c**i * (1 - c) ** (trials - i) for i in hits] for c in (p, q)
        )
        covered = (ours[a] * theirs[b] for (a, b), (x, y) in intervals.items() if x <= p - q <= y)
        assert sum(covered) >= 0.9
    edge = 1 - 0.025 ** (1 / trials)
    assert intervals[0, 0] == pytest.approx((-edge, edge), abs=1e-4)
    assert intervals[12, 0] == pytest.approx((1 - 2 * edge, 1), abs=2e-4)

"""Green is earned: by enough games, large enough, in which the claim could have failed."""

import time
from types import SimpleNamespace

import pytest

import clusterproof as cp
from benchmarks.wrong_linear import BOUND, Words
from clusterproof.proofs.checking import campaign

SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


class Brief(cp.Parity):
    def tiny(self):
        yield from [([[0], [0], [1]], 2), (SQUARE, 2)]

    def ladders(self):
        yield [cp.Size(m, 1 + m // 2, 2) for m in (1, 2, 4, 8, 12)]


def check(learner, *invariants, concepts=None, **options):
    scope = {} if "budget" in options else {"games": 1}
    invariants = invariants or (cp.pure, BOUND)
    return cp.check(learner, concepts or Brief(), *invariants, jobs=1, **scope, **options)


def verdicts(report):
    return {result.verdict for result in report}


def lump(problem):
    return SimpleNamespace(propose=lambda: [range(problem.m)], observe=lambda reply: None)


def refusing_past(points):
    def learner(problem):
        if problem.m > points:
            raise cp.TooLarge("too many")
        return Words(problem)

    return learner


def test_a_small_scope_is_topped_up_to_the_floor():
    report = check(Words)
    floor = report["pure"].scope["floor"]
    assert report.ok and (floor["games_needed"], floor["large_m"]) == (30, 10)
    assert floor["games"] >= 30 and floor["large_games"] >= 5


@pytest.mark.parametrize(
    "assumption",
    [
        lambda problem, target: problem.m == 1,
        lambda problem, target: len(target) == 1,
        lambda problem, target: len(set(problem.points)) == 1,
    ],
)
def test_cases_in_which_there_is_nothing_to_find_are_vacuous(assumption):
    report = check(lump, cp.pure, cp.queries_at_most(lambda p: 1), assuming=assumption)
    assert verdicts(report) == {"vacuous"} and "loosen them" in report["pure"].detail


def test_a_sampler_that_draws_only_one_cluster_is_vacuous():
    class Lazy(cp.ConceptClass):
        dims = (1,)

        def contains(self, points, k, target):
            return len(target) == 1

        def sample(self, rng, m, dim, k):
            return [[i] for i in range(m)], [0] * m

        def ladders(self):
            yield [cp.Size(12, 1, 2)]

    report = check(lump, cp.pure, concepts=Lazy())
    assert verdicts(report) == {"vacuous"} and "sample()" in report["pure"].detail


def test_a_sampler_that_is_stuck_on_one_case_is_unknown():
    class Stuck(Brief):
        def sample(self, rng, m, dim, k):
            return super().sample(cp.Dice(0), 12, 5, k)

        hard_case = sample

    assert "on one case" in check(Words, concepts=Stuck())["pure"].detail


def test_replay_judges_a_worst_case_on_its_own_problem():
    other = cp.play(Words, *cp.sample(cp.Parity(), 3, 2))
    false = cp.worst_case(cp.Problem(SQUARE, cp.Parity()), at_most=1)
    assert cp.replay(other, Words, cp.Parity(), false).report["worst_case"].verdict == "refuted"


@pytest.mark.parametrize("points", [1, 5])
def test_refusing_all_but_the_smallest_problems_is_unknown(points):
    report = check(refusing_past(points))
    assert verdicts(report) == {"unknown"} and "some of 6 points" in report["pure"].detail


@pytest.mark.parametrize(
    ("learner", "options"),
    [(refusing_past(7), {}), (Words, {"assuming": lambda problem, target: problem.m <= 7})],
)
def test_a_learner_that_states_its_limit_passes_below_it(learner, options):
    report = check(learner, **options)
    scope = report["pure"].scope
    assert report.ok and scope["floor"]["large_m"] == 6 <= scope["max_m"] <= 7


def test_a_class_that_is_a_list_has_no_larger_size_to_reach():
    assert check(
        cp.Halving, cp.queries_at_most(lambda p: 2), concepts=cp.Explicit([[[0], [1]], [[0, 1]]])
    ).ok
    assert verdicts(check(lump, cp.pure, concepts=cp.Explicit([[[0]]]))) == {"vacuous"}


def test_each_claim_earns_its_own_pass():
    def knows(problem):
        return SimpleNamespace(propose=lambda: problem.targets()[0])

    class Halves(cp.ConceptClass):
        implied_k = 2

        def contains(self, points, k, target):
            return target == cp.Partition.from_labels(i % 2 for i in range(len(points)))

        def sample(self, rng, m, dim, k):
            return [[i] for i in range(m)], [i % 2 for i in range(m)]

        def ladders(self):
            yield [cp.Size(10, 1, 2)]

        def tiny(self):
            return ()

    claims = cp.pure, cp.potential(lambda learner: 7), cp.queries_at_most(lambda p: 10**9)
    pure, potential, bound, *_ = check(knows, *claims, concepts=Halves())
    assert (pure.verdict, potential.verdict, bound.verdict) == ("sampled", "vacuous", "vacuous")
    assert "never tested" in potential.detail and "claim a lower one" in bound.detail


class Slow(Words):
    def propose(self):
        time.sleep(0.01)
        return super().propose()


def test_a_slow_learner_still_meets_ten_points():
    class WrongFromTen(Slow):
        def labels(self):
            return [0] * len(self.words) if len(self.words) >= 10 else super().labels()

    assert check(WrongFromTen, budget=0.05)["pure"].verdict == "refuted"


def test_a_slow_learner_passes_in_overtime_and_is_unknown_without_it(monkeypatch):
    assert check(Slow, budget=0.05).ok
    monkeypatch.setattr(campaign, "LEAST_OVERTIME", 0)
    report = check(Slow, budget=0.05)
    assert verdicts(report) == {"unknown"} and "raise the budget" in report["pure"].detail


def test_scopes_say_which_problems_and_which_seed():
    problem = cp.Problem(SQUARE, cp.Parity(), seed=7)
    report = check(Words, cp.pure, cp.worst_case(problem, at_most=3))
    assert report["pure"].scope["exhausted"]["shapes"] == [
        {"m": 3, "dim": 1, "k": 2, "seed": 0, "problems": 1},
        {"m": 4, "dim": 2, "k": 2, "seed": 0, "problems": 1},
    ]
    assert "on 2 chosen problems (m 3–4, dim 1–2, k 2, seed 0)" in cp.describe(report)
    worst = report["worst_case"]
    assert worst.scope["seed"] == 7 and "seed 7" in worst.statement and "seed 7" in worst.summary

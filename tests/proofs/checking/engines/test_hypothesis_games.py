"""Hypothesis as an engine of `check`, with its own cases and with a user's."""

import pytest
from hypothesis import strategies as st

import clusterproof as cp
from benchmarks.wrong_linear import AssumesOrderedMerge, Words
from clusterproof.proofs.checking.engines.engine import Task, run_engine
from clusterproof.proofs.checking.engines.hypothesis_games import hypothesis_games
from clusterproof.proofs.checking.engines.own_cases import own_cases
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.tally import Rung

RUNGS = [Rung(cp.Size(8, 4, 2))]
SECRET = [int(bit) for bit in f"{0xC0FFEE:024b}"]


class Brief(cp.Parity):
    def tiny(self):
        yield [[0], [1]], 2

    def ladders(self):
        yield [cp.Size(m, m // 2, 2) for m in (4, 8, 12)]


@st.composite
def with_the_secret(draw):
    points = draw(st.lists(st.lists(st.integers(0, 1), min_size=24, max_size=24), max_size=3))
    problem = cp.Problem([*points, SECRET], Brief())
    return problem, cp.Partition.whole(problem.m)


def own_tally(strategy):
    (candidate,) = candidates(Words, cp.claims(Brief(), cp.pure, cases=strategy))
    return run_engine(candidate, own_cases, Task(0, 3, rungs=RUNGS))


def test_hypothesis_chooses_the_replies():
    tally = run_engine(
        candidates(AssumesOrderedMerge)[0], hypothesis_games, Task(0, 60, rungs=RUNGS)
    )
    assert tally.breaches["queries_at_most"].found_by == "hypothesis"


@pytest.mark.parametrize("scope", [{"games": 1}, {"games": 120}, {"budget": 0.05}])
def test_every_pass_has_been_through_hypothesis(scope):
    found = cp.check(Words, Brief(), cp.pure, jobs=1, **scope)["pure"].scope
    assert found["engines"]["hypothesis"] > 0
    counted = found["games"] + found["probes"] + found["exhausted"]["games"]
    others = sum(found["engines"].get(name, 0) for name in ("symbolic", "derived_key"))
    assert sum(found["engines"].values()) - others == counted
    assert found["games"] == scope.get("games", found["games"])


def test_a_users_strategy_is_played_and_its_counterexample_is_shrunk_and_credited():
    def trips(problem):
        assert tuple(SECRET) not in problem.points
        return Words(problem)

    assert cp.check(trips, Brief(), games=20, jobs=1).ok
    result = cp.check(trips, Brief(), cases=with_the_secret(), games=20, jobs=1)["finishes"]
    assert result.verdict == "refuted" and result.counterexample.problem.m == 1
    assert result.scope["found_by"] == "own_cases" and "found by: own_cases" in cp.describe(result)


def unit_case(dim):
    return cp.Problem([[0] * dim, [1] * dim], Brief()), [[0, 1]]


@pytest.mark.parametrize("task", [Task(0, 30), Task(0, seconds=0)])
def test_a_short_list_is_played_whole_even_with_no_time(task):
    listed = st.sampled_from([unit_case(dim) for dim in range(1, 21)])
    (candidate,) = candidates(Words, cp.claims(Brief(), cases=listed))
    assert len(run_engine(candidate, own_cases, task).own_cases) == 20


def test_a_later_turn_plays_other_cases_than_the_simplest():
    (candidate,) = candidates(Words, cp.claims(Brief(), cases=st.integers(1, 90).map(unit_case)))
    first = run_engine(candidate, own_cases, Task(0, 1)).own_cases
    second = run_engine(candidate, own_cases, Task(1, 1, own_cases=frozenset(first))).own_cases
    assert len(first | second) == 2


def test_a_long_game_on_a_users_case_is_played_to_its_end():
    points = [[int(i == j) for j in range(100)] for i in range(100)]
    tally = own_tally(st.just((cp.Problem(points, Brief()), [range(100)])))
    assert max(tally.longest.values()) == 100 and not tally.doubt


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (st.integers(), "not a pair of a Problem and its target"),
        (st.builds(lambda: 1 / 0), "ZeroDivisionError"),
        (cp.strategies.cases(cp.Intervals()), "a problem of Intervals()"),
        (st.just((cp.Problem([[0], [0]], Brief()), [[0], [1]])), "not in the class"),
    ],
)
def test_a_strategy_that_gives_a_bad_case_is_not_passed_over(strategy, cause):
    assert cause in own_tally(strategy).doubt.reason


@pytest.mark.parametrize(
    ("strategy", "scope"), [(st.nothing(), {"games": 4}), (with_the_secret(), {"budget": 0.1})]
)
def test_a_strategy_that_leads_to_no_game_is_not_passed_over(strategy, scope):
    options = {"assuming": lambda problem, _: problem.dim < 9, "jobs": 1, **scope}
    result = cp.check(Words, Brief(), cases=strategy, **options)["finishes"]
    assert result.verdict == "unknown" and "no game was played on the strategy" in result.detail


def test_cases_must_be_a_strategy():
    with pytest.raises(cp.InputError, match="Hypothesis strategy"):
        cp.check(Words, cases=[1, 2])

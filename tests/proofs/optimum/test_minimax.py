import random
from itertools import product

import pytest

import clusterproof as cp
from benchmarks.topics.optimum import on_a_line, plain_minimax
from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.optimum import minimax
from clusterproof.proofs.optimum.proposal_search import Proposals
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.support.step_budget import StepBudget


def random_class(seed):
    rng = random.Random(seed)
    m = rng.randint(2, 6)
    pool = list(partitions(m, rng.randint(2, m)))
    listed = rng.sample(pool, rng.randint(1, min(len(pool), 11)))
    if seed % 3 == 0:  # symmetric under reversal
        listed = listed[:6] + [each.restrict(range(m)[::-1]) for each in listed[:6]]
    if seed % 3 == 1 and m < 6:  # with points that are always together
        order = [*range(m), *rng.choices(range(m), k=6 - m)]
        listed = [each.restrict(order) for each in listed]
    return on_a_line(cp.Explicit(listed), listed[0].m, m)


@pytest.mark.parametrize("delay", [0, minimax.WORK_BEFORE_SYMMETRIES], ids=["symmetry", "plain"])
def test_agrees_with_minimax_and_both_certificates_hold(delay, monkeypatch):
    monkeypatch.setattr(minimax, "WORK_BEFORE_SYMMETRIES", delay)
    for problem in map(random_class, range(30)):
        best = cp.optimal(problem)
        assert best.queries == plain_minimax(problem)
        assert cp.explore(best.learner, problem).worst_queries == best.queries
        assert best.teacher.fewest_queries() == best.queries


@pytest.mark.parametrize("work", [0, 1000, 4000])
def test_out_of_budget_it_gives_a_certified_interval(work):
    problem = on_a_line(cp.AllPartitions(), 5, 2)
    best = cp.optimal(problem, work=work)
    assert best.lower <= 5 <= best.upper and best.work <= work
    assert best.teacher.fewest_queries() >= best.lower
    assert cp.explore(best.learner, problem).worst_queries <= best.upper


def test_an_interval_is_never_passed_off_as_the_optimum():
    with pytest.raises(cp.Undecided, match="between 3 and 6"):
        assert cp.optimal(on_a_line(cp.AllPartitions(), 6, 2), work=0).queries


def test_the_teacher_plays_true_games_against_real_learners():
    problem = cp.Problem(list(product((0, 1), repeat=4)), cp.Parity())
    for teacher in (cp.optimal(problem).teacher, cp.Adversary(problem)):
        game = teacher.against(cp.ClusterFunctional)
        assert game.queries == 5 and game.target in problem.targets()
        assert all(cp.Truthful().allows(r.reply, r.proposal, game.target) for r in game.rounds)


def test_what_it_cannot_solve_is_refused():
    with pytest.raises(cp.InputError, match="truthful"):
        cp.optimal(on_a_line(cp.Intervals(), 4, 2).under(cp.Noisy(0.5)))
    with pytest.raises(cp.TooLarge, match="128 points"):
        cp.optimal(on_a_line(cp.Intervals(), 200, 2))


def test_the_proposal_search_finds_one_exactly_when_some_partition_will_do():
    rng, outcomes = random.Random(1), set()
    for seed in range(600):
        targets = random_class(seed).targets()
        if targets[0].m < 6:
            continue
        space, count = VersionSpace(targets), len(targets)
        alive = rng.getrandbits(count) | rng.getrandbits(count) | 1
        unsafe = [rng.getrandbits(count) | 1 << rng.randrange(count) for _ in range(6)]

        def safe(left, unsafe=unsafe):
            return all(bad & ~left for bad in unsafe)

        def works(proposal, space=space, alive=alive, safe=safe):
            return all(safe(left) for _, left in space.rejections(proposal, alive))

        together = [[space.pure(frozenset((a, b))) for b in range(6)] for a in range(6)]
        search = Proposals(together, alive, safe, StepBudget())
        found, quick = search.any(), search.greedy()
        assert works(found) if found else not any(map(works, partitions(6, 6)))
        assert quick is None or works(quick)
        outcomes.add((found is None, quick is None))
    assert outcomes == {(False, False), (False, True), (True, True)}

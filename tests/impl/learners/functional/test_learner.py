import copy

import pytest

import clusterproof as cp
from clusterproof.impl.teachers.strategies import following


def distinct_case(concepts, seed, m, dim):
    rows, labels = concepts.hard_case(cp.Dice(seed), m, dim, concepts.q)
    labelled = dict(zip(map(tuple, rows.tolist()), labels, strict=True))
    return cp.Problem(list(labelled), concepts, seed=seed), cp.Partition.from_labels(
        labelled.values()
    )


@pytest.mark.parametrize(
    ("q", "dim"), [(2, 5), (2, 70), (3, 4), (4, 3), (9, 3), (251, 3), (2**61 - 1, 3)]
)
def test_on_distinct_points_it_proposes_what_algorithm_1_does(q, dim):
    for seed in range(12):
        problem, target = distinct_case(cp.Linear(q), seed, 12, dim)
        tuned = cp.play(cp.ClusterFunctional, problem, target, teacher="random")
        teacher = following(tuned.rounds)
        assert cp.play(cp.Algorithm1, problem, target, teacher=teacher).rounds == tuned.rounds


@pytest.mark.parametrize(("q", "dim"), [(2, 12), (2, 130), (5, 6)])
def test_large_games_are_pure_and_within_the_bound(q, dim):
    problem, target = cp.sample(cp.Linear(q), 3000, dim)
    game = cp.play(cp.ClusterFunctional, problem, target, teacher="stalling")
    assert game.queries == dim
    assert all(each.proposal.refines(target) for each in game.rounds)


@pytest.mark.parametrize("q", [2, 3])
def test_state_keys_are_equal_exactly_when_the_spans_are(q):
    problem = cp.Problem([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]], cp.Linear(q))

    def key(*pairs):
        learner = cp.ClusterFunctional(problem)
        for a, b in pairs:
            learner.observe(cp.Merge(frozenset({a}), frozenset({b})))
        return learner.state_key()

    assert key((0, 1), (0, 2)) == key((3, 0), (2, 1 if q == 3 else 0)) != key((0, 1), (0, 4))
    assert key((0, 1)) == key((3, 2)) == key((0, 1), (2, 3)) != key()


@pytest.mark.parametrize("dim", [1, 3])
def test_many_points_in_a_field_too_large_for_machine_words(dim):
    q = 2**89 - 1
    rows = [[q - 1 - i % 100] * dim for i in range(200)]
    learner = cp.ClusterFunctional(cp.Problem(rows, cp.Linear(q)))
    assert learner.propose() == cp.Partition.from_labels(i % 100 for i in range(200))


def test_a_copy_of_the_functional_learner_plays_on_by_itself():
    learner = cp.ClusterFunctional(cp.Problem([[0, 0], [0, 1], [1, 0], [1, 1]], cp.Parity()))
    twin = copy.deepcopy(learner)
    twin.observe(cp.Merge(frozenset({0}), frozenset({1})))
    assert twin.propose() == cp.Partition([[0, 1], [2, 3]])
    assert learner.propose() == cp.Partition.singletons(4)


def test_a_copy_of_a_subclass_shares_none_of_its_lists():
    class Remembering(cp.ClusterFunctional):
        pass

    learner = Remembering(cp.Problem([[0], [1]], cp.Parity()))
    learner.heard = []
    copy.deepcopy(learner).heard.append("a reply")
    assert learner.heard == []

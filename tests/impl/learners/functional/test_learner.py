import numpy as np
import pytest

import clusterproof as cp
from clusterproof.impl.learners.functional import duplicate_rows as module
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


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("collide", [False, True])
def test_equal_rows_are_found_even_if_fingerprints_collide(width, collide, monkeypatch):
    if collide:
        monkeypatch.setattr(module, "_fingerprints", lambda rows: rows[:, 0] << np.uint64(63))
    rows = np.random.default_rng(0).integers(0, 9, (2000, width)).astype(np.uint64)
    first = cp.Partition.from_labels(map(tuple, rows.tolist())).leaders.tolist()
    expected = {row: head for row, head in enumerate(first) if head != row}
    assert dict(zip(*module.repeats(rows), strict=True)) == expected

from itertools import combinations, product

import pytest

import clusterproof as cp
from benchmarks.topics.optimum import on_a_line
from clusterproof.proofs.optimum.symmetry import symmetries
from clusterproof.spec.support.step_budget import StepBudget


@pytest.mark.parametrize(
    ("problem", "order"),
    [
        (on_a_line(cp.AllPartitions(), 5, 2), 120),
        (cp.Problem(list(product((0, 1), repeat=3)), cp.Parity()), 168),
    ],
)
def test_symmetries_form_the_whole_group(problem, order):
    group = symmetries(problem.targets(), StepBudget())
    rows = {tuple(row) for row in group}
    assert len(rows) == order
    assert all(tuple(a[b]) in rows for a, b in combinations(group, 2))

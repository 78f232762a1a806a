from itertools import combinations

import flint
import numpy as np
import pytest

from clusterproof.impl.learners.hyperplanes import modular_sieve
from clusterproof.impl.learners.hyperplanes.mod_prime import PRIME, residues
from clusterproof.impl.learners.hyperplanes.modular_sieve import candidate_sets
from clusterproof.spec.support.step_budget import StepBudget


@pytest.mark.parametrize("chunk", [7, 2**16])
@pytest.mark.parametrize("dim, wanted", [(1, 2), (2, 3), (2, 5), (3, 5), (3, 7), (4, 9)])
def test_the_sieve_misses_no_subspace(dim, wanted, chunk, monkeypatch):
    monkeypatch.setattr(modular_sieve, "_CHUNK", chunk)
    rng, needed = np.random.default_rng(dim), 0
    for _ in range(10):
        planted = rng.integers(-2, 3, (wanted, dim)) @ rng.integers(-2, 3, (dim, 5))
        vectors = rng.permutation(np.vstack([planted, rng.integers(-1, 2, (12 - wanted, 5))]))
        found = [set(rows) for rows in candidate_sets(residues(vectors), dim, wanted, StepBudget())]
        for rows in combinations(range(12), wanted):
            if flint.fmpz_mat(vectors[list(rows)].tolist()).rank() <= dim:
                needed += 1
                assert any(each.issuperset(rows) for each in found)
    assert needed >= 10


def test_the_sieve_clears_points_in_general_position():
    vectors = np.random.default_rng(0).integers(0, PRIME, (60, 6))
    assert candidate_sets(vectors, 4, 9, StepBudget()) == []


def test_vertical_and_zero_vectors_have_no_slope_to_divide_by():
    x, y = np.array([[0, 0, 1, 2, 0], [1, 5, 3, 1, 0]])
    flags = modular_sieve._maybe_parallel(np.zeros(5, dtype=np.intp), x, y)
    assert flags.tolist() == [True, True, False, False, True]

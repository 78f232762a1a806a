import flint
import numpy as np

from clusterproof.impl.learners.hyperplanes.mod_prime import PRIME, inverses, ranks, times


def test_arithmetic_on_residues():
    rng = np.random.default_rng(0)
    values = rng.integers(1, PRIME, 1001)
    assert (values * inverses(values) % PRIME == 1).all()
    assert times(np.full((1, 20_000), PRIME - 1), np.full((20_000, 1), PRIME - 1)) == 20_000
    stack = rng.integers(0, 2, (200, 4, 3))
    assert ranks(stack).tolist() == [flint.fmpz_mat(each.tolist()).rank() for each in stack]

import math
from fractions import Fraction

import pytest

from clusterproof.impl.learners.boxes.noisy_intervals import most_merges
from clusterproof.spec.contract import Noisy


@pytest.mark.parametrize("eta", ["1/1000", "1/3", "1/2", "99/100", "1"])
def test_lambda_counts_the_steps_and_is_logarithmic(eta):
    for m in (1, 2, 3, 10, 1000, 100_000):
        x, steps = m, 0
        while x:
            x, steps = math.floor((1 - Fraction(eta)) * x), steps + 1
        assert most_merges(Noisy(eta), m) == steps <= 1 + math.log(m) / Fraction(eta)

"""The shipped learners, gated as a user would gate their own."""

from pathlib import Path

import clusterproof as cp

CORPUS = Path(__file__).parent / "corpus"


def gate(learner):
    return cp.gate(learner, games=40, corpus=CORPUS, jobs=1)


test_functional = gate(cp.ClusterFunctional)
test_hyperplanes = gate(cp.ClusterHyperplanes)
test_polynomial = gate(cp.ClusterPolynomial)
test_halving = gate(cp.Halving)
test_intervals = gate(cp.ClusterIntervals)
test_noisy_intervals = gate(cp.ClusterNoisyIntervals)
test_rectangles = gate(cp.ClusterRectangles)
test_disjunctions = gate(cp.ClusterDisjunctions)
test_conjunctions = gate(cp.ClusterConjunctions)
test_half_spaces = gate(cp.ClusterHalfSpaces)

"""Shipped learners, gated as a user would gate their own. `verify` fuzzes all of them."""

from pathlib import Path

import pytest

import clusterproof as cp

CORPUS = Path(__file__).parent / "corpus"

test_hyperplanes = cp.gate(cp.ClusterHyperplanes, games=40, corpus=CORPUS, jobs=1)
test_intervals = cp.gate(cp.ClusterIntervals, games=40, corpus=CORPUS, jobs=1)


@pytest.mark.parametrize(
    ("game", "learner"),
    [
        ("algorithm1.repeated_points", cp.ClusterFunctional),
        ("algorithm1.repeated_points", cp.Halving),
        ("algorithm2.repeated_points", cp.ClusterPolynomial),
        ("algorithm2.threshold", cp.ClusterPolynomial),
    ],
)
def test_the_games_that_break_the_printed_algorithms_break_no_other(game, learner):
    assert cp.replay(CORPUS / f"{game}.json", learner).status == "fixed"

"""Purity and the query bounds of Algorithms 1 and 2, printed and tuned, as running code."""

from __future__ import annotations

from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.entry import DERIVED, PAPER, Topic
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed, generated
from clusterproof.spec.published.algorithm1 import Algorithm1
from clusterproof.spec.published.algorithm2 import Algorithm2

ENTRIES = Topic(40)

_ONE = f"{PAPER}, Algorithm 1"
_TWO = f"{PAPER}, Algorithm 2; this form of the bound is {DERIVED}"

ENTRIES += [generated(each, _ONE, (20, 6, 0), 60) for each in candidates(Algorithm1)]
ENTRIES += [generated(each, _TWO, (16, 3, 3), 100) for each in candidates(Algorithm2)]
for _each in candidates(ClusterFunctional):
    ENTRIES += [
        generated(_each, _ONE, (24, 10, 0), 60),
        explored(_each, _ONE, seconds=1, deep=_each.claims.slug != "parity"),
        fuzzed(_each, _ONE, [(12, 5, q := _each.claims.concepts.k_values[0]), (130, 70, q)], 40),
    ]
for _each in candidates(ClusterHyperplanes):
    ENTRIES += [
        generated(_each, _TWO, (24, 4, 3), 100),
        explored(_each, _TWO, seconds=1),
        fuzzed(_each, _TWO, [(14, 2, 3), (300, 2, 4), (40, 3, 3), (24, 4, 2), (24, 5, 2)], 100),
    ]

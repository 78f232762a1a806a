"""Every shipped learner, under all the engines of `check`, and with every branch reached."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from clusterproof.impl.learners.registry import LEARNERS, learner_named
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.ledger.branch_entries import Case, branch_entries
from clusterproof.proofs.ledger.learner_entries import checked
from clusterproof.proofs.theorems.shipped.declaration import declarations

QUICK, DEEP = Effort(games=60), Effort(games=1000, seed=1)
#: Larger games take much of the time, and the directed cases have some for each learner.
QUICK_CELLS = 500
_SOURCE = "declared on the learner"


def _cases_of(name: str) -> Iterator[Case]:
    """A learner with no cases reaches none of its branches, and its result says so."""
    return (case for each in declarations(name) for case in each.cases())


ENTRIES = branch_entries({learner_named(name): partial(_cases_of, name) for name in LEARNERS})
for _learner in map(learner_named, LEARNERS):
    ENTRIES += checked(_learner, _SOURCE, QUICK, QUICK_CELLS)
    ENTRIES += checked(_learner, _SOURCE, DEEP, deep=True)

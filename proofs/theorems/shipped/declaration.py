"""What the ledger needs to be told of each learner that comes with the package."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import count

from clusterproof.impl.learners.registry import LEARNERS, learner_named
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.ledger.branch_entries import Cases
from clusterproof.proofs.ledger.catalogue import declared
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.problem import Problem


@dataclass(frozen=True)
class Shipped:
    """Declare one for each learner, in its own file under `proofs/theorems`."""

    learner: Factory
    _: KW_ONLY
    #: Lists cases that reach each branch of its code, above all those that `check` seldom does:
    #: refusals, large sizes, and classes and contracts on which it declares no claims.
    cases: Cases
    #: A second reading of each bound that it claims, by the bound's words. It is tried on zero and
    #: unit vectors, whose rank is min(m − 1, dim).
    bounds: Mapping[str, Callable[[Problem], int]]
    #: A small problem of each class and kind of contract for which it is the default learner.
    default_on: Sequence[Problem] = ()


def declarations(name: str) -> list[Shipped]:
    """What is declared of the learner with this name. `ledger.complete` requires just one."""
    return [each for each in declared(Shipped) if name_of(each.learner) == name]


def shipped_candidates() -> list[Candidate]:
    """Each shipped learner, under each of its sets of claims."""
    return [each for name in LEARNERS for each in candidates(learner_named(name))]


def ceil_log(x: int) -> int:
    """⌈log₂ x⌉, by counting, for second readings."""
    return next(power for power in count() if 2**power >= x)


def floor_log(x: int) -> int:
    """⌊log₂ x⌋, by counting, for second readings."""
    return next(power for power in count() if 2 ** (power + 1) > x)

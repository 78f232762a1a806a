"""A clustering problem: all that the learner is told."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from clusterproof.spec.concepts.concept_class import MAX_TARGETS, ConceptClass, Size, as_concepts
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import TRUTHFUL, Contract
from clusterproof.spec.errors import InputError, TooLarge, Unlistable, whole
from clusterproof.spec.legal_replies import as_contract
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.points import Points, as_points
from clusterproof.spec.support.user_code import outdated

MAX_TARGET_CELLS = 20_000_000
MAX_SAMPLE_CELLS = 500_000_000


@dataclass(frozen=True, init=False, repr=False)
class Problem:
    """Points, the class that the target belongs to, and the most clusters `k` that it may have.

    `seed` is for randomised learners, and `contract` is the rule that the teacher follows.
    """

    points: Points
    concepts: ConceptClass
    k: int
    seed: int
    contract: Contract

    def __init__(
        self,
        points: Any,
        concepts: ConceptClass,
        k: int | None = None,
        *,
        seed: int = 0,
        contract: Contract = TRUTHFUL,
    ) -> None:
        vars(self).update(
            points=(points := as_points(points)),
            concepts=as_concepts(concepts),
            k=_resolve_k(concepts, k),
            seed=whole("seed", seed, 0),
            contract=as_contract(contract, len(points)),
        )
        concepts.validate(self.points, self.k)

    @property
    def m(self) -> int:
        """The number of points."""
        return len(self.points)

    @property
    def dim(self) -> int:
        """The number of coordinates of each point."""
        return len(self.points[0])

    def targets(self) -> Sequence[Partition]:
        """The class's distinct partitions of these points. Raises `TooLarge` past the limit."""
        try:
            return self._targets
        except TooLarge as refusal:
            raise Unlistable(str(refusal)) from None

    @cached_property
    def _targets(self) -> tuple[Partition, ...]:
        limit = min(MAX_TARGETS, MAX_TARGET_CELLS // self.m)
        distinct: dict[Partition, None] = {}
        for target in self._listed(limit):
            distinct[target] = None
            if len(distinct) > limit:
                raise self.concepts.too_many(limit)
        return tuple(distinct)

    def _listed(self, limit: int) -> Iterable[Partition]:
        concepts = self.concepts
        if not concepts.built_in and outdated(concepts, "targets", "contains"):
            # The inherited list is of another class's targets, so try every partition.
            return ConceptClass.targets(concepts, self.points, self.k, limit)
        return concepts.targets(self.points, self.k, limit)

    def target(self, clusters: Proposal) -> Partition:
        """Read `clusters` as a target, refusing one that is outside the class."""
        try:
            target = Partition.of(clusters, self.m)
        except InputError as error:
            raise InputError(f"the target is not a partition of the points: {error}") from None
        if len(target) > self.k:
            raise InputError(
                f"the target is not in the class: it has {len(target)} clusters and k is {self.k}"
            )
        if not self.concepts.contains(self.points, self.k, target):
            raise InputError(
                f"the target is not in the class {self.concepts!r}, where {self.concepts.meaning}; "
                "problem.targets() lists the targets that are"
            )
        return target

    def under(self, contract: Contract | None) -> Problem:
        """The same problem under another contract, if one is given."""
        if contract is None:
            return self
        return self.among(self.concepts, as_contract(contract, self.m))

    def among(self, concepts: ConceptClass, contract: Contract | None = None) -> Problem:
        """The same problem, with other objects standing for its class and its contract.

        Unlike `dataclasses.replace`, this does not check the points again.
        """
        twin = copy.copy(self)  # a copy starts without the list of targets
        rule = self.contract if contract is None else contract
        vars(twin).update(concepts=concepts, contract=rule)
        return twin

    def field_values(self) -> dict[str, Any]:
        """The arguments that would make this problem again."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __getstate__(self) -> dict[str, Any]:
        return self.field_values()

    def __repr__(self) -> str:
        points = list(self.points) if self.m * self.dim <= 200 else f"<{self.m} × {self.dim}>"
        seed = f", seed={self.seed}" if self.seed else ""
        contract = "" if self.contract == TRUTHFUL else f", contract={self.contract!r}"
        return f"Problem({points}, {self.concepts!r}, k={self.k}{seed}{contract})"


def as_problem(problem: object) -> Problem:
    """Return the argument, refusing anything but a problem."""
    if not isinstance(problem, Problem):
        raise InputError(f"expected a Problem(points, concepts, k); got a {type(problem).__name__}")
    return problem


def _resolve_k(concepts: ConceptClass, k: int | None) -> int:
    implied = concepts.implied_k
    if k is None:
        if implied is None:
            raise InputError(f"{concepts!r} needs k, the most clusters that a target may have")
        return implied
    if implied is not None and k != implied:
        raise InputError(f"{concepts!r} implies k = {implied}, not {k!r}; leave k out")
    return whole("k", k)


def sample(
    concepts: ConceptClass,
    m: int,
    dim: int | None = None,
    k: int | None = None,
    *,
    seed: int = 0,
    contract: Contract = TRUTHFUL,
) -> tuple[Problem, Partition]:
    """A random problem of m points and a target for it, the same for the same seed."""
    dims = as_concepts(concepts).dims
    if dim is None and len(dims) > 1:
        raise InputError(f"{concepts!r} needs dim, the number of coordinates of each point")
    m, dim = whole("m", m), dims[0] if dim is None else whole("dim", dim)
    size = Size(m, dim, _resolve_k(concepts, k))
    if size.m * size.dim > MAX_SAMPLE_CELLS:
        raise TooLarge(f"m × dim may be at most {MAX_SAMPLE_CELLS:,}; got {size.m} × {size.dim}")
    points, labels = concepts.sample(Dice(whole("seed", seed, 0)), *size)
    problem = Problem(points, concepts, size.k, seed=seed, contract=contract)
    if (problem.m, problem.dim) != size[:2]:
        raise InputError(
            f"{concepts!r} gives {problem.m} points of dimension {problem.dim}, "
            f"not {size.m} of dimension {size.dim}; ask for those"
        )
    return problem, Partition.from_labels(labels)

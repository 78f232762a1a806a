"""What every concept class provides."""

from __future__ import annotations

import dataclasses
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, ClassVar, NamedTuple

from clusterproof.spec.algebra.closures import Closure
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError, TooLarge
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.points import Points, as_points
from clusterproof.spec.support.user_code import is_ours

MAX_TARGETS = 100_000
#: On more points than this, listing the targets would keep a person waiting.
MAX_QUICK_POINTS = 500
# Trying a partition with `contains` takes about this many times as long as listing a target.
_MEMBERSHIP_COST = 20
#: Sizes that grow by small factors, and land just past the usual limits of machines and people.
RUNGS = (*range(1, 11), 12, 14, 17, 20, 24, 28, 33, 40, 47, 54, 65, 80, 101, 129, 180, 257, 360,
         513, 720, 1025, 1500, 2049, 3000, 4097, 6500, 10_001, 16_385, 32_769, 65_537)  # fmt: skip

# Rows of coordinates and one label for each row. Lists and NumPy arrays both do.
Labelled = tuple[Any, Any]
#: Given points known to be together and clusters known to be impure, a lower bound on k.
ClusterCount = Callable[[Partition, Iterable[Cluster]], int]


class Size(NamedTuple):
    """How large a problem is."""

    m: int
    dim: int
    k: int


class ConceptClass(ABC):
    """The partitions that a target may be. A subclass needs only `contains` and `sample`.

    It may also define `symbolic_targets`, for the symbolic teacher.
    """

    #: Completes the sentence "the target is not in the class, where ...".
    meaning: ClassVar[str] = "its contains() decides membership"
    #: The dimensions, and the values of k, at which problems are generated, ascending.
    dims: ClassVar[Sequence[int]] = (1, 2, 3)
    ks: ClassVar[Sequence[int]] = (1, 2, 3, 4, 5, 6, 8, 12, 20)
    #: Whether points are shown as strings of digits, because no picture of space would help.
    points_are_words: ClassVar[bool] = False
    #: Whether a built-in class can be made again from the name and `parameters` in a saved game.
    remade_from_parameters: ClassVar[bool] = True

    @abstractmethod
    def contains(self, points: Points, k: int, target: Partition) -> bool:
        """Whether `target`, a partition of `points` into at most k clusters, is in the class."""

    @abstractmethod
    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        """m random points and their labels under a random target."""

    @property
    def name(self) -> str:
        """The class's name in saved games."""
        return snake_case(type(self).__name__)

    @property
    def parameters(self) -> Mapping[str, Any]:
        """What a saved game records beside the name, as JSON values."""
        return {}

    @property
    def slug(self) -> str:
        """The class's name in claim ids."""
        return self.name

    @property
    def built_in(self) -> bool:
        """Whether the class comes with this package, so that none of a user's code is in it."""
        return is_ours(type(self))

    @property
    def implied_k(self) -> int | None:
        """k, where the class fixes it."""
        return None

    @property
    def coordinates_below(self) -> int | None:
        """q, where coordinates are whole numbers below q. `run` then reads strings of digits."""
        return None

    def validate(self, points: Points, k: int) -> None:  # noqa: B027
        """Raise `InputError` if the class is not defined on these points."""

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        """The class's partitions of `points`, in a fixed order; repeats do no harm.

        The caller stops past `limit` distinct ones. Where it can be told beforehand that there
        are more, or that finding them is slow, raise `self.too_many(limit)` at once.
        """
        most = limit // _MEMBERSHIP_COST
        if count_partitions(len(points), k, most) > most:
            raise TooLarge(
                f"{self!r} lists its targets by trying every partition, and these points have "
                f"more than {most:,}; use fewer points"
            )
        return (each for each in partitions(len(points), k) if self.contains(points, k, each))

    def too_many(self, limit: int) -> TooLarge:
        """The refusal to list more than `limit` targets."""
        return TooLarge(
            f"{self!r} may have more than {limit:,} targets on these points, the limit for "
            "listing them; use fewer points or a smaller k"
        )

    def quick_to_list(self, size: Size) -> bool:
        """Whether a person can wait for `targets`, or for its refusal."""
        return size.m <= MAX_QUICK_POINTS

    def forced_merges(self, points: Points) -> Closure:
        """What the class adds to a person's merges, to catch false replies. By default nothing."""
        return lambda together: together

    def fewest_clusters(self, points: Points) -> ClusterCount:
        """A further test of a person's replies, after `forced_merges`. By default none."""
        return lambda together, impure: 1

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        """Like `sample`, but looking for trouble: repeats, awkward orders, degenerate figures."""
        rows, labels = self.sample(rng, m, dim, k)
        points = as_points(rows)
        target = Partition.from_labels(labels)
        if target.m == len(points):
            moved, relabelled = rng.rearranged(points, target.labels)
            if self.contains(moved, k, Partition.from_labels(relabelled)):
                return moved, relabelled
        return points, target.labels

    def tiny(self) -> Iterator[tuple[Points, int]]:
        """The points and k of the problems that are explored in full, smallest first."""
        for m, dim, k, seed in product(range(1, 6), self.dims[:2], self.k_values[:3], range(2)):
            yield as_points(self.sample(Dice(seed), m, dim, k)[0]), k

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Sequences of slowly growing sizes. The fuzzer climbs each until games get slow."""
        dims = [dim for dim in self.dims if dim in RUNGS] or self.dims
        ks = self.k_values
        low_dim, low_k = dims[:2][-1], ks[:3][-1]  # the smallest that are not trivial, if any
        yield [Size(m, low_dim, low_k) for m in RUNGS]
        if len(dims) > 2:
            yield [Size(4 + 2 * dim, dim, low_k) for dim in dims]
        if len(ks) > 3:
            yield [Size(2 + 4 * k, low_dim, k) for k in ks]
            yield [Size(5 + k, low_dim, k) for k in ks]  # for a learner that takes few points

    @property
    def k_values(self) -> Sequence[int]:
        """The values of k at which problems are generated."""
        return self.ks if self.implied_k is None else (self.implied_k,)

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        """Names for what is awkward about this case, beyond what is counted for every class."""
        return ()

    def __repr__(self) -> str:
        fields: Sequence[Any] = dataclasses.fields(self) if dataclasses.is_dataclass(self) else ()
        return f"{type(self).__name__}({', '.join(repr(getattr(self, f.name)) for f in fields)})"


def snake_case(name: str) -> str:
    """HalfSpaces as half_spaces."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def as_concepts(concepts: object) -> ConceptClass:
    """Return the argument, refusing anything but a concept class."""
    if isinstance(concepts, ConceptClass):
        return concepts
    if isinstance(concepts, type) and issubclass(concepts, ConceptClass):
        raise InputError(f"call the concept class: write {concepts.__name__}(), with parentheses")
    raise InputError(
        f"expected a concept class, such as Parity() or Hyperplanes(); got {concepts!r}"
    )


def partitions(m: int, k: int) -> Iterator[Partition]:
    """Every partition of m points into at most k clusters."""
    labellings: list[tuple[int, ...]] = [(0,) * m] if k == 1 else [(0,)]
    for _ in range(m - len(labellings[0])):
        labellings = [(*old, new) for old in labellings for new in range(min(max(old) + 2, k))]
    return map(Partition.from_labels, labellings)


def count_partitions(m: int, k: int, cap: int) -> int:
    """How many `partitions(m, k)` there are, or some number above `cap` if there are more."""
    stirling = [1]
    for _ in range(m if k > 1 else 1):
        rows = zip([0, *stirling], [*stirling, 0], strict=True)
        stirling = [fewer + j * same for j, (fewer, same) in enumerate(rows)][: k + 1]
        if sum(stirling) > cap:
            break
    return sum(stirling)

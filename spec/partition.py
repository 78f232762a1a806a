"""Partitions of the point indices 0 … m − 1."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.errors import InputError

Cluster = frozenset[int]
Proposal = Iterable[Iterable[int]]
Indices = NDArray[np.intp]

#: Up to this many labels, a dict groups them faster than NumPy does.
_FEW_LABELS = 256
_LABELS_HINT = "for one label a point, use Partition.from_labels(labels)"


class Partition:
    """An immutable partition. It iterates as frozensets, ordered by their smallest index.

    `leaders[i]` is the smallest index in the cluster of point i, and `key` is that array's bytes.
    """

    __slots__ = ("_clusters", "_heads", "_labels", "key", "leaders")
    key: bytes
    leaders: Indices

    def __init__(self, clusters: Proposal, m: int | None = None) -> None:
        """Copy `clusters`, which must hold each of 0 … m − 1 exactly once."""
        self._adopt(np.array(_read_leaders(clusters, m), dtype=np.intp).tobytes())

    def _adopt(self, key: bytes) -> None:
        self.key = key
        self.leaders = np.frombuffer(key, dtype=np.intp)
        self._heads: Indices | None = None
        self._labels: tuple[int, ...] | None = None
        self._clusters: dict[int, Cluster] = {}

    @classmethod
    def from_key(cls, key: bytes) -> Partition:
        """The partition whose `key` this is."""
        partition = object.__new__(cls)
        partition._adopt(key)
        return partition

    @classmethod
    def of(cls, clusters: Proposal, m: int | None = None) -> Partition:
        """`clusters` as a partition of m points, without copying one that already is."""
        if type(clusters) is Partition and m in (None, len(clusters.leaders)):
            return clusters
        return cls(clusters, m)

    @classmethod
    def from_labels(cls, labels: Iterable[Hashable] | NDArray[Any]) -> Partition:
        """Group the points with equal labels: scikit-learn's form."""
        if isinstance(labels, np.ndarray) and labels.ndim == 1:
            if labels.dtype.kind in "iub" and len(labels) > _FEW_LABELS:
                return cls.from_key(_first_occurrences(labels).tobytes())
            labels = labels.tolist()
        elif type(labels) is not list and (
            isinstance(labels, Mapping | set | frozenset) or not isinstance(labels, Iterable)
        ):
            raise InputError(f"labels must be a list, one a point; got {reprlib.repr(labels)}")
        listed = list(labels)
        first: dict[Hashable, int] = {}
        try:
            leaders = list(map(first.setdefault, listed, range(len(listed))))
        except TypeError as error:
            raise InputError(f"each label must be one value, such as 0 or 'a': {error}") from None
        if any(map(operator.ne, first, first)):
            raise InputError("a label is NaN; give every point a label")
        return cls.from_key(np.array(leaders, dtype=np.intp).tobytes())

    @classmethod
    def singletons(cls, m: int) -> Partition:
        """Every point in a cluster of its own."""
        return cls.from_key(np.arange(m, dtype=np.intp).tobytes())

    @classmethod
    def whole(cls, m: int) -> Partition:
        """All the points in one cluster."""
        return cls.from_key(np.zeros(m, dtype=np.intp).tobytes())

    @property
    def m(self) -> int:
        """The number of points."""
        return len(self.leaders)

    @property
    def heads(self) -> Indices:
        """The smallest index of each cluster, ascending."""
        if self._heads is None:
            self._heads = (self.leaders == np.arange(self.m)).nonzero()[0]
            self._heads.setflags(write=False)
        return self._heads

    @property
    def firsts(self) -> frozenset[int]:
        """The smallest index of each cluster, as a set."""
        return frozenset(self.heads.tolist())

    @property
    def labels(self) -> tuple[int, ...]:
        """Each point's cluster, numbered from 0 in order of first appearance."""
        if self._labels is None:
            self._labels = tuple(self.heads.searchsorted(self.leaders).tolist())
        return self._labels

    def well_formed(self) -> bool:
        """Whether `leaders` is as described. Only a bad `from_key` can make it otherwise."""
        leaders = self.leaders
        # Read without a sign, a negative leader is larger than any index.
        later = leaders.view(np.uintp) > np.arange(self.m, dtype=np.uintp)
        return not np.count_nonzero(later) and leaders.take(leaders).tobytes() == self.key

    def cluster_of(self, point: int) -> Cluster:
        """The cluster that holds `point`."""
        head = self.leaders.item(point)
        if head not in self._clusters:
            self._clusters[head] = frozenset((self.leaders == head).nonzero()[0].tolist())
        return self._clusters[head]

    def together(self, a: int, b: int) -> bool:
        """Whether the two points share a cluster."""
        return bool(self.leaders.item(a) == self.leaders.item(b))

    def keeps_together(self, points: Iterable[int]) -> bool:
        """Whether one cluster holds all of these points."""
        return len(set(map(self.leaders.item, points))) <= 1

    def straying(self, other: Partition) -> Indices:
        """The points that `other` separates from the smallest index of their cluster here."""
        return (other.leaders.take(self.leaders) != other.leaders).nonzero()[0]  # type: ignore[no-any-return]

    def refines(self, other: Partition) -> bool:
        """Whether each cluster lies inside one of `other`. Against the target, this is purity."""
        return not len(self.straying(other))

    def restrict(self, points: Sequence[int]) -> Partition:
        """The partition of just these points, renumbered in the order given."""
        return Partition.from_labels(self.leaders[list(points)])

    def merged(self, first: Cluster, second: Cluster) -> Partition:
        """This partition with two of its clusters united."""
        low, high = sorted(self.leaders.item(next(iter(side))) for side in (first, second))
        return Partition.from_key(np.where(self.leaders == high, low, self.leaders).tobytes())

    def joined(self, points: Iterable[int]) -> Partition:
        """This partition with the clusters of all these points united."""
        is_joined = np.isin(self.leaders, self.leaders.take(list(points)))
        return Partition.from_labels(np.where(is_joined, self.m, self.leaders))

    def separated(self, points: Iterable[int]) -> Partition:
        """This partition with each cluster divided into these points and its others."""
        labels = 2 * self.leaders
        labels[list(points)] += 1
        return Partition.from_labels(labels)

    def lists(self) -> list[list[int]]:
        """The clusters as sorted lists."""
        groups: dict[int, list[int]] = {}
        for point, head in enumerate(self.leaders.tolist()):
            groups.setdefault(head, []).append(point)
        return list(groups.values())

    def __iter__(self) -> Iterator[Cluster]:
        if len(self._clusters) < len(self):
            self._clusters = {group[0]: frozenset(group) for group in self.lists()}
        return map(self._clusters.__getitem__, self.heads.tolist())

    def __len__(self) -> int:
        return len(self.heads)

    def __contains__(self, cluster: object) -> bool:
        if not isinstance(cluster, frozenset | set) or not cluster:
            return False
        point = next(iter(cluster))
        if not isinstance(point, int | np.integer) or not 0 <= point < self.m:
            return False
        own = self.cluster_of(int(point))
        return own is cluster or own == cluster

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Partition) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Partition.from_key, (self.key,)

    def __repr__(self) -> str:
        return f"Partition({self.lists()})"


def _first_occurrences(labels: NDArray[Any]) -> Indices:
    """For each label, the first index that has it."""
    m = len(labels)
    # Small labels can index a table as they are. Others are renumbered first, which takes a sort.
    if labels.dtype.kind == "b" or labels.min() < 0 or labels.max() > 4 * m:
        labels = np.unique(labels, return_inverse=True)[1]
    first = np.full(int(labels.max()) + 1, m, dtype=np.intp)
    np.minimum.at(first, labels, np.arange(m))
    return first.take(labels)


def _read_leaders(clusters: Any, m: int | None) -> list[int]:
    if isinstance(clusters, Mapping):
        raise InputError(f"got a dict, not clusters; pass its values() or, {_LABELS_HINT}")
    if not isinstance(clusters, Iterable) or isinstance(clusters, str | bytes):
        raise InputError(
            f"got {reprlib.repr(clusters)}, not clusters of point indices such as [[0, 2], [1]]"
        )
    if m is None:
        clusters = [_members(cluster) for cluster in clusters]
        m = sum(map(len, clusters))
    leaders = [-1] * m
    for cluster in clusters:
        members = _members(cluster)
        head = min(members)
        if head < 0 or max(members) >= m:
            stray = head if head < 0 else max(members)
            raise InputError(f"there is no point {stray}: the indices run from 0 to {m - 1}")
        for point in members:
            if leaders[point] >= 0:
                raise InputError(f"point {point} appears twice; put it in exactly one cluster")
            leaders[point] = head
    if -1 in leaders:
        raise InputError(f"point {leaders.index(-1)} is in no cluster; put it in exactly one")
    return leaders


def _members(cluster: Any) -> list[int]:
    if type(cluster) not in (list, set, frozenset, tuple) and (
        not isinstance(cluster, Iterable) or isinstance(cluster, str | bytes)
    ):
        raise InputError(f"{reprlib.repr(cluster)} is not a cluster of indices; {_LABELS_HINT}")
    members = [point if type(point) is int else _index(point) for point in cluster]
    if not members:
        raise InputError("a cluster is empty; leave it out")
    return members


def _index(point: Any) -> int:
    if isinstance(point, bool) or not isinstance(point, int | np.integer):
        raise InputError(
            f"{reprlib.repr(point)} is not a point index; clusters hold positions in problem.points"
        )
    return operator.index(point)

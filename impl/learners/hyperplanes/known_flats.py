"""What is known of k hyperplanes: flats that each lie inside one of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from clusterproof.impl.learners.hyperplanes.distinct_points import DistinctPoints
from clusterproof.spec.algebra.affine_flats import Flat, Vector
from clusterproof.spec.errors import WrongClass
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.problem import Problem


class KnownFlats:
    """Elements that partition the distinct points: single points, and flats with their points.

    Each element is named by one of its points, its head. `flats` has all but the single points.
    """

    def __init__(self, problem: Problem) -> None:
        self.distinct, self.k, self.d = DistinctPoints(problem.points), problem.k, problem.dim
        self.head_of: Indices = np.arange(len(self.distinct))
        self.flats: dict[int, Flat] = {}

    @property
    def heads(self) -> Indices:
        """The head of every element."""
        return np.flatnonzero(self.head_of == np.arange(len(self.head_of)))

    @property
    def singles(self) -> Indices:
        """The points that are elements by themselves."""
        flags = self.head_of == np.arange(len(self.head_of))
        flags[list(self.flats)] = False
        return np.flatnonzero(flags)

    def basis(self, head: int) -> tuple[Vector, ...]:
        """Vectors that span the element."""
        return self.flats[head].basis if head in self.flats else (self.distinct.vectors[head],)

    def partition(self) -> Partition:
        """The problem's points, grouped by element."""
        return Partition.from_labels(self.head_of.take(self.distinct.index))

    def grow(self, point: int, vectors: Iterable[Vector]) -> None:
        """Extend the point's element through vectors that are known to lie on its hyperplane.

        No point is on two hyperplanes, so the element takes in every other that it meets at one.
        """
        distinct, head = self.distinct, self.head_of.item(point)
        flat = (self.flats.get(head) or Flat.hull(self.basis(head), distinct.dim)).through(vectors)
        while len(met := distinct.on(flat, (self.head_of != head).nonzero()[0])):
            taken = np.zeros(len(distinct), dtype=bool)  # by head
            taken[self.head_of.take(met)] = True
            self.head_of[taken.take(self.head_of)] = head
            others = [self.flats.pop(other) for other in list(self.flats) if taken[other]]
            wider = flat.through(v for other in others for v in other.basis)
            if wider is flat:
                break
            flat = wider
        if flat.dim == self.d:
            raise WrongClass(
                f"no {self.k} hyperplanes fit these points (and the merges so far) with each point "
                "on exactly one; coordinates are exact, so check them for rounding, or raise k"
            )
        self.flats[head] = flat

    def join(self, points: Sequence[int]) -> None:
        """Unite the elements of these points of the problem."""
        members = self.distinct.index.take(points).tolist()
        widest = max(members, key=lambda point: len(self.basis(self.head_of.item(point))))
        self.grow(widest, map(self.distinct.vectors.__getitem__, members))

"""A case and its teacher in a form that is easy to change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clusterproof.impl.teachers.strategies import naming
from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.generators.draw import draw_teacher
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.points import Point

#: For each reply in turn, a point of each cluster that it names.
Script = Sequence[tuple[int, ...]]


class Row(NamedTuple):
    """A labelled point. A script knows it by its `name`, wherever it is moved."""

    point: Point
    label: int
    name: int


@dataclass
class Draft:
    """The teacher gives the replies of `script` that are legal, and then follows its `habits`."""

    rows: list[Row]
    k: int
    seed: int
    script: Script
    #: The seed of a random teacher.
    habits: int
    #: The name of a point that may take any label that keeps the target in the class.
    loose: int | None = None

    @property
    def size(self) -> Size:
        """The size of the problem."""
        return Size(len(self.rows), len(self.rows[0].point), self.k)

    @property
    def labels(self) -> list[int]:
        """The labels that are in use, in order of first appearance."""
        return list(dict.fromkeys(row.label for row in self.rows))

    def new_label(self) -> int:
        """A label that no point has."""
        return 1 + max(row.label for row in self.rows)

    def add(self, at: int, points: Iterable[Point], label: int) -> None:
        """Put these points before position `at`."""
        start = 1 + max(row.name for row in self.rows)
        self.rows[at:at] = [Row(point, label, name) for name, point in enumerate(points, start)]
        self.loose = start

    def labellings(self, rng: Dice, most: int) -> Iterator[list[int]]:
        """The labels as they are, and then with up to `most` others for the loose point."""
        yield [row.label for row in self.rows]
        for own in (row.label for row in self.rows if row.name == self.loose):
            others = [label for label in (*self.labels, self.new_label()) if label != own]
            for label in rng.sample(others, min(most, len(others))):
                yield [label if row.name == self.loose else row.label for row in self.rows]

    def teacher(self) -> Teacher:
        """A new teacher for one game."""
        place = {row.name: index for index, row in enumerate(self.rows)}
        steps = (step for step in self.script if all(name in place for name in step))
        script = ([place[name] for name in step] for step in steps)
        return naming(script, then=draw_teacher(Dice(self.habits)))


def rows_of(points: Iterable[Point], labels: Iterable[int]) -> list[Row]:
    """Rows that are named by their positions."""
    pairs = zip(points, labels, strict=True)
    return [Row(point, label, name) for name, (point, label) in enumerate(pairs)]

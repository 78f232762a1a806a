"""Small changes to a case. They know nothing of any class: `contains` says which ones stand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from clusterproof.proofs.checking.generators.domain import Domain
from clusterproof.proofs.checking.generators.drafts import Draft, Row
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.points import Number, Point

#: How many changes are made at once, with the odds of each number.
CHANGES_AT_ONCE = (1, 1, 1, 2, 2, 3, 5)
#: Where k is m or more, how often it goes up and down with the number of points.
STAY_CROWDED_SHARE = 0.7


def mutate(draft: Draft, rng: Dice, domain: Domain) -> None:
    """Make a few changes."""
    editor, m = _Editor(draft, rng, domain), len(draft.rows)
    for change in rng.choices(_CHANGES, k=rng.choice(CHANGES_AT_ONCE)):
        change(editor)
    if draft.k >= m and rng.chance(STAY_CROWDED_SHARE):
        draft.k += len(draft.rows) - m


@dataclass
class _Editor:
    draft: Draft
    rng: Dice
    domain: Domain

    def _row(self) -> Row:
        return self.rng.choice(self.draft.rows)

    def _mate(self, row: Row) -> Row:
        """A point of the same cluster, perhaps the same one."""
        return self.rng.choice([each for each in self.draft.rows if each.label == row.label])

    def _axis(self) -> int:
        return self.rng.randrange(self.draft.size.dim)

    def _place(self) -> int:
        m = len(self.draft.rows)
        return self.rng.choice((0, m, self.rng.randint(0, m)))

    def _along(self, start: Point, tail: Point, head: Point, times: Number) -> Point:
        """`start`, moved so many times the way from `tail` to `head`."""
        moved = (x + times * (b - a) for x, a, b in zip(start, tail, head, strict=True))
        return tuple(map(self.domain.fitted, moved))

    def _related(self, row: Row) -> Point:
        """A point in some relation to this one, of the kinds that bugs and lower bounds turn on."""
        rng, point, axis = self.rng, row.point, self._axis()
        other = rng.choice((self._row(), self._mate(row))).point
        match rng.randrange(9):
            case 0:
                return point
            case 1:  # on a line with another
                return self._along(point, point, other, rng.choice((Fraction(1, 2), 2, -1, 3)))
            case 2:  # the fourth corner of a parallelogram, or a sum in a finite field
                return self._along(point, self._row().point, other, 1)
            case 3:
                return tuple(map(rng.choice, zip(point, other, strict=True)))
            case 4:  # such as all zeros, or all ones
                return (self.domain.draw(rng),) * len(point)
            case 5:
                value = self.domain.draw(rng)
            case 6:
                value = rng.choice((other[axis], rng.choice(other), -point[axis], 2 * point[axis]))
            case _:
                value = point[axis] + rng.choice((1, -1)) * rng.choice((1, 1, 2, rng.step()))
        return (*point[:axis], self.domain.fitted(value), *point[axis + 1 :])

    def _map_axis(self, axis: int, change: Callable[[Number], Number]) -> None:
        def changed(point: Point) -> Point:
            return (*point[:axis], self.domain.fitted(change(point[axis])), *point[axis + 1 :])

        self._map_points(changed)

    def _map_points(self, change: Callable[[Point], Point]) -> None:
        self.draft.rows = [row._replace(point=change(row.point)) for row in self.draft.rows]

    def _relabel(self, chosen: Callable[[Row], bool], label: int) -> None:
        draft = self.draft
        draft.rows = [row._replace(label=label) if chosen(row) else row for row in draft.rows]

    # Points.

    def add_point(self) -> None:
        row = self._row()
        label = self.rng.choice((row.label, row.label, self.draft.new_label()))
        self.draft.add(self._place(), [self._related(row)], label)

    def add_run(self) -> None:
        """Many points of one cluster at once: repeats, or even steps along a line."""
        row, rng = self._row(), self.rng
        head = rng.choice((row.point, self._mate(row).point, self._related(row)))
        count = rng.skewed(2, 2 + len(self.draft.rows))
        unit = rng.choice((1, Fraction(1, count + 1)))
        points = (self._along(row.point, row.point, head, unit * (i + 1)) for i in range(count))
        self.draft.add(self._place(), points, row.label)

    def double(self) -> None:
        """A copy of the whole case beside it, so that whatever it costs the learner comes twice."""
        rng, draft, axis = self.rng, self.draft, self._axis()
        rows, values = draft.rows, [row.point[axis] for row in draft.rows]
        width = max(values) - min(values) + 1
        if self.domain.alphabet:  # there is no room on an axis, so the two differ on a new one
            self._map_points(lambda point: (*point, self.domain.alphabet[0]))
            axis, width = -1, self.domain.alphabet[-1] - self.domain.alphabet[0]
        step = rng.choice((width, width, Fraction(1, 2)))
        first_label = rng.choice((0, draft.new_label(), draft.new_label()))
        first_name = 1 + max(row.name for row in rows)
        for point, label, name in draft.rows[:]:
            moved = [*point]
            moved[axis] = self.domain.fitted(moved[axis] + step)
            draft.rows.append(Row(tuple(moved), first_label + label, first_name + name))
        copied = (tuple(first_name + name for name in named) for named in draft.script)
        draft.script = [*draft.script, *copied]

    def tidy(self) -> None:
        """Replace the values on an axis by their ranks: a plainer case, and quicker to play."""
        axis = self._axis()
        values = sorted({row.point[axis] for row in self.draft.rows})
        self._map_axis(axis, {x: rank for rank, x in enumerate(values)}.__getitem__)

    def move_point(self) -> None:
        at = self.rng.randrange(len(rows := self.draft.rows))
        rows[at] = rows[at]._replace(point=self._related(self.rng.choice((rows[at], self._row()))))
        self.draft.loose = rows[at].name

    def drop_points(self) -> None:
        if (m := len(self.draft.rows)) > 1:
            at, count = self.rng.randrange(m), self.rng.choice((1, 1, self.rng.skewed(1, m - 1)))
            del self.draft.rows[at : at + count]

    def stretch(self) -> None:
        """Widen one gap on an axis, or move, scale or mirror the axis."""
        rng, axis = self.rng, self._axis()
        start, by = self._row().point[axis], rng.choice((1, -1, self.domain.draw(rng)))
        options: tuple[Callable[[Number], Number], ...] = (
            lambda x: x + by * (x >= start),
            lambda x: x + (x - start) * (x > start),
            lambda x: x + by,
            lambda x: x - start,
            lambda x: x * (by or 2),
            lambda x: -x,
        )
        self._map_axis(axis, rng.choice(options))

    def change_axes(self) -> None:
        """Add an axis, drop one or reorder them."""
        rng, axis, dim = self.rng, self._axis(), self.draft.size.dim
        value, order = self.domain.draw(rng), rng.sample(range(dim), dim)
        options: tuple[Callable[[Point], Point], ...] = (
            lambda point: (*point[:axis], value, *point[axis:]),
            lambda point: (*point, point[axis]),
            lambda point: (*point, self.domain.draw(rng)),
            lambda point: point[:axis] + point[axis + 1 :] or point,
            lambda point: tuple(map(point.__getitem__, order)),
        )
        self._map_points(rng.choice(options))

    # Labels, and k.

    def relabel_point(self) -> None:
        row, label = self._row(), self.rng.choice((self._row().label, self.draft.new_label()))
        self._relabel(lambda each: each.point == row.point, label)

    def move_border(self) -> None:
        """Give a cluster's points on one side of a cut to a new cluster, or to another."""
        row, axis, side = self._row(), self._axis(), self.rng.choice((1, -1))
        label = self.rng.choice((self._row().label, self.draft.new_label()))

        def is_beyond(each: Row) -> bool:
            return each.label == row.label and side * (each.point[axis] - row.point[axis]) >= 0

        self._relabel(is_beyond, label)

    def join_clusters(self) -> None:
        row = self._row()
        self._relabel(lambda each: each.label == row.label, self._row().label)

    def part_all(self) -> None:
        """A cluster for each distinct point."""
        first: dict[Point, int] = {}
        rows = self.draft.rows
        self.draft.rows = [
            row._replace(label=first.setdefault(row.point, row.name)) for row in rows
        ]

    def change_k(self) -> None:
        k, m, used = self.draft.k, len(self.draft.rows), len(self.draft.labels)
        self.draft.k = self.rng.choice((k + 1, k - 1, used, used, m, m + 1, m + 1))

    # The order, the seed and the replies.

    def reorder(self) -> None:
        rng, rows = self.rng, self.draft.rows
        match rng.randrange(6):
            case 0:
                rng.shuffle(rows)
            case 1:
                rows.sort(reverse=rng.chance(0.5))
            case 2:
                rows.reverse()
            case _:
                rows.insert(self._place(), rows.pop(rng.randrange(len(rows))))

    def change_seed(self) -> None:
        self.draft.seed = self.rng.getrandbits(31)

    def change_teacher(self) -> None:
        """The same replies up to some round, and then other habits."""
        script = self.draft.script
        self.draft.script = script[: self.rng.choice((0, self.rng.randint(0, len(script))))]
        self.draft.habits = self.rng.getrandbits(31)

    def change_reply(self) -> None:
        """Put in one reply, or turn one round. Those after it stand, if they are still legal."""
        rng, script, row = self.rng, list(self.draft.script), self._row()
        at = rng.randint(0, len(script))
        if at < len(script) and rng.chance(0.3):
            script.insert(rng.choice((at, rng.randint(0, len(script) - 1))), script.pop(at)[::-1])
        else:
            script.insert(at, rng.choice(((row.name,), (row.name, self._mate(row).name))))
        self.draft.script = script


_ODDS = {
    _Editor.add_point: 8,
    _Editor.add_run: 2,
    _Editor.double: 1,
    _Editor.tidy: 1,
    _Editor.move_point: 6,
    _Editor.drop_points: 3,
    _Editor.stretch: 2,
    _Editor.change_axes: 1,
    _Editor.relabel_point: 2,
    _Editor.move_border: 3,
    _Editor.join_clusters: 1,
    _Editor.part_all: 1,
    _Editor.change_k: 2,
    _Editor.reorder: 2,
    _Editor.change_seed: 2,
    _Editor.change_teacher: 5,
    _Editor.change_reply: 3,
}
_CHANGES = [change for change, odds in _ODDS.items() for _ in range(odds)]

"""Making a counterexample small: fewest points, smallest coordinates, fewest rounds."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import Any

from clusterproof.impl.teachers.strategies import Preference, first, latest, naming, random_teacher
from clusterproof.proofs.checking.generators.drafts import Script
from clusterproof.proofs.checking.generators.draw import dice_for, draw_case
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.tally import complexity
from clusterproof.proofs.workers.worker_main import keep
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import TooLarge, Undecided
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Number, Points
from clusterproof.spec.replies import named_points
from clusterproof.spec.support.stand_ins import portable
from clusterproof.spec.support.step_budget import BudgetSpent, StepBudget, quick_refusals
from clusterproof.spec.transcript import Transcript

#: Effort is counted in rounds, so the result is the same on every machine. Handling so many
#: points or coordinates counts as one round more.
MAX_EFFORT = 40_000
CELLS_A_ROUND = 200
#: How many new cases are drawn, in the hope that the same bug has a simpler shape altogether.
FRESH_CASES = 300
#: With no more points than this, other teachers are tried too; and every pair of points is dropped.
POINTS_FOR_OTHER_TEACHERS = 40
POINTS_FOR_PAIRS = 12
#: How often one number is made simpler in a pass. Square roots bring any down in fewer steps.
STEPS_A_NUMBER = 12

#: Under a time limit, shrinking also ends once so many seconds and so many attempts have passed
#: without a game of fewer points, axes or rounds.
PATIENT_SECONDS, PATIENT_ATTEMPTS = 0.25, 60


def shrink(
    candidate: Candidate, name: str, game: Transcript, seconds: float = math.inf
) -> Transcript:
    """A game, no larger than this one, that refutes the same invariant."""
    shrinker = _Shrinker(candidate, name, candidate.adopt(game), seconds)
    with suppress(BudgetSpent, TooLarge, Undecided):
        shrinker.run()
    return portable(shrinker.best)


class _Shrinker:
    def __init__(self, candidate: Candidate, name: str, game: Transcript, seconds: float) -> None:
        self.candidate, self.name = candidate, name
        self.skip = {each.name for each in candidate.claims.invariants} - {name}
        self.budget = StepBudget(MAX_EFFORT, seconds=seconds)
        self.rng, self.fresh_cases = dice_for(candidate, "shrink"), FRESH_CASES
        self._is_timed, self._size = seconds < math.inf, (0, 0, 0)
        self._adopt(game)

    def _mind_patience(self) -> None:
        """Raise `BudgetSpent` if the user has waited long enough for no gain."""
        size = *self.complexity.case[:2], self.complexity.queries
        if size != self._size:
            self._size, self._gained_at, self._in_vain = size, time.monotonic(), 0
        self._in_vain += 1
        is_late = self._is_timed and time.monotonic() - self._gained_at > PATIENT_SECONDS
        if is_late and self._in_vain > PATIENT_ATTEMPTS:
            raise BudgetSpent

    def _adopt(self, game: Transcript) -> None:
        assert game.target is not None
        self.best, self.complexity, self.target = game, complexity(game), game.target
        self.points = list(game.problem.points)
        self.script: Script = [named_points(each.reply) for each in game.rounds]

    def run(self) -> None:
        """Try every way of making the game simpler, again and again until none does."""
        before = None
        while before != self.complexity:
            before = self.complexity
            self._make_smaller()
            self._make_plainer()
            if before == self.complexity and len(self.points) <= POINTS_FOR_PAIRS:
                # Some points can only go in pairs.
                everyone = range(len(self.points))
                any(map(self._keep_points, combinations(everyone, max(1, len(everyone) - 2))))

    def _make_smaller(self) -> None:
        if self.best.flaw and self.best.flaw.points:
            self._keep_points(self.best.flaw.points)
        self._drop(lambda: len(self.points), self._keep_points)
        self._drop(lambda: len(self.points[0]), self._keep_axes)
        self._drop(lambda: len(self.script), self._keep_replies)
        while self._start_afresh():
            self._drop(lambda: len(self.points), self._keep_points)

    def _make_plainer(self) -> None:
        self.attempt(seed=0)
        self._keep_points(sorted(range(len(self.points)), key=self.points.__getitem__))
        any(self.attempt(k=k) for k in range(len(self.target), self.best.problem.k))
        for axis in range(len(self.points[0])):
            self._simplify(axis)

    def _start_afresh(self) -> bool:
        """Draw new cases with fewer points, until one of them fails too."""
        like, rng = self.best.problem, self.rng
        while like.m > 2 and self.fresh_cases:
            self.fresh_cases -= 1
            size = Size(rng.skewed(2, like.m - 1), like.dim, like.k)
            self.budget.spend(1 + size.m * size.dim / CELLS_A_ROUND)
            if case := draw_case(self.candidate, rng, size):
                problem, target = case
                if self.attempt(target=target, script=[], **problem.field_values()):
                    return True
        return False

    def attempt(
        self,
        points: Points | None = None,
        target: Partition | None = None,
        script: Script | None = None,
        **changes: Any,
    ) -> bool:
        """Adopt the best game with these parts replaced, if it is simpler and still fails."""
        points = points or self.points
        self.budget.spend(1 + len(points) * len(points[0]) / CELLS_A_ROUND)
        like, target = self.best.problem, target or self.target
        self._mind_patience()
        with quick_refusals():
            case = self.candidate.case(like, target, points=points, **changes)
        if not case or complexity(Transcript(*case, ())).case > self.complexity.case:
            return False
        teachers = [naming(self.script if script is None else script), first]
        if len(points) < len(self.points) <= POINTS_FOR_OTHER_TEACHERS:
            teachers += Preference(latest), random_teacher(0)
        for teacher in teachers:
            try:
                played = play_refereed(
                    self.candidate, *case, teacher, skip=self.skip, until=self.name
                )
            except (Undecided, TooLarge):
                return False
            self.budget.spend(len(played.rounds) * (1 + len(points) / CELLS_A_ROUND))
            found = played.refutation_of(self.name)
            if found and complexity(found.game) < self.complexity:
                self._adopt(found.game)
                keep(portable(found.game))
                return True
        return False

    def _drop(self, count: Callable[[], int], attempt: Callable[[Sequence[int]], bool]) -> None:
        """Try leaving out runs of items, from long runs down to single ones."""
        run = count() // 2
        while run:
            start = 0
            while start < count() and run < count():
                if not attempt([*range(start), *range(start + run, count())]):
                    start += run
            run //= 2

    def _keep_points(self, kept: Sequence[int]) -> bool:
        place = {old: new for new, old in enumerate(kept)}
        script = []
        for played, named in zip(self.best.rounds, self.script, strict=True):
            # A reply outlives the point that named its cluster, if the cluster has another.
            sides = [played.proposal.cluster_of(point) & place.keys() for point in named]
            if all(sides):
                script.append(tuple(place[min(side)] for side in sides))
        return self.attempt([self.points[i] for i in kept], self.target.restrict(kept), script)

    def _keep_axes(self, kept: Sequence[int]) -> bool:
        if len(kept) < self.best.problem.concepts.dims[0]:
            return False
        return self.attempt([tuple(point[axis] for axis in kept) for point in self.points])

    def _keep_replies(self, kept: Sequence[int]) -> bool:
        return self.attempt(script=[self.script[index] for index in kept])

    def _simplify(self, axis: int) -> None:
        """Make one coordinate simpler: in all points at once, a value at a time, then a point."""

        def column() -> list[Number]:
            return [point[axis] for point in self.points]

        def use(values: list[Number]) -> bool:
            pairs = zip(self.points, values, strict=True)
            points = [(*point[:axis], x, *point[axis + 1 :]) for point, x in pairs]
            return points != self.points and self.attempt(points)

        def renumber(table: dict[Number, Number]) -> bool:
            return use([table.get(x, x) for x in column()])

        while any(column()) and any(map(renumber, _simpler_axes(sorted(set(column()))))):
            pass
        for value in sorted(set(column()), key=lambda x: x * x, reverse=True):
            for _ in range(STEPS_A_NUMBER):
                adopted = (x for x in _simpler(value) if renumber({value: x}))
                if not (value := next(adopted, 0)):
                    break
        for index in range(len(self.points)):
            use([0 if at == index else x for at, x in enumerate(column())])


def _simpler_axes(values: list[Number]) -> Iterator[dict[Number, Number]]:
    """Ways to renumber one coordinate of all points that are likely to keep the target."""
    low = values[0]
    yield dict.fromkeys(values, 0)
    yield {x: rank for rank, x in enumerate(values)}
    yield {x: x - low for x in values}
    yield {x: -x for x in values}
    unit = Fraction(
        math.gcd(*(x.numerator for x in values)) or 1, math.lcm(*(x.denominator for x in values))
    )
    yield {x: x / unit for x in values}
    for divisor in (10**20, 1000, 10, 2):
        yield {x: x - low + int(Fraction(low) / divisor) for x in values}
        yield {x: int(Fraction(x) / divisor) for x in values}
        yield {x: x * divisor for x in values}


def _simpler(value: Number) -> Iterator[Number]:
    """Numbers to try in place of this one, the simplest first."""
    whole = int(value)
    root = math.isqrt(abs(whole)) * (1 if whole > 0 else -1)
    size = max(value, -value)
    options = (0, 1, 2, size, whole, root, int(Fraction(whole, 2)), whole - (whole > 0))
    return (x for x in dict.fromkeys(options) if x != value and -size <= x <= size)

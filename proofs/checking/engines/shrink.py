"""Making a counterexample small: fewest points, smallest coordinates, fewest rounds."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from clusterproof.impl.teachers import strategies as teachers
from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.proofs.checking.engines.random_games import dice_for
from clusterproof.proofs.checking.generators.draw import draw_case, variant
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import Breach, play_refereed
from clusterproof.proofs.checking.judge.repeats import following, require_repeat
from clusterproof.proofs.checking.judge.tally import Doubt, portable, weight
from clusterproof.proofs.verdicts import Verdict
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import TooLarge, Undecided
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Number, Point, Points
from clusterproof.spec.replies import Reply, named_points, reply_naming
from clusterproof.spec.transcript import Transcript

# Effort is counted in rounds, weighted by size, so the result is the same on every machine.
MAX_EFFORT = 40_000
FRESH_CASES = 300

Script = list[tuple[int, ...]]


def confirm(candidate: Candidate, name: str, game: Transcript) -> Breach | Doubt:
    """The breach of the invariant, if the game is in scope and fresh learners repeat it twice."""
    assert game.target is not None
    like = game.problem.among(candidate.claims.concepts)
    journal.grace = 30
    if not (case := variant(candidate, like, like.points, game.target, like.k)):
        return not_broken_again(name, game)
    for _ in range(2):
        try:
            played = play_refereed(candidate, *case, following(game.rounds), until=name)
            require_repeat(game, played.rounds)
        except Undecided as error:
            return Doubt(str(error), portable(error.transcript or game))
        except TooLarge:
            return not_broken_again(name, game)
        if (found := played.breaches.get(name)) is None or found.verdict is not Verdict.REFUTED:
            return not_broken_again(name, game)
    assert found is not None
    return Breach(found.verdict, portable(found.game))


def not_broken_again(name: str, game: Transcript) -> Doubt:
    """The doubt that a breach leaves when it cannot be confirmed."""
    how = f" ({game.flaw.reason})" if game.flaw else ""
    return Doubt(
        f"the learner could not be repeated: a game broke {name}{how}, and a fresh learner in a "
        "fresh process did not break it again. It is nondeterministic, or keeps state between "
        "games",
        portable(game),
    )


def shrink(
    candidate: Candidate, name: str, game: Transcript, seconds: float = math.inf
) -> Transcript:
    """A game, no larger than this one, that refutes the same invariant."""
    shrinker = _Shrinker(candidate, name, game.among(candidate.claims.concepts), seconds)
    with suppress(_Spent, Undecided):
        shrinker.run()
    return portable(shrinker.best)


class _Spent(Exception):
    pass


class _Shrinker:
    def __init__(self, candidate: Candidate, name: str, game: Transcript, seconds: float) -> None:
        self.candidate, self.name = candidate, name
        self.skip = {each.name for each in candidate.claims.invariants} - {name}
        self.effort, self.deadline = 0.0, time.monotonic() + seconds
        self.rng, self.fresh_cases = dice_for(candidate, "shrink"), FRESH_CASES
        self._adopt(game)

    def _adopt(self, game: Transcript) -> None:
        assert game.target is not None
        self.best, self.weight, self.target = game, weight(game), game.target
        self.points = list(game.problem.points)
        self.script: Script = [named_points(each.reply) for each in game.rounds]

    def run(self) -> None:
        before = None
        while before != self.weight:
            before = self.weight
            if self.best.flaw and self.best.flaw.points:
                self._keep_points(self.best.flaw.points)
            self._drop(lambda: len(self.points), self._keep_points)
            self._drop(lambda: len(self.points[0]), self._keep_axes)
            self._drop(
                lambda: len(self.script),
                lambda kept: self.attempt(script=[self.script[i] for i in kept]),
            )
            while self._start_afresh():
                self._drop(lambda: len(self.points), self._keep_points)
            self.attempt(seed=0)
            self._keep_points(sorted(range(len(self.points)), key=self.points.__getitem__))
            for k in range(len(self.target), self.best.problem.k):
                if self.attempt(k=k):
                    break
            for axis in range(len(self.points[0])):
                self._simplify(axis)
            if before == self.weight and len(self.points) <= 12:
                # Some points can only go in pairs.
                everyone = range(len(self.points))
                any(map(self._keep_points, combinations(everyone, max(1, len(everyone) - 2))))

    def _start_afresh(self) -> bool:
        """Draw new cases with fewer points: the same bug may have a simpler shape altogether."""
        like, rng = self.best.problem, self.rng
        while like.m > 2 and self.fresh_cases:
            self.fresh_cases -= 1
            size = Size(rng.skewed(2, like.m - 1), like.dim, like.k)
            self._spend(1 + size.m * size.dim / 200)
            if case := draw_case(self.candidate, rng, size):
                problem, target = case
                if self.attempt(problem.points, target, [], problem.k, problem.seed):
                    return True
        return False

    def attempt(
        self,
        points: Points | None = None,
        target: Partition | None = None,
        script: Script | None = None,
        k: int | None = None,
        seed: int | None = None,
    ) -> bool:
        """Adopt the best game with these parts replaced, if it is simpler and still fails."""
        like = self.best.problem
        points = points or self.points
        self._spend(1 + len(points) * len(points[0]) / 200)
        case = variant(self.candidate, like, points, target or self.target, k or like.k, seed)
        if not case or weight(Transcript(*case, ()))[:4] > self.weight[:4]:
            return False
        others: Sequence[Teacher] = [teachers.first]
        if len(points) < len(self.points) <= 40:
            others = [*others, teachers.Preference(teachers.latest), teachers.random_teacher(0)]
        for teacher in (_loosely(self.script if script is None else script), *others):
            try:
                played = play_refereed(
                    self.candidate, *case, teacher, skip=self.skip, until=self.name
                )
            except (Undecided, TooLarge):
                return False
            self._spend(len(played.rounds) * (1 + len(points) / 200))
            found = played.breaches.get(self.name)
            if found and found.verdict is Verdict.REFUTED and weight(found.game) < self.weight:
                self._adopt(found.game)
                keep(portable(found.game))
                return True
        return False

    def _spend(self, effort: float) -> None:
        self.effort += effort
        if self.effort > MAX_EFFORT or time.monotonic() > self.deadline:
            raise _Spent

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

    def _simplify(self, axis: int) -> None:
        def remap(change: Callable[[int, Number], Number]) -> bool:
            points: list[Point] = [
                (*point[:axis], change(index, point[axis]), *point[axis + 1 :])
                for index, point in enumerate(self.points)
            ]
            return points != self.points and self.attempt(points)

        def column() -> list[Number]:
            return [point[axis] for point in self.points]

        def remap_values(table: dict[Number, Number]) -> bool:
            return remap(lambda _, x: table.get(x, x))

        while any(column()) and any(map(remap_values, _simpler_axes(sorted(set(column()))))):
            pass
        for value in sorted(set(column()), key=lambda x: x * x, reverse=True):
            for _ in range(12):
                adopted = (x for x in _simpler(value) if remap_values({value: x}))
                if not (value := next(adopted, 0)):
                    break
        for index, value in enumerate(column()):
            if value:
                remap(lambda at, x, index=index: 0 if at == index else x)  # type: ignore[misc]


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
    whole = int(value)
    root = math.isqrt(abs(whole)) * (1 if whole > 0 else -1)
    size = max(value, -value)
    options = (0, 1, 2, size, whole, root, int(Fraction(whole, 2)), whole - (whole > 0))
    return (x for x in dict.fromkeys(options) if x != value and -size <= x <= size)


def _loosely(script: Script) -> Teacher:
    """Gives the script's replies wherever they are still legal, and skips the others."""
    steps = iter(script)

    def teacher(turn: Turn) -> Reply:
        for named in steps:
            reply = reply_naming(turn.proposal, named)
            if turn.problem.contract.allows(reply, turn.proposal, turn.target):
                return reply
        return teachers.first(turn)

    return teacher

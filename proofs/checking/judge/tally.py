"""What some games showed. Tallies of separate jobs add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.referee import Referee
from clusterproof.proofs.checking.judge.refereed_game import ENDLESS, Breach, RefereedGame
from clusterproof.proofs.verdicts import Verdict
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.stand_in import without_user_code
from clusterproof.spec.errors import Undecided
from clusterproof.spec.invariants import FINISHES
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge
from clusterproof.spec.transcript import Transcript


def portable(game: Transcript) -> Transcript:
    """The game without any of the user's objects, so that it can leave the worker."""
    return game.among(without_user_code(game.problem.concepts))


def weight(game: Transcript) -> tuple[Any, ...]:
    """Orders games from the simplest: fewest points, smallest coordinates, fewest rounds.

    Ties go to merges named in order and to sorted points, so any other order points at the bug.
    """
    problem = game.problem
    numbers = [x for point in problem.points for x in point]
    size = sum(2 * abs(x.numerator) + (x < 0) + 4 * (x.denominator - 1) for x in numbers)
    merges = [each.reply for each in game.rounds if isinstance(each.reply, Merge)]
    backwards = sum(min(merge.first) > min(merge.second) for merge in merges)
    return problem.m, problem.dim, problem.k, size, game.queries, backwards, problem.seed, numbers


@dataclass(frozen=True)
class Doubt:
    """A reason to trust none of the learner's claims, with the game that gave it."""

    reason: str
    game: Transcript | None = None


@dataclass
class Tally:
    """Counts add up, peaks take the maximum, and of two breaches the simpler stands."""

    counts: Counter[str] = field(default_factory=Counter)
    situations: Counter[str] = field(default_factory=Counter)
    peaks: dict[Any, Any] = field(default_factory=dict)
    breaches: dict[str, Breach] = field(default_factory=dict)
    doubt: Doubt | None = None
    #: Why sizes stopped growing, and finished games to be repeated in another process.
    limits: list[str] = field(default_factory=list)
    games_to_repeat: list[Transcript] = field(default_factory=list)
    #: The problems explored in full, by shape and seed.
    explored: Counter[tuple[Size, int]] = field(default_factory=Counter)
    #: The finished games in which an invariant could have failed, by its name and their points,
    #: up to `floor.LARGE`; and fingerprints of the first few of their cases.
    informative: Counter[tuple[str, int]] = field(default_factory=Counter)
    cases: set[int] = field(default_factory=set)
    #: The numbers of points at which no informative game could be had.
    ruled_out: set[int] = field(default_factory=set)

    @property
    def settled(self) -> set[str]:
        """The invariants that need no more judging."""
        names = {name for name, found in self.breaches.items() if found.verdict is Verdict.REFUTED}
        ending = self.breaches.get(FINISHES.name)
        return names | {ENDLESS} if ending and not ending.flaw.traceback else names

    def evidence(self, name: str) -> floor.Evidence:
        """What the invariant has been through, as the floor measures it."""
        by_size = {size: games for (of, size), games in self.informative.items() if of == name}
        large = floor.LARGE_IF_LIMITED if floor.LARGE in self.ruled_out else floor.LARGE
        large = min(large, self.peaks.get(("listed", "m"), large))
        large_games = sum(games for size, games in by_size.items() if size >= large)
        varied = len(self.cases) >= floor.CASES
        return floor.Evidence(sum(by_size.values()), large_games, large, varied)

    def peak(self, name: object, value: Any) -> None:
        """Keep the largest value seen under this name."""
        if name not in self.peaks or value > self.peaks[name]:
            self.peaks[name] = value

    def breach(self, name: str, found: Breach) -> None:
        """Keep the breach, unless one is known that says more or is simpler."""

        def rank(breach: Breach) -> tuple[Any, ...]:
            return breach.verdict is not Verdict.REFUTED, *weight(breach.game)

        known = self.breaches.get(name)
        if known is None or rank(found) < rank(known):
            self.breaches[name] = replace(found, game=portable(found.game))

    def note_breaches(self, played: RefereedGame) -> None:
        """Keep what a game refuted, without counting the game."""
        for name, found in played.breaches.items():
            self.breach(name, found)

    def count(self, played: RefereedGame, kind: str = "games") -> None:
        """Count a game, as `kind` if it was finished."""
        self.note_breaches(played)
        self.counts[kind if played.finished else "unfinished"] += 1
        if played.finished:
            self.measure(played.problem, played.referee, len(played.rounds), kind)
            if floor.is_informative(played.problem, played.target):
                self._count_towards_floor(played)

    def _count_towards_floor(self, played: RefereedGame) -> None:
        problem, at_stake = played.problem, played.referee.at_stake(len(played.rounds))
        self.informative.update((name, min(problem.m, floor.LARGE)) for name in at_stake)
        if len(self.cases) < floor.CASES:
            self.cases.add(floor.fingerprint(problem, played.target))
        if floor.is_listed_whole(problem):
            self.peak(("listed", "m"), problem.m)

    def keep_to_repeat(self, played: RefereedGame) -> None:
        """Keep a short game to play again elsewhere. The first few stay, and so does the latest."""
        if played.finished and 3 <= played.problem.m <= 20 and len(played.rounds) <= 40:
            self.games_to_repeat[3:] = [portable(played.game)]

    def measure(self, problem: Problem, referee: Referee, queries: int, kind: str) -> None:
        """Record how large a game was, and how near it came to each bound."""
        phase = "explored" if kind == "explored" else "sampled"
        shape = Size(problem.m, problem.dim, problem.k)
        self.peak((phase, "queries"), queries)
        for axis, value in shape._asdict().items():
            self.peak((phase, axis), value)
            if phase == "sampled":
                self.peak(("shape", axis), (value, shape))
        if phase == "explored":
            self.explored[shape, problem.seed] += 1
        # Sizes are grouped by their top three bits, which keeps the table short.
        shift = max(0, problem.m.bit_length() - 3)
        for invariant, bound in referee.bounds:
            name = invariant.name
            self.counts[f"{kind} with {name} below m"] += bound < problem.m
            # A game says most where the bound bites, and least where it ends at once.
            informative = bound < problem.m, queries > 1
            self.peak(("closest", name), (informative, queries - bound, queries, bound))
            self.peak(("by_size", name, problem.m >> shift << shift), (queries, -bound, problem.m))

    @contextmanager
    def doubting(self) -> Iterator[None]:
        """Turn an `Undecided` raised inside into this tally's doubt."""
        try:
            yield
        except Undecided as error:
            self.doubt = Doubt(str(error), error.transcript and portable(error.transcript))

    def add(self, other: Tally) -> None:
        """Take in a later job's tally."""
        self.counts.update(other.counts)
        self.situations.update(other.situations)
        self.explored.update(other.explored)
        self.informative.update(other.informative)
        self.cases |= other.cases
        self.ruled_out |= other.ruled_out
        for name, value in other.peaks.items():
            self.peak(name, value)
        for name, found in other.breaches.items():
            self.breach(name, found)
        self.doubt = self.doubt or other.doubt
        self.limits += other.limits
        self.games_to_repeat += other.games_to_repeat


def total(tallies: Iterable[Tally]) -> Tally:
    """Their sum."""
    result = Tally()
    for tally in tallies:
        result.add(tally)
    return result

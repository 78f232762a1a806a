"""What some games showed. Tallies of separate jobs add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum, auto
from typing import Any, NamedTuple, TypeVar

from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.referee import Referee
from clusterproof.proofs.checking.judge.refereed_game import Breach, RefereedGame
from clusterproof.proofs.checking.judge.tracer import Arc, Line
from clusterproof.proofs.verdicts import Verdict
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import TooLarge, Undecided
from clusterproof.spec.invariants import FINISHES
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge
from clusterproof.spec.support.stand_ins import portable
from clusterproof.spec.transcript import Transcript

K = TypeVar("K")
V = TypeVar("V", bound="int | tuple[Any, ...]")

#: A game is worth playing again elsewhere if it has this many points, and at most so many rounds.
POINTS_TO_REPEAT = range(3, 21)
ROUNDS_TO_REPEAT = 40
#: A job keeps its first few such games, and its latest, which has had most time to be polluted.
FIRST_TO_REPEAT = 3
#: Sizes are grouped by so many of their top bits, which keeps the table of queries by size short.
SIZE_BITS = 3


def top_bits(number: int, bits: int) -> int:
    """The number, rounded down to so many top bits. It puts like sizes in one group."""
    low_bits = max(0, number.bit_length() - bits)
    return number >> low_bits << low_bits


class Count(StrEnum):
    """What is counted. Those that a report's scope shows have the same names there."""

    GAMES = auto()  # finished games, drawn at random
    PROBES = auto()  # finished games, played to find sizes or to reach the floor
    SAVED = auto()  # finished games on saved problems
    DIVERGED = auto()  # saved games in which the learner proposes otherwise than it did
    UNFINISHED = auto()  # games that were given up
    REJECTED = auto()  # cases that broke the assumptions
    REFUSED = auto()  # cases that the learner or the class found too large
    EXPLORED = auto()  # problems on which every game was played
    EXPLORED_TARGETS = auto()
    EXPLORED_GAMES = auto()
    EXPLORED_ON_TRUST = auto()  # problems whose exploration rests on state_key()
    UNEXPLORED = auto()  # problems that were too large for that
    HUNTED = auto()  # those of them that were searched to the end with a derived key
    SYMBOLIC = auto()  # games that the solver went through
    SOLVER_GAVE_UP = auto()  # questions that it left open
    CLIMBS = auto()  # jobs that climbed the ladders of sizes
    OUT_OF_TIME = auto()  # the budget ran out before the floor was reached


#: The kinds of finished game that count towards a pass.
PLAYED = (Count.GAMES, Count.PROBES, Count.SAVED)


class EngineName(StrEnum):
    """The engines, by the names that a report's scope gives them."""

    SAVED = auto()
    EXHAUSTIVE = auto()
    DERIVED_KEY = auto()
    SIZES = auto()
    CHAINS = auto()
    RANDOM = auto()
    FIGURES = auto()
    HINDSIGHT = auto()
    FEEDBACK = auto()
    HYPOTHESIS = auto()
    OWN_CASES = auto()
    SYMBOLIC = auto()
    FLOOR = auto()


class Peaks(dict[K, V]):
    """The largest value seen under each key."""

    def offer(self, key: K, value: V) -> None:
        """Keep the value, unless a larger one is known."""
        known: Any = self.get(key)
        if known is None or value > known:
            self[key] = value

    def update(self, other: Mapping[K, V]) -> None:  # type: ignore[override]
        for key, value in other.items():
            self.offer(key, value)


class Approach(NamedTuple):
    """How near a game came to a bound. The greater of two says more."""

    bound_below_m: bool  # otherwise following merges would meet it
    had_a_rejection: bool
    excess: int
    queries: int
    bound: int


class Explored(NamedTuple):
    """All the games on the problem of a `worst_case` claim, under the names of its scope."""

    worst_queries: int
    targets: int
    games: int
    trusts_key: bool
    seed: int


class Rung(NamedTuple):
    """A size that the learner copes with, and what a game there costs, in any one unit."""

    size: Size
    cost: float = 1
    seconds: float = 0
    queries: int = 0


#: Sizes that grow in small steps.
Ladder = tuple[Size, ...]


@dataclass(frozen=True)
class Doubt:
    """A reason to trust none of the learner's claims, with the game that gave it."""

    reason: str
    game: Transcript | None = None


@dataclass
class Tally:
    """Counts add up, peaks take the maximum, and of two breaches the simpler stands.

    A `str` key is an invariant's name, unless its comment says otherwise.
    """

    breaches: dict[str, Breach] = field(default_factory=dict)
    doubt: Doubt | None = None
    counts: Counter[Count] = field(default_factory=Counter)
    #: The engine that is playing, and the games that each has played, finished or not.
    engine: EngineName = EngineName.RANDOM
    engines: Counter[EngineName] = field(default_factory=Counter)

    # What the floor is decided on.
    #: The finished games in which an invariant could have failed, by points up to `floor.LARGE`.
    informative: Counter[tuple[str, int]] = field(default_factory=Counter)
    #: Fingerprints of the first few of their cases.
    cases: set[int] = field(default_factory=set)
    #: The numbers of points at which no informative game could be had.
    ruled_out: set[int] = field(default_factory=set)
    #: The numbers of points of classes that have no other size to try.
    only_sizes: set[int] = field(default_factory=set)

    # What a scope reports.
    #: For m, dim and k, the largest value in a game, with the size of that game.
    largest: Peaks[str, tuple[int, Size]] = field(default_factory=Peaks)
    #: The most queries in each kind of game, and the most points that the solver judged.
    longest: Peaks[Count, int] = field(default_factory=Peaks)
    largest_symbolic: Peaks[str, int] = field(default_factory=Peaks)
    judged_symbolically: Counter[str] = field(default_factory=Counter)
    #: The problems explored in full, by size and seed.
    explored: Counter[tuple[Size, int]] = field(default_factory=Counter)
    worst_cases: dict[str, Explored] = field(default_factory=dict)
    #: By number of targets and size: how far the worst case is above the optimum, and the optimum.
    optima: Peaks[tuple[int, Size], tuple[int, int]] = field(default_factory=Peaks)
    bound_below_m: Counter[tuple[str, Count]] = field(default_factory=Counter)
    closest: Peaks[str, Approach] = field(default_factory=Peaks)
    #: By group of sizes: the most queries, minus the bound, and m.
    by_size: Peaks[tuple[str, int], tuple[int, int, int]] = field(default_factory=Peaks)
    #: How many games met each awkward situation, by its description.
    situations: Counter[str] = field(default_factory=Counter)
    #: Why sizes stopped growing.
    limits: list[str] = field(default_factory=list)
    #: Fingerprints of the cases of a user's strategy that were played.
    own_cases: set[int] = field(default_factory=set)
    #: The lines of the learner's own code, and the steps between them that were seen.
    lines: set[Line] = field(default_factory=set)
    arcs: set[Arc] = field(default_factory=set)

    # What later jobs are made from.
    rungs: list[Rung] = field(default_factory=list)
    #: The ladders that can be climbed no further.
    climbed: set[Ladder] = field(default_factory=set)
    games_to_repeat: list[Transcript] = field(default_factory=list)
    #: For the search with feedback: the best case of each kind, and how often each was changed.
    leads: Peaks[Any, Any] = field(default_factory=Peaks)
    tries: Counter[Hashable] = field(default_factory=Counter)

    @property
    def refuting(self) -> dict[str, Transcript]:
        """A game for each invariant that is broken, and so needs no more judging."""
        found = self.breaches.items()
        return {name: each.game for name, each in found if each.verdict is Verdict.REFUTED}

    @property
    def has_endless_game(self) -> bool:
        """Whether some game had no end, as opposed to ending in an error."""
        ending = self.breaches.get(FINISHES.name)
        return ending is not None and not ending.flaw.traceback

    @property
    def largest_m(self) -> int:
        """The most points in a finished game, exploration aside."""
        return self.largest["m"][0] if self.largest else 0

    def evidence(self, name: str) -> floor.Evidence:
        """What the invariant has been through, as the floor measures it."""
        by_size = {size: games for (of, size), games in self.informative.items() if of == name}
        large = floor.LARGE_IF_LIMITED if floor.LARGE in self.ruled_out else floor.LARGE
        large = min(large, max(self.only_sizes, default=large))
        large_games = sum(games for size, games in by_size.items() if size >= large)
        varied = len(self.cases) >= floor.CASES
        return floor.Evidence(sum(by_size.values()), large_games, large, varied)

    def note_breaches(self, breaches: Mapping[str, Breach]) -> None:
        """Keep each breach, unless one is known that says more or is simpler."""

        def rank(breach: Breach) -> tuple[bool, Complexity]:
            return breach.verdict is not Verdict.REFUTED, complexity(breach.game)

        for name, found in breaches.items():
            if name not in self.breaches or rank(found) < rank(self.breaches[name]):
                engine = found.found_by or self.engine
                self.breaches[name] = replace(found, game=portable(found.game), found_by=engine)

    def count(self, played: RefereedGame, kind: Count = Count.GAMES) -> None:
        """Count a game, as `kind` if it was finished."""
        self.note_breaches(played.breaches)
        self.engines[self.engine] += 1
        self.counts[kind if played.finished else Count.UNFINISHED] += 1
        if played.finished:
            self.measure(played.problem, played.referee, len(played.rounds), kind)
            self._count_towards_floor(played)

    def _count_towards_floor(self, played: RefereedGame) -> None:
        problem, target = played.problem, played.target
        # The assumptions are tested again, so that no engine has to be trusted to have met them.
        is_informative = floor.is_informative(problem, target)
        if not (is_informative and played.candidate.assumes(problem, target)):
            return
        at_stake = played.referee.at_stake(len(played.rounds))
        self.informative.update((name, min(problem.m, floor.LARGE)) for name in at_stake)
        if len(self.cases) < floor.CASES:
            self.cases.add(floor.fingerprint(problem, target))
        if floor.is_listed_whole(problem):
            self.only_sizes.add(problem.m)

    def keep_to_repeat(self, played: RefereedGame) -> None:
        """Keep a short, finished game to play again in another process."""
        is_short = played.problem.m in POINTS_TO_REPEAT and len(played.rounds) <= ROUNDS_TO_REPEAT
        if played.finished and is_short:
            self.games_to_repeat[FIRST_TO_REPEAT:] = [portable(played.game)]

    def measure(self, problem: Problem, referee: Referee, queries: int, kind: Count) -> None:
        """Record how large a game was, and how near it came to each bound."""
        m, size = problem.m, Size(problem.m, problem.dim, problem.k)
        self.longest.offer(kind, queries)
        if kind is Count.EXPLORED:
            self.explored[size, problem.seed] += 1
        else:
            for axis, value in zip(Size._fields, size, strict=True):
                self.largest.offer(axis, (value, size))
        for invariant, bound in referee.bounds:
            name = invariant.name
            self.bound_below_m[name, kind] += bound < m
            approach = Approach(bound < m, queries > 1, queries - bound, queries, bound)
            self.closest.offer(name, approach)
            self.by_size.offer((name, top_bits(m, SIZE_BITS)), (queries, -bound, m))

    @contextmanager
    def doubting(self) -> Iterator[None]:
        """Turn an `Undecided` raised inside into this tally's doubt."""
        try:
            yield
        except Undecided as error:
            self.doubt = Doubt(str(error), error.transcript and portable(error.transcript))

    @contextmanager
    def counting_refusals(self) -> Iterator[None]:
        """Count a `TooLarge` raised inside as a refused case, and go on after the block."""
        try:
            yield
        except TooLarge:
            self.counts[Count.REFUSED] += 1

    def add(self, other: Tally) -> None:
        """Take in a later job's tally."""
        self.note_breaches(other.breaches)
        self.doubt = self.doubt or other.doubt
        for name in {each.name for each in fields(self)} - {"breaches", "doubt", "engine"}:
            ours, theirs = getattr(self, name), getattr(other, name)
            # A counter's update adds, a set's unites, and that of peaks takes the maximum.
            (ours.extend if isinstance(ours, list) else ours.update)(theirs)


class Complexity(NamedTuple):
    """Orders games from the simplest: fewest points, smallest coordinates, fewest rounds.

    Ties go to merges named in order and to sorted points, so any other order points at the bug.
    """

    case: tuple[int, int, int, int]  # m, dim, k, and how hard the coordinates are to read
    queries: int
    backward_merges: int
    seed: int
    coordinates: list[Any]


def complexity(game: Transcript) -> Complexity:
    """How hard the game is to take in."""
    problem = game.problem
    numbers = [x for point in problem.points for x in point]
    # So 0 is simpler than 1, then come −1, 2 and −2, and a fraction is worse than either part.
    digits = sum(2 * abs(x.numerator) + (x < 0) + 4 * (x.denominator - 1) for x in numbers)
    merges = [each.reply for each in game.rounds if isinstance(each.reply, Merge)]
    backwards = sum(min(merge.first) > min(merge.second) for merge in merges)
    case = problem.m, problem.dim, problem.k, digits
    return Complexity(case, game.queries, backwards, problem.seed, numbers)

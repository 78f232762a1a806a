"""The exact worst case of a real learner: every target, every teacher, both merge orders."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from clusterproof.impl.guarded_learner import borrowed_randomness
from clusterproof.impl.version_space import space_of
from clusterproof.proofs.checking.engines.exhaustive.state_search import Endless, Search, State
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.derived_key import NoKey
from clusterproof.proofs.checking.judge.referee import Referee
from clusterproof.proofs.checking.judge.refereed_game import play_again
from clusterproof.proofs.checking.judge.repeats import Unrepeatable, has_key
from clusterproof.spec.claims import claims
from clusterproof.spec.contract import Contract
from clusterproof.spec.errors import Undecided, whole
from clusterproof.spec.invariants import FINISHES
from clusterproof.spec.learner import Factory, as_factory, maker_of, name_of
from clusterproof.spec.problem import Problem, as_problem
from clusterproof.spec.transcript import Transcript

MAX_REPLAYS = 1_000_000
#: A derived key may merge little, so it gets this many times fewer replays before it is dropped.
DERIVED_KEY_DISCOUNT = 10
#: A merged search with no more games than this is done again without merging. A game may take
#: many replays there, since each state on its path is reached by one.
UNMERGED_GAMES = 2000
UNMERGED_REPLAYS = 100 * UNMERGED_GAMES
#: A larger one is checked on random games: a few, and one more for so many merges, up to a limit.
FEWEST_SPOT_CHECKS, MERGES_A_SPOT_CHECK, MOST_SPOT_CHECKS = 20, 16, 300

_FALSE_KEY = "state_key() is false: learners with equal keys went on to behave differently"


@dataclass(frozen=True)
class Exploration:
    """What was found. If `trusts_key`, it holds only if learners with equal keys behave alike.

    The key is the learner's `state_key()` or, if `derived_key`, one made from its state.
    """

    worst_queries: int
    worst_game: Transcript
    targets: int
    games: int
    states: int
    trusts_key: bool
    derived_key: bool = False


def explore(
    learner: Factory,
    problem: Problem,
    *,
    contract: Contract | None = None,
    max_replays: int = MAX_REPLAYS,
    derive_key: bool = True,
) -> Exploration:
    """Play the learner, in this process, against every target and every legal teacher.

    A learner with no `state_key()` gets one made from its state, unless `derive_key` is False.
    Raises `LearnerError` if some game breaks it, and `Undecided` if the search cannot finish, a
    game has no end, the learner cannot be repeated or its `state_key()` is seen to be false.
    """
    problem = as_problem(problem).under(contract)
    candidate = Candidate(name_of(learner), as_factory(learner), claims(problem.concepts))
    space, referee = space_of(problem), Referee(candidate, problem)
    limit = whole("max_replays", max_replays)
    search = Search(learner, problem, space, referee, limit, referee.round_limit)
    with borrowed_randomness():
        if derive_key and (found := _with_derived_key(candidate, search)):
            return found
        return conclude(candidate, search, space.everything)


def _with_derived_key(candidate: Candidate, search: Search) -> Exploration | None:
    """None if the learner has its own key, or the derived one is no use, which is not its fault."""
    if has_key(maker_of(candidate.factory)):
        return None
    limit = search.max_replays // DERIVED_KEY_DISCOUNT
    derived = replace(search, derive_from=candidate.code, max_replays=limit)
    try:
        return conclude(candidate, derived, search.space.everything)
    except Unrepeatable:
        raise
    except Endless as error:
        if error.transcript and FINISHES.name in play_again(candidate, error.transcript).breaches:
            raise  # the game does go on without end
    except (NoKey, Undecided):
        pass
    return None


def conclude(candidate: Candidate, search: Search, alive: int) -> Exploration:
    """Run the search, and cross-check whatever it took on the word of `state_key()`."""
    root = search.run(alive)
    worst = search.descend(root, longest_child)
    trusts_key = search.merges > 0
    if trusts_key and root.games <= UNMERGED_GAMES:
        unmerged = replace(search, merge=False, derive_from=None, max_replays=UNMERGED_REPLAYS)
        if unmerged.run(alive).shape != root.shape:
            raise Undecided(_FALSE_KEY, worst)
        trusts_key = False
    for game in (worst, *(spot_checks(search, search.merges) if trusts_key else ())):
        try:
            play_again(candidate, game)
        except Undecided as error:
            raise Undecided(_FALSE_KEY, game) if trusts_key else error from None
    counts = alive.bit_count(), root.games, search.states
    return Exploration(root.longest, worst, *counts, trusts_key, trusts_key and search.derives)


def spot_checks(search: Search, merges: int) -> Iterator[Transcript]:
    """Random games of a search that has been run, enough to test a key that made so many merges."""
    rng = random.Random(0)
    wanted = FEWEST_SPOT_CHECKS + merges // MERGES_A_SPOT_CHECK
    for _ in range(min(MOST_SPOT_CHECKS, wanted)):
        yield search.descend(search.root, lambda state: rng.randrange(len(state.children)))


def longest_child(state: State) -> int:
    """The child through which the longest game goes."""
    return [child.longest for child in state.children].index(state.longest - 1)

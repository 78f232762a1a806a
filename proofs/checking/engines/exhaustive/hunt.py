"""Searching all the games of a small problem with a derived key, for bugs and loops.

The key may be false, so the search proves nothing. Only the games that it leads to count, each
played again on its own.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.checking.engines.engine import Task, keeping_breaches
from clusterproof.proofs.checking.engines.exhaustive.explore import longest_child
from clusterproof.proofs.checking.engines.exhaustive.state_search import Endless, Search, Unfinished
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for, leave_game
from clusterproof.proofs.checking.generators.domain import allows_k
from clusterproof.proofs.checking.generators.draw import draw_size
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.derived_key import NoKey
from clusterproof.proofs.checking.judge.referee import Referee
from clusterproof.proofs.checking.judge.refereed_game import play_again
from clusterproof.proofs.checking.judge.repeats import Unrepeatable
from clusterproof.proofs.checking.judge.tally import EngineName, Tally
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import LearnerError, TooLarge, Undecided, WrongClass
from clusterproof.spec.support.step_budget import quick_refusals

#: No hunt takes more replays than this, since it may be followed by a search without the key.
MOST_REPLAYS = 20_000
#: The drawn problems have so many points: more than most tiny ones, and few enough to search.
POINTS = (6, 5, 7, 6, 8)
#: Every other one has a cluster to spare for each point, where a bound in m / k is at its lowest.
CROWDED_EVERY = 2
#: A drawn problem is left after so many replays, and is not begun if it has more targets.
MAX_REPLAYS, MAX_TARGETS = 400, 300
#: A task may draw so many problems for each that it is to search.
ATTEMPTS = 5


def hunt(tally: Tally, candidate: Candidate, search: Search) -> int | None:
    """Make this search with a derived key. Returns its number of games, if it came to an end."""
    limit = min(search.max_replays, MOST_REPLAYS)
    merged = replace(search, derive_from=candidate.code, suspects={}, max_replays=limit)
    games, suspects = None, []
    try:
        games = merged.run(search.space.everything).games
        suspects.append(merged.descend(merged.root, longest_child))
    except (LearnerError, Endless) as error:
        suspects += filter(None, [error.transcript])
    except (NoKey, Unfinished, WrongClass):  # sampling will meet the refusal too, and word it
        pass
    except Undecided as error:
        # A derived key that is false is no fault of the learner's.
        if isinstance(error, Unrepeatable) or not merged.derives:
            raise
    found = Tally(engine=EngineName.DERIVED_KEY)
    for game in (*suspects, *merged.suspects.values()):
        with suppress(Undecided):
            found.note_breaches(play_again(candidate, game).breaches)
            found.engines[found.engine] += 1
    tally.add(found)
    return games


def hunted_problems(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Draw small problems, and hunt in each. The task's `games` is the number of problems."""
    sampler, searched, attempt = Sampler(candidate, task, tally, "hunt", task.seed), 0, 0
    while searched < task.games and attempt < ATTEMPTS * task.games and not sampler.is_over():
        size = _size(sampler, POINTS[attempt % len(POINTS)], attempt % CROWDED_EVERY == 0)
        attempt += 1
        with keeping_breaches(tally), suppress(TooLarge):
            searched += _hunt_at(sampler, size)


def _size(sampler: Sampler, m: int, is_crowded: bool) -> Size:
    candidate, rng = sampler.candidate, sampler.rng
    near = [rung for rung in sampler.task.rungs if m <= rung.size.m <= 2 * m]
    size = draw_size(candidate, rng, rng.choice(near or sampler.task.rungs).size)._replace(m=m)
    crowded = size._replace(k=m + 1)
    may_crowd = allows_k(candidate.claims.concepts, crowded.k) and sampler.rung_above(crowded)
    return crowded if is_crowded and may_crowd else size


def _hunt_at(sampler: Sampler, size: Size) -> bool:
    """Whether a problem of this size could be had, and its targets listed."""
    candidate, tally = sampler.candidate, sampler.tally
    if not ((rung := sampler.rung_above(size)) and (case := sampler.draw(size, hard=False))):
        return False
    problem, _ = case
    leave_game()
    with quick_refusals():
        listed = problem.targets() if problem.concepts.quick_to_list(size) else ()
    if not 0 < len(listed) <= MAX_TARGETS:
        return False
    targets = [target for target in listed if candidate.assumes(problem, target)]
    space, referee = (
        VersionSpace(targets, problem.contract),
        Referee(candidate, problem, tally.refuting),
    )
    limits = MAX_REPLAYS, referee.round_limit, sampler.deadline
    journal.grace = grace_for(rung.seconds)
    if targets:
        hunt(tally, candidate, Search(candidate.factory, problem, space, referee, *limits))
    return True

"""Games drawn at random, and variations on those that look promising."""

from __future__ import annotations

from collections.abc import Hashable

from clusterproof.impl.teachers.strategies import following
from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for
from clusterproof.proofs.checking.generators.draw import draw_size, draw_teacher
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.repeats import Keys, require_repeat
from clusterproof.proofs.checking.judge.tally import Count, Rung, Tally
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.partition import Partition
from clusterproof.spec.transcript import Transcript

#: The share of cases that are awkward on purpose. The rest are the class's plain samples.
HARD_SHARE = 0.9
#: A size is chosen in proportion to its cost to this power. At −1 each would get the same time;
#: so cheap sizes get more games, and dear ones more time.
COST_POWER = -0.8
#: Sizes below this many points get fewer games: they have few cases, and are explored in full.
FEW_POINTS = 8

#: The share of games after which the teacher searches for a longer one on the same case.
LENGTHEN_SHARE = 0.15
#: It gives up after so many tries in vain, and after twice as many once it has found one.
LENGTHEN_TRIES = 3

#: A game is a near miss if it uses more than this share of a bound, and more than any before it.
NEAR_MISS = 0.5
#: A shorter game is near its bound by chance, and a larger one is too dear to play often.
NEAR_MISS_QUERIES = 5
NEAR_MISS_POINTS = 500
#: A near miss is tried again so many times, and as often again whenever it gets nearer.
RETRIES = 40
#: The share of retries that also put the points in another order.
REORDER_SHARE = 0.3
#: Past the first few, at most one game in so many is a retry, so that new cases are not starved.
FREE_RETRIES = 10
GAMES_A_RETRY = 3


def random_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play random cases at the task's sizes."""
    search = _RandomSearch(candidate, task, tally, task.seed)
    search.spend(task.rungs, _weight, search.visit)


def _weight(rung: Rung) -> float:
    return float(rung.cost**COST_POWER * min(rung.size.m, FEW_POINTS) ** 2)


class _RandomSearch(Sampler):
    _nearest = NEAR_MISS
    _retries = 0

    def visit(self, rung: Rung) -> None:
        """Play a new case, and follow it up."""
        lengthening = self.rng.chance(LENGTHEN_SHARE)
        size = draw_size(self.candidate, self.rng, rung.size)
        if not (case := self.draw(size, hard=self.rng.chance(HARD_SHARE))):
            return
        # Several games on one case are also the chance to catch a false state_key().
        keys = Keys() if lengthening else None
        # One game may run over the task's time, but not by so much that the budget means nothing.
        seconds = 1 + 2 * self.task.seconds
        best = self.play(case, grace_for(rung.seconds), keys=keys, seconds=seconds)
        if keys is not None:
            best = self._lengthen(best, keys)
        if _share_of_bound(best) > self._nearest:
            self._retry_near_miss(best)

    def _lengthen(self, best: RefereedGame, keys: Keys) -> RefereedGame:
        """The longest game on this case that a few changes of teacher find."""
        tries = LENGTHEN_TRIES
        while best.finished and tries and self.has_more():
            other = self._with_another_teacher(best, keys)
            if len(other.rounds) > len(best.rounds):
                best, tries = other, 2 * LENGTHEN_TRIES
            else:
                tries -= 1
        return best

    def _with_another_teacher(self, played: RefereedGame, keys: Keys) -> RefereedGame:
        """The same case again, with the same replies up to a point and then another teacher."""
        case, queries = (played.problem, played.target), len(played.rounds)
        shared = self.rng.choice((1, queries, self.rng.randint(1, queries)))
        teacher = following(played.rounds[: shared - 1], draw_teacher(self.rng))
        other = self.referee(case, teacher, keys)
        require_repeat(Transcript(*case, played.rounds[:shared]), other.rounds)
        self.count(other, Count.GAMES, "a teacher searching for a longer game")
        return other

    def _retry_near_miss(self, best: RefereedGame) -> None:
        """Try to push a game that came near a bound over it."""
        tries = RETRIES
        while tries and self.has_more() and self._may_retry():
            self._nearest, self._retries = _share_of_bound(best), self._retries + 1
            other = self._with_another_seed(best)
            if other and _share_of_bound(other) > self._nearest:
                best, tries = other, RETRIES
            else:
                tries -= 1

    def _may_retry(self) -> bool:
        return self._retries <= FREE_RETRIES + self.tally.counts[Count.GAMES] / GAMES_A_RETRY

    def _with_another_seed(self, played: RefereedGame) -> RefereedGame | None:
        """The same points and target with another seed and teacher, perhaps in another order."""
        points, labels = list(played.problem.points), list[Hashable](played.target.labels)
        if self.rng.chance(REORDER_SHARE):
            points, labels = self.rng.rearranged(points, labels)
        journal.rewind()
        target, seed = Partition.from_labels(labels), self.rng.getrandbits(31)
        if not (case := self.candidate.case(played.problem, target, points=points, seed=seed)):
            return None
        other = self.referee(case, draw_teacher(self.rng))
        self.count(other, Count.GAMES, "a near miss tried with another seed")
        return other


def _share_of_bound(played: RefereedGame) -> float:
    """The share of its tightest bound that a game used, or 0 if it is not worth trying to raise."""
    queries, m = len(played.rounds), played.problem.m
    is_clean = played.finished and not played.breaches
    if not is_clean or queries < NEAR_MISS_QUERIES or m > NEAR_MISS_POINTS:
        return 0
    # Following merges never takes more than m queries, and a bound that is met is no near miss.
    shares = (queries / bound for _, bound in played.referee.bounds if queries < bound < m)
    return max(shares, default=0)

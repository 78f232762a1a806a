"""What each engine of `check` is worth: the bugs and the time that are lost without it."""

import time
from functools import partial

from benchmarks import blind
from benchmarks.measure import Figure, names
from benchmarks.topics.fuzzer import SUITES
from clusterproof.proofs.checking.campaign import Campaign
from clusterproof.proofs.checking.candidate_handle import handles
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.tally import EngineName
from clusterproof.proofs.checking.rota import TURNS
from clusterproof.proofs.workers.pickled_code import by_recipe
from clusterproof.proofs.workers.pool import open_pool

#: A bug that is found sooner than this falls to the first sizes, whichever engine is left out.
EASY_SECONDS = 0.6


class Found(Exception):
    """Stops a campaign at its first refutation, before any time goes on shrinking it."""


class UntilRefuted(Campaign):
    def _take(self, outcome):
        super()._take(outcome)
        if self._tally.refuting:
            raise Found(time.monotonic() - self._start)


def seconds_to_refute(pool, learner, without=()):
    """The time of the search until it breaks a claim, or None if it does not."""
    handle, *_ = handles(pool, by_recipe(partial(candidates, learner)))
    try:
        UntilRefuted(pool, handle, Effort(without=frozenset(without))).run()
    except Found as found:
        return found.args[0]
    return None


def _figure(what, times):
    missed = [learner for learner, seconds in times.items() if seconds is None]
    total = sum(Effort.budget if seconds is None else seconds for seconds in times.values())
    refuted = f"{len(times) - len(missed)} refuted, in {total:.0f} s"
    return Figure(what, refuted, result=f"missed: {names(missed)}")


def figures():
    wrong = [*blind.learners("first", "WRONG"), *(each for s in SUITES for each in s.WRONG)]
    with open_pool(2) as pool:
        first_times = {learner: seconds_to_refute(pool, learner) for learner in wrong}
        hard = [each for each, seconds in first_times.items() if (seconds or 0) > EASY_SECONDS]
        # All the engines are timed again, since these learners were chosen by their first times.
        for name in (None, *(each for each in TURNS if each is not EngineName.OWN_CASES)):
            without = [name] if name else []
            times = {learner: seconds_to_refute(pool, learner, without) for learner in hard}
            whole = f"all engines, on the {len(hard)} hardest of {len(wrong)} wrong learners"
            yield _figure(f"without `{name}`" if name else whole, times)

"""`check` beside a plain Hypothesis harness: the bugs that each finds in equal time."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import clusterproof as cp
from benchmarks import plain_harness, wrong_combinatorial, wrong_hyperplanes, wrong_linear
from benchmarks.measure import Figure, names
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.spec.claims import claims_of

SUITES = wrong_linear, wrong_hyperplanes, wrong_combinatorial


def _plain_refutes(learner, seconds):
    sets = claims_of(learner)
    return any(plain_harness.run(learner, claims, seconds / len(sets))[0] for claims in sets)


def figures():
    wrong = [learner for suite in SUITES for learner in suite.WRONG]
    right = [learner for suite in SUITES for learner in suite.RIGHT]
    # `check` uses two cores and the harness one, so the harness gets twice the time.
    missed = [learner for learner in wrong if cp.check(learner, jobs=2).exit_code != 1]
    with ProcessPoolExecutor(2) as pool:
        found = list(pool.map(partial(_plain_refutes, seconds=2 * Effort.budget), wrong))
    plain = [learner for learner, refuted in zip(wrong, found, strict=True) if not refuted]
    share = 1 - len(missed) / len(wrong)
    yield Figure(
        f"wrong learners refuted, of {len(wrong)}",
        str(len(wrong) - len(missed)),
        f"plain harness: {len(wrong) - len(plain)}",
        f"{share:.0%}",
        "≥ 95%",
        share >= 0.95,
    )
    yield Figure(
        "wrong learners missed",
        names(missed),
        f"plain harness: {len(plain)}",
        f"{len(missed)} against {len(plain)}",
        "at most half as many",
        2 * len(missed) <= len(plain),
    )
    alarms = [learner for learner in right if not cp.check(learner, jobs=2).ok]
    yield Figure(
        f"false alarms, on {len(right)} right learners",
        names(alarms),
        target="none",
        met=not alarms,
    )

"""`check` on learners that it was not mended on, beside the first release, as whole commands."""

import math
import os
import statistics
import subprocess
import sys
import tarfile
import time
from io import BytesIO
from pathlib import Path

from benchmarks import blind
from benchmarks.measure import Figure, duration, names

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "d852930"
SET = "third"


def _released():
    """A folder with the first release, from the repository's history."""
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE])
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall("released", filter="data")
    folder = Path("released").resolve()
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return folder


def check(root, learner):
    """The exit status of `check` at the default budget, and the seconds until it has printed."""
    location = f"{sys.modules[learner.__module__].__file__}:{learner.__name__}"
    line = [sys.executable, "-m", "clusterproof", "check", location]
    start = time.perf_counter()
    done = subprocess.run(line, env=os.environ | {"PYTHONPATH": str(root)}, capture_output=True)
    return done.returncode, time.perf_counter() - start


def _time_to_counterexample(what, ours, theirs):
    now, then = statistics.median(ours), statistics.median(theirs)
    baseline, result = f"0.1.0: {duration(then)}", f"{now / then:.2f} of it"
    return Figure(what, duration(now), baseline, result, "≤ 0.5", 2 * now <= then)


def figures():
    wrong, right, released = blind.learners(SET, "WRONG"), blind.learners(SET, "RIGHT"), _released()
    ours, theirs = {}, {}
    for learner in wrong:
        for times, root in ((ours, ROOT), (theirs, released)):
            status, seconds = check(root, learner)
            if status == 1:
                times[learner] = seconds
    share = len(ours) / len(wrong)
    yield Figure(
        f"wrong learners refuted, of {len(wrong)}",
        str(len(ours)),
        f"0.1.0: {len(theirs)}",
        f"{share:.1%}",
        "≥ 95%",
        share >= 0.95,
    )
    missed = [[each for each in wrong if each not in times] for times in (ours, theirs)]
    yield Figure("wrong learners missed", names(missed[0]), f"0.1.0: {names(missed[1])}")
    alarms = [learner for learner in right if check(ROOT, learner)[0]]
    what = f"false alarms, on {len(right)} right learners"
    yield Figure(what, names(alarms), target="none", met=not alarms)
    yield _time_to_counterexample(
        "median time to a printed counterexample, a miss counting as endless",
        *([times.get(each, math.inf) for each in wrong] for times in (ours, theirs)),
    )
    both = ours.keys() & theirs.keys()
    yield _time_to_counterexample(
        f"the same, on the {len(both)} that both refute",
        *([times[each] for each in both] for times in (ours, theirs)),
    )

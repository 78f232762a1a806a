"""`check` on a seeded sample of mechanical mutants of the built-in learners.

Every survivor must be accounted for in survivors.toml. The run takes about ten minutes of one core.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from benchmarks.measure import Figure
from benchmarks.mutation import judges, mutants
from clusterproof.impl.learners.registry import learner_named

PACKAGE = Path(__file__).resolve().parents[2] / "clusterproof"
SURVIVORS = Path(__file__).with_name("survivors.toml")
SEED, EACH = 0, 10
QUICK = "--budget", "1.5", "--timeout", "2"
#: Each learner's file, and the modules that only learners use.
FILES = {
    "Algorithm1": ["spec/published/algorithm1.py"],
    "Algorithm2": ["spec/published/algorithm2.py"],
    "ClusterFunctional": [
        "impl/learners/functional/learner.py",
        "impl/learners/functional/duplicate_rows.py",
    ],
    "ClusterHyperplanes": [
        "impl/learners/hyperplanes/pigeonhole_learner.py",
        "impl/learners/hyperplanes/crowded_flats.py",
        "impl/learners/hyperplanes/modular_sieve.py",
    ],
    "ClusterPolynomial": [
        "impl/learners/hyperplanes/polynomial_learner.py",
        "impl/learners/hyperplanes/known_flats.py",
        "impl/learners/hyperplanes/distinct_points.py",
        "impl/learners/hyperplanes/polynomials.py",
        "impl/learners/hyperplanes/mod_prime.py",
        "impl/learners/hyperplanes/tangent_flats.py",
    ],
    "ClusterIntervals": ["impl/learners/boxes/intervals.py", "impl/learners/boxes/axis_cuts.py"],
    "ClusterNoisyIntervals": ["impl/learners/boxes/noisy_intervals.py"],
    "ClusterRectangles": ["impl/learners/boxes/rectangles.py", "impl/learners/boxes/axis_cuts.py"],
    "ClusterDisjunctions": ["impl/learners/boolean.py"],
    "ClusterConjunctions": ["impl/learners/boolean.py"],
    "Halving": ["impl/learners/halving.py"],
    "ClusterHalfSpaces": ["impl/learners/halving.py"],
}


def population():
    """Each learner's mutants. No function that a claim or an invariant calls is changed."""
    files = {file for each in FILES.values() for file in each}
    sources = {file: (PACKAGE / file).read_text(encoding="utf-8") for file in files}
    spared = judges(sources.values())
    found = {file: mutants(file, source, spared) for file, source in sources.items()}
    return {
        learner: [m for file in each for m in found[file] if not _is_of_another(m, learner)]
        for learner, each in FILES.items()
    }


def _is_of_another(mutant, learner):
    """Whether the mutant is in a learner that shares this one's file, and is no base of it."""
    owner = mutant.name.split()[1].partition(".")[0]
    return owner in FILES and not issubclass(learner_named(learner), learner_named(owner))


def sample():
    """`EACH` for each learner, none twice. Drawn by hash, so an edit disturbs few of the draws."""
    drawn = {}
    for learner, pool in population().items():
        fresh = [mutant for mutant in pool if mutant.name not in drawn]
        fresh.sort(key=lambda mutant: hashlib.sha256(f"{SEED} {mutant.name}".encode()).digest())
        drawn |= {mutant.name: (learner, mutant) for mutant in fresh[:EACH]}
    return list(drawn.values())


def verdict(learner, mutant, *options):
    """What `check` makes of the learner in a copy of the package with the mutant, if any."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(PACKAGE, Path(folder, PACKAGE.name))
        if mutant:
            path = copy / mutant.file
            path.write_text(mutant.applied_to(path.read_text(encoding="utf-8")), encoding="utf-8")
        command = "-m", "clusterproof", "check", f"clusterproof:{learner}", "--jobs", "1", "--json"
        done = subprocess.run(
            [sys.executable, *command, *options],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": folder},
            stdout=subprocess.PIPE,
            check=False,
        )
    # Python's own exit status after a crash is 1 too, so read the verdicts.
    report = json.loads(done.stdout)
    if any(result["verdict"] == "refuted" for result in report["results"]):
        return "refuted"
    return "survivor" if report["ok"] else "unknown"


def accounts():
    """The entries of survivors.toml, by the mutant's name."""
    entries = tomllib.loads(SURVIVORS.read_text(encoding="utf-8"))["survivor"]
    return {entry["mutant"]: entry for entry in entries}


def outcome(learner, mutant, account):
    """The verdict of a quick check. A wrong or unread survivor then gets the default budget."""
    found = verdict(learner, mutant, *QUICK)
    if found == "survivor" and (not account or account["label"] == "wrong"):
        found = verdict(learner, mutant)
    print(f"{found}: {learner}, {mutant.name}", file=sys.stderr)
    return found


def summary(outcomes, table):
    """The figures, from each mutant's outcome by its name."""
    counts = Counter(outcomes.values())
    names = {mutant.name for pool in population().values() for mutant in pool}
    yield Figure(
        f"mutants: a sample of {len(outcomes)} from {len(names):,}, {EACH} a learner",
        f"{counts['refuted']} refuted, {counts['unknown']} unknown, {counts['survivor']} survive",
        result=f"{1 - counts['survivor'] / len(outcomes):.0%} red",
    )
    survivors = [name for name, found in outcomes.items() if found == "survivor"]
    labels = Counter(table[name]["label"] for name in survivors if name in table)
    unread = [f"`{name}`".replace("|", r"\|") for name in survivors if name not in table]
    yield Figure(
        "survivors, by kind (model-labelled)",
        ", ".join(f"{label}: {count}" for label, count in labels.most_common()),
        result=f"unaccounted for: {', '.join(unread) or 'none'}",
        target="none unaccounted for",
        met=not unread,
    )
    wrong = counts["refuted"] + counts["unknown"] + labels["wrong"] + len(unread)
    yield Figure(
        "mutants that are red or labelled wrong: refuted",
        f"{counts['refuted']} of {wrong}",
        result=f"{counts['refuted'] / wrong:.0%}; {labels['wrong']} wrong and green",
        target="≥ 95%",
        met=counts["refuted"] >= 0.95 * wrong,
    )


def figures():
    if red := [learner for learner in FILES if verdict(learner, None, *QUICK) != "survivor"]:
        raise SystemExit(f"red with no mutation, so no verdict would mean anything: {red}")
    table = accounts()
    found = {m.name: outcome(learner, m, table.get(m.name)) for learner, m in sample()}
    yield from summary(found, table)

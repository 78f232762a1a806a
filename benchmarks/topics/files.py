"""`clusterproof run` on a CSV file, beside the script that a user would otherwise write.

Both are timed as whole processes, from the file on disk to the file with a cluster column. The
script reads with the csv module, plays the same learner through the library and checks nothing
about the file, so the difference is the cost or the gain of the reading and writing alone.
"""

import csv
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, seconds, speed_up

SCRIPT = """
import csv, sys
from fractions import Fraction
import clusterproof as cp
from clusterproof.impl.learners.registry import best_learner
from clusterproof.spec.concepts.registry import built_in_classes

source, output, name, k = sys.argv[1:]
with open(source, newline="") as file:
    header, *rows = csv.reader(file)
if name == "parity":
    points = [list(map(int, row[1])) for row in rows]
else:
    number = Fraction if "." in rows[0][1] else int
    points = [list(map(number, row[1:-1])) for row in rows]
problem = cp.Problem(points, built_in_classes()[name](), int(k))
target = cp.Partition.from_labels([row[-1] for row in rows])
game = cp.play(best_learner(problem.concepts), problem, target)
with open(output, "w", newline="") as file:
    writer = csv.writer(file, lineterminator="\\n")
    writer.writerow([*header, "cluster"])
    writer.writerows([*row, label] for row, label in zip(rows, game.rounds[-1].proposal.labels))
"""


def bit_strings(rng: random.Random, m: int) -> Iterator[list[object]]:
    """32 bits a point, under a secret parity."""
    yield ["id", "bits", "label"]
    secret = rng.getrandbits(32)
    for index in range(m):
        bits = rng.getrandbits(32)
        yield [index, f"{bits:032b}", (bits & secret).bit_count() % 2]


def planes(rng: random.Random, m: int) -> Iterator[list[object]]:
    """Whole numbers on three parallel planes."""
    yield ["id", "x", "y", "z", "label"]
    for index in range(m):
        x, y, label = rng.randrange(-(10**6), 10**6), rng.randrange(10**6), rng.randrange(3)
        yield [index, x, y, 2 * x - 3 * y + 7 * label, "abc"[label]]


def decimals(rng: random.Random, m: int) -> Iterator[list[object]]:
    """Measurements to four places, in four intervals."""
    yield ["id", "x", "label"]
    for index in range(m):
        x = rng.randrange(10**7)
        yield [index, f"{x / 10**4:.4f}", x // 2_500_000]


CASES = [
    ("32-bit strings", bit_strings, "parity", 2, 100),
    ("32-bit strings", bit_strings, "parity", 2, 200_000),
    ("whole numbers on 3 planes", planes, "hyperplanes", 3, 200_000),
    ("decimals in 4 intervals", decimals, "intervals", 4, 200_000),
]


def _python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def figures() -> Iterator[Figure]:
    """One figure a case. Where start-up is all there is, the target is only to keep up."""
    with tempfile.TemporaryDirectory() as folder:
        source, ours, theirs = (Path(folder, f"{name}.csv") for name in ("in", "ours", "theirs"))
        for what, rows, name, k, m in CASES:
            with source.open("w", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(rows(random.Random(0), m))
            options = ["--class", name, "-k", k, "--target", "label", "--output", ours]
            run = partial(_python, "-m", "clusterproof", "run", source, *options)
            script = partial(_python, "-c", SCRIPT, source, theirs, name, k)
            times = seconds(run, within=5), seconds(script, within=5)
            if ours.read_text() != theirs.read_text():
                raise AssertionError(f"run and the script disagree on {m:,} {what}")
            title = f"`run`, CSV to CSV: {m:,} rows of {what}"
            yield speed_up(title, times[0], "a csv script", times[1], 2 if m > 1000 else 1)

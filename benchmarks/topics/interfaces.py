"""Start-up, throughput and the use of a second core, through the interfaces that users call."""

import subprocess
import sys
import time
from pathlib import Path

import clusterproof as cp
from benchmarks import plain_harness
from benchmarks.measure import Figure, duration, seconds, speed_up
from benchmarks.wrong_linear import BOUND, Words

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"


def python(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def command(*arguments):
    python("-m", "clusterproof", *arguments)


def _start_up():
    bare = seconds(lambda: python("-c", "pass"), repeats=30)
    for what, call, limit in (
        ("`import clusterproof`", lambda: python("-c", "import clusterproof"), 2),
        ("`clusterproof --help`", lambda: command("--help"), 10),
    ):
        ratio = (ours := seconds(call, repeats=30)) / bare
        baseline = f"`python -c pass`: {duration(bare)}"
        yield Figure(what, duration(ours), baseline, f"{ratio:.1f}×", f"≤ {limit}×", ratio <= limit)


def _throughput(m, dim, budget=5):
    class Bounded(cp.Parity):
        def sample(self, rng, *_):
            return super().sample(rng, m, dim, 2)

        def hard_case(self, rng, *_):
            return super().hard_case(rng, m, dim, 2)

        def tiny(self):
            return ()

        def ladders(self):
            yield [cp.Size(m, dim, 2)]

    claims = cp.claims(Bounded(), cp.pure, BOUND)
    start = time.perf_counter()
    games = cp.check(Words, claims, budget=budget, jobs=1)["pure"].scope["games"]
    ours = games / (time.perf_counter() - start)
    theirs = (
        plain_harness.run(
            Words, claims, budget, plain_harness.linear(cp.Parity(), (m, m), (dim, dim))
        )[1]
        / budget
    )
    return Figure(
        f"games checked a second on one core, m = {m}, n = {dim}",
        f"{ours:,.0f}",
        f"plain harness: {theirs:,.0f}",
        f"{ours / theirs:.1f}×",
        "≥ 5×",
        ours >= 5 * theirs,
    )


def figures():
    yield from _start_up()
    yield from (_throughput(12, 5), _throughput(40, 16))
    for what, arguments in (
        ("`verify`", ["verify"]),
        ("`check --games 5000`", ["check", EXAMPLES / "parity.py", "--games", 5000]),
    ):
        one, two = (seconds(lambda: command(*arguments, "--jobs", n), repeats=1) for n in (1, 2))  # noqa: B023
        yield speed_up(f"{what} on two cores", two, "one core", one, 1.7)
    for example in ("spans.py", "cuts.py"):
        spent = seconds(lambda: command("verify", EXAMPLES / example))  # noqa: B023
        yield Figure(f"`verify {example}`, a proof of source with its games", duration(spent))
    for example in ("parity.py", "arcs.py"):
        Path("test_gate.py").write_text(
            "import runpy, clusterproof as cp\n"
            f"names = runpy.run_path({str(EXAMPLES / example)!r})\n"
            "test_it = cp.gate(names.get('Cosets') or names['Bisect'])\n"
        )
        spent = seconds(lambda: python("-m", "pytest", "test_gate.py"), repeats=1)
        yield Figure(f"`gate` under pytest, default scope, `{example}`", duration(spent))

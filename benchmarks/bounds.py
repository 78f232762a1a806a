"""`python -m benchmarks.bounds` prints the table of bounds in docs/learners.md.

With `--write`, it replaces the one on that page. Every game is seeded, and nothing is timed.
"""

import argparse
import re
from pathlib import Path
from typing import NamedTuple

from clusterproof.impl.learners import plain
from clusterproof.impl.learners.registry import LEARNERS, learner_named
from clusterproof.impl.teachers.strategies import first, random_teacher, stalling
from clusterproof.proofs.checking.generators.draw import draw_case
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.ledger.learner_entries import subject_of
from clusterproof.proofs.verdicts import Subject
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.invariants import QueryBound

PAGE = Path(__file__).resolve().parent.parent / "docs" / "learners.md"
TABLE = re.compile(r"(?<=<!-- python -m benchmarks\.bounds --write -->\n)(?:\|.*\n)*")


class Row(NamedTuple):
    """`claims` is the position of the class among the learner's declared claims."""

    concepts: str
    learner: str
    published: str
    size: Size
    cases: int = 12
    claims: int = 0


#: The size of the games of a learner that has no row of its own.
USUAL_POINTS = 100

ROWS = [
    Row("parity", "ClusterFunctional", "n + 1 (LR)", Size(200, 24, 2)),
    Row("linear, q = 3", "ClusterFunctional", "n + 1 (LR)", Size(200, 12, 3), claims=1),
    Row("hyperplanes", "ClusterHyperplanes", "O(k^(d+1)) (LR)", Size(40, 3, 3), 30),
    Row("hyperplanes", "ClusterPolynomial", "none", Size(40, 3, 3), 30),
    Row("intervals", "ClusterIntervals", "efficient (BB)", Size(1000, 1, 4)),
    Row("intervals, η = 3/4", "ClusterNoisyIntervals", "efficient (AZ)", Size(1000, 1, 3)),
    Row("disjunctions", "ClusterDisjunctions", "efficient (BB)", Size(1000, 12, 3), 6),
    Row("conjunctions", "ClusterConjunctions", "efficient, k fixed (BB)", Size(1000, 12, 2), 6),
    Row("rectangles", "ClusterRectangles", "O((k log m)³), d = 2 (AZ)", Size(16_000, 2, 2), 2),
    Row("half-spaces", "ClusterHalfSpaces", "none", Size(32, 2, 2)),
    Row("all partitions", "Halving", "O(k³ log N) (BB), O(k log N) (AZ)", Size(10, 1, 2)),
]


def rows() -> list[Row]:
    """The chosen rows, and a plain one for each other tuned learner that claims a bound."""
    chosen, others = {row.learner for row in ROWS}, []
    for name in (name for name in LEARNERS if name not in chosen):
        learner = learner_named(name)
        claims = candidates(learner)[0].claims
        has_bound = any(isinstance(each, QueryBound) for each in claims.invariants)
        is_twin = learner.__module__ == plain.__name__
        if has_bound and subject_of(learner) is Subject.CODE and not is_twin:
            concepts = claims.concepts
            size = Size(USUAL_POINTS, concepts.dims[:2][-1], concepts.k_values[:3][-1])
            under = "" if claims.contract == TRUTHFUL else f", `{claims.contract!r}`"
            others.append(Row(f"`{concepts!r}`{under}", name, "not recorded", size))
    return [*ROWS, *others]


def line(row: Row) -> str:
    """The longest game on seeded cases, of which every third is plain and the rest are hard."""
    candidate = candidates(learner_named(row.learner))[row.claims]
    games = []
    for seed in range(row.cases):
        case = draw_case(candidate, Dice(seed), row.size, hard=seed % 3 > 0)
        games += [
            play_refereed(candidate, *case, each)
            for each in (first, stalling, random_teacher(seed))
        ]
    if broken := [game.breaches for game in games if game.breaches or not game.finished]:
        raise SystemExit(f"{row.learner} broke a claim: {list(broken[0])}")
    worst = max(games, key=lambda game: len(game.rounds))
    formulas = [
        re.fullmatch("no game takes more than (.*) queries", each.statement)[1].replace("|", r"\|")
        for each in candidate.claims.invariants
        if isinstance(each, QueryBound)
    ]
    bound = min(value for _, value in worst.referee.bounds)
    cells = (
        row.concepts,
        f"`{row.learner}`",
        row.published,
        " and ".join(formulas),
        "; ".join(f"{each:,}" for each in row.size),
        f"{len(worst.rounds):,} of {bound:,}, in {len(games)} games",
    )
    return f"| {' | '.join(cells)} |\n"


def table() -> str:
    head = "| class | learner | published bound | bound checked here | m; d; k | worst case found |"
    return f"{head}\n|---|---|---|---|---|---|\n" + "".join(map(line, rows()))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bounds", description=__doc__)
    parser.add_argument("--write", action="store_true", help="update docs/learners.md")
    write, text = parser.parse_args().write, table()
    print(text, end="")
    if write:
        page = PAGE.read_text(encoding="utf-8")
        PAGE.write_text(TABLE.sub(lambda _: text, page), encoding="utf-8")


if __name__ == "__main__":
    main()

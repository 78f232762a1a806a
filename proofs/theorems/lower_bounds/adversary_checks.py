"""The counting lemma's teacher, against every shipped learner."""

from __future__ import annotations

from functools import cache
from math import comb

from clusterproof.impl.learners.registry import LEARNERS
from clusterproof.impl.teachers.adversary import Adversary
from clusterproof.impl.version_space import space_of
from clusterproof.proofs.ledger.entry import PAPER, Topic, refuted, sampled
from clusterproof.proofs.theorems.shipped.declaration import shipped_candidates
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.claims import distinct_points
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.problem import Problem, sample
from clusterproof.spec.query_bounds import counting_bound
from clusterproof.spec.transcript import Transcript

ENTRIES = Topic()

#: Few enough for every class to list its targets.
POINTS = 7
#: How many samples to try for one with no repeated point.
_SEEDS = 100


def _rich_problem(concepts: ConceptClass) -> Problem:
    """Distinct points with many targets, so that the bound is more than a query or two."""
    is_wide = concepts.dims[-1] > 5  # as bits are, which need more dimensions for many targets
    dim = max(dim for dim in concepts.dims if dim <= 6) if is_wide else concepts.dims[:3][-1]
    k = concepts.implied_k or 4
    cases = (sample(concepts, POINTS, dim, k, seed=seed) for seed in range(_SEEDS))
    return next(problem for problem, target in cases if distinct_points(problem, target))


def _shortfall(game: Transcript) -> str | None:
    """How the game falls short of the lemma, if it does."""
    problem, target, space = game.problem, game.target, space_of(game.problem)
    alive = space.everything
    for number, played in enumerate(game.rounds, 1):
        if target is None or not problem.contract.allows(played.reply, played.proposal, target):
            return f"reply {number} is not true of the final target"
        left = alive & space.allowing(played.reply, played.proposal)
        if left.bit_count() * comb(problem.m, 2) < alive.bit_count() - 1:
            return f"reply {number} keeps only {left.bit_count()} of {alive.bit_count()} targets"
        alive = left
    bound = counting_bound(problem.m, len(space.targets))
    return f"{game.queries} queries are under the bound {bound}" if game.queries < bound else None


@ENTRIES.claim(
    "counting.teacher",
    "a teacher that keeps the largest version space holds every shipped learner to the counting "
    "bound, and each reply keeps at least one in C(m, 2) of the other targets",
    source=f"{PAPER}, the counting lemma",
    method="one game for each learner and class",
    seconds=1,
)
def _holds_every_learner() -> Finding:
    problem_of, rows = cache(_rich_problem), {}
    for candidate in shipped_candidates():
        problem = problem_of(candidate.claims.concepts)
        game = Adversary(problem).against(candidate.factory)
        if why := _shortfall(game):
            return refuted(f"{candidate.name}: {why}", game)
        targets = len(problem.targets())
        bound = counting_bound(problem.m, targets)
        row = {"targets": targets, "bound": bound, "queries": game.queries}
        rows[f"{candidate.name}.{problem.concepts.slug}"] = row
    bounds = [row["bound"] for row in rows.values()]
    summary = f"{len(LEARNERS)} learners in {len(rows)} games on {POINTS} points"
    summary += f", with bounds of {min(bounds)} to {max(bounds)}"
    return sampled(summary, **rows)

"""Drawing the problems, targets and teachers of sampled games."""

from __future__ import annotations

from clusterproof.impl.teachers import strategies as teachers
from clusterproof.impl.teachers.strategies import Preference
from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.proofs.checking.generators.code_constants import constants_in
from clusterproof.proofs.checking.generators.domain import allows_k
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError, TooLarge, Undecided
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.problem import Problem

#: On more points than this, numbers that share a hash would make every dict of them slow.
COLLIDING_POINTS = 100
#: The share of sizes that are taken from the learner's own code, where it has one that fits.
FROM_CODE_SHARE = 0.2
#: The share of sizes at which there are about as many clusters as points, or more.
CROWDED_SHARE = 0.05
#: The share of teachers that reply at random. The others have habits, which build longer games.
RANDOM_TEACHER_SHARE = 0.35


def dice_for(candidate: Candidate, *seed: object) -> Dice:
    """Dice that depend on nothing but `seed` and the learner's code."""
    rng = Dice(repr(seed))
    rng.constants = constants_in(candidate.code)
    return rng


def draw_case(candidate: Candidate, rng: Dice, size: Size, *, hard: bool = True) -> Case | None:
    """A case of about this size that meets the assumptions, or None if this draw does not.

    Raises `TooLarge` if the class refuses the size.
    """
    concepts, rng.colliding = candidate.claims.concepts, size.m <= COLLIDING_POINTS
    try:
        rows, labels = (concepts.hard_case if hard else concepts.sample)(rng, *size)
        problem = candidate.claims.problem_on(rows, size.k, seed=rng.getrandbits(31))
        target = Partition.from_labels(labels)
        if target.m != problem.m:
            raise InputError(f"it gave {target.m} labels for {problem.m} points")
        # The built-in classes' samplers are tested against their membership once and for all.
        if not concepts.built_in:
            problem.target(target)
    except TooLarge:
        raise
    except Exception as error:
        raise Undecided(
            f"sampling from {concepts!r} with {size} failed: {type(error).__name__}: {error}"
        ) from error
    if candidate.assumes(problem, target):
        return problem, target
    return _mend(candidate, problem, target)


def _mend(candidate: Candidate, problem: Problem, target: Partition) -> Case | None:
    """The case with its repeats dropped and no spare k, if that meets the assumptions."""
    kept = sorted({point: index for index, point in enumerate(problem.points)}.values())
    points, smaller = [problem.points[index] for index in kept], target.restrict(kept)
    ks = sorted({problem.concepts.implied_k or len(smaller), problem.k}, reverse=True)
    cases = (candidate.case(problem, smaller, points=points, k=k) for k in ks)
    return next(filter(None, cases), None)


def draw_size(candidate: Candidate, rng: Dice, rung: Size) -> Size:
    """A size up to the rung: mostly at it or just below, sometimes at a corner."""
    concepts = candidate.claims.concepts

    def up_to(top: int) -> int:
        near = [c + step for c in rng.constants for step in (0, 1) if top // 2 <= c + step <= top]
        options = (top, top, max(1, top - 1), rng.randint(1 + top // 2, top), rng.randint(1, top))
        return rng.choice(near if near and rng.chance(FROM_CODE_SHARE) else options)

    m, dim, k = up_to(rung.m), up_to(rung.dim), up_to(rung.k)
    k = k if allows_k(concepts, k) else rung.k
    if rng.chance(CROWDED_SHARE):
        m = min(rung.m, max(1, k + rng.randint(-2, 2)))
    return Size(m, dim if dim in concepts.dims else rung.dim, k)


def _snowball(turn: Turn, clusters: Indices) -> list[int]:
    """The largest cluster and then the smallest ones, which builds long chains."""
    order = teachers.smallest(turn, clusters)
    return order[-1:] + order[:-1]


def _ends(turn: Turn, clusters: Indices) -> list[int]:
    """The last cluster and then the first ones."""
    return [len(clusters) - 1, *range(len(clusters) - 1)] if len(clusters) else []


ORDERS = (
    teachers.earliest,
    teachers.latest,
    teachers.smallest,
    teachers.largest,
    _snowball,
    _ends,
)


def draw_teacher(rng: Dice) -> Teacher:
    """A random teacher, one with fixed habits, or one that mixes two habits."""
    if rng.chance(RANDOM_TEACHER_SHARE):
        return teachers.random_teacher(rng)
    habits = [
        Preference(rng.choice(ORDERS), rng.chance(0.5), rng.chance(0.5))
        for _ in range(rng.choice((1, 1, 2)))
    ]
    return habits[0] if len(habits) == 1 else lambda turn: rng.choice(habits)(turn)

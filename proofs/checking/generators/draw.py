"""Drawing the problems, targets and teachers of sampled games."""

from __future__ import annotations

import inspect
import types
from collections.abc import Iterator

from clusterproof.impl.teachers import strategies as teachers
from clusterproof.impl.teachers.strategies import Preference
from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.proofs.checking.generators.lookup import generator_for
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError, Undecided
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.problem import Problem

Case = tuple[Problem, Partition]

ATTEMPTS = 20


def draw_case(candidate: Candidate, rng: Dice, size: Size, *, hard: bool = True) -> Case | None:
    """A case of about this size that meets the assumptions, or None if this draw does not."""
    concepts, rng.colliding = candidate.claims.concepts, size.m <= 100
    try:
        rows, labels = (generator_for(concepts).hard_case if hard else concepts.sample)(rng, *size)
        seed = rng.getrandbits(31)
        problem = Problem(rows, concepts, size.k, seed=seed, contract=candidate.claims.contract)
        target = Partition.from_labels(labels)
        if target.m != problem.m:
            raise InputError(f"it gave {target.m} labels for {problem.m} points")
        # The built-in classes' samplers are tested against their membership once and for all.
        if not concepts.built_in:
            problem.target(target)
    except Exception as error:
        raise Undecided(
            f"sampling from {concepts!r} with {size} failed: {type(error).__name__}: {error}"
        ) from error
    return (
        (problem, target)
        if candidate.assumes(problem, target)
        else _mend(candidate, problem, target)
    )


def _mend(candidate: Candidate, problem: Problem, target: Partition) -> Case | None:
    """The case with its repeats dropped and no spare k, if that meets the assumptions."""
    kept = sorted({point: index for index, point in enumerate(problem.points)}.values())
    smaller = target.restrict(kept)
    ks = {problem.concepts.implied_k or len(smaller), problem.k}
    cases = (
        variant(candidate, problem, [problem.points[i] for i in kept], smaller, k)
        for k in sorted(ks, reverse=True)
    )
    return next(filter(None, cases), None)


def variant(
    candidate: Candidate,
    like: Problem,
    points: object,
    target: Partition,
    k: int,
    seed: int | None = None,
) -> Case | None:
    """The case with these parts, if it is in the class and meets the assumptions."""
    seed = like.seed if seed is None else seed
    try:
        problem = Problem(points, like.concepts, k, seed=seed, contract=like.contract)
        problem.target(target)
    except Exception:  # a user's class need not expect points that its sampler never gives
        return None
    return (problem, target) if candidate.assumes(problem, target) else None


def draw_size(candidate: Candidate, rng: Dice, rung: Size) -> Size:
    """A size up to the rung: mostly at it or just below, sometimes at a number from the code."""
    concepts = candidate.claims.concepts

    def up_to(top: int) -> int:
        near = [c + step for c in rng.constants for step in (0, 1) if top // 2 <= c + step <= top]
        options = (top, top, max(1, top - 1), rng.randint(1 + top // 2, top), rng.randint(1, top))
        return rng.choice(near if near and rng.chance(0.2) else options)

    dim, k = up_to(rung.dim), up_to(rung.k)
    return Size(
        up_to(rung.m),
        dim if dim in concepts.dims else rung.dim,
        k if k in concepts.k_values else rung.k,
    )


def _snowball(turn: Turn, clusters: Indices) -> list[int]:
    """The largest cluster and then the smallest ones, which builds long chains."""
    order = teachers.smallest(turn, clusters)
    return order[-1:] + order[:-1]


def _ends(turn: Turn, clusters: Indices) -> list[int]:
    """The last cluster and then the first ones."""
    return [len(clusters) - 1, *range(len(clusters) - 1)] if len(clusters) else []


_ORDERS = (
    teachers.earliest,
    teachers.latest,
    teachers.smallest,
    teachers.largest,
    _snowball,
    _ends,
)


def draw_teacher(rng: Dice) -> Teacher:
    """A random teacher, one with fixed habits, or one that mixes two habits."""
    if rng.chance(0.35):
        return teachers.random_teacher(rng)
    habits = [
        Preference(rng.choice(_ORDERS), rng.chance(0.5), rng.chance(0.5))
        for _ in range(rng.choice((1, 1, 2)))
    ]
    return habits[0] if len(habits) == 1 else lambda turn: rng.choice(habits)(turn)


def constants_in(factory: object) -> list[int]:
    """The integers above 8 in the learner's code and in what that code names.

    A limit, a modulus or a block size that the author wrote down is where a bug would hide.
    """
    module = getattr(getattr(factory, "func", factory), "__module__", None)
    found: set[int] = set()
    seen: dict[int, object] = {}
    pending = [factory]
    while pending and len(seen) < 5000:
        item = pending.pop()
        if type(item) is int:
            found.add(abs(item))
        elif type(item) is float and 0 < abs(item) < 1e300:
            found.add(round(max(abs(item), 1 / max(abs(item), 1e-300))))
        elif id(item) not in seen:
            seen[id(item)] = item
            pending += _parts(item, module)
    return sorted(value for value in found if 8 < value < 2**1024)


def _parts(item: object, module: str | None) -> Iterator[object]:
    if isinstance(item, tuple):
        yield from item[:20]
    elif isinstance(item, types.CodeType):
        yield from item.co_consts
    elif isinstance(item, type) and item.__module__ == module:
        yield from (value for name, value in vars(item).items() if name != "__firstlineno__")
        yield from item.__bases__
    elif isinstance(item, types.FunctionType) and item.__module__ == module:
        yield from (item.__code__, item.__defaults__)
        try:
            named = inspect.getclosurevars(item)
        except ValueError:  # an empty cell
            return
        yield from (*named.nonlocals.values(), *named.globals.values())
    elif isinstance(item, staticmethod | classmethod):
        yield item.__func__

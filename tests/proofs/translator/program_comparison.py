"""Running one program both in Python and through the translator."""

from fractions import Fraction
from typing import NamedTuple

import clusterproof as cp
from clusterproof.proofs.axioms.sets import Set
from clusterproof.proofs.kernel.terms import Bool, Int, Real
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.translator.reading import Outside, Refusal
from clusterproof.proofs.translator.run import PathEnds
from tests.proofs.translator.source_files import load
from tests.proofs.translator.unrolling import Unrolling

#: The ways in which a comparison can end well. The translator may ask for more than Python does,
#: as when an index is negative, or `any` stops before an item that would raise.
SAME, RAISES, STRICTER, REFUSED = "same values", "both fail", "only a goal fails", "refused"

_PROBLEMS = [
    cp.Problem(points, cp.AllPartitions(), 2)
    for points in (
        [[5]],
        [[1, 0], [Fraction(-1, 2), 3]],
        [[2], [Fraction(1, 3)], [2]],
        [[0, 0], [2, 1], [-1, 1]],
        [[1, 1], [0, 0], [Fraction(5, 2), Fraction(5, 2)], [0, 3]],
    )
]
_SORTS = (Int, Real, Bool, Set, s.Clustering)


class Mismatch(AssertionError):
    """The translation says something that the real run shows to be false."""


class Inputs(NamedTuple):
    """What a program is run on. `variables` are the first values of n, q, b, S and P."""

    problem: cp.Problem
    target: cp.Partition
    reply: object
    variables: tuple


def random_inputs(rng):
    """Inputs on at most four points."""
    problem = rng.choice(_PROBLEMS)
    points = range(problem.m)
    S, first, second = (frozenset(a for a in points if rng.random() < 0.6) for _ in range(3))
    P = cp.Partition.from_labels([rng.randrange(3) for _ in points])
    variables = rng.randint(-3, 4), Fraction(rng.randint(-5, 5), 2), rng.random() < 0.5, S, P
    reply = rng.choice([None, cp.Split(first), cp.Merge(first, second)])
    return Inputs(problem, rng.choice(problem.targets()), reply, variables)


def compare(source, inputs):
    """How the two runs of the source's `Program` agree. Raises `Mismatch` if they do not."""
    program = load(source)["Program"]
    run = Unrolling(program, inputs.problem, inputs.target)
    try:
        result = _translated(run, inputs)
    except (Outside, Refusal):
        return REFUSED
    is_safe = not run.false_goals()

    def mismatch(what):
        return Mismatch(f"{what}\n\n{inputs}\npoints = {list(inputs.problem.points)}\n\n{source}")

    try:
        real = program(inputs.problem, inputs.target)
        expected = real.run(inputs.problem, inputs.reply, *inputs.variables), vars(real)
    except Exception as error:
        if is_safe:
            raise mismatch(f"every goal is true, and yet Python raises {error!r}") from error
        return RAISES
    if not is_safe:
        return STRICTER
    if result is None or not run.values.all_hold((*run.facts, *run.state.path)):
        raise mismatch("the translation rules out the real run")
    if (found := (run.values.of(result), run.attribute_values())) != expected:
        raise mismatch(f"Python gives\n{expected}\nand the translation gives\n{found}")
    return SAME


def _translated(run, inputs):
    """The result of `Program.run`, or None if the translator finds that no run gets to its end."""
    variables = map(run.values.term_for, inputs.variables, _SORTS)
    try:
        run.call("__init__", s.problem, s.the_target)
        return run.call("run", s.problem, run.record_of(inputs.reply), *variables)
    except PathEnds:
        return None

"""Choosing the values that a fact is tried on.

The solver trusts a fact for every number, so the numbers are chosen here, from the formula. Those
that a structure lists are tried as well, and limit nothing.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import filterfalse, islice, permutations, product
from typing import Any

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Fact
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Literal,
    Number,
    Real,
    Term,
    subterms,
)

#: How many combinations of a structure's own values are tried. Past this, they are drawn at random.
MAX_INSTANCES = 1500
#: Every meaning must cope with numbers up to this size. It is past a byte's sign bit, and yet
#: leaves a recursive or a cubic meaning quick.
MODERATE = 130
#: Numbers grow until they pass this. Floats still count exactly here, so ceil(n / 2) is right.
HUGE = 10**13
#: How far to look for the place where a comparison turns. No meaning is called to find it.
_FARTHEST = 10**40
#: Few enough that random draws often meet a condition such as a + b = c.
_SMALL = (0, 1, -1, 2, -2, 3, -3)
_BY_SIZE = sorted(range(-MODERATE, MODERATE + 1), key=lambda n: (abs(n), n < 0))
#: Enough to sweep the edges of two parameters whole, given the usual number of random draws.
SWEPT_A_DRAW = 3
_FRACTIONS = tuple(Fraction(n, d) for d in (2, 3, 10, MODERATE) for n in (1, -1, d + 1, -d - 1))
_COMPARISONS = ("=", "<", "<=", ">", ">=")

#: A value for each of a fact's parameters.
Instance = tuple[Any, ...]
Step = Callable[[Instance], Instance]
#: The small, notable and moderate numbers of each numeric parameter, by its position.
_Pools = dict[int, tuple[Sequence[Any], ...]]


def size(number: int | Fraction) -> int:
    """How far a number is from being simple: 1/1000 counts as 1000 does."""
    return max(abs(number.numerator), number.denominator)


class Instances:
    """The instances of one fact in one structure. The same seed gives the same ones."""

    def __init__(self, fact: Fact, structure: Structure, seed: int) -> None:
        self._parameters, self._rng = fact.parameters, random.Random(seed)
        self._domains = [structure.domain(type(each)) for each in fact.parameters]
        self._lists_all = math.prod(map(len, self._domains)) <= MAX_INSTANCES
        #: The positions of the parameters that are numbers.
        self.numeric = [i for i, each in enumerate(fact.parameters) if isinstance(each, Number)]
        terms = list(subterms(fact.formula)) if self.numeric else []
        self._constants = {structure.value(t) for t in terms if self._is_constant(t, structure)}
        # For each comparison in plain arithmetic: left − right, and the parameters in it.
        self._gaps = [
            (structure.function(gap, fact.parameters), inside)
            for gap in _gaps(terms)
            if (inside := self._positions_in(gap))
        ]

    def _is_constant(self, term: Term, structure: Structure) -> bool:
        known = isinstance(term.op, Literal) or term.op in structure.meanings
        return known and isinstance(term, Number) and not term.args

    def _positions_in(self, term: Term) -> list[int]:
        symbols = {each.op for each in subterms(term)}
        return [i for i in self.numeric if self._parameters[i].op in symbols]

    def size(self, values: Instance) -> int:
        """The size of its largest number."""
        return max(size(values[i]) for i in self.numeric)

    def grows(self, values: Instance, grown: Instance) -> bool:
        """Whether a step changed anything. Zero is its own double."""
        return any(values[i] != grown[i] for i in self.numeric)

    def listed(self) -> Iterator[Instance]:
        """Combinations of the values that the structure lists."""
        if self._lists_all:
            return product(*self._domains)
        return zip(*(self._rng.choices(d, k=MAX_INSTANCES) for d in self._domains), strict=True)

    def chosen(self, draws: int) -> tuple[list[Instance], list[Instance]]:
        """Instances that must be tried, smallest first, and larger ones to try if time allows.

        The first have only moderate numbers, and edges: those where a comparison changes sides.
        """
        edges = {i: self._edges(i) for i in self.numeric}
        pools = {i: self._pools(i, edges[i]) for i in self.numeric}
        instances = []
        for i, (small, notable, moderate) in pools.items():
            some_moderate = self._rng.sample(moderate, min(draws, len(moderate)))
            for number in (*small, *notable, *some_moderate):
                instances.append(_with(self._draw(pools), i, number))
        if len(self._parameters) > 1:
            instances += self._corners(pools, draws)
            instances += self._sweeps(pools, edges, SWEPT_A_DRAW * draws)
            instances += (self._aligned(self._draw(pools)) for _ in range(draws))
        if len(self.numeric) == len(self._parameters):
            instances = list(dict.fromkeys(instances))
        required: list[Instance] = []
        larger: list[Instance] = []
        for values in sorted(filterfalse(self._was_listed, instances), key=self.size):
            must = all(size(values[i]) <= MODERATE or values[i] in edges[i] for i in self.numeric)
            (required if must else larger).append(values)
        return required, larger

    def _corners(self, pools: _Pools, limit: int) -> Iterator[Instance]:
        """Every combination of the smallest numbers, as many of those as fit within the limit."""
        each = math.floor(limit ** (1 / len(self.numeric)))
        for numbers in product(_BY_SIZE[:each], repeat=len(self.numeric)):
            fixed = dict(zip(self.numeric, numbers, strict=True))
            yield tuple(fixed.get(i, value) for i, value in enumerate(self._draw(pools)))

    def _sweeps(self, pools: _Pools, edges: dict[int, list[Any]], limit: int) -> Iterator[Instance]:
        """One parameter held at the edge of its guard, while another runs through its numbers.

        An axiom that fails along a line, such as n = 2k + 1, is met there, and seldom by chance.
        """
        pairs = permutations(self.numeric, 2)
        lines = [(i, edge, j) for i, j in pairs for edge in dict.fromkeys(edges[i])]
        for number, (i, edge, j) in islice(product(_BY_SIZE, lines), limit):
            yield _with(_with(self._draw(pools), i, edge), j, number)

    def _was_listed(self, values: Instance) -> bool:
        return self._lists_all and all(values[i] in self._domains[i] for i in self.numeric)

    def _pools(self, i: int, edges: Sequence[Any]) -> tuple[Sequence[Any], ...]:
        """Small numbers, those that the formula suggests, and moderate ones, for one parameter."""
        near = (
            n for c in sorted(self._constants) for sign in (1, -1) for n in self._near(i, sign * c)
        )
        notable = list(dict.fromkeys([*edges, *near, MODERATE, -MODERATE]))
        moderate = range(-MODERATE, MODERATE + 1)
        if type(self._parameters[i]) is Int:
            return _SMALL, notable, moderate
        fractions = (Fraction(n, self._rng.randint(2, 12)) for n in moderate)
        return (*_SMALL, *_FRACTIONS), notable, [*moderate, *fractions]

    def _near(self, i: int, number: int | Fraction) -> list[Any]:
        """The number and its neighbours on both sides, as values of one parameter."""
        if type(self._parameters[i]) is Int:
            return [math.floor(number) + offset for offset in (0, -1, 1)]
        tiny = Fraction(1, 1000 * number.denominator)
        return [number + offset for offset in (0, -tiny, tiny, -1, 1)]

    def _edges(self, i: int) -> list[Any]:
        """The numbers around each place where a comparison of this parameter alone turns."""
        zeros = (0,) * len(self._parameters)
        alone = (gap for gap, inside in self._gaps if inside == [i])
        return [n for gap in alone for turn in _turns(gap, zeros, i) for n in self._near(i, turn)]

    def _draw(self, pools: _Pools) -> Instance:
        """Half of the draws have only small numbers. The others mix all kinds."""
        rng, only_small = self._rng, self._rng.random() < 0.5
        values = []
        for i, domain in enumerate(self._domains):
            if i in pools:
                domain = pools[i][0] if only_small else rng.choice([*pools[i], domain or _SMALL])
            values.append(rng.choice(domain))
        return tuple(values)

    def _aligned(self, values: Instance) -> Instance:
        """The instance with some comparisons made tight, since chance would seldom meet m = 7n."""
        rng = self._rng
        for gap, inside in self._gaps:
            if rng.random() < 0.5:
                i = rng.choice(inside)
                near = self._near(i, _root(gap, values, i))
                values = _with(values, i, near[0] if rng.random() < 0.5 else rng.choice(near))
        return values

    def climbs(self, met: Sequence[Instance]) -> Iterator[tuple[Instance, Step]]:
        """Where to start among instances that met the fact's condition, and how to grow from there.

        Numbers only double, so that a costly meaning is seen to slow down before it can hang.
        """
        for i in self.numeric if met else ():
            ranked = sorted(met, key=lambda values: values[i])
            moves = [_doubled, _doubled_and_odd, *[_halved] * (type(self._parameters[i]) is Real)]
            for start, move in product((ranked[0], ranked[-1], self._rng.choice(met)), moves):
                yield start, _step(move, [i])
                if len(self.numeric) > 1 and move is not _halved:
                    yield start, _step(move, self.numeric)


def _gaps(terms: Sequence[Term]) -> Iterator[Term]:
    """left − right, for each comparison of numbers that needs no meaning to be called."""
    for term in terms:
        if term.op in _COMPARISONS and isinstance(left := term.args[0], Number):
            gap = type(left)("-", *term.args)
            if all(_is_arithmetic(each) for each in subterms(gap)):
                yield gap


def _is_arithmetic(term: Term) -> bool:
    return isinstance(term, Number | Bool) and not (isinstance(term.op, Function) and term.args)


def _root(gap: Callable[..., Any], values: Instance, i: int) -> Any:
    """The value of one parameter that closes the gap, if the gap is linear in it."""
    at_zero, at_one = (gap(*_with(values, i, number)) for number in (0, 1))
    return values[i] if at_zero == at_one else Fraction(at_zero) / (at_zero - at_one)


def _turns(gap: Callable[..., Any], zeros: Instance, i: int) -> Iterator[Any]:
    """Where a gap in one parameter changes sign, at most once on each side of zero."""

    def at(number: Any) -> Any:
        return gap(*_with(zeros, i, number))

    sides = [_FARTHEST, -_FARTHEST]
    if at(root := _root(gap, zeros, i)) == 0:
        yield root
        sides = [far for far in sides if far * root < 0]
    # A gap such as n² − 900 or |n| − 30 needs bisection.
    for far in (far for far in sides if at(far) * at(0) <= 0):
        near = 0
        while abs(far - near) > 1:
            middle = (near + far) // 2
            near, far = (near, middle) if at(middle) * at(0) <= 0 else (middle, far)
        yield far


def _with(values: Instance, i: int, value: Any) -> Instance:
    return (*values[:i], value, *values[i + 1 :])


def _step(move: Callable[[Any], Any], positions: Sequence[int]) -> Step:
    return lambda values: tuple(move(v) if i in positions else v for i, v in enumerate(values))


def _doubled(number: Any) -> Any:
    return 2 * number


def _doubled_and_odd(number: Any) -> Any:
    return 2 * number + (1 if number >= 0 else -1)


def _halved(number: Any) -> Any:
    return Fraction(number, 2)

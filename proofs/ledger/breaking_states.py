"""A state in which a step of a proof fails, in the program's own variables. It decides nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from clusterproof.proofs.axioms import flats, game, partitions, powers, sets, sums
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.finite_models import small_model
from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Number,
    Term,
    bound_symbols,
    choose,
    quantified,
    subterms,
    total,
)
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.shapes import shape
from clusterproof.proofs.translator.run import Goal
from clusterproof.proofs.translator.values import Listed, Record, Value
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import InputError, Undecided
from clusterproof.spec.invariants import Step
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import Merge, Split

#: States are looked for on up to so many points, with `bit_length` right for numbers below this.
MOST_POINTS, SMALL_NUMBERS = 4, 33


class Vocabulary:
    """The library's symbols. When a proof is copied to a worker, this is copied with it."""

    def __init__(self) -> None:
        self.m, self.d, self.k, self.target = s.m, s.d, game.k, game.target
        self.point, self.index, self.labels = s.point, partitions.index, s.labels
        self.member, self.size, self.summed = sets.member, sets.size, sums.summed
        self.rows, self.coordinate, self.item_at = s.rows, s.coordinate, dict(s.ITEM_AT)
        self.bit_length, self.rank, self.count = powers.bit_length, s.rank, s.count
        self.spot, self.inside, self.dim = s.spot, flats.inside, flats.dim


def breaking_state(
    goal: Goal, formulas: Sequence[Bool], words: Vocabulary
) -> list[tuple[str, str]]:
    """The variables at each moment that leads to the goal, if the formulas have a small model."""
    for m in range(1, MOST_POINTS + 1):
        journal.beat()
        with suppress(Undecided):
            if model := small_model([*formulas, *_on_exactly(m, formulas, words)], sizes=[m]):
                return list(_Reader(model.structure, formulas, m, words).moments(goal))
    return []


def _on_exactly(m: int, formulas: Sequence[Bool], words: Vocabulary) -> Iterator[Bool]:
    """That there are m points, and that sizes and sums are what they would really be."""
    points, terms = [words.point(i) for i in range(m)], list(subterms(*formulas))
    bound = bound_symbols(terms)
    yield words.m == m
    yield from (words.index(a) == i for i, a in enumerate(points))
    if any(term.op is words.bit_length for term in terms):
        yield from (words.bit_length(n) == n.bit_length() for n in range(SMALL_NUMBERS))
    counts = {}
    for term in (each for each in terms if each.op in (words.size, words.summed)):
        key, over = shape([term], bound.__contains__)
        counts[key] = term, over
    for term, over in counts.values():
        (whole,) = term.args
        parts = (
            choose(words.member(a, whole), 1, 0)
            if term.op is words.size
            else words.item_at[Int](whole, a)
            for a in points
        )
        yield quantified("forall", over, term == total(parts))


class _Reader:
    """Reads the program's values out of a model."""

    def __init__(
        self, model: Structure, formulas: Sequence[Bool], m: int, words: Vocabulary
    ) -> None:
        self._value, self._words = model.value, words
        self._points = [words.point(i) for i in range(m)]
        self._mentioned = {
            _key(term)
            for term in subterms(*formulas)
            if not isinstance(term, Bool) or not term.args
        }

    def moments(self, goal: Goal) -> Iterator[tuple[str, str]]:
        """Each moment, with those of its variables that matter and have changed."""
        words, shown = self._words, dict[str, str]()
        problem = {
            "m": str(len(self._points)),
            "dim": str(self._value(words.d)),
            "k": str(self._value(words.k)),
        }
        with suppress(InputError):
            problem["points"] = self._text(Listed(words.rows, is_list=False))
        problem["target"] = self._clusters(words.target)
        yield "the problem", ", ".join(f"{name} = {text}" for name, text in problem.items())
        for title, names in goal.views:
            new = {}
            for name, value in _flattened(names):
                with suppress(InputError):
                    if (text := self._text(value)) != shown.get(name):
                        new[name] = shown[name] = text
            if new:
                yield title, ", ".join(f"{name} = {text}" for name, text in new.items())

    def _text(self, value: Value) -> str:
        """Raises `InputError` for what plays no part in the goal, and so has no value."""
        match value:
            case tuple():
                return f"({', '.join(map(self._text, value))})"
            case Record() if value.kind in (Split, Merge):
                return f"{value.kind.__name__}({', '.join(map(self._text, value.fields.values()))})"
            case Listed() if _key(value.term) in self._mentioned:
                at = next(
                    f for f in self._words.item_at.values() if f.domain[0] is type(value.term)
                )
                return f"[{', '.join(self._term(at(value.term, a)) for a in self._points)}]"
            case Number() | Bool():
                return self._term(value)
            case Term() if _key(value) in self._mentioned:
                return self._term(value)
        raise InputError("it plays no part")

    def _term(self, term: Term) -> str:
        words, value = self._words, self._value
        match term:
            case Number() | Bool():
                return str(value(term))
            case sets.Set():
                return self._where(words.member(a, term) for a in self._points)
            case s.Clustering():
                return self._clusters(words.labels(term))
            case s.Row():
                axes = range(min(value(words.d), MOST_POINTS))
                return f"({', '.join(str(value(words.coordinate(term, j))) for j in axes)})"
            case flats.Flat():
                on_it = self._where(words.inside(words.spot(a), term) for a in self._points)
                return f"the {value(words.dim(term))}-flat on {on_it}"
            case s.Space():
                return f"a span of dimension {value(words.rank(term))}"
            case s.Clusterings():
                return f"a set of {value(words.count(term))} partitions"
        raise InputError("it has no short form")

    def _where(self, conditions: Iterator[Bool]) -> str:
        return f"{{{', '.join(str(a) for a, each in enumerate(conditions) if self._value(each))}}}"

    def _clusters(self, labels: Term) -> str:
        label = self._words.item_at[Int]
        return str(
            Partition.from_labels([self._value(label(labels, a)) for a in self._points]).lists()
        )


def _key(term: Term) -> object:
    return shape([term], lambda _: False)[0]


def _flattened(names: Any) -> Iterator[tuple[str, Value]]:
    """The variables, with a step's number and proposal in place of the step."""
    for name, value in names.items():
        if isinstance(value, Record) and value.kind is Step:
            yield from ((field, value.fields[field]) for field in ("queries", "proposal"))
        elif name != "target":
            yield name, value

"""The functions of Python itself that a proved learner may call."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from clusterproof.proofs.axioms.partitions import Point, index
from clusterproof.proofs.axioms.sums import summed
from clusterproof.proofs.kernel.terms import Bool, Int, Number, Term, as_sort, choose
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.translator.containers import (
    how_many,
    items_of,
    list_of,
    list_where,
    set_of,
    set_where,
)
from clusterproof.proofs.translator.operators import call_method, number, truth
from clusterproof.proofs.translator.reading import Outside
from clusterproof.proofs.translator.run import Run
from clusterproof.proofs.translator.values import (
    FALSE,
    MEMBER_SORT,
    NONE,
    TRUE,
    Iterated,
    Keyed,
    Known,
    Listed,
    Range,
    Record,
    Value,
    all_numbers,
    both,
    chosen,
    either,
    is_literal,
    kind,
    negated,
    point_at,
)
from clusterproof.spec.replies import Accept, Merge, Split


def _integer(value: Value) -> Int:
    if not isinstance(whole := number(value), Int):
        raise Outside("a rational is used as an integer; round it with math.floor")
    return whole


def _range(run: Run, first: Value, second: Value | None = None, /) -> Value:
    start, stop = (as_sort(Int, 0), first) if second is None else (first, second)
    return Range(_integer(start), _integer(stop), of_axes=stop is s.d)


def _len(run: Run, value: Value, /) -> Value:
    match value:
        case tuple():
            return as_sort(Int, len(value))
        case Range(start, stop):
            run.require(stop - start <= s.m, "the range is no longer than m, so that len is safe")
            return choose(start < stop, stop - start, 0)
        case Iterated(is_iterator=True):
            run.fail("len is not taken of an iterator, which raises TypeError")
    if isinstance(value, Listed | Iterated) or type(value) in MEMBER_SORT:
        return how_many(run, items_of(run, value))
    return call_method(run, "__len__", value)


def _all(run: Run, values: Value, /) -> Value:
    each = items_of(run, values)
    return each.every(truth(run, each.item))


def _any(run: Run, values: Value, /) -> Value:
    each = items_of(run, values)
    return each.some(truth(run, each.item))


def _sum(run: Run, values: Value, /) -> Value:
    if isinstance(values, Listed) and values.at.result is Int:
        return summed(values.term)
    each = items_of(run, values)
    if isinstance(each.item, Bool):
        return how_many(run, each, each.item)
    term = replace(each, item=choose(_over_points(each, "sum").guard, _integer(each.item), 0))
    return summed(list_where(run, lambda a: term.at(a).item).term)


def _over_points(each: Iterated, function: str) -> Iterated:
    if list(map(type, each.variables)) != [Point]:
        raise Outside(f"{function} takes only what comes from one `for`, over points or clusters")
    return each


def _best(
    run: Run, each: Iterated, wins: Callable[[Iterated, Iterated], Bool], default: Value | None
) -> Value:
    """An item that `wins` against all. That must be a total order, so that there is one."""

    def is_best(a: Point) -> Bool:
        best = both(each.at(a).guard, each.every(wins(each.at(a), each)))
        return either(negated(each.some(TRUE)), best)

    item = each.at(run.define("best", Point, is_best)).item
    return _if_any(run, each, item, default)


def _if_any(run: Run, each: Iterated, item: Value, default: Value | None) -> Value:
    if default is not None:
        return chosen(each.some(TRUE), item, default)
    run.require(TRUE if each.is_aligned else each.some(TRUE), "there is something to choose from")
    return item


def _extreme(
    sign: int, run: Run, /, *values: Any, key: Value | None = None, default: Value | None = None
) -> Value:
    """`min` if the sign is 1, and `max` if it is −1. With `key`, each item comes with its key."""

    def signed(value: Any) -> Number:
        if not all_numbers([value]):
            raise Outside(f"min and max compare only numbers, and not {kind(value)}")
        ordered: Number = value if sign > 0 else -value
        return ordered

    if len(values) != 1:
        if not values or default is not None or key is not None:
            raise Outside("min and max of several numbers take no key and no default")
        least: Term = reduce(lambda a, b: choose(signed(a) <= signed(b), a, b), values)
        return least
    each = _over_points(items_of(run, values[0]), "min or max")
    if key is None and not _is_its_point(each):
        # A number that is named without naming a point gives the solver no new point to try.
        def is_least(x: Any) -> Bool:
            bound = both(each.every(signed(x) <= signed(each.item)), each.some(x == each.item))
            return either(negated(each.some(TRUE)), bound)

        return _if_any(run, each, run.define("extreme", type(signed(each.item)), is_least), default)
    if key is None:
        return _best(run, each, lambda one, other: signed(one.item) <= signed(other.item), default)
    if not each.in_order:
        raise Outside("of items with equal keys the first is taken, so put the set in sorted(…)")
    if not isinstance(key, Keyed):
        raise Outside("write the key as a lambda, in the call")
    keys = key.of(each)

    def wins(one: Iterated, other: Iterated) -> Bool:
        own, others = (signed(keys.at(*it.variables).item) for it in (one, other))
        return (own < others) | (own == others) & _is_no_later(one, other)

    return _best(run, each, wins, default)


def _is_no_later(one: Iterated, other: Iterated) -> Bool:
    return index(*one.variables) <= index(*other.variables)


def _next(run: Run, values: Value, default: Value | None = None, /) -> Value:
    if not (isinstance(values, Iterated) and values.is_iterator and values.in_order):
        raise Outside("next takes a generator over points in order; of a set, take min")
    return _best(run, values.renamed(), _is_no_later, default)


def _set(run: Run, values: Value | None = None, /) -> Value:
    return set_where(run, Point, lambda _: FALSE) if values is None else set_of(run, values)


def _tuple(run: Run, values: Value, /) -> Value:
    listed = list_of(run, values)
    return replace(listed, is_list=False) if isinstance(listed, Listed) else listed


def _sorted(run: Run, values: Value, /) -> Value:
    each = _over_points(items_of(run, values), "sorted")
    if not _is_its_point(each):
        raise Outside("sorted takes only a set of points")
    return Iterated(each.variables, each.guard, each.item, in_order=True)


def _is_its_point(each: Iterated) -> bool:
    return isinstance(each.item, Int) and point_at(each.item) is each.variables[0]


def _zip(run: Run, /, *sequences: Value, strict: Value = TRUE) -> Value:
    parts = [items_of(run, each) for each in sequences]
    if not parts or not all(each.is_aligned for each in parts) or not isinstance(strict, Bool):
        raise Outside("zip and enumerate take only what has an item for each point")
    a = parts[0].variables
    return Iterated(
        a,
        TRUE,
        tuple(each.at(*a).item for each in parts),
        in_order=True,
        is_iterator=True,
        reads_list=any(each.reads_list for each in parts),
        is_generator=any(each.is_generator for each in parts),
    )


def _combinations(run: Run, values: Value, size: Value, /) -> Value:
    one = items_of(run, values)
    if not one.in_order or not (isinstance(size, Int) and is_literal(size, 2)):
        raise Outside("combinations takes 2, and points in order: a range, or sorted(points)")
    two = one.renamed()
    guard = both(one.guard, two.guard, index(*one.variables) < index(*two.variables))
    return Iterated(one.variables + two.variables, guard, (one.item, two.item), is_iterator=True)


def is_reply(run: Run, value: Value, cls: Value, /) -> Bool:
    """`isinstance`, for replies. Each kind of reply is run apart, so the answer is known."""
    if not (isinstance(cls, Known) and cls.thing in (Accept, Merge, Split)):
        raise Outside("only Split, Merge and Accept can be tested for")
    if not (value is NONE or isinstance(value, Record)):
        raise Outside(f"{kind(value)} is tested as if it were a reply")
    return TRUE if isinstance(value, Record) and value.kind is cls.thing else FALSE


FUNCTIONS: dict[object, Callable[..., Value]] = {
    abs: lambda run, x, /: abs(number(x)),
    all: _all,
    any: _any,
    bool: lambda run, x, /: truth(run, x),
    enumerate: lambda run, values, /: _zip(run, _range(run, s.m), values),
    frozenset: _set,
    int: lambda run, x, /: _integer(x),
    isinstance: is_reply,
    itertools.combinations: _combinations,
    len: _len,
    list: lambda run, values, /: list_of(run, values),
    max: partial(_extreme, -1),
    min: partial(_extreme, 1),
    next: _next,
    range: _range,
    set: _set,
    sorted: _sorted,
    sum: _sum,
    tuple: _tuple,
    zip: _zip,
}

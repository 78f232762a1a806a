"""Sets, lists and all that can be iterated over."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from clusterproof.proofs.axioms.partitions import Point, heads, index
from clusterproof.proofs.axioms.sets import member
from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Sort,
    Term,
    between,
    constant,
    quantified,
    subterms,
)
from clusterproof.proofs.library import clusterings
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.translator.reading import Outside
from clusterproof.proofs.translator.run import Run
from clusterproof.proofs.translator.values import (
    MEMBER_SORT,
    TRUE,
    Iterated,
    Listed,
    Range,
    Value,
    as_value,
    both,
    either,
    is_literal,
    kind,
    point_at,
)


def a_point(run: Run, value: Value) -> Point:
    """The point with this index, which must be one."""
    if type(value) is not Int:
        raise Outside(f"{kind(value)} is used as the index of a point")
    if value.op is not index:
        run.require(between(0, value, s.m), "the index is that of a point, from 0 to m − 1")
    return point_at(value)


def holds(container: Term, value: Term) -> Bool:
    """The value is a member of the set."""
    return s.COLLECTIONS[type(value)].holds(value, container)


def members(container: Term) -> Iterated:
    """The members of a set, in no known order."""
    x = constant("x", MEMBER_SORT[type(container)])
    return Iterated((x,), holds(container, x), as_value(x))


def items_of(run: Run, value: Value) -> Iterated:
    """What iterating over the value gives, in terms of variables that nothing else mentions."""
    a, j = constant("a", Point), constant("j", s.Axis)
    match value:
        case Iterated():
            return value.renamed()
        case Listed():
            item = value.at(value.term, a)
            return Iterated((a,), TRUE, item, in_order=True, reads_list=value.is_list)
        case s.Row():
            return Iterated((j,), TRUE, s.coordinate(value, s.axis_number(j)))
        case Range(start, stop, of_axes=True):
            if not is_literal(start, 0) or stop is not s.d:
                fits = (start >= 0) & (stop <= s.d) | (start >= stop)
                run.require(fits, "the range holds only axes")
            return Iterated((j,), between(start, s.axis_number(j), stop), s.axis_number(j))
        case Range(start, stop):
            low = TRUE if is_literal(start, 0) else start <= index(a)
            high = TRUE if stop is s.m else index(a) < stop
            fits = both(TRUE if low is TRUE else start >= 0, TRUE if high is TRUE else stop <= s.m)
            run.require(
                either(fits, start >= stop), "the range ends at problem.dim, or holds only points"
            )
            return Iterated((a,), both(low, high), index(a), in_order=True)
        case s.Clustering():
            run.used[clusterings.iteration] = None
            is_first = member(a, heads(s.labels(value)))
            return Iterated((a,), is_first, clusterings.cluster_of(value, a), in_order=True)
        case Term() if type(value) in MEMBER_SORT:
            return members(value)
    raise Outside(f"{kind(value)} is iterated over")


def set_where(run: Run, sort: Sort, condition: Callable[[Term], Bool]) -> Term:
    """The set of the points, or of the partitions, that meet the condition. Both are finite."""
    x = constant("x", sort)
    formula, contains = condition(x), s.COLLECTIONS[sort].holds
    if formula.op is contains and formula.args[0] is x and not _mentions(formula.args[1], x):
        return formula.args[1]
    return run.define(
        "the_set", contains.domain[1], lambda S: quantified("forall", [x], holds(S, x) == formula)
    )


def _mentions(term: Term, variable: Term) -> bool:
    return any(each.op is variable.op for each in subterms(term))


def set_of(run: Run, value: Value) -> Term:
    """`set(value)`."""
    each = items_of(run, value)
    if type(each.item) not in (Int, s.Clustering):
        raise Outside(
            f"a set holds points or partitions, and not {kind(each.item)}. To count different "
            "values, take len(cp.Partition.from_labels(…)); to compare them, use all(…)"
        )
    with run.setting(state=run.state.given(each.guard)):
        item: Any = a_point(run, each.item) if type(each.item) is Int else each.item
    if len(each.variables) == 1 and item is each.variables[0]:
        return set_where(run, type(item), lambda x: each.at(x).guard)
    return set_where(run, type(item), lambda x: each.some(item == x))


def list_where(run: Run, item: Callable[[Point], Value]) -> Listed:
    """A new list, with this item at each point."""
    value = item(a := constant("a", Point))
    if not isinstance(value, Term) or type(value) not in s.ITEM_AT:
        raise Outside(f"a list may not hold {kind(value)}")
    at = s.ITEM_AT[type(value)]
    term = run.define(
        "the_list", at.domain[0], lambda L: quantified("forall", [a], at(L, a) == value)
    )
    return Listed(term, is_list=True)


def list_of(run: Run, value: Value) -> Listed | Iterated:
    """`list(value)`. Unless it has an item for each point, it can only be iterated over."""
    if isinstance(value, Listed):
        return Listed(value.term, is_list=True)
    each = items_of(run, value)
    if each.is_aligned and not isinstance(each.item, tuple):
        return list_where(run, lambda a: each.at(a).item)
    return replace(each, is_iterator=False, reads_list=False, is_generator=False)


def how_many(run: Run, each: Iterated, condition: Bool = TRUE) -> Int:
    """The number of items that meet the condition."""
    sort = type(each.variables[0])
    size = s.COLLECTIONS[sort].size if sort in s.COLLECTIONS else None
    if len(each.variables) > 1 or size is None:
        raise Outside("only what comes from one `for`, over points or partitions, can be counted")
    counted = replace(each, guard=both(each.guard, condition))
    if sort is Point and is_literal(counted.guard, True):
        return s.m
    return size(set_where(run, sort, lambda x: counted.at(x).guard))

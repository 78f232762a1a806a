"""Looking for a model with only a few values under each quantifier.

Left to itself, Z3 can add values forever. With the values named beforehand, a quantifier is a
finite conjunction or disjunction. Failing to find a small model shows nothing.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import (
    Bool,
    Sort,
    Term,
    all_of,
    any_of,
    as_sort,
    constants,
    subterms,
)
from clusterproof.proofs.kernel.z3_solver import solve

#: How many values to allow each sort, in turn. A quantifier over n variables costs size^n cases.
SIZES = (2, 3, 5)
_JOIN = {"forall": all_of, "exists": any_of}


class SmallModel(NamedTuple):
    """A structure, and the formulas without quantifiers that the solver found it for."""

    structure: Structure
    formulas: Sequence[Bool]


def small_model(formulas: Sequence[Bool], sizes: Sequence[int] = SIZES) -> SmallModel | None:
    """A structure in which plain Python confirms the formulas as given, if a small one is found."""
    binders = (term for term in subterms(*formulas) if term.op in _JOIN)
    sorts = dict.fromkeys(type(variable) for binder in binders for variable in binder.args[:-1])
    for count in sizes if sorts else ():
        named = {sort: constants(sort.__name__.lower(), sort, count) for sort in sorts}
        ground = [as_sort(Bool, _expanded(formula, named, {})) for formula in formulas]
        everything = subterms(*ground, *(values[0] for values in named.values()))
        terms = (term for term in everything if type(term) in named)
        ground += [any_of(term == value for value in named[type(term)]) for term in terms]
        model = solve(ground)
        if model is not None and all(map(model.value, formulas)):
            return SmallModel(model, ground)
    return None


def _expanded(term: Term, named: Mapping[Sort, Sequence[Term]], bound: dict[object, Term]) -> Term:
    if not term.args:
        return bound.get(term.op, term)
    if not isinstance(term.op, str) or term.op not in _JOIN:
        return type(term)(term.op, *(_expanded(arg, named, bound) for arg in term.args))
    *variables, body = term.args
    symbols = [variable.op for variable in variables]
    choices = product(*(named[type(variable)] for variable in variables))
    cases = (_expanded(body, named, bound | dict(zip(symbols, c, strict=True))) for c in choices)
    return _JOIN[term.op](as_sort(Bool, case) for case in cases)

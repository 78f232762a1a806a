"""Telling when two terms are the same but for the names of their variables."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from clusterproof.proofs.kernel.terms import Bool, Function, Term, bound_symbols, constant, subterms


def shape(
    terms: Sequence[Term], is_variable: Callable[[object], bool]
) -> tuple[Hashable, list[Term]]:
    """A key for the terms, and the constants that it takes as variables, in order of appearance.

    Two keys are equal exactly when the terms are, once those variables are renamed one for one.
    """
    variables: dict[object, Term] = {}
    numbers: dict[Hashable, int] = {}
    done: dict[int, int] = {}

    def number(term: Term) -> int:
        if id(term) not in done:
            head: object = term.op
            if isinstance(head, Function) and not term.args and is_variable(head):
                variables.setdefault(head, term)
                head = list(variables).index(head)
            part = (type(term), head, *map(number, term.args))
            done[id(term)] = numbers.setdefault(part, len(numbers))
        return done[id(term)]

    roots = tuple(map(number, terms))
    return (roots, tuple(numbers)), list(variables.values())


def generalised(formula: Bool, kept: Term) -> tuple[Bool, list[tuple[Term, Term]]]:
    """The formula with new constants in place of the largest values that it is about.

    Those are its applications of symbols that involve neither `kept` nor a variable that it binds.
    Each new constant comes with the term that it stands for.
    """
    own = {kept.op, *bound_symbols(subterms(formula))}
    found: dict[Hashable, tuple[Term, Term]] = {}
    done: dict[int, Term] = {}

    def replaced(term: Term) -> Any:
        if id(term) in done:
            return done[id(term)]
        if isinstance(term.op, Function) and own.isdisjoint(each.op for each in subterms(term)):
            key, _ = shape([term], lambda _: False)
            new, _ = found.setdefault(key, (constant(term.op.name, type(term)), term))
        else:
            new = type(term)(term.op, *map(replaced, term.args)) if term.args else term
        return done.setdefault(id(term), new)

    return replaced(formula), list(found.values())

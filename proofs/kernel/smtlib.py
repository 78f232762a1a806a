"""Formulas in SMT-LIB, the language that solvers read."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Literal,
    Real,
    Sort,
    Term,
    bound_symbols,
    subterms,
)

_BUILT_IN: dict[object, str] = {Bool: "Bool", Int: "Int", Real: "Real"}
_RESERVED = """abs and as assert choice distinct div divisible echo exists exit false forall iff
    implies is_int ite lambda let match mod not or par pi pop push rem reset select store to_int
    to_real true xor Array Bool Int List Real Seq Set String"""


class Script:
    """A standard SMT-LIB 2 script that asks whether some formulas can all hold.

    Z3 and cvc5 both read this text, so an exported file is exactly what was checked.
    """

    def __init__(self, formulas: Sequence[Bool]) -> None:
        everything = list(subterms(*formulas))
        bound = bound_symbols(everything)
        used = dict.fromkeys(term.op for term in everything if isinstance(term.op, Function))
        sorts = dict.fromkeys(map(type, everything))
        #: The declared sorts and symbols, and the distinct names that they go by.
        self.sorts: list[Sort] = [sort for sort in sorts if sort not in _BUILT_IN]
        self.symbols: list[Function[Any]] = [symbol for symbol in used if symbol not in bound]
        self.names = dict(_BUILT_IN)
        self._taken = set(_RESERVED.split())
        self._numbers: dict[str, Iterator[int]] = defaultdict(count)
        for sort in self.sorts:
            self._name(sort, sort.__name__)
        for symbol in sorted(used, key=bound.__contains__):
            self._name(symbol, symbol.name)
        logic = _logic(sorts, quantified=bool(bound))
        self._written: dict[int, str] = {}
        lines = [f"(set-logic {logic})", *self._declarations()]
        lines += (f"(assert {self._write(formula)})" for formula in formulas)
        self.text = "\n".join([*lines, "(check-sat)", ""])

    def assertion(self, formula: Bool) -> str:
        """One more formula, over the symbols that the script has declared."""
        self._written.clear()  # it goes by id, which a new term can inherit from a dead one
        return f"(assert {self._write(formula)})"

    def _name(self, thing: object, wish: str) -> None:
        stem = re.sub(r"^(?![A-Za-z])", "v", re.sub(r"\W", "_", wish, flags=re.ASCII))
        options = (f"{stem}_{i}" if i else stem for i in self._numbers[stem])
        self.names[thing] = next(name for name in options if name not in self._taken)
        self._taken.add(self.names[thing])

    def _declarations(self) -> Iterator[str]:
        yield from (f"(declare-sort {self.names[sort]} 0)" for sort in self.sorts)
        for symbol in self.symbols:
            domain = " ".join(self.names[sort] for sort in symbol.domain)
            yield f"(declare-fun {self.names[symbol]} ({domain}) {self.names[symbol.result]})"

    def _binding(self, variables: Sequence[Term]) -> str:
        return " ".join(f"({self.names[x.op]} {self.names[type(x)]})" for x in variables)

    def _quantified(self, quantifier: str, variables: Sequence[Term], body: Term) -> str:
        return f"({quantifier} ({self._binding(variables)}) {self._write(body)})"

    def _write(self, term: Term) -> str:
        if id(term) not in self._written:
            self._written[id(term)] = self._spell(term)
        return self._written[id(term)]

    def _spell(self, term: Term) -> str:
        if isinstance(term.op, Literal):
            return _numeral(type(term), term.op.value)
        if term.op in ("forall", "exists"):
            return self._quantified(str(term.op), term.args[:-1], term.args[-1])
        head = term.op if isinstance(term.op, str) else self.names[term.op]
        return f"({head} {' '.join(map(self._write, term.args))})" if term.args else head


def _logic(sorts: Container[Sort], *, quantified: bool) -> str:
    """A standard logic with functions and non-linear arithmetic on these sorts."""
    if Real in sorts and Int in sorts:
        return "AUFNIRA"
    return f"{'' if quantified else 'QF_'}UF{'NRA' if Real in sorts else 'NIA'}"


def _numeral(sort: Sort, value: bool | int | Fraction) -> str:
    if sort is Bool:
        return str(value).lower()
    if value < 0:
        return f"(- {_numeral(sort, -value)})"
    if sort is Int:
        return str(value)
    whole = value.denominator == 1
    return f"{value}.0" if whole else f"(/ {value.numerator}.0 {value.denominator}.0)"

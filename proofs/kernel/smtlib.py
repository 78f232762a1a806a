"""Formulas written down: in SMT-LIB for solvers, and in the usual notation for people."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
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
        bound = _bound(everything)
        used = dict.fromkeys(term.op for term in everything if isinstance(term.op, Function))
        sorts = dict.fromkeys(map(type, everything))
        #: The declared sorts and symbols, and the distinct names that they go by.
        self.sorts: list[Sort] = [sort for sort in sorts if sort not in _BUILT_IN]
        self.symbols: list[Function[Any]] = [symbol for symbol in used if symbol not in bound]
        self.names = dict(_BUILT_IN)
        self._taken = set(_RESERVED.split())
        for sort in self.sorts:
            self._name(sort, sort.__name__)
        for symbol in sorted(used, key=bound.__contains__):
            self._name(symbol, symbol.name)
        arithmetic = "NIRA" if Real in sorts and Int in sorts else "NRA" if Real in sorts else "NIA"
        logic = "AUFNIRA" if arithmetic == "NIRA" else f"{'' if bound else 'QF_'}UF{arithmetic}"
        self._written: dict[int, str] = {}
        lines = [f"(set-logic {logic})", *(f"(declare-sort {self.names[s]} 0)" for s in self.sorts)]
        lines += map(self._declaration, self.symbols)
        lines += (f"(assert {self._write(formula)})" for formula in formulas)
        self.text = "\n".join([*lines, "(check-sat)", ""])

    def _name(self, thing: object, wish: str) -> None:
        stem = re.sub(r"^(?![A-Za-z])", "v", re.sub(r"\W", "_", wish, flags=re.ASCII))
        options = (f"{stem}_{i}" if i else stem for i in count())
        self.names[thing] = next(name for name in options if name not in self._taken)
        self._taken.add(self.names[thing])

    def _declaration(self, symbol: Function[Any]) -> str:
        domain = " ".join(self.names[sort] for sort in symbol.domain)
        return f"(declare-fun {self.names[symbol]} ({domain}) {self.names[symbol.result]})"

    def _write(self, term: Term) -> str:
        if id(term) not in self._written:
            self._written[id(term)] = self._spell(term)
        return self._written[id(term)]

    def _spell(self, term: Term) -> str:
        if isinstance(term.op, Literal):
            return _numeral(type(term), term.op.value)
        if term.op in ("forall", "exists"):
            pairs = (f"({self.names[v.op]} {self.names[type(v)]})" for v in term.args[:-1])
            return f"({term.op} ({' '.join(pairs)}) {self._write(term.args[-1])})"
        head = term.op if isinstance(term.op, str) else self.names[term.op]
        return f"({head} {' '.join(map(self._write, term.args))})" if term.args else head


def _bound(terms: Sequence[Term]) -> set[object]:
    """The symbols that the quantifiers among these terms bind."""
    binders = (term for term in terms if term.op in ("forall", "exists"))
    return {variable.op for binder in binders for variable in binder.args[:-1]}


def _numeral(sort: Sort, value: bool | int | Fraction) -> str:
    if sort is Bool:
        return str(value).lower()
    if value < 0:
        return f"(- {_numeral(sort, -value)})"
    if sort is Int:
        return str(value)
    whole = value.denominator == 1
    return f"{value}.0" if whole else f"(/ {value.numerator}.0 {value.denominator}.0)"


# Each operator's sign, and how tightly it binds.
_SIGNS = {
    "=>": (" ⇒ ", 1), "or": (" ∨ ", 2), "xor": (" ⊕ ", 2), "and": (" ∧ ", 3),
    "=": (" = ", 4), "<": (" < ", 4), "<=": (" ≤ ", 4), ">": (" > ", 4), ">=": (" ≥ ", 4),
    "+": (" + ", 5), "-": (" − ", 5), "*": ("·", 6), "div": (" div ", 6), "mod": (" mod ", 6),
}  # fmt: skip


def spellings(*terms: Term) -> dict[object, str]:
    """The name of each free symbol. Where different symbols share one, primes tell them apart."""
    everything = list(subterms(*terms))
    bound = _bound(everything)
    names: dict[object, str] = {}
    taken: set[str] = set()
    for op in dict.fromkeys(term.op for term in everything):
        if isinstance(op, Function) and op not in bound:
            names[op] = _primed(op.name, taken)
    return names


def _primed(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "′"
    taken.add(name)
    return name


def readable(term: Term, names: Mapping[object, str] | None = None) -> str:
    """The term in the usual notation. Give several terms the same `names`, from `spellings`."""
    return _readable(term, spellings(term) if names is None else names, 0)


def _readable(term: Term, names: Mapping[object, str], context: int) -> str:
    """It is put in parentheses if it binds no tighter than `context`."""

    def parts(terms: Sequence[Term], context: int = 0) -> list[str]:
        return [_readable(each, names, context) for each in terms]

    op, args = term.op, term.args
    if isinstance(op, Literal):
        return str(op.value)
    if isinstance(op, Function):
        name = names.get(op, op.name)
        return f"{name}({', '.join(parts(args))})" if args else name
    match op:
        case "to_real":
            return _readable(args[0], names, context)
        case "not" if args[0].op == "=":
            text, binds = " ≠ ".join(parts(args[0].args, 4)), 4
        case "not":
            return f"¬{_readable(args[0], names, 9)}"
        case "ite":
            text, binds = "if {} then {} else {}".format(*parts(args)), 1
        case "forall" | "exists":
            *variables, body = args
            # A variable must not read as if it were an outer symbol that the body mentions.
            taken = {names[each.op] for each in subterms(body) if each.op in names}
            own: dict[object, str] = {v.op: _primed(vars(v.op)["name"], taken) for v in variables}
            sign, inside = "∀" if op == "forall" else "∃", _readable(body, {**names, **own}, 0)
            text, binds = f"{sign}{', '.join(own.values())}. {inside}", 1
        case _:
            sign, binds = (" ⇔ ", 1) if op == "=" and type(args[0]) is Bool else _SIGNS[op]
            text = sign.join(parts(args, binds))
    return f"({text})" if binds <= context else text


def brief(term: Term, limit: int) -> str:
    """The term in the usual notation, with its middle left out if it is longer than `limit`."""
    text = readable(term)
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-limit // 2 :]}"

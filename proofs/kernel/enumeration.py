"""The same question, put so that Z3 tries each quantifier at every value that it has seen.

Z3 tries a quantifier only where the terms under it already appear, and so misses easy steps. Here
each one ranges over the values that are marked as seen. Marking them all gives back the formulas as
they were. So if this script has no model, they have none.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from clusterproof.proofs.kernel.smtlib import Script
from clusterproof.proofs.kernel.terms import Bool, Function, Sort, Term, subterms

#: Z3 follows a chain of instances, each on the last one's terms, until their weights pass 20.
_WEIGHT = 10


class Enumerating(Script):
    """The script, with its quantifiers limited to what is seen."""

    def __init__(self, formulas: Sequence[Bool]) -> None:
        binders = (term for term in subterms(*formulas) if term.op in ("forall", "exists"))
        self._marked = dict.fromkeys(type(x) for binder in binders for x in binder.args[:-1])
        super().__init__(formulas)

    def _seen(self, sort: Sort, text: str) -> str:
        return f"(seen.{self.names[sort]} {text})"  # no other name has a dot

    def _declarations(self) -> Iterator[str]:
        yield from super()._declarations()
        for sort in self._marked:
            yield f"(declare-fun seen.{self.names[sort]} ({self.names[sort]}) Bool)"
        yield from (self._marking(each) for each in self.symbols if each.result in self._marked)

    def _marking(self, symbol: Function[Any]) -> str:
        """Each value of the symbol is seen as soon as it appears."""
        if not symbol.domain:
            return f"(assert {self._seen(symbol.result, self.names[symbol])})"
        pairs = " ".join(f"(x.{i} {self.names[sort]})" for i, sort in enumerate(symbol.domain))
        value = f"({self.names[symbol]} {' '.join(f'x.{i}' for i in range(len(symbol.domain)))})"
        seen = self._seen(symbol.result, value)
        return f"(assert (forall ({pairs}) (! {seen} :weight 0 :pattern ({value}))))"

    def _quantified(self, quantifier: str, variables: Sequence[Term], body: Term) -> str:
        if quantifier == "forall" and _is_definition(variables, body):
            return super()._quantified(quantifier, variables, body)
        seen = " ".join(self._seen(type(x), self.names[x.op]) for x in variables)
        limited = f"({'=>' if quantifier == 'forall' else 'and'} {seen} {self._write(body)})"
        hints = f":weight {_WEIGHT} :pattern ({seen})"
        return f"({quantifier} ({self._binding(variables)}) (! {limited} {hints}))"


def _is_definition(variables: Sequence[Term], body: Term) -> bool:
    """Whether it says what a symbol is at one variable, which Z3 unfolds well by itself."""
    left = body.args[0] if body.op == "=" else body
    return (
        body.op == "=" and len(variables) == 1 and any(x.op is variables[0].op for x in left.args)
    )

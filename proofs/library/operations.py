"""How a function, a method or an attribute of real objects gets a contract."""

from __future__ import annotations

import inspect
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from clusterproof.proofs.kernel.lemmas import Axiom, Theory
from clusterproof.proofs.kernel.terms import Bool, Function, Sort, Term, constant, implies


class Field(NamedTuple):
    """An attribute that each instance of a class holds for itself."""

    owner: type
    name: str


class Needs(NamedTuple):
    """What must hold of an operation's arguments, in words and as a formula of them."""

    words: str
    formula: Callable[..., Bool]


@dataclass(frozen=True, eq=False)
class Operation:
    """Where `needs` holds, the real call does not raise, and `term` stands for its value.

    `contract` says all that is known of it. With `is_listing`, the real value is a tuple with no
    repeats, and the term is the set of its members.
    """

    domain: Sequence[Sort]
    term: Callable[..., Term]
    needs: Needs | None
    contract: Axiom
    is_listing: bool


#: The operations on each real function, property or `Field`: one for each choice of sorts.
OPERATIONS: dict[object, list[Operation]] = defaultdict(list)
#: The contract of each symbol that stands for an operation's value.
CONTRACTS: dict[object, Axiom] = {}
#: The real function that each operation's symbol means.
MEANINGS: dict[Any, Any] = {}

_Decorator = Callable[[Callable[..., Any]], Function[Any]]


class Library(Theory):
    """A theory of real objects. Some of its axioms are the contracts of their operations."""

    def operation(
        self, real: Any, needs: Needs | None = None, *, is_listing: bool = False
    ) -> _Decorator:
        """Decorate a formula about the `result` of the real call, and then its arguments."""

        def declare(says: Callable[..., Bool]) -> Function[Any]:
            result, *domain = _sorts(says)
            symbol = _symbol(says.__name__, domain, result, real, is_listing)
            contract = self._contract(says, domain, needs, lambda *x: says(symbol(*x), *x))
            OPERATIONS[real].append(Operation(domain, symbol, needs, contract, is_listing))
            CONTRACTS[symbol] = contract
            return symbol

        return declare

    def formula(self, real: Any, needs: Needs | None = None) -> _Decorator:
        """Decorate the term that the real call equals. It is written out wherever it is used."""

        def declare(term: Callable[..., Term]) -> Function[Any]:
            domain = _sorts(term)
            result = inspect.signature(term, eval_str=True).return_annotation
            symbol = _symbol(term.__name__, domain, result, real, is_listing=False)
            contract = self._contract(term, domain, needs, lambda *x: symbol(*x) == term(*x))
            OPERATIONS[real].append(Operation(domain, term, needs, contract, is_listing=False))
            return symbol

        return declare

    def _contract(
        self,
        written: Callable[..., Any],
        domain: Sequence[Sort],
        needs: Needs | None,
        says: Callable[..., Bool],
    ) -> Axiom:
        names = list(inspect.signature(written).parameters)[-len(domain) :] if domain else []
        parameters = list(map(constant, names, domain))
        formula = says(*parameters)
        guarded = implies(needs.formula(*parameters), formula) if needs else formula
        text = " ".join((written.__doc__ or "").split())
        contract = Axiom(f"{self.name}.{written.__name__}", text, parameters, lambda: guarded)
        contract.theory = self
        self.axioms.append(contract)
        return contract


def _sorts(function: Callable[..., Any]) -> list[Sort]:
    parameters = inspect.signature(function, eval_str=True).parameters
    return [each.annotation for each in parameters.values()]


def _symbol(
    name: str, domain: Sequence[Sort], result: Sort, real: Any, is_listing: bool
) -> Function[Any]:
    symbol = Function(name, domain, result)
    call = attrgetter(real.name) if isinstance(real, Field) else getattr(real, "fget", real)
    meaning: Any = (lambda *values: _as_set(call(*values))) if is_listing else call
    MEANINGS[symbol] = meaning if domain else meaning()
    return symbol


def _as_set(listing: Sequence[object]) -> frozenset[object]:
    if len(members := frozenset(listing)) < len(listing):
        raise ValueError("it lists something twice")
    return members

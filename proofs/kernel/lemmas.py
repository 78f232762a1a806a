"""Axioms, lemmas, and how one may be used to prove another. This is all of the logic's rules."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from types import EllipsisType, FunctionType
from typing import Any, cast, overload

from clusterproof.proofs.kernel.definitions import (
    UNBOUND,
    Variable,
    run_now,
    standing_in,
    variables_read,
    written_function,
)
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.pretty import brief
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Literal,
    Term,
    all_of,
    another,
    as_sort,
    call_with,
    constant,
    implies,
    is_sort,
    open_parameters,
    quantified,
    substitute,
    subterms,
)
from clusterproof.spec.errors import InputError
from clusterproof.spec.support.user_code import Recorder, unused_name


class Fact:
    """A formula that holds for all values of its parameters. Calling it cites an instance."""

    def __init__(
        self, name: str, text: str, parameters: Sequence[Term], body: Callable[[], Any]
    ) -> None:
        self.name, self._text, self.parameters, self._body = name, text, parameters, body

    @property
    def text(self) -> str:
        """What it says in words or, failing those, in symbols."""
        return self._text or brief(self.formula, 400)

    @cached_property
    def formula(self) -> Bool:
        """What it says, in terms of `parameters`."""
        formula = _formula(self.name, self._body())
        del self._body  # It can hold a whole module, which should not travel with the fact.
        return formula

    def __call__(self, *values: Any) -> Citation:
        """The instance at these terms or, in a hint, Python values. `...` means every value."""
        if len(values) != len(self.parameters):
            raise InputError(f"{self.name} takes {len(self.parameters)} values, not {len(values)}")
        return Citation(self, values)


#: Each lemma and axiom as it is defined, with its function.
DEFINED_FACTS = Recorder[tuple[Fact, FunctionType]]()


@dataclass(frozen=True, eq=False)
class Citation:
    """An instance of a fact. It is the only way for a fact to become a premise.

    `over` are constants in the values, such as a in `size(cluster_of(a))`, that stand for every
    value of their sorts.
    """

    fact: Fact
    values: Sequence[Term | int | EllipsisType]
    over: Sequence[Term] = ()

    @cached_property
    def formula(self) -> Bool:
        """What the fact says of the values."""
        # With new names on both sides, neither's quantifiers can capture a symbol of the other.
        renamed: dict[object, Term] = {each.op: another(each) for each in self.over}
        binders = (t for t in subterms(self.fact.formula) if t.op in ("forall", "exists"))
        values: dict[object, Term] = {v.op: another(v) for t in binders for v in t.args[:-1]}
        every = list(renamed.values())
        for parameter, value in zip(self.fact.parameters, self.values, strict=True):
            if value is ...:
                every.append(value := another(parameter))
            values[parameter.op] = substitute(as_sort(type(parameter), value), renamed)
        return quantified("forall", every, substitute(self.fact.formula, values))


class Axiom(Fact):
    """A fact that is trusted, and tested on real examples."""

    theory: Theory

    @cached_property
    def symbols(self) -> set[object]:
        """The operators that it mentions."""
        return {term.op for term in subterms(self.formula)}


class Theory:
    """Axioms that belong together, and a function that lists real structures to test them on."""

    kind = "axiom"
    #: Set once a built-in theory is complete, since only the ledger tests those.
    is_closed = False

    def __init__(self, name: str, examples: Callable[[], Iterable[Structure]]) -> None:
        if not callable(examples):
            raise InputError(f"{name}: give a function that lists the examples, as in lambda: […]")
        self.name, self.examples = name, examples
        self.axioms: list[Axiom] = []

    def axiom(self, body: Callable[..., Bool]) -> Axiom:
        """Decorate a function from terms, annotated with their sorts, to a formula."""
        if self.is_closed:
            raise InputError(f"{self.name} is built in; put your axiom in a Theory of your own")
        function = written_function(body)
        own, call = _parameters(body)
        name = unused_name(f"{self.name}.{function.__name__}", {each.name for each in self.axioms})
        fact = Axiom(name, _text(body), list(own.values()), self._as_it_stands(name, call))
        fact.theory = self
        self.axioms.append(fact)
        DEFINED_FACTS.note((fact, function))
        return fact

    def _as_it_stands(self, name: str, call: Callable[[], Any]) -> Callable[[], Any]:
        """Run an axiom's function. The examples run later, so what they read must stay the same."""
        outcome, examples = run_now(call), self.examples
        read = variables_read(examples) if isinstance(examples, FunctionType) else []
        before = {each: each.get() for each in read if each.get() is not UNBOUND}

        def formula() -> Any:
            if changed := [each.name for each, value in before.items() if each.get() is not value]:
                raise InputError(
                    f"the examples of {self.name} use {changed[0]}, which is given a new value "
                    f"after {name} is defined; give each value a name of its own"
                )
            return outcome()

        return formula


class Model(Theory):
    """The rules that describe a game or an algorithm. They are tested on real games instead."""

    kind = "rule"

    def __init__(self, name: str) -> None:
        super().__init__(name, list)

    rule = Theory.axiom


@dataclass(frozen=True, eq=False)
class Mutant:
    """A wrong version of an argument, which must be refuted."""

    dropped: Bool | Fact | None = None
    added: Bool | None = None
    conclusion: Bool | None = None


def without(premise: Bool | Fact, instead: Bool | None = None) -> Mutant:
    """The mutant that loses one of `given`, or a fact that is cited, perhaps for a weaker one."""
    return Mutant(dropped=premise, added=instead)


def claiming(conclusion: Bool) -> Mutant:
    """The mutant that claims too much."""
    return Mutant(conclusion=conclusion)


@dataclass(frozen=True, kw_only=True, eq=False)
class Argument:
    """If all of `given` hold then `show` does, `by` these facts.

    `fails` are mutants, and `base_fails` those of an induction's base case. `example` narrows the
    search for a model of the premises or of a mutant, and plays no part in the proof.
    """

    given: Sequence[Bool] = ()
    show: Bool
    by: Sequence[Citation] = ()
    fails: Sequence[Mutant] = ()
    base_fails: Sequence[Mutant] = ()
    example: Sequence[Bool] = ()

    def __post_init__(self) -> None:
        # Each is read more than once, so a generator would seem to hold no premises or mutants.
        for name in ("given", "by", "fails", "base_fails", "example"):
            if not isinstance(values := getattr(self, name), Iterable):
                raise InputError(f"`{name}` takes a list; write {name}=[…]")
            object.__setattr__(self, name, tuple(values))


class Lemma(Fact):
    """A fact with an argument. With `induction`, it may cite itself at lower values of that."""

    induction: Int | None = None

    @cached_property
    def argument(self) -> Argument:
        """The argument, in terms of `parameters`."""
        argument = self._body()
        if not isinstance(argument, Argument):
            raise InputError(f"{self.name} must return Argument(given=[…], show=…, fails=[…])")
        for formula in (*argument.given, argument.show, *argument.example):
            _formula(self.name, formula)
        if argument.show.op == Literal(True):
            raise InputError(
                f"{self.name} shows only True, as all_of() does when it is given nothing"
            )
        if not all(isinstance(citation, Citation) for citation in argument.by):
            raise InputError(
                f"{self.name}: `by` takes lemmas and axioms applied to values, such as "
                "by=[other(n, ...)]; a formula belongs in `given`"
            )
        argument = replace(
            argument,
            by=[
                replace(_resolved(cited.fact)(*cited.values), over=cited.over)
                for cited in argument.by
            ],
            fails=list(map(_resolved_mutant, argument.fails)),
            base_fails=list(map(_resolved_mutant, argument.base_fails)),
        )
        del self._body  # as in Fact.formula
        return argument

    @cached_property
    def formula(self) -> Bool:
        given, show = self.argument.given, self.argument.show
        return implies(all_of(given), show) if given else show


@dataclass(frozen=True, eq=False)
class _Later:
    """Stands for the fact that a variable will hold, further down the file.

    Only citations wait like this. They cannot change what a lemma says, and are themselves decided.
    """

    variable: Variable

    def __call__(self, *values: Term | int | EllipsisType) -> Citation:
        return Citation(cast(Fact, self), values)


def _resolved(thing: Any) -> Any:
    return thing.variable.get() if isinstance(thing, _Later) else thing


def _resolved_mutant(mutant: Mutant) -> Mutant:
    # Anything else is refused when the obligations are built, with the fix.
    is_mutant = isinstance(mutant, Mutant)
    return replace(mutant, dropped=_resolved(mutant.dropped)) if is_mutant else mutant


@overload
def lemma(body: Callable[..., Argument], /) -> Lemma: ...
@overload
def lemma(
    *, induction: str | None = None, over: Sequence[Term] = ()
) -> Callable[[Callable[..., Argument]], Lemma]: ...
def lemma(
    body: Callable[..., Argument] | None = None,
    /,
    *,
    induction: str | None = None,
    over: Sequence[Term] = (),
) -> Any:
    """Decorate a function from terms, annotated with their sorts, to an `Argument`.

    The lemma is about all values of the parameters, and its docstring states it in words.
    `induction` names an `Int` parameter. `over` makes further parameters of some constants, such
    as a vector's coordinates. The function runs at once, so nothing later can change what it says.
    """
    if body is None:
        return partial(lemma, induction=induction, over=over)
    function = written_function(body)
    name, (own, call) = function.__name__, _parameters(body)
    symbols = {x.op for x in over if isinstance(x, Term) and not x.args}
    if sum(isinstance(symbol, Function) for symbol in symbols) != len(over):
        raise InputError(f"{name}: `over` takes distinct constants, made by constants()")
    fact = Lemma(name, _text(body), [*own.values(), *over], call)
    if induction is not None:
        if not isinstance(variable := own.get(induction), Int):
            raise InputError(f"{name} has no Int parameter {induction!r} to do induction on")
        fact.induction = variable
    fact._body = _as_it_stands(fact, function, call)
    DEFINED_FACTS.note((fact, function))
    return fact


def _as_it_stands(
    fact: Lemma, function: FunctionType, call: Callable[[], Any]
) -> Callable[[], Any]:
    """Run the lemma's function. What comes back gives its value, once all that it cites exists."""
    read = variables_read(function)
    # In a loop, the name still holds the lemma of the turn before.
    itself = {each: fact for each in read if each.name == fact.name and fact.induction is not None}
    later = {each: _Later(each) for each in read if each.get() is UNBOUND and each not in itself}
    with standing_in({**later, **itself}):
        outcome = run_now(call)

    def argument() -> Any:
        for variable in later:
            if variable.get() is UNBOUND:
                call()  # so that Python's own NameError gives the line
            if not isinstance(variable.get(), Fact):
                raise InputError(
                    f"{fact.name} uses {variable.name} before it is defined; move that above the "
                    "lemma. Only a lemma or an axiom that is cited may come later"
                )
        return outcome()

    return argument


def _text(body: Callable[..., object]) -> str:
    described = body.func if isinstance(body, partial) else body
    return " ".join((described.__doc__ or "").split())


def _parameters(body: Callable[..., object]) -> tuple[dict[str, Term], Callable[[], Any]]:
    """A new symbol for each of the function's variables, and the call of it on those."""
    owner, signature = written_function(body).__name__, inspect.signature(body, eval_str=True)
    unset = open_parameters(owner, signature)
    fixed = body.keywords if isinstance(body, partial) else {}
    for name, parameter in signature.parameters.items():
        has_sort = is_sort(parameter.annotation)
        has_default = parameter.default is not parameter.empty
        if not has_sort and not has_default:
            raise InputError(
                f"{owner}: annotate {name} with its sort, such as Int, Real or Bool from "
                "clusterproof.logic"
            )
        if has_sort and has_default and name not in fixed:
            raise InputError(
                f"{owner}: {name} has both a sort and a default. Drop the default to mean every "
                "value, or drop the sort to mean that one"
            )
    own = {each.name: constant(each.name, each.annotation) for each in unset}
    return own, partial(call_with, body, unset, list(own.values()))


def _formula(owner: str, value: object) -> Bool:
    if not isinstance(value, Bool):
        raise InputError(
            f"{owner}: expected a formula made with clusterproof.logic, such as n >= 0; "
            f"got {type(value).__name__}"
        )
    return value

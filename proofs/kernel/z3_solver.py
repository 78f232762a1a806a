"""The calls to Z3. No Z3 object leaves this module, so none can be mistaken for a truth."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.smtlib import Script
from clusterproof.proofs.kernel.terms import Bool, Function, Int, Real, Sort
from clusterproof.spec.errors import Undecided

#: Z3's resource limit. It counts steps and not seconds, so no verdict depends on the machine.
EFFORT = 20_000_000


def solve(formulas: Sequence[Bool], effort: int = EFFORT) -> Structure | None:
    """A structure in which all the formulas hold, or None if there is none.

    The structure has been checked in plain Python. Raises `Undecided` if Z3 gives up, or offers
    one that fails the check. Z3 can overrun its limit, so call this in a worker.
    """
    import z3

    script = Script(formulas)
    try:
        solver = _solver_for(script, effort)
        answer = solver.check()
    except z3.Z3Exception as error:
        raise Undecided(f"Z3 could not take the formulas: {error}") from None
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        reason = solver.reason_unknown().replace("canceled", f"its limit is {effort:,} steps")
        raise Undecided(f"Z3 gave up ({reason})")
    structure = _Reader(solver.model(), script).structure()
    if not all(map(structure.value, formulas)):
        raise Undecided("Z3 offered a model that plain Python does not confirm")
    return structure


def has_no_model(script: Script, effort: int, *, patterns_only: bool) -> bool | None:
    """True if Z3 shows that. None if it runs out of steps, and False if more would not help."""
    import z3

    solver = _solver_for(script, effort)
    solver.set(mbqi=not patterns_only)
    answer = solver.check()
    ran_out = answer == z3.unknown and solver.statistics().get_key_value("rlimit count") >= effort
    return None if ran_out else bool(answer == z3.unsat)


def _solver_for(script: Script, effort: int) -> Any:
    import z3

    # In a context of its own, the search does not depend on what was solved before.
    solver = z3.SimpleSolver(ctx=z3.Context())
    solver.set(rlimit=effort, ctrl_c=False)
    solver.from_string(script.text)
    return solver


class _Reader:
    """Reads the value of one symbol at a time out of a model. Z3 evaluates no formula here."""

    def __init__(self, model: Any, script: Script) -> None:
        import z3

        self._z3, self._model, self._script, context = z3, model, script, model.ctx
        self._sorts = {sort: z3.DeclareSort(script.names[sort], context) for sort in script.sorts}
        self._universes = {
            sort: list(model.get_universe(theirs) or [self._evaluate(z3.FreshConst(theirs))])
            for sort, theirs in self._sorts.items()
        }
        self._sorts |= {Bool: z3.BoolSort(context), Int: z3.IntSort(context)}
        self._sorts[Real] = z3.RealSort(context)

    def structure(self) -> Structure:
        """The model, with the members of each declared sort numbered from 0."""
        domains = {sort: range(len(members)) for sort, members in self._universes.items()}
        meanings = {symbol: self._meaning(symbol) for symbol in self._script.symbols}
        return Structure(domains, {f: at if f.domain else at() for f, at in meanings.items()})

    def _evaluate(self, application: Any) -> Any:
        return self._model.eval(application, model_completion=True)

    def _meaning(self, symbol: Function[Any]) -> Callable[..., Any]:
        signature = [self._sorts[sort] for sort in (*symbol.domain, symbol.result)]
        theirs = self._z3.Function(self._script.names[symbol], *signature)

        @cache
        def at(*values: Any) -> Any:
            application = theirs(*map(self._lift, symbol.domain, values))
            return self._lower(symbol.result, self._evaluate(application))

        return at

    def _lift(self, sort: Sort, value: Any) -> Any:
        if sort in self._universes:
            return self._universes[sort][value]
        return self._sorts[sort].cast(value if sort is Bool else str(value))

    def _lower(self, sort: Sort, value: Any) -> Any:
        if sort in self._universes:
            # Where Z3 left a value open it may invent a member; any of the others does as well.
            return next((i for i, known in enumerate(self._universes[sort]) if known.eq(value)), 0)
        if sort is Bool:
            return self._z3.is_true(value)
        if self._z3.is_int_value(value):
            return value.as_long()
        if self._z3.is_rational_value(value):
            return value.as_fraction()
        raise Undecided(f"Z3's model holds {value}, which plain Python cannot check exactly")


class GaveUp(Exception):
    """An inquiry left a question open. That says nothing about its answer."""


class Inquiry:
    """Many small questions about facts that only grow. No proof uses this.

    Unlike `solve`, it lets Z3 keep what it has learnt, and leaves the caller to confirm each
    answer. A question may take `effort` of Z3's steps, and at most `seconds`.
    """

    def __init__(self, facts: Sequence[Bool], effort: int, seconds: float = math.inf) -> None:
        self._script = Script(facts)
        self._solver = _solver_for(self._script, effort)
        if seconds < math.inf:
            self._solver.set(timeout=math.ceil(1000 * seconds))

    def add(self, fact: Bool) -> None:
        """Take this as true from now on. It may use only symbols of the first facts."""
        self._solver.from_string(self._script.assertion(fact))

    def choices(self, question: Bool, rows: Sequence[Sequence[Bool]]) -> list[int] | None:
        """None if the facts rule `question` out. Otherwise, in a case where it holds, the position
        of the first true constant of each row. Raises `GaveUp`.
        """
        import z3

        solver, names = self._solver, self._script.names
        solver.push()
        try:
            self.add(question)
            answer = solver.check()
            if answer == z3.unsat:
                return None
            if answer != z3.sat:
                raise GaveUp(solver.reason_unknown())
            model = solver.model()

            def true(constant: Bool) -> bool:
                return bool(z3.is_true(model.eval(z3.Bool(names[constant.op], solver.ctx))))

            return [next((c for c, each in enumerate(row) if true(each)), 0) for row in rows]
        finally:
            solver.pop()

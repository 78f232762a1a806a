"""Many small questions to Z3 about one growing set of facts.

`solver.solve` starts afresh for each question and re-evaluates every formula, as a proof needs.
Here Z3 keeps what it has learnt, and the caller confirms each answer against the real thing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from clusterproof.proofs.kernel.smtlib import Script
from clusterproof.proofs.kernel.terms import Bool


class GaveUp(Exception):
    """A question was left open. That says nothing about its answer."""


class _Dialogue(Script):
    def assertion(self, formula: Bool) -> str:
        """One more formula, over the symbols that the script has declared."""
        self._written.clear()  # it goes by id, which a new term can inherit from a dead one
        return f"(assert {self._write(formula)})"


class Inquiry:
    """Facts that only grow. A question may take `effort` of Z3's steps, and at most `seconds`."""

    def __init__(self, facts: Sequence[Bool], effort: int, seconds: float = math.inf) -> None:
        import z3

        self._z3, self._script = z3, _Dialogue(facts)
        # In a context of its own, the search does not depend on what was solved before.
        self._solver = z3.SimpleSolver(ctx=z3.Context())
        self._solver.from_string(self._script.text)
        self._solver.set(rlimit=effort, ctrl_c=False)
        if seconds < math.inf:
            self._solver.set(timeout=math.ceil(1000 * seconds))

    def add(self, fact: Bool) -> None:
        """Take this as true from now on. It may use only symbols of the first facts."""
        self._solver.from_string(self._script.assertion(fact))

    def choices(self, question: Bool, rows: Sequence[Sequence[Bool]]) -> list[int] | None:
        """None if the facts rule `question` out. Otherwise, in a case where it holds, the position
        of the first true constant of each row. Raises `GaveUp`.
        """
        z3, solver, names = self._z3, self._solver, self._script.names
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

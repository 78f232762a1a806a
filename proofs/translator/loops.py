"""Loops, and the invariants, variants and hints that a proof gives for them."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple, TypeVar

from clusterproof.proofs.kernel.terms import Bool, Function, Int, between, choose, constant
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.translator.containers import items_of
from clusterproof.proofs.translator.reading import Outside, Place, methods_of, refusal, source_of
from clusterproof.proofs.translator.run import Names, Outcome, PathEnds, State
from clusterproof.proofs.translator.statements import Statements
from clusterproof.proofs.translator.values import (
    FALSE,
    LEARNER,
    NONE,
    TRUE,
    Iterated,
    Listed,
    Range,
    Record,
    TheLearner,
    Unusable,
    Value,
    both,
    either,
    is_literal,
    kind,
    negated,
)
from clusterproof.spec.learner import name_of
from clusterproof.spec.proof import Annotation, Loop, Proof

V = TypeVar("V")
A_TURN = "the loop takes a turn"


class Course(NamedTuple):
    """How far a `for` loop has come: on entry, at any turn, after that turn, and at its end.

    At that turn `goes_on` holds, and the loop takes `item`.
    """

    first: Names
    now: Names
    next: Names
    last: Names
    goes_on: Bool = TRUE
    item: Value = NONE


_NO_COURSE = Course({}, {}, {}, {})


class Claim(NamedTuple):
    """Something to show: its name, the function in which it is written, and what it says."""

    name: str
    written: object
    says: str
    formula: Callable[[], Bool]


class Interpreter(Statements):
    """A run that can follow all of the subset, with the help of a proof."""

    def __init__(self, place: Place, proof: Proof) -> None:
        super().__init__(place, methods_of(proof.learner))
        self.proof = proof
        self.hints_used: set[Annotation] = set()

    def earlier(self, state: State) -> Record:
        """The variables as they were, for a proof to read as `entry.i` or `before.self.labels`."""
        own = {name.removeprefix("self."): value for name, value in state.attributes.items()}
        return Record(SimpleNamespace, {**state.names, "self": Record(TheLearner, own)})

    def ask(self, function: object, sort: type[V], *arguments: Value) -> V:
        """The value of a claim's or a proof's own function, which may change nothing."""
        place = source_of(function).place()
        with self.setting(is_pure=True, place=place):
            try:
                value = self.invoke(function, *arguments)
            except Outside as reason:
                raise refusal(place, reason) from None
        if not isinstance(value, sort):
            what = value.why if isinstance(value, Unusable) else f"is {kind(value)}"
            needed = "True or False" if sort is Bool else "an integer"
            raise refusal(place, f"the value of {name_of(function)} {what}, and not {needed}")
        return value

    def ask_in(self, function: Annotation, sort: type[V], scope: Names) -> V:
        """The same, with each parameter given the variable of its name."""
        source = source_of(function)
        if missing := [name for name in source.parameters if name not in scope]:
            known = ", ".join(name for name in scope if "." not in name)
            raise refusal(source.place(), f"{missing[0]} has no value there. These do: {known}")
        return self.ask(function, sort, *map(scope.__getitem__, source.parameters))

    def show(self, claim: Claim, scope: Names) -> None:
        """Require the claim, with the help of the hints for its name. After that it is known."""
        if not self.is_checking:
            return
        facts = len(self.facts)
        views = (*self.views, ("then", {**self.state.names, **scope}))
        with self.setting(
            cited=(), claim=claim.name, views=views, place=source_of(claim.written).place()
        ):
            for hint in self.proof.hints.get(claim.name, ()):
                if scope.keys() >= set(source_of(hint).parameters):
                    self.hints_used.add(hint)
                    with self.setting(is_checking=False, is_hint=True, state=self.state):
                        self.outcomes(partial(self._hint, hint, scope))
            self.require(formula := claim.formula(), f"{claim.name} {claim.says}")
        del self.facts[facts:]  # the hints' assertions have done their work
        self.assume(formula)

    def _hint(self, hint: Annotation, scope: Names) -> None:
        self.ask_in(hint, object, scope)

    def loop(self, node: ast.For | ast.While) -> None:
        name, changes, jumps = self._name_of(node), len(self.changes_in_place), len(self.jumps)
        over = self.value(node.iter) if isinstance(node, ast.For) else NONE
        course = self._course(node.target, over) if isinstance(node, ast.For) else _NO_COURSE
        fixed: Names = {
            "problem": s.problem,
            "target": s.the_target,
            "entry": self.earlier(self.state),
        }
        facts, is_over = len(self.facts), constant("is_over", Bool)
        with self.setting(when=f"{self.when}, on entry to {name}"):
            self._show_invariants(name, self._scope(fixed, course.first))
        del self.facts[facts:]  # these are of the past, and would only slow the solver
        breaks = list[Outcome]()

        def arrive(progress: Names, goes_on: bool) -> None:
            """Be at the head of the loop, knowing only its invariants and its condition."""
            with self.setting(is_checking=False):
                for invariant in self.proof.loop_invariants.get(name, ()):
                    self.assume(self.ask_in(invariant, Bool, self._scope(fixed, progress)))
            if isinstance(node, ast.While):
                with self.setting(is_checking=self.is_checking and goes_on):
                    holds = self.condition(node.test)
                if is_literal(holds, not goes_on):
                    raise PathEnds
                self.state = self.state.given(holds if goes_on else negated(holds))

        def turn() -> Sequence[State]:
            self.state = self.state.given(~is_over).given(course.goes_on)
            ends = []
            with suppress(PathEnds):  # Even if no run takes a turn, some may leave at once.
                arrive(course.now, goes_on=True)
                ends = self._turn(node, name, course, fixed)
            breaks[:] = [each for each in ends if each.how == "break"]
            return [each.state for each in ends if each.how != "break"]

        self.at_any_turn(turn)
        is_changed = len(self.changes_in_place) > changes
        if is_changed and isinstance(over, Listed | Iterated) and items_of(self, over).reads_list:
            raise Outside("a list is changed in place, in a loop over a list; loop over range(m)")
        if breaks or len(self.jumps) > jumps:
            self.state = self.state.given(is_over)
        else:
            del self.facts[facts:]  # no run goes on from that turn
        self.merge([*breaks, *self.outcomes(partial(arrive, course.last, goes_on=False))])

    def _name_of(self, node: ast.For | ast.While) -> Loop:
        source = self.stack[-1]
        name = Loop(source.function.__name__, source.loops().index(node) + 1)
        if self.is_pure or self.members.get(name.method) is not source.function:
            raise Outside(
                "a loop may be only in a method that is called as a statement, or as all of the "
                "right side of one. Elsewhere, use a comprehension"
            )
        if isinstance(node, ast.While) and name not in self.proof.variants:
            raise Outside(f'a while loop needs @proof.variant("{name.method}", {name.number})')
        return name

    def _scope(self, fixed: Names, progress: Names) -> Names:
        return {**self.state.names, "self": LEARNER, **fixed, **progress}

    def _turn(
        self, node: ast.For | ast.While, name: Loop, course: Course, fixed: Names
    ) -> list[Outcome]:
        """Run the body once. Wherever it goes round again, the invariants must hold once more."""
        start, variant = self.state.with_names(course.now), self.proof.variants.get(name)
        views = (*self.views, (f"at the start of a turn of {name}", start.names))

        def body() -> None:
            if isinstance(node, ast.For):
                self.assign(node.target, course.item)
            self.block(node.body)

        def go_round(level: Int | None) -> None:
            scope, before = self._scope(fixed, course.next), self.earlier(start)
            self._show_invariants(name, scope, before=before)
            if variant and level is not None:
                falls = partial(self._has_fallen, variant, level, scope)
                claim = Claim(name_of(variant), variant, "is a natural number, and falls", falls)
                self.show(claim, {**scope, "before": before})

        with self.setting(views=views, when=f"{self.when}, in a turn of {name}"):
            self.reach(A_TURN)
            level = self.ask_in(variant, Int, self._scope(fixed, course.now)) if variant else None
            ends = self.outcomes(body, "break", "continue")
            for end in (each for each in ends if each.how != "break"):
                self.state = end.state
                self.outcomes(partial(go_round, level))
        return ends

    def _has_fallen(self, variant: Annotation, level: Int, scope: Names) -> Bool:
        return (level >= 0) & (self.ask_in(variant, Int, scope) < level)

    def _show_invariants(self, loop: Loop, scope: Names, **for_hints: Value) -> None:
        for each in self.proof.loop_invariants.get(loop, ()):
            formula = partial(self.ask_in, each, Bool, scope)
            self.show(Claim(name_of(each), each, "holds", formula), {**scope, **for_hints})

    def _course(self, target: ast.expr, over: Value) -> Course:
        """A range is run in order, and anything else in every order. `done` is what has passed."""
        if isinstance(over, Range) and isinstance(target, ast.Name):
            start, stop, i = over.start, over.stop, constant(target.id, Int)

            def counted(n: Int) -> Names:
                return {target.id: n, "done": replace(over, stop=n)}

            first, now, after, last = map(
                counted, (start, i, i + 1, choose(start < stop, stop, start))
            )
            return Course(first, now, after, last, between(start, i, stop), i)
        each = items_of(self, over)
        if each.is_generator:
            raise Outside("a generator would see the loop's changes; loop over a list of it")
        taken = each.renamed()
        is_done = Function("done", list(map(type, each.variables)), Bool)
        was_done = both(each.guard, is_done(*each.variables))
        is_taken = both(*(x == y for x, y in zip(each.variables, taken.variables, strict=True)))
        first, now, after, last = (
            {"done": Iterated(each.variables, guard, each.item)}
            for guard in (FALSE, was_done, either(was_done, is_taken), each.guard)
        )
        goes_on = both(taken.guard, negated(is_done(*taken.variables)))
        return Course(first, now, after, last, goes_on, taken.item)

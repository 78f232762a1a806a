"""A symbolic run that follows one real run, and so needs no loop invariants."""

import ast
from dataclasses import fields, replace
from functools import partial

from clusterproof.proofs.axioms.sets import Set
from clusterproof.proofs.kernel.terms import Int, Term
from clusterproof.proofs.translator.containers import items_of
from clusterproof.proofs.translator.reading import Place, methods_of
from clusterproof.proofs.translator.run import PathEnds
from clusterproof.proofs.translator.statements import Statements
from clusterproof.proofs.translator.values import LEARNER, NONE, Listed, Range, Record
from tests.proofs.translator.term_values import Values


class Unrolling(Statements):
    """The translator, but for its loop rule: a loop takes as many turns as on this problem."""

    def __init__(self, learner, problem, target):
        super().__init__(Place("", 0, ""), methods_of(learner))
        self.values = Values(self, problem, target)

    def call(self, method, *arguments):
        """Follow one of the learner's methods."""
        return self.invoke(self.members[method], LEARNER, *arguments)

    def record_of(self, reply):
        """A real reply, as the translator holds it."""
        if reply is None:
            return NONE
        clusters = {each.name: getattr(reply, each.name) for each in fields(reply)}
        return Record(type(reply), {n: self.values.term_for(c, Set) for n, c in clusters.items()})

    def attribute_values(self):
        """What `vars` of the real learner should be."""
        held = self.state.attributes.items()
        return {name.removeprefix("self."): self.values.of(value) for name, value in held}

    def false_goals(self):
        """The words of each goal that is false on this problem."""
        return [f"{g.place.text}: {g.says}" for g in self.goals if not self.values.meets(g)]

    def loop(self, node):
        if not self.values.all_hold(self.state.path):
            raise PathEnds  # the real run is on another branch
        for item in self._items(node) if isinstance(node, ast.For) else self._turns(node):
            ends = self.outcomes(partial(self._turn, node, item), "break", "continue")
            taken = [each for each in ends if self.values.all_hold(each.state.path)]
            if not taken:
                raise PathEnds  # the real run has returned or raised
            ((state, _, how),) = taken
            self.state = state.with_names({n: self._short(v) for n, v in state.names.items()})
            if how == "break":
                break

    def _short(self, value):
        """A symbol with the same value. Otherwise a term could double in length at each turn."""
        if isinstance(value, Listed):
            return replace(value, term=self._short(value.term))
        if isinstance(value, Term) and value.args:
            return self.values.term_for(self.values.of(value), type(value))
        return value

    def _turn(self, node, item):
        if isinstance(node, ast.For):
            self.assign(node.target, item)
        self.block(node.body)

    def _turns(self, node):
        while self.values.of(self.condition(node.test)):
            yield NONE

    def _items(self, node):
        over, values = self.value(node.iter), self.values
        if isinstance(over, Range):
            return [values.term_for(i, Int) for i in range(*values.of((over.start, over.stop)))]
        each = items_of(self, over)
        sorts = list(map(type, each.variables))
        chosen = values.choices(each.variables, each.guard)
        return [each.at(*map(values.term_for, choice, sorts)).item for choice in chosen]

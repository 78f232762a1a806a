"""What the translator's terms are worth on one real problem, worked out with no solver."""

from functools import cache, partial
from itertools import product

from clusterproof.proofs.axioms.flats import Flat
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import Function, Number, bound_symbols, constant, subterms
from clusterproof.proofs.library import theories  # noqa: F401 (it declares every operation)
from clusterproof.proofs.library.examples import domains_of, meanings_of
from clusterproof.proofs.library.operations import OPERATIONS
from clusterproof.proofs.translator.values import LIST_SORTS, NONE, Listed
from clusterproof.spec.values import flats


@cache
def _domains(problem):
    """Flats are listed in the order in which a real loop takes them."""
    spanned = (flats.Flat.spanned(problem, dim) for dim in range(-1, problem.dim + 1))
    return domains_of(problem) | {Flat: [flat for some in spanned for flat in some]}


class Values:
    """The library's symbols mean the real operations, and a run's own mean what it defines."""

    def __init__(self, run, problem, target):
        self._run, self._facts_read, self._definitions_read = run, 0, 0
        self._structure = Structure(_domains(problem), meanings_of(problem, target))
        self._meanings, self.domain = self._structure.meanings, self._structure.domain
        self._truths = {}
        for operation in (each for some in OPERATIONS.values() for each in some):
            if operation.needs and isinstance(operation.term, Function):
                real = self._meanings[operation.term]
                self._meanings[operation.term] = partial(self._made_total, operation, real)

    def term_for(self, value, sort):
        """A new symbol with this value. The translator cannot see what the value is."""
        symbol = constant("given", sort)
        self._meanings[symbol.op] = value
        return symbol

    def of(self, value):
        """The Python value that a value of the translator stands for."""
        if isinstance(value, tuple):
            return tuple(map(self.of, value))
        if isinstance(value, Listed):
            return (list if value.is_list else tuple)(self.of(value.term))
        return None if value is NONE else self._function(value, ())()

    def all_hold(self, formulas):
        """Whether each is true. Paths and premises recur, so the answers are kept."""
        for formula in formulas:
            if id(formula) not in self._truths:
                self._truths[id(formula)] = formula, self.of(formula)
            if not self._truths[id(formula)][1]:
                return False
        return True

    def choices(self, variables, formula):
        """The values of the variables that make the formula true, in order."""
        is_true = self._function(formula, variables)
        domains = (self.domain(type(each)) for each in variables)
        return [values for values in product(*domains) if is_true(*values)]

    def meets(self, goal):
        """Whether the goal is true. One from a comprehension must be true of every item."""
        if not self.all_hold(goal.premises):
            return True
        self._catch_up()
        broken = ~goal.formula
        for condition in reversed(goal.path):
            broken = condition & broken
        parts = list(subterms(broken))
        bound = bound_symbols(parts)
        symbols = {each.op: each for each in parts if isinstance(each.op, Function)}
        free = [x for op, x in symbols.items() if op not in self._meanings and op not in bound]
        return not self.choices(free, broken)

    def _function(self, term, variables):
        self._catch_up()
        return self._structure.function(term, variables)

    def _catch_up(self):
        """Give a meaning to each symbol that the run has defined or named since last time."""
        for symbol, axiom in list(self._run.definitions.items())[self._definitions_read :]:
            solution = partial(self._solution, symbol, axiom)
            self._meanings[symbol] = solution if symbol.domain else solution()
            self._definitions_read += 1
        for fact in self._run.facts[self._facts_read :]:
            name = fact.args[0].op if fact.op == "=" else None
            if isinstance(name, Function) and name not in self._meanings:
                self._meanings[name] = self._structure.value(fact.args[1])
            self._facts_read += 1

    def _made_total(self, operation, real, *arguments):
        """Where its needs are not met, nothing is known of an operation, so any value will do."""
        parameters = [constant("x", sort) for sort in operation.domain]
        needs = self._structure.function(operation.needs.formula(*parameters), parameters)
        if needs(*arguments):
            return real(*arguments)
        return next(reversed(self.domain(operation.term.result) or [frozenset()]))

    def _solution(self, symbol, axiom, *arguments):
        """A value that meets the symbol's definition.

        Of several it takes the last, since Python takes the first. So a definition that leaves a
        tie open does not agree with Python by luck.
        """
        unknown = constant("unknown", symbol.result)
        formula = _with_unknown(axiom.formula, symbol, unknown)
        fits = self._structure.function(formula, [unknown, *axiom.parameters])
        for candidate in reversed(self._candidates(formula, unknown, axiom.parameters, arguments)):
            if fits(candidate, *arguments):
                return candidate
        raise AssertionError(f"nothing meets the definition of {symbol.name} at {arguments}")

    def _candidates(self, formula, unknown, parameters, arguments):
        """Any point may be the one. Any other value is made from one side of an equation."""
        if type(unknown) is Point:
            return self.domain(Point)
        parts = list(subterms(formula))
        variable = next(each.args[0] for each in parts if each.op in ("forall", "exists"))
        sides = (each.args for each in parts if each.op == "=")
        right = next((b for a, b in sides if any(x is unknown for x in (a, *a.args))), None)
        if right is None:  # it is the least or the greatest of no items
            return [0]
        at = self._structure.function(right, [variable, *parameters])
        table = {x: at(x, *arguments) for x in self.domain(type(variable))}
        if isinstance(unknown, Number):
            return list(table.values())
        if type(unknown) in LIST_SORTS:
            return [tuple(table.values())]
        return [frozenset(x for x, is_member in table.items() if is_member)]


def _with_unknown(term, symbol, unknown):
    if term.op is symbol:
        return unknown
    if not term.args:
        return term
    return type(term)(term.op, *(_with_unknown(each, symbol, unknown) for each in term.args))

"""The game, as the outermost loop: a first round, and then any round after any legal reply.

Each claim is shown in both, and all of them are assumed of the round before. So they stand or fall
together.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from clusterproof.proofs.axioms import game
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.sets import Set
from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Number,
    as_sort,
    bound_symbols,
    constant,
    constants,
    subterms,
)
from clusterproof.proofs.library import clusterings, problems
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.shapes import shape
from clusterproof.proofs.translator.loops import Claim, Interpreter
from clusterproof.proofs.translator.operators import call_library
from clusterproof.proofs.translator.reading import Outside, Place, refusal, source_of
from clusterproof.proofs.translator.run import Names, PathEnds, State
from clusterproof.proofs.translator.values import (
    LEARNER,
    NONE,
    Record,
    Value,
    either,
    fixed,
    kind,
)
from clusterproof.spec.claims import Claims, distinct_points
from clusterproof.spec.contract import Noisy, Truthful
from clusterproof.spec.invariants import (
    Potential,
    Predicate,
    Pure,
    QueryBound,
    RuleOfPlay,
    Step,
)
from clusterproof.spec.proof import Proof
from clusterproof.spec.replies import Merge, Split

#: What some run must come to. Otherwise the claims would hold of no game, or of no later round.
MOMENTS = FIRST_PROPOSAL, LATER_PROPOSAL = "a first proposal is made", "a reply gets a new proposal"
IN_THE_ASSUMPTIONS = "in the assumptions"


class Game(Interpreter):
    """The goals of one set of a learner's claims, which `play` fills in."""

    def __init__(self, proof: Proof, claims: Claims) -> None:
        super().__init__(Place("", 0, ""), proof)
        for name in ("__init__", "propose", "observe"):
            if name not in self.members:
                raise Outside(f"{proof.learner.__name__} has no method {name}")
        self.claims, self.place = claims, source_of(self.members["propose"]).place()
        for each in claims.invariants:
            if type(each) not in (Predicate, Pure, Potential, QueryBound, RuleOfPlay):
                raise Outside(
                    f"{each.name} is a kind of claim that can only be fuzzed; "
                    f"pass leaving_out=[{each.name!r}] to Proof"
                )
        self._invariants = [c for c in claims.invariants if isinstance(c, Predicate | Pure)]
        self._potentials = [c for c in claims.invariants if isinstance(c, Potential)]
        self._bounds = [c for c in claims.invariants if isinstance(c, QueryBound)]
        if not self._potentials and not self._bounds:
            raise Outside("to show that it finishes, claim queries_at_most(…) or potential(…)")
        self._first_levels: list[Int] = []
        #: Whether `propose` sets an attribute. If not, the proposal follows from the attributes.
        self._proposing_changes = False

    def play(self) -> None:
        """Run the first round, and then an arbitrary one."""
        with suppress(PathEnds):  # it raises, so one of the goals is false
            self._assume_the_case()
            self._first_round()
            undo, was_known = self.checkpoint(), self._proposing_changes
            self.at_any_turn(self._later_round)
            if self._proposing_changes and not was_known:
                undo()
                self.at_any_turn(self._later_round)

    def _assume_the_case(self) -> None:
        self.when = IN_THE_ASSUMPTIONS
        concepts, case = self.claims.concepts, (s.problem, s.the_target)
        if theory := getattr(type(concepts), "theory", None):
            numbers = {name: x for name, x in vars(concepts).items() if type(x) in (int, Fraction)}
            own = Record(type(concepts), {name: fixed(x) for name, x in numbers.items()})
            self.assume(self.ask(theory, Bool, own, *case))
        for each in self.claims.assuming:
            if each is distinct_points:
                self.assume(as_sort(Bool, call_library(self, each, each.__name__, case)))
            else:
                self.assume(self.ask(each, Bool, *case))

    def _method(self, name: str, *arguments: Value) -> Value:
        place = source_of(self.members[name]).place()
        try:
            with self.setting(place=place):
                value = self.invoke(self.members[name], LEARNER, *arguments)
            if name == "__init__" and value is not NONE:
                raise Outside("__init__ must return nothing")
            if name == "propose" and not isinstance(value, s.Clustering):
                raise Outside(f"propose must always return a Partition, and not {kind(value)}")
        except Outside as reason:
            raise refusal(place, reason) from None
        return value

    def _propose(self) -> Value:
        before = self.state.names
        proposal = self._method("propose")
        self._proposing_changes |= any(v is not before.get(n) for n, v in self.state.names.items())
        return proposal

    def _first_round(self) -> None:
        self.when = "in the first round"
        self._method("__init__", s.problem)
        step = _step(self._propose(), as_sort(Int, 1), NONE, NONE)
        self.reach(FIRST_PROPOSAL)
        facts = len(self.facts)
        self._show_claims(step, [None] * len(self._potentials))
        del self.facts[facts:]  # a later round assumes them of the round before it
        with self.setting(is_checking=False):
            self._first_levels = list(map(self._level, self._potentials))

    def _later_round(self) -> Sequence[State]:
        """From any round in which the claims held, follow each kind of reply to the next."""
        queries, proposal = constant("queries", Int), constant("proposal", s.Clustering)
        with self.setting(is_checking=False):
            if not self._proposing_changes:
                proposal = as_sort(s.Clustering, self._method("propose"))
            levels = self._assume_claims(proposal, queries)
        head, facts, ends = self.state, len(self.facts), []

        def next_round(reply: Record) -> None:
            self._method("observe", reply)
            step = _step(self._propose(), queries + 1, proposal, reply)
            self.reach(LATER_PROPOSAL)
            self._show_claims(step, levels, before=self.earlier(head))

        for reply, is_legal in self._replies(proposal):
            seen = {**head.names, "queries": queries, "proposal": proposal, "reply": reply}
            when = f"after a {reply.kind.__name__.lower()}"
            self.state = head.given(is_legal)
            with self.setting(when=when, views=(("before the reply", seen),)):
                ends += [each.state for each in self.outcomes(partial(next_round, reply))]
            del self.facts[facts:]
        return ends

    def _replies(self, proposal: s.Clustering) -> Iterator[tuple[Record, Bool]]:
        """Each kind of reply, and the condition that it is legal."""
        a, b, contract = constant("a", Point), constant("b", Point), self.claims.contract
        first, second = (clusterings.cluster_of(proposal, each) for each in (a, b))
        yield Record(Split, {"cluster": first}), game.may_split(s.labels(proposal), a)
        merge = Record(Merge, {"first": first, "second": second})
        if type(contract) is Truthful and not vars(contract):
            yield merge, game.may_merge(s.labels(proposal), a, b)
        elif type(contract) is Noisy and list(vars(contract)) == ["eta"]:
            self.used[problems.noisy_merge] = None
            means = problems.noisy_merge(proposal, a, b, fixed(contract.eta), first, second)
            yield merge, s.may_merge_noisily(proposal, a, b, contract.eta) & means.formula
        else:
            raise Outside(f"the contract {contract!r} has no theory; Truthful and Noisy have one")

    def _holds(self, invariant: Predicate | Pure, step: Record) -> Bool:
        if isinstance(invariant, Predicate):
            return self.ask(invariant.holds, Bool, step)
        return game.pure(s.labels(as_sort(s.Clustering, step.fields["proposal"])))

    def _level(self, potential: Potential) -> Int:
        return self.ask(potential.measure, Int, LEARNER)

    def _falls(self, potential: Potential, before: Int | None) -> Bool:
        now = self._level(potential)
        return now >= 0 if before is None else (now >= 0) & (now < before)

    def _is_within(self, bound: QueryBound, queries: Value) -> Bool:
        return as_sort(Int, queries) <= self.ask(bound.bound, Number, s.problem)

    def _assume_claims(self, proposal: s.Clustering, queries: Int) -> list[Int]:
        """Assume all the claims of a round, whatever reply led to it. Returns the potentials."""
        previous = constant("previous", s.Clustering)
        first, second = constants("side", Set, 2)
        steps = [
            _step(proposal, queries, NONE, NONE),
            _step(proposal, queries, previous, Record(Split, {"cluster": first})),
            _step(proposal, queries, previous, Record(Merge, {"first": first, "second": second})),
        ]
        self.assume(queries >= 1)
        for invariant in self._invariants:
            cases = {}  # Most invariants say the same in all three.
            for step in steps:
                with self.setting(state=self.state), suppress(PathEnds):
                    formula = self._holds(invariant, step)
                    cases[shape([formula], bound_symbols(subterms(formula)).__contains__)[0]] = (
                        formula
                    )
            self.assume(either(*cases.values()))
        levels = list(map(self._level, self._potentials))
        for level, first_level in zip(levels, self._first_levels, strict=True):
            # It has fallen at least once for each reply so far.
            self.assume((level >= 0) & (level + queries - 1 <= first_level))
        for bound in self._bounds:
            self.assume(self._is_within(bound, queries))
        return levels

    def _show_claims(self, step: Record, levels: Sequence[Int | None], **for_hints: Value) -> None:
        scope = {"step": step, **for_hints}
        for each in self._invariants:
            written = each.holds if isinstance(each, Predicate) else self.members["propose"]
            self.show(Claim(each.name, written, "holds", partial(self._holds, each, step)), scope)
        for potential, level in zip(self._potentials, levels, strict=True):
            says = "is a natural number" + ("" if level is None else ", and falls")
            falls = partial(self._falls, potential, level)
            self.show(Claim(potential.name, potential.measure, says, falls), scope)
        for bound in self._bounds:
            is_within = partial(self._is_within, bound, step.fields["queries"])
            self.show(Claim(bound.name, bound.bound, "holds", is_within), scope)


def _step(proposal: Value, queries: Int, previous: Value, reply: Value) -> Record:
    always: Names = {"problem": s.problem, "target": s.the_target, "learner": LEARNER}
    now = {"proposal": proposal, "queries": queries, "previous": previous, "reply": reply}
    return Record(Step, {**always, **now})

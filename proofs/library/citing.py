"""Choosing which facts to cite for a goal, and at which values. Any choice would be sound.

A symbol brings in its contract. Sizes, sums and dimensions also bring in what compares them with
one another, since a solver knows nothing of counting. But each needless fact can lead it astray,
so there are several choices, from the fewest facts to the most.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from enum import Enum, IntEnum, auto
from itertools import combinations, permutations
from typing import NamedTuple

from clusterproof.proofs.axioms import flats, game, partitions, powers, sets, sums
from clusterproof.proofs.axioms.partitions import heads
from clusterproof.proofs.kernel.lemmas import Axiom, Citation, Fact, Theory
from clusterproof.proofs.kernel.terms import Bool, Term, bound_symbols, subterms
from clusterproof.proofs.library import classes, clusterings, numbers, problems, spans
from clusterproof.proofs.library import flats as sample_flats
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.operations import CONTRACTS
from clusterproof.proofs.library.shapes import shape


class Premises(Enum):
    """Which of a goal's premises the solver is given."""

    QUANTIFIER_FREE = auto()
    #: Those that speak of nothing that the goal itself does not.
    RELEVANT = auto()
    ALL = auto()


class Level(IntEnum):
    """Which rules are used. Each level includes those before it."""

    CONTRACTS = auto()
    COMPARISONS = auto()
    COUNTING = auto()
    EVERYTHING = auto()


class Attempt(NamedTuple):
    """How much to give the solver.

    Only if `quantified` are contracts and comparisons cited under quantifiers. There are then so
    many comparisons that, short of everything, only those which involve the goal itself are kept.
    """

    premises: Premises
    level: Level
    quantified: bool = False


CONTRACTS_ONLY, COMPARISONS, COUNTING, EVERYTHING = Level
_ATTEMPTS = (
    Attempt(Premises.RELEVANT, CONTRACTS_ONLY),
    Attempt(Premises.QUANTIFIER_FREE, COMPARISONS),
    Attempt(Premises.ALL, CONTRACTS_ONLY, quantified=True),
    Attempt(Premises.ALL, COMPARISONS),
    Attempt(Premises.RELEVANT, COMPARISONS, quantified=True),
    Attempt(Premises.ALL, COUNTING),
    Attempt(Premises.ALL, COMPARISONS, quantified=True),
    Attempt(Premises.ALL, EVERYTHING, quantified=True),
)


class Rule(NamedTuple):
    """Cite `fact` at the arguments of so many `uses` of `symbol`, and for all its other values.

    With `plain_only`, a use that is under a quantifier is passed over.
    """

    symbol: object
    fact: Fact
    uses: int = 1
    level: Level = CONTRACTS_ONLY
    plain_only: bool = False


# Some uses are told apart by more than their symbols. An equation is a use of its sort.
_EVERY_GOAL, _CLUSTER_COUNT, _IS_FIRST, _SPAN = (object() for _ in range(4))
_OF_SIZES = [
    Rule(sets.size, sets.not_negative),
    Rule(sets.size, sets.size_is_natural, 1, COMPARISONS, plain_only=True),
    Rule(sets.size, sets.subset_size, 2, COMPARISONS),
    Rule(sets.size, sets.two_members, 1, COUNTING, plain_only=True),
    Rule(sets.size, sets.one_more, 2, COUNTING, plain_only=True),
    Rule(sets.size, sets.union_size, 3, COUNTING, plain_only=True),
    Rule(sets.size, sets.disjoint_size, 3, COUNTING, plain_only=True),
]
_RULES = [
    *(
        Rule(_EVERY_GOAL, fact, 0)
        for fact in (
            *(problems.setting, classes.on_a_line, classes.convex, classes.outside_the_box),
            *(classes.own_literal, classes.two_sides, classes.level_sets, classes.on_its_own),
            classes.hull_of_cluster,
        )
    ),
    *(
        Rule(flats.inside, fact, 0)
        for fact in (flats.reflexive, flats.transitive, flats.proper_subflat, sample_flats.spots)
    ),
    Rule(flats.inside, sample_flats.spanned_by_points, 0, COUNTING),
    Rule(s.hyperplane, game.k_clusters, 0),
    Rule(s.clusters, sample_flats.clusters_means),
    Rule(s.elements_in, sample_flats.elements_in_means, 1, COMPARISONS),
    Rule(game.may_split, game.split),
    Rule(game.may_merge, game.merge),
    Rule(s.point, problems.has_a_point),
    Rule(s.axis_number, problems.axes, 0),
    Rule(s.coordinate, problems.has_an_axis, 1, COMPARISONS),
    Rule(_EVERY_GOAL, problems.target_labels, 0, COUNTING),
    Rule(problems.ranks_on, problems.no_rank_is_skipped, 1, EVERYTHING),
    Rule(numbers.quotient, numbers.division, 1, COUNTING),
    Rule(numbers.remainder, numbers.division, 1, COUNTING),
    Rule(s.coordinate, classes.zero_or_one),
    Rule(s.Row, problems.rows_differ, 0, COMPARISONS),
    Rule(sets.Set, sets.same_members),
    Rule(s.Clusterings, clusterings.COUNTING[sets.same_members]),
    Rule(sets.labelled, sets.labelled_means),
    Rule(sets.minus, sets.minus_means),
    *_OF_SIZES,
    *(rule._replace(symbol=s.count, fact=clusterings.COUNTING[rule.fact]) for rule in _OF_SIZES),
    Rule(sets.size, problems.at_most_all, 1, COUNTING, plain_only=True),
    Rule(_CLUSTER_COUNT, clusterings.from_one_to_m),
    Rule(_CLUSTER_COUNT, clusterings.coarser_has_fewer, 2, COMPARISONS),
    Rule(_CLUSTER_COUNT, clusterings.one_or_all, 1, COUNTING),
    Rule(_IS_FIRST, partitions.heads_means, 1, COMPARISONS),
    Rule(_IS_FIRST, partitions.has_a_head, 1, COUNTING),
    Rule(sums.summed, sums.sum_is_natural, 1, COMPARISONS),
    Rule(sums.summed, sums.sums_compare, 2, COMPARISONS),
    Rule(sums.summed, sums.one_term_changes, 2, COUNTING),
    Rule(powers.bit_length, numbers.has_digits),
    Rule(powers.bit_length, numbers.fewer_digits, 2, COMPARISONS),
    Rule(powers.bit_length, powers.bit_length_means, 1, EVERYTHING, plain_only=True),
    Rule(powers.power, numbers.positive_power),
    Rule(powers.power, numbers.larger_power, 2, COUNTING, plain_only=True),
    Rule(powers.power, powers.power_means, 1, COUNTING, plain_only=True),
    Rule(_SPAN, spans.congruence, plain_only=True),
    Rule(s.rank, spans.at_most_everything),
    Rule(s.rank, spans.dimension_is_monotone, 2, COMPARISONS),
]
#: With more uses of a symbol than this, there would be too many triples of them.
_MOST_FOR_TRIPLES = 5


class _Use(NamedTuple):
    """The arguments of a symbol somewhere, and the quantified variables in them."""

    key: Hashable
    arguments: Sequence[Term]
    over: Sequence[Term]


class Citer:
    """Cites the axioms of these theories, and the definitions that a translation has made."""

    def __init__(self, theories: Collection[Theory], definitions: Mapping[object, Axiom]) -> None:
        self._rules: dict[object, list[Rule]] = defaultdict(list)
        for rule in _RULES:
            if not isinstance(rule.fact, Axiom) or rule.fact.theory in theories:
                self._rules[rule.symbol].append(rule)
        self._contracts = {**CONTRACTS, **definitions}
        for symbol, contract in self._contracts.items():
            self._rules[symbol].append(Rule(symbol, contract))
        # Goals share most of their premises, so these are worked out once.
        self._citations: dict[Hashable, Citation] = {}
        self._uses: dict[int, tuple[Bool, list[tuple[object, _Use]]]] = {}

    def attempts(
        self, needed: Sequence[Bool], premises: Sequence[Bool]
    ) -> Iterator[tuple[list[Bool], list[Citation]]]:
        """The premises and the citations to try, for a goal whose own formulas are `needed`."""
        near = {use.key for formula in needed for _, use in self._uses_in(formula)}
        unfolded = self._cited(needed, Attempt(Premises.ALL, CONTRACTS_ONLY, quantified=True), near)
        spoken_of = self._notions([*needed, *(each.formula for each in unfolded)])
        chosen = {
            Premises.QUANTIFIER_FREE: [
                each for each in premises if not bound_symbols(subterms(each))
            ],
            Premises.RELEVANT: [each for each in premises if self._notions([each]) <= spoken_of],
            Premises.ALL: list(premises),
        }
        for attempt in _ATTEMPTS:
            kept = chosen[attempt.premises]
            yield kept, self._cited([*needed, *kept], attempt, near)

    def facts_for(self, formulas: Sequence[Bool]) -> set[Fact]:
        """All the facts that goals with these formulas may be given, without citing any yet."""
        facts: set[Fact] = set()
        notions, unread = {_EVERY_GOAL}, list(formulas)
        while unread:
            notions |= self._notions(unread)
            if any(term.op is heads for term in subterms(*unread)):
                notions |= {_CLUSTER_COUNT, _IS_FIRST, sets.size}
            new = {rule.fact for symbol in notions for rule in self._rules[symbol]} - facts
            facts |= new
            unread = [fact.formula for fact in new]
        return facts

    def _notions(self, formulas: Sequence[Bool]) -> set[object]:
        """What the formulas speak of, among the things that have contracts or rules."""
        return {symbol for formula in formulas for symbol, _ in self._uses_in(formula)}

    def _cited(
        self, formulas: Sequence[Bool], attempt: Attempt, near: Collection[Hashable]
    ) -> list[Citation]:
        uses: dict[object, dict[Hashable, _Use]] = defaultdict(dict, {_EVERY_GOAL: {}})
        cited: dict[Citation, None] = {}
        unread = list(formulas)
        while unread:
            for symbol, use in (each for formula in unread for each in self._uses_in(formula)):
                uses[symbol].setdefault(use.key, use)
                if symbol is _CLUSTER_COUNT and attempt.level == EVERYTHING:
                    # Only as a last resort are the clusters counted as a set of first points.
                    uses[_IS_FIRST].setdefault(use.key, use)
                    uses[sets.size].setdefault(*_as_a_size(use))
            unread = []
            for symbol, found in list(uses.items()):
                for rule in (each for each in self._rules[symbol] if each.level <= attempt.level):
                    is_costly = rule.uses > 1 or rule.fact is self._contracts.get(symbol)
                    plain_only = rule.plain_only or (is_costly and not attempt.quantified)
                    chosen = [use for use in found.values() if not (plain_only and use.over)]
                    is_near_only = attempt.quantified and attempt.level < EVERYTHING
                    for citation in self._applied(rule, chosen, near if is_near_only else found):
                        # Reading a recursive definition, or a comparison, would never end.
                        if citation not in cited and rule.uses < 2 and not rule.plain_only:
                            unread.append(citation.formula)
                        cited[citation] = None
        return list(cited)

    def _applied(
        self, rule: Rule, uses: Sequence[_Use], near: Collection[Hashable]
    ) -> Iterator[Citation]:
        groups: Iterator[tuple[_Use, ...]] = permutations(uses, rule.uses)
        if rule.uses == 3:  # two parts, in either order, and a whole
            few = uses if len(uses) <= _MOST_FOR_TRIPLES else []
            pairs = combinations(few, 2)
            groups = ((a, b, c) for a, b in pairs for c in few if c is not a and c is not b)
        for group in groups:
            if rule.uses > 1 and not any(use.key in near for use in group):
                continue
            key = (rule.fact, *(use.key for use in group))
            if key not in self._citations:
                values = [each for use in group for each in use.arguments]
                over = {each.op: each for use in group for each in use.over}
                rest = [...] * (len(rule.fact.parameters) - len(values))
                self._citations[key] = Citation(rule.fact, [*values, *rest], list(over.values()))
            yield self._citations[key]

    def _uses_in(self, formula: Bool) -> list[tuple[object, _Use]]:
        if id(formula) not in self._uses:
            terms, found = list(subterms(formula)), []
            bound = bound_symbols(terms)
            for symbol, arguments in (each for term in terms for each in _roles(term)):
                if self._rules.get(symbol):
                    key, over = shape(arguments, bound.__contains__)
                    found.append((symbol, _Use(key, arguments, over)))
            self._uses[id(formula)] = formula, found  # which keeps the id from being reused
        return self._uses[id(formula)][1]


def _roles(term: Term) -> Iterator[tuple[object, Sequence[Term]]]:
    """What the term is a use of, and the arguments that matter."""
    op, args = term.op, term.args
    if op is sets.size and args[0].op is heads:
        yield _CLUSTER_COUNT, args[0].args
    elif op is sets.member and args[1].op is heads:
        yield _IS_FIRST, args[1].args
    elif op is s.within:
        yield _SPAN, args[1:]
    elif op == "=":
        yield type(args[0]), args
    elif op is not s.point or args[0].op is not partitions.index:
        yield op, args


def _as_a_size(count: _Use) -> tuple[Hashable, _Use]:
    key = heads, count.key
    return key, _Use(key, [heads(*count.arguments)], count.over)

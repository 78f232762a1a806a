"""What must be asked of a solver before a lemma is believed, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import networkx as nx

from clusterproof.proofs.kernel.lemmas import Argument, Axiom, Citation, Fact, Lemma, Mutant
from clusterproof.proofs.kernel.pretty import brief
from clusterproof.proofs.kernel.terms import Bool, Int, Term, as_sort, between, constant, implies
from clusterproof.spec.errors import InputError

# A formula, and what a mutant would name to drop it: the formula itself, or the fact cited.
_Premise = tuple[Bool | Fact, Bool]


@dataclass(frozen=True, eq=False)
class Obligation:
    """`proof` must have no model. `premises` must have one, and so must each of `mutants`.

    One with no `proof` is only a guard, which shows that others are not vacuous. Each of `parts`
    has the positions of some formulas of `proof`, which may be enough by themselves.
    """

    name: str
    proof: Sequence[Bool]
    premises: Sequence[Bool]
    mutants: Sequence[tuple[str, Sequence[Bool]]]
    parts: Sequence[Sequence[int]] = ()


class Translated(Lemma):
    """A theorem about source code, whose obligations the translator has written out.

    Its formula is a symbol of its own, so citing it would give nothing.
    """

    def __init__(
        self, name: str, write: Callable[[], Iterable[Obligation]], rests_on: Iterable[Fact]
    ) -> None:
        super().__init__(name, "Each goal of the source code holds.", (), write)
        cited = [fact(*fact.parameters) for fact in rests_on]
        self.argument = Argument(show=constant(name, Bool), by=cited)

    @cached_property
    def obligations(self) -> list[Obligation]:
        """They take a while to write, so wait until they are needed."""
        written = list(self._body())
        del self._body
        return written


def obligations(lemma: Lemma) -> Iterator[Obligation]:
    """One obligation, or the base case and the step of an induction, or those of source code."""
    if isinstance(lemma, Translated):
        yield from lemma.obligations
        return
    argument = lemma.argument
    premises: list[_Premise] = [(formula, formula) for formula in argument.given]
    premises += [(cited.fact, cited.formula) for cited in argument.by if cited.fact is not lemma]
    if (n := lemma.induction) is None:
        yield _obligation(lemma, lemma.name, premises, argument.fails)
        return
    base, step = n <= 0, n > 0
    earlier = [(lemma, _hypothesis(n, cited)) for cited in argument.by if cited.fact is lemma]
    yield _obligation(lemma, f"{lemma.name}.base", [(base, base), *premises], argument.base_fails)
    yield _obligation(
        lemma, f"{lemma.name}.step", [(step, step), *earlier, *premises], argument.fails
    )


def _hypothesis(n: Int, cited: Citation) -> Bool:
    """Strong induction: at n, a lemma may be assumed at any natural number below n.

    Its other parameters are free to change. Were the lemma false for some n > 0 and true for all
    n ≤ 0, the step would fail at the least such n.
    """
    (lower,) = (v for p, v in zip(cited.fact.parameters, cited.values, strict=True) if p is n)
    return implies(between(0, as_sort(Int, lower), n), cited.formula)


def _obligation(
    lemma: Lemma, name: str, premises: Sequence[_Premise], mutants: Sequence[Mutant]
) -> Obligation:
    show, example = lemma.argument.show, lemma.argument.example
    if not mutants or not all(isinstance(mutant, Mutant) for mutant in mutants):
        field = "base_fails" if name.endswith(".base") else "fails"
        raise InputError(
            f"{name} needs a wrong version of itself to refute: pass {field}=[without(premise)] "
            f"or {field}=[claiming(too_much)]"
        )
    refutations = []
    for mutant in mutants:
        kept = [formula for handle, formula in premises if handle is not mutant.dropped]
        if mutant.conclusion is None and len(kept) == len(premises):
            raise InputError(
                f"{name}: without() takes a fact cited in `by`, or the very object that is in "
                "`given`; give the premise a name and use that in both places"
            )
        kept += [] if mutant.added is None else [as_sort(Bool, mutant.added)]
        claimed = show if mutant.conclusion is None else as_sort(Bool, mutant.conclusion)
        refutations.append((_described(mutant), [*kept, *example, ~claimed]))
    formulas = [formula for _, formula in premises]
    # A base case may well be empty of the cases that its lemma is about.
    conditions = () if name.endswith(".base") else _conditions(show)
    return Obligation(name, [*formulas, ~show], [*formulas, *conditions, *example], refutations)


def _conditions(conclusion: Term) -> Iterator[Bool]:
    """To show p ⇒ q is to assume p, so p must be as possible as any other premise."""
    while conclusion.op == "=>":
        condition, conclusion = conclusion.args
        yield as_sort(Bool, condition)


def _described(mutant: Mutant) -> str:
    def named(thing: Bool | Fact) -> str:
        return thing.name if isinstance(thing, Fact) else brief(thing, 200)

    parts = {"without": mutant.dropped, "with only": mutant.added, "claiming": mutant.conclusion}
    return ", ".join(f"{how} {named(what)}" for how, what in parts.items() if what is not None)


def cited_by(lemma: Lemma) -> list[Fact]:
    """The facts that the lemma cites, leaving out an induction hypothesis."""
    facts = dict.fromkeys(citation.fact for citation in lemma.argument.by)
    return [fact for fact in facts if fact is not lemma or lemma.induction is None]


def support(theorem: Lemma) -> tuple[list[Lemma], list[Axiom]]:
    """All that a theorem rests on, directly or not. Each lemma comes after those that it cites.

    The theorem is the last of the lemmas. Raises `InputError` if the reasoning is circular.
    """
    graph: nx.DiGraph[Fact] = nx.DiGraph()
    graph.add_node(theorem)
    pending = [theorem]
    while pending:
        lemma = pending.pop()
        for fact in cited_by(lemma):
            if isinstance(fact, Lemma) and fact not in graph:
                pending.append(fact)
            elif not isinstance(fact, Lemma | Axiom):
                raise InputError(f"{lemma.name} cites {fact.name}, which is no lemma or axiom")
            graph.add_edge(lemma, fact)
    if not nx.is_directed_acyclic_graph(graph):
        circle = [edge[0].name for edge in nx.find_cycle(graph)]
        raise InputError(
            f"circular reasoning: {' cites '.join([*circle, circle[0]])}. "
            "A lemma may cite only itself in turn, and only with @lemma(induction=…)"
        )
    for fact in graph:
        if isinstance(fact, Lemma):
            _require_arbitrary(fact, nx.descendants(graph, fact))
    facts = list(nx.dfs_postorder_nodes(graph, theorem))
    axioms = sorted((fact for fact in facts if isinstance(fact, Axiom)), key=lambda a: a.name)
    return [fact for fact in facts if isinstance(fact, Lemma)], axioms


def _require_arbitrary(lemma: Lemma, beneath: Iterable[Fact]) -> None:
    """A lemma holds for all values of a parameter only if no axiom speaks of that very symbol."""
    own = {parameter.op for parameter in lemma.parameters}
    for fact in beneath:
        if isinstance(fact, Axiom) and (fixed := own & fact.symbols):
            raise InputError(
                f"{lemma.name} is about every value of {vars(fixed.pop())['name']}, but rests on "
                f"{fact.name}, which is about one; take it out of `over`"
            )

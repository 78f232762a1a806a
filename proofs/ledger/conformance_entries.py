"""Checking that running code conforms to its model, by evaluating the model on real games."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from clusterproof.impl.game import play
from clusterproof.proofs.axioms.testing import evaluate
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Fact, Lemma
from clusterproof.proofs.kernel.obligations import support
from clusterproof.proofs.ledger.entry import Entry, entry, refuted, unknown
from clusterproof.proofs.verdicts import Finding, Subject
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import GameError, LearnerError, Undecided
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import as_points
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Flaw, Transcript

#: A class, and m, the dimension and k.
Setting = tuple[ConceptClass, int, int, int]
#: A check has many games, so each needs only a few random numbers outside its own.
_DRAWS = 20
#: Far above any modelled learner's bound, so that only a broken one is cut short.
_QUERIES_A_POINT = 10


def rules_of(*theorems: Lemma) -> list[Fact]:
    """Everything that these theorems assume about a game or an algorithm."""
    trusted = dict.fromkeys(axiom for theorem in theorems for axiom in support(theorem)[1])
    return [axiom for axiom in trusted if axiom.theory.kind == "rule"]


def conformance(
    claim: str,
    statement: str,
    facts: Sequence[Fact],
    structures: Callable[[], Iterable[Structure]],
    *,
    noun: str = "game",
    subject: Subject = Subject.CODE,
    seconds: float = 0.5,
) -> Entry:
    """The entry that evaluates a model's rules and invariants in these structures."""

    def decide() -> Finding:
        try:
            finding = evaluate(facts, structures(), noun, _DRAWS)
        except GameError as error:
            failed = refuted if isinstance(error, LearnerError) else unknown
            finding = failed(str(error), error.transcript)
        game = finding.counterexample
        flawed = game and replace(game, flaw=Flaw(claim, finding.detail))
        return replace(finding, counterexample=flawed)

    method = "the model's formulas, evaluated in plain Python"
    check = entry(claim, statement, decide, method=method, subject=subject, seconds=seconds)
    return replace(check, tests=tuple(facts))


def games(
    learner: Factory, settings: Sequence[Setting], each: int, *, distinct: bool = False
) -> Iterator[Transcript]:
    """`each` seeded games in each setting. With `distinct`, repeated points are left out.

    One sample in three is plain and the others awkward. One teacher in four stalls.
    """
    for concepts, m, dim, k in settings:
        for seed in range(each):
            draw = concepts.hard_case if seed % 3 else concepts.sample
            rows, labels = draw(Dice(seed), m, dim, k)
            labelled = list(zip(as_points(rows), Partition.from_labels(labels).labels, strict=True))
            points, kept = zip(*(dict.fromkeys(labelled) if distinct else labelled), strict=True)
            problem, target = Problem(points, concepts, k, seed=seed), Partition.from_labels(kept)
            teacher, limit = "random" if seed % 4 else "stalling", _QUERIES_A_POINT * m
            try:
                yield play(learner, problem, target, teacher=teacher, max_queries=limit)
            except Undecided as error:
                # The models describe unfinished games too, so this one can show which rule broke.
                if error.transcript is not None and error.transcript.rounds:
                    yield error.transcript
                raise

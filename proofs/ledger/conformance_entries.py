"""Tying a model to the code that runs: its very formulas, evaluated on real games."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from clusterproof.impl.game import play
from clusterproof.proofs.axioms import partitions, powers
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.sets import Labelling
from clusterproof.proofs.axioms.testing import GameStructure, evaluate
from clusterproof.proofs.checking.generators.lookup import generator_for
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Fact, Lemma
from clusterproof.proofs.kernel.obligations import support
from clusterproof.proofs.kernel.terms import Int, Sort
from clusterproof.proofs.kernel.values import SampleOf
from clusterproof.proofs.ledger.entry import DERIVED, Entry
from clusterproof.proofs.theorems.game import proof as model
from clusterproof.proofs.verdicts import Finding, Heading, Subject, Verdict
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.errors import GameError, LearnerError, Undecided
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import as_points
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Reply, Split, reply_naming
from clusterproof.spec.transcript import Flaw, Transcript

#: A class, and m, the dimension and k.
Setting = tuple[ConceptClass, int, int, int]
#: A tie has many games, so each needs only a few random numbers outside its own.
_DRAWS = 20


def rules_of(*theorems: Lemma) -> list[Fact]:
    """Everything that these theorems assume about a game or an algorithm."""
    trusted = dict.fromkeys(axiom for theorem in theorems for axiom in support(theorem)[1])
    return [axiom for axiom in trusted if axiom.theory.kind == "rule"]


def tie(
    claim: str,
    statement: str,
    facts: Sequence[Fact],
    structures: Callable[[], Iterable[Structure]],
    *,
    subject: Subject = Subject.CODE,
    noun: str = "game",
    seconds: float = 0.5,
) -> Entry:
    """The entry that evaluates a model's rules and invariants in these structures."""
    heading = Heading(
        claim=claim,
        statement=statement,
        source=DERIVED,
        subject=subject,
        method="the model's formulas, evaluated in plain Python",
    )

    def decide() -> Sequence[Finding]:
        try:
            finding = evaluate(facts, structures(), noun, _DRAWS)
        except GameError as error:
            verdict = Verdict.REFUTED if isinstance(error, LearnerError) else Verdict.UNKNOWN
            finding = Finding(verdict=verdict, detail=str(error), counterexample=error.transcript)
        game = finding.counterexample
        flawed = game and replace(game, flaw=Flaw(claim, finding.detail))
        return [replace(finding, counterexample=flawed)]

    return Entry((heading,), decide, seconds, tests=tuple(facts))


def games(
    learner: Factory, settings: Sequence[Setting], each: int, *, distinct: bool = False
) -> Iterator[Transcript]:
    """`each` seeded games in each setting, on plain and awkward samples, with varied teachers."""
    for concepts, m, dim, k in settings:
        for seed in range(each):
            draw = generator_for(concepts).hard_case if seed % 3 else concepts.sample
            rows, labels = draw(Dice(seed), m, dim, k)
            cases = list(zip(as_points(rows), Partition.from_labels(labels).labels, strict=True))
            points, kept = zip(*(dict.fromkeys(cases) if distinct else cases), strict=True)
            problem, target = Problem(points, concepts, k, seed=seed), Partition.from_labels(kept)
            teacher = "random" if seed % 4 else "stalling"
            try:
                yield play(learner, problem, target, teacher=teacher, max_queries=10 * m)
            except Undecided as error:
                # The models describe unfinished games too, so this one can show which rule broke.
                if error.transcript is not None and error.transcript.rounds:
                    yield error.transcript
                raise


def contract_meanings(target: Partition) -> dict[Any, Any]:
    """What the model's teacher may say, as decided by the specification's own rule."""
    partition = cache(Partition.from_labels)

    def allowed(labels: tuple[int, ...], *points: int) -> bool:
        return TRUTHFUL.allows(reply_naming(partition(labels), points), partition(labels), target)

    symbols = (model.may_accept, model.may_split, model.may_merge)
    return partitions.MEANINGS | {model.target.op: target.labels} | dict.fromkeys(symbols, allowed)


def named_pair(reply: Reply) -> tuple[int, int]:
    """The first point of each cluster that a reply names."""
    match reply:
        case Merge(first, second):
            return min(first), min(second)
        case Split(cluster):
            return min(cluster), min(cluster)
        case Accept():
            return 0, 0


def described(
    game: Transcript, domains: Mapping[Sort, Any], meanings: Mapping[Any, Any]
) -> Structure:
    """The game as a structure, with a learner's own sorts and symbols added."""
    assert game.target is not None
    rounds, problem = list(game.rounds), game.problem
    proposals = [played.proposal.labels for played in rounds]
    pairs = [named_pair(played.reply) for played in rounds]
    common: dict[Sort, Any] = {
        Point: range(problem.m),
        Labelling: SampleOf(proposals, lambda labels: isinstance(labels, tuple)),
        Int: range(max(len(rounds), problem.k, problem.m) + 1),
    }
    course = {
        model.k.op: problem.k,
        model.queries.op: len(rounds),
        model.proposal: proposals.__getitem__,
        model.is_split: lambda t: isinstance(rounds[t].reply, Split),
        model.first: lambda t: pairs[t][0],
        model.second: lambda t: pairs[t][1],
    }
    everything = contract_meanings(game.target) | powers.MEANINGS | course | dict(meanings)
    return GameStructure(common | dict(domains), everything, game)

"""Proofs laid open as plain data: their steps in words, and their obligations as SMT-LIB."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from clusterproof.proofs.kernel.finite_models import small_model
from clusterproof.proofs.kernel.lemmas import Axiom, Lemma
from clusterproof.proofs.kernel.obligations import Translated, cited_by, obligations, support
from clusterproof.proofs.kernel.pretty import brief, readable
from clusterproof.proofs.kernel.prove import sufficient_script
from clusterproof.proofs.kernel.smtlib import Script
from clusterproof.proofs.kernel.terms import Bool
from clusterproof.proofs.ledger.entry import Entry
from clusterproof.proofs.ledger.run import Listing
from clusterproof.proofs.workers.pool import Pool
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import Undecided

T = TypeVar("T")

#: `--explain` shortens a formula to about six lines.
_FORMULA_LENGTH = 600


@dataclass(frozen=True)
class Step:
    """A lemma, an axiom or a rule. Only a lemma cites other steps and has mutants."""

    kind: str
    name: str
    text: str
    formula: str
    induction: str = ""
    cites: tuple[str, ...] = ()
    mutants: tuple[str, ...] = ()


@dataclass(frozen=True)
class Query:
    """An SMT-LIB script, and the answer that it must get: "sat" or "unsat"."""

    name: str
    expected: str
    meaning: str
    script: str


def about_proofs(
    pool: Pool, listings: Sequence[Listing], ask: Callable[[Entry], T]
) -> dict[str, T]:
    """`ask(entry)`, from a worker, for the claims of each entry that has a proof."""
    proofs = [listing for listing in listings if listing.has_proof]
    futures = {listing.headings: pool.submit(listing.job(ask)) for listing in proofs}
    answers: dict[str, T] = {}
    for headings, future in futures.items():
        if (answer := future.result().value) is None:
            raise Undecided(f"reading the proof of {headings[0].claim} {future.result().failure}")
        answers |= {heading.claim: answer for heading in headings}
    return answers


def _support(entry: Entry) -> tuple[list[Lemma], list[Axiom]]:
    assert entry.proof is not None
    return support(entry.proof())


def steps(entry: Entry) -> list[Step]:
    """The theorem, then its lemmas from the top down, then all that they trust."""
    lemmas, axioms = _support(entry)
    trusted = (
        Step(a.theory.kind, a.name, a.text, brief(a.formula, _FORMULA_LENGTH)) for a in axioms
    )
    return [*map(_step, reversed(lemmas)), *trusted]


def _step(lemma: Lemma) -> Step:
    return Step(
        "lemma",
        lemma.name,
        lemma.text,
        "" if isinstance(lemma, Translated) else brief(lemma.formula, _FORMULA_LENGTH),
        induction="" if lemma.induction is None else readable(lemma.induction),
        cites=tuple(fact.name for fact in cited_by(lemma)),
        mutants=tuple(
            dict.fromkeys(text for each in obligations(lemma) for text, _ in each.mutants)
        ),
    )


def proof_queries(entry: Entry) -> list[Query]:
    """The scripts that must have no model. Their answers are all that is taken on trust."""
    return list(_queries(entry, guards=False))


def all_queries(entry: Entry) -> list[Query]:
    """Those scripts, each followed by the ones that guard against a vacuous proof."""
    return list(_queries(entry, guards=True))


def _queries(entry: Entry, *, guards: bool) -> Iterator[Query]:
    for lemma in _support(entry)[0]:
        for each in obligations(lemma):
            journal.beat()
            if each.proof:
                script = sufficient_script(each) or Script(each.proof)
                yield Query(each.name, "unsat", lemma.text, script.text)
            if guards and each.premises:
                yield _guard(f"{each.name}.premises", "The premises can be met.", each.premises)
                for number, (text, formulas) in enumerate(each.mutants, 1):
                    yield _guard(f"{each.name}.mutant{number}", f"It fails {text}", formulas)


def _guard(name: str, meaning: str, formulas: Sequence[Bool]) -> Query:
    """The script is the small version where that is what has a model, as it was for the verdict."""
    with suppress(Undecided):
        if small := small_model(formulas):
            formulas = small.formulas
    return Query(name, "sat", meaning, Script(formulas).text)

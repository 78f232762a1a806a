"""Ledger entries for theorems, bounded checks, and the tests of what theorems trust."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from clusterproof.proofs.axioms.testing import evaluate
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Lemma, Theory
from clusterproof.proofs.kernel.obligations import support
from clusterproof.proofs.kernel.prove import prove
from clusterproof.proofs.kernel.trust import SOLVER, theorem_heading
from clusterproof.proofs.ledger.entry import DERIVED, Entry, entry, exhaustive, unknown
from clusterproof.proofs.verdicts import Finding, Subject, Verdict
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import InputError

_about_a_model = partial(entry, subject=Subject.MODEL)


def _prove(lemma: Lemma) -> Finding:
    return prove(lemma, journal.beat)


def theorem(claim: str, lemma: Lemma, source: str = DERIVED, seconds: float = 0.2) -> Entry:
    """A theorem for all sizes."""
    heading = theorem_heading(claim, lemma, source)
    return Entry((heading,), lambda: [_prove(lemma)], seconds, proof=lambda: lemma)


def bounded(
    claim: str,
    statement: str,
    build: Callable[[], Lemma],
    *,
    source: str,
    summary: str,
    scope: dict[str, object],
    seconds: float,
    deep: bool = False,
) -> Entry:
    """A lemma about symbolic coordinates, at one size. It is large, so is built only if asked."""
    lemma = cache(build)

    def decide() -> Finding:
        if axioms := support(lemma())[1]:
            raise ValueError(f"{claim} rests on {axioms[0].name}, which its heading does not list")
        finding = _prove(lemma())
        if finding.verdict is not Verdict.PROVED:
            return finding
        return exhaustive(summary, **scope, **finding.scope)

    method = "Z3, on symbolic coordinates"
    solved = _about_a_model(claim, statement, decide, method=method, source=source, trusts=[SOLVER])
    return replace(solved, seconds=seconds, deep=deep, proof=lemma)


def tested(theory: Theory, statement: str, source: str = "textbook", prefix: str = "") -> Entry:
    """The theory's axioms hold in its examples."""
    claim, axioms = f"{prefix}axioms.{theory.name}", tuple(theory.axioms)

    def decide() -> Finding:
        try:
            return evaluate(axioms, _examples(theory), "structure")
        except InputError as error:
            return unknown(str(error))

    method = "each axiom evaluated in plain Python"
    test = _about_a_model(claim, statement, decide, method=method, source=source)
    return replace(test, tests=axioms)


def tested_own(theories: Iterable[Theory], source: str, owner: str) -> list[Entry]:
    """The tests of a user's theories, with ids that start with the owner's name."""
    distinct = dict.fromkeys(theories)
    if len({theory.name for theory in distinct}) < len(distinct):
        raise InputError(f"two theories in {source} have the same name; rename one")
    statement = "Each axiom of the theory holds in its examples."
    return [tested(theory, statement, source, f"{owner}.") for theory in distinct]


def _examples(theory: Theory) -> Iterator[Structure]:
    try:
        for example in theory.examples():
            if not isinstance(example, Structure):
                raise InputError(f"expected a Structure; got {type(example).__name__}")
            yield example
    except Exception as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"the examples of {theory.name} cannot be listed: {kind}{error}") from None

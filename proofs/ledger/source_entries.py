"""Ledger entries that prove a learner's claims from its source."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.verdict_from_tally import heading_of
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.prove import prove
from clusterproof.proofs.kernel.trust import theorem_heading
from clusterproof.proofs.ledger.breaking_states import Vocabulary, breaking_state
from clusterproof.proofs.ledger.entry import Entry, Games, unknown
from clusterproof.proofs.ledger.watched_learners import loop_invariants, plain_and_watched
from clusterproof.proofs.library import problems
from clusterproof.proofs.translator.game import IN_THE_ASSUMPTIONS
from clusterproof.proofs.translator.reading import source_of
from clusterproof.proofs.translator.run import Goal
from clusterproof.proofs.translator.verification import Verification, translate
from clusterproof.proofs.verdicts import Finding, Heading, Subject, Verdict
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.claims import Claims
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.errors import InputError
from clusterproof.spec.learner import name_of
from clusterproof.spec.proof import SUFFIX, Proof

TRANSLATOR = "the translator from Python, and that Python and the library keep their contracts"
_IF_UNREACHABLE = "If no game can reach it, add an invariant that rules it out."
_MAY_BE_TRUE = "No small state breaks it, so it may be true."
METHOD = "the source, translated for Z3"

#: A claim's id in the ledger, its statement and its source, by the name of its invariant.
Published = Mapping[str, tuple[str, str, str]]


def source_theorem(proof: Proof, on: ConceptClass, published: Published, seconds: float) -> Entry:
    """The entry for the claims of one of our own learners on this class."""
    (claims,) = (each for each in proof.claims() if each.concepts == on)
    entry, _ = _entry(proof, claims, published)
    return replace(entry, seconds=seconds)


def proof_entries(proof: Proof, source: str) -> tuple[list[Entry], list[Theory]]:
    """An entry for each of a user's sets of claims, and the user's theories that they rest on."""
    entries, theories = [], list[Theory]()
    for claims in proof.claims():
        candidate = Candidate(name_of(proof.learner), proof.learner, claims)
        headings = {
            each.name: heading_of(candidate, each)
            for each in (*claims.invariants, *loop_invariants(proof))
        }
        named = {n: (f"{h.claim}.{SUFFIX}", h.statement, source) for n, h in headings.items()}
        entry, verification = _entry(proof, claims, named)
        entries.append(entry)
        if verification:
            # Written now, they still speak of the same symbols in a copy that is sent to a worker.
            _ = verification.theorem.obligations
            theories += verification.theories
    return entries, theories


def _entry(proof: Proof, claims: Claims, published: Published) -> tuple[Entry, Verification | None]:
    headings = tuple(
        Heading(claim=claim, statement=text, source=source, subject=Subject.SOURCE, method=METHOD)
        for claim, text, source in published.values()
    )
    names = list(published)
    try:
        verification = translate(proof, claims)
    except InputError as refusal:
        findings = [unknown(str(refusal))] * len(names)
        unwatched = Candidate(name_of(proof.learner), proof.learner, claims)
        games = Games(partial(list, [unwatched, unwatched]), names)
        return Entry(headings, partial(list, findings), games=games), None
    theorem = verification.theorem
    basis = theorem_heading(theorem.name, theorem, "")
    lists_targets = any(cited.fact is problems.ALL_TARGETS for cited in theorem.argument.by)
    trusts = (*basis.trusts, TRANSLATOR, *_of_the_class(claims, lists_targets=lists_targets))
    entry = Entry(
        tuple(replace(each, trusts=trusts, lemmas=basis.lemmas) for each in headings),
        partial(_decide, verification, len(names), Vocabulary(), _caveats(proof, claims)),
        seconds=1,
        proof=lambda: theorem,
        games=Games(partial(plain_and_watched, proof, claims, lists_targets=lists_targets), names),
    )
    return entry, verification


def _caveats(proof: Proof, claims: Claims) -> list[str]:
    """What a green row must not leave unsaid: its assumptions, and the claims left out."""
    nodes = [source_of(each).node for each in claims.assuming]
    named = (
        n.name if isinstance(n, ast.FunctionDef) else f"({ast.unparse(n.body)})" for n in nodes
    )
    caveats = [f"assuming {' and '.join(named)}"] if nodes else []
    return caveats + [f"leaving {name} to `check`" for name in sorted(proof.left_out)]


def _of_the_class(claims: Claims, *, lists_targets: bool) -> Iterable[str]:
    """What is trusted of a user's class. Each is tried on the games that go with the proof."""
    name = type(claims.concepts).__name__
    if hasattr(type(claims.concepts), "theory"):
        yield f"that {name}.theory is true of every target (tested on games)"
    if lists_targets and not claims.concepts.built_in:
        yield f"that the targets of {name} are all listed (tested on games)"


def _decide(
    verification: Verification, claims: int, vocabulary: Vocabulary, caveats: Sequence[str]
) -> list[Finding]:
    """The claims are proved together, so one failure leaves them all open."""
    finding = prove(verification.theorem, journal.beat)
    failed = str(finding.scope.get("obligation"))
    if failed in verification.guards:
        finding = _unreached(verification.guards[failed], finding)
    elif failed in verification.goals:
        finding = _not_shown(verification, failed, vocabulary)
    elif finding.verdict.ok:
        finding = replace(finding, summary="; ".join([*caveats, finding.summary]))
    return [finding] * claims


def _unreached(guard: Goal, finding: Finding) -> Finding:
    is_sure = finding.verdict is Verdict.VACUOUS
    lead = "there is no game" if is_sure else "Z3 finds no game"
    why = f"{lead} in which {guard.says}, so the claims might hold for no reason"
    return replace(finding, detail=f"{guard.place}: {why}\n    {guard.place.text}")


def _not_shown(verification: Verification, name: str, vocabulary: Vocabulary) -> Finding:
    goal = verification.goals[name]
    (obligation,) = (each for each in verification.theorem.obligations if each.name == name)
    place, state = goal.place, breaking_state(goal, obligation.proof, vocabulary)
    lines = [f"{place}: it is not shown that {goal.says}, {goal.when}", f"    {place.text}"]
    if state:
        lines += ["This state meets the invariants, and breaks the step:"]
        lines += (f"    {title}: {values}" for title, values in state)
        lines += [_IF_UNREACHABLE] if goal.when != IN_THE_ASSUMPTIONS else []
    elif goal.claim:
        lines += [f'{_MAY_BE_TRUE} Take smaller steps, in a @proof.hint("{goal.claim}").']
    else:
        lines += [f"{_MAY_BE_TRUE} State it as an invariant, or assert steps towards it above."]
    lines += (
        f"The hint {hint} was never used: its parameters have no values where it is needed."
        for hint in verification.unused_hints
    )
    return unknown("\n".join(lines), file=place.file, line=place.line, state=dict(state))

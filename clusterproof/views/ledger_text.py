"""The ledger as text: a list, an overview, or each claim with its lemmas and all that it trusts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from clusterproof.proofs.ledger.export_smtlib import Step
from clusterproof.proofs.ledger.paper_index import Index
from clusterproof.proofs.ledger.run import Listing, claims_in
from clusterproof.proofs.verdicts import Heading, Report, Verdict
from clusterproof.views.reports import paragraph, report_lines
from clusterproof.views.text import Line, Span

_SECTIONS = {
    "lemma": "Lemmas. Each needs a proof, satisfiable premises and a refuted mutant",
    "rule": "Rules of the model, which are trusted",
    "axiom": "Axioms, which are trusted",
}


def listing_lines(listings: Sequence[Listing], pattern: str) -> Iterator[Line]:
    """The id and statement of each claim that matches."""
    for heading, listing in claims_in(listings, pattern):
        slow = Span(" (--deep)" * listing.deep, "yellow")
        yield [heading.claim, slow, "  ", Span(heading.statement, "dim")]


def ledger_lines(report: Report) -> Iterator[Line]:
    """The whole ledger's report. Its last screen has the failures or, with none, an overview."""
    *rows, totals = report_lines(report)
    yield from rows
    if report.ok:
        yield from _overview(report)
    yield totals


def _overview(report: Report) -> Iterator[Line]:
    index = Index()
    counts = Counter((index.statement_of(result.claim), result.verdict) for result in report)
    width = max(len(each.title) for statements in index.parts.values() for each in statements)
    for title, statements in index.parts.items():
        yield [Span(title, "bold")]
        for statement in statements:
            tally = ", ".join(f"{n} {each}" for each in Verdict if (n := counts[statement, each]))
            yield [f"  {statement.title:{width}}  ", tally or Span("not checked", "yellow")]
        yield []


def explanation_lines(
    report: Report, proofs: Mapping[str, Sequence[Step]], ledger: Sequence[Listing]
) -> Iterator[Line]:
    """Each claim in full, and then the report. `ledger` says which results test each axiom."""
    for result in report.results:
        steps = proofs.get(result.claim, ())
        yield from _heading(result, {f"{step.kind} {step.name}: {step.text}" for step in steps})
        for kind, title in _SECTIONS.items():
            if chosen := [step for step in steps if step.kind == kind]:
                yield from ([], [Span(f"  {title}", "bold")])
                for step in chosen:
                    yield from _step(step, ledger)
        yield []
    yield from report_lines(report)


def _heading(heading: Heading, told_below: set[str]) -> Iterator[Line]:
    yield [Span(heading.claim, "bold")]
    yield from _field(2, "statement", heading.statement)
    yield from _field(2, "source", heading.source)
    yield from _field(2, "about", heading.subject)
    yield from _field(2, "method", heading.method)
    for trusted in heading.trusts:
        if trusted not in told_below:
            yield from _field(2, "trusts", trusted)
    if any(not told.startswith("lemma ") for told in told_below):
        yield from _field(2, "trusts", "the rules and axioms below")


def _step(step: Step, ledger: Sequence[Listing]) -> Iterator[Line]:
    testers = [each.headings[0].claim for each in ledger if step.name in each.tests]
    yield ["    ", Span(step.name, "cyan")]
    yield from _field(6, "says", step.text)
    yield from _field(6, "formula", step.formula)
    yield from _field(6, "induction", step.induction and f"on {step.induction}")
    yield from _field(6, "cites", ", ".join(step.cites))
    for mutant in step.mutants:
        yield from _field(6, "mutant", mutant)
    yield from _field(6, "tested by", "" if step.kind == "lemma" else ", ".join(testers))


def _field(indent: int, title: str, text: str) -> Iterator[Line]:
    return paragraph(title, text, indent, title_width=11)

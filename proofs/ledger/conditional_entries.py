"""Results that rest on an unproved assumption, and are green only while their checked steps are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from clusterproof.proofs.ledger.entry import PAPER, Entry
from clusterproof.proofs.verdicts import Finding, Heading, Subject, Verdict


@dataclass(frozen=True, kw_only=True)
class Conditional:
    """`cited` are the results and arguments that are taken on trust, and `steps` are checked."""

    claim: str
    statement: str
    assumption: str
    cited: Sequence[str]
    steps: Sequence[Entry]

    @property
    def step_ids(self) -> list[str]:
        """The claims that the steps decide."""
        return [heading.claim for step in self.steps for heading in step.headings]

    @property
    def heading(self) -> Heading:
        """It trusts its assumption, what it cites, and all that its steps trust."""
        inherited = (line for step in self.steps for h in step.headings for line in h.trusts)
        return Heading(
            claim=self.claim,
            statement=self.statement,
            source=PAPER,
            subject=Subject.MODEL,
            method=f"its finite steps: {', '.join(self.step_ids)}",
            trusts=(
                f"assumed: {self.assumption}",
                *(f"cited, not checked: {each}" for each in self.cited),
                *dict.fromkeys(inherited),
            ),
        )

    def finding(self, decided: dict[str, Finding]) -> Finding:
        """A step that fails refutes the argument and not the statement, so leaves it unknown."""
        verdicts = {claim: decided[claim].verdict for claim in self.step_ids}
        scope = {"assumption": self.assumption, "cited": list(self.cited), "steps": verdicts}
        failed = [f"its step {claim} is {each}" for claim, each in verdicts.items() if not each.ok]
        if failed or not verdicts:
            detail = "; ".join(failed) or "it has no checked step"
            return Finding(verdict=Verdict.UNKNOWN, detail=detail, scope=scope)
        summary = f"if {self.assumption}; {len(verdicts)} steps checked, {len(self.cited)} cited"
        return Finding(verdict=Verdict.CONDITIONAL, summary=summary, scope=scope)


def conditionals(*results: Conditional) -> Entry:
    """One entry, which decides every step afresh, and once however many results share it."""
    steps = dict.fromkeys(step for result in results for step in result.steps)

    def decide() -> Sequence[Finding]:
        decided = {
            heading.claim: finding
            for step in steps
            for heading, finding in zip(step.headings, step.decide(), strict=True)
        }
        return [result.finding(decided) for result in results]

    headings = tuple(result.heading for result in results)
    return Entry(headings, decide, sum(step.seconds for step in steps))

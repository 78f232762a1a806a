"""An entry of the ledger: some claims, and the computation that decides them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from clusterproof.proofs.verdicts import Finding, Heading, Subject, Verdict
from clusterproof.spec.transcript import Transcript

if TYPE_CHECKING:
    from clusterproof.proofs.kernel.lemmas import Fact, Lemma
    from clusterproof.proofs.workers.pool import Pool

PAPER = "Lelkes and Reyzin"
DERIVED = "derived here"


@dataclass(frozen=True)
class Entry:
    """`decide()` runs in a worker, and returns one finding for each heading, in order.

    `seconds` is roughly how long it takes: slow entries start first. `deep` entries run only when
    asked for. `proof` builds the lemma that a solver's entry proves, and `tests` are the axioms and
    rules that an entry evaluates on real examples. An entry that hands out jobs of its own has
    `on_pool`, which the ledger calls with its workers in place of `decide`.
    """

    headings: tuple[Heading, ...]
    decide: Callable[[], Sequence[Finding]]
    seconds: float = 0.1
    deep: bool = False
    proof: Callable[[], Lemma] | None = None
    tests: tuple[Fact, ...] = ()
    on_pool: Callable[[Pool], Sequence[Finding]] | None = None


class Topic(list[Entry]):
    """The entries of one file of `proofs.theorems`, which names this list `ENTRIES`.

    Reports give the topics in order of `place`.
    """

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place

    def claim(
        self,
        claim: str,
        statement: str,
        *,
        source: str,
        subject: Subject,
        method: str,
        trusts: Sequence[str] = (),
        seconds: float = 0.1,
        deep: bool = False,
    ) -> Callable[[Callable[[], Finding]], Callable[[], Finding]]:
        """Decorate the function that decides one claim."""
        heading = Heading(
            claim=claim,
            statement=statement,
            source=source,
            subject=subject,
            method=method,
            trusts=tuple(trusts),
        )

        def register(decide: Callable[[], Finding]) -> Callable[[], Finding]:
            self.append(Entry((heading,), lambda: [decide()], seconds, deep))
            return decide

        return register


def witnessed(
    shows: bool, summary: str, game: Transcript | None = None, **scope: object
) -> Finding:
    """The finding for an existence claim. A witness that fails refutes nothing, so is unknown."""
    if shows:
        return Finding(verdict=Verdict.WITNESSED, summary=summary, scope=scope, witness=game)
    detail = f"the witness does not show the claim: {summary}"
    return Finding(verdict=Verdict.UNKNOWN, detail=detail, scope=scope, counterexample=game)

"""An entry of the ledger: some claims, and the computation that decides them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from clusterproof.proofs.verdicts import Finding, Heading, Subject, Verdict
from clusterproof.spec.transcript import Transcript

if TYPE_CHECKING:
    from clusterproof.proofs.checking.judge.candidate import Candidate
    from clusterproof.proofs.kernel.lemmas import Fact, Lemma
    from clusterproof.proofs.workers.pool import Pool

PAPER = "Lelkes and Reyzin"
DERIVED = "derived here"

Decide = Callable[[], Finding]


class Games(NamedTuple):
    """For a proof of source: its learner, plain and watched, and each heading's invariant."""

    candidates: Callable[[], Sequence[Candidate]]
    names: Sequence[str]


@dataclass(frozen=True)
class Entry:
    """`decide()` runs in a worker, and returns one finding for each heading, in order.

    `seconds` is roughly how long it takes: slow entries start first. `deep` entries run only when
    asked for. `proof` builds the lemma that a solver's entry proves, and `tests` are the axioms and
    rules that an entry evaluates on real examples. An entry that hands out jobs of its own has
    `on_pool`, which the ledger calls with its workers in place of `decide`. A proof of source has
    `games`, which are played after it.
    """

    headings: tuple[Heading, ...]
    decide: Callable[[], Sequence[Finding]]
    seconds: float = 0.1
    deep: bool = False
    proof: Callable[[], Lemma] | None = None
    tests: tuple[Fact, ...] = ()
    on_pool: Callable[[Pool], Sequence[Finding]] | None = None
    games: Games | None = None


def entry(
    claim: str,
    statement: str,
    decide: Decide,
    *,
    method: str,
    source: str = DERIVED,
    subject: Subject = Subject.CODE,
    trusts: Sequence[str] = (),
    seconds: float = 0.1,
    deep: bool = False,
) -> Entry:
    """The entry for one claim."""
    heading = Heading(
        claim=claim,
        statement=statement,
        source=source,
        subject=subject,
        method=method,
        trusts=tuple(trusts),
    )
    return Entry((heading,), lambda: [decide()], seconds, deep)


class Topic(list[Entry]):
    """A list of entries, to which a decorator can add."""

    def claim(self, claim: str, statement: str, **options: Any) -> Callable[[Decide], Decide]:
        """Decorate the function that decides one claim. The options are those of `entry`."""

        def register(decide: Decide) -> Decide:
            self.append(entry(claim, statement, decide, **options))
            return decide

        return register


def exhaustive(summary: str, **scope: object) -> Finding:
    """The claim held in every case of this scope."""
    return Finding(verdict=Verdict.EXHAUSTIVE, summary=summary, scope=scope)


def sampled(summary: str, **scope: object) -> Finding:
    """The claim held in the cases that were tried."""
    return Finding(verdict=Verdict.SAMPLED, summary=summary, scope=scope)


def refuted(detail: str, game: Transcript | None = None, **scope: object) -> Finding:
    """The claim is false, as the detail says and the game, if there is one, shows."""
    return Finding(verdict=Verdict.REFUTED, detail=detail, counterexample=game, scope=scope)


def unknown(detail: str, game: Transcript | None = None, **scope: object) -> Finding:
    """The claim could not be decided."""
    return Finding(verdict=Verdict.UNKNOWN, detail=detail, counterexample=game, scope=scope)


def vacuous(detail: str) -> Finding:
    """No case was tried in which the claim could have failed."""
    return Finding(verdict=Verdict.VACUOUS, detail=detail)


def witnessed(
    shows: bool, summary: str, game: Transcript | None = None, **scope: object
) -> Finding:
    """The finding for an existence claim. A witness that fails refutes nothing, so is unknown."""
    if shows:
        return Finding(verdict=Verdict.WITNESSED, summary=summary, scope=scope, witness=game)
    return unknown(f"the witness does not show the claim: {summary}", game, **scope)

"""All that the checker knows of a candidate without running the user's code itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.tally import Ladder
from clusterproof.proofs.checking.judge.verdict_from_tally import heading_of
from clusterproof.proofs.verdicts import Heading
from clusterproof.proofs.workers.handle import Handle, described
from clusterproof.proofs.workers.pickled_code import PickledCode
from clusterproof.proofs.workers.pool import Pool
from clusterproof.spec.concepts.concept_class import ConceptClass, Size
from clusterproof.spec.contract import Contract
from clusterproof.spec.errors import InputError
from clusterproof.spec.invariants import WorstCase
from clusterproof.spec.support.stand_ins import class_stand_in, contract_stand_in
from clusterproof.spec.transcript import Transcript


@dataclass(frozen=True)
class CandidateHandle:
    """Plain data about a candidate. `headings` go by invariant name.

    `anywhere` loads it in any worker of the pool, and `at_home` in one on this machine. If they
    load a copy, `original` is the candidate itself, which never leaves the caller's process.
    """

    anywhere: Handle[Candidate]
    at_home: Handle[Candidate]
    name: str
    headings: dict[str, Heading]
    worst_cases: frozenset[str]
    concepts: ConceptClass
    contract: Contract
    ladders: tuple[Ladder, ...]
    has_own_cases: bool
    original: Candidate | None = None

    def covers(self, game: Transcript) -> bool:
        """Whether the game is of this class and contract, and has a target."""
        ours, theirs = self.concepts, game.problem.concepts
        return (
            (ours.name, ours.parameters) == (theirs.name, theirs.parameters)
            and self.contract == game.problem.contract
            and game.target is not None
        )

    def near_misses(self, games: Sequence[Transcript]) -> Iterator[str]:
        """Notes on the games that would be covered, but for the parameters of their contract."""
        for game in games:
            theirs = game.problem.contract
            is_namesake = theirs.name == self.contract.name and theirs != self.contract
            if is_namesake and self.covers(game.among(game.problem.concepts, self.contract)):
                yield f"saved games under {theirs!r} were not played, as that is another contract"


def handles(pool: Pool, pickled: PickledCode[Sequence[Candidate]]) -> list[CandidateHandle]:
    """A handle for each of the pickled candidates."""
    return described(pool, pickled, partial(_describe, pickled), "the learner")


def _describe(
    local: PickledCode[Sequence[Candidate]], candidate: Candidate, handle: Handle[Candidate]
) -> CandidateHandle:
    claims = candidate.claims
    return CandidateHandle(
        anywhere=handle,
        at_home=replace(handle, pickled=local),
        name=candidate.name,
        headings={each.name: heading_of(candidate, each) for each in claims.invariants},
        worst_cases=frozenset(c.name for c in claims.invariants if isinstance(c, WorstCase)),
        concepts=class_stand_in(claims.concepts),
        contract=contract_stand_in(claims.contract),
        ladders=_ladders(claims.concepts),
        has_own_cases=claims.cases is not None,
    )


def _ladders(concepts: ConceptClass) -> tuple[Ladder, ...]:
    try:
        given = concepts.ladders()
        ladders = tuple(tuple(Size(*size) for size in each) for each in given)
    except TypeError as error:
        raise InputError(f"ladders() of {concepts!r} must give lists of Size: {error}") from None
    return tuple(filter(None, ladders))

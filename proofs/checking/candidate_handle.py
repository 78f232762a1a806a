"""All that the checker knows of a candidate without running the user's code itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from clusterproof.proofs.checking.generators.lookup import generator_for
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.verdict_from_tally import heading_of
from clusterproof.proofs.verdicts import Heading
from clusterproof.proofs.workers.pickled_code import PickledCode, by_value
from clusterproof.proofs.workers.pool import Pool, local_pool
from clusterproof.proofs.workers.supervisor import Job
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import ConceptClass, Size
from clusterproof.spec.concepts.stand_in import without_user_code
from clusterproof.spec.contract import Contract
from clusterproof.spec.errors import InputError
from clusterproof.spec.invariants import WorstCase
from clusterproof.spec.transcript import Transcript

T = TypeVar("T")

LOADING_SECONDS = 60


@dataclass(frozen=True)
class CandidateHandle:
    """Plain data about the candidate at `position` in `pickled`. `headings` go by invariant name.

    `local` is the pickle as it was before it was packed for other machines. If the pickle holds
    a copy, `original` is the candidate itself, which never leaves the caller's process.
    """

    pickled: PickledCode[Sequence[Candidate]]
    local: PickledCode[Sequence[Candidate]]
    position: int
    name: str
    headings: dict[str, Heading]
    worst_cases: frozenset[str]
    concepts: ConceptClass
    contract: Contract
    ladders: tuple[tuple[Size, ...], ...]
    original: Candidate | None = None

    def call(self, function: Callable[..., T], *args: Any, **named: Any) -> Callable[[], T]:
        """`function(candidate, ...)`, to be called in a worker."""
        return partial(_call, self.pickled, self.position, function, args, named)

    def at_home(self) -> CandidateHandle:
        """The same candidate, for a worker on this machine."""
        return replace(self, pickled=self.local)

    def covers(self, game: Transcript) -> bool:
        """Whether the game is of this class and contract, and has a target."""
        ours, theirs = self.concepts, game.problem.concepts
        return (
            (ours.name, ours.parameters) == (theirs.name, theirs.parameters)
            and game.problem.contract == self.contract
            and game.target is not None
        )


def _call(
    pickled: PickledCode[Sequence[Candidate]],
    position: int,
    function: Callable[..., T],
    args: Any,
    named: Any,
) -> T:
    journal.grace = LOADING_SECONDS
    journal.beat()
    candidate = pickled.open()[position]
    journal.grace = 0
    return function(candidate, *args, **named)


def handles(pool: Pool, pickled: PickledCode[Sequence[Candidate]]) -> list[CandidateHandle]:
    """Open the pickle in a worker, and describe what is inside."""
    # The user's files are on this machine, so they are read here and sent on by value.
    with local_pool(pool) as here:
        outcome = here.submit(
            Job(partial(_describe, pickled, pool.remote), patience=LOADING_SECONDS)
        ).result()
    if outcome.value is None:
        raise InputError(outcome.refusal or f"loading the learner failed: it {outcome.failure}")
    return outcome.value


def _describe(pickled: PickledCode[Sequence[Candidate]], remote: bool) -> list[CandidateHandle]:
    found = pickled.open()
    portable = by_value(found) if remote and not pickled.portable else pickled
    return [
        CandidateHandle(
            portable,
            pickled,
            position,
            candidate.name,
            {each.name: heading_of(candidate, each) for each in candidate.claims.invariants},
            frozenset(c.name for c in candidate.claims.invariants if isinstance(c, WorstCase)),
            without_user_code(candidate.claims.concepts),
            candidate.claims.contract,
            _ladders(candidate.claims.concepts),
        )
        for position, candidate in enumerate(found)
    ]


def _ladders(concepts: ConceptClass) -> tuple[tuple[Size, ...], ...]:
    try:
        ladders = tuple(
            tuple(Size(*size) for size in each) for each in generator_for(concepts).ladders()
        )
    except TypeError as error:
        raise InputError(f"ladders() of {concepts!r} must give lists of Size: {error}") from None
    return tuple(filter(None, ladders))

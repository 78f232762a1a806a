"""Campaigns for several candidates, gathered into one report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from clusterproof.proofs.checking.campaign import Campaign
from clusterproof.proofs.checking.candidate_handle import CandidateHandle
from clusterproof.proofs.checking.coverage_tools import measurement, record
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.verdicts import Report
from clusterproof.proofs.workers.pool import Pool
from clusterproof.spec.errors import InputError
from clusterproof.spec.support.notebook_display import Displayable
from clusterproof.spec.support.stand_ins import ContractStandIn
from clusterproof.spec.transcript import Transcript


def check_all(
    pool: Pool,
    handles: Sequence[CandidateHandle],
    effort: Effort,
    corpus: Sequence[Transcript] = (),
    progress: Callable[[float, str], None] = lambda *_: None,
) -> Report:
    """Check each in turn. A learner's budget is shared among its sets of claims."""
    sets, campaigns = Counter(handle.name for handle in handles), []
    for index, handle in enumerate(handles):

        def tell(done: float, index: int = index, name: str = handle.name) -> None:
            progress((index + done) / len(handles), name)

        share = replace(effort, budget=effort.budget / sets[handle.name])
        campaigns.append(Campaign(pool, handle, share, tell))
    interrupted = False
    try:
        for campaign in campaigns:
            campaign.run(corpus)
            if coverage := measurement():
                record(coverage, campaign.arcs_run())
    except KeyboardInterrupt:
        interrupted = True
        with suppress(KeyboardInterrupt):
            for campaign in campaigns:
                campaign.salvage()
    return Report(tuple(r for campaign in campaigns for r in campaign.results()), interrupted)


@dataclass(frozen=True)
class Replay(Displayable):
    """A saved game and, if a learner was tried on it, the report on that learner's claims."""

    game: Transcript
    report: Report | None = None

    @property
    def status(self) -> str:
        """With a learner: "still fails", "fixed" or "undecided". Without one: "valid".

        The replies of a user's contract cannot be validated without it, and are "undecided".
        """
        return ("fixed" if self.report else "valid", "still fails", "undecided")[self.exit_code]

    @property
    def exit_code(self) -> int:
        """0 if nothing failed or was left undecided, 1 if a claim failed, and otherwise 2."""
        if self.report is not None:
            return self.report.exit_code
        return 2 if isinstance(self.game.problem.contract, ContractStandIn) else 0

    @property
    def ok(self) -> bool:
        """Whether nothing failed or was left undecided."""
        return self.exit_code == 0

    def __bool__(self) -> bool:
        return self.ok


def replay_on(
    pool: Pool, handles: Sequence[CandidateHandle], game: Transcript, effort: Effort
) -> Replay:
    """Try the game on the candidate that it belongs to."""
    if game.target is None:
        raise InputError("this game has no target, so no learner can be judged on it")
    learner, _, invariant, *_ = (*(game.flaw.claim if game.flaw else "").split("."), "", "")
    fitting = [handle for handle in handles if handle.covers(game)]
    fitting = [handle for handle in fitting if handle.name == learner] or fitting
    if len(fitting) != 1:
        raise InputError(
            f"{len(fitting)} learners here have claims on {game.problem.concepts!r} under "
            f"{game.problem.contract!r}; name one that does, as FILE.py:NAME, or pass contract="
        )
    (handle,) = fitting
    if invariant and invariant not in handle.headings:
        raise InputError(f"the game broke {invariant!r}, which {handle.name} does not claim")
    campaign = Campaign(pool, handle, effort)
    campaign.replay(game)
    return Replay(game, Report(tuple(campaign.results())))

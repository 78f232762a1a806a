"""Holding a refutation of the copy against the learner itself, as it is in the caller's memory."""

from __future__ import annotations

import os
import signal
import warnings
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import replace

import psutil

from clusterproof.proofs.candidate import Candidate
from clusterproof.proofs.engines.shrink import confirm
from clusterproof.proofs.engines.tally import Doubt
from clusterproof.proofs.verdicts import Report, Result, Verdict
from clusterproof.spec.transcript import Flaw, Transcript

#: The exit status of a fork in which the learner kept the claim.
_KEPT = 73


def upheld_by_original(report: Report, candidates: Sequence[Candidate], seconds: float) -> Report:
    """The report, with `unknown` for each refutation that the caller's own learner escapes."""
    owners = {c.id_of(each): (c, each.name) for c in candidates for each in c.claims.invariants}

    def upheld(result: Result) -> Result:
        game = result.counterexample
        if result.verdict is not Verdict.REFUTED or game is None:
            return result
        if not _keeps_claim(*owners[result.claim], game, seconds):
            return result
        detail = (
            f"a worker's copy of the learner failed ({result.detail}), and the learner itself does "
            "not fail that game. It rests on something that a copy lacks, such as an object's "
            "identity, the order of a set of strings, or a setting that top-level code made. "
            "Set that up in its constructor, or run `clusterproof check FILE.py`"
        )
        flaw = replace(game.flaw or Flaw(result.claim), reason=detail, undecided=True)
        return replace(
            result, verdict=Verdict.UNKNOWN, detail=detail, counterexample=replace(game, flaw=flaw)
        )

    try:
        return report if report.interrupted else replace(report, results=(*map(upheld, report),))
    except KeyboardInterrupt:
        return replace(report, interrupted=True)


def _keeps_claim(candidate: Candidate, name: str, game: Transcript, seconds: float) -> bool:
    """Whether the learner is seen to keep the claim in this game, in a fork of this process.

    A fork of a process with threads may hang or crash. That shows nothing, so the answer is no.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        status = 0
        try:
            os.setsid()
            for stream in (0, 1, 2):
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            silent = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
            with redirect_stdout(silent), redirect_stderr(silent):
                status = _KEPT * isinstance(confirm(candidate, name, game), Doubt)
        finally:
            os._exit(status)
    process = psutil.Process(child)
    try:
        return process.wait(seconds) == _KEPT
    except psutil.TimeoutExpired:
        return False
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child, signal.SIGKILL)
        with suppress(psutil.Error):
            process.kill()
            process.wait()

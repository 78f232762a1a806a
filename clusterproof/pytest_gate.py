"""A learner's claims as pytest tests."""

from __future__ import annotations

import ast
import hashlib
import linecache
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from types import FrameType
from typing import Any

from clusterproof.files.user_modules import require_proofs_made
from clusterproof.library import Claimed, candidates_for, check, copy_of, verify
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.verdicts import Report, Verdict
from clusterproof.spec.claims import Assumption
from clusterproof.spec.contract import Contract
from clusterproof.spec.errors import InputError, suggest, whole
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.proof import SUFFIX, proof_of
from clusterproof.views.reports import describe


class Refuted(AssertionError):
    """A claim has a confirmed counterexample. It is the only failure that `xfail` excuses."""


def gate(
    learner: Factory,
    *claimed: Claimed,
    assuming: Assumption | Sequence[Assumption] = (),
    contract: Contract | None = None,
    cases: Any = None,
    games: int = 1000,
    seed: int = 0,
    corpus: str | os.PathLike[str] | None = None,
    xfail: Mapping[str, str] | None = None,
    timeout: float = 20,
    jobs: int | None = None,
) -> Callable[..., None]:
    """A test function with one case for each claim, over a fixed, seeded scope.

    If the learner carries a `Proof`, each claim that it covers has a second case, for its proof,
    unless other claims or another contract are given here.
    The games saved in `corpus` are played first. `xfail` maps a claim's id, or the end of one, to
    the reason why it is known to be false; that case then fails unless the claim is refuted.
    """
    import pytest

    Effort(whole("games", games), seed=seed, timeout=timeout)
    if not isinstance(xfail, Mapping | None):
        raise InputError(
            f"xfail maps each claim to a reason, as in {{'pure': 'why'}}; got {xfail!r}"
        )
    found = candidates_for(learner, claimed, assuming, contract, cases)
    homes = {c.id_of(each): place for place, c in enumerate(found) for each in c.claims.invariants}
    # A proof is of the declared claims, and must not pass under the ids of others.
    is_declared = not claimed and contract is None
    proved = _proved_claims(learner) if is_declared else []
    reasons = {_resolve(key, [*homes, *proved]): reason for key, reason in (xfail or {}).items()}

    _refuse_if_discarded(sys._getframe(1))
    reports: dict[tuple[int, bytes], Report] = {}

    def report(place: int) -> Report:
        """The claims on one class share a campaign, unless a fixture has changed the learner."""
        key = place, _state_of(found[place])
        if key not in reports:
            claims = found[place].claims
            reports[key] = check(
                learner, claims, games=games, seed=seed, corpus=corpus, timeout=timeout, jobs=jobs
            )
        return reports[key]

    def proof_report() -> Report:
        key = len(found), b"".join(map(_state_of, found))
        if key not in reports:
            reports[key] = verify(learner, jobs=jobs)
        return reports[key]

    def marks(claim: str) -> list[pytest.MarkDecorator]:
        if claim not in reasons:
            return []
        return [pytest.mark.xfail(reason=reasons[claim], raises=Refuted, strict=True)]

    # The first parameter lets the test stand in a test class too.
    @pytest.mark.parametrize(
        "claim", [pytest.param(c, id=c, marks=marks(c)) for c in (*homes, *proved)]
    )
    def test(_self: object = None, /, *, claim: str) -> None:
        __tracebackhide__ = True
        if is_declared and not proved:
            _require_no_proof(learner)
        result = (report(homes[claim]) if claim in homes else proof_report())[claim]
        if result.verdict is Verdict.REFUTED:
            raise Refuted(describe(result))
        if not result.ok:
            pytest.fail(describe(result), pytrace=False)
        print(describe(result))

    return test


def _proved_claims(learner: Factory) -> list[str]:
    """The ids of the claims that the learner's proof covers, if it has one."""
    proof = proof_of(learner)
    covered = candidates(learner, *proof.claims()) if proof else []
    return [f"{c.id_of(each)}.{SUFFIX}" for c in covered for each in c.claims.invariants]


def _require_no_proof(learner: Factory) -> None:
    """The gate has no cases for a proof, so the learner must not be meant to have one."""
    if proof_of(learner):
        raise InputError("the Proof was made after gate(), so is not tested; move gate() below it")
    home = vars(sys.modules.get(getattr(learner, "__module__", ""), sys))
    file, name = str(home.get("__file__")), name_of(learner)
    if home.get(name) is learner and file.endswith(".py") and os.path.isfile(file):
        require_proofs_made(file, home, of=name)


def _state_of(candidate: Candidate) -> bytes:
    """A digest of all that a worker would be given: the learner's copy, and the environment."""
    environment = {**os.environ, "PYTEST_CURRENT_TEST": ""}
    return hashlib.sha256(copy_of([candidate]).data + ascii(environment).encode()).digest()


def _refuse_if_discarded(caller: FrameType) -> None:
    """A test function that is thrown away, or only asserted to be true, would pass unrun."""
    try:
        tree = ast.parse("".join(linecache.getlines(caller.f_code.co_filename)))
    except SyntaxError:  # the caller's text is not all Python, as in a doctest or a notebook
        return
    discarded = (
        node.test if isinstance(node, ast.Assert) else node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Assert | ast.Expr)
        and node.lineno <= caller.f_lineno <= (node.end_lineno or node.lineno)
    )
    called = (ast.unparse(value.func) for value in discarded if isinstance(value, ast.Call))
    if any(name.rpartition(".")[2] == "gate" for name in called):
        raise InputError(
            "gate() only makes a test, and this one would never run. Write "
            "`test_mine = cp.gate(Mine)` at the top level or, in a test, `assert cp.check(Mine)`"
        )


def _resolve(key: str, ids: list[str]) -> str:
    matching = [claim for claim in ids if f".{claim}".endswith(f".{key}")]
    if len(matching) != 1:
        raise InputError(
            f"xfail names {key!r}, which matches {len(matching)} claims.{suggest(str(key), ids)} "
            f"The claims are {', '.join(ids)}"
        )
    return matching[0]

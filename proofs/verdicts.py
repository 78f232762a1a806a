"""Results, and what each verdict means."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from clusterproof.spec.errors import InputError, suggest
from clusterproof.spec.support.notebook_display import Displayable

if TYPE_CHECKING:
    from clusterproof.spec.transcript import Transcript


class Verdict(StrEnum):
    """How a claim came out. A green verdict means exactly what its comment says."""

    PROVED = "proved"  # for all sizes, from what it trusts; said of a model or of source
    EXHAUSTIVE = "exhaustive"  # in every case of a stated finite scope
    SAMPLED = "sampled"  # no counterexample in so many games
    WITNESSED = "witnessed"  # an existence claim, with its checked witness
    CONDITIONAL = "conditional"  # follows from a named, unproved assumption
    REFUTED = "refuted"  # a counterexample, confirmed independently
    VACUOUS = "vacuous"  # no case was found in which it could have failed
    UNKNOWN = "unknown"  # could not be decided

    @property
    def ok(self) -> bool:
        """Whether the verdict is green."""
        return self not in (Verdict.REFUTED, Verdict.VACUOUS, Verdict.UNKNOWN)


class Subject(StrEnum):
    """What a claim is about."""

    MODEL = "a model"
    PRINTED = "the printed algorithm"
    SOURCE = "source code"
    CODE = "running code"


@dataclass(frozen=True, kw_only=True)
class Heading:
    """A claim and how it is to be decided: all that is known before anything runs."""

    claim: str
    statement: str
    source: str
    subject: Subject
    method: str
    trusts: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What came of trying to decide a claim.

    `scope` holds JSON values, and `summary` says the same in one line. `detail` says why a claim
    is not green. `counterexample` is the game that refutes it or that could not be finished.
    """

    verdict: Verdict
    summary: str = ""
    scope: Mapping[str, Any] = field(default_factory=dict)
    detail: str = ""
    counterexample: Transcript | None = None
    witness: Transcript | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Finding, Heading, Displayable):
    """One claim, decided by one method. `saved` is the file that holds its counterexample."""

    saved: str | None = None

    @classmethod
    def of(cls, heading: Heading, finding: Finding) -> Result:
        """The heading and the finding, together."""
        if finding.verdict is Verdict.PROVED and heading.subject is Subject.CODE:
            raise ValueError(f"{heading.claim} is about running code, which is never proved")
        return cls(**{**vars(heading), **vars(finding)})

    @property
    def ok(self) -> bool:
        """Whether the claim holds, as far as its verdict says."""
        return self.verdict.ok

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<{self.verdict} {self.claim}: {self.detail or self.summary}>"


@dataclass(frozen=True, repr=False)
class Report(Displayable):
    """The results of a run. It is true only if there are some, and all are green."""

    results: tuple[Result, ...]
    interrupted: bool = False

    @property
    def ok(self) -> bool:
        """Whether everything holds."""
        return bool(self.results) and all(self.results) and not self.interrupted

    @property
    def exit_code(self) -> int:
        """0 if everything holds, 1 if something is refuted, and otherwise 2."""
        if any(result.verdict is Verdict.REFUTED for result in self.results):
            return 1
        return 0 if self.ok else 2

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, claim: str) -> Result:
        """The result whose id is `claim`, or is the only one to end with it."""
        found = [r for r in self.results if f".{r.claim}".endswith(f".{claim}")]
        if len(found) != 1:
            known = [result.claim for result in self.results]
            raise InputError(f"{len(found)} results match {claim!r}.{suggest(str(claim), known)}")
        return found[0]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __repr__(self) -> str:
        return "\n".join([f"Report(ok={self.ok})", *map(repr, self.results)])


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, raised again after every worker has ended. `report` holds what was found."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report

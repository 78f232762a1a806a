"""The one interface of the engines. An engine finds games, and hands each to the judge."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.tally import Rung, Tally
from clusterproof.proofs.checking.judge.tracer import tracer
from clusterproof.proofs.workers.worker_main import keep
from clusterproof.spec.learner import maker_of
from clusterproof.spec.support.user_code import is_ours


@dataclass(frozen=True)
class Task:
    """What an engine may spend, and on which sizes. The same task always gives the same games."""

    seed: Hashable = 0
    games: float = math.inf
    seconds: float = math.inf
    rungs: Sequence[Rung] = ()
    #: Whether a game is known to have had no end, so that no other need be waited for.
    impatient: bool = False
    #: Whether to end at the first refutation, so that it is reported without delay.
    until_refuted: bool = False
    #: What earlier jobs have left in the tally's fields of these names.
    leads: Mapping[Any, Any] = field(default_factory=dict)
    tries: Mapping[Hashable, int] = field(default_factory=dict)
    own_cases: frozenset[int] = frozenset()


#: Names itself in the tally, plays the candidate, and records there.
#: Settings of its own are bound by `partial`.
#: It may raise `Undecided`, which casts doubt on all of the candidate's claims.
Engine = Callable[[Candidate, Task, Tally], None]


def run_engine(candidate: Candidate, engine: Engine, task: Task | None = None) -> Tally:
    """What the engine finds, in this process."""
    tally = Tally()
    # The ledger holds the shipped learners to every branch, by cases that are made for each.
    is_shipped = is_ours(maker_of(candidate.factory))
    with tracer.watching(() if is_shipped else candidate.code.code), tally.doubting():
        engine(candidate, task or Task(), tally)
    tally.lines, tally.arcs = tracer.lines, set(tracer.arcs)
    return tally


@contextmanager
def keeping_breaches(tally: Tally) -> Iterator[None]:
    """If this block breaks another claim, hand the tally over, in case a later game hangs."""
    known = len(tally.breaches)
    yield
    if len(tally.breaches) > known:
        keep(tally)

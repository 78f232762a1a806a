"""The one interface of the engines. An engine finds games, and hands each to the judge."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.tally import Rung, Tally
from clusterproof.proofs.workers.worker_main import keep


@dataclass(frozen=True)
class Task:
    """What an engine may spend, and on which sizes. The same task always gives the same games."""

    seed: Hashable = 0
    games: float = math.inf
    seconds: float = math.inf
    rungs: Sequence[Rung] = ()


#: Plays the candidate, and records in the tally. Settings of its own are bound by `partial`.
#: It may raise `Undecided`, which casts doubt on all of the candidate's claims.
Engine = Callable[[Candidate, Task, Tally], None]


def run_engine(candidate: Candidate, engine: Engine, task: Task | None = None) -> Tally:
    """What the engine finds, in this process."""
    tally = Tally()
    with tally.doubting():
        engine(candidate, task or Task(), tally)
    return tally


@contextmanager
def keeping_breaches(tally: Tally) -> Iterator[None]:
    """If this block breaks another claim, hand the tally over, in case a later game hangs."""
    known = len(tally.breaches)
    yield
    if len(tally.breaches) > known:
        keep(tally)

"""Reading a learner's optional `state_key()`, and catching one that is false."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from clusterproof.proofs.checking.judge.repeats import both_proposals
from clusterproof.spec.errors import Undecided
from clusterproof.spec.partition import Partition
from clusterproof.spec.support.user_code import outdated


def has_key(learner: object) -> bool:
    """Whether `state_key` speaks for this learner: not if a subclass has since changed its play."""
    keyed = callable(getattr(learner, "state_key", None))
    return keyed and not outdated(learner, "state_key", "propose", "observe")


def key_of(learner: Any) -> Hashable:
    """The learner's `state_key()`. Raises `Undecided` if it gives none that can be used."""
    try:
        key: Hashable = learner.state_key()
        hash(key)
    except Exception as error:
        raise Undecided(f"state_key() failed: {type(error).__name__}: {error}") from error
    return key


class Keys(dict[Hashable, Partition]):
    """The proposal that went with each key seen on one problem."""

    def record(self, key: Hashable, proposal: Partition) -> None:
        """Raise `Undecided` if the key has gone with another proposal."""
        if self.setdefault(key, proposal) != proposal:
            raise Undecided(
                f"state_key() is false: it was {key!r:.80} for two different proposals, "
                f"and equal keys promise equal futures.\n{both_proposals(self[key], proposal)}"
            )

"""The sizes of cluster at which a noisy contract's share is met exactly, and floats miss it."""

from __future__ import annotations

import functools
from fractions import Fraction

from clusterproof.spec.contract import Contract, Noisy

#: Clusters of fewer points than this are tried, and so many sizes for each way of going wrong.
LARGEST_CLUSTER, SIZES_USED = 300, 3


def rounding_sizes(contract: Contract) -> list[int]:
    """The first exact size, and the first few at which η × size or (1 − η) × size is rounded."""
    return _rounding_sizes(contract.eta) if isinstance(contract, Noisy) else []


@functools.cache
def _rounding_sizes(eta: Fraction) -> list[int]:
    exact, share = range(max(2, eta.denominator), LARGEST_CLUSTER, eta.denominator), float(eta)
    wrong_quorum = [size for size in exact if share * size != eta * size]
    wrong_rest = [size for size in exact if (1 - share) * size != (1 - eta) * size]
    return sorted({*exact[:1], *wrong_quorum[:SIZES_USED], *wrong_rest[:SIZES_USED]})

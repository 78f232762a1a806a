import numpy as np
import pytest

import clusterproof as cp
from clusterproof.impl.learners.functional import duplicate_rows as module


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("collide", [False, True])
def test_equal_rows_are_found_even_if_fingerprints_collide(width, collide, monkeypatch):
    if collide:
        monkeypatch.setattr(module, "_fingerprints", lambda rows: rows[:, 0] << np.uint64(63))
    rows = np.random.default_rng(0).integers(0, 9, (2000, width)).astype(np.uint64)
    first = cp.Partition.from_labels(map(tuple, rows.tolist())).leaders.tolist()
    expected = {row: head for row, head in enumerate(first) if head != row}
    assert dict(zip(*module.repeats(rows), strict=True)) == expected

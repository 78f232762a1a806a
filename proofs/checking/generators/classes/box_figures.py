"""Lattice points in boxes that are arranged to break programs.

A box is an array of two rows, its lowest corner and its highest. Coordinates are below `side`, so
side 2 gives Boolean points and conjunctions.
"""

from __future__ import annotations

import numpy as np

from clusterproof.proofs.checking.generators.classes.axes import hard_axes, hard_cuts
from clusterproof.spec.concepts.boxes import cut_box, whole_box
from clusterproof.spec.concepts.dice import Dice, below
from clusterproof.spec.partition import Indices


def hard_figure(rng: Dice, m: int, dim: int, k: int, side: int) -> tuple[Indices, Indices]:
    """m points, each in exactly one of at most k boxes that touch, cross or are flat."""
    while True:
        draw = rng.choice((_tiling, _tiling, _scattered, _crossing, _pinwheel, _pinwheel))
        boxes = draw(rng, dim, k if rng.chance(0.8) else rng.randint(1, k), side)
        lows, highs = np.array(boxes).swapaxes(0, 1)
        count = 2 * m + 4
        even = rng.chance(0.5)
        labels = np.arange(count) % len(boxes) if even else np.array(rng.shares(count, len(boxes)))
        points = _points(rng, lows[labels], highs[labels], side)
        if rng.chance(0.4):
            # A point and its nearest neighbour in each box: only the deciding axes part them.
            anchor = rng.choice((points[0], rng.choice(rng.choice(boxes[-2:]))))
            points = np.concatenate([anchor.clip(lows, highs), points])
            labels = np.concatenate([np.arange(len(boxes)), labels])
        owners = sum(((low <= points) & (points <= high)).all(axis=1) for low, high in boxes)
        kept = np.flatnonzero(owners == 1)
        if len(kept):
            # The first point of each box leads, so that a small cluster is not cut off.
            firsts = kept[np.unique(labels[kept], return_index=True)[1]]
            rows = np.resize(np.concatenate([firsts, np.setdiff1d(kept, firsts)]), m)
            return points[rows], labels[rows]


def _points(rng: Dice, lows: Indices, highs: Indices, side: int) -> Indices:
    """A point in each of these boxes."""
    count, dim = lows.shape
    anywhere = lows + below(rng, highs - lows + 1, count, dim)
    match rng.randrange(7):
        case 0:  # on faces and at corners
            where = below(rng, 3, count, dim)
            return np.where(where == 0, anywhere, np.where(where == 1, lows, highs))
        case 1:  # as near as each box allows to a few places, so that neighbours differ little
            anchors = anywhere[below(rng, count, rng.skewed(1, count))]
            return anchors.take(below(rng, len(anchors), count), axis=0).clip(lows, highs)
        case 2:  # mostly in one corner
            rare = below(rng, rng.choice((3, max(2, dim // 2))), count, dim) == 0
            return np.where(rare, anywhere, rng.choice((lows, highs)))
        case 3:  # some axes copy or mirror others
            copied = anywhere[:, below(rng, rng.randint(1, dim), dim)]
            return np.clip(np.where(below(rng, 2, dim), copied, side - 1 - copied), lows, highs)
    return anywhere


def _tiling(rng: Dice, dim: int, k: int, side: int) -> list[Indices]:
    """Boxes that touch, from cutting any box, the newest (deep nesting) or the oldest (a grid)."""
    boxes, habit = [whole_box(dim, side)], rng.choice((None, -1, 0))
    axes = hard_axes(rng, dim, rng.choice((1, k, k, dim)))
    for turn in range(3 * k):
        at = rng.randrange(len(boxes)) if habit is None else habit
        axis = axes[(len(boxes).bit_length() if habit == 0 else turn) % len(axes)]
        low, high = boxes[at][:, axis].tolist()
        if len(boxes) < k and (cuts := hard_cuts(rng, high - low + 1, 1)):
            boxes += rng.sample(cut_box(boxes.pop(at), axis, low + cuts[0]), 2)
    return boxes


def _scattered(rng: Dice, dim: int, k: int, side: int) -> list[Indices]:
    """Boxes placed independently, so that they cross or leave gaps. Some are flat."""
    axes, boxes = hard_axes(rng, dim, rng.choice((k, 2 * k, 3 * k, dim))), []
    for _ in range(k):
        box = whole_box(dim, side)
        bounded = rng.choice((2, 2, len(axes), rng.skewed(1, len(axes))))
        for axis in rng.sample(axes, min(bounded, len(axes))):
            low = rng.randrange(side)
            box[:, axis] = low, rng.choice((low, rng.randrange(low, max(low + 1, side - 1))))
        boxes.append(box)
    return boxes


def _crossing(rng: Dice, dim: int, k: int, side: int) -> list[Indices]:
    """Narrow bands on two axes, with no point where they cross."""
    if side < 3 or dim < 2:
        return _scattered(rng, dim, k, side)
    axes, boxes = hard_axes(rng, dim, 2), [whole_box(dim, side) for _ in range(k)]
    for at, box in enumerate(boxes):
        low = rng.randint(1, side - 2)
        box[:, axes[at % 2]] = low, min(side - 2, low + rng.choice((0, side // (2 * k))))
    return boxes


def _pinwheel(rng: Dice, dim: int, k: int, side: int) -> list[Indices]:
    """Boxes that no single cut parts."""
    boxes = [whole_box(dim, side) for _ in range(k)]
    if side == 2 and 3 <= k <= dim:  # x₁¬x₂, x₂¬x₃, …, round in a circle
        axes = hard_axes(rng, dim, k)
        for at, box in enumerate(boxes):
            box[:, axes[at - 1]], box[:, axes[at]] = 1, 0
        return boxes
    if side < 3 or dim < 2 or k < 4:
        return _tiling(rng, dim, k, side)
    a, last = rng.choice((1, side // 3)), side - 1
    b = side - a
    blades = [(0, 0, b - 1, a - 1), (b, 0, last, b - 1), (a, b, last, last), (0, a, a - 1, last)]
    axes = hard_axes(rng, dim, 2)
    for box, corners in zip(boxes, [*blades, (a, a, b - 1, b - 1)], strict=False):
        box[:, axes] = corners[:2], corners[2:]
    return boxes[:5]

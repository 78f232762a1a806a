"""Spans, flats and ranks on examples that can be checked by eye. `verify axioms` has their laws."""

from fractions import Fraction

import pytest

import clusterproof as cp


def test_a_span_is_the_same_however_it_is_made():
    u, v, w, zero = cp.vectors(
        cp.Problem([[1, 2, 0], [0, 1, 1], [1, 0, 1], [0, 0, 0]], cp.Linear(3))
    )
    plane = cp.Span().extended(u).extended(v)
    assert plane.dim == 2 and w in plane and zero in cp.Span() and u not in cp.Span()
    assert plane == cp.Span().extended(w).extended(v).extended(u)
    assert plane.includes(cp.Span().extended(w)) and not cp.Span().extended(w).includes(plane)


def test_vectors_need_a_linear_class():
    with pytest.raises(cp.InputError, match="Linear"):
        cp.vectors(cp.Problem([[0]], cp.Intervals(), 1))


def test_the_flats_of_three_points_in_line_and_one_beside():
    problem = cp.Problem([[0, 0], [1, 1], [Fraction(1, 3)] * 2, [0, 1]], cp.Hyperplanes(), 2)
    lines = [sorted(line.points) for line in cp.Flat.spanned(problem, 1)]
    assert lines == [[0, 1, 2], [0, 3], [1, 3], [2, 3]]
    assert [flat.dim for flat in cp.Flat.every(problem)] == [-1, 0, 0, 0, 0, 1, 1, 1, 1, 2]
    assert cp.Flat.through(problem, {0, 1}).includes(cp.Flat.at(problem, 2))


def test_ranks_count_the_distinct_values_below():
    problem = cp.Problem([[5, 0], [-1, 0], [5, Fraction(1, 2)], [2**70, 0]], cp.Rectangles(), 2)
    assert (cp.ranks(problem, 0), cp.ranks(problem, 1)) == ((1, 0, 1, 2), (0, 0, 1, 0))

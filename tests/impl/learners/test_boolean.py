from itertools import product

import pytest

from clusterproof.impl.learners.boolean import (
    ClusterConjunctions,
    TermGroups,
    count_terms,
)
from clusterproof.spec.concepts.boxes import Conjunctions
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.problem import Problem, sample


def test_terms_are_counted_as_they_are_listed():
    for n, longest in product(range(1, 5), range(5)):
        lengths = range(longest + 1)
        terms = TermGroups(Problem([[0] * n], Conjunctions(), 1), lengths).terms
        assert len(set(map(frozenset, terms))) == len(terms) == count_terms(n, lengths)


def test_too_many_terms_are_refused_at_once():
    with pytest.raises(TooLarge, match=r"200,000.*smaller k"):
        ClusterConjunctions(sample(Conjunctions(), 30, 200, 12)[0])

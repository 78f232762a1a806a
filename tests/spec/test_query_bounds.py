from clusterproof.spec.query_bounds import counting_bound, halving_bound, identifiable


def test_the_two_bounds():
    assert [identifiable(4, queries) for queries in range(4)] == [0, 1, 7, 43]
    assert [counting_bound(4, targets) for targets in (1, 2, 7, 8)] == [1, 2, 2, 3]
    assert [halving_bound(targets) for targets in (1, 2, 3, 4)] == [1, 2, 2, 3]

import clusterproof as cp


def test_algorithm_2_keeps_a_collapsed_flat_as_an_element():
    problem = cp.Problem([[0, 0], [1, 0], [2, 0], [0, 1]], cp.Hyperplanes(), 2)
    assert sorted(flat.dim for flat in set(cp.Algorithm2(problem).flat)) == [0, 1]

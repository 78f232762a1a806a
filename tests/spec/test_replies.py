"""A new kind of reply must fail mypy wherever the kinds are told apart."""

import ast
from typing import get_args

import clusterproof as cp
from clusterproof.impl.teachers.strategies import random_teacher
from clusterproof.impl.version_space import VersionSpace

KINDS = {kind.__name__ for kind in get_args(cp.Reply)}


def names_a_kind(case):
    return isinstance(case.pattern, ast.MatchClass) and ast.unparse(case.pattern.cls) in KINDS


def test_every_match_on_replies_ends_in_assert_never(root):
    matches = {
        f"{path}:{node.lineno}": ast.unparse(node.cases[-1].body)
        for folder in ("spec", "impl", "proofs", "clusterproof")
        for path in (root / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Match) and any(map(names_a_kind, node.cases))
    }
    assert len(matches) > 5
    assert [where for where, last in matches.items() if "assert_never(" not in last] == []


class AnyRejection(cp.Contract):
    def allows(self, reply, proposal, target):
        return reply != cp.Accept() or proposal == target


def test_whatever_lists_replies_offers_every_kind():
    """mypy cannot see a kind that is left out of a list."""
    problem = cp.Problem([[0], [1], [2]], cp.AllPartitions(), 2, contract=AnyRejection())
    target = cp.Partition([[0, 1], [2]])
    turn, teacher = cp.Turn(problem, target, target), random_teacher(0)
    rejections = VersionSpace([target], problem.contract).rejections(target, alive=1)
    explored = [cp.Accept(), *(reply for reply, _ in rejections)]
    for replies in (turn.replies(), [teacher(turn) for _ in range(50)], explored):
        assert {type(reply).__name__ for reply in replies} == KINDS

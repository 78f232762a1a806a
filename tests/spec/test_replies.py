"""A new kind of reply must fail mypy wherever the kinds are told apart."""

import ast
from typing import get_args

import clusterproof as cp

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

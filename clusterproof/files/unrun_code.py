"""Reading a file's text for definitions that loading it does not run."""

from __future__ import annotations

import ast
from collections.abc import Iterator


def under_main_guard(tree: ast.Module) -> Iterator[ast.AST]:
    """Every node under `if __name__ == "__main__":`."""
    guards = ("__name__ == '__main__'", "'__main__' == __name__")
    for statement in tree.body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) in guards:
            yield from (node for inner in statement.body for node in ast.walk(inner))


def last_word(expression: ast.expr) -> str:
    """`lemma`, for each of lemma, cp.lemma and cp.lemma(…)."""
    return ast.unparse(expression).partition("(")[0].rpartition(".")[2]

"""Small mechanical changes to Python source, each named so that edits elsewhere keep its name."""

import ast
import copy
from collections import Counter
from typing import NamedTuple

_SWAPS = {
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_OPPOSITES |= {"minimum": "maximum", "maximum": "minimum"}


class Mutant(NamedTuple):
    """`name` is the file, the function, the original text and its replacement."""

    name: str
    file: str
    old: ast.AST
    new: ast.AST

    def applied_to(self, source: str) -> str:
        """The file's text, with this one change."""
        old, lines = self.old, source.encode().splitlines(keepends=True)
        before = b"".join(lines[: old.lineno - 1]) + lines[old.lineno - 1][: old.col_offset]
        after = lines[old.end_lineno - 1][old.end_col_offset :] + b"".join(lines[old.end_lineno :])
        text = ast.unparse(self.new)
        return (
            before.decode() + (text if isinstance(old, ast.stmt) else f"({text})") + after.decode()
        )


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node):
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                for other in _SWAPS[type(op)]:
                    yield _with(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (_with(node, op=other()) for other in _SWAPS.get(type(op), ()))
        case ast.UnaryOp(op=ast.Not() | ast.Invert(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(id=name) if name in _OPPOSITES:
            yield _with(node, id=_OPPOSITES[name])
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield _with(node, attr=_OPPOSITES[name])
    match node:
        case ast.Expr(value=ast.Constant()):
            pass  # a docstring
        case ast.Expr(value=ast.Call(func=ast.Name(id="assert_never"))):
            pass  # nothing can reach it
        # Dropping an assignment to a plain name would mostly give a NameError, which is too easy.
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript(), *_]):
            yield ast.Pass()
        case ast.Expr() | ast.AugAssign() | ast.Delete() | ast.Raise() | ast.Break():
            yield ast.Pass()


def _code(node, parent):
    """Each node with its parent, leaving out annotations and the wording of errors."""
    yield node, parent
    if not isinstance(node, ast.Raise):
        notes = getattr(node, "annotation", None), getattr(node, "returns", None)
        for child in ast.iter_child_nodes(node):
            if child not in notes:
                yield from _code(child, node)


def _functions(tree):
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from ((f"{node.name}.{name}", each) for name, each in _functions(node))


def _change(old, new, parent):
    """A lone number or name says too little, so it is shown in what holds it."""
    if isinstance(old, ast.Raise):
        return f"raise {ast.unparse(getattr(old.exc, 'func', old))}", ast.unparse(new)
    if isinstance(old, ast.Constant | ast.Name) and not hasattr(parent, "body"):
        return ast.unparse(parent), ast.unparse(copy.deepcopy(parent, {id(old): new}))
    return ast.unparse(old), ast.unparse(new)


def mutants(file: str, source: str, spared=frozenset()) -> list[Mutant]:
    """Every mutant of the bodies of the file's functions and methods, except the `spared` ones."""
    found, seen = [], Counter()
    for function, definition in _functions(ast.parse(source)):
        for statement in () if function in spared else definition.body:
            for old, parent in _code(statement, definition):
                for new in _replacements(old):
                    name = f"{file} {function}: {' → '.join(_change(old, new, parent))}"
                    seen[name] += 1
                    found.append(
                        Mutant(name + f" #{seen[name]}" * (seen[name] > 1), file, old, new)
                    )
    return found


def judges(sources) -> set[str]:
    """The top-level names that a `@claims` depends on, directly or not, in any of the sources."""
    uses, waiting = {}, []
    for node in (node for source in sources for node in ast.parse(source).body):
        match node:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                uses.setdefault(name, []).extend(_names(node))
            case ast.ClassDef(decorator_list=decorators):
                waiting += [name for each in decorators for name in _names(each)]
    found = set()
    while waiting:
        if (name := waiting.pop()) in uses and name not in found:
            found.add(name)
            waiting += uses[name]
    return found


def _names(node):
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]

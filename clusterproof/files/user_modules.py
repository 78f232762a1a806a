"""Loading a user's Python file or module, and finding the learners in it."""

from __future__ import annotations

import ast
import importlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import TypeGuard

from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.workers.copying.modules import SourceLoader, is_users_source
from clusterproof.spec.claims import CLAIMED, Claims, claims_of
from clusterproof.spec.errors import InputError, suggest
from clusterproof.spec.learner import Factory, as_factory, name_of
from clusterproof.spec.proof import Proof, proofs_made_in


def load_module(source: str) -> ModuleType:
    """Run FILE.py, or import MODULE, as Python would from the command line."""
    path = Path(source)
    is_file = source.endswith(".py") or os.sep in source or path.is_file()
    if is_file and not path.is_file():
        nearby = map(str, path.parent.glob("*.py"))
        raise InputError(f"there is no file {source}.{suggest(source, nearby)}")
    try:
        sys.path.insert(0, os.getcwd())
        if not any(isinstance(finder, _FreshSources) for finder in sys.meta_path):
            sys.meta_path.insert(sys.meta_path.index(PathFinder), _FreshSources())
        return _run_file(path.resolve()) if is_file else importlib.import_module(source)
    except SyntaxError as error:
        where = f"{error.filename}, line {error.lineno}"
        raise InputError(f"syntax error in {where}: {error.msg}; fix it and run again") from None
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise InputError(f"there is no module {source}; give a FILE.py or a module") from None
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames[1:] if f.filename != __file__ and "importlib" not in f.filename]
        trace = "".join([*traceback.format_list(theirs), *traceback.format_exception_only(error)])
        raise InputError(f"loading {source} raised:\n{trace.rstrip()}") from None


def _run_file(path: Path) -> ModuleType:
    root, parts = path.parent, [path.stem.replace(".", "_")]  # a dot would name a package
    while (root / "__init__.py").is_file():
        root, parts = root.parent, [root.name, *parts]
    sys.path[:0] = dict.fromkeys([str(root), *([str(path.parent)] if len(parts) == 1 else [])])
    name = ".".join(parts).removesuffix(".__init__")
    if len(parts) > 1 and name not in sys.modules and parts[0] not in sys.stdlib_module_names:
        # The package comes first, as for `python -m`. Its __init__ may import this very file.
        importlib.import_module(".".join(parts[:-1]))
        if _is_from(loaded := sys.modules.get(name), path):
            return loaded
    if name in sys.modules or name in sys.stdlib_module_names:
        name += "_"
    loader = SourceLoader(name, str(path), path.read_bytes())
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _is_from(module: ModuleType | None, path: Path) -> TypeGuard[ModuleType]:
    file = getattr(module, "__file__", None)
    return file is not None and Path(file).resolve() == path


class _FreshSources:
    """Finds modules as usual, and compiles the user's own afresh."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader):
            file = spec.loader.path
            if is_users_source(name, file):
                spec.loader = SourceLoader(name, file, Path(file).read_bytes())
        return spec


def _split(location: str) -> tuple[str, str | None]:
    source, colon, name = location.rpartition(":")
    return (source, name) if colon and not Path(location).is_file() else (location, None)


def find_learners(location: str) -> dict[str, Factory]:
    """The learner at SOURCE:NAME, or every learner with claims that SOURCE defines."""
    source, name = _split(location)
    with CLAIMED.recording() as decorated:
        module = load_module(source)
    if name is not None:
        if not hasattr(module, name):
            raise InputError(f"{source} has no {name!r}.{suggest(name, dir(module))}")
        return {name: as_factory(getattr(module, name))}
    names = dict.fromkeys([*vars(module), *dir(module)])
    claimed_here = [
        learner
        for learner, giver in decorated
        if module.__name__ in (giver, getattr(learner, "__module__", None))
    ]
    own: dict[str, Factory] = {}
    for name in names:
        value = getattr(module, name)
        is_new = claims_of(value) and value not in own.values()
        if is_new and (value in claimed_here or not _is_imported(value, module)):
            own[name] = value
    _refuse_unnamed(source, module, claimed_here)
    _refuse_unrun(source, module)
    if not own:
        raise InputError(
            f"{source} defines no learner with claims; decorate one with "
            "@cp.claims(cp.Parity(), cp.pure), naming its class and invariants"
        )
    return own


def _refuse_unnamed(source: str, module: ModuleType, decorated: Sequence[object]) -> None:
    """A learner that the file defines and does not name would go unchecked behind a pass."""
    # A decorator that makes a new class or function passes on the very same claims.
    named = {id(claims_of(value)) for value in vars(module).values()}
    for learner in decorated:
        if id(claims_of(learner)) not in named:
            raise InputError(
                f"{source} gives claims to a learner {name_of(learner)} that no top-level name "
                "holds: it is nested, in a list, or replaced by another of its name. Give it a "
                f"name of its own, or choose one learner as {source}:NAME"
            )


def _refuse_unrun(source: str, module: ModuleType) -> None:
    """So would a learner that is defined only when the file is run as a script."""
    if not isinstance(module.__loader__, SourceFileLoader):
        return
    words = {"claims", *(name for name, value in vars(module).items() if isinstance(value, Claims))}
    for node in under_main_guard(ast.parse(Path(module.__loader__.path).read_bytes())):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and words.intersection(
            map(last_word, node.decorator_list)
        ):
            raise InputError(
                f"{source}, line {node.lineno}: {node.name} has claims and is defined only under "
                '`if __name__ == "__main__"`, so it cannot be checked; move it out'
            )


def require_proofs_made(file: str, values: Mapping[str, object], of: str | None = None) -> None:
    """Refuse a proof in the file that would be passed over: any, or only one `of` this learner.

    It is never made, or it is of a class whose name another has since taken. `values` are the
    file's top-level names.
    """
    made = proofs_made_in(file)
    spellings = {"Proof", *(name for name, value in values.items() if value is Proof)}
    for call in ast.walk(ast.parse(Path(file).read_bytes())):
        if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] in spellings:
            lines = range(call.lineno, (call.end_lineno or call.lineno) + 1)
            is_wanted = of is None or of in map(ast.unparse, call.args)
            if is_wanted and not any(proof.line in lines for proof in made):
                raise InputError(
                    f"{file}, line {call.lineno}: this Proof is never made when the file is "
                    "loaded, so it cannot be decided; move it to the top level"
                )
    for proof in made:
        name = proof.learner.__name__
        if of in (None, name) and values.get(name, proof.learner) is not proof.learner:
            raise InputError(
                f"{file}, line {proof.line}: this Proof is of another {name} than the one that the "
                "name holds in the end; give each class a name of its own"
            )


def _is_imported(value: object, module: ModuleType) -> bool:
    """Whether the learner is at home in another package, and here only to be built upon."""
    home = sys.modules.get(getattr(value, "__module__", ""), module)
    outside = not f"{home.__name__}.".startswith(f"{module.__name__}.")
    return outside and any(each is value for each in vars(home).values())


def find_candidates(location: str) -> Sequence[Candidate]:
    """The learners at `location`, each with each set of its claims."""
    learners = find_learners(location).items()
    return [each for name, factory in learners for each in candidates(factory, name=name)]


def under_main_guard(tree: ast.Module) -> Iterator[ast.AST]:
    """Every node under `if __name__ == "__main__":`."""
    guards = ("__name__ == '__main__'", "'__main__' == __name__")
    for statement in tree.body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) in guards:
            yield from (node for inner in statement.body for node in ast.walk(inner))


def last_word(expression: ast.expr) -> str:
    """`lemma`, for each of lemma, cp.lemma and cp.lemma(…)."""
    return ast.unparse(expression).partition("(")[0].rpartition(".")[2]

"""Reading a user's lemmas and proofs from a Python file, and writing obligations as SMT-LIB."""

from __future__ import annotations

import ast
import re
import traceback
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from types import FunctionType

from clusterproof.files.atomic import write_atomically
from clusterproof.files.user_modules import (
    last_word,
    load_module,
    require_proofs_made,
    under_main_guard,
)
from clusterproof.proofs.kernel.lemmas import DEFINED_FACTS, Axiom, Fact, Lemma, lemma
from clusterproof.proofs.kernel.obligations import obligations, support
from clusterproof.proofs.ledger.entry import Entry
from clusterproof.proofs.ledger.export_smtlib import Query
from clusterproof.proofs.ledger.source_entries import proof_entries
from clusterproof.proofs.ledger.theorem_entries import tested_own, theorem
from clusterproof.proofs.library.theories import own_theories
from clusterproof.spec.errors import InputError
from clusterproof.spec.proof import PROOFS_MADE
from clusterproof.spec.support.user_code import is_ours, unused_name

_IMPORTS_Z3 = re.compile(rb"^\s*(from z3\b|import [\w., ]*\bz3\b)", re.MULTILINE)
_NOT_Z3 = (
    "This file imports z3, whose terms a lemma cannot use: Python's `if`, `and` and `or` can "
    "silently change what they say. Import from clusterproof.logic instead. Write a parameter "
    "`n: Int` for z3.Int('n'), and &, |, ~, implies() and choose() for And, Or, Not, Implies and If"
)


def entries_in(file: str) -> Sequence[Entry]:
    """An entry for each lemma, proof and theory that running the file defines, or that it names."""
    try:
        return _entries_in(file)
    except InputError as error:
        # Z3's terms fail in many ways, some inside Z3, and none of them names the cause.
        if Path(file).is_file() and _IMPORTS_Z3.search(Path(file).read_bytes()):
            raise InputError(f"{error}\n{_NOT_Z3}") from None
        raise


def _entries_in(file: str) -> Sequence[Entry]:
    with PROOFS_MADE.recording() as made:
        values, defined = _run(file)
    _require_all_defined(file, values, [function for _, function in defined])
    # The package's own facts are defined on import too, and are the ledger's to decide.
    facts = [fact for fact, body in defined if not is_ours(body)]
    ids, stem = _ids(values, facts), Path(file).stem
    proofs = [proof for proof in made if not proof.is_shipped]
    require_proofs_made(file, values)
    if not ids and not proofs:
        raise InputError(
            f"{file} defines no lemma and no proof; decorate a function with @cp.lemma, or write "
            f"cp.Proof(Mine) below a learner. To fuzz a learner, run `clusterproof check {file}`"
        )
    entries: list[Entry] = []
    theories = dict.fromkeys(fact.theory for fact in facts if isinstance(fact, Axiom))
    try:
        # Building the formulas now makes a malformed one a bad call, not a verdict.
        for fact in facts:
            _ = fact.formula
        for each, name in ids.items():
            lemmas, axioms = support(each)
            for beneath in lemmas:
                list(obligations(beneath))
            theories |= dict.fromkeys(own_theories(name, (axiom.theory for axiom in axioms)))
            entries.append(theorem(f"{stem}.{name}", each, file))
        for proof in proofs:
            proved, trusted = proof_entries(proof, file)
            entries += proved
            theories |= dict.fromkeys(trusted)
    except Exception as error:
        raise InputError(_located(error, file)) from None
    claims = [heading.claim for entry in entries for heading in entry.headings]
    if len(set(claims)) < len(claims):
        raise InputError(f"two learners with proofs in {file} have the same name; rename one")
    return [*entries, *tested_own(theories, file, stem)]


def _run(file: str) -> tuple[dict[str, object], list[tuple[Fact, FunctionType]]]:
    """The file's top-level names, and every fact that was defined while it ran."""
    with DEFINED_FACTS.recording() as defined:
        try:
            return vars(load_module(file)), defined
        except InputError as error:
            if isinstance(refusal := error.__context__, InputError):
                # This names its cause and its fix, so needs a line and no traceback.
                raise InputError(_located(refusal, file)) from None
            raise


def _require_all_defined(
    file: str, values: Mapping[str, object], functions: Iterable[FunctionType]
) -> None:
    """A lemma in code that never ran cannot be decided, and must not seem to have passed."""
    path, codes = Path(file).resolve(), (function.__code__ for function in functions)
    reached = {code.co_firstlineno for code in codes if Path(code.co_filename).resolve() == path}
    # `cp.lemma(induction="n")` is a partial, and may have a name of its own.
    makers = {n for n, v in values.items() if (v.func if isinstance(v, partial) else v) is lemma}
    tree = ast.parse(path.read_bytes())
    for node in (each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)):
        decorators = node.decorator_list
        is_decorated = {"lemma", "axiom", *makers} & set(map(last_word, decorators))
        is_meant = is_decorated or (_looks_like_a_lemma(node) and not _is_used(node.name, tree))
        if is_meant and (decorators[0] if decorators else node).lineno not in reached:
            raise InputError(
                f"{file}, line {node.lineno}: running the file never defines {node.name} as a "
                "lemma or axiom, so it cannot be decided. Decorate it, move it out of any `if`, "
                'such as `if __name__ == "__main__"`, call the function that holds it, or remove it'
            )


def _looks_like_a_lemma(function: ast.FunctionDef) -> bool:
    returned = (each.value for each in function.body if isinstance(each, ast.Return))
    has_sorts = all(parameter.annotation for parameter in function.args.args)
    return has_sorts and any(value and last_word(value) == "Argument" for value in returned)


def _is_used(name: str, tree: ast.Module) -> bool:
    """Whether code that may run mentions the name, as it does a helper that lemmas share."""
    nodes = set(ast.walk(tree)).difference(under_main_guard(tree))
    return any(name in (getattr(each, "id", None), getattr(each, "attr", None)) for each in nodes)


def _ids(values: Mapping[str, object], facts: Iterable[Fact]) -> dict[Lemma, str]:
    """Each lemma's first name at the top level. One with none goes by its function's name."""
    ids: dict[Lemma, str] = {}
    for name, value in values.items():
        if isinstance(value, Lemma):
            ids.setdefault(value, name)
    for fact in facts:
        if isinstance(fact, Lemma) and fact not in ids:
            ids[fact] = unused_name(fact.name, set(ids.values()))
    return ids


def _located(error: Exception, file: str) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {f.lineno}" for f in frames if Path(f.filename) == Path(file).resolve()]
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    hint = ". Define it above the lemma or axiom that uses it" * isinstance(error, NameError)
    return f"{file}{''.join(lines[-1:])}: {kind}{error}{hint}"


def export(folder: Path, queries: Mapping[str, Sequence[Query]]) -> int:
    """Write each claim's scripts in a folder of its own, in order. Returns how many there are."""
    for claim, listed in queries.items():
        for number, query in enumerate(listed, 1):
            comment = " ".join(f"{query.name}: {query.meaning}".split())
            text = f"; {comment}\n(set-info :status {query.expected})\n{query.script}"
            path = folder / _plain(claim) / f"{number:03}-{_plain(query.name)}.smt2"
            write_atomically(path, text.encode(errors="backslashreplace"))
    return sum(map(len, queries.values()))


def _plain(name: str) -> str:
    return re.sub(r"^\.|[^\w.-]", "_", name)[:200]

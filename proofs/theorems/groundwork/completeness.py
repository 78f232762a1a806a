"""Nothing is left out of the ledger: no file, learner, class, contract or result."""

from __future__ import annotations

import ast
import inspect
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

import clusterproof
from clusterproof import spec
from clusterproof.impl import learners
from clusterproof.impl.learners.registry import LEARNERS
from clusterproof.proofs.ledger.branch_probes import imported_by
from clusterproof.proofs.ledger.catalogue import declared, theorem_files
from clusterproof.proofs.ledger.entry import Entry, Topic, exhaustive, unknown
from clusterproof.proofs.ledger.paper_index import Index
from clusterproof.proofs.theorems.groundwork.classes import WithParameters
from clusterproof.proofs.theorems.shipped.declaration import (
    Shipped,
    declarations,
    shipped_candidates,
)
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.claims import claims_of
from clusterproof.spec.concepts.concept_class import ConceptClass, snake_case
from clusterproof.spec.concepts.registry import built_in_classes, modules_in
from clusterproof.spec.contract import Contract
from clusterproof.spec.learner import name_of
from clusterproof.spec.support.stand_ins import ContractStandIn

ENTRIES = Topic()

_DECLARATIONS = (Entry, Shipped, WithParameters)
_WHERE = "at the top level of its file under proofs/theorems"


def _files_left_out() -> Iterator[str]:
    files = theorem_files()
    helpers = {imported for module in files for imported in imported_by(module)}
    for module, file in files.items():
        if not file.with_name("__init__.py").exists():
            yield f"{file.parent} would be left out of the wheel; give it an __init__.py"
        is_used = module in helpers or any(declared(kind, module) for kind in _DECLARATIONS)
        if not is_used and file.name != "__init__.py":
            yield f"{file} adds nothing to the ledger; list its entries, as in ENTRIES = […]"
        for line in _discarding_lines(file):
            yield f"{file}, line {line}, throws a value away; add it to a list, with ENTRIES += […]"


def _discarding_lines(file: Path) -> Iterator[int]:
    """Where top-level code calls a function and keeps nothing, or gives a name a second value."""
    body = ast.parse(file.read_bytes()).body
    top_level = (each for each in body if not isinstance(each, ast.FunctionDef | ast.ClassDef))
    assigned = set()
    for node in (node for statement in top_level for node in ast.walk(statement)):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name())):
                yield node.lineno
            case ast.Assign(targets=[ast.Name(id=name)]):
                if name in assigned:
                    yield node.lineno
                assigned.add(name)


def _declarations_left_out(ids: Sequence[str]) -> Iterator[str]:
    for name in LEARNERS:
        if len(declarations(name)) != 1:
            yield f"{name} needs just one LEARNER = Shipped({name}, cases=…, bounds=…), {_WHERE}"
    for name in (name_of(each.learner) for each in declared(Shipped)):
        if name not in LEARNERS:
            yield f"{name} is not checked, as it is not shipped; export it in __init__.pyi"
    for concepts in dict.fromkeys(each.claims.concepts for each in shipped_candidates()):
        if f"classes.{concepts.slug}.members" not in ids:
            yield (
                f"{concepts!r} has a learner, so needs a second statement; write "
                f"ENTRIES += Specified({concepts!r}, definition, dims, ks).entries() {_WHERE}"
            )
        if not _is_remade(concepts):
            yield f"a saved game of {concepts!r} would not open as one; define its `parameters`"


def _is_remade(concepts: ConceptClass) -> bool:
    """Whether the name and the parameters in a saved game give the same class again."""
    try:
        return bool(built_in_classes()[concepts.name](**concepts.parameters) == concepts)
    except (KeyError, TypeError):
        return False


def _defined_in(*packages: ModuleType) -> Iterator[tuple[str, type]]:
    """The public classes that the modules of these packages define."""
    for module in (each for package in packages for each in modules_in(package)):
        for name, kind in inspect.getmembers(module, inspect.isclass):
            if kind.__module__ == module.__name__ and not name.startswith("_"):
                yield name, kind


def _exports_left_out(ids: Sequence[str]) -> Iterator[str]:
    """Learners, and contracts in saved games, are found by their exports."""
    defined = dict(_defined_in(spec, learners))
    contracts = {
        name: kind
        for name, kind in defined.items()
        if issubclass(kind, Contract) and kind not in (Contract, ContractStandIn)
    }
    classes = (kind.__name__ for kind in built_in_classes().values())
    for name in (*classes, *contracts, *(name for name in defined if claims_of(defined[name]))):
        if name not in dir(clusterproof):
            yield f"{name} is built in, so it needs a line in clusterproof/__init__.pyi"
    for name in contracts:
        if not any(claim.startswith(f"contract.{snake_case(name)}.") for claim in ids):
            yield (
                f"the contract {name} needs a second statement; write "
                f"ENTRIES = [stated_again([{name}(…)], definition)] in a file under proofs/theorems"
            )


def _results_out_of_place(ids: Sequence[str]) -> Iterator[str]:
    yield from (f"{n} results are named {claim}" for claim, n in Counter(ids).items() if n > 1)
    index = Index()
    unplaced = (claim.partition(".")[0] for claim in ids if index.statement_of(claim) is None)
    for prefix in dict.fromkeys(unplaced):
        yield (
            f"the results {prefix}.* are not in the index; write "
            f'STATEMENT = Statement(title, text, "{prefix}.*") {_WHERE}'
        )


@ENTRIES.claim(
    "ledger.complete",
    "each file of theorems is used, each built-in learner, class and contract is exported, "
    "what the learners use is declared to the ledger, and each result has an id of its own and a "
    "place in the index",
    method="enumeration",
    seconds=0.5,
)
def _nothing_is_left_out() -> Finding:
    ids = [heading.claim for entry in declared(Entry) for heading in entry.headings]
    omissions = [*_files_left_out(), *_declarations_left_out(ids), *_exports_left_out(ids)]
    if omissions := [*omissions, *_results_out_of_place(ids)]:
        return unknown("\n".join(omissions))
    summary = f"{len(LEARNERS)} learners and {len(ids)} results"
    return exhaustive(summary, learners=len(LEARNERS), results=len(ids))

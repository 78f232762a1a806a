"""A learner whose loops are watched, so that real games try all that its proof says of it."""

from __future__ import annotations

import ast
import copy
import inspect
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.translator.reading import source_of
from clusterproof.spec.claims import Claims
from clusterproof.spec.invariants import Predicate, Step, StepInvariant, Violation, invariant
from clusterproof.spec.learner import name_of
from clusterproof.spec.proof import Annotation, Loop, Proof

#: The invariants that test a user's class, and not the learner. A user's own name has no space.
THEORY, LISTED = "its theory", "its list of targets"
#: Only so many visits to the heads of loops are kept from one round, in case a loop never ends.
MOST_VISITS = 500
_VISITS, _WATCH = "__visits__", "__watch__"


@dataclass(frozen=True)
class Visit:
    """The variables at the head of a loop, after so many of its turns."""

    loop: Loop
    turns: int
    variables: Mapping[str, Any]


def plain_and_watched(proof: Proof, claims: Claims, *, lists_targets: bool) -> list[Candidate]:
    """The learner with its claims and what is trusted of its class, and then with its loops too."""
    learner, concepts = proof.learner, claims.concepts
    trusted = []
    if hasattr(type(concepts), "theory"):
        trusted.append(Predicate(THEORY, "the class's theory is true of the target", _theory_holds))
    if lists_targets and not concepts.built_in:
        trusted.append(Predicate(LISTED, "the class lists the target", _is_listed))
    plain = replace(claims, invariants=(*trusted, *claims.invariants))
    with_loops = replace(claims, invariants=(*loop_invariants(proof), *plain.invariants))
    name = learner.__name__
    return [Candidate(name, learner, plain), Candidate(name, _watched(proof), with_loops)]


def _watched(proof: Proof) -> type:
    """A subclass that notes its visits to the heads of loops in each round."""
    learner: Any = proof.learner
    methods = {loop.method for loop in (*proof.loop_invariants, *proof.variants)}
    members = {name: _with_watched_loops(getattr(learner, name)) for name in methods}
    observe = members.get("observe", learner.observe)

    def forget_and_observe(self: Any, reply: Any) -> None:
        vars(self).pop(_VISITS, None)
        observe(self, reply)

    return type(learner.__name__, (learner,), members | {"observe": forget_and_observe})


def _theory_holds(step: Step) -> bool:
    concepts: Any = step.problem.concepts
    return step.queries > 1 or bool(type(concepts).theory(concepts, step.problem, step.target))


def _is_listed(step: Step) -> bool:
    return step.queries > 1 or step.target in step.problem.targets()


@dataclass(frozen=True)
class AtLoopHeads(StepInvariant):
    """`function` is true at each visit to the heads of these loops."""

    function: Annotation
    loops: Sequence[Loop]

    def value(self, visit: Visit, step: Step) -> Any:
        """The function's value at a visit."""
        scope = {**visit.variables, "problem": step.problem, "target": step.target}
        return self.function(*map(scope.__getitem__, inspect.signature(self.function).parameters))

    def violation(self, step: Step) -> Violation | None:
        visits = vars(step.learner).get(_VISITS, ())
        for loop in self.loops:
            if reason := self._fault([each for each in visits if each.loop == loop], step):
                return Violation(f"{self.name} {reason} {loop}")
        return None

    def _fault(self, visits: Sequence[Visit], step: Step) -> str | None:
        for visit in visits:
            if not self.value(visit, step):
                return (
                    f"is False after turn {visit.turns} of"
                    if visit.turns
                    else "is False on entry to"
                )
        return None


@dataclass(frozen=True)
class FallsAtLoopHeads(AtLoopHeads):
    """`function` is a natural number at each turn, and is less after it."""

    def _fault(self, visits: Sequence[Visit], step: Step) -> str | None:
        for turn in (pair for pair in pairwise(visits) if pair[1].turns):
            before, now = (self.value(visit, step) for visit in turn)
            if before < 0 or now >= before:
                return f"went from {before} to {now} in turn {turn[1].turns} of"
        return None


def loop_invariants(proof: Proof) -> list[AtLoopHeads]:
    """Each loop invariant and each variant, as a claim about the visits of a round."""
    loops, measured = defaultdict(list), defaultdict(list)
    for loop, functions in proof.loop_invariants.items():
        for function in functions:
            loops[function].append(loop)
    for loop, measure in proof.variants.items():
        measured[measure].append(loop)
    falls = "is a natural number that falls at each turn of its loop"
    return [
        *(AtLoopHeads(name_of(f), invariant(f).statement, f, at) for f, at in loops.items()),
        *(
            FallsAtLoopHeads(name_of(f), f"{name_of(f)} {falls}", f, at)
            for f, at in measured.items()
        ),
    ]


def _with_watched_loops(method: Any) -> Any:
    """The method again, with a call at the head of each loop."""
    source = source_of(method)
    definition = copy.deepcopy(source.node)
    assert isinstance(definition, ast.FunctionDef)
    definition.decorator_list, definition.returns = [], None
    for parameter in definition.args.args:
        parameter.annotation = None
    loops = replace(source, node=definition).loops()
    _Watcher(definition.name, source.parameters[0], loops).visit(definition)
    maker = ast.parse(f"def make({_WATCH}):\n pass\n return {definition.name}")
    vars(maker.body[0])["body"][0] = definition
    made: dict[str, Any] = {}
    code = compile(ast.fix_missing_locations(maker), method.__code__.co_filename, "exec")
    exec(code, method.__globals__, made)
    return made["make"](_watch)


class _Watcher(ast.NodeTransformer):
    """Passes each loop's items through `_watch`. A `while` becomes a `for` that has no end."""

    def __init__(self, method: str, receiver: str, loops: list[ast.For | ast.While]) -> None:
        self._method, self._receiver, self._loops = method, receiver, loops

    def _watching(self, loop: ast.For | ast.While, name: str | None, items: str) -> ast.expr:
        number = self._loops.index(loop) + 1
        call = f"{_WATCH}({self._method!r}, {number}, {self._receiver}, {name!r}, ({items}))"
        return ast.increment_lineno(ast.parse(call, mode="eval").body, loop.lineno - 1)

    def visit_For(self, node: ast.For) -> ast.For:
        self.generic_visit(node)
        name = node.target.id if isinstance(node.target, ast.Name) else None
        node.iter = self._watching(node, name, ast.unparse(node.iter))
        return node

    def visit_While(self, node: ast.While) -> ast.For:
        self.generic_visit(node)
        test = ast.If(node.test, [ast.Pass()], [ast.Break()])
        turn = ast.Name("__turn__", ast.Store())
        endless = ast.For(turn, self._watching(node, None, "None"), [test, *node.body], [])
        return ast.copy_location(endless, node)


def _watch(
    method: str, number: int, learner: Any, name: str | None, items: Iterable[Any] | None
) -> Iterator[Any]:
    """The items, with a visit noted before each and after the last. None means no end of them."""
    frame, done = sys._getframe(1), list[Any]()
    entry = SimpleNamespace(**_copied(frame.f_locals, learner))

    def visit() -> None:
        if len(visits := vars(learner).setdefault(_VISITS, [])) < MOST_VISITS:
            now = {**_copied(frame.f_locals, learner), "entry": entry, "done": tuple(done)}
            if isinstance(items, range) and name:
                now |= {name: (count := items.start + len(done)), "done": range(items.start, count)}
            visits.append(Visit(Loop(method, number), len(done), now))

    while items is None:
        visit()
        yield None
        done.append(None)
    for item in items:
        visit()
        yield item
        done.append(item)
    visit()


def _copied(variables: Mapping[str, Any], learner: Any) -> dict[str, Any]:
    """The variables as they are now. In the subset, only a list or the learner can change."""

    def lists_copied(values: Mapping[str, Any]) -> dict[str, Any]:
        return {n: v.copy() if type(v) is list else v for n, v in values.items() if n != _VISITS}

    twin = object.__new__(type(learner))
    vars(twin).update(lists_copied(vars(learner)))
    copies = {name: twin if v is learner else v for name, v in lists_copied(variables).items()}
    return copies | {"self": twin}

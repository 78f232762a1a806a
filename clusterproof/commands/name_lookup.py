"""The class and the learner that `run` was asked for, from their names."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable

from clusterproof.impl.learners.registry import LEARNERS, best_learner, learner_named
from clusterproof.spec.claims import claims_of
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.concepts.registry import built_in_classes
from clusterproof.spec.errors import InputError, WrongClass, suggest
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.problem import Problem

_ON_BITS = ("conjunctions", "disjunctions")


def _lookup(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs from this one only in letter case and word breaks."""
    return {_squeezed(each): each for each in known}.get(_squeezed(name))


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def class_names() -> dict[str, type[ConceptClass]]:
    """The classes that can be named with no more than a q."""
    return {
        name.replace("_", "-"): kind
        for name, kind in sorted(built_in_classes().items())
        if set(inspect.signature(kind).parameters) <= {"q"}
    }


def concepts_named(name: str, q: int | None) -> ConceptClass:
    """The class called `name`. Only linear takes a q."""
    known = class_names()
    if (found := _lookup(name, known)) is None:
        raise InputError(
            f"there is no class {name!r}; choose from {', '.join(known)}."
            f"{suggest(name.lower(), known)}"
        )
    if known[found] is Linear:
        if q is None:
            raise InputError("--class linear needs the size of its field, as in -q 3")
        return Linear(q)
    concepts = known[found]()
    if q not in (None, concepts.parameters.get("q")):
        raise InputError(f"-q is for --class linear, not {found}; leave it out")
    return concepts


def order_of(concepts: ConceptClass) -> int | None:
    """How many values a coordinate can take, where they are 0, 1, … and finitely many."""
    if isinstance(concepts, Linear):
        return concepts.q
    return 2 if concepts.name in _ON_BITS else None


def learner_for(name: str | None, problem: Problem) -> tuple[str, Factory]:
    """A shipped learner, one in the user's code, or else the best for the problem; and its name."""
    if name is None:
        best = best_learner(problem.concepts, problem.contract)
        return name_of(best), best
    if found := _lookup(name, LEARNERS) or _lookup(f"cluster{name}", LEARNERS):
        shipped = learner_named(found)
        handled = [own.concepts for own in claims_of(shipped)]
        # Halving needs only a list of targets. The others would misread another class's points.
        if found != "Halving" and problem.concepts.name not in {each.name for each in handled}:
            raise WrongClass(
                f"{found} learns {', '.join(dict.fromkeys(map(repr, handled)))}, "
                f"not {problem.concepts!r}; leave out --learner to get the class's own"
            )
        return found, shipped
    if not re.search(r"[.:/\\]", name):
        raise InputError(
            f"there is no learner {name!r}; give FILE.py[:NAME] or MODULE:NAME, or choose from "
            f"{', '.join(LEARNERS)}.{suggest(name, LEARNERS)}"
        )
    from clusterproof.files.user_modules import find_learners

    learners = find_learners(name)
    if len(learners) > 1:
        raise InputError(f"{name} has the learners {', '.join(learners)}; name one as {name}:NAME")
    return next(iter(learners.items()))

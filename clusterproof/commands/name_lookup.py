"""The class and the learner that `run` was asked for, from their names."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable

from clusterproof.impl.learners.registry import GENERAL, LEARNERS, best_learner, learner_named
from clusterproof.spec.claims import claims_of
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.registry import built_in_classes
from clusterproof.spec.errors import InputError, WrongClass, suggest
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.problem import Problem


def _lookup(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs from this one only in letter case and word breaks."""
    return {_squeezed(each): each for each in known}.get(_squeezed(name))


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def class_names() -> dict[str, Callable[..., ConceptClass]]:
    """The classes that can be named with no more than a q."""
    return {
        name.replace("_", "-"): kind
        for name, kind in sorted(built_in_classes().items())
        if set(inspect.signature(kind).parameters) <= {"q"}
    }


def concepts_named(name: str, q: int | None) -> ConceptClass:
    """The class called `name`."""
    known = class_names()
    if (found := _lookup(name, known)) is None:
        raise InputError(
            f"there is no class {name!r}; choose from {', '.join(known)}."
            f"{suggest(name.lower(), known)}"
        )
    if inspect.signature(kind := known[found]).parameters:
        if q is None:
            raise InputError(f"--class {found} needs the size of its field, as in -q 3")
        return kind(q)
    concepts = kind()
    if q not in (None, concepts.parameters.get("q")):
        raise InputError(f"-q is for --class linear, not {found}; leave it out")
    return concepts


def learner_for(name: str | None, problem: Problem) -> tuple[str, Factory]:
    """A shipped learner, one in the user's code, or else the best for the problem; and its name."""
    if name is None:
        best = best_learner(problem.concepts, problem.contract)
        return name_of(best), best
    if found := _lookup(name, LEARNERS) or _lookup(f"cluster{name}", LEARNERS):
        shipped = learner_named(found)
        handled = [own.concepts for own in claims_of(shipped)]
        # A learner made for one class would misread another's points.
        if found != GENERAL and problem.concepts.name not in {each.name for each in handled}:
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

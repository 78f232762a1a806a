"""Which theories may be used together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from clusterproof.proofs.axioms.flats import FLATS
from clusterproof.proofs.axioms.game import CONTRACT
from clusterproof.proofs.axioms.partitions import PARTITIONS
from clusterproof.proofs.axioms.powers import POWERS
from clusterproof.proofs.axioms.sets import SETS
from clusterproof.proofs.axioms.sums import SUMS
from clusterproof.proofs.kernel.lemmas import Model, Theory
from clusterproof.proofs.kernel.trust import require_apart
from clusterproof.proofs.library.classes import THEORIES
from clusterproof.proofs.library.clusterings import CLUSTERINGS
from clusterproof.proofs.library.flats import SAMPLE_FLATS
from clusterproof.proofs.library.numbers import NUMBERS
from clusterproof.proofs.library.problems import PROBLEMS
from clusterproof.proofs.library.spans import SPANS
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.errors import InputError

#: These hold of every problem and target at once, with the meanings in `examples.py`.
GENERAL = (
    *(SETS, PARTITIONS, SUMS, POWERS, FLATS, CONTRACT),
    *(PROBLEMS, CLUSTERINGS, NUMBERS, SPANS, SAMPLE_FLATS),
)
_OF_A_CLASS = {theory for theories in THEORIES.values() for theory in theories}
for _theory in (*GENERAL, *_OF_A_CLASS):
    _theory.is_closed = True


def theories_of(concepts: ConceptClass) -> tuple[Theory, ...]:
    """All the built-in theories that hold of this class."""
    return (*GENERAL, *THEORIES.get(type(concepts), ()))


def own_theories(
    name: str, trusted: Iterable[Theory], allowed: Sequence[Theory] | None = None
) -> list[Theory]:
    """Those of the theories that are a user's own. Raises `InputError` if they might contradict.

    `allowed` are the built-in ones that hold. Without it, those of any one class will do.
    """
    theories = dict.fromkeys(trusted)
    of_a_class = _OF_A_CLASS.intersection(theories)
    choices = THEORIES.values() if allowed is None else [allowed]
    if not any(of_a_class.issubset(each) for each in choices):
        which = " and ".join(sorted(each.name for each in of_a_class))
        raise InputError(f"{name} rests on what is known of {which}, which is not of its one class")
    own = [each for each in theories if each not in GENERAL and each not in of_a_class]
    if models := [each.name for each in own if isinstance(each, Model)]:
        raise InputError(f"{name} rests on the rules of {models[0]}, which describe only a model")
    built_in = Theory("the built-in one", list)
    # A proof of source is about the library's symbols, whichever of its axioms it cites.
    for theory in (each for each in theories if each not in own) if allowed is None else allowed:
        built_in.axioms += theory.axioms
    require_apart(name, own)
    for theory in own:
        try:
            require_apart(name, [built_in, theory])
        except InputError as error:
            raise InputError(
                f"{str(error).partition(';')[0]}. No more may be assumed of a built-in symbol: "
                "prove it as a lemma, or state it in your class's theory method"
            ) from None
    return own

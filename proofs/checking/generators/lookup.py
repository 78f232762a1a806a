"""Finding where a class's test cases come from."""

from __future__ import annotations

from clusterproof.spec.concepts.concept_class import ConceptClass


def generator_for(concepts: ConceptClass) -> ConceptClass:
    """What gives the class's `hard_case`, `tiny`, `ladders` and `situations`."""
    return concepts

import clusterproof as cp
from clusterproof.spec.concepts.registry import built_in_classes


def test_the_classes_that_a_saved_game_can_name_are_the_exported_ones():
    exported = (getattr(cp, name) for name in cp.__all__)
    classes = {each for each in exported if cp.ConceptClass in getattr(each, "__mro__", ())[1:]}
    assert set(built_in_classes().values()) == classes

"""The combinatorial classes' hard cases break each wrong learner, and no right one."""

import pytest

from benchmarks.wrong_combinatorial import RIGHT, WRONG
from clusterproof.proofs.checking.generators.draw import draw_case, draw_teacher
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.verdicts import Verdict
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice

# A size (m, dim, k) at which the mistake can show, and the claim that it breaks first.
SHOWS = {
    "MedianOfRepeats": ((8, 1, 3), "queries_at_most"),
    "RoundedValues": ((8, 1, 3), "queries_at_most"),
    "MidRange": ((20, 1, 2), "queries_at_most"),
    "SampledMedian": ((1025, 1, 2), "queries_at_most"),
    "ByteLabels": ((780, 1, 101), "finishes"),
    "UnweightedBites": ((33, 1, 4), "marks_are_pure"),
    "FloatQuorum": ((50, 1, 4), "marks_are_pure"),
    "PlanarGrid": ((10, 3, 3), "finishes"),
    "PackedCells": ((10, 12, 3), "finishes"),
    "JoinsOverlaps": ((14, 2, 2), "finishes"),
    "Monotone": ((6, 4, 2), "finishes"),
    "OneWord": ((6, 80, 3), "finishes"),
    "BlamesTheFirst": ((20, 12, 3), "finishes"),
    "SplitsOnce": ((28, 20, 3), "finishes"),
    "NoEmptyTerm": ((4, 3, 1), "finishes"),
    "ShortTerms": ((24, 4, 8), "finishes"),
}


def games(learner, size, count, until=None):
    (candidate,), rng = candidates(learner), Dice(0)
    for _ in range(count):
        case = draw_case(candidate, rng, Size(*size))
        yield play_refereed(candidate, *case, draw_teacher(rng), until=until)


@pytest.mark.parametrize("learner", WRONG)
def test_hard_cases_expose_the_mistake_and_spare_its_base(learner):
    size, claim = SHOWS[learner.__name__]
    broken = next(each for each in games(learner, size, 400, claim) if claim in each.breaches)
    assert broken.breaches[claim].verdict is Verdict.REFUTED
    assert learner.__base__ in RIGHT
    for played in games(learner.__base__, size, 3 if size[0] > 100 else 10):
        assert played.finished and not played.breaches

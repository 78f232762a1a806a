from clusterproof import strategies as strategies
from clusterproof.files.saved_games import load_game as load_game
from clusterproof.files.saved_games import save_game as save_game
from clusterproof.impl.game import play as play
from clusterproof.impl.hardness.distinguisher import Advantage as Advantage
from clusterproof.impl.hardness.distinguisher import distinguish as distinguish
from clusterproof.impl.learners.boolean import ClusterConjunctions as ClusterConjunctions
from clusterproof.impl.learners.boolean import ClusterDisjunctions as ClusterDisjunctions
from clusterproof.impl.learners.boxes.intervals import ClusterIntervals as ClusterIntervals
from clusterproof.impl.learners.boxes.noisy_intervals import (
    ClusterNoisyIntervals as ClusterNoisyIntervals,
)
from clusterproof.impl.learners.boxes.rectangles import ClusterRectangles as ClusterRectangles
from clusterproof.impl.learners.functional.learner import ClusterFunctional as ClusterFunctional
from clusterproof.impl.learners.halving import ClusterHalfSpaces as ClusterHalfSpaces
from clusterproof.impl.learners.halving import Halving as Halving
from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import (
    ClusterHyperplanes as ClusterHyperplanes,
)
from clusterproof.impl.learners.hyperplanes.polynomial_learner import (
    ClusterPolynomial as ClusterPolynomial,
)
from clusterproof.impl.learners.plain import PlainHalving as PlainHalving
from clusterproof.impl.learners.plain import PlainIntervals as PlainIntervals
from clusterproof.impl.learners.registry import best_learner as best_learner
from clusterproof.impl.teachers.adversary import Adversary as Adversary
from clusterproof.impl.teachers.turn import Teacher as Teacher
from clusterproof.impl.teachers.turn import Turn as Turn
from clusterproof.library import check as check
from clusterproof.library import replay as replay
from clusterproof.library import verify as verify
from clusterproof.proofs.checking.engines.exhaustive.explore import Exploration as Exploration
from clusterproof.proofs.checking.engines.exhaustive.explore import explore as explore
from clusterproof.proofs.checking.run_checks import Replay as Replay
from clusterproof.proofs.kernel.lemmas import Argument as Argument
from clusterproof.proofs.kernel.lemmas import lemma as lemma
from clusterproof.proofs.optimum.minimax import Optimum as Optimum
from clusterproof.proofs.optimum.minimax import optimal as optimal
from clusterproof.proofs.verdicts import Interrupted as Interrupted
from clusterproof.proofs.verdicts import Report as Report
from clusterproof.proofs.verdicts import Result as Result
from clusterproof.proofs.verdicts import Verdict as Verdict
from clusterproof.pytest_gate import gate as gate
from clusterproof.spec.claims import Claims as Claims
from clusterproof.spec.claims import claims as claims
from clusterproof.spec.claims import distinct_points as distinct_points
from clusterproof.spec.claims import exactly_k as exactly_k
from clusterproof.spec.concepts.all_partitions import AllPartitions as AllPartitions
from clusterproof.spec.concepts.boxes import Conjunctions as Conjunctions
from clusterproof.spec.concepts.boxes import Intervals as Intervals
from clusterproof.spec.concepts.boxes import Rectangles as Rectangles
from clusterproof.spec.concepts.concept_class import ConceptClass as ConceptClass
from clusterproof.spec.concepts.concept_class import Size as Size
from clusterproof.spec.concepts.dice import Dice as Dice
from clusterproof.spec.concepts.disjunctions import Disjunctions as Disjunctions
from clusterproof.spec.concepts.explicit import Explicit as Explicit
from clusterproof.spec.concepts.half_spaces import HalfSpaces as HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes as Hyperplanes
from clusterproof.spec.concepts.linear import Linear as Linear
from clusterproof.spec.concepts.linear import Parity as Parity
from clusterproof.spec.contract import Contract as Contract
from clusterproof.spec.contract import Noisy as Noisy
from clusterproof.spec.contract import Truthful as Truthful
from clusterproof.spec.errors import GameError as GameError
from clusterproof.spec.errors import InputError as InputError
from clusterproof.spec.errors import LearnerError as LearnerError
from clusterproof.spec.errors import TeacherError as TeacherError
from clusterproof.spec.errors import TooLarge as TooLarge
from clusterproof.spec.errors import Undecided as Undecided
from clusterproof.spec.hardness.automata import Automata as Automata
from clusterproof.spec.hardness.boolean_formulas import Formulas as Formulas
from clusterproof.spec.hardness.keyed_families import Family as Family
from clusterproof.spec.hardness.keyed_families import Hmac as Hmac
from clusterproof.spec.hardness.keyed_families import Parities as Parities
from clusterproof.spec.hardness.naor_reingold import NaorReingold as NaorReingold
from clusterproof.spec.hardness.threshold_circuits import ThresholdCircuits as ThresholdCircuits
from clusterproof.spec.invariants import Step as Step
from clusterproof.spec.invariants import invariant as invariant
from clusterproof.spec.invariants import potential as potential
from clusterproof.spec.invariants import pure as pure
from clusterproof.spec.invariants import queries_at_most as queries_at_most
from clusterproof.spec.invariants import same_as as same_as
from clusterproof.spec.invariants import worst_case as worst_case
from clusterproof.spec.learner import Learner as Learner
from clusterproof.spec.legal_replies import legal_replies as legal_replies
from clusterproof.spec.partition import Partition as Partition
from clusterproof.spec.partition import Proposal as Proposal
from clusterproof.spec.points import Points as Points
from clusterproof.spec.problem import Problem as Problem
from clusterproof.spec.problem import sample as sample
from clusterproof.spec.proof import Proof as Proof
from clusterproof.spec.published.algorithm1 import Algorithm1 as Algorithm1
from clusterproof.spec.published.algorithm2 import Algorithm2 as Algorithm2
from clusterproof.spec.replies import Accept as Accept
from clusterproof.spec.replies import Merge as Merge
from clusterproof.spec.replies import Reply as Reply
from clusterproof.spec.replies import Split as Split
from clusterproof.spec.transcript import Round as Round
from clusterproof.spec.transcript import Transcript as Transcript
from clusterproof.spec.values.flats import Flat as Flat
from clusterproof.spec.values.ranks import ranks as ranks
from clusterproof.spec.values.spans import Span as Span
from clusterproof.spec.values.spans import vectors as vectors
from clusterproof.views.pages import game_page as game_page
from clusterproof.views.pages import report_page as report_page
from clusterproof.views.reports import describe as describe

__version__: str

def _homes() -> dict[str, str]: ...

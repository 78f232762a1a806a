"""The noisy contract, through the game, the teachers, the explorer, the fuzzer and saved games."""

import json
from fractions import Fraction
from itertools import combinations, product

import pytest

import clusterproof as cp
from clusterproof.files.saved_games import load_game, save_game
from clusterproof.impl.learners.boxes.intervals import ClusterIntervals
from clusterproof.impl.learners.boxes.noisy_intervals import ClusterNoisyIntervals
from clusterproof.impl.teachers.strategies import stalling
from clusterproof.impl.teachers.turn import Turn
from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.checking.generators.draw import draw_case, draw_teacher
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.spec.claims import claims_of
from clusterproof.spec.concepts.concept_class import Size, partitions
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError, TeacherError, Undecided

ETAS = ["1/100", "1/3", "1/2", "2/3", "9/10", "1"]
each_eta = pytest.mark.parametrize("eta", ETAS)
HALVES = cp.Merge(frozenset({0, 1}), frozenset({2, 3}))
LAST_APART = [[0, 1, 2], [3]]


def line(m, k=2, **options):
    return cp.Problem([[x] for x in range(m)], cp.Intervals(), k, **options)


def by_definition(proposal, target, eta):
    def holds(whole, part):
        return Fraction(len(whole & part), len(part)) >= Fraction(eta)

    replies = {cp.Accept()} if proposal == target else set()
    replies |= {cp.Split(c) for c in proposal if not any(c <= whole for whole in target)}
    pairs = combinations(proposal, 2)
    return replies | {
        cp.Merge(c, d) for c, d in pairs if any(holds(t, c) and holds(t, d) for t in target)
    }


@each_eta
def test_every_form_of_the_rule_matches_the_definition(eta):
    contract, every = cp.Noisy(eta), list(partitions(5, 3))
    problem, space = line(5, 3, contract=contract), VersionSpace(every, contract)
    for proposal in every:
        allowing = dict(space.rejections(proposal, space.everything))
        for index, target in enumerate(every):
            expected = by_definition(proposal, target, eta)
            assert set(cp.legal_replies(proposal, target, contract)) == expected
            assert {r for r, bits in allowing.items() if bits >> index & 1} == expected - {
                cp.Accept()
            }
            turn = Turn(problem, proposal, target)
            merges = filter(None, map(turn.merge, combinations(range(len(turn.held)), 2)))
            assert {*merges, *map(turn.split, range(len(turn.impure)))} == expected - {cp.Accept()}


@each_eta
def test_the_built_in_teachers_reply_legally_and_merge_whenever_they_may(eta):
    rng, problem = Dice(0), line(9, 4, contract=cp.Noisy(eta))
    for _ in range(300):
        proposal, target = (cp.Partition.from_labels(rng.choices(range(k), k=9)) for k in (3, 4))
        turn = Turn(problem, proposal, target)
        assert problem.contract.allows(draw_teacher(rng)(turn), proposal, target)
        mergeable = any(isinstance(reply, cp.Merge) for reply in turn.replies())
        assert isinstance(stalling(turn), cp.Merge) == mergeable


def test_eta_is_exact_and_in_range():
    assert cp.Noisy(0.7).quorum(10) == 7 and cp.Noisy(0.07).quorum(100) == 7
    assert cp.Noisy(0.5) == cp.Noisy("1/2")
    for bad in (0, -1, "3/2", float("nan"), None):
        with pytest.raises(InputError):
            cp.Noisy(bad)


def test_a_game_allows_a_partly_true_merge_only_under_enough_noise(scripted):
    def game(contract):
        teacher = scripted([cp.Split(frozenset(range(4))), HALVES])
        return cp.play(
            ClusterNoisyIntervals, line(4), LAST_APART, teacher=teacher, contract=contract
        )

    assert game(cp.Noisy("1/2")).accepted
    for strict in (None, cp.Noisy(1), cp.Noisy("51/100")):
        with pytest.raises(TeacherError, match="merged"):
            game(strict)


def longest_game(problem, target, replies=()):
    """Plain replay of every game."""
    learner = ClusterNoisyIntervals(problem)
    for reply in replies:
        learner.observe(reply)
    longest = 0
    for reply in cp.legal_replies(learner.propose(), target, problem.contract):
        if reply != cp.Accept():
            longest = max(longest, longest_game(problem, target, (*replies, reply)))
    return 1 + longest


@each_eta
def test_the_explorer_agrees_with_plain_replay(eta):
    for values in (range(5), (2, 0, 1, 1, 3, 0)):
        problem = cp.Problem([[x] for x in values], cp.Intervals(), 2, contract=cp.Noisy(eta))
        expected = max(longest_game(problem, target) for target in problem.targets())
        assert cp.explore(ClusterNoisyIntervals, problem).worst_queries == expected


def test_eta_one_is_the_truthful_teacher():
    truthful = cp.explore(ClusterIntervals, line(6, 3))
    for learner in (ClusterIntervals, ClusterNoisyIntervals):
        noisy = cp.explore(learner, line(6, 3), contract=cp.Noisy(1))
        assert (noisy.worst_queries, noisy.games) == (truthful.worst_queries, truthful.games)


def test_the_explorer_finds_the_circle_of_a_trusting_learner():
    with pytest.raises(Undecided, match="circle"):
        cp.explore(ClusterIntervals, line(4), contract=cp.Noisy("1/2"))


@each_eta
def test_the_noisy_learner_keeps_its_claims_at_any_eta(eta):
    invariants = claims_of(ClusterNoisyIntervals)[0].invariants[:-2]
    claims = cp.claims(cp.Intervals(), *invariants, contract=cp.Noisy(eta))
    (candidate,), rng = candidates(ClusterNoisyIntervals, claims), Dice(eta)
    for size in product((3, 9, 20, 50), (1,), (2, 3, 6)):
        for _ in range(4):
            played = play_refereed(
                candidate, *draw_case(candidate, rng, Size(*size)), draw_teacher(rng)
            )
            assert played.finished and not played.breaches


def test_check_refutes_trust_and_the_saved_game_replays(tmp_path, monkeypatch):
    eta = "1/2"
    monkeypatch.chdir(tmp_path)
    small = lambda problem, target: problem.m <= 8  # noqa: E731
    report = cp.check(ClusterIntervals, contract=cp.Noisy(eta), assuming=small, games=10, jobs=1)
    result = report["finishes"]
    assert result.verdict == "refuted" and "circle" in result.detail
    assert "intervals_noisy_1_2" in result.claim
    assert load_game(result.saved).problem.contract == cp.Noisy(eta)
    noisy = cp.claims(cp.Intervals(), contract=cp.Noisy(eta))
    assert cp.replay(result.saved, ClusterIntervals, noisy).report.exit_code == 1
    assert cp.replay(result.saved, ClusterNoisyIntervals, noisy).report.ok


@each_eta
def test_a_saved_game_keeps_its_contract(eta, tmp_path):
    problem, target = cp.sample(cp.Intervals(), 30, k=3, contract=cp.Noisy(eta))
    game = cp.play(ClusterNoisyIntervals, problem, target, teacher="stalling")
    save_game(game, tmp_path / "game.json")
    assert load_game(tmp_path / "game.json") == game


def test_a_saved_game_is_judged_by_its_own_contract(tmp_path):
    path, problem = tmp_path / "game.json", line(4, contract=cp.Noisy("1/2"))
    save_game(cp.play(ClusterNoisyIntervals, problem, LAST_APART, teacher="stalling"), path)
    saved = json.loads(path.read_text())
    assert saved["contract"] == {"name": "noisy", "eta": "1/2"}
    for contract in (None, {"name": "noisy", "eta": "2/3"}, {"name": "noisy", "eta": "0"}):
        path.write_text(json.dumps({**saved, "contract": contract}))
        with pytest.raises(InputError, match=r"round 2: the teacher merged|eta must be"):
            load_game(path)

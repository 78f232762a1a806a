"""A user's contract is obeyed by every engine, or refused by name. It never passes for another."""

import json
import random
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations, product
from pathlib import Path

import pytest
from hypothesis import given, settings

import clusterproof as cp
from clusterproof.impl.teachers.strategies import first, random_teacher, stalling
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.contract import slug_of
from clusterproof.spec.replies import named_clusters

LINE = cp.Problem([[0], [1], [2], [3]], cp.AllPartitions(), 3)


class AllButOne(cp.Contract):
    def quorum(self, size):
        return max(1, size - 1)


class LargerFirst(cp.Contract):
    def allows(self, reply, proposal, target):
        if isinstance(reply, cp.Merge) and len(reply.first) < len(reply.second):
            return False
        return super().allows(reply, proposal, target)


@dataclass(frozen=True)
class SplitsLarge(cp.Contract):
    """May split a large cluster of a wrong proposal, even a pure one."""

    size: int

    def allows(self, reply, proposal, target):
        if isinstance(reply, cp.Split) and len(reply.cluster) >= self.size and proposal != target:
            return True
        return super().allows(reply, proposal, target)


class NeverSplits(cp.Truthful):
    def allows(self, reply, proposal, target):
        return not isinstance(reply, cp.Split) and super().allows(reply, proposal, target)


class Merges:
    """Right for a truthful teacher, who can never split its clusters."""

    def __init__(self, problem):
        self.proposal = cp.Partition.singletons(problem.m)

    def propose(self):
        return self.proposal

    def observe(self, reply):
        self.proposal = self.proposal.merged(reply.first, reply.second)


class Sweeps:
    """Proposes the targets in turn, the finest first, and hears nothing."""

    def __init__(self, problem):
        self.left = sorted(problem.targets(), key=len, reverse=True)

    def propose(self):
        return self.left[0]

    def observe(self, reply):
        del self.left[0]


@cp.invariant
def larger_side_is_first(step):
    return not isinstance(step.reply, cp.Merge) or len(step.reply.first) >= len(step.reply.second)


def allowed(contract, proposal, target):
    merges = (cp.Merge(*pair) for pair in permutations(proposal, 2))
    every = [cp.Accept(), *map(cp.Split, proposal), *merges]
    return {reply for reply in every if contract.allows(reply, proposal, target)}


def count_games(learner, problem, targets, heard=()):
    """By the definition: the sequences of replies that some target allows, up to an accept."""
    player = learner(problem)
    for reply in heard:
        player.propose()
        player.observe(reply)
    legal = {target: allowed(problem.contract, player.propose(), target) for target in targets}
    return sum(
        1
        if reply == cp.Accept()
        else count_games(
            learner, problem, [t for t in targets if reply in legal[t]], (*heard, reply)
        )
        for reply in set().union(*legal.values())
    )


class Careless(cp.Contract):
    def allows(self, reply, proposal, target):
        return reply != cp.Accept() or proposal == target


CONTRACTS = [AllButOne(), LargerFirst(), SplitsLarge(2)]


@pytest.mark.parametrize("contract", CONTRACTS, ids=repr)
def test_the_explorer_plays_just_the_games_that_the_contract_allows(contract):
    problem = cp.Problem(LINE.points, cp.Intervals(), 4, contract=contract)
    games = cp.explore(Sweeps, problem).games
    assert games == count_games(Sweeps, problem, problem.targets())
    assert games != cp.explore(Sweeps, problem, contract=cp.Truthful()).games


@pytest.mark.parametrize("contract", [*CONTRACTS, Careless()], ids=repr)
def test_the_random_teacher_gives_every_legal_reply_and_no_other(contract):
    problem, teacher = LINE.under(contract), random_teacher(0)
    for proposal, target in product(partitions(4, 3), repeat=2):
        turn, right = cp.Turn(problem, proposal, target), allowed(contract, proposal, target)
        assert {teacher(turn) for _ in range(200)} == right
        assert {first(turn), stalling(turn), *turn.replies()} <= right
        assert either_way(turn.replies()) == either_way(right)


def either_way(replies):
    return {frozenset(named_clusters(reply)) for reply in replies}


@settings(deadline=None, max_examples=25, derandomize=True, database=None)
@given(cp.strategies.cases(cp.Intervals(), contract=LargerFirst()), cp.strategies.teachers())
def test_the_strategies_obey_it(case, teacher):
    assert cp.play(Merges, *case, teacher=teacher).accepted


def test_a_reply_that_it_forbids_is_the_teachers_fault(scripted):
    replies = [
        cp.Merge(frozenset({0}), frozenset({1})),
        cp.Merge(frozenset({2}), frozenset({0, 1})),
    ]
    with pytest.raises(cp.TeacherError, match=r"LargerFirst\(\) does not allow"):
        cp.play(Merges, LINE, [range(4)], teacher=scripted(replies), contract=LargerFirst())


def test_check_passes_a_claim_that_holds_only_under_it():
    class Short(cp.Intervals):
        name = "intervals"

        def ladders(self):
            yield [cp.Size(m, 1, 3) for m in (4, 8, 12)]

    claims = Short(), cp.pure, larger_side_is_first
    assert cp.check(Merges, *claims, games=50)["larger_side_is_first"].verdict == "refuted"
    report = cp.check(Merges, *claims, contract=LargerFirst(), games=50)
    pure = report["Merges.intervals_larger_first.pure"]
    assert report.ok and "symbolic" not in pure.scope
    assert any("cannot follow the allows() of LargerFirst()" in x for x in pure.scope["limits"])


def test_a_counterexample_is_saved_and_replayed_under_it(command):
    claims = cp.claims(cp.Intervals(), cp.pure, contract=SplitsLarge(2))
    result = cp.check(Merges, claims, games=20)["intervals_splits_large_2.finishes"]
    assert result.verdict == "refuted"
    assert type(result.counterexample.problem.contract) is SplitsLarge
    saved = json.loads(Path(result.saved).read_text())["contract"]
    assert saved == {"name": "splits_large", "built_in": False, "parameters": {"size": 2}}
    assert cp.load_game(result.saved) == result.counterexample
    assert cp.replay(result.saved, Merges, claims).status == "still fails"
    with pytest.raises(cp.InputError, match=r"0 learners .* splits_large\(size=2\)"):
        cp.replay(result.saved, Merges, cp.claims(cp.Intervals(), contract=SplitsLarge(3)))
    alone = command("replay", result.saved, "--html", "game.html")
    assert alone.returncode == 2 and "no reply was checked" in alone.stdout
    assert "splits_large(size=2)" in Path("game.html").read_text()


def test_a_saved_reply_is_checked_once_the_contract_is_known():
    game = cp.play(Merges, LINE, [range(4)], contract=LargerFirst())
    cp.save_game(game, "game.json")
    assert type(cp.load_game("game.json", contract=LargerFirst()).problem.contract) is LargerFirst
    with pytest.raises(cp.InputError, match=r"its contract is larger_first\(\), not AllButOne"):
        cp.load_game("game.json", contract=AllButOne())
    document = json.loads(Path("game.json").read_text())
    document["rounds"][1]["reply"]["merge"].reverse()
    Path("game.json").write_text(json.dumps(document))
    with pytest.raises(cp.InputError, match=r"round 2: .* LargerFirst\(\) does not allow"):
        cp.load_game("game.json", contract=LargerFirst())
    claims = cp.claims(cp.AllPartitions(), contract=LargerFirst())
    assert cp.replay("game.json", Merges, claims).status == "undecided"


def test_a_namesake_of_a_built_in_contract_is_not_taken_for_it():
    namesake = type("Truthful", (LargerFirst,), {})()
    cp.save_game(cp.play(Merges, LINE, [range(4)], contract=namesake), "game.json")
    assert cp.load_game("game.json").problem.contract == namesake != cp.Truthful()
    assert slug_of(namesake) == "truthful"


@pytest.mark.parametrize("name", ["lying", "contract", "problem", "", None])
def test_an_unknown_contract_in_a_file_is_refused(name):
    cp.save_game(cp.play(Merges, LINE, [range(4)]), "game.json")
    document = json.loads(Path("game.json").read_text()) | {"contract": {"name": name}}
    Path("game.json").write_text(json.dumps(document))
    with pytest.raises(cp.InputError, match="has no contract named"):
        cp.load_game("game.json")


def test_attributes_tell_contracts_apart_without_being_declared():
    class Plain(AllButOne):
        def __init__(self, share, points):
            self._share, self.points = Fraction(share), frozenset(points)

    assert Plain("1/2", [2, 1]) == Plain(0.5, [1, 2]) != Plain("1/3", [1, 2])
    assert slug_of(Plain("1/2", [2, 1])) == "plain_1_2_1_2"


def test_a_game_with_no_legal_reply_is_not_a_game_won():
    line = cp.Problem(LINE.points, cp.Intervals(), 2, contract=NeverSplits())
    with pytest.raises(cp.Undecided, match=r"NeverSplits\(\) leaves the teacher no reply"):
        cp.explore(cp.ClusterIntervals, line)
    with pytest.raises(cp.Undecided, match="leaves the teacher no reply"):
        cp.play(cp.ClusterIntervals, line, [[0], [1, 2, 3]])
    report = cp.check(cp.ClusterIntervals, contract=NeverSplits(), games=20)
    assert {result.verdict for result in report} == {"unknown"}
    assert cp.explore(Merges, LINE, contract=NeverSplits()).worst_queries == 4


def rule(answer):
    def allows(self, reply, proposal, target):
        return answer(self, reply, cp.Contract.allows(self, reply, proposal, target))

    return type("Mine", (cp.Contract,), {"allows": allows})()


def counting(self, reply, true):
    self.asked = getattr(self, "asked", 0) + 1
    return true


def tossing(self, reply, true):
    return true or (isinstance(reply, cp.Merge) and random.random() < 0.5)


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda self, reply, true: true or None, "returned None"),
        (lambda self, reply, true: 1 / 0, "raised ZeroDivisionError"),
        (
            lambda self, reply, true: true or reply == cp.Accept(),
            r"must allow Accept\(\) just when",
        ),
        (counting, "changed the contract"),
        (tossing, "gave two answers"),
    ],
)
def test_an_unsound_rule_decides_nothing(answer, complaint):
    with pytest.raises(cp.Undecided, match=complaint):
        cp.explore(Merges, LINE, contract=rule(answer))
    with pytest.raises(cp.Undecided, match=complaint):
        cp.Adversary(LINE.under(rule(answer))).against(Merges)
    assert not any(cp.check(Merges, cp.Intervals(), contract=rule(answer), games=5))


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({"allow": lambda *_: True}, "defines neither"),
        ({"quorum": 1}, r"quorum\(\) of Mine raised TypeError"),
        ({"quorum": lambda self, size: size // 2}, r"quorum\(1\) .* at least 1"),
        ({"quorum": lambda self, size: size * 0.9}, "whole number"),
        ({"quorum": lambda self, size: size + (size == 3)}, "at most 3"),
        ({"quorum": lambda self, size: 1, "parameters": {"f": len}}, "cannot be saved"),
    ],
)
def test_a_malformed_contract_is_refused(members, complaint):
    with pytest.raises(cp.InputError, match=complaint):
        LINE.under(type("Mine", (cp.Contract,), members)())


def test_the_lower_bounds_obey_it_or_refuse_it_by_name():
    problem = LINE.under(LargerFirst())
    game = cp.Adversary(problem).against(Merges)
    assert all(
        each.reply in allowed(LargerFirst(), each.proposal, game.target) for each in game.rounds
    )
    with pytest.raises(cp.InputError, match="LargerFirst"):
        cp.optimal(problem)
    with pytest.raises(cp.InputError, match="LargerFirst"):
        cp.Adversary(problem).fewest_queries()


def test_state_outside_the_parameters_is_noticed_too():
    @dataclass
    class FewLies(cp.Contract):
        lies: int

        def __post_init__(self):
            self.told = set()

        def allows(self, reply, proposal, target):
            if isinstance(reply, cp.Merge) and len(self.told) < self.lies:
                self.told.add(reply)
            return reply in self.told or super().allows(reply, proposal, target)

    with pytest.raises(cp.Undecided, match="FewLies changed the contract"):
        cp.play(Merges, LINE, [range(4)], contract=FewLies(1))


class Slack(cp.Truthful):
    def __init__(self, slack):
        self.slack = slack

    def quorum(self, size):
        return max(1, size - abs(self.slack))

    def __len__(self):
        return 0


def test_a_subclass_of_a_built_in_contract_keeps_its_own_parameters():
    assert Slack(0) != Slack(3) and repr(Slack(3)) == "Slack(3)"
    assert slug_of(Slack(1)) != slug_of(Slack(-1))
    claims = cp.claims(
        LINE.concepts, cp.worst_case(LINE.under(Slack(3)), at_most=9), contract=Slack(3)
    )
    with pytest.raises(cp.InputError, match=r"under Slack\(3\), in claims under Slack\(0\)"):
        cp.check(Merges, claims, contract=Slack(0))
    with pytest.raises(cp.InputError, match="defines neither"):
        LINE.under(type("Typo", (cp.Noisy,), {"allow": lambda *_: True})("1/2"))


def test_a_contract_that_is_falsy_or_borrows_its_rule_is_still_followed():
    assert LINE.under(Slack(2)).contract == Slack(2)
    assert cp.check(Merges, cp.Intervals(), contract=Slack(2), games=1)[
        "intervals_slack_2.finishes"
    ]
    borrowing = type("Borrows", (cp.Contract,), {"allows": cp.Noisy("1/2").allows})()
    assert cp.Merge(frozenset({0, 1}), frozenset({2})) in cp.legal_replies(
        [[0, 1], [2]], [[0], [1, 2]], borrowing
    )
    games = (
        cp.explore(Sweeps, LINE.among(cp.Intervals(), c)) for c in (borrowing, cp.Noisy("1/2"))
    )
    assert len({each.games for each in games}) == 1


def test_saved_games_of_other_parameters_are_not_passed_over_in_silence():
    Path("corpus").mkdir()
    cp.save_game(cp.play(Merges, LINE, [range(4)], contract=Slack(1)), "corpus/game.json")
    result = cp.check(Merges, LINE.concepts, contract=Slack(2), corpus="corpus", games=1)[
        "finishes"
    ]
    assert any("slack(slack=1) were not played" in each for each in result.scope["limits"])
    assert cp.replay("corpus/game.json", Merges, LINE.concepts, contract=Slack(1)).status == "fixed"

"""`check` in the library: what it refutes, what it passes and what it will not call green."""

import decimal
import functools
import math
import random
import runpy
import time
from pathlib import Path

import numpy as np
import pytest

import clusterproof as cp
from benchmarks import wrong_hyperplanes, wrong_linear
from benchmarks.wrong_linear import BOUND, Words

SQUARE = cp.Problem([[0, 0], [0, 1], [1, 0], [1, 1]], cp.Parity())


class Brief(cp.Parity):
    """Parity with a few tiny problems and one short ladder, which keeps these tests quick."""

    def tiny(self):
        yield from [([[0], [0], [1]], 2), (SQUARE.points, 2)]

    def ladders(self):
        yield [cp.Size(m, m // 2, 2) for m in (2, 4, 8, 12)]


def check(learner, *invariants, **options):
    return cp.check(
        learner, Brief(), *(invariants or (cp.pure, BOUND)), **{"games": 60, "jobs": 1, **options}
    )


def verdicts(report):
    return {result.claim.split(".")[-1]: result.verdict for result in report}


@pytest.mark.parametrize(
    ("learner", "claim", "smallest"),
    [
        (wrong_linear.StartsFromSingletons, "queries_at_most", (3, 1, 3)),
        (wrong_linear.DropsRepeats, "proposes_partitions", (2, 1, 0)),
        (wrong_linear.PacksIn64Bits, "pure", (2, 65, 1)),
        (wrong_hyperplanes.CountsPoints, "pure", (4, 2, 1)),
        (wrong_hyperplanes.RepeatsByHash, "pure", (2, 1, 1)),
    ],
)
def test_a_wrong_learner_is_refuted_by_a_small_saved_game(learner, claim, smallest):
    report = cp.check(learner, games=100)
    result = report[claim]
    game = result.counterexample
    assert (result.verdict, report.exit_code, bool(report)) == ("refuted", 1, False)
    assert (game.problem.m, game.problem.dim, game.queries) == smallest
    assert cp.load_game(result.saved) == game
    assert cp.replay(result.saved, learner).status == "still fails"


def test_a_fixed_scope_gives_the_same_report_with_any_number_of_workers():
    one, three = (check(wrong_linear.ShortSums, games=250, jobs=jobs) for jobs in (1, 3))
    assert one == three
    assert one["pure"].scope["games"] + one["pure"].scope.get("unfinished", 0) == 250


def test_untidy_programs_are_judged_like_any_other():
    @functools.cache
    def pack(point):
        return point[-1] + 2 * pack(point[:-1]) if point else 0

    def local(problem):
        inner = wrong_linear.Shuffling(problem)
        inner.words = [pack(point) for point in problem.points]

        class Closure:
            def propose(self):
                clusters = inner.propose()
                random.shuffle(clusters)
                return (iter(cluster) for cluster in clusters)

            def observe(self, reply):
                inner.observe(reply)

        return Closure()

    report = check(local)
    assert report.ok and set(verdicts(report).values()) == {"sampled"}
    scope = report["queries_at_most"].scope
    assert scope["optimum"][0] == {
        "targets": 4,
        "m": 4,
        "dim": 2,
        "k": 2,
        "worst_queries": 3,
        "optimum": 3,
    }
    assert scope["games"] == 60 and scope["exhausted"]["problems"] == 2
    assert scope["bound"]["games_below_m"] > 0 and scope["situations"]["repeated points"] > 0


def test_process_wide_settings_reach_the_workers():
    def precise(problem):
        assert decimal.getcontext().prec == 77
        return Words(problem)

    with decimal.localcontext(prec=77):
        assert check(precise).ok


def test_an_exception_is_refuted_with_its_own_traceback():
    class Raises(Words):
        def learn(self, difference):
            self.basis[1] = difference

    report = check(Raises)
    trace = report["finishes"].counterexample.flaw.traceback
    assert report["finishes"].verdict == "refuted"
    assert "self.basis[1] = difference" in trace and "IndexError" in trace
    assert "player.py" not in trace


def test_claims_are_not_green_when_no_game_was_finished():
    report = check(lambda problem: None)
    assert verdicts(report) == dict.fromkeys(verdicts(report), "unknown") | {"finishes": "refuted"}


def test_a_learner_that_goes_in_a_circle_is_refuted():
    class Deaf(Words):
        def observe(self, reply):
            pass

        def state_key(self):
            return 0

    assert "circle" in check(Deaf, cp.pure)["finishes"].detail


class Unseeded(Words):
    def labels(self):
        lazy = np.random.default_rng().random() < 0.1 and len(set(super().labels())) > 2
        return self.words if lazy else super().labels()


class CachesByDimension(Words):
    """Right in every game, but how it plays depends on the first problem of each dimension."""

    first = {}  # noqa: RUF012

    def labels(self):
        odd = self.first.setdefault(self.problem.dim, sum(self.words) % 2)
        return range(len(self.words)) if odd and not self.heard else super().labels()

    heard = False

    def observe(self, reply):
        self.heard = True
        super().observe(reply)


class SharesItsBasis(Words):
    def __init__(self, problem, basis=[]):  # noqa: B006
        super().__init__(problem)
        self.basis = basis


class FollowsHashOrder(CachesByDimension):
    def labels(self):
        lazy = hash(str(self.words)) % 2
        return Words.labels(self) if self.heard or not lazy else range(len(self.words))


class FalseKey(Words):
    def state_key(self):
        return len(self.basis)


class FalseKeyWhenDeep(Words):
    def state_key(self):
        return tuple(self.basis[:3])


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        (Unseeded, "nondeterministic"),
        (CachesByDimension, "state between games"),
        (SharesItsBasis, "state between games"),
        (FollowsHashOrder, "nondeterministic"),
        (FalseKey, "state_key() is false"),
        (FalseKeyWhenDeep, "state_key() is false"),
    ],
)
def test_what_cannot_be_repeated_is_unknown_and_saved(learner, cause):
    report = check(learner, cp.pure, games=300)
    assert set(verdicts(report).values()) == {"unknown"} and report.exit_code == 2
    assert cause in report["pure"].detail and Path(report["pure"].saved).is_file()


def test_invariants_and_potentials():
    @cp.invariant
    def only_coarsens(step):
        """Clusters are never taken apart."""
        return step.previous is None or step.previous.refines(step.proposal)

    @cp.invariant
    def sides_in_order(step):
        return step.reply is None or min(step.reply.first) < min(step.reply.second)

    report = check(
        Words,
        only_coarsens,
        sides_in_order,
        cp.potential(lambda learner: learner.problem.dim - len(learner.basis)),
        cp.potential(lambda learner: 1 - len(learner.basis)),
        cp.potential(lambda learner: 3),
        cp.worst_case(SQUARE, at_most=3),
        cp.worst_case(SQUARE, at_most=2),
    )
    assert list(verdicts(report).items())[:7] == [
        ("only_coarsens", "sampled"),
        ("sides_in_order", "refuted"),
        ("potential", "sampled"),
        ("potential_2", "refuted"),
        ("potential_3", "refuted"),
        ("worst_case", "exhaustive"),
        ("worst_case_2", "refuted"),
    ]
    assert report["only_coarsens"].statement == "clusters are never taken apart"
    assert report["potential_3"].detail == "the potential went from 3 to 3, and it must fall"


def test_a_worst_case_is_claimed_for_its_own_seed_only():
    def lucky(problem):
        return Words(problem) if problem.seed == 1 else wrong_linear.StartsFromSingletons(problem)

    problem = cp.Problem([[0], [0], [1]], cp.Parity(), seed=1)
    assert check(lucky, cp.worst_case(problem, at_most=2)).ok


def test_a_claim_that_cannot_be_evaluated_is_unknown():
    broken = [
        cp.queries_at_most(lambda p: math.nan),
        cp.queries_at_most(lambda p: 9 // (p.m - 4) ** 2 + 99),
        cp.queries_at_most(lambda p: math.inf),
        cp.invariant(lambda step: None),
        cp.invariant(lambda step: (cluster for cluster in step.proposal)),
        cp.potential(lambda learner: learner.missing),
    ]
    found = list(verdicts(check(Words, *broken)).values())
    assert found == ["unknown"] * len(broken) + ["sampled"] * 2


def test_assumptions_narrow_the_claim_and_an_empty_one_is_vacuous():
    assert check(wrong_linear.StartsFromSingletons, assuming=cp.distinct_points).ok
    assert check(wrong_linear.AssumesTwoClusters, assuming=cp.exactly_k).ok
    assert set(verdicts(check(Words, assuming=lambda p, t: False)).values()) == {"vacuous"}
    assert set(verdicts(check(Words, assuming=lambda p, t: 1 / 0)).values()) == {"unknown"}


@pytest.mark.parametrize("scope", [{"games": 50}, {"budget": 2}])
def test_a_slow_learner_is_not_a_wrong_one(scope):
    def exponential(problem):
        for _ in range(3**problem.dim):
            pass
        return Words(problem)

    result = cp.check(exponential, cp.Parity(), cp.pure, **scope)["pure"]
    assert result.verdict == "sampled" and result.scope["max_dim"] < 24
    assert any("slow" in limit for limit in result.scope["limits"])


@pytest.mark.parametrize(("on_half", "verdict"), [(0.2, "sampled"), (0, "unknown")])
def test_silence_is_a_hang_only_if_it_comes_suddenly(on_half, verdict):
    class OneCase(Brief):
        def hard_case(self, rng, m, dim, k):
            return [[1] * dim] * m, [0] * m

    def heavy(problem):
        if set(problem.points) == {(1,) * 6}:
            until = time.process_time() + (99 if problem.m == 12 else on_half)
            while time.process_time() < until:
                pass
        return Words(problem)

    report = cp.check(heavy, OneCase(), cp.pure, games=5, timeout=1, jobs=1)
    assert report["pure"].verdict == verdict


def test_sizes_stop_where_the_targets_cannot_be_listed():
    def listing(problem):
        if problem.m > 4:
            cp.sample(cp.Parity(), 60, 40)[0].targets()
        return Words(problem)

    scope = check(listing)["pure"].scope
    assert scope["max_m"] == 4 and "refused at" in scope["limits"][0]


def test_giving_up_in_the_middle_of_a_game_is_not_green():
    class Quits(Words):
        def learn(self, difference):
            if len(self.basis) == 3:
                raise cp.TooLarge("too hard")
            super().learn(difference)

    result = check(Quits)["finishes"]
    assert result.verdict == "unknown" and "gave up" in result.detail


def test_refusing_a_problem_of_the_claimed_class_is_refuted():
    result = check(cp.ClusterIntervals)["finishes"]
    assert result.verdict == "refuted" and "WrongClass" in result.counterexample.flaw.traceback


def test_a_malformed_partition_is_refuted():
    class Forged(Words):
        def propose(self):
            return cp.Partition.from_key(np.arange(len(self.words))[::-1].tobytes())

    assert check(Forged)["proposes_partitions"].verdict == "refuted"


def test_a_leak_is_not_called_fixed():
    saved = check(SharesItsBasis, cp.pure)["pure"].saved
    assert cp.replay(saved, SharesItsBasis, Brief(), cp.pure).status == "undecided"


def test_replay_searches_again_when_the_proposals_have_changed():
    saved = check(wrong_linear.AssumesOrderedMerge, BOUND)["queries_at_most"].counterexample
    assert cp.replay(saved, Words).status == "fixed"

    class OtherWayRound(Words):
        def observe(self, reply):
            if min(reply.first) > min(reply.second):
                super().observe(reply)

    assert cp.replay(saved, OtherWayRound, cp.Parity(), BOUND).status == "still fails"
    with pytest.raises(cp.InputError, match="does not claim"):
        cp.replay(saved, Words, cp.Parity(), cp.pure)


def test_bad_calls():
    with pytest.raises(cp.InputError, match="inherits none"):
        cp.check(type("Child", (Words,), {}))
    with pytest.raises(cp.InputError, match="learner's class"):
        cp.check(Words(SQUARE))
    with pytest.raises(cp.InputError, match="budget must be"):
        cp.check(Words, budget=math.nan)
    with pytest.raises(cp.InputError, match="not a folder"):
        cp.check(Words, corpus="nowhere")


def test_a_users_own_class_is_checked_saved_and_replayed(root):
    example = runpy.run_path(str(root / "docs/examples/arcs.py"))
    learner, arcs = example["Bisect"], example["Arcs"]()
    result = cp.check(learner, arcs, cp.pure, games=20)["pure"]
    assert result.verdict == "refuted" and result.counterexample.problem.concepts is arcs
    assert cp.load_game(result.saved).problem.concepts.name == "arcs"
    assert cp.replay(result.saved, learner, arcs, cp.pure).status == "still fails"


def test_a_sampler_that_leaves_its_class_is_reported():
    class Nothing(cp.ConceptClass):
        def contains(self, points, k, target):
            return len(target) == 1

        def sample(self, rng, m, dim, k):
            return [[0] * dim] * m, [i % k for i in range(m)]

    report = cp.check(Words, Nothing(), games=20)
    assert report.exit_code == 2 and "not in the class" in report["finishes"].detail


def test_a_sampler_may_refuse_a_size():
    class Small(Brief):
        hard_case = cp.ConceptClass.hard_case

        def sample(self, rng, m, dim, k):
            if m > 9:
                raise cp.TooLarge("at most 9 points")
            return super().sample(rng, m, dim, k)

    result = cp.check(Words, Small(), games=40, jobs=1)["finishes"]
    assert result.verdict == "sampled" and "at most 9 points" in result.scope["limits"][0]


def test_a_worst_case_is_decided_although_another_claim_fails_at_once():
    claims = cp.queries_at_most(lambda p: 0), cp.worst_case(SQUARE, at_most=3)
    report = cp.check(Words, Brief(), *claims, budget=1, jobs=1)
    assert [report[name].verdict for name in ("queries_at_most", "worst_case")] == [
        "refuted",
        "exhaustive",
    ]

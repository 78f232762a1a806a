import random
import tracemalloc
from dataclasses import replace
from fractions import Fraction

import pytest

import clusterproof as cp
from benchmarks.topics.pages import following_merges
from clusterproof.spec.transcript import Flaw
from clusterproof.views import game_page_data
from clusterproof.views.bound_chart import bound_chart
from clusterproof.views.game_page_data import ALONE, scene_of
from clusterproof.views.screen_positions import SPAN, axis_of, number_text


def assert_faithful(game, data):
    """Applying the moves gives each round's own clusters, on the points that are shown."""
    heads, rounds = [ALONE] * len(data["points"]), list(game.rounds)
    for step in data["steps"]:
        for slot, head in zip(step["moved"], step["to"], strict=True):
            heads[slot] = head
        proposal = rounds[step["first"] - 1].proposal
        clusters = map(proposal.cluster_of, data["points"])
        assert heads == [min(each) if len(each) > 1 else ALONE for each in clusters]
        assert step["clusters"] == len(proposal)


def test_a_small_game_is_shown_whole(game_of):
    game = game_of(cp.Hyperplanes(), 20, 2, 3)
    scene = scene_of(game)
    assert scene.omissions == []
    assert scene.data["points"] == list(range(20))
    assert len(scene.data["steps"]) == game.queries
    assert_faithful(game, scene.data)


def test_a_large_game_keeps_what_matters_and_says_what_it_drops(game_of, monkeypatch):
    monkeypatch.setattr(game_page_data, "MOST_POINTS", 30)
    monkeypatch.setattr(game_page_data, "MOST_STEPS", 10)
    game = replace(game_of(cp.Parity(), 100, 12), flaw=Flaw("x", points=(97, 98)))
    scene = scene_of(game)
    assert_faithful(game, scene.data)
    named = {point for step in scene.data["steps"] for point in step["named"]}
    assert {97, 98} | named < set(scene.data["points"])
    assert [step["first"] for step in scene.data["steps"]] == [1, 2, 3, 4, 5, 95, 96, 97, 98, 99]
    assert scene.omissions[0].startswith("Only 30 of the 100 points")
    assert scene.omissions[1:] == ["Rounds 6 to 94 are left out."]


def test_identical_rounds_are_one_step(impure):
    steps = scene_of(replace(impure, rounds=[impure.rounds[0], *[impure.rounds[1]] * 5000]))
    assert [(step["first"], step["last"]) for step in steps.data["steps"]] == [(1, 1), (2, 5001)]
    assert steps.omissions == []


def test_a_game_that_moves_every_point_every_round_still_makes_a_small_page():
    rng, problem = random.Random(0), cp.Problem([[x] for x in range(2500)], cp.AllPartitions(), 9)
    proposals = [cp.Partition.from_labels(rng.choices(range(50), k=2500)) for _ in range(300)]
    game = cp.Transcript(problem, None, [cp.Round(p, cp.Split(p.cluster_of(0))) for p in proposals])
    page = cp.game_page(game)
    assert len(page) < 2_000_000
    assert "of the 2,500 points are on this page" in page


def test_very_long_coordinates_are_cut_and_said_to_be():
    problem = cp.Problem([[10**3000 + i] * 20 for i in range(100)], cp.AllPartitions(), 2)
    page = cp.game_page(cp.Transcript(problem, None, []))
    assert len(page) < 2_000_000
    assert "cut after 50,000 characters" in page
    assert "three of the 20 coordinates; choose among the first 12" in page


def test_replies_and_marks_that_name_no_cluster_highlight_nothing(impure):
    stray = cp.Round(impure.rounds[1].proposal, cp.Merge(frozenset(), frozenset({0, 77})))
    data = scene_of(replace(impure, rounds=[stray], flaw=Flaw("x", points=(-1, 4)))).data
    assert (data["steps"][0]["named"], data["marked"]) == ([], [])


@pytest.mark.parametrize("start", [0, 10**3000, Fraction(-1, 3)], ids=["zero", "huge", "third"])
@pytest.mark.parametrize("unit", [1, Fraction(1, 10**500), 10**500], ids=["one", "tiny", "vast"])
def test_places_survive_any_shift_and_scale(start, unit):
    axis = axis_of([start + unit * x for x in (4, 0, 1, 1)])
    assert axis["scale"] == [SPAN, 0, SPAN // 4, SPAN // 4]
    assert axis["rank"] == [SPAN, 0, SPAN // 2, SPAN // 2]
    assert axis["low"] != axis["high"]


def test_a_rounded_number_says_so():
    numbers = [1234, Fraction(-1, 3), 10**400 + 1, Fraction(2, 3 * 10**40)]
    assert list(map(number_text, numbers)) == ["1,234", "-1/3", "≈1e+400", "≈6.667e-41"]


@pytest.mark.parametrize("m", [1, 20, 10**5])
@pytest.mark.parametrize("bound", [-3, 0, 7, 10**400], ids=["negative", "zero", "small", "huge"])
def test_every_mark_of_a_chart_is_inside_it(m, bound):
    chart = bound_chart({"bound": {"by_size": [{"m": m, "queries": 2, "bound": bound}]}})
    assert chart.x.start <= chart.x.place(m) <= chart.x.end
    found, claimed = chart.y.place(2), chart.y.place(bound)
    assert chart.y.end <= min(found, claimed) < max(found, claimed) <= chart.y.start
    assert (claimed < found) == (bound > 2)
    assert 2 <= len(chart.y.ticks()) <= 10


def test_the_proposals_of_a_long_game_are_not_all_held_at_once():
    game = following_merges(40_000, 200)
    tracemalloc.start()
    try:
        scene_of(game)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < game.queries * game.rounds[0].proposal.leaders.nbytes / 2

from dataclasses import replace
from fractions import Fraction

import pytest

import clusterproof as cp
from clusterproof.proofs.verdicts import Subject
from clusterproof.spec.transcript import Flaw

MARKUP = "</script></pre><!-- <img src=x onerror=alert(1)> \"' &amp; {{ 7 * 7 }}"
BOXES = """selector => [...document.querySelectorAll(selector)].map(box =>
    [...box.querySelectorAll(".index")].map(index => Number(index.textContent)))"""


def boxes(page, selector=".cluster"):
    return sorted(page.evaluate(BOXES, selector))


def marks(page, attribute):
    """An attribute of each point's mark in the picture, in the order of the points."""
    read = "(all, name) => all.map(mark => [Number(mark.dataset.slot), mark.getAttribute(name)])"
    return [value for _, value in sorted(page.locator(".plot .mark").evaluate_all(read, attribute))]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("concepts", "dim", "k", "drawn"),
    [
        (cp.Parity(), 40, None, False),
        (cp.Linear(13), 3, None, False),
        *((cp.Hyperplanes(), dim, 3, True) for dim in (1, 2, 3, 6)),
    ],
    ids=repr,
)
def test_the_keys_step_through_every_proposal_and_reply(visit, game_of, concepts, dim, k, drawn):
    game = game_of(concepts, 9, dim, k)
    page = visit(cp.game_page(game), width=360)
    for number, played in enumerate(game.rounds, 1):
        assert page.inner_text(".round") == f"Round {number} of {game.queries}"
        assert boxes(page) == played.proposal.lists()
        sides = [played.reply.first, played.reply.second] if number < game.queries else []
        assert boxes(page, ".cluster.named") == sorted(map(sorted, sides))
        assert page.locator(".plot .outline").count() == len(sides) * drawn
        assert fits(page)
        page.keyboard.press("ArrowRight")
    assert page.inner_text(".reply") == "accept"
    assert len(set(marks(page, "transform"))) == 9 * drawn
    page.keyboard.press("ArrowLeft")
    assert page.inner_text(".round").startswith(f"Round {game.queries - 1} ")
    page.keyboard.press("Home")
    page.keyboard.press("t")
    assert page.inner_text(".round").startswith("Round 1 ")
    assert boxes(page) == game.target.lists()


def test_clusters_differ_in_shape_and_not_only_in_colour(visit, game_of):
    game = game_of(cp.Hyperplanes(), 40, 2, 5)
    page = visit(cp.game_page(game))
    page.keyboard.press("End")
    assert cp.Partition.from_labels(marks(page, "d")) == game.target
    assert cp.Partition.from_labels(marks(page, "class")) == game.target


def test_offending_points_are_marked_and_coordinates_are_exact(visit, impure):
    page = visit(cp.game_page(impure, ["ant", "bee", "cat", "dog"]))
    page.get_by_label("Last round").click()
    assert page.inner_text(".round") == "Round 2 of 2. The record ends here."
    assert page.inner_text(".reply") == "split {0, 1, 2}"
    assert page.locator(".plot .offending").all_text_contents() == ["1 !", "2 !"]
    assert page.locator(".point.offending .name").all_text_contents() == ["bee", "cat"]
    assert page.inner_text(".mixed") == "mixes A, B"
    page.hover('.plot [data-slot="1"]')
    assert page.inner_text(".readout") == "point 1 (bee), target A: (1, 1/3)"
    page.click(".exact summary")
    assert page.inner_text(".exact tr:nth-child(3)").split("\t") == ["1", "bee", "A", "(1, 1/3)"]


def test_space_turns_and_its_axes_can_be_chosen(visit, game_of):
    page = visit(cp.game_page(game_of(cp.Hyperplanes(), 8, 5, 2)))
    views = [marks(page, "transform")]
    page.keyboard.press("Shift+ArrowRight")
    views.append(marks(page, "transform"))
    page.locator(".plot").drag_to(page.locator(".plot"), target_position={"x": 50, "y": 50})
    views.append(marks(page, "transform"))
    page.locator("select").first.select_option("x5")
    views.append(marks(page, "transform"))
    assert len(set(map(tuple, views))) == 4
    assert page.inner_text(".round").startswith("Round 1 ")


def test_points_that_one_outlier_would_heap_together_are_spaced_by_rank(visit):
    near = [[1 + Fraction(i, 10**80), i] for i in range(6)]
    problem = cp.Problem([*near, [10**400, 10**400]], cp.AllPartitions(), 2)
    page = visit(cp.game_page(cp.Transcript(problem, None, [])))
    assert page.inner_text(".round") == "No rounds: these are the points"
    assert "Spaced by rank" in page.inner_text(".spacing")
    page.keyboard.press("r")
    assert "drawn apart" in page.inner_text(".spacing")
    assert len(set(marks(page, "transform"))) == 7


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_one_point_and_no_rounds(visit, dim):
    problem = cp.Problem([[7] * dim], cp.AllPartitions(), 1)
    page = visit(cp.game_page(cp.Transcript(problem, cp.Partition([[0]]), [])))
    page.keyboard.press("End")
    assert page.inner_text(".round") == "No rounds: this is the target"
    assert boxes(page) == [[0]]


def test_a_large_game_opens_and_reaches_its_end(visit):
    game = cp.play(cp.ClusterFunctional, *cp.sample(cp.Parity(), 100_000, 24))
    html = cp.game_page(game)
    page = visit(html)
    page.keyboard.press("End")
    assert len(html) < 1_000_000
    assert page.inner_text(".omission").startswith("Only 2,000 of the 100,000 points")
    assert (page.inner_text(".reply"), len(boxes(page))) == ("accept", 2)


def test_users_text_stays_text(visit, impure, result_of):
    text = f"{MARKUP}\ud800\u202e"
    shown = rf"{MARKUP}\ud800\u202e"
    game = replace(impure, flaw=Flaw(text, text, (), text))
    page = visit(cp.game_page(game, [text] * 4))
    for selector in (".notice code", ".reason", "pre", ".point .name"):
        assert page.text_content(selector) == shown
    fields = dict.fromkeys(("statement", "source", "method", "detail", "saved"), text)
    lists = {"trusts": (text,), "lemmas": (text,), "scope": {text: [text]}}
    result = result_of(text, "refuted", counterexample=game, **fields, **lists)
    report = visit(cp.report_page(cp.Report((result,))), width=360)
    for selector in ("h3 code", ".reason", "pre", ".statement", ".grounds li", ".scope dt"):
        assert report.text_content(selector) == shown
    assert fits(report)
    assert page.locator("img").count() == report.locator("img").count() == 0


def test_the_ledger_is_filtered_and_leads_from_a_premise_to_its_theorems(visit, impure, result_of):
    results = (
        result_of("a.one", "proved", subject=Subject.MODEL, trusts=("choice",), lemmas=("zorn",)),
        result_of("b.two", "witnessed", witness=impure),
    )
    page = visit(cp.report_page(cp.Report(results)))
    page.locator("#filter").press_sequentially("two witnessed")
    assert page.locator(".claim:visible summary code").all_inner_texts() == ["b.two"]
    page.click(".premise summary")
    page.click(".premise a")
    assert "zorn" in page.inner_text(".claim[open]")
    page.click("#unfold")
    page.wait_for_selector(".plot .mark")
    assert len(marks(page, "d")) == 4


def test_the_plot_sets_each_game_beside_its_bound(visit, result_of):
    rows = [{"m": 4, "queries": 2, "bound": 3}, {"m": 900, "queries": 50, "bound": 10}]
    result = result_of("Mine.parity.few", "refuted", scope={"bound": {"by_size": rows}})
    page = visit(cp.report_page(cp.Report((result,))))
    under, over = page.locator(".chart .size").all()

    def height(size, mark):
        return -size.locator(mark).bounding_box()["y"]

    assert height(under, ".found") < height(under, ".bound") < height(over, ".bound")
    assert height(over, ".bound") < height(over, ".over")


def test_keys_go_to_the_game_that_has_the_focus(visit, impure, result_of):
    results = (result_of(f"a.b.{name}", "refuted", counterexample=impure) for name in "cd")
    page = visit(cp.report_page(cp.Report(tuple(results))))
    page.locator(".game").last.focus()
    page.keyboard.press("ArrowRight")
    assert [text[:7] for text in page.locator(".round").all_inner_texts()] == ["Round 1", "Round 2"]


def test_dark_and_light_follow_the_system(visit, impure):
    page, colours = visit(cp.game_page(impure)), []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        style = page.evaluate("getComputedStyle(document.body).backgroundColor")
        colours.append(sum(map(int, style[4:-1].split(","))))
    assert colours[0] > 700
    assert colours[1] < 100


def test_outputs_in_a_notebook_keep_to_themselves(visit, impure, result_of):
    result = result_of("a.b.c", "refuted", statement=MARKUP, counterexample=impure)
    items = [impure, impure, cp.Report((result,)), result, cp.Replay(impure)]
    listener = "<script>heard = []; onkeydown = event => heard.push(event.key)</script>"
    cells = "".join(item._repr_html_() for item in items)
    page = visit(f'<!doctype html><meta charset="utf-8">{listener}<p>text</p>{cells}')
    outputs = [frame.content_frame for frame in page.locator("iframe").all()]
    page.keyboard.press("t")
    outputs[1].locator("h1").click()
    page.keyboard.press("ArrowRight")
    assert [each.locator(".round").inner_text()[6] for each in outputs] == list("12111")
    assert page.evaluate("heard") == ["t"]
    assert page.evaluate("document.styleSheets.length") == 0
    outputs[2].locator(".failure a").click()
    assert outputs[2].locator(".claim[open] .statement").text_content() == MARKUP

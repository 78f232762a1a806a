import copy
import json
import os
import random
from fractions import Fraction
from pathlib import Path

import pytest

from clusterproof.files import saved_games
from clusterproof.files.atomic import write_atomically
from clusterproof.files.saved_games import game_document, load_game, open_game, save_game
from clusterproof.impl.game import play
from clusterproof.impl.learners.registry import best_learner
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.contract import Noisy
from clusterproof.spec.errors import InputError, TooLarge
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Split

FIXTURES = Path(__file__).parent / "format1"
NAMES = sorted(path.stem for path in FIXTURES.glob("*.json"))


def document(name):
    return json.loads((FIXTURES / f"{name}.json").read_text())


def opened(content):
    Path("game.json").write_text(content if isinstance(content, str) else json.dumps(content))
    return load_game("game.json")


def rounds(*pairs):
    return [{"proposal": proposal, "reply": reply} for proposal, reply in pairs]


def test_format_1_keeps_its_meaning():
    game = load_game(FIXTURES / "counterexample.json")
    assert (game.problem.concepts, game.flaw.claim) == (Parity(), "Mine.parity.pure")
    assert game.rounds[0].reply == Split(frozenset({0, 1}))
    game = load_game(FIXTURES / "rationals.json")
    assert game.problem.points == ((Fraction(1, 3), 0), (10**20, 0), (Fraction(-1, 2), 1))
    assert (game.accepted, game.queries, game.problem.seed) == (True, 2, 7)
    game, learner = open_game(FIXTURES / "unfinished.json")
    assert (game.target, game.queries, learner) == (None, 1, "ClusterFunctional")
    game = load_game(FIXTURES / "noisy.json")
    assert (game.problem.contract, game.flaw.points) == (Noisy("1/2"), (0, 1))


@pytest.mark.parametrize("name", NAMES)
def test_format_1_is_written_as_it_was(name):
    written = game_document(*open_game(FIXTURES / f"{name}.json"))
    assert json.loads(json.dumps(written)) == document(name)


@pytest.mark.parametrize("concepts", [Parity(), Linear(9), Hyperplanes(), AllPartitions()], ids=str)
def test_awkward_games_round_trip(concepts):
    for seed in range(25):
        k = concepts.implied_k or 2
        points, labels = concepts.hard_case(Dice(seed), 2 + seed % 6, concepts.dims[:3][-1], k)
        problem = Problem(points, concepts, k, seed=seed)
        target = Partition.from_labels(labels)
        game = play(best_learner(concepts), problem, target, teacher="random")
        save_game(game, "game.json")
        again = load_game("game.json")
        assert (again.problem, again.target, again.rounds) == (problem, target, tuple(game.rounds))


def test_every_truncation_is_refused():
    text = (FIXTURES / "rationals.json").read_text().rstrip()
    for length in range(len(text)):
        with pytest.raises(InputError, match=r"game\.json is not a valid saved game"):
            opened(text[:length])


APART = [[0], [1], [2], [3]]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("rationals", {"format": 2, "points": "elsewhere"}, "format 2.*upgrade"),
        ("rationals", {"results": []}, "it is a report"),
        ("rationals", {"class": {"name": ""}}, "no name"),
        ("rationals", {"class": {"name": "linear", "q": 2**4000}}, "at most 256 bits"),
        ("rationals", {"points": [["1e999999999", 0], [1, 0], [2, 1]]}, "4000 digits"),
        ("rationals", {"points": [[10**4100, 0], [1, 0], [2, 1]]}, "4000 digits"),
        ("rationals", {"points": [[0, 0], [1, 0], [2, 0]]}, "not in the class"),
        ("rationals", {"target": [[0], [1, 2]]}, "round 1: the teacher merged"),
        ("rationals", {"target": [[0, 1], [10**30]]}, "there is no point"),
        ("rationals", {"rounds": rounds(([[0, 1, 2]], "accept"))}, "not the target"),
        ("rationals", {"rounds": rounds(([[0, 1], [2]], "accept")) * 2}, "after an accept"),
        ("rationals", {"rounds": rounds(([[0, 1, 2]], {"split": []}))}, "not a cluster"),
        ("counterexample", {"offending": [2]}, "no point 2"),
        ("unfinished", {"rounds": rounds((APART, {"merge": [[0], [9]]}))}, "not a cluster"),
        ("unfinished", {"rounds": rounds((APART, {"merge": [[0], [0]]}))}, "with itself"),
        ("unfinished", {"rounds": rounds((APART, {"split": [0]}))}, "round 1: the teacher split"),
        ("unfinished", {"rounds": rounds((APART, "accept"))}, "not in the class"),
        (
            "unfinished",
            {
                "rounds": rounds(
                    (APART, {"merge": [[0], [1]]}), ([[0, 1], [2, 3]], {"split": [2, 3]})
                )
            },
            "no target in the class allows the replies of these rounds together: 1, 2",
        ),
    ],
)
def test_a_dishonest_or_damaged_game_is_refused(name, change, message):
    with pytest.raises(InputError, match=message):
        opened(document(name) | change)


def test_an_accept_stands_for_a_missing_target():
    assert opened(document("rationals") | {"target": None}).target.labels == (0, 0, 1)


@pytest.mark.parametrize("depth", [40, 900, 200_000])
def test_deep_nesting_is_refused(depth):
    text = json.dumps(document("noisy"))
    with pytest.raises(TooLarge, match="nests"):
        opened(text.replace('"width": 2', '"width": ' + "[" * depth + "]" * depth))


def test_the_size_limit_holds_for_reading_and_writing(monkeypatch):
    game = load_game(FIXTURES / "rationals.json")
    monkeypatch.setattr(saved_games, "MAX_BYTES", 100)
    with pytest.raises(TooLarge, match="100 bytes"):
        load_game(FIXTURES / "rationals.json")
    with pytest.raises(TooLarge, match="100 bytes"):
        save_game(game, "game.json")
    assert not os.listdir()


def _places(value):
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            yield from _places(value[key])


def test_mutated_games_are_refused_or_legal():
    rng, outcomes = random.Random(0), set()
    classes = ["explicit", "intervals", "rectangles", "disjunctions", "all_partitions", "parity"]
    values = [None, True, -1, 0, 1, 3, 10**400, 0.5, "", "1/0", "accept", [], [[]], [0], {}]
    values += [{"name": name} for name in classes] + [{"name": "explicit", "partitions": [[[0]]]}]
    for _ in range(1200):
        mutant = document(rng.choice(NAMES))
        for _ in range(rng.randint(1, 2)):
            holder, key = rng.choice(list(_places(mutant)))
            holder[key] = copy.deepcopy(rng.choice(values))
        try:
            game = opened(mutant)
        except InputError:
            outcomes.add("refused")
            continue
        outcomes.add("opened")
        allows = game.problem.contract.allows
        for target in [game.target] if game.target else []:
            assert all(allows(each.reply, each.proposal, target) for each in game.rounds)
    assert outcomes == {"refused", "opened"}


def test_a_failed_write_leaves_the_old_file_and_no_draft(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    Path("kept").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(Path("kept"), b"new")
    assert (os.listdir(), Path("kept").read_text()) == (["kept"], "old")


def test_a_write_follows_links_and_keeps_permissions():
    Path("real").touch(mode=0o600)
    Path("link").symlink_to("real")
    write_atomically(Path("link"), b"new")
    assert Path("link").is_symlink()
    assert (Path("real").read_text(), Path("real").stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("path", [".", "pipe", "loop", "file/inside", "x" * 300])
def test_what_is_not_a_plain_file_is_not_replaced(path):
    os.mkfifo("pipe")
    Path("loop").symlink_to("loop")
    Path("file").touch()
    with pytest.raises(InputError, match="cannot write"):
        write_atomically(Path(path), b"new")
    assert Path("pipe").is_fifo()

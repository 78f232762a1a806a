"""Random loops over integers, with invariants that are made from real runs of them.

The strongest invariant of a loop lists the states in which real runs come to its head. With it a
proof knows the loop's result exactly, so a slip in the loop rule shows as a false theorem.
"""

import ast
from collections import defaultdict
from itertools import permutations
from types import SimpleNamespace

from tests.proofs.translator.grammar import Grammar

#: The number of points, and the first values of `self.x` and `y`.
M, START = 3, (0, 1)

_METHOD = """\
def work(self, y):
    <outer>
    <simple>
    return y
"""
_JUMP = "if <test>:\n    <jump>"
_LEAVES = {
    "int": ["self.x", "y", "1", "2", "-1"],
    "test": ["<int> < <int>", "<int> == <int>", "<int> % 2 == 0", "self.x > 1", "y > 1"],
    "simple": [
        *("self.x += <int>", "self.x = <int> + 1", "y += <int>", "y = 2 * <int> - 1"),
        *("self.x, y = y, self.x + 1", "self.bump(<int>)"),
    ],
    "jump": ["break", "break", "continue", "<simple>\ncontinue", "<simple>\nbreak", "return y + 1"],
    "outer": [
        "for i in range(self.m):\n    <body i>",
        "for i in range(-1, y + 1):\n    <body i>",
        "for a in {0, 2}:\n    <body a>",
        "fuel = 3\nwhile fuel > 0 and y < 4:\n    fuel -= 1\n    <body fuel>",
    ],
    "body": ["<flat>", "<flat>", "<flat>", "<inner>\n" + _JUMP],
    "inner": [
        "for j in range(2):\n    <flat j>",
        "for j in range(1, self.x % 4):\n    <flat j>",
        "spare = 2\nwhile spare:\n    spare -= 1\n    <flat spare>",
    ],
    "flat": [
        "<simple>",
        "if <test>:\n    <simple>\nelse:\n    <simple>",
        f"{_JUMP}\n<simple>",
        f"<simple>\n{_JUMP}\n<simple>",
    ],
}
_COUNTERS = ("i", "j", "a", "fuel", "spare")
_GRAMMAR = Grammar(_LEAVES, {}, {name: {"int": [name]} for name in _COUNTERS}, {})


def random_method(rng):
    """The source of a method `work(self, y)`, which changes `self.x` and returns an integer."""
    return _GRAMMAR.fill(_METHOD, rng)


def real_result(method):
    """`self.x` after the method has run, and what it returns."""
    return _run(method, START, {})


def exact_invariants(method, start=START):
    """For each loop, the invariant that lists its states. The result is source text."""
    return [_listing(columns, states) for columns, states in _tables(method, start)]


def random_invariants(method, rng):
    """For each loop an invariant, which may be exact, too weak or false."""
    if rng.random() < 0.15:  # each turn keeps these, but they are false on entry
        return exact_invariants(method, start=(1, 0))
    return [_spoilt(columns, states, rng) for columns, states in _tables(method, START)]


def counters(method):
    """For each loop: the variables of it and the loops around it, and its variant or None."""
    loops = _loops(ast.parse(method))
    return [
        (
            [_counter(each) for each in loops if loop in ast.walk(each)],
            _counter(loop) if isinstance(loop, ast.While) else None,
        )
        for loop in loops
    ]


def _spoilt(columns, states, rng):
    return rng.choice(
        [
            *[_listing(columns, states)] * 5,
            _listing(columns, states[:1]),
            _listing(columns, states[:-1]),
            _listing(columns[1:], [state[1:] for state in states]),
            *("True", "True", "self.x == entry.self.x", "y >= entry.y"),
        ]
    )


def _listing(columns, states):
    return f"({', '.join(columns)},) in {tuple(states)}"


def _loops(tree):
    found = (each for each in ast.walk(tree) if isinstance(each, ast.For | ast.While))
    return sorted(found, key=lambda loop: loop.lineno)


def _counter(loop):
    return (loop if isinstance(loop, ast.For) else loop.body[0]).target.id


def _tables(method, start):
    """For each loop, some expressions, and their values each time a run comes to its head."""
    tree, columns, states = ast.parse(method), [], defaultdict(dict)
    for number, (loop, (names, _)) in enumerate(zip(_loops(tree), counters(method), strict=True)):
        own = ["0 in done", "2 in done"] if names[-1] == "a" else names[-1:]
        columns.append(["self.x", "y", *names[:-1], *own])
        others = f"{number}, lambda: ({', '.join(['self.x', 'y', *names[:-1]])})"
        if isinstance(loop, ast.For):
            loop.iter = _expression(f"watched({others}, {ast.unparse(loop.iter)})")
        else:
            loop.test = _expression(f"note({others}, {names[-1]}) and {ast.unparse(loop.test)}")

    def note(number, others, *own):
        states[number][(*others(), *own)] = None
        return True

    # A loop over a set is proved for every order, so its invariant must allow for each.
    for order in permutations((0, 2)):

        def watched(number, others, items, order=order):
            is_range = isinstance(items, range)
            items, first = (list(items), items.start) if is_range else (order, None)
            for turns in range(len(items) + 1):
                done = items[:turns]
                note(number, others, *([first + turns] if is_range else [0 in done, 2 in done]))
                yield from items[turns : turns + 1]

        _run(ast.unparse(tree), start, {"note": note, "watched": watched})
    return [(each, list(states[number])) for number, each in enumerate(columns)]


def _expression(text):
    return ast.parse(text, mode="eval").body


def _run(method, start, names):
    exec(method, names)
    learner = SimpleNamespace(m=M, x=start[0])
    learner.bump = lambda step: setattr(learner, "x", learner.x + step)
    returned = names["work"](learner, start[1])
    return learner.x, returned

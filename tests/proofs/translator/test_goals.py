"""Pairs of learners that differ in one place: the right one is proved, and the wrong one is not."""

import pytest

from clusterproof.proofs.kernel import prove as kernel
from clusterproof.proofs.translator.verification import translate

SUM = """
    self.total = 0
    for i in range(problem.m):
        self.total += 2
    assert self.total == 2 * problem.m
"""
SUM_PROOF = """
    @proof.loop("__init__")
    def so_far(self, i):
        return self.total == 2 * i
"""
COUNTDOWN = """
    n = problem.m
    while n > 0:
        n -= 1
"""
COUNTDOWN_PROOF = """
    @proof.variant("__init__")
    def left(n):
        return n
"""
SEARCH = """
    found = False
    for a in {0, problem.m - 1}:
        if a == 0:
            found = True
            break
    assert found
"""
SEARCH_PROOF = """
    @proof.loop("__init__")
    def not_yet(done, found):
        return 0 not in done and not found
"""
EARLY_RETURN = """
    def first_above(self, n):
        for i in range(self.m):
            if i > n:
                return i
        return self.m + n + 1
"""
STEPS = """
    @cp.invariant
    def one_fewer(step):
        if step.previous is None:
            return step.queries == 1
        return len(step.proposal) == len(step.previous) - 1 and step.reply.first in step.previous
"""
LINE = "cp.Intervals(), cp.pure, COUNT"
BY_VALUE = "self.clusters = cp.Partition.from_labels(problem.points)"

#: The parts of the right learner; then the text to change, its replacement, and what then fails.
PAIRS = {
    "bound": (
        {"claims": "cp.AllPartitions(), cp.pure, COUNT, cp.queries_at_most(lambda p: p.m)"},
        ("p: p.m", "p: p.m - 1", "queries_at_most holds"),
    ),
    "bound in a later round": (
        {"claims": "cp.AllPartitions(), cp.pure, COUNT, cp.queries_at_most(lambda p: p.m)"},
        ("p: p.m", "p: max(1, p.m - 1)", "queries_at_most holds"),
    ),
    "purity at first": (
        {"init": "pass"},
        ("pass", "self.clusters = cp.Partition.whole(self.m)", "pure"),
    ),
    "potential": (
        {"observe": "self.clusters = self.clusters.merged(reply.first, reply.second)"},
        ("reply.second", "reply.first", "and falls"),
    ),
    "the class": ({"claims": LINE, "init": BY_VALUE}, ("Intervals", "AllPartitions", "pure")),
    "an assumption": (
        {
            "claims": "cp.AllPartitions(), cp.pure, COUNT, assuming=cp.distinct_points",
            "init": BY_VALUE,
        },
        ("distinct_points", "exactly_k", "pure"),
    ),
    "a split": (
        {"claims": "cp.AllPartitions(), cp.pure, COUNT"},
        ("cp.pure, ", "", "Split, which has no attribute first"),
    ),
    "an assertion, under a noisy teacher": (
        {
            "claims": "cp.AllPartitions(), cp.pure, COUNT, contract=cp.Noisy('1/9')",
            "init": "pass",
        },
        ("pass", "assert problem.k > 1", "assertion"),
    ),
    "the step": (
        {"header": STEPS, "claims": "cp.AllPartitions(), cp.pure, one_fewer, COUNT"},
        ("in step.previous", "in step.proposal", "one_fewer holds"),
    ),
    "an attribute that changes": (
        {
            "init": "self.n = 0",
            "observe": "assert self.n == 0\nself.m += 1\n"
            "self.clusters = self.clusters.merged(reply.first, reply.second)",
        },
        ("self.m += 1", "self.n += 1", "assertion"),
    ),
    "a proposal that changes an attribute": (
        {
            "propose": "shown = self.clusters\npass\nreturn shown",
        },
        ("pass", "self.clusters = cp.Partition.singletons(self.m)", "clusters of the partition"),
    ),
    "an index": ({"init": "problem.points[self.m - 1]"}, ("self.m - 1", "self.m", "index")),
    "a negative index": ({"init": "problem.points[0][0]"}, ("[0][0]", "[0][-1]", "axis")),
    "a row": ({"claims": LINE, "init": "(x,) = problem.points[0]"}, ("x,", "x, y", "unpack")),
    "an empty min": ({"init": "min(range(self.m))"}, ("range(", "range(1, ", "to choose from")),
    "a divisor": ({"init": "5 // self.m"}, ("self.m", "(self.m - 1)", "divisor")),
    "a short circuit": (
        {"init": "self.m > 1 and problem.points[1][0] > 0"},
        (" and ", " or ", "index"),
    ),
    "a loop's end": ({"init": SUM, "proof": SUM_PROOF}, ("2 * problem.m", "2", "assertion")),
    "a loop's entry": ({"init": SUM, "proof": SUM_PROOF}, ("total = 0", "total = 1", "so_far")),
    "a loop's turn": ({"init": SUM, "proof": SUM_PROOF}, ("+= 2", "+= 3", "so_far")),
    "continue": (
        {
            "init": SUM.replace("self.total += 2", "if i < 0: continue\n        self.total += 2"),
            "proof": SUM_PROOF,
        },
        ("i < 0", "i == 7", "so_far"),
    ),
    "break": ({"init": SEARCH, "proof": SEARCH_PROOF}, ("found = True", "pass", "assertion")),
    "return from a loop": (
        {"init": "x = self.first_above(3)\nassert x > 3", "methods": EARLY_RETURN},
        ("i > n", "i >= n", "assertion"),
    ),
    "a variant": ({"init": COUNTDOWN, "proof": COUNTDOWN_PROOF}, ("-= 1", "-= 0", "left")),
    "a variant's floor": (
        {"init": COUNTDOWN, "proof": COUNTDOWN_PROOF},
        ("n > 0", "n != -7", "left"),
    ),
    "what follows a loop that takes no turn": (
        {
            "init": "self.n = 1\nself.idle(None)",
            "methods": "def idle(self, reply):\n    while self.n > 0:\n        self.n -= 1",
            "observe": "self.idle(reply)\n"
            "self.clusters = self.clusters.merged(reply.first, reply.second)",
            "proof": "@proof.variant('idle')\ndef left(self, reply):\n"
            "    return self.n if reply is None else len(reply.cluster)",
        },
        ("reply.second", "reply.first", "and falls"),
    ),
    "the length of a range": ({"init": "len(range(self.m))"}, ("self.m", "2**self.m", "len")),
    "the axes": (
        {"init": "assert any(x == problem.points[0][0] for x in problem.points[0])"},
        ("any", "all", "assertion"),
    ),
    "the axes that are done": (
        {
            "init": "flat = True\nfor j in range(problem.dim):\n"
            "    flat = flat and problem.points[0][j] == 0",
            "proof": "@proof.loop('__init__')\ndef so_far(flat, done, problem):\n"
            "    return flat == all(problem.points[0][j] == 0 for j in done)",
        },
        ("flat and", "flat or", "so_far"),
    ),
    "an exponent": ({"init": "2 ** (self.m - 1)"}, ("- 1", "- 2", "exponent")),
    "a bit length": ({"init": "(self.m - 1).bit_length()"}, ("- 1", "- 2", "not negative")),
    "a partition's size": ({"init": "cp.Partition.whole(self.m)"}, ("self.m", "3", "problem.m")),
    "a list's length": ({"init": "[0] * self.m"}, ("self.m", "3", "m items")),
    "a remainder": ({"init": "assert 7 % self.m < self.m"}, ("< self.m", "< 7", "assertion")),
    "a hint's assertion": (
        {"proof": "@proof.hint('pure')\ndef hint(step):\n    assert step.queries >= 1"},
        (">= 1", "< 0", "assertion"),
    ),
    "an invariant that raises": (
        {"init": SUM, "proof": SUM_PROOF.replace("return ", "return 1 // (i + 1) >= 0 and ")},
        ("(i + 1)", "i", "divisor"),
    ),
}


@pytest.mark.parametrize(("parts", "edit"), PAIRS.values(), ids=PAIRS)
def test_one_edit_breaks_the_proof(decided, parts, edit):
    old, new, says = edit
    assert decided(**parts) == ("proved", None)
    verdict, goal = decided(**{name: text.replace(old, new) for name, text in parts.items()})
    assert verdict == "unknown" and says in goal.says


@pytest.mark.parametrize(("contract", "is_shown"), [("Truthful()", True), ("Noisy('1/2')", False)])
def test_a_noisy_merge_is_not_taken_to_be_true(written, contract, is_shown):
    header = """
        @cp.invariant
        def merges_are_true(step):
            is_merge = isinstance(step.reply, cp.Merge)
            return not is_merge or step.target.keeps_together(step.reply.first)
    """
    bound = "cp.queries_at_most(lambda p: 9)"
    claims = f"cp.AllPartitions(), merges_are_true, {bound}, contract=cp.{contract}"
    observe = "self.clusters = self.clusters.separated({0})"
    proof = written(header=header, claims=claims, observe=observe).proof
    verification = translate(proof, proof.claims()[0])
    own = {name for name, goal in verification.goals.items() if goal.claim == "merges_are_true"}
    (obligation,) = (each for each in verification.theorem.obligations if each.name in own)
    assert bool(kernel.sufficient_script(obligation)) is is_shown


@pytest.mark.parametrize(
    ("parts", "says"),
    [
        ({"claims": "cp.Intervals(), cp.pure, COUNT, assuming=lambda p, t: p.dim == 2"}, "first"),
        ({"claims": "cp.Intervals(), cp.pure, COUNT, assuming=lambda p, t: len(t) > p.k"}, "first"),
        ({"claims": "cp.Intervals(), cp.pure, COUNT, assuming=lambda p, t: p.m == 1"}, "reply"),
        ({"init": "for i in range(self.m, 0):\n    pass"}, "loop"),
        (
            {
                "methods": "def unused(self):\n    for i in range(3):\n        pass",
                "proof": "@proof.loop('unused')\ndef absurd(i):\n    return 1 == 2",
            },
            "loop",
        ),
    ],
)
def test_what_holds_for_no_reason_is_vacuous(decided, parts, says):
    verdict, guard = decided(**parts)
    assert verdict == "vacuous" and says in guard.says

"""Random well-typed programs, over most of the subset in docs/source-proofs.md.

Some of them raise on some inputs. None runs for long, or makes a huge number.
"""

from tests.proofs.translator.grammar import Grammar

_PROGRAM = """\
import math
from fractions import Fraction
from itertools import combinations

import clusterproof as cp

LIMIT = 2


def clipped(n, low):
    if n < low:
        return low
    return min(n, LIMIT)


class Program:
    def __init__(self, problem, target):
        self.n, self.q = problem.k, Fraction(1, 2)
        self.S, self.P = target.cluster_of(0), target
        self.xs = list(cp.ranks(problem, 0))
        self.qs = [row[0] for row in problem.points]
        self.flags = [a in target.firsts for a in range(problem.m)]
        self.groups = [target.cluster_of(a) for a in range(problem.m)]
        self.alive = frozenset(problem.targets())

    def reads(self, problem, n, q, b, S, P):
        <reading>
        return <int_>

    def changes(self, problem, n, q, b, S, P):
        <statement CHANGES>
        <statement CHANGES>
        return <int_>

    def run(self, problem, reply, n, q, b, S, P):
        <statement RUN>
        <statement RUN>
        <statement RUN>
        return n, q, b, S, P
"""


def _each(text):
    """The templates, which are parted by semicolons or by lines."""
    return [each.strip() for line in text.splitlines() for each in line.split(";") if each.strip()]


_LEAVES = {
    "point": _each("0; 0; (problem.m - 1); (problem.m // 2); (n % problem.m); max(P.firsts)"),
    "small": _each("-1; 0; 1; 2; 3; LIMIT; problem.m; problem.dim; len(S); <point>"),
    "int": _each("n; n; self.n; <small>; <point>; self.xs[<point>]; P.labels[<point>]"),
    "rational": _each("q; self.q; self.qs[<point>]; Fraction(-3, 2)"),
    "bool": _each("""
        b; b; True; False; self.flags[<point>]; (<point> in S); P.together(<point>, 0)
        (<int> <order> <int>)
    """),
    "set": _each("S; S; self.S; P.firsts; P.cluster_of(<point>); self.groups[<point>]; {<point>}"),
    "partition": _each("P; P; self.P; cp.Partition.singletons(problem.m)"),
    "partitions": _each("self.alive; {R for R in self.alive if len(R) > 1}"),
    "ordered": _each("range(problem.m); sorted(S); range(1, problem.m)"),
    "points": _each("<set>; <ordered>"),
    "ints": _each("self.xs; P.labels; cp.ranks(problem, problem.dim - 1)"),
    "row": _each("problem.points[<point>]"),
    "flat": _each("cp.Flat.at(problem, <point>); cp.Flat.through(problem, <set>)"),
    "order": _each("<; <=; >; >=; ==; !="),
    "extreme": _each("min; max"),
    "quantifier": _each("all; any"),
    "test": _each("<bool>; <bool>; <bool>; <int>; <set>; <rational>; <int> and <set> or <bool>"),
    "arguments": _each("problem, <int>, q, <bool>, <set>, P; problem, n, q, b, P=<partition>, S=S"),
}
_BRANCHES = {
    "point": _each("""
        <extreme>(<set>, default=0); (<int> % problem.m); (<point> if <test> else <point>)
        <extreme>(range(problem.m), key=lambda a: <int a>)
        <extreme>(<ordered>, key=lambda c: <rational c>, default=<point>)
        next((a for a in <ordered> if <test a>), <point>)
    """),
    "int": _each("""
        (<int> + <int>); (<int> - <int>); (<int> * <small>); (-<int>); abs(<int>); int(<bool>)
        (<bool> + <int>); (<bool> - <bool>); (<int> // 2); (<int> % 3); (<int> // problem.m)
        ((<int> % 5 - 2) ** 3); ((<small>) ** <point>); abs(<int>).bit_length()
        <extreme>(<int>, <int>); <extreme>(<int>, <int>, <int>); (<int> if <test> else <int>)
        math.floor(<rational>); math.ceil(<rational>); clipped(<int>, low=<int>)
        len(<set>); len(<partition>); len(<partitions>); len(range(<int> % 5, <small>)); len(<row>)
        len([<int a> for a in <points> if <test a>]); <flat>.dim; <ints>[<point>]
        sum(<ints>); sum(<set>); sum(<int a> for a in <points> if <test a>)
        sum(<bool a> for a in <points>); sum(<int C> for C in <partition>)
        sum(<bool R> for R in <partitions>); sum(<int a v> for a, v in enumerate(<ints>))
        <extreme>(<ints>); <extreme>((<int a> for a in <points> if <test a>), default=<int>)
        <extreme>(<ints>, key=lambda v: <int v>); next((<int v> for v in <ints> if <test v>), n)
        (<int>, <bool>, <int>)[2]; <point>; <risky_int>; <risky_int>
    """),
    "rational": _each("""
        (<rational> + <rational>); (<int> - <rational>); (<rational> * <small>); (-<rational>)
        (<rational> * self.qs[0]); abs(<rational>); (self.qs[<point>] ** 2); Fraction(<int>, 3)
        Fraction(<int>); <extreme>(<rational>, <int>); (<rational> if <test> else <int>)
        <row>[0]; <extreme>(self.qs); <extreme>((<rational a> for a in <points>), default=q)
        Fraction(<rational>, <int>); <row>[<point>]
    """),
    "bool": _each("""
        (<int> <order> <int>); (<rational> <order> <int>); (<int> <order> <int> <order> <int>)
        (<bool> <order> <int>); (<bool> == <bool>); (<set> <order> <set>)
        bool(<int>); bool(<set>); bool([a for a in <set> if <test a>])
        (<bool> and <bool>); (<bool> or <bool>); (not (<test>)); (<bool> if <test> else <bool>)
        (<int> in <set>); (<int> not in <ints>); (<int> in range(<small>, <small>))
        (<int> in (<int>, <rational>)); (<set> in <partition>); (<set> in self.groups)
        (<partition> in <partitions>); (<partitions> <order> <partitions>); (<row> == <row>)
        ((<int>, <set>) == (<int>, <set>)); (<partition> == <partition>)
        <partition>.together(<point>, <point>); <partition>.keeps_together(<set>)
        <partition>.refines(<partition>); <flat>.includes(<flat>); (<flat> == <flat>)
        <quantifier>(<bool a> for a in <points>); <quantifier>(<bool C> for C in <partition>)
        <quantifier>(<int a> for a in <points>); <quantifier>(<set C> for C in <partition>)
        <quantifier>(<bool R> for R in <partitions>); <quantifier>(self.flags)
        <quantifier>(<bool a c> for a in <points> if <test a> for c in <points a>)
        <quantifier>(<bool a c> for a, c in combinations(<ordered>, 2))
        <quantifier>(<bool v w> for v, w in zip(<ints>, self.qs))
    """),
    "set": _each("""
        (<set> | <set>); (<set> & <set>); (<set> - <set>); {<point>, <point>}; set()
        set(<points>); frozenset(<ordered>); (<set> if <test> else <set>); <flat>.points
        {a for a in <points> if <test a>}; {<point a> for a in <points>}
        {c for C in <partition> if <test C> for c in C}
        <partition>.cluster_of(<point>); <partition>.firsts
        <extreme>(<partition>, key=lambda C: <int C>)
        next((C for C in <partition> if <test C>), <set>); {<int>}
    """),
    "partition": _each("""
        <partition>.joined(<set>); <partition>.separated(<set>); cp.Partition.whole(problem.m)
        P.merged(P.cluster_of(<point>), P.cluster_of(<point>)); cp.Partition.from_labels(<ints>)
        cp.Partition.from_labels([<bool a> for a in range(problem.m)])
        cp.Partition.from_labels(self.qs); cp.Partition.from_labels(problem.points)
        (<partition> if <test> else <partition>); self.P.merged(<set>, self.P.cluster_of(0))
    """),
    "partitions": _each("""
        {R for R in <partitions> if <test R>}; {<partition R> for R in <partitions>}
        (<partitions> - <partitions>); (<partitions> | <partitions>); set(problem.targets())
    """),
    "ordered": _each("""
        sorted(<set>); range(<point>, problem.m); range(<point>); range(<small>, <small>)
        [a for a in <ordered> if <test a>]
    """),
    "ints": _each("""
        [<int a> for a in range(problem.m)]; ([<int>] * problem.m); tuple(<ints>)
        [<int v> for v in <ints>]; <partition>.labels
    """),
}
#: These raise on some inputs, or are beyond their contracts.
_LEAVES["risky_int"] = _each("""
    (<int> // <int>); (<int> % <int>); self.xs[<int>]; (2 ** (<small>)); (<int>).bit_length()
    <extreme>(<set>); <extreme>(<int a> for a in <set>); next(a for a in <ordered> if <test a>)
    len(cp.Partition.singletons(<small>)); len(P.cluster_of(<int>)); self.xs[n + 1]
    sum([n] * (<small>)); sum(self.xs[a] for a in range(n % 6)); len({<int>})
""")

# A kind that ends in an underscore starts a new expression, however deep its statement is.
_EXPRESSIONS = ("int", "rational", "bool", "set", "partition", "partitions", "test", "point")
_LEAVES |= {f"{kind}_": [f"<{kind}>"] for kind in (*_EXPRESSIONS, "ints", "points", "arguments")}
_DEPTHS = {kind: 3 for kind in _LEAVES if kind.endswith("_")} | {"statement": 3, "reading": 2}

_LEAVES["local"] = _each("""
    n = <int_>; n += <int_>; n -= <bool_>; n //= 2; q = <rational_>; b = <bool_>; S = <set_>
    P = <partition_>; n, b = <int_>, <bool_>; n: int = <int_>; n += <risky_int>
""")
_LEAVES["reading"] = [
    "<local>\nif <test_>:\n    return <int_>",
    "if <test_>:\n    <local>\nelif <test_>:\n    return <int_>\nelse:\n    <local>",
    "if <test_>:\n    return <int_>\nassert <test_> or <test_>\n<local>",
]
_LEAVES["statement"] = ["<step>"]
_LEAVES["step"] = [
    *["<local>"] * 8,
    *_each("""
        self.n = <int_>; self.n += <int_>; self.q += <rational_>; self.S = <set_>
        self.P = <partition_>; self.alive = <partitions_>; self.xs = list(<ints_>)
        self.xs[<point_>] = <int_>; self.xs[<point_>] += <int_>; self.flags[<point_>] = <bool_>
        self.qs[<point_>] = q + <rational_>; self.groups[<point_>] = <set_>
        self.flags[n] = <bool_>
        n, self.n = self.n, n; n, self.xs[n % problem.m] = <int_>, n; assert <test_> or b
    """),
    "ys = list(<ints_>)\nys[<point_>] = <int_>\nn = sum(ys) - ys[0]",
    "some = [<int_ a> for a in <points_>]\nn = sum(v * len(some) for v in some if v + 1 in some)",
    "if problem.dim > 1 or <test_>:\n    w, _ = problem.points[<point_>]\n    q = <rational_ w>",
]
_BRANCHES["step"] = [
    "<step>\n<step>",
    "if <test_>:\n    <step>",
    "if <test_>:\n    <step>\nelse:\n    <step>",
    "if <test_>:\n    <step>\n    <jump>",
    "if <test_>:\n    <jump>\nelif <test_>:\n    <step>\n<step>",
    "for i in range(<small>, <small> + 1):\n    <turn i>",
    "for a in <points_>:\n    <turn a>",
    "for C in <partition_>:\n    <turn C>",
    "for a, v in enumerate(tuple(<ints_>)):\n    <turn a v>",
    "for a, c in combinations(<ordered>, 2):\n    <turn a c>",
    "fuel = 3\nwhile fuel > 0 and (<test_>):\n    fuel -= 1\n    <while_turn>",
]
_LEAVES["turn"] = ["<step LOOP>", "<step LOOP>\nif <test_>:\n    <jump LOOP>\n<simple>"]
_LEAVES["while_turn"] = ["<simple>\nif <test_>:\n    <jump LOOP>\n<simple>"]
_LEAVES["simple"] = _LEAVES["step"]
_LEAVES["jump"] = ["pass", "if <test_> and <test_>:\n    raise ValueError"]

_RUN_STEPS = [
    "n = self.changes(<arguments_>)",
    "self.changes(<arguments_>)",
    "self.xs[self.n % problem.m] = self.changes(<arguments_>)",
    "n = <int_> + self.reads(<arguments_>)",
    "S = {a for a in <points_> if self.reads(<arguments_ a>) > <int_ a>}",
    "match reply:\n    case cp.Split(C):\n        <step C>\n"
    "    case cp.Merge(C, D) if <test_ C D>:\n        <step C D>\n    case _:\n        <step>",
    "match reply:\n    case cp.Merge(_, D) | cp.Split(D):\n        <step D>",
    "if isinstance(reply, cp.Merge):\n    S = reply.first - <set_> | reply.second",
    "if reply is not None and (<test_>):\n    S = reply.cluster",
]
_BOUND = {
    "a": {"point": ["a"], "int": ["a", "self.xs[a]"], "rational": ["self.qs[a]"]},
    "c": {"point": ["c"], "int": ["c", "P.labels[c]"], "bool": ["(c in S)"]},
    "i": {"int": ["i"], "small": ["i"]},
    "v": {"int": ["v"]},
    "w": {"rational": ["w"]},
    "C": {"set": ["C"], "int": ["len(C)"]},
    "D": {"set": ["D"]},
    "R": {"partition": ["R"], "bool": ["R.keeps_together(S)"]},
    # These are places, and not variables. Each allows some more statements.
    "LOOP": {"jump": ["break", "continue"] * 2},
    "CHANGES": {"jump": ["return <int_>"] * 2},
    "RUN": {"jump": ["return n, q, b, S, P"] * 2, "statement": _RUN_STEPS},
}
_GRAMMAR = Grammar(_LEAVES, _BRANCHES, _BOUND, _DEPTHS)


def random_program(rng):
    """The source of a class `Program`, whose method `run` is to be followed."""
    return _GRAMMAR.fill(_PROGRAM, rng)

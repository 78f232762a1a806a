"""Learners that may make several moves after one reply.

The learners for formulas and for rectangles keep splitting until the cluster's points part. So
their proofs count moves, and not replies. Move s leads from state s to state s + 1.
"""

from __future__ import annotations

from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma
from clusterproof.proofs.kernel.terms import Bool, Function, Int, between, constant, implies
from clusterproof.proofs.theorems.game.proof import is_split, played, rejected

moves = constant("moves", Int)
#: The state in which round t's proposal is made.
proposed_in = Function("proposed_in", [Int], Int)
#: The round whose reply led to move s.
cause = Function("cause", [Int], Int)


def reached(s: Int) -> Bool:
    """There is a state s."""
    return between(0, s, moves + 1)


def made(s: Int) -> Bool:
    """There is a move s."""
    return between(0, s, moves)


def splitting(s: Int) -> Bool:
    """Move s follows a split request."""
    return made(s) & is_split(cause(s))


def merging(s: Int) -> Bool:
    """Move s follows a merge request."""
    return made(s) & ~is_split(cause(s))


MOVES = Model("moves")


@MOVES.rule
def after_each_reply(t: Int) -> Bool:
    """The learner makes at least one move between two proposals."""
    moved = implies(rejected(t), proposed_in(t) < proposed_in(t + 1))
    return implies(played(t), reached(proposed_in(t)) & moved)


@MOVES.rule
def only_after_replies(s: Int) -> Bool:
    """Each move follows a reply, and a merge request gets just one."""
    t = cause(s)
    return implies(made(s), rejected(t) & (is_split(t) | (s == proposed_in(t))))


@lemma(induction="t")
def rounds_take_moves(t: Int) -> Argument:
    """At least t moves come before round t."""
    return Argument(
        given=[played(t)],
        show=between(t, proposed_in(t), moves + 1),
        by=[rounds_take_moves(t - 1), after_each_reply(t - 1), after_each_reply(t)],
        fails=[claiming(t < moves)],
        base_fails=[claiming(t < moves)],
    )

"""A learner's goals as one theorem, which the kernel can decide."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any

from clusterproof.proofs.kernel.lemmas import Fact, Theory
from clusterproof.proofs.kernel.obligations import Obligation, Translated, support
from clusterproof.proofs.kernel.terms import another, substitute
from clusterproof.proofs.library.citing import Citer
from clusterproof.proofs.library.theories import own_theories, theories_of
from clusterproof.proofs.translator.game import MOMENTS, Game
from clusterproof.proofs.translator.loops import A_TURN
from clusterproof.proofs.translator.reading import Outside, Place, Refusal, refusal, source_of
from clusterproof.proofs.translator.run import Goal
from clusterproof.proofs.translator.values import FALSE, both, either, negated
from clusterproof.spec.claims import Claims
from clusterproof.spec.learner import name_of
from clusterproof.spec.proof import Proof
from clusterproof.spec.support.user_code import unused_name


@dataclass(frozen=True)
class Verification:
    """`goals` and `guards` say what each of the theorem's obligations is for, by its name.

    `theories` are those of a user that it rests on, which must be tested beside it.
    """

    theorem: Translated
    goals: Mapping[str, Goal]
    guards: Mapping[str, Goal]
    theories: Sequence[Theory]
    unused_hints: Sequence[str]


def translate(proof: Proof, claims: Claims) -> Verification:
    """What must be proved for the learner to keep these claims. Raises `InputError` to refuse."""
    learner, allowed = proof.learner.__name__, theories_of(claims.concepts)
    try:
        game = Game(proof, claims)
        loops = _annotated_loops(game)
        game.play()
    except Outside as reason:
        raise Refusal(f"{learner} cannot be proved: {reason}") from None
    goals = _named(
        f"{learner}.line", [part for goal in game.goals for part in _simpler(goal, game)]
    )
    guards = _named(f"{learner}.reaches.line", list(_guards(game, loops)))
    citer, every = Citer(allowed, game.definitions), (*game.goals, *game.guards)
    cited = dict.fromkeys(each for goal in every for each in goal.cited)
    formulas = [each for goal in every for each in (*goal.premises, *goal.path, goal.formula)]
    facts = citer.facts_for([*formulas, *(each.formula for each in cited)])
    facts |= {*game.used, *(each.fact for each in cited)}
    # A definition names something that exists, so it needs neither a proof nor a test.
    rests_on = sorted(facts.difference(game.definitions.values()), key=attrgetter("name"))
    theorem = Translated(learner, partial(_obligations, goals, guards, citer, facts), rests_on)
    trusted = (axiom.theory for axiom in support(theorem)[1])
    unused = {each for some in proof.hints.values() for each in some} - game.hints_used
    theories = own_theories(learner, trusted, allowed)
    return Verification(theorem, goals, guards, theories, sorted(map(name_of, unused)))


def _named(prefix: str, goals: Sequence[Goal]) -> dict[str, Goal]:
    named: dict[str, Goal] = {}
    for goal in goals:
        named[unused_name(f"{prefix}{goal.place.line}", named)] = goal
    return named


def _obligations(
    goals: Mapping[str, Goal], guards: Mapping[str, Goal], citer: Citer, facts: Collection[Fact]
) -> Iterator[Obligation]:
    for name, goal in {**goals, **guards}.items():
        own = [*goal.path, *(each.formula for each in goal.cited), ~goal.formula]
        attempts = [
            [*own, *premises, *(each.formula for each in cited if each.fact in facts)]
            for premises, cited in citer.attempts(own, goal.premises)
        ]
        formulas = list({id(each): each for attempt in attempts for each in attempt}.values())
        position = {id(each): i for i, each in enumerate(formulas)}
        parts = (tuple(sorted({position[id(each)] for each in attempt})) for attempt in attempts)
        if name in guards:
            yield Obligation(name, (), formulas, ())
        else:
            yield Obligation(name, formulas, (), (), list(dict.fromkeys(parts)))


def _simpler(goal: Goal, game: Game) -> Iterator[Goal]:
    """Simpler goals, from which this one follows. The solver does far better on them."""
    op, parts = goal.formula.op, list[Any](goal.formula.args)
    if op == "and":  # each part, with the help of those before it
        for number, part in enumerate(parts):
            premises = (*goal.premises, *parts[:number])
            _, place = game.operands.get(id(part), (part, goal.place))
            yield from _simpler(replace(goal, premises=premises, formula=part, place=place), game)
    elif op == "or":  # the last part, if the others are false
        path = (*goal.path, *map(negated, parts[:-1]))
        yield from _simpler(replace(goal, path=path, formula=parts[-1]), game)
    elif op == "forall":  # for values of which nothing is known
        body = substitute(parts[-1], {x.op: another(x) for x in parts[:-1]})
        yield from _simpler(replace(goal, formula=body), game)
    elif op == "not" and parts[0].op == "exists":
        *variables, body = parts[0].args
        body = substitute(body, {x.op: another(x) for x in variables})
        yield replace(goal, formula=negated(body))
    else:
        yield goal


def _guards(game: Game, loops: Iterable[Place]) -> Iterator[Goal]:
    """For each moment that some run must come to, a goal whose path says that one does."""
    ways: dict[str | Place, list[Goal]] = {moment: [] for moment in MOMENTS}
    ways.update({loop: [] for loop in loops})
    for guard in game.guards:
        ways.setdefault(guard.place if guard.says == A_TURN else guard.says, []).append(guard)
    for moment, found in ways.items():
        place, says = (moment, A_TURN) if isinstance(moment, Place) else (game.place, moment)
        some_way = either(*(both(*each.premises, *each.path) for each in found))
        yield Goal((), (some_way,), FALSE, (), place, claim="", says=says, when="", views=())


def _annotated_loops(game: Game) -> list[Place]:
    """The loops that the proof speaks of. Of one that never runs, anything could be said."""
    proof, places = game.proof, []
    annotated = [(loop, some[0]) for loop, some in proof.loop_invariants.items()]
    for loop, function in (*annotated, *proof.variants.items()):
        method = game.members.get(loop.method)
        if method is None or len((source := source_of(method)).loops()) < loop.number:
            raise refusal(source_of(function).place(), f"the learner has no {loop}")
        places.append(source.place(source.loops()[loop.number - 1]))
    return places

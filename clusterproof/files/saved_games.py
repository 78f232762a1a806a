"""Saved games. They are data: opening one never imports or runs anything."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, assert_never

import msgspec

import clusterproof
from clusterproof.files.atomic import write_atomically
from clusterproof.impl.game import why_illegal
from clusterproof.spec.concepts.concept_class import ConceptClass, snake_case
from clusterproof.spec.concepts.registry import built_in_classes
from clusterproof.spec.contract import TRUTHFUL, Contract, description, is_by_quorum
from clusterproof.spec.errors import InputError, TooLarge, Undecided
from clusterproof.spec.legal_replies import as_contract, is_legal
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Reply, Split, is_well_formed
from clusterproof.spec.support.stand_ins import ClassStandIn, ContractStandIn
from clusterproof.spec.transcript import Flaw, Round, Transcript

T = TypeVar("T")
FORMAT = 1
MAX_BYTES = 500_000_000
#: How deep a class's parameters may nest.
MAX_DEPTH = 32


class _Reply(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    split: list[int] | None = None
    merge: tuple[list[int], list[int]] | None = None


class _Round(msgspec.Struct):
    proposal: list[list[int]]
    reply: Literal["accept"] | _Reply


class _UsersContract(msgspec.Struct, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(min_length=1)]
    built_in: bool
    parameters: dict[str, Any]


class _Game(msgspec.Struct, kw_only=True, omit_defaults=True):
    format: int
    claim: str | None = None
    learner: str | None = None
    concepts: dict[str, Any] = msgspec.field(name="class")
    contract: dict[str, Any] | None = None
    k: int
    seed: int
    points: list[list[int | str]]
    target: list[list[int]] | None
    rounds: list[_Round]
    reason: str = ""
    offending: tuple[int, ...] = ()
    traceback: str = ""
    undecided: bool = False


class _Header(msgspec.Struct):
    format: int
    results: msgspec.Raw = msgspec.field(default_factory=msgspec.Raw)


def game_document(game: Transcript, learner: str | None = None) -> Any:
    """The game as JSON values, with the name of the learner that played it if that is given."""
    problem, flaw = game.problem, game.flaw or Flaw("")
    target = _target(game)
    saved = _Game(
        format=FORMAT,
        claim=encodable(flaw.claim) or None,
        learner=learner,
        concepts={"name": problem.concepts.name, **problem.concepts.parameters},
        contract=None if problem.contract == TRUTHFUL else description(problem.contract),
        k=problem.k,
        seed=problem.seed,
        points=[[x if isinstance(x, int) else str(x) for x in point] for point in problem.points],
        target=target.lists() if target else None,
        rounds=list(map(_saved_round, game.rounds)),
        reason=encodable(flaw.reason),
        offending=flaw.points,
        traceback=encodable(flaw.traceback),
        undecided=flaw.undecided,
    )
    return msgspec.to_builtins(saved)


def encodable(text: str) -> str:
    """The text with any lone surrogate, which no file can hold, written as an escape."""
    return text.encode(errors="backslashreplace").decode()


def _target(game: Transcript) -> Partition | None:
    return game.target or (game.rounds[-1].proposal if game.accepted else None)


def _saved_round(played: Round) -> _Round:
    reply: Literal["accept"] | _Reply
    match played.reply:
        case Accept():
            reply = "accept"
        case Split(cluster):
            reply = _Reply(split=sorted(cluster))
        case Merge(first, second):
            reply = _Reply(merge=(sorted(first), sorted(second)))
        case _:
            assert_never(played.reply)
    return _Round(played.proposal.lists(), reply)


def encode_round(played: Round) -> msgspec.Raw:
    """One round's JSON text, which is far smaller than its lists."""
    return msgspec.Raw(msgspec.json.encode(_saved_round(played)))


def encode_game(
    game: Transcript,
    learner: str | None = None,
    encode_round: Callable[[Round], object] = encode_round,
) -> bytes:
    """The contents of the game's file. Whoever saves a growing game can cache `encode_round`."""
    too_large = TooLarge(f"the game is past the limit of {MAX_BYTES:,} bytes for a saved one")
    # Every round lists every point, so this shows before the game is spelled out.
    if 2 * game.problem.m * game.queries > MAX_BYTES:
        raise too_large
    document = game_document(replace(game, target=_target(game), rounds=()), learner)
    document["rounds"] = list(map(encode_round, game.rounds))
    if len(data := msgspec.json.encode(document) + b"\n") > MAX_BYTES:
        raise too_large
    return data


def save_game(
    game: Transcript, path: str | os.PathLike[str], *, learner: str | None = None
) -> None:
    """Write a game to a file."""
    write_atomically(Path(path), encode_game(game, learner))


def load_game(path: str | os.PathLike[str], *, contract: Contract | None = None) -> Transcript:
    """Read a saved game, refusing one whose target or replies break the rules.

    The replies of a user's contract are checked only if that `contract` is given.
    """
    return open_game(Path(path), contract)[0]


def open_game(path: Path, contract: Contract | None = None) -> tuple[Transcript, str | None]:
    """As `load_game`, with the name of the learner if the file has it."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            if path.stat().st_size > MAX_BYTES or len(text := file.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise TooLarge(f"a saved game may have at most {MAX_BYTES:,} bytes")
        if not text.strip():
            raise InputError("it is empty")
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            fix = "; upgrade clusterproof" if header.format > FORMAT else ""
            raise InputError(f"it has format {header.format}, and this version reads {FORMAT}{fix}")
        if header.results:
            raise InputError("it is a report; give the file named in a result's `saved`")
        saved = msgspec.json.decode(text, type=_Game)
        return _transcript(saved, contract), saved.learner
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except TooLarge as error:
        raise TooLarge(f"{path} is too large to open: {error}") from None
    except RecursionError:
        raise TooLarge(f"{path} is not a valid saved game: it nests too deeply") from None
    except UnicodeError:
        raise InputError(f"{path} is not a valid saved game: it is not UTF-8 text") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{path} is not a valid saved game: {error!s:.300}") from None


def _refuse_nesting(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [x for each in inner for x in each if isinstance(x, list | dict)]
    if level:
        raise TooLarge(f"its class or contract nests more than {MAX_DEPTH} deep, the limit")


def _concepts(saved: dict[str, Any]) -> ConceptClass:
    _refuse_nesting(saved)
    parameters = dict(saved)
    if not isinstance(name := parameters.pop("name", None), str) or not name.strip():
        raise InputError("its class has no name")
    if (kind := built_in_classes().get(name)) is None:
        return ClassStandIn(name, parameters)
    return _made(kind, parameters, f"the class {name}")


def _contract(saved: dict[str, Any] | None) -> Contract:
    if saved is None:
        return TRUTHFUL
    _refuse_nesting(saved)
    parameters = dict(saved)
    if parameters.get("built_in") is False:
        users = msgspec.convert(saved, _UsersContract)
        return ContractStandIn(users.name, users.parameters)
    # A built-in contract is one that the package exports.
    name = str(parameters.pop("name", ""))
    exported = {snake_case(each): each for each in dir(clusterproof) if each[0].isupper()}
    kind = getattr(clusterproof, exported[name]) if name in exported else None
    if not (isinstance(kind, type) and issubclass(kind, Contract)) or kind is Contract:
        raise InputError(f"this version has no contract named {name!r:.80}")
    return _made(kind, parameters, f"the contract {name}")


def _made(kind: type[T], parameters: dict[str, Any], what: str) -> T:
    try:
        return kind(**parameters)
    except TypeError:
        raise InputError(f"{what} cannot have the parameters {parameters!r:.80}") from None


def _transcript(saved: _Game, given: Contract | None) -> Transcript:
    contract = _contract(saved.contract)
    if given is not None:
        if contract != as_contract(given):
            raise InputError(f"its contract is {contract!r}, not {given!r}")
        contract = given
    concepts = _concepts(saved.concepts)
    problem = Problem(saved.points, concepts, saved.k, seed=saved.seed, contract=contract)
    clusters = saved.target
    if clusters is None and saved.rounds and saved.rounds[-1].reply == "accept":
        clusters = saved.rounds[-1].proposal
    target = None
    if clusters is not None:
        unchecked = isinstance(concepts, ClassStandIn)
        target = Partition(clusters, problem.m) if unchecked else problem.target(clusters)
    rounds: list[Round] = []
    for number, each in enumerate(saved.rounds, 1):
        try:
            if rounds and rounds[-1].reply == Accept():
                raise InputError("the game goes on after an accept")
            rounds.append(_round(each, problem, target))
        except (InputError, Undecided) as error:
            raise InputError(f"round {number}: {error}") from None
    if target is None and is_by_quorum(contract):
        _refuse_conflict(problem, rounds)
    if stray := [point for point in saved.offending if not 0 <= point < problem.m]:
        raise InputError(f"there is no point {stray[0]} to be offending")
    flaw = Flaw(saved.claim or "", saved.reason, saved.offending, saved.traceback, saved.undecided)
    return Transcript(problem, target, tuple(rounds), flaw if saved.claim else None)


def _round(saved: _Round, problem: Problem, target: Partition | None) -> Round:
    proposal, reply = Partition(saved.proposal, problem.m), _reply(saved.reply)
    contract = problem.contract
    if target is None and is_by_quorum(contract):
        # With no target, a reply must at least be legal for the one that suits it best.
        apart, one = Partition.singletons(problem.m), Partition.from_labels([0] * problem.m)
        target = apart if isinstance(reply, Split) else one
    if target is None or (isinstance(contract, ContractStandIn) and reply != Accept()):
        legal = is_well_formed(reply, proposal)
    else:
        legal = is_legal(TRUTHFUL if reply == Accept() else contract, reply, proposal, target)
    if not legal:
        raise InputError(f"the teacher {why_illegal(reply, proposal, contract)}")
    return Round(proposal, reply)


def _refuse_conflict(problem: Problem, rounds: list[Round]) -> None:
    # Few games need this module, and it is large.
    from clusterproof.impl.human_teacher.contradictions import Consistency

    if conflict := Consistency(problem).conflict(rounds):
        if not conflict.rounds:
            raise InputError("its class has no target on its points")
        numbers = ", ".join(str(index + 1) for index in conflict.rounds)
        kind = "target in the class" if conflict.with_class else "target"
        raise InputError(f"no {kind} allows the replies of these rounds together: {numbers}")


def _reply(saved: Literal["accept"] | _Reply) -> Reply:
    match saved:
        case _Reply(split=list(cluster), merge=None):
            return Split(frozenset(cluster))
        case _Reply(split=None, merge=(first, second)):
            return Merge(frozenset(first), frozenset(second))
        case "accept":
            return Accept()
    raise InputError('a reply is "accept", a split or a merge')

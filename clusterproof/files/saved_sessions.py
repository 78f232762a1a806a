"""Where `run` saves its game, taking it up again, and sparing the games of other runs."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import msgspec

from clusterproof.files.atomic import locked, write_atomically
from clusterproof.files.saved_games import MAX_BYTES, encode_game, encode_round, open_game
from clusterproof.impl.human_teacher.session import Session
from clusterproof.spec.errors import InputError
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Transcript

_WAY_OUT = "Pass --restart to replace it, or --save FILE to keep it and start another."
# The digest of a file that is empty, or not there.
_NOTHING = hashlib.sha256().digest()


def default_path(points: Path, problem: Problem) -> Path:
    """A file for each input, class and k, so that trying another class disturbs no game."""
    stem = re.sub(r"[^\w.-]", "_", points.stem, flags=re.ASCII)[:80]
    # Relative, so that the game is still found once the whole folder has been moved.
    where = os.fsencode(os.path.relpath(points))
    key = hashlib.sha256(where + f"\0{problem.concepts!r} {problem.k}".encode()).hexdigest()
    return Path(".clusterproof", f"run-{stem}-{key[:8]}.json")


class GameFile:
    """The file that one run saves its game in. Only a `restart` replaces another game there."""

    def __init__(self, path: Path, problem: Problem, learner: str, restart: bool) -> None:
        self.path, self._problem, self._learner, self._restart = path, problem, learner, restart
        self._encode_round = cache(encode_round)
        # The digest of what this run last wrote or resumed, which is all that it may replace.
        self._ours = _NOTHING

    def occupied(self) -> bool:
        """Whether the file holds something that must be resumed or left alone."""
        return not self._restart and self._digest() != _NOTHING

    def resume(self, factory: Factory) -> Session:
        """The saved session, which must be of this problem and this learner."""
        digest = self._digest()
        with self._refusing("resume"):
            game = self._same_setting()
            if game.target is not None and not game.accepted:
                raise InputError("it has a target of its own, so a person was not teaching it")
            session = Session(factory, self._problem, game.rounds)
        self._ours = digest
        return session

    def require_same(self, target: Partition) -> None:
        """Refuse, before the game is played, a saved one that it cannot turn out to be."""
        with self._refusing("replace"):
            game = self._same_setting()
            if not game.accepted:
                raise InputError("it is an unfinished game")
            if game.target != target:
                raise InputError("it has another target")

    def save(self, game: Transcript) -> None:
        """Write the game. Saving it again after a reply encodes only the new round."""
        # A finished game is saved only once, so caching its rounds would only take memory.
        encode = encode_round if game.accepted else self._encode_round
        data = encode_game(game, self._learner, encode)
        digest = hashlib.sha256(data).digest()
        with locked(self.path):
            if not self._restart and self._digest() not in (_NOTHING, self._ours, digest):
                raise InputError(
                    f"this game was not saved: {self.path} holds one with other replies, "
                    f"from another run. {_WAY_OUT}"
                )
            write_atomically(self.path, data)
        self._ours, self._restart = digest, False

    def _digest(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
        except FileNotFoundError:
            return _NOTHING
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from None

    @contextmanager
    def _refusing(self, verb: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            message = f"cannot {verb} the game in {self.path}: {error}. {_WAY_OUT}"
            raise type(error)(message) from None

    def _same_setting(self) -> Transcript:
        game, learner = open_game(self.path)
        if game.flaw:
            raise InputError(f"it was saved against the claim {game.flaw.claim}")
        _refuse_another(game.problem, self._problem)
        if learner not in (None, self._learner):
            raise InputError(f"its learner is {learner}, not {self._learner}")
        return game


class _AnyGame(msgspec.Struct):
    """What every saved game has, even one that is damaged or of a later format."""

    format: int
    points: msgspec.Raw
    rounds: msgspec.Raw


def holds_a_game(path: Path) -> bool:
    """Whether the file is a saved game. The game itself is not checked."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            start = file.read(100)
            if not start.lstrip().startswith("{"):
                return False
            msgspec.json.decode(start + file.read(MAX_BYTES), type=_AnyGame)
    except (OSError, UnicodeError, RecursionError, msgspec.DecodeError):
        return False
    return True


def _refuse_another(saved: Problem, problem: Problem) -> None:
    for what, theirs, ours in (
        ("class", saved.concepts, problem.concepts),
        ("k", saved.k, problem.k),
        ("teacher", saved.contract, problem.contract),
        ("seed", saved.seed, problem.seed),
        ("number of points", saved.m, problem.m),
        ("number of coordinates", saved.dim, problem.dim),
    ):
        if theirs != ours:
            raise InputError(f"its {what} is {theirs!r}, not {ours!r}")
    for index, (old, new) in enumerate(zip(saved.points, problem.points, strict=True)):
        if old != new:
            raise InputError(f"its points are not the file's: point {index} (from 0) has changed")

"""Folders of saved games: where counterexamples go, and the corpus that a gate plays first."""

from __future__ import annotations

import hashlib
import os
import re
from dataclasses import replace
from pathlib import Path

from clusterproof.files.atomic import write_atomically
from clusterproof.files.saved_games import encode_game, load_game
from clusterproof.proofs.verdicts import Report, Result
from clusterproof.spec.errors import InputError
from clusterproof.spec.transcript import Transcript

FOLDER = Path(".clusterproof")


def with_games_saved(report: Report) -> Report:
    """Save each counterexample, under a name made from its contents so none replaces another."""
    return replace(report, results=tuple(map(_saved, report.results)))


def _saved(result: Result) -> Result:
    if result.counterexample is None:
        return result
    data = encode_game(result.counterexample)
    stem = re.sub(r"[^\w.]", "_", result.claim, flags=re.ASCII)[:150]
    path = FOLDER / f"{stem}-{hashlib.sha256(data).hexdigest()[:8]}.json"
    try:
        write_atomically(path, data)
    except InputError as error:  # a read-only folder must not cost the user the verdict
        return replace(result, detail=f"{result.detail} (not saved: {error})")
    return replace(result, saved=str(path))


def corpus_files(folder: str | os.PathLike[str]) -> list[Path]:
    """The folder's .json files, at any depth, in order of name."""
    return sorted(Path(folder).rglob("*.[jJ][sS][oO][nN]"))


def load_corpus(folder: str | os.PathLike[str] | None) -> list[Transcript]:
    """The games in the folder's files."""
    if folder is None:
        return []
    if not isinstance(folder, str | os.PathLike) or not Path(folder).is_dir():
        raise InputError(f"the corpus {folder} is not a folder; create it, or correct the path")
    return [load_game(path) for path in corpus_files(folder)]

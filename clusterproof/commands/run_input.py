"""What `run` is to do: the user's file read as a problem, and the learner that will play it."""

from __future__ import annotations

import argparse
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from clusterproof.commands.name_lookup import concepts_named, learner_for
from clusterproof.files.csv.labels import read_labels
from clusterproof.files.csv.layout import Table, read_table
from clusterproof.files.csv.points import Sample, read_sample
from clusterproof.files.csv.records import Layout
from clusterproof.spec.contract import TRUTHFUL, Noisy
from clusterproof.spec.errors import InputError, whole
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.views.text import Line, Span, counted

_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


@dataclass(frozen=True)
class Job:
    """`teacher` is the column that gives the `target`, if any. `learner` names the `factory`."""

    sample: Sample
    teacher: int | None
    target: Partition | None
    problem: Problem
    learner: str
    factory: Factory

    @cached_property
    def names(self) -> list[str] | None:
        """One name a point, if the file has them."""
        return self.sample.names(besides=self.teacher)

    def name(self, point: int) -> str:
        """A point in brief: the name in its row, if it has one, and its coordinates."""
        own = " ".join(self.names[point].split())[:40] if self.names else ""
        # The user's own spelling: 3.2 is easier to recognise than 16/5.
        cells = [self.sample.table.columns[i][point].strip() for i in self.sample.columns[:50]]
        text = "; ".join(cells) if any("," in cell for cell in cells) else ", ".join(cells)
        text = f"({text})" if own or len(cells) > 1 else text
        return f"{own} {text[:120]}{'…' * (len(text) > 120)}".lstrip()

    def row(self, point: int) -> str:
        """A point, and where to find it in the file."""
        return f"row {self.sample.table.numbers[point]}: {self.name(point)}"


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and looking for some would take as long as reading them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@_collector_paused()
def read_job(arguments: argparse.Namespace) -> Job:
    """Read the file as the options say."""
    concepts = concepts_named(arguments.concepts, arguments.q)
    if arguments.k is None and concepts.implied_k is None:
        raise InputError(f"--class {arguments.concepts} needs the most clusters, as in -k 3")
    contract = TRUTHFUL if arguments.noisy is None else Noisy(arguments.noisy)
    delimiter = _DELIMITERS.get(arguments.delimiter, arguments.delimiter)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"--delimiter takes one character, tab or space; got {delimiter!r}")
    skip = whole("--skip", arguments.skip, 0)
    wanted = [] if arguments.columns is None else arguments.columns.split(",")
    table = read_table(
        arguments.points,
        Layout(delimiter, arguments.header, skip, arguments.encoding, arguments.quotes),
        wanted + [arguments.target] * (arguments.target is not None),
    )
    teacher = None if arguments.target is None else table.find(arguments.target)
    chosen = [column for each in wanted for column in table.find_all(each)]
    if len({*chosen, teacher}) <= len(chosen):
        raise InputError("name each column once, in --columns or as --target")
    target = None
    if teacher is not None:
        target = read_labels(table, teacher, arguments.labels, arguments.na_is_label)
    mark, order = MARKS.get(arguments.decimal), concepts.alphabet_size
    sample = read_sample(table, chosen, besides=teacher, target=target, mark=mark, order=order)
    try:
        problem = Problem(sample.points, concepts, arguments.k, contract=contract)
    except InputError as error:
        raise type(error)(f"{error} (read from {_headings(table, sample.columns)})") from None
    return Job(sample, teacher, target, problem, *learner_for(arguments.learner, problem))


def _headings(table: Table, columns: list[int]) -> str:
    names = [*map(table.name, columns[:12]), *["…"] * (len(columns) > 12)]
    return f"{'column' if len(columns) == 1 else 'columns'} {', '.join(names)}"


def summary(job: Job) -> Iterator[Line]:
    """What was read and what was passed over, so that a wrong guess is seen."""
    table, used, problem = job.sample.table, job.sample.columns, job.problem
    yield [
        f"{table.path}: {counted(problem.m, 'point')} from row {table.numbers[0]} on, "
        f"with {counted(problem.dim, 'coordinate')} from {_headings(table, used)}"
    ]
    if table.titles:
        title = f"{counted(len(table.titles), 'row')}, from row {table.titles[0]} on"
        yield [Span(f"Passed over as a title: {title}", "dim")]
    if others := sorted({*range(len(table.columns))} - {*used, job.teacher}):
        yield [Span(f"Not used as coordinates: {_headings(table, others)}", "dim")]
    teacher = "you" if job.teacher is None else _headings(table, [job.teacher])
    yield [f"{job.learner} learns {problem.concepts!r} with k = {problem.k}, taught by {teacher}"]

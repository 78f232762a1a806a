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
DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
# What fits on a line or two: characters of a name and of a point, and headings.
_NAME_WIDTH, _POINT_WIDTH, _MOST_HEADINGS = 40, 120, 12


@dataclass(frozen=True)
class Job:
    """`target_column` gives the `target`, if there is one. `learner` names the `factory`."""

    sample: Sample
    target_column: int | None
    target: Partition | None
    problem: Problem
    learner: str
    factory: Factory

    @cached_property
    def names(self) -> list[str] | None:
        """One name a point, if the file has them."""
        return self.sample.names(besides=self.target_column)

    def name(self, point: int) -> str:
        """A point in brief: the name in its row, if it has one, and its coordinates."""
        own = " ".join(self.names[point].split())[:_NAME_WIDTH] if self.names else ""
        # The user's own spelling: 3.2 is easier to recognise than 16/5.
        columns = self.sample.columns[:_POINT_WIDTH]  # no more could fit
        cells = [self.sample.table.columns[i][point].strip() for i in columns]
        text = "; ".join(cells) if any("," in cell for cell in cells) else ", ".join(cells)
        text = f"({text})" if own or len(cells) > 1 else text
        return f"{own} {text[:_POINT_WIDTH]}{'…' * (len(text) > _POINT_WIDTH)}".lstrip()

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
    wanted = [] if arguments.columns is None else arguments.columns.split(",")
    named = wanted if arguments.target is None else [*wanted, arguments.target]
    table = read_table(arguments.points, _layout(arguments), named)
    column = None if arguments.target is None else table.find(arguments.target)
    chosen = [found for each in wanted for found in table.find_all(each)]
    if len({*chosen, column}) <= len(chosen):
        raise InputError("name each column once, in --columns or as --target")
    target = None
    if column is not None:
        target = read_labels(table, column, arguments.labels, arguments.na_is_label)
    mark, q = DECIMAL_MARKS.get(arguments.decimal), concepts.coordinates_below
    sample = read_sample(table, chosen, besides=column, target=target, mark=mark, q=q)
    try:
        problem = Problem(sample.points, concepts, arguments.k, contract=contract)
    except InputError as error:
        raise type(error)(f"{error} (read from {_headings(table, sample.columns)})") from None
    return Job(sample, column, target, problem, *learner_for(arguments.learner, problem))


def _layout(arguments: argparse.Namespace) -> Layout:
    delimiter = _DELIMITERS.get(arguments.delimiter, arguments.delimiter)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"--delimiter takes one character, tab or space; got {delimiter!r}")
    skip = whole("--skip", arguments.skip, 0)
    return Layout(delimiter, arguments.header, skip, arguments.encoding, arguments.quotes)


def _headings(table: Table, columns: list[int]) -> str:
    names = [*map(table.name, columns[:_MOST_HEADINGS]), *["…"] * (len(columns) > _MOST_HEADINGS)]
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
    if others := sorted({*range(len(table.columns))} - {*used, job.target_column}):
        yield [Span(f"Not used as coordinates: {_headings(table, others)}", "dim")]
    teacher = "you" if job.target_column is None else _headings(table, [job.target_column])
    yield [f"{job.learner} learns {problem.concepts!r} with k = {problem.k}, taught by {teacher}"]

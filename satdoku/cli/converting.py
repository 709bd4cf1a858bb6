"""`convert`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import click

from satdoku.batch.executors import executor_for, in_order
from satdoku.cli.batches import Batch, with_workers
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import json_option, output_option, with_inputs
from satdoku.cli.output import BAD_INPUT, progress, tell, write_lines
from satdoku.cli.questions import Answer, Question, Reply
from satdoku.errors import InputError, OptionError
from satdoku.formats.record import Record
from satdoku.formats.writing import WRITERS, checked_entry
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle

_ENDINGS = {"xml": "opensudoku", "txt": "line"}


@dataclass(frozen=True, kw_only=True)
class Describe(Question):
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        fields: dict[str, Any] = {"size": puzzle.size}
        if puzzle.candidates:
            fields["candidates"] = list(map(sorted, puzzle.candidates))
        if isinstance(record.solution, Grid):
            fields["solution"] = record.solution
        return Answer("ok", fields)


def _entry(name: str, record: Record) -> Reply:
    messages = [f"{record.place}: warning: {warning}" for warning in record.warnings]
    try:
        if isinstance(record.content, InputError):
            raise record.content
        if isinstance(record.solution, InputError):
            messages.append(f"{record.place}: warning: left out, {record.solution.cause}")
        solution = record.solution if isinstance(record.solution, Grid) else None
        return Reply("ok", checked_entry(name, record.content, solution), messages, {})
    except (InputError, OptionError) as error:
        messages.append(str(error) if isinstance(error, InputError) else f"{record.place}: {error}")
        return Reply("invalid", "", messages, {})


def _entries(name: str | None, records: list[Record]) -> list[Reply]:
    return list(map(partial(_entry, name) if name else Describe(as_json=True), records))


@click.command()
@with_inputs
@click.option(
    "--to", type=click.Choice(list(WRITERS)), metavar="FORMAT", help=f"{', '.join(WRITERS)}."
)
@output_option
@with_workers
@json_option
def convert(inputs: Inputs, to: str | None, output: str | None, batch: Batch, as_json: bool) -> int:
    """Write puzzles in another format.

    \b
    Examples:
      satdoku convert puzzles/set.txt --to csv -o set.csv
      satdoku convert puzzles/jigsaw.txt --json
    """
    ending = (output or "").lower().removesuffix(".gz").rpartition(".")[2]
    name = to or _ENDINGS.get(ending, ending)
    if not as_json and name not in WRITERS:
        raise click.UsageError("give --to FORMAT, or --json")
    statuses = Counter[str]()
    work = partial(_entries, None if as_json else name)

    def entries(executor: Executor | None, window: int) -> Generator[str, None, None]:
        with progress(inputs.estimate, bool(output)) as advance:
            # Without workers, one at a time: a pipe's answer must not wait for its next puzzle.
            singly = chain.from_iterable(work([record]) for record in inputs)
            for reply in in_order(work, inputs, executor, window) if executor else singly:
                statuses[reply.status] += 1
                for message in reply.messages:
                    tell(message)
                if reply.text:
                    yield reply.text
                advance(1)
        if statuses["invalid"] and output and inputs.includes(output):
            raise OptionError(f"{output} was left as it was, so that its bad records are not lost")

    with executor_for(batch.jobs, batch.scheduler) as workers, closing(entries(*workers)) as rest:
        if first := next(rest, None):
            every = chain([first], rest)
            write_lines(output, every if as_json else WRITERS[name].document(every))
    if batch != Batch():
        tell(f"{statuses['ok']:,} converted, {statuses['invalid']:,} invalid")
    return BAD_INPUT if statuses["invalid"] else 0

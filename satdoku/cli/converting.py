"""`convert`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import Any

import click

from satdoku.cli.batches import Batch, replies, with_workers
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
class Convert(Question):
    """With `as_json` a description; otherwise an entry of the format, and none for a bad record."""

    to: str

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        fields: dict[str, Any] = {"size": puzzle.size}
        if puzzle.candidates:
            fields["candidates"] = list(map(sorted, puzzle.candidates))
        if isinstance(record.solution, Grid):
            fields["solution"] = record.solution
        return Answer("ok", fields)

    def __call__(self, record: Record) -> Reply:
        if self.as_json:
            return super().__call__(record)
        messages = [f"{record.place}: warning: {warning}" for warning in record.warnings]
        try:
            if isinstance(record.content, InputError):
                raise record.content
            if isinstance(record.solution, InputError):
                messages.append(f"{record.place}: warning: left out, {record.solution.cause}")
            solution = record.solution if isinstance(record.solution, Grid) else None
            return Reply("ok", checked_entry(self.to, record.content, solution), messages, {})
        except (InputError, OptionError) as error:
            messages.append(
                str(error) if isinstance(error, InputError) else f"{record.place}: {error}"
            )
            return Reply("invalid", "", messages, {})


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
    answers = replies(Convert(to=name, as_json=as_json), inputs, batch)

    def entries() -> Generator[str, None, None]:
        with closing(answers), progress(inputs.estimate, bool(output)) as advance:
            for reply in answers:
                statuses[reply.status] += 1
                for message in reply.messages:
                    tell(message)
                if reply.text:
                    yield reply.text
                advance(1)
        if statuses["invalid"] and output and inputs.includes(output):
            raise OptionError(f"{output} was left as it was, so that its bad records are not lost")

    with closing(entries()) as rest:
        if first := next(rest, None):
            every = chain([first], rest)
            write_lines(output, every if as_json else WRITERS[name].document(every))
    if batch != Batch():
        tell(f"{statuses['ok']:,} converted, {statuses['invalid']:,} invalid")
    return BAD_INPUT if statuses["invalid"] else 0

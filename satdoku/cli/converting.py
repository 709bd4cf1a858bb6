"""`convert`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import click

from satdoku.cli.inputs import Inputs
from satdoku.cli.options import json_option, output_option, with_inputs
from satdoku.cli.output import BAD_INPUT, tell, write_lines
from satdoku.cli.questions import Answer, Question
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


@click.command()
@with_inputs
@click.option(
    "--to", type=click.Choice(list(WRITERS)), metavar="FORMAT", help=f"{', '.join(WRITERS)}."
)
@output_option
@json_option
def convert(inputs: Inputs, to: str | None, output: str | None, as_json: bool) -> int:
    """Write puzzles in another format.

    \b
    Examples:
      satdoku convert puzzles/set.txt --to csv -o set.csv
      satdoku convert puzzles/jigsaw.txt --json
    """
    ending = (output or "").rpartition(".")[2].lower()
    name = to or _ENDINGS.get(ending, ending)
    if not as_json and name not in WRITERS:
        raise click.UsageError("give --to FORMAT, or --json")
    describe, bad = Describe(as_json=True), 0

    def entry(record: Record) -> str:
        nonlocal bad
        if as_json:
            reply = describe(record)
            bad += reply.status == "invalid"
            for message in reply.messages:
                tell(message)
            return reply.text
        for warning in record.warnings:
            tell(f"{record.place}: warning: {warning}")
        try:
            if isinstance(record.content, InputError):
                raise record.content
            if isinstance(record.solution, InputError):
                tell(f"{record.place}: warning: left out, {record.solution.cause}")
            solution = record.solution if isinstance(record.solution, Grid) else None
            return checked_entry(name, record.content, solution)
        except (InputError, OptionError) as error:
            tell(str(error) if isinstance(error, InputError) else f"{record.place}: {error}")
            bad += 1
            return ""

    def entries() -> Iterator[str]:
        yield from filter(None, map(entry, inputs))
        if bad and output and inputs.includes(output):
            raise OptionError(f"{output} was left as it was, so that its bad records are not lost")

    rest = entries()
    if first := next(rest, None):
        every = chain([first], rest)
        write_lines(output, every if as_json else WRITERS[name].document(every))
    return BAD_INPUT if bad else 0

"""`convert`."""

import io
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import click

from satdoku.batch.converting import Losses, entry_for, only_solution, require_place_for_solution
from satdoku.cli.batch_output import Batch, Reply, outlet_for, with_batch
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import json_option, timeout_option, with_inputs
from satdoku.cli.output import content_of, exit_status, tell
from satdoku.cli.question import Answer, Question, replies
from satdoku.errors import Unknown
from satdoku.files.writing import format_ending
from satdoku.formats.record import Record
from satdoku.formats.table import WRITERS, format_for_ending
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle


@dataclass(frozen=True, kw_only=True)
class ConvertQuestion(Question):
    """With `as_json` a description; otherwise an entry of the format."""

    to: str
    with_solution: bool = False

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        if self.as_json:
            return self._description(puzzle, record)
        try:
            text, lost = entry_for(record, self.to, self.with_solution, self.timeout)
        except Unknown as error:
            return Answer("unknown", {}, notes=[str(error)])
        return Answer("ok", {}, text, extra=(record.place, lost))

    def text(self, puzzle: Puzzle, answer: Answer) -> str:
        return answer.brief

    def _description(self, puzzle: Puzzle, record: Record) -> Answer:
        fields: dict[str, Any] = {"size": puzzle.size}
        if puzzle.candidates:
            fields["candidates"] = list(map(sorted, puzzle.candidates))
        if self.with_solution:
            fields["solution"] = only_solution(record, self.timeout)
        elif isinstance(record.solution, Grid) and not record.is_entered:
            fields["solution"] = record.solution
        words = {"author": puzzle.author, "description": puzzle.description}
        return Answer("ok", fields | {name: text for name, text in words.items() if text})

    def pieces(
        self, records: Iterable[Record], on: Batch, done: Counter[str]
    ) -> Generator[Reply, None, None]:
        """The rest of the file. An entry waits until it is known whether another follows."""
        if self.as_json:
            yield from replies(self, records, on, done.total())
            return
        form, losses, first = WRITERS[self.to], Losses(self.to), not done["ok"]
        held, failed = "", Counter[str]()

        def released(last: bool) -> Iterator[Reply]:
            if held:
                yield Reply("ok", form.framed(held, first, last=last))
            yield from (Reply(status, "", puzzles=count) for status, count in failed.items())

        for reply in replies(self, records, on, done.total()):
            tell(*reply.messages)
            if reply.status != "ok":
                failed[reply.status] += 1
                continue
            place, lost = reply.extra
            if lost and (news := losses.news(lost)):
                tell(f"{place}: warning: {news}")
            yield from released(last=False)
            first, held, failed = first and not held, reply.text, Counter()
        yield from released(last=True)


@click.command()
@with_inputs
@click.option(
    "--to", type=click.Choice(list(WRITERS)), metavar="FORMAT", help=f"{', '.join(WRITERS)}."
)
@click.option(
    "--with-solution", is_flag=True, help="Store the answer, which must be unique, for checking."
)
@with_batch
@timeout_option
@json_option
def convert(
    inputs: Inputs,
    to: str | None,
    with_solution: bool,
    batch: Batch,
    timeout: float | None,
    as_json: bool,
) -> int:
    """Write puzzles in another format.

    \b
    Examples:
      satdoku convert puzzles/set.txt --to csv -o set.csv
      satdoku convert puzzles/jigsaw.txt --json
      satdoku convert puzzles/jigsaw.txt --to sudokupad-link --with-solution
    """
    name = to or format_for_ending(format_ending(batch.output or "")) or ""
    if not as_json and name not in WRITERS:
        raise click.UsageError("give --to FORMAT, or --json")
    if to and as_json:
        tell(f"warning: --json describes the puzzles, and ignores --to; leave it out to get {to}")
    if with_solution and not as_json:
        require_place_for_solution(name)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        # As with -o, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    question = ConvertQuestion(
        to=name, with_solution=with_solution, timeout=timeout, as_json=as_json
    )
    with outlet_for(batch, inputs, writes=["json" if as_json else content_of(name)]) as outlet:
        outlet.take(question.pieces(inputs, batch, outlet.statuses), inputs.estimate)
    outlet.summarise(bool(batch.jobs or batch.scheduler))
    return exit_status(outlet.statuses)

"""A question that a command asks of every puzzle, and how its answers are printed."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from time import perf_counter
from typing import Any, NamedTuple, cast

import click

from satdoku.batch.executors import Parallelism
from satdoku.cli.batch_output import Batch, Reply, outlet_for, with_batch
from satdoku.cli.inputs import Inputs, warnings_of
from satdoku.cli.options import Decorator, stacked, with_inputs
from satdoku.cli.output import emit, exit_status, tell, use_colour
from satdoku.errors import InputError, OutOfTime, SatdokuError, UnreadRules
from satdoku.formats.record import Record
from satdoku.formats.text.one_line import expanded
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.puzzle import Puzzle
from satdoku.render.stories import Story
from satdoku.render.terminal import tell_story


class Answer(NamedTuple):
    """`fields` go into JSON, `brief` is for a batch, and `story` is for a puzzle on its own."""

    status: str
    fields: dict[str, Any]
    brief: str = ""
    story: Callable[[], Story] | None = None
    notes: Sequence[str] = ()
    extra: Any = None  # for the command's closing summary
    reason: str = ""  # why it is `unknown`; this takes the place of `brief`


@frozen_dataclass(kw_only=True)
class Question(ABC):
    """Its fields are the command's options. It is pickled, to be sent to other processes."""

    as_json: bool = False
    stats: bool = False
    timeout: float | None = None
    alone: bool = False  # there is one puzzle, so it is shown as a board
    colour: bool = False

    @abstractmethod
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer: ...

    def compiles(self, puzzles: int) -> bool:
        """Whether a batch of about so many takes the array path."""
        return False

    def line(self, puzzle: str, answer: Answer) -> str:
        return f"{puzzle}\t{answer.brief or answer.status}"

    def text(self, puzzle: Puzzle, answer: Answer) -> str:
        """What is printed without `--json`."""
        if self.alone and answer.story:
            return tell_story(answer.story(), self.colour)
        if self.alone:
            return answer.brief or answer.status
        from satdoku.formats.writing import puzzle_line  # a lone puzzle needs no writer

        return self.line(puzzle_line(puzzle), answer)

    def __call__(self, record: Record) -> Reply:
        puzzle, work, start = record.content, Counter[str](), perf_counter()
        if isinstance(puzzle, InputError):
            return self._invalid(record, str(puzzle))
        try:
            answer = self.ask(puzzle, record, work)
        except OutOfTime:
            answer = Answer("unknown", {})
        except UnreadRules as error:
            answer = Answer("unknown", {}, reason=str(error))
        except InputError as error:
            return self._invalid(record, str(error.at(record.source, record.line)))
        except SatdokuError as error:
            return self._invalid(record, f"{record.place}: {error}")
        if answer.reason:
            fields = answer.fields | {"reason": answer.reason}
            answer = answer._replace(fields=fields, brief=f"unknown: {answer.reason}")
        stats = {"seconds": round(perf_counter() - start, 6), **work} if self.stats else {}
        notes = [*(f"warning: {warning}" for warning in record.warnings), *answer.notes]
        if self.as_json:
            extras = {"title": puzzle.title, "notes": notes, "stats": stats}
            fields = answer.fields | {name: value for name, value in extras.items() if value}
            text = _json(answer.status, fields, puzzle)
        else:
            text = self.text(puzzle, answer)
        messages = [f"{record.place}: {note}" for note in notes]
        return Reply(answer.status, text, messages, stats, answer.extra)

    def _invalid(self, record: Record, error: str) -> Reply:
        text = "" if self.alone else "invalid"
        if self.as_json:
            text = _json("invalid", {"error": error})
        return Reply("invalid", text, [*warnings_of(record), error])


def _json(status: str, fields: dict[str, Any], puzzle: Puzzle | None = None) -> str:
    from satdoku.batch.json_fields import json_line, puzzle_fields

    return json_line(status, **(puzzle_fields(puzzle, **fields) if puzzle else fields))


def _after(records: Iterable[Record], done: int) -> Iterator[Record]:
    """The records without the first so many puzzles."""
    for record in records:
        if not done:
            yield record
        elif done < record.weight:
            yield from islice(expanded(record), done, None)
        done = max(0, done - record.weight)


def replies(
    question: Question,
    records: Iterable[Record],
    on: Parallelism,
    done: int = 0,
    fast: bool = False,
) -> Generator[Reply, None, None]:
    """The first `done` puzzles are skipped. `fast` takes the array path."""
    if not fast:
        return on.each(question, _after(records, done))
    from satdoku.cli.array_path import answer_chunk

    work = partial(answer_chunk, cast(Any, question))  # only a `Solving` is ever fast
    return on.map(work, _after(records, done), attrgetter("weight"))


def ask(
    question: Question,
    inputs: Inputs,
    batch: Batch,
    watch: Callable[[Reply], None] = lambda reply: None,
) -> int:
    """Answer and print, in input order. Gives the exit status."""
    fast = question.compiles(inputs.rough_count()) and not inputs.hints.meanings
    records = iter(replace(inputs, hints=replace(inputs.hints, bulk=True)) if fast else inputs)
    head = list(islice(records, 0 if question.as_json else 2))
    alone = sum(record.weight for record in head) == 1
    totals: dict[str, float] = {}

    def watched(done: int) -> Generator[Reply, None, None]:
        for reply in replies(question, chain(head, records), batch, done, fast and not alone):
            for name, amount in (reply.stats or {}).items():
                totals[name] = totals.get(name, 0) + amount
            watch(reply)
            yield reply

    with outlet_for(batch, inputs, writes=["json" if question.as_json else "text"]) as outlet:
        if alone:
            question = replace(question, alone=True, colour=use_colour() and not outlet.journal)
        outlet.take(watched(outlet.statuses.total()), None if alone else inputs.estimate)
    if totals and not question.as_json:
        totals["seconds"] = perf_counter() - outlet.began
        tell(", ".join(f"{name} {round(amount, 4)}" for name, amount in totals.items()))
    outlet.summarise(batch != Batch())
    return exit_status(outlet.statuses)


def question_command(make: Callable[..., Question], *options: Decorator) -> Any:
    """The command that asks `make(**options)` of every input. Its help is `make`'s docstring."""

    def command(inputs: Inputs, batch: Batch, **settings: Any) -> int:
        return ask(make(**settings), inputs, batch)

    named = click.command(make.__module__.rpartition(".")[2], help=make.__doc__)
    return stacked(named, with_inputs, *options, with_batch)(command)


def report(status: str, fields: dict[str, Any], story: Story, as_json: bool) -> int:
    """Print the one answer of a command that takes no batch; the result is the exit status."""
    emit(_json(status, fields) if as_json else tell_story(story, use_colour()))
    return exit_status([status])

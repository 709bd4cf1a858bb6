"""Running a question over the inputs: in parallel if asked, to a file that can be resumed."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from time import perf_counter

import click

from satdoku import __version__
from satdoku.batch.executors import executor_for, in_order
from satdoku.batch.resuming import Journal, digest_of
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import bundle, output_option
from satdoku.cli.output import emit, progress, tell, worst
from satdoku.cli.questions import EXIT_STATUS, Question, Reply
from satdoku.formats.record import Record
from satdoku.formats.text import expanded


@dataclass(frozen=True)
class Batch:
    jobs: int | None = None
    scheduler: str | None = None
    output: str | None = None
    resume: bool = False

    def __post_init__(self) -> None:
        if self.jobs and self.scheduler:
            raise click.UsageError("give --jobs or --scheduler, not both")
        if self.resume and not self.output:
            raise click.UsageError("--resume needs -o FILE")


_PARALLEL = {
    "jobs": click.option(
        "--jobs", "-j", type=click.IntRange(1, 512), metavar="N", help="Use N processes."
    ),
    "scheduler": click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster."),
    "output": output_option,
}
with_workers = bundle("batch", Batch, **_PARALLEL)
with_batch = bundle(
    "batch",
    Batch,
    **_PARALLEL,
    resume=click.option("--resume", is_flag=True, help="Continue a killed run into FILE."),
)


def _each(question: Question, chunk: list[Record]) -> list[Reply]:
    return list(map(question, chunk))


def replies(
    question: Question, records: Iterable[Record], batch: Batch, fast: bool = False
) -> Generator[Reply, None, None]:
    work = _each
    if fast:
        from satdoku.cli.array_path import answer_chunk as work
    with executor_for(batch.jobs, batch.scheduler) as (executor, window):
        if executor or fast:
            yield from in_order(
                partial(work, question), records, executor, window, attrgetter("weight")
            )
        else:  # one at a time, so that a pipe's answer does not wait for its next puzzle
            yield from map(question, records)


def _after(records: Iterator[Record], done: int) -> Iterator[Record]:
    for record in records:
        if done < record.weight:
            yield from islice(expanded(record), done, None) if done else [record]
        done = max(0, done - record.weight)


def _journal(inputs: Inputs, batch: Batch, output: str) -> Journal:
    if inputs.includes(output):
        raise click.UsageError(f"{output} is an input, and would be lost")
    if batch.resume and inputs.is_stream:
        raise click.UsageError("--resume needs files: a stream cannot be shown to be the same")
    context = click.get_current_context()
    options = {
        k: v for k, v in context.params.items() if k not in (*_PARALLEL, "resume", "arguments")
    }
    identity = f"{__version__} {context.command.name} {sorted(options.items())}"
    return Journal(output, digest_of(inputs.arguments), identity, batch.resume)


def run(
    question: Question, inputs: Inputs, batch: Batch, watch: Callable[[Reply], None] | None = None
) -> int:
    """Answer and print, in input order; the result is the exit status."""
    output, began = None if batch.output == "-" else batch.output, perf_counter()
    fast = question.compiles(inputs.rough_count())
    records = iter(replace(inputs, hints=replace(inputs.hints, bulk=True)) if fast else inputs)
    head = list(islice(records, 0 if question.as_json else 2))
    alone = sum(record.weight for record in head) == 1
    question = replace(question, alone=alone, colour=question.colour and not output)
    totals: dict[str, float] = {}
    with ExitStack() as resources:
        journal = (
            resources.enter_context(closing(_journal(inputs, batch, output))) if output else None
        )
        statuses = Counter(journal.statuses if journal else ())
        advance = resources.enter_context(
            progress(None if alone else inputs.estimate, bool(output))
        )
        advance(statuses.total())
        answers = replies(
            question, _after(chain(head, records), statuses.total()), batch, fast and not alone
        )
        for reply in resources.enter_context(closing(answers)):
            if journal:
                journal.add(reply.text, reply.status, reply.puzzles)
            elif reply.text:
                emit(reply.text)
            for message in reply.messages:
                tell(message)
            statuses[reply.status] += reply.puzzles
            for name, amount in reply.stats.items():
                totals[name] = totals.get(name, 0) + amount
            if watch:
                watch(reply)
            advance(reply.puzzles)
        if journal:  # a mistyped input must not wipe out earlier results
            journal.finish(keep=set(statuses) != {"invalid"})
    if totals and not question.as_json:
        totals["seconds"] = perf_counter() - began
        tell(", ".join(f"{name} {round(amount, 4)}" for name, amount in totals.items()))
    if statuses.total() > 1 and (batch != Batch() or sys.stderr.isatty()):
        verdicts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
        tell(f"{statuses.total():,} puzzles in {perf_counter() - began:.1f} s: {verdicts}")
    return worst(EXIT_STATUS.get(status, 0) for status in statuses)

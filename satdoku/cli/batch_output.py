"""A batch's options, and its output: standard output, or a file that a killed run can continue."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from satdoku.batch.executors import Parallelism
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import bundle, output_option
from satdoku.cli.output import check_output, emit, progress, tell
from satdoku.errors import OptionError, SolverError
from satdoku.model.deferred import frozen_dataclass

if TYPE_CHECKING:
    from satdoku.batch.resuming import Journal

# A run may be resumed with other values for these. The inputs are compared by content instead.
_FREE = "jobs", "scheduler", "output", "resume", "arguments", "against"


class Reply(NamedTuple):
    """An answer made ready to print."""

    status: str
    text: str
    messages: Sequence[str] = ()
    stats: dict[str, float] | None = None
    extra: Any = None
    puzzles: int = 1  # the array path answers many at once
    memo: bytes = b""  # what a resumed run must remember of it


@frozen_dataclass
class Batch(Parallelism):
    output: str | None = None
    resume: bool = False

    def __post_init__(self) -> None:
        if self.jobs and self.scheduler:
            raise click.UsageError("give --jobs or --scheduler, not both")
        if self.resume and not self.output:
            raise click.UsageError("--resume needs -o FILE")


jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 512), metavar="N", help="Use N processes."
)
_PARALLEL = {
    "jobs": jobs_option,
    "scheduler": click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster."),
}
with_workers = bundle("batch", Batch, **_PARALLEL)
_RESUME = click.option(
    "--resume", is_flag=True, help="Fail, and do not start anew, if FILE's stopped run was another."
)
with_batch = bundle("batch", Batch, **_PARALLEL, output=output_option, resume=_RESUME)


class Outlet:
    """`statuses` counts the replies so far, those of the run that is being resumed included.

    `remembered` is that run's memos, joined.
    """

    def __init__(self, journal: "Journal | None") -> None:
        self.journal = journal
        self.statuses = journal.statuses if journal else Counter[str]()
        self.remembered = journal.remembered if journal else b""
        self.began = perf_counter()

    def take(
        self,
        replies: Generator[Reply, None, None],
        total: Callable[[], int | None] | None,
        always: bool = False,
    ) -> None:
        """Write each reply and its messages. `total` and `always` are for the progress bar."""
        with progress(total, bool(self.journal) or always) as advance, closing(replies):
            advance(self.statuses.total())
            for reply in replies:
                self.statuses[reply.status] += reply.puzzles
                if self.journal:
                    self.journal.add(reply.text, reply.memo)
                elif reply.text:
                    emit(reply.text)
                tell(*reply.messages)
                advance(reply.puzzles)

    def summarise(self, asked: bool) -> None:
        if self.statuses.total() > 1 and (asked or sys.stderr.isatty()):
            counts = ", ".join(f"{n:,} {status}" for status, n in self.statuses.most_common())
            seconds = perf_counter() - self.began
            tell(f"{self.statuses.total():,} puzzles in {seconds:.1f} s: {counts}")


def _journal(output: str, resume: bool, sources: tuple[Inputs, ...]) -> "Journal":
    from satdoku.batch.resuming import Journal, digest_of

    check_output(f"{output}.satdoku-part", None, *sources)
    has_stream = any(inputs.is_stream for inputs in sources)
    if resume and has_stream:
        raise click.UsageError("--resume needs files: a stream cannot be shown to be the same")
    context = click.get_current_context()
    options = {"the command": str(context.command.name)}
    for option in context.command.params:
        if option.name in context.params and option.name not in _FREE:
            options[max(option.opts, key=len)] = repr(context.params[option.name])
    digests = " ".join(digest_of(inputs.arguments) for inputs in sources)
    if has_stream:  # it is the same as no other input
        digests = os.urandom(16).hex()
    journal = Journal(output, digests, options, resume)
    if journal.news:
        tell(journal.news)
    return journal


@contextmanager
def outlet_for(
    batch: Batch, *sources: Inputs, writes: list[str], worthless: str = "invalid"
) -> Iterator[Outlet]:
    """A file is put in place at the end, unless every reply had the `worthless` status."""
    output, resume = batch.output, batch.resume
    check_output(output, writes, *sources)
    journal = None
    with ExitStack() as resources:
        if output and output != "-":
            if os.path.isfile(output) or not os.path.exists(output):
                journal = resources.enter_context(closing(_journal(output, resume, sources)))
            elif resume:
                raise OptionError(f"{output} is not a regular file")
            else:
                device = resources.enter_context(open(output, "w", errors="backslashreplace"))
                resources.enter_context(redirect_stdout(device))
        try:
            yield Outlet(journal)
            if journal:
                keep = set(journal.statuses) != {worthless}
                journal.finish(keep)
                if not keep:
                    tell(f"{output} was not written")
        except (KeyboardInterrupt, SolverError):
            if journal and journal.statuses and not any(s.is_stream for s in sources):
                tell(f"the same command goes on into {output}")
            raise
        except OptionError:
            if journal and not journal.statuses:
                journal.finish(keep=False)
            raise

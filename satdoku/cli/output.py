"""Results go to standard output or a file that is checked first; messages, to standard error."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from satdoku.errors import OptionError
from satdoku.files.writing import format_ending, replacing, require_writable

if TYPE_CHECKING:
    from satdoku.cli.inputs import Inputs

NEGATIVE, BAD_INPUT, OUT_OF_TIME, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141
_NEGATIVES = "none multiple broken incomplete stuck disagree rejected too_loose too_tight wrong_givens".split()
# A kind of content -> the endings that promise it. Other endings, such as txt, promise nothing.
_ENDINGS = {
    "dimacs": "cnf dimacs",
    "wcnf": "wcnf",
    "opb": "opb",
    "lp": "lp",
    "mps": "mps",
    "cpsat": "cpsat pbtxt textproto txtpb",
    "smtlib": "smt smt2",
    "minizinc": "mzn",
    "json": "json jsonl ndjson yaml yml",
    "toml": "toml",
    "opensudoku": "xml opensudoku",
    "dzn": "dzn mzn",
    "text": "csv tsv sdk sdm sdx ss",
    "pictures": "pdf svg",
    "a web page": "html",
    "what no command writes": "qdimacs icnf wbo fzn aig aag drat lrat xlsx xls ods "
    "parquet npy npz pkl png jpg jpeg gif docx zip xz bz2 zst 7z tar",
}
_PROMISED = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}


def exit_status(statuses: Collection[str]) -> int:
    """For the worst of these answers."""
    if "invalid" in statuses:
        return BAD_INPUT
    if "unknown" in statuses:
        return OUT_OF_TIME
    return NEGATIVE if any(status in statuses for status in _NEGATIVES) else 0


def printable(text: str) -> str:
    """Text from a file, without what a terminal would take for a command."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def tell(*messages: str) -> None:
    for message in messages:
        print(f"satdoku: {printable(message)}", file=sys.stderr, flush=True)


def emit(text: str) -> None:
    """Whole lines. A long text can block in mid-line, so Ctrl-C waits until it is out."""
    if len(text) <= 4000 or threading.current_thread() is not threading.main_thread():
        sys.stdout.write(text + "\n")
        sys.stdout.flush()
        return
    caught: list[object] = []
    handler = signal.signal(signal.SIGINT, lambda *signalled: caught.append(signalled))
    try:
        print(text, flush=True)
    finally:
        signal.signal(signal.SIGINT, handler)
    if caught:
        raise KeyboardInterrupt


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the header. No cell is cut to fit the window."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(rows[0]):
        table.add_column(title, justify="right" if index else "left")
    for row in rows[1:]:
        table.add_row(*map(Text, row))
    console = Console(width=400)
    with console.capture() as captured:
        console.print(table)
    emit(captured.get().rstrip("\n"))


@contextmanager
def progress(
    total: Callable[[], int | None] | None, to_file: bool = False
) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, unless the results scroll by there. It gives a function to advance it."""
    if total is None or not sys.stderr.isatty() or (sys.stdout.isatty() and not to_file):
        yield lambda steps: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("{task.fields[rate]:,.0f} a second"),
        bars.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total(), rate=0)
        yield lambda steps: bar.update(task, advance=steps, rate=bar.tasks[0].speed or 0)


def write_lines(path: str | None, lines: Iterable[str]) -> None:
    """To a file, whole or not at all; or without one, to standard output."""
    if path in (None, "-"):
        for line in lines:
            sys.stdout.write(f"{line}\n")
        return
    with replacing(str(path)) as stream:
        stream.writelines(f"{line}\n".encode(errors="replace") for line in lines)


def content_of(format: str) -> str:
    """The kind of content that one of `convert`'s formats is."""
    return "json" if format == "fpuzzles" else _PROMISED.get(format, "text")


def check_output(output: str | None, writes: Collection[str] | None, *sources: "Inputs") -> None:
    """Refuse an input, a file that cannot be written, and an ending that fits none of `writes`."""
    if not output or output == "-":
        return
    if any(inputs.includes(output) for inputs in sources):
        raise click.UsageError(f"{output} is an input, and would be lost")
    if not os.path.isdir(os.path.dirname(os.path.realpath(output))):
        raise OptionError(f"{output}: there is no such directory")
    require_writable(output)
    ending = format_ending(output)
    fitting = [own for kind in writes or () for own in _ENDINGS.get(kind, "").split()]
    if writes and ending in _PROMISED and ending not in fitting:
        raise click.UsageError(
            f"{output}: .{ending} names another format, and this would write "
            f"{' or '.join(writes)}; choose another ending"
        )

"""The `satdoku` command, and how every failure becomes one line and an exit status."""

import atexit
import contextlib
import importlib
import io
import os
import re
import sys
import threading
import warnings
from collections.abc import Iterator
from typing import Any

import click

from satdoku import __version__
from satdoku.cli.output import BAD_INPUT, INTERRUPTED, OUT_OF_TIME, PIPE_CLOSED, tell
from satdoku.errors import SatdokuError, Unknown

# Each is defined in `commands/NAME.py`, which is imported only when needed.
COMMANDS = (
    "solve unique count optimize candidates crosscheck diagnose prove verify encode decode compare audit "
    "check explain rate generate render convert dedupe prompt lab course mark"
).split()
_DASHED_PUZZLE = re.compile(r"-[-0-9A-Z.,\s]{15,}")


def _in_words(error: Exception) -> str:
    if isinstance(error, SatdokuError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'output'}: {(error.strerror or str(error)).lower()}"
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{os.path.basename(place.filename)}, line {place.lineno}"
    return f"unexpected {type(error).__name__} in {where}: {error}"


@contextlib.contextmanager
def _failures_told(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except KeyboardInterrupt:
        ctx.exit(INTERRUPTED)
    except BrokenPipeError:
        with contextlib.suppress(OSError):  # or Python complains when it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        ctx.exit(PIPE_CLOSED)
    except Exception as error:  # Python would exit with 1, which here is a negative answer
        tell(_in_words(error))
        ctx.exit(OUT_OF_TIME if isinstance(error, Unknown) else BAD_INPUT)


class Satdoku(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"satdoku.cli.commands.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A puzzle whose blanks are dashes is no option.
        args = [f" {a}" if _DASHED_PUZZLE.fullmatch(a) else a for a in args]
        with _failures_told(ctx):  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_told(ctx), warnings.catch_warnings():
            warnings.showwarning = lambda message, *place: tell(f"warning: {message}")
            status = super().invoke(ctx) or 0
            sys.stdout.flush()
        ctx.exit(status)


@click.group(cls=Satdoku, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="satdoku", message="%(prog)s %(version)s")
def cli() -> None:
    """Sudoku as SAT, CP-SAT and ILP.

    An INPUT is a file, - for standard input, or the puzzle itself.

    \b
    Examples:
      satdoku solve 1.3...2..1.3.3..
      satdoku unique puzzles.txt --json
      satdoku crosscheck --random 30 --seed 1

    \b
    Exit status: 0 success, 1 a negative answer, 2 bad input or usage,
    3 unknown, 130 interrupted.
    """


def _leave(status: int) -> None:
    """Python's own exit frees every object, waits for a thread that is loading Numba, and pulls
    the library from under a solver that was abandoned.
    """
    atexit._run_exitfuncs()
    if sys.stdout:
        with contextlib.suppress(OSError):
            sys.stdout.flush()
    os._exit(status)


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="satdoku")
    except (SystemExit, OSError) as end:  # the latter if even standard error cannot be written
        code = getattr(end, "code", None)
        status = code if isinstance(code, int) else BAD_INPUT
        # This runs once a caller, such as a profiler, has finished, and before threads are awaited.
        threading._register_atexit(_leave, status)  # type: ignore[attr-defined]
        sys.exit(status)

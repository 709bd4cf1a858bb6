"""`audit`."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

import click

from satdoku.batch.executors import Parallelism
from satdoku.batch.json_fields import json_line
from satdoku.cli.batch_output import jobs_option
from satdoku.cli.commands.decode import with_told
from satdoku.cli.inputs import stream_of
from satdoku.cli.options import json_option, time_limit
from satdoku.cli.output import emit, exit_status, printable, tell
from satdoku.cli.question import report
from satdoku.errors import InputError, SatdokuError
from satdoku.files.reading import lines_of, opened
from satdoku.files.writing import csv_line, format_ending
from satdoku.render.audit import COLUMNS, audit_cells, audit_line, audit_story
from satdoku.study.audit import Audit, audit_submission
from satdoku.study.submissions.readings import CODES, Told
from satdoku.study.submissions.submission import read_submission, with_literals

_DIMACS_LINE = re.compile(r"\s*(p\s+cnf\b[^{%]*|-[0-9]+\s+-?[0-9]+\s+0\s*)")


def _is_formula(path: str) -> bool:
    if format_ending(path) in ("cnf", "dimacs"):
        return True
    try:
        with opened(path) as stream:
            return any(map(_DIMACS_LINE.fullmatch, islice(lines_of(stream), 5000)))
    except InputError:
        return not os.access(path, os.R_OK)  # then its row will say so


def _formulas_in(folder: str) -> Iterator[str]:
    """At any depth, but for hidden files."""
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(name for name in names if not name.startswith(".")):
            path = os.path.join(parent, name)
            if os.path.isfile(path) and _is_formula(path):
                yield path
            else:
                tell(f"{path}: skipped, as it does not look like a CNF")
    yield from (error.filename for error in unreadable)


def _paths(arguments: Iterable[str]) -> list[str]:
    paths: list[str] = []
    for argument in arguments:
        if argument == "-":
            raise click.UsageError("standard input takes one formula alone, and no --csv")
        paths += _formulas_in(argument) if os.path.isdir(argument) else [argument]
    if not paths:
        raise InputError("there is no CNF file here", ", ".join(arguments))
    return paths


def _audit_of(path: str, told: Told, timeout: float) -> Audit:
    with stream_of(path) as stream:
        return audit_submission(partial(read_submission, lines_of(stream)), told, timeout)


def _audit_or_cause(path: str, told: Told, timeout: float) -> Audit | str:
    try:
        return _audit_of(path, told, timeout)
    except SatdokuError as error:
        return str(error).removeprefix(path).lstrip(":, ")


def _fields(path: str, found: Audit | str) -> dict[str, Any]:
    if isinstance(found, str):
        return {"file": path, "error": found}
    read = {"size": found.board.size, "box": found.board.box, "numbering": found.numbering}
    fields = {"file": path, **(dict.fromkeys(read) if found.numbering == "unknown" else read)}
    for name, value in vars(found).items():
        if name not in ("board", "numbering", "status") and not name.startswith("blame_"):
            fields[name] = None if value == "" else value
    blame = zip(found.blame_lines, found.blame_clauses, found.blame_words, strict=True)
    return fields | {
        "accepted": found.accepted or None,
        "blame": [
            {"line": line, "clause": clause, "words": words} for line, clause, words in blame
        ],
        "families": {name: family._asdict() for name, family in found.families.items()},
    }


def _warn(path: str, found: Audit) -> None:
    for warning in found.warnings:
        tell(f"{path}: warning: {warning}")


def _print_row(path: str, found: Audit | str, width: int, as_json: bool, as_csv: bool) -> str:
    """It returns the row's status."""
    cells = {"status": "invalid", "detail": found} if isinstance(found, str) else audit_cells(found)
    if as_json:
        emit(json_line(cells["status"], **_fields(path, found)))
    elif as_csv:
        row = [path, *(cells.get(name, "") for name in COLUMNS[1:])]
        sys.stdout.write(csv_line(map(printable, row)))
    else:
        if isinstance(found, Audit):
            _warn(path, found)
            found = audit_line(found)
        emit(printable(f"{path:<{width}}  {cells['status']:<12}  {found}"))
    return cells["status"]


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE.cnf|FOLDER...")
@click.option("--ignore-givens", is_flag=True, help="Set unit clauses aside, and show them.")
@with_told
@click.option(
    "--encoding",
    type=click.Choice(["direct", *CODES]),
    default="direct",
    help="How a cell is written, if the file has no satdoku header.  [default: direct]",
)
@click.option(
    "--literals",
    metavar="TEXT",
    help="Any other encoding: the literals of each digit in r1c1, as in '-1 -2, 1 -2, -1 2, 1 2'.",
)
@time_limit("Time limit per file.", default=60, show_default=True)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, one row a file.")
@jobs_option
def audit(
    files: tuple[str, ...],
    ignore_givens: bool,
    told: Told,
    encoding: str,
    literals: str | None,
    timeout: float,
    as_json: bool,
    as_csv: bool,
    jobs: int | None,
) -> int:
    """Decide whether a CNF says exactly the rules of Sudoku.

    Its size and numbering are worked out. Several files, or a folder, give one row each.

    \b
    Examples:
      satdoku audit homework.cnf --ignore-givens
      satdoku audit homework.cnf --numbering '81*d + 9*r + c + 1' --json
      satdoku audit bits.cnf --encoding log --ignore-givens
      satdoku audit class/ --puzzle puzzles/wikipedia.txt --csv --jobs 2
    """
    if as_json and as_csv:
        raise click.UsageError("give --json or --csv, not both")
    told = with_literals(told, encoding, literals)._replace(ignore_givens=ignore_givens)
    if len(files) == 1 and not as_csv and not os.path.isdir(files[0]):
        found = _audit_of(files[0], told, timeout)
        _warn(files[0], found)
        return report(found.status, _fields(files[0], found), audit_story(found), as_json)
    paths, statuses = _paths(files), Counter[str]()
    workers, width = Parallelism(jobs and min(jobs, len(paths))), max(map(len, paths))
    judge = partial(_audit_or_cause, told=told, timeout=timeout)
    if as_csv:
        sys.stdout.write(csv_line(COLUMNS))
    with closing(workers.each(judge, paths)) as audits:
        for path, each in zip(paths, audits, strict=True):
            statuses[_print_row(path, each, width, as_json, as_csv)] += 1
    tell(", ".join(f"{count} {status}" for status, count in statuses.most_common()))
    return exit_status(statuses)

"""`mark`."""

from typing import Any

import click

from satdoku.batch.json_fields import json_line
from satdoku.cli.batch_output import jobs_option
from satdoku.cli.options import json_option
from satdoku.cli.output import BAD_INPUT, emit, print_table, printable, tell
from satdoku.files.writing import csv_line


@click.command()
@click.argument("notebooks", nargs=-1, required=True, metavar="FOLDER|FILE.ipynb...")
@click.option(
    "--exercise", "exercises", multiple=True, metavar="NAME", help="Mark only this. Repeat it."
)
@click.option(
    "--checks",
    type=click.Path(exists=True, dir_okay=False),
    metavar="FILE.py",
    help="Exercises of your own.",
)
@click.option(
    "--timeout",
    type=float,
    default=120,
    metavar="SECONDS",
    show_default=True,
    help="Time limit for a notebook's cells. Each answer gets a quarter as much.",
)
@click.option(
    "--share",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    metavar="FILE",
    help="Give every notebook a copy of this. Repeat it.",
)
@click.option(
    "--sandbox/--no-sandbox", default=True, help="Without it, the students' code has your rights."
)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, one row a notebook.")
@jobs_option
def mark(as_json: bool, as_csv: bool, **options: Any) -> int:
    """Mark the exercises in students' notebooks, each run in a sandbox.

    \b
    Examples:
      satdoku mark handed-in/
      satdoku mark handed-in/ --checks week3.py --csv --jobs 2
    """
    from satdoku.course import marking

    if as_json and as_csv:
        raise click.UsageError("give --json or --csv, not both")
    marks = marking.mark(**options)
    for row in marks.rows:
        if as_json:
            fields = row._asdict()
            emit(json_line("ok" if fields.pop("is_readable") else "invalid", **fields))
        else:
            tell(*(f"{row.notebook}: {problem}" for problem in row.problems))
    table = [list(map(printable, row)) for row in marks.table()]
    if as_csv:
        emit("".join(map(csv_line, table)).rstrip("\n"))
    elif not as_json:
        print_table(table)
    return 0 if all(row.is_readable for row in marks.rows) else BAD_INPUT

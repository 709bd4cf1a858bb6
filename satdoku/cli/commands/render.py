"""`render`."""

from typing import Any

import click

from satdoku.cli.inputs import Inputs
from satdoku.cli.options import timeout_option, with_inputs
from satdoku.cli.output import exit_status, tell
from satdoku.render.layout import MOST_PER_PAGE, PAPERS, paper_named
from satdoku.solvers.solving import check_unique


@click.command()
@with_inputs
@click.option("-o", "--output", required=True, metavar="FILE", help="A .pdf or .svg file.")
@click.option(
    "--per-page",
    type=click.IntRange(1, MOST_PER_PAGE),
    default=1,
    metavar="N",
    help="Boards on a page.",
)
@click.option(
    "--paper",
    metavar="SIZE",
    help=f"{', '.join(PAPERS)}, or a size such as 6x9in or 148x210mm.  [default: a4]",
)
@click.option("--solutions", is_flag=True, help="Add pages with the solutions.")
@click.option(
    "--grades/--no-grades", default=None, help="Print ratings.  [default: for several puzzles]"
)
@timeout_option
def render(
    inputs: Inputs, output: str, solutions: bool, timeout: float | None, **layout: Any
) -> int:
    """Draw puzzles for print.

    \b
    Examples:
      satdoku render puzzles/jigsaw.txt -o jigsaw.svg
      satdoku render puzzles/set.txt -o sheet.pdf --per-page 6 --solutions
    """
    from satdoku.render.pages import solution_shown, write_pages  # ReportLab is slow to load

    paper_named(layout["paper"])  # a slip is reported before any solving
    records, verdicts = inputs.all_for(output, ["pictures"]), []
    if solutions:
        for record in records:
            verdicts.append(check_unique(record.puzzle, timeout=timeout))
            _, doubt = solution_shown(verdicts[-1])
            if doubt:
                tell(f"{record.place}: {doubt}")
    puzzles = [record.puzzle for record in records]
    write_pages(puzzles, output, solutions=verdicts or None, timeout=timeout, **layout)
    return exit_status([verdict.status for verdict in verdicts])

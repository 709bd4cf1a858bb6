"""`prompt`."""

import os
import sys

import click

from satdoku.cli.output import emit, tell
from satdoku.errors import InputError, SatdokuError
from satdoku.formats.reading import load
from satdoku.render.terminal import prompt_board
from satdoku.solvers.backtrack.textbook import INFERENCES
from satdoku.solvers.solving import textbook_solution


@click.command()
@click.option("--inference", type=click.Choice(list(INFERENCES)), default="ac3", show_default=True)
def prompt(inference: str) -> None:
    """Ask for board files and solve them, until NO.

    \b
    Example:
      satdoku prompt --inference none
    """
    while True:
        print("Enter initial sudoku board file: ", end="", flush=True)
        line = sys.stdin.readline()
        if not line or line.strip() == "NO":
            return
        name = line.rstrip("\r\n")
        try:
            if not name.strip() or "\0" in name:
                raise InputError("type the name of a file, or NO to quit")
            puzzle = load(name if os.path.exists(name) else name.strip(), size=9)
            if not puzzle.is_plain or puzzle.unread:
                raise InputError("this is not a plain board of nine rows of nine integers", name)
        except SatdokuError as error:
            tell(str(error))
            continue
        emit(f"Initial board read in\n{prompt_board(puzzle.givens)}")
        grid = textbook_solution(puzzle, "rows", inference)
        emit(
            f"Sudoku puzzle solved\n{prompt_board(grid)}"
            if grid
            else "Sudoku puzzle has no solution"
        )

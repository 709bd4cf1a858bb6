"""From puzzles to text."""

from __future__ import annotations

from satdoku.formats.native import to_json
from satdoku.formats.symbols import one_line
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle


def grid_line(grid: Grid, puzzle: Puzzle) -> str:
    """A grid on one line, in its puzzle's alphabet."""
    return one_line(grid.digits, puzzle.alphabet) if puzzle.alphabet else str(grid)


def puzzle_line(puzzle: Puzzle) -> str:
    """The whole puzzle on one line that reads back."""
    if puzzle.is_plain:
        return grid_line(puzzle.givens, puzzle)
    return to_json(puzzle)

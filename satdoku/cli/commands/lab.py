"""`lab`."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from satdoku.cli.inputs import Inputs
from satdoku.cli.output import BAD_INPUT, NEGATIVE, check_output, emit, printable, write_lines
from satdoku.errors import OptionError
from satdoku.files.reading import lines_of, opened
from satdoku.formats.record import Hints
from satdoku.generator.series import generate
from satdoku.model.board import boxed_board
from satdoku.model.checker import check
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.render.terminal import lab_board
from satdoku.solvers.solving import textbook_solution


def read_game(lines: Iterable[str]) -> Grid | list[str]:
    """The grid, or every error: those of lines first, then bad values by cell."""
    board = boxed_board(9)
    errors, values = [], dict[tuple[int, int], int]()
    for number, line in enumerate(lines, 1):
        if not (words := re.findall(r"[^\s,;]+", line)):
            continue
        place = f"line {number}: {' '.join(words):.60}"
        if len(words) != 3 or not all(re.fullmatch(r"[-+]?[0-9]{1,30}", word) for word in words):
            errors.append(f"{place} is not three integers: row, column and value")
            continue
        row, column, value = map(int, words)
        if (row, column) not in board:
            errors.append(f"{place} out-of-bounds grid index")
        elif values.setdefault((row, column), value) != value:
            errors.append(f"{place} is a second value for cell {row} {column}")
    errors += (
        f"cell {row} {column}: out-of-bounds value {value}"
        for (row, column), value in sorted(values.items())
        if not 0 <= value <= board.size
    )
    return errors or Grid(board, (values.get(cell, 0) for cell in board.cells))


def game_lines(grid: Grid) -> list[str]:
    cells = zip(grid.board.cells, grid.digits, strict=True)
    return [f"{row} {column} {digit}" for (row, column), digit in cells if digit]


def _complain(lines: list[str], status: int) -> int:
    print("\n".join(map(printable, lines)), file=sys.stderr)
    return status


def _refuse_to_overwrite(solved: Path) -> None:
    """The user never typed this name, so only an earlier solution may be replaced."""
    if solved.is_file():
        with opened(solved) as stream:
            earlier = read_game(lines_of(stream))
        if isinstance(earlier, list) or not earlier.is_full:
            raise OptionError(f"{solved} exists and is no solved game; move it away")


def _solve_game(path: Path) -> int:
    solved = str(path.parent / f"{path.stem}_solved{path.suffix}")
    check_output(solved, None, Inputs((str(path),), Hints()))
    _refuse_to_overwrite(Path(solved))
    emit("READ")
    with opened(path) as stream:
        givens = read_game(lines_of(stream))
    if isinstance(givens, list):
        return _complain(givens, BAD_INPUT)
    emit(lab_board(givens))
    puzzle = Puzzle(givens.board, givens=givens)
    if cells := check(puzzle).cells:
        return _complain(
            [f"cell {r} {c}: non-unique value {givens[r, c]}" for r, c in cells], BAD_INPUT
        )
    emit("SOLVE")
    grid = textbook_solution(puzzle, "fewest", "forward")
    if not grid:
        return _complain(["the game has no solution"], NEGATIVE)
    emit(lab_board(grid))
    write_lines(solved, game_lines(grid))
    return 0


def _create_game(path: Path, seed: int | None) -> int:
    check_output(str(path), ["text"])
    puzzle = generate(seed=seed)
    solution = textbook_solution(puzzle, "fewest", "forward")
    assert solution
    share = puzzle.givens.digits.count(0) / 81
    emit(
        f"CREATE\n{lab_board(solution)}\nREDUCE\n{share:.0%} reduction\n{lab_board(puzzle.givens)}"
    )
    write_lines(str(path), game_lines(puzzle.givens))
    return 0


@click.command()
@click.option("-s", "game", type=Path, metavar="FILE", help="Solve this game.")
@click.option("-c", "new", type=Path, metavar="FILE", help="Create a game and write it here.")
@click.option("--seed", type=int, help="Seed for -c.")
def lab(game: Path | None, new: Path | None, seed: int | None) -> int:
    """Solve or create a game of `row column value` lines.

    \b
    Examples:
      satdoku lab -c game.txt --seed 1
      satdoku lab -s game.txt          # writes game_solved.txt
    """
    if game and not new:
        return _solve_game(game)
    if new and not game:
        return _create_game(new, seed)
    raise click.UsageError("give either -s FILE or -c FILE")

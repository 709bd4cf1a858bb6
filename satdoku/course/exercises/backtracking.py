"""Chapter 1: the board and backtracking."""

from collections.abc import Iterator, Mapping
from typing import Any

from satdoku import Board, Cell, Grid, Puzzle, check, forward_check, solutions
from satdoku.course.counterexamples import (
    EMPTY,
    all_grids,
    grid_of,
    puzzles,
    same_set,
    shared_house,
)
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import candidates_from, cells_from, items_of
from satdoku.render.stories import View


@exercise
def check_peers_of(answer: Any) -> None:
    for board in map(Board, (4, 6, 9)):
        for cell in board.cells[1::5]:
            got = set(cells_from(answer(board, cell), board))
            for other in board.cells:
                house = shared_house(board, cell, other)
                if other == cell and other in got:
                    words = f"You count {cell} among its own peers."
                elif other in got and not house:
                    words = f"You count {other} as a peer of {cell}, but they share no house."
                elif other != cell and other not in got and house:
                    words = f"{other} is missing from the peers of {cell}. Both are in {house}."
                else:
                    continue
                raise Mistake(words, View(Puzzle(board), marked=[cell, other]))


def _near_solutions(size: int) -> Iterator[Grid]:
    """Solutions, and grids that each get past one kind of careless checker."""
    board = Board(size)
    good = next(solutions(Puzzle(board), "backtrack")).digits
    yield Grid(board, good)
    last = len(good) - 1
    for i, j in (0, 1), (0, size), (last, last - 1), (last, last - size):  # within one box
        swapped = list(good)
        swapped[i], swapped[j] = good[j], good[i]
        yield Grid(board, swapped)
    yield Grid(board, [(row + column) % size + 1 for row, column in board.cells])
    yield Grid(board, (0, *good[1:]))
    yield Grid(board, [size if (row + column) % 2 else 1 for row, column in board.cells])


@exercise
def check_is_solved(answer: Any) -> None:
    for grid in *_near_solutions(4), *_near_solutions(6), *_near_solutions(9), *all_grids()[::50]:
        empty, said = Puzzle(grid.board), answer(grid)
        found = check(empty, grid)
        if found and not said:
            advice = " Is a `return` missing?" if said is None else ""
            raise Mistake(f"This grid is solved, but you say {said}.{advice}", View(empty, grid))
        if said and found.violations:
            broken = found.violations[0]
            words = f"You call this grid solved, but {broken}."
            raise Mistake(words, View(empty, grid, broken.cells))
        if said and not found:
            blank = next(cell for cell in grid.board.cells if not grid[cell])
            words = f"You call this grid solved, but {blank} is blank."
            raise Mistake(words, View(empty, grid, [blank]))


@exercise
def check_tightest_cells(answer: Any) -> None:
    def left(puzzle: Puzzle) -> dict[Cell, list[int]]:
        domains = forward_check(puzzle).domains
        return {cell: sorted(domains[cell]) for cell in domains if cell not in puzzle.clues}

    def truth(puzzle: Puzzle) -> set[Cell]:
        counts = {cell: len(digits) for cell, digits in left(puzzle).items()}
        return {cell for cell in counts if counts[cell] == min(counts.values())}

    def why(puzzle: Puzzle, cell: Cell) -> str:
        if cell in puzzle.clues:
            return "It holds a given, so it is not blank."
        digits = left(puzzle)
        fewest = min(map(len, digits.values()))
        return f"Its candidates are {digits[cell]}, and the fewest that any blank has is {fewest}."

    no_single = EMPTY.with_givens({"r1c1": 1, "r2c3": 2})
    same_set(cells_from, answer, [*puzzles(), no_single], truth, why)


def _grids_from(result: Any, board: Board) -> Iterator[Grid]:
    if isinstance(result, Mapping):
        raise Mistake("You gave one dictionary. Give a list of them, even for a single solution.")
    for item in items_of(result, "solutions"):
        if not isinstance(item, Mapping):
            raise Mistake(f"{item!r:.40} is not a solution: a dictionary from cells to digits.")
        yield grid_of(board, dict(candidates_from(item.items(), board)))


@exercise
def check_completions(answer: Any) -> None:
    tried = [
        EMPTY.with_givens({"r1c1": 1, "r1c2": 2, "r2c3": 1, "r3c1": 2}),
        EMPTY.with_givens({"r1c1": 1, "r1c2": 2, "r2c3": 3, "r3c4": 3, "r4c3": 4}),  # no solution
        EMPTY.with_givens(all_grids()[0]),
        EMPTY.with_givens({"r2c2": 3}),
        puzzles()[-1].without(next(iter(puzzles()[-1].clues))),
    ]
    for puzzle in tried:
        seen = set()
        for grid in _grids_from(answer(puzzle.board, dict(puzzle.clues)), puzzle.board):
            if violations := check(puzzle, grid).violations:
                words = f"Your list has this grid, in which {violations[0]}."
                raise Mistake(words, View(puzzle, grid, violations[0].cells))
            if blanks := [cell for cell in puzzle.board.cells if not grid[cell]]:
                raise Mistake(
                    f"Your list has this grid, in which {blanks[0]} is blank. If your search "
                    "changes one dictionary as it goes, put a copy of it in the list.",
                    View(puzzle, grid, blanks[:1]),
                )
            if grid in seen:
                raise Mistake("Your list has this solution twice.", View(puzzle, grid))
            seen.add(grid)
        wanted = list(solutions(puzzle, "backtrack"))
        if missing := [grid for grid in wanted if grid not in seen]:
            words = f"You found {len(seen)} of the {len(wanted)} solutions. This one is missing."
            raise Mistake(words, View(puzzle, missing[0]))

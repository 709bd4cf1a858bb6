"""Comparing an answer with the truth on small boards. A `Mistake` shows where they differ."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from satdoku import Board, Cell, Drawing, Grid, Puzzle, check, check_unique, generate, solutions
from satdoku.course.grading import Mistake
from satdoku.course.reading import Candidate, clauses_from
from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import Clause, Formula
from satdoku.encodings.cnf.options import to_cnf
from satdoku.model.marks import Mark
from satdoku.model.rule import Unit, units
from satdoku.render.stories import View
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.study.acceptance import Models, rejected

EMPTY = Puzzle(Board(4))
Item = TypeVar("Item", Cell, Candidate)
Fault = tuple[str, Sequence[Cell]] | None  # what a grid breaks, and in which cells


@cache
def all_grids() -> list[Grid]:
    """The 288 grids of the 4x4 board."""
    return list(solutions(EMPTY, "backtrack"))


@cache
def puzzles() -> list[Puzzle]:
    """Three 4x4 and three 6x6 puzzles, each with one solution."""
    return [generate(n, seed=seed, givens=n * n // 3 + 1) for n in (4, 6) for seed in (1, 2, 3)]


def shared_house(board: Board, a: Cell, b: Cell) -> Unit | None:
    return next((house for house in units(board) if a in house.cells and b in house.cells), None)


def var(cell: Cell, digit: int, size: int = 4) -> int:
    return size * size * cell.row + size * cell.column + digit


def satisfies(grid: Grid, clause: Clause) -> bool:
    """For a 4x4 grid."""
    true = {var(cell, grid[cell]) for cell in grid.board.cells}
    return any((abs(x) in true) == (x > 0) for x in clause)


def grid_of(board: Board, digits: Mapping[Cell, int]) -> Grid:
    """With only these cells filled in."""
    return Grid(board, [digits.get(cell, 0) for cell in board.cells])


def decorated(board: Board, marks: Sequence[Mark]) -> Puzzle:
    """An empty board with a picture on it."""
    drawings = [Drawing("picture", tuple(marks), decoration=True)] if marks else []
    return Puzzle(board, drawings=drawings)


def only_solution(puzzle: Puzzle) -> Grid:
    """The solution of a puzzle that ought to be unique."""
    verdict = check_unique(puzzle, "sat")
    if not verdict.solution:
        raise Mistake("This puzzle of yours has no solution.", View(puzzle))
    if verdict.other:
        words = "Your puzzle has several solutions, such as these two. It should have one."
        grids = verdict.solution, verdict.other
        raise Mistake(words, *(View(puzzle, grid, verdict.differences) for grid in grids))
    return verdict.solution


def same_set(
    read: Callable[[Any, Board], list[Item]],
    answer: Callable[[Puzzle], Any],
    tried: Iterable[Puzzle],
    truth: Callable[[Puzzle], set[Item]],
    why: Callable[..., str],
) -> None:
    """The answer gives the right cells, or `(cell, digit)` pairs, which `read` takes from it.

    `why(puzzle, cell)` or `why(puzzle, cell, digit)` says in a sentence what is true of one.
    """
    for puzzle in tried:
        got: set[Item] = set(read(answer(puzzle), puzzle.board))
        wanted: set[Item] = truth(puzzle)
        for item in [*sorted(got - wanted), *sorted(wanted - got)]:
            parts: tuple[Any, ...] = (item,) if isinstance(item, Cell) else item
            name = "=".join(map(str, parts))
            fault = "should not be in" if item in got else "is missing from"
            words = f"In this puzzle, {name} {fault} your answer. {why(puzzle, *parts)}"
            raise Mistake(words, View(puzzle, marked=parts[:1]))


def same_grids(
    accepted: Collection[Grid],
    fault: Callable[[Grid], Fault],
    who: str = "Your answer",
    grids: Sequence[Grid] = (),
    shown: Puzzle = EMPTY,
) -> None:
    """Of the `grids`, by default all 288, just those without a `fault` are accepted."""
    grids = grids or all_grids()
    for grid in grids:
        if grid in accepted and (broken := fault(grid)):
            words, cells = broken
            raise Mistake(f"{who} accepts this grid. {words}", View(shown, grid, cells))
    for grid in grids:
        if grid not in accepted and not fault(grid):
            raise Mistake(f"{who} rejects this grid, which keeps the rule.", View(shown, grid))


class Demand(NamedTuple):
    """A clause of a right answer, and what is wrong in a grid that breaks it."""

    clause: Clause
    fault: str
    cells: Sequence[Cell]


def _clause_faults(
    clauses: list[Clause], demands: Sequence[Demand], base: Formula, board: Board
) -> Iterator[tuple[str, Grid, Sequence[Cell]]]:
    """The models of `base` that the clauses get wrong: in words, as a grid, and by their cells."""
    right = base.clauses + [demand.clause for demand in demands]
    if any(abs(x) > base.top for clause in clauses for x in clause):
        with Models(right, range(1, base.top + 1), Deadline(60)) as right_grids:
            lost = sorted(rejected(clauses, right_grids) or (), key=abs)
        if lost:
            theirs = PysatEngine(clauses)
            theirs.solve(lost)  # in vain, but that gives the core
            words = "No values of your new variables satisfy your clauses on this right grid."
            yield words, base.decode(lost), _cells_of(theirs.core(), board)
    else:
        ours = PysatEngine(right)
        for clause in clauses:
            if ours.solve([-x for x in clause]):
                words = (
                    f"Your clause {clause}, which says {base.describe(clause)}, rejects this "
                    "grid, though the grid keeps the rule."
                )
                yield words, base.decode(ours.model), _cells_of(clause, board)
    theirs = PysatEngine(base.clauses + clauses)
    for clause, fault, cells in demands:
        if theirs.solve([-x for x in clause]):
            yield f"Your clauses accept this grid. {fault}", base.decode(theirs.model), cells


def same_clauses(result: Any, demands: Sequence[Demand], shown: Puzzle = EMPTY) -> None:
    """The reader's clauses, in the standard numbering, say just what is demanded.

    Only "each cell has one digit" is taken for granted, since on a small board the houses would
    hide many a fault. The counterexample is a legal grid if any shows a fault. Otherwise it has
    only the cells concerned, without a clash if one was found. `shown` has the rules to draw.
    """
    clauses, board = clauses_from(result), shown.board
    sudoku, cells = (to_cnf(Puzzle(board), x) for x in ("extended", "cell-alo,cell-amo"))
    for words, grid, marked in _clause_faults(clauses, demands, sudoku, board):
        raise Mistake(words, View(shown, grid, marked))
    parts = []
    for words, grid, marked in islice(_clause_faults(clauses, demands, cells, board), 200):
        part = grid_of(board, {cell: grid[cell] for cell in marked})
        clashes = len(check(Puzzle(board), part).violations)
        parts.append((clashes, words, View(shown, part, marked)))
    if parts:
        _, words, view = min(parts, key=lambda part: part[0])
        aside = "(Only these cells are shown. The rest of Sudoku would hide the fault here.)"
        raise Mistake(words, aside, view)


def _cells_of(literals: Iterable[int], board: Board) -> list[Cell]:
    places = {(abs(x) - 1) // board.size for x in literals}
    return [cell for place, cell in enumerate(board.cells) if place in places]

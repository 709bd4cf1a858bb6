"""What several rules share."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import ClassVar

from satdoku.errors import PuzzleError
from satdoku.model.board import Board, Rectangle
from satdoku.model.cell import Cell, listed_in_words, span
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Cells, Groups, Rows
from satdoku.model.grid import Grid
from satdoku.model.primitives import AllDifferent, Primitive
from satdoku.model.rule import Rule, repeats, units

CellPair = tuple[Cell, Cell]


@lru_cache(maxsize=512)
def pairs_where(
    board: Board, test: Callable[..., bool], *numbers: object
) -> frozenset[tuple[int, int]]:
    """The pairs of values that pass `test(a, b, *numbers)`. A named test's set is made once."""
    return frozenset((a, b) for a in board.values for b in board.values if test(a, b, *numbers))


def values_in(board: Board, cells: Iterable[Cell]) -> tuple[int, ...]:
    """Every value that one of the cells can take, rising."""
    samples = {cell.layer: cell for cell in cells}.values()
    return tuple(sorted({value for cell in samples for value in board.values_of(cell)}))


@lru_cache(maxsize=1024)
def in_one_unit(board: Board, cells: tuple[Cell, ...]) -> bool:
    """Whether a row, column or box of the board keeps these cells from repeating a value."""
    wanted = set(cells)
    return any(wanted.issubset(unit.cells) for unit in units(board) if cells[0] in unit.cells)


def frames(board: Board) -> Sequence[Rectangle]:
    """The board's grids or, if it has none, the whole of it."""
    return board.grids or [(0, 0, board.height, board.width)]


def lies_in(cell: Cell, frame: Rectangle) -> bool:
    top, left, height, width = frame
    return top <= cell.row < top + height and left <= cell.column < left + width


@lru_cache(maxsize=32)
def moves(board: Board, *steps: tuple[int, int]) -> tuple[CellPair, ...]:
    """Every pair of cells that one of the steps joins."""
    ends = ((a, Cell(a.row + down, a.column + right)) for a in board.cells for down, right in steps)
    return tuple((a, b) for a, b in ends if b in board)


def squares(board: Board) -> list[tuple[Cell, ...]]:
    """Every 2x2 square of cells."""
    fours = ((a, a.moved(0, 1), a.moved(1, 0), b) for a, b in moves(board, (1, 1)))
    return [four for four in fours if all(cell in board for cell in four)]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise PuzzleError(problem)


def require_positive(value: int | None, name: str) -> None:
    require(value != 0, f"its {name} is 0, not a whole number from 1 up")


@frozen_dataclass
class OnCells(Rule):
    """A rule on listed cells: `"r1c1 r1c2"`, or a sequence of names or `(row, column)` pairs."""

    cells: Cells

    fewest: ClassVar[int] = 1
    may_revisit: ClassVar[bool] = False

    def validate(self, board: Board) -> None:
        require(len(self.cells) >= self.fewest, f"it needs at least {self.fewest} cells")
        require(
            self.may_revisit or len(set(self.cells)) == len(self.cells), "a cell is listed twice"
        )

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return self.cells


def require_room(board: Board, cells: tuple[Cell, ...]) -> None:
    """There must be values enough for the cells to differ."""
    most = len(values_in(board, cells))
    require(len(cells) <= most, f"it has more than {most} cells")


@frozen_dataclass
class InParts(Rule):
    """A rule that a player checks part by part. It holds if no part offends."""

    @abstractmethod
    def offenders(self, grid: Grid) -> Iterator[Cell]: ...

    def holds(self, grid: Grid) -> bool:
        return not any(self.offenders(grid))


class OnPairs(InParts):
    """A rule that a player checks pair by pair, so that only the offending pairs are marked."""

    @abstractmethod
    def pairs(self, board: Board) -> Iterable[CellPair]: ...

    @abstractmethod
    def fits(self, a: int, b: int, size: int) -> bool:
        """Whether two values may form a pair, on a board with `size` digits."""

    def offenders(self, grid: Grid) -> Iterator[Cell]:
        size = len(grid.board.digits)
        for a, b in self.pairs(grid.board):
            x, y = grid[a], grid[b]
            if (x or grid.filled(a)) and (y or grid.filled(b)) and not self.fits(x, y, size):
                yield from (a, b)


class OnGroups(InParts):
    """A rule against repeats within groups of cells."""

    @abstractmethod
    def groups(self, board: Board) -> Iterable[Iterable[Cell]]: ...

    def offenders(self, grid: Grid) -> Iterator[Cell]:
        for cells in self.groups(grid.board):
            yield from repeats(grid, cells)

    def lower(self, board: Board) -> Iterator[Primitive]:
        return map(AllDifferent, self.groups(board))


@frozen_dataclass
class OnLists(Rule):
    """A rule that compares several lists of cells."""

    groups: Groups

    in_sentence = ("groups",)

    def validate(self, board: Board) -> None:
        require(any(self.groups), "it needs at least one cell")

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return tuple(cell for group in self.groups for cell in group)

    def __str__(self) -> str:
        groups = self.groups if isinstance(self.groups, tuple) else ()
        return next((f"{self.family} at {group[0]}" for group in groups if group), self.family)


def check_sets(sets: Rows, board: Board) -> None:
    digits = [digit for some in sets for digit in some]
    require(sets and all(sets), "it needs sets of digits, such as [[1, 2], [3, 4]]")
    require(len(set(digits)) == len(digits), "a digit is in two of its sets")
    require(set(digits) <= set(board.values), f"its digits must run from {span(board.values)}")


def is_varied(digits: Sequence[int], sets: Rows) -> bool:
    """Whether the digits show as many of the sets as so many digits can."""
    return sum(not set(some).isdisjoint(digits) for some in sets) == min(len(digits), len(sets))


def sets_in_words(sets: Iterable[Iterable[int]]) -> str:
    return listed_in_words(f"({', '.join(map(str, some))})" for some in sets)

"""Rules that hold everywhere, and have no mark."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from satdoku.model.board import Board
from satdoku.model.cell import Cell, listed_in_words, span
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Rows
from satdoku.model.grid import Grid
from satdoku.model.layer import Layer
from satdoku.model.primitives import AllDifferent, AnyOf, Count, Primitive, Table
from satdoku.model.rule import Names, Rule, units
from satdoku.rules.base import (
    InParts,
    check_sets,
    is_varied,
    moves,
    require,
    sets_in_words,
    squares,
)
from satdoku.rules.lowerings import AGREE, occurring


class _Everywhere(InParts):
    def scope(self, board: Board) -> tuple[Cell, ...]:
        return board.cells


class _OnSquares(_Everywhere):
    """Every 2x2 square shows as many kinds of digit as it can."""

    @abstractmethod
    def _is_varied(self, digits: list[int], board: Board) -> bool:
        """The player's test of one square, which must not lean on `_kinds`."""

    @abstractmethod
    def _kinds(self, board: Board) -> Sequence[Sequence[int]]: ...

    def offenders(self, grid: Grid) -> Iterator[Cell]:
        for square in squares(grid.board):
            digits = [grid[cell] for cell in square]
            if all(map(grid.filled, square)) and not self._is_varied(digits, grid.board):
                yield from square

    def lower(self, board: Board) -> Iterator[Primitive]:
        kinds = self._kinds(board)
        for square in squares(board):
            if len(kinds) <= 4:
                yield from (Count(square, some, 1, 5 - len(kinds)) for some in kinds)
            else:
                yield from (Count(square, some, 0, 1) for some in kinds)
                yield Count(square, [digit for some in kinds for digit in some], 4)

    def sentence(self, board: Board) -> str:
        kinds = self._kinds(board)
        which = "each" if len(kinds) <= 4 else "four"
        return f"Every 2x2 square holds a digit from {which} of {sets_in_words(kinds)}."


class GlobalEntropy(_OnSquares):
    """Every 2x2 square holds a low, a middle and a high digit: on 9x9, one each of 1-3, 4-6 and 7-9."""

    names = Names(iss="GlobalEntropy")

    def validate(self, board: Board) -> None:
        require(len(board.digits) % 3 == 0, f"{span(board.digits)} do not fall into equal thirds")

    def _is_varied(self, digits: list[int], board: Board) -> bool:
        return len({3 * board.digits.index(d) // len(board.digits) for d in digits}) == 3

    def _kinds(self, board: Board) -> list[Sequence[int]]:
        third = len(board.digits) // 3
        return [board.digits[:third], board.digits[third:-third], board.digits[-third:]]


class GlobalModular(_OnSquares):
    """Every 2x2 square shows all three remainders on division by 3."""

    names = Names(iss="GlobalMod")

    def validate(self, board: Board) -> None:
        require(all(self._kinds(board)), f"{span(board.digits)} do not leave all three remainders")

    def _is_varied(self, digits: list[int], board: Board) -> bool:
        return len({digit % 3 for digit in digits}) == 3

    def _kinds(self, board: Board) -> list[Sequence[int]]:
        digits = board.digits
        return [[d for d in range(first, digits[-1] + 1, 3) if d in digits] for first in (1, 2, 0)]


@frozen_dataclass
class GlobalGroups(_OnSquares):
    """Every 2x2 square holds a digit of each of the `sets` or, if there are more than four, of four."""

    sets: Rows

    def validate(self, board: Board) -> None:
        check_sets(self.sets, board)

    def _is_varied(self, digits: list[int], board: Board) -> bool:
        return is_varied(digits, self.sets)

    def _kinds(self, board: Board) -> Rows:
        return self.sets


class DutchFlatmates(_Everywhere):
    """Each 5 has a 1 just above it or a 9 just below it.

    It needs the digits 1 to 9.
    """

    names = Names(iss="DutchFlatmates")

    def validate(self, board: Board) -> None:
        require(board.digits == range(1, 10), f"it needs digits 1 to 9, not {span(board.digits)}")

    def offenders(self, grid: Grid) -> Iterator[Cell]:
        def may_hold(cell: Cell, digit: int) -> bool:
            return cell in grid.board and (not grid.filled(cell) or grid[cell] == digit)

        for cell in grid.board.cells:
            above, below = cell.moved(-1, 0), cell.moved(1, 0)
            if grid[cell] == 5 and not may_hold(above, 1) and not may_hold(below, 9):
                yield from filter(grid.board.__contains__, (above, cell, below))

    def lower(self, board: Board) -> Iterator[Primitive]:
        for row, column in board.cells:
            ways = {(row - 1, column): {1}, (row, column): {*board.digits} - {5}}
            ways[row + 1, column] = {9}
            yield AnyOf(Table([cell], digits) for cell, digits in ways.items() if cell in board)


class AntiTaxicab(_Everywhere):
    """A digit N is never exactly N steps from another N, moving along rows and columns.

    The board's digits do not include 0.
    """

    names = Names(iss="AntiTaxicab")

    def validate(self, board: Board) -> None:
        require(0 not in board.digits, "it needs a board without the digit 0")

    def offenders(self, grid: Grid) -> Iterator[Cell]:
        holding: dict[int, list[Cell]] = {}
        for cell in filter(grid.filled, grid.board.cells):
            holding.setdefault(grid[cell], []).append(cell)
        for digit, cells in holding.items():
            for a, b in combinations(cells, 2):
                if abs(a.row - b.row) + abs(a.column - b.column) == digit:
                    yield from (a, b)

    def lower(self, board: Board) -> Iterator[Primitive]:
        for d in board.digits:
            steps = [(d - abs(right), right) for right in range(1 - d, d + 1)]
            yield from (Count(pair, d, 0, 1) for pair in moves(board, *steps))


@frozen_dataclass
class RegionSameValues(Rule):
    """The largest rows, columns and regions all hold the same set of digits.

    It matters on a board that has more digits than they have cells.
    """

    names = Names(iss="RegionSameValues")

    def _houses(self, board: Board) -> list[tuple[Cell, ...]]:
        houses = [unit.cells for unit in units(board)]
        most = max(map(len, houses), default=0)
        return [house for house in houses if len(house) == most]

    def validate(self, board: Board) -> None:
        require(self._houses(board), "the board has no rows, columns or regions without repeats")

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return board.cells

    def holds(self, grid: Grid) -> bool:
        sets = {frozenset(grid[cell] for cell in house) for house in self._houses(grid.board)}
        return len(sets) == 1

    def lower(self, board: Board) -> Iterator[Primitive]:
        used = []
        for house in self._houses(board):
            used.append((yield from occurring(board, house, board.digits)))
        for one, other in pairwise(used):
            yield from (Table([one[digit], other[digit]], AGREE) for digit in board.digits)
        yield Count(used[0].values(), 1, len(self._houses(board)[0]))

    def sentence(self, board: Board) -> str:
        size = len(self._houses(board)[0])
        return f"All rows, columns and regions of {size} cells hold the same {size} digits."


@frozen_dataclass
class Doppelganger(Rule):
    """Each row, column and box holds 0 and lacks one other digit. No two rows lack the same, nor do
    two columns, two boxes, or the row, column and box of any 0.

    The board is N by N with the digits 0 to N. What each lacks is in the layers `row_lacks`,
    `column_lacks` and, if there are boxes, `box_lacks`.
    """

    names = Names(iss="Doppelganger")

    def _houses(self, board: Board) -> dict[str, list[tuple[Cell, ...]]]:
        """The rows, columns and boxes, under the names of their layers."""
        found: dict[str, list[tuple[Cell, ...]]] = {}
        for unit in units(board):
            found.setdefault(f"{unit.kind}_lacks", []).append(unit.cells)
        return found

    def layers(self, board: Board) -> list[Layer]:
        return [Layer(name, range(1, board.size + 1), board.size) for name in self._houses(board)]

    def validate(self, board: Board) -> None:
        size = board.size
        require(
            board.is_one_grid and board.height == board.width and not board.holes,
            "it needs one square grid without holes",
        )
        require(board.digits == range(size + 1), f"it needs the digits 0 to {size}")
        require(
            list(map(len, board.boxes)) in ([], [size] * size),
            f"it needs {size} boxes of {size} cells, or none",
        )

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return board.cells + tuple(c for name in self._houses(board) for c in board.cells_of(name))

    def holds(self, grid: Grid) -> bool:
        at_zero: dict[Cell, list[int]] = {}
        for name, houses in self._houses(grid.board).items():
            lacked = grid.layers[name]
            for house, digit in zip(houses, lacked, strict=True):
                where = {grid[cell]: cell for cell in house}
                if set(grid.board.digits) - set(where) != {digit} or lacked.count(digit) > 1:
                    return False
                at_zero.setdefault(where[0], []).append(digit)
        return all(len(set(digits)) == len(digits) for digits in at_zero.values())

    def lower(self, board: Board) -> Iterator[Primitive]:
        around: dict[Cell, list[Cell]] = {cell: [] for cell in board.cells}
        for name, houses in self._houses(board).items():
            yield AllDifferent(board.cells_of(name))
            for house, lack in zip(houses, board.cells_of(name), strict=True):
                yield AllDifferent([*house, lack])
                for cell in house:
                    around[cell].append(lack)
        not_zero = frozenset((digit,) for digit in board.digits[1:])
        for cell, lacks in around.items():
            yield AnyOf([Table([cell], not_zero), AllDifferent(lacks)])

    def sentence(self, board: Board) -> str:
        kinds = [name.removesuffix("_lacks") for name in self._houses(board)]
        return (
            f"Each {listed_in_words(kinds)} holds 0 and lacks one of 1 to {board.size}. "
            f"No two of one kind lack the same digit, and the {listed_in_words(kinds)} "
            "of each 0 lack different digits."
        )

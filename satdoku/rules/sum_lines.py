"""Arrows, and other lines along which digits are added up."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, groupby

from satdoku.model.board import Board
from satdoku.model.cell import HIGHEST_VALUE, Cell
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Flag, Number, Path
from satdoku.model.grid import Grid
from satdoku.model.marks import BROWN, PAPER, CellMark, Figure, Mark, Stroke
from satdoku.model.primitives import Automaton, Hidden, Linear, Primitive, Table
from satdoku.model.rule import Names, Rule
from satdoku.rules.base import require
from satdoku.rules.lines import Line, slip_in_path
from satdoku.rules.lowerings import balance


class RegionSum(Line):
    """Region borders cut a region-sum line into pieces with equal sums."""

    colour = "#8fc8ff"
    names = Names(iss="RegionSumLine~{cells}", fpuzzles="Region Sum Line")

    def validate(self, board: Board) -> None:
        super().validate(board)
        require(
            board.boxes or not any(layer.regions for layer in board.layers),
            "it needs regions that are given, not ones that the solver must find",
        )

    def pieces(self, board: Board) -> list[list[Cell]]:
        pieces = [list(piece) for _, piece in groupby(self.cells, board.region)]
        if len(pieces) > 1 and self.cells[0] == self.cells[-1]:
            pieces[0] += pieces.pop()[:-1]
        return pieces

    def holds(self, grid: Grid) -> bool:
        return len({sum(grid[cell] for cell in piece) for piece in self.pieces(grid.board)}) == 1

    def lower(self, board: Board) -> Iterator[Primitive]:
        return (balance(*pair) for pair in combinations(self.pieces(board), 2))


class DoubleArrow(Line):
    """The digits along a double arrow add up to the sum of its two circles."""

    fewest = 3
    colour = "#b57edc"
    may_fork = True
    names = Names(iss="DoubleArrow~{cells}", fpuzzles="Double Arrow", sudokumaker=409)

    def holds(self, grid: Grid) -> bool:
        first, *inner, last = self.digits(grid)
        return first + last == sum(inner)

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield balance([self.cells[0], self.cells[-1]], self.cells[1:-1])

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Stroke(self.cells, self.colour, 0.07)
        yield CellMark((self.cells[0], self.cells[-1]), "circle", self.colour, PAPER)


class Zipper(Line):
    """On a zipper line, pairs equally far from the middle have one sum: the middle digit, if there
    is one.
    """

    colour = "#c6b3f2"
    names = Names(iss="Zipper~{cells}", fpuzzles="Zipper Line")

    def holds(self, grid: Grid) -> bool:
        digits, sums = self.digits(grid), set()
        while len(digits) > 1:
            sums.add(digits.pop(0) + digits.pop())
        return len(sums.union(digits)) == 1

    def lower(self, board: Board) -> Iterator[Primitive]:
        half, odd = divmod(len(self.cells), 2)
        parts = [[self.cells[i], self.cells[-1 - i]] for i in range(half)]
        if odd:
            parts.insert(0, [self.cells[half]])
        return (balance(part, parts[0]) for part in parts[1:])


@frozen_dataclass
class Arrow(Rule):
    """The `cells` add up to the `bulb`: one cell, or a pill read as a decimal number."""

    bulb: Path
    cells: Path

    may_fork = True
    names = Names(fpuzzles="Arrow")

    def validate(self, board: Board) -> None:
        require(
            1 <= len(self.bulb) <= 4 and self.cells,
            "it needs a bulb of one to four cells, and a line",
        )

    def slip(self) -> str:
        if both := [cell for cell in self.bulb if cell in self.cells]:
            return f"{both[0]} is in `bulb` and in `cells`, so it counts towards its own sum"
        return slip_in_path(self.bulb) or slip_in_path((self.start, *self.cells))

    @property
    def start(self) -> Cell:
        """The bulb's cell from which the line is drawn."""
        return min(self.bulb, key=lambda cell: math.dist(cell[:2], self.cells[0][:2]))

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return self.bulb + self.cells

    def holds(self, grid: Grid) -> bool:
        number = 0
        for cell in self.bulb:
            number = 10 * number + grid[cell]
        return number == sum(grid[cell] for cell in self.cells)

    def lower(self, board: Board) -> Iterator[Primitive]:
        places = [-(10**power) for power in range(len(self.bulb))]
        yield Linear(self.cells + self.bulb[::-1], 0, weights=[1] * len(self.cells) + places)

    def sentence(self, board: Board) -> str:
        bulb = "number in its pill" if len(self.bulb) > 1 else "digit in its circle"
        return f"The digits along an arrow add up to the {bulb}."

    def __str__(self) -> str:
        return f"arrow from {'-'.join(map(str, self.bulb[:1] + self.cells[-1:]))}"

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Stroke((self.start, *self.cells), "#6a6a6a", 0.05, arrow=True)
        figure: Figure = "pill" if len(self.bulb) > 1 else "circle"
        yield CellMark(self.bulb, figure, "#6a6a6a", PAPER, size=0.395)

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        return self.bulb[0] == min(self.bulb)  # or the pill reads backwards


@frozen_dataclass
class SumLine(Line):
    """The line can be cut into runs that each add up to `total`. On a `loop` a run may wrap round.

    A loop does not list its first cell again, and its total is at most 62. Zeros join any run, and
    a line or a loop of nothing but zeros is allowed.
    """

    total: Number
    loop: Flag = False

    colour = "#d9c2a3"
    in_sentence = "total", "loop"
    key_sentence = (
        "The line can be cut into runs of cells that each add up to its number. "
        "On a loop, a run may begin anywhere."
    )

    def validate(self, board: Board) -> None:
        super().validate(board)
        most = HIGHEST_VALUE + 1
        require(not self.loop or self.total <= most, f"the total of a loop is at most {most}")

    def holds(self, grid: Grid) -> bool:
        digits = [grid[cell] for cell in self.cells]
        if not self.total or sum(digits) % self.total:
            return not any(digits)
        cuts = set(range(self.total, sum(digits), self.total))
        starts = range(len(digits) if self.loop else 1)
        return any(cuts <= set(accumulate(digits[start:] + digits[:start])) for start in starts)

    def lower(self, board: Board) -> Iterator[Primitive]:
        def step(run: int, digit: int) -> int | None:
            run += digit
            if run == self.total:
                return 0
            return run if run < self.total else None

        if not (self.loop and self.total):
            yield Automaton(self.cells, 0, step, lambda run: run == 0)
            return
        # The run that wraps round is in two parts. Each end of the list borrows the other's part.
        before, after = (Hidden(end, range(self.total)) for end in ("before", "after"))
        yield Table([before, after], [(part, -part % self.total) for part in before.values])
        yield Automaton([before, *self.cells, after], 0, step, lambda run: run == 0)

    def sentence(self, board: Board) -> str:
        shape = "loop" if self.loop else "line"
        return f"The {shape} can be cut into runs of cells that each add up to {self.total}."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Stroke((*self.cells, self.cells[0]) if self.loop else self.cells, self.colour)
        yield CellMark(self.cells[:1], colour=BROWN, text=str(self.total))

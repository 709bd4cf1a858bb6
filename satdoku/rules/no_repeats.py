"""Rules about where digits may repeat. A jigsaw is a Board, not a rule."""

import operator
from collections.abc import Iterable, Iterator, Sequence

from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Cells, Flag
from satdoku.model.marks import Mark, Shade, Stroke
from satdoku.model.primitives import Primitive, Table
from satdoku.model.rule import Names, Rule
from satdoku.rules.base import (
    CellPair,
    OnCells,
    OnGroups,
    OnPairs,
    frames,
    lies_in,
    moves,
    pairs_where,
    require,
    require_room,
)


@frozen_dataclass
class Diagonal(OnGroups):
    """No repeat from top left to bottom right or, if `rising`, from bottom left to top right.

    Where grids overlap, that holds in each of them.
    """

    rising: Flag = False

    may_fork = True

    def validate(self, board: Board) -> None:
        for _, _, height, width in frames(board):
            require(height == width, f"a {height}x{width} grid has no diagonal; it must be square")

    def groups(self, board: Board) -> Iterable[Iterable[Cell]]:
        for top, left, size, _ in frames(board):
            columns = range(left, left + size)[:: -1 if self.rising else 1]
            yield [cell for cell in map(Cell, range(top, top + size), columns) if cell in board]

    def sentence(self, board: Board) -> str:
        way = "bottom left to top right" if self.rising else "top left to bottom right"
        whose = "each grid's" if len(board.grids) > 1 else "the"
        return f"No digit repeats on {whose} diagonal from {way}."

    def __str__(self) -> str:
        return "rising diagonal" if self.rising else "falling diagonal"

    def marks(self, board: Board) -> Iterator[Mark]:
        for cells in filter(None, map(sorted, self.groups(board))):
            ends = sorted((cells[0], cells[-1]), key=lambda cell: cell.column)
            yield Stroke(tuple(ends), "#55aaee", 0.04, to_edges=True)

    def kind_in_brief(self) -> str:
        return str(self)

    def clue_in_brief(self, omit: Sequence[str] = ()) -> str:
        return ""


class ExtraRegion(OnCells, OnGroups):
    """No digit repeats in an extra region."""

    names = Names(iss="AllDifferent~{cells}", fpuzzles="Extra Region", sudokumaker=305)

    def validate(self, board: Board) -> None:
        super().validate(board)
        require_room(board, self.cells)

    def groups(self, board: Board) -> Iterable[Iterable[Cell]]:
        return [self.cells]

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Shade(self.cells, letter="E")

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        """Two that touch look like one."""
        near = {cell for own in self.cells for cell in (own, *own.around())}
        others = (cell for rule in alike if rule != self for cell in rule.scope(board))
        return board.connected(self.cells) and near.isdisjoint(others)


class DisjointGroups(OnGroups):
    """Cells at the same place in their boxes, in reading order, differ.

    Where grids overlap, that holds in each of them.
    """

    names = Names(short="disjoint", iss="DisjointSets", fpuzzles="Disjoint Groups")

    def validate(self, board: Board) -> None:
        require(board.boxes or board.is_classic, "the board has no boxes")
        require(len(set(map(len, board.boxes))) <= 1, "the board's boxes differ in size")

    def groups(self, board: Board) -> Iterable[Iterable[Cell]]:
        for frame in frames(board):
            boxes = (box for box in board.boxes if any(lies_in(cell, frame) for cell in box))
            yield from zip(*boxes, strict=True)

    def sentence(self, board: Board) -> str:
        within = "Within each grid, cells" if len(board.grids) > 1 else "Cells"
        order = "boxes" if board.box else "regions, in reading order,"
        return f"{within} at the same place in their {order} hold different digits."


class AntiKnight(OnGroups):
    """Cells a chess knight's move apart hold different digits."""

    names = Names(short="knight", iss="AntiKnight", fpuzzles="Antiknight", sudokumaker=13)

    def groups(self, board: Board) -> Iterable[Iterable[Cell]]:
        return moves(board, (1, 2), (2, 1), (1, -2), (2, -1))


class AntiKing(OnGroups):
    """Cells that touch at a corner hold different digits."""

    names = Names(short="king", iss="AntiKing", fpuzzles="Antiking")

    def groups(self, board: Board) -> Iterable[Iterable[Cell]]:
        return moves(board, (1, 1), (1, -1))


@frozen_dataclass
class Clone(OnCells, OnPairs):
    """`cells` and `others` hold equal digits, position by position."""

    others: Cells

    names = Names(fpuzzles="Clone")

    def validate(self, board: Board) -> None:
        require(len(self.cells) == len(self.others), "its two lists of cells differ in length")

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return self.cells + self.others

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return zip(self.cells, self.others, strict=True)

    def fits(self, a: int, b: int, size: int) -> bool:
        return a == b

    def lower(self, board: Board) -> Iterator[Primitive]:
        equal = pairs_where(board, operator.eq)
        return (Table(pair, equal) for pair in self.pairs(board))

    def sentence(self, board: Board) -> str:
        return "A shape and its clone hold the same digits in the same places."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Shade(self.cells + self.others, "#d9ead3", "=")

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        steps = {a.towards(b) for a, b in self.pairs(board)}
        return len(alike) == len(steps) == 1 and not board.connected(self.scope(board))

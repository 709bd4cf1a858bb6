"""Rules marked in cells, or at their corners."""

import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from satdoku.model.board import Board
from satdoku.model.cell import Cell, listed_in_words, span
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Cells, Numbers, OneCell
from satdoku.model.grid import Grid
from satdoku.model.marks import INK, PAPER, CellMark, CornerMark, Mark, Shade, Stroke
from satdoku.model.primitives import AnyOf, Automaton, Primitive, Table
from satdoku.model.rule import Names, Rule
from satdoku.rules.base import (
    CellPair,
    InParts,
    OnCells,
    OnPairs,
    frames,
    lies_in,
    pairs_where,
    require,
    values_in,
)
from satdoku.rules.lowerings import occurring, pointing


class _Parity(OnCells, InParts):
    remainder = 0

    def offenders(self, grid: Grid) -> Iterator[Cell]:
        filled = filter(grid.filled, self.cells)
        return (cell for cell in filled if grid[cell] % 2 != self.remainder)

    def lower(self, board: Board) -> Iterator[Primitive]:
        allowed = frozenset(value for value in board.values if value & 1 == self.remainder)
        return (Table([cell], allowed) for cell in self.cells)


class Odd(_Parity):
    """A cell with a grey circle holds an odd digit."""

    remainder = 1
    names = Names(fpuzzles="Odd", sudokumaker=101)

    def marks(self, board: Board) -> Iterator[Mark]:
        yield CellMark(self.cells, "circle", fill="#d4d4d4", size=0.38, width=0.01)


class Even(_Parity):
    """A cell with a grey square holds an even digit."""

    names = Names(fpuzzles="Even", sudokumaker=100)

    def marks(self, board: Board) -> Iterator[Mark]:
        yield CellMark(self.cells, "square", fill="#d4d4d4", size=0.36, width=0.01)


class Minimum(OnCells, OnPairs):
    """A minimum cell (arrows point in) is smaller than each cell beside it that is not one too."""

    names = Names(short="min", fpuzzles="Minimum", sudokumaker=103)

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return [(a, b) for a in self.cells for b in board.neighbours(a) if b not in self.cells]

    def fits(self, a: int, b: int, size: int) -> bool:
        return a < b

    def lower(self, board: Board) -> Iterator[Primitive]:
        rising = pairs_where(board, operator.lt)
        return (Table(pair, rising) for pair in self.pairs(board))

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Shade(self.cells)
        for low, high in self.pairs(board):
            inward = low in self.cells
            own, other = (low, high) if inward else (high, low)
            yield CellMark(
                (own,), colour=INK, width=0.025, arrows=(own.towards(other),), inward=inward
            )


class Maximum(Minimum):
    """A maximum cell (arrows point out) is greater than each cell beside it that is not one too."""

    names = Names(short="max", fpuzzles="Maximum", sudokumaker=102)

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return [(b, a) for a, b in super().pairs(board)]


@frozen_dataclass
class Quadruple(OnCells):
    """Each digit in a circle at a corner appears in the cells around it, at least as often."""

    digits: Numbers

    names = Names(short="quad", fpuzzles="Quadruple")

    def validate(self, board: Board) -> None:
        super().validate(board)
        require(
            len(self.digits) <= len(self.cells) <= 4,
            "it has up to four cells, and a list of no more digits than cells",
        )
        values = values_in(board, self.cells)
        require(set(self.digits) <= set(values), f"its digits must run from {span(values)}")

    def holds(self, grid: Grid) -> bool:
        return Counter(self.digits) <= Counter(grid[cell] for cell in self.cells)

    def lower(self, board: Board) -> Iterator[Primitive]:
        def step(missing: tuple[int, ...], digit: int) -> tuple[int, ...]:
            at = missing.index(digit) if digit in missing else len(missing)
            return missing[:at] + missing[at + 1 :]

        yield Automaton(self.cells, self.digits, step, lambda missing: not missing)

    def marks(self, board: Board) -> Iterator[Mark]:
        yield CornerMark(self.cells, " ".join(map(str, self.digits)))


def _in_own_grid(board: Board, cell: Cell, down: int, right: int) -> tuple[Cell, ...]:
    """The row or column through a cell, from side to side of its grid or layer, holes included."""
    own = [frame for frame in frames(board) if lies_in(cell, frame)]
    layer = board.layer(cell.layer) if cell.layer else None
    if layer and layer.count and layer.width:
        own = [(0, 0, layer.count, layer.width)]
    spans = {(top, height) if down else (left, width) for top, left, height, width in own}
    require(len(spans) == 1, f"{cell} must lie in exactly one grid, from whose edge it counts")
    ((first, length),) = spans
    start = first - (cell.row if down else cell.column)
    return tuple(cell.moved(k * down, k * right) for k in range(start, start + length))


class ColumnIndexer(OnCells, InParts):
    """A column indexer in column C says in which column its row has the digit C.

    Places count from 1, and v must name a cell. A cell of a layer points into that layer.
    """

    colour, letter = "#f8d0d0", "C"
    names = Names(iss="Indexing~C~{cells}", fpuzzles="Column Indexer", sudokumaker=601)

    def house(self, board: Board, cell: Cell) -> Sequence[Cell]:
        return _in_own_grid(board, cell, 0, 1)

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return tuple(c for cell in self.cells for c in self.house(board, cell) if c in board)

    def offenders(self, grid: Grid) -> Iterator[Cell]:
        for cell in filter(grid.filled, self.cells):
            house = self.house(grid.board, cell)
            target = house[grid[cell] - 1] if 1 <= grid[cell] <= len(house) else None
            if target is None or target not in grid.board:
                yield cell
            elif grid.filled(target) and grid[target] != house.index(cell) + 1:
                yield from (cell, target)

    def lower(self, board: Board) -> Iterator[Primitive]:
        for cell in self.cells:
            house = self.house(board, cell)
            yield from pointing(board, cell, house, house.index(cell) + 1)

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Shade(self.cells, self.colour, self.letter)


class RowIndexer(ColumnIndexer):
    """A row indexer in row R says in which row its column has the digit R."""

    colour, letter = "#d0dff8", "R"
    names = Names(iss="Indexing~R~{cells}", fpuzzles="Row Indexer", sudokumaker=600)

    def house(self, board: Board, cell: Cell) -> Sequence[Cell]:
        return _in_own_grid(board, cell, 1, 0)


class BoxIndexer(ColumnIndexer):
    """A box indexer in the Kth cell of its box, in reading order, says which cell of that box has
    the digit K.
    """

    colour, letter = "#d0f0d0", "B"
    names = Names(fpuzzles="Box Indexer")

    def house(self, board: Board, cell: Cell) -> Sequence[Cell]:
        region = board.region(cell)
        require(region is not None, f"{cell} lies in no region")
        return board.boxes[region or 0]


@frozen_dataclass
class Candidates(OnCells):
    """Each of the cells holds one of the `digits`.

    It says what a puzzle's own candidates say, but as a rule, which may stand inside another.
    """

    digits: Numbers

    may_revisit = True
    in_sentence = "cells", "digits"

    def validate(self, board: Board) -> None:
        super().validate(board)
        known = values_in(board, self.cells)
        for digit in self.digits:
            require(digit in known, f"its cells take {span(known)}, not {digit}")

    def holds(self, grid: Grid) -> bool:
        return all(grid[cell] in self.digits for cell in self.cells)

    def lower(self, board: Board) -> Iterator[Primitive]:
        rows = frozenset((digit,) for digit in self.digits)
        return (Table([cell], rows) for cell in self.cells)

    def sentence(self, board: Board) -> str:
        digits = listed_in_words(self.digits, "or") or "no digit"
        each = "Each of " if len(self.cells) > 1 else ""
        return f"{each}{listed_in_words(self.cells)} holds {digits}."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield CellMark(self.cells, text="/".join(map(str, self.digits)) or "none", low=True)


@frozen_dataclass
class ValueIndexer(Rule):
    """The digit in `clue` picks one of the `cells`, counting from 1, which holds the same digit as
    `cell`.

    That digit may occur in the other cells too.
    """

    cell: OneCell
    clue: OneCell
    cells: Cells

    in_sentence = "cell", "clue", "cells"
    names = Names(iss="ValueIndexing~{cell}~{clue}~{cells}")

    def validate(self, board: Board) -> None:
        require(self.cells, "it needs at least one cell to pick from")

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return self.cell, self.clue, *self.cells

    def holds(self, grid: Grid) -> bool:
        place = grid[self.clue]
        return 1 <= place <= len(self.cells) and grid[self.cells[place - 1]] == grid[self.cell]

    def lower(self, board: Board) -> Iterator[Primitive]:
        equal, clues = pairs_where(board, operator.eq), set(board.values_of(self.clue))
        picked = {place: cell for place, cell in enumerate(self.cells, 1) if place in clues}
        yield Table([self.clue], picked)
        for place, cell in picked.items():
            yield AnyOf([Table([self.clue], clues - {place}), Table([self.cell, cell], equal)])
        values = board.values_of(self.cell)
        used = yield from occurring(board, [*picked.values()], values)
        for value, flag in used.items():
            rows = [(v, up) for v in values for up in (0, 1) if up or v != value]
            yield Table([self.cell, flag], rows)

    def sentence(self, board: Board) -> str:
        return (
            f"If {self.clue} holds N, the Nth of {listed_in_words(self.cells)} "
            f"holds the same digit as {self.cell}."
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        green = "#6fb58a"
        yield Stroke((self.cell, self.clue, *self.cells), green, 0.06, arrow=True)
        yield CellMark((self.cell,), "circle", green, PAPER, size=0.38)
        yield CellMark((self.clue,), "diamond", green, PAPER, size=0.42)

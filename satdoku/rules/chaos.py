"""Chaos construction: the solver must find the regions. They are the layer `region`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product, takewhile

from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Cells, Groups, Number, OneCell, OptionalNumber
from satdoku.model.grid import Grid
from satdoku.model.layer import Layer
from satdoku.model.marks import PURPLE, CellMark, Mark
from satdoku.model.primitives import Connected, Count, Hidden, Linear, Primitive, Table, Variable
from satdoku.model.rule import Names, Rule
from satdoku.rules.base import require
from satdoku.rules.lowerings import balance

REGION = "region"
MOST_LINKED = 16  # cells, of which every two get a link
# If it is 1, each cell has a neighbour in its region. Only the construction may insist on that.
NONE_ALONE = Hidden("no cell is alone in its region", shared=True)


@frozen_dataclass
class ChaosConstruction(Rule):
    """Cut the board into connected regions of `size` cells, by default its longer side, with no
    repeat in any.

    The board's own boxes still hold, so give it none. The regions are the layer `region`, numbered
    from the lowest digit in the order in which they first appear.
    """

    size: OptionalNumber = None

    names = Names(iss="ChaosConstruction")

    def _cells_each(self, board: Board) -> int:
        return self.size or board.size

    def layers(self, board: Board) -> list[Layer]:
        count, rest = divmod(len(board.cells), self._cells_each(board))
        require(self.size != 0 and not rest, "regions of that size do not fill the board")
        return [Layer(REGION, range(board.digits[0], board.digits[0] + count), regions=True)]

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return board.cells + board.cells_of(REGION)

    def holds(self, grid: Grid) -> bool:
        regions: dict[int, list[Cell]] = {}
        for cell in grid.board.cells:
            regions.setdefault(grid[cell.on(REGION)], []).append(cell)
        return all(
            len({grid[cell] for cell in cells}) == len(cells) == self._cells_each(grid.board)
            and grid.board.connected(cells)
            for cells in regions.values()
        )

    def lower(self, board: Board) -> Iterator[Primitive]:
        labels, places, digits = board.layer(REGION).values, board.cells_of(REGION), board.digits
        size, outside = self._cells_each(board), digits[-1] + 1
        own = frozenset((digit, held) for digit in digits for held in (digit, outside))
        for label in labels:
            yield Connected(places, label)
            yield Count(places, label, size)
            # What this region holds at each cell: the cell's digit, or a mark for "not mine".
            held = [Hidden((label, cell), (*digits, outside)) for cell in board.cells]
            mine = frozenset((x, d) for x in labels for d in (digits if x == label else [outside]))
            for cell, place, seen in zip(board.cells, places, held, strict=True):
                yield from (Table([cell, seen], own), Table([place, seen], mine))
            yield from (Count(held, digit, int(size == len(digits)), 1) for digit in digits)
        if size > 1:
            yield Table([NONE_ALONE], [1])

    def sentence(self, board: Board) -> str:
        size = self._cells_each(board)
        return f"Cut the grid into connected regions of {size} cells. No digit repeats in a region."


def same_region(a: Variable, b: Variable) -> Hidden:
    """A *link*: it is 1 if these two cells of the layer, the earlier one first, have one label."""
    return Hidden(("same region", a, b), shared=True)


def _together(board: Board, a: Cell, b: Cell) -> tuple[Hidden, Primitive]:
    """The link of two cells, and its definition."""
    pair, labels = sorted((a.on(REGION), b.on(REGION))), board.layer(REGION).values
    same = same_region(*pair)
    return same, Table([*pair, same], _equality(labels))


@lru_cache(maxsize=8)
def _equality(labels: Sequence[int]) -> frozenset[tuple[int, int, int]]:
    return frozenset((x, y, int(x == y)) for x in labels for y in labels)


def count_regions(board: Board, cells: Sequence[Cell], total: Cell) -> Iterator[Primitive]:
    """The digit in `total` counts the cells that share a region with no earlier one."""
    firsts = [Hidden(("first of its region", place)) for place in range(1, len(cells))]
    for place, first in enumerate(firsts, 1):
        links = [_together(board, earlier, cells[place]) for earlier in cells[:place]]
        for same, definition in links:
            yield definition
            yield Table([first, same], [(0, 0), (0, 1), (1, 0)])
        yield Linear([first, *(same for same, _ in links)], 1, place)
    yield balance([total], firsts, 1)


def _plus(offset: int) -> str:
    return f", plus {offset}," if offset else ""


@frozen_dataclass
class _RegionClue(Rule):
    cell: OneCell

    in_sentence = ("offset",)

    def validate(self, board: Board) -> None:
        require(any(layer.name == REGION for layer in board.layers), "it needs chaos construction")
        board.index(self.cell)


@frozen_dataclass
class ChaosArrow(_RegionClue):
    """The digit plus `offset` counts the cells of its region that it sees in a straight line, its
    own included.

    `arms` replace the four directions. They are lists of cells that all begin with the same one.
    """

    arms: Groups = ()
    offset: Number = 0

    def validate(self, board: Board) -> None:
        super().validate(board)
        require(
            len({arm[:1] for arm in self.rays(board)} - {()}) == 1 and all(self.arms),
            "its arms begin in one cell",
        )

    def rays(self, board: Board) -> Groups:
        start = self.cell.on("")
        steps = ((-1, 0), (0, 1), (1, 0), (0, -1))
        straight = ((start.moved(k * r, k * c) for k in range(board.size)) for r, c in steps)
        return self.arms or tuple(tuple(takewhile(board.__contains__, ray)) for ray in straight)

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return self.cell, *(cell.on(REGION) for ray in self.rays(board) for cell in ray)

    def holds(self, grid: Grid) -> bool:
        seen = 1
        for first, *rest in ([grid[c.on(REGION)] for c in ray] for ray in self.rays(grid.board)):
            seen += len(list(takewhile(first.__eq__, rest)))
        return grid[self.cell] + self.offset == seen

    def lower(self, board: Board) -> Iterator[Primitive]:
        lengths = []
        for number, ray in enumerate(ray for ray in self.rays(board) if len(ray) > 1):
            steps = [_together(board, a, b) for a, b in pairwise(ray)]
            yield from (definition for _, definition in steps)
            length = Hidden(number, range(len(ray)))
            lengths.append(length)
            for place, (same, _) in enumerate(steps):  # the run has these links, and not the next
                rows = [
                    (n, x) for n in length.values for x in (0, 1) if n < place or x == (n > place)
                ]
                yield Table([length, same], rows)
        yield balance([self.cell], lengths, 1 - self.offset)

    def sentence(self, board: Board) -> str:
        way = "along its arrows" if self.arms else "in its row and column"
        return (
            f"A digit with small arrows{_plus(self.offset)} counts the cells of its region that it sees "
            f"{way}, itself included. A region's border blocks the view."
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        ways = tuple(ray[0].towards(ray[1]) for ray in self.rays(board) if len(ray) > 1)
        text = f"+{self.offset}" if self.offset else ""
        yield CellMark((self.cell,), colour=PURPLE, width=0.045, text=text, arrows=ways)

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        return not self.arms


@frozen_dataclass
class ChaosCount(_RegionClue):
    """The digit plus `offset` counts the cells of its region among itself and the eight around it.

    With `cells`, it counts those of them that share a region with the first.
    """

    cells: Cells = ()
    offset: Number = 0

    def counted(self, board: Board) -> list[Cell]:
        ring = [self.cell.on("").moved(r, c) for r in (0, -1, 1) for c in (0, -1, 1)]
        return list(self.cells or filter(board.__contains__, ring))

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return self.cell, *(cell.on(REGION) for cell in self.counted(board))

    def holds(self, grid: Grid) -> bool:
        labels = [grid[cell.on(REGION)] for cell in self.counted(grid.board)]
        return grid[self.cell] + self.offset == labels.count(labels[0])

    def lower(self, board: Board) -> Iterator[Primitive]:
        first, *rest = self.counted(board)
        links = [_together(board, first, cell) for cell in rest]
        yield from (definition for _, definition in links)
        yield balance([self.cell], [same for same, _ in links], 1 - self.offset)
        if {cell.on("") for cell in rest}.issuperset(board.neighbours(first.on(""))):
            rows = product(board.values_of(self.cell), (0, 1))
            yield Table([self.cell, NONE_ALONE], [(d, x) for d, x in rows if d + self.offset > x])

    def sentence(self, board: Board) -> str:
        where = "the cells of its region among itself and the eight around it"
        if self.cells:
            where = "those of the cells listed after it that share a region with the first of them"
        return f"A digit in a square{_plus(self.offset)} counts {where}."

    def marks(self, board: Board) -> Iterator[Mark]:
        text = f"+{self.offset}" if self.offset else ""
        yield CellMark((self.cell,), "square", PURPLE, size=0.42, width=0.02, text=text)

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        return not self.cells

"""The usual ways to overlap grids, and what `--layout` may say."""

import re
from dataclasses import replace
from functools import cache, cached_property
from itertools import product

from satdoku.errors import OptionError, PuzzleError
from satdoku.model.board import Board, boxed_board
from satdoku.model.cell import Cell, to_cells
from satdoku.model.deferred import frozen_dataclass

Place = tuple[int, int]  # a row and a column, from 0

ONE_GRID = "single", "jigsaw", "killer"
_CORNERS = re.compile(r"(?:r[1-9][0-9]?c[1-9][0-9]?[ ,]*){2,}")


@frozen_dataclass
class Overlap:
    """Grids by their top left corners, in reading order."""

    name: str
    corners: tuple[Place, ...]
    hidden: tuple[int, ...] = ()  # the rows and columns that make one more grid, without givens
    size: int = 9
    box: tuple[int, int] | None = None

    @cached_property
    def height(self) -> int:
        return max(top for top, _ in self.corners) + self.size

    @cached_property
    def width(self) -> int:
        return max(left for _, left in self.corners) + self.size

    @cached_property
    def columns(self) -> list[list[int]]:
        """For each row, the columns in which it has a cell."""
        rows = [set[int]() for _ in range(self.height)]
        for (top, left), row in product(self.corners, range(self.size)):
            rows[top + row].update(range(left, left + self.size))
        return list(map(sorted, rows))

    @cached_property
    def cells(self) -> frozenset[Place]:
        return frozenset((r, c) for r, columns in enumerate(self.columns) for c in columns)

    @cached_property
    def board(self) -> Board:
        return Board.overlapping([Cell(*corner) for corner in self.corners], self.size, self.box)

    @cached_property
    def hidden_houses(self) -> list[list[Cell]]:
        one, at = boxed_board(self.size), self.hidden
        houses = *one.rows, *one.columns, *one.boxes
        return [[Cell(at[cell.row], at[cell.column]) for cell in house] for house in houses]

    def mirrored(self) -> "Overlap":
        corners = sorted((top, self.width - self.size - left) for top, left in self.corners)
        return replace(self, name=f"{self.name}-mirrored", corners=tuple(corners))


def _chequered(down: int, across: int) -> tuple[Place, ...]:
    """Grids that share their corner boxes, like the black squares of a chessboard."""
    return tuple((6 * r, 6 * c) for r in range(down) for c in range(across) if (r + c) % 2 == 0)


_SIDE_BY_SIDE = tuple((top, left) for top in (0, 9, 18) for left in (0, 9, 18))
_NAMED = (
    Overlap("samurai", _chequered(3, 3)),
    Overlap("sohei", ((0, 6), (6, 0), (6, 12), (12, 6))),
    Overlap("sumo", _chequered(5, 5)),
    Overlap("gattai-8", _chequered(3, 5)),
    Overlap("shogun", _chequered(3, 7)),
    Overlap("twodoku", _chequered(2, 2)),
    Overlap("sensei", ((0, 0), (3, 3))),
    Overlap("triple-doku", ((0, 0), (3, 3), (6, 6))),
    Overlap("staircase", ((0, 0), (6, 6), (12, 12))),
    Overlap("wing", _chequered(2, 3)),
    Overlap("gattai-3", ((0, 3), (3, 6), (6, 0))),
    Overlap("butterfly", ((0, 0), (0, 3), (3, 0), (3, 3))),
    Overlap("flower", ((0, 3), (3, 0), (3, 3), (3, 6), (6, 3))),
    Overlap("cross", ((0, 6), (6, 0), (6, 6), (6, 12), (12, 6))),
    Overlap("windmill", ((0, 3), (3, 12), (6, 6), (9, 0), (12, 9))),
    Overlap("clueless-1", _SIDE_BY_SIDE, tuple(range(1, 27, 3))),
    Overlap("clueless-2", _SIDE_BY_SIDE, tuple(i for i in range(27) if i // 3 % 3 == 1)),
)
NAMES = (*ONE_GRID, *(overlap.name for overlap in _NAMED))


@cache
def known() -> dict[str, Overlap]:
    mirrors = (o.mirrored() for o in _NAMED if o.mirrored().corners != o.corners)
    return {overlap.name: overlap for overlap in (*_NAMED, *mirrors)}


def layout_name(text: str) -> str:
    """A layout as the user wrote it, in its one spelling."""
    text = text.strip().lower()
    if _CORNERS.fullmatch(text):
        return " ".join(re.findall("r[0-9]+c[0-9]+", text))
    spellings = {name.replace("-", ""): name for name in (*ONE_GRID, *known())}
    if name := spellings.get(re.sub("[-_ ]", "", text)):
        return name
    raise OptionError(
        f"unknown layout {text!r:.30}; choose from {', '.join(NAMES)}, "
        'or give the grids\' top left corners, as in "r1c1 r7c7"'
    )


@cache
def overlaps(layout: str | None, size: int | None, box: tuple[int, int] | None) -> list[Overlap]:
    """Those that an input may have. A name stands for its mirror image too, which comes second."""
    if layout in ONE_GRID:
        return []
    if layout is None:
        return list(known().values()) if size in (None, 9) and box in (None, (3, 3)) else []
    if layout in known():
        return [known()[name] for name in (layout, f"{layout}-mirrored") if name in known()]
    corners = tuple((cell.row, cell.column) for cell in to_cells(layout))
    try:
        Board.overlapping(to_cells(layout), size or 9, box)
    except PuzzleError as error:
        raise OptionError(f"in the layout: {error}") from None
    return [Overlap(layout, corners, size=size or 9, box=box)]


def layout_of(board: Board) -> str:
    """The `--layout` that gives a board of several grids."""
    return " ".join(str(Cell(top, left)) for top, left, _, _ in board.grids)

"""The board: its cells, the values that they take, its regions, and its layers."""

from __future__ import annotations

import math
import operator
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Any, ClassVar

from satdoku.errors import PuzzleError
from satdoku.model.cell import Cell, CellLike, mask_of, pieces_of, to_cell, to_cells, to_values
from satdoku.model.layer import Layer

MIN_SIZE = 4
MAX_SIZE = 36
SIZES = range(MIN_SIZE, MAX_SIZE + 1)  # of classic boards, which plain text can hold
MAX_SIDE = 64
MOST_VARIABLES = 4096

Rectangle = tuple[int, int, int, int]  # top, left, height, width


def check_size(size: object) -> None:
    if not isinstance(size, int) or size not in SIZES:
        raise PuzzleError(f"boards run from size {MIN_SIZE} to {MAX_SIZE}, not {size!r:.20}")


def default_box(size: int) -> tuple[int, int]:
    """Rows and columns of a box: as square as the size allows, and wider than tall."""
    height = max(h for h in range(1, math.isqrt(size) + 1) if size % h == 0)
    return height, size // height


def tiling_box(cells: int, height: int, width: int) -> tuple[int, int] | None:
    """The squarest box of so many cells that tiles a rectangle, and is more than a line."""
    wide = [(h, cells // h) for h in range(math.isqrt(cells), 1, -1) if cells % h == 0]
    boxes = (box for shape in wide for box in (shape, (shape[1], shape[0])))
    return next((box for box in boxes if height % box[0] == width % box[1] == 0), None)


def to_box(value: Any, what: str = "box") -> tuple[int, int]:
    """Rows and columns, from `"2x3"` or from a pair."""
    try:
        parts = map(int, value.lower().split("x")) if isinstance(value, str) else value
        height, width = map(operator.index, parts)
    except (TypeError, ValueError):
        raise PuzzleError(f'a {what} is rows by columns, as in "2x3", not {value!r:.20}') from None
    return height, width


def _rectangle(grid: Any) -> Rectangle:
    """From two corners, or from its top, left, height and width."""
    with suppress(TypeError, ValueError):
        if isinstance(grid, str):
            (top, left), (bottom, right) = to_cells(grid.replace("-", " "))
            grid = top, left, bottom - top + 1, right - left + 1
        top, left, down, across = map(operator.index, grid)
        return top, left, down, across
    raise PuzzleError('a grid is two corners, as in "r1c1-r4c4"; for no grid, write "none"')


def to_grids(grids: Any) -> tuple[Rectangle, ...]:
    if isinstance(grids, str):
        grids = [] if grids == "none" else re.sub(r"\s*-\s*", "-", grids).split()
    return tuple(dict.fromkeys(map(_rectangle, grids if isinstance(grids, Iterable) else [grids])))


def _labels(layout: Any, height: int, width: int) -> list[Any]:
    """From a flat list, or rows that have a character for each place or, if need be, a word."""
    rows = layout.strip().splitlines() if isinstance(layout, str) else list(layout)
    if len(rows) == height * width and not isinstance(rows[0], list):
        return [None if label == "." else label for label in rows]
    if len(rows) != height:
        return region_labels("".join(layout.split()) if isinstance(layout, str) else rows)
    found: list[Any] = []
    for number, row in enumerate(rows, 1):
        if isinstance(row, str):
            row = row.split() if len(row.split()) == width else "".join(row.split())
        if not isinstance(row, Collection) or len(row) != width:
            raise PuzzleError(f"row {number} of `regions` does not have {width} labels")
        found += [None if label == "." else label for label in row]
    return found


def _numbered(labels: Iterable[Hashable]) -> tuple[int | None, ...]:
    numbers: dict[Hashable, int] = {}
    return tuple(None if x is None else numbers.setdefault(x, len(numbers)) for x in labels)


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """`Board(9)`, `Board(6, box=(3, 2))`, `Board((4, 6))`, `Board.jigsaw(...)` or `.overlapping(...)`.

    It takes what a puzzle file takes. No value repeats in a region, nor in a row or column of one of
    the `grids`: `"r1c1-r4c4"` or (top, left, height, width), by default the whole board, or `"none"`.
    `box="none"` gives no regions. `values` are by default 1 to the longer side, and `holes` are
    places that are no cells. `regions` holds each place's region in row order, numbered by first
    appearance; None is in no region. `size` is the longer side.
    """

    size: int
    regions: tuple[int | None, ...]
    height: int
    width: int
    digits: Sequence[int]
    holes: frozenset[Cell]
    grids: tuple[Rectangle, ...]
    layers: tuple[Layer, ...]
    is_model: ClassVar[bool] = False  # whether its cells are the variables of a `Model`
    nouns: ClassVar[tuple[str, str]] = "cell", "digit"  # what messages call them, and their values

    def __init__(
        self,
        size: int | tuple[int, int] | str = 9,
        box: tuple[int, int] | str | None = None,
        *,
        regions: Iterable[Any] | None = None,
        values: str | Iterable[int] | None = None,
        holes: str | Iterable[CellLike] = (),
        grids: Iterable[Rectangle | str] | None = None,
        overlapping: str | Iterable[CellLike] | None = None,
        layers: Iterable[Layer] = (),
    ) -> None:
        height, width = (size, size) if isinstance(size, int) else to_box(size, "board's size")
        if overlapping is not None:
            if height != width or holes or any(x is not None for x in (regions, values, grids)):
                raise PuzzleError(
                    "`overlapping` goes with the `size` and `box` of one square grid, no more"
                )
            vars(self).update(vars(Board.overlapping(overlapping, height, box).with_layers(layers)))
            return
        side, most = max(height, width), MAX_SIZE if values is None else MAX_SIDE
        if not 1 <= min(height, width) <= side <= most:
            advice = "; a larger one must state its `values`" if most < side <= MAX_SIDE else ""
            raise PuzzleError(f"boards run from size 1 to {most}, not {size!r:.20}{advice}")
        listed = to_values(range(1, side + 1) if values is None else values)
        run = range(listed[0], listed[-1] + 1)
        self.__dict__.update(size=side, height=height, width=width, holes=frozenset())
        self.__dict__.update(digits=run if len(run) == len(listed) else listed, layers=())
        holes = to_cells(holes)
        if stray := [cell for cell in holes if cell.layer or cell not in self]:
            raise PuzzleError(f"the hole {stray[0]} is outside the {height}x{width} board")
        self.__dict__.update(holes=frozenset(holes))
        self.__dict__.update(grids=self._checked_grids(grids))
        exact = values is None and height == width and not self.holes
        self.__dict__.update(regions=self._checked_regions(regions, box, exact))
        for kind, line in self.lines():
            if len(line) > len(listed):
                raise PuzzleError(f"a {kind} of {len(line)} cells needs as many values")
        self.__dict__.update(layers=self._checked_layers(layers))

    def _checked_grids(self, grids: Any) -> tuple[Rectangle, ...]:
        height, width = self.height, self.width
        found = to_grids([(0, 0, height, width)] if grids is None else grids)
        for top, left, down, across in found:
            if not (0 <= top < top + down <= height and 0 <= left < left + across <= width):
                raise PuzzleError("a grid runs from its top left corner, and lies within the board")
        return found

    def _checked_regions(self, regions: Any, box: Any, exact: bool) -> tuple[int | None, ...]:
        height, width, most = self.height, self.width, len(self.digits)
        if regions is None:
            regions = self._boxes_of(box, exact)
        try:
            labels = _labels(regions, height, width)
            set(labels)
        except TypeError:
            raise PuzzleError("`regions` is rows of one label per cell") from None
        if len(labels) != height * width:
            raise PuzzleError(f"the regions cover {len(labels)} cells, not {height * width}")
        for row, column in self.holes:
            labels[row * width + column] = None
        for label, count in Counter(x for x in labels if x is not None).items():
            if count > most or (exact and count < most):
                raise PuzzleError(f"region {label} has {count} cells, not {most}")
        return _numbered(labels)

    def _checked_layers(self, layers: Iterable[Layer]) -> tuple[Layer, ...]:
        found: dict[str, Layer] = {}
        for layer in layers if isinstance(layers, Iterable) else [layers]:
            if not isinstance(layer, Layer):
                raise PuzzleError(f"{layer!r:.40} is not a Layer")
            if found.setdefault(layer.name, layer) != layer:
                raise PuzzleError(f"two different layers are named {layer.name}")
        cells = len(self.cells)
        if not 0 < cells + sum(layer.count or cells for layer in found.values()) <= MOST_VARIABLES:
            raise PuzzleError(f"a board has from 1 to {MOST_VARIABLES:,} cells, with its layers")
        return tuple(found[name] for name in sorted(found))

    def _boxes_of(self, box: Any, exact: bool) -> Sequence[int | None]:
        shape = None
        if box != "none":
            shape = to_box(box) if box else self._usual_box()
        if not shape:
            return [None] * len(self.places)
        (down, across), most = shape, len(self.digits)
        tiles = min(shape) >= 1 and self.height % down == self.width % across == 0
        if not tiles or down * across > most or (exact and down * across < most):
            raise PuzzleError(
                f"boxes of {down}x{across} do not fit a {self.height}x{self.width} board"
            )
        return self._tiled(down, across)

    def _usual_box(self) -> tuple[int, int] | None:
        if not self.is_one_grid:
            return None
        if self.height == self.width == len(self.digits) and not self.holes:
            return default_box(self.size)
        return tiling_box(min(self.size, len(self.digits)), self.height, self.width)

    def _tiled(self, down: int, across: int) -> tuple[int | None, ...]:
        return _numbered(
            None if p in self.holes else (p[0] // down, p[1] // across) for p in self.places
        )

    @classmethod
    def jigsaw(cls, layout: str | Iterable[Any]) -> Board:
        """A square board with irregular regions, from one label per cell: text, rows, or a flat list.

        In text, `.` is a cell in no region.
        """
        labels = region_labels(layout)
        size = math.isqrt(len(labels))
        if size * size != len(labels):
            raise PuzzleError(f"the regions cover {len(labels)} cells, which is not a square")
        return cls(size, regions=labels)

    @classmethod
    def overlapping(
        cls,
        corners: str | Iterable[CellLike],
        size: int = 9,
        box: tuple[int, int] | str | None = None,
    ) -> Board:
        """Classic grids with these top left corners. A Samurai is `"r1c1 r1c13 r7c7 r13c1 r13c13"`."""
        one, starts = cls(size, box), to_cells(corners)
        if stray := [cell for cell in starts if cell.layer]:
            raise PuzzleError(f"{stray[0]} is a cell of a layer, not of the board")
        if not starts or not all(0 <= x <= MAX_SIDE - size for start in starts for x in start[:2]):
            raise PuzzleError(f"give the grids' corners, within {MAX_SIDE} rows and columns")
        label: dict[Cell, frozenset[Cell] | None] = {}
        for start in starts:
            for own in one.boxes:
                cells = frozenset(cell.moved(start.row, start.column) for cell in own)
                shown = None if one.box and 1 in one.box else cells
                if any(label.setdefault(cell, shown) != shown for cell in cells):
                    raise PuzzleError(f"the boxes of the grid at {start} cut across another's")
        height, width = (max(start[axis] for start in starts) + size for axis in (0, 1))
        places = [Cell(r, c) for r in range(height) for c in range(width)]
        return cls(
            (height, width),
            regions=map(label.get, places),
            values=one.digits,
            holes=[place for place in places if place not in label],
            grids=[(start.row, start.column, size, size) for start in starts],
        )

    def with_layers(self, layers: Iterable[Layer]) -> Board:
        """This board with other layers in place of its own."""
        made = object.__new__(type(self))
        vars(made).update({f.name: getattr(self, f.name) for f in fields(Board)})
        vars(made)["layers"] = self._checked_layers(layers)
        return made

    @cached_property
    def all_digits(self) -> int:
        """The mask of every digit."""
        return mask_of(self.digits)

    @cached_property
    def values(self) -> tuple[int, ...]:
        """Every value that a cell of the board or of a layer can take."""
        return tuple(sorted({*self.digits, *(v for layer in self.layers for v in layer.values)}))

    @cached_property
    def blank(self) -> int | None:
        """What an empty cell holds: 0, unless that is a value."""
        return None if self.digits[0] == 0 else 0

    @cached_property
    def places(self) -> tuple[Cell, ...]:
        """The cells and the holes, in row order."""
        return tuple(Cell(r, c) for r in range(self.height) for c in range(self.width))

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(place for place in self.places if place not in self.holes)

    @cached_property
    def variables(self) -> tuple[Cell, ...]:
        """All that a solution fills in: the cells, and then those of each layer."""
        return self.cells + tuple(c for layer in self.layers for c in layer.cells(self.cells))

    @cached_property
    def ranges(self) -> tuple[int, ...]:
        """A mask of the values of each of the `variables`."""
        mask = cache(mask_of)
        return tuple(mask(self.values_of(cell)) for cell in self.variables)

    def layer(self, name: str) -> Layer:
        if found := next((layer for layer in self.layers if layer.name == name), None):
            return found
        raise PuzzleError(f"there is no layer named {name!r:.40}")

    def cells_of(self, name: str) -> tuple[Cell, ...]:
        """The cells of a layer; for the name "", those of the board."""
        return self.layer(name).cells(self.cells) if name else self.cells

    def places_of(self, name: str) -> tuple[Cell, ...]:
        """The same, with the holes among them."""
        return self.layer(name).cells(self.places) if name else self.places

    def values_of(self, cell: Cell) -> Sequence[int]:
        return self.layer(cell.layer).values if cell.layer else self.digits

    def _lines(self, kind: str, grid: Rectangle) -> tuple[tuple[Cell, ...], ...]:
        top, left, down, across = grid
        starts = (row * self.width + left for row in range(top, top + down))
        rows = [self.places[start : start + across] for start in starts]
        lines = rows if kind == "row" else zip(*rows, strict=True)
        return tuple(tuple(cell for cell in line if cell not in self.holes) for line in lines)

    @cached_property
    def rows(self) -> tuple[tuple[Cell, ...], ...]:
        return self._lines("row", (0, 0, self.height, self.width))

    @cached_property
    def columns(self) -> tuple[tuple[Cell, ...], ...]:
        return self._lines("column", (0, 0, self.height, self.width))

    def lines(self) -> list[tuple[str, tuple[Cell, ...]]]:
        """The rows and then the columns in which no value repeats, each with its kind."""
        both = product(("row", "column"), self.grids)
        return [(kind, line) for kind, grid in both for line in self._lines(kind, grid) if line]

    @cached_property
    def boxes(self) -> tuple[tuple[Cell, ...], ...]:
        """The cells of each region, rectangular or not, in reading order."""
        found: dict[int, list[Cell]] = {}
        for cell, region in zip(self.places, self.regions, strict=True):
            if region is not None:
                found.setdefault(region, []).append(cell)
        return tuple(map(tuple, found.values()))

    @cached_property
    def box(self) -> tuple[int, int] | None:
        """Rows and columns of a box, or None if the regions are irregular or absent."""
        if not self.boxes:
            return None
        first, last = self.boxes[0][0], self.boxes[0][-1]
        down, across = last.row - first.row + 1, max(last.column - first.column + 1, 1)
        tiles = self.height % down == self.width % across == 0
        return (down, across) if tiles and self.regions == self._tiled(down, across) else None

    @property
    def is_one_grid(self) -> bool:
        """Whether no value repeats in any whole row or column, and there are no smaller grids."""
        return self.grids == ((0, 0, self.height, self.width),)

    @cached_property
    def is_classic(self) -> bool:
        """Whether it is N by N from 4x4 up, with 1 to N in each row, column and region, and no more."""
        size = self.size
        if not self.is_one_grid or self.height != self.width or size not in SIZES:
            return False
        if self.digits != range(1, size + 1) or self.holes or self.layers:
            return False
        return all(len(box) == size for box in self.boxes)

    @cached_property
    def is_standard(self) -> bool:
        """Whether the size alone describes this board."""
        return self.is_classic and self.box == default_box(self.size)

    @cached_property
    def _indices(self) -> dict[tuple[int, int], int]:
        return {cell: index for index, cell in enumerate(self.variables)}

    def __contains__(self, cell: tuple[int, int]) -> bool:
        if len(cell) > 2:
            return cell in self._indices
        return (
            0 <= cell[0] < self.height
            and 0 <= cell[1] < self.width
            and tuple(cell) not in self.holes
        )

    def index(self, cell: CellLike) -> int:
        """A cell's place among the `variables`, which for the board's own is row order."""
        cell = cell if isinstance(cell, Cell) else to_cell(cell)
        index = self._indices.get(cell)
        if index is not None:
            return index
        if cell.layer:
            raise PuzzleError(f"{cell} is outside the layer {self.layer(cell.layer).name}")
        where = "a hole in" if cell in self.holes else "outside"
        raise PuzzleError(f"{cell} is {where} the {self.height}x{self.width} board")

    def indices(self, cells: Collection[Any]) -> tuple[int, ...]:
        """The `index` of each cell."""
        try:
            return tuple(map(self._indices.__getitem__, cells))
        except (KeyError, TypeError):
            return tuple(map(self.index, cells))

    def region(self, cell: CellLike) -> int | None:
        found = self.variables[self.index(cell)]
        return None if found.layer else self.regions[found.row * self.width + found.column]

    def neighbours(self, cell: Cell) -> Iterator[Cell]:
        """The cells that share an edge with `cell`, on the board or in its own layer."""
        return (other for other in to_cell(cell).around() if other in self)

    def connected(self, cells: Iterable[Cell]) -> bool:
        """Whether the cells form one piece, joined by edges."""
        return len(list(pieces_of(map(to_cell, cells)))) <= 1

    @cached_property
    def _hash(self) -> int:
        regions = (-1 if region is None else region for region in self.regions)
        return hash((*regions, self.all_digits, self.grids, len(self.layers)))

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        if self.is_standard:
            return f"Board({self.size})"
        regions = "box='none'"
        if self.box:
            regions = f"box={self.box}"
        elif self.boxes or self.is_classic:
            regions = f"regions={self.regions}"
        if self.is_classic:
            return f"Board({self.size}, {regions})"
        more = {"holes": " ".join(map(str, sorted(self.holes))), "layers": self.layers}
        rest = "".join(f", {name}={value!r}" for name, value in more.items() if value)
        return f"Board({self.height, self.width}, {regions}, values={self.digits}, grids={self.grids}{rest})"


def region_labels(layout: str | Iterable[Any]) -> list[Hashable]:
    """One label per place, from text, rows or a flat list."""
    if not isinstance(layout, Iterable):
        raise PuzzleError(f"a layout is text or a list of labels, not {layout!r:.20}")
    labels: list[Hashable] = []
    for item in layout.split() if isinstance(layout, str) else layout:
        if isinstance(item, str):
            labels.extend(None if char == "." else char for char in item)
        else:
            labels.extend(item if isinstance(item, Iterable) else [item])
    return labels


shared_board = lru_cache(maxsize=128)(Board)  # with all that it has worked out


def boxed_board(size: int, box: tuple[int, int] | str | None = None) -> Board:
    """A classic `Board(size, box)`, shared: readers ask for the same one a million times."""
    check_size(size)
    return shared_board(size, to_box(box) if box else None)

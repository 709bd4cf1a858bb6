"""Values on a board, and in its layers."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

from satdoku.display import Displayable
from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, CellLike, span, to_cell

_BYTES = bytes(range(256))
_CHARACTERS = bytes.maketrans(bytes(range(10)), b".123456789")


def _without_holes(board: Board, values: list[Any]) -> list[Any]:
    for place, value in zip(board.places, values, strict=True):
        if value and place in board.holes:
            raise PuzzleError(f"{place} is a hole, and holds nothing")
    return [values[cell.row * board.width + cell.column] for cell in board.cells]


def _checked(board: Board, name: str, given: Iterable[int | None] | None) -> list[Any]:
    """The values of the board's cells, or of a layer's, from a flat list that includes the holes."""
    cells, places = board.cells_of(name), board.places
    known, blank, whole = board.digits, board.blank, f"a {board.height}x{board.width} board"
    if name:
        layer = board.layer(name)
        known, blank, whole = layer.values, layer.blank, f"the layer {name}"
        places = cells if layer.count else places
    if given is None:
        return [blank] * len(cells)
    try:
        values = [blank if value is None else operator.index(value) for value in given]
    except TypeError:
        raise PuzzleError("digits must be whole numbers in one flat list, 0 for blank") from None
    if len(values) != len(places):
        raise PuzzleError(f"{whole} has {len(places)} cells, not {len(values)}")
    if len(places) > len(cells):
        values = _without_holes(board, values)
    if stray := set(values).difference(known, [blank]):
        cell, value = next(pair for pair in zip(cells, values, strict=True) if pair[1] in stray)
        raise PuzzleError(f"{cell} holds {value}, but {whole} takes {span(known)}")
    if name and layer.regions and blank not in values:
        label = dict(zip(dict.fromkeys(values), known, strict=False))
        return [label[value] for value in values]
    return values


def _checked_for_model(board: Board, given: Iterable[int | None] | None) -> tuple[Any, ...]:
    values = [None] * board.width if given is None else list(given)
    if len(values) != board.width:
        raise PuzzleError(f"the model has {board.width} variables, not {len(values)}")
    for variable, value in zip(board.cells, values, strict=True):
        known = board.values_of(variable)
        if value is not None and value not in known:
            raise PuzzleError(f"{variable} takes {span(known)}, not {value!r:.20}")
    return tuple(None if value is None else int(value) for value in values)


@dataclass(frozen=True, init=False, repr=False)
class Grid(Displayable):
    """A digit for each cell, flat in row order, and for each layer a flat list under its name.

    `grid[0, 2]` and `grid["r1c3"]` give a digit. `grid[0]` and iteration give rows. A blank is 0,
    or None where 0 is a value; a hole is None. `values` follows `board.variables`.
    For a `Model` it is a solution: `grid[x]` and `grid["x"]` give a value, and iteration all.
    """

    board: Board
    values: tuple[Any, ...]

    def __init__(
        self,
        board: Board,
        digits: Iterable[int | None] | None,
        layers: Mapping[str, Iterable[int | None]] | None = None,
    ) -> None:
        if isinstance(digits, bytes) and board.is_classic and len(digits) == board.size**2:
            if not digits.translate(None, _BYTES[: board.size + 1]):  # the readers' quick way
                flat = tuple(digits)
                self.__dict__.update(board=board, values=flat, digits=flat)
                return
        if board.is_model:
            self.__dict__.update(board=board, values=_checked_for_model(board, digits))
            return
        parts = {board.layer(name).name: values for name, values in (layers or {}).items()}
        found = _checked(board, "", digits)
        for layer in board.layers:
            found += _checked(board, layer.name, parts.get(layer.name))
        self.__dict__.update(board=board, values=tuple(found))

    @classmethod
    def of_values(cls, board: Board, values: Iterable[int | None]) -> Grid:
        """The grid with a value, or None, for each of `board.variables`."""
        if board.is_classic:
            return cls(board, values)
        known = dict(zip(board.variables, values, strict=True))
        flat = {name: list(map(known.get, board.places_of(name))) for name in _names(board)}
        return cls(board, flat.pop(""), flat)

    def on(self, board: Board) -> Grid:
        """The same values on another board of this shape. Layers that it lacks are left out."""
        if board is self.board:
            return self
        if board.is_model:
            return Grid(board, [self[str(variable)] for variable in board.cells])
        names = _names(board)
        if board.is_classic and self.board.is_classic:
            return Grid(board, bytes(self.digits))
        digits = [None if digit == self.board.blank else digit for digit in self.digits]
        return Grid(board, digits, {n: v for n, v in self.layers.items() if n in names})

    def _flat(self, name: str) -> Iterator[Any]:
        places = self.board.places_of(name)
        return (self[place] if place in self.board else None for place in places)

    @cached_property
    def digits(self) -> tuple[Any, ...]:
        return tuple(self._flat("")) if self.board.holes else self.values[: len(self.board.cells)]

    @cached_property
    def _layers(self) -> dict[str, tuple[Any, ...]]:
        return {layer.name: tuple(self._flat(layer.name)) for layer in self.board.layers}

    @property
    def layers(self) -> dict[str, tuple[Any, ...]]:
        return dict(self._layers)

    @overload
    def __getitem__(self, key: int) -> tuple[int, ...]: ...
    @overload
    def __getitem__(self, key: CellLike) -> int: ...
    def __getitem__(self, key: int | CellLike) -> Any:
        if isinstance(key, int):
            return self._items[key]
        if self.board.holes and to_cell(key) in self.board.holes:
            return None
        return self.values[self.board.index(key)]

    def filled(self, cell: CellLike) -> bool:
        """Whether the cell holds a value. Where 0 can be one, `if grid[cell]` does not tell."""
        index = self.board.index(cell)
        value = self.values[index]
        return value is not None and bool(self.board.ranges[index] >> value & 1)

    def masks(self) -> list[int]:
        """For each of `board.variables` the mask of its value, or 0 if it is blank."""
        both = zip(self.values, self.board.ranges, strict=True)
        return [0 if value is None else 1 << value & known for value, known in both]

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter(self._items)

    def __len__(self) -> int:
        return self.board.width if self.board.is_model else self.board.height

    @property
    def _items(self) -> tuple[Any, ...]:
        return self.values if self.board.is_model else self.rows

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        digits, width = self.digits, self.board.width
        return tuple(digits[start : start + width] for start in range(0, len(digits), width))

    @property
    def is_full(self) -> bool:
        return 0 not in (self.values if self.board.is_classic else self.masks())

    def tolist(self) -> list[list[int]]:
        return [list(row) for row in self.rows]

    def differences(self, other: Grid) -> tuple[Cell, ...]:
        """The cells, of the board and of its layers, in which two grids differ."""
        both = zip(self.board.variables, self.values, other.values, strict=True)
        return tuple(cell for cell, mine, theirs in both if mine != theirs)

    def __str__(self) -> str:
        """One line: characters for values up to 9, integers beyond. A hole is `#`."""
        board = self.board
        if board.is_model:
            known = zip(board.cells, self.values, strict=True)
            return " ".join(f"{name}={'?' if value is None else value}" for name, value in known)
        if board.is_classic and board.size <= 9:
            return bytes(self.digits).translate(_CHARACTERS).decode()
        if board.is_classic:
            return " ".join(map(str, self.digits))
        joint = "" if board.values[-1] <= 9 else " "

        def symbol(place: Cell) -> str:
            if place not in board:
                return "#"
            return str(self[place]) if self.filled(place) else "."

        lines = ((name, joint.join(map(symbol, board.places_of(name)))) for name in _names(board))
        return " ".join(f"{name}={line}" if name else line for name, line in lines)

    def __repr__(self) -> str:
        return f"<Solution {self}>" if self.board.is_model else f"<Grid {self}>"


class WatchedGrid(Grid):
    """A grid that notes in `read` which cells are looked at. Any route but a cell or a row leads
    through `values`, and counts as looking at them all.
    """

    def __init__(self, grid: Grid) -> None:
        self._grid, self.read = grid, set[Cell]()
        vars(self)["board"] = grid.board

    @property
    def values(self) -> tuple[Any, ...]:
        self.read.update(self.board.variables)
        return self._grid.values

    def __getitem__(self, key: int | CellLike) -> Any:
        found, board = self._grid[key], self.board
        if not isinstance(key, int):
            if found is not None:
                self.read.add(board.variables[board.index(key)])
        elif board.is_model:
            self.read.add(board.variables[key])
        else:
            self.read.update(cell for cell in board.cells if cell.row == key % board.height)
        return found

    def filled(self, cell: CellLike) -> bool:
        return self._grid.filled(cell)  # a search watches only full grids, so this tells nothing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and (self.board, self.values) == (other.board, other.values)

    __hash__ = Grid.__hash__


def _names(board: Board) -> list[str]:
    return ["", *(layer.name for layer in board.layers)]

"""Digits on a board."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import overload

from satdoku.display import Displayable
from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, CellLike

_BYTES = bytes(range(256))
_CHARACTERS = bytes.maketrans(bytes(range(10)), b".123456789")


def checked_digits(board: Board, values: Iterable[int]) -> tuple[int, ...]:
    """One plain int per cell, 0 for blank, copied out of the caller's sequence."""
    if isinstance(values, bytes) and len(values) == board.size**2:
        if not values.translate(None, _BYTES[: board.size + 1]):  # the readers' and solvers' way in
            return tuple(values)
    try:
        digits = tuple(map(operator.index, values))
    except TypeError:
        raise PuzzleError("digits must be whole numbers in one flat list, 0 for blank") from None
    size = board.size
    if len(digits) != size * size:
        raise PuzzleError(f"a {size}x{size} board has {size * size} cells, not {len(digits)}")
    used = set(digits)
    if min(used) < 0 or max(used) > size:
        cell, digit = next(
            pair for pair in zip(board.cells, digits, strict=True) if not 0 <= pair[1] <= size
        )
        raise PuzzleError(f"{cell} holds {digit}, but a {size}x{size} board takes 1 to {size}")
    return digits


@dataclass(frozen=True, init=False, repr=False)
class Grid(Displayable):
    """A digit for each cell, in row order; 0 is a blank.

    `grid[0, 2]` and `grid["r1c3"]` give a digit. `grid[0]` and iteration give rows.
    """

    board: Board
    digits: tuple[int, ...]

    def __init__(self, board: Board, digits: Iterable[int]) -> None:
        object.__setattr__(self, "board", board)
        object.__setattr__(self, "digits", checked_digits(board, digits))

    @overload
    def __getitem__(self, key: int) -> tuple[int, ...]: ...
    @overload
    def __getitem__(self, key: CellLike) -> int: ...
    def __getitem__(self, key: int | CellLike) -> int | tuple[int, ...]:
        if isinstance(key, int):
            return self.rows[key]
        return self.digits[self.board.index(key)]

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return self.board.size

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        size = self.board.size
        return tuple(self.digits[start : start + size] for start in range(0, size * size, size))

    @property
    def is_full(self) -> bool:
        return 0 not in self.digits

    def tolist(self) -> list[list[int]]:
        return [list(row) for row in self.rows]

    def differences(self, other: Grid) -> tuple[Cell, ...]:
        """The cells in which two grids differ."""
        both = zip(self.board.cells, self.digits, other.digits, strict=True)
        return tuple(cell for cell, mine, theirs in both if mine != theirs)

    def __str__(self) -> str:
        """One line: characters up to 9x9, integers beyond."""
        if self.board.size <= 9:
            return bytes(self.digits).translate(_CHARACTERS).decode()
        return " ".join(map(str, self.digits))

    def __repr__(self) -> str:
        return f"<Grid {self}>"

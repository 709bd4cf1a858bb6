"""What a rule is, and the rules that every board has: its rows, columns and boxes."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from satdoku.model.board import Board
from satdoku.model.cell import Cell, to_cell, to_cells
from satdoku.model.grid import Grid
from satdoku.model.primitives import AllDifferent, Primitive

#: The metadata of a field that `among` fills in. Files leave it out, so it is never out of date.
DERIVED = {"derived": True}


def words_of(kind: type) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", kind.__name__).lower()


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


class Rule(ABC):
    """A rule says itself twice, in `holds` and in `lower`, and the two share no logic.

    Subclass it as a frozen dataclass. A field named `cells` may be given as `"r1c1 r1c2"`.
    """

    @abstractmethod
    def holds(self, grid: Grid) -> bool:
        """The rule as a player checks it. The rule's cells are filled."""

    @abstractmethod
    def lower(self, board: Board) -> Iterable[Primitive]:
        """The rule as the backends see it."""

    @property
    def family(self) -> str:
        """The kind of rule, in words. It names the clause families made from it."""
        return words_of(type(self))

    def __post_init__(self) -> None:
        """Make the fields hashable, and read those that name cells."""
        for name, value in vars(self).items():
            if name in ("cells", "others", "bulb"):
                vars(self)[name] = to_cells(value)
            elif name in ("cell", "clue"):
                vars(self)[name] = to_cell(value)
            else:
                vars(self)[name] = _frozen(value)

    def validate(self, board: Board) -> None:  # noqa: B027
        """Raise `PuzzleError` if the rule makes no sense on this board."""

    def among(self, rules: Sequence[Rule]) -> Rule:
        """This rule with anything filled in that depends on the puzzle's other rules."""
        return self

    def scope(self, board: Board) -> tuple[Cell, ...]:
        """The cells that `holds` looks at: its `cells` if it has them, or the whole board."""
        return tuple(getattr(self, "cells", board.cells))

    def offenders(self, grid: Grid) -> Iterable[Cell]:
        """The cells that break this rule on a grid that may have blanks."""
        cells = self.scope(grid.board)
        return cells if all(grid[cell] for cell in cells) and not self.holds(grid) else ()

    def __str__(self) -> str:
        cells = getattr(self, "cells", ())
        return f"{self.family} at {cells[0]}" if cells else self.family


def repeats(grid: Grid, cells: Iterable[Cell]) -> list[Cell]:
    """Those of the cells whose digit occurs more than once among them."""
    filled = {cell: grid[cell] for cell in cells if grid[cell]}
    counts = Counter(filled.values())
    return [cell for cell, digit in filled.items() if counts[digit] > 1]


@dataclass(frozen=True)
class Unit(Rule):
    """A row, column or box holds every digit once. `number` counts from 1."""

    kind: str
    number: int
    cells: tuple[Cell, ...]

    def holds(self, grid: Grid) -> bool:
        return sorted(grid[cell] for cell in self.cells) == list(grid.board.digits)

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield AllDifferent(self.cells)

    @property
    def family(self) -> str:
        return self.kind

    def offenders(self, grid: Grid) -> Iterable[Cell]:
        return repeats(grid, self.cells)

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"


@lru_cache(maxsize=128)
def units(board: Board) -> tuple[Unit, ...]:
    """Rows, then columns, then boxes. Boxes that are whole lines (as on 7x7) add nothing."""
    boxes = () if board.box and 1 in board.box else board.boxes
    kinds = {"row": board.rows, "column": board.columns, "box": boxes}
    return tuple(
        Unit(kind, number, cells)
        for kind, groups in kinds.items()
        for number, cells in enumerate(groups, 1)
    )

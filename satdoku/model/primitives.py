"""What rules lower to. Backends know these, and no rule by name."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from satdoku.model.cell import Cell, CellLike, to_cells


@dataclass(frozen=True, init=False)
class AllDifferent:
    """No two of the cells hold the same digit."""

    cells: tuple[Cell, ...]

    def __init__(self, cells: Iterable[CellLike]) -> None:
        object.__setattr__(self, "cells", to_cells(cells))


Primitive = AllDifferent

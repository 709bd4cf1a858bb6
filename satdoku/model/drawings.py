"""What a puzzle shows beside its rules: named groups of marks, and fog."""

import re
from dataclasses import field

from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, to_cells
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import whole_text
from satdoku.model.marks import Mark, Outline, Shade, Stroke, Symbol

#: The marks that a drawing may have, by their names in files.
DRAWN: dict[str, type[Mark]] = {"cage": Outline, "line": Stroke, "symbol": Symbol, "shade": Shade}


def noun_of(mark: Mark) -> str:
    return next(name for name, kind in DRAWN.items() if isinstance(mark, kind))


def bare_name(name: str) -> str:
    """Case, spaces and dashes make no difference to the name of a drawing or a rule."""
    return re.sub(r"[\s_-]", "", name.casefold())


def check_place(mark: Mark, board: Board) -> None:
    if not isinstance(mark, tuple(DRAWN.values())) or not mark.cells:
        raise PuzzleError(f"a mark needs cells, and is one of {', '.join(DRAWN)}")
    for cell in mark.cells:
        if cell.layer or not (-1 <= cell.row <= board.height and -1 <= cell.column <= board.width):
            raise PuzzleError(f"a mark is at {cell}, which is neither on the board nor beside it")


@frozen_dataclass
class Drawing:
    """A named group of marks with no rule. It is unread, unless it is only `decoration`."""

    name: str
    marks: tuple[Mark, ...]
    decoration: bool = False
    #: The one rule that the stored solution suggests for it.
    suggested: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and bare_name(self.name) and self.marks):
            raise PuzzleError("a drawing needs a `name` and `marks`")
        if not isinstance(self.decoration, bool):
            raise PuzzleError(f"`decoration` is true or false, not {self.decoration!r:.20}")
        vars(self).update(name=whole_text(self.name), marks=tuple(self.marks))

    def __str__(self) -> str:
        return f"the {noun_of(self.marks[0])}s {self.name!r}"


def check_drawings(drawings: tuple[Drawing, ...], board: Board) -> None:
    names = set()
    for drawing in drawings:
        if not isinstance(drawing, Drawing):
            raise PuzzleError(f"{drawing!r:.40} is not a Drawing")
        if bare_name(drawing.name) in names:
            raise PuzzleError(f"two drawings are named {drawing.name!r:.60}")
        names.add(bare_name(drawing.name))
        for mark in drawing.marks:
            check_place(mark, board)


@frozen_dataclass
class Fog:
    """It hides all but the `lit` cells. A trigger is some cells, and those that their digits light."""

    lit: tuple[Cell, ...] = ()
    triggers: tuple[tuple[tuple[Cell, ...], tuple[Cell, ...]], ...] = ()

    def __post_init__(self) -> None:
        triggers = tuple((to_cells(cells), to_cells(lit)) for cells, lit in self.triggers)
        vars(self).update(lit=tuple(sorted(set(to_cells(self.lit)))), triggers=triggers)

    def named_cells(self) -> list[Cell]:
        return [*self.lit, *(cell for cells, lit in self.triggers for cell in cells + lit)]

    def hidden(self, board: Board) -> set[Cell]:
        return set(board.cells) - set(self.lit)

"""satdoku in Jupyter. `editor` and `player` need the `notebook` extra."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.course.grading import exercise, grade
from satdoku.course.marking import mark
from satdoku.errors import OptionError, missing_extra
from satdoku.notebook.html import marked, side_by_side, table
from satdoku.options import whole_number

if TYPE_CHECKING:
    from satdoku.notebook.editor_widget import Editor
    from satdoku.notebook.widgets import Player

__all__ = ["editor", "exercise", "grade", "mark", "marked", "player", "side_by_side", "table"]


def _widgets(module: str) -> Any:
    try:
        return import_module(f"satdoku.notebook.{module}")
    except ImportError:
        raise OptionError(f"widgets need {missing_extra('notebook')}") from None


def editor(puzzle: PuzzleLike | None = None) -> Editor:
    """A board for digits and rules, which says at once what the puzzle is. Read it back from `.puzzle`.

    It starts from a puzzle, an empty `Board`, or the name of a file.
    """
    if isinstance(puzzle, str) and os.path.isfile(puzzle):
        puzzle = Path(puzzle)
    made: Editor = _widgets("editor_widget").Editor(None if puzzle is None else to_puzzle(puzzle))
    return made


def player(steps: Iterable[Any] | Any, limit: int = 2000) -> Player:
    """Step through a `trace`, a propagation or an explanation; at most `limit` steps of a trace."""
    made: Player = _widgets("widgets").Player(steps, whole_number("limit", limit, least=1))
    return made

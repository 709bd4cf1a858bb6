"""Puzzles that are already Python values: nested lists, flat lists and arrays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from satdoku.errors import InputError
from satdoku.formats.record import Hints
from satdoku.formats.sizes import ROW_OR_PUZZLE, size_for
from satdoku.formats.symbols import from_symbols
from satdoku.formats.text import overlapping
from satdoku.model.board import SIZES
from satdoku.model.puzzle import Puzzle

_HUGE = "a huge number"


def from_values(data: Any, hints: Hints) -> Puzzle:
    """Rows or a flat list of cells. A cell is a number, a symbol, None, or a list of candidates."""
    items = _listed(data)
    if not isinstance(items, list) or not items:
        raise InputError(f"expected text or a list of rows, not {_shown(data)}")
    if puzzle := _overlapping(items, hints):
        return puzzle
    cells = list(map(_listed, _flat(items)))
    board = hints.board(size_for(len(cells), hints))
    symbols = ["" if isinstance(cell, list) else _symbol(cell) for cell in cells]
    try:
        puzzle = from_symbols(symbols, board, hints.alphabet, lambda index: (0, index))
    except InputError as error:
        raise InputError(f"{board.cells[error.column]}: {error.cause}") from None
    marks = {
        board.cells[i]: cell for i, cell in enumerate(cells) if isinstance(cell, list) and cell
    }
    for cell, digits in marks.items():
        if _HUGE in map(_symbol, digits):
            raise InputError(f"{cell} has {_HUGE} as a candidate")
    return Puzzle(board, (), puzzle.givens, marks, alphabet=puzzle.alphabet) if marks else puzzle


def _flat(items: list[Any]) -> list[Any]:
    """The cells of a square, whether or not the items are its rows."""
    size, rows = len(items), rows_in(items)
    longest = max((len(row) for row in rows if isinstance(row, list)), default=-1)
    # 16 short lists are the candidates of a 4x4 board, not the rows of a 16x16 one.
    if size > SIZES[-1] or longest < 0 or (size in ROW_OR_PUZZLE and longest**2 <= size):
        return items
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != size:
            has = f"has {len(row)} cells" if isinstance(row, list) else "is not a list"
            raise InputError(f"row {number} {has}, but there are {size} rows")
    return [cell for row in rows for cell in row]


def _overlapping(items: list[Any], hints: Hints) -> Puzzle | None:
    """The puzzle, if the items are the grids, the rows or the cells of overlapping grids."""
    if len(items) in (9, 81) and not hints.layout:
        return None
    rows = list(map(_cells_of, items))
    if hints.layout and hints.overlaps and rows[0] and all(map(_cells_of, _listed(items[0]))):
        one_grid = replace(hints, layout="single")
        return overlapping.one_puzzle_of([from_values(item, one_grid) for item in items], hints)
    if all(rows):
        return overlapping.from_rows(rows, hints)
    return None if any(rows) else overlapping.from_cells(list(map(_symbol, items)), hints)


def _cells_of(row: Any) -> list[str]:
    """A row's symbols; none if it is a single cell."""
    if isinstance(row, str):
        return list(row.replace(" ", "").replace(",", "")) if len(row) >= 4 else []
    cells = _listed(row)
    return list(map(_symbol, cells)) if isinstance(cells, list) else []


def rows_in(items: Sequence[Any]) -> list[Any]:
    """The items, with each that is a row of a square as a list of its cells."""
    return [_row(item, len(items)) for item in items[: SIZES[-1] + 1]]


def _listed(value: Any) -> Any:
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, tuple | set | frozenset | range) else value


def _row(item: Any, size: int) -> Any:
    if isinstance(item, str) and len(item) >= 3:
        words = item.replace(",", " ").split()
        return words if len(words) == size else list(item)
    return _listed(item)


def _shown(value: Any) -> str:
    try:
        return f"{value!r:.40}"
    except ValueError:  # Python does not print an integer of thousands of digits
        return _HUGE


def _symbol(value: Any) -> str:
    """What is neither text nor a small number gives a word that no board takes."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool) or not isinstance(value, int | float | None):
        return f"a {type(value).__name__}"
    if value is None or value != value:  # NaN is how arrays say blank
        return ""
    return f"{value:g}" if isinstance(value, float) or abs(value) <= 10**6 else _HUGE

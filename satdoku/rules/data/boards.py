"""Boards, layers and the digits on them, as plain data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import lru_cache
from itertools import groupby
from string import ascii_uppercase, digits
from typing import Any

from satdoku.errors import InputError, PuzzleError, blamed
from satdoku.model.board import SIZES, Board, boxed_board, to_box, to_grids
from satdoku.model.cell import Cell, span, to_cells, to_values
from satdoku.model.grid import Grid
from satdoku.model.layer import Layer
from satdoku.rules.data.plain import require_keys

LAYER_KEYS = ("values", "count", "width", "regions")
_LABELS = ascii_uppercase + digits
_BLANKS = (".", "-", "_", "*", "?", "", None)


def values_data(values: Sequence[int]) -> str | list[int]:
    is_run = values[-1] - values[0] + 1 == len(values) > 2
    return f"{values[0]}-{values[-1]}" if is_run else list(values)


def layer_data(layer: Layer) -> dict[str, Any]:
    width = layer.width if layer.width != layer.count else None
    found = values_data(layer.values), layer.count, width, layer.regions
    return {key: value for key, value in zip(LAYER_KEYS, found, strict=True) if value}


def layers_from(data: Any, other_keys: Sequence[str] = ()) -> list[Layer]:
    """The layers that are declared. An entry with only `other_keys` speaks of a rule's layer."""
    if not isinstance(data, dict):
        raise InputError("`layers` has a table for each, as in [layers.shade] with values = [0, 1]")
    found = []
    for name, entry in data.items():
        with blamed(f"in `layers.{name!s:.40}`"):
            require_keys(entry, [*LAYER_KEYS, *other_keys])
            if entry and set(entry) <= set(other_keys):
                continue
            if "values" not in entry or not isinstance(entry.get("regions", False), bool):
                raise InputError("a layer has `values`, and its `regions` is true or false")
            found.append(Layer(name, **{key: entry[key] for key in LAYER_KEYS if key in entry}))
    return found


def _region_rows(board: Board) -> list[str]:
    if len(board.boxes) <= len(_LABELS):
        joint, labels = "", ["." if r is None else _LABELS[r] for r in board.regions]
    else:
        joint, labels = " ", ["  ." if r is None else f"{r + 1:3}" for r in board.regions]
    return [joint.join(labels[i : i + board.width]) for i in range(0, len(labels), board.width)]


def _descriptions(board: Board) -> Iterator[dict[str, Any]]:
    """From the shortest, which may describe another board, to one that is sure to be right."""
    height, width, values = board.height, board.width, {"values": values_data(board.digits)}
    if len(board.grids) > 1 and board.boxes:
        first, last = board.boxes[0][0], board.boxes[0][-1]
        corners = " ".join(str(Cell(*grid[:2])) for grid in board.grids)
        box = f"{last.row - first.row + 1}x{last.column - first.column + 1}"
        yield {"size": board.grids[0][2], "box": box, "overlapping": corners}
    data: dict[str, Any] = {"size": height if height == width else f"{height}x{width}"}
    if board.holes:
        data["holes"] = " ".join(map(str, sorted(board.holes)))
    if not board.is_one_grid:
        spans = [f"{Cell(r, c)}-{Cell(r + h - 1, c + w - 1)}" for r, c, h, w in board.grids]
        data["grids"] = spans or "none"
    box = "{}x{}".format(*board.box) if board.box else "none"
    for regions in {"box": box}, {"regions": _region_rows(board)}:
        yield from (data | regions, data | values | regions)


@lru_cache(maxsize=64)
def board_data(board: Board) -> Mapping[str, Any]:
    """The board, less its layers."""
    for data in _descriptions(board):
        with suppress(InputError, PuzzleError):
            if board_from(data) == board.with_layers(()):
                return data
    raise AssertionError(f"no description fits {board!r}")


def board_from(data: dict[str, Any], usual_box: tuple[int, int] | None = None) -> Board:
    """The board, less its layers."""
    size = data.get("size", 9)
    with blamed("in `size`"):
        height, width = (size, size) if type(size) is int else to_box(size, "size")
    options: dict[str, Any] = {}
    readers: dict[str, Callable[[Any], object]] = {
        "box": lambda box: box if box == "none" else to_box(box),
        "values": to_values,
        "holes": to_cells,
        "grids": to_grids,
        "overlapping": to_cells,
    }
    for key, read in readers.items():
        if key in data:
            with blamed(f"in `{key}`"):
                options[key] = read(data[key])
    box = options.pop("box", usual_box)
    if "regions" in data:
        if "box" in data or not isinstance(data["regions"], str | list):
            raise InputError("`regions` is rows of one label per cell, in place of `box`")
        box, options["regions"] = None, data["regions"]
    if not options and box != "none" and height == width and height in SIZES:
        return boxed_board(height, box)
    with blamed("in `overlapping`") if "overlapping" in data else nullcontext():
        return Board(height if height == width else f"{height}x{width}", box, **options)


@lru_cache(maxsize=64)
def _places(board: Board, layer: str) -> list[list[Cell]]:
    return [list(row) for _, row in groupby(board.places_of(layer), lambda place: place.row)]


def _values(board: Board, layer: str) -> Sequence[int]:
    return board.layer(layer).values if layer else board.digits


def given_rows(grid: Grid, layer: str = "") -> list[str]:
    """The grid, or one of its layers, as rows of text. A blank is `.` and a hole is `#`."""
    board = grid.board
    symbols = [str(mask.bit_length() - 1) if mask else "." for mask in grid.masks()]
    by_cell = dict(zip(board.variables, symbols, strict=True))
    rows = ([by_cell.get(place, "#") for place in row] for row in _places(board, layer))
    if _values(board, layer)[-1] <= 9:
        return list(map("".join, rows))
    return [" ".join(symbol.rjust(2) for symbol in row) for row in rows]


def _paired(row: Any, places: list[Cell], board: Board, wide: bool) -> list[tuple[Cell, Any]]:
    """A row has a symbol for each of its places, or leaves out all of its holes."""
    readings = [row] if isinstance(row, list) else []
    if isinstance(row, str):
        words = row.replace(",", " ").replace("|", " ").split()
        # Beyond 9, a row with spaces is numbers: its characters could be counted in two ways.
        readings = [words] if wide and len(words) > 1 else [words, list("".join(words))]
    cells = [place for place in places if place in board]
    for symbols in readings if wide else readings[::-1]:
        for wanted in places, cells:
            if len(symbols) == len(wanted):
                return list(zip(wanted, symbols, strict=True))
    has = f"has {len(readings[-1])} symbols" if readings else "is not text or a list"
    raise InputError(f"the row from {places[0]} {has}, for {len(cells)} cells")


def givens_in(data: Any, board: Board, layer: str = "") -> Iterator[tuple[Cell, int]]:
    """From a list of rows, from lines of text, or from all the symbols in one."""
    places, values = _places(board, layer), _values(board, layer)
    rows = list(filter(str.strip, data.splitlines())) if isinstance(data, str) else data
    if not isinstance(rows, list):
        raise InputError(f"expected rows of symbols, not {data!r:.30}")
    if rows and not any(isinstance(row, str | list) for row in rows):
        rows = [rows]
    if len(rows) == 1:
        places = [[place for row in places for place in row]]
    if len(rows) != len(places):
        raise InputError(f"there are {len(rows)} rows, not {len(places)}")
    known = {str(value): value for value in values}
    known |= {chr(ord("A") + value - 10): value for value in values if 10 <= value < 36}
    for row, own in zip(rows, places, strict=True):
        for place, symbol in _paired(row, own, board, values[-1] > 9):
            value = known.get(str(symbol).upper()) if place in board else None
            if value is not None:
                yield place, value
            elif symbol in _BLANKS or symbol in (0, "0"):
                continue
            elif place in board:
                raise InputError(f"{place} holds {symbol!r:.20}, but it takes {span(values)}")
            elif symbol != "#":
                raise InputError(f"{place} is a hole, but it holds {symbol!r:.20}")

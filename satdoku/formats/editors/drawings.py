"""The editors' drawings as marks, gathered into named groups.

A point is a row and a column, and is whole in the middle of a cell.
"""

import colorsys
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.drawings import Drawing, bare_name, check_place
from satdoku.model.marks import INK, PAPER, Mark, Outline, Point, Shade, Stroke, Symbol, on_paper

#: Each runs up to this many degrees.
_HUES = {15: "red", 45: "orange", 70: "yellow", 165: "green", 190: "teal", 255: "blue"}
_HUES |= {295: "purple", 340: "pink", 361: "red"}
_NAMED = {"black": "#000000", "white": PAPER, "none": "", "transparent": "", "": ""}


def colour_from(value: Any, default: str = "") -> str:
    text = default if value is None else str(value).strip().lower()
    if re.fullmatch("#[0-9a-f]{3,4}", text):
        text = "#" + "".join(2 * digit for digit in text[1:])
    text = _NAMED.get(text, text)
    return text.removesuffix("ff") if len(text) == 9 else text


def _placed(point: Point, board: Board) -> tuple[Cell, Point]:
    """The nearest cell that has a name, and how far down and right of it the point is."""
    row, column = point
    cell = Cell(min(max(round(row), -1), board.height), min(max(round(column), -1), board.width))
    return cell, (row - cell.row, column - cell.column)


def stroke_through(points: Iterable[Point], board: Board, **looks: Any) -> Stroke:
    cells, shifts = zip(*(_placed(point, board) for point in points), strict=True)
    return Stroke(cells, shifts=shifts if any(map(any, shifts)) else (), **looks)


def cells_meeting(point: Point) -> tuple[Cell, ...]:
    """One for the middle of a cell, two for an edge, and four for a corner."""
    rows, columns = (sorted({math.floor(part), math.ceil(part)}) for part in point)
    return tuple(Cell(row, column) for row in rows for column in columns)


def symbol_at(point: Point, board: Board, **looks: Any) -> Symbol:
    """On an edge or a corner, it has all the cells that meet there."""
    cell, shift = _placed(point, board)
    if not all(abs(part) in (0, 0.5) for part in shift):
        return Symbol((cell,), shift=shift, **looks)
    return Symbol(cells_meeting(point), **looks)


def converted(made: Iterator[Mark], board: Board) -> list[Mark] | None:
    """Runs a generator of one item's marks. None if it fails: the item then stays unread."""
    try:
        marks = list(made)
        for mark in marks:
            check_place(mark, board)
    except (PuzzleError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        return None
    return marks


def _colour_word(colour: str) -> str:
    parts = (part / 255 for part in bytes.fromhex((on_paper(colour or INK) or PAPER)[1:]))
    hue, saturation, value = colorsys.rgb_to_hsv(*parts)
    if saturation > 0.1 and value > 0.2:
        return next(word for last, word in _HUES.items() if 360 * hue < last)
    if value > 0.97:
        return "white"
    return "grey" if value > 0.25 else "black"


def _look(mark: Mark) -> tuple[str, str, object]:
    """A noun, a colour, and whatever else tells a player that marks are of one kind."""
    match mark:
        case Stroke():
            return "arrows" if mark.arrow else "lines", mark.colour, mark.width
        case Shade():
            return "cells", mark.colour, None
        case Symbol(figure=""):
            return "texts", mark.ink, len(mark.cells)
        case Symbol():
            noun = "dots" if mark.figure == "circle" and mark.cells[1:] else f"{mark.figure}s"
            return noun, mark.fill or mark.colour, (mark.colour, len(mark.cells), mark.angle)
    assert isinstance(mark, Outline)
    return "cages", mark.colour, None


def name_for(mark: Mark) -> str:
    noun, colour, _ = _look(mark)
    word = _colour_word(colour)
    return noun if word == "black" and noun in ("cages", "texts") else f"{word}-{noun}"


def by_look(marks: Iterable[Mark]) -> Iterator[Drawing]:
    groups: dict[object, list[Mark]] = {}
    for mark in marks:
        groups.setdefault(_look(mark), []).append(mark)
    return (Drawing(name_for(group[0]), tuple(group)) for group in groups.values())


def told_apart(drawings: Iterable[Drawing]) -> list[Drawing]:
    """The second of one name gets the number 2."""
    found, numbers = dict[str, Drawing](), dict[str, Iterator[int]]()
    for drawing in drawings:
        name = drawing.name
        while bare_name(name) in found:
            name = f"{drawing.name}-{next(numbers.setdefault(drawing.name, count(2)))}"
        found[bare_name(name)] = replace(drawing, name=name)
    return list(found.values())


def is_fog_cage(cage: Any) -> bool:
    """Some cages only tell SudokuPad where fog has lifted."""
    return isinstance(cage, dict) and str(cage.get("value")).strip().lower() in ("foglight", "fow")


def cells_named(text: Any) -> tuple[Cell, ...]:
    """From a list of names, or from names that are run together."""
    found = re.findall("r([0-9]{1,4})c([0-9]{1,4})", str(text).lower())
    return tuple(Cell(int(row) - 1, int(column) - 1) for row, column in found)


def fog_triggers(listed: Any) -> tuple[tuple[tuple[Cell, ...], tuple[Cell, ...]], ...]:
    """From SudokuPad's `triggereffect`."""
    items = listed if isinstance(listed, list) else []
    pairs = ((x.get("trigger"), x.get("effect")) for x in items if isinstance(x, dict))
    return tuple((cells_named(trigger), cells_named(effect)) for trigger, effect in pairs)

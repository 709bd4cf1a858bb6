"""Drawings and fog, to and from the fields of f-puzzles.

The format places things only at cells, and at the edges and corners where cells meet. The apps pass
over the fields that are ours: a drawing's `group` and `decoration`; its exact `points`; `arrow`; and
`part`, for what only helps to show another item.
"""

import cmath
import math
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise, product
from typing import Any

from satdoku.formats.editors.drawings import (
    by_look,
    cells_meeting,
    cells_named,
    colour_from,
    converted,
    fog_triggers,
    is_fog_cage,
    stroke_through,
    symbol_at,
)
from satdoku.formats.editors.fields import Fields
from satdoku.formats.editors.fpuzzles.extras import DRAWINGS, FOG, TAGS, note_in
from satdoku.model.board import Board
from satdoku.model.cell import Cell, to_cell, to_cells
from satdoku.model.drawings import Drawing, Fog
from satdoku.model.marks import GREY, INK, PAPER, Mark, Outline, Point, Shade, Stroke, Symbol

_CLEAR, _HEAD = "#00000000", "\N{BLACK RIGHT-POINTING TRIANGLE}"
_SHADE_KEYS = "c", "cArray", "group", "decoration"
_NEAR = 0.15  # a mark may be moved so far
Item = tuple[str, dict[str, Any]]  # the list that it belongs in, and its fields


def cell_names(cells: Iterable[Cell]) -> list[str]:
    return [str(cell).upper() for cell in cells]


def _marks(key: str, board: Board, item: dict[str, Any]) -> Iterator[Mark]:
    text, ink = Fields(item, key).text("value"), colour_from(item.get("fontC"), INK)
    if item.get("part"):
        return
    if key == "line":
        colour, arrow = colour_from(item.get("outlineC"), GREY), bool(item.get("arrow"))
        looks = {"colour": colour, "width": float(item.get("width", 0.5)) / 2, "arrow": arrow}
        for path in [item["points"]] if "points" in item else map(to_cells, item["lines"]):
            yield stroke_through(path, board, **looks)
    elif key == "cage":
        yield Outline(item["cells"], text, colour_from(item.get("outlineC"), INK))
    else:
        size = float(item.get("size", 1 if key == "text" else 0.6)) / 2
        looks = {"text": text, "ink": ink, "size": size, "angle": float(item.get("angle") or 0)}
        if key != "text":
            looks["figure"] = "circle" if key == "circle" else "square"
            looks["colour"] = colour_from(item.get("outlineC"), INK)
            looks["fill"] = colour_from(item.get("baseC"))
            looks |= {side: float(item.get(side, 0.5)) for side in ("width", "height")}
        rows, columns = zip(*item.get("points") or to_cells(item["cells"]), strict=True)
        yield symbol_at((sum(rows) / len(rows), sum(columns) / len(rows)), board, **looks)


def _shade(cell: str, item: dict[str, Any]) -> Iterator[Mark]:
    (colour,) = {colour_from(x) for x in [item.get("c"), *item.get("cArray", ())] if x}
    if colour not in ("", PAPER):
        yield Shade((to_cell(cell),), colour)


def _redraws(drawing: Any, keys: Collection[str]) -> bool:
    """Whether a drawing says that it only shows a rule, and the file has that rule."""
    if not isinstance(drawing, dict):
        return False
    tag = drawing.get("fromConstraint")
    name = re.sub("[^a-z]", "", tag.lower()) if isinstance(tag, str) else ""
    if name:
        return any(name in key or key in name for key in keys)
    return bool(keys) and not TAGS.isdisjoint(drawing)


def _listed(data: dict[str, Any], key: str) -> list[Any]:
    return data[key] if isinstance(data.get(key), list) else []


def drawings_in(
    data: dict[str, Any], ruled: Collection[str], board: Board, kept: dict[str, Any]
) -> Iterator[Drawing]:
    """`ruled` are the keys under which the file has clues.

    `kept` gets the items that do not become marks, and its cells lose the colours that do.
    """
    groups: dict[tuple[str, bool], list[Mark]] = {}

    def add(item: dict[str, Any], marks: list[Mark]) -> None:
        name = str(item.get("group", "")).strip(" _-")
        groups.setdefault((name, item.get("decoration") is True), []).extend(marks)

    listed = [(key, item) for key in DRAWINGS for item in _listed(data, key)]
    for key, item in listed:
        if _redraws(item, ruled):
            kept.setdefault("redrawn", {}).setdefault(key, []).append(item)
        elif not (key == "cage" and is_fog_cage(item)):
            marks = converted(_marks(key, board, item), board)
            if marks is None or (key == "cage" and note_in(item)):
                kept.setdefault(key, []).append(item)
            else:
                add(item, marks)
    for cell, item in kept.get("cells", {}).items():
        marks = converted(_shade(cell, item), board)
        if marks is not None:
            add({key: item.pop(key) for key in _SHADE_KEYS if key in item}, marks)
    for (name, decoration), marks in groups.items():
        yield from [Drawing(name, tuple(marks), decoration)] if name and marks else by_look(marks)


def fog_in(data: dict[str, Any], board: Board) -> Fog | None:
    """A lamp lights the cells around its own too."""
    cages = list(filter(is_fog_cage, _listed(data, "cage")))
    lamps, lit, triggers = map(data.get, FOG)
    if not (cages or lamps or lit or triggers or "foglight" in _listed(data, "negative")):
        return None
    lamps, lit = list(cells_named(lamps)), list(cells_named(lit))
    for cage in cages:
        cells = cells_named(cage.get("cells"))
        if cage["value"] == "FOW" and len(cells) == 1:
            lamps += cells
        else:
            lit += cells
    lit += (lamp.moved(*step) for lamp in lamps for step in product((-1, 0, 1), repeat=2))

    def on_board(cells: Iterable[Cell]) -> tuple[Cell, ...]:
        return tuple(cell for cell in cells if cell in board)

    return Fog(on_board(lit), tuple((on_board(a), on_board(b)) for a, b in fog_triggers(triggers)))


def _cells_at(point: Point) -> list[str]:
    """Those that meet at the nearest middle, edge or corner; none, if that is not near."""
    row, column = (round(2 * part) / 2 for part in point)
    if math.dist(point, (row, column)) > _NEAR or min(row, column) < -1:
        return []
    return cell_names(cells_meeting((row, column)))


def _bar(start: Point, end: Point, stroke: Stroke) -> dict[str, Any]:
    """A piece of a line, as a thin rectangle."""
    way = complex(end[1] - start[1], end[0] - start[0])
    cells = _cells_at(((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
    shape = {"width": round(abs(way), 3), "height": stroke.width}
    shape["angle"] = round(math.degrees(cmath.phase(way)))
    return {"cells": cells, "baseC": stroke.colour, "outlineC": _CLEAR, **shape, "part": True}


def _turns(points: list[Point]) -> list[Point]:
    """A line's ends, and the points at which it changes direction."""
    turns = list[Point]()
    for point in points:
        if turns[1:]:
            a, b = turns[-2:]
            if math.isclose(math.dist(a, b) + math.dist(b, point), math.dist(a, point)):
                turns.pop()
        turns.append(point)
    return turns


def _line_items(stroke: Stroke) -> Iterator[Item]:
    """Nothing, if the apps cannot show it."""
    item: dict[str, Any] = {"lines": [cell_names(stroke.cells)]}
    item |= {"outlineC": stroke.colour or GREY, "width": 2 * stroke.width}
    bars = [_bar(start, end, stroke) for start, end in pairwise(_turns(stroke.points))]
    if stroke.shifts:
        item["points"] = stroke.points
        is_in_cells = all(abs(part) < 0.5 for shift in stroke.shifts for part in shift)
        if not is_in_cells or len(set(stroke.cells)) == 1:
            if stroke.arrow or not all(bar["cells"] for bar in bars):
                return
            item["lines"] = []
            yield from (("rectangle", bar) for bar in bars)
    if stroke.arrow and bars:
        item["arrow"] = True
        head = {"value": _HEAD, "fontC": stroke.colour, "size": 0.7, "angle": bars[-1]["angle"]}
        yield "text", {"cells": cell_names(stroke.cells[-1:]), **head, "part": True}
    yield "line", item


def _items(mark: Mark) -> Iterator[tuple[str | Cell, dict[str, Any]]]:
    """Each with the list or the cell that it belongs in."""
    match mark:
        case Shade():
            yield from ((cell, {"c": mark.colour}) for cell in mark.cells)
        case Outline():
            colours = {"outlineC": mark.colour or INK, "fontC": "#000000"}
            yield "cage", {"cells": cell_names(mark.cells), "value": mark.text, **colours}
        case Stroke():
            yield from _line_items(mark)
        case Symbol() if _cells_at(mark.point):
            item: dict[str, Any] = {"cells": _cells_at(mark.point), "value": mark.text}
            item |= {"fontC": mark.ink, "size": 2 * mark.size}
            if any(mark.shift):
                item["points"] = [mark.point]
            if mark.angle:
                item["angle"] = mark.angle
            if mark.figure:
                item |= {"baseC": mark.fill or _CLEAR, "outlineC": mark.colour or _CLEAR}
                item |= {"width": mark.width, "height": mark.height}
            yield {"": "text", "circle": "circle", "square": "rectangle"}[mark.figure], item


def add_drawings(drawings: Iterable[Drawing], data: dict[str, Any], cells: dict[str, Any]) -> None:
    for drawing in drawings:
        ours: dict[str, Any] = {"group": drawing.name}
        if drawing.decoration:
            ours["decoration"] = True
        for home, item in (pair for mark in drawing.marks for pair in _items(mark)):
            if isinstance(home, Cell):
                cells.setdefault(str(home), {}).update(item | ours)
            else:
                data.setdefault(home, []).append(item | ours)


def add_fog(fog: Fog, data: dict[str, Any]) -> None:
    data["foglight"] = cell_names(fog.lit)
    if not fog.lit:
        data["negative"] = ["foglight"]
    for pair in fog.triggers:
        entered, lit = ("".join(map(str, cells)) for cells in pair)
        trigger, effect = {"type": "cellvalue", "cell": entered}, {"type": "foglight", "cells": lit}
        data.setdefault("triggereffect", []).append({"trigger": trigger, "effect": effect})

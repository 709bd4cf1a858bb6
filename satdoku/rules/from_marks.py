"""Making rules from cells, and from drawings. A rule's own fields and marks say how."""

import cmath
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, product
from typing import Any, NamedTuple

from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, cells_in_brief, pieces_of, to_cells
from satdoku.model.drawings import Drawing
from satdoku.model.fields import needed_fields, stated_fields
from satdoku.model.marks import (
    CellMark,
    CornerMark,
    EdgeMark,
    Mark,
    Outline,
    OutsideLabel,
    Point,
    Shade,
    Stroke,
    Symbol,
)
from satdoku.model.puzzle import checked_rule
from satdoku.model.rule import Rule
from satdoku.rules.base import require
from satdoku.rules.catalogue import RULES
from satdoku.rules.lines import Line
from satdoku.rules.outside import DIRECTIONS

_NUMBERS = "total", "value", "gap"  # the fields that a label may give
_LARGE = 1.1  # a figure that is wider than this may cover several cells
#: The signs that say the first cell is larger, and that it is smaller, by the step to the second.
_SIGNS = {(0, 1): (">", "<"), (1, 0): ("v\N{LOGICAL OR}", "^\N{LOGICAL AND}")}


class Spot(NamedTuple):
    """Where one clue is drawn, and the kind of mark by which a rule would show it."""

    kind: type[Mark]
    cells: tuple[Cell, ...]
    label: str = ""
    bulb: tuple[Cell, ...] = ()
    has_head: bool = False


def _readings(kind: Any, label: str, given: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The fields that a label may stand for, the likeliest first."""
    unset = stated_fields(kind).keys() - given.keys()
    if not label:
        return [{}]
    if "digits" in unset:
        words = re.findall("[0-9]+", label)
        if len(words) == 1:
            words = list(words[0])
        return [{"digits": [int(word[:6]) for word in words]}]
    name = next((name for name in _NUMBERS if name in unset), None)
    if name is None:
        return []
    if number := re.search("[0-9]{1,6}", label):
        return [{name: int(number[0])}]
    return [{name: 5}, {name: 10}]  # as V and X are


def placed_fields(kind: Any, cells: Any, board: Board, bulb: Any = ()) -> dict[str, Any]:
    """The fields that put a rule of this kind on these cells.

    Where a rule singles out a cell, such as a bulb or a place outside, that is the first.
    """
    rest, names = to_cells(cells), stated_fields(kind)
    values: dict[str, Any] = {}
    for name in (name for name in ("cell", "bulb", "clue") if name in names):
        require(rest, "it needs more cells")
        values[name], rest = rest[0], rest[1:]
    if "bulb" in values:
        values["bulb"] = to_cells(bulb) or (values["bulb"],)
        rest = tuple(cell for cell in rest if cell not in values["bulb"])
    if "cells" in names:
        values["cells"] = rest
    require("cells" in names or not rest, "it does not lie on such cells")
    if "direction" in names:
        inward = [way for way, step in DIRECTIONS.items() if values["clue"].moved(*step) in board]
        if len(inward) == 1:
            values["direction"] = inward[0]
    return values


def rule_with(kind: Any, stated: Mapping[str, Any]) -> Rule:
    for name in needed_fields(kind):
        require(name in stated, f"it needs `{name}`")
    rule: Rule = kind(**stated)
    return rule


def rule_at(
    kind: Any, cells: Any, board: Board, label: str = "", bulb: Any = (), **settings: Any
) -> Rule:
    """The rule of this kind on these cells, with its number from `label`; or a `PuzzleError`."""
    values = placed_fields(kind, cells, board, bulb)
    for reading in _readings(kind, label, settings):
        rule = checked_rule(rule_with(kind, values | reading | settings), (), board)
        spellings = [getattr(mark, "text", "") for mark in rule.marks(board)]
        spellings += [re.sub(r"[][,]", "", str(value)) for value in reading.values()]
        if not label or _bare(label) in map(_bare, spellings):
            return rule
    raise PuzzleError(f"it has no use for the label {label!r:.20}")


def _bare(label: str) -> str:
    return re.sub(r"[\s,]", "", label.lower().replace("\N{MULTIPLICATION SIGN}", "x"))


def _covered(symbol: Symbol) -> tuple[Cell, ...]:
    """The cells whose middles it covers; or those that it stands at."""
    if not symbol.figure or max(symbol.width, symbol.height) <= _LARGE:
        return symbol.cells
    row, column = symbol.point
    reach = math.ceil(math.hypot(symbol.width, symbol.height) / 2)
    upright, covered = cmath.rect(1, -math.radians(symbol.angle)), []
    for step in product(range(-reach, reach + 1), repeat=2):
        cell = Cell(round(row), round(column)).moved(*step)
        offset = upright * complex(cell.column - column, cell.row - row)
        if abs(offset.real) < 0.499 * symbol.width and abs(offset.imag) < 0.499 * symbol.height:
            covered.append(cell)
    return tuple(covered) or symbol.cells


def _cell_at(point: Point, other: Point) -> Cell:
    """Of the cells that meet at a point, the one by which a line leaves for the other."""
    row, column = (here + (there - here) / 1000 for here, there in zip(point, other, strict=True))
    require(0.5 not in (row % 1, column % 1), "a line runs along the edges of cells")
    return Cell(round(row), round(column))


def _path(stroke: Stroke) -> tuple[Cell, ...]:
    """Every cell that a line runs through, though it may name only those where it turns."""
    turns = list[Cell]()
    for start, end in pairwise(stroke.points):
        if start != end:
            turns += _cell_at(start, end), _cell_at(end, start)
    path = turns[:1]
    for a, b in pairwise(turns):
        down, right = a.towards(b)
        steps = max(abs(down), abs(right))
        if down and right and abs(down) != abs(right):  # it jumps, as a knight does
            steps = 1
        path += (a.moved(down * n // steps, right * n // steps) for n in range(1, steps + 1))
    require(path[1:], f"the line at {stroke.cells[0]} does not run from cell to cell")
    return tuple(path)


def _clues_in(drawing: Drawing, board: Board) -> Iterator[Spot]:
    """Bare marks in cells come last, as one clue."""
    marked = list[Cell]()
    for mark in drawing.marks:
        if isinstance(mark, Stroke):
            yield Spot(Stroke, _path(mark), has_head=mark.arrow)
        elif isinstance(mark, Outline):
            yield Spot(Outline, mark.cells, mark.text.strip())
        elif isinstance(mark, Symbol):
            cells, label = _covered(mark), mark.text.strip()
            require(not (label and mark.angle % 360), f"the text at {cells[0]} is turned")
            if cells != mark.cells or min(mark.width, mark.height) > _LARGE:
                yield Spot(Outline, cells, label)
            elif cells[1:]:
                yield Spot(CornerMark if cells[2:] else EdgeMark, cells, label)
            elif cells[0] not in board:
                yield Spot(OutsideLabel, cells, label)
            elif label:
                yield Spot(CellMark, cells, label)
            else:
                marked += cells
        else:
            marked += mark.cells
    if marked:
        yield Spot(CellMark, tuple(sorted(set(marked))))


def _larger_first(clue: Spot) -> tuple[Cell, Cell]:
    require(clue.kind is EdgeMark, "it needs a sign between two cells")
    first, second = sorted(clue.cells)
    larger, smaller = _SIGNS.get(first.towards(second), _SIGNS[0, 1])
    require(clue.label in [*larger, *smaller], f"it needs the sign {larger[0]} or {smaller[0]}")
    return (first, second) if clue.label in larger else (second, first)


def _rules_at(kind: Any, clue: Spot, board: Board, settings: Mapping[str, Any]) -> list[Rule]:
    cells, are_bare = clue.cells, clue.kind is CellMark
    if kind is RULES["greater-than"] and clue.kind is not Stroke:
        return [rule_at(kind, _larger_first(clue), board)]
    if not issubclass(kind, Line):  # a loop comes back to its first cell, which counts once
        cells = tuple(dict.fromkeys(cells))
    pieces = [tuple(sorted(piece)) for piece in pieces_of(cells)]
    if are_bare and len(cells) > len(board.digits) and pieces[1:]:
        with suppress(PuzzleError):
            return [rule_at(kind, cells, board, **settings)]
        return [rule_at(kind, piece, board, **settings) for piece in pieces]  # too many for one
    rule = rule_at(kind, cells, board, clue.label, clue.bulb, **settings)
    shown = _first_mark(rule, board)
    if shown is Stroke and clue.kind is not Stroke:
        is_pair = len(cells) == 2 and not are_bare
        require(is_pair and not _figure_cells(rule, board), "it needs a line")
    require(not (shown is EdgeMark and are_bare), "it needs a mark between two cells")
    if are_bare and shown is Outline and pieces[1:]:
        return [rule_at(kind, piece, board, **settings) for piece in pieces]
    return [rule]


def _first_mark(rule: Rule, board: Board) -> type[Mark] | None:
    return next(map(type, rule.marks(board)), None)


def _figure_cells(rule: Rule, board: Board) -> set[Cell]:
    return {c for x in rule.marks(board) if isinstance(x, CellMark) and x.figure for c in x.cells}


def _bulbs(drawings: Sequence[Drawing]) -> Iterator[tuple[Cell, Symbol]]:
    """The cells that lie in a bare figure, which is large enough for a line to begin there."""
    for mark in (mark for drawing in drawings for mark in drawing.marks):
        if isinstance(mark, Symbol) and mark.figure and not mark.text:
            short, long = sorted((mark.width, mark.height))
            if 0.5 <= short < 1 and (long > _LARGE or not mark.cells[1:]):
                yield from ((cell, mark) for cell in _covered(mark))


def _from_its_bulb(line: Spot, figures: Mapping[Cell, Symbol]) -> Spot:
    """It may have been drawn from the other end, unless a head shows its way."""
    cells = line.cells
    if cells[0] not in figures and not line.has_head:
        if cells[-1] in figures:
            cells = cells[::-1]
        else:
            require(figures.keys().isdisjoint(cells), "its bulb is at neither end")
    if cells[0] not in figures:
        return line
    return line._replace(cells=cells, bulb=_covered(figures[cells[0]]))


def _lines_meet(clues: Iterable[Spot]) -> bool:
    cells = [cell for clue in clues if clue.kind is Stroke for cell in set(clue.cells)]
    return len(set(cells)) < len(cells)


class Meant(NamedTuple):
    """The rules for a drawing."""

    rules: list[Rule]
    ends: set[Mark]  # marks of other drawings that they show themselves, such as bulbs
    is_usual: bool  # they are drawn with the same kind of mark
    doubt: str = ""


def rules_for(
    kind: Any,
    drawing: Drawing,
    others: Sequence[Drawing],
    board: Board,
    settings: Mapping[str, Any],
) -> Meant:
    """Among the `others` may be the bulbs that say where lines begin."""
    clues = list(_clues_in(drawing, board))
    if "groups" in stated_fields(kind):
        require(not any(clue.label for clue in clues), "it has no use for labels")
        rule = checked_rule(kind([clue.cells for clue in clues], **settings), (), board)
        return Meant([rule], set(), len(clues) > 1 and clues[0].kind is Outline)
    figures = dict(_bulbs(others))
    found, ends, is_usual, bare = list[Rule](), set[Mark](), True, []
    for clue in clues:
        try:
            made = _rules_at(kind, clue, board, settings)
            if clue.kind is Stroke and _figure_cells(made[0], board):
                clue = _from_its_bulb(clue, figures)
                if not clue.bulb:
                    bare.append(clue.cells[0])
                made = _rules_at(kind, clue, board, settings)
                ends.update(figures[c] for c in _figure_cells(made[0], board) if c in figures)
        except PuzzleError as error:
            raise PuzzleError(f"at {cells_in_brief(clue.cells[:9])}: {error}") from None
        shown = _first_mark(made[0], board)
        is_usual &= shown is clue.kind or (shown is Shade and clue.kind in (CellMark, Outline))
        found += made
    if bare and ends:
        raise PuzzleError(f"the line from {bare[0]} has no bulb, as the others have")
    doubt = ""
    if _lines_meet(clues) and not (kind.may_fork or _figure_cells(found[0], board)):
        doubt = f"some of {drawing} share a cell, and are read as separate lines"
    return Meant(found, ends, is_usual and not bare, doubt)

"""Reading SudokuMaker's JSON: the board, the cells, what is drawn, and which constraints hold."""

import math
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

from satdoku import rules
from satdoku.errors import PuzzleError, blamed
from satdoku.formats.editors import drawings
from satdoku.formats.editors.drawings import colour_from, is_fog_cage, stroke_through, symbol_at
from satdoku.formats.editors.fields import (
    LONGEST_LIST,
    Fields,
    assembled,
    only_drawn,
    with_setters_word,
)
from satdoku.formats.editors.sudokumaker.clues import Dots, cells_at, negative_rules
from satdoku.formats.editors.sudokumaker.constraints import CONSTRAINTS, Found, informed, scripted
from satdoku.formats.record import Record
from satdoku.formats.unread import as_content
from satdoku.model.board import Board
from satdoku.model.cell import HIGHEST_VALUE
from satdoku.model.drawings import Drawing, Fog
from satdoku.model.grid import Grid
from satdoku.model.marks import GREY, INK, Mark, Outline
from satdoku.model.puzzle import Unread
from satdoku.model.rule import Rule

MOST_CONSTRAINTS = 1000
# The SHA-256 of the script that the editor itself offers as "Rows & Columns".
_STOCK_ROWS_AND_COLUMNS = "a2c97aa0ed3cb5d234e842effa79a833573c94b594988b83a34cdd97cc7b8f2a"
_GIVENS, _REGIONS, _SCRIPT, _ROWS_AND_COLUMNS, _FOG = 0, 1, 1000, 2003, (4000, 4001)
_CAGES = 2001
_DRAWINGS = {2000: "lines", _CAGES: "cages", 2002: "symbols"}  # each is also the name of its field
# What the editor's loader takes for a list that a constraint lacks.
_EMPTY: dict[str, Any] = {n: [] for n in "cells clues lines groups cages thermometers".split()}
_WORDS = {"title": "name", "author": "author", "description": "comment"}
_NAMES = {
    **{_GIVENS: "givens", _REGIONS: "regions", _ROWS_AND_COLUMNS: "rows and columns"},
    **{_SCRIPT: "JavaScript rule", **dict.fromkeys(_FOG, "fog"), **_DRAWINGS},
    **{kind: name for kind, (name, _) in CONSTRAINTS.items()},
}


class Constraint(Fields):
    """One entry of `constraints`. Its `label` has its kind, and the setter's name for it."""

    def __init__(self, number: int, data: Any) -> None:
        with blamed(f"constraint {number}"):
            super().__init__(data, "it")
            self.type, self.name = self.number("type"), self.text("name")
            if self.type == _SCRIPT:
                definition = Fields(self.get("definition"), "`definition`")
                self.name = self.name or definition.text("name")
                code = Fields(definition.get("backend"), "`backend`").text("code")
                is_stock = sha256(code.encode()).hexdigest() == _STOCK_ROWS_AND_COLUMNS
                if is_stock and not definition.get("components"):
                    self.type = _ROWS_AND_COLUMNS
        self.skip("style", "solverIgnored")
        self.data = _EMPTY | self.data
        kind = _NAMES.get(self.type, f"type {self.type}")
        self.position, self.label = number, f"{kind} {self.name[:60]!r}" if self.name else kind
        self.place = f"constraint {number} ({self.label})"

    @property
    def content(self) -> str:
        return as_content({name: item for name, item in self.data.items() if item != []})


def _is_active(constraint: Constraint) -> bool:
    if constraint.type not in _DRAWINGS and constraint.flag("solverIgnored"):
        return False
    if constraint.type not in _NAMES:
        cause = f"constraint {constraint.position} is of the unknown {constraint.label}"
        advice = (
            'For a verdict on the other rules, choose "Disable for solver" for it in SudokuMaker'
        )
        raise PuzzleError(f"{cause}: without it, a verdict could be wrong. {advice}")
    return True


def _board(puzzle: Fields, active: Sequence[Constraint]) -> Board:
    kind = puzzle.get("type", "sudoku")
    if kind not in ("sudoku", "custom"):
        raise PuzzleError(f"the puzzle's `type` is sudoku or custom, not {kind!r:.20}")
    is_sudoku = kind == "sudoku"
    side = puzzle.number("size", puzzle.number("width", 9)) if is_sudoku else 9
    height, width = puzzle.number("height", side), puzzle.number("width", side)
    low, high = puzzle.number("minDigit", 1), puzzle.number("maxDigit", side)
    if not 0 <= low <= high <= HIGHEST_VALUE:
        raise PuzzleError(f"digits run within 0 to {HIGHEST_VALUE}, not from {low} to {high}")
    everything = 0, 0, height, width
    grids: list[Any] = [everything] if is_sudoku else []
    regions = None
    for constraint in active:
        with blamed(constraint.place):
            if constraint.type == _ROWS_AND_COLUMNS:
                constraint.skip("input")
                areas = constraint.objects("areas", [])
                own = [tuple(map(area.number, ("y", "x", "height", "width"))) for area in areas]
                grids += own or [everything]
            elif constraint.type == _REGIONS and regions is None:
                regions = _region_labels(constraint, height, width)
    values = range(low, high + 1)
    return Board((height, width), "none", regions=regions, values=values, grids=grids)


def _region_labels(fields: Fields, height: int, width: int) -> list[int | None]:
    """From 1, as the editor shows them. If none are listed, it takes the usual boxes."""
    if fields.get("regions") is None and height == width:
        return list(Board(height).regions)
    return [None if index < 0 else index + 1 for index in fields.numbers("regions")]


def _symbol(x: float, y: float, look: dict[str, Any], board: Board) -> Mark:
    row, column, angle = y - 0.5, x - 0.5, look.get("angle", 0)
    colour, fill = colour_from(look.get("stroke"), INK), colour_from(look.get("fill"))
    if look["type"] == "text":
        words = {"text": look["text"], "size": look.get("size", 0.5), "ink": fill or INK}
        return symbol_at((row, column), board, angle=angle, **words)
    if look["type"] == "arrow":
        reach, turn = look["length"] / 2, math.radians(angle)
        down, right = reach * math.sin(turn), reach * math.cos(turn)
        ends = (row - down, column - right), (row + down, column + right)
        return stroke_through(ends, board, colour=colour, width=look["strokeWidth"], arrow=True)
    figure = {"ellipse": "circle", "rectangle": "square"}[look["type"]]
    if figure == "circle":
        look = {"width": 2 * look["rx"], "height": 2 * look["ry"]}
    shape = {"figure": figure, "width": look["width"], "height": look["height"], "angle": angle}
    return symbol_at((row, column), board, colour=colour, fill=fill, **shape)


def _marks(key: str, data: dict[str, Any], board: Board) -> Iterator[Mark]:
    """`key` is the field that lists them."""
    style = data.get("style", {})
    for item in filter(None, data.get(key, ())):
        if key == "lines":
            points = ((point["y"] - 0.5, point["x"] - 0.5) for point in item)
            colour, width = colour_from(style.get("color"), GREY), style.get("thickness", 0.15)
            yield stroke_through(points, board, colour=colour, width=width)
        elif key == "symbols":
            x, y, index = [*item, 0][:3]
            yield _symbol(x, y, data["params"][index], board)
        elif item["cells"] and not is_fog_cage(item):
            colour = colour_from(style.get("cage", {}).get("color"), INK)
            yield Outline(cells_at(item["cells"], board), Fields(item, "").text("value"), colour)


def _fog_cages(constraint: Constraint) -> list[Any]:
    return list(filter(is_fog_cage, constraint.items("cages", [])))


def _fog(enabled: Sequence[Constraint], board: Board) -> Fog | None:
    """A trigger lights the effects that have its label."""
    entries = [c for c in enabled if c.type in _FOG or (c.type == _CAGES and _fog_cages(c))]
    lit, triggers = [], []
    for entry in entries:
        lit += entry.items("cells", [])
        for cage in _fog_cages(entry):
            lit += Fields(cage, "a cage").items("cells")
        effects = entry.objects("effects", [])
        for trigger in entry.objects("triggers", []):
            own = (x for x in effects if x.text("label") == trigger.text("label"))
            lights = [cell for effect in own for cell in effect.items("cells")]
            triggers.append((cells_at(trigger.items("cells"), board), cells_at(lights, board)))
    return Fog(cells_at(lit, board), tuple(triggers)) if entries else None


def _found_in(
    constraint: Constraint, board: Board, is_custom: bool, earlier: Sequence[object]
) -> Iterator[Found]:
    kind = constraint.type
    if kind in CONSTRAINTS:
        yield from CONSTRAINTS[kind][1](constraint, board)
    elif kind == _SCRIPT:
        yield from scripted(constraint, board, is_custom, earlier)
    elif kind in _DRAWINGS:
        constraint.skip("params")
        constraint.items(_DRAWINGS[kind], [])  # it must be a list
        marks = drawings.converted(_marks(_DRAWINGS[kind], constraint.data, board), board)
        if marks:
            name = constraint.name[:60].strip(" _-")
            yield Drawing(name or drawings.name_for(marks[0]), tuple(marks))
        elif marks is None:
            yield constraint.label
    elif kind == _REGIONS:
        shape = board.height, board.width
        own = Board(
            shape, regions=_region_labels(constraint, *shape), values=board.digits, grids=()
        )
        yield from (rules.ExtraRegion(box) for box in own.boxes if box not in board.boxes)


def _clues(active: Sequence[Constraint], board: Board, is_custom: bool) -> list[object]:
    """The rules and drawings of the constraints, and what is unread in them."""
    found, unread = list[object](), list[Unread]()
    for constraint in active:
        with blamed(constraint.place):
            own = list(_found_in(constraint, board, is_custom, found))
        for name in dict.fromkeys(item for item in own if isinstance(item, str)):
            unread.append(only_drawn(name, constraint.content))
        unread += constraint.unread(constraint.label)
        found += (item.named(constraint.name) if isinstance(item, Rule) else item for item in own)
        if len(found) > LONGEST_LIST:
            raise PuzzleError(f"the puzzle is over the limit of {LONGEST_LIST:,} clues")
    stated = [informed(item, found, board) for item in found if isinstance(item, Rule)]
    negatives = negative_rules([item for item in found if isinstance(item, Dots)], stated, board)
    return [*stated, *negatives, *(item for item in found if isinstance(item, Drawing)), *unread]


def _digits(puzzle: Fields, board: Board, zero_is_blank: bool) -> tuple[Grid, Grid]:
    """The givens; and the setter's own entries with them."""
    cells = puzzle.objects("cells")
    if len(cells) > len(board.cells):
        raise PuzzleError(f"`cells` has {len(cells)} entries, for a board of {len(board.cells)}")
    givens: list[int | None] = [None] * len(board.cells)
    entered = list(givens)
    for index, cell in enumerate(cells):
        cell.skip("given", "candidates", "cornerPencilMarks", "colors")
        if cell.get("value") not in (None, 0 if zero_is_blank else None):
            entered[index] = cell.number("value")
            givens[index] = entered[index] if cell.flag("given") else None
            if givens[index] == 0 and 0 not in board.digits:
                raise PuzzleError(f"{board.cells[index]} holds 0, which is no digit of this board")
    return Grid(board, givens), Grid(board, [d if d in board.digits else None for d in entered])


def _drop_zero_clues(active: Sequence[Constraint]) -> None:
    """Version 1.0.0 wrote 0 for an outside clue that has no number, sandwiches apart."""
    for constraint in (c for c in active if c.type in (500, 502, 503, 504)):
        for clue in constraint.items("clues", []):
            if isinstance(clue, dict) and not clue.get("value"):
                clue["value"] = None


def from_sudokumaker(data: dict[str, Any]) -> Record:
    top = Fields(data, "the file")
    is_oldest = top.text("formatVersion") == "1.0.0"
    body = top.get("puzzle") or top.get("sudoku")
    source = top.inner(body, "`puzzle`") if body else top
    source.skip("messages", "export", "id", "creationTimestamp")
    if len(source.items("constraints")) > MOST_CONSTRAINTS:
        raise PuzzleError(f"the puzzle is over the limit of {MOST_CONSTRAINTS:,} constraints")
    listed = [Constraint(n, item) for n, item in enumerate(source.items("constraints"), 1)]
    enabled = [c for c in listed if not c.flag("disabled")]
    shown = [c for c in enabled if c.type not in _FOG]
    active = list(filter(_is_active, shown))
    if is_oldest:
        _drop_zero_clues(active)
    board = _board(source, active)
    ignored = (c for c in shown if c not in active)
    found: list[object] = [
        Unread("disabled", f"the constraint {c.label}", c.content) for c in ignored
    ]
    found += _clues(active, board, source.get("type") == "custom")
    givens, entered = _digits(source, board, is_oldest)
    words = {key: source.text(name) for key, name in _WORDS.items()}
    stored, fog = entered if entered.is_full else None, _fog(enabled, board)
    puzzle = assembled(board, [*found, *top.unread()], givens, stored=stored, fog=fog, **words)
    solution = entered if entered.is_full or entered != givens else None
    return Record(with_setters_word(puzzle), solution=solution, is_entered=True)

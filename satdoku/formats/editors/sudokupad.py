"""Reading SudokuPad's JSON, which states regions and cages, and draws all else.

It does not state which of its cells make the board, or which digits they take.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

from satdoku import rules
from satdoku.errors import InputError, PuzzleError
from satdoku.formats.editors.drawings import (
    colour_from,
    converted,
    fog_triggers,
    is_fog_cage,
    stroke_through,
    symbol_at,
)
from satdoku.formats.editors.fields import (
    Fields,
    as_list,
    assembled,
    only_drawn,
    whole,
    with_setters_word,
)
from satdoku.formats.record import Record
from satdoku.model.board import MAX_SIDE, Board, Rectangle
from satdoku.model.cell import Cell, span
from satdoku.model.drawings import Fog
from satdoku.model.marks import GREY, INK, PAPER, Mark, Outline, Point
from satdoku.model.puzzle import Puzzle, Unread
from satdoku.model.rule import Rule, units

Group = frozenset[Cell]

_SWITCHES: dict[str, Rule] = {
    "antiknight": rules.AntiKnight(),
    "antiking": rules.AntiKing(),
    "diagonal+": rules.Diagonal(rising=True),
    "diagonal-": rules.Diagonal(),
}
_PIXELS = 64  # across a cell
_FOG = "foglight", "fogofwar", "triggereffect"
_NO_RULE = "id cellSize settings videos duration source".split()
_NO_RULE += "msgcorrect msgincorrect msgvalid msginvalid msgunknown bgimageopacity".split()
_CAGE_KEYS = "value sum unique type hidden style".split()
_CAGE_KEYS += "fontC outlineC textColor borderColor color fromConstraint feature".split()
_PENCIL_MARKS = "pencilMarks", "centremarks", "candidates"


def _cells_in(frame: Rectangle) -> Group:
    top, left, height, width = frame
    return frozenset(Cell(top + r, left + c) for r, c in product(range(height), range(width)))


def _frame_of(cells: Collection[Cell]) -> Rectangle:
    rows, columns = [cell.row for cell in cells], [cell.column for cell in cells]
    return min(rows), min(columns), max(rows) - min(rows) + 1, max(columns) - min(columns) + 1


def _squares(houses: Sequence[Group]) -> list[Rectangle]:
    """The squares that are as wide as a house is large, and are made of whole houses."""
    size, found = max(map(len, houses), default=0), []
    for top, left in sorted({min(house) for house in houses}):
        square = _cells_in((top, left, size, size))
        if frozenset().union(*(house for house in houses if house <= square)) == square:
            found.append((top, left, size, size))
    return found


def _played(page: Rectangle, houses: Sequence[Group], solved: Collection[Cell]) -> Group:
    """The page may have a margin for clues, and gaps between grids that overlap."""
    housed = frozenset().union(*houses)
    if housed and (housed == set(solved) or (_squares(houses) and housed.issuperset(solved))):
        return housed
    return _cells_in(_frame_of([*housed, *solved]) if solved else page)


def _digits(played: Group, houses: Sequence[Group], seen: Collection[int]) -> range:
    """Enough to fill a house or a row, or more if the givens or the solution show more."""
    size, low = max(map(len, houses), default=0), 0 if 0 in seen else 1
    if not _squares(houses):
        size = max(size, *_frame_of(played)[2:])
    return range(low, max([size - 1 + low, *seen]) + 1)


def _board(
    played: Group, regions: Sequence[Group], houses: Sequence[Group] | None, digits: range
) -> Board:
    """`houses` are the rows and columns, where the puzzle lists its own.

    A region that overlaps an earlier one is left out.
    """
    frame = _frame_of(played)
    labels = dict[Cell, int]()
    for number, region in enumerate(regions, 1):
        if region.isdisjoint(labels):
            labels |= dict.fromkeys(region, number)
    places = sorted(_cells_in(frame))
    labelled, holes = list(map(labels.get, places)), set(places) - played
    made = partial(Board, frame[2:], regions=labelled, values=digits, holes=holes)
    usual = made(grids=[frame] if max(frame[2:]) <= len(digits) else _squares(regions))
    lines = {frozenset(line) for _, line in usual.lines()}
    return usual if houses is None or lines <= set(houses) else made(grids=())


def _digit(symbol: str, size: int) -> int | None:
    """On a large board, A is 10."""
    if re.fullmatch("[0-9]{1,2}", symbol):
        return int(symbol)
    is_letter = re.fullmatch("[A-Za-z]", symbol) and int(symbol, 36) <= size
    return int(symbol, 36) if is_letter else None


def _metadata(source: Fields, cages: Sequence[Fields]) -> Fields:
    """It stands in `metadata`, or in cages without cells, as "title: ..."."""
    found = {name: source.get(name) for name in ("title", "author", "rules", "solution")}
    for cage in (cage for cage in cages if not cage.get("cells")):
        cage.skip(*cage.data)
        name, colon, text = cage.text("value").partition(":")
        if name == "rules" and isinstance(found[name], str):
            text = f"{found[name]}\n{text.strip()}"
        if colon:
            found[name] = text.strip()
    for name in "metaData", "metadata":
        found |= Fields(source.get(name), f"`{name}`").data
    for name in _SWITCHES:  # a converter lists it once for each place where it found it
        if isinstance(found.get(name), list):
            found[name] = any(found[name])
    return source.inner(found, "`metadata`")


def _is_house(cage: Fields) -> bool:
    """Whether it stands for a row, a column or the like."""
    return cage.get("type") in ("rowcol", "disjoint") or cage.text("style") == "extraregion"


class Page:
    """All the cells of the file, with the board that lies among them and the digits on it."""

    def __init__(self, source: Fields, metadata: Fields, cages: Sequence[Fields]) -> None:
        rows = [as_list(row, "a row of `cells`") for row in source.items("cells")]
        self.height, self.width = height, width = len(rows), max(map(len, rows), default=0)
        if not 1 <= min(height, width) <= max(height, width) <= MAX_SIDE:
            raise PuzzleError(f"`cells` is {height}x{width}; a side has 1 to {MAX_SIDE} cells")
        items = {Cell(r, c): item for r, row in enumerate(rows) for c, item in enumerate(row)}
        self.cells = {cell: source.inner(item, str(cell)) for cell, item in items.items()}

        regions = [self.group(points or []) for points in source.items("regions", [])]
        regions = [region for region in regions if 0 < len(region) < height * width]  # not a frame
        lines = None
        if metadata.flag("norowcol"):
            lines = [self.group(cage.get("cells")) for cage in cages if _is_house(cage)]
        houses = [*regions, *(lines or ())]
        size = max(map(len, houses), default=max(height, width))
        solved = self._solution(metadata.text("solution"), size)
        # A margin or a gap may be filled with zeros, so those do not show where the board is.
        played = _played((0, 0, height, width), houses, [cell for cell in solved if solved[cell]])
        self.corner = Cell(*_frame_of(played)[:2])  # of the board, on the page

        self.givens, self.labels = self._shown(played, size)
        solution = {self.moved(cell): solved[cell] for cell in solved if cell in played}
        digits = _digits(played, houses, {*self.givens.values(), *solution.values()})
        self.regions = list(map(self.all_moved, regions))
        lines = lines and list(map(self.all_moved, lines))
        self.board = _board(self.all_moved(played), self.regions, lines, digits)
        is_whole = len(solution) == len(self.board.cells)
        self.stored = Puzzle(self.board, givens=solution).givens if is_whole else None

    def _solution(self, text: str, size: int) -> dict[Cell, int]:
        """Its digits. It has a character for each cell of the page."""
        symbols = text.split(",") if "," in text else text
        if len(symbols) != self.height * self.width:
            return {}
        found = {
            Cell(*divmod(i, self.width)): _digit(s.strip(), size) for i, s in enumerate(symbols)
        }
        return {cell: digit for cell, digit in found.items() if digit is not None}

    def _shown(self, played: Group, size: int) -> tuple[dict[Cell, int], dict[Cell, str]]:
        """The givens, and the texts in the margin."""
        givens, labels = {}, {}
        for cell, item in self.cells.items():
            text = item.text("value")
            if text and cell in played:
                digit = _digit(text, size)
                if digit is None:
                    raise PuzzleError(f"{cell} holds {text!r:.20}, which is no digit")
                givens[self.moved(cell)] = digit
            elif text:
                labels[self.moved(cell)] = text
        return givens, labels

    def group(self, points: Any) -> Group:
        """The cells of the page that a cage or a region lists."""
        cells, shape = set[Cell](), f"{self.height}x{self.width}"
        for point in filter(None, as_list(points, "a list of cells")):
            if len(as_list(point, "a cell")) != 2:
                raise PuzzleError(f"a cell is {point!r:.20}, not [row, column]")
            cell = Cell(whole(point[0], "a row"), whole(point[1], "a column"))
            cells.add(cell)
            if not (0 <= cell.row < self.height and 0 <= cell.column < self.width):
                raise PuzzleError(f"a cage or region has {cell}, outside the {shape} cells")
        return frozenset(cells)

    def moved(self, cell: Cell) -> Cell:
        """A cell of the page, as the board counts it."""
        return Cell(*self.corner.towards(cell))

    def all_moved(self, cells: Iterable[Cell]) -> Group:
        return frozenset(map(self.moved, cells))

    def cells_of(self, cage: Fields) -> tuple[Cell, ...]:
        return tuple(sorted(self.all_moved(self.group(cage.get("cells")))))

    def point(self, on_page: Sequence[float]) -> Point:
        row, column = on_page
        return row - self.corner.row - 0.5, column - self.corner.column - 0.5


def _is_padding(cage: Fields) -> bool:
    """A hidden cage that states nothing: converters add one so that the whole board is shown."""
    return cage.flag("hidden") and not any(map(cage.get, ("value", "sum", "unique", "type")))


def _is_stated(cage: Fields) -> bool:
    """Whether the file says that it is a rule, and does not just draw it."""
    return cage.get("sum") is not None or cage.flag("unique")


def _total(cage: Fields) -> int | None:
    if cage.get("sum") is not None and not _is_house(cage):  # a house's is only 1 to its size
        return cage.number("sum")
    return cage.number("value") if re.fullmatch("[0-9]{1,6}", cage.text("value")) else None


def _cage_rule(cage: Fields, page: Page) -> Rule | None:
    cells, total, board = page.cells_of(cage), _total(cage), page.board
    if not all(cell in board for cell in cells):
        return None
    if not cage.flag("unique", True):
        return None if total is None else rules.Sum(cells, total)
    if total is None:
        kind = rules.ExtraRegion if _is_house(cage) else rules.Cage
        return kind(cells) if _is_stated(cage) else None
    has_room = len(cells) <= len(board.digits) and total >= board.digits[0]
    return rules.Cage(cells, total) if has_room else None


def _cages(cages: Iterable[Fields], page: Page) -> Iterator[Rule | Mark | Unread]:
    """A cage that only shows a number is a killer cage, unless the solution says otherwise of one."""
    meant = {cage: _cage_rule(cage, page) for cage in cages if not _is_padding(cage)}
    guessed = {cage: rule for cage, rule in meant.items() if rule and not _is_stated(cage)}
    if page.stored and not all(rule.holds(page.stored) for rule in guessed.values()):
        meant |= dict.fromkeys(guessed)
    houses, drawn = {unit.cells for unit in units(page.board)}, []
    for cage in sorted(meant, key=guessed.__contains__):
        rule, has_total = meant[cage], _total(cage) is not None
        if rule and (has_total or rule.scope(page.board) not in houses):
            yield rule
        if not rule or (cage.text("value") and not has_total):
            drawn.append(cage.data)
    yield from _drawn("cages", drawn, _outline, page)


def _switches(source: Fields, metadata: Fields) -> Iterator[Rule | Unread]:
    """A negative rule is not enforced, because the dots that it depends on are only drawn."""
    listed = list(map(str, source.items("global", [])))
    for name, rule in _SWITCHES.items():
        if any([name in listed, metadata.flag(name), source.flag(name)]):
            yield rule
    for name in listed:
        if name == "nonconsecutive" and not (source.get("overlays") or source.get("underlays")):
            yield rules.NonConsecutive()
        elif name not in (*_SWITCHES, "disjoint"):  # disjoint groups come as cages too
            yield Unread("prose", f"the rule {name!r:.40}", name)


def _outline(page: Page, item: Any) -> Iterator[Mark]:
    cage = Fields(item, "a cage")
    total, colour = _total(cage), cage.get("borderColor", cage.get("outlineC"))
    label = cage.text("value") or ("" if total is None else str(total))
    yield Outline(page.cells_of(cage), label, colour_from(colour, INK))


def _line(page: Page, item: Any, arrow: bool = False) -> Iterator[Mark]:
    if item.get("d") or colour_from(item.get("fill")):
        raise PuzzleError("it is a curve, or is filled")
    colour, width = colour_from(item.get("color"), GREY), item.get("thickness", 2) / _PIXELS
    if points := list(map(page.point, item["wayPoints"])):
        yield stroke_through(points, page.board, colour=colour, width=width, arrow=arrow)


def _shape(page: Page, item: Any) -> Iterator[Mark]:
    looks = {
        "text": Fields(item, "a shape").text("text"),
        "ink": colour_from(item.get("textColor", item.get("color")), INK),
        "size": float(item.get("fontSize", 24)) / _PIXELS,
        "angle": item.get("angle") or 0,
    }
    colour, fill = colour_from(item.get("borderColor")), colour_from(item.get("backgroundColor"))
    is_backing = looks["text"] and {colour, fill} <= {"", PAPER}
    if (colour or fill) and not is_backing:
        looks.update(colour=colour, fill=fill, width=item["width"], height=item["height"])
        looks["figure"] = "circle" if item.get("rounded") else "square"
    if looks["text"] or "figure" in looks:
        yield symbol_at(page.point(item["center"]), page.board, **looks)


def _drawn(
    noun: str, items: Iterable[Any], make: Callable[..., Iterator[Mark]], page: Page
) -> Iterator[Mark | Unread]:
    others = []
    for item in items:
        marks = converted(make(page, item), page.board)
        yield from marks or ()
        if marks is None:
            others.append(item)
    if others:
        yield only_drawn(noun, others)


def _drawings(source: Fields, metadata: Fields, page: Page) -> Iterator[Mark | Unread]:
    yield from _drawn("lines", source.items("lines", []), _line, page)
    yield from _drawn("arrows", source.items("arrows", []), partial(_line, arrow=True), page)
    for key in "underlays", "overlays":
        yield from _drawn("shapes", source.items(key, []), _shape, page)
    if picture := metadata.get("bgimage"):
        yield only_drawn("pictures in the background", picture)
    # Not `any`: each `get` marks its field as read.
    if [name for cell in page.cells.values() for name in _PENCIL_MARKS if cell.get(name)]:
        yield only_drawn("pencil marks", source.get("cells"))
    for cell, text in page.labels.items():
        yield symbol_at(cell, page.board, text=text)


def _fog(source: Fields, metadata: Fields, cages: Sequence[Fields], page: Page) -> Fog | None:
    lit, lamps, triggers = (source.get(name, metadata.get(name)) for name in _FOG)
    if lit is None and not (lamps or triggers or cages):
        return None

    def moved(cells: Iterable[Cell]) -> tuple[Cell, ...]:
        return tuple(cell for cell in map(page.moved, cells) if cell in page.board)

    lists = lit, lamps, *(cage.get("cells") for cage in cages)
    cells = (cell for points in lists if isinstance(points, list) for cell in page.group(points))
    return Fog(moved(cells), tuple((moved(a), moved(b)) for a, b in fog_triggers(triggers)))


def _with_doubts(record: Record, metadata: Fields) -> Record:
    """For a board that no solution bears out: what is unusual in it, and not stated in the file."""
    board = record.puzzle.board
    if metadata.text("solution"):
        error = InputError("the stored solution does not have a digit for each cell of the board")
        record = record._replace(solution=error).warned(error.cause)
    if board.digits != range(1, board.size + 1) and len(board.grids) < 2:
        doubt = f"the file does not state its digits; they are read as {span(board.digits)}"
        record = record.guessed(doubt)
    if not metadata.flag("norowcol") and not board.is_one_grid:
        doubt = f"the rows are too long for the digits; they are read as {len(board.grids)} grids"
        record = record.guessed(doubt)
    return record


def from_sudokupad(data: dict[str, Any]) -> Record:
    if not {"regions", "cages", "cellSize", "metadata", "id"} & set(data):
        cause = "its `cells` are objects, as in SudokuPad's own format, but it lists no `regions`"
        raise PuzzleError(f"{cause}; for a classic puzzle, give a plain number for each cell")
    source = Fields(data, "the file")
    listed = source.objects("cages", [])
    metadata = _metadata(source, listed)
    source.skip(*_NO_RULE)
    metadata.skip(*_NO_RULE)
    for cage in listed:
        cage.skip(*_CAGE_KEYS)
    fog_cages = [cage for cage in listed if cage.get("cells") and is_fog_cage(cage.data)]
    cages = [cage for cage in listed if cage.get("cells") and not is_fog_cage(cage.data)]
    page = Page(source, metadata, cages)
    regions = (tuple(sorted(region)) for region in page.regions)
    stated = [rules.ExtraRegion(cells) for cells in regions if cells not in page.board.boxes]
    clues = dict.fromkeys([*stated, *_switches(source, metadata), *_cages(cages, page)])
    details = {
        "title": metadata.text("title"),
        "author": metadata.text("author"),
        "description": metadata.text("rules"),
        "fog": _fog(source, metadata, fog_cages, page),
    }
    found = [*clues, *_drawings(source, metadata, page), *source.unread()]
    puzzle = assembled(page.board, found, page.givens, stored=page.stored, **details)
    record = Record(with_setters_word(puzzle), solution=page.stored)
    return record if page.stored else _with_doubts(record, metadata)

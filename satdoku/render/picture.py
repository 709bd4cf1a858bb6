"""A board as shapes, with its layers below it. A cell of the board is one unit wide."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, pairwise, product

from satdoku.model.board import MIN_SIZE
from satdoku.model.cell import Cell, span
from satdoku.model.marks import OutsideLabel, Stroke, Symbol
from satdoku.model.puzzle import Puzzle
from satdoku.render.contents import Contents, extent
from satdoku.render.legend import loose_marks, markings, source_colours
from satdoku.render.marks import LABEL, Levels
from satdoku.render.shapes import (
    INK,
    Group,
    Path,
    Picture,
    Point,
    Shape,
    Text,
    points_of,
    rectangle,
    sheet,
)
from satdoku.render.stories import View

SOLVED, PENCIL, STRUCK = "#1f5fbf", "#555555", "#d11a1a"
MARKED, SHADED, DARKENED, FOG = "#ffd9a8", "#dbe9ff", "#b4b4b4", "#a9adb3"
MARGIN, GUTTER = 0.12, 0.36
LETTER = 0.42  # the width of a caption's letter, in lines


def margin_of(puzzle: Puzzle) -> float:
    drawn = markings(puzzle.rules, puzzle.board, LABEL, ()).drawn.values()
    has_labels = any(isinstance(mark, OutsideLabel) for clue in drawn for mark in clue.marks)
    beyond, board = [0.9 if has_labels else 0], puzzle.board
    for mark in loose_marks(puzzle):
        points: Sequence[Point] = [(cell.row, cell.column) for cell in mark.cells]
        reach = 0.5
        if isinstance(mark, Stroke):
            points, reach = mark.points, mark.width / 2
        elif isinstance(mark, Symbol):
            points = [mark.point]
            reach = min(mark.width, mark.height) / 2 if mark.figure else 0.7 * mark.size
        for row, column in points:
            out = max(-row, -column, row + 1 - board.height, column + 1 - board.width)
            beyond.append(out - 0.5 + reach)
    return MARGIN + max(beyond)


def picture(
    view: View, legend: bool = True, numbered: bool = False, label: float = LABEL
) -> Picture:
    """A `legend` names the kinds of rule. `label` is the size of a cage's total and the like."""
    contents, margin = Contents(view, under_fog=True), margin_of(view.puzzle)
    board = contents.board
    # In a step of a solve path, colour in a cell means something else.
    colours = source_colours(view.puzzle) if view.candidates is None else ()
    loose = loose_marks(view.puzzle)
    marks, words, *_ = markings(view.puzzle.rules, view.puzzle.board, label, colours, loose)
    side = max((max(grid[2:]) for grid in board.grids), default=board.size)
    if board.digits != range(1, side + 1):  # a player could not guess them
        words = "; ".join(filter(None, [f"values {span(board.digits)}", words]))
    if not legend:
        words = ""
    gutter = 0.0
    if numbered:
        gutter = GUTTER + 0.15 if board.height > 9 else GUTTER
    across = max(board.width, MIN_SIZE) if words or board.layers else board.width  # room for words
    width = across + 2 * margin + gutter
    line, shapes = _caption_line(width), _grid(contents, "", marks.get("", Levels()))
    if numbered:
        shapes += _numbers(board.height, board.width, -margin - 0.45 * gutter)
    bottom = board.height + margin
    for text in textwrap.wrap(words, int(width / (LETTER * line))):
        shapes.append(Text((across / 2, bottom + line / 2), text, 0.8 * line, PENCIL))
        bottom += line
    start = margin + gutter
    layers, height = _layers(contents, marks, width, bottom + start)
    return sheet(width, height, [*layers, Group(shapes, (start, start))])


def _caption_line(width: float) -> float:
    """The height of a line of words. It grows with a large board, whose cells are drawn small."""
    return max(width / 22, 0.34)


def _numbers(rows: int, columns: int, out: float) -> Iterator[Shape]:
    yield from (Text((out, r + 0.5), f"r{r + 1}", 0.27, PENCIL) for r in range(rows))
    yield from (Text((c + 0.5, out), f"c{c + 1}", 0.27, PENCIL) for c in range(columns))


def _layers(
    contents: Contents, marks: dict[str, Levels], width: float, top: float
) -> tuple[list[Shape], float]:
    """Small named grids in rows from `top` down, and where they end."""
    layers, shapes = contents.apart(marks), list[Shape]()
    line, x, bottom = _caption_line(width), MARGIN, top
    room = width - 2 * MARGIN
    cells = sum(len(contents.places(layer.name)) for layer in layers)
    # Two fit side by side, and many together are about as large as the board.
    usual = min(0.6 if len(layers) < 2 else 0.47, 0.8 * room / math.sqrt(cells or 1))
    for layer in layers:
        rows, columns = extent(contents.places(layer.name))
        scale = min(usual, room / columns)
        needed = max(columns * scale, 0.5 * line * len(layer.name))
        if x > MARGIN and x + needed > width - MARGIN:
            x, top = MARGIN, bottom
        size = min(0.8 * line, room / (0.6 * len(layer.name)))
        shapes.append(Text((x, top + line / 2), layer.name, size, PENCIL, left=True))
        grid = _grid(contents, layer.name, marks.get(layer.name, Levels()))
        shapes.append(Group(grid, (x, top + 1.1 * line), scale))
        x, bottom = x + needed + line / 2, max(bottom, top + 1.4 * line + rows * scale)
    return shapes, bottom


def _grid(contents: Contents, name: str, marks: Levels) -> list[Shape]:
    """The board, or the layer of this name."""
    view, board, places = contents.view, contents.board, contents.places(name)
    layer = board.layer(name) if name else None
    shade, regions = (x if layer in (None, x) else None for x in (contents.shade, contents.regions))
    if contents.hidden:
        marks = _fogged(marks, contents.hidden)
    shapes = list(marks.shading)
    shapes += (
        rectangle(p.column, p.row, 1, 1, DARKENED) for p in places if contents.under(shade, p)
    )
    for cells, colour in (set(view.shaded), SHADED), (set(view.marked), MARKED):
        for place in (place for place, cell in places.items() if cell in cells):
            rim = 0.14 if contents.under(shade, place) else 0  # the shading stays in sight
            side = 1 - 2 * rim
            shapes.append(rectangle(place.column + rim, place.row + rim, side, side, colour))
    shapes += marks.beneath
    heavy = 0.07 + board.size / 1000
    shapes += (Path(ends, "#777777", 0.018) for ends in _thin_lines(places))
    are_lines = board.is_classic and board.box and 1 in board.box
    if not (are_lines or (layer and layer.count)):
        walls = _walls(places, lambda a, b: board.region(a) != board.region(b))
        shapes += (Path(ends, INK, heavy / (2 if layer else 1)) for ends in walls)

    def are_found_apart(*pair: Cell) -> bool:
        return len({contents.under(regions, cell) for cell in pair} - {None}) == 2

    if regions:
        shapes += (Path(ends, SOLVED, heavy * 1.2) for ends in _walls(places, are_found_apart))
    shapes += _rim(places, heavy * 1.2)
    return [*shapes, *marks.above, *_digits(contents, places, marks.above)]


def _fogged(marks: Levels, hidden: set[Cell]) -> Levels:
    """Without what fog hides. A cover would not do: anyone can lift it in an SVG or a PDF."""

    def is_seen(shape: Shape) -> bool:
        """By its middle. On an edge, it is seen from either side."""
        xs, ys = zip(*points_of(shape), strict=True)
        middle = sum(ys) / len(ys), sum(xs) / len(xs)
        rows, columns = ({math.floor(x - 0.001), math.floor(x + 0.001)} for x in middle)
        return not hidden.issuperset(product(rows, columns))

    shading, beneath, above = (
        [piece for shape in level for piece in _pieces(shape) if is_seen(piece)]
        for level in (marks.shading, marks.beneath, marks.above)
    )
    fog = (rectangle(cell.column, cell.row, 1, 1, FOG) for cell in sorted(hidden))
    return Levels(shading, [*beneath, *fog], above)


def _pieces(shape: Shape) -> Iterator[Shape]:
    """A line, cut at its bends and at the lines of the grid. Other shapes stay whole."""
    if not isinstance(shape, Path) or shape.closed:
        yield shape
        return
    for (x, y), (far_x, far_y) in pairwise(shape.points):
        cuts = {0.0, 1.0}
        for a, b in (x, far_x), (y, far_y):
            lines = range(math.floor(min(a, b)) + 1, math.ceil(max(a, b)))
            cuts.update((line - a) / (b - a) for line in lines)
        points = ((x + t * (far_x - x), y + t * (far_y - y)) for t in sorted(cuts))
        yield from (shape._replace(points=ends) for ends in pairwise(points))


def _thin_lines(places: Collection[Cell]) -> Iterator[Sequence[Point]]:
    """The lines between cells, each as long as it can be."""
    rows, columns = extent(places)

    def runs(between: list[bool]) -> Iterator[Point]:
        for is_line, run in groupby(range(len(between)), between.__getitem__):
            if is_line:
                steps = list(run)
                yield steps[0], steps[-1] + 1

    for i in range(1, max(rows, columns)):
        down = [(r, i - 1) in places and (r, i) in places for r in range(rows)]
        along = [(i - 1, c) in places and (i, c) in places for c in range(columns)]
        yield from ([(i, start), (i, end)] for start, end in runs(down))
        yield from ([(start, i), (end, i)] for start, end in runs(along))


def _edge(a: Cell, b: Cell) -> list[Point]:
    """The side that two neighbours share."""
    r, c = max(a, b)
    return [(c, r), (c, r + 1) if a.row == b.row else (c + 1, r)]


def _walls(places: Collection[Cell], apart: Callable[[Cell, Cell], bool]) -> Iterator[list[Point]]:
    for place in places:
        for other in place.moved(0, -1), place.moved(-1, 0):
            if other in places and apart(place, other):
                yield _edge(place, other)


def _rim(places: Collection[Cell], width: float) -> list[Shape]:
    rows, columns = extent(places)
    if len(places) == rows * columns:
        return [Path([(0, 0), (columns, 0), (columns, rows), (0, rows)], INK, width, closed=True)]
    return [Path(_edge(p, q), INK, width) for p in places for q in p.around() if q not in places]


def _digits(contents: Contents, places: dict[Cell, Cell], above: list[Shape]) -> Iterator[Shape]:
    labels = defaultdict(list)
    for x, y in (shape.at for shape in above if isinstance(shape, Text) and shape.left):
        labels[Cell(math.floor(y), math.floor(x))].append(y % 1)
    inset = 0.12 if labels else 0.08  # within the dashes of a cage
    for place, cell in places.items():
        if cell in contents.values:
            widest = contents.symbol(cell, contents.board.values_of(cell)[-1])
            centre, given = (place.column + 0.5, place.row + 0.5), cell in contents.givens
            symbol, height = contents.symbol(cell, contents.values[cell]), 0.64
            if len(widest) > 1:
                height = 0.52
            yield Text(centre, symbol, height, INK if given else SOLVED, bold=given)
        else:
            top = max([inset, *(y + 0.13 for y in labels.get(place, ()) if y < 0.5)])
            bottom = min([1 - inset, *(y - 0.13 for y in labels.get(place, ()) if y > 0.5)])
            corner = place.column + inset, place.row + top
            yield from _pencil_marks(contents, cell, corner, 1 - 2 * inset, bottom - top)


def _pencil_marks(
    contents: Contents, cell: Cell, corner: Point, width: float, height: float
) -> Iterator[Shape]:
    """Up to nine values each have a place of their own. More close ranks, to be drawn larger."""
    view, board = contents.view, contents.board
    struck = [gone for where, gone in view.struck if where == cell]
    marks = sorted({*contents.marks.get(cell, ()), *struck})
    if not marks:
        return
    known = board.values_of(cell)
    slots = known if len(known) <= 9 else marks
    letters = max(len(contents.symbol(cell, value)) for value in slots)

    def fitting(across: int) -> float:
        """The size of marks in so many columns, with a gap between numbers of two digits."""
        tall = 1.05 * height / math.ceil(len(slots) / across)
        return min(0.32 if slots is known else 0.25, tall, width / across / (0.71 * letters))

    across = math.isqrt(len(slots) - 1) + 1
    if slots is marks:
        across = max(range(across, 0, -1), key=fitting)
    down, usual = math.ceil(len(slots) / across), min(fitting(across), 0.77 / across)
    for mark in marks:
        size = usual * ((0.6 + 1.2 * view.weights[board.index(cell)][mark]) if view.weights else 1)
        row, column = divmod(slots.index(mark), across)
        x = corner[0] + width * (column + 0.5) / across
        y = corner[1] + min(max(height * (row + 0.5) / down, 0.4 * size), height - 0.4 * size)
        yield Text((x, y), contents.symbol(cell, mark), size, STRUCK if mark in struck else PENCIL)
        if mark in struck:
            yield Path([(x - size / 2, y + size / 3), (x + size / 2, y - size / 3)], STRUCK)

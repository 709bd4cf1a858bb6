"""Each kind of mark as shapes. A cell is one unit wide."""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from satdoku.model.cell import Cell
from satdoku.model.marks import (
    DARK,
    CellMark,
    CornerMark,
    EdgeMark,
    Figure,
    Mark,
    Outline,
    OutsideLabel,
    Shade,
    Stroke,
    Symbol,
    on_paper,
)
from satdoku.render.shapes import INK, PAPER, Circle, Path, Point, Shape, Text, rectangle

LABEL = 0.24  # the usual size of small text
TEXTURES = 8  # so many lines look different, even on a grey printer
_CORE = "#555555"
_PICKED = "#f2a6a6 #9cc7f0 #a9dba0 #e5c56e #cfaeea #86d6cf #f5b98a #b9b9b9".split()
_LETTER_PLACES = (0.85, 0.85), (0.15, 0.85), (0.85, 0.15), (0.86, 0.5), (0.14, 0.5), (0.5, 0.86)
# The corners of a quarter of each figure, as right + down * 1j. Turning them gives the rest.
_QUARTERS: dict[Figure, list[complex]] = {
    "square": [-1 - 1j],
    "dashed square": [-1 - 1j],
    "diamond": [-1],
    "octagon": [1 + 0.5j, 0.5 + 1j],
}
_FRAME_SIZES = {"circle": 0.36, "diamond": 0.42}  # around an outside label; others take 0.32


class Look(NamedTuple):
    """What the rest of the puzzle and the page decide about a clue's marks."""

    tag: int = 0  # tells it from others like it: by a texture, a letter or a colour
    label: float = LABEL  # the size of small text
    covered: frozenset[Cell] = frozenset()  # the cells in which a bulb lies over it

    @property
    def zoom(self) -> float:
        """Dots grow with the small text, up to a point."""
        return min(self.label / LABEL, 1.3)


@dataclass
class Levels:
    """Shapes from the bottom up. The grid's lines lie between `beneath` and `above`."""

    shading: list[Shape] = field(default_factory=list)
    beneath: list[Shape] = field(default_factory=list)
    above: list[Shape] = field(default_factory=list)
    labels: Counter[tuple[Cell, bool]] = field(default_factory=Counter)  # how many in each corner

    def flat(self) -> list[Shape]:
        return self.shading + self.beneath + self.above

    def add(self, mark: Mark, look: Look) -> None:
        mark = _opaque(mark)
        match mark:
            case Symbol():
                self._symbol(mark)
            case Shade():
                colour = mark.colour or _PICKED[look.tag % len(_PICKED)]
                self.shading += (rectangle(c.column, c.row, 1, 1, colour) for c in mark.cells)
                self.above += _letters(mark, look)
            case Stroke():
                self.beneath += _stroke(mark, look.tag)
                if mark.arrow and mark.cells[-1] in look.covered:
                    self.above += _arrow_tip(mark)
            case CellMark():
                self._in_cells(mark, look)
            case Outline():
                self.above += _outline(mark)
                text = mark.text
                if mark.lettered:
                    text += chr(ord("A") + look.tag % 26) + str(look.tag // 26 or "")
                if text:
                    self._label(min(mark.cells), text, mark.colour or INK, look.label)
            case EdgeMark():
                self.above += _edge_mark(mark, look.zoom)
            case CornerMark():
                self.above += _corner_mark(mark, look.zoom)
            case OutsideLabel():
                self.above += _outside_label(mark)

    def _in_cells(self, mark: CellMark, look: Look) -> None:
        covered = [cell for cell in mark.cells if mark.fill and cell in look.covered]
        self.beneath += _figures(mark, [c for c in mark.cells if c not in covered], look.tag)
        self.beneath += _small_arrows(mark)
        self.above += _figures(mark, covered, look.tag, scale=0.66)  # within the bulb
        if mark.text:
            for cell in mark.cells:
                self._label(cell, mark.text, mark.colour or INK, look.label, mark.low)

    def _symbol(self, mark: Symbol) -> None:
        """The larger a figure is, the lower it lies."""
        at, side = _on_page(mark.point), min(mark.width, mark.height)
        if mark.figure:
            level = self.shading if side >= 1 else self.beneath
            (level if side > 0.6 else self.above).append(_symbol_figure(mark))
        elif mark.cells[1:]:  # it would be lost in the grid's lines
            self.above.append(Circle(at, 0.45 * mark.size, None, 0, PAPER))
        if mark.text:
            self.above.append(Text(at, mark.text, mark.size, mark.ink or INK))

    def _label(self, cell: Cell, text: str, colour: str, size: float, low: bool = False) -> None:
        """Small text in a cell's top left corner or, if `low`, its bottom left one. Several stack."""
        taken = size * self.labels[cell, low]
        self.labels[cell, low] += 1
        x, y = cell.column + 0.05, cell.row + (0.95 - size - taken if low else 0.05 + taken)
        fitted = min(size, 6.2 * size / len(text))
        self.above.append(rectangle(x, y, 0.04 + 0.5625 * fitted * len(text), size, PAPER))
        self.above.append(Text((x + 0.015, y + size / 2), text, fitted, colour, left=True))


def _opaque(mark: Mark) -> Mark:
    """With its translucent colours as they look on paper."""
    for key in "colour", "fill", "ink":
        colour = getattr(mark, key, "")
        if colour != on_paper(colour):
            unpainted = "" if isinstance(mark, Symbol) or key == "fill" else PAPER
            mark = replace(mark, **{key: on_paper(colour) or unpainted})  # type: ignore[arg-type]
    return mark


def centre(*cells: Cell) -> Point:
    count = len(cells)
    return sum(c.column + 0.5 for c in cells) / count, sum(c.row + 0.5 for c in cells) / count


def _on_page(point: Point) -> Point:
    return point[1] + 0.5, point[0] + 0.5


def _around(at: Point, offsets: Iterable[complex]) -> list[Point]:
    return [(at[0] + offset.real, at[1] + offset.imag) for offset in offsets]


def _symbol_figure(mark: Symbol) -> Shape:
    """A long circle is a pill."""
    at, colour, fill = _on_page(mark.point), mark.colour or None, mark.fill or None
    radius = min(mark.width, mark.height) / 2 if mark.figure == "circle" else 0
    if mark.width == mark.height == 2 * radius:
        return Circle(at, radius, colour, 0.025, fill)
    turn, offsets = cmath.rect(1, math.radians(mark.angle)), []
    for quarter, (right, down) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        corner = complex(right * (mark.width / 2 - radius), down * (mark.height / 2 - radius))
        for step in range(7 if radius else 1):
            offsets.append(turn * (corner + cmath.rect(radius, (quarter + step / 6) * math.pi / 2)))
    return Path(_around(at, offsets), colour, 0.025, fill, closed=True)


def _chevron(tip: Point, direction: Point, length: float, colour: str, width: float) -> Path:
    angle = math.atan2(direction[1], direction[0])
    offsets = -cmath.rect(length, angle + 0.7), 0, -cmath.rect(length, angle - 0.7)
    return Path(_around(tip, offsets), colour, width, rounded=True)


def _figure(
    figure: Figure, at: Point, size: float, colour: str = INK, width: float = 0.02, fill: str = ""
) -> Shape:
    if figure not in _QUARTERS:
        return Circle(at, size, colour, width, fill or None)
    corners = (size * corner * 1j**turn for turn in range(4) for corner in _QUARTERS[figure])
    dash = 0.08 if figure == "dashed square" else 0
    return Path(_around(at, corners), colour, width, fill or None, closed=True, dash=dash)


def _letters(mark: Shade, look: Look) -> Iterator[Shape]:
    """Where several kinds of shading meet, each has its letter at a place of its own in the cell."""
    if not (mark.letter and look.tag):
        return
    rim = min(0.05 + look.label / 2, 0.25)  # clear of the grid lines
    place = _LETTER_PLACES[(look.tag - 1) % len(_LETTER_PLACES)]
    right, down = (min(max(part, rim), 1 - rim) for part in place)
    for cell in mark.cells:
        yield Text((cell.column + right, cell.row + down), mark.letter, look.label, _CORE)


def _outline(mark: Outline) -> Iterator[Shape]:
    """A loop just inside the cells."""
    inside, inset = set(mark.cells), 0.09
    for cell in dict.fromkeys(mark.cells):
        x, y = centre(cell)
        for dx, dy in (0, -1), (1, 0), (0, 1), (-1, 0):
            if cell.moved(dy, dx) in inside:
                continue
            ends = []
            for ax, ay in (dy, dx), (-dy, -dx):  # along the side: stop short, run on, or turn in
                beside = cell.moved(ay, ax) in inside
                corner = cell.moved(ay + dy, ax + dx) in inside
                reach = 0.5 + (inset * corner if beside else -inset)
                ends.append(
                    (x + dx * (0.5 - inset) + ax * reach, y + dy * (0.5 - inset) + ay * reach)
                )
            yield Path(ends, mark.colour or INK, 0.018, dash=mark.dash)


def _stroke(mark: Stroke, tag: int) -> Iterator[Shape]:
    points = list(map(_on_page, mark.points))
    colour, width = mark.colour or _PICKED[tag % len(_PICKED)], mark.width
    if mark.to_edges:
        (x, y), (far_x, far_y) = points[0], points[-1]
        steps = 2 * max(abs(far_x - x), abs(far_y - y))
        dx, dy = ((far_x - x) / steps, (far_y - y) / steps) if steps else (0.5, 0.5)
        points = [(x - dx, y - dy), *points[1:-1], (far_x + dx, far_y + dy)]
    if mark.beads:
        yield Path(points, colour, width, rounded=True)
        yield from (Circle(at, 0.11 if i else 0.19, None, 0, colour) for i, at in enumerate(points))
    else:
        yield from _textured(points, colour, width + 0.07 if tag and width < 0.2 else width, tag)
    if mark.arrow:
        yield from _arrow_tip(replace(mark, colour=colour))[:1]


def _arrow_tip(mark: Stroke) -> list[Path]:
    """The chevron, and the shaft within the last cell."""
    (x, y), tip = _on_page(mark.points[-2:][0]), _on_page(mark.points[-1])
    length = 0.25
    if mark.shifts and len(mark.cells) <= 2:  # it may be shorter than the usual head
        length = min(length, 0.6 * math.dist((x, y), tip))
    head = _chevron(tip, (tip[0] - x, tip[1] - y), length, mark.colour or INK, mark.width)
    return [head, Path([((x + tip[0]) / 2, (y + tip[1]) / 2), tip], head.stroke, mark.width)]


def _textured(points: list[Point], colour: str, width: float, texture: int) -> Iterator[Shape]:
    """A line that is plain, hollow, dashed, or has a dark core, beads or bars."""
    kind = texture % TEXTURES
    if kind == 2:
        yield Path(points, colour, width, dash=0.18)
    else:
        yield Path(points, colour, width, rounded=True)
    if kind == 1:
        yield Path(points, PAPER, 0.42 * width, rounded=True)
    elif kind in (3, 6):
        yield Path(points, _CORE, 0.03, dash=0.1 if kind == 6 else 0, rounded=True)
    elif kind in (4, 5):
        for at, _ in _stations(points):
            yield Circle(at, 0.065, _CORE, 0.015, PAPER if kind == 4 else _CORE)
    elif kind == 7:
        for at, step in _stations(points):
            across = 0.13j * step / (abs(step) or 1)
            yield Path(_around(at, [across, -across]), _CORE, 0.03)


def _stations(points: list[Point]) -> Iterator[tuple[Point, complex]]:
    """Places on a line that are clear of the digits and the dots, each with the line's direction."""
    for start, end in pairwise(points):
        step = complex(*end) - complex(*start)
        yield from ((at, step) for at in _around(start, [0.3 * step, 0.7 * step]))


def _figures(mark: CellMark, cells: Sequence[Cell], tag: int, scale: float = 1) -> Iterator[Shape]:
    picked = _PICKED[(tag - 1) % len(_PICKED)] if tag else DARK
    colour, size = mark.colour or picked, mark.size * scale
    if mark.figure == "pill" and cells:
        points = [centre(cell) for cell in cells] * 2  # there and back, for a single cell
        yield Path(points, colour, 2 * size + mark.width, rounded=True)
        yield Path(points, mark.fill or PAPER, 2 * size - mark.width, rounded=True)
    elif mark.figure:
        for cell in cells:
            yield _figure(mark.figure, centre(cell), size, colour, mark.width, mark.fill)


def _small_arrows(mark: CellMark) -> Iterator[Shape]:
    distance, way = (0.36, -1) if mark.inward else (0.44, 1)
    length = 0.06 + 2.4 * mark.width
    for x, y in map(centre, mark.cells):
        for dy, dx in mark.arrows:
            reach = distance / max(abs(dx), abs(dy), 1)
            tip = x + reach * dx, y + reach * dy
            yield _chevron(tip, (way * dx, way * dy), length, mark.colour or INK, mark.width)


def _edge_mark(mark: EdgeMark, zoom: float) -> Iterator[Shape]:
    x, y = at = centre(*mark.cells)
    if mark.fill:
        yield Circle(at, 0.13 * zoom, INK, 0.02, mark.fill)
        if mark.text:
            yield Text(at, mark.text, 0.2 * zoom, PAPER if mark.fill == INK else INK)
    elif mark.points:
        dy, dx = mark.cells[0].towards(mark.cells[1])
        yield Circle(at, 0.14, None, 0, PAPER)
        yield _chevron((x + 0.07 * dx, y + 0.07 * dy), (dx, dy), 0.18, INK, 0.035)
    else:
        yield Circle(at, 0.15, None, 0, PAPER)
        yield Text(at, mark.text, 0.3, bold=True)


def _corner_mark(mark: CornerMark, zoom: float) -> Iterator[Shape]:
    (x, y), words = centre(*mark.cells), mark.text.split()
    yield Circle((x, y), 0.27 * zoom, INK, 0.02, PAPER)
    rows = [" ".join(words[i : i + 2]) for i in range(0, len(words), 2)]
    for i, row in enumerate(rows):
        yield Text((x, y + zoom * (0.2 * i - 0.1 * (len(rows) - 1))), row, 0.21 * zoom)


def _outside_label(mark: OutsideLabel) -> Iterator[Shape]:
    x, y = at = centre(*mark.cells)
    if mark.arrow:
        dy, dx = mark.arrow
        tip = x + 0.42 * dx, y + 0.42 * dy
        yield Path([(x + 0.22 * dx, y + 0.22 * dy), tip], INK, 0.03)
        yield _chevron(tip, (dx, dy), 0.14, INK, 0.03)
    if mark.figure:
        yield _figure(mark.figure, at, _FRAME_SIZES.get(mark.figure, 0.32))
    yield Text(at, mark.text, 0.42)

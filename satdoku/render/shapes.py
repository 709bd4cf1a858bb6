"""One description of a drawing, for both SVG and PDF. The y axis points down."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from satdoku.model.marks import INK as INK
from satdoku.model.marks import PAPER as PAPER

Point = tuple[float, float]


class Path(NamedTuple):
    """Lines through the points; with `closed`, a polygon."""

    points: Sequence[Point]
    stroke: str | None = INK
    width: float = 0.02
    fill: str | None = None
    closed: bool = False
    dash: float = 0
    rounded: bool = False


class Circle(NamedTuple):
    centre: Point
    radius: float
    stroke: str | None = INK
    width: float = 0.02
    fill: str | None = None


class Text(NamedTuple):
    """Centred vertically on the point; horizontally too, unless `left`."""

    at: Point
    text: str
    size: float
    colour: str = INK
    bold: bool = False
    left: bool = False

    @property
    def baseline(self) -> float:
        return self.at[1] + 0.355 * self.size  # half the height of Helvetica's digits


class Group(NamedTuple):
    """Shapes, scaled and then moved."""

    shapes: Sequence[Shape]
    offset: Point = (0, 0)
    scale: float = 1


Shape = Path | Circle | Text | Group


class Picture(NamedTuple):
    width: float
    height: float
    shapes: Sequence[Shape]

    def at(self, x: float, y: float, scale: float = 1) -> Shape:
        return Group(self.shapes, (x, y), scale)


def points_of(shape: Shape) -> Sequence[Point]:
    """A path's corners, or the one point at which another shape stands."""
    match shape:
        case Path(points):
            return points
        case Circle(point) | Text(point) | Group(offset=point):
            return [point]


def rectangle(x: float, y: float, width: float, height: float, fill: str) -> Path:
    corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    return Path(corners, stroke=None, fill=fill, closed=True)


def sheet(width: float, height: float, shapes: Iterable[Shape]) -> Picture:
    """The shapes on white paper."""
    return Picture(width, height, [rectangle(0, 0, width, height, PAPER), *shapes])

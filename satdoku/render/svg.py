"""A drawing as SVG."""

import re
import unicodedata
from html import escape

from satdoku.render.shapes import Circle, Group, Picture, Shape, Text

# Shapes are written this many times larger: browsers round tiny font sizes up.
_ZOOM = 100
# Control codes, what XML forbids, and what would turn the text after it round.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def _n(value: float) -> str:
    return f"{value * _ZOOM:.1f}".removesuffix(".0")


def safe(text: str) -> str:
    """Text that stays text in XML and HTML."""
    return escape(_UNSAFE.sub(" ", text))


def _element(shape: Shape) -> str:
    if isinstance(shape, Group):
        move = f"translate({_n(shape.offset[0])} {_n(shape.offset[1])}) scale({shape.scale:.5g})"
        return f'<g transform="{move}">{"".join(map(_element, shape.shapes))}</g>'
    if isinstance(shape, Text):
        style = ' font-weight="bold"' if shape.bold else ""
        if shape.left:
            style += ' text-anchor="start"'
        place = f'x="{_n(shape.at[0])}" y="{_n(shape.baseline)}" font-size="{_n(shape.size)}"'
        text = safe(shape.text)
        if any(unicodedata.bidirectional(char) in ("R", "AL") for char in text):
            text = f"\u2068{text}\u2069"  # it runs in the direction of its first letter
        return f'<text {place} fill="{shape.colour}"{style}>{text}</text>'
    paint = f' fill="{shape.fill}"' if shape.fill else ""
    if shape.stroke:
        paint += f' stroke="{shape.stroke}" stroke-width="{_n(shape.width)}"'
    if isinstance(shape, Circle):
        x, y = shape.centre
        return f'<circle cx="{_n(x)}" cy="{_n(y)}" r="{_n(shape.radius)}"{paint}/>'
    if shape.dash:
        paint += f' stroke-dasharray="{_n(shape.dash)}" stroke-linecap="butt"'
    elif shape.rounded:
        paint += ' stroke-linecap="round" stroke-linejoin="round"'
    points = " ".join(f"{_n(x)} {_n(y)}" for x, y in shape.points)
    close = "z" if shape.closed else ""
    return f'<path d="M{points}{close}"{paint}/>'


def to_svg(drawing: Picture, scale: float, unit: str = "") -> str:
    """`scale` is the length, in `unit` or else in pixels, of 1 in the drawing."""
    width, height = drawing.width, drawing.height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {_n(width)} {_n(height)}" '
        f'width="{width * scale:.2f}{unit}" height="{height * scale:.2f}{unit}" '
        'fill="none" stroke-linecap="square" text-anchor="middle" '
        f'font-family="Helvetica, Arial, sans-serif">{"".join(map(_element, drawing.shapes))}</svg>'
    )

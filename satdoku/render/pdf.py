"""Drawings as the pages of a PDF, through ReportLab. Lengths are in points."""

from __future__ import annotations

import unicodedata
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from satdoku.errors import OptionError, SatdokuWarning
from satdoku.files.writing import PathLike, replacing
from satdoku.render.fonts import NARROWED, can_print, font_of, is_embedded, printed_width, runs
from satdoku.render.shapes import Circle, Group, Path, Picture, Shape, Text

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

_BUTT, _MITRE, _ROUND, _SQUARE = 0, 0, 1, 2  # PDF's numbers for the ends and corners of lines


def _write(canvas: Canvas, shape: Text) -> None:
    width = 10 * printed_width(shape.text, shape.bold) / NARROWED
    text = canvas.beginText(0 if shape.left else -width / 2, 0)
    for run, font in runs(shape.text, shape.bold):
        for char in run:
            if not can_print(char):
                letter = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
                raise OptionError(
                    f"a PDF cannot show {letter} in {shape.text!r:.60}; "
                    "write an SVG instead (for steps, HTML), and print that from a browser"
                )
        if not is_embedded(font):
            note = "the font for Chinese, Japanese or Korean letters is not embedded"
            warnings.warn(f"{note}; install WenQuanYi Micro Hei", SatdokuWarning, stacklevel=1)
        text.setFont(font, 10)
        text.textOut(run)
    canvas.drawText(text)


def _draw(canvas: Canvas, shape: Shape) -> None:
    canvas.saveState()
    if isinstance(shape, Group):
        canvas.translate(*shape.offset)
        canvas.scale(shape.scale, shape.scale)
        for part in shape.shapes:
            _draw(canvas, part)
    elif isinstance(shape, Text):
        canvas.translate(shape.at[0], shape.baseline)
        canvas.scale(NARROWED * shape.size / 10, -shape.size / 10)
        canvas.setFillColor(shape.colour)
        _write(canvas, shape)
    else:
        _outline(canvas, shape)
    canvas.restoreState()


def _outline(canvas: Canvas, shape: Path | Circle) -> None:
    if shape.fill:
        canvas.setFillColor(shape.fill)
    if shape.stroke:
        canvas.setStrokeColor(shape.stroke)
        canvas.setLineWidth(shape.width)
    path = canvas.beginPath()
    if isinstance(shape, Circle):
        path.circle(*shape.centre, shape.radius)
    else:
        cap, join = (_ROUND, _ROUND) if shape.rounded else (_SQUARE, _MITRE)
        canvas.setLineCap(_BUTT if shape.dash else cap)
        canvas.setLineJoin(join)
        if shape.dash:
            canvas.setDash(shape.dash, shape.dash)
        path.moveTo(*shape.points[0])
        for point in shape.points[1:]:
            path.lineTo(*point)
        if shape.closed:
            path.close()
    canvas.drawPath(path, stroke=int(bool(shape.stroke)), fill=int(bool(shape.fill)))


def write_pdf(path: PathLike, pages: Iterable[Picture], title: str = "", author: str = "") -> None:
    from reportlab.pdfgen.canvas import Canvas  # it is slow to load

    canvas = Canvas(None, pageCompression=1, invariant=1, initialFontName=font_of("1"))
    canvas.setTitle(title or "Sudoku")
    canvas.setAuthor(author)
    canvas.setCreator("satdoku")
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        canvas.transform(1, 0, 0, -1, 0, page.height)
        for shape in page.shapes:
            _draw(canvas, shape)
        canvas.showPage()
    with replacing(path) as stream:
        stream.write(canvas.getpdfdata())

"""Drawings as the pages of a PDF, through ReportLab. Lengths are in points."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import IO

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from satdoku.render.shapes import Circle, Drawing, Group, Path, Shape, Text


@cache
def _wide_font() -> TTFont | None:
    for file in "DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf":
        try:
            font = TTFont("satdoku-wide", file)
        except TTFError:
            continue
        pdfmetrics.registerFont(font)
        return font
    return None


def _font(shape: Text) -> str:
    """Helvetica has Western letters only. Other titles take a system font, or the viewer's own."""
    if shape.text.encode("cp1252", "ignore").decode("cp1252") == shape.text:
        return "Helvetica-Bold" if shape.bold else "Helvetica"
    font = _wide_font()
    if font and all(ord(char) in font.face.charToGlyph for char in shape.text):
        return str(font.fontName)
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    return "STSong-Light"


def _draw(canvas: Canvas, shape: Shape) -> None:
    canvas.saveState()
    if isinstance(shape, Group):
        canvas.translate(*shape.offset)
        canvas.scale(shape.scale, shape.scale)
        for part in shape.shapes:
            _draw(canvas, part)
    elif isinstance(shape, Text):
        canvas.translate(shape.at[0], shape.baseline)
        canvas.scale(shape.size / 10, -shape.size / 10)
        canvas.setFont(_font(shape), 10)
        canvas.setFillColor(shape.colour)
        (canvas.drawString if shape.left else canvas.drawCentredString)(0, 0, shape.text)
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
        canvas.setLineCap(0 if shape.dash else 1 if shape.rounded else 2)
        canvas.setLineJoin(1 if shape.rounded else 0)
        if shape.dash:
            canvas.setDash(shape.dash, shape.dash)
        path.moveTo(*shape.points[0])
        for point in shape.points[1:]:
            path.lineTo(*point)
        if shape.closed:
            path.close()
    canvas.drawPath(path, stroke=int(bool(shape.stroke)), fill=int(bool(shape.fill)))


def write_pdf(stream: IO[bytes], pages: Iterable[Drawing]) -> None:
    canvas = Canvas(stream, pageCompression=1, invariant=1)
    canvas.setTitle("Sudoku")
    canvas.setAuthor("")
    canvas.setCreator("satdoku")
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        canvas.transform(1, 0, 0, -1, 0, page.height)
        for shape in page.shapes:
            _draw(canvas, shape)
        canvas.showPage()
    canvas.save()

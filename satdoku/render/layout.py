"""Boards with their headings and notes, laid out on pages. Lengths are in points."""

import re
import warnings
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from satdoku.errors import OptionError, SatdokuWarning
from satdoku.model.cell import CELL_NAME
from satdoku.render.fonts import width_of, wrapped
from satdoku.render.legend import markings
from satdoku.render.marks import LABEL, Levels
from satdoku.render.notes import Note
from satdoku.render.picture import PENCIL, picture
from satdoku.render.shapes import INK, Group, Picture, Shape, Text, sheet
from satdoku.render.stories import View

PAPERS = {
    "a3": "297x420mm",
    "a4": "210x297mm",
    "a5": "148x210mm",
    "a6": "105x148mm",
    "b4": "250x353mm",
    "b5": "176x250mm",
    "b6": "125x176mm",
    "letter": "8.5x11in",
    "legal": "8.5x14in",
    "tabloid": "11x17in",
}
MOST_PER_PAGE = 24
_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72, "pt": 1}
_SIZE = re.compile(r"(\d+(?:\.\d+)?)(mm|cm|in|pt)?[x\xd7](\d+(?:\.\d+)?)(mm|cm|in|pt)")
_SHORTEST_MM, _LONGEST_MM = 70, 1200


def paper_size(paper: str) -> tuple[float, float]:
    match = _SIZE.fullmatch(PAPERS.get(paper, paper))
    if not match:
        raise OptionError(
            f"unknown paper {paper!r:.40}; give a width and a height with their unit, such as "
            f"6x9in or 148x210mm, or choose from {', '.join(PAPERS)}"
        )
    across, own_unit, down, unit = match.groups()
    size = float(across) * _POINTS[own_unit or unit], float(down) * _POINTS[unit]
    if not all(_SHORTEST_MM <= round(side / _POINTS["mm"], 3) <= _LONGEST_MM for side in size):
        raise OptionError(f"paper {paper:.40}: a side is from {_SHORTEST_MM} to {_LONGEST_MM} mm")
    return size


def paper_named(paper: str | None) -> str:
    name = "".join(str(paper or "a4").lower().replace(",", ".").split())
    paper_size(name)
    return name


_MARGIN, _GAP, _LEADING = 36, 14, 1.25
_FOOT = 48  # the bottom margin, which holds the page's number
_LEAST_SLOT, _ANSWER_CELL = 60, 11
_TYPE_SIZES = 11, 10, 9, 8, 7
_LABEL_SIZE, _LARGEST_LABEL = 7.5, 0.35  # a cage's total: in points, and as a part of its cell
_LEGIBLE = 5
_LEAST_BOARD = 0.72  # notes may shrink a board to this part of its side
_ROOMY_CELL = 16  # or further, while its cells stay this large
_ELSEWHERE = "The text for this board follows after this page."

Rows = list[Picture]  # lines of text, one below the other


class Card(NamedTuple):
    """A board, and the words that go with it."""

    view: View
    title: str = ""
    author: str = ""
    notes: Sequence[Note] = ()
    grade: str = ""

    @property
    def aside(self) -> str:
        return " \xb7 ".join(filter(None, [self.grade, self.author and f"by {self.author}"]))

    @property
    def byline(self) -> list[Note]:
        return [Note(self.aside)] if self.aside else []


def _rows(text: str, size: float, room: float, colour: str = INK, bold: bool = False) -> Rows:
    high = _LEADING * size
    return [
        Picture(room, high, [Text((0, high / 2), line, size, colour, bold, left=True)])
        for line in wrapped(text, size, room, bold)
    ]


def _note_rows(notes: Sequence[Note], size: float, room: float) -> Rows:
    rows, indent = Rows(), 4.4 * size
    for text, sample, _ in notes:
        lines = _rows(text, size, room - indent if sample else room)
        if sample:
            wide, high = indent - 0.6 * size, 1.3 * size
            scale = min(wide / sample.width, high / sample.height, 2.4 * size)
            at = (wide - scale * sample.width) / 2, (_LEADING * size - scale * sample.height) / 2
            lines = [line._replace(shapes=[line.at(indent, 0)]) for line in lines]
            lines[0] = lines[0]._replace(shapes=[sample.at(*at, scale), *lines[0].shapes])
        rows += [*lines[:-1], *(x._replace(height=x.height + 0.3 * size) for x in lines[-1:])]
    return rows


def _height(rows: Rows) -> float:
    return sum(row.height for row in rows)


def _stacked(rows: Rows, x: float, y: float) -> Iterator[Shape]:
    for row in rows:
        yield row.at(x, y)
        y += row.height


def _heading(card: Card, size: float, room: float) -> Rows:
    """The grade and the author stand on the title's line, if there is room."""
    by, title = card.aside, _rows(card.title, size, room, bold=True)
    author = _rows(by, 0.8 * size, room, PENCIL)
    left = width_of(card.title, size, True) + 0.6 * size
    if len(title) == len(author) == 1 and left + width_of(by, 0.8 * size, False) <= room:
        beside = author[0].at(left, 0.196 * size)  # on the same baseline
        return [title[0]._replace(shapes=[*title[0].shapes, beside])]
    return title + author


def _board(card: Card, width: float, height: float) -> Picture:
    """The picture, as large as fits. The smaller it is, the more of a cell its labels take."""
    numbered = bool(card.view.candidates) or any(CELL_NAME.search(note.text) for note in card.notes)
    plain = picture(card.view, legend=False, numbered=numbered)
    scale = min(width / plain.width, height / plain.height)
    puzzle = card.view.puzzle
    if puzzle.rules and not card.view.candidates and LABEL * scale < _LABEL_SIZE:
        label = round(min(_LABEL_SIZE / scale, _LARGEST_LABEL), 2)
        plain = picture(card.view, legend=False, numbered=numbered, label=label)
        marks = markings(puzzle.rules, puzzle.board, label).grids.get("", Levels()).above
        if label * scale < _LEGIBLE and any(isinstance(shape, Text) for shape in marks):
            note = f"some clues are printed under {_LEGIBLE} points high"
            warnings.warn(f"{note}; put fewer boards on a page", SatdokuWarning, stacklevel=2)
    return Picture(plain.width * scale, plain.height * scale, [plain.at(0, 0, scale)])


def _placed(
    card: Card, own: Sequence[Note], width: float, height: float
) -> tuple[list[Shape], list[Note]]:
    """A card with its `own` notes, below the board or beside it; and what is left of those."""
    size = min(16, max(8, min(width, height) / 22))
    heading = _heading(card, size, width)
    if _height(heading) > height / 4:  # it is given in full with the notes
        own = [Note(card.title), *card.byline, *own]
        start = next(wrapped(card.title, size, width - 2 * size, bold=True), "")
        heading = _rows(start if start == card.title else f"{start} ...", size, width, bold=True)
    top = _height(heading) + 2
    tall = height - top
    full = min(width, tall)
    ways = []  # the board's side, the type's size, and the text's left edge
    for points in (s for s in _TYPE_SIZES if s <= max(7, 5 + full / 62)):
        below = tall - _height(_note_rows(own, points, width)) - (4 if own else 0)
        ways.append((min(full, below), points, 0.0))
        for side in full, 0.86 * full, _LEAST_BOARD * full:
            room = width - side - _GAP
            if own and room > 16 * points and _height(_note_rows(own, points, room)) <= tall:
                ways.append((side, points, side + _GAP))
    rest: list[Note] = []
    least = min(_LEAST_BOARD * full, _ROOMY_CELL * max(card.view.puzzle.size, 6))
    if ways := [way for way in ways if way[0] >= least]:
        # A point of type is worth as much as a thirtieth of the board's side.
        side, points, left = max(ways, key=lambda way: way[0] / full + way[1] / 30)
    else:
        own, rest, points, left = [Note(_ELSEWHERE)], list(own), 7, 0
        side = min(full, tall - 4 - _height(_note_rows(own, points, width)))
    board = _board(card, side if left else width, tall if left else side)
    rows = _note_rows(own, points, width - left)
    inset = 0 if own else (width - board.width) / 2
    if len(_heading(card, size, width - inset)) > len(heading):
        inset = 0
    notes = _stacked(rows, left, top + (4 if left else board.height + 4))
    return [*_stacked(heading, inset, 0), *notes, board.at(inset, top)], rest


def _flowed(rows: Rows, width: float, height: float) -> Iterator[Picture]:
    """Pages of nothing but text."""
    while rows:
        bottoms = list(accumulate(row.height for row in rows))
        count = bisect(bottoms, height - _MARGIN - _FOOT)
        yield sheet(width, height, _stacked(rows[:count], _MARGIN, _MARGIN))
        rows = rows[count:]


def _page(
    cards: Sequence[Card], paper: str, per_page: int, is_one_of_many: bool
) -> Iterator[Picture]:
    """One page of boards, and then any pages with the text that found no room on it."""
    width, height = paper_size(paper)
    across, down = width - 2 * _MARGIN, height - _MARGIN - _FOOT
    said = ({(note.text, note.look) for note in card.notes} for card in cards)
    common = set.intersection(*said) if is_one_of_many and per_page > 1 else set()
    shared = [note for note in cards[0].notes if (note.text, note.look) in common]
    foot = _note_rows(shared, 9, across)
    if not shared or _height(foot) > down / 4:
        common, foot = set(), []
    else:
        foot = _rows("For every board on this page:", 9, across, bold=True) + foot
        down -= _height(foot) + _GAP

    def slot(columns: int) -> tuple[float, float]:
        return (across + _GAP) / columns - _GAP, (down + _GAP) / -(-per_page // columns) - _GAP

    columns = max(range(1, per_page + 1), key=lambda n: min(slot(n)[0], slot(n)[1] - 18))
    wide, high = slot(columns)
    if min(wide, high) < _LEAST_SLOT:
        raise OptionError(f"{per_page} boards do not fit on a page of {paper}")
    shapes, later = list(_stacked(foot, _MARGIN, height - _FOOT - _height(foot))), Rows()
    for place, card in enumerate(cards):
        row, column = divmod(place, columns)
        corner = _MARGIN + column * (wide + _GAP), _MARGIN + row * (high + _GAP)
        own = [note for note in card.notes if (note.text, note.look) not in common]
        placed, rest = _placed(card, own, wide, high)
        shapes.append(Group(placed, corner))
        if rest:
            later += _rows(card.title or "Rules", 11, across, bold=True)
            later += [*_note_rows(rest, 9, across), Picture(across, _GAP, [])]
    yield sheet(width, height, shapes)
    yield from _flowed(later[:-1], width, height)


def pages(cards: Sequence[Card], paper: str, per_page: int) -> Iterator[Picture]:
    for start in range(0, len(cards), per_page):
        yield from _page(cards[start : start + per_page], paper, per_page, len(cards) > 1)


def answers_per_page(cards: Sequence[Card], paper: str) -> int:
    """As many as fit, if their digits are to be small but clear."""
    width, height = paper_size(paper)
    cells = max((max(card.view.puzzle.board.width, 6) for card in cards), default=9)
    side = _ANSWER_CELL * cells + _GAP
    columns = (width - 2 * _MARGIN + _GAP) // side
    rows = (height - _MARGIN - _FOOT + _GAP) // (side + 12)  # with a heading
    return max(1, int(columns * rows))


def with_numbers(sheets: list[Picture]) -> Iterator[Picture]:
    for number, (width, height, shapes) in enumerate(sheets, 1):
        foot = Text((width / 2, height - 0.65 * _FOOT), str(number), 9)
        yield Picture(width, height, [*shapes, foot])


def alone(card: Card, width: float) -> Picture:
    """A card without a page: it is as tall as it needs to be."""
    heading, rows = _heading(card, 13, width - 8), _note_rows(card.notes, 11, width - 8)
    board, top = _board(card, width, 100 * width), _height(heading) + 2
    tall = top + board.height + _height(rows) + (4 if rows else 0)
    shapes = [*_stacked(heading, 4, 2), *_stacked(rows, 4, top + board.height + 2)]
    return sheet(width, tall, [*shapes, board.at(0, top)])

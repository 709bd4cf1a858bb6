"""Lines as rows of a grid: the ways to cut one into cells, and the labels and margins to leave out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from string import ascii_uppercase
from typing import NamedTuple

from satdoku.formats.record import Hints
from satdoku.formats.sizes import USUAL_SIZES
from satdoku.formats.symbols import (
    BLANKS,
    delimiter_of,
    is_candidate_list,
    is_cell,
    without_box_drawing,
)
from satdoku.model.board import SIZES

_SPACERS = str.maketrans(dict.fromkeys("|,;\t\"'[](){}", " "))
_NOT_CELLS = str.maketrans("", "", "123456789/" + BLANKS)
_BORDER = re.compile(r"""[-+=~|*.:'"_\s,;o#\u2500-\u257f]*""")
_DATE = re.compile(
    r"20[0-9]{2}([-./])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-./])[0-9]{1,2}\2(20[0-9]{2})"
)
_SHEET_ERROR = re.compile("#[A-Z/0]{3,6}!")
_WALLED = re.compile(r"\|(?: [^|] [| ])+(?<=\|)")
_RULED = re.compile(r"[+=~\u2500-\u257f]|--[.*:'o#]|[.*:'o#]--")
_ALIGNMENTS = re.compile(r"(?=.*:)\s*\|?(?: *:?-+:? *\|){3,}(?: *:?-+:?)?\s*")  # Markdown's
_ROW_REMARK = re.compile(r"(?<=[^\s#])\s{1,40}#\s.*")
_EXPONENT = re.compile(r"(?<![\w.])[0-9](?:\.[0-9]+)?[eE]\+0[01]\b")  # NumPy's digits, or a sheet's
_BULLET = re.compile(r"""^ *- (?=[\["']|[0-9.]{4,}\s*$)""")  # as in YAML
GAP_MARKS = re.compile(r"\s*(?:#[ ,;]?){3}[-#0-9.*_,;|\s]*[-0-9.*_][-#0-9.*_,;|\s]*")
# A sheet pads its size with empty fields, but so it does a row with few givens.
SIZE_LINE = re.compile(r" *[0-9]{1,3}(?:(?: ?[x,;] ?|\s)[0-9]{1,3})? *|([0-9]{1,2})[,;\t]\1[,;\s]*")
_ROW_WORD = re.compile(r"^ *row (?=[0-9]{1,2}\b)", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"^ *[A-Za-z]\w* *= *(?=\[[^\]]*$)")  # MATLAB's and Julia's
MISSING = re.compile(r"(?<![^\s,;\[])(?:NA|NaN|nan|None|null|NULL)(?![^\s,;\]])")
_BARE = re.compile(r"[0-9.,| ]*")
_SEPARATORS = re.compile(r"[\s,;]+")
_TRIMMINGS = re.compile("^R(?=[0-9])|:$")
_LETTERINGS = ascii_uppercase, ascii_uppercase.replace("I", "")  # players often skip the I

Cells = list[tuple[str, int]]  # each cell's symbol and column
Reading = Callable[[str], Cells | None]


@lru_cache(maxsize=4096)  # each reading of a block asks again
def _filler(text: str) -> str | None:
    used = set(text.translate(_SPACERS)) - {" "}
    return "".join(used) if len(used) <= 1 and used <= set("-_*") else None


class Row(NamedTuple):
    """A line of a block. It has cells once it is `cut`."""

    line: int
    text: str
    gap: int = 0  # the blank lines before it
    above: str = ""  # the border just before it
    raw: str = ""  # the line as it was written
    remark: str = ""  # the comment just before it
    cells: Sequence[str] = ()
    columns: Sequence[int] = ()

    def cut(self, *readings: Reading) -> Row:
        """With the cells of the first of these readings that finds any."""
        for reading in readings:
            if found := reading(self.text):
                cells, columns = zip(*found, strict=True)
                return Row(*self[:-2], cells, columns)
        return Row(*self[:-2])

    def part(self, start: int, stop: int | None = None) -> Row:
        return self._replace(cells=self.cells[start:stop], columns=self.columns[start:stop])

    @property
    def filler(self) -> str | None:
        """What the row is made of, if it could as well be a border or padding as a blank row."""
        return _filler(self.text)


def width_of(rows: Iterable[Row]) -> int:
    """How many cells most of these rows have."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (width >= 4, counts[width], width), default=0)


def solid(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.filler is None]


def symbols_in(rows: Iterable[Row]) -> list[str]:
    return [symbol for row in rows for symbol in row.cells]


def without_habits(text: str) -> str:
    """A line without what other programs put in a grid's row. Cells keep their columns."""
    if _BARE.fullmatch(text):
        return text
    if "!" in text and not _SHEET_ERROR.search(text):
        text = text.replace("!", "|")
    text = without_box_drawing(text)
    if "# # #" not in text:  # those are the gaps between overlapping grids
        text = _ROW_REMARK.sub("", text)
    text = _BULLET.sub(lambda match: " " * len(match[0]), text)
    text = _EXPONENT.sub(lambda match: f"{float(match[0]):g}", text)
    text = _ROW_WORD.sub(lambda match: "r".rjust(len(match[0])), text)
    text = _ASSIGNMENT.sub(lambda match: " " * len(match[0]), text)
    if len(_SEPARATORS.split(text)) >= 4:
        text = MISSING.sub(lambda match: ".".ljust(len(match[0])), text)
    return text


def is_border(text: str) -> bool:
    return bool(_BORDER.fullmatch(text) and (_RULED.search(text) or _ALIGNMENTS.fullmatch(text)))


def is_row(text: str) -> bool:
    """Whether a line is made of cells, give or take a slip of the finger, and not of words."""
    if _DATE.fullmatch(text.strip(' \t,;"')):
        return False
    words = text.translate(_SPACERS).split()
    body = "".join(words)
    if len(body.translate(_NOT_CELLS)) * 4 <= len(body):
        return True
    if len(words) == 9 and all(is_candidate_list(word, 9) for word in words):
        return True
    if len(between_walls(text) or ()) >= 10:
        return True
    fields = delimited(text) or ()
    if len(fields) >= 9 and sum(symbol.isdecimal() for symbol, _ in fields) > 1:
        return True  # a spreadsheet's row with a word, such as #N/A, in one cell
    # Letters are digits on boards beyond 9x9, where they come in one case and even groups.
    letters = "".join(filter(str.isalpha, body.translate(_NOT_CELLS)))
    even = len(set(map(len, words))) == 1
    wide = len(body) >= 10 or text.count(",") + text.count(";") + text.count("\t") >= 9
    few_repeats = len(letters) - len(set(letters)) <= 1
    clean = len(body.translate(_NOT_CELLS)) - len(letters) <= 1
    return wide and even and few_repeats and clean and (letters.isupper() or letters.islower())


def delimited(text: str) -> Cells | None:
    """Fields between commas, semicolons, tabs or bars; an empty one is a blank."""
    delimiter, start = delimiter_of(text), 0
    if delimiter not in text:
        return None
    if delimiter == "|" and text.lstrip().startswith("|"):
        start = text.index("|") + 1
        text = text[start:].rstrip().removesuffix("|")
    cells = []
    for field in text.split(delimiter):
        cells.append((field.strip(" \t\"'[](){};"), start + 1))
        start += len(field) + 1
    gaps = sum(" " in symbol for symbol, _ in cells)
    return cells if _mostly_cells(cells) and gaps <= (len(cells) >= 9) else None


def spaced(text: str) -> Cells | None:
    """Words: digits, numbers, or lists of candidates."""
    cells = [(m[0], m.start() + 1) for m in re.finditer(r"\S+", text.translate(_SPACERS))]
    return cells if _mostly_cells(cells) else None


def _mostly_cells(cells: Cells) -> bool:
    def fits(word: str) -> bool:
        if len(word) <= 1 or (len(word) == 2 and is_cell(word)):
            return True
        return word.endswith(".0") or (len(cells) <= 36 and is_candidate_list(word, len(cells)))

    return len(cells) >= 3 and sum(not fits(word) for word, _ in cells) <= 1


def packed(text: str) -> Cells | None:
    """A character a cell, whatever stands between them."""
    return [(char, i) for i, char in enumerate(text.translate(_SPACERS), 1) if char != " "]


def by_position(text: str, pitch: int = 1) -> Cells | None:
    """A character a cell at fixed places, so that a space is a blank."""
    start = text.index("|") if text.lstrip().startswith("|") else 0
    if text.rstrip().endswith("|") and text[start] == "|":
        text = text.rstrip()
    bar = "| " if pitch == 2 else "|"
    cells, place = [], start
    while place < len(text):
        if text[place] == "|":
            place += len(bar)
        elif text[place + 1 : place + pitch].strip():
            return None
        else:
            cells.append((text[place].strip(), place + 1))
            place += pitch
    return cells


def between_walls(text: str) -> Cells | None:
    """Cells three characters wide, with a wall or a gap after each, so that spaces are a blank."""
    start = len(text) - len(text.lstrip())
    if not _WALLED.fullmatch(text.strip()):
        return None
    return [(text[i].strip(), i + 1) for i in range(start + 2, len(text.rstrip()), 4)]


BY_SYMBOL: tuple[Reading, ...] = delimited, spaced, packed
BY_POSITION: tuple[Reading, ...] = by_position, partial(by_position, pitch=2), between_walls


def counts_up(symbols: Sequence[str]) -> bool:
    count = len(symbols)
    labels = [_TRIMMINGS.sub("", symbol.upper()) for symbol in symbols]
    numbers = list(map(str, range(count + 1)))
    letters = (list(lettering[:count]) for lettering in _LETTERINGS)
    return count >= 4 and labels in (numbers[:-1], numbers[1:], *letters)


def without_labels(rows: list[Row]) -> list[Row]:
    """A single grid without the labels above and left of it, or their repeats below and right."""
    head, bodies = rows[0].cells, [rows]
    if counts_up(head[1:] if head and not head[0] else head):
        bodies.insert(0, rows[1:-1] if rows[-1].cells == head else rows[1:])
    for body in bodies:
        spare = width_of(body) - len(body)
        left, right = ([row.cells[i] for row in body if row.cells] for i in (0, -1))
        if spare == 0:
            return body
        if spare == 1 and counts_up(left):
            return [row.part(1) for row in body]
        if spare == 2 and counts_up(left) and left == right:
            return [row.part(1, -1) for row in body]
    return rows


def without_margins(rows: list[Row]) -> list[Row]:
    """Without the empty columns that a trailing comma or a spreadsheet leaves beside the grid."""
    width = width_of(rows)
    if width in SIZES and len(rows) % width == 0:
        return rows
    used = [i for row in rows for i, symbol in enumerate(row.cells) if symbol]
    left, right = min(used, default=0), max(used, default=0) + 1
    size = right - left
    if size < 4 or len(rows) % size:
        # The grid has an empty column of its own, so only a margin on one side is certain.
        size = len(rows)
        if not right - left < size < width or (left and right < width):
            return rows
        left = width - size if left else 0
    return [row.part(left, left + size if len(row.cells) == width else None) for row in rows]


def inside_margin(square: list[Row], hints: Hints) -> list[Row]:
    """A sheet's grid that starts at B2 or C3 makes a larger square, with too few digits for it."""
    outer = len(square)
    if any(square[0].cells) or any(len(row.cells) != outer for row in square):
        return square
    top = max((int(s) for s in symbols_in(square) if s.isdecimal() and len(s) <= 2), default=0)
    if not hints.size and (top < 4 or top >= outer - (outer in USUAL_SIZES)):
        return square
    size = hints.size or next((n for n in USUAL_SIZES if n >= top + (top == 8)), outer)
    margin = max(outer - size, 0)
    if any(symbols_in(square[:margin])) or any(any(row.cells[:margin]) for row in square):
        return square
    return [row.part(margin) for row in square[margin:]]


def margin_doubts(square: list[Row]) -> Iterator[str]:
    """A spreadsheet saves the empty cells above and left of a grid, but may drop its last ones."""
    edges = {"row": square[0].cells, "column": symbols_in(row.part(0, 1) for row in square)}
    for name, cells in edges.items():
        if not any(cells):
            yield f"the empty first {name} was read as blanks; if it is a margin, write 0 in the blanks"

"""Rows into grids. A grid is taken only where the rows add up, so none borrows from the next."""

import math
import re
from collections import deque
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from satdoku.errors import InputError
from satdoku.files.reading import Line
from satdoku.formats.record import Hints, Record, attempt, failure
from satdoku.formats.sizes import HOW_TO_WRITE, ROW_OR_PUZZLE, USUAL_SIZES
from satdoku.formats.symbols import (
    BLANKS,
    from_candidates,
    from_symbols,
    is_candidate_list,
    is_cell,
)
from satdoku.formats.text.rows import (
    BY_POSITION,
    BY_SYMBOL,
    Reading,
    Row,
    counts_up,
    delimited,
    inside_margin,
    margin_doubts,
    solid,
    symbols_in,
    width_of,
    without_labels,
    without_margins,
)
from satdoku.formats.unread import StrayClues, StrayRows, unread_lines
from satdoku.model.board import SIZES, Board
from satdoku.model.cell import Cell, pieces_of
from satdoku.model.puzzle import Puzzle

_HEADER = "the first row was read as givens; if it numbers the columns, a row is missing"
_MARGIN = "empty rows and columns were taken for a margin; if not, pass --size {}"


class _Fit(NamedTuple):
    """Rows cut into cells, a whole number of grids of them. `share` of them are `size` wide."""

    rows: list[Row]
    size: int = 0  # or 0, for rows that make no grid
    share: float = 0

    def squares(self) -> list[list[Row]]:
        return [self.rows[top : top + self.size] for top in range(0, len(self.rows), self.size)]


def _may_be_borders(rows: list[Row], width: int) -> bool:
    """Whether the rows of dashes stand where borders would: between grids, bands, or all rows."""
    above = accumulate(row.filler is None for row in rows)
    places = {n % (width or 1) for n, row in zip(above, rows, strict=True) if row.filler}
    return math.gcd(width, *places) > 1 or len(places) >= width - 1


def _selections(rows: list[Row], width: int) -> Iterator[list[Row]]:
    """The rows that may belong to grids: with and without padding, then without number lines."""
    sure = solid(rows)
    blanks = set(symbols_in(sure))
    blank_too = [
        row
        for row in rows
        if row.filler is None or (len(row.cells) == width and row.filler in blanks)
    ]
    inner = blank_too[blank_too.index(sure[0]) : blank_too.index(sure[-1]) + 1]
    choices = [blank_too, sure] if _may_be_borders(inner, width) else [blank_too]
    # Ten rows of ten cells are likelier a grid with a margin than a 10x10.
    choices = [*choices, inner] if width in USUAL_SIZES else [inner, *choices]
    yield from choices
    for chosen in choices:
        yield [row for row in chosen if len(row.cells) >= 4 or width < 4]
        if len(chosen[0].cells) != width and len(chosen) > width:
            yield chosen[1:]


def _by_symbol(rows: list[Row], reading: Reading) -> _Fit:
    rows = [row.cut(reading) for row in rows]
    width = width_of(solid(rows))
    if width in SIZES:  # a line with the size, as in `9` or `9 9`, is no short row
        stated = re.compile(rf"\s*{width}(?:(?:\s+|[,;] ?){width})?\s*")
        rows = [row for row in rows if len(row.cells) > 4 or not stated.fullmatch(row.text)]
    return _whole_grids(rows, width, has_margins=reading is delimited)


def _by_position(rows: list[Row], reading: Reading) -> _Fit:
    """A space is a blank, so nothing else is."""
    rows = [row.cut(reading) for row in rows]
    symbols = set(symbols_in(solid(rows)))
    if not symbols or not symbols.isdisjoint(".0-_*?"):
        return _Fit(rows)
    if _is_framed(rows):
        return _whole_grids(rows, width_of(solid(rows)))
    if all(symbols_in(rows)):  # no space stands for a blank, so short rows are just short
        return _Fit(rows)
    return _whole_grids(list(_padded(rows)), len(rows))


def _is_framed(rows: list[Row]) -> bool:
    return rows[0].text.lstrip().startswith("|")


def _padded(rows: list[Row]) -> Iterator[Row]:
    """Where a space is a blank, trailing ones may have been stripped (from every row) or added."""
    size, stripped = len(rows), not any(row.text.endswith(" ") for row in rows)
    for row in rows:
        if stripped and (row.cells or not row.text.strip()):
            missing = size - len(row.cells)
            row = row._replace(
                cells=(*row.cells, *[""] * missing), columns=(*row.columns, *[0] * missing)
            )
        yield row if any(row.cells[size:]) else row.part(0, size)


def _whole_grids(rows: list[Row], width: int, has_margins: bool = False) -> _Fit:
    if any(row.cells for row in solid(rows)):
        for chosen in map(without_labels, filter(None, _selections(rows, width))):
            chosen = without_margins(chosen) if has_margins else chosen
            size = width_of(chosen)
            if size in SIZES and len(chosen) % size == 0:
                share = sum(len(row.cells) == size for row in chosen) / len(chosen)
                return _Fit(chosen, size, share)
    return _Fit(rows)


def _fit(rows: list[Row]) -> _Fit:
    """The reading under which these rows make whole grids, and most of them are as wide as that."""
    best = _Fit(rows, share=0.5)
    for reading in BY_SYMBOL + BY_POSITION:
        is_last_resort = reading in BY_POSITION and not _is_framed(rows)
        if best.share == 1 or (is_last_resort and best.share > 0.7):
            break
        found = _by_symbol(rows, reading) if reading in BY_SYMBOL else _by_position(rows, reading)
        if found.share > best.share:
            best = found
    return best


def _fits(rows: list[Row]) -> Iterator[_Fit]:
    """The rows, cut at their widest gaps until they make grids or have no gap left."""
    widest = max((row.gap for row in rows[1:]), default=0)
    if not widest:
        yield _fit(rows)
        return
    starts = [i for i, row in enumerate(rows) if not i or row.gap == widest]
    found = (part for a, b in pairwise([*starts, None]) for part in _fits(rows[a:b]))
    for is_fit, group in groupby(found, key=lambda part: part.size > 0):
        parts = list(group)
        yield from parts if is_fit or len(parts) == 1 else _rejoined(parts)


def _rejoined(parts: list[_Fit]) -> list[_Fit]:
    """Blank lines may also part the bands of one grid, or all of its rows."""
    rows = [row for part in parts for row in part.rows]
    whole = _fit(rows)
    if whole.size and all(square[0].gap for square in whole.squares()[1:]):
        return [whole]
    are_grids = max(len(part.rows) for part in parts) * 2 > width_of(solid(rows))
    return parts if are_grids else [_Fit(rows)]


def _one_cell_a_line(rows: list[Row], hints: Hints) -> Record | None:
    size, words = math.isqrt(len(rows)), [row.text.strip(" \t,;") for row in rows]
    if size * size != len(rows) or size not in (hints.size, 9, *ROW_OR_PUZZLE):
        return None
    if not all(len(word) <= 2 and is_cell(word) for word in words):
        return None
    places = [(row.line, 1) for row in rows].__getitem__
    return attempt(
        rows[0].line, lambda: from_symbols(words, hints.board(size), hints.alphabet, places)
    )


def _empty_grid(rows: list[Row], hints: Hints) -> Record | None:
    """Rows that could each be a border are a board if they make exactly one."""
    size, blank = len(rows), rows[0].filler
    if blank and size in SIZES and all(row.cells == (blank,) * size for row in rows):
        return attempt(rows[0].line, lambda: Puzzle(hints.board(size)))
    return None


def grid_record(square: list[Row], hints: Hints) -> Record:
    """The puzzle in a square of cells, with any doubt about where the square ends."""
    inner = inside_margin(square, hints)
    record = attempt(inner[0].line, _puzzle, inner, hints)
    puzzle = record.content
    if isinstance(puzzle, Puzzle) and puzzle.board.is_classic and counts_up(inner[0].cells):
        if any(0 in row for row in puzzle.givens.rows[1:]):
            record = record.guessed(_HEADER)
    if len(inner) < len(square):
        return record.guessed(_MARGIN.format(len(square)))
    is_sheet = any(delimiter in square[-1].text for delimiter in ",;\t")
    return record.guessed(*margin_doubts(square)) if is_sheet else record


def read_grids(rows: list[Row], hints: Hints) -> Iterator[Record | list[Row]]:
    """A record per grid, and in their places the stretches of rows that make none."""
    if whole := _one_cell_a_line(rows, hints) or _empty_grid(rows, hints):
        yield whole
        return
    parts = list(_fits(rows))
    passed = deque(_passed_over(rows, parts))
    for part in parts:
        if not part.size:
            if loose := solid(part.rows):
                yield loose
            continue
        for number, square in enumerate(part.squares()):
            while passed and passed[0][0] < square[0].line:
                yield from unread_lines([passed.popleft()])
            is_beside = (len(parts) > 1 or number) and part.size > 4
            clues = _stray_clues(square) if is_beside else None
            yield clues or grid_record(square, hints)
    yield from unread_lines(passed)


def _passed_over(rows: list[Row], parts: list[_Fit]) -> Iterator[Line]:
    """The rows in no part, but for padding, labels, and a size or a number just above a grid."""
    kept = {row.line for part in parts for row in part.rows}
    starts = {square[0].line for part in parts if part.size for square in part.squares()}
    for index, row in enumerate(rows):
        if row.line not in kept and row.filler is None:
            words = re.findall(r"\w+", row.text)
            heads = len(words) <= 2 and any(r.line in starts for r in rows[index : index + 3])
            if not (heads or counts_up(words) or counts_up("".join(words))):
                yield row.line, row.text


def _stray_clues(rows: list[Row]) -> Record | None:
    """Rows of a few codes, most of which repeat one, are dots or signs: not even a damaged grid."""
    codes = [[symbol for symbol in row.cells if symbol.strip("0.-_")] for row in rows]
    repeating = sum(len(set(row)) < len(row) for row in codes)
    if len(rows) < 3 or 2 * repeating < len(rows) or len("".join(set().union(*codes))) > 3:
        return None
    first, last = rows[0].line, rows[-1].line
    cause = f"lines {first} to {last} hold codes for clues, such as dots, which are not read"
    return Record(StrayClues(f"{cause}; state them as rules in toml", line=first), first)


def misfit(rows: list[Row]) -> Record:
    """The error for rows that make no grid."""
    if clues := _stray_clues(rows):
        return clues
    width, span = width_of(rows), f"lines {rows[0].line} to {rows[-1].line}"
    widths = sorted({len(row.cells) for row in rows})
    seen = f"{widths[0]} to {widths[-1]}" if widths[1:] else width
    cause = f"{span} hold {len(rows)} rows of {seen} cells, which make no grid; {HOW_TO_WRITE}"
    if len(rows) == 1:
        cause = f"this row of {width} cells belongs to no grid; {HOW_TO_WRITE}"
    elif width in ROW_OR_PUZZLE:
        cause += f"; if each line is a puzzle, pass --size {math.isqrt(width)}"
    has_blanks = any(symbol in BLANKS for symbol in symbols_in(rows))
    if abs(len(rows) - width) <= 1 or (has_blanks and width >= 9 and len(rows) > 1):
        return failure(rows[0].line, cause)  # a damaged puzzle of its own
    error = StrayRows(cause, line=rows[0].line)
    error.lines = [(row.line, row.text) for row in rows]
    return Record(error, rows[0].line)


def _require_square(rows: list[Row]) -> None:
    size = len(rows)
    for row in rows:
        if len(row.cells) != size:
            count = len(row.cells or row.cut(*BY_SYMBOL).cells)
            cause = f"has {count} cells, not {size}" if count != size else "is unlike the others"
            raise InputError(f"this row {cause}", line=row.line)
    loose = [row for row in rows if row.columns[-1] - row.columns[0] >= size]
    if 0 < len(loose) <= 2 and all(symbols_in(rows)) and not any("|" in row.text for row in loose):
        raise InputError("this row has a gap, and the others have none", line=loose[0].line)


def _are_candidates(symbols: list[str], size: int) -> bool:
    """One long word among blanks is a number too large for the board, not a list of candidates."""
    if size > 9:
        return any("/" in symbol for symbol in symbols)
    lists = sum(len(symbol) > 1 and is_candidate_list(symbol, size) for symbol in symbols)
    if 1 < lists <= size:
        return all(len(symbol) > 1 or is_candidate_list(symbol, size) for symbol in symbols)
    return lists > size


def _puzzle(rows: list[Row], hints: Hints) -> Puzzle:
    _require_square(rows)
    size, symbols = len(rows), symbols_in(rows)

    def locate(index: int) -> tuple[int, int]:
        return rows[index // size].line, rows[index // size].columns[index % size]

    board = hints.board(size, _drawn_box(rows))
    if not hints.box:
        board = _drawn_regions(rows, board) or board
    if hints.format == "candidates" or _are_candidates(symbols, size):
        return from_candidates(symbols, board, locate)
    return from_symbols(symbols, board, hints.alphabet, locate)


def _walls(row: Row) -> tuple[int, ...]:
    """The cells that have a bar on their left."""
    gaps = (row.text[left : max(right - 1, 0)] for left, right in pairwise(row.columns))
    return tuple(i for i, gap in enumerate(gaps, 1) if "|" in gap)


def _drawn_box(rows: list[Row]) -> tuple[int, int] | None:
    """The box that the bars between cells show, if they stand in the same places in every row."""
    size, bars = len(rows), _walls(rows[0])
    if not bars or bars[0] == 1 or size % bars[0] or any(_walls(row) != bars for row in rows):
        return None
    return (size // bars[0], bars[0]) if bars == tuple(range(bars[0], size, bars[0])) else None


def _drawn_regions(rows: list[Row], board: Board) -> Board | None:
    """The regions of a board that is drawn with a wall, or a gap, on every side of every cell."""
    floors = [re.findall(r"(?<=\+)[- ]+(?=\+)", row.above) for row in rows]
    if any(len(floor) != board.size for floor in floors):
        return None
    walls = list(map(_walls, rows))

    def joined(cell: Cell) -> Iterator[Cell]:
        for other in board.neighbours(cell):
            row, column = max(cell, other)
            is_wall = column in walls[row] if cell.row == other.row else "-" in floors[row][column]
            if not is_wall:
                yield other

    pieces = list(pieces_of(board.cells, joined))
    if board.size not in map(len, pieces):
        return None
    labels = {cell: label for label, piece in enumerate(pieces) if piece[1:] for cell in piece}
    return Board(board.size, regions=[labels.get(cell) for cell in board.cells])

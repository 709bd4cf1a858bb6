"""The table of layouts: the puzzles that take more than one square of digits.

Each layout looks at the rows from some place on. It gives a record and the number of rows that it
used, or None if they are not of its kind.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, product, takewhile

from satdoku.errors import InputError
from satdoku.formats.record import HEAD_LINES, Hints, Record, attempt, failure
from satdoku.formats.symbols import BLANKS, delimiter_of, from_symbols, is_candidate_list
from satdoku.formats.text import cages, overlapping
from satdoku.formats.text.one_line import CLASSIC
from satdoku.formats.text.regions import labels_in, map_record, on_board, region_map
from satdoku.formats.text.rows import SIZE_LINE, Row, by_position, is_border
from satdoku.model.board import MAX_SIZE, SIZES, Board, boxed_board
from satdoku.model.cell import Cell
from satdoku.model.puzzle import Puzzle

Found = tuple[Record, int] | None
Square = list[str]  # the symbols of a square, in row order

_EMPTY = {"", *".-_*?"}
_OTHER_NUMBERS = (
    "the numbers under this grid are neither a puzzle nor a map of regions or cages; "
    "if they state another rule, write it in satdoku's own format"
)
_WORD = re.compile(r"""[^\s|,;"'\[\]]+""")
_TABLE_ROW = re.compile(r" *\|(?: *+[^\s|]{0,2} *+\|){4,} *")  # Markdown's
_PICTURE_ROW = re.compile(r"""(?:[^A-Za-z]|[xX]|(?<![A-Za-z])[A-Za-z](?![A-Za-z]))*+""")
_LABELLED_TOTAL = re.compile(
    r"""["']?(\w{1,3})["']?(?:\s*[=:,;]\s*|\s+)([0-9]{1,3})(?:[\s,;]+|$)"""
)
_RULED = re.compile(r"[-+=|\s\u2500-\u257f]*[+=\u2500-\u257f][-+=|\s\u2500-\u257f]*")
HEADING = re.compile(
    r"\W*(?:cages?|sums?|totals?|map|givens?|clues|grid|board|puzzle|regions?)\W*", re.IGNORECASE
)
# A size; a title, which lists no numbers; or a small puzzle on one line.
_USUAL_LINE = re.compile(r"9(?: 9)?\s*|[A-Z][a-z]{3}\D*+\d*+\D*|[0-6.]{16}|[0-6.]{25}|[0-6.]{36}")
_DIGITS = {size: set(map(str, range(1, size + 1))) for size in (4, 6, 8, 9, 16, 25, 36)}


def _fields(text: str) -> list[str]:
    """A row's cells between commas or the like, so that an empty one counts; or else its words."""
    delimiter = delimiter_of(text, bars=False)
    if text.count(delimiter) >= 3:
        return [field.strip(" \"'[]") for field in text.split(delimiter)]
    if _TABLE_ROW.fullmatch(text):
        return [field.strip() for field in text.split("|")[1:-1]]
    return _WORD.findall(text)


def _cut(text: str, count: int) -> list[str] | None:
    """A row as so many cells, which are fields, words or characters."""
    fields = _fields(text)
    if len(fields) >= count and not any(fields[count:]):
        return fields[:count]
    packed = list("".join(fields))
    return packed if len(packed) == count and all(fields) else None


def _squares(rows: Sequence[Row], size: int) -> Iterator[Square]:
    for top in range(0, len(rows) - size + 1, size):
        cut = [_cut(row.text, size) for row in rows[top : top + size]]
        if not all(cut):
            return
        yield [symbol for cells in cut for symbol in cells or ()]


def _sizes(row: Row, hints: Hints) -> list[int]:
    fields = _fields(row.text)
    sizes = len(fields), len(fields) - 1, len("".join(fields))
    return [n for n in dict.fromkeys(sizes) if n in SIZES and hints.size in (None, n)]


def _first_squares(rows: Sequence[Row], hints: Hints) -> Iterator[tuple[int, Square]]:
    """Each square that the rows may begin with, after its size."""
    return ((n, square) for n in _sizes(rows[0], hints) for square in _squares(rows[:n], n))


def _givens(block: Square | None, size: int, hints: Hints) -> Puzzle:
    return from_symbols(block or [""] * size**2, hints.board(size), hints.alphabet)


def _labels(block: Square, size: int) -> list[str | None] | None:
    """The labels of a block that may be a map: like ones stand together, as digits cannot."""
    empty = _EMPTY | ({"0"} if block.count("0") > size else set())
    labels = [None if symbol in empty else symbol for symbol in block]
    pairs = ((i, i + step) for step in (1, size) for i in range(len(block) - step))
    paired = {i for a, b in pairs if labels[a] and labels[a] == labels[b] for i in (a, b)}
    if len(paired) * 2 <= len(block) or len(set(labels)) < 3:
        return None
    return labels if all(s.isalnum() and len(s) <= 3 for s in filter(None, labels)) else None


def _totals(block: Square, labels: list[str | None], size: int, hints: Hints) -> dict[Cell, int]:
    """The numbers of a block, if they are the totals of the map's cages, and not givens."""
    filled = {c: s for c, s in zip(boxed_board(size).cells, block, strict=True) if s not in BLANKS}
    if len(filled) == len(block) or not all(s.isdecimal() and len(s) <= 3 for s in filled.values()):
        return {}
    totals = {cell: int(symbol) for cell, symbol in filled.items()}
    groups = cages.groups_in(labels).values()
    one_each = all(len(totals.keys() & cells) == 1 for cells in groups)
    is_large = sum(total > size for total in totals.values()) >= 3
    return totals if is_large or (one_each and (len(groups) > size or hints.layout)) else {}


def _listed_totals(rows: Sequence[Row], labels: list[str | None]) -> tuple[dict[str, int], int]:
    """Totals under a map, as in `a=12 b=7`, or bare in the order of the labels; and their rows."""
    names = sorted({label for label in labels if label}, key=lambda s: (len(s), s.isupper(), s))
    pairs, numbers = list[tuple[str, str]](), list[str]()
    used = 0
    for row in rows:
        text = row.text.strip(" \t{}")
        if len(pairs) >= len(names) or _LABELLED_TOTAL.sub("", text):
            break
        pairs, used = pairs + _LABELLED_TOTAL.findall(text), used + 1
    totals = {label: int(total) for label, total in pairs}
    if len(totals) == len(pairs) and len(totals.keys() & names) >= max(len(names) - 2, 3):
        return totals, used
    for used, row in enumerate(rows[: len(names)], 1):
        numbers += _WORD.findall(row.text)
        if len(numbers) == len(names) and all(n.isdecimal() and 0 < len(n) <= 3 for n in numbers):
            totals = dict(zip(names, map(int, numbers), strict=True))
            if max(totals.values()) ** 2 > len(labels) and all(totals.values()):
                return totals, used
    return {}, 0


def _killer(
    before: list[Square], labels: list[str | None], rows: Sequence[Row], end: int, hints: Hints
) -> Found:
    """The killer that a map makes with what stands around it, whose rows end at `end`."""
    size, rest = math.isqrt(len(labels)), rows[end:]
    after = next(_squares(rest[:size], size), [])
    block = next((b for b in (*before, after) if b and _totals(b, labels, size, hints)), None)
    totals = _totals(block, labels, size, hints) if block else {}
    by_label, used = _listed_totals(rest, labels)
    givens = [other for other in before if other is not block]
    if len(givens) > 1 or not (totals or by_label):
        return None
    if totals:
        used = size if block is after else 0
    if not givens and len(rest) == used + size:  # they may come last
        givens = [b for b in _squares(rest[used:], size) if any(s in BLANKS for s in b)]
        used += size * len(givens)

    def killer() -> Record:
        if totals:
            listed = cages.mapped_cages(labels, totals)
        else:
            listed = cages.labelled_cages(labels, by_label)
        return cages.killer(Record(_givens(givens[0] if givens else None, size, hints)), listed, 0)

    return attempt(rows[0].line, killer), end + used


def _jigsaw(givens: Square, labels: Square, size: int, hints: Hints) -> Puzzle:
    board = Board(size, regions=[None if label in _EMPTY else label for label in labels])
    return on_board(_givens(givens, size, hints), board)


def _halves(rows: Sequence[Row], hints: Hints) -> tuple[int, list[Square]] | None:
    """Two squares side by side."""
    fields = _fields(rows[0].text)
    for size in len(fields) // 2, len("".join(fields)) // 2:
        cut = [_cut(row.text, 2 * size) or [] for row in rows[:size]]
        if size in SIZES and hints.size in (None, size) and len(cut) == size and all(cut):
            return size, [[s for row in cut for s in row[at : at + size]] for at in (0, size)]
    return None


def _without_spacer(rows: Sequence[Row]) -> Sequence[Row]:
    """A sheet may have an empty row between a square and its map, which has no empty cell."""
    size = len(_fields(rows[0].text))
    if len(rows) > 2 * size > 0 and rows[size].filler == "" and all(_fields(rows[size + 1].text)):
        return [*rows[:size], *rows[size + 1 :]]
    return rows


def with_a_map(rows: Sequence[Row], hints: Hints) -> Found:
    """A map of cages with its totals, and perhaps givens; or givens beside a jigsaw's map."""
    ways = [(n, list(_squares(rows[: 3 * n], n)), False) for n in _sizes(rows[0], hints)]
    if halves := _halves(rows, hints):
        ways.append((*halves, True))
    for size, blocks, beside in ways:
        for index, block in enumerate(blocks):
            if not (labels := _labels(block, size)):
                continue
            end = size if beside else (index + 1) * size
            before = [blocks[1 - index]] if beside else blocks[:index]
            is_regions = region_map(block)
            if hints.layout == "jigsaw" or (beside and is_regions):
                if len(blocks) > 1 and index < 2:
                    made = _jigsaw, blocks[1 - index], block, size, hints
                    return attempt(rows[0].line, *made), size if beside else 2 * size
            elif is_regions:  # it goes with its neighbour; what follows is another matter
                break
            elif found := _killer(before, labels, rows, end, hints):
                return found
    return None


def _fault_in(below: Sequence[Row], size: int) -> InputError | None:
    """The error, if the rows under some givens are a map that is cut short, or other numbers."""
    cut = [_cut(row.text, size) for row in below]
    whole = [[s for s in cells if s not in BLANKS] for cells in filter(None, cut)]
    symbols = list(chain.from_iterable(whole))
    is_short = all(symbol.isalnum() and len(symbol) <= 2 for symbol in symbols)
    if len(whole) < size - 1 or not is_short or region_map(symbols):
        return None
    repeating = sum(len(set(row)) < len(row) for row in whole)
    if len(symbols) == len(whole) * size < size**2 and repeating * 2 > size:
        slip = below[cut.index(None) if None in cut else -1]
        return InputError(f"this map needs {size} rows of {size} cells", line=slip.line)
    large = sum(symbol.isdecimal() and int(symbol) > size for symbol in symbols)
    are_lists = sum(is_candidate_list(symbol, size) for symbol in symbols) == size**2
    if large and large + repeating > 2 and not (below[0].gap or are_lists):
        return InputError(_OTHER_NUMBERS, line=below[0].line)
    return None


def with_a_bad_map(rows: Sequence[Row], hints: Hints) -> Found:
    """Givens over rows that are neither a map nor a puzzle. Alone they would mislead."""
    for size, givens in _first_squares(rows, hints):
        below = rows[size : 2 * size]
        if any(symbol in BLANKS for symbol in givens) and (error := _fault_in(below, size)):
            return Record(error, rows[0].line), size + len(below)
    return None


def _cage_lines(rows: Sequence[Row], total_last: bool) -> list[cages.Listed]:
    """The cages on the first rows, up to where the next puzzle's begin."""
    listed, seen = list[cages.Listed](), set[tuple[int, int]]()
    for row in rows:
        if not (cage := cages.cage_on(row.line, row.text, total_last)):
            break
        if not seen.isdisjoint(cage.places) and len(seen) == cages.size_of(listed) ** 2:
            break
        listed.append(cage)
        seen.update(cage.places)
    return listed


def _are_cages(listed: list[cages.Listed], size: int, hints: Hints) -> bool:
    """Rows of digits can be read as totals and cells too, but those would lie anywhere."""
    places = Counter(place for cage in listed for place in cage.places)
    if hints.layout == "killer" and all(cage.base for cage in listed):
        return True
    whole = sum(boxed_board(size).connected(Cell(*p) for p in cage.places) for cage in listed)
    is_tidy = len(places) >= 0.85 * places.total() and whole >= 0.8 * len(listed)
    return is_tidy and (len(places) * 2 > size * size or hints.layout == "killer")


def cage_a_line(rows: Sequence[Row], hints: Hints) -> Found:
    """A line for each cage, perhaps under a grid of givens."""

    def killer(givens: Square | None, size: int, listed: list[cages.Listed]) -> Record:
        base = cages.base_of(listed, size)
        return cages.killer(Record(_givens(givens, size, hints)), listed, base)

    grids = _first_squares(rows, hints)
    for (top, givens), total_last in product([(0, None), *grids], (False, True)):
        if listed := _cage_lines(rows[top:], total_last):
            size = top or hints.size or cages.size_of(listed)
            if size in SIZES and _are_cages(listed, size, hints):
                end = top + len(listed)
                record = attempt(rows[0].line, killer, givens, size, listed)
                rest = list(takewhile(lambda row: not row.gap, rows[end:]))
                if rest and (record.warnings or _cage_lines(rest[1:], total_last)):
                    cause = "expected a cage: its total, and its cells"
                    return failure(rest[0].line, cause), end + len(rest)
                return record, end
    return None


def even_odd(rows: Sequence[Row], hints: Hints) -> Found:
    """A grid with E for an even digit and O for an odd one. With O alone, it is a slip for 0."""

    def puzzle(size: int, block: Square) -> Puzzle:
        from satdoku.rules import Even, Odd

        plain = _givens(["" if s in ("E", "O") else s for s in block], size, hints)
        cells = cages.groups_in(block)
        rules = Even(tuple(cells["E"])), Odd(tuple(cells["O"]))
        return Puzzle(plain.board, rules, plain.givens)

    for size, square in _first_squares(rows, hints):
        block = list(map(str.upper, square))
        if (
            size <= 9
            and not hints.alphabet
            and set(filter(str.isalpha, block)) - {"X"} == {"E", "O"}
        ):
            return attempt(rows[0].line, puzzle, size, block), size
    return None


def _between_delimiters(texts: list[str]) -> Iterator[overlapping.Rows]:
    rows = list(map(_fields, texts))
    yield rows
    if not any(row[-1] for row in rows):
        yield [row[:-1] for row in rows]
    if all(map(any, rows)):  # where the blanks are marked, empty fields are gaps or a margin
        yield [list(filter(None, row)) for row in rows]


def _among_spaces(texts: list[str]) -> Iterator[overlapping.Rows]:
    """Words or characters; or, where a space is a blank, the characters at fixed places."""
    words = list(map(_WORD.findall, texts))
    is_spaced = all(len(word) <= 2 for row in words for word in row)
    yield words if is_spaced else ["".join(row) for row in words]
    if set("".join(texts)).isdisjoint(BLANKS):
        for pitch in 1, 2:
            rows = [[s for s, _ in by_position(text.rstrip(), pitch) or ()] for text in texts]
            width = max(map(len, rows))
            used = {column for row in rows for column, symbol in enumerate(row) if symbol}
            if all(rows) and len(used) == width:  # an empty column would be a gap between cells
                yield [row + [""] * (width + -width % 3 - len(row)) for row in rows]


def _from_picture(rows: Sequence[Row], hints: Hints) -> Record | None:
    texts = [row.text for row in rows]
    indents = [len(text) - len(text.lstrip(" ,;\t")) for text in texts]
    is_delimited = all(text.count(delimiter_of(text, bars=False)) >= 8 for text in texts)
    for symbols in _between_delimiters(texts) if is_delimited else _among_spaces(texts):
        if fits := overlapping.fits_of(symbols, hints, indents):
            return attempt(rows[0].line, overlapping.chosen, fits, hints)
    return None


def picture(rows: Sequence[Row], hints: Hints) -> Found:
    """Overlapping grids, drawn as they lie. A row of dashes may be blanks or a border."""
    is_row = _PICTURE_ROW.fullmatch if not hints.alphabet else bool
    run = list(takewhile(lambda row: is_row(row.text), rows))
    if not hints.layout and all(len(row.text.rstrip()) < 12 for row in run[:12]):
        return None
    solid = [row for row in run if not (row.filler or is_border(row.text))]
    for drawn in (run, solid) if solid != run else (run,):
        for height in sorted({overlap.height for overlap in hints.overlaps}, reverse=True):
            part, rest = drawn[:height], drawn[height:]
            is_last = all(row.filler == "" for row in rest)  # but for a sheet's empty rows
            if len(part) < height or not (is_last or len(rest) % height == 0 or _begins(rest[0])):
                continue
            if record := _from_picture(part, hints):
                return record, run.index(rest[0]) if rest else len(run)
    return None


def _begins(row: Row) -> bool:
    """Whether another puzzle may begin here: after an empty line, with its size, or on one line."""
    return bool(row.gap or CLASSIC.search(row.text)) or len(row.text.strip()) <= 7


def lone_map(rows: Sequence[Row], hints: Hints) -> Found:
    """A map of regions, in rows or in one line of letters. It goes with the puzzle beside it."""
    first = labels_in(rows[0].text)
    if "".join(first).isalpha() and (record := map_record(rows[0].line, first, hints)):
        return record, 1
    lines = [labels_in(row.text) for row in rows[: len(first)]]
    if len(first) not in SIZES or any(len(labels) != len(first) for labels in lines):
        return None
    record = map_record(rows[0].line, [label for labels in lines for label in labels], hints)
    return (record, len(lines)) if record else None


#: Where two layouts fit, the earlier one is the more particular.
LAYOUTS = picture, with_a_map, cage_a_line, even_odd, with_a_bad_map, lone_map


def _is_dashes(row: Row) -> bool:
    """Dashes that are no row of blanks: those would be set apart, or be no more than nine."""
    return "--" in row.text and row.filler == "-" and row.text.count("-") not in (4, 6, 9)


def _is_usual(row: Row) -> bool:
    """Whether a line is as those of plain grids are, whose rows repeat no digit."""
    cells: Sequence[str] = _fields(row.text)
    if len(cells) < 4:
        cells = "".join(cells)
    given = [symbol for symbol in cells if symbol not in BLANKS]
    if len(cells) in _DIGITS and len(_DIGITS[len(cells)].intersection(given)) == len(given):
        return True
    return bool(_USUAL_LINE.fullmatch(row.text)) or _is_dashes(row)


class Matcher:
    """Tries the layouts on the rows of a block, less its borders and headings such as `Cages:`."""

    def __init__(self, rows: Sequence[Row], hints: Hints) -> None:
        self.rows, self.hints = rows, hints
        self.drawn = [
            row
            for row in rows
            if row.text.strip() and len(row.text) <= 1000
            if not (_RULED.fullmatch(row.text) or HEADING.fullmatch(row.text))
        ]
        self.usual = list(map(_is_usual, self.drawn))
        is_one_grid = hints.format in ("line", "candidates") or hints.layout == "single"
        self.layouts = (lone_map,) if is_one_grid else LAYOUTS

    def at(self, index: int) -> Found:
        """The record that begins at this row of the block, and the index of the row after it."""
        row = self.rows[index]
        top = bisect_left(self.drawn, row)
        if self.drawn[top : top + 1] != [row] or SIZE_LINE.fullmatch(row.text):
            return None
        if not self.hints.layout and all(self.usual[top : top + 2 * MAX_SIZE]):  # for speed
            return None
        drawn = self.drawn[top : top + HEAD_LINES]
        solid = [] if _is_dashes(row) else _without_spacer([r for r in drawn if not _is_dashes(r)])
        for layout in self.layouts:
            rows = drawn if layout is picture else solid
            if rows and (found := layout(rows, self.hints)):
                return found[0], bisect_left(self.rows, rows[found[1] - 1]) + 1
        return None

"""Plain text: blocks are matched against the layouts, and words become titles or stay unread."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from satdoku.errors import InputError
from satdoku.files.reading import Line
from satdoku.formats.neighbours import settled
from satdoku.formats.prose import states_a_rule
from satdoku.formats.record import HEAD_LINES, Hints, Record, attempt, failure
from satdoku.formats.sizes import ROW_OR_PUZZLE, are_small_puzzles, two_sizes
from satdoku.formats.symbols import NOT_CLASSIC
from satdoku.formats.text.blocks import Block, Embedded, cut
from satdoku.formats.text.grids import misfit, read_grids
from satdoku.formats.text.layouts import HEADING, Matcher
from satdoku.formats.text.one_line import read_line
from satdoku.formats.text.rows import BY_SYMBOL, SIZE_LINE, Row, is_border, is_row, solid, width_of
from satdoku.formats.unread import StrayLines, is_aside, unread_lines, without_title
from satdoku.model.puzzle import Puzzle

_NOT_WHOLE = NOT_CLASSIC, "rules that are not drawn:"
_ANSWERS = {"none", "unknown", "invalid"}  # what `solve` prints in the place of a solution
_SENTENCE = re.compile(r"[^\W\d]{3}[.!]\s*$")


def read_text(
    lines: Iterable[Line], hints: Hints, embedded: Embedded | None = None
) -> Iterator[Record]:
    """`embedded` reads the lines of a list that are JSON, as satdoku prints a jigsaw there."""
    reader = _Reader(hints)
    for found in cut(lines, hints, embedded):
        yield from reader.block(found) if isinstance(found, Block) else reader.listed(found)
    yield from reader.finish()


def text_in_field(text: str, hints: Hints) -> Record:
    """The one puzzle in a field's text, with all that was said about it."""
    found = list(islice(settled(read_text(enumerate(text.split("\n"), 1), hints)), 3))
    for record in found:
        if isinstance(record.content, InputError):
            raise InputError(record.content.cause)
    if len(found) != 1:
        raise InputError("this field does not hold one puzzle")
    return found[0]._replace(line=0)


def _is_other_kind(row: Row, before: Row) -> bool:
    """Whether one of the two is a small grid's row, and the other may be a whole puzzle."""
    have_blanks = all(re.search("[.0]", one.text) for one in (row, before))
    narrow, wide = sorted([len(row.cells), len(before.cells)])
    return have_blanks and 4 <= narrow <= 9 and wide in ROW_OR_PUZZLE


def _is_padding(row: Row) -> bool:
    return row.filler == "" or bool(SIZE_LINE.fullmatch(row.text))


def _safe_cut(rows: list[Row]) -> int:
    """Where a long run can be cut without cutting a grid: at a wide gap, after whole grids."""
    width, count, ranks = width_of(solid(_bordered(rows))) or 1, 0, []
    for index, row in enumerate(rows):
        if index > len(rows) // 2:
            ranks.append((row.gap, count % width == 0, index))
        count += row.filler is None and len(row.text) >= 4 and not is_border(row.text)
    return max(ranks)[2]


def _bordered(run: Sequence[Row]) -> list[Row]:
    """The rows without the borders, each of which is noted in the row below it."""
    rows, above = [], None
    for row in run:
        if above:
            row = row._replace(gap=above.gap + row.gap, remark=row.remark or above.remark)
        if is_border(row.text):
            above = row
        else:
            rows.append(row._replace(above=above.text) if above else row)
            above = None
    return rows


def _remarked(record: Record, rows: Iterable[Row]) -> Record:
    """The last comment above a grid is its title."""
    remarks = [row.remark for row in rows if row.remark]
    return record.with_details(title=remarks[-1]) if remarks else record


def _are_entries(rows: Sequence[Row], is_in_list: bool) -> bool:
    """Whether rows that make no grid are meant as a puzzle each."""
    is_long = len(rows[0].cells) > 12
    return (is_long and is_in_list) if rows[1:] else (is_long or is_in_list)


def _are_small_puzzles(rows: list[Row], hints: Hints) -> bool:
    """Lines of 16, 25 or 36 cells are small puzzles or a large one's rows: digits decide."""
    width = width_of(solid(rows))
    if hints.format == "grid" or width not in ROW_OR_PUZZLE:
        return False
    if hints.size:
        return hints.size**2 == width
    is_drawn = any("|" in row.text or row.above for row in rows)
    return not is_drawn and are_small_puzzles([row.cells for row in solid(rows)], width)


class _Reader:
    """Gives each puzzle the line of words above it. Other words are handed on, as stray lines."""

    def __init__(self, hints: Hints) -> None:
        self.hints = hints
        self.rest: list[Row] = []  # the end of a block that goes on
        self.run: list[Row] = []  # the latest rows, which no layout has taken
        self.count = self.width = 0  # of the rows of the run's last grid, and of its cells across
        self.touches_list = False
        self.words: list[Line] = []  # since the last puzzle
        self.records = 0
        self.in_list = False  # the last puzzle stood on one line
        self.titled = False  # every puzzle of the list so far had words before it

    def block(self, block: Block) -> Iterator[Record]:
        """Wherever a puzzle may begin, the layouts are tried. Other rows are plain grids."""
        rows, self.touches_list = self.rest + block.rows, block.touches_list
        matcher, index = Matcher(rows, self.hints), 0
        while index < len(rows) - (HEAD_LINES if block.goes_on else 0):
            row = rows[index]
            if (row.gap or self.count == self.width) and (found := matcher.at(index)):
                while self.run and _is_padding(self.run[-1]):
                    self.run.pop()
                yield from self._end_run()
                record, index = found
                yield from self._drawn(_remarked(record, [row]))
            else:
                yield from self._row(row)
                index += 1
        self.rest = rows[index:]
        if block.goes_on:
            end = _safe_cut(self.run) if len(self.run) > HEAD_LINES else 0
            self.run, self.rest = self.run[:end], self.run[end:] + self.rest
        yield from self._end_run()
        if len(self.words) > HEAD_LINES:
            yield from self._bad_lines()
            yield from unread_lines(self.words[1:-1])
            del self.words[1:-1]

    def _row(self, row: Row) -> Iterator[Record]:
        alphabet = self.hints.alphabet
        if is_border(row.text):
            self.run.append(row)
        elif is_row(re.sub(f"(?i)[{alphabet}]", "1", row.text) if alphabet else row.text):
            row = row.cut(*BY_SYMBOL)
            if row.gap and self.count and _is_other_kind(row, self.run[-1]):
                yield from self._end_run()
            self.run.append(row)
            if not _is_padding(row):
                if self.count == self.width:  # the next grid may have another size
                    self.count, self.width = 0, len(row.cells) or 1
                self.count += 1
        else:
            yield from self._end_run()
            if not (row.text.endswith(":") and HEADING.fullmatch(row.text)):
                self.words.append((row.line, row.raw))

    def _end_run(self) -> Iterator[Record]:
        """The run as square grids, or as small puzzles of a line each."""
        rows, self.run, self.count, self.width = _bordered(self.run), [], 0, 0
        if len(rows) == 1 and re.fullmatch(r"[^\W\d_]{1,15}", rows[0].text.strip()):
            self.words.append((rows[0].line, rows[0].raw))  # it only looked like letter digits
        elif _are_small_puzzles(rows, self.hints):
            if cause := two_sizes([list(row.cells) for row in solid(rows)], self.hints):
                yield from self._drawn(failure(rows[0].line, cause))
            else:
                yield from self._entries(solid(rows))
        elif rows:
            yield from self._grids(rows)

    def _grids(self, rows: list[Row]) -> Iterator[Record]:
        parts = list(read_grids(rows, self.hints))
        has_grid, start = any(isinstance(part, Record) for part in parts), 0
        for part in parts:
            if isinstance(part, Record):
                end = bisect(rows, part.line, start, key=lambda row: row.line)
                yield from self._drawn(_remarked(part, rows[start:end]))
                start = end
            elif _are_entries(part, self.touches_list and not has_grid):
                yield from self._entries(part)
            elif len(part) > 1 or len(part[0].cells) >= 4:
                yield from self._drawn(misfit(part))
            elif not (has_grid and SIZE_LINE.fullmatch(part[0].text)) or part is parts[-1]:
                self.words.append((part[0].line, part[0].raw))

    def _entries(self, rows: list[Row]) -> Iterator[Record]:
        for row in rows:
            yield from self.listed(attempt(row.line, read_line, row.text, self.hints))

    def _drawn(self, record: Record) -> Iterator[Record]:
        """A puzzle that takes several lines."""
        if isinstance(record.content, StrayLines):
            yield record
            return
        if any(text.startswith(_NOT_WHOLE) for _, text in self.words):
            record = failure(record.line, "this is no classic board; give it as toml or json")
        self.in_list = False
        yield from self._with_title(record)

    def listed(self, record: Record) -> Iterator[Record]:
        """A one-line puzzle. Words before it are its title, or in a plain list a bad line."""
        if not self.words:
            self.in_list, self.titled = True, False
            self.records += record.weight
            yield record
            return
        if _ANSWERS.issuperset(text.strip() for _, text in self.words):
            self.in_list, self.titled = True, False
        elif not self.in_list:  # it could be a damaged puzzle; then the answers are one line short
            line, text = self.words[0]
            doubt = f"line {line} ({text.strip()[:30]!r}) was taken for a title, not a puzzle"
            record, self.titled = record.warned(doubt), True
        yield from self._bad_lines()
        self.in_list = True
        yield from self._with_title(record, is_own_kept=True)

    def _with_title(self, record: Record, is_own_kept: bool = False) -> Iterator[Record]:
        words, self.words = self.words, []
        puzzle = record.content
        if words and isinstance(puzzle, Puzzle) and not record.regions:
            if not (is_own_kept and puzzle.title):
                titles = [line for line in words if not is_aside(line[1])] or words
                number, title = titles[-1]
                words.remove((number, title))
                record = record.with_details(title=title.strip(' \t,;:"'))
        yield from unread_lines(without_title(words) if record.content is puzzle else words)
        self.records += 1
        yield record

    def _bad_lines(self) -> Iterator[Record]:
        """In a plain list each line gets an answer, unless it is a sentence or states a rule."""
        if self.in_list and not self.titled:
            words, self.words = self.words, []
            for number, text in words:
                if states_a_rule(text) or _SENTENCE.search(text) or is_aside(text):
                    yield from unread_lines([(number, text)])
                else:
                    yield attempt(number, read_line, text, self.hints)

    def finish(self) -> Iterator[Record]:
        self.titled &= self.records > 1
        yield from self._bad_lines()
        if not self.records and self.words:
            number, text = max(self.words, key=lambda line: sum(map(str.isdigit, line[1])))
            self.words.remove((number, text))
            yield attempt(number, read_line, text, self.hints)
        yield from unread_lines(self.words)

"""Cutting a text, once, into one-line puzzles and the blocks of other lines between them."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from satdoku.errors import InputError
from satdoku.files.reading import Line, plain
from satdoku.formats.record import LOOKAHEAD, Hints, Record, attempt
from satdoku.formats.sizes import ROW_OR_PUZZLE
from satdoku.formats.symbols import (
    BLANKS,
    NoRule,
    is_comment,
    refuse_scientific,
    without_box_drawing,
)
from satdoku.formats.text.one_line import (
    CLASSIC,
    HODOKU,
    WIDEST_ROW,
    find_spans,
    plain_record,
    read_line,
    record_from,
)
from satdoku.formats.text.regions import MAP_NAMES, labels_in, map_record, may_be_map
from satdoku.formats.text.rows import (
    GAP_MARKS,
    Row,
    is_border,
    is_row,
    without_habits,
)
from satdoku.model.board import MAX_SIZE

BULK_LINES = 4096
_SECTION = re.compile(r"\s*\[([a-z ]{4,20})\]\s*", re.IGNORECASE)
_PLAYERS_SECTIONS = {"state", "pencilmarks", "colours", "colors"}  # SadMan's, which look like grids
_QQWING = re.compile(
    r"Number of [\w /]+: \d+|Difficulty: \w+|Time: [\d.]+ |\d+\. Round: |\d+ puzzles? \w+ in |"
    r"The solution to the puzzle is|There (is|are) \w+ solutions?|Puzzle has no solution|"
    r"Puzzle is not possible|No solve instructions",
    re.IGNORECASE,
)
_MOVE = re.compile(r"I[0-9]{3}\s*|E[0-9]{5,11}\s*")  # Simple Sudoku saves them under the grid
_SPACES_AS_BLANKS = re.compile(r"[1-9 ]{81}")

Embedded = Callable[[Iterable[Line], Hints], Iterator[Record]]


class Block(NamedTuple):
    """Lines that are no puzzle each: rows, borders and words."""

    rows: list[Row]
    touches_list: bool = False
    goes_on: bool = False  # it is so long that its rest comes as another block


def cut(lines: Iterable[Line], hints: Hints, embedded: Embedded | None) -> Iterator[Record | Block]:
    """The loop over plain lines is the hot path of a large list, so they skip all else."""
    usual = hints.size in (None, 9) and hints.format != "grid" and not (hints.alphabet or hints.box)
    most = BULK_LINES if hints.bulk else 1
    cutter, held, first = _Cutter(hints, embedded), list[str](), 0
    streaming = False

    def release() -> Iterator[Record]:
        if held:
            yield plain_record(held[0], first)._replace(following=held[1:])
            held.clear()

    try:
        for number, text in _without_count(iter(lines)):
            if streaming and CLASSIC.fullmatch(text) and not may_be_map(text, 9):
                if not held:
                    first = number
                held.append(text)
                if len(held) >= most:
                    yield from release()
                continue
            # What comes now may belong to the last puzzle, which so needs a record of its own.
            last = [plain_record(held.pop(), number - 1)] if held else []
            found = list(cutter.feed(number, plain(text)))
            yield from chain(release(), last, found)
            streaming = usual and bool(found) and isinstance(found[-1], Record)
    except InputError:  # what was read before the file broke off still counts
        yield from release()
        raise
    yield from release()
    yield cutter.block()


def _without_count(lines: Iterator[Line]) -> Iterator[Line]:
    """Lists of puzzles often begin with their length. Any other number there is a bad line."""
    head = list(islice(lines, 1))
    if head and re.fullmatch(r"\s*[1-9][0-9]{0,8}\s*", head[0][1]):
        head += islice(lines, LOOKAHEAD)
        claimed, rest = int(head[0][1]), [text for _, text in head[1:] if text.strip()]
        fits = claimed >= len(rest) if len(head) > LOOKAHEAD else claimed == len(rest)
        if fits and len(rest[0] if rest else "") > WIDEST_ROW:
            del head[0]
    return chain(head, lines)


class _Cutter:
    """Gathers lines into a block, less comments and what other programs add to a grid."""

    def __init__(self, hints: Hints, embedded: Embedded | None) -> None:
        self.hints, self.embedded = hints, embedded
        self.widest = max([WIDEST_ROW, *(overlap.width for overlap in hints.overlaps)])
        self.rows: list[Row] = []
        self.gap, self.remark = 0, ""
        self.goes_on = False
        self.skipping = False  # within a section that a player filled in
        self.in_list = False  # a one-line puzzle stands before the block

    def block(self, before_list: bool = False, goes_on: bool = False) -> Block:
        rows, self.rows, self.goes_on = self.rows, [], goes_on
        return Block(rows, self.in_list or before_list, goes_on)

    def feed(self, number: int, raw: str) -> Iterator[Record | Block]:
        text = without_habits(raw)
        if self._is_skipped(text):
            self.gap += 2
        elif not text.strip(" ") and len(text) < 4:
            self.gap += 1
        elif is_comment(text) and not GAP_MARKS.fullmatch(text):
            if text.startswith(("#D", "# ")):  # SudoCue's description, or a plain comment
                self.remark = NoRule(raw[2:].strip())
            self.gap += 1
        else:
            row = Row(number, text, self.gap, raw=raw, remark=self.remark)
            self.gap, self.remark = 0, ""
            if found := self._entries(row):
                if self.rows or self.goes_on:
                    yield self.block(before_list=True)
                self.in_list = True
                yield from found
            else:
                self.rows.append(row)
                if len(self.rows) >= LOOKAHEAD:
                    yield self.block(goes_on=True)

    def _is_skipped(self, text: str) -> bool:
        if section := _SECTION.fullmatch(text):
            self.skipping = section[1].lower() in _PLAYERS_SECTIONS
            return self.skipping or section[1].lower() in ("puzzle", *MAP_NAMES)
        if self.skipping:
            return not re.search("[A-Za-z]{2}", text)
        return bool(_QQWING.match(text) or (len(self.rows) > 3 and _MOVE.fullmatch(text)))

    def _entries(self, row: Row) -> list[Record]:
        """What the line holds, if it cannot be a row."""
        if self.embedded and row.text.startswith('{"'):
            return list(self.embedded([(row.line, row.raw)], self.hints))
        if len(row.raw) < 14 and self.hints.format != "line" and "E" not in row.raw.upper():
            return []
        labels = labels_in(row.raw) if len(row.raw) > MAX_SIZE else ""
        record = map_record(row.line, labels, self.hints) if len(labels) > MAX_SIZE else None
        if record:
            return [record]
        if self.hints.format == "grid" or row.filler is not None or is_border(row.text):
            return []
        record = self._one_line(row)
        return [record] if record else []

    def _one_line(self, row: Row) -> Record | None:
        raw, hints = row.raw, self.hints
        # Nine words could as well be a row of a candidate grid.
        if _SPACES_AS_BLANKS.fullmatch(raw) and "  " in raw and hints.size in (None, 9):
            is_alone = not (self.rows and is_row(self.rows[-1].text))
            if is_alone and (self.in_list or len(raw.split()) > 9):
                return attempt(row.line, read_line, raw.replace(" ", "."), hints)
        wordoku = hints.alphabet and len(raw.strip()) == len(hints.alphabet) ** 2
        if wordoku or HODOKU.match(raw) or (hints.format == "line" and is_row(row.text)):
            return attempt(row.line, read_line, raw, hints)
        try:
            spans = find_spans(without_box_drawing(raw))
            if spans is None:
                refuse_scientific(raw)
                return None
        except InputError as error:
            return Record(error.at(line=row.line), row.line)
        cells = spans.puzzle.symbols
        if len(cells) <= self.widest:
            beside = spans.others or (spans.title and isinstance(cells, str))
            if spans.others and not isinstance(cells, str):
                # A wide row may pass for two small grids, but then the second is no solution.
                beside = all(s not in BLANKS for s in spans.others[0].symbols)
            if not beside or len(cells) not in ROW_OR_PUZZLE:
                return None
        return attempt(row.line, record_from, spans, hints)

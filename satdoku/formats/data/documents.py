"""JSON, JSON Lines, and lists in source code: bracketed values with labels between them."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from satdoku.errors import InputError
from satdoku.files.reading import MAX_LINE, Line, plain
from satdoku.formats.data.objects import records_in
from satdoku.formats.data.source_code import grids_in, is_code
from satdoku.formats.prose import states_a_rule
from satdoku.formats.record import MAX_NESTING, Hints, Record, attempt, failure
from satdoku.formats.sizes import HOW_TO_WRITE
from satdoku.formats.symbols import CODE_COMMENT
from satdoku.formats.text.one_line import CLASSIC, looks_like_cells, read_line
from satdoku.formats.unread import StrayLines, unread_lines
from satdoku.model.puzzle import Puzzle

_LONGEST_LITERAL = 1 << 20  # characters; Python's parser needs some hundred bytes for each
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+\'"""
_STRUCTURE = re.compile(rf"{_STRING}|{CODE_COMMENT}|[\[\]{{}}]")  # decides where a value ends
_NOT_PYTHON = re.compile(rf"({_STRING})|{CODE_COMMENT}|\b(?:null|true|false)\b|\b[a-zA-Z]\w*(?=:)")
_IN_PYTHON = {"null": "None", "true": "True", "false": "False"}
_FIELD = re.compile(r"""[\[\s]*\{\s*["'][^"']*["']\s*:""")
_NUMBERS = re.compile(r"(?:[^0-9;=(]*+[0-9]){12}[^;=(]*")  # enough for a grid, and no statement
_OPENERS = re.compile(r"[\[{]+")
_SUBSCRIPT = re.compile(r"\[\s*\w*\s*\]")  # as in `int grid[9][9] = ...`
_REMARK = re.compile(rf"{CODE_COMMENT}|\bdtype=[\w.]+")
_BRACKETED = re.compile(
    r"""[\[{(]\s*[\[{]|\[\s*\(|[\[{]\s*$|^\s*\{|^\s*\[\s*["'][^]]*$|^\s*\[\s*["'].*,.*\]\s*$|"""
    r"""^[^\[]{0,80}\[[^\]]{81}"""
)


def is_structured(line: str, first: bool) -> bool:
    found = _BRACKETED.search(line)
    return bool(found and not CLASSIC.search(line, 0, found.start()))


def _words(number: int, text: str) -> list[Line]:
    """Text outside the brackets, if it is more than a comment, punctuation or code."""
    rest = _REMARK.sub("", text)
    is_clue = len(re.findall("[0-9]+", rest)) > 3 or states_a_rule(rest)
    return [(number, text)] if is_clue or (re.search(r"\w", rest) and not is_code(rest)) else []


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a key that stands twice, the last value counts; the other stays, under a name of its own."""
    data = dict(pairs)
    if len(data) < len(pairs):
        data |= {f"{key} (repeated)": value for key, value in pairs if value != data[key]}
    return data


_JSON = json.JSONDecoder(object_pairs_hook=_object)


def _in_python(word: re.Match[str]) -> str:
    """A string stays, a comment goes, and a bare key gets its quotes."""
    return word[1] or _IN_PYTHON.get(word[0], repr(word[0]) if word[0].isidentifier() else "")


def _parsed(text: str) -> Any:
    """JSON, or a literal of Python or JavaScript. Text is parsed, and never run."""
    try:
        return _JSON.decode(text)
    except ValueError:
        unfit = SyntaxError, ValueError, TypeError, RecursionError, MemoryError
        with suppress(*unfit), warnings.catch_warnings(action="ignore"):
            literal = ast.literal_eval(_NOT_PYTHON.sub(_in_python, text[:_LONGEST_LITERAL]))
            return json.loads(json.dumps(literal))  # tuples become lists, and keys text
        raise


def _read_value(text: str, line: int, title: str, hints: Hints) -> Iterable[Record]:
    """Brackets hold data, or else code. Damaged data is not searched, since its fields matter."""
    try:
        value = _parsed(text)
    except ValueError as error:
        found = list(grids_in(text, line, hints, "" if is_code(title) else title))
        has_grid = any(not isinstance(record.content, StrayLines) for record in found)
        if not _FIELD.match(text) and (has_grid or not _NUMBERS.fullmatch(text)):
            return found
        cause = f"this is neither a square of cells nor JSON: {getattr(error, 'msg', error)!s:.80}"
        return [failure(line + getattr(error, "lineno", 1) - 1, cause)]
    return records_in(value, hints, line, title)


def _starts_anew(pending: list[str], text: str) -> bool:
    """Whether this line is the next record of JSON Lines, after one that was cut short."""
    if len(pending) != 1 or len(pending[0]) < 5:
        return False
    before, now = _OPENERS.match(pending[0]), _OPENERS.match(text)
    return bool(before and now and before[0] == now[0])


def read_structured(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    scanner, has_entry = _Scanner(hints), False
    for number, raw in lines:
        for record in scanner.feed(number, raw if '"' in raw else plain(raw)):
            has_entry |= not isinstance(record.content, StrayLines)
            yield record
    yield from unread_lines(scanner.above)
    if scanner.depth:
        yield scanner.unclosed()
    elif not has_entry:
        yield failure(1, f"no list in this text is a grid; {HOW_TO_WRITE}")


class _Scanner:
    """Follows the brackets from line to line, and reads each value where it closes."""

    def __init__(self, hints: Hints) -> None:
        self.hints = hints
        self.pending: list[str] = []  # the lines of the open value
        self.depth = self.first = self.length = 0
        self.label = ""
        self.above: list[Line] = []  # the label's line, until a value takes it
        self.has_words = False  # some have stood outside the brackets

    def unclosed(self) -> Record:
        self.depth = 0
        return failure(self.first, "a bracket on this line is never closed")

    def feed(self, number: int, text: str) -> Iterator[Record]:
        if self.depth and _starts_anew(self.pending, text):
            yield self.unclosed()
        start, outside = 0, not self.depth
        for mark in _STRUCTURE.finditer(text):
            if mark[0] in "[{":
                if not self.depth:
                    self._open(number, text[start : mark.start()])
                    start = mark.start()
                self.depth, outside = self.depth + 1, False
                if self.depth > MAX_NESTING and not self._may_nest(text):
                    cause = f"lists nest deeper than the limit of {MAX_NESTING}"
                    raise InputError(cause, "", number, mark.start() + 1)
            elif mark[0] in "]}" and self.depth:
                self.depth -= 1
                if not self.depth:
                    yield from self._close(text[start : mark.end()])
                    start = mark.end()
        if self.depth:
            self.pending.append(text[start:])
            self.length += len(text) + 1
            if self.length > MAX_LINE:
                cause = f"one value is over the limit of {MAX_LINE >> 20} MB; use JSON Lines"
                raise InputError(cause, line=self.first)
        elif outside and text.strip():
            yield from self._between(number, text)
        elif text[start:]:
            yield from unread_lines(_words(number, text[start:]))

    def _may_nest(self, text: str) -> bool:
        """satdoku's own format needs two brackets for each rule that is inside another."""
        is_ours = any('"satdoku"' in line for line in (*self.pending[:3], text))
        return is_ours and self.depth <= 4 * MAX_NESTING

    def _open(self, number: int, before: str) -> None:
        self.label = before.strip(" \t:=(,") or self.label
        self.has_words |= bool(self.label)
        self.pending, self.first, self.length = [], number, 0

    def _close(self, end: str) -> Iterator[Record]:
        value = "\n".join([*self.pending, end])
        if _SUBSCRIPT.fullmatch(value):
            return
        title = self.label.split("=")[0].strip()
        if self.above and self.above[0][1].strip(" \t:=(#/") != self.label:
            # The value has a label on its own line, so the one above is no title.
            yield from unread_lines(line for line in self.above if states_a_rule(line[1]))
        self.label, self.above = "", []
        found = _read_value(value, self.first, title, self.hints)
        if self.has_words and len(re.findall("[0-9]", value)) < 12:
            found = list(found)
            if not any(isinstance(record.content, Puzzle) for record in found):
                found = grids_in(value, self.first, self.hints)  # a program's other lists
        yield from found

    def _between(self, number: int, text: str) -> Iterator[Record]:
        cells = "".join(text.split()[:100])
        if len(cells) >= 16 and looks_like_cells(cells[:36]):
            yield attempt(number, read_line, text, self.hints)
        else:
            if words := _words(number, text):
                yield from unread_lines(self.above)
                self.above = words
            self.label = text.strip(" \t:=(#/")

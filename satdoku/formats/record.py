"""What readers are told, what they give, and the limits that they keep."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from satdoku.errors import InputError, OptionError, PuzzleError
from satdoku.files.reading import MAX_LINE, Line
from satdoku.formats.symbols import ZERO_BASED
from satdoku.formats.text.known_layouts import Overlap, layout_name, overlaps
from satdoku.model.board import SIZES, Board, boxed_board
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, Unread, with_details

MAX_NESTING = 32
LOOKAHEAD = 2000  # lines that may be held back to tell one format from another
HEAD_LINES = 200  # that may be read to find the format, or a header

_OTHER_SIZE = "this is a {0}x{0} puzzle, but size {1} was asked for"
_RANGE = re.compile("([0-9A-Z])-([0-9A-Z])")


def _spelled_out(span: re.Match[str]) -> str:
    return ZERO_BASED[ZERO_BASED.index(span[1]) : ZERO_BASED.index(span[2]) + 1]


def _whole_size(size: Any) -> int:
    try:
        return int(size) if isinstance(size, str) else operator.index(size)
    except (TypeError, ValueError):
        raise OptionError(f"the size is a whole number, such as 9, not {size!r:.20}") from None


def never(line: int) -> bool:
    return False


@frozen_dataclass
class Hints:
    """What the user says about the input, for when its content cannot settle it."""

    format: str | None = None
    size: int | None = None
    box: tuple[int, int] | None = None
    alphabet: str | None = None  # the symbols for 1, 2, ...
    bulk: bool = False  # let records carry the plain lines that follow them
    is_awaited: Callable[[int], bool] = never  # for a pipe: see `Pipe.is_awaited`
    layout: str | None = None  # a name, or the corners of overlapping grids
    meanings: tuple[tuple[str, str], ...] = ()  # the name of a drawing, and its rule

    def __post_init__(self) -> None:
        for name in "format", "alphabet", "layout":
            text = getattr(self, name)
            if not isinstance(text, str | None):
                raise OptionError(f"the {name} is given as text, not as {text!r:.30}")
        for name, meaning in self.meanings:
            if not (isinstance(name, str) and isinstance(meaning, str)):
                raise OptionError('meanings are text, as in {"green-lines": "whispers:gap=4"}')
        if self.size is not None:
            object.__setattr__(self, "size", _whole_size(self.size))
        if self.alphabet:
            symbols = _RANGE.sub(_spelled_out, self.alphabet.upper())
            distinct = len(set(filter(str.isalnum, symbols)))
            if distinct != len(symbols) or self.size not in (None, distinct):
                raise OptionError(f"the alphabet {symbols} needs a digit or letter for each value")
            object.__setattr__(self, "alphabet", symbols)
            object.__setattr__(self, "size", len(symbols))
        if self.box:
            object.__setattr__(self, "box", tuple(self.box))
            cells = self.box[0] * self.box[1]
            if min(self.box) < 1 or self.size not in (None, cells):
                raise OptionError(f"boxes of {self.box[0]}x{self.box[1]} do not fit the size")
            object.__setattr__(self, "size", cells)
        if self.size is not None and self.size not in SIZES:
            raise OptionError(f"boards run from size {SIZES[0]} to {SIZES[-1]}, not {self.size}")
        if self.layout is not None:
            object.__setattr__(self, "layout", layout_name(self.layout))
            if self.overlaps and self.size not in (None, self.overlaps[0].size):
                raise OptionError(f"the layout {self.layout} has 9x9 grids; or give corners")

    @property
    def overlaps(self) -> list[Overlap]:
        """The overlapping grids that the input may hold."""
        return overlaps(self.layout, self.size, self.box)

    def board(self, size: int, drawn: tuple[int, int] | None = None) -> Board:
        """The board for a puzzle of this size, whose borders may have shown its boxes."""
        if self.size not in (None, size):
            raise InputError(_OTHER_SIZE.format(size, self.size))
        return boxed_board(size, self.box or drawn)

    def unmet(self, puzzle: Puzzle) -> str:
        """Why a puzzle that was read is not what was asked for; or nothing."""
        size, box, alphabet = puzzle.size, self.box, self.alphabet
        if self.layout and not self._has_layout(puzzle):
            return f"this puzzle does not fit the layout {self.layout}, so --layout cannot apply"
        if len(puzzle.board.grids) > 1 and self.size != size:
            size = len(puzzle.board.digits)
        if self.size not in (None, size):
            return _OTHER_SIZE.format(size, self.size)
        if box and box != puzzle.board.box:
            return f"this puzzle states its own regions, so --box {box[0]}x{box[1]} cannot apply"
        if alphabet and alphabet != (puzzle.alphabet.upper() or ZERO_BASED[1 : size + 1]):
            return f"this format numbers its digits from 1, so --alphabet {alphabet} cannot apply"
        return ""

    def _has_layout(self, puzzle: Puzzle) -> bool:
        board = puzzle.board
        if self.overlaps:
            return any(set(board.grids) == set(overlap.board.grids) for overlap in self.overlaps)
        has = {"killer": puzzle.rules, "jigsaw": not board.box, "single": len(board.grids) == 1}
        return bool(has[str(self.layout)])


class Record(NamedTuple):
    """One entry of a file: a puzzle, or the error that stands in its place."""

    content: Puzzle | InputError
    line: int = 0
    solution: Grid | InputError | None = None
    warnings: Sequence[str] = ()
    source: str = ""
    following: Sequence[str] = ()  # with `Hints.bulk`: the next lines, each a classic puzzle
    is_entered: bool = False  # `solution` is digits typed into an editor, not stored as the answer
    regions: Board | None = None  # what this entry draws, if it may be the map of its neighbour
    has_map: bool = False  # the puzzle took its regions from such an entry
    map_below: Board | None = None  # that entry stood after the puzzle

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle; or its error is raised."""
        if isinstance(self.content, InputError):
            raise self.content
        return self.content

    def warned(self, *doubts: str) -> Record:
        return self._replace(warnings=[*self.warnings, *doubts])

    def with_details(self, **details: Any) -> Record:
        """With another title or the like. An error stays as it is."""
        if isinstance(self.content, InputError):
            return self
        return self._replace(content=with_details(self.content, **details))

    def with_unread(self, items: Sequence[Unread]) -> Record:
        if not items or isinstance(self.content, InputError):
            return self
        return self.with_details(unread=tuple(dict.fromkeys([*self.content.unread, *items])))

    def guessed(self, *doubts: str) -> Record:
        """The input has another reading, so only a unique solution bears this one out."""
        return self.with_unread([Unread("guess", doubt, doubt) for doubt in doubts]).warned(*doubts)

    @property
    def weight(self) -> int:
        return 1 + len(self.following)

    @property
    def place(self) -> str:
        return f"{self.source}, line {self.line}" if self.line else self.source


def attempt(line: int, read: Callable[..., Puzzle | Record], *arguments: object) -> Record:
    """The record that `read` makes, or one that holds its error."""
    try:
        made = read(*arguments)
    except InputError as error:
        return Record(error.at(line=line), line)
    except PuzzleError as error:
        return Record(InputError(str(error), line=line), line)
    if isinstance(made, Record):
        return Record(made.content, line, made.solution, made.warnings, is_entered=made.is_entered)
    return Record(made, line)


def failure(line: int, cause: str) -> Record:
    return Record(InputError(cause, line=line), line)


def whole(lines: Iterable[Line]) -> str:
    """The text of a document that cannot be streamed."""
    parts, length = [], 0
    for number, text in lines:
        length += len(text) + 1
        if length > MAX_LINE:
            raise InputError(f"the document is over the limit of {MAX_LINE >> 20} MB", line=number)
        parts.append(text)
    return "\n".join(parts)

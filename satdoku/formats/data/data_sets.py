"""Tables with a header and a puzzle in each row: CSV and TSV."""

import csv
import math
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from satdoku.errors import InputError
from satdoku.files.reading import Line, plain
from satdoku.files.writing import FORMULA_STARTS, csv_line
from satdoku.formats.data.objects import (
    AUTHOR_NAMES,
    PUZZLE_NAMES,
    SOLUTION_NAMES,
    TITLE_NAMES,
    credited,
    entry,
    find_name,
    one_puzzle,
)
from satdoku.formats.editors.detect import is_whole_link
from satdoku.formats.record import Hints, Record, attempt
from satdoku.formats.symbols import SCIENTIFIC, delimiter_of, grid_line, is_cell, is_comment, tidied
from satdoku.formats.text.one_line import looks_like_cells
from satdoku.formats.unread import (
    is_harmless,
    is_prose,
    unread_lines,
    without_title,
)
from satdoku.model.cell import to_cell
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle

_CELL_NAME = re.compile("r[0-9]{1,2}c[0-9]{1,2}", re.IGNORECASE)
_LAST_RESORTS = "clues", "hints", "start", "task"  # beside a puzzle, they are counts or times
_LINK_NAMES = ("encodedpuzzle",)  # Sudoku-Bench's; the other columns repeat what it holds
_MOST_LINES_IN_A_FIELD = 80


class Columns(NamedTuple):
    """Where things stand in a row. A puzzle takes one column, or one for each cell."""

    puzzle: Sequence[int]
    solution: Sequence[int]
    others: dict[int, str]  # the names of those that may say something
    width: int  # of the header

    def fit(self, row: Sequence[str]) -> bool:
        """Whether a row bears the header out; a title such as `Puzzle,,,` has a grid below it."""
        if len(self.puzzle) > 1:
            return len(row) >= len(self.puzzle)
        field = plain("".join(row[self.puzzle[0] :][:1])).strip()
        words = field.split()
        if len(words) >= 16 and all(map(is_cell, words)):
            return True
        is_cells = len(field) >= 16 and looks_like_cells(field)
        return is_cells or bool(SCIENTIFIC.fullmatch(field)) or is_whole_link(field)

    def record(self, row: Sequence[Any], hints: Hints) -> Record:
        if len(row) <= max(self.puzzle):
            raise InputError(f"this row ends before the puzzle's column, after field {len(row)}")
        rest = {
            name: _unguarded(row[i]) if i < len(row) else None for i, name in self.others.items()
        }
        for i in range(self.width, len(row)):
            rest[str(i + 1)] = _unguarded(row[i])
        value, solution = _cells(row, self.puzzle), _cells(row, self.solution)
        if not rest:
            return entry(value, solution, rest, hints)
        link = find_name(tuple(rest), _LINK_NAMES)
        if link and is_whole_link(str(rest[link])):
            return credited(one_puzzle(rest[link], hints), rest)
        return credited(entry(value, solution, rest, hints, "column"), rest)


def _unguarded(value: Any) -> Any:
    """A field without its padding, or the apostrophe that keeps a spreadsheet from running it."""
    if not isinstance(value, str):
        return value
    is_guarded = value[:1] == "'" and value[1:].startswith(FORMULA_STARTS)
    return value[1:] if is_guarded else value.strip()


def columns_named(names: tuple[str, ...]) -> Columns | None:
    puzzle, solution = _a_column_a_cell(names) or _a_column_each(names)
    if not puzzle:
        return None
    wanted = [find_name(names, kind) for kind in (TITLE_NAMES, AUTHOR_NAMES, _LINK_NAMES)]
    others: dict[int, str] = {}
    for i, name in enumerate(names):
        is_index = i == 0 and not name.strip()
        is_mute = is_index or (is_harmless(name) and not is_prose(name))
        if name in wanted or not (is_mute or i in puzzle or i in solution):
            is_own = name.strip() and names.index(name) == i
            others[i] = name.strip() if is_own else str(i + 1)
    return Columns(puzzle, solution, others, len(names))


def _a_column_a_cell(names: tuple[str, ...]) -> tuple[list[int], list[int]] | None:
    """The columns of the puzzle and of its solution, if their names have numbers."""
    numbered = [i for i, name in enumerate(names) if re.search("[0-9]", name)]
    if all(_CELL_NAME.fullmatch(names[i].strip()) for i in numbered):
        numbered.sort(key=lambda i: to_cell(names[i]))
    if len(numbered) > 36 and len(set(names)) == len(names):
        for parts in 1, 2:
            cells = len(numbered) // parts
            if math.isqrt(cells) ** 2 * parts == len(numbered):
                return numbered[:cells], numbered[cells:]
    return None


def _a_column_each(names: tuple[str, ...]) -> tuple[list[int], list[int]]:
    puzzle, solution = find_name(names, PUZZLE_NAMES), find_name(names, SOLUTION_NAMES)
    if solution and not puzzle:
        # Any other name will do beside a solution, if it speaks of a puzzle.
        alike = (name for name in names if re.search("|".join(PUZZLE_NAMES[:8]), name.lower()))
        puzzle = next((name for name in alike if "id" not in name.lower()), None)
    puzzle = puzzle or find_name(names, _LAST_RESORTS + _LINK_NAMES)
    return [names.index(puzzle)] if puzzle else [], [names.index(solution)] if solution else []


def _cells(row: Sequence[Any], columns: Sequence[int]) -> Any:
    """One field, or a list of them where each holds a cell."""
    if len(columns) == 1 and columns[0] < len(row):
        return row[columns[0]]
    return [row[i] for i in columns if i < len(row)]


def _fields(text: str, delimiter: str) -> list[str]:
    if '"' not in text:
        return text.split(delimiter)
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"bad CSV: {error}") from None


class TableHead(NamedTuple):
    line: int
    delimiter: str
    columns: Columns

    def fits(self, text: str) -> bool:
        return self.columns.fit(_fields(text[: 1 << 16], self.delimiter))


def header_in(line: Line) -> TableHead | None:
    """The header that this line would be, if it names the columns of a table."""
    number, text = line[0], plain(line[1])
    delimiter = delimiter_of(text)
    if delimiter not in text or len(text) > 1 << 16:
        return None
    columns = columns_named(tuple(_fields(text, delimiter)))
    return columns and TableHead(number, delimiter, columns)


def _rows(lines: Iterator[Line], header: TableHead) -> Iterator[Line]:
    """A quoted field may span lines, but a stray quote must not swallow the rows after it."""
    ahead: deque[Line] = deque()
    while line := (ahead.popleft() if ahead else next(lines, None)):
        number, text = line
        if text.count('"') % 2:
            ahead.extend(islice(lines, _MOST_LINES_IN_A_FIELD - len(ahead)))
            for count, (_, more) in enumerate(ahead, 1):
                if more.count('"') % 2:
                    parts = [text, *(more for _, more in islice(ahead, count))]
                    if not (header.fits(text) and header.fits(more)):
                        text, ahead = "\n".join(parts), deque(islice(ahead, count, None))
                    break
                if header.fits(more):
                    break
        yield number, text


def read_dataset(lines: Iterable[Line], header: TableHead, hints: Hints) -> Iterator[Record]:
    def read(text: str) -> Record:
        return header.columns.record(_fields(text, header.delimiter), hints)

    names, above = "", list[Line]()
    for number, text in _rows(iter(lines), header):
        if number < header.line:
            if text.strip(' \t\xa0,;|"-:') and not is_comment(text):
                above.append((number, text))
        elif number == header.line:
            names = text
            yield from unread_lines(without_title(above))
        elif text.strip(' \t\xa0,;|"-:') and text != names:
            if text[0] == '"' or not is_comment(text) or header.fits(text):
                yield attempt(number, read, text)


def data_row(delimiter: str, puzzle: Puzzle, solution: Grid | None) -> str:
    grids = (grid_line(grid, puzzle) if grid else "" for grid in (puzzle.givens, solution))
    return csv_line([tidied(puzzle.title), *grids], delimiter).removesuffix("\n")

"""Excel workbooks and Parquet files, whose libraries come with the `tables` extra.

In a sheet the blanks are empty cells, so the task is to find where a grid stands.
"""

import importlib
import re
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import IO, Any

from satdoku.errors import InputError, missing_extra
from satdoku.files.reading import Line
from satdoku.formats.data.data_sets import Columns, columns_named
from satdoku.formats.data.objects import SOLUTION_NAMES, find_name
from satdoku.formats.detect import read_data_set
from satdoku.formats.neighbours import settled
from satdoku.formats.record import HEAD_LINES, Hints, Record, attempt
from satdoku.formats.sizes import USUAL_SIZES
from satdoku.formats.text.grids import grid_record
from satdoku.formats.text.rows import MISSING, Row
from satdoku.formats.unread import unread_in
from satdoku.model.board import MAX_SIZE, SIZES
from satdoku.model.puzzle import Unread

MAX_UNPACKED = 1 << 29  # bytes in a workbook, and in one row group of a Parquet file
MAX_COLUMNS = 3000
_ADVICE = "draw a border around the grid, or write 0 in its blanks"

Values = dict[tuple[int, int], Any]  # the filled cells, by row and column from 0
Place = tuple[range, range, list[str]]  # a grid's rows and columns, and any doubt about them


def _rows(sheet: Any, values_only: bool = True) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()
    return (row[:MAX_COLUMNS] for row in sheet.iter_rows(values_only=values_only))


def _head(rows: Iterator[Sequence[Any]]) -> Iterator[tuple[tuple[int, int], Any]]:
    first = enumerate(islice(rows, HEAD_LINES))
    return (((r, c), cell) for r, row in first for c, cell in enumerate(row) if cell is not None)


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() and value < 1e6 else value


def _is_note(value: Any) -> bool:
    """Whether a cell holds a few words, with letters in them."""
    if not isinstance(value, str) or re.search(r"[0-9._*?-]{14}|\S{81}", value):
        return False
    return bool(re.search(r"[^\W\d_]{3}", value))


def _values(sheet: Any) -> Iterator[Any]:
    return (value for row in _rows(sheet) for value in row if value is not None)


def _frame(sheet: Any) -> tuple[range, range]:
    """The rows and the columns between the outermost borders."""
    across, down = set[int](), set[int]()
    for (r, c), cell in _head(_rows(sheet, values_only=False)):
        sides = (getattr(cell.border, side, None) for side in ("top", "bottom", "left", "right"))
        places = (across, r), (across, r + 1), (down, c), (down, c + 1)
        for side, (lines, place) in zip(sides, places, strict=True):
            if side and side.style:
                lines.add(place)
    rows, columns = (range(min(s, default=0), max(s, default=0)) for s in (across, down))
    return rows, columns


def _place(sheet: Any, values: Values, size: int | None) -> Place | None:
    """Where the sheet's one grid stands; None if it holds something else."""
    digits = {at: value for at, value in values.items() if not _is_note(value)}
    if not digits or not all(type(v) is int and 0 <= v <= MAX_SIZE for v in digits.values()):
        return None
    rows, columns = _frame(sheet)
    is_square = len(rows) == len(columns) in SIZES and size in (None, len(rows))
    if is_square and all(r in rows and c in columns for r, c in digits):
        return rows, columns, []
    first = [value for (r, _), value in digits.items() if r == 0]
    if len(first) >= 4 and first == list(range(len(first))):  # a data frame's column numbers
        digits = {at: value for at, value in digits.items() if at[0]} or digits
    return _around(digits, [r for r, _ in values.keys() - digits.keys()], size)


def _around(digits: Values, noted: list[int], size: int | None) -> Place | None:
    """The square that covers the digits, under any of the `noted` rows that stand above them."""
    (top, bottom), (left, right) = (
        (min(axis), max(axis) + 1) for axis in zip(*digits, strict=True)
    )
    highest = max(digits.values())
    least = max(highest, bottom - top, right - left)
    if least > (size or highest + (least in USUAL_SIZES)) or (size or least) not in SIZES:
        return None
    size = size or least
    below = max((r + 1 for r in noted if r < top), default=0)
    row, column, doubts = max(below, bottom - size), max(0, right - size), []
    if (row, column) != (top, left):  # the square could begin in several places
        if (row, column) != (below, 0):
            raise InputError(f"an edge of the grid is empty, so its place is open; {_ADVICE}")
        doubts.append(f"the grid was taken to start at A{below + 1}; if it does not, {_ADVICE}")
    return range(row, row + size), range(column, column + size), doubts


def _as_csv(sheet: Any, width: int) -> Iterator[Line]:
    """Data sets, triples, lists and stacked grids are the same as in plain text."""
    for number, row in enumerate(_rows(sheet), 1):
        cells = ["" if v is None else str(_whole(v)) for v in row] + [""] * (width - len(row))
        quoted = ('"' + c.replace('"', '""') + '"' if re.search('[,"\n]', c) else c for c in cells)
        yield from ((number, text) for text in ",".join(quoted).split("\n"))


def _read_sheet(sheet: Any, hints: Hints, with_formulas: Callable[[str], Any]) -> Iterator[Record]:
    """`with_formulas` opens a sheet by title, with formulas for values."""
    unread = _rows(sheet)
    values = {at: _whole(value) for at, value in _head(unread)}
    is_short = not any(value is not None for row in unread for value in row)
    try:
        found = is_short and _place(sheet, values, hints.size)
    except InputError as error:
        return iter([Record(error)])
    if not found:
        width = max((c + 1 for _, c in values), default=0)
        return settled(read_data_set(_as_csv(sheet, width), hints))
    rows, columns, doubts = found
    notes = {(r, c): v for (r, c), v in values.items() if r not in rows or c not in columns}
    notes = {at: value for at, value in notes.items() if _is_note(value)}
    title = notes.pop(max((at for at in notes if at[0] < rows[0]), default=(-1, -1)), "")
    symbols = {at: MISSING.sub(".", str(value)) for at, value in values.items()}
    square = [
        Row(
            r + 1,
            "",
            cells=[symbols.get((r, c), ".") for c in columns],
            columns=[c + 1 for c in columns],
        )
        for r in rows
    ]
    record = grid_record(square, hints).with_details(title=title.strip(' \t,;:"'))
    beside = unread_in((r + 1, note) for (r, _), note in notes.items())
    # A program that writes a formula does not work it out, and then the cell looks empty.
    if empty := dict(_head(_rows(with_formulas(sheet.title)))).keys() - values.keys():
        r, c = min(empty)
        place = f"row {r + 1}, column {c + 1}"
        doubts.append(f"the formula in {place} has no value, and is read as a blank")
    return iter([record.with_unread(beside).guessed(*doubts)])


def _library(name: str, kind: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        cause = f"{kind} files need the extra {missing_extra('tables')}"
        raise InputError(cause) from None


@contextmanager
def _seekable(stream: IO[bytes], kind: str) -> Iterator[IO[bytes]]:
    """A copy that can seek. The libraries raise errors of every kind on a damaged file."""
    try:
        with tempfile.TemporaryFile() as copy:
            while copy.tell() < 16 * MAX_UNPACKED and (block := stream.read(1 << 20)):
                copy.write(block)
            copy.seek(0)
            yield copy
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"this is not a readable {kind} file: {error!s:.100}") from None


def read_xlsx(stream: IO[bytes], hints: Hints) -> Iterator[Record]:
    with _seekable(stream, "Excel") as file:
        members = zipfile.ZipFile(file).infolist()
        if not any(member.filename.startswith("xl/") for member in members):
            raise InputError("this is a ZIP archive, not a workbook; unpack it first")
        if sum(member.file_size for member in members) > MAX_UNPACKED:
            raise InputError(f"the workbook unpacks to over the limit of {MAX_UNPACKED >> 20} MB")
        _library("defusedxml", "Excel")  # with it, openpyxl refuses XML entities

        @cache
        def book(values: bool) -> Any:
            with warnings.catch_warnings(action="ignore"):
                load = _library("openpyxl", "Excel").load_workbook
                return load(file, read_only=True, data_only=values)

        every = book(True).worksheets
        chosen = [sheet for sheet in every if not all(map(_is_note, _values(sheet)))] or every
        others = [sheet for sheet in every if sheet not in chosen and any(_values(sheet))]
        notes = [Unread("block", f"the sheet {sheet.title!r}") for sheet in others]
        for sheet in chosen:
            for record in _read_sheet(sheet, hints, lambda title: book(False)[title]):
                bad = record.content
                if isinstance(bad, InputError):
                    cause = f"in sheet {sheet.title!r}: {bad.cause}"
                    yield Record(InputError(cause, line=bad.line), record.line)
                else:
                    yield record.with_unread(notes)


def read_parquet(stream: IO[bytes], hints: Hints) -> Iterator[Record]:
    """A record's `line` is its row, from 1."""
    parquet = _library("pyarrow.parquet", "Parquet")
    with _seekable(stream, "Parquet") as file:
        table = parquet.ParquetFile(file)
        names, facts = tuple(table.schema_arrow.names), table.metadata
        columns = columns_named(names)
        if columns is None and len(names) == 1 and find_name(names, SOLUTION_NAMES) is None:
            columns = Columns([0], [], {}, 1)
        if columns is None:
            raise InputError(f"no column is named like 'puzzle'; there are {', '.join(names):.200}")
        groups = map(facts.row_group, range(facts.num_row_groups))
        if any(group.total_byte_size > MAX_UNPACKED for group in groups):
            raise InputError(f"a row group unpacks to over the limit of {MAX_UNPACKED >> 20} MB")
        batches = (batch.to_pydict().values() for batch in table.iter_batches(batch_size=1024))
        rows = (row for batch in batches for row in zip(*batch, strict=True))
        for number, row in enumerate(rows, 1):
            yield attempt(number, columns.record, row, hints)

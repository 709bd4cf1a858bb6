"""Excel workbooks and Parquet files, whose libraries come with the `tables` extra."""

from __future__ import annotations

import csv
import importlib
import io
import re
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

from satdoku.errors import InputError
from satdoku.formats.dataset import Columns
from satdoku.formats.record import USUAL_SIZES, Hints, Line, Record, attempt
from satdoku.formats.values import SOLUTION_NAMES, find_name

MAX_UNPACKED = 1 << 29  # bytes in a workbook, and in one row group of a Parquet file
MAX_COLUMNS = 3000
INSTALL = 'pip install ".[tables]"'

ReadLines = Callable[[Iterator[Line], Hints], Iterator[Record]]


def _library(name: str, kind: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise InputError(
            f"{kind} files need the extra satdoku[tables]; in the checkout, run: {INSTALL}"
        ) from None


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


def _has_column_numbers(rows: list[Any], width: int) -> bool:
    """Whether the first row is a header: one row too many, or with a 0 where blanks are empty."""
    first = list(rows[0]) if rows else []
    if first == list(range(width)) and not any(0 in row for row in rows[1:]):
        return width > 0
    return len(rows) > width and first in (list(range(width)), list(range(1, width + 1)))


def _sheet_lines(sheet: Any) -> Iterator[Line]:
    """A sheet as CSV. Cells have fixed places, so a grid's empty last rows can be filled in."""
    sheet.reset_dimensions()
    rows = (row[:MAX_COLUMNS] for row in sheet.iter_rows(values_only=True))
    head = list(islice(rows, 200))
    width = max(map(len, head), default=0)
    body = head[_has_column_numbers(head, width) :]
    values = [value for row in body for value in row if value is not None]
    if values and all(type(value) is int and 0 <= value <= 36 for value in values):
        size = max(width, len(body), *values)
        if size == max(values) or (size == max(values) + 1 and size in USUAL_SIZES):
            head, width = head + [()] * (size - len(body)), size
    for number, row in enumerate(chain(head, rows), 1):
        text = io.StringIO()
        cells = (int(v) if isinstance(v, float) and v.is_integer() and v < 1e6 else v for v in row)
        csv.writer(text, lineterminator="").writerow([*cells, *[""] * (width - len(row))])
        yield number, text.getvalue().replace("\n", " ")


def _may_hold_puzzles(sheet: Any) -> bool:
    """Not a sheet of notes: every filled cell of that is a few words, with letters in them."""
    sheet.reset_dimensions()
    values = (v for row in sheet.iter_rows(values_only=True) for v in row if v is not None)
    return not all(isinstance(v, str) and _is_note(v) for v in values)


def _is_note(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]{3}", text)) and not re.search(r"[0-9._*?-]{14}|\S{81}", text)


def read_xlsx(stream: IO[bytes], hints: Hints, read_lines: ReadLines) -> Iterator[Record]:
    with _seekable(stream, "Excel") as file:
        members = zipfile.ZipFile(file).infolist()
        if not any(member.filename.startswith("xl/") for member in members):
            raise InputError("this is a ZIP archive, not a workbook; unpack it first")
        if sum(member.file_size for member in members) > MAX_UNPACKED:
            raise InputError(f"the workbook unpacks to over the limit of {MAX_UNPACKED >> 20} MB")
        _library("defusedxml", "Excel")  # with it, openpyxl refuses XML entities
        with warnings.catch_warnings(action="ignore"):
            book = _library("openpyxl", "Excel").load_workbook(file, read_only=True, data_only=True)
        sheets = list(filter(_may_hold_puzzles, book.worksheets))
        for sheet in sheets or book.worksheets:
            for record in read_lines(_sheet_lines(sheet), hints):
                if isinstance(error := record.content, InputError):
                    cause = f"in sheet {sheet.title!r}: {error.cause}"
                    record = Record(InputError(cause, line=error.line), record.line)
                yield record


def read_parquet(stream: IO[bytes], hints: Hints) -> Iterator[Record]:
    """A record's `line` is its row, from 1."""
    parquet = _library("pyarrow.parquet", "Parquet")
    with _seekable(stream, "Parquet") as file:
        table = parquet.ParquetFile(file)
        names, facts = table.schema_arrow.names, table.metadata
        columns = Columns.named(names)
        if columns is None and len(names) == 1 and find_name(names, SOLUTION_NAMES) is None:
            columns = Columns([0], [], None)
        if columns is None:
            raise InputError(f"no column is named like 'puzzle'; there are {', '.join(names):.200}")
        if any(
            facts.row_group(i).total_byte_size > MAX_UNPACKED for i in range(facts.num_row_groups)
        ):
            raise InputError(f"a row group unpacks to over the limit of {MAX_UNPACKED >> 20} MB")
        batches = (batch.to_pydict().values() for batch in table.iter_batches(batch_size=1024))
        rows = (row for batch in batches for row in zip(*batch, strict=True))
        for number, row in enumerate(rows, 1):
            yield attempt(number, columns.record, row, hints)

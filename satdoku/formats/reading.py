"""Reading puzzles from files, streams, text and lists."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from satdoku.errors import InputError, SatdokuWarning
from satdoku.formats.detect import read_bytes, read_lines
from satdoku.formats.lists import from_values
from satdoku.formats.oneline import classic_line
from satdoku.formats.record import Hints, Record, attempt
from satdoku.formats.source import numbered_lines, opened
from satdoku.formats.symbols import alphabet_doubts
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle

Source = str | os.PathLike[str] | IO[bytes] | IO[str]


def _from_stream(stream: Any, hints: Hints) -> Iterator[Record]:
    if isinstance(stream, io.TextIOBase):
        text: Any = stream
        return read_lines(numbered_lines(text), hints)
    return read_bytes(stream, hints)


def _from_source(source: Source, hints: Hints) -> Iterator[Record]:
    if isinstance(source, str | os.PathLike):
        with opened(source) as stream:
            yield from _from_stream(stream, hints)
    else:
        yield from _from_stream(source, hints)


def records(source: Source, hints: Hints, name: str = "") -> Iterator[Record]:
    """Every entry of a source, bad ones too. There is always at least one, and nothing raises."""
    if not name:
        is_path = isinstance(source, str | os.PathLike)
        name = str(source if is_path else getattr(source, "name", ""))
    empty = True
    try:
        for content, line, solution, notes, _, following in _from_source(source, hints):
            empty = False
            if isinstance(content, InputError):
                content = content.at(name)
            elif content.alphabet and not hints.alphabet:
                notes = [*notes, *alphabet_doubts(content)]
            yield Record(content, line, solution, notes, name, following)
        if empty:
            raise InputError("there is no puzzle: the input is empty, or all comments", line=1)
    except InputError as error:
        yield Record(error.at(name), error.line, source=name)


def text_records(text: str, hints: Hints, name: str = "") -> Iterator[Record]:
    return records(io.StringIO(text, newline=None), hints, name)


def _unwrapped(record: Record) -> Puzzle:
    if isinstance(record.content, InputError):
        raise record.content
    for note in record.warnings:
        warnings.warn(note, SatdokuWarning, stacklevel=3)
    return record.content


def only(found: Iterable[Record]) -> Record:
    """The one record of a source that must hold exactly one puzzle."""
    first, *more = islice(found, 2)
    for record in first, *more:
        if isinstance(record.content, InputError):
            raise record.content
    if more:
        raise InputError("expected one puzzle, but here is a second", more[0].source, more[0].line)
    return first


def parse(
    data: Any,
    *,
    size: int | None = None,
    box: tuple[int, int] | None = None,
    format: str | None = None,
    alphabet: str | None = None,
) -> Puzzle:
    """One puzzle from text, nested lists or an array. The data is copied, never changed."""
    hints = Hints(format, size, box, alphabet)
    if isinstance(data, Puzzle):
        return data
    if isinstance(data, Grid):
        return Puzzle(data.board, givens=data)
    if isinstance(data, bytes):
        return _unwrapped(only(records(io.BytesIO(data), hints)))
    if isinstance(data, str):
        quick = None if format else classic_line(data.rstrip("\n"), hints)
        return quick or _unwrapped(only(text_records(data, hints)))
    return _unwrapped(attempt(0, from_values, data, hints))


def load(
    source: Source,
    *,
    size: int | None = None,
    box: tuple[int, int] | None = None,
    format: str | None = None,
    alphabet: str | None = None,
) -> Puzzle:
    """The puzzle in a file that holds exactly one."""
    return _unwrapped(only(records(source, Hints(format, size, box, alphabet))))


def read(
    source: Source,
    *,
    size: int | None = None,
    box: tuple[int, int] | None = None,
    format: str | None = None,
    alphabet: str | None = None,
) -> Iterator[Puzzle]:
    """The puzzles in a file, streamed.

    A bad record raises `InputError` in its place. Catch it, and the same iterator goes on.
    """
    return map(_unwrapped, records(source, Hints(format, size, box, alphabet)))

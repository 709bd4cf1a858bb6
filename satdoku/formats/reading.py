"""Reading puzzles from files, streams, text and lists."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from satdoku.errors import InputError, OptionError, SatdokuWarning
from satdoku.files.reading import Pipe, numbered_lines, opened
from satdoku.formats.data.cells import from_values
from satdoku.formats.detect import read_bytes, read_lines
from satdoku.formats.record import Hints, Record, attempt, failure
from satdoku.formats.symbols import alphabet_doubts, layout_doubts
from satdoku.formats.text.one_line import classic_line, expanded
from satdoku.formats.unread import unread_title
from satdoku.model.board import Board, to_box
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, Unread

Source = str | os.PathLike[str] | IO[bytes] | IO[str]


def _from_source(source: Any, hints: Hints) -> Iterator[Record]:
    if isinstance(source, str | os.PathLike):
        with opened(source) as stream:
            yield from _from_source(stream, hints)
        return
    is_text = isinstance(source.read(0), str)
    if not (hasattr(source, "seekable") and source.seekable()):
        source = Pipe(source)
        hints = replace(hints, is_awaited=source.is_awaited)
    if is_text:
        yield from read_lines(numbered_lines(source), hints)
    else:
        yield from read_bytes(source, hints)


def _with_all_unread(found: Iterator[Record]) -> Iterator[Record]:
    """A title may name a rule. One above the first puzzle holds for those that have no title too."""
    heading: list[Unread] | None = None
    for record in found:
        puzzle = record.content
        if isinstance(puzzle, InputError):
            yield record
            continue
        if puzzle.title:
            record = record.with_unread(unread_title(puzzle))
        if heading is None:
            heading = [item for item in record.puzzle.unread if item.kind == "title"]
        elif heading and puzzle.title:
            heading = []
        if heading or record.puzzle.unread:  # no longer plain lines, to be answered in bulk
            yield from (one.with_unread(heading) for one in expanded(record))
        else:
            yield record


def _with_meanings(puzzle: Puzzle, hints: Hints) -> Puzzle:
    from satdoku.formats.meanings import with_meanings, with_suggestions  # the rules load slowly

    return with_suggestions(with_meanings(puzzle, hints.meanings) if hints.meanings else puzzle)


def _checked(record: Record, hints: Hints) -> Record:
    """Whatever the format, an option is honoured or is an error."""
    puzzle = record.puzzle
    if hints.size or hints.layout:
        if cause := hints.unmet(puzzle):
            return failure(record.line, cause)
    if puzzle.size > 9 and not hints.alphabet:
        record = record.warned(*alphabet_doubts(puzzle))
        if not (hints.size or hints.layout):
            record = record.guessed(*layout_doubts(puzzle))
    if record.puzzle.unread and isinstance(record.solution, Grid) and not record.is_entered:
        record = record.with_details(stored=record.solution)
    if puzzle.drawings or hints.meanings:
        meant = attempt(record.line, _with_meanings, record.puzzle, hints)
        record = record._replace(content=meant.content)
    return record


def _hints(meanings: Any, box: Any, **options: Any) -> Hints:
    if not isinstance(meanings, Mapping | None):
        raise OptionError('meanings are a dict, as in {"green-lines": "whispers"}')
    pairs = tuple(meanings.items()) if meanings else ()
    return Hints(box=to_box(box) if box else None, meanings=pairs, **options)


def _source(source: Source) -> Source:
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        return source
    kind = type(source).__name__
    raise OptionError(f"expected a path or an open file, not {kind}; for data, use satdoku.parse()")


def records(source: Source, hints: Hints, name: str = "") -> Iterator[Record]:
    """Every entry of a source, bad ones too. There is always at least one, and nothing raises."""
    if not name:
        is_path = isinstance(source, str | os.PathLike)
        name = str(source if is_path else getattr(source, "name", ""))
    empty = True
    try:
        for record in _with_all_unread(_from_source(source, hints)):
            empty = False
            if isinstance(record.content, Puzzle):
                record = _checked(record, hints)
            if isinstance(record.content, InputError):
                record = record._replace(content=record.content.at(name))
            yield record._replace(source=name)
        if empty:
            raise InputError("there is no puzzle: the input is empty, or all comments", line=1)
    except InputError as error:
        yield Record(error.at(name), error.line, source=name)


def text_records(text: str, hints: Hints, name: str = "") -> Iterator[Record]:
    return records(io.StringIO(text, newline=None), hints, name)


def _unwrapped(record: Record) -> Puzzle:
    puzzle = record.puzzle
    for note in record.warnings:
        warnings.warn(note, SatdokuWarning, stacklevel=3)
    return puzzle


def only(found: Iterable[Record]) -> Record:
    """The one record of a source that must hold exactly one puzzle."""
    first, *more = islice(found, 2)
    for record in first, *more:
        if isinstance(record.content, InputError):
            raise record.content
    if more:
        cause = "; ".join(["expected one puzzle, but here is a second", *more[0].warnings])
        raise InputError(cause, more[0].source, more[0].line)
    return first


def parse(
    data: Any,
    *,
    size: int | None = None,
    box: tuple[int, int] | str | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: str | None = None,
    meanings: Mapping[str, str] | None = None,
) -> Puzzle:
    """One puzzle from text, nested lists or an array. The data is copied, never changed."""
    hints = _hints(meanings, box, format=format, size=size, alphabet=alphabet, layout=layout)
    if meanings:
        puzzle = parse(data, size=size, box=box, format=format, alphabet=alphabet, layout=layout)
        return _with_meanings(puzzle, hints)
    if isinstance(data, Board):
        data = Puzzle(data)
    if isinstance(data, Grid):
        # A grid has no rules, so the layers that rules declared become the board's own.
        layers = [replace(layer, from_rule=False) for layer in data.board.layers]
        data = Puzzle(data.board.with_layers(layers) if layers else data.board, givens=data)
    if isinstance(data, Puzzle):
        if cause := hints.unmet(data):
            raise InputError(cause)
        return data
    if isinstance(data, os.PathLike | bytes) or hasattr(data, "read"):
        source = io.BytesIO(data) if isinstance(data, bytes) else data
        return _unwrapped(only(records(source, hints)))
    if isinstance(data, str):
        quick = None if format or layout else classic_line(data.rstrip("\n"), hints)
        return quick or _unwrapped(only(text_records(data, hints)))
    puzzle = attempt(0, from_values, data, hints).puzzle
    return parse(puzzle, layout=layout, size=size, box=box) if layout else puzzle


def load(
    source: Source,
    *,
    size: int | None = None,
    box: tuple[int, int] | str | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: str | None = None,
    meanings: Mapping[str, str] | None = None,
) -> Puzzle:
    """The puzzle in a file that holds exactly one. `meanings` gives drawings their rules, by name."""
    hints = _hints(meanings, box, format=format, size=size, alphabet=alphabet, layout=layout)
    return _unwrapped(only(records(_source(source), hints)))


def read(
    source: Source,
    *,
    size: int | None = None,
    box: tuple[int, int] | str | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: str | None = None,
    meanings: Mapping[str, str] | None = None,
) -> Iterator[Puzzle]:
    """The puzzles in a file, streamed.

    A bad record raises `InputError` in its place. Catch it, and the same iterator goes on.
    """
    hints = _hints(meanings, box, format=format, size=size, alphabet=alphabet, layout=layout)
    return map(_unwrapped, records(_source(source), hints))

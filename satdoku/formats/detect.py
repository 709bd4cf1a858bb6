"""Which format the content is in. A file's name plays no part."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, TYPE_CHECKING

from satdoku.errors import InputError
from satdoku.files.reading import MAX_LINE, Line, decoded_lines, plain, unpacked
from satdoku.formats import table
from satdoku.formats.editors.detect import CONSTRAINTS
from satdoku.formats.neighbours import one_error, settled
from satdoku.formats.prose import states_a_rule
from satdoku.formats.record import HEAD_LINES, Hints, Record
from satdoku.formats.record import whole as whole_text
from satdoku.formats.symbols import is_comment, split_comment
from satdoku.formats.text.one_line import CLASSIC, expanded
from satdoku.formats.text.overlapping import in_groups
from satdoku.formats.unread import unread_lines

if TYPE_CHECKING:
    from satdoku.formats.data.data_sets import TableHead

_CELLS = re.compile(r"[0-9.\s]*")
_LINE = table.FORMATS["line"]
_header_in = table.late("data.data_sets", "header_in")
_read_table: Callable[..., Iterator[Record]] = table.late("data.data_sets", "read_dataset")


def _read_as(form: table.Format, source: object, hints: Hints) -> Iterator[Record]:
    if isinstance(form.read, str):
        return _read_as(table.FORMATS[form.read], source, replace(hints, format=form.read))
    return form.read(source, hints)


def _ahead(lines: Iterator[Line], head: list[Line]) -> Iterator[Line]:
    """As many lines as may be read to find the format. They are kept in `head`."""
    length = 0
    for line in islice(lines, HEAD_LINES):
        head.append(line)
        yield line
        length += len(line[1])
        if length > MAX_LINE:
            return


def _after_a_grid(head: list[Line], lines: Iterator[Line], hints: Hints) -> Iterator[Record]:
    """A grid on one line begins a list of them, unless ISS's constraints follow it."""
    form, broken, ahead = _LINE, None, _ahead(lines, head)
    try:
        while not hints.is_awaited(head[-1][0]) and next(ahead, None):
            text = head[-1][1]
            if text.strip() and not is_comment(text):
                form = table.FORMATS["iss"] if CONSTRAINTS.match(text) else form
                break
    except InputError as error:  # the grid before it still counts
        broken = error
    yield from _read_as(form, chain(head, lines), hints)
    if broken:
        raise broken


def _sniffed(lines: Iterator[Line], hints: Hints, by_line: bool = True) -> Iterator[Record]:
    """Reads no further than it must, so that a pipe's first puzzle is answered at once."""
    head, texts = list[Line](), list[str]()
    header, whole = None, chain(head, lines)
    for number, raw in _ahead(lines, head):
        if by_line and raw.startswith("```"):
            return _markdown(whole, hints)
        if header and header.fits(raw):
            return _read_table(whole, header, hints)
        text = plain(raw[: 1 << 16])
        if not text.strip():
            continue
        if not texts and text.startswith("version https://git-lfs"):
            raise InputError("this is a Git LFS pointer, not the data; run `git lfs pull`", line=1)
        texts.append(text)
        if is_comment(text):
            continue
        text = split_comment(text)[0]
        if by_line and (form := _by_line(text, len(texts) == 1)):
            return _read_as(form, whole, hints)
        if not header and CLASSIC.search(text):
            return _after_a_grid(head, lines, hints) if by_line else _read_as(_LINE, whole, hints)
        if not header and not _CELLS.fullmatch(text):
            header = _header_in((number, raw))
    return _read_as(_by_head(head, texts, header), whole, hints)


def _by_line(text: str, is_first: bool) -> table.Format | None:
    return next((f for f in table.TABLE if f.recognise and f.recognise(text, is_first)), None)


def _by_head(head: list[Line], texts: list[str], header: "TableHead | None") -> table.Format:
    """The format of a text in which no single line has told."""
    if header and not any(text.strip(" \t,;|:-") for number, text in head if number > header.line):
        raise InputError("this table has a header, but no rows", line=header.line)
    for form in table.TABLE:
        if form.recognise_head and form.recognise_head(texts):
            return form
    for number, text in head:
        if text.startswith("p cnf "):
            raise InputError(
                "this is a DIMACS formula, not a puzzle; see `satdoku audit`", line=number
            )
    return _LINE


def _markdown(lines: Iterator[Line], hints: Hints) -> Iterator[Record]:
    """A text with fenced blocks. Outside them, `#` begins a heading, which may state a rule."""
    inside, outside = list[Line](), list[Line]()
    is_fenced = False
    for number, text in enumerate(whole_text(lines).split("\n"), 1):
        if text.startswith("```"):
            is_fenced, text = not is_fenced, ""
        elif not is_fenced and text.startswith("#") and states_a_rule(text):
            text = text.lstrip("# ")
        inside.append((number, text if is_fenced else ""))
        outside.append((number, "" if is_fenced else text))
    if any(table.is_toml(text, False) for _, text in inside):
        yield from _sniffed(iter(inside), hints)
        yield from unread_lines(line for line in outside if not is_comment(line[1]))
    else:
        yield from _sniffed(map(max, inside, outside), hints)


def read_data_set(lines: Iterator[Line], hints: Hints) -> Iterator[Record]:
    """Delimited text: a table with a header, or else triples, grids or lines."""
    return _sniffed(lines, hints, by_line=False)


def read_lines(lines: Iterator[Line], hints: Hints) -> Iterator[Record]:
    if hints.format is None:
        found = _sniffed(lines, hints)
    elif table.named(hints.format, table.FORMATS).magic:
        found = read_data_set(lines, hints)
    else:
        found = _read_as(table.FORMATS[hints.format], lines, hints)
    return _finished(settled(found, hints.is_awaited), hints)


def _finished(found: Iterator[Record], hints: Hints) -> Iterator[Record]:
    if hints.layout and hints.overlaps:
        found = in_groups(chain.from_iterable(map(expanded, found)), hints)
    return one_error(found, hints.is_awaited)


def read_bytes(stream: IO[bytes], hints: Hints) -> Iterator[Record]:
    head, stream = unpacked(stream)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old Excel file; save it as .xlsx or CSV")
    for form in table.TABLE:
        if form.magic and (head.startswith(form.magic) or hints.format == form.name):
            return _finished(_read_as(form, stream, hints), hints)
    return read_lines(decoded_lines(head, stream), hints)

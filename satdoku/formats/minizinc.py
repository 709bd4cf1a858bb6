"""MiniZinc data (`.dzn`) with one array of cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from satdoku.errors import InputError
from satdoku.formats.oneline import size_for
from satdoku.formats.record import Hints, Line, Record, attempt, whole
from satdoku.formats.source import plain
from satdoku.formats.symbols import from_symbols
from satdoku.model.puzzle import Puzzle

ARRAY = re.compile(r"=\s*(array[12]d\s*\(|\[\|)", re.IGNORECASE)
_COMMENT = re.compile(r"%.*|/\*(?s:.*?)(?:\*/|\Z)")


def _puzzle(source: str, hints: Hints) -> Puzzle:
    text = _COMMENT.sub(lambda match: re.sub(".", " ", match[0]), plain(source))

    def place(offset: int) -> tuple[int, int]:
        return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)

    arrays = list(re.finditer(r"\[([^\[\]]*)\]", text))
    if len(arrays) != 1:
        where = place(arrays[1].start()) if arrays else (0, 0)
        raise InputError(f"expected one array of cells, but there are {len(arrays)}", "", *where)
    start, end = arrays[0].span(1)
    cells = list(re.compile(r"[^\s,|]+").finditer(text, start, min(end, start + (1 << 20))))
    rows = [len(re.findall(r"[^\s,]+", row)) for row in arrays[0][1].split("|")[1:-1]]
    try:
        size = size_for(len(cells), hints)
    except InputError as error:
        raise error.at(line=place(start)[0]) from None
    for number, length in enumerate(rows, 1):
        if length != size:
            raise InputError(f"row {number} has {length} cells, not {size}", line=place(start)[0])
    symbols = [cell[0].replace("<>", "_") for cell in cells]
    return from_symbols(symbols, hints.board(size), lambda index: place(cells[index].start()))


def read_minizinc(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    yield attempt(1, _puzzle, whole(lines), hints)

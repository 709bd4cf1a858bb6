"""MiniZinc data (`.dzn`) with one array of cells."""

import re
from collections.abc import Iterable, Iterator

from satdoku.errors import InputError
from satdoku.files.reading import Line, plain
from satdoku.formats.data.cells import from_values
from satdoku.formats.record import Hints, Record, attempt, whole
from satdoku.formats.symbols import rows_of, symbols_of, title_in
from satdoku.formats.unread import unread_lines
from satdoku.model.puzzle import Puzzle

_ARRAY = re.compile(r"=\s*(array[12]d\s*\(|\[\|)", re.IGNORECASE)
_COMMENT = re.compile(r"%.*|/\*(?s:.*?)(?:\*/|\Z)")
_ASSIGNED = re.compile(r"\b\w++\s*=\s*(?:array[12]d\s*\([^\[;]{0,99})?\[[^\]]*+\]\s*\)?|;", re.I)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: re.sub(".", " ", match[0]), text)


def _puzzle(text: str, hints: Hints) -> Puzzle:
    arrays = re.findall(r"\[([^\[\]]*)\]", text.replace("<>", "_"))
    if len(arrays) != 1:
        raise InputError(f"expected one array of cells, but there are {len(arrays)}")
    rows = [row.replace(",", " ").split() for row in arrays[0].strip().strip("|").split("|")]
    return from_values(rows if len(rows) > 1 else rows[0], hints)


def read(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    text = _blanked(_COMMENT, plain(whole(lines)))
    record = attempt(1, _puzzle, text, hints)
    yield record
    puzzle = record.content
    if isinstance(puzzle, Puzzle):
        sizes = "|".join(map(str, (puzzle.size, *(puzzle.board.box or ()))))
        stated = re.compile(rf"\b(?:[a-z]|size|dim|order|box|reg)\s*=\s*(?:{sizes})\b", re.I)
        rest = _blanked(stated, _blanked(_ASSIGNED, text))
        yield from unread_lines(enumerate(rest.split("\n"), 1))


def recognise(line: str, first: bool) -> bool:
    return bool(_ARRAY.search(line)) and not line.lstrip().startswith('{"')


def write(puzzle: Puzzle) -> str:
    rows = ",\n  ".join(rows_of(symbols_of(puzzle.givens.digits, "", "_"), ", "))
    array = f"n = {puzzle.size};\nx = array2d(1..n, 1..n, [\n  {rows}\n]);"
    return title_in("% {}\n", puzzle) + array

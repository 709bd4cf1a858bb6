"""Grids in LaTeX: the packages `sudoku` and `logicpuzzle`, TikZ's `\\setrow`, and plain tables."""

import re
from collections.abc import Iterable, Iterator

from satdoku.errors import InputError
from satdoku.files.reading import Line, plain
from satdoku.formats.data.cells import from_values
from satdoku.formats.prose import names_a_rule
from satdoku.formats.record import Hints, Record, attempt, whole
from satdoku.formats.unread import unread_in
from satdoku.model.board import SIZES
from satdoku.model.puzzle import Unread

_KINDS = r"[a-z]*sudoku[a-z-]*|tabular[x*]?|array|[pbvBV]?matrix|scope|tikzpicture"
_BEGIN = re.compile(rf"\\begin\{{({_KINDS})\}}")
_BLOCK = re.compile(rf"{_BEGIN.pattern}((?:(?!\\begin\{{(?:{_KINDS})\}}).)*?)\\end\{{\1\}}", re.S)
_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_OPTIONS = re.compile(r"\A\s*\[[^\]]*\]")
_COLUMNS = re.compile(r"\A\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}")
_NUMBERED_ROW = re.compile(rf"\\setrow\s*\{{([0-9]{{1,2}})\}}\s*{_GROUP}(?!\s*\{{)")
_NUMBERED_CELL = re.compile(r"\\(?:set|lpsudoku)cell" + r"\s*\{\s*([0-9]{1,2})\s*\}" * 3)
_ROW_OF_GROUPS = re.compile(r"\\setrow((?:\s*\{[^{}]*\}){4,})")
_RULING = re.compile(
    r"\\(?:cline|hhline|Xhline|specialrule|noalign)(?:\{[^{}]*\})+|\A\s*\[[^\]]*\]"
)
_STYLE = re.compile(r"\\(?:textcolor|color|phantom|hspace)\{[^{}]*\}|\\[A-Za-z]+|\\.|[{}$~]")
_SHADING = re.compile(r"\\cellcolor(?:\[\w+\])?\{[^{}]*\}")

Rows = list[list[str]]


def recognise(line: str, first: bool) -> bool:
    return bool(_BEGIN.search(line)) and not line.lstrip().startswith(('{"', "[", '"'))


def _symbol(cell: str) -> str:
    return _STYLE.sub("", _SHADING.sub("", cell)).strip()


def _between_bars(body: str) -> Rows:
    """The package `sudoku` puts a bar on each side of a cell, and a full stop after a row."""
    rows = [row.strip() for row in re.split(r"\|\s*\.(?=\s*\n|\s*$|\s*\|)", body)]
    if stray := next((row for row in rows if row and "|" not in row), None):
        raise InputError(f"{stray!r:.30} is no row of cells; write rules in satdoku's own format")
    return [row.removeprefix("|").split("|") for row in rows if row]


def _numbered(body: str, options: str) -> Rows:
    """The package `logicpuzzle` counts its rows from the bottom."""
    stated = re.search(r"\brows\s*=\s*([0-9]{1,2})", options)
    listed = {int(number): cells.split(",") for number, cells in _NUMBERED_ROW.findall(body)}
    size = int(stated[1]) if stated else max(map(len, listed.values()), default=9)
    rows = {number: [""] * size for number in range(1, size + 1)} | listed
    for column, row, digit in _NUMBERED_CELL.findall(body):
        if not 0 < int(column) <= len(rows.get(int(row), ())):
            raise InputError(f"column {column}, row {row} is outside the {size}x{size} board")
        rows[int(row)][int(column) - 1] = digit
    return [rows[number] for number in sorted(rows, reverse=True)]


def _table(kind: str, body: str) -> Rows:
    """A table that is not a square of short cells is none of our business."""
    if kind in ("tabularx", "tabular*"):  # their width comes before their columns
        body = _COLUMNS.sub("", body)
    if kind.startswith(("tabular", "array")):
        body = _COLUMNS.sub("", body)
    lines = (_RULING.sub("", line) for line in re.split(r"\\\\|\\tabularnewline", body))
    rows = [line.split("&") for line in lines if "&" in line]
    is_short = all(len(_symbol(cell)) <= 2 for row in rows for cell in row)
    is_square = sum(len(row) == len(rows) for row in rows) * 2 > len(rows)
    return rows if is_short and is_square and len(rows) in SIZES else []


def _grid(kind: str, body: str) -> tuple[Rows, str]:
    """An environment's rows, and what else it holds."""
    options, body = "".join(_OPTIONS.findall(body)), _OPTIONS.sub("", body)
    if kind in ("sudoku", "sudoku-block"):
        return _between_bars(body), ""
    if kind == "lpsudoku":
        return _numbered(body, options), _NUMBERED_CELL.sub("", _NUMBERED_ROW.sub("", body))
    if "sudoku" in kind:
        raise InputError(f"the environment {kind:.30} is not read; use satdoku's own format")
    if kind in ("scope", "tikzpicture"):
        return [re.findall(_GROUP, row) for row in _ROW_OF_GROUPS.findall(body)], ""
    return _table(kind, body), "".join(_SHADING.findall(body)[:1])


def _record(kind: str, body: str, hints: Hints) -> Record:
    rows, rest = _grid(kind, body)
    puzzle = from_values([list(map(_symbol, row)) for row in rows], hints)
    commands = dict.fromkeys(re.findall(r"\\[A-Za-z]+", rest))
    unread = [Unread("block", f"the command {command:.30}", body) for command in commands]
    return Record(puzzle).with_unread(unread)


def _words(text: str, first: int) -> list[Line]:
    """The lines of prose, and the commands that name a rule."""
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), first))
    return [(n, line) for n, line in lines if re.match(r"[^\W_]", line) or names_a_rule(line)]


def read(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    text = re.sub(r"(?<!\\)%.*", "", plain(whole(lines)))
    held, end, line = None, 0, 1
    for block in _BLOCK.finditer(text):
        kind, body = block.groups()
        if "sudoku" in kind or _grid(kind, body)[0]:
            above = unread_in(_words(text[end : block.start()], line))
            line += text.count("\n", end, block.start())
            if held:
                yield held
            held = attempt(line, _record, kind, body, hints).with_unread(above)
            end, line = block.end(), line + block[0].count("\n")
    if not held:
        raise InputError("this is LaTeX, but it has no complete sudoku environment or square table")
    yield held.with_unread(unread_in(_words(text[end:], line)))

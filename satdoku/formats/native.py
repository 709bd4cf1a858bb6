"""satdoku's own format as text: TOML to write by hand, or JSON on one line.

`rules/data/` turns a puzzle into plain data, and back.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from satdoku.errors import InputError, blamed
from satdoku.files.reading import Line
from satdoku.formats.data.cells import from_values
from satdoku.formats.record import Hints, Record, attempt, whole
from satdoku.formats.symbols import NoRule
from satdoku.formats.text.reader import text_in_field
from satdoku.formats.unread import as_content
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, Unread, stated_candidates, with_details
from satdoku.rules.data.puzzles import board_of, from_data, solution_in, to_data
from satdoku.rules.data.rules import slips_in

_TIGHT = ",", ":"
_DEEPEST_KEY = 200  # rules that nest as deep as they may stay well below this
_DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+)++([=\]])?""")
_STRING_OR_COMMENT = "|".join(
    [
        r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}',
        r"'''(?:[^']|'(?!''))*+'{0,5}",
        r'"(?:[^"\\\n]|\\.)*+"?',
        r"'[^'\n]*+'?",
        r"#[^\n]*+",
    ]
)
#: Web pages and word processors put in no-break spaces and the like, which TOML does not know.
_ODD_SPACE = re.compile(rf"({_STRING_OR_COMMENT})|[^\S\r\n]|[\u200b\u2060\ufeff]", re.DOTALL)


def _dumped(key: str, value: Any, multiline: bool = False) -> str:
    import tomli_w  # reading does without it

    return tomli_w.dumps({key: value}, multiline_strings=multiline).removesuffix("\n")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else inline(key)


def inline(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {inline(v)}" for k, v in value.items()) + " }"
    if type(value) is int or (isinstance(value, str) and value.isascii() and value.isprintable()):
        return json.dumps(value)  # the same in TOML, and much faster
    return _dumped("k", value).removeprefix("k = ")


def _entry(key: str, value: Any) -> str:
    # A string on several lines would lose a carriage return.
    if key == "description" and isinstance(value, str) and "\r" not in value:
        return _dumped(key, value, multiline=True)
    line = f"{_key(key)} = {inline(value)}"
    is_picture = key in ("givens", "regions", "solution", "entered")
    if not isinstance(value, list) or (len(line) <= 100 and not is_picture):
        return line
    items = list(map(inline, value))
    each = 8 if isinstance(value[0], list) and key != "branches" else 1
    rows = (", ".join(items[start : start + each]) + "," for start in range(0, len(items), each))
    return "\n".join([f"{_key(key)} = [", *(f"    {row}" for row in rows), "]"])


def toml_lines(data: dict[str, Any], path: str = "") -> Iterator[str]:
    """Short lists stay on one line. Plain keys come first, as TOML asks, and then the tables."""
    below = {
        key: value
        for key, value in data.items()
        if isinstance(value, dict) or (value and isinstance(value, list) and type(value[0]) is dict)
    }
    yield from (_entry(key, value) for key, value in data.items() if key not in below)
    for key, value in below.items():
        name = path + _key(key)
        for table in value if isinstance(value, list) else [value]:
            if isinstance(value, list) or not all(isinstance(x, dict) for x in table.values()):
                yield f"\n[[{name}]]" if isinstance(value, list) else f"\n[{name}]"
            yield from toml_lines(table, f"{name}.")


def to_json(puzzle: Puzzle) -> str:
    return json.dumps(to_data(puzzle), separators=_TIGHT)


def to_toml(puzzle: Puzzle) -> str:
    return "\n".join(toml_lines(to_data(puzzle))) + "\n"


def json_entry(puzzle: Puzzle, solution: Grid | None = None) -> str:
    """Bare rows, if they say it all."""
    details = puzzle.title, puzzle.author, puzzle.description, puzzle.fog, puzzle.unread
    if puzzle.is_plain and not (any(details) or puzzle.drawings or solution):
        return json.dumps(puzzle.givens.tolist())
    return json.dumps(to_data(puzzle, solution, words=True), separators=_TIGHT)


def toml_entry(puzzle: Puzzle, solution: Grid | None = None) -> str:
    return "\n".join(toml_lines(to_data(puzzle, solution, words=True)))


def _drawn_givens(value: Any, board: Board) -> Record:
    """Givens on a classic board, in any form that a file of their own could take."""
    hints = Hints(size=board.size)
    with blamed("in `givens`"):
        if isinstance(value, str):
            return text_in_field(value, hints)
        return Record(from_values(value, replace(hints, layout="single")))


def _with_drawn_givens(data: dict[str, Any], board: Board) -> Record:
    """A drawing of the givens may also show regions and candidates, unless the data states them."""
    record = _drawn_givens(data["givens"], board)
    drawn, passed_over = record.puzzle, []
    if not drawn.board.is_standard and drawn.board != board:
        if "regions" in data or "box" in data:
            passed_over.append("the map in `givens`")
        else:
            board = drawn.board
    if drawn.candidates and data.get("candidates"):
        passed_over.append("the grid of candidates in `givens`")
    candidates = data.get("candidates") or stated_candidates(drawn)
    puzzle = from_data(data | {"givens": drawn.clues, "candidates": candidates}, board)
    blocks = (Unread("block", name, as_content(data["givens"])) for name in passed_over)
    return record._replace(content=puzzle).with_unread([*drawn.unread, *blocks])


def record_from(data: dict[str, Any], hints: Hints) -> Record:
    board = board_of(data, hints.box)
    if board.is_classic and not isinstance(data.get("givens"), dict | None):
        record = _with_drawn_givens(data, board)
    else:
        record = Record(from_data(data, board))
    puzzle = with_details(record.puzzle, title=NoRule(record.puzzle.title))
    solution: Grid | InputError | None
    try:
        solution = solution_in(data, puzzle.board) or record.solution
    except InputError as error:  # it matters only to the commands that use the solution
        solution = error
    is_entered = "entered" in data and "solution" not in data
    record = record._replace(content=puzzle, solution=solution, is_entered=is_entered)
    return record.warned(*slips_in(puzzle.rules))


def from_toml(text: str, hints: Hints) -> Record:
    import tomllib

    if not text.isascii():
        text = _ODD_SPACE.sub(lambda found: found[1] or " ", text)
    for key in _DOTTED_KEY.finditer(text):  # the parser's work grows with the square of their depth
        if key[1] and key[0].count(".") > _DEEPEST_KEY:
            line = text.count("\n", 0, key.start()) + 1
            raise InputError(f"a key is nested more than {_DEEPEST_KEY} deep", line=line)
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        raise InputError(f"bad TOML: {cause}", "", *map(int, re.findall(r"\d+", place))) from None
    return record_from(data, hints)


def read_toml(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    # The parser keeps no lines, so only a fault of syntax has one. A rule is known by its number.
    yield attempt(0, from_toml, whole(lines), hints)

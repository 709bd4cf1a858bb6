"""Finding the puzzles in a value that JSON, a list literal or a table's row has given."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from satdoku.errors import InputError, PuzzleError
from satdoku.files.reading import plain
from satdoku.formats import native, triples
from satdoku.formats.data.cells import from_values, rows_in
from satdoku.formats.editors.detect import editor_of, is_whole_link
from satdoku.formats.record import Hints, Record, attempt, failure
from satdoku.formats.sizes import HOW_TO_WRITE, ROW_OR_PUZZLE, are_small_puzzles, two_sizes
from satdoku.formats.text import cages
from satdoku.formats.text.one_line import (
    classic_line,
    hints_for_solution,
    looks_like_cells,
    read_line,
)
from satdoku.formats.text.reader import text_in_field
from satdoku.formats.text.regions import MAP_NAMES, map_from, on_board
from satdoku.formats.unread import is_rules_text, says_nothing, unread_fields
from satdoku.model.board import SIZES
from satdoku.model.cell import digits_of
from satdoku.model.fields import whole_text
from satdoku.model.puzzle import Puzzle

# The names of fields and columns, in lower case and letters only; the likelier first.
PUZZLE_NAMES = tuple(
    "puzzle puzzles quiz quizzes question questions problem mission unsolved givens given initial "
    "initialboard initialgrid sudoku board grid input value cells rows data".split()
)
SOLUTION_NAMES = "solution", "solutions", "answer", "answers", "solved", "target", "output"
TITLE_NAMES = "title", "name", "id", "label", "source"
AUTHOR_NAMES = "author", "setter"
_CELL_FIELDS = (
    ("row", "r", "i", "y"),
    ("column", "col", "c", "j", "x"),
    ("value", "val", "v", "digit", "number", "n"),
)
_BOX_NAME = re.compile("(box|block)(width|height|rows|cols|columns|shape)")
_RULE_NAME = re.compile(
    "(region|cage|constraint|rule|arrow|diagonal|layout|shape)s?|"
    "(anti(knight|king)|killer|thermo|jigsaw|nonconsecutive|disjoint|extraregion|sandwich|kropki).*"
)


Fields = dict[str, Any]  # of an object, or of a table's row, by name


@lru_cache(maxsize=1024)  # each object of a large file has the same names
def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


@lru_cache(maxsize=1024)
def find_name(names: tuple[str, ...], wanted: tuple[str, ...]) -> str | None:
    """The one of the names that is the likeliest of the wanted ones."""
    simple = [_letters(name).removesuffix("string") for name in names]
    return next((names[simple.index(name)] for name in wanted if name in simple), None)


def _take(fields: Fields, wanted: tuple[str, ...], read: Callable[[Any], Any] | None = None) -> Any:
    """Removes the field with such a name and gives its value; or what `read` makes of it, if any."""
    name = find_name(tuple(fields), wanted)
    if name is None:
        return None
    if read is None:
        return fields.pop(name)
    if found := read(fields[name]):
        del fields[name]
    return found


def _refuse_rules(fields: Fields, hints: Hints, noun: str = "field") -> None:
    """Beside a field that holds a rule as data, a puzzle cannot be read as a classic one.

    A column counts even where it is empty, since its row may have been cut short.
    """
    for name, value in fields.items():
        is_absent = not value and noun == "field"
        if is_absent or says_nothing(name, value) or is_rules_text(name, value):
            continue
        if _BOX_NAME.fullmatch(_letters(name)) and not hints.box:
            raise InputError(f"the field {name!r:.30} is not read; pass --box RxC")
        if _RULE_NAME.fullmatch(_letters(name)):
            raise InputError(
                f"the field {name!r:.30} looks like a rule, and is not in a form that is read; "
                "write it in satdoku's own format"
            )


def one_puzzle(value: Any, hints: Hints) -> Record:
    """The puzzle in a field that must hold exactly one."""
    if isinstance(value, str) and (puzzle := classic_line(value, hints)):
        return Record(puzzle)
    if isinstance(value, float) and value > 1e14:
        value = f"{value:.1E}"
    if isinstance(value, int) or value is None:
        value = "" if value is None else str(value)
    if not isinstance(value, str):
        return Record(from_values(value, hints))
    if is_whole_link(value):
        from satdoku.formats.editors.links import from_link

        return from_link(value, hints)
    text = plain(value).strip("\n")
    return text_in_field(text, hints) if "\n" in text else read_line(text, hints)


def entry(value: Any, solution: Any, rest: Fields, hints: Hints, noun: str = "field") -> Record:
    """A puzzle with its solution and the other fields beside it, which are used or are unread."""
    record = _with_fields(value, rest, hints, noun) if rest else one_puzzle(value, hints)
    if solution not in (None, "", []):
        record = _with_solution(record, solution)
    return record.with_unread(unread_fields(rest, noun=noun)) if rest else record


def _with_fields(value: Any, rest: Fields, hints: Hints, noun: str) -> Record:
    """The puzzle with the candidates, regions, cages and title that it takes out of `rest`."""
    title, board = _take(rest, TITLE_NAMES), _take(rest, MAP_NAMES, map_from)
    caged = _take(rest, ("cages",), lambda field: field if cages.cages_in(field) else None)
    _refuse_rules(rest, hints, noun)
    if isinstance(rest.get("candidates"), list):
        record = _with_givens(one_puzzle(rest.pop("candidates"), hints), value, hints)
    elif value is None and caged:  # then the cages show the size
        record = Record(Puzzle(hints.board(hints.size or cages.size_of(cages.cages_in(caged)))))
    else:
        record = one_puzzle(value, hints)
    puzzle = record.puzzle
    if board:
        if board.size != puzzle.size or not (puzzle.board.is_standard or puzzle.board == board):
            raise InputError("the map of regions beside this puzzle does not fit it")
        record = record._replace(content=on_board(puzzle, board))
    if caged:
        listed = cages.cages_in(caged, puzzle.size)
        record = cages.killer(record, listed, cages.base_of(listed, puzzle.size))
    return record if title in (None, "", [], {}) else record.with_details(title=str(title))


def _with_givens(marked: Record, value: Any, hints: Hints) -> Record:
    """A record of candidates, with the givens that stand beside them."""
    if value is None:
        return marked
    given, limits = one_puzzle(value, hints).puzzle, map(digits_of, marked.puzzle.domains())
    return Record(Puzzle(marked.puzzle.board, (), given.givens, limits, unread=given.unread))


def _with_solution(record: Record, value: Any) -> Record:
    """If the solution is damaged, that matters only to those who ask for it."""
    try:
        solved = one_puzzle(value, hints_for_solution(record.puzzle)).puzzle
        solution = on_board(solved, record.puzzle.board).givens
    except (InputError, PuzzleError) as error:
        return record._replace(solution=InputError(f"in the solution: {error}"), is_entered=False)
    return record._replace(solution=solution, is_entered=False).with_unread(solved.unread)


def credited(record: Record, fields: Fields) -> Record:
    """The record, with the author that stands beside its puzzle."""
    author = fields.get(find_name(tuple(fields), AUTHOR_NAMES) or "author")
    if isinstance(author, str) and isinstance(record.content, Puzzle) and not record.puzzle.author:
        return record.with_details(author=whole_text(author.strip()))
    return record


def _holds_cells(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) >= 16 and looks_like_cells("".join(value.split()))
    if isinstance(value, list) and value and not isinstance(value[0], list | dict):
        return len(value) >= 16 or (isinstance(value[0], str) and looks_like_cells(value[0]))
    return isinstance(value, list | dict) and bool(value)


def _from_object(data: Fields, hints: Hints, line: int, title: str) -> Iterator[Record]:
    """An editor's JSON, or an object whose fields are told apart by their names."""
    if editor_of(data):
        from satdoku.formats.editors.links import from_editor

        yield attempt(line, from_editor, data, hints)
        return
    rest = dict(data)
    value, solution = _take(rest, PUZZLE_NAMES), _take(rest, SOLUTION_NAMES)
    title = _take(rest, TITLE_NAMES) or title
    if list(data)[:2] == ["status", "puzzle"] and isinstance(value, list):
        # satdoku printed this answer, or a service did. Its other fields speak of the search.
        rest = {key: item for key, item in rest.items() if _is_of_the_puzzle(key, item)}
    if isinstance(data.get("definition"), dict):
        record = attempt(line, native.record_from, data["definition"], hints)
        yield record.with_unread(unread_fields(rest, ["definition", "candidates"]))
    elif _is_one(value, rest, hints):
        yield attempt(line, entry, value, solution, rest | {"title": title}, hints)
    elif isinstance(value, list | dict):
        yield from _nested({"": value}, rest, hints, line)
    else:
        inner = {key: item for key, item in data.items() if _holds_cells(item)}
        yield from _nested(inner, rest, hints, line)


def _is_of_the_puzzle(name: str, value: Any) -> bool:
    if name == "rules" and isinstance(value, list):  # `diagnose` lists those of a conflict
        return False
    simple = _letters(name)
    return simple in MAP_NAMES or any(kind.fullmatch(simple) for kind in (_RULE_NAME, _BOX_NAME))


def _is_one(value: Any, rest: Fields, hints: Hints) -> bool:
    """Whether an object is one puzzle. Candidates or cages make one without givens."""
    if value is None:
        caged = _take(dict(rest), ("cages",), cages.cages_in)
        return bool(caged) or isinstance(rest.get("candidates"), list)
    return not isinstance(value, dict) and not is_many(value, hints)


def _nested(inner: Fields, rest: Fields, hints: Hints, line: int) -> Iterator[Record]:
    """The puzzles in some of an object's fields. Its other fields stand beside each of them."""
    try:
        _refuse_rules(rest, hints)
    except InputError as error:
        yield failure(line, error.cause)
        return
    if not inner:
        yield failure(line, f"this object has no puzzle; name its field {PUZZLE_NAMES[0]!r}")
    unread = unread_fields(rest, inner)
    for key, item in inner.items():
        yield from (record.with_unread(unread) for record in records_in(item, hints, line, key))


def _is_candidate_list(item: Any) -> bool:
    if not isinstance(item, list):
        return not isinstance(item, dict)
    return all(type(digit) is int and digit > 0 for digit in item) and item == sorted(set(item))


def is_many(items: Any, hints: Hints) -> bool:
    """Whether a list holds puzzles, and not one puzzle's rows or cells."""
    if not isinstance(items, list):
        return False
    if any(isinstance(item, dict) for item in items):
        return True
    lists = [item for item in items if isinstance(item, list)]
    cells = list(chain.from_iterable(lists))
    if any(isinstance(cell, list | dict) for cell in cells):
        return not all(map(_is_candidate_list, cells))
    texts = [item for item in items if isinstance(item, str)]
    return bool(lists or texts) and _are_puzzles(lists or texts, len(items), hints)


def _are_puzzles(rows: list[Any], count: int, hints: Hints) -> bool:
    """Whether flat lists or strings, among `count` items, are each a puzzle, and not a row."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if isinstance(rows[0], str) and " " in rows[0].strip():
        width = len(rows[0].split())
    if any((count, width) == (overlap.height, overlap.width) for overlap in hints.overlaps):
        return False
    if width not in ROW_OR_PUZZLE:
        return width > SIZES[-1]
    if hints.size:
        return hints.size != width
    return count > width + 1 or are_small_puzzles(rows, width)


def _as_triples(items: list[Any]) -> list[str]:
    """The lines `row column value`, if each item is an object that holds just those of a cell."""
    lines = []
    for item in items:
        if not isinstance(item, dict) or len(item) != len(_CELL_FIELDS):
            return []
        keys = [find_name(tuple(item), names) for names in _CELL_FIELDS]
        if None in keys:
            return []
        lines.append(" ".join(str(item[key] or 0) for key in keys))
    return lines


def _is_words(value: Any) -> bool:
    if not value or not isinstance(value, list):
        return False
    return all(isinstance(item, str) and re.search(r"[a-z]{3} [a-z]", item) for item in value)


def records_in(value: Any, hints: Hints, line: int, title: str = "") -> Iterator[Record]:
    if isinstance(value, dict) and "satdoku" in value:
        yield attempt(line, native.record_from, value, hints)
    elif isinstance(value, dict):
        yield from (credited(found, value) for found in _from_object(value, hints, line, title))
    elif _is_words(value):
        yield failure(line, f"there is no puzzle in this list, only words; {HOW_TO_WRITE}")
    elif not is_many(value, hints):
        yield attempt(line, entry, value, None, {"title": title}, hints)
    elif cause := two_sizes(rows_in(value), hints):
        yield failure(line, cause)
    elif cells := _as_triples(value):
        yield from triples.read(((line, cell) for cell in cells), hints)
    else:
        for number, item in enumerate(value, 1):
            for record in records_in(item, hints, line):
                if isinstance(record.content, InputError):
                    record = failure(line, f"item {number}: {record.content.cause}")
                yield record

"""A killer's cages, from a map with totals or from lists of cells."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from satdoku.errors import InputError
from satdoku.formats.record import Record
from satdoku.formats.text.known_layouts import Place
from satdoku.model.board import boxed_board
from satdoku.model.cell import Cell, pieces_of
from satdoku.model.puzzle import Puzzle

_CELL = re.compile(r"r([0-9]{1,2})c([0-9]{1,2})|(?<![a-z])([a-p])([0-9]{1,2})", re.IGNORECASE)
_JOINTS = re.compile(r"[\s,;:=+|()\[\]{}\"']+|->|\b(?:cage|sum|total|cells)\b", re.IGNORECASE)
_TOTAL_LAST = re.compile(r"[0-9][^0-9]+[0-9][^=:>]*[=:>]\s*[0-9]+\s*$")
_TOTAL_NAMES = "sum", "total", "value", "target", "clue"
_CELLS_NAMES = "cells", "coords", "coordinates", "positions", "squares", "indices"


class Listed(NamedTuple):
    """A cage as it is written. Its rows and columns may count from 0 or from 1."""

    total: int | None
    places: Sequence[Place]
    line: int = 0
    base: int | None = None  # where the way of writing cells settles it


def with_cages(puzzle: Puzzle, cages: Iterable[Listed], base: int = 0) -> Puzzle:
    from satdoku.rules import Cage

    rules, taken, size = list(puzzle.rules), set[Cell](), puzzle.size
    for cage in cages:
        cells = tuple(Cell(row - base, column - base) for row, column in cage.places)
        if stray := [cell for cell in cells if cell not in puzzle.board]:
            row, column = stray[0].row + base, stray[0].column + base
            cause = f"row {row}, column {column} is outside the {size}x{size} board"
        elif twice := [cell for cell in cells if cell in taken or cells.count(cell) > 1]:
            cause = f"{twice[0]} stands twice in the cages"
        elif len(cells) > size:
            cause = f"the cage at {cells[0]} has {len(cells)} cells, but there are {size} digits"
        else:
            taken.update(cells)
            rules.append(Cage(cells, cage.total))
            continue
        raise InputError(cause, line=cage.line)
    return puzzle.with_rules(rules)


def killer(record: Record, cages: Iterable[Listed], base: int) -> Record:
    """The record with these cages. They nearly always cover the board, so a small gap is a doubt."""
    puzzle = with_cages(record.puzzle, cages, base)
    caged = {cell for rule in puzzle.rules for cell in getattr(rule, "cells", ())}
    free = [cell for cell in puzzle.board.cells if cell not in caged and cell not in puzzle.clues]
    doubts = [f"no cage holds {' '.join(map(str, free))}"] if 0 < len(free) <= puzzle.size else []
    return record._replace(content=puzzle).guessed(*doubts)


def groups_in(labels: Sequence[Hashable]) -> dict[Any, list[Cell]]:
    """The cells of each label of a square map. None is no label."""
    groups: dict[Any, list[Cell]] = {}
    for cell, label in zip(boxed_board(math.isqrt(len(labels))).cells, labels, strict=True):
        if label is not None:
            groups.setdefault(label, []).append(cell)
    return groups


def mapped_cages(labels: Sequence[Hashable], totals: Mapping[Cell, int]) -> list[Listed]:
    """Each total stands in a cell of its cage. A label with several is a colour, used again."""
    cages = []
    for cells in groups_in(labels).values():
        is_reused = len(totals.keys() & cells) > 1
        for piece in sorted(map(sorted, pieces_of(cells))) if is_reused else [cells]:
            own = [cell for cell in piece if cell in totals]
            if len(own) != 1:
                has = f"totals in both {own[0]} and {own[1]}" if own else "no total"
                raise InputError(f"the cage at {piece[0]} has {has}")
            cages.append(Listed(totals[own[0]], piece))
    if stray := totals.keys() - {place for cage in cages for place in cage.places}:
        raise InputError(f"the total in {min(stray)} is in no cage")
    return cages


def labelled_cages(labels: Sequence[Hashable], totals: Mapping[str, int]) -> list[Listed]:
    groups = groups_in(labels)
    for label in sorted(groups.keys() ^ totals.keys()):
        fault = "has no total" if label in groups else "has a total, but is not on the map"
        raise InputError(f"the cage {label!r:.20} {fault}")
    return [Listed(totals[label], cells) for label, cells in groups.items()]


def _named_places(text: str) -> list[Place]:
    """Cells such as `r2c1` or `B1`, counted from 1."""
    return [
        (int(row or ord(letter.lower()) - ord("a") + 1), int(column or number))
        for row, column, letter, number in _CELL.findall(text)
    ]


def cage_on(line: int, text: str, total_last: bool) -> Listed | None:
    """A total and its cells: named, or as a row and a column each, perhaps after their count."""
    words = _JOINTS.sub(" ", _CELL.sub(" ", text)).split()
    if not words or not all(word.isdecimal() and len(word) <= 3 for word in words):
        return None
    numbers = list(map(int, words))
    if places := _named_places(text):
        base = int(all(map(all, places)))
        return Listed(numbers[0], places, line, base or None) if len(numbers) == 1 else None
    total = numbers.pop(-1 if total_last or _TOTAL_LAST.search(text) else 0)
    if len(numbers) % 2 and numbers.pop(0) * 2 != len(numbers):
        return None
    places = list(zip(numbers[::2], numbers[1::2], strict=True))
    return Listed(total, places, line) if places else None


def base_of(cages: Sequence[Listed], size: int) -> int:
    indices = {index for cage in cages for place in cage.places for index in place}
    if 0 in indices:
        return 0
    if size in indices or all(cage.base for cage in cages):
        return 1
    raise InputError(
        f"no cage has an index of 0 or {size}, so they may count from 0 or from 1; "
        "write the cells as r1c1"
    )


def size_of(cages: Sequence[Listed]) -> int:
    """The side of the board, if the cages reach its edges."""
    indices = {index for cage in cages for place in cage.places for index in place}
    return max(indices) + (0 in indices)


def _field(data: dict[str, Any], *names: str) -> Any:
    return next((value for key, value in data.items() if key.lower() in names), None)


def _number(value: Any) -> int | None:
    """A whole number in JSON, which may be written as 3.0 or "3"."""
    match = re.fullmatch(r"(-?[0-9]{1,9})(?:\.0)?", str(value))
    return int(match[1]) if match else None


def _place(cell: Any, size: int) -> Place | None:
    """A cell of a cage in JSON. A name or an index gives a place that counts from 1."""
    if isinstance(cell, dict):
        cell = [_field(cell, "row", "r", "y"), _field(cell, "col", "column", "c", "x")]
    if isinstance(cell, str):
        return _named_places(cell)[0] if _CELL.fullmatch(cell) else None
    if isinstance(cell, list) and len(cell) == 2:
        row, column = map(_number, cell)
        return None if row is None or column is None else (row, column)
    index = _number(cell)
    return None if index is None else (index // size + 1, index % size + 1)


def _cage(item: Any, size: int) -> Listed | None:
    """A total and its cells, as a pair or as an object."""
    if isinstance(item, dict):
        if {key.lower() for key in item} - {*_TOTAL_NAMES, *_CELLS_NAMES, "id", "color"}:
            return None
        item = [_field(item, *_TOTAL_NAMES), _field(item, *_CELLS_NAMES)]
    if not isinstance(item, list) or len(item) != 2:
        return None
    written, cells = item[::-1] if isinstance(item[0], list) else item
    total = _number(written)
    if total is None or not isinstance(cells, list) or not cells:
        return None
    places = list(filter(None, (_place(cell, size) for cell in cells)))
    base = None if isinstance(cells[0], list | dict) else 1
    return Listed(total, places, base=base) if len(places) == len(cells) else None


def cages_in(value: Any, size: int = 9) -> list[Listed]:
    """The cages of a JSON list; or none, if any item is no cage."""
    if not isinstance(value, list):
        return []
    cages = list(filter(None, (_cage(item, size) for item in value)))
    return cages if len(cages) == len(value) else []

"""The types of a rule's fields. Each says how a value is read, and which values make sense.

A field of any other type may hold anything.
"""

import sys
from collections.abc import Callable
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, NamedTuple

from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, to_cell, to_cells
from satdoku.model.primitives import SharedRows

Test = Callable[[Any, Board], bool]
#: The metadata of a field that `among` fills in. Files leave it out, so it is never out of date.
DERIVED = {"derived": True}


def whole_text(text: str) -> str:
    """Half of a surrogate pair, as in a title cut off inside an emoji, cannot be written anywhere.

    Text that is whole stays the same object: a reader may have marked a title by its type.
    """
    whole = text and text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text if whole == text else whole


def frozen(value: Any) -> Any:
    """The value with tuples for lists, so that it can be hashed."""
    if type(value) is str:
        return whole_text(value)
    return tuple(map(frozen, value)) if isinstance(value, list) else value


class FieldType(NamedTuple):
    words: str
    fits: Test
    read: Callable[[Any], Any] = frozen


def each(test: Test) -> Test:
    return lambda items, board: isinstance(items, tuple) and all(test(x, board) for x in items)


def _is_a(kind: type) -> Test:
    return lambda value, board: isinstance(value, kind)


def _is_integer(value: Any, board: Board) -> bool:
    return type(value) is int and abs(value) < 10**6


def _is_number(value: Any, board: Board) -> bool:
    return _is_integer(value, board) and value >= 0


def _is_number_or_none(value: Any, board: Board) -> bool:
    return value is None or _is_number(value, board)


def _are_on_board(cells: Any, board: Board) -> bool:
    return isinstance(cells, tuple) and len(board.indices(cells)) == len(cells)  # or it raises


def _are_neighbours(pair: Any, board: Board) -> bool:
    cells = to_cells(pair) if isinstance(pair, str | tuple) else ()
    is_pair = len(cells) == 2 and _are_on_board(cells[:1], board)
    return is_pair and cells[1] in [*board.neighbours(cells[0])]


def _are_rows(rows: Any, board: Board) -> bool:
    return isinstance(rows, SharedRows) or each(each(_is_integer))(rows, board)


def _to_groups(value: Any) -> Any:
    return tuple(map(to_cells, value)) if isinstance(value, list | tuple) else value


_NUMBER = "a whole number from 0 to 999,999"
_NUMBERS = "a list of whole numbers from 0 to 999,999"
_INTEGER = "a whole number from -999,999 to 999,999"
_INTEGERS = "a list of whole numbers from -999,999 to 999,999"
_CELLS = FieldType("a list of cells", _are_on_board, to_cells)
_GROUPS = FieldType('lists of cells, as in ["r1c1 r1c2", "r2c1"]', each(_CELLS.fits), _to_groups)
_NEIGHBOURS = FieldType('pairs of neighbours, as in ["r1c1 r1c2"]', each(_are_neighbours))

Flag = Annotated[bool, FieldType("true or false", _is_a(bool))]
Text = Annotated[str, FieldType("text", _is_a(str))]
Number = Annotated[int, FieldType(_NUMBER, _is_number)]
OptionalNumber = Annotated[int | None, FieldType(_NUMBER, _is_number_or_none)]
Numbers = Annotated[tuple[int, ...], FieldType(_NUMBERS, each(_is_number))]
Integer = Annotated[int, FieldType(_INTEGER, _is_integer)]
Integers = Annotated[tuple[int, ...], FieldType(_INTEGERS, each(_is_integer))]
Rows = Annotated[tuple[tuple[int, ...], ...], FieldType("lists of whole numbers", _are_rows)]
OneCell = Annotated[Cell, FieldType("a cell", _is_a(Cell), to_cell)]  # or a place outside
Cells = Annotated[tuple[Cell, ...], _CELLS]
#: Here `r1c1-r3c3` is a diagonal, and not a block.
Path = Annotated[tuple[Cell, ...], _CELLS._replace(read=lambda x: to_cells(x, is_line=True))]
Groups = Annotated[tuple[tuple[Cell, ...], ...], _GROUPS]
Neighbours = Annotated[tuple[tuple[Cell, ...], ...], _NEIGHBOURS]

#: The usual names for cells are read as cells in a user's rule, which needs none of these types.
_USUAL_NAMES: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("cells", "others", "bulb"), to_cells),
    **dict.fromkeys(("cell", "clue"), to_cell),
}


def _declared(kind: type, annotation: object) -> object:
    """`from __future__ import annotations` leaves only a type's name, so look that up."""
    if not isinstance(annotation, str):
        return annotation
    try:
        return attrgetter(annotation)(sys.modules.get(kind.__module__))
    except AttributeError:  # it may have been imported inside a function
        return globals().get(annotation.rpartition(".")[2])


@cache
def stated_fields(kind: Any) -> dict[str, Field[Any]]:
    """The fields that a setter may give. A class that is no dataclass has none."""
    listed = fields(kind) if is_dataclass(kind) else ()
    return {field.name: field for field in listed if field.init and field.metadata != DERIVED}


def needed_fields(kind: Any) -> list[str]:
    listed = stated_fields(kind).values()
    return [field.name for field in listed if field.default is field.default_factory is MISSING]


@cache
def field_types(kind: type) -> dict[str, FieldType]:
    return {
        name: extra
        for name, field in stated_fields(kind).items()
        for extra in getattr(_declared(kind, field.type), "__metadata__", ())
        if isinstance(extra, FieldType)
    }


def read_fields(rule: object) -> None:
    """Make the fields hashable, and read those that name cells."""
    kind: type = type(rule)
    types, values = field_types(kind), vars(rule)
    for name, value in values.items():
        if name in types:
            values[name] = types[name].read(value)
        elif not isinstance(value, (int, float, type(None))):
            values[name] = _USUAL_NAMES.get(name, frozen)(value)


def check_fields(rule: object, board: Board) -> None:
    kind: type = type(rule)
    for name, declared in field_types(kind).items():
        value = getattr(rule, name)
        if not declared.fits(value, board):
            shown = list(value) if type(value) is tuple else value
            raise PuzzleError(f"`{name}` takes {declared.words}, not {shown!r:.40}")

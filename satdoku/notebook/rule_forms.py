"""The rules that the editor offers, and what it asks for each. All follows from their classes."""

import dataclasses
import inspect
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, get_args, get_origin, get_type_hints

from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.fields import (
    Cells,
    FieldType,
    Flag,
    Integer,
    Integers,
    Text,
    field_types,
    stated_fields,
)
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule, rule_names, words_of
from satdoku.rules.base import require
from satdoku.rules.catalogue import RULES
from satdoku.rules.choices import Compound
from satdoku.rules.dots import Dot
from satdoku.rules.from_marks import placed_fields, rule_with
from satdoku.rules.lines import Line
from satdoku.rules.outside import DIRECTIONS, Outside

_SELECTED = {"cells", "cell", "clue"}  # the fields that the selection fills
_PLAIN_TYPES: dict[object, object] = {bool: Flag, str: Text, int: Integer, tuple: Integers}
#: The headings in the list of rules, and how to select the cells for each.
_GROUPS = {
    "Your own": "Drag over its cells, if it has any.",
    "Cages": "Drag over its cells.",
    "Lines": "Drag along it, from its start.",
    "Between two cells": "Drag from one cell to the other.",
    "In cells": "Drag over its cells.",
    "Outside the board": "Drag inwards from the edge, the way that the clue looks.",
    "All over the board": "",
}


def is_users(rule: Rule | type[Rule]) -> bool:
    return not rule.__module__.startswith("satdoku.")


def users_kinds(base: type[Rule] = Rule) -> Iterator[type[Rule]]:
    """The user's classes of rule, less those whose names have since gone to others."""
    for kind in base.__subclasses__():
        is_current = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
        if is_users(kind) and is_current and not inspect.isabstract(kind):
            yield kind
        yield from users_kinds(kind)


def _kinds() -> dict[str, type[Rule]]:
    kinds = {words_of(kind): kind for kind in RULES.values() if not issubclass(kind, Compound)}
    for kind in users_kinds():
        name = words_of(kind)
        kinds[f"{name} (yours)" if name in kinds and not is_users(kinds[name]) else name] = kind
    return kinds


def _asked(kind: type[Rule]) -> dict[str, FieldType]:
    """The fields that the selection leaves open. A user's may have plain types, or none."""
    hints, asked = {}, {}
    with suppress(NameError):
        hints = get_type_hints(kind)
    for name in stated_fields(kind):
        plain = _PLAIN_TYPES.get(get_origin(hints.get(name)) or hints.get(name), Integer)
        usual = get_args(Cells if name in ("others", "bulb") else plain)[1]
        if name not in _SELECTED and not (name == "direction" and issubclass(kind, Outside)):
            asked[name] = field_types(kind).get(name, usual)
    return asked


def _group(kind: type[Rule]) -> str:
    names = stated_fields(kind).keys()
    fits = {
        "Your own": is_users(kind),
        "Lines": issubclass(kind, Line) or "bulb" in names,
        "Between two cells": issubclass(kind, Dot),
        "Outside the board": issubclass(kind, Outside),
        "Cages": kind.__module__ == RULES["cage"].__module__,
        "In cells": bool(names & {"groups", *_SELECTED}),
    }
    return next((group for group in fits if fits[group]), "All over the board")


def _takes(declared: FieldType, value: object, board: Board) -> bool:
    with suppress(PuzzleError):
        return declared.fits(declared.read(value), board)
    return False


def _inputs(kind: type[Rule], board: Board) -> Iterator[dict[str, object]]:
    """A type is known by what it takes: a tick, cells that can be selected, or else typed text."""
    pair = " ".join(map(str, board.cells[:2]))
    for name, declared in _asked(kind).items():
        default, way = stated_fields(kind)[name].default, "text"
        if _takes(declared, True, board):
            way = "flag"
        elif _takes(declared, "any text", board):
            way = "text"
        elif _takes(declared, pair, board) or _takes(declared, [pair], board):
            way = "cells"
        usual = default if isinstance(default, int | str) else ""
        yield {"name": name, "way": way, "words": declared.words, "usual": usual}


def forms(board: Board) -> list[dict[str, Any]]:
    """For each kind of rule, what the page needs to ask for one."""
    found: list[dict[str, Any]] = []
    for name, kind in _kinds().items():
        about = " ".join((kind.__doc__ or "").partition("\n\n")[0].replace("`", "").split())
        if about.startswith(f"{kind.__name__}("):  # as a dataclass makes up
            about = ""
        group, inputs = _group(kind), list(_inputs(kind, board))
        how = _GROUPS[group]
        if "groups" in stated_fields(kind):
            how = "Drag over each group, and press Take."
        found.append({"name": name, "group": group, "about": about, "how": how, "inputs": inputs})
    return sorted(found, key=lambda form: (list(_GROUPS).index(form["group"]), form["name"]))


def _value(name: str, typed: str | bool, declared: FieldType, board: Board) -> object:
    """The first reading of the text that the field's type takes. Slashes set lists apart."""
    if isinstance(typed, bool):
        return typed
    if name == "digits" and max(board.values) < 10:
        typed = " ".join(typed)
    readings: list[object] = [typed, typed.split("/"), typed.replace("/", " ")]
    with suppress(ValueError):
        rows = [list(map(int, row.replace(",", " ").split())) for row in typed.split("/")]
        readings += [rows] if len(rows) > 1 else [rows, rows[0]]
        readings.append(int(typed))
    for reading in readings:
        if _takes(declared, reading, board):
            return reading
    raise PuzzleError(f"`{name}` takes {declared.words}, not {typed!r:.40}")


def _rule(kind: type[Rule], cells: list[Cell], settings: dict[str, Any], board: Board) -> Rule:
    if not dataclasses.is_dataclass(kind):
        return kind()
    if not _SELECTED & stated_fields(kind).keys():
        cells = []
    elif issubclass(kind, Outside):  # the clue stands one step before the selection
        require(cells[1:], "select two cells or more, from the edge inwards")
        down, right = cells[0].towards(cells[1])
        cells = [cells[0].moved(-down, -right)]
        if "direction" in stated_fields(kind):
            ways = {step: way for way, step in DIRECTIONS.items()}
            require((down, right) in ways, "its cells must lie on a diagonal")
            settings["direction"] = ways[down, right]
        else:
            require(abs(down) + abs(right) == 1, "its cells must lie in a row or a column")
    elif issubclass(kind, Line):
        require(cells[1:], "a line needs two cells or more")
    else:  # only a line may come back to its first cell
        cells = list(dict.fromkeys(cells))
    bulb = settings.pop("bulb", ())
    return rule_with(kind, placed_fields(kind, cells, board, bulb) | settings)


def with_rule(
    puzzle: Puzzle, name: str, places: Sequence[int], typed: Mapping[str, str | bool]
) -> Puzzle:
    """With one more rule. It takes the place of one of its kind that has the same cells."""
    board, kind = puzzle.board, _kinds()[name]
    try:
        asked = _asked(kind)
        settings = {key: _value(key, x, asked[key], board) for key, x in typed.items() if x != ""}
        rule = _rule(kind, [board.places[place] for place in places], settings, board)
        cells = set(rule.named_cells())
        alike = [x for x in puzzle.rules if type(x) is kind and set(x.named_cells()) == cells]
        kept = [x for x in puzzle.rules if not (cells and x in alike)]
        changed = puzzle.with_rules([*kept, rule])
        require(changed.rules[-1] not in puzzle.rules, "it is there already")
        slip = rule.slip()
        require(not slip, slip)
        require(all(x.has_a_place for x in rule.marks(changed.board)), "its cells do not meet")
    except PuzzleError as error:
        raise PuzzleError(f"No {name} was added: {error}") from None
    return changed


def listed_rules(puzzle: Puzzle) -> Iterator[dict[str, object]]:
    """Each rule's name, and the places at which the page offers to remove it: none means all."""
    board = puzzle.board
    numbers = {cell: place for place, cell in enumerate(board.places)}
    for rule, name in zip(puzzle.rules, rule_names(puzzle.rules, puzzle.rules), strict=True):
        cells = rule.scope(board) if isinstance(rule, Outside) else rule.named_cells()
        places = [numbers[cell] for cell in cells if cell in numbers]
        yield {"name": name, "kind": words_of(type(rule)), "places": places}

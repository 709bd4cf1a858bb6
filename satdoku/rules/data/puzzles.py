"""A whole puzzle as plain data, which docs/formats.md describes.

Version 2 only added keys to version 1, so one reader takes both.
"""

from contextlib import suppress
from dataclasses import fields
from itertools import count
from typing import Any

from satdoku.errors import InputError, blamed
from satdoku.model.board import Board
from satdoku.model.cell import Cell, to_cell
from satdoku.model.drawings import DRAWN, Drawing, Fog, noun_of
from satdoku.model.fields import frozen
from satdoku.model.grid import Grid
from satdoku.model.marks import Mark
from satdoku.model.primitives import shared
from satdoku.model.puzzle import PREDICATES, Puzzle, Unread, stated_candidates, with_details
from satdoku.model.rule import Rule
from satdoku.rules.data import boards
from satdoku.rules.data.boards import given_rows, givens_in
from satdoku.rules.data.custom import model_data, model_from
from satdoku.rules.data.plain import plain, require_keys, tables_in, text_in, written_fields
from satdoku.rules.data.rules import is_of_version_1, rule_data, rules_from, shared_tables

VERSION = 2
_WORDS = "author", "description"
#: `entered` is a grid that was typed into an editor. A verdict may rest on it, as on a `solution`,
#: but it is never published.
_ANSWERS = "solution", "entered"
_BOARD = "size", "box", "regions", "values", "holes", "grids", "overlapping", "layers"
_CLUES = "givens", "candidates", "rules", "tables"
_KEYS = "satdoku", "title", *_BOARD, *_CLUES, *_WORDS, *_ANSWERS, "drawings", "fog", "unread"


def _layers_data(puzzle: Puzzle) -> dict[str, Any]:
    found = {}
    for layer in puzzle.board.layers:
        entry = {} if layer.from_rule else boards.layer_data(layer)
        if any(cell.layer == layer.name for cell in puzzle.clues):
            entry["givens"] = given_rows(puzzle.givens, layer.name)
        if entry:
            found[layer.name] = entry
    return found


def _enforced_data(puzzle: Puzzle) -> dict[str, Any]:
    if puzzle.board.is_model:
        return model_data(puzzle)
    board, tables = puzzle.board, shared_tables(puzzle.rules)
    data = {
        **boards.board_data(board),
        "givens": given_rows(puzzle.givens),
        "layers": _layers_data(puzzle),
        "candidates": {str(cell): sorted(own) for cell, own in stated_candidates(puzzle).items()},
        "rules": [rule_data(rule, board, tables) for rule in puzzle.rules],
        "tables": {name: list(map(list, rows)) for rows, name in tables.items()},
    }
    return {key: value for key, value in data.items() if value}


def _mark_data(mark: Mark) -> dict[str, Any]:
    return {"mark": noun_of(mark), **{key: plain(value) for key, value in written_fields(mark)}}


def _drawing_data(drawing: Drawing) -> dict[str, Any]:
    role = {"decoration": True} if drawing.decoration else {}
    return {"name": drawing.name, **role, "marks": list(map(_mark_data, drawing.marks))}


def _fog_data(fog: Fog) -> dict[str, Any]:
    data = {"lit": plain(fog.lit) or ""}
    if fog.triggers:
        data["triggers"] = [{"cells": plain(a), "lit": plain(b)} for a, b in fog.triggers]
    return data


def to_data(puzzle: Puzzle, solution: Grid | None = None, *, words: bool = False) -> dict[str, Any]:
    """What is for people goes in if `words` asks, or if a verdict may rest on it."""
    keys = ("title", *_WORDS) if words or puzzle.unread else ("title",)
    data: dict[str, Any] = {"satdoku": VERSION}
    data |= {key: str(getattr(puzzle, key)) for key in keys if getattr(puzzle, key)}
    data |= _enforced_data(puzzle)
    if solution:
        _add_grid(data, "solution", solution)
    elif puzzle.stored and (puzzle.unread or (words and puzzle.fog)):
        _add_grid(data, "entered", puzzle.stored)
    if puzzle.drawings and (words or puzzle.unread):
        data["drawings"] = list(map(_drawing_data, puzzle.drawings))
    if puzzle.fog and (words or puzzle.unread):
        data["fog"] = _fog_data(puzzle.fog)
    if unread := [item for item in puzzle.unread if not item.drawing]:
        data["unread"] = [{"kind": x.kind, "name": x.name, "content": x.content} for x in unread]
    return data


def _add_grid(data: dict[str, Any], key: str, grid: Grid) -> None:
    data[key] = given_rows(grid)
    for layer in grid.board.layers:
        entry = data.setdefault("layers", {}).setdefault(layer.name, {})
        entry[key] = given_rows(grid, layer.name)


def _drop_names(data: dict[str, Any]) -> None:
    for rule in data.get("rules", ()):
        rule.pop("called", None)
        _drop_names(rule)


def fingerprint_data(puzzle: Puzzle) -> dict[str, Any]:
    """What is hashed to know a puzzle again: its board, clues and rules.

    Checkpoints and files of runs hold such hashes, so the spelling must stay. It is that of the
    lowest version that can hold the puzzle.
    """
    data = {"satdoku": 2, **_enforced_data(puzzle)}
    _drop_names(data)
    if puzzle.board.is_classic and all(map(is_of_version_1, data.get("rules", ()))):
        data.update(satdoku=1, givens=[" ".join(row.split()) for row in data["givens"]])
        if puzzle.board.is_standard:
            del data["box"]
        elif data.get("box") == "none":
            del data["box"]
            no_regions = ["." * puzzle.size] * puzzle.size
            data = {"satdoku": 1, "size": puzzle.size, "regions": no_regions} | data
        for rule in data.get("rules", ()):
            rule.pop("meaning", None)
    return data


def board_of(data: dict[str, Any], box: tuple[int, int] | None = None) -> Board:
    """The board, less its layers, once the version and the keys are checked. `box` is a default."""
    version = data.get("satdoku")
    if version in ("1", "2"):
        raise InputError(f"the version is a number; write satdoku = {version}, with no quotes")
    if version not in (1, 2) or version is True:
        raise InputError(f"this is format version {version!r:.20}; this satdoku reads 1 and 2")
    require_keys(data, _KEYS)
    if not isinstance(data.get("candidates"), dict | None):
        raise InputError("`candidates` maps cells to lists, as in r1c1 = [1, 2]")
    return boards.board_from(data, box)


def from_data(data: dict[str, Any], board: Board | None = None) -> Puzzle:
    """`board` is what `board_of` gave, if the caller has needed it already."""
    if board is None and "variables" in data:
        return model_from(data)
    board, givens = board or board_of(data), data.get("givens")
    if isinstance(givens, dict | None):
        givens = {to_cell(cell): value for cell, value in (givens or {}).items()}
    else:
        with blamed("in `givens`"):
            givens = dict(givens_in(givens, board))
    rules = _rules(data)
    if "layers" in data:
        board = board.with_layers(boards.layers_from(data["layers"], ["givens", *_ANSWERS]))
        givens |= _layer_givens(data["layers"], Puzzle(board, rules).board, givens)
    details: dict[str, Any] = {key: text_in(data, key) for key in _WORDS}
    details["title"] = str(data.get("title", ""))
    details["unread"] = list(map(_unread, tables_in(data, "unread")))
    details["drawings"] = list(map(_drawing, tables_in(data, "drawings"), count(1)))
    details["fog"] = _fog(data["fog"]) if "fog" in data else None
    puzzle = Puzzle(board, rules, givens, data.get("candidates") or None, **details)
    if puzzle.unread or puzzle.fog:
        with suppress(InputError):  # only what uses the solution reports that it is faulty
            return with_details(puzzle, stored=solution_in(data, puzzle.board))
    return puzzle


def solution_in(data: dict[str, Any], board: Board) -> Grid | None:
    """The `solution`, or else what was `entered`."""
    key = next((key for key in _ANSWERS if key in data), None)
    if key is None:
        return None
    with blamed("in the solution"):
        values = dict(givens_in(data[key], board))
        for name, entry in data.get("layers", {}).items():
            if key in entry:
                values.update(givens_in(entry[key], board, name))
        return Grid.of_values(board, map(values.get, board.variables))


def _rules(data: dict[str, Any]) -> list[Rule]:
    tables = data.get("tables", {})
    if not isinstance(tables, dict) or not all(isinstance(x, list) for x in tables.values()):
        raise InputError("`tables` maps names to lists of rows, as in rising = [[1, 2], [2, 3]]")
    checked = {name: shared(frozen(rows)) for name, rows in tables.items()}
    if isinstance(data.get("rules"), str):
        raise InputError("`rules` is a list of tables; the rules in words go in `description`")
    return rules_from(data.get("rules", []), checked)


def _layer_givens(layers: dict[str, Any], board: Board, others: dict[Cell, int]) -> dict[Cell, int]:
    found: dict[Cell, int] = {}
    for name, entry in layers.items():
        with blamed(f"in `layers.{name!s:.40}.givens`"):
            board.layer(name)
            if "givens" in entry:
                found.update(givens_in(entry["givens"], board, name))
    for cell, value in found.items():
        if others.get(cell, value) != value:
            raise InputError(f"{cell} has one value in `givens`, and another in `layers`")
    return found


def _unread(data: dict[str, Any]) -> Unread:
    with blamed("in `unread`"):
        require_keys(data, ("kind", "name", "content"))
        if text_in(data, "kind") not in PREDICATES or not text_in(data, "name"):
            raise InputError(f"each needs a `name`, and a `kind`: {', '.join(PREDICATES)}")
        return Unread(data["kind"], data["name"], text_in(data, "content"))


def _mark(data: dict[str, Any]) -> Mark:
    kind = DRAWN.get(str(data.get("mark")).lower())
    if not kind or "cells" not in data:
        raise InputError(f"a mark needs `cells`, and a `mark`: {', '.join(DRAWN)}")
    require_keys(data, ["mark", *(field.name for field in fields(kind))])
    return kind(**{key: value for key, value in data.items() if key != "mark"})


def _drawing(data: dict[str, Any], number: int) -> Drawing:
    with blamed(f"drawing {number}"):
        require_keys(data, ("name", "decoration", "marks"))
        marks = tuple(map(_mark, tables_in(data, "marks")))
        return Drawing(data.get("name", ""), marks, data.get("decoration", False))


def _fog(data: Any) -> Fog:
    with blamed("in `fog`"):
        require_keys(data, ("lit", "triggers"))
        triggers = []
        for trigger in tables_in(data, "triggers"):
            require_keys(trigger, ("cells", "lit"))
            triggers.append((trigger.get("cells", ()), trigger.get("lit", ())))
        return Fog(data.get("lit", ()), tuple(triggers))

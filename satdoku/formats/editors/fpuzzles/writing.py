"""Writing f-puzzles JSON and links."""

import json
from typing import Any

from satdoku import rules
from satdoku.errors import OptionError
from satdoku.formats.editors.fpuzzles import extras
from satdoku.formats.editors.fpuzzles import reading as fpuzzles
from satdoku.formats.editors.fpuzzles.addon_rules import covered_by, looks, rule_items
from satdoku.formats.editors.fpuzzles.drawings import add_drawings, add_fog
from satdoku.formats.editors.packing import compress
from satdoku.model.board import Board
from satdoku.model.cell import CELL_NAME, Cell, to_cell
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.rules.lines import Line
from satdoku.rules.sentences import notation, rules_text

_KEYS = {kind: key for key, kind in fpuzzles.KINDS.items()}


def _spelled(value: Any) -> Any:
    """A rule's field, as an entry has it. A number is text, but digits are not."""
    if isinstance(value, Cell) or not isinstance(value, tuple):
        return str(value).upper()
    return [_spelled(item) if isinstance(item, Cell) else item for item in value]


def _entries(rule: Any, board: Board) -> tuple[str, list[Any]] | None:
    """The rule's key and its entries there; None if f-puzzles has no such list."""
    if isinstance(rule, rules.NoXV | rules.NoRatio):
        return "negative", ["xv" if isinstance(rule, rules.NoXV) else "ratio"]
    key = _KEYS.get(type(rule))
    if not key or key in fpuzzles.SWITCHES:
        return None
    stated = ((name, vars(rule).get(field)) for field, name in fpuzzles.FIELDS.items())
    entry = {name: _spelled(value) for name, value in stated if value is not None}
    match rule:
        case _ if key in fpuzzles.ON_A_CELL:
            return key, [{"cell": cell} for cell in entry["cells"]]
        case rules.WhiteDot(value=1) | rules.BlackDot(value=2):
            del entry["value"]  # it would be printed on the dot
        case rules.XV(value=5 | 10):
            entry["value"] = "X" if rule.value == 10 else "V"
        case rules.XV():
            return None
        case rules.Arrow():
            entry = {"cells": _spelled(rule.bulb), "lines": [_spelled((rule.start, *rule.cells))]}
        case rules.LittleKiller():
            entry["cells"] = _spelled(rule.scope(board))
        case Line():
            entry["lines"] = [entry.pop("cells")]
    return key, [entry]


def _as_shown(rule: Rule) -> Rule:
    return rules.Thermometer(rule.cells[::-1]) if isinstance(rule, rules.GreaterThan) else rule


def _grid(puzzle: Puzzle, marked: dict[str, Any]) -> list[list[dict[str, Any]]]:
    size, default = puzzle.size, Board(puzzle.size)
    grid: list[list[dict[str, Any]]] = [[] for _ in range(size)]
    for index, cell in enumerate(default.cells):
        item = dict(marked.get(str(cell), ()))
        if digit := puzzle.givens.digits[index]:
            item |= {"value": digit, "given": True}
        elif puzzle.candidates and len(puzzle.candidates[index]) < size:
            # The first is the rule, for Rangsk's solver. SudokuPad and the editor show the second.
            digits = sorted(puzzle.candidates[index])
            item |= {"givenPencilMarks": digits, "centerPencilMarks": digits}
        if puzzle.board.regions[index] != default.regions[index]:
            item["region"] = puzzle.board.regions[index]
        grid[cell.row].append(item)
    return grid


def _kept_fields(puzzle: Puzzle, kept: dict[str, Any]) -> dict[str, Any]:
    fields = {key: value for key, value in kept.items() if key not in (*extras.OURS, "solution")}
    if "redrawn" in kept and kept["rules_hash"] == extras.rules_hash(puzzle):
        for kind, items in kept["redrawn"].items():
            fields[kind] = [*fields.get(kind, ()), *items]
    return fields


def _add_rules(data: dict[str, Any], puzzle: Puzzle, styles: dict[str, Any]) -> list[str]:
    """Add the rules, and draw those that `data` does not show yet. Gives the key to our drawings."""
    shown = {
        kind: {place for item in data.get(kind, ()) for place in covered_by(item)}
        for kind in extras.DRAWINGS
    }
    look_of, legend = looks(puzzle.rules, puzzle.size), []
    for rule in puzzle.rules:
        if switches := {key: True for key, on in fpuzzles.SWITCHES.items() if str(on) == str(rule)}:
            data |= switches
            continue
        found = _entries(rule, puzzle.board)
        if not found:
            continue
        key, entries = found
        for entry in entries if styles and key != "negative" else ():
            entry |= styles.get(extras.places_of(key, entry)[0], {})
        data.setdefault(key, []).extend(entries)
        if look := look_of.get(rule):
            parts = rule_items(rule, look, puzzle.board)
            kind, first = parts[0]
            if not covered_by(first) <= shown[kind]:
                for home, item in parts:
                    data.setdefault(home, []).append(item)
            if look.words and first in data[kind]:
                legend.append(look.words)
    return list(dict.fromkeys(legend))


def _keep_secret(puzzle: Puzzle, sentences: str) -> None:
    lines = sentences.splitlines()
    examples = set(notation(puzzle.board, lines))  # these only say how cells are named
    for name in CELL_NAME.findall(" ".join(x for x in lines if x not in examples)):
        if puzzle.fog and to_cell(name) not in puzzle.fog.lit:
            raise OptionError(f"the rules text would give away a clue under the fog, at {name}")


def to_fpuzzles(puzzle: Puzzle, solution: Grid | None = None) -> str:
    """A rule or a field that the format lacks is left out here; `checked_entry` then refuses the result."""
    if any(isinstance(rule, rules.GreaterThan) for rule in puzzle.rules):
        puzzle = puzzle.with_rules(map(_as_shown, puzzle.rules))
    kept = extras.extras_of(puzzle)
    fields = _kept_fields(puzzle, kept)
    add_drawings(puzzle.drawings, fields, kept.setdefault("cells", {}))
    if puzzle.fog:
        add_fog(puzzle.fog, fields)
    legend = _add_rules(fields, puzzle, kept.get("styles", {}))
    text = "\n".join([rules_text(puzzle), *([] if puzzle.description else legend)])
    _keep_secret(puzzle, text.replace(puzzle.description, ""))
    if solution:
        fields["solution"] = [digit or "." for digit in solution.digits]
    words = {"title": puzzle.title, "author": puzzle.author, "ruleset": text}
    data: dict[str, Any] = {"size": puzzle.size}
    data |= {key: value for key, value in words.items() if value}
    data |= {"grid": _grid(puzzle, kept["cells"]), **fields}
    return json.dumps(data, separators=(",", ":"))


def to_link(prefix: str, puzzle: Puzzle, solution: Grid | None = None) -> str:
    return prefix + compress(to_fpuzzles(puzzle, solution))

"""Reading f-puzzles JSON, and the links that carry it."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from satdoku import rules
from satdoku.errors import InputError, PuzzleError, blamed
from satdoku.formats.editors.drawings import told_apart
from satdoku.formats.editors.fields import with_setters_word
from satdoku.formats.editors.fpuzzles import extras
from satdoku.formats.editors.fpuzzles.addon_rules import looks
from satdoku.formats.editors.fpuzzles.drawings import drawings_in, fog_in
from satdoku.formats.record import Hints, Record
from satdoku.formats.unread import as_content, unread_fields
from satdoku.model.board import Board, check_size
from satdoku.model.cell import Cell, to_cells
from satdoku.model.fields import needed_fields, stated_fields, whole_text
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, Unread, with_details
from satdoku.model.rule import Rule, names_of
from satdoku.rules.catalogue import RULES
from satdoku.rules.lines import Line
from satdoku.rules.sentences import NOT_ALL_GIVEN, rule_sentences

#: By their keys in a file, which are the editor's names in small letters and without spaces.
KINDS: dict[str, Any] = {
    names_of(kind).fpuzzles.lower().replace(" ", ""): kind
    for kind in RULES.values()
    if names_of(kind).fpuzzles
}
#: The keys that hold a list of clues. A rule that needs no field is switched on by `true`.
_LISTS = {key for key, kind in KINDS.items() if needed_fields(kind)}
SWITCHES: dict[str, Rule] = {
    "diagonal+": rules.Diagonal(rising=True),
    "diagonal-": rules.Diagonal(),
    **{key: kind() for key, kind in KINDS.items() if key not in _LISTS},
}
NEGATIVES: dict[str, Rule] = {"xv": rules.NoXV(), "ratio": rules.NoRatio()}
ON_A_CELL = "odd", "even", "minimum", "maximum"  # an entry for each cell
#: For each field of a rule, its key in an entry. A line's cells are in `lines`.
_PLACES = {"cells": "cells", "others": "cloneCells", "clue": "cell", "direction": "direction"}
_NUMBERS = dict.fromkeys(("value", "total", "gap"), "value")
FIELDS = _PLACES | _NUMBERS | {"digits": "values"}
_ZERO_IS_NONE = rules.Cage, rules.WhiteDot, rules.BlackDot, rules.XV, rules.LittleKiller
_SAID_BY_VALUE = "difference", "ratio", "xv"  # each value has a sentence of its own
_NO_RULE = {
    *"size grid title author ruleset solution metadata".split(),
    *extras.DRAWINGS,
    *extras.FOG,
    *extras.SETTINGS,
}
_CELL_KEYS = {
    *"value given region givenPencilMarks parity extreme c cArray highlight highlightArray".split(),
    *"centerPencilMarks cornerPencilMarks candidates _region group decoration".split(),
}
_ENTRY_KEYS = {*FIELDS.values(), "lines", *extras.TAGS}
_STYLE_KEYS = {"outlineC", "fontC", "baseC", "width", "height"}


def _number(value: Any) -> int | None:
    text = str(value).strip()
    if value is None or text in ("", "?"):
        return None
    if not re.fullmatch("[0-9]{1,6}", text):
        raise PuzzleError(f"its value {text!r:.20} is not a whole number")
    return int(text)


def _arrows(entry: dict[str, Any]) -> Iterator[Rule]:
    bulb = to_cells(entry["cells"])
    for path in map(to_cells, entry.get("lines") or ()):
        if path and path[0] not in bulb:
            raise PuzzleError("its line does not start on its bulb")
        if path[1:]:
            yield rules.Arrow(bulb, path[1:])


def _value(kind: Any, entry: dict[str, Any]) -> int | None:
    if stray := {"sum", "total"}.intersection(entry):
        raise PuzzleError(f"its number belongs in 'value', not in {min(stray)!r}")
    value = entry.get("value")
    if kind is rules.XV:
        value = {"V": 5, "X": 10, "XV": 15}.get(str(value).upper(), value)
    number = _number(value)
    return None if number == 0 and kind in _ZERO_IS_NONE else number


def _from_entry(kind: Any, entry: dict[str, Any]) -> list[Rule]:
    """Nothing, if a clue lacks its number."""
    value, stated = _value(kind, entry), dict[str, Any]()
    if kind is rules.Arrow:
        return list(_arrows(entry))
    names = stated_fields(kind)
    for name in names.keys() & _NUMBERS:
        if value is not None:
            stated[name] = value
        elif name in needed_fields(kind):
            return []
    if issubclass(kind, Line):
        return [kind(path, **stated) for path in entry["lines"]]
    if kind is rules.Quadruple:
        stated["digits"] = [_number(digit) or 0 for digit in entry.get("values") or ()]
    stated |= {name: entry[key] for name, key in _PLACES.items() if name in names}
    return [kind(**stated)]


def _region_sums(entry: dict[str, Any], board: Board) -> Iterator[Rule | Unread]:
    for path in map(to_cells, entry["lines"]):
        counted = tuple(cell for cell in path if board.region(cell) is not None)
        if counted[1:] or counted == path:
            yield rules.RegionSum(counted)
        if counted != path:
            doubt = "cells in no region are not counted on a region-sum line"
            yield Unread("guess", doubt, str(entry["lines"]))


def _clues(key: str, entries: list[Any], board: Board, kept: dict[str, Any]) -> Iterator[object]:
    """Their rules, and their unknown fields. `kept` gets what the clues show beyond their rules."""
    for number, entry in enumerate(entries, 1):
        with blamed(f"{key} {number}", "a field is missing or of the wrong kind"):
            if key in ON_A_CELL:
                found: list[Any] = [KINDS[key]([entry["cell"]])]
            elif key == "regionsumline":
                found = list(_region_sums(entry, board))
            else:
                found = list(_from_entry(KINDS[key], entry))
            style = {name: entry[name] for name in entry if name not in _ENTRY_KEYS}
            if not found:
                kept.setdefault(key, []).append(entry)
            elif style:
                places = extras.places_of(key, entry)
                kept.setdefault("styles", {}).update(dict.fromkeys(places, style))
        yield from found
    for name in sorted({name for entry in entries for name in entry} - _ENTRY_KEYS - _STYLE_KEYS):
        content = as_content([entry.get(name) for entry in entries])
        yield Unread("block", f"the field {name!r:.40} of {key}", content)


def _switched_on(key: str, value: Any) -> list[Rule]:
    if key == "negative":
        known = *NEGATIVES, "foglight"
        if not isinstance(value, list) or any(kind not in known for kind in value):
            raise InputError(f"unknown negative rule in {value!r:.60}; satdoku knows xv and ratio")
        return [NEGATIVES[kind] for kind in value if kind in NEGATIVES]
    if key not in SWITCHES:
        raise InputError(f"unknown rule {key!r:.40}: without it, a verdict could be wrong")
    if value != 1:
        raise InputError(f"{key} is true or false, not {value!r:.20}")
    return [SWITCHES[key]]


def _marked(cells: dict[Cell, Any]) -> Iterator[Rule]:
    """The rules that stand in the grid's own cells."""
    for cell, item in cells.items():
        for mark in filter(None, (item.get("parity"), item.get("extreme"))):
            keys = [key for key in ON_A_CELL if key[:3] == str(mark).lower()[:3]]
            if not keys:
                raise InputError(f"unknown rule {mark!r:.40} on {cell}")
            yield KINDS[keys[0]]([cell])


def _rules(
    data: dict[str, Any], cells: dict[Cell, Any], board: Board, kept: dict[str, Any]
) -> list[object]:
    """With what is unread in them. Those on single cells come last."""
    found = list[Any](_marked(cells))
    for key, value in data.items():
        if value and key in _LISTS:
            found += _clues(key, value if isinstance(value, list) else [value], board, kept)
        elif value and key not in _NO_RULE:
            found += _switched_on(key, value)
    for kind in map(KINDS.__getitem__, ON_A_CELL):
        own = list(dict.fromkeys(item for item in found if type(item) is kind))
        if own and issubclass(kind, rules.Minimum):  # these say nothing of one another
            own = [kind([cell for rule in own for cell in rule.cells])]
        found = [item for item in found if type(item) is not kind] + own
    return found


def _one_of_each_kind(board: Board) -> Iterator[Rule]:
    """Every rule that an editor could have removed, as far as its sentence goes."""
    pair, pill, path = "R1C1 R1C2", "R1C2 R1C3", ["R1C3", "R2C3", "R3C3"]
    entry = {"cells": pair, "cloneCells": pair, "cell": "R0C3", "direction": "DL", "values": [1]}
    yield from (*SWITCHES.values(), *NEGATIVES.values())
    for key in _LISTS - {"arrow"}:
        for value in (None, *board.digits, 5, 10) if key in _SAID_BY_VALUE else (None, 3):
            yield from _from_entry(KINDS[key], entry | {"value": value, "lines": [path]})
    for bulb in pill, "R1C3":
        yield from _arrows({"cells": bulb, "lines": [path]})


def _is_generated(text: str, puzzle: Puzzle) -> bool:
    """Whether a rules text is all in satdoku's sentences. The rules may have been edited since."""
    said, now = text.splitlines(), rule_sentences(puzzle)
    if said[:1] != now[:1]:
        return False
    if set(said) <= set(now):
        return True
    possible = [*puzzle.rules, *_one_of_each_kind(puzzle.board)]
    sentences = {rule.sentence(puzzle.board) for rule in possible}
    key = {look.words for look in looks(possible, puzzle.size).values()}
    rest = set(said).difference(now, sentences, key)
    return all(re.fullmatch(NOT_ALL_GIVEN.format(".*"), line) for line in rest)


def _grid(data: dict[str, Any], hints: Hints) -> tuple[Board, dict[Cell, Any]]:
    """The board, and the fields of each of its cells."""
    size, rows = data.get("size", len(data["grid"])), data["grid"]
    check_size(size)
    if len(rows) != size or any(not isinstance(row, list) or len(row) != size for row in rows):
        raise InputError(f"`grid` is not {size} rows of {size} cells")
    usual, regions = hints.board(size), []
    cells = {cell: rows[cell.row][cell.column] or {} for cell in usual.cells}
    for (cell, item), region in zip(cells.items(), usual.regions, strict=True):
        if not isinstance(item, dict) or isinstance(item.get("region"), list | dict):
            raise InputError(f"{cell} is not a cell of an f-puzzles grid")
        if unknown := [key for key in item if item[key] and key not in _CELL_KEYS]:
            raise InputError(f"unknown rule {unknown[0]!r:.40} on {cell}")
        label = item.get("region", region)
        regions.append(None if label == -1 else label)
    return Board(size, regions=regions), cells


def _bare(board: Board, cells: dict[Cell, Any], found: Iterable[object]) -> Puzzle:
    """The puzzle without its words and drawings."""
    givens, candidates = {}, {}
    for cell, item in cells.items():
        if item.get("given"):  # any other value was typed in by a player
            givens[cell] = _number(item.get("value")) or 0
        if item.get("givenPencilMarks") and not givens.get(cell):
            candidates[cell] = item["givenPencilMarks"]
    return Puzzle(board, (item for item in found if isinstance(item, Rule)), givens, candidates)


def from_fpuzzles(data: dict[str, Any], hints: Hints) -> Record:
    data, kept = extras.with_words_on_top(data), dict[str, Any]()
    board, cells = _grid(data, hints)
    found = _rules(data, cells, board, kept)
    bare, fog = _bare(board, cells, found), fog_in(data, board)
    values = [item.get("value") for item in cells.values()]
    has_answer = all(values) and not bare.givens.is_full
    kept |= extras.extras_in(data, cells, has_answer)
    drawings = told_apart(drawings_in(data, list(filter(data.get, _LISTS)), board, kept))
    if "redrawn" in kept:
        kept["rules_hash"] = extras.rules_hash(bare)
    if fog and has_answer:
        kept.setdefault("solution", values)  # as SudokuPad does, which needs it to lift fog
    title, author, text = (str(data.get(key) or "") for key in ("title", "author", "ruleset"))
    declared = extras.solution_in(kept, board)
    entered = extras.solution_in({"solution": values}, board)  # with the givens
    solution = declared or (None if entered == bare.givens else entered)
    doubts = [item for item in found if isinstance(item, Unread)]
    doubts += unread_fields({"metadata": data.get("metadata")})
    puzzle = with_details(
        bare,
        title=title,
        author=whole_text(author),
        description="" if text and _is_generated(text, bare) else whole_text(text),
        drawings=tuple(drawings),
        extras=json.dumps(kept, default=str) if kept else "",
        unread=(*extras.drawn_only(kept), *doubts),
        stored=solution if isinstance(solution, Grid) and (declared or solution.is_full) else None,
        fog=fog,
    )
    puzzle = with_setters_word(puzzle, is_binding=bool(declared))  # a player may have gone wrong
    return Record(puzzle, solution=solution, is_entered=not declared)

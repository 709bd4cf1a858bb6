"""What an f-puzzles file has beside its rules: words, settings and the solution.

`Puzzle.extras` keeps what is no word, mark or fog, as f-puzzles' own fields and these of ours:

- `cells` has the player's marks, by the cell's name.
- `styles` has the further fields of a clue, such as a cage's colour, by `places_of` the clue.
- `redrawn` has the drawings that only show a rule. They hold while `rules_hash` stays the same.
"""

import json
import re
import zlib
from collections.abc import Iterable
from typing import Any

from satdoku.errors import InputError, OptionError
from satdoku.formats.unread import as_content
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, Unread

DRAWINGS = {
    "line": "lines",
    "rectangle": "rectangles",
    "circle": "circles",
    "text": "texts",
    "cage": "cages",
}
FOG = "fogofwar", "foglight", "triggereffect"
SETTINGS = "highlightConflicts", "truecandidatesoptions", "disabledlogic", "successMessage"
TAGS = {"fromConstraint", "isNewConstraint", "fromRangskSolver"}
OURS = "cells", "styles", "redrawn", "rules_hash"

_WORDS = {"title": "title", "author": "author", "rules": "ruleset", "solution": "solution"}
_NOTE = re.compile(r"([a-z]+): (.*)", re.DOTALL)  # in a cage, SudokuPad takes this as metadata
_COLOURS = "c", "cArray"
_MARKS = "value", "centerPencilMarks", "cornerPencilMarks", "highlight", "highlightArray"
_BLANKS = "", "0", ".", "?", "None"


def rules_hash(puzzle: Puzzle) -> int:
    return zlib.crc32("".join(sorted(map(repr, puzzle.rules))).encode())


def places_of(key: str, entry: dict[str, Any]) -> list[str]:
    """Names for a clue, one for each of its lines, that do not depend on its place in the file."""
    paths = entry.get("lines") or [entry.get("cell") or entry.get("cells")]
    return [f"{key} {path}".upper() for path in paths]


def note_in(cage: Any) -> re.Match[str] | None:
    return _NOTE.fullmatch(str(cage.get("value"))) if isinstance(cage, dict) else None


def with_words_on_top(data: dict[str, Any]) -> dict[str, Any]:
    """The file, with the words that SudokuPad finds in cages or `metadata` in their own fields."""
    data = dict(data)
    cages, metadata = data.get("cage"), data.get("metadata")
    if isinstance(cages, list):
        data["cage"] = []
        for cage in cages:
            note = note_in(cage)
            if not note or note[1] not in _WORDS:
                data["cage"].append(cage)
            elif note[1] == "rules" and data.get("ruleset"):  # each adds a paragraph
                data["ruleset"] = f"{data['ruleset']}\n{note[2]}"
            else:
                data[_WORDS[note[1]]] = note[2]
    if isinstance(metadata, dict):
        data |= {key: metadata[name] for name, key in _WORDS.items() if metadata.get(name)}
        data["metadata"] = {name: item for name, item in metadata.items() if name not in _WORDS}
    if isinstance(data.get("ruleset"), list):
        data["ruleset"] = "\n".join(map(str, data["ruleset"]))
    return data


def extras_in(data: dict[str, Any], cells: dict[Cell, Any], has_answer: bool) -> dict[str, Any]:
    """The settings, the solution and the player's marks."""
    kept = {key: data[key] for key in SETTINGS if data.get(key) is not None}
    kept |= {key: data[key] for key in ("metadata", "solution") if data.get(key)}
    for cell, item in cells.items():
        own = {
            key: item[key] for key in (*_COLOURS, *_MARKS, "group", "decoration") if item.get(key)
        }
        if item.get("given") or has_answer:
            own.pop("value", None)
        if own.get("centerPencilMarks") == item.get("givenPencilMarks"):
            own.pop("centerPencilMarks", None)
        if own:
            kept.setdefault("cells", {})[str(cell)] = own
    return kept


def extras_of(puzzle: Puzzle) -> dict[str, Any]:
    """A new copy of what `Puzzle.extras` keeps."""
    try:
        return dict(json.loads(puzzle.extras or "{}"))
    except (TypeError, ValueError):
        raise OptionError("a puzzle's extras are f-puzzles fields, as a JSON object") from None


def solution_in(extras: dict[str, Any], board: Board) -> Grid | InputError | None:
    """The stored solution, which may leave cells open."""
    listed = extras.get("solution", ())
    if isinstance(listed, str):
        listed = listed.split(",") if "," in listed else list(listed)
    symbols = [str(item).strip() for item in listed] if isinstance(listed, Iterable) else [listed]
    if all(symbol in _BLANKS for symbol in symbols):
        return None
    if len(symbols) != len(board.cells):
        return InputError(f"in the solution: it has {len(symbols)} cells, not {len(board.cells)}")
    known = {str(digit): digit for digit in board.digits} | dict.fromkeys(_BLANKS, 0)
    for cell, symbol in zip(board.cells, symbols, strict=True):
        if symbol not in known:
            return InputError(f"in the solution: {cell} holds {symbol!r:.20}, which is no digit")
    return Grid(board, [known[symbol] for symbol in symbols])


def drawn_only(extras: dict[str, Any]) -> list[Unread]:
    """The drawings that could be clues, and that marks cannot show."""
    drawn = {name: extras.get(kind) for kind, name in DRAWINGS.items()}
    drawn["cages"] = [c for c in extras.get("cage", ()) if not note_in(c)]
    drawn["cell colours"] = [
        [name, cell[key]]
        for name, cell in extras.get("cells", {}).items()
        for key in _COLOURS
        if key in cell
    ]
    known = {*DRAWINGS, *SETTINGS, *OURS, "metadata", "solution"}
    drawn["clues without a value"] = {key: extras[key] for key in sorted(extras.keys() - known)}
    return [Unread("drawing", f"the {name}", as_content(x)) for name, x in drawn.items() if x]


def extra_names(extras: dict[str, Any]) -> list[str]:
    """The names of all that is kept, except for the solution and the drawings of rules."""
    cages, cells = extras.get("cage", ()), extras.get("cells", {}).values()
    has = {
        "the styles of clues": extras.get("styles"),
        "a player's marks": any(key in cell for cell in cells for key in _MARKS),
        "the success message": extras.get("successMessage"),
        "the editor's settings": any(extras.get(key, []) != [] for key in SETTINGS[:-1]),
        "metadata": extras.get("metadata") or any(map(note_in, cages)),
    }
    drawn = [item.name for item in drawn_only(extras)]
    return drawn + [name for name, present in has.items() if present]

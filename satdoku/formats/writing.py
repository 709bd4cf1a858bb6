"""From puzzles to text. Whatever is written reads back as the same puzzle, or is refused."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from satdoku.errors import OptionError
from satdoku.formats.editors.fpuzzles.extras import extra_names, extras_of
from satdoku.formats.native import to_json
from satdoku.formats.reading import text_records
from satdoku.formats.record import Hints
from satdoku.formats.symbols import ZERO_BASED, grid_line, rows_of, symbols_of, tidied, title_in
from satdoku.formats.table import WRITERS as WRITERS
from satdoku.formats.table import named
from satdoku.model.board import SIZES, Board
from satdoku.model.cell import digits_of, listed_in_words, span
from satdoku.model.drawings import Drawing
from satdoku.model.grid import Grid
from satdoku.model.marks import Shade
from satdoku.model.primitives import Hidden, Table
from satdoku.model.puzzle import Puzzle, details_of, require_board
from satdoku.model.rule import Rule, in_brief
from satdoku.rules.data.rules import rule_data


def as_line(puzzle: Puzzle) -> str:
    return grid_line(puzzle.givens, puzzle) + title_in(" # {}", puzzle)


def as_rows(puzzle: Puzzle, joint: str = "", blank: str = ".", between: str = "\n") -> str:
    return between.join(rows_of(symbols_of(puzzle.givens.digits, "", blank), joint))


def as_grid(puzzle: Puzzle) -> str:
    joint = "" if puzzle.size <= 9 or puzzle.alphabet else " "
    rows = rows_of(symbols_of(puzzle.givens.digits, puzzle.alphabet), joint)
    return title_in("# {}\n", puzzle) + "\n".join(rows)


def as_sdk(puzzle: Puzzle) -> str:
    return title_in("#D{}\n", puzzle) + as_rows(puzzle)


def as_ss(puzzle: Puzzle) -> str:
    rows = [f"{row[:3]}|{row[3:6]}|{row[6:]}" for row in as_rows(puzzle).split()]
    return "\n-----------\n".join("\n".join(rows[top : top + 3]) for top in (0, 3, 6))


def as_candidates(puzzle: Puzzle) -> str:
    joint = "" if puzzle.size <= 9 else "/"
    cells = [joint.join(map(str, digits_of(mask))) for mask in puzzle.domains()]
    return "\n".join(rows_of(cells, " "))


def as_pencil_marks(puzzle: Puzzle) -> str:
    masks = puzzle.domains()
    return "".join(str(d) if mask >> d & 1 else "." for mask in masks for d in range(1, 10))


def _names(puzzle: Puzzle) -> list[str]:
    """All that a puzzle has for people, by name."""
    has = {
        "the title": puzzle.title.strip(),
        "the author": puzzle.author.strip(),
        "the rules text": puzzle.description.strip(),
        f"the symbols {puzzle.alphabet}": not ZERO_BASED.startswith(puzzle.alphabet.upper(), 1),
    }
    kept = extra_names(extras_of(puzzle)) if puzzle.extras else []
    kept += (str(drawing) for drawing in puzzle.drawings if drawing.decoration)
    return [*(name for name, present in has.items() if present), *kept]


def losses(puzzle: Puzzle, text: str, back: Puzzle) -> list[str]:
    names = dict.fromkeys(_names(puzzle))
    if text.startswith(("# ", "% ")) and text[2:].startswith(tidied(puzzle.title)):
        names.pop("the title", None)  # it is there as a comment, though no reader takes it
    if puzzle.description and not back.description:
        from satdoku.rules.sentences import rules_text

        if rules_text(back) == puzzle.description:  # it says no more than the rules do
            names.pop("the rules text", None)
    kept = _names(back) if names else []
    kept += [item.name for item in back.unread]
    return [name for name in names if name not in kept]


def refuse_losing(names: list[str], output: str) -> None:
    """Without these, the output would be another puzzle."""
    if names:
        lost = listed_in_words([*names[:5], "more"] if names[5:] else names)
        raise OptionError(
            f"{output} would lose {lost}; toml and json lose nothing. "
            "For just the rules that were read, pass --as-read, or use puzzle.as_read()"
        )


def _extent(drawing: Drawing) -> int:
    """How many marks it has, however shaded cells are listed."""
    return sum(len(set(x.cells)) if isinstance(x, Shade) else 1 for x in drawing.marks)


def lost_unread(puzzle: Puzzle, back: Puzzle) -> list[str]:
    """What is unread in a puzzle, or hides its clues, and did not come back."""
    kept = "\n".join(item.content for item in back.unread)
    lost = [
        item.name
        for item in puzzle.unread
        if item.kind not in ("guess", "solution")  # these doubt the rules, and add none
        and not item.drawing
        and item not in back.unread
        and not (item.kind in ("prose", "title") and item.content.strip() in kept)
    ]
    extents = {drawing.name: _extent(drawing) for drawing in back.drawings}
    for drawing in puzzle.drawings:
        if not drawing.decoration and extents.get(drawing.name) != _extent(drawing):
            lost.append(str(drawing))
    if puzzle.fog and not back.fog:
        lost.append("the fog")
    return list(dict.fromkeys(lost))


_FOR_ANY_BOARD = ("toml", "json", "jsonl", "iss", "iss-link")
_CANNOT_HOLD = "the {} format cannot hold this puzzle's {}; toml and json can"


class Entry(NamedTuple):
    """One puzzle in a format. `lost` names what was for people and has no place there."""

    text: str
    lost: Sequence[str]


def puzzle_line(puzzle: Puzzle) -> str:
    """The whole puzzle on one line: its givens if they say it all, or else satdoku's format."""
    return grid_line(puzzle.givens, puzzle) if puzzle.is_plain else to_json(puzzle)


def _meaning_of(rule: Rule, board: Board) -> Sequence[object]:
    parts = list(rule.lower(board))
    tables = all(
        isinstance(part, Table) and not any(isinstance(c, Hidden) for c in part.cells)
        for part in parts
    )
    return parts if tables else [json.dumps(rule_data(rule, board))]


def _meaning(puzzle: Puzzle) -> set[object]:
    """The rules, whatever their order, and however tables are grouped into them."""
    return {part for rule in puzzle.rules for part in _meaning_of(rule, puzzle.board)}


def _same(a: Puzzle, b: Puzzle) -> bool:
    alike = (a.givens, a.candidates) == (b.givens, b.candidates)
    return alike and (a.rules == b.rules or _meaning(a) == _meaning(b))


def _oddities(board: Board) -> str:
    """What keeps a board from being N by N, with 1 to N in each row, column and region."""
    height, width, grids = board.height, board.width, len(board.grids)
    if grids > 1:
        return f"{grids} grids"
    sizes = set(map(len, board.boxes))
    facts = {
        f"{height}x{width} cells": height != width or board.size not in SIZES,
        f"the values {span(board.digits)}": board.digits != range(1, board.size + 1),
        "holes": bool(board.holes),
        "rows or columns that may repeat a digit": not board.is_one_grid,
        "regions that do not hold each value": not sizes <= {len(board.digits)},
        f"layers ({', '.join(layer.name for layer in board.layers)})": bool(board.layers),
    }
    return listed_in_words(fact for fact, holds in facts.items() if holds)


def _lost_rules(puzzle: Puzzle, back: object) -> str:
    """Names a rule that did not come back."""
    if isinstance(back, Puzzle):
        kept = _meaning(back)
        for rule in puzzle.rules:
            if not kept.issuperset(_meaning_of(rule, puzzle.board)):
                return f"rules, such as {in_brief(rule):.120}"
    return "rules"


def checked_entry(name: str, puzzle: Puzzle, solution: Grid | None = None) -> Entry:
    """One entry, read back to make sure that it is the same puzzle."""
    text, back = _read_back(name, puzzle, solution)
    refuse_losing(lost_unread(puzzle, back), f"the {name} format")
    return Entry(text, losses(puzzle, text, back))


def _read_back(name: str, puzzle: Puzzle, solution: Grid | None) -> tuple[str, Puzzle]:
    require_board(puzzle, f"the {name} format")
    form = named(name, WRITERS)
    if form.only_9x9 and puzzle.size != 9:
        raise OptionError(f"the {name} format holds only 9x9 puzzles")
    if not puzzle.board.is_classic and name not in _FOR_ANY_BOARD:
        raise OptionError(_CANNOT_HOLD.format(name, f"board, which has {_oddities(puzzle.board)}"))
    assert form.write
    entry = form.write(puzzle, solution) if form.has_solutions else form.write(puzzle)
    back = [record.content for record in text_records(form.document([entry]), Hints())]
    same = form.is_read_back or _same
    if len(back) == 1 and isinstance(back[0], Puzzle) and same(back[0], puzzle):
        return entry, back[0]
    if puzzle.alphabet:  # one that lacks a symbol can look like another alphabet; integers cannot
        parts = puzzle.board, puzzle.rules, puzzle.givens, puzzle.candidates
        details = details_of(puzzle)
        del details["alphabet"]
        return _read_back(name, Puzzle(*parts, **details), solution)
    if puzzle.rules:
        lost = _lost_rules(puzzle, back[0] if len(back) == 1 else None)
    elif not puzzle.board.is_standard:
        lost = "regions"
    else:
        lost = "candidates" if puzzle.candidates else "givens"
    raise OptionError(_CANNOT_HOLD.format(name, lost))

"""What a drawing means: the user's word in `--meaning`, and what the stored solution suggests."""

import random
import re
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from satdoku.errors import InputError, OptionError, PuzzleError
from satdoku.model.cell import listed_in_words
from satdoku.model.checker import check
from satdoku.model.drawings import Drawing, bare_name
from satdoku.model.fields import stated_fields
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, Unread, with_details
from satdoku.model.rule import Rule
from satdoku.rules.base import in_one_unit
from satdoku.rules.catalogue import RULES
from satdoku.rules.data.rules import rule_name
from satdoku.rules.from_marks import rules_for

DECORATION = "decoration"
_DRAWN_FIELDS = "cell", "cells", "clue", "bulb", "groups"  # the drawing gives them
_MOST_MARKS = 2000  # beyond this, looking for a suggestion would hold up the reading
_TRIALS = 40  # other grids, which show whether a rule fits by chance


def _settings(listed: str) -> dict[str, Any]:
    """They are written as in TOML, but text that is the only setting needs no quotes."""
    with suppress(ValueError, RecursionError):
        return dict(tomllib.loads(f"settings = {{{listed}}}")["settings"])
    key, _, text = listed.partition("=")
    if not text:
        raise OptionError(f"write settings as in whispers:gap=4, not as {listed!r:.60}")
    return {key.strip(): text}


def meant_rule(meaning: str) -> tuple[Any, dict[str, Any]]:
    """The kind of rule in `whispers:gap=4`, and its settings. The kind of decoration is None."""
    name, _, listed = meaning.partition(":")
    if meaning.strip().lower() == DECORATION:
        return None, {}
    try:
        kind: Any = RULES[rule_name(name)]
    except (InputError, KeyError) as error:
        cause = getattr(error, "cause", "a custom rule has no drawing")
        raise OptionError(f"in the meaning: {cause}") from None
    settings = _settings(listed)
    keys = [key for key in stated_fields(kind) if key not in _DRAWN_FIELDS]
    if stray := settings.keys() - set(keys):
        raise OptionError(
            f"{name} has no setting {min(stray)!r:.30}; it has {', '.join(keys) or 'none'}"
        )
    if kind is RULES["pair"] and not (settings.get("relation") or settings.get("allowed")):
        raise OptionError("pair needs a relation, as in pair:relation=a+b<6")
    return kind, settings


def _named(name: str, puzzle: Puzzle) -> Drawing:
    for drawing in puzzle.drawings:
        if bare_name(drawing.name) == bare_name(name):
            return drawing
    names = listed_in_words(repr(drawing.name) for drawing in puzzle.drawings)
    raise InputError(f"no drawing is named {name!r:.60}; the puzzle has {names or 'none'}")


def with_meanings(puzzle: Puzzle, meanings: Iterable[tuple[str, str]]) -> Puzzle:
    """A stored solution that breaks a new rule is unread, as it is for a rule in the file."""
    meant = [(_named(name, puzzle), *meant_rule(meaning)) for name, meaning in meanings]
    ruled = [(drawing, kind, settings) for drawing, kind, settings in meant if kind]
    decoration = {drawing for drawing, kind, _ in meant if not kind}
    used = {drawing for drawing, _, _ in ruled}
    rest = [drawing for drawing in puzzle.drawings if drawing not in used]
    rules, unread, ends = [], list(puzzle.unread), set()
    for drawing, kind, settings in ruled:
        try:
            found = rules_for(kind, drawing, rest, puzzle.board, settings)
        except (PuzzleError, TypeError) as error:
            name = next(name for name in RULES if RULES[name] is kind)
            raise InputError(f"{drawing} cannot mean {name}: {error}") from None
        rules += found.rules
        ends |= found.ends
        if found.doubt:
            unread.append(Unread("guess", found.doubt, found.doubt))
    drawings = []
    for drawing in rest:
        if marks := tuple(mark for mark in drawing.marks if mark not in ends):
            is_decoration = drawing.decoration or drawing in decoration
            drawings.append(Drawing(drawing.name, marks, is_decoration))
    before, puzzle = puzzle, puzzle.with_rules([*puzzle.rules, *dict.fromkeys(rules)])
    stored = puzzle.stored
    if stored and not check(before, stored).violations:
        for broken in check(puzzle, stored).violations[:1]:
            unread.append(Unread("solution", f"the stored solution ({broken})", str(stored)))
    return with_details(puzzle, drawings=tuple(drawings), unread=tuple(unread))


def _fits_by_chance(rules: Sequence[Rule], stored: Grid) -> bool:
    """Whether they hold on many other grids. Within a house, those repeat no digit either."""
    board, chance, passed = stored.board, random.Random(0), 0
    are_housed = [in_one_unit(board, rule.scope(board)) for rule in rules]
    for _ in range(_TRIALS):
        others = chance.sample(board.digits, len(board.digits))
        digits = dict(zip(board.digits, others, strict=True))
        renamed = Grid.of_values(board, (digits[stored[cell]] for cell in board.cells))
        shuffled = Grid.of_values(board, chance.sample(stored.values, len(stored.values)))
        pairs = zip(rules, are_housed, strict=True)
        passed += all(rule.holds(renamed if is_housed else shuffled) for rule, is_housed in pairs)
    return passed > _TRIALS / 3


def _suggested(drawing: Drawing, drawings: Sequence[Drawing], stored: Grid) -> Drawing:
    """The drawing, with the one meaning that fits the solution. Its name may give a modulus."""
    others = [other for other in drawings if other is not drawing]
    fitting, modulus = [], re.search(r"(?i)mod\D{0,4}([0-9]{1,2})", drawing.name)
    kind: Any
    for name, kind in RULES.items():
        settings = {}
        if modulus and "modulus" in stated_fields(kind):
            name, settings = f"{name}:modulus={modulus[1]}", {"modulus": int(modulus[1])}
        with suppress(PuzzleError):
            meant = rules_for(kind, drawing, others, stored.board, settings)
            fits = meant.is_usual and all(rule.holds(stored) for rule in meant.rules)
            if fits and not _fits_by_chance(meant.rules, stored):
                fitting.append(name)
    return replace(drawing, suggested=fitting[0]) if len(fitting) == 1 else drawing


def with_suggestions(puzzle: Puzzle) -> Puzzle:
    drawings, stored = puzzle.drawings, puzzle.stored
    size = len(drawings) * sum(len(drawing.marks) for drawing in drawings)
    if not stored or not stored.is_full or stored.board.layers or size > _MOST_MARKS:
        return puzzle
    found = (x if x.decoration else _suggested(x, drawings, stored) for x in drawings)
    return with_details(puzzle, drawings=tuple(found))

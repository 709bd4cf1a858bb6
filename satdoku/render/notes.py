"""What a player reads beside a board: the rules, with a sample of each kind of mark."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from satdoku.model.cell import Cell, listed_in_words
from satdoku.model.marks import CellMark, EdgeMark, Mark, Outline, Shade, Stroke, Symbol
from satdoku.model.puzzle import Puzzle, with_details
from satdoku.render.legend import DrawnClue, Markings, markings, source_colours
from satdoku.render.marks import TEXTURES, Levels
from satdoku.render.shapes import Circle, Group, Path, Picture, Point, Shape, Text, points_of
from satdoku.rules.choices import leaves
from satdoku.rules.sentences import Statement, board_sentences, notation, statements
from satdoku.rules.unclear_marks import Marks, strokes_in

_ROW = Cell(1, 0), Cell(1, 1), Cell(1, 2)
_ALL_WAYS = tuple(map(_ROW[0].towards, _ROW[0].around()))


class Note(NamedTuple):
    """A paragraph, with a `sample` of the mark that it is about."""

    text: str
    sample: Picture | None = None
    look: object = None  # notes with one text and one look say the same


def _short_line(stroke: Stroke, others: list[CellMark]) -> Iterator[Mark]:
    """A line of two or three cells, with what stands at its ends."""
    first, last = stroke.cells[0], stroke.cells[-1]
    at_end = [
        mark for mark in others if last in mark.cells[1:] or mark.cells == (last,) != (first,)
    ]
    cells = _ROW if stroke.arrow or at_end else _ROW[:2]
    yield replace(stroke, cells=cells)
    for mark in others:
        if mark.figure == "pill":
            yield replace(mark, cells=(cells[0].moved(0, -1), cells[0]))
            continue
        if first in mark.cells:
            yield replace(mark, cells=cells[:1])
        if mark in at_end:
            yield replace(mark, cells=cells[-1:])


def _miniature(marks: Marks) -> Iterator[Mark]:
    """The same marks on so few cells that they fit in a key."""
    if strokes := strokes_in(marks):
        yield from _short_line(strokes[0], [mark for mark in marks if isinstance(mark, CellMark)])
        return
    for mark in marks:
        if isinstance(mark, Outline) or (isinstance(mark, EdgeMark) and mark.points):
            yield replace(mark, cells=_ROW[:2])
        elif isinstance(mark, CellMark) and mark.arrows:
            yield replace(mark, cells=_ROW[:1], arrows=_ALL_WAYS)
        elif isinstance(mark, CellMark | Shade):
            yield replace(mark, cells=_ROW[:1])
        else:
            yield mark


def _reach(shape: Shape) -> Iterator[Point]:
    """Points that span a shape."""
    reach = shape.size / 2 if isinstance(shape, Text) else 0
    if isinstance(shape, Path | Circle):
        reach = getattr(shape, "radius", 0) + shape.width / 2
    return ((x + way, y + way) for x, y in points_of(shape) for way in (-reach, reach))


def _sample(clue: DrawnClue) -> Picture | None:
    levels = Levels()
    for mark in dict.fromkeys(_miniature(clue.marks)):
        levels.add(mark, clue.look._replace(label=0.5))
    shapes = levels.flat()
    if not shapes:
        return None
    xs, ys = zip(*(point for shape in shapes for point in _reach(shape)), strict=True)
    return Picture(max(xs) - min(xs), max(ys) - min(ys), [Group(shapes, (-min(xs), -min(ys)))])


def _said(puzzle: Puzzle, found: Markings) -> Iterator[tuple[Statement, Note]]:
    drawn = found.drawn
    textured = {
        rule
        for rule, clue in drawn.items()
        if clue.needs_a_key and any(not stroke.beads for stroke in strokes_in(clue.marks))
    }
    # Past the last texture they come round again, and then the cells must be named.
    alike = textured if any(drawn[rule].look.tag >= TEXTURES for rule in textured) else set()
    keyed = textured.union(rule for rule in drawn if rule.key_sentence)
    general = set()
    for said in statements(puzzle, found.undrawn | alike, keyed):
        rule = next((rule for rule in said.rules if rule in drawn), None)
        if rule is None:
            yield said, Note(said.text)
            continue
        clue = drawn[rule]
        look = (clue.look.tag, replace(clue.marks[0], cells=())) if clue.needs_a_key else None
        if rule.key_sentence and not said.names:
            if rule.key_sentence not in general:
                yield said, Note(rule.key_sentence, _sample(clue), look)
            general.add(rule.key_sentence)
        elif rule.place_in_words(puzzle.board):
            yield said, Note(said.text, _sample(clue), look)
        else:  # the sentence itself says where it is
            yield said._replace(names=bool(rule.named_cells())), Note(said.text)


def _with_names(text: str, said: Statement) -> str:
    """The sentence, after the names that the setter gave to all the clues that it is about."""
    names = dict.fromkeys(f'"{rule.called}"' for rule in said.rules)
    if '""' in names or all(name in text for name in names):
        return text
    return f"{listed_in_words(names)}: {text}"


def not_shown(puzzle: Puzzle) -> list[str]:
    """What the source tells or hides from a player, and a page does not."""
    shown = {puzzle.title, puzzle.description} - {""}
    lacking = [
        item.name
        for item in puzzle.unread
        if item.kind not in ("guess", "solution") and item.content not in shown and not item.drawing
    ]
    has_colours = bool(source_colours(puzzle))
    for drawing in (drawing for drawing in puzzle.drawings if not drawing.decoration):
        is_shaded = any(isinstance(mark, Shade) for mark in drawing.marks)
        is_turned = any(isinstance(x, Symbol) and x.text and x.angle % 360 for x in drawing.marks)
        if is_turned or (is_shaded and not has_colours):
            lacking.append(str(drawing))
    return lacking


def _in_sight(puzzle: Puzzle) -> Puzzle:
    """Without the rules that reach under the fog, since a key or a sentence would give them away."""
    if not puzzle.fog:
        return puzzle
    hidden = puzzle.fog.hidden(puzzle.board)
    parts = {rule: [part for part, _ in leaves([rule])] for rule in puzzle.rules}
    named = {rule: [c.on("") for x in parts[rule] for c in x.named_cells()] for rule in parts}
    return with_details(puzzle, rules=tuple(x for x in parts if hidden.isdisjoint(named[x])))


def notes_of(puzzle: Puzzle) -> list[Note]:
    """All that a player needs besides the picture.

    The setter's own words stand in for the sentences, but not for those on an unusual board or
    a rule with no mark, the key to the lines and the shading, or cells that are left in doubt.
    """
    board, puzzle = puzzle.board, _in_sight(puzzle)
    found = markings(puzzle.rules, board, colours=source_colours(puzzle))
    own = [Note(text) for text in puzzle.description.splitlines() if text.strip()]
    notes = [] if own and board.is_standard else list(map(Note, board_sentences(puzzle)))
    if puzzle.alphabet:
        symbols = ", ".join(map(puzzle.symbol, board.digits))
        notes.append(Note(f"The digits from 1 up are written {symbols}."))
    for said, note in _said(puzzle, found):
        needs_a_key = any(found.drawn[x].needs_a_key for x in said.rules if x in found.drawn)
        has_no_mark = any(rule not in found.drawn for rule in said.rules)
        is_missing = has_no_mark and note.text not in puzzle.description
        if not own or said.names or needs_a_key or is_missing:
            notes.append(note._replace(text=_with_names(note.text, said)))
    if puzzle.fog:
        notes.append(Note("Fog hides the dark cells. In an app, right digits lift it."))
    if found.has_choices:
        notes.append(Note("Thin orange marks are choices, and need not hold."))
    notes += map(Note, notation(board, [note.text for note in notes]))
    if missing := listed_in_words(not_shown(puzzle)):
        notes.append(Note(f"The original has drawings that are not shown here: {missing}."))
    return own + notes

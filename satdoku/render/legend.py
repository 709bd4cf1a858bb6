"""Which clues are drawn, on which grid, how they are told apart, and what the legend says."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.marks import GREY, Mark, Shade, Stroke, Symbol, on_paper
from satdoku.model.primitives import SharedRows
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.render.contents import is_wrapped
from satdoku.render.marks import LABEL, Levels, Look
from satdoku.render.shapes import PAPER, Circle, Path, Shape, Text, rectangle
from satdoku.rules.choices import leaves
from satdoku.rules.unclear_marks import Marks, bulbs_of, figures_in, marks_of, strokes_in

MAYBE = "#e8590c"
MOST_MAYBES = 24  # more branches than this would hide the board
MOST_BEADS = 2.5  # and so would more beaded lines than this through the average cell
_VARIANTS = "#ffb060", "#f59a9a", "#a9b8d0"  # for lines of one kind that say different things
Colours = tuple[tuple[Cell, str], ...]
_DARKEST = 185  # on a scale to 255; marks and digits must stand out


def _lightened(colour: str) -> str:
    red, green, blue = parts = bytes.fromhex(colour[1:])
    kept = min(1, (255 - _DARKEST) / (256 - 0.3 * red - 0.59 * green - 0.11 * blue))
    return "#" + bytes(round(255 - kept * (255 - part)) for part in parts).hex()


def source_colours(puzzle: Puzzle) -> Colours:
    """The cell colours of a puzzle's source, of which the setter's text may speak.

    There are none if they would hide part of a rule's shading.
    """
    shades = (x for drawing in puzzle.drawings for x in drawing.marks if isinstance(x, Shade))
    found = {cell: _lightened(on_paper(x.colour) or GREY) for x in shades for cell in x.cells}
    for rule in puzzle.rules if found else ():
        for mark in rule.marks(puzzle.board):
            if isinstance(mark, Shade) and mark.letter and len(set(map(found.get, mark.cells))) > 1:
                return ()
    return tuple(found.items())


def loose_marks(puzzle: Puzzle) -> tuple[Mark, ...]:
    """The marks of its drawings, less the cell colours."""
    return tuple(
        x for drawing in puzzle.drawings for x in drawing.marks if not isinstance(x, Shade)
    )


class DrawnClue(NamedTuple):
    """A rule as it is drawn."""

    marks: Marks
    look: Look
    needs_a_key: bool  # its marks differ from others' only by a custom, such as a colour


class Markings(NamedTuple):
    grids: dict[str, Levels]  # by the layer's name, with "" for the board
    legend: str  # colours are only a custom, and some rules have no mark, so it names the kinds
    drawn: dict[Rule, DrawnClue]
    undrawn: set[Rule]  # those that name cells, and have no mark there
    has_choices: bool


def _doubtful(shape: Shape) -> Iterator[Shape]:
    """A shape in thin orange dashes, so that nobody takes it for a rule that holds."""
    if isinstance(shape, Text):
        yield shape._replace(text=f"{shape.text}?", colour=MAYBE)
    elif isinstance(shape, Path | Circle) and (shape.stroke or shape.fill) != PAPER:
        if isinstance(shape, Circle):
            yield Circle(shape.centre, shape.radius, MAYBE, 0.025)
        elif len(set(shape.points)) == 1:  # a bulb
            yield Circle(shape.points[0], shape.width / 2, MAYBE, 0.025)
        else:
            yield Path(shape.points, MAYBE, 0.035, closed=shape.closed, dash=0.035)


class _Tags:
    """Clues that could be taken for each other, even in grey, get different tags."""

    def __init__(self, clues: Mapping[Rule, Marks], board: Board, colours: Colours) -> None:
        self.board, self.colours = board, dict(colours)
        self.numbers: dict[object, dict[object, int]] = defaultdict(dict)
        shades = (mark for marks in clues.values() for mark in marks if isinstance(mark, Shade))
        self.letters = sorted({shade.letter for shade in shades} - {""})

    def number(self, among: object, key: object) -> int:
        return self.numbers[among].setdefault(key, len(self.numbers[among]))

    def clue(self, rule: Rule, marks: Marks) -> DrawnClue:
        first, *rest = marks
        if isinstance(first, Shade) and first.letter:
            colour = self.colours.get(first.cells[0], first.colour)
            tag = self.letters.index(first.letter) + 1 if len(self.letters) > 1 else 0
            return DrawnClue([replace(first, colour=colour), *rest], Look(tag), True)
        if not isinstance(first, Stroke):
            return DrawnClue(marks, Look(self.number(type(rule), rule)), False)
        if first.arrow or not rule.place_in_words(self.board):
            return DrawnClue(marks, Look(), False)
        tables = (value for value in vars(rule).values() if isinstance(value, SharedRows))
        meaning = rule.key_sentence or rule.sentence(self.board), *tables
        ends = tuple((end.figure, end.fill, len(end.cells)) for end in figures_in(marks))
        variant = self.number(type(rule), meaning)
        if variant and first.colour and not ends:
            first = replace(first, colour=_VARIANTS[(variant - 1) % len(_VARIANTS)])
        return DrawnClue([first, *rest], Look(self.number((first.beads, ends), meaning)), True)


def _breadth(marks: Marks) -> float:
    """The broad marks are drawn first, so that none hides a finer one."""
    match marks[0]:
        case Stroke(to_edges=True):
            return 0.5
        case Stroke(width=width):
            return width
        case Shade(letter=""):
            return 1
        case Symbol(width=width, height=height):
            return width * height / 100  # over the lines, and the smallest on top
    return 1 if figures_in(marks[:1]) else 0


def _drawable(clues: Mapping[Rule, Marks], board: Board) -> dict[Rule, str]:
    """The clues that can be drawn, each with the name of its grid."""
    strokes = (stroke for marks in clues.values() for stroke in strokes_in(marks))
    beads = Counter(cell.layer for stroke in strokes if stroke.beads for cell in stroke.cells)
    tangled = {name for name in beads if beads[name] > MOST_BEADS * len(board.cells_of(name))}
    found = {}
    for rule, marks in clues.items():
        grids = {cell.layer for mark in marks for cell in mark.cells}
        if len(grids) != 1 or not all(mark.has_a_place for mark in marks):
            continue
        (name,) = grids
        is_tangled = name in tangled and any(stroke.beads for stroke in strokes_in(marks))
        if not (is_tangled or is_wrapped(board, name)):
            found[rule] = name
    return found


def _legend(parts: list[tuple[Rule, bool]], shown: set[tuple[Rule, bool]]) -> str:
    kinds = defaultdict(set)  # whether its rules are drawn, or need not be
    for rule, maybe in parts:
        is_whole = (rule, maybe) in shown or not (maybe or rule.named_cells())
        kinds["either" if maybe else rule.titled_family].add(is_whole)
    entries = []
    for kind, whole in kinds.items():
        notes = []
        if kind == "either" and any(whole):
            notes.append("orange marks are choices, and need not hold")
        if not all(whole):
            notes.append("some not drawn" if any(whole) else "not drawn")
        entries.append(f"{kind} ({'; '.join(notes)})" if notes else kind)
    return ", ".join(entries)


@lru_cache(maxsize=4)  # a player draws the same rules for every step
def markings(
    rules: tuple[Rule, ...],
    board: Board,
    label: float = LABEL,
    colours: Colours = (),
    loose: tuple[Mark, ...] = (),
) -> Markings:
    parts = list(dict.fromkeys(leaves(rules)))
    clues = {rule: marks_of(rule, board) for rule, _ in parts}
    names, tags = _drawable(clues, board), _Tags(clues, board, colours)
    crowded = sum(maybe for _, maybe in parts) > MOST_MAYBES
    shown = [(rule, maybe) for rule, maybe in parts if rule in names and not (maybe and crowded)]
    drawn = {rule: tags.clue(rule, clues[rule]) for rule, _ in shown}
    bulbs = frozenset(cell for rule in drawn for cell in bulbs_of(clues[rule]))
    grids: dict[str, Levels] = defaultdict(Levels)
    for mark in sorted(loose, key=lambda mark: -_breadth([mark])):
        grids[""].add(mark, Look(label=label))
    for rule, maybe in sorted(shown, key=lambda part: -_breadth(clues[part[0]])):
        marks, look, _ = drawn[rule]
        look = look._replace(label=label, covered=bulbs - bulbs_of(marks))
        levels = Levels() if maybe else grids[names[rule]]
        for mark in marks:
            levels.add(mark, look)
        if maybe:
            grids[names[rule]].above += (x for shape in levels.flat() for x in _doubtful(shape))
    for cell, colour in colours:
        grids[""].shading.append(rectangle(cell.column, cell.row, 1, 1, colour))
    undrawn = {rule for rule in clues if rule not in drawn and rule.named_cells()}
    has_choices = any(maybe for _, maybe in shown)
    return Markings(dict(grids), _legend(parts, set(shown)), drawn, undrawn, has_choices)

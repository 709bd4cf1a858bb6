"""What a rule is, and the rules that every board has: its rows, columns and boxes."""

from __future__ import annotations

import inspect
import math
import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import is_dataclass
from functools import lru_cache
from itertools import count, takewhile
from typing import Any, ClassVar, NamedTuple

from satdoku.errors import OutOfTime, PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, cells_in_brief
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import read_fields, stated_fields
from satdoku.model.grid import Grid, WatchedGrid
from satdoku.model.layer import Layer
from satdoku.model.marks import Mark
from satdoku.model.primitives import AllDifferent, Primitive, SharedRows

LONGEST_NAME = 60  # characters; the rest of a setter's name for a rule is cut off
_LEADS = {"bulb": "bulb ", "exempt": "except ", "others": "clone "}  # in a list of clues


@lru_cache(maxsize=256)
def words_of(kind: type) -> str:
    """The name of a kind of rule: that of its class, unless the class sets `known_as`."""
    name = vars(kind).get("known_as", kind.__name__)
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name).lower()


def own_cells(rule: Rule) -> tuple[Cell, ...] | None:
    """The rule's `cells`, unless it has no such field, or that field is a number."""
    cells = getattr(rule, "cells", None)
    return tuple(cells) if isinstance(cells, Iterable) else None


def _stated(rule: Rule) -> Iterator[tuple[str, Any]]:
    """The fields that the setter gave, and that make it the rule that it is."""
    if not is_dataclass(rule):
        yield from vars(rule).items()
        return
    for name, field in stated_fields(rule.__class__).items():
        value = getattr(rule, name)
        if field.compare and value != field.default:
            yield name, value


def _lists_in(value: Any) -> list[tuple[Cell, ...]]:
    if isinstance(value, Cell):
        return [(value,)]
    if isinstance(value, SharedRows) or not isinstance(value, tuple) or not value:
        return []
    if all(isinstance(item, Cell) for item in value):
        return [value]
    return [cells for item in value for cells in _lists_in(item)]


class Names(NamedTuple):
    """What files and other programs call a built-in rule. Reading and writing follow from it."""

    short: str = ""  # further names in satdoku's own files, with spaces between them
    iss: str = ""  # a token of ISS, with fields in braces: "Lunchbox~{total}~{cells}"
    fpuzzles: str = ""  # as on the editor's button: "Between Line"
    sudokumaker: int | None = None  # the constraint's `type`


def names_of(kind: type) -> Names:
    """A class's own `names`. A subclass is another rule, so it does not inherit them."""
    names: Names = vars(kind).get("names", Names())
    return names


class Rule(ABC):
    """A rule says itself twice, in `holds` and in `lower`, and the two share no logic.
    Solving needs only `holds`.

    Subclass it as a frozen dataclass. A field named `cells`, `others` or `bulb` may be given as
    `"r1c1 r1c2"`, and one named `cell` or `clue` as `"r1c1"`, unless it holds a number.
    """

    #: The fields whose values `sentence` gives, so that they need not be listed after it.
    in_sentence: ClassVar[tuple[str, ...]] = ()
    #: One sentence for all clues of the kind, beside a picture in which each shows its numbers.
    key_sentence: ClassVar[str] = ""
    #: Whether its lines read the same however they fork or cross.
    may_fork: ClassVar[bool] = False
    #: The name that its setter gave it, which `named` sets. Equal rules may differ in it.
    called = ""

    @abstractmethod
    def holds(self, grid: Grid) -> bool:
        """The rule as a player checks it. The rule's cells are filled."""

    def lower(self, board: Board) -> Iterable[Primitive]:
        """The rule as the backends see it. Without this it is a predicate: see `conflicts`."""
        from difflib import get_close_matches

        near = get_close_matches("lower", [n for n in dir(self) if n not in dir(Rule)], 1, 0.75)
        hint = f" (is {near[0]} a misspelling?)" if near else ""
        raise PuzzleError(
            f"{self} can only check a finished grid, since it has no lower(){hint}. That is "
            "enough for solving, but this needs primitives, as exports, proofs and explanations do"
        )

    @property
    def is_predicate(self) -> bool:
        """Whether it has no primitives."""
        return type(self).lower is Rule.lower

    def conflicts(self, grid: Grid) -> Iterable[Iterable[Cell]]:
        """If a full grid breaks a predicate: sets of cells whose values do so, whatever the others
        hold. The search blocks each. By default there is one, the cells that `holds` read.
        """
        watched = WatchedGrid(grid)
        try:
            holds: object = self.holds(watched)
        except OutOfTime:
            raise
        except Exception as error:
            raise PuzzleError(f"{self}: holds() raised {error!r} on the grid {grid}") from error
        if holds is None:
            raise PuzzleError(f"{self}: holds() gave None, not True or False, on the grid {grid}")
        return [] if holds else [watched.read]

    @property
    def family(self) -> str:
        """The kind of rule, in words. It names the clause families made from it."""
        return words_of(type(self))

    @property
    def titled_family(self) -> str:
        """The kind of rule, with the setter's name for it: `pair "slow thermo"`."""
        return f'{self.family} "{self.called}"' if self.called else self.family

    def named(self, name: str) -> Rule:
        """The same rule, with a name by which steps, conflicts and keys call it."""
        name = " ".join("".join(char if char.isprintable() else " " for char in name).split())
        if name == self.called:
            return self
        twin = copy(self)
        vars(twin)["called"] = name[:LONGEST_NAME].strip()
        return twin

    def __post_init__(self) -> None:
        read_fields(self)

    def layers(self, board: Board) -> Iterable[Layer]:
        """The layers that this rule adds to the answer. Rules that share one all declare it."""
        return ()

    def sentence(self, board: Board) -> str:
        """The rule for players. By default, the first paragraph of the class's docstring."""
        for kind in takewhile(_is_finished, type(self).__mro__):
            text = " ".join((kind.__doc__ or "").partition("\n\n")[0].split())
            if text and not text.startswith(f"{kind.__name__}("):  # as a dataclass makes up
                return text
        return f"{self}."

    def marks(self, board: Board) -> Iterable[Mark]:
        """How it is drawn, from the bottom up. The key and what needs saying follow from this."""
        return ()

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        """False if even clear marks leave something unsaid. `alike` are all clues of its kind."""
        return True

    def named_cells(self) -> list[Cell]:
        """The cells that the setter put it on, each as often as it is listed."""
        return [cell for _, value in _stated(self) for cells in _lists_in(value) for cell in cells]

    def place_in_words(self, board: Board) -> str:
        """What a player who sees no mark needs besides the sentence. It may be nothing."""
        if any(_lists_in(value) for name, value in _stated(self) if name not in self.in_sentence):
            return self.clue_in_brief(self.in_sentence)
        return ""

    def kind_in_brief(self) -> str:
        """The heading under which a list of clues has it."""
        return self.titled_family

    def clue_in_brief(self, omit: Sequence[str] = ()) -> str:
        """Its cells, and then its numbers: `r1c1-r1c3 (total 10)`. It may be empty."""
        places, settings = [], []
        for name, value in _stated(self):
            if name in omit:
                continue
            words, lists = name.replace("_", " "), _lists_in(value)
            if lists:
                places.append(_LEADS.get(name, "") + " / ".join(map(cells_in_brief, lists)))
            elif isinstance(value, bool):
                settings.append(words if value else f"not {words}")
            elif listed := _value_in_words(value):
                settings.append(f"{words} {listed}")
        where, what = " / ".join(places), ", ".join(settings)
        return f"{where} ({what})" if where and what else where or what

    def validate(self, board: Board) -> None:  # noqa: B027
        """Raise `PuzzleError` if the rule makes no sense on this board."""

    def slip(self) -> str:
        """What is allowed in it, but is more often a slip of the hand; or nothing."""
        return ""

    def among(self, rules: Sequence[Rule]) -> Rule:
        """This rule with anything filled in that depends on the puzzle's other rules."""
        return self

    def scope(self, board: Board) -> tuple[Cell, ...]:
        """The cells that `holds` looks at: its `cells` if it has them, or all, layers included."""
        cells = own_cells(self)
        return board.variables if cells is None else cells

    def offenders(self, grid: Grid) -> Iterable[Cell]:
        """The cells that break this rule on a grid that may have blanks."""
        cells = self.scope(grid.board)
        if not all(map(grid.filled, cells)):
            return ()
        is_guessed = type(self).scope is Rule.scope  # `holds` may look beyond the rule's `cells`
        if is_guessed and not grid.is_full and _reads_a_blank(self, grid):
            return ()
        return () if self.holds(grid) else cells

    def __str__(self) -> str:
        place = getattr(self, "cell", getattr(self, "clue", None))
        cells = [place] if isinstance(place, Cell) else own_cells(self)
        return f"{self.family} at {cells[0]}" if cells else self.family


def _reads_a_blank(rule: Rule, grid: Grid) -> bool:
    watched = WatchedGrid(grid)
    with suppress(Exception):  # unless a blank caused it, it comes again when `holds` is asked
        rule.holds(watched)
    return not all(map(grid.filled, watched.read))


def in_brief(rule: Rule) -> str:
    """Enough about one clue to draw it: `cage r1c1 r1c2 (total 3)`."""
    return f"{rule.kind_in_brief()} {rule.clue_in_brief()}".strip()


def _is_finished(kind: type) -> bool:
    return issubclass(kind, Rule) and not inspect.isabstract(kind)


def _value_in_words(value: object, longest: float = math.inf) -> str:
    """A field's value in words, unless it is a table, or has too many items."""
    items = value if isinstance(value, tuple) else (value,)
    is_flat = all(isinstance(item, int | float | str | Cell) for item in items)
    return " ".join(map(str, items)) if is_flat and len(items) <= longest else ""


def distinctions(rules: Sequence[Rule], name: Callable[[Rule], object] = str) -> dict[Rule, str]:
    """For the rules that share a name, what to add to it: ` (value 30)`, or else ` (rule 2)`."""
    namesakes: dict[object, dict[Rule, int]] = defaultdict(dict)
    for number, rule in enumerate(rules, 1):
        namesakes[name(rule)].setdefault(rule, number)
    found: dict[Rule, str] = {}
    for alike in (group for group in namesakes.values() if len(group) > 1):
        found |= {rule: f" (rule {number})" for rule, number in alike.items()}
        for field in stated_fields(next(iter(alike)).__class__):
            words = {rule: _value_in_words(getattr(rule, field, None), 9) for rule in alike}
            if len(set(words.values()) - {""}) == len(alike):
                found |= {rule: f" ({field} {value})" for rule, value in words.items()}
                break
    return found


def rule_names(rules: Iterable[Rule], among: Sequence[Rule]) -> list[str]:
    """Names that fit no other of a puzzle's rules."""
    rules = list(rules)
    added = distinctions(among) if rules else {}
    names = (str(rule).replace(rule.family, rule.titled_family, 1) for rule in rules)
    return [name + added.get(rule, "") for rule, name in zip(rules, names, strict=True)]


def repeats(grid: Grid, cells: Iterable[Cell]) -> list[Cell]:
    """Those of the cells whose digit occurs more than once among them."""
    cells, values = tuple(cells), grid.values
    if len({values[index] for index in grid.board.indices(cells)}) == len(cells):
        return []
    filled = {cell: grid[cell] for cell in cells if grid.filled(cell)}
    counts = Counter(filled.values())
    return [cell for cell, digit in filled.items() if counts[digit] > 1]


@frozen_dataclass
class Unit(Rule):
    """A row, column or box has no repeat. `number` counts from 1; `where` tells apart grids."""

    kind: str
    number: int
    cells: tuple[Cell, ...]
    where: str = ""

    def holds(self, grid: Grid) -> bool:
        return not repeats(grid, self.cells)

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield AllDifferent(self.cells)

    @property
    def family(self) -> str:
        return self.kind

    def offenders(self, grid: Grid) -> Iterable[Cell]:
        return repeats(grid, self.cells)

    def __str__(self) -> str:
        return f"{self.kind} {self.number}{self.where}"


@lru_cache(maxsize=128)
def units(board: Board) -> tuple[Unit, ...]:
    """Rows, then columns, then boxes. Boxes that are whole lines (as on 7x7) add nothing."""
    are_lines = board.is_classic and board.box and 1 in board.box
    groups = board.lines()
    known = {cells for _, cells in groups} if are_lines or not board.is_classic else ()
    groups += (("box", cells) for cells in board.boxes if cells not in known)
    boxes, found = count(1), []
    for kind, cells in groups:
        number = next(boxes) if kind == "box" else cells[0][kind == "column"] + 1
        where = f" ({cells[0]} to {cells[-1]})" if len(board.grids) > 1 else ""
        found.append(Unit(kind, number, cells, where))
    return tuple(found)

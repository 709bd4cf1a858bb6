"""The one immutable description that every backend is built from."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from satdoku.display import Displayable
from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, CellLike, digits_of, mask_of, span
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.drawings import Drawing, Fog, check_drawings
from satdoku.model.fields import check_fields, whole_text
from satdoku.model.grid import Grid
from satdoku.model.rule import Rule, own_cells, units

Kind = Literal["drawing", "disabled", "prose", "title", "block", "guess", "solution"]

PREDICATES: dict[Kind, str] = {
    "drawing": "are only drawn",
    "disabled": "is disabled for the solver",
    "prose": "is not enforced",
    "title": "names a rule that is not enforced",
    "block": "was not read",
    "guess": "",
    "solution": "does not fit the rules",
}


@frozen_dataclass
class Unread:
    """One thing that may change the puzzle, and that no backend sees.

    `name` is the subject of a sentence, such as `the cages 'products'`; for a guess at an
    ambiguous input it is the whole sentence. `content` is the thing itself as text, so that it can
    be stored, and two puzzles that differ in it can be told apart. For one of the puzzle's
    `drawings`, `drawing` is its name instead.
    """

    kind: Kind
    name: str
    content: str = ""
    drawing: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{self.name} {PREDICATES[self.kind]}".rstrip()


Givens = Grid | Mapping[Any, int] | Iterable[int]
Candidates = Mapping[Any, Iterable[int]] | Iterable[Iterable[int]]
_NOTHING: dict[int, frozenset[int]] = {}


@dataclass(frozen=True, init=False, repr=False)
class Puzzle(Displayable):
    """A board, the rules beyond its rows, columns and boxes, and what is given per cell.

    `givens` is a flat sequence with 0 for blank, or a mapping from cell to digit. `candidates`
    limits cells to sets of digits; a set of one is a given. Mappings may name cells of layers.

    The rest is for people, and plays no part in comparisons: `title`, `author`, `description` (the
    rules in the setter's words) and `alphabet` (the symbols for 1, 2, ... in the source).
    `unread` is whatever the source says and no rule enforces, `stored` the source's own solution,
    and `fog` what hides the clues from a player. `drawings` are marks that have no rule, and
    `extras` an f-puzzles file's settings and styles, for writing them back.
    """

    board: Board
    rules: tuple[Rule, ...]
    givens: Grid
    candidates: tuple[frozenset[int], ...] | None
    title: str = field(compare=False)
    alphabet: str = field(compare=False)
    author: str = field(compare=False, default="")
    description: str = field(compare=False, default="")
    drawings: tuple[Drawing, ...] = field(compare=False, default=())
    unread: tuple[Unread, ...] = field(compare=False, default=())
    stored: Grid | None = field(compare=False, default=None)
    fog: Fog | None = field(compare=False, default=None)
    extras: str = field(compare=False, default="")  # as JSON
    #: By cell index, the candidates that were stated under a given, and hold again if it goes.
    _covered: dict[int, frozenset[int]] = field(compare=False, kw_only=True)

    def __init__(
        self,
        board: Board,
        rules: Iterable[Rule] = (),
        givens: Givens | None = None,
        candidates: Candidates | None = None,
        *,
        title: str = "",
        alphabet: str = "",
        author: str = "",
        description: str = "",
        drawings: Iterable[Drawing] = (),
        unread: Iterable[Unread] = (),
        stored: Grid | None = None,
        fog: Fog | None = None,
        extras: str = "",
    ) -> None:
        if not isinstance(board, Board):
            raise PuzzleError("a Puzzle starts with a Board; to read text or lists, use parse()")
        rules = tuple(rules) if isinstance(rules, Iterable) else (rules,)
        if rules or board.layers:
            board = _layered(board, rules)
            rules = tuple(checked_rule(rule, rules, board) for rule in rules)
        grid, limits, covered = _grid(board, givens), None, _NOTHING
        if candidates is not None:
            grid, limits, covered = _merge(grid, candidates)
        self.__dict__.update(board=board, rules=rules, givens=grid, candidates=limits)
        self.__dict__.update(title=title and whole_text(title), alphabet=alphabet, _covered=covered)
        if author or description or drawings or unread or stored or fog or extras:
            self.__dict__.update(author=whole_text(author), description=whole_text(description))
            self.__dict__.update(stored=stored, fog=fog, extras=extras)
            self.__dict__.update(drawings=tuple(drawings), unread=tuple(unread))
            check_drawings(self.drawings, board)
            board.indices(fog.named_cells() if fog else ())
            self.__dict__.update(unread=_all_unread(self))

    @property
    def size(self) -> int:
        return self.board.size

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        """The rows, columns and boxes, then `rules`."""
        return units(self.board) + self.rules

    @property
    def clues(self) -> dict[Cell, int]:
        """The givens by cell, in row order."""
        cells = zip(self.board.variables, self.givens.masks(), strict=True)
        return {cell: mask.bit_length() - 1 for cell, mask in cells if mask}

    @property
    def is_plain(self) -> bool:
        """Whether the givens alone describe this puzzle."""
        return self.board.is_standard and not self.rules and self.candidates is None

    @property
    def unenforced(self) -> tuple[str, ...]:
        """The names of the unread clues that a player sees on the board."""
        drawn = (item for item in self.unread if item.kind in ("drawing", "disabled"))
        return tuple(item.name.removeprefix("the ") for item in drawn)

    def as_read(self) -> Puzzle:
        """This puzzle with just the rules that are enforced: nothing is unread, or under fog."""
        decoration = tuple(drawing for drawing in self.drawings if drawing.decoration)
        return with_details(self, unread=(), fog=None, drawings=decoration)

    def symbol(self, digit: int) -> str:
        """A digit as the puzzle's source writes it."""
        return self.alphabet[digit - 1] if self.alphabet else str(digit)

    def domains(self) -> list[int]:
        """For each of `board.variables`, a mask of what its own given or candidates allow."""
        if self.candidates is not None:
            return list(map(mask_of, self.candidates))
        if self.board.is_classic:
            anything = self.board.all_digits
            return [1 << digit if digit else anything for digit in self.givens.values]
        return [
            given or known
            for given, known in zip(self.givens.masks(), self.board.ranges, strict=True)
        ]

    def with_givens(self, givens: Givens) -> Puzzle:
        """This puzzle with other givens in place of its own.

        A cell whose given goes may take any digit, unless the given clashed with its candidates.
        """
        stated = stated_candidates(self)
        for cell, given in self.clues.items():
            if given in stated.get(cell, ()):
                del stated[cell]
        return self._rebuilt(self.rules, givens, stated or None)

    def without(self, *cells: CellLike) -> Puzzle:
        """This puzzle with the givens in these cells taken out."""
        gone = {self.board.index(cell) for cell in cells}
        values = (None if i in gone else value for i, value in enumerate(self.givens.values))
        return self.with_givens(Grid.of_values(self.board, values))

    def with_rules(self, rules: Iterable[Rule]) -> Puzzle:
        """This puzzle with other rules in place of its own."""
        rules = tuple(rules) if isinstance(rules, Iterable) else (rules,)
        board = _layered(self.board, rules)  # a layer goes with its rule, and so do its clues
        stated = {cell: digits for cell, digits in stated_candidates(self).items() if cell in board}
        return self._rebuilt(rules, self.givens, stated or None)

    def _rebuilt(self, rules: Iterable[Rule], givens: Givens, limits: Candidates | None) -> Puzzle:
        return Puzzle(self.board, rules, givens, limits, **details_of(self))

    def __str__(self) -> str:
        return str(self.givens)

    def __repr__(self) -> str:
        if self.board.is_model:
            return f"<Model with {self.board.width} variables and {len(self.rules)} primitives>"
        noun = "rule" if len(self.rules) == 1 else "rules"
        rules = f" with {len(self.rules)} {noun}" if self.rules else ""
        return f"<Puzzle {self.board.height}x{self.board.width}{rules} {self.givens}>"


def _all_unread(puzzle: Puzzle) -> tuple[Unread, ...]:
    """The items for its drawings follow from those, so that the two cannot disagree."""
    clues = (drawing for drawing in puzzle.drawings if not drawing.decoration)
    drawn = (Unread("drawing", str(drawing), drawing=drawing.name) for drawing in clues)
    return (*drawn, *(item for item in puzzle.unread if not item.drawing))


def details_of(puzzle: Puzzle) -> dict[str, Any]:
    """What is for people, as keywords for another `Puzzle`."""
    names = "title", "alphabet", "author", "description", "drawings", "unread", "stored", "fog"
    return {name: getattr(puzzle, name) for name in (*names, "extras")}


def with_details(puzzle: Puzzle, **details: Any) -> Puzzle:
    """The same board, rules and givens, with some of `details_of` changed."""
    changed = copy(puzzle)
    changed.__dict__.update(details, title=whole_text(details.get("title", puzzle.title)))
    changed.__dict__.update(unread=_all_unread(changed))
    return changed


def stated_candidates(puzzle: Puzzle) -> dict[Cell, frozenset[int]]:
    """The lists of candidates that say something, those under a given included."""
    cells, ranges = puzzle.board.variables, puzzle.board.ranges
    listed = enumerate(puzzle.candidates or ())
    lists = {i: digits for i, digits in listed if len(digits) not in (1, ranges[i].bit_count())}
    return {cells[i]: digits for i, digits in sorted((lists | puzzle._covered).items())}


def require_puzzle(puzzle: object) -> None:
    if not isinstance(puzzle, Puzzle):
        raise PuzzleError(f"expected a Puzzle, not {type(puzzle).__name__}; use satdoku.parse()")


def require_board(puzzle: Puzzle, what: str) -> None:
    if puzzle.board.is_model:
        raise PuzzleError(f"{what} needs a puzzle on a board, and a Model has none")


def _layered(board: Board, rules: tuple[Rule, ...]) -> Board:
    """The board with its own layers, and with those of these rules and no others."""
    layers = [layer for layer in board.layers if not layer.from_rule]
    for rule in rules:
        try:
            for layer in rule.layers(board) if isinstance(rule, Rule) else ():
                layers.append(replace(layer, from_rule=True))
        except (PuzzleError, TypeError) as error:
            raise PuzzleError(f"{rule}: in its layers: {error}") from None
    is_changed = any(layer.from_rule for layer in (*layers, *board.layers))
    return board.with_layers(layers) if is_changed else board


def checked_rule(rule: Rule, rules: tuple[Rule, ...], board: Board) -> Rule:
    if not isinstance(rule, Rule):
        advice = "make one as in satdoku.rules.AntiKing(), or pass digits as givens=..."
        raise PuzzleError(f"{getattr(rule, '__name__', rule)!r:.40} is not a Rule; {advice}")
    try:
        hash(rule)
        if vars(rule) and type(rule).__hash__ is object.__hash__:
            raise TypeError  # it could change after it has been compiled
    except TypeError:
        raise PuzzleError(
            f"{rule}: its fields must be hashable, in a @dataclass(frozen=True)"
        ) from None
    try:
        check_fields(rule, board)
        rule.validate(board)
        board.indices((*(own_cells(rule) or ()), *rule.scope(board)))
        return rule.among(rules).named(rule.called)
    except (PuzzleError, TypeError) as error:
        raise PuzzleError(f"{rule}: {error}") from None


def _grid(board: Board, givens: Givens | None) -> Grid:
    if isinstance(givens, Grid):
        return givens.on(board)
    if not isinstance(givens, Mapping):
        return Grid(board, givens)
    values: list[int | None] = [None] * len(board.variables)
    for cell, digit in givens.items():
        values[board.index(cell)] = digit
    return Grid.of_values(board, values)


def _listed(
    board: Board, candidates: Candidates, ranges: list[frozenset[int]]
) -> Iterator[frozenset[int]]:
    """The candidates of each of `board.variables`, checked."""
    cells = board.variables
    listed: list[Iterable[int]] = list(ranges)
    if isinstance(candidates, Mapping):
        for cell, digits in candidates.items():
            listed[board.index(cell)] = digits
    else:
        rows = list(candidates) if isinstance(candidates, Iterable) else []
        if len(rows) not in (len(board.cells), len(cells)):
            raise PuzzleError(f"there are candidates for {len(rows)} cells, not {len(board.cells)}")
        listed[: len(rows)] = rows
    for cell, digits, anything in zip(cells, listed, ranges, strict=True):
        try:
            allowed = frozenset(map(operator.index, digits))
        except TypeError:
            raise PuzzleError(f"the candidates of {cell} are not a list of digits") from None
        if stray := allowed - anything:
            raise PuzzleError(
                f"{cell} has candidate {min(stray)}, outside {span(sorted(anything))}"
            )
        yield allowed


def _merge(
    grid: Grid, candidates: Candidates
) -> tuple[Grid, tuple[frozenset[int], ...] | None, dict[int, frozenset[int]]]:
    """Make givens and candidates agree, so that equal puzzles compare equal."""
    board = grid.board
    ranges = [frozenset(digits_of(mask)) for mask in board.ranges]
    limits = list(_listed(board, candidates, ranges))
    givens, covered = list(grid.values), {}
    for index, mask in enumerate(grid.masks()):
        allowed, anything = limits[index], ranges[index]
        if mask:
            given = {givens[index]}
            if allowed != anything and (allowed != given or isinstance(candidates, Mapping)):
                covered[index] = allowed
            limits[index] = allowed & given
        elif 1 == len(allowed) < len(anything):
            givens[index] = min(allowed)
    needed = any(len(a) not in (1, len(b)) for a, b in zip(limits, ranges, strict=True))
    return Grid.of_values(board, givens), tuple(limits) if needed else None, covered

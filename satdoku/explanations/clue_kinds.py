"""The kinds of clue that `diagnose` can suggest, and where each may be drawn."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, permutations

from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.options import chosen_names
from satdoku.rules import (
    XV,
    Arrow,
    BlackDot,
    Cage,
    Even,
    GreaterThan,
    LittleKiller,
    Odd,
    Quadruple,
    Renban,
    Sandwich,
    Skyscraper,
    Thermometer,
    Whispers,
    WhiteDot,
    XSum,
)
from satdoku.rules.base import moves, squares
from satdoku.rules.dots import Dot
from satdoku.rules.lines import Line
from satdoku.rules.outside import DIRECTIONS, Outside

Cells = tuple[Cell, ...]
#: Clues to try on a solution of the puzzle. Those that the solution breaks are left out later.
Kind = Callable[[Puzzle, Grid], Iterable[Rule]]


def _singles(board: Board) -> Iterable[Cells]:
    return zip(board.cells)


def _edges(board: Board) -> Iterable[Cells]:
    return moves(board, (0, 1), (1, 0))


@lru_cache(maxsize=8)
def _paths(board: Board) -> Iterable[Cells]:
    """Every path of three cells, in both directions."""
    return [(a, b, c) for b in board.cells for a, c in permutations(board.neighbours(b), 2)]


def _lines(board: Board) -> Iterable[Cells]:
    return (path for path in _paths(board) if path[0] < path[2])


def _on(places: Callable[[Board], Iterable[Cells]], *makers: Callable[[Cells], Rule]) -> Kind:
    return lambda puzzle, _: (make(cells) for cells in places(puzzle.board) for make in makers)


def _cage_totals(puzzle: Puzzle, grid: Grid) -> Iterator[Rule]:
    for rule in puzzle.rules:
        if type(rule) is Cage and rule.total is None:
            yield replace(rule, total=sum(grid[cell] for cell in rule.cells))


def _cages(puzzle: Puzzle, grid: Grid) -> Iterator[Rule]:
    for cells in (*_edges(puzzle.board), *_lines(puzzle.board)):
        yield Cage(tuple(sorted(cells)), sum(grid[cell] for cell in cells))


def _quadruples(puzzle: Puzzle, grid: Grid) -> Iterator[Rule]:
    for cells in squares(puzzle.board):
        yield Quadruple(cells, tuple(sorted(grid[cell] for cell in cells)))


@lru_cache(maxsize=8)
def _margin(board: Board) -> list[Cell]:
    """The places around the board, the top and left first."""
    rows, columns = range(-1, board.height + 1), range(-1, board.width + 1)
    places = (Cell(row, column) for row in rows for column in columns)
    return sorted((p for p in places if p not in board), key=lambda p: min(p[:2]) >= 0)


def _outside(value: Callable[[list[int]], int], *makers: Callable[[Cell, int], Outside]) -> Kind:
    """`value` gives the clue's number from the digits that it sees."""

    def clues(puzzle: Puzzle, grid: Grid) -> Iterator[Rule]:
        for place in _margin(puzzle.board):
            for make in makers:
                with suppress(PuzzleError):  # no line starts there
                    digits = make(place, 0).seen(grid)
                    if len(digits) > 1:
                        yield make(place, value(digits))

    return clues


def _filling(digits: list[int]) -> int:
    first, last = sorted((digits.index(min(digits)), digits.index(max(digits))))
    return sum(digits[first + 1 : last])


def _towards(direction: str) -> Callable[[Cell, int], Outside]:
    return lambda place, value: LittleKiller(place, value, direction)


KINDS: dict[str, Kind] = {
    "white-dot": _on(_edges, WhiteDot),
    "black-dot": _on(_edges, BlackDot),
    "kropki": _on(_edges, WhiteDot, BlackDot),
    "xv": _on(_edges, lambda pair: XV(pair, 10), lambda pair: XV(pair, 5)),
    "greater-than": _on(_edges, GreaterThan, lambda pair: GreaterThan(pair[::-1])),
    "cage-total": _cage_totals,
    "cage": _cages,
    "odd": _on(_singles, Odd),
    "even": _on(_singles, Even),
    "quadruple": _quadruples,
    "thermometer": _on(_paths, Thermometer),
    "arrow": _on(_paths, lambda path: Arrow(path[:1], path[1:])),
    "whispers": _on(_lines, Whispers),
    "renban": _on(_lines, Renban),
    "sandwich": _outside(_filling, Sandwich),
    "x-sum": _outside(lambda digits: sum(digits[: digits[0]]), XSum),
    "skyscraper": _outside(lambda digits: len(set(accumulate(digits, max)) - {0}), Skyscraper),
    "little-killer": _outside(sum, *map(_towards, DIRECTIONS)),
}


def kind_names(wanted: object) -> tuple[str, ...]:
    return chosen_names("kind of clue", wanted, KINDS)


def places_of(rule: Rule) -> frozenset[Hashable]:
    """Where a clue is drawn. Two that share a place could not both be read."""
    match rule:
        case Dot() | Quadruple():
            return frozenset([frozenset(rule.cells)])
        case Outside():
            return frozenset([rule.clue])
        case Cage():
            return frozenset(("cage", cell) for cell in rule.cells)
        case Arrow():
            return frozenset(rule.bulb + rule.cells)
        case Line() | Odd() | Even():
            return frozenset(rule.cells)
    return frozenset()


def replaced_by(rule: Rule, puzzle: Puzzle) -> Rule | None:
    """The puzzle's own clue that this one completes: the same cage, with no total."""
    bare = replace(rule, total=None) if type(rule) is Cage else None
    return bare if bare in puzzle.rules else None

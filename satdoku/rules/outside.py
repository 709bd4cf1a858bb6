"""Clues outside the grid."""

import operator
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, combinations
from typing import Any, ClassVar

from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Flag, Number, OneCell, Text
from satdoku.model.grid import Grid
from satdoku.model.marks import Figure, Mark, OutsideLabel
from satdoku.model.primitives import (
    AllDifferent,
    AnyOf,
    Automaton,
    Count,
    Hidden,
    Linear,
    Primitive,
    Table,
    Variable,
)
from satdoku.model.rule import Names, Rule
from satdoku.rules.base import frames, in_one_unit, lies_in, pairs_where, require
from satdoku.rules.lowerings import LONGEST_WITH_REST, between_crusts, pointing

DIRECTIONS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}


@lru_cache(maxsize=1024)
def _ray(board: Board, clue: Cell, down: int, right: int) -> tuple[Cell, ...]:
    """The cells of the grid that a step from the clue enters, as far as its other side."""
    places = [clue.moved(k * down, k * right) for k in range(1, board.size + 1)]
    whole = [(0, 0, board.height, board.width)] if places[0] in board else []
    for choice in frames(board), whole:
        if entered := [f for f in choice if lies_in(places[0], f) and not lies_in(clue, f)]:
            rays = (tuple(c for c in places if lies_in(c, f) and c in board) for f in entered)
            return max(rays, key=len)
    return ()


@frozen_dataclass
class Outside(Rule):
    """A `clue` beside a row or column. Row or column 0, or N + 1, is outside: `"r0c3"`.

    It looks across holes. Where grids overlap it may stand in a hole, and sees only the grid beside it.
    """

    clue: OneCell
    value: Number

    figure: ClassVar[Figure] = ""

    def step(self, board: Board) -> tuple[int, int]:
        ways = [way for way in ((1, 0), (-1, 0), (0, 1), (0, -1)) if _ray(board, self.clue, *way)]
        require(ways, "its clue must stand beside a row or a column")
        require(len(ways) == 1, "its clue stands beside two grids, and could mean either")
        return ways[0]

    def validate(self, board: Board) -> None:
        require(not self.clue.layer, "its clue stands beside the board, and not in a layer")
        require(
            self.clue not in board and self.scope(board),
            "its clue must point into the grid from outside",
        )

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return _ray(board, self.clue, *self.step(board))

    def seen(self, grid: Grid) -> list[int]:
        return [grid[cell] for cell in self.scope(grid.board)]

    def marks(self, board: Board) -> Iterator[Mark]:
        yield OutsideLabel((self.clue,), str(self.value), self.figure)


@frozen_dataclass
class LittleKiller(Outside):
    """The diagonal from the clue towards `UL`, `UR`, `DL` or `DR` adds up to `value`."""

    direction: Text

    names = Names(fpuzzles="Little Killer Sum", sudokumaker=500)

    def step(self, board: Board) -> tuple[int, int]:
        require(self.direction in DIRECTIONS, f"its direction is one of {', '.join(DIRECTIONS)}")
        return DIRECTIONS[self.direction]

    def holds(self, grid: Grid) -> bool:
        return sum(self.seen(grid)) == self.value

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield Linear(self.scope(board), self.value)

    def sentence(self, board: Board) -> str:
        return "A little killer clue is the sum of the diagonal that its arrow points along."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield OutsideLabel((self.clue,), str(self.value), arrow=self.step(board))


class Sandwich(Outside):
    """The digits between the least and the greatest digit of the line add up to `value`.

    No digit repeats in the line, even on a board whose rows and columns allow that.
    """

    names = Names(fpuzzles="Sandwich Sum", sudokumaker=501)

    def holds(self, grid: Grid) -> bool:
        digits, board = self.seen(grid), grid.board
        if len(set(digits)) < len(digits) and not in_one_unit(board, self.scope(board)):
            return False
        present = board.digits if len(digits) == len(board.digits) else sorted(digits)
        crusts = [i for i, digit in enumerate(digits) if digit in (present[0], present[-1])]
        return len(crusts) == 2 and sum(digits[crusts[0] + 1 : crusts[1]]) == self.value

    def lower(self, board: Board) -> Iterator[Primitive]:
        cells = self.scope(board)
        if not in_one_unit(board, cells):
            yield AllDifferent(cells)
        yield from between_crusts(cells, tuple(board.digits), self.value)

    def sentence(self, board: Board) -> str:
        cells, digits = self.scope(board), board.digits
        crusts = "the least and the greatest digit"
        if len(cells) == len(digits):
            crusts = f"the {digits[0]} and the {digits[-1]}"
        more = "" if in_one_unit(board, cells) else ", in which no digit repeats"
        return f"A sandwich clue is the sum of the digits between {crusts} in its line{more}."


class XSum(Outside):
    """An X-sum clue is the sum of the X digits nearest to it, where X is the nearest."""

    figure = "circle"
    names = Names(iss="XSum", fpuzzles="X Sum", sudokumaker=502)

    def holds(self, grid: Grid) -> bool:
        digits = self.seen(grid)
        return 1 <= digits[0] <= len(digits) and sum(digits[: digits[0]]) == self.value

    def lower(self, board: Board) -> Iterator[Primitive]:
        cells, digits = self.scope(board), board.digits
        is_house = len(cells) == len(digits) <= LONGEST_WITH_REST and in_one_unit(board, cells)

        def first_is(x: int) -> Iterator[Primitive]:
            yield Table(cells[:1], [(x,)])
            yield Linear(cells[1:x], self.value - x)
            if is_house:
                yield Linear(cells[x:], sum(digits) - self.value)

        def can_be(x: int) -> bool:
            least, most = x + digits[0] * (x - 1), x + digits[-1] * (x - 1)
            return 1 <= x <= len(cells) and least <= self.value <= most

        yield AnyOf([[*first_is(x)] for x in digits if can_be(x)])


class Skyscraper(Outside):
    """Seen from the clue, `value` digits are larger than all before them.

    A 0 is never seen.
    """

    figure = "square"
    names = Names(iss="Skyscraper", fpuzzles="Skyscraper", sudokumaker=503)

    def holds(self, grid: Grid) -> bool:
        return len(set(accumulate(self.seen(grid), max)) - {0}) == self.value

    def lower(self, board: Board) -> Iterator[Primitive]:
        cells = self.scope(board)
        distinct = in_one_unit(board, cells)
        top = board.values[-1]
        least_top = board.digits[len(cells) - 1] if distinct else 0

        def step(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
            tallest, count = state
            if distinct and digit == tallest > 0:
                return None
            if digit <= tallest:
                return state
            return (digit, count + 1) if 0 < self.value - count <= top - digit + 1 else None

        yield Automaton(cells, (0, 0), step, lambda s: s[0] >= least_top and s[1] == self.value)

    def sentence(self, board: Board) -> str:
        zero = " A 0 is never seen." if 0 in board.digits else ""
        return f"A skyscraper clue counts the digits seen from it; a digit hides smaller ones behind it.{zero}"


_SIDES = {(0, 1): "left", (0, -1): "right", (1, 0): "top", (-1, 0): "bottom"}


class NumberedRoom(Outside):
    """A numbered-room clue is the X-th digit from it, where X is the nearest digit."""

    figure = "diamond"
    names = Names(iss="NumberedRoom", sudokumaker=504)

    def holds(self, grid: Grid) -> bool:
        digits = self.seen(grid)
        return 1 <= digits[0] <= len(digits) and digits[digits[0] - 1] == self.value

    def lower(self, board: Board) -> Iterator[Primitive]:
        cells = self.scope(board)
        return pointing(board, cells[0], cells, self.value)


class HiddenSkyscraper(Outside):
    """A hidden-skyscraper clue is the first digit from it that a larger one hides."""

    figure = "dashed square"
    names = Names(iss="HiddenSkyscraper")

    def holds(self, grid: Grid) -> bool:
        digits = self.seen(grid)
        hidden = [digit for i, digit in enumerate(digits) if any(d > digit for d in digits[:i])]
        return hidden[:1] == [self.value]

    def lower(self, board: Board) -> Iterator[Primitive]:
        def step(tallest: Any, digit: int) -> Any:
            if tallest == "found":
                return tallest
            if digit >= tallest:
                return digit
            return "found" if digit == self.value else None

        yield Automaton(self.scope(board), 0, step, lambda state: state == "found")


def _require_latin_square(board: Board) -> None:
    size = len(board.digits)
    require(
        board.height == board.width == size
        and (0, 0, size, size) in board.grids
        and not board.holes,
        "it needs a square board with every value once in each row and column",
    )


def _readings(grid: Grid) -> list[tuple[int, ...]]:
    lines = [*grid.rows, *zip(*grid.rows, strict=True)]
    return lines + [line[::-1] for line in lines]


@lru_cache(maxsize=64)
def _reading_from(board: Board, side: str, first: int) -> tuple[list[Hidden], AnyOf]:
    """Just one reading from a side starts with a given digit: its other digits, and what ties them
    to the grid. So only four readings ever need comparing.
    """
    rest = [Hidden((side, first, k), board.digits, shared=True) for k in range(2, board.size + 1)]
    lines = board.rows if side in ("left", "right") else board.columns
    way, equal = 1 if side in ("left", "top") else -1, pairs_where(board, operator.eq)
    return rest, AnyOf(
        [Table([head], [first]), *(Table(pair, equal) for pair in zip(tail, rest, strict=True))]
        for head, *tail in (line[::way] for line in lines)
    )


def _comparing(state: Any, digit: int) -> Any:
    if state in ("start", "decided"):
        return (digit, None) if state == "start" else state
    claim, held = state
    if held is None:
        return claim, digit
    if held == digit:
        return claim, None
    outcome = 2 if held > digit else 0
    return "decided" if claim == outcome else None


_is_as_claimed = ("decided", (1, None)).__contains__


def _compared(outcome: Hidden, one: Sequence[Variable], other: Sequence[Variable]) -> Automaton:
    """`outcome` is 0, 1 or 2 as `one` reads lower than `other`, the same, or higher."""
    cells = [outcome, *chain.from_iterable(zip(one, other, strict=True))]
    return Automaton(cells, "start", _comparing, _is_as_claimed)


@frozen_dataclass
class FullRank(Outside):
    """Of all rows and columns, read as numbers from both ends, this is the `value`-th smallest.

    That is 1 more than the number of smaller readings. It equals no other, unless `ties` allows it.
    """

    ties: Flag = False

    names = Names(iss="FullRank")

    def validate(self, board: Board) -> None:
        _require_latin_square(board)
        super().validate(board)

    def scope(self, board: Board) -> tuple[Cell, ...]:
        """Its own line first, and then every other cell."""
        return tuple(dict.fromkeys(super().scope(board) + board.cells))

    def holds(self, grid: Grid) -> bool:
        own, readings = tuple(self.seen(grid)[: grid.board.size]), _readings(grid)
        rank = 1 + sum(reading < own for reading in readings)
        return rank == self.value and (self.ties or readings.count(own) == 1)

    def lower(self, board: Board) -> Iterator[Primitive]:
        head, *tail = super().scope(board)
        place, below = divmod(self.value - 1, 4)
        if place not in range(board.size):
            yield Table([head], ())
            return
        first = board.digits[place]
        yield Table([head], [first])
        sides = [side for step, side in _SIDES.items() if step != self.step(board)]
        outcomes = [Hidden(("against", side), (0, 1, 2) if self.ties else (0, 2)) for side in sides]
        for side, outcome in zip(sides, outcomes, strict=True):
            rival, definition = _reading_from(board, side, first)
            yield from (definition, _compared(outcome, rival, tail))
        yield Count(outcomes, 0, below)

    def sentence(self, board: Board) -> str:
        ties = "Equal numbers share the lowest rank" if self.ties else "A clued number has no equal"
        return (
            "Read every row and column as a number, from both ends. A full-rank clue is the rank of "
            f"its own among those {4 * board.size}, with 1 for the smallest. {ties}."
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        yield OutsideLabel((self.clue,), f"#{self.value}")


@frozen_dataclass
class DistinctRanks(Rule):
    """No row or column, read from either end, is the same as another."""

    names = Names(iss="FullRankTies~none")

    def validate(self, board: Board) -> None:
        _require_latin_square(board)

    def scope(self, board: Board) -> tuple[Cell, ...]:
        return board.cells

    def holds(self, grid: Grid) -> bool:
        readings = _readings(grid)
        return len(set(readings)) == len(readings)

    def lower(self, board: Board) -> Iterator[Primitive]:
        for first in board.digits:
            readings = {side: _reading_from(board, side, first) for side in _SIDES.values()}
            yield from (definition for _, definition in readings.values())
            for one, other in combinations(readings, 2):
                outcome = Hidden((one, "against", other, first), (0, 2))
                yield _compared(outcome, readings[one][0], readings[other][0])

"""What a line is, and the lines that compare digits. A forked line is one rule for each path."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import combinations, pairwise

from satdoku.model.board import Board
from satdoku.model.cell import Cell, is_a_walk
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import OptionalNumber, Path
from satdoku.model.grid import Grid
from satdoku.model.marks import DARK, GREY, PAPER, CellMark, Mark, Stroke
from satdoku.model.primitives import AllDifferent, Automaton, Primitive, Table
from satdoku.model.rule import Names
from satdoku.rules.base import CellPair, OnCells, OnPairs, pairs_where


def slip_in_path(cells: Iterable[Cell]) -> str:
    for a, b in pairwise(cells):
        if a == b:
            return f"the line has {a} twice in a row"
        if not (a.layer or b.layer or is_a_walk((a, b))):
            return f"the line jumps from {a} to {b}"
    return ""


@frozen_dataclass
class Line(OnCells):
    cells: Path

    may_revisit = True
    colour = GREY

    def slip(self) -> str:
        return slip_in_path(self.cells)

    def digits(self, grid: Grid) -> list[int]:
        return [grid[cell] for cell in self.cells]

    def __str__(self) -> str:
        return (
            f"{self.family} from {self.cells[0]} to {self.cells[-1]}" if self.cells else self.family
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Stroke(self.cells, self.colour)


class Thermometer(Line, OnPairs):
    """Digits on a thermometer rise from its bulb."""

    colour = bulb_fill = "#b8b8b8"
    may_fork = True
    names = Names(short="thermo", iss="Thermo~{cells}", fpuzzles="Thermometer")

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return combinations(self.cells, 2)

    def fits(self, a: int, b: int, size: int) -> bool:
        return a < b

    def lower(self, board: Board) -> Iterator[Primitive]:
        rising = pairs_where(board, operator.lt)
        return (Table(pair, rising) for pair in pairwise(self.cells))

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Stroke(self.cells, self.colour, 0.28)
        yield CellMark(self.cells[:1], "circle", self.colour, self.bulb_fill, size=0.36, width=0.08)


class SlowThermometer(Thermometer):
    """Digits on a slow thermometer rise or stay the same from its bulb."""

    bulb_fill = PAPER
    names = Names(short="slow-thermo", fpuzzles="Slow Thermometer")

    def fits(self, a: int, b: int, size: int) -> bool:
        return a <= b

    def lower(self, board: Board) -> Iterator[Primitive]:
        level = pairs_where(board, operator.le)
        return (Table(pair, level) for pair in pairwise(self.cells))


class Palindrome(Line, OnPairs):
    """A palindrome line reads the same from both ends."""

    colour = "#aaaaaa"
    names = Names(iss="Palindrome~{cells}", fpuzzles="Palindrome", sudokumaker=402)

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return zip(self.cells, reversed(self.cells), strict=True)

    def fits(self, a: int, b: int, size: int) -> bool:
        return a == b

    def lower(self, board: Board) -> Iterator[Primitive]:
        for i in range(len(self.cells) // 2):
            yield Table([self.cells[i], self.cells[-1 - i]], pairs_where(board, operator.eq))


def _ends_first(cells: tuple[Cell, ...], gap: int, inside: bool) -> Automaton:
    """Read both ends, which differ by `gap` or more, then hold each inner digit against them."""

    def step(ends: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
        if len(ends) < 2:
            return None if ends and abs(ends[0] - digit) < gap else tuple(sorted((*ends, digit)))
        return ends if digit not in ends and (ends[0] < digit < ends[1]) == inside else None

    return Automaton([cells[0], cells[-1], *cells[1:-1]], (), step)


class Between(Line):
    """Digits on a between line lie strictly between those at its two ends."""

    fewest = 2
    colour = DARK
    may_fork = True
    names = Names(iss="Between~{cells}", fpuzzles="Between Line", sudokumaker=403)

    def holds(self, grid: Grid) -> bool:
        first, *inner, last = self.digits(grid)
        return all(min(first, last) < digit < max(first, last) for digit in inner)

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield _ends_first(self.cells, 0, inside=True)

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Stroke(self.cells, self.colour, 0.07)
        yield CellMark((self.cells[0], self.cells[-1]), "circle", self.colour, PAPER)


@frozen_dataclass
class Lockout(Line):
    """The ends differ by at least `gap` (by default N // 2), and inner digits lie outside them."""

    gap: OptionalNumber = None

    fewest = 2
    may_fork = True
    in_sentence = ("gap",)
    names = Names(iss="Lockout~{gap}~{cells}", fpuzzles="Lockout", sudokumaker=407)

    def holds(self, grid: Grid) -> bool:
        first, *inner, last = self.digits(grid)
        locked = range(min(first, last), max(first, last) + 1)
        gap = len(grid.board.digits) // 2 if self.gap is None else self.gap
        return len(locked) > gap and not any(digit in locked for digit in inner)

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield _ends_first(self.cells, self._gap(board), inside=False)

    def _gap(self, board: Board) -> int:
        return len(board.digits) // 2 if self.gap is None else self.gap

    def sentence(self, board: Board) -> str:
        return (
            f"The ends of a lockout line differ by at least {self._gap(board)}, "
            "and its other digits are below both ends or above both."
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        ends = self.cells[0], self.cells[-1]
        yield Stroke(self.cells, "#9db8f0", 0.12)
        yield CellMark(ends, "diamond", "#4a6fd0", "#eef3ff", size=0.45, width=0.04)


class Renban(Line):
    """A renban line holds consecutive digits in any order, with no repeat."""

    colour = "#eeaaee"
    names = Names(iss="Renban~{cells}", fpuzzles="Renban")

    def holds(self, grid: Grid) -> bool:
        digits = sorted(grid[cell] for cell in set(self.cells))
        return all(b == a + 1 for a, b in pairwise(digits))

    def lower(self, board: Board) -> Iterator[Primitive]:
        distinct = AllDifferent(self.cells)
        yield distinct
        yield Automaton(distinct.cells, 0, _within_run(len(distinct.cells), len(board.values) <= 9))


@lru_cache(maxsize=64)
def _within_run(length: int, is_exact: bool) -> Callable[[int, int], int | None]:
    """The state is a mask of the digits so far: all if `is_exact`, or else the outer two."""

    def step(used: int, digit: int) -> int | None:
        now = used | 1 << digit
        lowest = now & -now
        if now == used or now >= lowest << length:
            return None
        return now if is_exact else lowest | 1 << now.bit_length() - 1

    return step


def _apart(a: int, b: int, gap: int) -> bool:
    return b >= a + gap or a >= b + gap


class Nabner(Line, OnPairs):
    """Any two digits on a nabner line differ by at least 2."""

    colour = "#e6cc66"
    names = Names(fpuzzles="Nabner")

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return combinations(dict.fromkeys(self.cells), 2)

    def fits(self, a: int, b: int, size: int) -> bool:
        return abs(a - b) >= 2

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield AllDifferent(self.cells)
        apart = pairs_where(board, _apart, 2)
        yield from (Table(pair, apart) for pair in self.pairs(board))


@frozen_dataclass
class Whispers(Line, OnPairs):
    """Neighbours on the line differ by at least `gap`, by default (N + 1) // 2."""

    gap: OptionalNumber = None

    colour = "#7fdc7f"
    may_fork = True
    in_sentence = ("gap",)
    names = Names(
        short="whisper german-whisper german-whispers",
        iss="Whisper~{gap}~{cells}",
        fpuzzles="Whispers",
    )

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return pairwise(self.cells)

    def fits(self, a: int, b: int, size: int) -> bool:
        return abs(a - b) >= (size / 2 if self.gap is None else self.gap)

    def lower(self, board: Board) -> Iterator[Primitive]:
        far = pairs_where(board, _apart, self._gap(board))
        return (Table(pair, far) for pair in pairwise(self.cells))

    def _gap(self, board: Board) -> int:
        return (len(board.digits) + 1) // 2 if self.gap is None else self.gap

    def sentence(self, board: Board) -> str:
        return f"Neighbouring digits on a whispers line differ by at least {self._gap(board)}."


class SequenceLine(Line):
    """Digits along a sequence line go up or down in equal steps, or stay the same."""

    colour = "#a8b4c4"
    names = Names(sudokumaker=405)

    def holds(self, grid: Grid) -> bool:
        return len({b - a for a, b in pairwise(self.digits(grid))}) <= 1

    def lower(self, board: Board) -> Iterator[Primitive]:
        def step(recent: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
            is_even_step = len(recent) < 2 or recent[0] + digit == 2 * recent[1]
            return (*recent[-1:], digit) if is_even_step else None

        yield Automaton(self.cells, (), step)

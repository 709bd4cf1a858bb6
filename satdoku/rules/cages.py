"""Cages: groups of cells with a sum, a product or the like."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from satdoku.model.board import Board
from satdoku.model.cell import Cell, cells_in_brief, is_a_walk, listed_in_words
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import Flag, Integer, Integers, Number, OptionalNumber
from satdoku.model.grid import Grid
from satdoku.model.marks import BLUE, BROWN, GREEN, RED, CellMark, Mark, Outline
from satdoku.model.primitives import (
    AllDifferent,
    AnyOf,
    Automaton,
    Count,
    Hidden,
    Linear,
    Primitive,
    Table,
)
from satdoku.model.rule import Names, Rule, repeats
from satdoku.rules.base import OnCells, OnLists, require, require_positive, require_room, values_in
from satdoku.rules.connectivity import SHADE
from satdoku.rules.lowerings import IMPLIES, balance, between_crusts, occurring

TIMES = "\N{MULTIPLICATION SIGN}"


@frozen_dataclass
class Cage(OnCells):
    """A killer cage: no repeat, and the digits add up to `total` if there is one. With a
    `modulus`, their sum need only leave the same remainder by it as `total` does.
    """

    total: OptionalNumber = None
    modulus: OptionalNumber = None

    names = Names(short="killer killer-cage", iss="Cage~{total}~{cells}", fpuzzles="Killer Cage")

    def validate(self, board: Board) -> None:
        super().validate(board)
        require_room(board, self.cells)
        if self.modulus is not None:
            require_positive(self.modulus, "modulus")
            require(self.total is not None, "a `modulus` goes with a `total`")
        elif 0 not in values_in(board, self.cells):
            require_positive(self.total, "total")

    def holds(self, grid: Grid) -> bool:
        digits = [grid[cell] for cell in self.cells]
        if self.total is None:
            adds_up = True
        elif self.modulus:
            adds_up = sum(digits) % self.modulus == self.total % self.modulus
        else:
            adds_up = sum(digits) == self.total
        return adds_up and len(set(digits)) == len(digits)

    def offenders(self, grid: Grid) -> Iterable[Cell]:
        return repeats(grid, self.cells) or super().offenders(grid)

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield AllDifferent(self.cells)
        if self.total is None:
            return
        if modulus := self.modulus:
            yield Automaton(
                self.cells, self.total, lambda rest, d: (rest - d) % modulus, lambda rest: rest == 0
            )
        else:
            yield Linear(self.cells, self.total)

    def sentence(self, board: Board) -> str:
        if self.modulus:
            return (
                'Digits in a cage marked "A mod B" do not repeat, '
                "and their sum leaves the same remainder as A when divided by B."
            )
        adding = "" if self.total is None else ", and add up to the number in its corner"
        return f"Digits in a cage do not repeat{adding}."

    def marks(self, board: Board) -> Iterator[Mark]:
        text = "" if self.total is None else str(self.total)
        yield Outline(self.cells, f"{text} mod {self.modulus}" if self.modulus else text)


@frozen_dataclass
class Product(OnCells):
    """A cage whose digits multiply to its `total`. They may repeat, unless they are `distinct`."""

    total: Number
    distinct: Flag = False

    def holds(self, grid: Grid) -> bool:
        if self.distinct and repeats(grid, self.cells):
            return False
        return math.prod(grid[cell] for cell in self.cells) == self.total

    def lower(self, board: Board) -> Iterator[Primitive]:
        def divide(rest: int, digit: int) -> int | None:
            return rest // digit if digit and rest % digit == 0 else None

        if self.distinct:
            yield AllDifferent(self.cells)
        if self.total:
            yield Automaton(self.cells, self.total, divide, lambda rest: rest == 1)
        else:
            yield Count(self.cells, 0, 1, len(self.cells))

    def sentence(self, board: Board) -> str:
        dashes, repeat = ("short", "do not") if self.distinct else ("long", "may")
        return (
            f"Digits in a cage with {dashes} dashes and a {TIMES} multiply to its number. "
            f"They {repeat} repeat."
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Outline(self.cells, f"{self.total}{TIMES}", BROWN, 0.06 if self.distinct else 0.17)


@frozen_dataclass
class Sum(OnCells):
    """The digits add up to `total`, each times its weight if there are `weights`. They may repeat.

    A cell counts as often as it is listed. The total and the weights may be 0 or negative.
    """

    total: Integer
    weights: Integers = ()

    may_revisit = True
    in_sentence = "cells", "total", "weights"
    key_sentence = "Digits in a cage with long dashes add up to its number. They may repeat."

    def validate(self, board: Board) -> None:
        super().validate(board)
        weights, cells = len(self.weights), len(self.cells)
        require(weights in (0, cells), f"it needs a weight for each cell: {cells}, not {weights}")

    def _terms(self) -> Iterator[tuple[int, Cell]]:
        return zip(self.weights or [1] * len(self.cells), self.cells, strict=True)

    def holds(self, grid: Grid) -> bool:
        return sum(weight * grid[cell] for weight, cell in self._terms()) == self.total

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield Linear(self.cells, self.total, weights=self.weights or None)

    def sentence(self, board: Board) -> str:
        if set(self.weights) <= {1}:
            return f"The digits in {cells_in_brief(self.cells)} add up to {self.total}."
        terms = []
        for weight, cell in self._terms():
            factor = "" if abs(weight) == 1 else f"{abs(weight)} x "
            terms.append(f"{'-' if weight < 0 else '+'} {factor}{cell}")
        return f"The digits make {' '.join(terms).removeprefix('+ ')} = {self.total}."

    def marks(self, board: Board) -> Iterator[Mark]:
        """An equation over scattered cells has no picture."""
        if not (board.connected(self.cells) or is_a_walk(self.cells)):
            return
        weights = Counter[Cell]()
        for weight, cell in self._terms():
            weights[cell] += weight
        yield Outline(tuple(weights), str(self.total), BLUE, dash=0.17)
        for cell, weight in weights.items():
            if weight != 1:
                yield CellMark((cell,), colour=BLUE, text=f"{TIMES}{weight}", low=True)

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        return set(self.weights) <= {1} and len(set(self.cells)) == len(self.cells)


class EqualSums(OnLists):
    """The digits of each of the `groups` add up to the same total.

    A cell counts as often as it is listed, and an empty group is ignored.
    """

    names = Names(iss="EqualSum~{groups}")

    def holds(self, grid: Grid) -> bool:
        return len({sum(grid[cell] for cell in group) for group in self.groups if group}) == 1

    def lower(self, board: Board) -> Iterator[Primitive]:
        shortest, *others = sorted(filter(None, self.groups), key=len)
        return (balance(shortest, group) for group in others)

    def _minesweeper(self, board: Board) -> Cell | None:
        """The cell whose digit counts the shaded cells around it, if that is all the rule says."""
        own, *others = sorted(filter(None, self.groups), key=len)
        ring = (own[0].moved(*step).on(SHADE.name) for step in product((-1, 0, 1), repeat=2))
        around = [cell for cell in ring if cell in board and cell.on("") != own[0]]
        fits = (
            len(own) == 1
            and not own[0].layer
            and SHADE in board.layers
            and list(map(sorted, others)) == [around]
        )
        return own[0] if fits else None

    def sentence(self, board: Board) -> str:
        def amount(group: tuple[Cell, ...]) -> str:
            if SHADE in board.layers and all(cell.layer == SHADE.name for cell in group):
                cells = cells_in_brief([cell.on("") for cell in group])
                return f"the number of shaded cells among {cells}"
            return (
                f"the sum of {cells_in_brief(group)}" if group[1:] else f"the digit in {group[0]}"
            )

        if self._minesweeper(board):
            return "A minesweeper digit counts the shaded cells around it, diagonals included."
        first, *others = map(amount, filter(None, self.groups))
        return f"T{first[1:]} equals {listed_in_words(others or ['itself'])}."

    def marks(self, board: Board) -> Iterator[Mark]:
        if counter := self._minesweeper(board):
            yield CellMark((counter,), "octagon", width=0.035)
        else:
            for group in filter(None, self.groups):
                yield Outline(group, "=", BLUE, lettered=True)

    def place_in_words(self, board: Board) -> str:
        return str(self._minesweeper(board) or "")


_BOTH_IMPLY = frozenset(product((0, 1), repeat=3)) - {(1, 1, 0)}


@frozen_dataclass
class RellikCage(OnCells):
    """No digit repeats, and no choice of the digits adds up to `total`.

    Choosing none gives 0, so a total of 0 cannot be met.
    """

    total: Number

    in_sentence = ("total",)
    key_sentence = (
        'No digit repeats in a "not" cage, and no choice of its digits adds up to its number.'
    )
    names = Names(iss="RellikCage~{total}~{cells}")

    def holds(self, grid: Grid) -> bool:
        sums = {0}
        for cell in self.cells:
            sums |= {known + grid[cell] for known in sums}
        return self.total not in sums and not repeats(grid, self.cells)

    def lower(self, board: Board) -> Iterator[Primitive]:
        values = values_in(board, self.cells)
        yield AllDifferent(self.cells)
        flags = yield from occurring(board, self.cells, values)
        yield Count(flags.values(), 1, len(self.cells))
        # Work down from the total. Hidden((k, rest)) says that the cage's digits among values[k:]
        # can bring it to `rest`, and `fewest` how many digits that takes.
        fewest = {self.total: 0}
        yield Table([Hidden((len(values), self.total))], [1])
        for k, value in reversed(list(enumerate(values))):
            following: dict[int, int] = {}
            for (rest, used), take in product(fewest.items(), (0, 1)):
                left, room = rest - take * value, len(self.cells) - used - take
                if room >= 0 and 0 <= left <= sum(values[max(k - room, 0) : k]):
                    following[left] = min(used + take, following.get(left, used + take))
                    old, new = Hidden((k + 1, rest)), Hidden((k, left))
                    if take:
                        yield Table([old, flags[value], new], _BOTH_IMPLY)
                    else:
                        yield Table([old, new], IMPLIES)
            fewest = following
        yield Table([Hidden((0, 0))], [0])

    def sentence(self, board: Board) -> str:
        return f"No digit repeats in the cage, and no choice of its digits adds up to {self.total}."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Outline(self.cells, f"not {self.total}", RED)


class EqualityCage(OnCells):
    """No digit repeats. Half of the digits are odd and half even; half are low and half high.

    A digit that lies midway between the board's least and greatest is neither, and cannot occur.
    """

    names = Names(iss="EqualityCage~{cells}")

    def validate(self, board: Board) -> None:
        super().validate(board)
        require(
            len(self.cells) % 2 == 0, f"it needs an even number of cells, not {len(self.cells)}"
        )

    def holds(self, grid: Grid) -> bool:
        digits, half = sorted(grid[cell] for cell in self.cells), len(self.cells) // 2
        middle = (grid.board.digits[0] + grid.board.digits[-1]) / 2
        return (
            not repeats(grid, self.cells)
            and digits[half - 1] < middle < digits[half]
            and sum(digit % 2 for digit in digits) == half
        )

    def lower(self, board: Board) -> Iterator[Primitive]:
        ends, values = board.digits[0] + board.digits[-1], values_in(board, self.cells)
        low, high = [v for v in values if 2 * v < ends], [v for v in values if 2 * v > ends]
        yield AllDifferent(self.cells)
        yield from (Table([cell], low + high) for cell in self.cells)
        flags = yield from occurring(board, self.cells, low + high)
        for kind in low, high, [v for v in flags if v & 1], [v for v in flags if not v & 1]:
            yield Count(self.cells, kind, len(self.cells) // 2)
            yield Count([flags[value] for value in kind], 1, len(self.cells) // 2)

    def sentence(self, board: Board) -> str:
        half, ends = len(self.cells) // 2, board.digits[0] + board.digits[-1]
        return (
            f"No digit repeats in the cage. It holds {half} odd and {half} even, "
            f"{half} below {ends // 2 + ends % 2} and {half} above {ends // 2}."
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Outline(self.cells, "=", GREEN)


@frozen_dataclass
class Lunchbox(OnCells):
    """No digit repeats, and those that stand between the least and the greatest of them add up to
    `total`.

    The cells are in order. A single cell has no two ends, and cannot be filled.
    """

    total: Number

    in_sentence = ("total",)
    key_sentence = (
        "No digit repeats in a cage with a solid outline. In reading order, the digits "
        "between its least and its greatest add up to its number."
    )
    names = Names(iss="Lunchbox~{total}~{cells}")

    def holds(self, grid: Grid) -> bool:
        digits = [grid[cell] for cell in self.cells]
        start, end = sorted((digits.index(min(digits)), digits.index(max(digits))))
        between = sum(digits[start + 1 : end])
        return start < end and between == self.total and not repeats(grid, self.cells)

    def lower(self, board: Board) -> Iterator[Primitive]:
        cells, values = self.cells, values_in(board, self.cells)
        if not 2 <= len(cells) <= len(values):
            yield AnyOf([])
            return
        yield AllDifferent(cells)
        yield from between_crusts(cells, values, self.total)

    def sentence(self, board: Board) -> str:
        return (
            "No digit repeats in the lunchbox, and the digits between its least and its greatest "
            f"add up to {self.total}."
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Outline(self.cells, str(self.total), BROWN, dash=0)

    def is_plain_to_see(self, board: Board, alike: Sequence[Rule]) -> bool:
        return list(self.cells) == sorted(self.cells)

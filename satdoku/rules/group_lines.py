"""Lines that take their digits from several groups in turn."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from satdoku.model.board import Board
from satdoku.model.cell import Cell, span
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import OptionalNumber, Rows
from satdoku.model.grid import Grid
from satdoku.model.primitives import Automaton, Primitive, Table
from satdoku.model.rule import Names, Rule
from satdoku.rules.base import (
    CellPair,
    InParts,
    OnPairs,
    check_sets,
    is_varied,
    pairs_where,
    require,
    require_positive,
    sets_in_words,
    values_in,
)
from satdoku.rules.lines import Line


def _near(cells: Sequence[Cell], reach: int) -> list[CellPair]:
    """The pairs of cells that are fewer than `reach` steps apart."""
    steps = range(1, min(reach, len(cells)))
    return [pair for k in steps for pair in zip(cells, cells[k:], strict=False)]


def _in_turn(cells: Sequence[Cell], classes: Sequence[Sequence[int]]) -> Automaton:
    """Any three successive cells hold digits of three different classes."""
    kinds = {digit: kind for kind, some in enumerate(classes) for digit in some}

    def step(recent: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
        return None if kinds[digit] in recent else (*recent[-1:], kinds[digit])

    return Automaton(cells, (), step)


def _incongruent(a: int, b: int, modulus: int) -> bool:
    return (a - b) % modulus != 0


@frozen_dataclass
class Modular(Line, OnPairs):
    """Cells fewer than `modulus` steps apart (by default 3) leave different remainders by it."""

    modulus: OptionalNumber = None

    colour = "#6fd3cc"
    in_sentence = ("modulus",)
    names = Names(fpuzzles="Modular Line")

    def validate(self, board: Board) -> None:
        super().validate(board)
        require_positive(self.modulus, "modulus")

    def among(self, rules: Sequence[Rule]) -> Rule:
        """3 is the default, and one rule has one form."""
        return replace(self, modulus=None).named(self.called) if self.modulus == 3 else self

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return _near(self.cells, self.modulus or 3)

    def fits(self, a: int, b: int, size: int) -> bool:
        return a % (self.modulus or 3) != b % (self.modulus or 3)

    def lower(self, board: Board) -> Iterator[Primitive]:
        if self.modulus in (None, 3):
            values = values_in(board, self.cells)
            classes = [[d for d in values if d in range(first, d + 1, 3)] for first in range(3)]
            yield _in_turn(self.cells, classes)
        else:  # an automaton would have a state for each order
            differing = pairs_where(board, _incongruent, self.modulus)
            yield from (Table(pair, differing) for pair in self.pairs(board))

    def sentence(self, board: Board) -> str:
        modulus = self.modulus or 3
        return (
            f"Along a modular line, digits within any {modulus} successive cells "
            f"leave different remainders when divided by {modulus}."
        )


class Entropic(Line, InParts):
    """Cells one or two steps apart are in different thirds; the low and high ones are equal in size.

    They are thirds of the values that the line's cells can take.
    """

    colour = "#ffc9a0"
    names = Names(short="entropy", iss="Entropic~{cells}", fpuzzles="Entropic Line")

    def validate(self, board: Board) -> None:
        super().validate(board)
        require(len(values_in(board, self.cells)) >= 3, "its cells need at least 3 values")

    def offenders(self, grid: Grid) -> Iterator[Cell]:
        values = values_in(grid.board, self.cells)
        third = (len(values) + 1) // 3
        starts = values[third], values[-third]  # of the middle and the high third
        for a, b in _near(self.cells, 3):
            if grid.filled(a) and grid.filled(b):
                if bisect(starts, grid[a]) == bisect(starts, grid[b]):
                    yield from (a, b)

    def classes(self, digits: Sequence[int]) -> list[Sequence[int]]:
        """The thirds for `lower`. `offenders` must not lean on them."""
        outer = round(len(digits) / 3)
        return [digits[:outer], digits[outer:-outer], digits[-outer:]]

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield _in_turn(self.cells, self.classes(values_in(board, self.cells)))

    def sentence(self, board: Board) -> str:
        low, middle, high = map(span, self.classes(values_in(board, self.cells)))
        return (
            "Along an entropic line, any three successive cells hold "
            f"a low digit ({low}), a middle one ({middle}) and a high one ({high})."
        )


@frozen_dataclass
class GroupLine(Line):
    """With k `sets` of digits, any k successive cells hold a digit of each. A shorter line repeats none."""

    sets: Rows

    colour = "#f2a6a6"

    def validate(self, board: Board) -> None:
        super().validate(board)
        check_sets(self.sets, board)

    def holds(self, grid: Grid) -> bool:
        digits, k = self.digits(grid), len(self.sets)
        starts = range(max(1, len(digits) - k + 1))
        return all(is_varied(digits[start : start + k], self.sets) for start in starts)

    def lower(self, board: Board) -> Iterator[Primitive]:
        kinds = {digit: kind for kind, some in enumerate(self.sets) for digit in some}
        differing = frozenset((a, b) for a in kinds for b in kinds if kinds[a] != kinds[b])
        yield from (Table([cell], frozenset(kinds)) for cell in self.cells)
        yield from (Table(pair, differing) for pair in _near(self.cells, len(self.sets)))

    def sentence(self, board: Board) -> str:
        return (
            f"Along a group line, any {len(self.sets)} successive cells hold "
            f"one digit from each of {sets_in_words(self.sets)}."
        )

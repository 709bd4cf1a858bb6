"""Marks between two cells, and the negative forms: what holds where there is no mark."""

import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import field, replace
from itertools import pairwise
from typing import ClassVar

from satdoku.model.board import Board
from satdoku.model.cell import Cell, listed_in_words, to_cells
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.fields import DERIVED, Neighbours, Number, Numbers
from satdoku.model.marks import INK, PAPER, EdgeMark, Mark
from satdoku.model.primitives import Primitive, Table
from satdoku.model.rule import Names, Rule
from satdoku.rules.base import (
    CellPair,
    OnCells,
    OnPairs,
    moves,
    pairs_where,
    require,
    require_positive,
)


def _differ_by(a: int, b: int, gap: int) -> bool:
    return b in (a - gap, a + gap)


def _in_ratio(a: int, b: int, ratio: int) -> bool:
    return a == ratio * b or b == ratio * a


def _add_up_to(a: int, b: int, total: int) -> bool:
    return b == total - a


def _never(a: int, b: int, test: Callable[[int, int, int], bool], *numbers: int) -> bool:
    return not any(test(a, b, number) for number in numbers)


def _marked(value: int, usual: int) -> str:
    return "" if value == usual else f" marked {value}"


class Dot(OnCells, OnPairs):
    def validate(self, board: Board) -> None:
        require(len(set(self.cells)) == len(self.cells) == 2, "it needs exactly two cells")
        require_positive(getattr(self, "value", 1), "value")

    def slip(self) -> str:
        a, b = self.cells
        is_fine = a.layer or b.layer or b in a.around()
        return "" if is_fine else f"{a} and {b} do not touch along an edge"

    def pairs(self, board: Board) -> Iterable[CellPair]:
        return pairwise(self.cells)

    def __str__(self) -> str:
        return f"{self.family} at {'-'.join(map(str, self.cells))}"


class GreaterThan(Dot):
    """The first cell is greater than the second."""

    names = Names(short="inequality", iss="GreaterThan~{cells}")

    def fits(self, a: int, b: int, size: int) -> bool:
        return a > b

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield Table(self.cells[::-1], pairs_where(board, operator.lt))

    def sentence(self, board: Board) -> str:
        return "An inequality sign points at the smaller of its two digits."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield EdgeMark(self.cells, points=True)

    def clue_in_brief(self, omit: Sequence[str] = ()) -> str:
        return " > ".join(map(str, self.cells))


@frozen_dataclass
class WhiteDot(Dot):
    """The two digits differ by `value`."""

    value: Number = 1

    names = Names(
        short="white white-kropki difference", iss="WhiteDot~{cells}", fpuzzles="Difference"
    )

    def fits(self, a: int, b: int, size: int) -> bool:
        return abs(a - b) == self.value

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield Table(self.cells, pairs_where(board, _differ_by, self.value))

    def sentence(self, board: Board) -> str:
        return f"Digits joined by a white dot{_marked(self.value, 1)} differ by {self.value}."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield EdgeMark(self.cells, "" if self.value == 1 else str(self.value), PAPER)


@frozen_dataclass
class BlackDot(Dot):
    """One digit is `value` times the other."""

    value: Number = 2

    names = Names(short="black black-kropki ratio", iss="BlackDot~{cells}", fpuzzles="Ratio")

    def fits(self, a: int, b: int, size: int) -> bool:
        return max(a, b) == self.value * min(a, b)

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield Table(self.cells, pairs_where(board, _in_ratio, self.value))

    def sentence(self, board: Board) -> str:
        times = "twice" if self.value == 2 else f"{self.value} times"
        return f"Of two digits joined by a black dot{_marked(self.value, 2)}, one is {times} the other."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield EdgeMark(self.cells, "" if self.value == 2 else str(self.value), INK)


@frozen_dataclass
class XV(Dot):
    """The two digits add up to `value`: 10 for an X, and 5 for a V."""

    value: Number

    names = Names(fpuzzles="XV")

    def fits(self, a: int, b: int, size: int) -> bool:
        return a + b == self.value

    def lower(self, board: Board) -> Iterator[Primitive]:
        yield Table(self.cells, pairs_where(board, _add_up_to, self.value))

    def sentence(self, board: Board) -> str:
        mark = {5: "a V", 10: "an X"}.get(self.value, f"the mark {self.value}")
        return f"Digits joined by {mark} add up to {self.value}."

    def marks(self, board: Board) -> Iterator[Mark]:
        yield EdgeMark(self.cells, {10: "X", 5: "V"}.get(self.value, str(self.value)))


def _in_order(pairs: Iterable[tuple[Cell, ...]]) -> tuple[tuple[Cell, ...], ...]:
    return tuple(sorted({tuple(sorted(to_cells(pair))) for pair in pairs}))


@frozen_dataclass
class Negative(OnPairs):
    """A rule for all edge neighbours but the pairs that have a mark or are listed as `exempt`."""

    exempt: Neighbours = ()
    marked: tuple[tuple[Cell, ...], ...] = field(default=(), kw_only=True, metadata=DERIVED)

    lifted_by: ClassVar[tuple[type[Dot], ...]] = (WhiteDot, BlackDot)

    def among(self, rules: Sequence[Rule]) -> Rule:
        marked = (rule.cells for rule in rules if isinstance(rule, self.lifted_by))
        filled = replace(self, exempt=_in_order(self.exempt), marked=_in_order(marked))
        return filled.named(self.called)

    def pairs(self, board: Board) -> Iterable[CellPair]:
        exempt = {*self.exempt, *self.marked}
        return [pair for pair in moves(board, (0, 1), (1, 0)) if pair not in exempt]

    def _neighbours(self, mark: str) -> str:
        """The subject of its sentence."""
        words = "Digits in cells that share an edge"
        if self.marked:
            words += f" with no {mark} between them"
        if self.exempt:
            words += f", except {listed_in_words(f'{a}/{b}' for a, b in self.exempt)},"
        return words

    def named_cells(self) -> list[Cell]:
        return []  # it holds everywhere but at those that it lists

    def place_in_words(self, board: Board) -> str:
        return ""


class NonConsecutive(Negative):
    """Edge neighbours with no dot do not differ by 1."""

    names = Names(fpuzzles="Nonconsecutive")

    def fits(self, a: int, b: int, size: int) -> bool:
        return abs(a - b) != 1

    def lower(self, board: Board) -> Iterator[Primitive]:
        allowed = pairs_where(board, _never, _differ_by, 1)
        return (Table(pair, allowed) for pair in self.pairs(board))

    def sentence(self, board: Board) -> str:
        return f"{self._neighbours('dot')} are not consecutive."


@frozen_dataclass
class NoRatio(Negative):
    """Edge neighbours with no dot are not in a black dot's ratio or in `ratios` (by default 2)."""

    ratios: Numbers = ()
    banned: tuple[int, ...] = field(default=(2,), kw_only=True, metadata=DERIVED)

    def among(self, rules: Sequence[Rule]) -> Rule:
        used = [*self.ratios, *(rule.value for rule in rules if isinstance(rule, BlackDot))]
        for ratio in used:
            require_positive(ratio, "ratio")
        filled = replace(self, banned=tuple(sorted(set(used or [2]))))
        return Negative.among(filled, rules).named(self.called)

    def fits(self, a: int, b: int, size: int) -> bool:
        return all(max(a, b) != ratio * min(a, b) for ratio in self.banned)

    def lower(self, board: Board) -> Iterator[Primitive]:
        allowed = pairs_where(board, _never, _in_ratio, *self.banned)
        return (Table(pair, allowed) for pair in self.pairs(board))

    def sentence(self, board: Board) -> str:
        ratios = listed_in_words((f"1:{ratio}" for ratio in self.banned), "or")
        return f"{self._neighbours('dot')} are not in the ratio {ratios}."


class NoXV(Negative):
    """Edge neighbours with no X or V add up to neither 5 nor 10."""

    lifted_by = (XV,)

    def fits(self, a: int, b: int, size: int) -> bool:
        return a + b not in (5, 10)

    def lower(self, board: Board) -> Iterator[Primitive]:
        allowed = pairs_where(board, _never, _add_up_to, 5, 10)
        return (Table(pair, allowed) for pair in self.pairs(board))

    def sentence(self, board: Board) -> str:
        return f"{self._neighbours('X or V')} add up to neither 5 nor 10."


def not_all_given(kinds: Collection[type]) -> list[str]:
    """Among rules of these kinds, the marks whose absence tells nothing."""
    white = WhiteDot in kinds and NonConsecutive not in kinds
    black = BlackDot in kinds and NoRatio not in kinds
    names = []
    if white and black:
        names.append("dots")
    elif white or black:
        names.append("white dots" if white else "black dots")
    if XV in kinds and NoXV not in kinds:
        names += "Xs", "Vs"
    return names

"""For each rule of ours, the tokens of ISS that may mean the same.

They are proposals. The writer takes one only if reading it gives the rule back. Failing that, it
writes the rule's `primitives`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from satdoku import rules
from satdoku.formats.iss.constraints import diagonals
from satdoku.formats.iss.keys import key_of
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.primitives import AllDifferent, Automaton, Primitive
from satdoku.model.rule import Rule, names_of
from satdoku.rules.base import in_one_unit
from satdoku.rules.chaos import REGION
from satdoku.rules.outside import Outside

Spelling = tuple[Any, ...]  # a type, and then numbers, texts and cells

#: More tokens to try than the one in a rule's `names`. Reading them back shows which one fits.
_TOKENS = {
    rules.Arrow: "Arrow~{bulb}~{cells} PillArrow~2~{bulb}~{cells} PillArrow~3~{bulb}~{cells}",
    rules.Contains: "ContainExact~{digits}~{cells}",
    rules.Diagonal: "Diagonal~1 Diagonal~-1",
    rules.Modular: "Modular~3~{cells} Modular~{modulus}~{cells}",
    rules.SumLine: "SumLine~{total}~{cells} SumLine~{total}~{cells}~LOOP",
    rules.XV: "X~{cells} V~{cells}",
}
_COUNTS = rules.Contains | rules.LookAndSay | rules.CountingCircles | rules.CountDistinct


def _words(field: Any) -> Sequence[object]:
    match field:
        case Cell() | int() | None:
            return [field or 0]
        case (Cell(), *_):
            return list(field)
        case (int(), *_):
            return ["_".join(map(str, field))]
    return [word for group in field for word in ("-", *group)][1:]


def _filled(token: str, rule: Rule) -> Iterator[object]:
    for word in token.split("~"):
        yield from _words(getattr(rule, word[1:-1])) if word.startswith("{") else [word]


def _outside(rule: Outside, board: Board) -> Spelling:
    if isinstance(rule, rules.LittleKiller):
        cells, falls = rule.scope(board), rule.direction in ("DR", "UL")
        for name, (cell, way) in diagonals(board.height, board.width).items():
            if cell in cells and (way in ("DR", "UL")) == falls:
                return "LittleKiller", rule.value, name
    row, column = rule.clue
    line = f"R{row + 1}" if 0 <= row < board.height else f"C{column + 1}"
    if isinstance(rule, rules.Sandwich):
        return "Sandwich", rule.value, line
    ends = (rule.value, "") if min(row, column) < 0 else ("", rule.value)
    return names_of(type(rule)).iss, line, *ends


def spellings(rule: Rule, board: Board) -> Iterator[Spelling]:
    match rule:
        case Outside():
            yield _outside(rule, board)
        case rules.Sum():
            total = [rule.total, "=", *rule.weights] if rule.weights else [rule.total]
            yield "Sum", "_".join(map(str, total)), *rule.cells
        case rules.SameValues():
            yield "SameValues", len(rule.groups), *sum(rule.groups, ())
        case rules.Quadruple():
            yield "Quad", min(rule.cells), *rule.digits
        case rules.LookAndSay():
            yield "LookAndSay", "".join(map(str, rule.digits)), *rule.cells
        case rules.Regex():
            yield "Regex", key_of(rule.pattern.encode()), *rule.cells
        case rules.ChaosArrow():
            arms = [[cell.on(REGION) for cell in arm] for arm in rule.arms]
            yield "ChaosArrow", rule.cell, rule.offset, *_words(arms)
        case rules.ChaosCount():
            yield "ChaosCount", rule.cell, rule.offset, *(cell.on(REGION) for cell in rule.cells)
        case _:
            for token in f"{names_of(type(rule)).iss} {_TOKENS.get(type(rule), '')}".split():
                yield tuple(_filled(token, rule))


def normal(rule: Rule, board: Board) -> Rule:
    """A rule in one wording of the several that mean the same. ISS states what ours leave open."""
    match rule:
        case rules.Whispers(gap=None):
            return replace(rule, gap=(len(board.digits) + 1) // 2)
        case rules.Lockout(gap=None):
            return replace(rule, gap=len(board.digits) // 2)
        case rules.ChaosConstruction(size=None):
            return replace(rule, size=board.size)
        case rules.Renban():
            return replace(rule, cells=tuple(dict.fromkeys(rule.cells)))
        case rules.Quadruple():
            return replace(rule, cells=tuple(sorted(rule.cells)))
        case rules.Regex():
            return replace(rule, pattern="".join(rule.pattern.split()))
    return rule


def essence(rule: Rule, board: Board) -> object:
    """What must come back of a rule. Some clues may stand at either end of their line."""
    if isinstance(rule, rules.Sandwich | rules.LittleKiller):
        return type(rule), rule.value, sorted(rule.scope(board))
    return normal(rule, board)


def _has_twice(cells: Sequence[Cell]) -> bool:
    return len(set(cells)) < len(cells)


def is_misread(rule: Rule, board: Board, values: Sequence[int], in_block: bool) -> bool:
    """Whether a fault of ISS's would show in the rule's own type. `values` are those of its grid."""
    match rule:
        case rules.Sandwich(value=total) | rules.Lunchbox(total=total):
            return 0 in values or total > sum(values[1:-1])  # it miscounts, or crashes
        case rules.Skyscraper():  # it crashes
            return rule.value > len(rule.scope(board))
        case rules.RellikCage():  # it refuses one in an `Or`, unless its cells differ anyway
            return in_block and not in_one_unit(board, rule.cells)
        case rules.SumLine(loop=True):  # it refuses a ring of zeros
            return all(0 in board.values_of(cell) for cell in rule.cells)
        case rules.ChaosArrow():  # it miscounts arms that overlap
            return _has_twice([cell for arm in rule.arms for cell in arm[1:]])
        case rules.Regex():  # it lets `(12*)?` match 22
            return bool(re.search(r"[*+}]\s*\)", rule.pattern))
        case rules.SameValues():  # it may never end, here and below
            return any(map(_has_twice, rule.groups))
    return isinstance(rule, _COUNTS | rules.Between) and _has_twice(rule.cells)


def _rellik(cells: Sequence[Cell], total: int) -> Automaton:
    """The state is the sums that the digits so far can make."""

    def step(sums: frozenset[int], digit: int) -> frozenset[int]:
        return sums | {known + digit for known in sums if known + digit <= total}

    return Automaton(cells, frozenset({0}), step, lambda sums: total not in sums)


def _lunchbox(cells: Sequence[Cell], total: int, values: Sequence[int]) -> Automaton:
    """The state is a guess of the two crusts, how many of them were seen, and the filling."""

    def step(state: tuple[int, int, int, int], digit: int) -> list[tuple[int, int, int, int]]:
        low, high, seen, filling = state
        if digit in (low, high):
            seen += 1
        elif seen == 1:
            filling += digit
        fits = low <= digit <= high and seen <= 2 and filling <= total
        return [(low, high, seen, filling)] if fits else []

    crusts = combinations(values, 2)
    starts = [(low, high, 0, 0) for low, high in crusts if high - low + 1 >= len(cells)]
    return Automaton(cells, starts, step, lambda state: state[2:] == (2, total), branching=True)


def primitives(rule: Rule, board: Board) -> list[Primitive]:
    """A rule's own, unless their hidden variables would fold into too large an automaton."""
    cells = rule.scope(board)
    if type(rule) is rules.RellikCage:
        return [AllDifferent(cells), _rellik(cells, rule.total)]
    if type(rule) is rules.Lunchbox:
        return [AllDifferent(cells), _lunchbox(cells, rule.total, board.values)]
    if type(rule) is rules.Sandwich:
        return [AllDifferent(cells), _lunchbox(cells, rule.value, board.digits)]
    return list(rule.lower(board))

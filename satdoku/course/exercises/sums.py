"""Chapter 9: sums and counting."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations, product
from typing import Any

from satdoku import Board, Cell, Puzzle, check_encoding
from satdoku.course.counterexamples import EMPTY, Demand, Fault, grid_of, same_clauses, var
from satdoku.course.grading import Mistake, exercise
from satdoku.course.small_formulas import (
    judge,
    require_full,
    same_count,
    same_gate,
    written_with_new,
)
from satdoku.model.cell import to_cells
from satdoku.render.stories import View
from satdoku.rules import Cage
from satdoku.study.checking.specification import Row


def _cage_fault(cells: Sequence[Cell], digits: Sequence[int], low: int, high: int) -> Fault:
    if not low <= sum(digits) <= high:
        total = low if low == high else f"{low} to {high}"
        return f"The cage adds up to {sum(digits)}, not {total}", cells
    for (a, first), (b, second) in combinations(zip(cells, digits, strict=True), 2):
        if first == second:
            return f"In the cage, {a} and {b} are both {first}", (a, b)
    return None


@exercise
def check_cage_clauses(answer: Any) -> None:
    for names, total in ("r1c2 r2c3", 6), ("r2c2 r3c3", 4), ("r2c2 r2c3 r3c3", 7):
        cells, demands = to_cells(names), []
        for digits in product(EMPTY.board.digits, repeat=len(cells)):
            if fault := _cage_fault(cells, digits, total, total):
                clause = [-var(cell, d) for cell, d in zip(cells, digits, strict=True)]
                demands.append(Demand(clause, f"{fault[0]}.", fault[1]))
        same_clauses(answer(cells, total), demands, Puzzle(EMPTY.board, [Cage(cells, total)]))


@exercise
def check_carry_clauses(answer: Any) -> None:
    clauses, _ = same_gate(answer, ["carry", "a", "b", "c"], lambda *bits: sum(bits) >= 2)
    if len(clauses) > 6 or max(map(len, clauses)) > 3:
        raise Mistake(
            "The meaning is right, but six clauses of three literals are enough. "
            "If two inputs agree, does the third matter?"
        )


@exercise
def check_at_most_k(answer: Any) -> None:
    for literals in [1, 2, 3], [8, -3, 5, 12, -6], [*range(1, 7)]:
        for k in [*range(1, len(literals) + 1), 0]:
            same_count(written_with_new(answer, literals, list(literals), k)[0], literals, k)
    literals, k = list(range(1, 31)), 3
    clauses, auxiliaries = written_with_new(answer, literals, list(literals), k)
    if len(auxiliaries) > 30 * (k + 1) or len(clauses) > 5 * 30 * (k + 1):
        raise Mistake(
            f"The meaning is right, but at most 3 of 30 takes {len(auxiliaries):,} new variables "
            f"and {len(clauses):,} clauses. The limits are 120 and 600. "
            "Stop counting at k + 1, and make no variable for a higher count."
        )
    require_full(same_count(clauses, literals, k), "With at most 3 of 30, ")


@exercise
def check_cage_graph(answer: Any) -> None:
    for size, low, high in (2, 6, 6), (3, 9, 9), (3, 12, 13):
        _check_cage_graph(answer, size, low, high)


def _check_cage_graph(answer: Any, size: int, low: int, high: int) -> None:
    board = Board(6)
    cells = to_cells("r2c2 r3c3 r4c4")[:size]  # in no one house, so any digits fit
    shown = Puzzle(board, [Cage(cells, low)] if low == high else [])
    inputs = [{d: var(cell, d, 6) for d in board.digits} for cell in cells]
    terms = [{x: d for d, x in own.items()} for own in inputs]
    clauses, _ = written_with_new(answer, [x for term in terms for x in term], terms, low, high)
    fault = partial(_cage_fault, cells, low=low, high=high)

    def words(row: Row) -> str:
        why = fault(row)
        return f"the digits {list(row)}" + (f". {why[0]}" if why else "")

    def view(row: Row) -> View:
        why = fault(row)
        grid = grid_of(board, dict(zip(cells, row, strict=True)))
        return View(shown, grid, why[1] if why else ())

    found = judge(check_encoding(clauses, inputs, lambda row: not fault(row)), words, view)
    require_full(found, f"With {size} cells, low={low} and high={high}, ")

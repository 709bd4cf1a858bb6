"""Chapter 12: cores, minimal conflicts and repairs."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Any

from satdoku import Cell, Puzzle, random_cases, solve
from satdoku.course.counterexamples import EMPTY, all_grids, same_set
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import cells_from, items_of
from satdoku.model.cell import to_cell
from satdoku.render.stories import View


@cache
def _impossible() -> list[Puzzle]:
    return [*list(random_cases(12, size=4))[2::3], *list(random_cases(6, size=6))[2::3]]


@cache
def _tangled() -> list[Puzzle]:
    """4x4 puzzles with few givens, and conflicts that overlap or are separate."""
    givens = [
        {"r1c3": 1, "r2c1": 2, "r2c2": 3, "r3c1": 1, "r4c2": 1},
        {"r1c1": 1, "r1c4": 1, "r2c2": 4, "r3c2": 2, "r3c3": 2},
        {"r1c1": 3, "r1c3": 3, "r4c1": 3, "r2c3": 1, "r2c4": 2, "r3c2": 4},
    ]
    return [EMPTY.with_givens(each) for each in givens]


def _givens_from(result: Any, puzzle: Puzzle) -> set[Cell]:
    items = (to_cell(x) if isinstance(x, str) else x for x in items_of(result, "cells"))
    cells = set(cells_from(items, puzzle.board))
    for cell in sorted(cells - set(puzzle.clues)):
        raise Mistake(f"You gave {cell}, which has no given.", View(puzzle, marked=[cell]))
    return cells


def _require_minimal_conflict(puzzle: Puzzle, cells: set[Cell]) -> None:
    kept = puzzle.without(*set(puzzle.clues) - cells)
    if grid := solve(kept):
        words = "The givens that you kept from this puzzle are no conflict: they have a solution."
        raise Mistake(words, View(puzzle, marked=sorted(cells)), View(kept, grid))
    for cell in kept.clues:
        if not solve(kept.without(cell)):
            words = f"The givens that you kept are not minimal: they still conflict without {cell}."
            raise Mistake(words, View(kept, marked=[cell]))


@cache
def _subsets(puzzle: Puzzle) -> list[tuple[set[Cell], bool]]:
    """Each subset of a 4x4 puzzle's givens, smallest first, and whether it has a solution."""
    clues = puzzle.clues
    kept = [{cell for cell, digit in clues.items() if grid[cell] == digit} for grid in all_grids()]
    subsets = (set(cells) for n in range(len(clues) + 1) for cells in combinations(clues, n))
    return [(cells, any(cells <= each for each in kept)) for cells in subsets]


def _minimal_conflicts(puzzle: Puzzle) -> Iterator[set[Cell]]:
    conflicts = [cells for cells, is_solvable in _subsets(puzzle) if not is_solvable]
    return (cells for cells in conflicts if not any(other < cells for other in conflicts))


@exercise
def check_culprits(answer: Any) -> None:
    def truth(puzzle: Puzzle) -> set[Cell]:
        return {cell for cell in puzzle.clues if solve(puzzle.without(cell))}

    def why(puzzle: Puzzle, cell: Cell) -> str:
        if cell not in puzzle.clues:
            return "It has no given."
        return f"Without it there is {'a' if cell in truth(puzzle) else 'still no'} solution."

    same_set(cells_from, answer, [*_impossible(), *_tangled()], truth, why)


@exercise
def check_minimal_conflict(answer: Any) -> None:
    for puzzle in [*_tangled(), *_impossible()]:
        _require_minimal_conflict(puzzle, _givens_from(answer(puzzle), puzzle))


@exercise
def check_cheapest_repair(answer: Any) -> None:
    rng = random.Random(0)
    for puzzle in _tangled() * 8:
        cost = {cell: rng.randint(1, 9) for cell in puzzle.clues}
        cells = _givens_from(answer(puzzle, dict(cost)), puzzle)
        if not solve(puzzle.without(*cells)):
            words = "Without the marked givens, which you chose, there is still no solution."
            raise Mistake(words, View(puzzle, marked=sorted(cells)))
        repairs = (set(cost) - kept for kept, is_solvable in _subsets(puzzle) if is_solvable)
        least, best = min((sum(cost[cell] for cell in r), sorted(r)) for r in repairs)
        if (paid := sum(cost[cell] for cell in cells)) > least:
            words = f"With {cost}, your repair costs {paid}. The marked one costs only {least}."
            raise Mistake(words, View(puzzle, marked=best))


@exercise
def check_all_conflicts(answer: Any) -> None:
    for puzzle in _tangled():
        found = [_givens_from(cells, puzzle) for cells in items_of(answer(puzzle), "conflicts")]
        for cells in found:
            _require_minimal_conflict(puzzle, cells)
            if found.count(cells) > 1:
                raise Mistake("You list this conflict twice.", View(puzzle, marked=sorted(cells)))
        for cells in _minimal_conflicts(puzzle):
            if cells not in found:
                words = "The marked givens are a minimal conflict that your list lacks."
                raise Mistake(words, View(puzzle, marked=sorted(cells)))

"""Chapter 16: soft clauses, bounds, hitting sets and lazy constraints."""

import random
from numbers import Real
from typing import Any

from satdoku import Cell, Count, Grid, Model, Puzzle, Symbol, optimize
from satdoku.course.counterexamples import EMPTY, all_grids, decorated, satisfies, var
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import cells_from, clauses_over, items_of
from satdoku.model.marks import RED
from satdoku.render.stories import View

BOARD = EMPTY.board
Weights = dict[Cell, int]


def _random_weights(seed: int, least: int) -> Weights:
    rng = random.Random(seed)
    return {cell: rng.randint(least, 9) for cell in BOARD.cells}


def _labelled(weights: Weights) -> Puzzle:
    """The empty board, with each weight in the corner of its cell."""
    marks = [Symbol((c,), str(weights[c]), size=0.26, ink=RED, shift=(-0.3, -0.3)) for c in weights]
    return decorated(BOARD, marks)


def _score(weights: Weights, grid: Grid) -> int:
    return sum(weight * grid[cell] for cell, weight in weights.items())


@exercise
def check_soft_clauses(answer: Any) -> None:
    small = {Cell(0, 0): 1, Cell(1, 2): 3}
    for weights in small, small | {Cell(3, 1): -2, Cell(2, 2): 0}, _random_weights(0, -9):
        soft = items_of(answer(dict(weights), lambda cell, d: var(Cell(*cell), d)), "pairs")
        clauses = clauses_over([clause for clause, _ in soft], range(1, 65))
        for _, cost in soft:
            if not cost > 0:
                raise Mistake(f"One of your clauses costs {cost}. Every cost must be above 0.")
        paid = {}
        for grid in all_grids():
            holds = [satisfies(grid, clause) for clause in clauses]
            paid[grid] = sum(cost for (_, cost), held in zip(soft, holds, strict=True) if not held)
        best = max(paid, key=lambda grid: _score(weights, grid))
        for grid in paid:
            if paid[grid] - paid[best] != _score(weights, best) - _score(weights, grid):
                raise Mistake(
                    f"With the weights in the corners, these grids score {_score(weights, best)} "
                    f"and {_score(weights, grid)}. Your clauses charge them {paid[best]} and "
                    f"{paid[grid]}, but each point that is lost should cost 1.",
                    *(View(_labelled(weights), each) for each in (best, grid)),
                )


@exercise
def check_score_bound(answer: Any) -> None:
    one_row = dict.fromkeys(BOARD.cells, 0) | dict(zip(BOARD.rows[2], [2, 7, 1, 4], strict=True))
    for weights in [*(_random_weights(seed, 0) for seed in range(8)), one_row]:
        bound, shown = answer(dict(weights)), _labelled(weights)
        best = max(all_grids(), key=lambda grid: _score(weights, grid))
        if not isinstance(bound, Real) or not float(bound) + 1e-6 >= _score(weights, best):
            words = f"You gave {bound!r:.40}, but this grid scores {_score(weights, best)}."
            raise Mistake(f"{words} The weights are in the corners.", View(shown, best))
        ranked = [sorted(row, key=weights.__getitem__) for row in BOARD.rows]
        by_rows = Grid(BOARD, [ranked[cell.row].index(cell) + 1 for cell in BOARD.cells])
        if float(bound) - 1e-6 > _score(weights, by_rows):
            words = f"Your bound of {bound} is true, but weak. With only the rows to keep, the best"
            raise Mistake(f"{words} is this, at {_score(weights, by_rows)}.", View(shown, by_rows))


@exercise
def check_cheapest_givens(answer: Any) -> None:
    for seed, grid in enumerate(all_grids()[::50]):
        cost, model = _random_weights(seed, 1), Model()
        shown, chosen = _labelled(cost), set(cells_from(answer(grid, dict(cost)), BOARD))
        theirs = shown.with_givens({cell: grid[cell] for cell in chosen})
        is_given = {cell: model.variable(str(cell), [0, 1]) for cell in BOARD.cells}
        for other in (other for other in all_grids() if other != grid):
            changed = grid.differences(other)
            if chosen.isdisjoint(changed):
                words = "Your givens miss the marked cells, and so allow a second solution."
                raise Mistake(words, View(theirs, grid, changed), View(theirs, other, changed))
            model.add(Count([is_given[cell] for cell in changed], [1], 1, len(changed)))
        best = optimize(model, "cpsat", minimize={is_given[cell]: cost[cell] for cell in cost})
        assert best.solution and best.value
        if (paid := sum(cost[cell] for cell in chosen)) > best.value:
            better = shown.with_givens({c: grid[c] for c in cost if best.solution[is_given[c]]})
            words = f"Your givens cost {paid}. The second puzzle is unique too, at {best.value}."
            raise Mistake(words, View(theirs), View(better))


@exercise
def check_treasure_blame(answer: Any) -> None:
    good = [grid for grid in all_grids() if grid[grid[0, 0] - 1, grid[0, 1] - 1] == 4]
    for grid in (grid for grid in reversed(all_grids()) if grid not in good):
        cells = sorted(set(cells_from(answer(grid), BOARD)))
        if len(cells) > 3:
            raise Mistake(f"You blame {len(cells)} cells. Three will do.", View(EMPTY, grid, cells))
        for other in good:
            if all(other[cell] == grid[cell] for cell in cells):
                words = "For the first grid you blame the marked cells. Blocking their digits also"
                views = View(EMPTY, grid, cells), View(EMPTY, other, cells)
                raise Mistake(f"{words} removes the second grid, which keeps the rule.", *views)

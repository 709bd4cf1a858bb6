"""Chapter 11: integer linear programming."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from numbers import Real
from typing import Any

from satdoku import Cell
from satdoku.course.counterexamples import EMPTY, all_grids, shared_house
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import Candidate, candidates_from, cells_from, items_of, pair_from
from satdoku.model.cell import to_cell, to_cells
from satdoku.model.rule import units
from satdoku.render.stories import View

BOARD = EMPTY.board
Point = dict[Candidate, float]


def _weights(result: Any, keys: str) -> dict[Any, Fraction]:
    if not isinstance(result, Mapping) or not all(isinstance(x, Real) for x in result.values()):
        raise Mistake(f"You gave {result!r:.60}. Give a dictionary from {keys} to numbers.")
    return {key: Fraction(weight) for key, weight in result.items()}


@exercise
def check_cage_weights(answer: Any) -> None:
    for cells in map(to_cells, ["r1c1 r1c2", "r2c2 r2c3 r3c3"]):
        weights = _weights(answer(list(cells)), "(cell, digit) pairs")
        terms = list(zip(candidates_from(weights, BOARD), weights.values(), strict=True))
        for grid in all_grids():
            got = sum(weight for (cell, digit), weight in terms if grid[cell] == digit)
            total = sum(grid[cell] for cell in cells)
            if got != total:
                words = f"The marked cage adds up to {total}, but your left side comes to {got}."
                raise Mistake(words, View(EMPTY, grid, cells))


def _with_cell(pair: Any) -> Any:
    """A `(cell, digit)` pair may name its cell, as in `("r1c3", 4)`."""
    match pair:
        case (str(name), digit):
            return to_cell(name), digit
    return pair


@exercise
def check_no_good(answer: Any) -> None:
    for grid in all_grids()[::100]:
        terms, limit = pair_from(answer(grid), "a list of (cell, digit) pairs, and a limit")
        pairs = candidates_from(map(_with_cell, items_of(terms, "(cell, digit) pairs")), BOARD)
        for other in [grid, *all_grids()]:
            total = sum(other[cell] == digit for cell, digit in pairs)
            if other == grid and total <= limit:
                words = f"Your cut keeps the grid it should remove: {total} is at most {limit}."
                raise Mistake(words, View(EMPTY, grid))
            if other != grid and total > limit:
                raise Mistake(
                    "Your cut should remove only this grid.",
                    View(EMPTY, grid),
                    f"It also removes the next, where the sum is {total}, which is over {limit}. "
                    "The marked cells are those that differ.",
                    View(EMPTY, other, grid.differences(other)),
                )


def _equations(givens: dict[Cell, int]) -> dict[str, list[Candidate]]:
    """The candidates that add up to 1, under the chapter's names."""
    named = {f"cell {cell}": [(cell, d) for d in BOARD.digits] for cell in BOARD.cells}
    for house, d in product(units(BOARD), BOARD.digits):
        named[f"{d} in {house}"] = [(cell, d) for cell in house.cells]
    return named | {f"given {cell}": [(cell, d)] for cell, d in givens.items()}


@exercise
def check_clash_certificate(answer: Any) -> None:
    for cells, digit in ("r2c1 r2c4", 3), ("r1c3 r4c3", 2), ("r4c2 r4c3", 1), ("r2c1 r3c1", 4):
        givens = dict.fromkeys(to_cells(cells), digit)
        named, puzzle = _equations(givens), EMPTY.with_givens(givens)
        weights = _weights(answer(*givens, digit), "the names of equations")
        for name in weights:
            if name not in named:
                raise Mistake(
                    f"No equation is called {name!r:.40}. The names are like 'given {cells[:4]}', "
                    "'cell r1c1' and '3 in row 1', and they count from 1."
                )
        for cell, d in product(BOARD.cells, BOARD.digits):
            total = sum(y for e, y in weights.items() if (cell, d) in named[e])
            if total < 0:
                words = (
                    f"In your sum, the variable for {cell}={d} has the weight {total}. "
                    "Cover it with an equation that contains it, so that no weight is negative. "
                    "In the names of equations, rows and columns count from 1."
                )
                raise Mistake(words, View(puzzle, marked=[cell]))
        if (total := sum(weights.values())) >= 0:
            words = f"Your weights add up to {total}. For a contradiction, that must be below 0."
            raise Mistake(words, View(puzzle))


@cache
def _peers(cell: Cell) -> set[Cell]:
    return {other for other in BOARD.cells if shared_house(BOARD, cell, other)} - {cell}


def _broken_ring(point: Point, digit: int) -> list[Cell] | None:
    paths = [[cell] for cell in BOARD.cells if point[cell, digit]]
    for _ in range(4):  # a ring is listed from its first cell
        paths = [
            [*path, cell]
            for path in paths
            for cell in sorted(_peers(path[-1]))
            if cell > path[0] and cell not in path and point[cell, digit]
        ]
    rings = (path for path in paths if path[0] in _peers(path[-1]))
    return next((ring for ring in rings if sum(point[c, digit] for c in ring) > 2), None)


def _mean(*points: Point) -> Point:
    keys = product(BOARD.cells, BOARD.digits)
    return {key: sum(point.get(key, 0) for point in points) / len(points) for key in keys}


@cache
def _points() -> list[Point]:
    """Feasible points with broken rings, one of them not for the digit 1, and some with none."""
    low = to_cells("r1c1 r1c3 r2c2 r2c4 r3c2 r3c3 r4c1 r4c4")
    halves = _mean(*({(c, d if c in low else d + 2): 1.0 for c in BOARD.cells} for d in (1, 2)))
    grids = [_mean({(c, grid[c]): 1 for c in BOARD.cells}) for grid in all_grids()[::7]]
    mixed = (_mean(halves, grid) for grid in grids)
    later = next(p for p in mixed if not _broken_ring(p, 1) and _broken_ring(p, 4))
    return [halves, later, grids[0], _mean(grids[0], grids[-1]), _mean(grids[3], grids[20])]


@exercise
def check_broken_ring(answer: Any) -> None:
    def view(point: Point, ring: list[Cell]) -> View:
        weights = [{d: point[c, d] for d in BOARD.digits if point[c, d]} for c in BOARD.cells]
        return View(EMPTY, marked=ring, candidates=[list(w) for w in weights], weights=weights)

    for point in _points():
        if (result := answer(dict(point))) is None:
            for digit in BOARD.digits:
                if missed := _broken_ring(point, digit):
                    total = sum(point[cell, digit] for cell in missed)
                    words = f"You gave None, but in the marked ring the {digit}s add up to {total}."
                    raise Mistake(words, view(point, missed))
            continue
        cells, digit = pair_from(result, "a list of cells, and a digit")
        ring = cells_from(cells, BOARD)
        candidates_from([(cell, digit) for cell in ring], BOARD)
        if len(ring) != 5 or len(set(ring)) != 5:
            raise Mistake("A ring has five different cells.", view(point, ring))
        for a, b in pairwise([*ring, ring[0]]):
            if b not in _peers(a):
                words = f"{a} and {b} are neighbours in your ring, but they share no house."
                raise Mistake(words, view(point, [a, b]))
        if (total := sum(point[cell, digit] for cell in ring)) <= 2:
            words = f"In your ring the {digit}s add up to {total}, which is not more than 2."
            raise Mistake(words, view(point, ring))

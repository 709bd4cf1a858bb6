"""The LP relaxation: the integer program with fractions allowed."""

import math
from dataclasses import dataclass, field

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import Deadline
from satdoku.display import Displayable
from satdoku.encodings.ilp import IntegerProgram
from satdoku.encodings.models import ModelChoice
from satdoku.model.cell import Cell
from satdoku.model.checker import is_solution
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.ilp import IlpSearch
from satdoku.solvers.linear import Loaded

TOLERANCE = 1e-6
Point = dict[int, float]


@dataclass(frozen=True)
class Relaxation(Displayable):
    """`values[cell][digit]` is a candidate's value at one feasible point; zeros are left out.

    `settled` says that the relaxation alone decides the puzzle: it has no point at all, or just
    one, which is `solution`. An integral point alone does not show that.

    In the integer model a cell is one number, and `values` shares it between the two nearest
    digits. `auxiliary` counts the fractions among the variables that are no cell's.
    """

    puzzle: Puzzle = field(repr=False)
    values: dict[Cell, dict[int, float]] = field(repr=False)
    feasible: bool
    settled: bool
    solution: Grid | None = None
    auxiliary: int = field(default=0, repr=False)

    @property
    def fractional(self) -> int:
        """How many candidates lie strictly between 0 and 1."""
        return sum(v < 1 - TOLERANCE for row in self.values.values() for v in row.values())

    @property
    def means(self) -> dict[Cell, float]:
        """Each cell as one number: its digits, weighted by their values."""
        return {
            cell: round(sum(digit * value for digit, value in row.items()), 6)
            for cell, row in self.values.items()
        }


def relax(
    puzzle: PuzzleLike, *, timeout: float | None = None, model: ModelChoice = "boolean"
) -> Relaxation:
    """Solve the LP relaxation. If the point is integral, look for a point that differs from it."""
    puzzle = to_puzzle(puzzle)
    deadline = Deadline(timeout)
    program = IntegerProgram(puzzle, deadline=deadline, model=model)
    linear = IlpSearch(program, deadline, "glop")
    if (point := linear.point()) is None:
        return Relaxation(puzzle, {}, feasible=False, settled=True)
    cells = puzzle.board.variables
    candidates = [x for row in program.choices[: len(cells)] for x in row.values() if x]
    integers = [x for x in program.integers if x]
    solution = None
    if all(_is_whole(point[x]) for x in candidates + integers):
        if program.integers:
            directions = [{x: sign} for x in integers for sign in (1, -1)]
        else:
            directions = [{x: 1 for x in candidates if point[x] > 0.5}]
        if other := _other_point(linear, point, directions):
            point = other
        else:  # whole cells need not be a solution: a choice or a piece may rest on fractions
            grid = program.decode(point)
            solution = grid if is_solution(puzzle, grid) else None
    values = {cell: _shares(program, index, point) for index, cell in enumerate(cells)}
    auxiliary = sum(not _is_whole(point[x]) for x in point.keys() - {*candidates, *integers})
    return Relaxation(puzzle, values, True, solution is not None, solution, auxiliary)


def _is_whole(value: float) -> bool:
    return abs(value - round(value)) < TOLERANCE


def _other_point(linear: IlpSearch, point: Point, directions: list[dict[int, int]]) -> Point:
    """A point at which one of these sums is less; empty if there is none."""
    assert isinstance(linear.engine, Loaded)
    for terms in directions:
        linear.engine.minimise(terms)
        other = linear.point() or point
        if any(abs(other[x] - point[x]) > TOLERANCE for x in terms):
            return other
    return {}


def _shares(program: IntegerProgram, index: int, point: Point) -> dict[int, float]:
    if row := program.choices[index]:
        shares = {digit: point[x] if x else 1.0 for digit, x in row.items()}
    else:
        variable, weight = program.value_terms[index]
        number = point[variable] if variable else float(weight)
        below = math.floor(number)
        shares = {below: below + 1 - number, below + 1: number - below}
    return {digit: round(share, 9) for digit, share in shares.items() if share > TOLERANCE}

"""Grids on which to test a rule: every way to fill in its layers or its own cells, or a sample."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, product
from random import Random

from satdoku.deadline import NEVER
from satdoku.generator.random_grids import random_grid
from satdoku.model.board import Board
from satdoku.model.cell import Cell, digits_of
from satdoku.model.checker import is_solution
from satdoku.model.grid import Grid, WatchedGrid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.sat.backend import Sat
from satdoku.solvers.sat.cores import Switchboard

MOST_FILLINGS = 70_000  # every shading of a 4x4 grid is 65,536
MOST_SEARCHES = 10_000  # for solutions of the base; four cells of a 9x9 grid take 6,561
STARTS = 300  # each of these two is for 4x4; a larger board gets fewer
STEPS = 8000
CONFLICTS = 2000  # for the search for one start


def filling_count(board: Board, free: Sequence[int]) -> int:
    """In about how many ways these variables can be filled in."""
    ways = math.prod(board.ranges[i].bit_count() for i in free)
    counts = Counter(board.variables[i].layer for i in free)
    for layer in board.layers:
        if layer.regions and counts[layer.name] == len(board.cells_of(layer.name)):
            ways //= math.factorial(len(layer.values))
    return max(ways, 1)


def fillings(grid: Grid, free: Sequence[int]) -> Iterator[Grid]:
    """The grid with all values in these variables. Regions are labelled in one way only."""
    board = grid.board
    has_regions = any(layer.regions for layer in board.layers)
    choices = [digits_of(board.ranges[i]) if i in free else [v] for i, v in enumerate(grid.values)]
    for values in product(*choices):
        made = object.__new__(Grid)  # the checks of `Grid` would take longer than `holds`
        vars(made).update(board=board, values=values)
        if not has_regions or Grid.of_values(board, values) == made:
            yield made


def solver_of(puzzle: Puzzle) -> Switchboard:
    """With every given, rule and list of candidates on."""
    solver = Switchboard(puzzle, Sat(), NEVER)
    for switch in *solver.givens.values(), *solver.rules.values(), *solver.lists.values():
        solver.add([switch])
    return solver


def _searched(base: Puzzle, choices: dict[Cell, tuple[int, ...]]) -> Iterator[Grid]:
    """One solution for each combination of these values that has any."""
    with solver_of(base) as solver:
        literals = ([solver.literal(cell, x) for x in values] for cell, values in choices.items())
        for assumptions in product(*literals):
            if solver.allows(assumptions):
                yield solver.wiring.formula.decode(solver.model)


def representatives(
    puzzle: Puzzle, base: Puzzle, solutions: list[Grid] | None
) -> list[Grid] | None:
    """A grid for each way to fill the own cells of the rule that `puzzle` adds to `base`.

    They are the cells that `lower` names and that `holds` is seen to read, whatever the rule
    declares. So all grids that agree in them fare alike. None if there are too many ways.
    `solutions` are all those of the base, if they are known.
    """
    board, rule = puzzle.board, puzzle.rules[-1]
    if any(layer.regions for layer in board.layers):  # a region's label depends on other cells
        return None
    added = [i for i, cell in enumerate(board.variables) if cell not in base.board]
    least = {i: digits_of(board.ranges[i])[0] for i in added}
    own = {x for part in rule.lower(board) for x in part.cells if isinstance(x, Cell)}
    while True:
        old = [cell for cell in base.board.variables if cell in own]
        new = [i for i in added if board.variables[i] in own]
        if solutions is None:
            domains = base.domains()
            choices = {cell: digits_of(domains[base.board.index(cell)]) for cell in old}
            ways, grids = math.prod(map(len, choices.values())), _searched(base, choices)
        else:
            distinct = {tuple(grid[cell] for cell in old): grid for grid in solutions}
            ways, grids = len(distinct), iter(distinct.values())
        if ways > MOST_SEARCHES or ways * filling_count(board, new) > MOST_FILLINGS:
            return None
        found = []
        for grid in chain.from_iterable(fillings(_with(x.on(board), least), new) for x in grids):
            watched = WatchedGrid(grid)
            rule.holds(watched)
            if not watched.read <= own:
                own |= watched.read
                break
            found.append(grid)
        else:
            return found


def sample(solver: Switchboard, base: Puzzle, added: Sequence[int]) -> Iterator[Grid]:
    """The same grids every time. The solver's puzzle is `base` and a rule with `added` variables.

    Nearly every grid drawn by lot breaks a rule, and faults lie where it is only just kept. So the
    sample is: what `lower` allows, a walk from there through what `holds` allows, with all the near
    misses on the way, and every way to fill in the rule's layers on a grid or two.
    """
    board, holds, random = solver.puzzle.board, solver.puzzle.rules[-1].holds, Random(0)
    scale = 16 / max(16, len(board.cells))
    drawn = (random_grid(base, random) for _ in range(max(8, int(STARTS * scale**2))))
    grids = [grid.on(board) for grid in drawn if grid is not None]
    kept = []
    for grid in grids:
        for end in min, max:
            yield _with(grid, {i: end(digits_of(board.ranges[i])) for i in added})
        if allowed := _allowed_near(grid, solver, added, random):
            kept.append(allowed)
            yield allowed
    for _ in range(int(STEPS * scale) if kept else 0):
        grid = random.choice(kept)
        changes = _small_change(grid, added, random)
        near = _with(grid, changes)
        if set(changes) <= set(added) or is_solution(base, near.on(base.board)):
            yield near
            if holds(near):
                kept.append(near)
    for grid in grids[: MOST_FILLINGS // filling_count(board, added)]:
        yield from fillings(grid, added)


def _with(grid: Grid, changes: dict[int, int]) -> Grid:
    return Grid.of_values(grid.board, [changes.get(i, v) for i, v in enumerate(grid.values)])


def _allowed_near(
    grid: Grid, solver: Switchboard, added: Sequence[int], random: Random
) -> Grid | None:
    """What `lower` allows, with the grid's digits and random layers as far as that goes."""
    wished = _with(grid, {i: random.choice(digits_of(grid.board.ranges[i])) for i in added})
    wishes = [solver.literal(cell, wished[cell]) for cell in grid.board.variables]
    random.shuffle(wishes)
    while not solver.attempt(wishes, CONFLICTS):
        if not wishes:
            return None
        del wishes[len(wishes) * 2 // 3 :]
    return solver.wiring.formula.decode(solver.model)


def _small_change(grid: Grid, added: Sequence[int], random: Random) -> dict[int, int]:
    """New values for one or two of the added variables, or two digits swapped all over the grid."""
    board = grid.board
    if added and random.random() < 0.7:
        some = random.choices(added, k=random.randint(1, 2))
        return {i: random.choice(digits_of(board.ranges[i])) for i in some}
    x, y = random.choices(board.digits, k=2)
    digits = enumerate(grid.values[: len(board.cells)])
    return {i: x + y - digit for i, digit in digits if digit in (x, y)}

"""Chapter 13: your own rule."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations, pairwise, product
from typing import Any

from satdoku import Board, Cell, Grid, Puzzle, Rule, Stroke
from satdoku.course.counterexamples import EMPTY, Fault, all_grids, decorated, same_grids
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import items_of
from satdoku.deadline import NEVER
from satdoku.harness.participants import grids_of
from satdoku.model.cell import names, to_cells
from satdoku.render.stories import View
from satdoku.solvers.registry import get_backend

# The later lines join cells that share no house, and so may be equal.
LINES = [
    "r1c1 r1c2 r1c3 r1c4",
    "r1c1 r1c2 r2c2 r2c3",
    "r2c2 r3c3",
    "r2c3 r2c2 r3c3",
    "r1c1 r1c2 r2c3 r3c2 r4c3",
]


def _rule_from(made: Any) -> Rule:
    if not isinstance(made, Rule):
        raise Mistake(f"{made!r:.60} is not a rule. Make one from a subclass of `Rule`.")
    return made


def _same_rule(
    puzzle: Puzzle, grids: Sequence[Grid], fault: Callable[[Grid], Fault], case: str, shown: Puzzle
) -> None:
    """Of the grids, both methods of the puzzle's rule accept just those that have no fault."""
    held = set(filter(puzzle.rules[0].holds, grids))
    same_grids(held, fault, f"{case}, your `holds`", grids, shown)
    with closing(grids_of(get_backend("sat"), puzzle, NEVER)) as lowered:
        same_grids(set(lowered), fault, f"{case}, your `lower`", grids, shown)


def _same_line(answer: Any, fault: Callable[[Sequence[Cell], Grid], Fault]) -> None:
    for line in LINES:
        puzzle, cells = EMPTY.with_rules([_rule_from(answer(line))]), to_cells(line)
        case, shown = f"On the line {line}", decorated(EMPTY.board, [Stroke(cells)])
        _same_rule(puzzle, all_grids(), partial(fault, cells), case, shown)


@exercise
def check_zigzag(answer: Any) -> None:
    def fault(cells: Sequence[Cell], grid: Grid) -> Fault:
        for step, (a, b) in enumerate(pairwise(cells)):
            if (grid[b] - grid[a]) * (-1) ** step <= 0:
                way = "down" if step % 2 else "up"
                words = f"From {a} to {b} it should go {way}, but goes from {grid[a]} to {grid[b]}."
                return words, (a, b)
        return None

    _same_line(answer, fault)


@exercise
def check_slope(answer: Any) -> None:
    def fault(cells: Sequence[Cell], grid: Grid) -> Fault:
        for a, b in pairwise(cells):
            if grid[a] == grid[b]:
                return f"{a} and {b} are equal.", (a, b)
        for a, b, c in zip(cells, cells[1:], cells[2:], strict=False):
            if (grid[a] < grid[b]) != (grid[b] < grid[c]):
                return f"The digits change direction at {b}.", (a, b, c)
        return None

    _same_line(answer, fault)


@exercise
def check_row_order(answer: Any) -> None:
    rules = EMPTY.with_rules(map(_rule_from, items_of(answer(), "rules"))).rules
    families: dict[frozenset[Any], list[Grid]] = {}
    for grid in all_grids():
        halves = frozenset([frozenset(grid.rows[:2]), frozenset(grid.rows[2:])])
        families.setdefault(halves, []).append(grid)
    for family in families.values():
        kept = [grid for grid in family if all(rule.holds(grid) for rule in rules)]
        if not kept:
            words = "Your rules reject this grid and all the others of its family. One must stay."
            raise Mistake(words, View(EMPTY, family[0]))
        if len(kept) > 1:
            moved = kept[0].differences(kept[1])
            words = "Your rules keep both of these grids, though swapping rows turns one into the other."
            raise Mistake(words, *(View(EMPTY, grid, moved) for grid in kept[:2]))


def _cage_fault(total: int, grid: Grid) -> Fault:
    shaded = [cell for cell in grid.board.cells if grid[cell.on("shade")]]
    if (found := sum(grid[cell] for cell in shaded)) != total:
        return f"The shaded digits add up to {found}.", ()
    for pair in combinations(shaded, 2):
        if grid[pair[0]] == grid[pair[1]]:
            return f"The digit {grid[pair[0]]} repeats in the shaded cells {names(pair)}.", pair
    return None if grid.board.connected(shaded) else ("The shaded cells are not one piece.", ())


@exercise
def check_secretcage(answer: Any) -> None:
    # Small boards with every digit given, so that each shading can be tried.
    square = Puzzle(Board(3, box="none"), givens=[1, 2, 3, 2, 3, 1, 3, 1, 2])
    strip = Puzzle(Board((2, 4), box="none"), givens=[1, 2, 3, 4, 3, 4, 1, 2])
    for base, total in (square, 4), (square, 6), (strip, 4), (strip, 7):
        puzzle = base.with_rules([_rule_from(answer(total))])
        if [(x.name, tuple(x.values)) for x in puzzle.board.layers] != [("shade", (0, 1))]:
            raise Mistake("Your rule's `layers` should give one layer, `shade`, of 0 and 1.")
        shadings = product((0, 1), repeat=len(base.board.cells))
        grids = [Grid(puzzle.board, base.givens.digits, {"shade": shade}) for shade in shadings]
        case, shown = f"With the total {total}", Puzzle(puzzle.board)
        _same_rule(puzzle, grids, partial(_cage_fault, total), case, shown)

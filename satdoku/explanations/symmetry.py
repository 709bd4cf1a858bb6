"""A swap of digits that turns every solution of a puzzle into another."""

from collections.abc import Sequence
from contextlib import closing
from itertools import combinations, islice

from satdoku.deadline import Deadline
from satdoku.model.cell import digits_of, mask_of
from satdoku.model.checker import is_solution
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import units
from satdoku.problem.lowering import has_predicates, problem_of
from satdoku.problem.problem import Choice, Constraint, Distinct, Partners, Paths, Piece, Total
from satdoku.solvers.loop import in_any_order
from satdoku.solvers.sat.backend import Sat

Pairs = tuple[tuple[int, int], ...]
MOST_LISTED = 100  # solutions


class _Swap:
    """Each pair of digits changes places in the board's cells. Other variables stay as they are."""

    def __init__(self, pairs: Pairs, puzzle: Puzzle) -> None:
        self.puzzle, self.cells = puzzle, len(puzzle.board.cells)
        self.partner = dict(pairs) | {b: a for a, b in pairs}

    def value(self, variable: int, value: int) -> int:
        return self.partner.get(value, value) if variable < self.cells else value

    def mask(self, variable: int, mask: int) -> int:
        return mask_of(self.value(variable, value) for value in digits_of(mask))

    def keeps_solved(self, grid: Grid) -> bool:
        values = (self.value(variable, value) for variable, value in enumerate(grid.values))
        return is_solution(self.puzzle, Grid.of_values(grid.board, values))

    def keeps(self, c: Constraint) -> bool:
        """True only if values that satisfy the constraint still do so after the swap."""
        if min(c.variables, default=self.cells) >= self.cells:
            return True
        match c:
            case Distinct():
                return max(c.variables) < self.cells
            case Partners((a, b), _, supports):
                image = {self.value(a, v): self.mask(b, mask) for v, mask in enumerate(supports)}
                return image == dict(enumerate(supports))
            case Piece(members=mask) | Total(counted=mask) if mask:
                return all(self.mask(variable, mask) == mask for variable in c.variables)
            case Total() if max(c.variables) < self.cells:
                totals = {digit + self.value(0, digit) for digit in self.puzzle.board.digits}
                return len(totals) == 1 and c.low + c.high == min(totals) * sum(c.weights)
            case Paths():
                return self._keeps_paths(c)
            case Choice():
                return all(self.keeps(part) for branch in c.branches for part in branch)
        return False

    def _keeps_paths(self, paths: Paths) -> bool:
        """Walk every path, and beside it all that spell its image. Those must never run out."""
        walks = {(0, frozenset([0]))}
        for variable, edges in zip(paths.variables, paths.graph, strict=True):
            moves: dict[tuple[int, int], list[int]] = {}
            for node, to, mask in edges:
                for value in digits_of(mask):
                    moves.setdefault((node, value), []).append(to)
            values = {value: self.value(variable, value) for _, value in moves}
            walks = {
                (to, frozenset(x for other in beside for x in moves.get((other, image), ())))
                for node, beside in walks
                for value, image in values.items()
                for to in moves.get((node, value), ())
            }
            if not all(beside for _, beside in walks):
                return False
        return True


def digit_symmetry(
    puzzle: Puzzle, solution: Grid, candidates: Sequence[Sequence[int]], deadline: Deadline
) -> Pairs:
    """The pairs that reverse the order of the digits, or else one pair; or none, if not proved.

    Either each constraint is kept, or the solutions are few and each is tried.
    """
    digits, masks = puzzle.board.digits, list(map(mask_of, candidates))
    if all(len(unit.cells) < len(digits) for unit in units(puzzle.board)):
        return ()  # a solution might lack the digits, and turn into itself
    mirror = tuple((a, b) for a, b in zip(digits, reversed(digits), strict=True) if a < b)
    listed: list[Grid] = []
    for pairs in mirror, *((pair,) for pair in combinations(digits, 2)):
        swap = _Swap(pairs, puzzle)
        if any(swap.mask(v, m) != m for v, m in enumerate(masks)) or not swap.keeps_solved(
            solution
        ):
            continue
        if not has_predicates(puzzle):
            if all(map(swap.keeps, deadline.watching(problem_of(puzzle, deadline).constraints))):
                return pairs
        if not listed:
            with closing(in_any_order(puzzle, Sat(), deadline)) as grids:
                listed.extend(islice(grids, MOST_LISTED + 1))
        if len(listed) <= MOST_LISTED and all(map(swap.keeps_solved, listed)):
            return pairs
    return ()

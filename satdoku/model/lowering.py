"""From rules to labelled primitives, worked out once per board and set of rules."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from satdoku.model.board import Board
from satdoku.model.primitives import Primitive
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule, units


class Constraint(NamedTuple):
    """A primitive, its cells as indices in row order, and the rule that it came from."""

    primitive: Primitive
    cells: tuple[int, ...]
    rule: Rule


@lru_cache(maxsize=32)
def lower(board: Board, rules: tuple[Rule, ...]) -> tuple[Constraint, ...]:
    """The constraints of the board's units and of the rules."""
    return tuple(
        Constraint(primitive, tuple(map(board.index, primitive.cells)), rule)
        for rule in units(board) + rules
        for primitive in rule.lower(board)
    )


def open_domains(puzzle: Puzzle) -> list[int]:
    """Each cell's digits as a mask, less those that a given rules out by sight.

    A given keeps its digit even if it clashes, so that the constraint finds the clash.
    """
    givens = puzzle.givens.digits
    domains = puzzle.domains()
    for constraint in lower(puzzle.board, puzzle.rules):
        taken = 0
        for cell in constraint.cells:
            taken |= 1 << givens[cell]
        for cell in constraint.cells:
            if not givens[cell]:
                domains[cell] &= ~taken
    return domains

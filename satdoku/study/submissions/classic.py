"""The classic rules and a puzzle's givens, over one variable for each cell and digit.

The variables are in the standard numbering, and are called ours.
"""

from collections.abc import Iterable
from functools import lru_cache

from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.rule import units


@lru_cache(maxsize=8)
def groups_of(board: Board) -> dict[str, list[frozenset[int]]]:
    """For cells, rows, columns and boxes, the sets of variables of which exactly one is true."""
    size = board.size
    found = {"cell": [frozenset(size * c + d for d in board.digits) for c in range(size * size)]}
    for unit in units(board):
        cells = list(map(board.index, unit.cells))
        groups = (frozenset(size * c + d for c in cells) for d in board.digits)
        found.setdefault(unit.kind, []).extend(groups)
    return found


@lru_cache(maxsize=8)
def groups_by_variable(board: Board) -> dict[int, list[frozenset[int]]]:
    found: dict[int, list[frozenset[int]]] = {}
    for groups in groups_of(board).values():
        for group in groups:
            for variable in group:
                found.setdefault(variable, []).append(group)
    return found


def literals_of(grid: Grid) -> set[int]:
    return {grid.board.size * cell + digit for cell, digit in enumerate(grid.digits) if digit}


def grid_of(literals: Iterable[int], board: Board) -> Grid:
    """Of two digits in one cell, it shows the lower."""
    digits = [0] * len(board.cells)
    for literal in sorted((x for x in literals if x > 0), reverse=True):
        cell, digit = divmod(literal - 1, board.size)
        digits[cell] = digit + 1
    return Grid(board, digits)


def ruled_out(literals: set[int], board: Board) -> set[int]:
    """The negative literals that the positive ones give at first sight."""
    own = groups_by_variable(board)
    return {-y for x in literals if x > 0 for group in own[x] for y in group if y != x}


def consequences(literals: set[int], board: Board) -> set[int]:
    """The literals, and all that unit propagation makes of them under the classic rules."""
    known, new = set(), set(literals)
    groups = [group for kind in groups_of(board).values() for group in kind]
    while new:
        known |= new | ruled_out(new, board)
        left = ([x for x in group if -x not in known] for group in groups)
        new = {free[0] for free in left if len(free) == 1} - known
    return known

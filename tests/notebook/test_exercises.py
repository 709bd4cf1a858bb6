"""Answers that are nearly right. The course's own test covers the stubs and the worked answers."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import pytest

import satdoku
from satdoku.notebook import grade


def is_solved(grid):
    board = grid.board
    units = board.rows + board.columns + board.boxes
    return all(sum(grid[cell] for cell in unit) == 10 for unit in units)


def tightest_cells(puzzle):
    domains = satdoku.forward_check(puzzle).domains
    return [cell for cell, left in domains.items() if len(left) == 1 and cell not in puzzle.clues]


def ladder(literals, new):
    yield literals
    yield from ([-a, -b] for a, b in combinations(literals, 2))


@dataclass(frozen=True)
class Zigzag(satdoku.Rule):
    cells: tuple

    def holds(self, grid):
        steps = [grid[b] - grid[a] for a, b in pairwise(self.cells)]
        return all(step >= 0 for step in steps[::2]) and all(step < 0 for step in steps[1::2])

    def lower(self, board):
        for index, pair in enumerate(pairwise(self.cells)):
            yield satdoku.Table(pair[:: (-1) ** index], combinations(board.digits, 2))


@pytest.mark.parametrize("answer", [is_solved, tightest_cells, ladder, Zigzag])
def test_a_near_miss_gets_a_board(answer):
    feedback = grade(answer)
    assert not feedback and not isinstance(feedback.story[-1], str)


def test_a_missing_return_gets_advice_and_a_readers_error_its_traceback():
    def candidates(puzzle):
        pass

    def hidden_singles(puzzle):
        return puzzle.no_such_thing

    assert "`return` missing" in repr(grade(candidates))
    with pytest.raises(AttributeError):
        grade(hidden_singles)

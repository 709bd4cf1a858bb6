"""The patterned first guess neither adds nor loses a solution."""

from collections import Counter

import satdoku
from satdoku import Puzzle, rules
from satdoku.solvers.sat import backend
from tests.support import ALL_4X4, BOARD_4X4


def test_patterned_grids_come_first_and_the_rest_follow(monkeypatch):
    monkeypatch.setattr(backend, "PATTERNED_SIZE", 4)
    rule = rules.Odd("r1c1")
    found = list(satdoku.solutions(Puzzle(BOARD_4X4, [rule]), "sat"))
    assert Counter(found) == Counter(filter(rule.holds, ALL_4X4))
    assert all(grid[2] == grid[0][1:] + grid[0][:1] for grid in found[:12])

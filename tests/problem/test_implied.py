"""The sums that follow from several rules, and that every backend is given them."""

from collections import Counter

import satdoku
from satdoku import Board, Puzzle, rules
from satdoku.problem.lowering import problem_of
from satdoku.problem.problem import Total
from tests.support import SOLVED

BOARD = Board(9)
GRID = satdoku.parse(SOLVED).givens


def cage(cells):
    return rules.Cage(cells, sum(GRID[cell] for cell in cells.split()))


def sums(*given):
    """Each sum that a backend gets, as its cells' weights and its total."""
    problem = problem_of(Puzzle(BOARD, given), implied=True)
    found = [
        ({str(problem.names[v]): w for v, w in zip(c.variables, c.weights, strict=True)}, c.low)
        for c in problem.constraints
        if isinstance(c, Total)
    ]
    for weights, total in found:
        assert sum(weight * GRID[cell] for cell, weight in weights.items()) == total
    return found


# Row 1 is 534678912, and row 2 is 672195348.
LEFT = cage("r1c1 r1c2 r1c3 r1c4")
INNIE = (LEFT, cage("r1c5 r1c6 r1c7 r1c8"))


def test_the_cell_that_cages_leave_in_a_house_is_found():
    assert ({"r1c9": 1}, 2) in sums(*INNIE)
    column = cage("r1c1 r2c1 r3c1 r4c1"), cage("r5c1 r6c1 r7c1")
    assert ({"r8c1": 1, "r9c1": 1}, 5) in sums(*column)
    box = cage("r1c1 r1c2 r2c1 r2c2"), cage("r1c3 r2c3"), cage("r3c1 r3c2")
    assert ({"r3c3": 1}, 8) in sums(*box)


def test_the_cell_that_sticks_out_of_a_house_is_found():
    assert ({"r2c9": 1}, 8) in sums(LEFT, cage("r1c5 r1c6 r1c7"), cage("r1c8 r1c9 r2c9"))


def test_a_cell_inside_is_weighed_against_one_outside():
    found = sums(LEFT, cage("r1c5 r1c6"), cage("r1c7 r1c8 r2c8"))
    assert ({"r1c9": 1, "r2c8": -1}, 2 - 4) in found


def test_two_rows_count_together():
    cages = [cage(f"r1c{c} r2c{c}") for c in range(1, 9)]
    assert ({"r1c9": 1, "r2c9": 1}, 10) in sums(*cages)


def test_a_whole_house_is_taken_out_of_a_long_sum():
    arrow = rules.Arrow("r2c8 r2c9", [*BOARD.rows[0], "r2c7"])  # 48 is row 1 and a 3
    assert sums(arrow) == [({"r2c7": 1, "r2c9": -1, "r2c8": -10}, -45)]


def innie_puzzle():
    """No solution, though each cage has many: r1c9 would have to hold 45 - 17 - 18."""
    cages = [rules.Cage("r1c1 r1c2 r1c3 r1c4", 17), rules.Cage("r1c5 r1c6 r1c7 r1c8", 18)]
    return Puzzle(BOARD, cages)


def work(backend):
    stats = Counter()
    assert satdoku.solve(innie_puzzle(), backend, stats=stats) is None
    return stats


def test_the_searches_need_no_guess_to_see_an_impossible_innie():
    assert work("sat")["conflicts"] == 0
    assert work("backtrack")["nodes"] <= 1


def test_the_integer_program_holds_the_innie():
    program = satdoku.to_ilp(Puzzle(BOARD, INNIE), reduce=True)
    rows = [({program.names[x]: w for x, w in r.terms.items()}, r.bound) for r in program.rows]
    assert ({f"r1c9={digit}": digit for digit in BOARD.digits}, 2) in rows


def test_the_cp_sat_model_holds_the_innie():
    def integers(given):
        return {v.name for v in satdoku.to_cpsat(Puzzle(BOARD, given)).model.proto.variables}

    assert "r1c9" in integers(INNIE) and "r1c9" not in integers([rules.Cage(LEFT.cells)])

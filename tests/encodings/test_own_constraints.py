import pytest
from ortools.sat.python import cp_model
from pysat.solvers import Solver

import satdoku
from tests.support import BOARD_4X4, WIKI

EMPTY = satdoku.Puzzle(BOARD_4X4)


def test_literals_are_named_both_ways():
    formula = satdoku.to_cnf(satdoku.parse(WIKI))
    assert formula.literal("r1c3=4") == formula.literal((0, 2), 4) == 22
    assert (formula.name(22), formula.name(-22)) == ("r1c3=4", "r1c3!=4")
    assert all(formula.literal(formula.name(x)) == x for x in range(-729, 730) if x)
    with pytest.raises(satdoku.OptionError):
        formula.literal("r1c3=10")


def test_clauses_of_ones_own():
    formula = satdoku.to_cnf(EMPTY)
    formula.add(["r1c1=3"])
    formula.add([formula.literal("r4c4", 3)])
    with Solver(bootstrap_with=formula.clauses) as solver:
        assert solver.solve()
        grid = formula.decode(solver.get_model())
    assert (grid["r1c1"], grid["r4c4"], satdoku.check(EMPTY, grid).status) == (3, 3, "solved")
    assert "added" not in satdoku.to_cnf(EMPTY).families


def test_cp_sat_constraints_of_ones_own():
    encoded = satdoku.to_cpsat(EMPTY.with_givens({"r1c1": 4}))
    assert isinstance(encoded.model, cp_model.CpModel)
    encoded.model.add(encoded.cell("r1c1") + encoded.cell("r4c4") == 8)
    encoded.model.add_bool_or([encoded.literal("r1c2", 4), encoded.literal("r1c2", 3)])
    solver = cp_model.CpSolver()
    assert solver.solve(encoded.model) == cp_model.OPTIMAL
    grid = encoded.decode(solver)
    assert (grid["r1c2"], grid["r4c4"], satdoku.check(EMPTY, grid).status) == (3, 4, "solved")

"""The usual ways to solve Sudoku in Python, written without satdoku. They take flat digits."""

import math
from functools import cache
from itertools import combinations


@cache
def units(size):
    side = math.isqrt(size)
    rows = [[r * size + c for c in range(size)] for r in range(size)]
    boxes = [
        [rows[top + r][left + c] for r in range(side) for c in range(side)]
        for top in range(0, size, side)
        for left in range(0, size, side)
    ]
    return rows + [list(column) for column in zip(*rows, strict=True)] + boxes


def exactly_one_groups():
    cells = [[9 * cell + d for d in range(1, 10)] for cell in range(81)]
    return cells + [[9 * cell + d for cell in unit] for unit in units(9) for d in range(1, 10)]


def rebuilt_formula(digits, uniqueness=True):
    """PySAT, with the extended encoding built and loaded for each puzzle. Counts up to 2."""
    from pysat.solvers import Solver

    clauses = [[9 * cell + d] for cell, d in enumerate(digits) if d]
    for group in exactly_one_groups():
        clauses.append(group)
        clauses += [[-a, -b] for a, b in combinations(group, 2)]
    with Solver(name="cadical195", bootstrap_with=clauses) as solver:
        if not solver.solve():
            return 0
        solver.add_clause([-x for x in solver.get_model() if x > 0])
        return 1 + (uniqueness and solver.solve())


def cpmpy_model(digits, timeout=None):
    """CPMpy on OR-Tools, with its defaults. Counts up to 2; None when out of time."""
    import time

    import cpmpy as cp

    end = timeout and time.monotonic() + timeout
    size = math.isqrt(len(digits))
    cells = cp.intvar(1, size, shape=size * size)
    model = cp.Model([cp.AllDifferent(cells[unit]) for unit in units(size)])
    model += [cells[i] == d for i, d in enumerate(digits) if d]
    solver = cp.SolverLookup.get("ortools", model)
    for found in range(2):
        if not solver.solve(time_limit=end and max(end - time.monotonic(), 0.001)):
            return found if solver.status().exitstatus.name == "UNSATISFIABLE" else None
        solver += cp.any([cells[i] != cells[i].value() for i, d in enumerate(digits) if not d])
    return 2


UNITS_OF = [[unit for unit in units(9) if cell in unit] for cell in range(81)]
PEERS = [{other for unit in UNITS_OF[cell] for other in unit} - {cell} for cell in range(81)]


def norvig_style(digits):
    """Strings of candidates, both kinds of single, fewest candidates first. First solution only."""
    options = dict.fromkeys(range(81), "123456789")
    if all(_fix(options, cell, str(d)) for cell, d in enumerate(digits) if d):
        return _guess(options)
    return None


def _fix(options, cell, digit):
    return all(_strike(options, cell, other) for other in options[cell].replace(digit, ""))


def _strike(options, cell, digit):
    if digit not in options[cell]:
        return True
    left = options[cell] = options[cell].replace(digit, "")
    if not left:
        return False
    if len(left) == 1 and not all(_strike(options, peer, left) for peer in PEERS[cell]):
        return False
    for unit in UNITS_OF[cell]:
        homes = [other for other in unit if digit in options[other]]
        if not homes or (len(homes) == 1 and not _fix(options, homes[0], digit)):
            return False
    return True


def _guess(options):
    undecided = [(len(left), cell) for cell, left in options.items() if len(left) > 1]
    if not undecided:
        return options
    _, cell = min(undecided)
    for digit in options[cell]:
        trial = options.copy()
        if _fix(trial, cell, digit) and (solved := _guess(trial)):
            return solved
    return None


def textbook_ilp(digits):
    """729 binaries, 324 equations and one more per given, on SCIP. Counts up to 2."""
    from ortools.linear_solver import pywraplp

    solver = pywraplp.Solver.CreateSolver("SCIP")
    x = [None, *(solver.BoolVar("") for _ in range(729))]
    for group in exactly_one_groups() + [[9 * cell + d] for cell, d in enumerate(digits) if d]:
        equation = solver.Constraint(1, 1)
        for number in group:
            equation.SetCoefficient(x[number], 1)
    if solver.Solve() != solver.OPTIMAL:
        return 0
    solver.Add(sum([v for v in x[1:] if v.solution_value() > 0.5]) <= 80)
    return 1 + (solver.Solve() == solver.OPTIMAL)

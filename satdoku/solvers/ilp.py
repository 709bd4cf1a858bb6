"""The `ilp` backend: an integer program on SCIP, HiGHS or CBC, all from OR-Tools."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from satdoku.deadline import Deadline
from satdoku.encodings.models import ModelChoice, model_option, require_model
from satdoku.errors import OptionError, SolverError
from satdoku.model.checker import is_solution
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.options import Params, as_word, check_options, option, pairs, params_option, refuse
from satdoku.problem.problem import Objective
from satdoku.solvers.base import Backend, Gap, Search, ending

if TYPE_CHECKING:  # every command imports this module, so these wait until they are needed
    from satdoku.encodings.ilp import IntegerProgram

SOLVERS = ("scip", "highs", "cbc")
SETTINGS = {
    "scip": ["misc/catchctrlc=FALSE"],
    "highs": ["output_flag=false", "threads=1", "mip_rel_gap=0"],
}
HEAVY = 10_000  # a row's weights, added up
# On a small board, propagation and conflict analysis finish before LP solves would pay.
WITHOUT_LP = "lp/solvefreq=-1"
# Verdicts rely on these: workers, what counts as an answer, limits, tolerances, output and Ctrl-C.
RESERVED = {
    "scip": (
        *("parallel/*", "concurrent/*", "lp/threads"),
        *("constraints/countsols/*", "reoptimization/*", "exact/*"),
        *("limits/*", "timing/*"),
        "numerics/*",
        *("display/*", "visual/*", "write/*", "*/verb*", "*/disp*", "*filename", "lp/lpinfo"),
        "misc/catchctrlc",
    ),
    "highs": (
        *("threads", "parallel"),
        "solve_relaxation",
        *("time_limit", "*_iteration_limit", "mip_max_*", "objective_*"),
        *("*_tolerance", "*_gap", "infinite_*", "*_matrix_value", "user_*_scale"),
        *("output_flag", "log_*", "write_*", "*_file"),
    ),
}


@frozen_dataclass
class Ilp(Backend):
    """An integer program. `model` is `boolean`, `integer` or a function; `params` go to `solver`."""

    solver: str = option("scip", "scip, highs or cbc.", SOLVERS, noun="ILP solver")
    model: ModelChoice = model_option()
    params: Params = params_option()

    name = "ilp"

    def __post_init__(self) -> None:
        object.__setattr__(self, "solver", str(self.solver).lower())
        check_options(self)
        require_model(self.model)
        object.__setattr__(self, "params", pairs(self.params))
        for name, value in self.params:
            _require_setting(self.solver, name, as_word(name, value))

    def open(
        self, puzzle: Puzzle, deadline: Deadline, objective: Objective | None = None
    ) -> IlpSearch:
        from satdoku.encodings.ilp import IntegerProgram

        program = IntegerProgram(puzzle, deadline=deadline, model=self.model, objective=objective)
        return IlpSearch(program, deadline, self.solver, self.params)

    def improve(self, gap: Gap) -> Generator[Grid, None, None]:
        """One solve is enough, unless rounding lets a grid pass for cheaper than it is."""
        search = self.open(gap.puzzle, gap.deadline, gap.objective)
        with ending(search, gap.stats):
            if (grid := search.solve()) is None or search.bound > gap.cost + 0.5:
                raise SolverError(f"the integer program loses the solution {gap.best}")
            while grid is not None:
                if gap.objective.cost(grid.values) < gap.cost:
                    yield grid
                gap.bound = round(min(max(gap.bound, search.bound), gap.cost))
                search.block(grid)
                grid = search.solve() if gap.is_open else None

    def prepare(self) -> None:
        import satdoku.encodings.ilp  # noqa: F401
        from satdoku.solvers.linear import is_child_waiting

        if self.solver == "scip":
            from ortools.linear_solver import pywraplp  # noqa: F401
        elif not is_child_waiting():
            _try_out(self.solver)


def _try_out(solver: str, *settings: str) -> None:
    """Solve a trivial program in a child, where the solver's complaints are not printed."""
    from satdoku.solvers.linear import InChild

    with closing(InChild(solver, "\n".join([*SETTINGS.get(solver, []), *settings]))) as child:
        child.solve({1: (0, 1)}, [({1: 1}, "=", 1)])


@lru_cache
def _require_setting(solver: str, name: str, value: str) -> None:
    if solver not in RESERVED:
        raise OptionError(f"OR-Tools passes no settings to {solver}, so {name} cannot be set")
    refuse(name, RESERVED[solver])
    _try_out(solver)  # a solver that fails anyway must not be blamed on the setting
    try:
        _try_out(solver, f"{name}={value}")
    except SolverError:
        raise OptionError(f"{solver} has no setting {name}, or it cannot be {value}") from None


class IlpSearch(Search):
    """A program in a solver; in `glop`, its LP relaxation. It may grow between solves."""

    def __init__(
        self, program: IntegerProgram, deadline: Deadline, name: str = "scip", params: Params = ()
    ) -> None:
        from satdoku.solvers.linear import InChild, Loaded

        self.program, self.deadline = program, deadline
        self.work = Counter(variables=len(program.names), constraints=len(program.rows))
        self._is_heavy = any(sum(map(abs, row.terms.values())) > HEAVY for row in program.rows)
        self.bound = -math.inf  # on the cost, after a solve
        self._variables = self._rows = 0  # how many the solver has
        puzzle, settings = program.puzzle, list(SETTINGS.get(name, []))
        if name == "scip" and puzzle.size <= 9 and not puzzle.rules and not program.objective:
            settings.append(WITHOUT_LP)
        settings += [f"{key}={as_word(key, value)}" for key, value in params]
        self.engine = (InChild if name in ("highs", "cbc") else Loaded)(name, "\n".join(settings))

    def point(self) -> dict[int, float] | None:
        """Every variable's value; None if infeasible."""
        self.deadline.check()
        program = self.program
        rows = program.rows[self._rows :]
        if not all(row.terms for row in rows):  # constraints that hold anyway are never made
            return None
        if not program.names:
            return {}
        new = islice(program.names, self._variables, None)
        variables = {x: program.bounds.get(x, (0, 1)) for x in new}
        self._variables, self._rows = len(program.names), len(program.rows)
        plain = [row[1:] for row in rows]  # so a child process need not import their class
        outcome = self.engine.solve(variables, plain, self.deadline, program.costs())
        self.bound = outcome.bound
        self.work.update(nodes=outcome.nodes)
        if self.engine.name != "highs":  # OR-Tools does not pass its count on
            self.work.update(lp_iterations=outcome.iterations)
        return outcome.values

    def solve(self) -> Grid | None:
        """A solver's tolerance can let a heavy row be off by one. Such a grid is passed over."""
        while (values := self.point()) is not None:
            grid = self.program.decode(values)
            if not self._is_heavy or is_solution(self.program.puzzle, grid):
                return grid
            if not self.program.block(grid):
                return grid  # for the loop to report
        return None

    def block(self, grid: Grid) -> None:
        self.program.block(grid)

    def block_parts(self, grid: Grid, parts: Sequence[tuple[int, ...]]) -> None:
        for part in parts:
            self.program.block(grid, part)

    def stats(self) -> Counter[str]:
        return self.work.copy()

    def close(self) -> None:
        self.engine.close()

"""The `cpsat` backend: OR-Tools CP-SAT."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from satdoku.deadline import Deadline
from satdoku.encodings.cpsat import CpSatModel
from satdoku.errors import OutOfTime, SolverError
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.base import Backend, Search
from satdoku.solvers.interrupt import run_interruptibly

# One worker is repeatable, and faster here than several. The rest costs more than it saves.
PARAMETERS = """
num_workers: 1  catch_sigint_signal: false  cp_model_presolve: false
cp_model_probing_level: 0  symmetry_level: 0  linearization_level: 0  use_sat_inprocessing: false
"""


@dataclass(frozen=True)
class CpSat(Backend):
    """OR-Tools CP-SAT on one worker."""

    name = "cpsat"

    def open(self, puzzle: Puzzle, deadline: Deadline) -> Search:
        return CpSatSearch(CpSatModel(puzzle, deadline), deadline)

    def prepare(self) -> None:
        from ortools.sat.python import cp_model  # noqa: F401


class CpSatSearch(Search):
    def __init__(self, encoded: CpSatModel, deadline: Deadline) -> None:
        self.encoded, self.deadline = encoded, deadline
        self.work: Counter[str] = Counter()

    def solve(self) -> Grid | None:
        from ortools.sat.python import cp_model

        self.deadline.check()
        model, solver = self.encoded.model, cp_model.CpSolver()
        solver.parameters.parse_text_format(PARAMETERS)
        solver.parameters.max_time_in_seconds = self.deadline.left
        status = run_interruptibly(lambda: solver.solve(model), solver.stop_search)
        self.work.update(conflicts=solver.num_conflicts, decisions=solver.num_branches)
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return self.encoded.decode(solver)
        if status == cp_model.INFEASIBLE:
            return None
        if status == cp_model.UNKNOWN:
            raise OutOfTime
        raise SolverError(f"CP-SAT refused the model: {model.validate()}")

    def block(self, grid: Grid) -> None:
        self.encoded.block(grid)

    def stats(self) -> Counter[str]:
        return self.work.copy()

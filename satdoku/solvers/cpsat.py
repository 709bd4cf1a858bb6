"""The `cpsat` backend: OR-Tools CP-SAT."""

from collections import Counter
from collections.abc import Generator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from satdoku.deadline import Deadline
from satdoku.encodings.models import ModelChoice, model_option, require_model
from satdoku.errors import OptionError, OutOfTime, SolverError
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.options import Params, as_word, pairs, params_option, refuse
from satdoku.problem.objective import NO_FLOOR
from satdoku.solvers.base import Backend, Gap, Search, ending
from satdoku.solvers.interrupt import run_interruptibly

if TYPE_CHECKING:
    from satdoku.encodings.cpsat import CpSatModel

# One worker is repeatable, and faster here than several. The rest costs more than it saves.
PARAMETERS = """
num_workers: 1  catch_sigint_signal: false  cp_model_presolve: false
cp_model_probing_level: 0  symmetry_level: 0  linearization_level: 0  use_sat_inprocessing: false
"""
FOR_AN_OBJECTIVE = (("linearization_level", 2),)  # there the LP does pay: it proves the bounds
# Verdicts rely on these: workers, what counts as an answer, limits, tolerances, output and Ctrl-C.
RESERVED = (
    *("*workers", "*subsolver*", "interleave_*", "*shared_tree*", "use_lns_only", "use_ls_only"),
    *("enumerate_all_solutions", "instantiate_all_variables", "stop_after_*"),
    *("max_time_in_seconds", "max_*deterministic*", "max_number_of_conflicts", "max_memory_in_mb"),
    "use_probing_search",  # it never looks at the clock
    *("*_tolerance", "*_gap_limit", "use_exact_lp_reason"),
    *("log_*", "debug_*", "*_proof"),
    "catch_sigint_signal",
)


@frozen_dataclass
class CpSat(Backend):
    """OR-Tools CP-SAT on one worker. `model` is `boolean`, `integer` or a function."""

    model: ModelChoice = model_option()
    params: Params = params_option()

    name = "cpsat"

    def __post_init__(self) -> None:
        require_model(self.model)
        object.__setattr__(self, "params", pairs(self.params))
        if self.params:
            _require_settings(self.params)

    def open(self, puzzle: Puzzle, deadline: Deadline) -> Search:
        from satdoku.encodings.cpsat import CpSatModel

        return CpSatSearch(CpSatModel(puzzle, deadline, self.model), deadline, self.params)

    def improve(self, gap: Gap) -> Generator[Grid, None, None]:
        from satdoku.encodings.cpsat import CpSatModel

        encoded = CpSatModel(gap.puzzle, gap.deadline, self.model, gap.objective)
        encoded.model.proto.objective.domain.extend([NO_FLOOR, gap.cost - 1])
        params = dict([*FOR_AN_OBJECTIVE, *self.params])
        search = CpSatSearch(encoded, gap.deadline, pairs(params))
        with ending(search, gap.stats):
            grid = search.solve()
        if grid is not None:
            gap.bound = max(gap.bound, search.bound)
            yield grid
            raise OutOfTime  # or else the bound would have closed the gap

    def prepare(self) -> None:
        from ortools.sat.python import cp_model  # noqa: F401

        import satdoku.encodings.cpsat  # noqa: F401


def _as_text(params: Params) -> str:
    return " ".join(f"{name}: {as_word(name, value)}" for name, value in params)


def _require_settings(params: Params) -> None:
    """Protobuf knows the names and types, and CP-SAT checks the ranges before it solves."""
    from difflib import get_close_matches

    from google.protobuf import text_format  # type: ignore[import-untyped]
    from ortools.sat.python import cp_model
    from ortools.sat.sat_parameters_pb2 import SatParameters

    fields = SatParameters.DESCRIPTOR.fields_by_name
    for name, value in params:
        if name not in fields:
            hint = "".join(f"; did you mean {near}?" for near in get_close_matches(name, fields, 1))
            raise OptionError(f"CP-SAT has no setting {name}{hint}")
        refuse(name, RESERVED)
        try:
            text_format.Parse(_as_text(((name, value),)), SatParameters())
        except text_format.ParseError:
            choices = fields[name].enum_type
            hint = f"; choose from {', '.join(choices.values_by_name)}" if choices else ""
            raise OptionError(f"CP-SAT's setting {name} cannot be {value}{hint}") from None
    solver = cp_model.CpSolver()
    solver.parameters.parse_text_format(PARAMETERS)
    if not solver.parameters.merge_text_format(_as_text(params)):
        raise OptionError(f"CP-SAT cannot read the settings {_as_text(params)}")
    solver.parameters.max_time_in_seconds = 0.3
    if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID:
        raise OptionError(f"CP-SAT refuses a setting: {solver.response_proto.solution_info}")


class CpSatSearch(Search):
    """Each solve starts from nothing, so a long count fetches solutions in growing batches.

    CP-SAT's enumeration is not trusted to be complete: only INFEASIBLE ends the search.
    """

    def __init__(self, encoded: "CpSatModel", deadline: Deadline, params: Params = ()) -> None:
        self.encoded, self.deadline, self.settings = encoded, deadline, _as_text(params)
        proto = encoded.model.proto
        self.work = Counter(variables=len(proto.variables), constraints=len(proto.constraints))
        self.ready: dict[Grid, None] = {}
        self.blocked = 0
        self.bound = NO_FLOOR  # on the cost, if the model has an objective

    def solve(self) -> Grid | None:
        self.deadline.check()
        if not self.ready:
            self._fetch(1 if self.blocked < 2 else min(4 * self.blocked, 500))
        return next(iter(self.ready), None)

    def _fetch(self, wanted: int) -> None:
        from ortools.sat.python import cp_model

        encoded, ready, solver = self.encoded, self.ready, cp_model.CpSolver()

        found = count(1)

        class Collector(cp_model.CpSolverSolutionCallback):
            def on_solution_callback(self) -> None:
                ready[encoded.grid_from(list(self.response_proto.solution).__getitem__)] = None
                if next(found) >= wanted:  # a grid may come many times, with other hidden values
                    self.stop_search()

        collector = Collector() if wanted > 1 else None
        solver.parameters.parse_text_format(PARAMETERS)
        solver.parameters.merge_text_format(self.settings)
        solver.parameters.max_time_in_seconds = self.deadline.left
        solver.parameters.enumerate_all_solutions = wanted > 1
        status = run_interruptibly(
            lambda: solver.solve(encoded.model, collector), solver.stop_search, self.deadline
        )
        response = solver.response_proto
        self.work.update(
            conflicts=response.num_conflicts,
            decisions=response.num_branches,
            propagations=response.num_binary_propagations + response.num_integer_propagations,
            restarts=response.num_restarts,
            lp_iterations=response.num_lp_iterations,
        )
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            ready[encoded.decode(solver)] = None
            self.bound = response.inner_objective_lower_bound
        elif status == cp_model.UNKNOWN:
            raise OutOfTime
        elif status != cp_model.INFEASIBLE:
            raise SolverError(f"CP-SAT refused the model: {response.solution_info}")

    def block(self, grid: Grid) -> None:
        self.encoded.block(grid)
        self.ready.pop(grid, None)
        self.blocked += 1

    def block_parts(self, grid: Grid, parts: Sequence[tuple[int, ...]]) -> None:
        for part in parts:
            self.encoded.block(grid, part)
        self.ready.pop(grid, None)

    def stats(self) -> Counter[str]:
        return self.work.copy()

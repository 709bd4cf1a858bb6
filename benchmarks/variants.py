"""Build, solve and decide uniqueness on the variant corpus, beside a plain CP-SAT model."""

import json
import sys
import time
import warnings
from statistics import median

from common import arguments, header, row, timed
from ortools.sat.python import cp_model

import satdoku
from satdoku.model import implied, lowering
from satdoku.model.graph import graph_of


def plain_cp_sat(puzzle, timeout):
    """Integer cells, and each primitive as CP-SAT's own constraint. One worker, else defaults."""
    end, board, model = time.monotonic() + timeout, puzzle.board, cp_model.CpModel()
    domains = [[d for d in board.digits if mask >> d & 1] for mask in puzzle.domains()]
    cells = [model.new_int_var_from_domain(cp_model.Domain.from_values(d), "") for d in domains]
    for constraint in lowering.lower(board, puzzle.rules):
        part, own = constraint.primitive, [cells[cell] for cell in constraint.cells]
        if isinstance(part, satdoku.AllDifferent):
            model.add_all_different(own)
        elif isinstance(part, satdoku.Table):
            model.add_allowed_assignments(own, sorted(part.allowed))
        elif isinstance(part, satdoku.Linear):
            model.add_linear_constraint(
                cp_model.LinearExpr.weighted_sum(own, part.weights), part.low, part.high
            )
        else:
            layers = enumerate(graph_of(constraint, puzzle.domains()))
            moves = [
                (a * 99 + i, d, b * 99 + i + 1)
                for i, es in layers
                for a, b, m in es
                for d in board.digits
                if m >> d & 1
            ]
            model.add_automaton(own, 0, [len(own)], moves)
    for verdict in "none", "unique":
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.max_time_in_seconds = max(end - time.monotonic(), 0)
        status = solver.solve(model)
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return verdict if status == cp_model.INFEASIBLE else "unknown"
        model.add_forbidden_assignments(cells, [list(map(solver.value, cells))])
    return "multiple"


def run(name, puzzle, expected, timeout):
    lowering.lower.cache_clear()
    implied.strengthened.cache_clear()
    if name == "plain":
        seconds, status = timed(plain_cp_sat, puzzle, timeout)
    else:
        seconds, verdict = timed(satdoku.check_unique, puzzle, name, timeout=timeout)
        status = verdict.status
        assert status != "unique" or list(verdict.solution.digits) == list(
            map(int, expected["solution"])
        )
        assert (
            status != "multiple"
            or name == "ilp"
            or satdoku.count(puzzle, None, name) == expected["solutions"]
        )
    assert status in ("unknown", "unique" if expected["solutions"] == 1 else "multiple")
    return seconds, status


def extend(parser):
    parser.add_argument(
        "--backends",
        default="sat:120,plain:120,cpsat:120,backtrack:3,ilp:3",
        help="with time limits",
    )


if __name__ == "__main__":
    options = arguments(__doc__, extend=extend)
    warnings.simplefilter("ignore", satdoku.SatdokuWarning)
    folder = options.corpus / "variants"
    cases = json.loads((folder / "expected.json").read_text())
    header("Backend", "Limit, s", "Median, ms", "Total, s", "Worst, s", "wecoc-1, s", "Out of time")
    for backend, limit in (item.split(":") for item in options.backends.split(",")):
        runs = {
            name: run(backend, satdoku.load(folder / f"{name}.json"), cases[name], float(limit))
            for name in cases
        }
        times = [seconds for seconds, _ in runs.values()]
        late = sum(status == "unknown" for _, status in runs.values())
        row(backend, limit, 1000 * median(times), sum(times), max(times), runs["wecoc-1"][0], late)
        print(
            "slowest:",
            *(f"{n} {runs[n][0]:.1f}" for n in sorted(runs, key=runs.get)[-5:]),
            file=sys.stderr,
        )

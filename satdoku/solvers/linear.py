"""A linear program in one of OR-Tools' solvers, in this process or in a child process.

HiGHS and CBC cannot be interrupted, overrun their time limits, and print whatever they are told.
So they run in a child, whose output goes nowhere and which is killed when time is up.
"""

import atexit
import contextlib
import math
import os
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from queue import SimpleQueue
from typing import Any, NamedTuple

from satdoku.deadline import NEVER, Deadline
from satdoku.errors import OutOfTime, SolverError
from satdoku.solvers.interrupt import run_interruptibly

Bounds = dict[int, tuple[int, int]]
Row = tuple[dict[int, int], str, int]  # the terms, a relation and a bound
Costs = dict[int, int] | None  # the terms of a sum to make least
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Outcome(NamedTuple):
    """`values` is None if the program is infeasible. No point costs less than `bound`."""

    values: dict[int, float] | None
    nodes: int = 0
    iterations: int = 0
    bound: float = -math.inf


Answer = Outcome | SolverError | OutOfTime  # from a child


class Loaded:
    """A solver in this process. `settings` is text in the solver's own syntax."""

    def __init__(self, name: str, settings: str = "") -> None:
        from ortools.linear_solver import pywraplp

        self.name, self.variables = name, dict[int, Any]()
        self.solver = pywraplp.Solver.CreateSolver(name.upper())
        if self.solver is None:
            raise SolverError(f"this build of OR-Tools lacks the solver {name}")
        self.exact = pywraplp.MPSolverParameters()
        self.exact.SetDoubleParam(self.exact.RELATIVE_MIP_GAP, 0)  # by default, 0.01% off will do
        # HiGHS always answers False, and reads its settings when it solves.
        taken = not settings or self.solver.SetSolverSpecificParametersAsString(settings)
        if not taken and name != "highs":
            raise SolverError(f"{name} did not accept its settings")

    def solve(
        self, variables: Bounds, rows: list[Row], deadline: Deadline = NEVER, costs: Costs = None
    ) -> Outcome:
        """Add variables and rows, and solve. Values are read at once, as any edit wipes them."""
        solver = self.solver
        for number, (low, high) in variables.items():
            deadline.check()
            self.variables[number] = solver.Var(low, high, self.name != "glop", "")
        for terms, relation, bound in rows:
            deadline.check()
            least = -math.inf if relation == "<=" else bound
            constraint = solver.Constraint(least, math.inf if relation == ">=" else bound)
            for number, weight in terms.items():
                constraint.SetCoefficient(self.variables[number], weight)
        if costs:
            self.minimise(costs)
        if (left := deadline.left) < 1e9:
            solver.SetTimeLimit(math.ceil(left * 1000) + 1)  # 0 would mean no limit
        status = run_interruptibly(
            lambda: solver.Solve(self.exact), solver.InterruptSolve, deadline
        )
        if status in (solver.OPTIMAL, solver.FEASIBLE):
            values = {number: x.solution_value() for number, x in self.variables.items()}
        elif not deadline.left or (status == solver.NOT_SOLVED and left < 1e9):
            raise OutOfTime
        elif status == solver.INFEASIBLE:
            values = None
        else:
            raise SolverError(f"{self.name} failed with status {status}")
        if self.name == "glop":
            return Outcome(values)
        outcome = Outcome(values, max(0, solver.nodes()), max(0, solver.iterations()))
        if costs and status == solver.OPTIMAL and deadline.left:
            return outcome._replace(bound=solver.Objective().Value())
        if costs and values and self.name == "scip":
            return outcome._replace(bound=solver.Objective().BestBound())
        return outcome

    def minimise(self, terms: dict[int, int]) -> None:
        objective = self.solver.Objective()
        objective.Clear()
        for number, weight in terms.items():
            objective.SetCoefficient(self.variables[number], weight)

    def close(self) -> None:
        pass


_idle: dict[int, list[subprocess.Popen[bytes]]] = defaultdict(list)  # by parent: a fork has none


class InChild:
    """`Loaded`, in a child process. A child that ends its work serves the next solver."""

    def __init__(self, name: str, settings: str = "") -> None:
        self.name, self.settings = name, settings
        self.child: subprocess.Popen[bytes] | None = None

    def solve(
        self, variables: Bounds, rows: list[Row], deadline: Deadline = NEVER, costs: Costs = None
    ) -> Outcome:
        """With costs the child hears of the deadline too, so that it can give its best so far."""
        request = variables, rows, deadline if costs else NEVER, costs
        opening = None if self.child else (self.name, self.settings)
        child = self.child = self.child or _take_child()

        def exchange() -> Answer:
            assert child.stdin and child.stdout
            try:
                pickle.dump((opening, request), child.stdin)
                child.stdin.flush()
                answer: Answer = pickle.load(child.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                raise SolverError(f"{self.name} ended with status {child.wait()}") from None
            return answer

        try:
            answer = run_interruptibly(exchange, child.kill, deadline)
        except BaseException:
            _end(child)
            raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        if self.child and self.child.poll() is None:
            _idle[os.getpid()].append(self.child)
        self.child = None


def is_child_waiting() -> bool:
    return bool(_idle[os.getpid()])


def _take_child() -> subprocess.Popen[bytes]:
    with contextlib.suppress(IndexError):
        while (child := _idle[os.getpid()].pop()).poll() is not None:
            _end(child)
        return child
    try:
        return subprocess.Popen(
            [sys.executable, "-c", _SERVE, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # CBC would take Ctrl-C for a reason to give up
        )
    except OSError as error:
        raise SolverError(f"cannot start a process for the solver: {error.strerror}") from None


def _end(child: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError), child:  # which closes the pipes, and waits
        child.kill()


@atexit.register
def _end_idle() -> None:
    for child in _idle.pop(os.getpid(), []):
        _end(child)


def serve() -> None:
    """The child's work: answer requests until the parent goes, even in the middle of a solve."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    requests: SimpleQueue[Any] = SimpleQueue()

    def listen(descriptor: int) -> None:
        try:
            with os.fdopen(descriptor, "rb") as source:
                while True:
                    requests.put(pickle.load(source))
        finally:
            os._exit(0)

    threading.Thread(target=listen, args=(os.dup(0),), daemon=True).start()
    while True:
        opening, request = requests.get()
        answer: Answer
        try:
            if opening:
                loaded = Loaded(*opening)
            answer = loaded.solve(*request)
        except (SolverError, OutOfTime) as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()

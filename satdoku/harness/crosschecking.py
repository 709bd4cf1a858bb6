"""Cross-validation: the same puzzles on every backend, each answer checked without a solver."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from time import perf_counter

from satdoku.arguments import PuzzleLike, to_puzzles
from satdoku.deadline import Deadline
from satdoku.display import Displayable
from satdoku.errors import OptionError, OutOfTime, PuzzleError, SolverError
from satdoku.formats.writing import puzzle_line
from satdoku.harness.participants import Command, Entrant, grids_of
from satdoku.model.checker import check, is_solution
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.verdict import doubt
from satdoku.options import listed, whole_number
from satdoku.problem.objective import Weights, objective_if_any
from satdoku.problem.problem import Objective
from satdoku.solvers.base import Backend
from satdoku.solvers.optimizing import Optimum, best_of
from satdoku.solvers.registry import BACKENDS, choose_backend

SET_LIMIT = 30
SHRUNK_CASES = 3
SECONDS_PER_SHRINK_STEP = 2.0
SECONDS_PER_SHRINK = 30.0  # or five times the time limit, if that is less


@dataclass(frozen=True)
class Attempt:
    """What one solver said of one puzzle. `complete` is its claim that there is no more."""

    solutions: tuple[Grid, ...]
    complete: bool
    seconds: float
    out_of_time: bool = False
    fault: str = ""
    optimum: Optimum | None = None  # from a backend that was given an objective

    @property
    def verdict(self) -> str:
        """As for uniqueness; or `solved` from a solver that stops at one; or `optimal`, or `error`."""
        if self.fault:
            return "error"
        if self.optimum is not None:
            return self.optimum.finding or self.optimum.status
        if len(self.solutions) > 1:
            return "multiple"
        if self.complete:
            return "unique" if self.solutions else "none"
        return "unknown" if self.out_of_time else "solved"

    def doubt(self, puzzle: Puzzle) -> str:
        if self.optimum is not None:
            return self.optimum.reason
        return doubt(puzzle, self.verdict, *self.solutions[:1])


@dataclass(frozen=True)
class CheckedPuzzle:
    """One puzzle on every solver. `faults` says who was shown wrong, and how.

    `smallest` is the disagreement again on a puzzle from which nothing more can be taken.
    """

    puzzle: Puzzle
    runs: dict[str, Attempt]
    faults: dict[str, str]
    smallest: CheckedPuzzle | None = None
    cut_short: bool = False  # time ran out while shrinking, so a smaller puzzle may exist

    @property
    def status(self) -> str:
        if self.faults:
            return "disagree"
        is_open = self.reason or any(run.out_of_time for run in self.runs.values())
        return "unknown" if is_open else "agree"

    @property
    def reason(self) -> str:
        """Why the verdict on which the solvers agree may not hold for the puzzle; or nothing."""
        doubts = (run.doubt(self.puzzle) for run in self.runs.values())
        return "" if self.faults else next(filter(None, doubts), "")

    @property
    def verdicts(self) -> dict[str, str]:
        return {name: run.verdict for name, run in self.runs.items()}

    def __str__(self) -> str:
        shown = self.smallest or self
        try:
            lines = [f"{self.status}: {puzzle_line(shown.puzzle)}"]
        except PuzzleError:  # a predicate cannot be written
            lines = [f"{self.status}: {shown.puzzle!r}"]
        return "\n".join(lines + [f"  {name}: {fault}" for name, fault in shown.faults.items()])


class Scoreboard:
    """Verdicts and times per solver, in constant memory."""

    def __init__(self) -> None:
        self.verdicts = defaultdict[str, Counter[str]](Counter)
        self.total, self.worst = defaultdict[str, float](float), defaultdict[str, float](float)

    def add(self, runs: Mapping[str, Attempt]) -> None:
        for name, run in runs.items():
            self.verdicts[name][run.verdict] += 1
            self.total[name] += run.seconds
            self.worst[name] = max(self.worst[name], run.seconds)

    def table(self) -> list[list[str]]:
        """A header, then a row per solver."""
        seen = set().union(*self.verdicts.values())
        kinds = ["unique", "multiple", "none", "unknown"]
        kinds += (kind for kind in ("optimal", "solved", "error") if kind in seen)
        rows = [["backend", *kinds, "mean ms", "worst ms"]]
        for name, counts in self.verdicts.items():
            mean, worst = 1000 * self.total[name] / counts.total(), 1000 * self.worst[name]
            rows.append([name, *(str(counts[k]) for k in kinds), f"{mean:.2f}", f"{worst:.1f}"])
        return rows


@dataclass(frozen=True, repr=False)
class Report(Displayable):
    """The cases of a cross-check. `status` is `agree`, `disagree` or `unknown`."""

    cases: tuple[CheckedPuzzle, ...]

    @property
    def disagreements(self) -> list[CheckedPuzzle]:
        return [case for case in self.cases if case.faults]

    @property
    def status(self) -> str:
        seen = {case.status for case in self.cases}
        return next((status for status in ("disagree", "unknown") if status in seen), "agree")

    def __bool__(self) -> bool:
        return self.status == "agree"

    def table(self) -> list[list[str]]:
        scores = Scoreboard()
        for case in self.cases:
            scores.add(case.runs)
        return scores.table()

    def __repr__(self) -> str:
        rows = [f"{row[0]:<12}" + "".join(f"{x:>10}" for x in row[1:]) for row in self.table()]
        summary = f"{self.status}: {len(self.disagreements)} of {len(self.cases)} cases disagree"
        return "\n".join([*rows, summary, *map(str, self.disagreements[:SHRUNK_CASES])])


def _shrink(puzzle: Puzzle, fails: Callable[[Puzzle], bool], deadline: Deadline) -> None:
    """Take out one rule or given at a time while it still `fails`, or raise `OutOfTime`."""
    before = None
    while puzzle != before:
        before = puzzle
        for rule in dict.fromkeys(before.rules):
            deadline.check()
            with suppress(PuzzleError):  # another rule, or the objective, speaks of its layer
                fewer = puzzle.with_rules(other for other in puzzle.rules if other != rule)
                puzzle = fewer if fails(fewer) else puzzle
        for cell in puzzle.clues:
            deadline.check()
            fewer = puzzle.without(cell)
            puzzle = fewer if fails(fewer) else puzzle


def _taken(grid: Grid, puzzle: Puzzle, found: dict[Grid, None]) -> str:
    """Add the grid to those found, or say what is wrong with it."""
    if not is_solution(puzzle, grid):
        return f"gave {grid}, which is no solution: {check(puzzle, grid)!s:.120}"
    if grid in found:
        return f"gave the solution {grid} twice"
    found[grid] = None
    return ""


def _beaten(run: Attempt, objective: Objective | None, known: dict[Grid, str]) -> str:
    """How the best of the known solutions shows a run's bound to be wrong; or nothing."""
    if not objective or not known or run.optimum is None or run.optimum.bound is None:
        return ""
    best = min(known, key=lambda grid: objective.cost(grid.values))
    cost = objective.cost(best.values)
    if cost >= objective.sign * run.optimum.bound:
        return ""
    better = f"{best}, which {known[best]} found, has {objective.sign * cost}"
    return f"said that no value is better than {run.optimum.bound}, but {better}"


@dataclass(frozen=True)
class Harness:
    entrants: Mapping[str, Entrant]
    limit: int = SET_LIMIT
    timeout: float | None = None
    maximize: Weights | None = None
    minimize: Weights | None = None
    faulty: list[Puzzle] = field(default_factory=list)  # those that were shrunk

    def objective(self, puzzle: Puzzle) -> Objective | None:
        return objective_if_any(puzzle.board, self.maximize, self.minimize)

    def run(self, entrant: Entrant, puzzle: Puzzle, seconds: float, warm: bool) -> Attempt:
        objective, found = self.objective(puzzle), dict[Grid, None]()
        complete, out_of_time, fault, optimum = False, False, "", None
        deadline, start = Deadline(seconds), perf_counter()
        try:
            if objective and isinstance(entrant, Backend):
                optimum = best_of(puzzle, objective, entrant, deadline)
                found = dict.fromkeys([optimum.solution] if optimum.solution else [])
                status = optimum.finding or optimum.status
                complete, out_of_time = status == "none", status == "unknown"
            else:
                with closing(grids_of(entrant, puzzle, deadline, warm)) as grids:
                    while len(found) < max(self.limit, 2) and not fault:
                        fault = _taken(next(grids), puzzle, found)
        except StopIteration as end:
            complete = end.value
        except OutOfTime:
            out_of_time = True
        except Exception as error:  # a crash is a finding, not the end of the run
            kind = "" if isinstance(error, SolverError) else f"{type(error).__name__}: "
            fault = f"failed: {kind}{error}"
        return Attempt(tuple(found), complete, perf_counter() - start, out_of_time, fault, optimum)

    def run_all(self, puzzle: Puzzle, warm: bool) -> dict[str, Attempt]:
        """Each solver in turn gets an equal share of the time that is left.

        A function cannot be stopped, so what it takes beyond its share is not charged to the rest.
        """
        left = math.inf if self.timeout is None else self.timeout
        runs: dict[str, Attempt] = {}
        for name, entrant in self.entrants.items():
            if isinstance(entrant, Backend):
                entrant.prepare()
            share = left / (len(self.entrants) - len(runs))
            runs[name] = self.run(entrant, puzzle, share, warm)
            left -= min(runs[name].seconds, share)
        return runs

    def compare(self, puzzle: Puzzle, warm: bool = True) -> CheckedPuzzle:
        """Every grid that counts has been checked, so whoever lacks one is the one in the wrong."""
        runs = self.run_all(puzzle, warm)
        known = {grid: name for name, run in runs.items() for grid in run.solutions}
        faults = {}
        for name, run in runs.items():
            lost = [grid for grid in known if run.complete and grid not in run.solutions]
            if run.fault:
                faults[name] = run.fault
            elif lost:
                found = len(run.solutions) or "none"
                faults[name] = f"found {found}, and missed {lost[0]}, which {known[lost[0]]} found"
            elif fault := _beaten(run, self.objective(puzzle), known):
                faults[name] = fault
        return CheckedPuzzle(puzzle, runs, faults)

    def checked(self, puzzle: Puzzle) -> CheckedPuzzle:
        """The first few disagreements come with their `smallest`."""
        case = self.compare(puzzle)
        if not case.faults or len(self.faulty) >= SHRUNK_CASES:
            return case
        self.faulty.append(puzzle)
        return replace(case, smallest=self._smallest(case))

    def _smallest(self, case: CheckedPuzzle) -> CheckedPuzzle:
        """Givens and rules go while the same solver stays wrong.

        Fresh searches are used where they show the fault, so that the result can be replayed.
        """
        quick = replace(self, timeout=min(self.timeout or 1e9, SECONDS_PER_SHRINK_STEP))
        warm = not quick.compare(case.puzzle, warm=False).faults
        best, cut_short = case, False
        kinds = {(name, fault.split()[0]) for name, fault in case.faults.items()}

        def fails(puzzle: Puzzle) -> bool:
            nonlocal best, cut_short
            trial = quick.compare(puzzle, warm)
            cut_short |= trial.status == "unknown"
            if any((name, fault.split()[0]) in kinds for name, fault in trial.faults.items()):
                best = trial
            return best is trial

        seconds = min(SECONDS_PER_SHRINK, 5 * (self.timeout or SECONDS_PER_SHRINK))
        try:
            _shrink(case.puzzle.as_read(), fails, Deadline(seconds))
        except OutOfTime:
            cut_short = True
        return replace(best, cut_short=cut_short)


def gather(
    backends: Iterable[str | Backend], solvers: Iterable[tuple[str, Entrant | str]]
) -> dict[str, Entrant]:
    """Each under a name of its own."""
    entrants: dict[str, Entrant] = {}
    for name, entrant in [*((b.name, b) for b in map(choose_backend, backends)), *solvers]:
        if not (isinstance(entrant, str | Command | Backend) or callable(entrant)):
            raise OptionError(f"the solver {name} is no function, command or Backend")
        label, number = name, 1
        while label in entrants:
            number += 1
            label = f"{name}-{number}"
        entrants[label] = Command(entrant) if isinstance(entrant, str) else entrant
    if not entrants:
        raise OptionError("there is no backend to check")
    return entrants


def crosscheck(
    puzzles: Iterable[PuzzleLike] | PuzzleLike,
    backends: Iterable[str | Backend] | None = None,
    *,
    solvers: Mapping[str, Entrant | str] | None = None,
    limit: int = SET_LIMIT,
    timeout: float | None = None,
    maximize: Weights | None = None,
    minimize: Weights | None = None,
) -> Report:
    """Run every backend, and `solvers` of your own, on the same puzzles.

    A solver is a `Backend`, a `Command`, or a function of the puzzle that returns a grid or None,
    or yields all solutions. A puzzle's layers are part of the answer, and hidden variables are not.
    Sets of fewer than `limit` solutions are compared whole. `timeout` is
    for each puzzle, and the solvers share it. The first three disagreements are shrunk.
    With an objective, as for `optimize`, no solution that anyone finds may beat a backend's optimum.
    """
    limit = whole_number("a limit", limit, least=1)
    Deadline(timeout)  # refuses a bad one
    if not isinstance(solvers, Mapping | None):
        raise OptionError('give each solver a name, as in solvers={"mine": function}')
    entrants = gather(BACKENDS if backends is None else listed(backends), (solvers or {}).items())
    harness = Harness(entrants, limit, timeout, maximize, minimize)
    cases = tuple(map(harness.checked, to_puzzles(puzzles)))
    if not cases:
        raise OptionError("there are no puzzles to check")
    return Report(cases)

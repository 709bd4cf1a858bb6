"""Finding one solution or all of them, and checking one."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import wraps
from typing import Any

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import Deadline
from satdoku.errors import OutOfTime, Unknown, UnreadRules
from satdoku.model import checker
from satdoku.model.cell import Cell
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.model import Model
from satdoku.model.puzzle import Puzzle, require_puzzle
from satdoku.model.verdict import Finding, doubt, judged
from satdoku.options import whole_number
from satdoku.solvers.base import Backend
from satdoku.solvers.loop import (
    Stats,
    WrongAnswer,
    all_solutions,
    checked_stats,
    first_solutions,
    in_any_order,
)
from satdoku.solvers.predicates import fit_for
from satdoku.solvers.registry import get_backend

STATUSES = "none", "unique", "multiple"  # by the number of solutions


@frozen_dataclass
class Verdict(Finding):
    """`solution` is a solution if one was found, and `other` a second one."""

    solution: Grid | None = None
    other: Grid | None = None

    @property
    def differences(self) -> tuple[Cell, ...]:
        """The cells in which the two solutions differ."""
        return self.solution.differences(self.other) if self.solution and self.other else ()


def decide(puzzle: Puzzle, backend: Backend, deadline: Deadline, stats: Stats = None) -> Verdict:
    found, out_of_time = first_solutions(puzzle, 2, backend, deadline, stats)
    status = "unknown" if out_of_time else STATUSES[len(found)]
    verdict = Verdict(puzzle, status, *found)
    return judged(verdict, verdict.solution)


def decided(puzzle: Puzzle, backend: Backend, deadline: Deadline, stats: Stats = None) -> Verdict:
    """Like `decide`, but it raises an `Unknown` in place of that status."""
    verdict = decide(puzzle, backend, deadline, stats)
    if verdict.status == "unknown":
        raise UnreadRules(verdict.reason) if verdict.reason else OutOfTime()
    return verdict


def check_unique(
    puzzle: PuzzleLike,
    backend: str | Backend = "auto",
    *,
    timeout: float | None = None,
    stats: Stats = None,
    **options: Any,
) -> Verdict:
    """Whether the puzzle has exactly one solution. The arguments are those of `solve`."""
    puzzle, stats = to_puzzle(puzzle), checked_stats(stats)
    return decide(puzzle, get_backend(backend, **options), Deadline(timeout), stats)


def solve(
    puzzle: PuzzleLike,
    backend: str | Backend = "auto",
    *,
    timeout: float | None = None,
    stats: Stats = None,
    **options: Any,
) -> Grid | None:
    """A solution, or None if there is none. Raises `OutOfTime` after `timeout` seconds.

    With something unread it returns only a unique solution, and else raises `UnreadRules`.
    `options` go to the named backend. A `Counter` passed as `stats` receives the work done.
    """
    puzzle, stats = to_puzzle(puzzle), checked_stats(stats)
    solver = get_backend(backend, **options)
    if puzzle.unread:
        return decided(puzzle, solver, Deadline(timeout), stats).solution
    found, out_of_time = first_solutions(puzzle, 1, solver, Deadline(timeout), stats)
    if out_of_time:
        raise OutOfTime
    if found and puzzle.stored and checker.is_solution(puzzle, puzzle.stored):
        return puzzle.stored  # of several, the one that the setter meant
    return found[0] if found else None


def textbook_solution(puzzle: Puzzle, order: str, inference: str) -> Grid | None:
    # The textbook search can take days to exhaust a board with no solution, so ask first.
    if solve(puzzle, "backtrack") is None:
        return None
    return solve(puzzle, "backtrack", order=order, inference=inference)


def solutions(
    puzzle: PuzzleLike,
    backend: str | Backend = "auto",
    *,
    timeout: float | None = None,
    stats: Stats = None,
    **options: Any,
) -> Iterator[Grid]:
    """Every solution once, each found only when asked for. The time limit runs from this call."""
    puzzle, stats = to_puzzle(puzzle), checked_stats(stats)
    solver, deadline = get_backend(backend, **options), Deadline(timeout)
    if puzzle.unread:
        return _only_solution(puzzle, solver, deadline, stats)
    search = fit_for(puzzle, solver).open(puzzle, deadline)
    return all_solutions(search, puzzle, solver, deadline, stats)


def _only_solution(
    puzzle: Puzzle, backend: Backend, deadline: Deadline, stats: Stats
) -> Iterator[Grid]:
    if grid := decided(puzzle, backend, deadline, stats).solution:
        yield grid


def unread_reason(puzzle: Puzzle, deadline: Deadline) -> str:
    """Why an answer by the enforced rules may not hold for this puzzle; or nothing."""
    try:
        if puzzle.unread:
            decided(puzzle, get_backend("auto"), deadline)
    except Unknown as error:
        return str(error)
    return ""


def check(
    puzzle: Puzzle | Model,
    grid: Grid | dict[Any, int] | None = None,
    *,
    timeout: float | None = None,
) -> checker.Check:
    """Check a grid, by default the givens themselves, against the puzzle. A dict maps cells,
    or a model's variables, to values.

    No solver runs unless something is unread. A grid is then `solved` only if the puzzle is unique.
    """
    puzzle = to_puzzle(puzzle) if isinstance(puzzle, Model) else puzzle
    if isinstance(grid, dict):
        require_puzzle(puzzle)
        grid = puzzle.with_givens(grid).givens
    found, deadline = checker.check(puzzle, grid), Deadline(timeout)
    return replace(found, reason=unread_reason(puzzle, deadline)) if found else found


def _backend_may_come_second(function: Callable[..., int]) -> Callable[..., int]:
    """So that `count(puzzle, "cpsat")` reads as `check_unique(puzzle, "cpsat")` does."""

    @wraps(function)
    def wrapper(*arguments: Any, **keywords: Any) -> int:
        match arguments:
            case puzzle, str() | Backend() | type() as backend, *rest:
                return function(puzzle, *rest, backend=backend, **keywords)
        return function(*arguments, **keywords)

    return wrapper


@_backend_may_come_second
def count(
    puzzle: PuzzleLike,
    limit: int | None = None,
    backend: str | Backend = "auto",
    *,
    timeout: float | None = None,
    stats: Stats = None,
    **options: Any,
) -> int:
    """The number of solutions, or `limit` if there are at least that many.

    The backend may also come second, as in `count(puzzle, "cpsat")`.
    Raises `OutOfTime` after `timeout` seconds; its `count` is the number found until then.
    With something unread, any count but a unique solution raises `UnreadRules`.
    """
    puzzle, stats = to_puzzle(puzzle), checked_stats(stats)
    if limit is not None:
        whole_number("a limit", limit, least=1)
    if puzzle.unread and limit == 1:
        limit = 2
    solver = get_backend(backend, **options)
    found, solution = _counted(puzzle, limit, solver, Deadline(timeout), stats)
    if found == limit:
        require_verdict(puzzle, f"at least {found}")
    else:
        require_verdict(puzzle, found, solution)
    return found


def require_verdict(puzzle: Puzzle, found: int | str, solution: Grid | None = None) -> None:
    """Raise `UnreadRules` unless a count holds for the puzzle. An inexact one comes in words."""
    status = STATUSES[min(found, 2)] if isinstance(found, int) else "multiple"
    if reason := doubt(puzzle, status, solution, allowed=f"{found} solutions"):
        if found and isinstance(found, int):
            raise UnreadRules(f"at most {found}: {reason}", at_most=found)
        raise UnreadRules(reason)


def _counted(
    puzzle: Puzzle, limit: int | None, solver: Backend, deadline: Deadline, stats: Stats
) -> tuple[int, Grid | None]:
    """The count under the enforced rules, and one of the solutions."""
    found, grid, recount = 0, None, fit_for(puzzle, solver).count_anew
    try:
        with closing(in_any_order(puzzle, solver, deadline, stats)) as grids:
            for found, grid in enumerate(grids, 1):
                if found == limit:
                    break
                if (total := recount(puzzle, found, limit, deadline, stats)) is not None:
                    if total < found:
                        raise WrongAnswer(f"{found} solutions were found, but only {total} counted")
                    return total, grid
    except OutOfTime as error:
        found = max(found, error.count or 0)
        raise OutOfTime(f"out of time after {found} solutions", found) from None
    return found, grid

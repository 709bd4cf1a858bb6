"""The compiled engine behind the `Search` protocol."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from satdoku.deadline import NEVER, Deadline
from satdoku.errors import OutOfTime
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.problem.implied import differing
from satdoku.problem.long_sums import with_joint_sums, with_subtotals
from satdoku.problem.lowering import problem_of
from satdoku.problem.problem import Problem
from satdoku.solvers.base import Stats, Undecided, Walk, ending
from satdoku.solvers.compiled import engine
from satdoku.solvers.compiled.records import LEVELS, Records
from satdoku.solvers.compiled.regions import with_regions
from satdoku.solvers.loop import verified

WORK_PER_SECOND = 140_000_000  # roughly
WORK_PER_SLICE = 2_000_000  # between looks at the clock
CHECKED_EVERY = 5000  # solutions, in a count


class _Wired:
    """What problems that differ only in their domains share."""

    def __init__(self, problem: Problem) -> None:
        problem = with_subtotals(with_joint_sums(problem), differing(problem))
        problem, regions = with_regions(problem)
        records = Records(problem)
        self.links = np.array(regions.variables[2 * problem.cells :] if regions else (), np.int64)
        if regions:
            records.add_regions(*regions)
        self.ranges = np.array(records.ranges, np.int64)
        self.scratch = max(records.scratch, len(records.ranges) // 64 + 1)
        code, starts, groups = (
            np.array(x, np.int64) for x in (records.code, records.starts, records.groups)
        )
        self.arrays = code, starts, *engine.wire(code, starts, groups, len(records.ranges))
        self.houses = np.array(records.houses, np.int64)
        blame = [1.0] * (len(records.ranges) + 1)
        for constraint in problem.others:
            for variable in constraint.variables:
                blame[variable] += 2 / len(constraint.variables)
        self.blame = np.array(blame)


def new_engine(problem: Problem) -> engine.State:
    wired = problem.derived(_Wired)
    count, records = len(wired.ranges), len(wired.arrays[1])
    status = np.zeros(engine.FIELDS, np.int64)
    status[engine.RESTART_AT] = engine.FIRST_RESTART
    status[engine.NEXT] = engine.START if all(problem.domains) else engine.BACK_UP
    domains = wired.ranges.copy()
    domains[: len(problem.domains)] &= problem.domains
    return engine.State(
        *wired.arrays,
        domains=domains,
        queues=np.zeros((LEVELS + 4, 1 << max(count, records, LEVELS).bit_length()), np.int64),
        queued=np.zeros(records, np.int64),
        buffers=np.empty((5, wired.scratch), np.int64),
        blame=wired.blame.copy(),
        stack=np.empty((count + 1, count), np.int64),
        guesses=np.empty(count + 1, np.int64),
        settled=np.zeros(records, np.int64),
        status=status,
        preferred=np.zeros(count, np.int64),
        houses=wired.houses,
        value_blame=np.zeros(65),
        links=wired.links,
    )


class CompiledSearch(Walk):
    """Solutions come in one order, each once."""

    def __init__(self, puzzle: Puzzle, deadline: Deadline) -> None:
        super().__init__()
        problem = problem_of(puzzle, deadline, implied=True, fitted=True)
        self.puzzle, self.answers, self.deadline = puzzle, problem.answers, deadline
        self.problem, self.engine = problem, new_engine(problem)

    def next_grid(self, effort: float = math.inf) -> Grid | None:
        """It raises `Undecided` after work worth about `effort` seconds, and can then go on."""
        return self.grid() if self.advance(1, self.work_after(effort)) else None

    def work_after(self, effort: float) -> float:
        """The count of work that it will reach in about so many seconds."""
        return float(self.engine.status[engine.WORK] + effort * WORK_PER_SECOND)

    def advance(self, solutions: int, most_work: float = math.inf) -> bool:
        """Go on by so many solutions, and say whether there were that many."""
        status, wanted = self.engine.status, self.found + solutions
        while status[engine.WORK] < most_work:
            self.deadline.check()
            until = math.ceil(min(status[engine.WORK] + WORK_PER_SLICE, most_work))
            if (result := engine.search(self.engine, self.answers, wanted, until)) != engine.PAUSED:
                return bool(result == engine.SOLVED)
        raise Undecided

    def values(self) -> list[int]:
        """Those of the solution that `advance` has just reached."""
        return [mask.bit_length() - 1 for mask in self.engine.domains[: self.answers].tolist()]

    def grid(self) -> Grid:
        return Grid.of_values(self.puzzle.board, self.values())

    def start_from(self, domains: Sequence[int], variable: int, mask: int) -> None:
        """Begin again, as if backing up to these propagated domains, with this variable narrowed."""
        e = self.engine
        e.stack[0], e.guesses[0] = domains, variable
        e.stack[0, variable] &= mask
        e.status[engine.DEPTH] = 1 if e.stack[0, variable] else 0
        e.status[engine.NEXT] = engine.BACK_UP
        e.status[engine.FOUND] = e.status[engine.DEAD_ENDS] = 0
        e.status[engine.RESTART_AT] = engine.FIRST_RESTART

    def propagated(self) -> Any:
        """The domains after the search's first step, which is to propagate; all empty at a clash."""
        e = self.engine
        engine.search(e, self.answers, 1, e.status[engine.WORK] + 1)
        is_alive = e.status[engine.NEXT] == engine.GUESS
        return e.domains.copy() if is_alive else np.zeros_like(e.domains)

    def dives(self, seed: int) -> Iterator[float | None]:
        """For each random dive the logarithm of its weight, or None if it reached no solution.

        This search only lends what it has learned about where to guess.
        """
        fresh, random = CompiledSearch(self.puzzle, self.deadline), np.random.default_rng(seed)
        e, blame = fresh.engine, self.engine.blame / self.engine.blame.max() + 1
        root = fresh.propagated()
        widest = max(mask.bit_count() for mask in root.tolist())
        while True:
            self.deadline.check()
            e.domains[:] = root
            lots = random.random((self.answers + 1, widest + 1))
            weight = engine.dive(e, self.answers, blame, lots) if widest else -1
            e.status[engine.DEPTH], e.status[engine.NEXT] = 0, engine.GUESS
            is_solved = weight >= 0 and fresh.advance(1)  # hidden variables must fit too
            yield weight if is_solved else None

    def work_done(self) -> float:
        return self.work_after(0) / WORK_PER_SECOND

    @property
    def depth(self) -> int:
        return int(self.engine.status[engine.DEPTH])

    @property
    def found(self) -> int:
        return int(self.engine.status[engine.FOUND])

    def count(self, limit: int | None, stats: Stats = None) -> int:
        """The number of solutions, up to the limit. None is kept, and a sample is checked."""
        try:
            with ending(self, stats):
                self.count_on(limit or math.inf)
        except OutOfTime:
            raise OutOfTime(f"out of time after {self.found} solutions", self.found) from None
        return self.found

    def count_on(self, limit: float, most_work: float = math.inf) -> None:
        """Count up to the limit. It checks solutions 1, 2, 4, 8 and so on, and later at even steps."""
        while (step := min(limit - self.found, self.found or 1, CHECKED_EVERY)) > 0:
            if not self.advance(int(step), most_work):
                break
            verified(self.puzzle, self.grid())

    def stats(self) -> Counter[str]:
        status = self.engine.status.tolist()
        return Counter(
            compiled=1,
            nodes=status[engine.NODES],
            backtracks=status[engine.DEAD_ENDS],
            restarts=status[engine.RESTARTS],
        )


def warm_up() -> None:
    """Have Numba load or compile all that a search needs."""
    CompiledSearch(Puzzle(Board(4)), NEVER).solve()

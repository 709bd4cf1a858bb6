"""The protocol: a backend opens a search, and a search can solve and block."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from satdoku.deadline import Deadline
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.problem.objective import CostLimit
from satdoku.problem.problem import Objective

Stats = Counter[str] | None


class Undecided(Exception):
    """A search has used up the work that it was allowed. It can go on from there."""


class Search(ABC):
    """One backend at work on one puzzle."""

    @abstractmethod
    def solve(self) -> Grid | None:
        """A solution that is not blocked, or None if there is provably none.

        When the deadline passes it raises `OutOfTime`.
        """

    @abstractmethod
    def block(self, grid: Grid) -> None:
        """Rule out this one grid."""

    def block_parts(self, grid: Grid, parts: Sequence[tuple[int, ...]]) -> None:
        """Rule out this grid and, if the search can, all that agree with it on one of the parts.

        A part has places in `grid.values`, and is never empty.
        """
        self.block(grid)

    def stats(self) -> Counter[str]:
        """Counts of the work done so far."""
        return Counter()

    def work_done(self) -> float:
        """The same as one number, roughly in seconds. It must not depend on the clock."""
        return 0.0

    def close(self) -> None:  # noqa: B027
        """Give back whatever the search holds."""


@contextmanager
def ending(search: Search, stats: Stats) -> Iterator[None]:
    """Afterwards, add the search's work to `stats`, and close it."""
    try:
        yield
    finally:
        if stats is not None:
            stats.update(search.stats())
        search.close()


class Walk(Search):
    """A search that meets the solutions one after another. Blocking one resumes it past that one."""

    def __init__(self) -> None:
        self.blocked: set[tuple[int, ...]] = set()
        self.current: Grid | None = None

    @abstractmethod
    def next_grid(self) -> Grid | None:
        """Go on to the next solution, blocked or not. The arguments of `solve` are passed here."""

    def solve(self, *arguments: Any) -> Grid | None:
        while self.current is None or self.current.values in self.blocked:
            if (grid := self.next_grid(*arguments)) is None:
                return None
            self.current = grid
        return self.current

    def block(self, grid: Grid) -> None:
        self.blocked.add(grid.values)


class Picking(Search):
    """A warm search that needs no fresh one to pick among several solutions."""

    @abstractmethod
    def pick(self, wanted: int) -> tuple[list[Grid], bool]:
        """The first one or two solutions, checked and always the same, and whether time ran out."""


@dataclass
class Gap:
    """How far an optimization has come: the `best` solution so far, and a `bound` that no cost is
    below. The loop sets the first, and a backend raises the second as it proves more.
    """

    puzzle: Puzzle
    objective: Objective
    best: Grid
    bound: int
    deadline: Deadline
    stats: Stats = None

    @property
    def cost(self) -> int:
        return self.objective.cost(self.best.values)

    @property
    def is_open(self) -> bool:
        return self.bound < self.cost


class Backend(ABC):
    """A way of solving, with its options. It keeps nothing about any one puzzle."""

    name = "custom"

    @abstractmethod
    def open(self, puzzle: Puzzle, deadline: Deadline) -> Search:
        """A search that always finds this puzzle's solutions in the same order."""

    def open_warm(self, puzzle: Puzzle, deadline: Deadline) -> Search | None:
        """A quicker search, if there is one, that may find them in any other order."""
        return None

    def count_anew(
        self, puzzle: Puzzle, found: int, limit: int | None, deadline: Deadline, stats: Stats
    ) -> int | None:
        """The whole count up to the limit, if after `found` solutions another way repays."""
        return None

    def improve(self, gap: Gap) -> Generator[Grid, None, None]:
        """Solutions that each cost less than `gap.cost`. It ends when there is provably none.

        By default, a limit on the cost becomes one more rule, and the puzzle is solved again.
        Each step takes a quarter off the gap. Half would more often need a proof, which is slow.
        """
        while gap.is_open:
            most = gap.cost - 1 - (gap.cost - gap.bound) // 4
            limited = gap.puzzle.with_rules([*gap.puzzle.rules, CostLimit(gap.objective, most)])
            search = self.open(limited, gap.deadline)
            with ending(search, gap.stats):
                grid = search.solve()
            if grid is None:
                gap.bound = most + 1
            else:
                yield grid

    def prepare(self) -> None:  # noqa: B027
        """Load libraries, so that doing so is not charged to the first puzzle's time limit."""

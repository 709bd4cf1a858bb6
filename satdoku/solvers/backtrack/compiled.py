"""The compiled search for classic 9x9, as the rest of satdoku sees it. Numba loads on first use."""

import os
from collections import Counter
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from satdoku.deadline import NEVER, Deadline
from satdoku.errors import OptionError, SolverError, missing_extra
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.base import Undecided, Walk

WORTH_LOADING = 2000  # puzzles
# An array's search has no restarts and no clock. So it gives up after milliseconds without a new
# solution, and leaves it to the Python search; and it is not used for counts beyond this limit.
MOST_GUESSES = 10_000
HIGHEST_LIMIT = 10_000
SHORTEST_TIMEOUT = 0.1
GUESSES_PER_SECOND = 3_000_000  # roughly
SLICE = 500  # guesses between looks at the clock


@cache
def _why_unavailable() -> str:
    if find_spec("numba") is None:
        return f"the compiled search needs {missing_extra('fast')}"
    if os.environ.get("NUMBA_DISABLE_JIT", "").strip("0 "):
        return "the compiled search cannot run while NUMBA_DISABLE_JIT is set"
    return ""


def is_available() -> bool:
    return not _why_unavailable()


def require_available() -> None:
    if reason := _why_unavailable():
        raise OptionError(reason)


def is_classic(puzzle: Puzzle) -> bool:
    return puzzle.size == 9 and puzzle.is_plain


def fits_lanes(puzzle: Puzzle) -> bool:
    """Whether it is classic 9x9, with or without candidates."""
    return puzzle.size == 9 and puzzle.board.is_standard and not puzzle.rules


class Found(NamedTuple):
    """Per puzzle: its solutions up to the limit, or -1 if it was given up; and the first few."""

    counts: Any
    grids: Any
    guesses: int


def search_array(puzzles: Any, limit: int = 2, keep: int = 1) -> Found:
    """`puzzles` is an (n, 81) array of digits from 0 to 9. Every solution found is checked."""
    import numpy as np

    from satdoku.solvers.backtrack import lanes

    puzzles = np.require(puzzles, np.uint8, ["C", "W"]).reshape(-1, 81)
    counts, grids = np.zeros(len(puzzles), np.int64), np.zeros((len(puzzles), keep, 81), np.uint8)
    step, guesses = max(64, 4096 // limit), 0  # short calls, so that Ctrl-C is seen
    for start in range(0, len(puzzles), step):
        part = slice(start, start + step)
        guesses += lanes.search(puzzles[part], limit, MOST_GUESSES, counts[part], grids[part])
    if counts.min(initial=0) < lanes.GAVE_UP:
        raise SolverError("the compiled search gave a grid that is no solution")
    return Found(counts, grids, guesses)


class ClassicSearch(Walk):
    """All lanes at work on one puzzle that `fits_lanes`. It can pause, and go on from there."""

    def __init__(self, puzzle: Puzzle, deadline: Deadline) -> None:
        import numpy as np

        from satdoku.solvers.backtrack import lanes

        super().__init__()
        self.puzzle, self.deadline, self.explore = puzzle, deadline, lanes.explore
        self.state = np.zeros(lanes.WORDS * lanes.LANES, np.uint32)
        self.grids = np.zeros((lanes.LANES, 81), np.uint8)
        allowed = np.reshape(puzzle.domains(), (3, 1, 27)) >> np.arange(1, 10)[:, None] & 1
        self.stack = (allowed @ (1 << np.arange(27))).reshape(1, 27).astype(np.uint32)
        self.depth, self.guesses = 1, 0
        self.ready: list[Grid] = []

    def next_grid(self, effort: float | None = None) -> Grid | None:
        """`Undecided` after `effort` seconds' worth of guesses, or by default `MOST_GUESSES`."""
        end = self.guesses + (MOST_GUESSES if effort is None else effort * GUESSES_PER_SECOND)
        while True:
            self.deadline.check()
            if self.ready or self.depth < 0:
                return self.ready.pop() if self.ready else None
            if self.guesses >= end:
                raise Undecided
            room = self.depth + SLICE + len(self.grids)
            if len(self.stack) < room:
                self.stack.resize((2 * room, 27), refcheck=False)
            self.depth, guesses, found = self.explore(
                self.state, self.stack, self.depth, SLICE, self.grids
            )
            self.guesses += guesses
            self.ready = [Grid(self.puzzle.board, bytes(grid)) for grid in self.grids[:found]]

    def stats(self) -> Counter[str]:
        return Counter(compiled=1, guesses=self.guesses)


def warm_up_lanes() -> None:
    """Make Numba load or compile both ways into the search."""
    search_array([0] * 81)
    ClassicSearch(Puzzle(Board(9)), NEVER).solve(1)

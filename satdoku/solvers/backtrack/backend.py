"""The `backtrack` backend: the fast recursion, or the textbook one with a chosen strategy."""

from collections.abc import Generator
from functools import partial

from satdoku.deadline import NEVER, Deadline
from satdoku.errors import OptionError
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.options import check_options, option
from satdoku.problem.lowering import Postponed
from satdoku.solvers.auto import Auto, Portfolio, count_compiled
from satdoku.solvers.backtrack.compiled import (
    SHORTEST_TIMEOUT,
    WORTH_LOADING,
    ClassicSearch,
    is_available,
    is_classic,
    require_available,
)
from satdoku.solvers.backtrack.search import BranchAndBound, FastSearch
from satdoku.solvers.backtrack.textbook import INFERENCES, ORDERS, TextbookSearch
from satdoku.solvers.base import Backend, Gap, Search, Stats
from satdoku.solvers.compiled.loading import LOADER, compiled_search
from satdoku.solvers.loop import solve_and_block

# Rough costs in Python, in seconds per variable: of a node, and more if there are other rules.
NODE, NODE_WITH_RULES = 5e-7, 1e-5
COST = 0.7  # of loading the compiled search, in those seconds
WORTH_COMPILING = 100_000  # puzzles, which would take longer than that


@frozen_dataclass
class Backtrack(Backend):
    """The hand-written search. Naming an `order` (`rows`, `fewest`) or an `inference` (`none`,
    `forward`, `ac3`) selects the textbook recursion; the other then defaults to the last listed.

    `compiled` demands or forbids the Numba searches. By default they are used where they repay
    loading: on large batches, hard variants, large boards and long counts.
    """

    order: str | None = option(None, "which cell next.", ORDERS)
    inference: str | None = option(None, "what follows an assignment.", INFERENCES)
    compiled: bool | None = option(
        None, "use the `fast` extra.  [default: where it repays loading]", kind=bool
    )

    name = "backtrack"

    def __post_init__(self) -> None:
        check_options(self)
        if self.compiled:
            require_available()
            if self.order or self.inference:
                raise OptionError("the compiled search has an order and an inference of its own")

    def prepare(self) -> None:
        if self.compiled:
            LOADER.load()

    def open(self, puzzle: Puzzle, deadline: Deadline) -> Search:
        if self.order or self.inference:
            return TextbookSearch(puzzle, deadline, self.order or "fewest", self.inference or "ac3")
        needs_nogoods = Postponed in map(type, puzzle.rules)  # the compiled search keeps none
        if self.compiled is False or is_classic(puzzle) or needs_nogoods:
            return FastSearch(puzzle, deadline)
        first = _Starter(puzzle, deadline)
        return Portfolio(python=lambda: first, compiled=first.successor)

    def open_warm(self, puzzle: Puzzle, deadline: Deadline) -> Search | None:
        if is_classic(puzzle):
            if not self.compiled:
                return None
            return Portfolio(
                compiled=partial(ClassicSearch, puzzle, deadline),
                python=partial(FastSearch, puzzle, deadline),
            )
        if self.compiled or (self._is_free and LOADER.is_loaded):
            return compiled_search(puzzle, deadline)
        return None

    def count_anew(
        self, puzzle: Puzzle, found: int, limit: int | None, deadline: Deadline, stats: Stats
    ) -> int | None:
        if self.compiled or self._is_free:
            return count_compiled(puzzle, found, limit, deadline, stats)
        return None

    def improve(self, gap: Gap) -> Generator[Grid, None, None]:
        if self.compiled or self.order or self.inference:
            return super().improve(gap)
        return solve_and_block(BranchAndBound(gap), gap.stats)

    @property
    def _is_free(self) -> bool:
        """Whether the choice of a search is left to us."""
        return self.compiled is None and not self.order and not self.inference


class _Starter(FastSearch):
    """It gives up after a fixed amount of work on this puzzle, whatever came before it.

    So the solutions keep their order, as long as the compiled search is there to take over.
    """

    def __init__(self, puzzle: Puzzle, deadline: Deadline) -> None:
        super().__init__(puzzle, deadline)
        node = len(self.problem.names) * (NODE_WITH_RULES if self.problem.others else NODE)
        self.most_nodes = COST / node

    def successor(self) -> Search | None:
        if LOADER.offer(self.deadline):
            return compiled_search(self.puzzle, self.deadline)
        self.most_nodes *= 2
        return None


def compiles(backend: Backend, puzzles: int, timeout: float | None) -> bool:
    """Whether a batch of so many puzzles goes to the compiled search as an array."""
    if timeout is not None and timeout < SHORTEST_TIMEOUT:
        return False
    if backend not in (Auto(), Backtrack()):
        return backend == Backtrack(compiled=True)
    if puzzles >= WORTH_COMPILING:
        return is_available()
    return puzzles >= WORTH_LOADING and LOADER.offer(NEVER)

"""The `dpll` and `cdcl` backends."""

from abc import abstractmethod
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import Deadline
from satdoku.encodings.cnf.options import CnfOptions, encoding_option
from satdoku.encodings.cnf.presets import Encoding
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.options import check_options, option, whole_number
from satdoku.solvers.base import Backend, Search
from satdoku.solvers.readable.cdcl import cdcl
from satdoku.solvers.readable.dpll import HEURISTICS, dpll
from satdoku.solvers.readable.trail import Event, Trail
from satdoku.solvers.sat.backend import require_exact

if TYPE_CHECKING:
    from satdoku.solvers.readable.steps import ClauseStep


@frozen_dataclass(kw_only=True)
class Readable(Backend):
    encoding: str | Encoding = encoding_option()

    def __post_init__(self) -> None:
        check_options(self)
        require_exact(CnfOptions(encoding=self.encoding))

    @abstractmethod
    def events(self, trail: Trail) -> Iterator[Event]:
        """The algorithm."""

    def open(self, puzzle: Puzzle, deadline: Deadline) -> "ReadableSearch":
        return ReadableSearch(self, puzzle, deadline)

    def trace(self, puzzle: PuzzleLike, *, timeout: float | None = None) -> "Iterator[ClauseStep]":
        """Each step as it happens, up to the first solution or the proof that there is none."""
        from satdoku.solvers.readable.steps import step_of

        search = self.open(to_puzzle(puzzle), Deadline(timeout))
        return (step_of(event, search.trail, search.formula) for event in self.events(search.trail))


@frozen_dataclass
class Dpll(Readable):
    """DPLL in plain Python. `heuristic` is `first`, `dlis`, `jeroslow-wang` or `fewest`."""

    heuristic: str = option("fewest", "which literal to try next.", HEURISTICS)

    name = "dpll"

    def events(self, trail: Trail) -> Iterator[Event]:
        return dpll(trail, HEURISTICS[self.heuristic])


@frozen_dataclass
class Cdcl(Readable):
    """Clause learning in plain Python. It first restarts after `restarts` conflicts, or never."""

    restarts: int | None = option(50, "conflicts before the first restart.", kind=int)

    name = "cdcl"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.restarts is not None:
            whole_number("restarts", self.restarts, least=1)

    def events(self, trail: Trail) -> Iterator[Event]:
        return cdcl(trail, self.restarts)


class ReadableSearch(Search):
    def __init__(self, backend: Readable, puzzle: Puzzle, deadline: Deadline) -> None:
        options = CnfOptions(encoding=backend.encoding, reduce=True, implied=True)
        self.backend, self.formula = backend, options.build(puzzle, deadline)
        self.trail = Trail(self.formula.clauses, deadline)

    def solve(self) -> Grid | None:
        self.trail.deadline.check()
        (last,) = deque(self.backend.events(self.trail), maxlen=1)
        return self.formula.decode(list(self.trail.true)) if last.kind == "solution" else None

    def block(self, grid: Grid) -> None:
        self.trail.add(self.formula.blocking_clause(grid))

    def block_parts(self, grid: Grid, parts: Sequence[tuple[int, ...]]) -> None:
        for part in parts:
            self.trail.add(self.formula.blocking_clause(grid, part))

    def stats(self) -> Counter[str]:
        return Counter(clauses=len(self.formula.clauses), **self.trail.work)

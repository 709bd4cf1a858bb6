"""The portfolio, in which several searches share one puzzle, and the `auto` backend."""

import math
from collections import Counter, deque
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import cache
from time import perf_counter
from typing import Any, TypeVar

from satdoku.deadline import Deadline
from satdoku.errors import OutOfTime
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.problem.problem import Total
from satdoku.solvers.backtrack.compiled import WORTH_LOADING, ClassicSearch, fits_lanes, is_classic
from satdoku.solvers.base import Backend, Gap, Picking, Search, Stats, Undecided
from satdoku.solvers.compiled.loading import LOADER, WORTH_STARTING, compiled_search
from satdoku.solvers.cpsat import CpSat
from satdoku.solvers.loop import WrongAnswer, verified
from satdoku.solvers.sat.backend import Sat

T = TypeVar("T")

TURN = 0.05  # seconds
FAVOUR = 10  # the compiled search's seconds for each of sat's, on the puzzles that suit it
DEEP, DISFAVOUR = 9, 4  # a search that is so many guesses deep on average gets so many times less
FORMULA_COST = 5  # building one takes about so many times as long as opening the compiled search
HEAD_START = 0.5  # of sat, in seconds' worth of work, in the race whose winner shows its solutions
FEW, MANY = 8, 2048  # solutions: when a count first tries the compiled search, and when it must
_sat = cache(Sat)  # making it imports PySAT


class Portfolio(Search):
    """When an engine raises `Undecided`, the next has its turn. The last to answer goes first.

    An engine is opened on its first turn, and told what is blocked. An opener that gives None is
    asked again in the next round: so an engine can join once it is ready.
    """

    def __init__(self, **openers: Callable[[], Search | None]) -> None:
        self.openers, self.order = openers, deque(openers)
        self.engines: dict[str, Search] = {}
        self.blocked: list[Grid] = []
        self.decider: str | None = None

    def _engine(self, name: str) -> Search | None:
        if name not in self.engines and (opened := self.openers[name]()):
            self.engines[name] = opened
            for grid in self.blocked:
                opened.block(grid)
        return self.engines.get(name)

    def take_turns(self, work: Callable[[Any, float], T]) -> T:
        """The first answer of `work(engine, seconds)`."""
        self.decider = None
        while not self.decider:
            name, start = self._whose_turn(), perf_counter()
            with suppress(Undecided):
                if engine := self._engine(name):
                    answer, self.decider = work(engine, TURN), name
            seconds = perf_counter() - start
            LOADER.spend(seconds)
            if not self.decider:
                self._charge(name, seconds)
        return answer

    def _whose_turn(self) -> str:
        return self.order[0]

    def _charge(self, name: str, seconds: float) -> None:
        """Take note of a turn that gave no answer."""
        self.order.rotate(-1)

    def solve(self) -> Grid | None:
        """Here an engine's turn lasts until it gives up by itself."""
        grid: Grid | None = self.take_turns(lambda engine, effort: engine.solve())
        return grid

    def block(self, grid: Grid) -> None:
        self.blocked.append(grid)
        for engine in self.engines.values():
            engine.block(grid)

    def stats(self) -> Counter[str]:
        stats = Counter[str]()
        for engine in self.engines.values():
            stats.update(engine.stats())
        return stats

    def close(self) -> None:
        for engine in self.engines.values():
            engine.close()


class Runner:
    """An engine that hears of no other's solutions, so that timing cannot change its course.

    `work` is what it has done towards the `wanted` ones, in seconds' worth of its own steps.
    """

    def __init__(self, engine: Any, puzzle: Puzzle, wanted: int) -> None:
        self.engine, self.puzzle, self.wanted = engine, puzzle, wanted
        self.grids: list[Grid] = []
        self.work, self.is_exhausted = 0.0, False

    def run(self, enough: int, effort: float) -> None:
        """Go on until it has so many solutions, or all. It may raise `Undecided`."""
        while len(self.grids) < enough and not self.is_exhausted:
            try:
                grid = self.engine.solve(effort)
            finally:
                if len(self.grids) < self.wanted:
                    self.work = self.engine.work_done()
            if grid is None:
                self.is_exhausted = True
            elif grid in self.grids:
                raise WrongAnswer(f"the solver gave a blocked grid again: {grid}")
            else:
                self.grids.append(verified(self.puzzle, grid))
                self.engine.block(grid)


class AutoSearch(Portfolio, Picking):
    """Propagation and clause learning fail on different puzzles, so each has a share of the time."""

    def __init__(self, puzzle: Puzzle, deadline: Deadline, lanes: bool = True) -> None:
        super().__init__(backtrack=self._open_compiled, sat=lambda: _sat().open(puzzle, deadline))
        self.puzzle, self.deadline = puzzle, deadline
        self.has_lanes = lanes and fits_lanes(puzzle)
        self.has_regions = any(layer.regions for layer in puzzle.board.layers)
        if self.has_regions and puzzle.size >= 9:  # the formula alone takes about as long to build
            LOADER.offer(deadline)
        self.spent = {"backtrack": 0.0, "sat": 0.0}
        self.share, self.opening = 1.0, 0.0
        self.depths: deque[int] = deque(maxlen=10)  # at the ends of the compiled search's turns
        self.runners: dict[Search, Runner] = {}

    def _open_compiled(self) -> Search:
        start = perf_counter()
        search = (ClassicSearch if self.has_lanes else compiled_search)(self.puzzle, self.deadline)
        self.opening = perf_counter() - start
        return search

    def _whose_turn(self) -> str:
        by_sat = max(self.spent["sat"], TURN, FORMULA_COST * self.opening)
        is_due = self.spent["backtrack"] < self.share * by_sat
        return "backtrack" if LOADER.is_loaded and is_due else "sat"

    def _charge(self, name: str, seconds: float) -> None:
        self.spent[name] += seconds
        if name == "backtrack":
            self.share = FAVOUR if self.has_lanes else self._share_of(self.engines[name])

    def _share_of(self, search: Any) -> float:
        """Clauses are weak on sums and on chaos regions. A deep search is far from its end."""
        others = search.problem.others
        is_all_sums = others and all(isinstance(c, Total) and not c.counted for c in others)
        share = FAVOUR if is_all_sums or self.has_regions else 1
        self.depths.append(search.depth)
        return share / DISFAVOUR if sum(self.depths) > DEEP * len(self.depths) else share

    def solve(self) -> Grid | None:
        grid: Grid | None = self.take_turns(lambda engine, effort: engine.solve(effort))
        return grid

    def pick(self, wanted: int) -> tuple[list[Grid], bool]:
        def work(engine: Search, effort: float) -> Runner:
            runner = self._runner(engine, wanted)
            # To prove a solution unique is often quicker than to build a formula for the race.
            runner.run(wanted if engine is self.engines.get("sat") else 2, effort)
            return runner

        try:
            runner = self.take_turns(work)
            grids = runner.grids if runner.is_exhausted else self._race(wanted)
        except OutOfTime:
            grids = max((r.grids for r in self.runners.values()), key=len, default=[])[:wanted]
            return grids, len(grids) < wanted
        known = {grid for runner in self.runners.values() for grid in runner.grids}
        if any(r.is_exhausted and len(r.grids) < len(known) for r in self.runners.values()):
            raise WrongAnswer("one search lost a solution that the other had found")
        return grids[:wanted], False

    def _runner(self, engine: Any, wanted: int) -> Runner:
        return self.runners.setdefault(engine, Runner(engine, self.puzzle, wanted))

    def _race(self, wanted: int) -> list[Grid]:
        """The solutions of the engine that needs less work for them. The one behind runs on."""
        # Other searches take classic puzzles too, and all leave the choice to sat.
        head_start = math.inf if self.has_lanes or self.puzzle.is_plain else HEAD_START
        sat = self._runner(self._engine("sat"), wanted)
        while True:
            runner = sat
            if sat.work > head_start and LOADER.offer(self.deadline):
                compiled = self._runner(self._engine("backtrack"), wanted)
                if compiled.work + head_start < sat.work:
                    runner = compiled
            if len(runner.grids) >= wanted or runner.is_exhausted:
                return runner.grids
            with suppress(Undecided):
                runner.run(wanted, TURN)

    def stats(self) -> Counter[str]:
        stats = Counter({f"decided_by_{self.decider}": 1} if self.decider else {})
        stats.update(super().stats())
        return stats


def count_compiled(
    puzzle: Puzzle, found: int, limit: int | None, deadline: Deadline, stats: Stats
) -> int | None:
    """The whole count by the compiled search, if it proves quicker than finding them one by one.

    It gets a trial each time that `found` doubles.
    """
    if found < FEW or found.bit_count() > 1:
        return None
    if found >= MANY:
        is_ready = LOADER.offer(deadline)
    else:
        is_ready = LOADER.is_loaded and not is_classic(puzzle)
    if is_ready:
        search = compiled_search(puzzle, deadline)
        with suppress(Undecided):
            if found < MANY:
                search.count_on(min(limit or math.inf, MANY), search.work_after(2 * TURN))
            return search.count(limit, stats)
    return None


@frozen_dataclass
class Auto(Backend):
    """The default, and the quickest: `sat` and the compiled search take turns."""

    name = "auto"
    count_anew = staticmethod(count_compiled)

    def open(self, puzzle: Puzzle, deadline: Deadline) -> Search:
        return _sat().open(puzzle, deadline)

    def open_warm(self, puzzle: Puzzle, deadline: Deadline) -> Search | None:
        if puzzle.is_plain and puzzle.size > 16:  # these need clause learning
            return None
        if not LOADER.is_loaded and (pooled := _sat().open_warm(puzzle, deadline)):
            LOADER.spend(WORTH_STARTING / WORTH_LOADING)
            return pooled
        return AutoSearch(puzzle, deadline)

    def improve(self, gap: Gap) -> Generator[Grid, None, None]:
        """Neither clauses nor propagation prove bounds as quickly as CP-SAT's LP does."""
        return CpSat().improve(gap)

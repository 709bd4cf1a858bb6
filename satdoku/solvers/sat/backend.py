"""The `sat` backend: a CNF encoding on a SAT solver."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import Any

from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.formula import Clause, Formula, given_literals
from satdoku.encodings.cnf.options import ClauseOptions, CnfOptions
from satdoku.encodings.cnf.presets import Direct
from satdoku.errors import OptionError
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.options import Params, declared_options, option, pairs, params_option
from satdoku.solvers.base import Backend, Search, Undecided
from satdoku.solvers.sat.engine import (
    DEFAULT_SOLVER,
    Engine,
    ExternalEngine,
    PysatEngine,
    pysat_name,
    solver_command,
)
from satdoku.solvers.sat.settings import settings_for

# Retired blocking clauses slow a solver down, and loading a new one costs about ten puzzles.
PUZZLES_PER_SOLVER = 300
PROPAGATIONS_PER_SECOND = 5_000_000  # roughly
PATTERNED_SIZE, PATTERNED_CONFLICTS = 20, 20_000  # the least board for that guess, and its budget
# On small boards, CaDiCaL's work on the formula itself costs more than it saves. Always
# guessing "true" places a digit, which propagates far more than ruling one out.
WARM_CADICAL = dict(
    inprocessing=0, lucky=0, walk=0, rephase=0, stabilize=0, forcephase=1, profile=0
)


def require_exact(options: ClauseOptions) -> None:
    """Refuse a list of clause families that would give wrong verdicts."""
    encoder = options.encoder()
    if isinstance(options.encoding, str) and isinstance(encoder, Direct) and not encoder.is_exact:
        raise OptionError(
            f"the clause families {encoder} do not say all the rules, so verdicts would be "
            "wrong; to study them, use `satdoku encode` or to_cnf()"
        )


@frozen_dataclass
class Sat(ClauseOptions, Backend):
    """`solver` is one of PySAT's, or the command of a DIMACS solver. For the rest see `to_cnf`."""

    solver: str = option(DEFAULT_SOLVER, "a PySAT solver, or a DIMACS solver's command.")
    _: KW_ONLY
    params: Params = params_option()

    name = "sat"

    def __post_init__(self) -> None:
        if not isinstance(self.solver, str):
            raise OptionError(f"a solver is a name or a command, not {self.solver!r:.40}")
        object.__setattr__(self, "params", pairs(self.params))
        settings_for(self.solver, self.params)
        super().__post_init__()
        require_exact(self)

    @cached_property
    def options(self) -> CnfOptions:
        return CnfOptions(**{name: getattr(self, name) for name in declared_options(ClauseOptions)})

    def settings(self, is_small: bool = False) -> dict[str, Any]:
        """The user's settings for the solver, on top of ours for a small board."""
        ours = WARM_CADICAL if is_small and pysat_name(self.solver) == "cadical195" else {}
        return ours | settings_for(self.solver, self.params)

    def engine(
        self, clauses: Sequence[Clause], deadline: Deadline, is_small: bool = False
    ) -> Engine:
        settings = self.settings(is_small)
        if command := solver_command(self.solver):
            flags = [f"--{name}={value}" for name, value in settings.items()]
            return ExternalEngine([*command, *flags], clauses)
        return PysatEngine(clauses, deadline, self.solver, options=settings)

    def open(self, puzzle: Puzzle, deadline: Deadline) -> "SatSearch":
        # Unless told otherwise: one puzzle's formula has no use for what its givens settle, nor a
        # variant's for what propagation does. The largest boards keep their patterned guess.
        narrow = self.reduce is None and bool(puzzle.rules) and puzzle.size < PATTERNED_SIZE
        reduce = self.reduce is not False
        options = replace(self.options, reduce=reduce, implied=True, cuts=True, narrow=narrow)
        formula = options.build(puzzle, deadline)
        is_small = puzzle.size <= 9 and puzzle.board.is_classic
        search = SatSearch(formula, self.engine(formula.clauses, deadline, is_small), deadline)
        formula.clauses = []  # the solver has them, and the collector need never see them
        return search

    def open_warm(self, puzzle: Puzzle, deadline: Deadline) -> Search | None:
        if puzzle.rules or puzzle.candidates or puzzle.size > 16 or self.reduce:
            return None
        if solver_command(self.solver) or not puzzle.board.is_classic:
            return None
        if puzzle.size > 9:
            # Loading all the rules costs as much as a dozen puzzles, so wait until a batch shows.
            if next(_asked(self, puzzle.board)) < 3 or deadline.left < 3:
                return None
        return WarmSearch(_pool(self, puzzle.board), puzzle, deadline)


def _pattern(formula: Formula) -> list[Clause]:
    """A first guess for a large board without givens, which a SAT solver is slow to fill by search.

    A grid whose rows are shifts of the first keeps the rows, columns and boxes by itself, so only
    the order of its digits is left to find. If no such grid is found, nothing follows from that.
    """
    puzzle, board = formula.puzzle, formula.puzzle.board
    if board.size < PATTERNED_SIZE or not (board.is_classic and board.box and formula.standard):
        return []
    if puzzle.clues or puzzle.candidates or formula.settled:
        return []
    (down, across), clauses = board.box, list[Clause]()
    for cell in board.cells[board.size :]:
        shift = cell.row % down * across + cell.row // down
        twin = Cell(0, (cell.column + shift) % board.size)
        for digit in board.digits:
            x, y = formula.literal(cell, digit), formula.literal(twin, digit)
            clauses += [-x, y], [x, -y]
    return clauses


class SatSearch(Search):
    """A solver of its own, loaded with the whole puzzle."""

    def __init__(self, formula: Formula, engine: Engine, deadline: Deadline) -> None:
        self.formula, self.engine, self.deadline = formula, engine, deadline
        self.new, self.clauses = count(formula.top + 1), len(formula.clauses)
        self.pattern = 0  # the switch of a patterned guess, until a try fails
        pattern = _pattern(formula) if isinstance(engine, PysatEngine) else []
        if pattern:
            self.pattern = next(self.new)
            for clause in pattern:
                engine.add([-self.pattern, *clause])

    def solve(self, effort: float = math.inf, assumptions: Sequence[int] = ()) -> Grid | None:
        """It raises `Undecided` after about `effort` seconds, and can then go on as if it had not."""
        turn = Deadline(effort)
        while True:
            has_model = self._slice(assumptions)
            if has_model is False:
                return None
            if has_model and not self._cut():
                return self.formula.decode(self.engine.model)
            if not turn.left:
                raise Undecided

    def _slice(self, assumptions: Sequence[int]) -> bool | None:
        if not isinstance(self.engine, PysatEngine):
            return self.engine.solve(assumptions, self.deadline)
        if self.pattern and not assumptions:
            if self.engine.attempt([self.pattern], PATTERNED_CONFLICTS, self.deadline):
                return True
            self.engine.add([-self.pattern])
            self.pattern = 0
        return self.engine.attempt(assumptions, self.engine.slice, self.deadline)

    def _cut(self) -> bool:
        """Rule the model out if a piece falls apart in it, and say whether one did."""
        true = set(self.engine.model) if self.formula.later else ()
        cuts = [c for later in self.formula.later for c in later.broken_by(true, self.new.__next__)]
        for clause in cuts:
            self.engine.add(clause)
        return bool(cuts)

    def block(self, grid: Grid) -> None:
        self.engine.add(self.formula.blocking_clause(grid))

    def block_parts(self, grid: Grid, parts: Sequence[tuple[int, ...]]) -> None:
        for part in parts:
            self.engine.add(self.formula.blocking_clause(grid, part))

    def stats(self) -> Counter[str]:
        return Counter(clauses=self.clauses, **self.engine.stats())

    def work_done(self) -> float:
        return self.engine.stats()["propagations"] / PROPAGATIONS_PER_SECOND

    def close(self) -> None:
        self.engine.close()


class Pool:
    """Solvers that hold one board's rules and no givens. A search has one to itself."""

    def __init__(self, backend: Sat, board: Board) -> None:
        self.backend = backend
        self.formula = replace(backend.options, reduce=False).build(Puzzle(board))
        self._clauses = list({frozenset(c): c for c in self.formula.clauses}.values())
        self._idle: list[tuple[Engine, int]] = []

    def take(self) -> tuple[Engine, int]:
        """A solver, and a variable that it has not seen."""
        try:
            return self._idle.pop()
        except IndexError:
            engine = self.backend.engine(self._clauses, NEVER, is_small=True)
            return engine, self.formula.top + 1

    def give_back(self, engine: Engine, switch: int) -> None:
        if switch - self.formula.top >= PUZZLES_PER_SOLVER:
            engine.close()
        else:
            engine.add([-switch])
            self._idle.append((engine, switch + 1))


@lru_cache(maxsize=16)
def _asked(backend: Sat, board: Board) -> Iterator[int]:
    return count()


_pool = lru_cache(maxsize=16)(Pool)


class WarmSearch(Search):
    """The givens are assumptions, and blocking clauses hang on a switch that is off afterwards."""

    def __init__(self, pool: Pool, puzzle: Puzzle, deadline: Deadline) -> None:
        self.pool, self.deadline = pool, deadline
        self.engine, self.switch = pool.take()
        self.before = self.engine.stats()
        self.assumptions = [*given_literals(pool.formula, puzzle), self.switch]

    def solve(self) -> Grid | None:
        if self.engine.solve(self.assumptions, self.deadline):
            return self.pool.formula.decode(self.engine.model)
        return None

    def block(self, grid: Grid) -> None:
        self.engine.add([*self.pool.formula.blocking_clause(grid), -self.switch])

    def stats(self) -> Counter[str]:
        stats = Counter(clauses=len(self.pool.formula.clauses), **self.engine.stats())
        stats.subtract(self.before)
        return stats

    def close(self) -> None:
        if self.assumptions:  # given back twice, it would serve two searches at once
            self.assumptions = []
            self.pool.give_back(self.engine, self.switch)

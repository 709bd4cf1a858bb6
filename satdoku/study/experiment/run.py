"""One configuration on one puzzle, once."""

import hashlib
import platform
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from time import perf_counter
from typing import Any, NamedTuple

from satdoku import __version__
from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.formula import Formula
from satdoku.errors import OutOfTime, SatdokuError, SatdokuWarning, SolverError
from satdoku.formats.symbols import tidied
from satdoku.model.puzzle import Puzzle, stated_candidates
from satdoku.problem.lowering import problem_of
from satdoku.rules.data.puzzles import fingerprint_data
from satdoku.solvers.auto import Auto
from satdoku.solvers.backtrack.backend import Backtrack
from satdoku.solvers.backtrack.compiled import is_available, is_classic
from satdoku.solvers.base import Backend, Search
from satdoku.solvers.compiled.loading import LOADER
from satdoku.solvers.loop import confirm_no_more, drain
from satdoku.solvers.sat.backend import Sat, SatSearch
from satdoku.solvers.sat.engine import ExternalEngine, Timing, solver_command
from satdoku.study.experiment.configurations import columns_of, with_columns
from satdoku.study.experiment.shuffling import disguised, shuffled
from satdoku.study.propagation import strength

VERDICTS = "none", "unique", "multiple"
SIZES = "variables", "clauses", "constraints"
COUNTS = "conflicts", "decisions", "propagations", "restarts", "nodes"
TRIES, PATIENCE = 3, 2.0  # in measuring a start-up


@with_columns
class Run(NamedTuple):
    """A row of `Comparison.runs`; docs/experiments.md explains each field. None: not measured."""

    puzzle: int
    title: str | None
    configuration: str
    repeat: int
    status: str
    seconds: float | None
    build_seconds: float | None
    solve_seconds: float | None
    prove_seconds: float | None
    variables: int | None
    clauses: int | None
    constraints: int | None
    conflicts: int | None
    decisions: int | None
    propagations: int | None
    restarts: int | None
    nodes: int | None
    other_counts: str | None
    propagation: bool | None
    probing: bool | None
    pair_probing: bool | None
    solutions: int | None
    backend: str
    notes: str | None
    shuffled: str | None
    seed: int | None
    run_seed: int | None
    timeout: float | None
    probe_timeout: float | None
    probe_pairs: bool | None
    puzzle_id: str
    solution_id: str | None
    versions: str


@cache
def versions() -> str:
    libraries = (f"{name} {version(name)}" for name in ("python-sat", "ortools"))
    return ", ".join([f"satdoku {__version__}", f"Python {platform.python_version()}", *libraries])


def _digest(text: str) -> str:
    """In letters, since a spreadsheet takes 12e34 for a number."""
    return "".join(chr(97 + byte % 26) for byte in hashlib.sha256(text.encode()).digest()[:12])


def puzzle_id(puzzle: Puzzle) -> str:
    """The same for the same puzzle, whatever its title and its file's format."""
    data: dict[str, Any] = {}
    if not puzzle.is_plain:
        with suppress(SatdokuError):  # a rule written in Python may have no stored form
            data = fingerprint_data(puzzle)
        data = data or {"rules": list(map(str, puzzle.rules)), "": stated_candidates(puzzle)}
    return _digest(repr((puzzle.givens.values, data)))


@cache
def _start_up(backend: Sat) -> float:
    """The least time that a program takes to answer a formula of one clause."""
    engine, deadline = backend.engine([[1]], NEVER), Deadline(PATIENCE)
    assert isinstance(engine, ExternalEngine)
    with suppress(OutOfTime, SolverError):
        for _ in range(TRIES):
            engine.solve((), deadline)
            if engine.times[-1].is_reported:
                return 0
    return min((timing.search for timing in engine.times), default=0)


@dataclass
class PlannedRun:
    """A run that is still to be made. `row` starts with the fields that are known beforehand, and
    is filled in along the way, so that a run that is cut short keeps what it measured."""

    puzzle: Puzzle
    backend: Backend
    solve: bool
    row: dict[str, Any]
    formula: Formula | None = None
    outside: Sequence[Timing] = ()  # the solves in another process

    def _load(self) -> None:
        """Libraries, so that the first run does not pay for them."""
        backend = self.backend
        backend.prepare()
        if isinstance(backend, Sat) and solver_command(backend.solver):
            _start_up(backend)
        may_load = backend == Auto() or (backend == Backtrack() and not is_classic(self.puzzle))
        if may_load and is_available():
            LOADER.load()

    def made(self) -> Run:
        self.row = dict.fromkeys(Run._fields) | self.row | columns_of(self.backend)
        row, work = self.row, Counter[str]()
        row |= {"title": tidied(self.puzzle.title) or None, "status": "unknown"}
        self._load()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SatdokuWarning)
            with suppress(OutOfTime):
                self._attempt(work, Deadline(row["timeout"]))
        notes = (str(w.message) for w in caught if w.category is SatdokuWarning)
        row["notes"] = " | ".join(dict.fromkeys(notes)) or None
        if self.formula and row["repeat"] == 1:
            settled = strength(
                self.formula, row["timeout"], row["probe_timeout"], row["probe_pairs"]
            )
            row["propagation"], row["probing"], row["pair_probing"] = settled
        if self.outside:
            row["build_seconds"] = round(row["build_seconds"] + self.outside[0].loading, 7)
        times = row["build_seconds"], row["solve_seconds"], row["prove_seconds"]
        row["seconds"] = round(sum(filter(None, times)), 7) if self.solve else None
        for name in work.keys() & {*SIZES, *COUNTS}:
            count = work.pop(name)
            row[name] = int(count) if row[name] is None else row[name]
        row["other_counts"] = " ".join(f"{k}={n}" for k, n in sorted(work.items())) or None
        return Run(**row)

    def _clock(self) -> float:
        """It stands still while another process starts, or is handed the formula again."""
        overhead = 0.0
        for timing in self.outside:
            overhead += timing.whole - max(timing.search - _start_up(self.backend), 0)
        return perf_counter() - overhead

    @contextmanager
    def _timing(self, field: str) -> Iterator[None]:
        start = self._clock()
        try:
            yield
        finally:
            if self.solve:
                self.row[field] = round((self.row[field] or 0) + self._clock() - start, 7)

    def _attempt(self, work: Counter[str], deadline: Deadline) -> None:
        problem_of(self.puzzle, deadline)  # it is cached, so only the first run would pay
        if isinstance(self.backend, Sat):
            search = self._sat_search(self.backend, deadline)
        else:
            search = self._other_search(deadline)
        if search and self.solve:
            self._decide(search, work)
            return
        if search:
            work.update({k: n for k, n in search.stats().items() if k in SIZES})
            search.close()
        self.row["status"] = "built"

    def _sat_search(self, backend: Sat, deadline: Deadline) -> Search | None:
        with self._timing("build_seconds"):
            self.formula = formula = backend.options.build(self.puzzle, deadline)
        self.row |= {"variables": formula.variables, "clauses": len(formula.clauses)}
        if not self.solve:
            return None
        if seed := self.row["run_seed"]:
            self.row["shuffled"], formula = "formula", shuffled(formula, seed, deadline)
        with self._timing("build_seconds"):
            engine = backend.engine(formula.clauses, deadline)
        if isinstance(engine, ExternalEngine):
            self.outside = engine.times
        return SatSearch(formula, engine, deadline)

    def _other_search(self, deadline: Deadline) -> Search:
        backend = self.backend
        if seed := self.row["run_seed"]:
            backend, self.puzzle, self.row["shuffled"] = disguised(backend, self.puzzle, seed)
        with self._timing("build_seconds"):
            return backend.open_warm(self.puzzle, deadline) or backend.open(self.puzzle, deadline)

    def _decide(self, search: Search, work: Counter[str]) -> None:
        row, found = self.row, []
        row["solutions"] = 0
        with closing(drain(search, self.puzzle, work)) as grids:
            for field in "solve_seconds", "prove_seconds":
                with self._timing(field):
                    grid = next(grids, None)
                if grid is None:
                    break
                found.append(grid)
                row["solutions"] += 1
                if row["solutions"] == 1 and "board" not in (row["shuffled"] or ""):
                    row["solution_id"] = _digest(repr(grid.values))
        if len(found) < 2:
            confirm_no_more(self.backend, self.puzzle, found, Deadline(row["timeout"]))
        row["status"] = VERDICTS[row["solutions"]]


def runs_of(trials: list[PlannedRun]) -> list[Run]:
    """Each is made on a copy, so that its formula is freed when the run ends."""
    return [replace(trial).made() for trial in trials]

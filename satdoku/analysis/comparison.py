"""Encodings side by side: size, strength of propagation, and time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from time import perf_counter
from typing import NamedTuple

from satdoku.analysis.propagation import Propagator, settles
from satdoku.analysis.solving import drain, require_puzzle
from satdoku.deadline import Deadline
from satdoku.encodings.builder import AtMostOne
from satdoku.encodings.catalogue import ENCODINGS, Encoding
from satdoku.encodings.cnf import CnfOptions
from satdoku.encodings.formula import Formula
from satdoku.errors import OptionError, OutOfTime
from satdoku.model.board import Board
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.engine import DEFAULT_SOLVER, open_engine
from satdoku.solvers.sat import Sat, SatSearch


class Measurement(NamedTuple):
    """One encoding on a set of puzzles. Sizes, conflicts and seconds are means per puzzle.

    `propagation` and `probing` are the shares, from 0 to 1, that each settles alone. `seconds` is
    for solving and deciding uniqueness on a fresh solver, without building the formula.
    """

    encoding: str
    amo: str
    puzzles: int
    variables: float
    clauses: float
    propagation: float
    probing: float
    conflicts: float
    seconds: float
    out_of_time: int


@dataclass(frozen=True, repr=False)
class Comparison:
    """A `Measurement` per encoding and at-most-one method."""

    rows: tuple[Measurement, ...]

    def __iter__(self) -> Iterator[Measurement]:
        return iter(self.rows)

    def table(self) -> list[list[str]]:
        head = "encoding,amo,variables,clauses,propagation,probing,conflicts,ms,out of time"
        return [head.split(",")] + [
            [
                *(row.encoding, row.amo, f"{row.variables:,.0f}", f"{row.clauses:,.0f}"),
                *(f"{row.propagation:.1%}", f"{row.probing:.1%}", f"{row.conflicts:,.1f}"),
                *(f"{1000 * row.seconds:,.2f}", str(row.out_of_time)),
            ]
            for row in self.rows
        ]

    def __repr__(self) -> str:
        return "\n".join("".join(f"{text:>12}" for text in row) for row in self.table())


@lru_cache(maxsize=32)
def _rules_alone(options: CnfOptions, board: Board) -> Formula:
    return options.build(Puzzle(board))


class _Meter:
    """Sums for one encoding. Without reduction, puzzles on one board share a formula."""

    def __init__(self, backend: Sat, solve: bool, resources: ExitStack) -> None:
        self.backend, self.solve, self.resources = backend, solve, resources
        self.sums: dict[str, float] = dict.fromkeys(Measurement._fields[2:], 0)
        self.shared: dict[Board, Propagator] = {}

    def add(self, puzzle: Puzzle, deadline: Deadline) -> None:
        self.sums["puzzles"] += 1
        try:
            with ExitStack() as own:
                self._measure(puzzle, deadline, own)
        except OutOfTime:
            self.sums["out_of_time"] += 1

    def _measure(self, puzzle: Puzzle, deadline: Deadline, own: ExitStack) -> None:
        options, sums = self.backend.options, self.sums
        givens: list[int] = []
        if puzzle.is_plain and puzzle.size <= 9 and not options.reduces(puzzle):
            formula = _rules_alone(options, puzzle.board)
            if puzzle.board not in self.shared:
                loaded = Propagator(formula.clauses, Deadline())
                self.shared[puzzle.board] = self.resources.enter_context(loaded)
            propagator = self.shared[puzzle.board]
            cells = zip(formula.cubes, puzzle.givens.digits, strict=True)
            givens = [x for cubes, digit in cells if digit for x in cubes[digit]]
        else:
            formula = options.build(puzzle, deadline)
            propagator = own.enter_context(Propagator(formula.clauses, deadline))
        sums["variables"] += len(propagator.variables)
        sums["clauses"] += len(formula.clauses) + len(givens)
        sums["sized"] = sums.get("sized", 0) + 1
        easy = settles(formula, propagator.implied(givens))
        sums["propagation"] += easy
        sums["probing"] += easy or settles(formula, propagator.probed(givens, deadline))
        if not self.solve:
            return
        engine = open_engine(self.backend.solver, [[x] for x in givens] + formula.clauses, deadline)
        work, start = Counter[str](), perf_counter()
        try:
            with closing(drain(SatSearch(formula, engine, deadline), puzzle, work)) as grids:
                list(islice(grids, 2))
        finally:
            sums["seconds"] += perf_counter() - start
            sums["conflicts"] += work["conflicts"]

    def result(self) -> Measurement:
        sums, count = self.sums, int(self.sums["puzzles"])
        sizes = (sums[key] / sums.get("sized", 1) for key in ("variables", "clauses"))
        means = (sums[key] / count for key in ("propagation", "probing", "conflicts", "seconds"))
        names = (
            getattr(x, "__name__", str(x or "default"))
            for x in (self.backend.encoding, self.backend.amo)
        )
        whole = (int(size) if size.is_integer() else size for size in sizes)
        return Measurement._make([*names, count, *whole, *means, int(sums["out_of_time"])])


def compare(
    puzzles: Iterable[Puzzle] | Puzzle,
    encodings: Iterable[str | Encoding] = tuple(ENCODINGS),
    amo: Iterable[str | AtMostOne | None] = ("pairwise",),
    *,
    reduce: bool | None = None,
    solver: str = DEFAULT_SOLVER,
    solve: bool = True,
    timeout: float | None = None,
) -> Comparison:
    """Measure each encoding with each at-most-one method. `timeout` is per puzzle and encoding.

    With `solve=False` only the sizes and the propagation are measured.
    """
    methods = [amo] if isinstance(amo, str) else list(amo)
    with ExitStack() as resources:
        meters = [
            _Meter(Sat(solver, encoding=encoding, amo=method, reduce=reduce), solve, resources)
            for encoding in ([encodings] if isinstance(encodings, str) else encodings)
            for method in ([None] if encoding in ("log", "order") else methods)
        ]
        count = 0
        for puzzle in [puzzles] if isinstance(puzzles, Puzzle) else puzzles:
            require_puzzle(puzzle)
            count += 1
            for meter in meters:
                meter.add(puzzle, Deadline(timeout))
    if not count:
        raise OptionError("there are no puzzles to compare on")
    rows = (meter.result() for meter in meters)
    return Comparison(
        tuple(r._replace(amo="-") if r.encoding in ("log", "order") else r for r in rows)
    )

"""Testing a rule: `holds` against `lower`, on all grids or all that differ to the rule."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import NEVER
from satdoku.display import Displayable
from satdoku.errors import OptionError
from satdoku.harness.participants import grids_of
from satdoku.harness.sampling import (
    MOST_FILLINGS,
    filling_count,
    fillings,
    representatives,
    sample,
    solver_of,
)
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.options import listed
from satdoku.solvers.base import Backend
from satdoku.solvers.registry import get_backend
from satdoku.solvers.sat.cores import Switchboard
from satdoku.solvers.solving import solutions

MOST_GRIDS = 5000  # that a backend is asked to list
SPOT_CHECKS = 4  # beyond that: how many kept grids it is asked about, and how many broken ones


@dataclass(frozen=True)
class RuleCheck(Displayable):
    """`holds` accepts `accepted` of the `total` grids that were tried. `status` says whether `lower`
    is `correct`, `too_loose` or `too_tight` beside it; if it is wrong, `grid` shows where.

    If only some grids were `sampled`, and they show no fault, the status is `unknown`.
    """

    puzzle: Puzzle = field(repr=False)
    status: str
    accepted: int
    total: int
    grid: Grid | None = None
    sampled: bool = field(default=False, repr=False)

    def __bool__(self) -> bool:
        return self.status == "correct"


def _compared(
    puzzle: Puzzle, expected: Iterable[Grid], backends: Sequence[Backend]
) -> tuple[str, Grid | None]:
    """Whether every backend lists just these grids, each once; if not, a grid that shows it."""
    wanted = Counter(expected)
    for backend in backends:
        with closing(grids_of(backend, puzzle, NEVER)) as unchecked:
            found = Counter(islice(unchecked, len(wanted) + 1))
        for status, wrong in ("too_loose", found - wanted), ("too_tight", wanted - found):
            if wrong:
                return status, next(iter(wrong))
    return "correct", None


def _one_by_one(
    solver: Switchboard, grids: Iterable[Grid], backends: Sequence[Backend]
) -> RuleCheck:
    """One SAT solver answers for `lower`, grid after grid. The backends are asked about a few."""
    puzzle, tried = solver.puzzle, dict[Grid, bool]()

    def result(status: str, wrong: Grid | None = None) -> RuleCheck:
        return RuleCheck(puzzle, status, sum(tried.values()), len(tried), wrong)

    for grid in grids:
        if grid not in tried:
            tried[grid] = holds = bool(puzzle.rules[-1].holds(grid))
            fixed = list(map(dict.__getitem__, solver.wiring.literals, grid.values))
            if holds != solver.allows(fixed):
                return result("too_tight" if holds else "too_loose", grid)
    for holds in True, False:
        alike = [grid for grid in tried if tried[grid] == holds]
        for grid in Random(0).sample(alike, min(SPOT_CHECKS, len(alike))):
            status, wrong = _compared(puzzle.with_givens(grid), [grid] if holds else [], backends)
            if wrong is not None:
                return result(status, wrong)
    return result("correct")


def check_rule(
    rule: Rule,
    base: PuzzleLike | None = None,
    backends: Iterable[str | Backend] = ("sat", "backtrack"),
) -> RuleCheck:
    """Compare the two on every solution of `base`, by default the 288 grids of size 4x4, with
    every way to fill in the layers that the rule adds.

    If those are too many, it tries one grid for each way to fill the rule's own cells. Failing that
    it tries a sample, which can show a fault but never that the rule is `correct`.
    """
    base = to_puzzle(Board(4) if base is None else base).as_read()
    puzzle = base.with_rules([*base.rules, rule])
    if rule.is_predicate:  # `holds` would only be compared with itself
        list(rule.lower(puzzle.board))  # which says so
    lister = "sat" if base.board.layers else "backtrack"
    grids = list(islice(solutions(base, lister), MOST_GRIDS + 1))
    chosen = list(map(get_backend, listed(backends)))
    if not grids or not chosen:
        raise OptionError("with no backend, or a base that has no solution, nothing is checked")
    board, holds = puzzle.board, puzzle.rules[-1].holds
    added = [i for i, cell in enumerate(board.variables) if cell not in base.board]
    if len(grids) <= min(MOST_GRIDS, MOST_FILLINGS // filling_count(board, added)):
        kept = [(g, holds(g)) for grid in grids for g in fillings(grid.on(board), added)]
        expected = [grid for grid, fits in kept if fits]
        if len(expected) <= MOST_GRIDS:
            status, wrong = _compared(puzzle, expected, chosen)
            return RuleCheck(puzzle, status, len(expected), len(kept), wrong)
    few = representatives(puzzle, base, grids if len(grids) <= MOST_GRIDS else None)
    with solver_of(puzzle) as solver:
        found = _one_by_one(solver, sample(solver, base, added) if few is None else few, chosen)
    if few is None:
        return replace(found, status="unknown" if found else found.status, sampled=True)
    return found

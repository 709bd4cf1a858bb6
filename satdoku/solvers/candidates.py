"""The digits that each cell takes in some solution, and in how many."""

import math
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import Deadline
from satdoku.errors import OptionError, OutOfTime
from satdoku.model.cell import digits_of
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.verdict import Finding, judged
from satdoku.options import whole_number
from satdoku.problem.lowering import has_predicates, open_domains, relaxed
from satdoku.solvers.auto import AutoSearch
from satdoku.solvers.base import Undecided
from satdoku.solvers.loop import verified
from satdoku.solvers.predicates import PredicateSearch
from satdoku.solvers.sat.backend import Sat, SatSearch
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.solvers.solving import STATUSES

if TYPE_CHECKING:
    from satdoku.solvers.compiled.search import CompiledSearch

CHECKED_EVERY = 100  # solutions, of those that show no new digit
HIGHEST_COUNT = 10_000  # every solution that is counted is kept


@dataclass(frozen=True)
class TrueCandidates(Finding):
    """`status` is as for `check_unique`. The lists follow `board.variables`.

    `candidates` has the digits that some solution has in each cell, and `counts` for each of them
    the number of those solutions, up to `limit`. If time ran out they are what was found by then,
    and `undecided` has the digits that are neither found nor ruled out.
    """

    candidates: tuple[tuple[int, ...], ...]
    counts: tuple[dict[int, int], ...] = field(default=(), hash=False)
    limit: int | None = None
    undecided: tuple[tuple[int, ...], ...] = ()


class Census:
    """`wanted` has a mask for each variable: the values whose count is not settled yet.

    A count is settled when it reaches the limit, or when no further solution can have that value.
    """

    def __init__(self, puzzle: Puzzle, domains: Sequence[int], limit: int) -> None:
        self.puzzle, self.limit = puzzle, limit
        self.wanted, self.possible = list(domains), list(domains)
        self.counts = [[0] * mask.bit_length() for mask in puzzle.board.ranges]
        self.solutions: set[bytes] = set()

    @property
    def is_complete(self) -> bool:
        return not any(self.wanted)

    def add(self, values: bytes) -> None:
        """Count a solution, unless it is known. One that shows a new digit is checked."""
        if values in self.solutions:
            return
        self.solutions.add(values)
        is_news = not len(self.solutions) % CHECKED_EVERY
        for variable, (counts, value) in enumerate(zip(self.counts, values, strict=True)):
            if counts[value] < self.limit:
                is_news = is_news or not counts[value]
                counts[value] += 1
                if counts[value] == self.limit:
                    self.wanted[variable] &= ~(1 << value)
        if is_news:
            verified(self.puzzle, Grid.of_values(self.puzzle.board, values))

    def narrow(self, variable: int, mask: int) -> None:
        """Every solution that is not counted yet has one of these values."""
        self.possible[variable] &= mask
        self.wanted[variable] &= mask


def _fill_by_sat(census: Census, search: SatSearch, effort: float) -> None:
    """Ask about one candidate at a time until the census is complete; past `effort`, `Undecided`."""
    engine, settled, turn = search.engine, search.formula.settled, Deadline(effort)
    assert isinstance(engine, PysatEngine)
    checked = PredicateSearch(search, census.puzzle, search.deadline)
    literals = [{value: x for value, (x,) in row.items()} for row in search.formula.cubes]
    for variable, row in reversed(list(enumerate(literals))):
        while wanted := census.wanted[variable]:
            value = digits_of(wanted)[0]
            literal, grid = row[value], None
            if -literal not in settled:
                grid = checked.solve(turn.left, [] if literal in settled else [literal])
            if grid is None:
                census.narrow(variable, ~(1 << value))
                engine.add([-literal])
            else:
                census.add(bytes(grid.values))
                search.block(grid)
                engine.native.set_phases(_wanted_first(census, literals))
            if not turn.left:
                raise Undecided


def _wanted_first(census: Census, literals: list[dict[int, int]]) -> list[int]:
    """With these as its first guesses, each solution settles many candidates."""
    rows = zip(literals, census.wanted, strict=True)
    return [x if not mask or mask >> v & 1 else -x for row, mask in rows for v, x in row.items()]


class _Hunt:
    """The compiled search, sent after one candidate at a time.

    `root` has the domains that are left for further solutions, propagated.
    """

    def __init__(self, census: Census, search: "CompiledSearch") -> None:
        self.census, self.search = census, search
        self.target: tuple[int, int] | None = None  # a variable, and the bit of its value
        self._propagate_root()

    def _propagate_root(self) -> None:
        self.root = self.search.propagated()
        for variable, mask in enumerate(self.root[: self.search.answers].tolist()):
            if self.census.possible[variable] & ~mask:
                self.census.narrow(variable, mask)

    def _rule_out(self, variable: int, mask: int) -> None:
        self.search.start_from(self.root, variable, ~mask)
        self._propagate_root()

    def _aim(self) -> None:
        """At the variable that the search would guess, for ruling its values out helps most."""
        e, wanted = self.search.engine, self.census.wanted
        blame, sizes = e.blame.tolist(), self.census.possible
        open_variables = (variable for variable, mask in enumerate(wanted) if mask)
        variable = max(open_variables, key=lambda v: blame[v] / sizes[v].bit_count())
        self.target = variable, wanted[variable] & -wanted[variable]
        e.preferred[: len(wanted)] = wanted
        self.search.start_from(self.root, *self.target)

    def fill(self, effort: float) -> None:
        """Go on until the census is complete. After work worth `effort` seconds, `Undecided`."""
        census, most_work = self.census, self.search.work_after(effort)
        for variable, mask in enumerate(census.possible):  # what the other engine has ruled out
            if self.root[variable] & ~mask:
                self.target = None
                self._rule_out(variable, ~mask)
        while not census.is_complete:
            if not self.target or not census.wanted[self.target[0]] & self.target[1]:
                self._aim()
            elif self.search.advance(1, most_work):
                census.add(bytes(self.search.values()))
            else:
                self._rule_out(*self.target)


def _fill(census: Census, deadline: Deadline) -> None:
    """The engines of `auto` take turns, and both write into the one census."""
    if has_predicates(census.puzzle):  # the compiled search cannot learn from them
        with closing(Sat().open(relaxed(census.puzzle), deadline)) as search:
            return _fill_by_sat(census, search, math.inf)
    hunt = cache(partial(_Hunt, census))

    def work(engine: "SatSearch | CompiledSearch", effort: float) -> None:
        if isinstance(engine, SatSearch):
            _fill_by_sat(census, engine, effort)
        else:
            hunt(engine).fill(effort)

    with closing(AutoSearch(census.puzzle, deadline, lanes=False)) as portfolio:
        portfolio.take_turns(work)


def candidates(
    puzzle: PuzzleLike, counts: int | None = None, *, timeout: float | None = None
) -> TrueCandidates:
    """The digits that each cell takes in some solution. With `counts`, also in how many, up to that."""
    puzzle, deadline = to_puzzle(puzzle), Deadline(timeout)
    limit = 1 if counts is None else whole_number("counts", counts, least=1)
    if limit > HIGHEST_COUNT:
        raise OptionError(f"counts go up to {HIGHEST_COUNT:,}, not {limit:,}")
    census = Census(puzzle, puzzle.domains(), limit)
    with suppress(OutOfTime):
        for variable, mask in enumerate(open_domains(puzzle, deadline)):
            census.narrow(variable, mask)
        _fill(census, deadline)
    found = tuple({d: n for d, n in enumerate(row) if n} for row in census.counts)
    digits, numbers = tuple(map(tuple, found)), () if counts is None else found
    if census.is_complete:
        status = STATUSES[min(len(census.solutions), 2)]
        only = Grid.of_values(puzzle.board, map(min, digits)) if status == "unique" else None
        return judged(TrueCandidates(puzzle, status, digits, numbers, counts), only)
    rest = zip(census.wanted, found, strict=True)
    undecided = tuple(tuple(d for d in digits_of(mask) if d not in own) for mask, own in rest)
    return TrueCandidates(puzzle, "unknown", digits, numbers, counts, undecided)

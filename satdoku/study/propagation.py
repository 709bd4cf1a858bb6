"""How far a formula gets without search: propagation, failed literals and pairs, and singles."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, cycle
from random import Random
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import Clause, Cube, Formula
from satdoku.errors import OutOfTime
from satdoku.generator.random_grids import random_grid
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import units
from satdoku.problem.lowering import Uncached
from satdoku.solvers.sat.engine import PysatEngine


class Propagator(PysatEngine):
    """Unit clauses are kept apart, because PySAT does not report what they imply.

    MiniSat's `propagate` learns nothing, so one call does not strengthen the next.
    """

    def __init__(self, clauses: Sequence[Clause], deadline: Deadline) -> None:
        self.units, self._longer = list[int](), list[Clause]()
        for clause in filter(None, clauses):
            if clause.count(clause[0]) == len(clause):
                self.units.append(clause[0])
            else:
                self._longer.append(clause)
        self.refuted = not all(clauses)
        super().__init__(self._longer, deadline, "minisat22")

    @cached_property
    def literals(self) -> list[int]:
        """Those to probe."""
        variables = sorted(set(map(abs, chain(*self._longer))))
        return [*variables, *(-x for x in variables)]

    def implied(self, assumptions: Sequence[int] = ()) -> set[int] | None:
        """Every literal that unit propagation sets, or None on a conflict."""
        literals = [*self.units, *assumptions]
        found = None if self.refuted else self.propagate(literals)
        return None if found is None else {*literals, *found}

    def probed(self, assumptions: Sequence[int], deadline: Deadline) -> set[int] | None:
        """The same, when a literal whose propagation ends in a conflict is also set false."""
        known = list(assumptions)
        true = self.implied(known)
        progress = True
        while progress and true is not None:
            progress, harmless = False, set[int]()
            for literal in self.literals:
                if literal in true or -literal in true or literal in harmless:
                    continue
                deadline.check()
                follows = self.propagate([*self.units, *known, literal])
                if follows is not None:
                    harmless.update(follows)
                    continue
                known.append(-literal)
                true = self.implied(known)
                if true is None:
                    return None
                progress = True
        return true

    def probed_in_pairs(self, deadline: Deadline) -> set[int] | None:
        """The same, when two literals that fail together also give the clause "not both".

        This is the binary failed literal rule. Probing under one literal finds all the pairs that
        it is in. What is found stays in this propagator.
        """
        true, idle = self._kept(self.probed((), deadline)), 0
        for first in cycle(self.literals):
            if true is None or idle == len(self.literals):
                break
            idle += 1
            if first in true or -first in true:
                continue
            deadline.check()
            follows = self.probed([first], deadline)
            if follows is None:
                true, idle = self._kept(self.probed([-first], deadline)), 0
                continue
            for second in follows.difference(self.implied([first]) or ()):
                self.add([-first, second])
                idle = 0
        return true

    def _kept(self, true: set[int] | None) -> set[int] | None:
        """Make the literals unit clauses, so that they are not propagated again for each probe."""
        for literal in true or ():
            self.add([literal])
        self.units = list(true or ())
        return true


def settles(formula: Formula, true: Collection[int] | None) -> bool:
    """Whether the literals give every cell its digit, or there was a conflict."""
    if true is None:
        return True
    known = formula.settled.union(true)
    return all(any(map(known.issuperset, cubes.values())) for cubes in formula.cubes)


def strength(
    formula: Formula, timeout: float | None, probe_timeout: float | None, probe_pairs: bool
) -> tuple[bool | None, bool | None, bool | None]:
    """Whether unit propagation, probing, and probing in pairs settle it. None: not finished."""
    propagation = probing = pairs = None
    with suppress(OutOfTime), Propagator(formula.clauses, Deadline(timeout)) as propagator:
        propagation = settles(formula, propagator.implied())
        if probe_timeout != 0:
            deadline = Deadline(probe_timeout)
            probing = propagation or settles(formula, propagator.probed((), deadline))
            if probe_pairs:
                pairs = probing or settles(formula, propagator.probed_in_pairs(deadline))
    return propagation, probing, pairs


class Singles(NamedTuple):
    """As a string, it is in the words of the manual's table of encodings."""

    naked: bool
    hidden: bool

    def __str__(self) -> str:
        kinds = " and ".join(kind for kind in self._fields if getattr(self, kind))
        return f"{kinds} singles" if kinds else "little"


@lru_cache(maxsize=4)
def _one_grid(rules: Puzzle, limit: Uncached) -> Grid | None:
    """The same one serves a whole class."""
    return random_grid(rules, Random(0), limit.deadline)


def singles_found(
    clauses: Sequence[Clause],
    cubes: Sequence[Mapping[int, Cube]],
    rules: Puzzle,
    deadline: Deadline,
) -> Singles | None:
    """Try each cell of one valid grid as a naked single, and as a hidden single of each house.

    For a naked single, one cell with each other digit is filled in: in the same row, column and box
    by turns. For a hidden one, the other cells of the house are, but for two; for each of those, a
    cell outside the house that has the digit and sees it.

    `clauses` and `rules` have no givens, and `cubes` are as in a `Formula`. None means that there
    is no such grid, or that the clauses reject it.
    """
    board, grid = rules.board, _one_grid(rules, Uncached(deadline))
    if grid is None:
        return None
    digits = grid.digits
    houses: list[list[dict[int, int]]] = [[] for _ in digits]  # of each cell, as digit -> cell
    for unit in units(board):
        places = {grid[cell]: board.index(cell) for cell in unit.cells}
        for cell in places.values():
            houses[cell].append(places)

    def naked(cell: int) -> list[int]:
        others = (digit for digit in board.digits if digit != digits[cell])
        return [house[digit] for digit, house in zip(others, cycle(houses[cell]))]

    def hidden(cell: int, house: dict[int, int]) -> list[int]:
        others, digit = [other for other in house.values() if other != cell], digits[cell]
        seen = (next(h[digit] for h in houses[x] if h[digit] != cell) for x in others[:2])
        return [*seen, *others[2:]]

    def literals(cells: Iterable[int]) -> list[int]:
        return [literal for cell in cells for literal in cubes[cell][digits[cell]]]

    def finds(cell: int, filled: list[int]) -> bool:
        deadline.check()
        return set(literals([cell])).issubset(propagator.implied(literals(filled)) or ())

    cells = range(len(digits))
    with Propagator(clauses, deadline) as propagator:
        if propagator.implied(literals(cells)) is None:
            return None
        return Singles(
            all(finds(cell, naked(cell)) for cell in cells),
            all(finds(cell, hidden(cell, house)) for cell in cells for house in houses[cell]),
        )

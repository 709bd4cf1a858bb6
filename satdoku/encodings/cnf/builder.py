"""What an encoding writes its clauses with. Reduction happens here, for every encoding alike."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from satdoku.deadline import Deadline
from satdoku.encodings.cnf.constraints import Writer
from satdoku.encodings.cnf.formula import Clause, ClauseGroup, Cube, Formula, Source, defining
from satdoku.errors import OptionError
from satdoku.model.cell import Cell, CellLike, digits_of, mask_of
from satdoku.model.primitives import Hidden
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.problem.lowering import problem_of
from satdoku.problem.narrowing import narrowed
from satdoku.problem.numbering import booleans
from satdoku.problem.problem import Distinct

if TYPE_CHECKING:
    from satdoku.encodings.cnf.options import CnfOptions


class Different(NamedTuple):
    """Cells that differ, by their indices, and the rule that says so.

    `needs` lists the digits that they must hold: all for a row, and none for a small cage.
    """

    cells: tuple[int, ...]
    rule: Rule
    needs: tuple[int, ...]


@lru_cache(maxsize=4)
def _direct_tables(
    cells: tuple[Cell, ...], ranges: tuple[int, ...], numbering: str
) -> tuple[list[dict[int, Cube]], dict[int, str]]:
    numbers = booleans(cells, ranges, numbering)
    names = {
        x: f"{c}={d}"
        for c, row in zip(map(str, cells), numbers, strict=True)
        for d, x in row.items()
    }
    return [{digit: (x,) for digit, x in row.items()} for row in numbers], names


class Builder:
    """An encoding is a function that takes a Builder, says how cells are written, and adds clauses.

    A cell is its index in row order, or a `Cell`. Start with `direct()` or `represent()`, and
    announce each run of clauses with `family()`. The givens and variant rules are added afterwards.
    """

    def __init__(self, puzzle: Puzzle, options: "CnfOptions", deadline: Deadline) -> None:
        self.formula, self.board, self.deadline = Formula(puzzle), puzzle.board, deadline
        self.cells = range(len(puzzle.board.cells))
        self.reduce = options.reduces(puzzle)
        self.problem = problem_of(puzzle, deadline, implied=options.implied, fitted=self.reduce)
        if options.narrow and self.reduce:
            self.problem = narrowed(self.problem, deadline)
        self.domains = self.problem.open_domains() if self.reduce else list(self.problem.ranges)
        self._options, self._amo = options, options.at_most_one()
        # A solver drops duplicate clauses quicker than Python does.
        self._once = self.reduce and not options.implied
        # The garbage collector soon forgets a tuple of numbers, but keeps going through lists.
        self._kept: Callable[[Iterable[int]], Any] = tuple if options.narrow else list
        self._cubes: list[dict[int, Cube]] = []  # of the hidden variables too
        self._fixed: set[int] = set()  # the settled variables, in both signs
        self._pairs: set[int] = set()
        self._channels: dict[tuple[int, int], int] = {}

    @cached_property
    def distinct(self) -> list[Different]:
        """The all-different constraints on cells: rows, columns, boxes, and those of other rules."""
        return [
            Different(cells, rule, digits_of(needs))
            for cells, rule, needs in self.problem.distinct
            if max(cells) < self.problem.cells
        ]

    def _index(self, cell: int | CellLike) -> int:
        return cell if isinstance(cell, int) else self.board.index(cell)

    def digits(self, cell: int | CellLike) -> tuple[int, ...]:
        """The digits that the cell may hold: all of them, unless reducing."""
        return digits_of(self.domains[self._index(cell)])

    def variable(self, name: str = "") -> int:
        """A new variable."""
        self.formula.top += 1
        if name:
            self.formula.names[self.formula.top] = name
        return self.formula.top

    def direct(self) -> None:
        """Write cells with one variable per digit."""
        numbering = self._options.numbering
        if numbering != "standard":
            booleans(self.problem.names, self.problem.ranges, numbering)  # or refuse it
        cells = self.board.cells
        cubes, names = _direct_tables(cells, self.board.ranges[: len(cells)], numbering)
        self.formula.names.update(names)
        self.formula.top = max(cubes[-1].values())[0]
        self.formula.standard = numbering == "standard"
        self._set_cubes(list(cubes))

    def represent(self, cubes: Iterable[dict[int, Cube]]) -> None:
        """Write cells another way: per cell, map each digit to the literals that together mean it."""
        numbering = self._options.numbering
        if numbering != "standard":
            raise OptionError(f"the {numbering} numbering is for direct encodings only")
        self._set_cubes(list(cubes))

    def _set_cubes(self, cubes: list[dict[int, Cube]]) -> None:
        """The variables of layers, and hidden ones, follow: one Boolean for each value."""
        for variable in range(len(cubes), len(self.problem.names)):
            name, known = self.problem.names[variable], self.problem.ranges[variable]
            label = "" if isinstance(name, Hidden) else str(name)
            cubes.append(
                {v: (self.variable(f"{label}={v}" if label else ""),) for v in digits_of(known)}
            )
        self._cubes, self.formula.cubes = cubes, cubes[: self.problem.answers]
        if not self.reduce:
            return
        settled = self.formula.settled
        for cell, (row, domain) in enumerate(zip(cubes, self.domains, strict=True)):
            if self.problem.is_given(cell):
                settled.update(row[domain.bit_length() - 1])
            settled.update([-c[0] for d, c in row.items() if not domain >> d & 1 and len(c) == 1])
        self._fixed = settled | {-literal for literal in settled}

    def literal(self, cell: int | CellLike, digit: int) -> int:
        """One literal for "the cell holds the digit", defined on first use if there is none."""
        if not isinstance(cell, int):
            cell = self.board.index(cell)
        cube = self._cubes[cell][digit]
        if len(cube) == 1:
            return cube[0]
        if (cell, digit) not in self._channels:
            name = f"{self.board.cells[cell]}={digit}"
            whole = self._channels[cell, digit] = self.variable(name)
            self.define(defining(whole, cube), self.board.cells[cell])
        return self._channels[cell, digit]

    def literals(self, cell: int) -> dict[int, int]:
        """The `literal` of each digit that the cell may hold."""
        cubes = self._cubes[cell]
        return {
            digit: cubes[digit][0] if len(cubes[digit]) == 1 else self.literal(cell, digit)
            for digit in digits_of(self.domains[cell])
        }

    def define(self, clauses: Iterable[Clause], source: Source = None) -> None:
        """Add clauses that give a new variable its meaning, in a family of their own."""
        outer = self.formula.groups[-1]
        self.family("channel", source)
        for clause in clauses:
            self.add(clause)
        self.family(outer.family, outer.source)

    def is_not(self, cell: int | CellLike, digit: int) -> Clause:
        """The clause "the cell does not hold the digit"."""
        return [-literal for literal in self._cubes[self._index(cell)][digit]]

    def family(self, name: str, source: Source = None) -> None:
        """Label the clauses that follow."""
        self.deadline.check()
        self.formula.groups.append(ClauseGroup(len(self.formula.clauses), name, source))

    def add(self, clause: Iterable[int]) -> None:
        literals = self._kept(clause)
        if self._fixed.isdisjoint(literals):
            self.formula.clauses.append(literals)
        elif self.formula.settled.isdisjoint(literals):
            settled = self.formula.settled
            self.formula.clauses.append(self._kept([x for x in literals if -x not in settled]))

    def add_many(self, clauses: Iterable[Clause], old: Iterable[int]) -> None:
        """Add clauses whose variables are all new, except for those of the literals in `old`."""
        if self._fixed.isdisjoint(old):
            self.formula.clauses += map(self._kept, clauses)
        else:
            for clause in clauses:
                self.add(clause)

    def at_most_one(self, literals: Sequence[int]) -> None:
        """At most one of the literals is true, by the chosen method."""
        clauses, free = self.formula.clauses, [*literals]
        if not self._fixed.isdisjoint(free):
            free, settled = [x for x in free if x not in self._fixed], self.formula.settled
            if true := sum(map(settled.__contains__, literals)):
                clauses.extend([[]] if true > 1 else [[-x] for x in free])
                return
        if len(free) > 1:
            made = self._amo(free, self.variable)
            clauses.extend(filter(self._is_new, made) if self._once else made)

    def _is_new(self, clause: Clause) -> bool:
        """Two cells that share a line and a box would get the same binary clause twice."""
        if len(clause) != 2:
            return True
        a, b = clause
        key = (a << 32) + b if a < b else (b << 32) + a
        if key in self._pairs:
            return False
        self._pairs.add(key)
        return True

    def finish(self) -> Formula:
        """Add the other primitives, and what is given per cell."""
        formula, problem = self.formula, self.problem
        if not formula.cubes:
            raise OptionError("an encoding must call direct() or represent()")
        writer = Writer(self, problem, self.domains, self.deadline, self._options)
        for variable in range(problem.cells, len(problem.names)):
            name = problem.names[variable]
            if isinstance(name, Hidden):
                self.family("hidden")
            else:
                self.family("layer", name)
            literals = writer.literals(variable)
            self.add(literals)
            self.at_most_one(literals)
        for constraint in problem.constraints:
            if not isinstance(constraint, Distinct) or max(constraint.variables) >= problem.cells:
                self.family(constraint.rule.family, constraint.rule)
                writer.write(constraint)
        self._add_givens()
        formula.later, formula.notes = writer.later, list(writer.notes)
        return formula

    def _add_givens(self) -> None:
        formula, problem = self.formula, self.problem
        domains = self.domains if self.reduce else problem.domains
        for cell, (place, domain) in enumerate(zip(self.board.variables, domains, strict=False)):
            cubes = formula.cubes[cell]
            if problem.is_given(cell):
                self.family("given", place)
                for literal in cubes[domain.bit_length() - 1]:
                    self.add([literal])
            elif gone := mask_of(cubes) & ~domain:
                self.family("candidates", place)
                for digit in digits_of(gone):
                    if not self.reduce or len(cubes[digit]) != 1:
                        self.add(self.is_not(cell, digit))

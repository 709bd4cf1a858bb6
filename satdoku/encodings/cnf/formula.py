"""A CNF formula whose variables have names and whose clauses know where they came from."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from satdoku.display import Displayable
from satdoku.errors import OptionError, SolverError
from satdoku.model.board import Board
from satdoku.model.cell import Cell, CellLike
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule

if TYPE_CHECKING:
    from satdoku.encodings.cnf.connectivity import Cuts

Clause = list[int]
Clauses = Iterable[Iterable[int]]  # as a method gives them
NewVariable = Callable[[], int]
Cube = tuple[int, ...]
Source = Rule | Cell | None

_OPPOSITE = {"=": "!=", ">=": "<"}
_CELL = re.compile(r"(?:\w+:)?r\d+c\d+")
_RELATION = re.compile(r"(.+?)(=|>=)(\d+)")


def checked(clauses: Clauses) -> Iterator[Clause]:
    """What a method gave, as lists of literals."""
    if not isinstance(clauses, Iterable):
        raise OptionError(f"a method must give clauses, not {clauses!r:.40}")
    for clause in clauses:
        literals = list(clause) if isinstance(clause, Iterable) else [0]
        if not all(type(x) is int and x for x in literals):
            raise OptionError(f"a clause is a list of literals, not {clause!r:.40}")
        yield literals


def defining(variable: int, cube: Sequence[int]) -> list[Clause]:
    """Clauses that make the variable true just when all the cube's literals are."""
    return [[variable, *(-x for x in cube)], *([-variable, x] for x in cube)]


class ClauseGroup(NamedTuple):
    """A run of clauses from `start` on: their family, and the rule or cell they stand for."""

    start: int
    family: str
    source: Source


@dataclass(eq=False, repr=False)
class Formula(Displayable):
    """A puzzle in CNF. `clauses` are lists of plain integers, as PySAT takes them.

    `cubes[cell][digit]` lists the literals that together say "this cell holds this digit": one
    literal in the direct encodings, several in `log` and `order`. `settled` holds the literals
    that reduction found true; their variables occur in no clause.
    """

    puzzle: Puzzle
    clauses: list[Clause] = field(default_factory=list)
    groups: list[ClauseGroup] = field(default_factory=list)
    cubes: list[dict[int, Cube]] = field(default_factory=list)
    settled: set[int] = field(default_factory=set)
    names: dict[int, str] = field(default_factory=dict)
    top: int = 0
    standard: bool = False  # one variable per cell and digit, numbered from 1 in row order
    later: list["Cuts"] = field(default_factory=list)  # what a solver must check on each model
    notes: list[str] = field(default_factory=list)  # where a chosen method did not fit

    @cached_property
    def _cell_names(self) -> set[str]:
        return set(map(str, self.puzzle.board.variables))

    def literal(self, cell: CellLike, digit: int | None = None) -> int:
        """The literal for `literal((0, 2), 4)`, `literal("r1c3=4")` or `literal("r1c3!=4")`."""
        if digit is None:
            return self._named(str(cell))
        index = self.puzzle.board.index(cell)
        cube = self.cubes[index].get(digit, ())
        if len(cube) != 1:
            name = self.puzzle.board.variables[index]
            raise OptionError(f"this formula has no single literal for {name}={digit}")
        return cube[0]

    def _named(self, name: str) -> int:
        match = re.fullmatch(r"\s*(.+?)\s*(!?)=\s*(\d+)\s*", name)
        if match and (match[1] in self._cell_names or _CELL.fullmatch(match[1])):
            return self.literal(match[1], int(match[3])) * (-1 if match[2] else 1)
        name = name.replace(" ", "")
        for variable in self.names:
            for literal in variable, -variable:
                if self.name(literal).replace(" ", "") == name:
                    return literal
        raise OptionError(f"this formula has no variable named {name!r}")

    def name(self, literal: int) -> str:
        """A literal in words: `r1c3=4`, or `r1c3!=4` for its negation."""
        name = self.names.get(abs(literal), f"aux{abs(literal)}")
        if literal > 0:
            return name
        if (match := _RELATION.fullmatch(name)) and match[1] in self._cell_names:
            return f"{match[1]}{_OPPOSITE[match[2]]}{match[3]}"
        return f"not {name}"

    def describe(self, clause: Iterable[int]) -> str:
        """A clause in words."""
        return " or ".join(map(self.name, clause)) or "false"

    @property
    def variables(self) -> int:
        """How many variables occur in the clauses. `top` is the highest number in use."""
        return len({abs(literal) for clause in self.clauses for literal in clause})

    def runs(self) -> Iterator[tuple[ClauseGroup, list[Clause]]]:
        """Each group that has clauses, with them."""
        ends = [group.start for group in self.groups[1:]] + [len(self.clauses)]
        for group, end in zip(self.groups, ends, strict=False):
            if end > group.start:
                yield group, self.clauses[group.start : end]

    @property
    def families(self) -> dict[str, int]:
        """The number of clauses in each family."""
        sizes: Counter[str] = Counter()
        for group, clauses in self.runs():
            sizes[group.family] += len(clauses)
        return dict(sizes)

    def origin(self, index: int) -> ClauseGroup:
        """The group of the clause at `index`."""
        return self.groups[bisect_right(self.groups, index, key=lambda group: group.start) - 1]

    def simplified(self, clause: Iterable[int]) -> Clause | None:
        """A clause without its settled literals, or None if it is already true."""
        literals = list(clause)
        if not self.settled:
            return literals
        if not self.settled.isdisjoint(literals):
            return None
        return [literal for literal in literals if -literal not in self.settled]

    def add(self, clause: Iterable[int | str]) -> None:
        """Add a clause of your own, as numbers or as names; one name alone is a unit clause."""
        clause = [clause] if isinstance(clause, str) else clause
        literals = [self._named(x) if isinstance(x, str) else int(x) for x in clause]
        if 0 in literals:
            raise OptionError("0 is not a literal")
        if (rest := self.simplified(literals)) is not None:
            self.groups.append(ClauseGroup(len(self.clauses), "added", None))
            self.clauses.append(rest)
            self.top = max([self.top, *map(abs, rest)])

    def open_cubes(self) -> list[dict[int, Cube]]:
        """The `cubes` of the values that reduction left open, without their settled literals."""
        return [
            {
                value: tuple(x for x in cube if x not in self.settled)
                for value, cube in cubes.items()
                if not any(-x in self.settled for x in cube)
            }
            for cubes in self.cubes
        ]

    def blocking_clause(self, grid: Grid, part: Sequence[int] = ()) -> Clause:
        """The clause "not this grid", or "not these of its values".

        It speaks only of cells and layers, so auxiliary variables never make a solution count twice.
        """
        settled = self.settled
        return [
            -literal
            for index in part or range(len(self.cubes))
            for literal in self.cubes[index][grid.values[index]]
            if literal not in settled
        ]

    def decode(self, model: Sequence[int] | None) -> Grid:
        """The grid that a model stands for. Variables that the model leaves out are false."""
        if model is None:
            raise SolverError("there is no model: the solver has not found the formula satisfiable")
        size = self.puzzle.size
        if self.standard and not self.settled and self.puzzle.board.is_classic:  # the quick way
            last = size**3
            chosen = [literal - 1 for literal in model if 0 < literal <= last]
            if [variable // size for variable in chosen] == list(range(size * size)):
                return Grid(self.puzzle.board, bytes([variable % size + 1 for variable in chosen]))
        true = {literal for literal in model if literal > 0 and -literal not in self.settled}
        true |= {literal for literal in self.settled if literal > 0}
        held = (
            [
                digit
                for digit, cube in cubes.items()
                if (not cube or (cube[0] in true if cube[0] > 0 else -cube[0] not in true))
                and all((literal > 0) == (abs(literal) in true) for literal in cube)
            ]
            for cubes in self.cubes
        )
        return model_grid(self.puzzle.board, held)

    def __repr__(self) -> str:
        return f"<Formula with {self.variables} variables and {len(self.clauses)} clauses>"


def given_literals(formula: Formula, puzzle: Puzzle) -> list[int]:
    """A puzzle's givens as assumptions, for a formula that holds its rules alone."""
    cells = zip(formula.cubes, puzzle.givens.values, strict=True)
    return [x for cubes, digit in cells if digit in cubes for x in cubes[digit]]


def model_grid(board: Board, held: Iterable[list[int]]) -> Grid:
    """The grid of a model, from the digits that it makes true in each cell."""
    digits = []
    for cell, true in zip(board.variables, held, strict=False):
        if len(true) != 1:
            what = "the digits " + ", ".join(map(str, true)) if true else "no digit"
            raise SolverError(f"the model breaks the rules: it gives {cell} {what}")
        digits.append(true[0])
    return Grid.of_values(board, digits)

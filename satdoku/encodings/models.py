"""What a CP-SAT model and an integer program share.

The user chooses a *model* for either: by its name, or as a function that says "these cells differ".
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import model_grid
from satdoku.errors import OptionError, PuzzleError
from satdoku.model.cell import Cell, CellLike, digits_of, span
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.options import option, require_choice
from satdoku.problem.lowering import problem_of
from satdoku.problem.problem import Constraint, Distinct

MODELS = ("boolean", "integer")
ModelChoice = str | Callable[[Any, list[Cell]], object]


def model_option() -> Any:
    return option(
        "boolean", "a Boolean per digit, or an integer per cell.", MODELS, takes_function=True
    )


def require_model(model: ModelChoice) -> None:
    if not callable(model):
        return require_choice("model", model, MODELS)
    try:
        inspect.signature(model).bind(None, [])
    except (TypeError, ValueError):
        raise OptionError(
            "a model of your own takes two arguments: the model so far, and the cells that differ"
        ) from None


class SolverModel(ABC):
    """The solver's variables are known by number, and the number 0 is the constant 1.

    `choices` has for each variable of the problem a 0/1 variable per open value. The integer model
    makes those on first use, and lists the variables of its cells in `integers`.
    """

    def __init__(self, puzzle: Puzzle, model: ModelChoice, reduce: bool, deadline: Deadline):
        require_model(model)
        self.puzzle, self._model, self._deadline = puzzle, model, deadline
        self._problem = problem = problem_of(puzzle, deadline, implied=reduce, fitted=reduce)
        self._domains = problem.open_domains() if reduce else list(problem.ranges)
        self.choices: list[dict[int, int]] = [{} for _ in self._domains]
        self.integers: list[int] = []

    @abstractmethod
    def _choices_of(self, index: int) -> dict[int, int]:
        """One row of `choices`, made if need be."""

    @abstractmethod
    def _constrain(self, constraint: Constraint, when: int) -> None:
        """`when` is the selector of the branch that the constraint is in, or 0 for "always"."""

    def _write(self, constraints: Iterable[Constraint]) -> None:
        """A model that is a function gets the groups that differ, unless it could not name them."""
        for constraint in constraints:
            self._deadline.check()
            if callable(self._model) and isinstance(constraint, Distinct):
                names = [self._problem.names[variable] for variable in constraint.variables]
                cells = [name for name in names if isinstance(name, Cell)]
                if cells == names:
                    self._model(self, cells)
                    continue
            self._constrain(constraint, 0)

    def _choice(self, cell: CellLike, digit: int) -> int | None:
        """The variable for "the cell holds the digit"; None if the givens rule that out."""
        board = self.puzzle.board
        index = board.index(cell)
        if digit not in (known := digits_of(self._problem.ranges[index])):
            raise PuzzleError(f"the {board.nouns[1]}s run from {span(known)}, not {digit}")
        return self._choices_of(index).get(digit)

    def _chosen(self, grid: Grid, part: Sequence[int]) -> list[int] | None:
        """The variables that say a grid's values, or a part of them; None if it is out anyway."""
        places = part or range(len(grid.values))
        chosen = [self._choices_of(place).get(grid.values[place]) for place in places]
        return None if None in chosen else [x for x in chosen if x]

    def grid_from(self, value_of: Callable[[int], int]) -> Grid:
        """The grid for the values of the solver's variables."""
        if not self.integers:
            held = [[d for d, x in row.items() if not x or value_of(x)] for row in self.choices]
            return model_grid(self.puzzle.board, held)
        held = []
        for x, domain, known in zip(
            self.integers, self._domains, self._problem.ranges, strict=False
        ):
            value = value_of(x) if x else domain.bit_length() - 1  # a given may have no variable
            held.append([value] if value in digits_of(known) else [])
        return model_grid(self.puzzle.board, held)

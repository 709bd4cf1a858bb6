"""`Model`: any problem, as named variables and primitives.

Below the public edge it is a `Puzzle` on a `ModelBoard`, so nothing that solves or encodes knows it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from satdoku.errors import PuzzleError, blamed
from satdoku.model.board import MOST_VARIABLES, Board
from satdoku.model.cell import Cell, CellLike, ModelVariable, mask_of, names, to_values
from satdoku.model.primitives import AnyOf, Connected, Hidden, Linear, Primitive, Variable
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import words_of
from satdoku.model.stored import Stored

LONGEST_NAME = 60


@dataclass(frozen=True, init=False, repr=False)
class ModelBoard(Board):
    """A board with no houses, whose cells are a model's variables, each with its own values."""

    named: tuple[ModelVariable, ...]

    is_model = True
    nouns = "variable", "value"
    __hash__ = Board.__hash__

    def __init__(self, named: tuple[ModelVariable, ...]) -> None:
        digits = tuple(sorted({value for variable in named for value in variable.values}))
        vars(self).update(named=named, places=named, digits=digits, blank=None)
        vars(self).update(size=1, height=1, width=len(named), holes=frozenset())
        vars(self).update(regions=(None,) * len(named), grids=(), layers=(), rows=(), columns=())

    def values_of(self, cell: Cell) -> tuple[int, ...]:
        return self.named[self.index(cell)].values

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {variable.name: index for index, variable in enumerate(self.named)}

    def index(self, cell: CellLike) -> int:
        known = self._indices if isinstance(cell, Cell) else self._by_name
        if isinstance(cell, Cell | str) and cell in known:
            return known[cell]  # type: ignore[index]
        raise PuzzleError(f"{cell!r:.80} is not a variable of this model")

    def __repr__(self) -> str:
        from textwrap import shorten  # here, so that every command need not wait for it

        return f"<the variables {shorten(names(self.named), 60)}>"


class _Added(Stored):
    """One primitive of a model, as a rule."""

    @property
    def cells(self) -> tuple[Variable, ...]:
        return tuple(self.parts[0].cells)

    @property
    def family(self) -> str:
        kind: type = type(self.parts[0])
        return words_of(kind)


def _rule_for(primitive: Primitive) -> _Added:
    kind, cells = type(primitive).__name__, primitive.cells
    listed = names(cells) if len(cells) <= 4 else f"{names(cells[:2])}, ..., {cells[-1]}"
    return _Added(f"{kind}({listed})", (primitive,))


def model_puzzle(variables: Iterable[ModelVariable], primitives: Iterable[Primitive]) -> Puzzle:
    named = tuple(variables)
    if not named:
        raise PuzzleError('the model has no variables; make one with model.variable("x", [0, 1])')
    return Puzzle(ModelBoard(named), map(_rule_for, primitives))


class Model:
    """Any problem: named variables, and primitives on them. Pass it in place of a puzzle."""

    def __init__(self) -> None:
        self._variables: dict[str, ModelVariable] = {}
        self._primitives: list[Primitive] = []

    @property
    def variables(self) -> tuple[ModelVariable, ...]:
        """In the order in which they were made."""
        return tuple(self._variables.values())

    @property
    def primitives(self) -> tuple[Primitive, ...]:
        return tuple(self._primitives)

    def variable(self, name: str, values: Iterable[int]) -> ModelVariable:
        """A new variable that takes one of the values, which are whole numbers from 0 to 61."""
        is_text = isinstance(name, str) and name.isprintable()
        if not is_text or not name.strip() or len(name) > LONGEST_NAME:
            raise PuzzleError(
                f"a variable's name is text of 1 to {LONGEST_NAME} characters on one line, "
                f"not {name!r:.40}"
            )
        if name in self._variables:
            raise PuzzleError(f"the model already has a variable named {name!r}")
        if len(self._variables) == MOST_VARIABLES:
            raise PuzzleError(f"variable {name}: a model has at most {MOST_VARIABLES:,} variables")
        with blamed(f"variable {name}"):
            mask = mask_of(to_values(values))
        self._variables[name] = ModelVariable(0, len(self._variables), name, mask)
        return self._variables[name]

    def add(self, *primitives: Primitive) -> None:
        """Require that each of the primitives holds."""
        for primitive in primitives:
            self._check(primitive)
        self._primitives += primitives

    def _check(self, primitive: object) -> None:
        if not isinstance(primitive, Primitive):
            raise PuzzleError(
                f"{primitive!r:.40} is not a primitive; a model takes AllDifferent, Linear, Count, "
                "Table, Automaton and AnyOf, one to an argument, and no expressions such as x != y"
            )
        if isinstance(primitive, Connected):
            raise PuzzleError(
                "Connected needs cells with neighbours, and a model's variables have none; "
                "use a Puzzle whose Board has a Layer"
            )
        if isinstance(primitive, Linear):
            primitive.check_weights(_rule_for(primitive))
        for branch in primitive.branches if isinstance(primitive, AnyOf) else ():
            for part in branch:
                self._check(part)
        for cell in primitive.cells:
            if isinstance(cell, Hidden):
                raise PuzzleError(f"a model has no Hidden variables; make {cell} with variable()")
            if self._variables.get(str(cell)) is not cell:
                raise PuzzleError(f"{cell} was not made by this model's variable()")

    def __repr__(self) -> str:
        return (
            f"<Model with {len(self._variables)} variables and {len(self._primitives)} primitives>"
        )
